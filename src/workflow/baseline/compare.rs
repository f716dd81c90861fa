//! Finds how a solution departs from the baseline, and makes sure before it calls one slower.

use std::collections::HashSet;

use super::calibration::Calibration;
use super::file::{Baseline, RecordedRun, RecordedSolution, ReferenceRun};
use super::timer::SolutionTimer;
use crate::problem::case_order;
use crate::workflow::fingerprint::source_fingerprint;
use crate::workflow::prepared_problem::PreparedProblem;
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::{BaselineChange, BaselineComparison, ChangeKind, SetupError, SolutionResult};

const SLOWER: f64 = 1.5;
/// The very same program, from the same compiler, can hardly have become slower.
const SLOWER_UNCHANGED: f64 = 2.5;
/// The start of an interpreter or a JVM varies by nearly this much.
const LEAST_LOSS_MS: f64 = 50.0;
/// No start varies by this factor, so beyond it a smaller loss counts.
const FAR_SLOWER: f64 = 4.0;
const LEAST_FAR_LOSS_MS: f64 = 15.0;
const SUSPECTS: usize = 4;
const ROUNDS: usize = 5;
const MISSING_CASES_NAMED: usize = 10;
const VERDICT_CHANGES: usize = 5;

/// One case: its name, its run in the baseline, and its run now.
type Pair<'a> = (&'a str, &'a RecordedRun, &'a RecordedRun);

pub fn compare(
    baseline: &Baseline,
    prepared: &PreparedProblem,
    timer: Option<&SolutionTimer>,
    result: &mut SolutionResult,
) -> Result<(), SetupError> {
    let problem = baseline.problems.get(&prepared.problem.id);
    let Some((problem, recorded)) = problem.and_then(|it| Some((it, it.solutions.get(&result.path)?))) else {
        prepared.warn(format!("{} is not in the baseline", result.path));
        return Ok(());
    };
    warn_of_missing_cases(prepared, recorded);
    let mut changes = Vec::new();
    let is_unchanged = result.program().is_some_and(|program| program.fingerprint == recorded.fingerprint);
    if let Some(timer) = timer.filter(|_| !(is_unchanged && result.reused)) {
        let mut runs = timer.stored_runs(result);
        if result.search.is_some() && recorded.runs.keys().any(|case| SolutionTimer::is_full_size(case)) {
            runs.extend(timer.full_size_runs()?);
        }
        let (mut pairs, edited): (Vec<Pair>, Vec<Pair>) = (runs.iter())
            .filter_map(|(case, now)| Some((case.as_str(), recorded.runs.get(case)?, now)))
            .partition(|(_, before, now)| before.input == now.input);
        if let Some((case, ..)) = edited.first() {
            prepared.warn(format!("cases that differ from the baseline's are not compared, such as {case}"));
        }
        pairs.retain(|(_, before, _)| before.is_timed());
        pairs.sort_by(|left, right| case_order(left.0, right.0));
        changes = changed_verdicts(&pairs, recorded, result);

        let reference = SolutionUnderTest::of_reference(prepared)?.filter(|_| !result.reference);
        let speed = recorded.machine.as_ref().unwrap_or(&problem.machine);
        let machine = Machine {
            calibration: &speed.calibration,
            reference: reference.as_ref().map(SolutionTimer::new).zip(speed.reference_run.as_ref()),
        };
        let slower = slow_down(pairs, timer, &machine, if is_unchanged { SLOWER_UNCHANGED } else { SLOWER })?;
        match slower.as_ref().and_then(|change| change.case.as_ref()) {
            // Nothing sound is left to measure the measure by.
            Some(case) if result.reference && recorded.source_fingerprint == result.source_fingerprint => prepared.warn(format!(
                "the reference seems slower than in the baseline on {case}, which may hide others' slowing"
            )),
            _ => changes.extend(slower),
        }
    }
    result.baseline =
        Some(BaselineComparison { verdict: recorded.verdict, case: recorded.case.clone(), changes });
    Ok(())
}

