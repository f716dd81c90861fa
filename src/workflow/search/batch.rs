//! What a worker does with a batch of orders: make the inputs, run both programs, compare.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::feed::Order;
use crate::exec::Worker;
use crate::input::generate::{Generator, Plan};
use crate::input::{self, Coverage, Input};
use crate::judge::{Answer, Case, Judgement, digest};
use crate::problem::{Expectation, Verdict, clean_case};
use crate::spec::Spec;
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::stored::tidy_input;
use crate::workflow::{Cost, SetupError, Shard};

/// Shards split inputs up to this size by content, so that none runs another's. Larger ones
/// seldom repeat, and are split by their place in line, which spares generating them everywhere.
const SPLIT_BY_CONTENT: u64 = 64;
/// A 32-bit number and a space. Room that is not used costs less than growing would.
const USUAL_TOKEN_BYTES: usize = 11;

/// An input, with its values if a description can read it.
type TextAndValues = (Vec<u8>, Option<Input>);

/// All that stays the same through a search.
pub struct Setting<'a> {
    pub tested: &'a SolutionUnderTest<'a>,
    pub spec: Option<&'a Spec>,
    pub expectation: &'a Expectation,
    pub shard: Shard,
    generator: Option<&'a Generator>,
    /// A bit for each verdict that is allowed and has been seen.
    overlooked: AtomicU32,
    coverage: Mutex<Option<Coverage>>,
}

pub struct Made {
    pub text: Vec<u8>,
    pub hash: u64,
    values: Option<Arc<Input>>,
    /// False above the size that the reference can manage.
    is_answerable: bool,
}

pub enum Outcome {
    /// Run before, or another shard's, or outside a `where`.
    Skipped,
    Invalid(SetupError),
    Ran(Ran),
}

pub struct Ran {
    pub hash: u64,
    pub values: Option<Arc<Input>>,
    pub answer: Option<Arc<[u8]>>,
    pub tokens: usize,
    pub cost: Option<Cost>,
    pub incident: Option<Box<Incident>>,
}

/// A failure of the solution or of the reference, which stops the workers until it has been looked into.
pub struct Incident {
    pub input: Vec<u8>,
    /// Its values, if the explorer made it.
    pub origin: Option<Arc<Input>>,
    pub answer: Option<Arc<[u8]>>,
    pub reference_failure: Option<Box<Judgement>>,
    pub judgement: Option<Box<Judgement>>,
}

impl<'a> Setting<'a> {
    pub fn new(
        tested: &'a SolutionUnderTest,
        spec: Option<&'a Spec>,
        generator: Option<&'a Generator>,
        expectation: &'a Expectation,
        shard: Shard,
    ) -> Self {
        let coverage = Mutex::new(spec.map(Coverage::new));
        Self { tested, spec, expectation, shard, generator, overlooked: AtomicU32::new(0), coverage }
    }

    /// From now on this verdict is no incident, if the expectation allows it and it costs no time.
    pub fn overlook(&self, verdict: Verdict) {
        if self.expectation.passes_over(verdict) && verdict != Verdict::TimeLimit {
            self.overlooked.fetch_or(1 << verdict as u32, Ordering::Relaxed);
        }
    }

