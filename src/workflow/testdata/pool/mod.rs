//! Thousands of different inputs with their answers, from which test cases are chosen.

mod gather;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use super::answers::Outline;
use super::supply::{Made, Order, Supply};
use super::weighed_case::{LIGHT, Scale, WeighedCase};
use crate::exec::Worker;
use crate::input::generate::Plan;
use crate::input::{Coverage, Input};
use crate::judge::{Case, Executable, Judgement, digest};
use crate::problem::Verdict;
use crate::workflow::SetupError;
use crate::workflow::stored::describe;

/// Orders are made this many tokens at a time, which bounds the memory of their values.
const TOKENS_AT_ONCE: u64 = 2_000_000;
const LIGHT_RUNS_AT_ONCE: usize = 32;
/// The values of a larger input are not kept, so it has no neighbours.
const LARGEST_KEPT: usize = 64 << 10;
/// The budgets count work. This only guards against a reference far slower than its inputs' weight suggests.
const MOST_CPU: Duration = Duration::from_secs(60);
const MOST_BYTES: usize = 512 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// With its place among them, the most important first.
    Landmark(usize),
    Drawn,
    /// A small change to an input with a rare answer, which changes the answer.
    NearMiss,
    /// The same, where the change is only one of order.
    Reordered,
}

pub struct Candidate {
    pub specimen: WeighedCase,
    pub purpose: String,
    /// See [`Scale::extent`]. `None` without a description.
    pub extent: Option<u64>,
    pub origin: Origin,
    pub outline: Outline,
    pub coverage: Option<Coverage>,
    pub plan: Option<Plan>,
    pub values: Option<Arc<Input>>,
}

