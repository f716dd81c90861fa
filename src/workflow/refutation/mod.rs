//! Searches for an input that refutes one solution, and says what a pass is worth.

mod checked_search;
mod checked_turns;
mod doubts;
mod failure_search;
mod objective;
mod reference_failures;
mod tally;
mod trial;

use std::time::Duration;

use super::budget::Budget;
use super::error::SetupError;
use super::results::Searched;
use super::search::{Exploration, ExplorationSettings, SearchClock};
use super::shard::Shard;
use super::solution_under_test::SolutionUnderTest;

use crate::problem::Expectation;
use checked_turns::CheckedTurns;
use failure_search::FailureSearch;
use objective::FailureObjective;
use trial::ComparisonTrial;

/// A program that has proved slow gets one part in so many of a search's time for each run.
const ALLOWANCE_PARTS: u32 = 25;

/// Searches until a failure that meets or breaks `expectation`, and shrinks that.
pub fn refute(
    tested: &SolutionUnderTest,
    expectation: &Expectation,
    budget: Budget,
    shard: Shard,
) -> Result<Searched, SetupError> {
    let is_exhaustive = tested.prepared.session.options.exhaustive;
    let mut clock = SearchClock::start(budget.time).with_grace(tested.executable().limits.cpu);
    let source = tested.input_source(tested.search_spec()?)?;
    if let Some(generator) =
        source.generator.as_ref().filter(|_| source.programs.is_empty() && !is_exhaustive)
    {
        generator.prove_satisfiable()?;
    }

    let settings = ExplorationSettings { budget, shard, is_exhaustive, case_cost: tested.case_cost() };
    let allowance =
        budget.time.filter(|_| settings.is_timed()).map_or(Duration::ZERO, |time| time / ALLOWANCE_PARTS);
    std::thread::scope(|scope| {
        let mut checked = CheckedTurns::start(scope, tested, settings, expectation.must_pass());
        loop {
            let trial = ComparisonTrial::new(tested, &source);
            let objective = FailureObjective::new(
                tested,
                &trial,
                Exploration::new(&source, settings),
                expectation,
                allowance,
            );
            let search = FailureSearch::new(tested, (&source, objective, &trial), expectation, settings);
            if let Some(searched) = search.run(&mut clock, &mut checked)? {
                return Ok(searched);
            }
        }
    })
}