fn warn_of_missing_cases(prepared: &PreparedProblem, recorded: &RecordedSolution) {
    let stored: HashSet<&str> = prepared.stored.iter().map(|case| case.name.as_str()).collect();
    let is_missing = |case: &str| !SolutionTimer::is_full_size(case) && !stored.contains(case);
    let mut missing: Vec<_> = recorded.runs.iter().filter(|(case, _)| is_missing(case)).collect();
    missing.sort_by(|left, right| right.1.cpu_ms.total_cmp(&left.1.cpu_ms));
    let mut named: Vec<&str> =
        missing.iter().take(MISSING_CASES_NAMED).map(|(case, _)| case.as_str()).collect();
    named.sort_by(|left, right| case_order(left, right));
    let rest = match missing.len() - named.len() {
        0 => String::new(),
        more => format!(" and {more} quicker ones"),
    };
    if !named.is_empty() {
        prepared.warn(format!("the baseline has cases that are gone: {}{rest}", named.join(", ")));
    }
}

/// Single cases count only after an edit: a wrong program may well fail differently from run to run.
fn changed_verdicts(
    pairs: &[Pair],
    recorded: &RecordedSolution,
    result: &SolutionResult,
) -> Vec<BaselineChange> {
    let is_edited = recorded.source_fingerprint != result.source_fingerprint;
    let changed =
        pairs.iter().filter(|(_, before, now)| is_edited && now.is_timed() && before.outcome != now.outcome);
    let change = |(case, before, now): &Pair| {
        let kind = ChangeKind::Verdict { before: before.outcome.verdict()?, after: now.outcome.verdict()? };
        Some(BaselineChange { case: Some((*case).to_owned()), kind })
    };
    changed.take(VERDICT_CHANGES).filter_map(change).collect()
}

/// The worst slow-down that stands up to being measured again.
fn slow_down(
    mut pairs: Vec<Pair>,
    timer: &SolutionTimer,
    machine: &Machine,
    threshold: f64,
) -> Result<Option<BaselineChange>, SetupError> {
    let is_slower = |due_ms: f64, now_ms: f64| {
        let least_loss = if now_ms > due_ms * FAR_SLOWER { LEAST_FAR_LOSS_MS } else { LEAST_LOSS_MS };
        now_ms > due_ms * threshold && now_ms > due_ms + least_loss
    };
    pairs.retain(|(.., now)| now.cpu_ms > LEAST_FAR_LOSS_MS);
    if pairs.is_empty() {
        return Ok(None);
    }
    let first_factor = machine.slowing()?.min(machine.slowing()?);
    let loss = |(_, before, now): &Pair| now.cpu_ms - before.cpu_ms * first_factor;
    pairs.retain(|(_, before, now)| is_slower(before.cpu_ms * first_factor, now.cpu_ms));
    pairs.sort_by(|left, right| loss(right).total_cmp(&loss(left)));
    'suspects: for (case, before, now) in pairs.into_iter().take(SUSPECTS) {
        // The machine and the solution take turns, so that what slows one slows the other.
        let (mut after_ms, mut machine_factor) = (now.cpu_ms, f64::INFINITY);
        for _ in 0..ROUNDS {
            after_ms = timer.time(case)?.map_or(after_ms, |again| again.cpu_ms.min(after_ms));
            if !is_slower(before.cpu_ms * first_factor.min(machine_factor), after_ms) {
                continue 'suspects;
            }
            machine_factor = machine_factor.min(machine.slowing()?);
        }
        if is_slower(before.cpu_ms * machine_factor, after_ms) {
            let kind = ChangeKind::Slower { before_ms: before.cpu_ms, after_ms, machine_factor };
            return Ok(Some(BaselineChange { case: Some(case.to_owned()), kind }));
        }
    }
    Ok(None)
}

struct Machine<'a> {
    calibration: &'a Calibration,
    reference: Option<(SolutionTimer<'a>, &'a ReferenceRun)>,
}

impl Machine<'_> {
    /// How many times slower it is just now than when the baseline was recorded.
    fn slowing(&self) -> Result<f64, SetupError> {
        let Some((timer, reference_run)) = &self.reference else { return Ok(self.calibration.slowing()) };
        let now = timer.time(&reference_run.case)?.filter(|now| now.input == reference_run.run.input);
        let prepared = timer.tested.prepared;
        let is_edited = source_fingerprint(prepared.session, prepared.problem, timer.tested.solution)
            != reference_run.source_fingerprint;
        Ok(match now.map(|now| now.cpu_ms / reference_run.run.cpu_ms) {
            // A reference that was edited, perhaps through a header that the solution shares, measures nothing.
            Some(ratio) if !is_edited => ratio,
            _ => self.calibration.slowing(),
        })
    }
}
