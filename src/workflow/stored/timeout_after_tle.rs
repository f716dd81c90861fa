//! Once a solution has shown its expected TLE, later cases get only a short time.
//!
//! A quick wrong answer or crash still shows, and thirty slow cases do not cost thirty time limits.
//! The rule goes by case order alone, so that merged shards can be brought to what one machine finds.

use std::collections::BTreeSet;

use crate::problem::{Verdict, case_order};
use crate::workflow::{CaseRun, RunOutcome, SolutionResult};

const SHARE_OF_LIMIT: f64 = 0.1;
/// Enough for a JVM or an interpreter to start and answer a small case.
const LEAST_MS: f64 = 250.0;

pub struct TimeoutAfterTle {
    pub(super) limit_ms: f64,
    is_used: bool,
    /// Where it holds: in a group with an expectation of its own, or with `None` on all other cases.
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

    pub(super) fn holds(&self, result: &SolutionResult, group: Option<&str>) -> bool {
        self.scopes.contains(&scope(result, group))
    }

    /// Whether this verdict, once confirmed, shortens the later cases.
    pub(super) fn is_started_by(
        &self,
        result: &SolutionResult,
        group: Option<&str>,
        verdict: Verdict,
    ) -> bool {
        let expectation = result.expectation_in(group);
        let is_expected = expectation.must_fail() && expectation.expects(verdict);
        self.is_used && verdict == Verdict::TimeLimit && is_expected && !self.holds(result, group)
    }

    /// Takes the verdict from a run that went on for longer than the short limit allows.
    pub(super) fn cut(&self, result: &SolutionResult, run: &mut CaseRun) {
        let is_long = run.outcome.verdict() == Some(Verdict::TimeLimit) || run.cost.cpu_ms > self.limit_ms;
        if is_long && self.holds(result, run.group.as_deref()) {
            run.outcome = RunOutcome::CutShort;
        }
    }

    pub(super) fn learn(&mut self, result: &SolutionResult, run: &CaseRun) {
        if run
            .outcome
            .verdict()
            .is_some_and(|verdict| self.is_started_by(result, run.group.as_deref(), verdict))
        {
            self.scopes.insert(scope(result, run.group.as_deref()));
        }
    }
}

fn scope(result: &SolutionResult, group: Option<&str>) -> Option<String> {
    group.filter(|group| result.group_expectations.contains_key(*group)).map(str::to_owned)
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
        runs.iter().filter_map(|run| Some((run.outcome.verdict()?, run.group.clone()))).collect();
    result.found.retain(|failure| {
        failure.case.is_none() || kinds.contains(&(failure.verdict, failure.group.clone()))
    });
    result.runs = runs;
}
