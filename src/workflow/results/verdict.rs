//! Derives a solution's verdict from what was observed, on one machine or on many.

use std::cmp::Ordering;

use super::baseline::{BaselineChange, ChangeKind};
use super::counterexample::Counterexample;
use super::solution::{BuildOutcome, Extent, SolutionResult};
use crate::problem::{Expectation, ExpectedScore, Verdict, case_order};

impl SolutionResult {
    pub fn verdict(&self) -> Verdict {
        match self.build {
            BuildOutcome::Skipped(_) => Verdict::Skipped,
            BuildOutcome::CompileError(_) => Verdict::CompileError,
            BuildOutcome::Built(_) => {
                self.counterexample().map_or(Verdict::Accepted, |failure| failure.verdict)
            }
        }
    }

    /// Whether it met its expectation, and the baseline if there is one.
    pub fn is_ok(&self) -> bool {
        let meets_expectation = match self.build {
            BuildOutcome::Skipped(_) => true,
            BuildOutcome::CompileError(_) => self.expectation.permits(Verdict::CompileError),
            BuildOutcome::Built(_) => {
                self.failures().all(|failure| self.permits(failure)) && self.missing_failure().is_none()
            }
        };
        meets_expectation && self.changes().is_empty()
    }

    /// The compiler's words, why it was skipped, or how it missed its expectation if the verdict does not show that.
    pub fn message(&self) -> Option<String> {
        if let BuildOutcome::CompileError(words) | BuildOutcome::Skipped(words) = &self.build {
            return Some(words.clone());
        }
        match self.failures().enumerate().find(|(_, failure)| !self.permits(failure)) {
            Some((0, _)) => None,
            Some((_, Counterexample { verdict, case, .. })) => {
                let place = case.as_deref().unwrap_or("a generated input");
                Some(format!("it also got {verdict} on {place}, which is neither expected nor allowed"))
            }
            None => self.missing_failure(),
        }
    }

    /// The failure that gives the verdict.
    pub fn counterexample(&self) -> Option<&Counterexample> {
        self.failures().next()
    }

    pub fn counterexample_mut(&mut self) -> Option<&mut Counterexample> {
        let index = *self.failure_order().first()?;
        self.found.get_mut(index)
    }

    /// The first failure of each kind, starting with the one that gives the verdict.
    pub fn failures(&self) -> impl Iterator<Item = &Counterexample> {
        self.failure_order().into_iter().map(|index| &self.found[index])
    }

    pub fn permits(&self, failure: &Counterexample) -> bool {
        self.expectation_in(failure.group.as_deref()).permits(failure.verdict)
    }

    /// Whether a stored case has met or broken its expectation, so that a search would add nothing.
    pub fn is_decided_by_stored_cases(&self) -> bool {
        self.runs.iter().any(|run| {
            run.outcome.failure().is_some_and(|verdict| self.is_decided_by(verdict, run.group.as_deref()))
        })
    }

    /// Whether a failure on one more input could change its verdict.
    pub fn is_open_to_failures(&self) -> bool {
        let decides = |failure: &Counterexample| {
            !failure.searched_past && self.is_decided_by(failure.verdict, failure.group.as_deref())
        };
        self.program().is_some()
            && !self.is_unfinished()
            && !self.has_claim()
            && !self.found.iter().any(decides)
    }

    /// Whether it passed a search that proves little.
    pub fn is_inconclusive(&self) -> bool {
        (self.found.is_empty() || (self.has_claim() && self.is_ok()))
            && self.search.as_ref().is_some_and(|search| !search.doubts.is_empty())
    }

    /// How it departs from the baseline, if there is one.
    pub fn changes(&self) -> Vec<BaselineChange> {
        let Some(baseline) = &self.baseline else { return Vec::new() };
        if self.extent != Extent::Whole || baseline.verdict == self.verdict() {
            return baseline.changes.clone();
        }
        let case = self.counterexample().map_or(&baseline.case, |found| &found.case).clone();
        let kind = ChangeKind::Verdict { before: baseline.verdict, after: self.verdict() };
        let slowdowns =
            baseline.changes.iter().filter(|change| matches!(change.kind, ChangeKind::Slower { .. }));
        std::iter::once(BaselineChange { case, kind }).chain(slowdowns.cloned()).collect()
    }

    fn is_looked_for(&self, verdict: Verdict) -> bool {
        self.look_for.is_empty() || self.look_for.contains(&verdict)
    }

    fn is_decided_by(&self, verdict: Verdict, group: Option<&str>) -> bool {
        let has_own = group.is_some_and(|group| self.group_expectations.contains_key(group));
        let expectation = self.expectation_in(group);
        self.is_looked_for(verdict)
            && (!expectation.permits(verdict) || !(has_own || expectation.passes_over(verdict)))
    }

    /// Indices in `found`.
    fn failure_order(&self) -> Vec<usize> {
        let mut all: Vec<(usize, &Counterexample)> = self.found.iter().enumerate().collect();
        all.sort_by(|(_, left), (_, right)| match (&left.case, &right.case) {
            (Some(left), Some(right)) => case_order(left, right),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (None, None) => (left.number, left.input.len()).cmp(&(right.number, right.input.len())),
        });
        if self.first_failure_decides && all.first().is_some_and(|(_, first)| first.case.is_some()) {
            all.truncate(1);
        }
        // One machine would not have searched at all, so what another shard's search found is dropped.
        if all.iter().any(|(_, failure)| failure.case.is_none())
            && self.is_decided_by_stored_cases()
            && !self.has_claim()
        {
            all.retain(|(_, failure)| failure.case.is_some());
        }
        let rank = |failure: &Counterexample| {
            let is_passed_over = self.expectation_in(failure.group.as_deref()).passes_over(failure.verdict);
            (is_passed_over, !self.is_looked_for(failure.verdict), failure.searched_past)
        };
        all.sort_by_key(|(_, failure)| rank(failure));
        let mut kinds = std::collections::BTreeSet::new();
        all.into_iter()
            .filter(|(_, failure)| kinds.insert((failure.verdict, &failure.group, &failure.subtasks)))
            .map(|(index, _)| index)
            .collect()
    }

    /// Says so if a failure that is expected never came.
    fn missing_failure(&self) -> Option<String> {
        if self.extent != Extent::Whole {
            return None;
        }
        let is_unmet = |expectation: &Expectation, group: Option<&String>| {
            let in_scope = |failure: &&Counterexample| group.is_none() || failure.group.as_ref() == group;
            expectation.must_fail()
                && !self.failures().filter(in_scope).any(|failure| expectation.expects(failure.verdict))
        };
        match self.missed_score() {
            Some(ExpectedScore::PARTIAL) => {
                return Some("it was expected to get some points and not all".to_owned());
            }
            Some(score) => return Some(format!("it was expected to score {score}")),
            None => {}
        }
        if is_unmet(&self.expectation, None) {
            return Some(format!("it was expected to get {}", self.expectation.label()));
        }
        let mut groups = self.group_expectations.iter();
        let (group, expectation) = groups.find(|(group, expectation)| is_unmet(expectation, Some(group)))?;
        Some(format!("it was expected to get {} in the group {group}", expectation.label()))
    }
}
