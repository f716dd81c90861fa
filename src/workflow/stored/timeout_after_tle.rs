//! Once a solution has shown its expected TLE, later cases get only a short time.
//!
//! A quick wrong answer or crash still shows, and thirty slow cases do not cost thirty time limits. With points,
//! a case is shortened only when a TLE has cost the solution every subtask that the case counts for.
//! The rule goes by case order alone, so that merged shards can be brought to what one machine finds.

use std::collections::BTreeSet;

use crate::problem::{Aggregation, Verdict, case_order};
use crate::workflow::{CaseRun, RunOutcome, SolutionResult};

const SHARE_OF_LIMIT: f64 = 0.1;
/// Enough for a JVM or an interpreter to start and answer a small case.
const LEAST_MS: f64 = 250.0;

/// The group of a case's folder, and the subtasks that it lies in.
pub(super) type Placement<'a> = (Option<&'a str>, &'a [String]);

pub struct TimeoutAfterTle {
    pub(super) limit_ms: f64,
    is_used: bool,
    /// Where it holds: in a subtask, in a group with an expectation of its own, or with `None` on all other cases.
    scopes: BTreeSet<Option<String>>,
}

impl TimeoutAfterTle {
    pub fn of(result: &SolutionResult) -> Self {
        let limit_ms = (result.time_limit_ms() * SHARE_OF_LIMIT).max(LEAST_MS);
        Self { limit_ms, is_used: limit_ms < result.time_limit_ms(), scopes: BTreeSet::new() }
    }

    /// Gives every case the whole time limit.
    pub(super) fn none() -> Self {
        Self { limit_ms: 0.0, is_used: false, scopes: BTreeSet::new() }
    }

    pub(super) fn holds(&self, result: &SolutionResult, place: Placement) -> bool {
        scopes(result, place).iter().all(|scope| self.scopes.contains(scope))
    }

    /// Whether this verdict, once confirmed, shortens the later cases.
    pub(super) fn is_started_by(&self, result: &SolutionResult, place: Placement, verdict: Verdict) -> bool {
        let expectation = result.expectation_in(place.0);
        let is_expected = match result.scoring {
            Some(_) => expectation.permits(verdict),
            None => expectation.must_fail() && expectation.expects(verdict),
        };
        self.is_used && verdict == Verdict::TimeLimit && is_expected && !self.holds(result, place)
    }

    /// Takes the verdict from a run that went on for longer than the short limit allows.
    pub(super) fn cut(&self, result: &SolutionResult, run: &mut CaseRun) {
        let is_long = run.outcome.verdict() == Some(Verdict::TimeLimit) || run.cost.cpu_ms > self.limit_ms;
        if is_long && self.holds(result, placement(run)) {
            (run.outcome, run.credit) = (RunOutcome::CutShort, None);
        }
    }

    pub(super) fn learn(&mut self, result: &SolutionResult, run: &CaseRun) {
        if run.outcome.verdict().is_some_and(|verdict| self.is_started_by(result, placement(run), verdict)) {
            let sums = result
                .scoring
                .iter()
                .flat_map(|it| &it.subtasks)
                .filter(|it| it.0.scoring == Aggregation::Sum);
            let is_lost =
                |scope: &Option<String>| sums.clone().all(|(sum, _)| scope.as_ref() != Some(&sum.name));
            self.scopes.extend(scopes(result, placement(run)).into_iter().filter(is_lost));
        }
    }
}

fn placement(run: &CaseRun) -> Placement<'_> {
    (run.group.as_deref(), &run.subtasks)
}

fn scopes(result: &SolutionResult, (group, subtasks): Placement) -> Vec<Option<String>> {
    let all = result.scoring.iter().flat_map(|scoring| &scoring.subtasks);
    let counted: Vec<_> =
        all.filter(|(it, _)| it.counts(subtasks)).map(|(it, _)| Some(it.name.clone())).collect();
    if !counted.is_empty() {
        return counted;
    }
    vec![group.filter(|group| result.group_expectations.contains_key(*group)).map(str::to_owned)]
}

/// Brings the runs of several shards, each of which met its own first TLE, to those of one machine.
pub fn cut_short(result: &mut SolutionResult) {
    let (mut short_limit, mut runs) = (TimeoutAfterTle::of(result), std::mem::take(&mut result.runs));
    runs.sort_by(|left, right| case_order(&left.case, &right.case));
    for run in &mut runs {
        short_limit.cut(result, run);
        short_limit.learn(result, run);
    }
    let kinds: BTreeSet<_> =
        runs.iter().filter_map(|run| Some((run.outcome.verdict()?, placement(run)))).collect();
    result.found.retain(|failure| {
        failure.case.is_none()
            || kinds.contains(&(failure.verdict, (failure.group.as_deref(), &failure.subtasks[..])))
    });
    result.runs = runs;
}
