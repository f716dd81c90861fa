//! Finds the candidates that stop wrong solutions and mutants, and searches further where none does.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::judge_set::STOPS_WANTED;
use super::mutants::BuiltMutant;
use super::pool::Pool;
use super::slow::{self, SlowGoal};

use super::pool_run::{InputSizes, PoolRun, PoolRunner, TimeAllowed};

use crate::problem::{Expectation, Verdict};
use crate::workflow::refutation::refute;
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::source::InputRequest;
use crate::workflow::{Budget, Ending, SetupError, Shard};

/// Knowing a few candidates that stop a program lets one case serve several ends.
const CHOICES: usize = 8;
/// For a compiled language; about what `stress` gets through by default.
const SEARCH_CASES: u64 = 200_000;
const SLOW_CASES: u64 = 3000;
const NEIGHBOURS: usize = 200;

/// Candidates that stop a solution.
#[derive(Default)]
pub struct FailingInputs {
    pub places: Vec<usize>,
    pub by_the_clock: bool,
}

impl Pool<'_> {
    /// Takes each mutant along the pool until `wanted` candidates have stopped it.
    pub fn run_mutants(
        &self,
        mutants: &[&BuiltMutant],
        wanted: Option<usize>,
    ) -> Result<Vec<PoolRun>, SetupError> {
        let (prepared, done) = (self.prepared, AtomicUsize::new(0));
        let Some(reference) = &prepared.jury.reference else { return Ok(Vec::new()) };
        let (short, long) =
            (self.sequence(reference, InputSizes::Middling), self.sequence(reference, InputSizes::FullSize));
        prepared.session.workers.try_map(mutants, |worker, mutant| {
            let fraction = done.fetch_add(1, Ordering::Relaxed) as f64 / mutants.len() as f64;
            prepared.session.progress(&prepared.problem.id, fraction, "running mutants");
            let is_done = |failures: &[(usize, Verdict)]| {
                let is_heavy = failures.last().is_some_and(|&(place, _)| !self.weighed(place).is_light());
                failures.len() >= wanted.unwrap_or(if is_heavy { STOPS_WANTED } else { CHOICES })
            };
            let sequence = if mutant.change.kind.depends_on_size() { &long } else { &short };
            PoolRunner { prepared, worker, built: &mutant.built, time_allowed: TimeAllowed::Short }
                .run(sequence, is_done)
        })
    }

    /// The candidates on which a solution fails as `expectation` says, of those that `is_free` allows.
    pub fn stoppers(
        &self,
        worker: crate::exec::Worker,
        tested: &SolutionUnderTest,
        expectation: &Expectation,
        is_free: impl Fn(usize) -> bool,
    ) -> Result<FailingInputs, SetupError> {
        let mut sequence = self.sequence(tested.executable(), InputSizes::FullSize);
        sequence.retain(|&(place, weighed)| is_free(place) && tested.may_run_on(&weighed.input));
        let expected = |failures: &[(usize, Verdict)]| -> Vec<usize> {
            failures
                .iter()
                .filter(|(_, verdict)| expectation.expects(*verdict))
                .map(|&(place, _)| place)
                .collect()
        };
        let is_done = |failures: &[(usize, Verdict)]| {
            let found = expected(failures);
            found.len()
                >= if found.last().is_some_and(|&place| self.weighed(place).is_light()) {
                    CHOICES
                } else {
                    STOPS_WANTED
                }
        };
        let runner = PoolRunner {
            prepared: tested.prepared,
            worker,
            built: &tested.executable().built,
            time_allowed: TimeAllowed::TheLimit,
        };
        let pool_run = runner.run(&sequence, is_done)?;
        let mut places = expected(&pool_run.failures);
        let is_short = places.len() < STOPS_WANTED;
        places.extend(expected(pool_run.overran.as_slice()).into_iter().filter(|_| is_short));
        let timed_out = pool_run.overran.is_some_and(|(_, verdict)| verdict == Verdict::TimeLimit);
        Ok(FailingInputs { places, by_the_clock: is_short && (timed_out || pool_run.ran_out) })
    }

    /// Searches as `stress` does, and adds what that finds.
    pub fn search_for_failure(
        &mut self,
        tested: &SolutionUnderTest,
        expectation: &Expectation,
    ) -> Result<FailingInputs, SetupError> {
        let tested = self.narrowed(tested)?;
        let budget = budget(&tested, SEARCH_CASES / tested.executable().cost().slowdown.pow(2).min(25));
        let searched = refute(&tested, expectation, budget, Shard::WHOLE)?;
        if searched.summary.ending == Ending::Interrupted || crate::exec::interrupted() {
            return Err(SetupError::Interrupted);
        }
        let mut failing = FailingInputs { places: Vec::new(), by_the_clock: budget.time.is_some() };
        for found in searched.failures.into_iter().filter(|found| expectation.expects(found.verdict)) {
            failing.by_the_clock |= found.verdict == Verdict::TimeLimit || found.is_shaped_by_timing;
            let request = InputRequest::Text(found.valid_case().0.as_bytes().into());
            if let Some(made) = self.source.make(self.prepared.session.workers.first(), &request)? {
                failing.places.extend(self.add_regardless(made)?);
            }
        }
        Ok(failing)
    }

    /// More candidates that stop a solution, from among the neighbours of one that does.
    pub fn search_near(
        &mut self,
        tested: &SolutionUnderTest,
        expectation: &Expectation,
        place: usize,
    ) -> Result<FailingInputs, SetupError> {
        let Some(generator) = self.source.generator.clone() else { return Ok(FailingInputs::default()) };
        let count = if self.weighed(place).is_light() { NEIGHBOURS } else { NEIGHBOURS / 10 };
        let near = self.neighbours(&generator, &vec![place; count], "second stop");
        let size = 4 * self.weighed(place).weight;
        let first_new = self.candidates.len();
        self.admit_plans(
            near.into_iter().map(|(_, plan)| plan).filter(|plan| plan.size() <= size).collect(),
        )?;
        self.stoppers(tested.prepared.session.workers.first(), tested, expectation, |place| {
            place >= first_new
        })
    }

    /// Searches as `slow` does, and adds the inputs on which the solution runs out of time.
    pub fn search_for_timeouts(
        &mut self,
        tested: &SolutionUnderTest,
        wanted: usize,
    ) -> Result<FailingInputs, SetupError> {
        let tested = self.narrowed(tested)?;
        let source = tested.input_source(tested.spec.clone())?;
        let climbed = slow::climb(&tested, &source, budget(&tested, SLOW_CASES), SlowGoal::TimeOuts(wanted))?;
        if crate::exec::interrupted() {
            return Err(SetupError::Interrupted);
        }
        let mut failing = FailingInputs { places: Vec::new(), by_the_clock: true };
        for timed in climbed.slowest.into_iter().filter(|timed| timed.judgement.verdict == Verdict::TimeLimit)
        {
            failing.places.extend(self.add_regardless(timed.input)?);
        }
        Ok(failing)
    }

    /// The same trial, within the conditions of this pool.
    fn narrowed<'t>(&self, tested: &SolutionUnderTest<'t>) -> Result<SolutionUnderTest<'t>, SetupError> {
        let built = std::sync::Arc::clone(&tested.executable().built);
        let prepared = tested.prepared;
        let mut narrowed = tested.with_executable(prepared.session.executable(
            prepared.problem,
            &tested.solution.path,
            built,
        ));
        narrowed.spec = match (&self.source.spec, &tested.solution.condition) {
            (Some(spec), Some(condition)) => Some(spec.narrowed(condition.clone())?),
            (spec, _) => spec.clone(),
        };
        Ok(narrowed)
    }
}

/// `--cases` has another meaning here, so only `--time` replaces the count.
fn budget(tested: &SolutionUnderTest, cases: u64) -> Budget {
    tested
        .prepared
        .session
        .options
        .budget
        .time
        .map_or(Budget { cases: Some(cases), time: None }, Budget::of_time)
}
