//! Stores a counterexample as a case, so that it runs first from then on.

use std::path::Path;

use super::SolutionResult;
use super::solution_under_test::SolutionUnderTest;
use crate::judge::digest;
use crate::problem::{shown, write_new};

/// Does nothing outside a harness.
pub fn save_regression(tested: &SolutionUnderTest, result: &mut SolutionResult) {
    if let Some(cases_dir) = &tested.prepared.problem.cases_dir {
        save_counterexample(cases_dir, result);
    }
}

/// Does nothing for a failure on a case that is stored already.
pub fn save_counterexample(cases_dir: &Path, result: &mut SolutionResult) {
    let Some(found) = result.counterexample.as_mut().filter(|found| found.case.is_none()) else { return };
    // A stored case that is invalid would give false verdicts for good.
    let (input, answer) = match &found.unshrunk {
        Some(original) => (&original.input, &original.expected),
        None => (&found.input, &found.expected),
    };
    let path = cases_dir.join("regressions").join(format!("{:010x}.in", digest(input.as_bytes()) >> 88));
    // The input goes first: an answer without one is an error for every later run.
    let saved = write_new(&path, input.as_bytes()).and_then(|()| {
        answer.as_ref().map_or(Ok(()), |answer| write_new(&path.with_extension("out"), answer.as_bytes()))
    });
    match saved {
        Ok(()) => found.saved = Some(shown(&path)),
        Err(error) => found.notes.push(format!("it could not be saved: {error}")),
    }
}