pub struct Pool<'a> {
    pub supply: Supply<'a>,
    pub candidates: Vec<Candidate>,
    pub scale: Scale,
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
    pub fn empty(supply: Supply<'a>, reference: &'a Executable) -> Self {
        Self {
            scale: supply.spec.as_ref().map(Scale::new).unwrap_or_default(),
            blank_coverage: supply.spec.as_ref().map(Coverage::new),
            supply,
            candidates: Vec::new(),
            timing: None,
            reference,
            seen: HashSet::new(),
            ceiling: u64::MAX,
            cpu: Duration::ZERO,
            bytes: 0,
            first_failure: None,
        }
    }

    pub fn specimen(&self, index: usize) -> &WeighedCase {
        &self.candidates[index].specimen
    }

    /// The limits that these candidates reach.
    pub fn coverage(&self, indices: impl IntoIterator<Item = usize>) -> Option<Coverage> {
        let mut all = self.blank_coverage.clone()?;
        indices.into_iter().flat_map(|index| &self.candidates[index].coverage).for_each(|one| all.merge(one));
        Some(all)
    }

    /// Adds one input whatever the budgets say. It gives its place, unless the reference fails on it.
    pub fn insist_on(&mut self, made: Made) -> Result<Option<usize>, SetupError> {
        if let Some(known) = self.candidates.iter().position(|known| known.specimen.input == made.text) {
            return Ok(Some(known));
        }
        let weight = self.scale.weigh(&made.text, made.values.as_deref());
        let judgement = self.ask(self.supply.prepared.session.workers.first(), &[&made])?.swap_remove(0);
        Ok(self.take(made, weight, judgement))
    }

    /// For each order, the place of the new candidate that it gave. `may_weigh` can turn one away.
    pub fn admit(
        &mut self,
        orders: &[Order],
        mut may_weigh: impl FnMut(u64) -> bool,
    ) -> Result<Vec<Option<usize>>, SetupError> {
        let tokens =
            |order: &Order| if let Order::Plan(plan) = order { plan.size() } else { TOKENS_AT_ONCE / 16 };
        let (mut places, mut start) = (vec![None; orders.len()], 0);
        while start < orders.len() && !self.is_full() {
            let count =
                super::weighed_case::within(&orders[start..], TOKENS_AT_ONCE, |order| tokens(order)).len();
            let (supply, mut fresh) = (&self.supply, Vec::new());
            let made = supply
                .prepared
                .session
                .workers
                .try_map(&orders[start..start + count], |worker, order| supply.make(worker, order))?;
            for (place, made) in (start..).zip(made).filter_map(|(place, made)| Some((place, made?))) {
                let (weight, key) =
                    (self.scale.weigh(&made.text, made.values.as_deref()), digest(&made.text));
                if weight <= self.ceiling && !self.seen.contains(&key) && may_weigh(weight) {
                    self.seen.insert(key);
                    fresh.push((weight, place, made));
                }
            }
            for ((weight, place, made), judgement) in self.answer(fresh)? {
                places[place] = self.take(made, weight, judgement);
            }
            start += count;
        }
        Ok(places)
    }

    fn is_full(&mut self) -> bool {
        if self.cpu > MOST_CPU {
            self.timing.get_or_insert_with(|| "the reference is slow, so the pool was cut short".to_owned());
        }
        self.cpu > MOST_CPU || self.bytes > MOST_BYTES
    }

    /// Runs the reference from light to heavy, and on nothing past an input on which it breaks a limit.
    fn answer<T: Sync>(
        &self,
        mut fresh: Vec<(u64, T, Made)>,
    ) -> Result<impl Iterator<Item = ((u64, T, Made), Judgement)> + use<T>, SetupError> {
        fresh.sort_by_key(|(weight, ..)| *weight);
        let (light, heavy) = fresh.split_at(fresh.partition_point(|(weight, ..)| *weight <= LIGHT));
        let chunks: Vec<_> = light.chunks(LIGHT_RUNS_AT_ONCE).chain(heavy.chunks(1)).collect();
        let judged = self.supply.prepared.session.workers.map_until(
            &chunks,
            |worker, chunk| self.ask(worker, &chunk.iter().map(|(.., made)| made).collect::<Vec<_>>()),
            |judged| judged.as_ref().map_or(true, |judged| judged.last().is_some_and(breaks_a_limit)),
        );
        Ok(fresh.into_iter().zip(judged.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten()))
    }

    fn ask(&self, worker: Worker, inputs: &[&Made]) -> Result<Vec<Judgement>, SetupError> {
        let cases: Vec<Case> = inputs.iter().map(|made| Case { input: &made.text, answer: None }).collect();
        let (jury, mut judged) = (&self.supply.prepared.jury, Vec::new());
        while judged.len() < cases.len() && !judged.last().is_some_and(breaks_a_limit) {
            for mut judgement in jury.judge_some(worker, self.reference, &cases[judged.len()..])? {
                if judgement.verdict == Verdict::RunTimeError {
                    judgement = jury.confirm(worker, self.reference, cases[judged.len()], judgement)?;
                }
                judged.push(judgement);
            }
        }
        Ok(judged)
    }

    fn take(&mut self, made: Made, weight: u64, judgement: Judgement) -> Option<usize> {
        self.cpu += judgement.run.cpu;
        if !judgement.passed() {
            self.note_failure(&made, weight, &judgement);
            return None;
        }
        let mut coverage = self.blank_coverage.clone();
        if let (Some(coverage), Some(spec), Some(values)) = (&mut coverage, &self.supply.spec, &made.values) {
            coverage.record(spec, values);
        }
        let (answer, cpu) = (judgement.run.stdout, judgement.run.cpu);
        self.bytes += made.text.len() + answer.len();
        self.candidates.push(Candidate {
            outline: Outline::of(&answer),
            extent: made.values.as_deref().map(|values| self.scale.extent(values)),
            values: made.values.filter(|_| made.text.len() <= LARGEST_KEPT),
            specimen: WeighedCase { input: made.text, answer: Some(answer.into()), weight, cpu },
            purpose: made.purpose,
            origin: Origin::Drawn,
            coverage,
            plan: made.plan,
        });
        Some(self.candidates.len() - 1)
    }

    fn note_failure(&mut self, made: &Made, weight: u64, judgement: &Judgement) {
        if breaks_a_limit(judgement) {
            self.ceiling = self.ceiling.min(weight - weight / 4 - weight.min(1));
            self.timing = Some("the reference broke a limit, so the inputs were kept smaller".to_owned());
        }
        self.first_failure.get_or_insert_with(|| {
            let start = String::from_utf8_lossy(&made.text[..made.text.len().min(200)]).into_owned();
            format!(
                "{}\nthe input, of {} bytes, starts:\n{}",
                describe(judgement),
                made.text.len(),
                start.trim_end()
            )
        });
    }

    /// Says what the reference could not manage, which is an error if it managed nothing.
    fn conclude(&self) -> Result<(), SetupError> {
        let name = &self.reference.name;
        match (&self.first_failure, self.candidates.is_empty()) {
            (Some(failure), true) => {
                return Err(SetupError::Reference(format!(
                    "the reference {name} answered no input: {failure}"
                )));
            }
            (None, true) => return Err(self.supply.failure()),
            (Some(failure), false) => self
                .supply
                .prepared
                .warn(format!("the reference {name} fails on valid inputs, which are left out: {failure}")),
            (None, false) => {}
        }
        Ok(())
    }
}

fn breaks_a_limit(judgement: &Judgement) -> bool {
    matches!(judgement.verdict, Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit)
}
