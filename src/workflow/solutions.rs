//! Judges a problem's solutions one by one, and tries each one's counterexample on the others.

use std::time::Instant;

use super::blame::{Effort, replay};
use super::error::SetupError;
use super::prepared_problem::PreparedProblem;
use super::results::{BuildOutcome, Extent, SolutionResult};
use super::solution_under_test::SolutionUnderTest;
use crate::exec;
use crate::problem::{Expectation, SkippedSolution, Solution};

/// Takes a finished result, with the solution's place in the report.
pub type Finish<'a> = &'a mut dyn FnMut(usize, SolutionResult) -> Result<(), SetupError>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counterexamples {
    /// Each is tried on every solution that has not failed, so that equal bugs get equal verdicts.
    Shared,
    Own,
}

/// An input that refutes a solution, and that solution's path.
struct SharedInput {
    input: String,
    owner: String,
}

/// A solution that a shared input could still refute.
struct Waiting<'a> {
    place: usize,
    solution: &'a Solution,
    result: SolutionResult,
    inputs_tried: usize,
}

/// Solutions that a user has named are all meant to pass, whatever the harness expects of them.
pub fn meant_to_pass(solutions: &[Solution]) -> Vec<Solution> {
    let plain = |solution: &Solution| Solution {
        expectation: Expectation::default(),
        group_expectations: Default::default(),
        ..solution.clone()
    };
    solutions.iter().map(plain).collect()
}

pub fn judge_each(
    prepared: &PreparedProblem,
    (solutions, skipped): (&[Solution], &[SkippedSolution]),
    counterexamples: Counterexamples,
    judge: impl Fn(&SolutionUnderTest) -> Result<SolutionResult, SetupError>,
    finish: Finish,
) -> Result<(), SetupError> {
    let (mut shared, mut waiting) = (Vec::new(), Vec::new());
    let judged = (|| {
        for (place, solution) in solutions.iter().enumerate().take_while(|_| !exec::interrupted()) {
            let result = match SolutionUnderTest::begin(prepared, solution)? {
                Ok(tested) => timed(|| judge(&tested))?,
                Err(unbuilt) => *unbuilt,
            };
            share(&result, &mut shared);
            if counterexamples == Counterexamples::Shared && result.is_open_to_failures() {
                waiting.push(Waiting { place, solution, result, inputs_tried: 0 });
            } else {
                finish(place, result)?;
            }
        }
        try_shared_inputs(prepared, &mut waiting, &mut shared)
    })();
    for Waiting { place, mut result, inputs_tried, .. } in waiting {
        if inputs_tried < shared.len() && result.is_open_to_failures() && judged.is_err() {
            result.extent = Extent::Interrupted;
        }
        finish(place, result)?;
    }
    for SkippedSolution { path, reason } in skipped.iter().filter(|_| judged.is_ok()) {
        let (path, build) = (prepared.problem.name_of(path), BuildOutcome::Skipped(reason.clone()));
        finish(solutions.len(), SolutionResult::new(path, build, prepared.session.options.extent()))?;
    }
    judged
}

/// Sets the result's `seconds`.
pub fn timed(
    judge: impl FnOnce() -> Result<SolutionResult, SetupError>,
) -> Result<SolutionResult, SetupError> {
    let started = Instant::now();
    judge().map(|result| SolutionResult { seconds: started.elapsed().as_millis() as f64 / 1000.0, ..result })
}

/// Stored cases are left out, since every solution runs those.
fn share(result: &SolutionResult, shared: &mut Vec<SharedInput>) {
    for failure in result.failures().filter(|failure| failure.case.is_none()) {
        let (input, _) = failure.valid_case();
        if shared.iter().all(|known| known.input != input) {
            shared.push(SharedInput { input: input.to_owned(), owner: result.path.clone() });
        }
    }
}

/// A new failure is shrunk, which may give one more input for the rest to try.
fn try_shared_inputs(
    prepared: &PreparedProblem,
    waiting: &mut [Waiting],
    shared: &mut Vec<SharedInput>,
) -> Result<(), SetupError> {
    while let Some(next) =
        waiting.iter_mut().find(|it| it.inputs_tried < shared.len() && it.result.is_open_to_failures())
    {
        let SharedInput { input, owner } = &shared[next.inputs_tried];
        if let (Ok(tested), false) =
            (SolutionUnderTest::begin(prepared, next.solution)?, *owner == next.result.path)
        {
            prepared.session.progress(&tested.short_name(), 1.0, "trying the others' counterexamples");
            let found = replay(&tested, input.as_bytes(), Effort::Shrink)?;
            if let Some(mut found) =
                found.filter(|found| next.result.found.iter().all(|known| known.verdict != found.verdict))
            {
                found.notes.push(format!("it was found from the counterexample for {owner}"));
                next.result.found.push(found);
                next.result.reused = false;
                share(&next.result, shared);
            }
        }
        next.inputs_tried += 1;
    }
    Ok(())
}
