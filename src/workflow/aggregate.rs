//! Draws verdicts and totals from the runs that results hold, whether of one machine or merged from many.

use std::cmp::Ordering;

use super::search::Searched;
use super::{
    CaseRun, Change, ChangeKind, Counterexample, Ending, ErrorReport, Report, SetupError, SolutionResult,
};
use crate::problem::{Expectation, Verdict, case_order};

/// Whether results are those of a whole run. A part cannot tell that an expected failure never came.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    Part,
}

impl Report {
    pub fn solutions(&self) -> impl Iterator<Item = &SolutionResult> {
        self.problems.iter().flat_map(|problem| &problem.solutions)
    }

    /// Sets `error` and `ok` from the problems.
    pub fn aggregate(&mut self) {
        self.error =
            self.error.take().or_else(|| self.problems.iter().find_map(|problem| problem.error.clone()));
        self.ok = self.error.is_none() && !self.interrupted && self.solutions().all(|solution| solution.ok);
    }

    /// Keeps the results, and makes the run one that did not answer its question.
    pub fn fail(&mut self, error: &SetupError) {
        self.interrupted |= matches!(error, SetupError::Interrupted);
        (self.error, self.ok) = (Some(error.report()), false);
    }

    /// Makes it an error that any solution was skipped, or that all but the references were.
    pub(super) fn refuse_skips(&mut self, any: bool) {
        let is_skipped = |solution: &&SolutionResult| solution.verdict == Verdict::Skipped;
        let is_judged = |solution: &SolutionResult| !solution.reference && !is_skipped(&solution);
        // Another shard may have the solutions that can be judged.
        let all = self.shard.is_none() && !self.solutions().any(is_judged);
        let message = self.solutions().find(is_skipped).filter(|_| any || all).map(|solution| {
            format!(
                "{} could not be judged: {}",
                solution.path,
                solution.message.as_deref().unwrap_or_default()
            )
        });
        self.error =
            self.error.take().or(message.map(|message| ErrorReport { kind: "toolchain".into(), message }));
    }
}

impl SolutionResult {
    pub fn expectation_in(&self, group: Option<&str>) -> &Expectation {
        group.and_then(|group| self.group_expectations.get(group)).unwrap_or(&self.expectation)
    }

    /// All failures that it holds, the one that gives the verdict first.
    pub fn failures(&self) -> impl Iterator<Item = &Counterexample> {
        self.counterexample.iter().chain(&self.other_failures)
    }

    /// Whether a stored case has met or broken its expectation, so that a search would add nothing.
    pub fn is_decided_by_stored_cases(&self) -> bool {
        self.runs.iter().any(|run| {
            let has_own = run.group.as_ref().is_some_and(|group| self.group_expectations.contains_key(group));
            let expectation = self.expectation_in(run.group.as_deref());
            !expectation.permits(run.verdict) || !(has_own || expectation.passes_over(run.verdict))
        })
    }

    /// Adds what the search found, if there was one, and settles.
    pub(super) fn absorb(&mut self, searched: Option<Searched>, extent: Extent) {
        if let Some(Searched { summary, failures }) = searched {
            self.unfinished |= summary.ending == Ending::Interrupted;
            self.search = Some(summary);
            self.other_failures.extend(failures);
        }
        self.aggregate(extent);
    }

    /// Sets the verdict, `ok` and the totals from `runs`, `search` and the failures.
    pub fn aggregate(&mut self, extent: Extent) {
        self.expected = self.expectation.label().to_owned();
        match self.verdict {
            Verdict::Skipped => self.ok = true,
            Verdict::CompileError => self.ok = self.expectation.permits(Verdict::CompileError),
            _ => {
                self.runs.sort_by(|left, right| case_order(&left.case, &right.case));
                self.choose_verdict();
                self.message = self.broken_expectation(extent);
                let is_permitted = |failure| self.permits(failure);
                self.ok = self.message.is_none() && self.failures().all(is_permitted);
                self.add_up();
            }
        }
        self.hold_to_baseline(extent);
    }

    pub(super) fn hold_to_baseline(&mut self, extent: Extent) {
        if extent == Extent::Whole && !self.unfinished {
            self.compare_verdict_with_baseline();
        }
        self.ok &= self.changes().is_empty();
    }

    /// How it departs from the baseline, if there is one.
    pub fn changes(&self) -> &[Change] {
        self.baseline.as_ref().map_or(&[], |baseline| &baseline.changes)
    }

    /// The runs that came to a verdict, which one that was cut short did not.
    pub fn judged_runs(&self) -> impl Iterator<Item = &CaseRun> + Clone {
        self.runs.iter().filter(|run| run.verdict != Verdict::Skipped)
    }

    pub fn has_timings(&self) -> bool {
        self.stored_cases > 0 || self.cases > 0 || self.max_cpu_ms > 0.0
    }

