//! Thousands of different inputs with their answers, from which test cases are chosen.

mod admission;
mod gather;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use super::answer_outline::AnswerOutline;
use super::weighed_case::{WeighedCase, Weigher};
use crate::input::generate::Plan;
use crate::input::{Coverage, Input};
use crate::judge::{Case, Executable, Judgement, digest};
use crate::problem::Group;
use crate::workflow::error::{ReferenceError, SetupError, excerpt};
use crate::workflow::prepared_problem::PreparedProblem;
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::source::{InputSource, ValidInput};

/// The values of a larger input are not kept, so it has no neighbours.
const LARGEST_KEPT: usize = 64 << 10;
/// The budgets count work. This only guards against a reference far slower than its inputs' weight suggests.
const MOST_CPU: Duration = Duration::from_secs(60);
const MOST_BYTES: usize = 512 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// With its place among them, the most important first.
    EdgeCase(usize),
    Drawn,
    /// A small change to an input with a rare answer, which changes the answer.
    NearMiss,
    /// The same, where the change is only one of order.
    Reordered,
}

pub struct Candidate {
    pub weighed: WeighedCase,
    pub purpose: String,
    /// See [`Weigher::extent`]. `None` without a description.
    pub extent: Option<u64>,
    pub origin: Origin,
    pub outline: AnswerOutline,
    pub coverage: Option<Coverage>,
    pub plan: Option<Plan>,
    pub values: Option<Arc<Input>>,
}

pub struct Pool<'a> {
    pub prepared: &'a PreparedProblem<'a>,
    pub source: Arc<InputSource<'a>>,
    pub candidates: Vec<Candidate>,
    pub scale: Weigher,
    /// Of no input.
    pub blank_coverage: Option<Coverage>,
    /// How the clock has shaped it, if it has.
    pub timing: Option<String>,
    reference: &'a Executable,
    seen: HashSet<u128>,
    /// The reference is not run on anything heavier.
    ceiling: u64,
    cpu: Duration,
    bytes: usize,
    first_failure: Option<String>,
}

impl<'a> Pool<'a> {
    /// For the inputs of `group`, or else for all.
    pub fn empty(reference: &'a SolutionUnderTest<'a>, group: Option<&'a Group>) -> Result<Self, SetupError> {
        let narrowed = group.map_or_else(|| Ok(reference.clone()), |group| reference.within(group))?;
        let spec = narrowed.spec.clone();
        Ok(Self {
            prepared: reference.prepared,
            scale: spec.as_ref().map(Weigher::new).unwrap_or_default(),
            blank_coverage: spec.as_ref().map(Coverage::new),
            source: Arc::new(narrowed.input_source(spec)?),
            candidates: Vec::new(),
            timing: None,
            reference: reference.executable(),
            seen: HashSet::new(),
            ceiling: u64::MAX,
            cpu: Duration::ZERO,
            bytes: 0,
            first_failure: None,
        })
    }

    pub fn weighed(&self, index: usize) -> &WeighedCase {
        &self.candidates[index].weighed
    }

    /// The limits that these candidates reach.
    pub fn coverage(&self, indices: impl IntoIterator<Item = usize>) -> Option<Coverage> {
        let mut all = self.blank_coverage.clone()?;
        indices.into_iter().flat_map(|index| &self.candidates[index].coverage).for_each(|one| all.merge(one));
        Some(all)
    }

    /// Adds one input whatever the budgets say. It gives its place, unless the reference fails on it.
    pub fn add_regardless(&mut self, made: ValidInput) -> Result<Option<usize>, SetupError> {
        if let Some(known) = self.candidates.iter().position(|known| known.weighed.input == made.text) {
            return Ok(Some(known));
        }
        let weight = self.scale.weigh(&made.text, made.values.as_deref());
        let (jury, worker) = (&self.prepared.jury, self.prepared.session.workers.first());
        let judgement = jury
            .run_reference(worker, self.reference, &[Case { input: &made.text, answer: None }])?
            .swap_remove(0);
        Ok(self.take(made, weight, judgement))
    }

    fn is_new(&mut self, input: &ValidInput) -> bool {
        self.seen.insert(digest(&input.text))
    }

    fn is_full(&mut self) -> bool {
        if self.cpu > MOST_CPU {
            self.timing.get_or_insert_with(|| "the reference is slow, so the pool was cut short".to_owned());
        }
        self.cpu > MOST_CPU || self.bytes > MOST_BYTES
    }

    fn take(&mut self, made: ValidInput, weight: u64, judgement: Judgement) -> Option<usize> {
        self.cpu += judgement.run.cpu;
        if !judgement.passed() {
            self.note_failure(&made, weight, &judgement);
            return None;
        }
        let mut coverage = self.blank_coverage.clone();
        if let (Some(coverage), Some(spec), Some(values)) = (&mut coverage, &self.source.spec, &made.values) {
            coverage.record(spec, values);
        }
        let (answer, cpu) = (judgement.run.stdout, judgement.run.cpu);
        self.bytes += made.text.len() + answer.len();
        self.candidates.push(Candidate {
            outline: AnswerOutline::of(&answer),
            extent: made.values.as_deref().map(|values| self.scale.extent(values)),
            values: made.values.filter(|_| made.text.len() <= LARGEST_KEPT),
            weighed: WeighedCase { input: made.text, answer: Some(answer.into()), weight, cpu },
            purpose: made.request.purpose(),
            origin: Origin::Drawn,
            coverage,
            plan: made.request.plan().cloned(),
        });
        Some(self.candidates.len() - 1)
    }

    fn note_failure(&mut self, made: &ValidInput, weight: u64, judgement: &Judgement) {
        if judgement.broke_a_limit() {
            self.ceiling = self.ceiling.min(weight - weight / 4 - weight.min(1));
            self.timing = Some("the reference broke a limit, so the inputs were kept smaller".to_owned());
        }
        self.first_failure.get_or_insert_with(|| {
            let (how, bytes) = (self.prepared.reference_summary(judgement), made.text.len());
            format!("{how}\nthe input, of {bytes} bytes:\n{}", excerpt(&made.text))
        });
    }

    /// Says what the reference could not manage, which is an error if it managed nothing.
    fn conclude(&self) -> Result<(), SetupError> {
        let name = &self.reference.name;
        match (&self.first_failure, self.candidates.is_empty()) {
            (Some(failure), true) => {
                return Err(
                    ReferenceError::AnswersNothing { name: name.clone(), how: failure.clone() }.into()
                );
            }
            (None, true) => return Err(self.source.failure()),
            (Some(failure), false) => self
                .prepared
                .warn(format!("the reference {name} fails on valid inputs, which are left out: {failure}")),
            (None, false) => {}
        }
        Ok(())
    }
}