    pub fn coverage(&self) -> Option<Coverage> {
        self.coverage.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// The input for the order at this place in line, or why there is none to run.
    pub fn make(
        &self,
        worker: Worker,
        place: u64,
        order: &Order,
    ) -> Result<Result<Made, Outcome>, SetupError> {
        let by_content = matches!(order, Order::Text(_))
            || matches!(order, Order::Plan(plan) if plan.size() <= SPLIT_BY_CONTENT);
        if !by_content && !self.shard.owns(place) {
            return Ok(Err(Outcome::Skipped));
        }
        let made = match order {
            Order::Plan(plan) => self.realize(plan),
            Order::Text(text) => {
                Ok((text.to_vec(), self.spec.and_then(|spec| input::validate(spec, text).ok())))
            }
            Order::Seed(seed) => self.run_generator(worker, *seed)?,
        };
        Ok(made.and_then(|(text, values)| {
            let hash = digest(&text) as u64;
            let is_answerable =
                !matches!((order, &values), (Order::Plan(plan), Some(values)) if !plan.is_answerable(values));
            let made = Made { text, hash, values: values.map(Arc::new), is_answerable };
            if by_content && !self.shard.owns(hash) { Err(Outcome::Skipped) } else { Ok(made) }
        }))
    }

    /// Why the validator programs reject it, if they do.
    pub fn objection(
        &self,
        worker: Worker,
        order: &Order,
        made: &Made,
    ) -> Result<Option<Outcome>, SetupError> {
        Ok(self.tested.prepared.jury.objection(worker, &made.text)?.map(|reason| match order {
            Order::Seed(seed) => invalid_from_generator(*seed, &reason),
            _ => Outcome::Invalid(SetupError::Description(format!(
                "the validator rejects the description's inputs: {reason}"
            ))),
        }))
    }

    /// Runs inputs in order, up to the first incident or until `may_run` refuses the next one's index.
    pub fn run(
        &self,
        worker: Worker,
        batch: &[(&Order, Made)],
        may_run: impl Fn(usize) -> bool,
    ) -> Result<Vec<Ran>, SetupError> {
        let mut ran: Vec<Ran> = Vec::with_capacity(batch.len());
        let goes_on = |ran: &[Ran]| {
            ran.len() < batch.len()
                && may_run(ran.len())
                && ran.last().is_none_or(|last| last.incident.is_none())
        };
        let mut answers = Vec::with_capacity(batch.len());
        while goes_on(&ran) {
            let (at, rest) = (ran.len(), &batch[ran.len()..]);
            if answers.len() == at && !self.tested.is_reference() {
                answers.extend(self.answers(worker, rest)?);
            }
            let judgements = self.judge(worker, rest, answers.get(at..).unwrap_or_default())?;
            for (index, judgement) in (at..).zip(judgements) {
                ran.push(self.record(&batch[index], answers.get(index), judgement));
                if ran[index].incident.is_some() {
                    break;
                }
            }
        }
        self.cover(&batch[..ran.len()]);
        Ok(ran)
    }

    /// It works on a copy, so that no worker waits while another measures a large input.
    fn cover(&self, batch: &[(&Order, Made)]) {
        let (Some(spec), Some(mut own)) = (self.spec, self.coverage()) else { return };
        batch.iter().filter_map(|(_, made)| made.values.as_ref()).for_each(|values| own.record(spec, values));
        if let Some(all) = &mut *self.coverage.lock().unwrap_or_else(PoisonError::into_inner) {
            all.merge(&own);
        }
    }

    fn realize(&self, plan: &Plan) -> Result<TextAndValues, Outcome> {
        let (Some(generator), Some(spec)) = (self.generator, self.spec) else { return Err(Outcome::Skipped) };
        let values = generator.realize(plan).map_err(|error| Outcome::Invalid(error.into()))?;
        let mut text = Vec::with_capacity((plan.size().min(1 << 20) as usize + 4) * USUAL_TOKEN_BYTES);
        input::write(spec, &values, &mut text);
        Ok((text, Some(values)))
    }

    fn run_generator(&self, worker: Worker, seed: u64) -> Result<Result<TextAndValues, Outcome>, SetupError> {
        let prepared = self.tested.prepared;
        let generator = &prepared.generators[(seed % prepared.generators.len() as u64) as usize];
        let output = clean_case(generator.generate(worker, &[&seed.to_string()])?);
        Ok(match (tidy_input(prepared.problem.spec.as_ref(), output), self.spec) {
            ((_, Some(flaw)), _) => Err(invalid_from_generator(seed, &flaw)),
            ((text, None), None) => Ok((text, None)),
            ((text, None), Some(spec)) => {
                input::validate(spec, &text).map(|values| (text, Some(values))).map_err(|_| Outcome::Skipped)
            }
        })
    }

    /// For the first of `batch`, and as many more as can be had quickly.
    fn answers(&self, worker: Worker, batch: &[(&Order, Made)]) -> Result<Vec<Answer>, SetupError> {
        let inputs: Vec<&[u8]> =
            batch.iter().map_while(|(_, made)| made.is_answerable.then_some(&made.text[..])).collect();
        Ok(if inputs.is_empty() {
            vec![Answer::NoReference]
        } else {
            self.tested.prepared.jury.answer_some(worker, &inputs)?
        })
    }

    /// `None` for an input that the reference, on its own trial, is known not to manage.
    fn judge(
        &self,
        worker: Worker,
        batch: &[(&Order, Made)],
        answers: &[Answer],
    ) -> Result<Vec<Option<Judgement>>, SetupError> {
        let cases: Vec<Case> = if self.tested.is_reference() {
            batch
                .iter()
                .map_while(|(_, made)| made.is_answerable.then_some(Case { input: &made.text, answer: None }))
                .collect()
        } else {
            batch
                .iter()
                .zip(answers)
                .map(|((_, made), answer)| Case { input: &made.text, answer: answer.text() })
                .collect()
        };
        if cases.is_empty() {
            return Ok(vec![None]);
        }
        Ok(self
            .tested
            .prepared
            .jury
            .judge_some(worker, self.tested.executable(), &cases)?
            .into_iter()
            .map(Some)
            .collect())
    }

    fn record(
        &self,
        (order, made): &(&Order, Made),
        answer: Option<&Answer>,
        judgement: Option<Judgement>,
    ) -> Ran {
        let mut cost = judgement.as_ref().map(|judgement| Cost::of(&made.text, &judgement.run));
        let (answer, reference_failure, failure) = match (answer, judgement) {
            (None, Some(own)) if own.passed() => {
                (Some(self.tested.prepared.jury.remember_answer(&made.text, own.run.stdout)), None, None)
            }
            (None, own) => {
                cost = None;
                (None, own.map(Box::new), None)
            }
            (Some(Answer::Given(text)), judgement) => (Some(Arc::clone(text)), None, judgement),
            (Some(Answer::Failed(failure)), judgement) => (None, Some(failure.clone()), judgement),
            (Some(Answer::NoReference), judgement) => (None, None, judgement),
        };
        let overlooked = self.overlooked.load(Ordering::Relaxed);
        let failure =
            failure.filter(|failure| !failure.passed() && overlooked & (1 << failure.verdict as u32) == 0);
        let incident = (failure.is_some() || reference_failure.is_some()).then(|| {
            let (input, origin) =
                (made.text.clone(), made.values.clone().filter(|_| matches!(order, Order::Plan(_))));
            Box::new(Incident {
                input,
                origin,
                answer: answer.clone(),
                reference_failure,
                judgement: failure.map(Box::new),
            })
        });
        Ran {
            hash: made.hash,
            values: made.values.clone(),
            answer,
            tokens: input::token_count(&made.text),
            cost,
            incident,
        }
    }
}

fn invalid_from_generator(seed: u64, reason: &str) -> Outcome {
    let message = format!("the generator gave an invalid input for the seed {seed}: {reason}");
    Outcome::Invalid(SetupError::Tool { role: "generator", message })
}
