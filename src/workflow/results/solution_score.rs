//! A solution's score, from its runs and its counterexamples.

use super::counterexample::Counterexample;
use super::score::{GroupScore, score_of};
use super::solution::{BuildOutcome, Extent, SolutionResult};
use crate::problem::{ExpectedScore, Points, Verdict};

impl SolutionResult {
    /// Empty unless the problem has points.
    pub fn groups(&self) -> Vec<GroupScore> {
        let Some(scoring) = &self.scoring else { return Vec::new() };
        let found: Vec<&Counterexample> = self.found.iter().filter(|found| found.case.is_none()).collect();
        let searched = self.search.as_ref().map(|search| search.subtasks.clone()).unwrap_or_default();
        let mut groups = scoring.groups(&self.runs, &found, &searched);
        if let BuildOutcome::CompileError(_) = self.build {
            groups.iter_mut().for_each(|group| group.verdict = Verdict::CompileError);
        }
        groups
    }

    pub fn score(&self) -> Option<Points> {
        self.scoring.as_ref().filter(|_| !self.is_skipped()).map(|_| score_of(&self.groups()))
    }

    /// Whether it is held to a score, and not to passing every case.
    pub fn has_claim(&self) -> bool {
        !self.expectation.must_pass()
            && self.scoring.as_ref().is_some_and(|it| it.expected.is_some() && it.is_binding)
    }

    /// The score that it should have had, if it has another.
    pub fn missed_score(&self) -> Option<ExpectedScore> {
        let scoring = self.scoring.as_ref().filter(|it| it.is_binding && self.extent == Extent::Whole)?;
        scoring.expected.filter(|expected| !expected.is_met_by(score_of(&self.groups()), scoring.total()))
    }

    /// The first failure in each subtask, each once.
    pub fn subtask_failures(&self) -> Vec<&Counterexample> {
        let mut shown: Vec<&Counterexample> = Vec::new();
        for (subtask, _) in self.scoring.iter().flat_map(|scoring| &scoring.subtasks) {
            if !shown.iter().any(|found| subtask.counts(&found.subtasks)) {
                shown.extend(self.failures().find(|found| subtask.counts(&found.subtasks)));
            }
        }
        shown
    }
}
