//! `slow`: searches for the valid input on which a solution is slowest.

mod climb;
mod growth;
mod results;

use std::path::Path;
use std::time::{Duration, Instant};

use climb::Timed;
pub use climb::{Goal, climb};
pub use results::Slowest;

use super::supply::Supply;
use crate::exec;
use crate::judge::{Answer, Case, Heat, digest};
use crate::problem::{Expectation, Solution, Verdict, shown, write_atomically};
use crate::workflow::arena::Arena;
use crate::workflow::evidence::{Failure, counterexample};
use crate::workflow::minimize::minimize;
use crate::workflow::regression::save_regression;
use crate::workflow::remembered::prune;
use crate::workflow::search::Searched;
use crate::workflow::trial::Trial;
use crate::workflow::{
    Budget, Cost, Counterexample, Ending, Extent, Report, SearchSummary, Session, SetupError, SolutionResult,
    Subject, milliseconds,
};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const TIMING_NOTE: &str = "the clock leads this search, so the same seed may find another input";

/// The slowest input is written to `out`, if that is given.
pub fn slow(session: &Session, subjects: &[Subject], out: Option<&Path>) -> Report {
    let results = subjects.iter().map(|Subject { problem, solutions }| {
        Arena::hold(session, problem, Ok(Vec::new()), |arena, hand_in| {
            arena.refuse_impossible_search()?;
            for solution in solutions.iter().take_while(|_| !exec::interrupted()) {
                let (expectation, group_expectations) = (Expectation::default(), Default::default());
                let solution = Solution { expectation, group_expectations, ..solution.clone() };
                hand_in(match Trial::begin(arena, &solution)? {
                    Ok(trial) => slow_solution(&trial, out)?,
                    Err(unbuilt) => *unbuilt,
                });
            }
            Ok(())
        })
    });
    session.report("slow", results.collect())
}

fn slow_solution(trial: &Trial, out: Option<&Path>) -> Result<SolutionResult, SetupError> {
    let (options, started) = (&trial.arena.session.options, Instant::now());
    let supply = Supply::new(trial, trial.spec.clone())?;
    let climbed = climb(trial, &supply, options.budget.or(Budget::of_time(DEFAULT_TIME)), Goal::AnyFailure)?;
    let mut summary = SearchSummary {
        cases: climbed.cases,
        unanswered: climbed.cases,
        seconds: milliseconds(started.elapsed()) / 1000.0,
        ending: climbed.ending,
        cpu_quantiles_ms: climbed.timings.quantiles(),
        ..SearchSummary::default()
    };
    let mut result = trial.blank_result();
    let Some(slowest) = climbed.slowest.into_iter().next() else {
        result.absorb(Some(Searched { summary, failures: Vec::new() }), Extent::Whole);
        return Ok(result);
    };
    // Ctrl-C ends the search, and what it has found is still worth showing.
    let slowest = exec::despite_interrupt(|| timed_alone(trial, slowest))?;
    summary.costs.push(Cost::of(&slowest.made.text, &slowest.judgement.run));
    summary.warnings.push(TIMING_NOTE.to_owned());
    let mut failures = Vec::new();
    if !slowest.judgement.passed() {
        summary.ending = Ending::Refuted;
        let again = trial.command_line("slow", &["--seed".to_owned(), options.seed.to_string()]);
        let found = exec::despite_interrupt(|| present(trial, &slowest))?;
        failures.push(Counterexample { number: Some(climbed.cases), again, ..found });
    }
    result.absorb(Some(Searched { summary, failures }), Extent::Whole);
    if options.save && out.is_none() {
        save_regression(trial, &mut result);
    }
    if matches!(slowest.judgement.verdict, Verdict::Accepted | Verdict::TimeLimit) {
        result.slowest = Some(describe(trial, &supply, &slowest)?);
    }
    keep(trial, &slowest.made.text, out, &mut result)?;
    Ok(result)
}

/// A time that is held against the limit comes from a cold run with nothing beside it.
fn timed_alone(trial: &Trial, timed: Timed) -> Result<Timed, SetupError> {
    if !timed.judgement.passed() {
        return Ok(timed);
    }
    let (arena, case) = (trial.arena, Case { input: &timed.made.text, answer: None });
    let judgement = arena.jury.judge(arena.session.crew.first(), trial.executable(), case, Heat::Cold)?;
    Ok(Timed { judgement, ..timed })
}

/// A crash is shrunk. A time-out is not, since its size is the point.
fn present(trial: &Trial, Timed { made, judgement }: &Timed) -> Result<Counterexample, SetupError> {
    let (arena, input) = (trial.arena, made.text.to_vec());
    let is_reference = arena.problem.reference.as_ref().is_some_and(|it| it.path == trial.solution.path);
    let answer = match (!is_reference)
        .then(|| arena.jury.answer(arena.session.crew.first(), &input, Heat::Cold))
        .transpose()?
    {
        Some(Answer::Given(text)) => Some(text),
        _ => None,
    };
    let failure = Failure { input, answer, judgement: judgement.clone() };
    if judgement.verdict == Verdict::TimeLimit || exec::interrupted() {
        Ok(counterexample(trial, &failure))
    } else {
        minimize(trial, &failure)
    }
}

fn describe(trial: &Trial, supply: &Supply, slowest: &Timed) -> Result<Slowest, SetupError> {
    let (measure, growth) = match growth::growth(trial, supply, slowest) {
        Err(SetupError::Interrupted) => Default::default(),
        measured => measured?,
    };
    Ok(Slowest {
        purpose: slowest.made.purpose.clone(),
        cpu_ms: milliseconds(slowest.judgement.run.cpu),
        over_limit: slowest.judgement.verdict == Verdict::TimeLimit,
        input_bytes: slowest.made.text.len() as u64,
        saved: None,
        measure,
        exponent: growth::exponent(&growth),
        growth,
    })
}

/// Writes the input to `out`, or else to the cache unless it is a regression case by now.
fn keep(
    trial: &Trial,
    slowest: &[u8],
    out: Option<&Path>,
    result: &mut SolutionResult,
) -> Result<(), SetupError> {
    let mut saved = result.counterexample.as_ref().and_then(|found| found.saved.clone());
    if saved.is_none() {
        let input = result.counterexample.as_ref().map_or(slowest, |found| found.input.as_bytes());
        let folder = trial.arena.session.cache_dir.join("slowest");
        prune(&folder);
        let path =
            out.map_or_else(|| folder.join(format!("{:08x}.in", digest(input) as u32)), Path::to_owned);
        write_atomically(&path, input)?;
        saved = Some(shown(&path));
    }
    result.counterexample.iter_mut().for_each(|found| found.saved.clone_from(&saved));
    result.slowest.iter_mut().for_each(|slowest| slowest.saved.clone_from(&saved));
    Ok(())
}
