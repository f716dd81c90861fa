//! Derives a solution's points from its runs, and from what was searched.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::case_run::CaseRun;
use super::counterexample::Counterexample;
use crate::problem::{Aggregation, Credit, ExpectedScore, Points, Subtask, Verdict};

/// What a solution of a problem with points is measured by.
#[derive(Clone, Debug)]
pub struct Scoring {
    /// Each with the number of stored cases that count for it.
    pub subtasks: Vec<(Subtask, usize)>,
    pub expected: Option<ExpectedScore>,
    /// Whether another score is a failure. `test` only shows the expected one.
    pub is_binding: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupScore {
    #[serde(flatten)]
    pub subtask: Subtask,
    /// That of its first failing case, or `SKIPPED` if it was not tried whole.
    pub verdict: Verdict,
    pub points: Points,
    pub stored_cases: usize,
    pub generated_cases: u64,
    /// The first failing one, if it is stored.
    pub case: Option<String>,
}

impl Scoring {
    pub fn total(&self) -> Points {
        self.subtasks.iter().map(|(subtask, _)| subtask.points).sum()
    }

    /// `found` are failures on generated inputs, and `searched` counts such inputs by subtask.
    pub fn groups(
        &self,
        runs: &[CaseRun],
        found: &[&Counterexample],
        searched: &BTreeMap<String, u64>,
    ) -> Vec<GroupScore> {
        let score = |(subtask, stored_cases): &(Subtask, usize)| {
            let own: Vec<&CaseRun> = runs.iter().filter(|run| subtask.counts(&run.subtasks)).collect();
            let failing = own.iter().find(|run| run.outcome.failure().is_some());
            // A generated input is worth no known part of a sum.
            let refuted =
                found.iter().find(|it| subtask.scoring == Aggregation::Min && subtask.counts(&it.subtasks));
            let generated_cases = searched.get(&subtask.name).copied().unwrap_or(0);
            let is_tried = own.len() == *stored_cases && (!own.is_empty() || generated_cases > 0);
            let failure =
                failing.and_then(|run| run.outcome.failure()).or(refuted.map(|found| found.verdict));
            GroupScore {
                subtask: subtask.clone(),
                verdict: failure.unwrap_or(if is_tried { Verdict::Accepted } else { Verdict::Skipped }),
                points: Points::rounded(if is_tried && refuted.is_none() {
                    points_of(subtask, &own)
                } else {
                    0.0
                }),
                stored_cases: *stored_cases,
                generated_cases,
                case: failing.map(|run| run.case.clone()),
            }
        };
        self.subtasks.iter().map(score).collect()
    }
}

pub fn score_of(groups: &[GroupScore]) -> Points {
    groups.iter().map(|group| group.points).sum()
}

fn points_of(subtask: &Subtask, runs: &[&CaseRun]) -> f64 {
    let Points(most) = subtask.points;
    let earned = |run: &CaseRun, worth: f64| match (run.credit, run.outcome.verdict()) {
        (_, None) => 0.0,
        (Some(Credit::Share(share)), _) => share.min(1.0) * worth,
        (Some(Credit::Points(points)), _) => points,
        (None, Some(Verdict::Accepted)) => worth,
        (None, Some(_)) => 0.0,
    };
    if subtask.scoring == Aggregation::Min {
        return runs.iter().map(|run| earned(run, most)).fold(most, f64::min);
    }
    let (own, included): (Vec<&CaseRun>, Vec<_>) =
        runs.iter().partition(|run| run.subtasks.contains(&subtask.name));
    if included.iter().any(|run| run.outcome.verdict() != Some(Verdict::Accepted)) {
        return 0.0;
    }
    own.iter().map(|run| earned(run, most / own.len() as f64)).sum::<f64>().min(most)
}