    /// Whether it was built and then met no input at all.
    pub fn is_untried(&self) -> bool {
        self.verdict == Verdict::Accepted && !self.has_timings()
    }

    fn compare_verdict_with_baseline(&mut self) {
        let Some(baseline) = self.baseline.as_mut().filter(|baseline| baseline.verdict != self.verdict)
        else {
            return;
        };
        let case = self.counterexample.as_ref().map_or(&baseline.case, |found| &found.case).clone();
        baseline.changes.retain(|change| matches!(change.kind, ChangeKind::Slower { .. }));
        let kind = ChangeKind::Verdict { before: baseline.verdict, after: self.verdict };
        baseline.changes.insert(0, Change { case, kind });
    }

    pub fn permits(&self, failure: &Counterexample) -> bool {
        self.expectation_in(failure.group.as_deref()).permits(failure.verdict)
    }

    fn choose_verdict(&mut self) {
        let mut found: Vec<Counterexample> = self.counterexample.take().into_iter().collect();
        found.append(&mut self.other_failures);
        found.sort_by(|left, right| match (&left.case, &right.case) {
            (Some(left), Some(right)) => case_order(left, right),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (None, None) => (left.number, left.input.len()).cmp(&(right.number, right.input.len())),
        });
        // One machine would not have searched at all, so what another shard's search found is dropped.
        let searched = !self.is_decided_by_stored_cases();
        let mut failures: Vec<Counterexample> = Vec::new();
        for failure in found.into_iter().filter(|failure| searched || failure.case.is_some()) {
            if !failures.iter().any(|kept| (kept.verdict, &kept.group) == (failure.verdict, &failure.group)) {
                failures.push(failure);
            }
        }
        let counts = |failure: &Counterexample| {
            !self.expectation_in(failure.group.as_deref()).passes_over(failure.verdict)
        };
        let chosen = failures.iter().position(counts).unwrap_or(0);
        self.counterexample = (chosen < failures.len()).then(|| failures.remove(chosen));
        self.verdict = self.counterexample.as_ref().map_or(Verdict::Accepted, |failure| failure.verdict);
        self.other_failures = failures;
    }

    /// How it missed its expectation, where the verdict alone does not show that.
    fn broken_expectation(&self, extent: Extent) -> Option<String> {
        if self.counterexample.as_ref().is_some_and(|first| !self.permits(first)) {
            return None;
        }
        if let Some(failure) = self.other_failures.iter().find(|failure| !self.permits(failure)) {
            let place = failure.case.as_deref().unwrap_or("a generated input");
            return Some(format!(
                "it also got {} on {place}, which is neither expected nor allowed",
                failure.verdict
            ));
        }
        if extent == Extent::Part || self.unfinished {
            return None;
        }
        let is_unmet = |expectation: &Expectation, group: Option<&String>| {
            let mut in_scope =
                self.failures().filter(|failure| group.is_none() || failure.group.as_ref() == group);
            expectation.must_fail() && !in_scope.any(|failure| expectation.expects(failure.verdict))
        };
        if is_unmet(&self.expectation, None) {
            return Some(format!("it was expected to get {}", self.expected));
        }
        let mut groups = self.group_expectations.iter();
        let (group, expectation) = groups.find(|(group, expectation)| is_unmet(expectation, Some(group)))?;
        Some(format!("it was expected to get {} in the group {group}", expectation.label()))
    }

    fn add_up(&mut self) {
        self.stored_cases = self.runs.len() as u64;
        self.cases = self.search.as_ref().map_or(0, |search| search.cases);
        let generated = self.search.iter().flat_map(|search| &search.costs);
        let costs = self.judged_runs().map(|run| &run.cost).chain(generated);
        (self.max_cpu_ms, self.max_memory_kib) =
            costs.fold((0.0, 0), |(cpu, memory), cost| (cost.cpu_ms.max(cpu), cost.memory_kib.max(memory)));

        let quantiles = self.search.as_ref().map_or(&[][..], |search| &search.cpu_quantiles_ms);
        let weight = self.cases as f64 / quantiles.len().max(1) as f64;
        let stored = self.judged_runs().map(|run| (run.cost.cpu_ms, 1.0));
        self.median_cpu_ms =
            weighted_median(stored.chain(quantiles.iter().map(|&time| (time, weight))).collect());
    }
}

fn weighted_median(mut values: Vec<(f64, f64)>) -> f64 {
    values.sort_by(|left, right| left.0.total_cmp(&right.0));
    let mut remaining = values.iter().map(|(_, weight)| weight).sum::<f64>() / 2.0;
    let middle = values.iter().find(|(_, weight)| {
        remaining -= weight;
        remaining <= 0.0
    });
    middle.map_or(0.0, |&(value, _)| value)
}
