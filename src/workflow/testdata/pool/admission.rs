//! The objective of `gen` and `audit`: inputs with their answers, which become a pool's candidates.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Pool;
use crate::input::generate::Explorer;
use crate::judge::{Case, Executable, Judgement};
use crate::workflow::prepared_problem::PreparedProblem;
use crate::workflow::search::{Attempt, Next, Objective, RunControl, SearchClock, SearchLoop, Trial};
use crate::workflow::source::{InputRequest, ValidInput};
use crate::workflow::testdata::weighed_case::{LIGHT, Weigher};
use crate::workflow::{SetupError, Shard};

/// How much weight may be admitted. An input that is light by itself is not counted.
#[derive(Clone, Copy)]
pub struct WeightBudget {
    pub total: u64,
    pub heaviest: u64,
}

impl WeightBudget {
    pub const UNLIMITED: Self = Self { total: u64::MAX, heaviest: u64::MAX };
}

enum Requests {
    Listed(Vec<InputRequest>),
    /// With how many more it may plan.
    Explored(Box<Explorer>, u64),
}

struct PoolObjective<'p, 'a> {
    pool: &'p mut Pool<'a>,
    requests: Requests,
    budget: WeightBudget,
    /// It only falls, so a worker that reads it early turns away nothing that its turn would have admitted.
    heaviest: &'p AtomicU64,
    /// For each request, the candidate that it gave.
    places: Vec<Option<usize>>,
}

struct AnswerTrial<'a> {
    prepared: &'a PreparedProblem<'a>,
    reference: &'a Executable,
    scale: Weigher,
    heaviest: &'a AtomicU64,
}

impl Pool<'_> {
    /// For each request, the place of the new candidate that it gave.
    pub fn admit(
        &mut self,
        requests: Vec<InputRequest>,
        budget: WeightBudget,
    ) -> Result<Vec<Option<usize>>, SetupError> {
        // From light to heavy, so that a weak reference breaks a limit once.
        let mut numbered: Vec<(usize, InputRequest)> = requests.into_iter().enumerate().collect();
        numbered.sort_by_key(|(_, request)| request.size());
        let (numbers, requests): (Vec<usize>, _) = numbered.into_iter().unzip();
        let mut places = vec![None; numbers.len()];
        for (number, place) in numbers.into_iter().zip(self.search(Requests::Listed(requests), budget)?) {
            places[number] = place;
        }
        Ok(places)
    }

    /// Lets `explorer` plan `count` inputs, with feedback from their answers.
    pub(super) fn explore(
        &mut self,
        explorer: Explorer,
        count: u64,
        budget: WeightBudget,
    ) -> Result<(), SetupError> {
        self.search(Requests::Explored(Box::new(explorer), count), budget).map(drop)
    }

    fn search(&mut self, requests: Requests, budget: WeightBudget) -> Result<Vec<Option<usize>>, SetupError> {
        let (prepared, source, heaviest) = (self.prepared, self.source.clone(), AtomicU64::new(u64::MAX));
        let trial = AnswerTrial {
            prepared,
            reference: self.reference,
            scale: self.scale.clone(),
            heaviest: &heaviest,
        };
        let mut objective =
            PoolObjective { pool: self, requests, budget, heaviest: &heaviest, places: Vec::new() };
        let mut search = SearchLoop::new(prepared.session, prepared.problem.id.clone(), None, Shard::WHOLE);
        objective.update_heaviest();
        while !objective.pool.is_full() {
            if search.run((&source, &mut objective, &trial), SearchClock::start(None), &|| false)?.is_some() {
                break;
            }
        }
        if crate::exec::interrupted() { Err(SetupError::Interrupted) } else { Ok(objective.places) }
    }
}

impl PoolObjective<'_, '_> {
    fn update_heaviest(&self) {
        let affordable = self.budget.total.min(self.budget.heaviest).max(LIGHT);
        self.heaviest.store(affordable.min(self.pool.ceiling), Relaxed);
    }

    fn admit(&mut self, input: ValidInput, weight: u64, judgement: Judgement) -> Option<usize> {
        if weight > self.heaviest.load(Relaxed) || !self.pool.is_new(&input) {
            return None;
        }
        self.budget.total -= if weight > LIGHT { weight } else { 0 };
        if let (Requests::Explored(explorer, _), Some(generator), Some(plan), Some(values)) =
            (&mut self.requests, &self.pool.source.generator, input.request.plan(), &input.values)
            && judgement.passed()
        {
            explorer.observe(plan, (values, generator.measure(values)), &judgement.run.stdout);
        }
        let place = self.pool.take(input, weight, judgement);
        self.update_heaviest();
        place
    }
}

impl Objective for PoolObjective<'_, '_> {
    /// An input's weight, and the reference's run unless it was too heavy.
    type Outcome = (u64, Option<Judgement>);

    fn next_round(&mut self) -> Vec<InputRequest> {
        let (explorer, left) = match &mut self.requests {
            Requests::Listed(requests) => return std::mem::take(requests),
            Requests::Explored(explorer, left) => (explorer, left),
        };
        let mut plans = Vec::new();
        while plans.is_empty() && *left > 0 {
            plans = explorer.next_round();
            *left = left.saturating_sub(plans.len().max(1) as u64);
            plans.retain(|plan| plan.size() <= self.heaviest.load(Relaxed));
        }
        plans.into_iter().map(InputRequest::Plan).collect()
    }

    fn observe(&mut self, _: &InputRequest, attempt: Attempt<Self::Outcome>) -> Next {
        let place = match attempt {
            Attempt::Ran(input, (weight, Some(judgement))) => self.admit(input, weight, judgement),
            _ => None,
        };
        self.places.push(place);
        if self.pool.is_full() { Next::Pause } else { Next::Continue }
    }

    fn progress(&self) -> Option<String> {
        Some(format!("{} inputs", self.pool.candidates.len()))
    }
}

impl Trial for AnswerTrial<'_> {
    type Outcome = (u64, Option<Judgement>);

    fn run(&self, inputs: &[ValidInput], control: &RunControl) -> Result<Vec<Self::Outcome>, SetupError> {
        let weigh = |input: &ValidInput| self.scale.weigh(&input.text, input.values.as_deref());
        let admissible = inputs.iter().take_while(|input| weigh(input) <= self.heaviest.load(Relaxed));
        let cases: Vec<Case> = admissible.map(|input| Case { input: &input.text, answer: None }).collect();
        if cases.is_empty() {
            return Ok(vec![(weigh(&inputs[0]), None)]);
        }
        let judgements = self.prepared.jury.run_reference(control.worker, self.reference, &cases)?;
        Ok(inputs.iter().map(weigh).zip(judgements.into_iter().map(Some)).collect())
    }

    fn is_incident(&self, (_, judgement): &Self::Outcome) -> bool {
        judgement.as_ref().is_some_and(Judgement::broke_a_limit)
    }
}
