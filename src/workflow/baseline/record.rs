//! Puts a solution's verdicts and timings into a baseline.

use std::collections::BTreeMap;

use super::file::{RecordedProblem, RecordedRun, RecordedSolution, ReferenceRun};
use super::timer::SolutionTimer;
use crate::workflow::{SetupError, SolutionResult};

/// A shorter run is mostly the start of its process.
const MEASURABLE_MS: f64 = 10.0;
/// The longest runs are timed again, alone. The others keep a time that load may have stretched, which can only excuse.
const LONGEST_RUNS: usize = 3;
const MORE_TIMINGS: usize = 3;

pub fn record(
    problem: &mut RecordedProblem,
    timer: Option<&SolutionTimer>,
    result: &SolutionResult,
) -> Result<(), SetupError> {
    let mut runs = BTreeMap::new();
    if let Some(timer) = timer {
        runs = timer.stored_runs(result);
        if is_busier_on_generated_inputs(result) {
            runs.extend(timer.full_size_runs()?);
        }
        let longest = time_longest_again(timer, &mut runs)?;
        if result.reference {
            let source_fingerprint = result.source_fingerprint.clone();
            problem.machine.reference_run =
                longest.map(|(case, run)| ReferenceRun { case, source_fingerprint, run });
        }
    }
    let recorded = RecordedSolution {
        verdict: result.verdict(),
        case: result.counterexample().and_then(|found| found.case.clone()),
        fingerprint: result.program().map(|program| program.fingerprint.clone()).unwrap_or_default(),
        source_fingerprint: result.source_fingerprint.clone(),
        runs,
        machine: None,
    };
    problem.solutions.insert(result.path.clone(), recorded);
    Ok(())
}

fn is_busier_on_generated_inputs(result: &SolutionResult) -> bool {
    let stored_ms = result.runs.iter().map(|run| run.cost.cpu_ms).fold(0.0, f64::max);
    let is_right = result.search.is_some() && !result.verdict().is_failure();
    is_right && (result.runs.is_empty() || result.max_cpu_ms() > MEASURABLE_MS.max(2.0 * stored_ms))
}

/// Gives the longest of them, if it is long enough to measure.
fn time_longest_again(
    timer: &SolutionTimer,
    runs: &mut BTreeMap<String, RecordedRun>,
) -> Result<Option<(String, RecordedRun)>, SetupError> {
    let mut longest: Vec<_> =
        runs.iter_mut().filter(|(_, run)| run.is_timed() && run.cpu_ms >= MEASURABLE_MS).collect();
    longest.sort_by(|left, right| right.1.cpu_ms.total_cmp(&left.1.cpu_ms));
    longest.truncate(LONGEST_RUNS);
    for _ in 0..MORE_TIMINGS {
        for (case, run) in &mut longest {
            run.cpu_ms = timer.time(case)?.map_or(run.cpu_ms, |again| again.cpu_ms.min(run.cpu_ms));
        }
    }
    let measurable = longest.into_iter().filter(|(_, run)| run.cpu_ms >= MEASURABLE_MS);
    let longest = measurable.max_by(|left, right| left.1.cpu_ms.total_cmp(&right.1.cpu_ms));
    Ok(longest.map(|(case, run)| (case.clone(), run.clone())))
}
