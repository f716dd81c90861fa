//! `slow`: searches for the valid input on which a solution is slowest.

mod climb;
mod growth;

use std::path::Path;
use std::time::{Duration, Instant};

use climb::TimedInput;
pub use climb::{SlowGoal, climb};

use crate::exec;
use crate::judge::{Answer, Case, Startup};
use crate::problem::{OutputKind, Verdict, shown, write_output};
use crate::workflow::counterexample::{Failure, counterexample};
use crate::workflow::minimize::minimal_counterexample;
use crate::workflow::prepared_problem::PreparedProblem;
use crate::workflow::regression::save_regression;
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::solutions::{Counterexamples, judge_each, meant_to_pass};
use crate::workflow::source::InputSource;
use crate::workflow::{
    Budget, Cost, Counterexample, Ending, Report, SearchSummary, Searched, Session, SetupError, Slowest,
    SolutionResult, Subject, milliseconds,
};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const TIMING_NOTE: &str = "the clock leads this search, so the same seed may find another input";

/// The slowest input is written to `out`, if that is given.
pub fn slow(session: &Session, subjects: &[Subject], out: Option<&Path>) -> Report {
    let results = subjects.iter().map(|Subject { problem, solutions, skipped }| {
        PreparedProblem::hold(session, problem, Ok(Default::default()), |prepared, hand_in| {
            prepared.refuse_impossible_search()?;
            let judge = |tested: &SolutionUnderTest| slow_solution(tested, out);
            judge_each(
                prepared,
                (&meant_to_pass(solutions), skipped),
                Counterexamples::Own,
                judge,
                &mut |place, result| {
                    hand_in(place, result);
                    Ok(())
                },
            )
        })
    });
    session.report("slow", results.collect())
}

fn slow_solution(tested: &SolutionUnderTest, out: Option<&Path>) -> Result<SolutionResult, SetupError> {
    let (options, started) = (&tested.prepared.session.options, Instant::now());
    let source = tested.input_source(tested.spec.clone())?;
    let climbed =
        climb(tested, &source, options.budget.or(Budget::of_time(DEFAULT_TIME)), SlowGoal::AnyFailure)?;
    let mut summary = SearchSummary {
        cases: climbed.cases,
        unanswered: climbed.cases,
        seconds: milliseconds(started.elapsed()) / 1000.0,
        ending: climbed.ending,
        cpu_quantiles_ms: climbed.timings.quantiles(),
        ..SearchSummary::default()
    };
    let mut result = SolutionResult { scoring: None, ..tested.blank_result() };
    let Some(slowest) = climbed.slowest.into_iter().next() else {
        result.add_search(Searched { summary, failures: Vec::new(), undefined_behaviour: None });
        return Ok(result);
    };
    // Ctrl-C ends the search, and what it has found is still worth showing.
    let slowest = exec::despite_interrupt(|| timed_alone(tested, slowest))?;
    summary.costs.push(Cost::of(&slowest.input.text, &slowest.judgement.run));
    summary.warnings.push(TIMING_NOTE.to_owned());
    let mut failures = Vec::new();
    if !slowest.judgement.passed() {
        summary.ending = Ending::Refuted;
        let again = tested.command_line("slow", &["--seed".to_owned(), options.seed.to_string()]);
        let found = exec::despite_interrupt(|| present(tested, &slowest))?;
        failures.push(Counterexample { number: Some(climbed.cases), again, ..found });
    }
    result.add_search(Searched { summary, failures, undefined_behaviour: None });
    if options.save && out.is_none() {
        save_regression(tested.prepared, &mut result);
    }
    if matches!(slowest.judgement.verdict, Verdict::Accepted | Verdict::TimeLimit) {
        result.slowest = Some(describe(tested, &source, &slowest)?);
    }
    keep(tested, &slowest.input.text, out, &mut result)?;
    Ok(result)
}

/// A time that is held against the limit comes from a cold run with nothing beside it.
fn timed_alone(tested: &SolutionUnderTest, timed: TimedInput) -> Result<TimedInput, SetupError> {
    if !timed.judgement.passed() {
        return Ok(timed);
    }
    let (prepared, case) = (tested.prepared, Case { input: &timed.input.text, answer: None });
    let judgement =
        prepared.jury.judge(prepared.session.workers.first(), tested.executable(), case, Startup::Cold)?;
    Ok(TimedInput { judgement, ..timed })
}

/// A crash is shrunk. A time-out is not, since its size is the point.
fn present(
    tested: &SolutionUnderTest,
    TimedInput { input: made, judgement }: &TimedInput,
) -> Result<Counterexample, SetupError> {
    let (prepared, input) = (tested.prepared, made.text.to_vec());
    let is_reference = prepared.problem.reference.as_ref().is_some_and(|it| it.path == tested.solution.path);
    let answer = match (!is_reference)
        .then(|| prepared.jury.answer(prepared.session.workers.first(), &input, Startup::Cold))
        .transpose()?
    {
        Some(Answer::Given(text)) => Some(text),
        _ => None,
    };
    let failure = Failure { input, answer, judgement: judgement.clone() };
    if judgement.verdict == Verdict::TimeLimit || exec::interrupted() {
        Ok(counterexample(tested, &failure))
    } else {
        minimal_counterexample(tested, &failure)
    }
}

fn describe(
    tested: &SolutionUnderTest,
    source: &InputSource,
    slowest: &TimedInput,
) -> Result<Slowest, SetupError> {
    let (measure, growth) = match growth::growth(tested, source, slowest) {
        Err(SetupError::Interrupted) => Default::default(),
        measured => measured?,
    };
    Ok(Slowest {
        purpose: slowest.input.request.purpose(),
        cpu_ms: milliseconds(slowest.judgement.run.cpu),
        over_limit: slowest.judgement.verdict == Verdict::TimeLimit,
        input_bytes: slowest.input.text.len() as u64,
        saved: None,
        measure,
        exponent: growth::exponent(&growth),
        growth,
    })
}

/// Writes the input to `out`, or else to the cache unless it is a regression case by now.
fn keep(
    tested: &SolutionUnderTest,
    slowest: &[u8],
    out: Option<&Path>,
    result: &mut SolutionResult,
) -> Result<(), SetupError> {
    let mut saved = result.counterexample().and_then(|found| found.saved.clone());
    if saved.is_none() || out.is_some() {
        let input = result.counterexample().map_or(slowest, |found| found.input.as_bytes());
        let cache = tested.prepared.session.toolchains.cache();
        let path = match out {
            Some(path) => write_output(path, input, OutputKind::Input(cache)).map(|()| path.to_owned())?,
            None => {
                let folder = cache.save_files(&[("slowest.in", input)]);
                folder.map_err(|error| SetupError::Toolchain(error.to_string()))?.join("slowest.in")
            }
        };
        saved = Some(shown(&path));
    }
    result.counterexample_mut().into_iter().for_each(|found| found.saved.clone_from(&saved));
    result.slowest.iter_mut().for_each(|slowest| slowest.saved.clone_from(&saved));
    Ok(())
}
