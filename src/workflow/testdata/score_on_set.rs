//! Holds a solution to its expected score on a test set.

use std::collections::BTreeMap;

use super::judge_set::{SetCase, SetScore, SolutionOnSet};
use crate::judge::Startup;
use crate::problem::{Aggregation, Expectation, ExpectedScore, Group, Subtask, Verdict};
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::{CaseRun, Cost, GroupScore, RunOutcome, Scoring, SetupError, score_of};

impl<'a> SolutionUnderTest<'a> {
    /// The score that it is held to, in place of passing every case.
    pub(super) fn claim(&self) -> Option<ExpectedScore> {
        self.solution.score.filter(|_| !self.solution.expectation.must_pass())
    }

    /// The same solution, on the inputs of `group`, where it is expected to fail in any way.
    pub(super) fn failing_in(&self, group: &'a Group) -> Result<Self, SetupError> {
        let mut tested = self.within(group)?;
        tested.group_expectations.insert(group.name.clone(), Expectation::rejected());
        Ok(tested)
    }

    pub(super) fn score_on_set(
        &self,
        claim: ExpectedScore,
        set: &[SetCase],
    ) -> Result<SolutionOnSet, SetupError> {
        let subtasks = self.prepared.problem.subtasks();
        let runs = self.scored_runs(&subtasks, set)?;
        let counted = |subtask: &Subtask| {
            (subtask.clone(), set.iter().filter(|case| subtask.counts(case.subtasks)).count())
        };
        let scoring = Scoring {
            subtasks: subtasks.iter().map(counted).collect(),
            expected: Some(claim),
            is_binding: true,
        };
        let groups = scoring.groups(&runs, &[], &BTreeMap::new());
        let score = score_of(&groups);
        let scores_too_much = claim.is_exceeded_by(score, scoring.total());
        let known: Vec<Option<bool>> =
            groups.iter().map(|group| group.verdict.is_failure().then_some(false)).collect();
        let is_suspect = |(index, group): &(usize, &GroupScore)| {
            scores_too_much
                && group.verdict == Verdict::Accepted
                && claim.implies(&subtasks, &known, *index) != Some(true)
        };
        let stopped_by: Vec<String> =
            runs.iter().filter(|run| run.outcome.failure().is_some()).map(|run| run.case.clone()).collect();
        Ok(SolutionOnSet {
            path: self.prepared.problem.name_of(&self.solution.path),
            expected: self.solution.expectation.label(),
            stopped: !stopped_by.is_empty(),
            stopped_by,
            passes_groups: groups
                .iter()
                .enumerate()
                .filter(is_suspect)
                .map(|(_, it)| it.subtask.name.clone())
                .collect(),
            unexpected: None,
            cases_run: runs.iter().filter(|run| run.outcome.verdict().is_some()).count(),
            max_cpu_ms: runs.iter().map(|run| run.cost.cpu_ms).fold(0.0, f64::max),
            must_fail: false,
            score: Some(SetScore {
                score,
                expected_score: claim,
                scores_too_much,
                scores_too_little: !scores_too_much && !claim.is_met_by(score, scoring.total()),
                groups,
            }),
        })
    }

    /// From light to heavy. A case is not run once every subtask that it counts for is lost.
    fn scored_runs(&self, subtasks: &[Subtask], set: &[SetCase]) -> Result<Vec<CaseRun>, SetupError> {
        let (jury, session) = (&self.prepared.jury, self.prepared.session);
        let mut waiting: Vec<&SetCase> =
            set.iter().filter(|case| self.may_run_on(&case.weighed.input)).collect();
        waiting.sort_by_key(|case| case.weighed.weight);
        let mut runs: Vec<CaseRun> = Vec::new();
        for batch in waiting.chunks(session.workers.jobs) {
            session.progress(&self.short_name(), runs.len() as f64 / set.len() as f64, &batch[0].name);
            let is_lost = |subtask: &Subtask| {
                let loses = |run: &CaseRun| run.outcome.failure().is_some() && run.credit.is_none();
                subtask.scoring == Aggregation::Min
                    && runs.iter().any(|run| loses(run) && subtask.counts(&run.subtasks))
            };
            let judged = session.workers.try_map(batch, |worker, case| {
                let matters =
                    subtasks.iter().any(|subtask| subtask.counts(case.subtasks) && !is_lost(subtask));
                matters
                    .then(|| jury.judge(worker, self.executable(), case.weighed.case(), Startup::Cold))
                    .transpose()
            })?;
            for (case, judgement) in batch.iter().zip(judged) {
                let judgement = match judgement {
                    Some(seen) if !seen.passed() => Some(jury.confirm(
                        session.workers.first(),
                        self.executable(),
                        case.weighed.case(),
                        seen,
                    )?),
                    other => other,
                };
                runs.push(CaseRun {
                    case: case.name.clone(),
                    group: case.group.map(str::to_owned),
                    subtasks: case.subtasks.to_vec(),
                    credit: judgement.as_ref().and_then(|it| it.credit),
                    outcome: judgement
                        .as_ref()
                        .map_or(RunOutcome::CutShort, |it| RunOutcome::Judged(it.verdict)),
                    cost: judgement.map(|it| Cost::of(&case.weighed.input, &it.run)).unwrap_or_default(),
                });
            }
        }
        Ok(runs)
    }
}
