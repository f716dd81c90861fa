//! Finds the cases that a set lacks to keep a partial solution to its score.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::hole_inputs::stopper;
use super::results::{Hole, HoleKind};
use crate::problem::{Expectation, Points};
use crate::workflow::SetupError;
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::testdata::judge_set::{SetScore, SolutionOnSet};
use crate::workflow::testdata::pool::Pool;

/// Each subtask's inputs, gathered when they are first needed.
pub struct SubtaskPools<'a> {
    /// `None` if no inputs can be generated and answered.
    reference: Option<&'a SolutionUnderTest<'a>>,
    pools: BTreeMap<&'a str, Pool<'a>>,
}

impl<'a> SubtaskPools<'a> {
    pub fn new(reference: Option<&'a SolutionUnderTest<'a>>) -> Self {
        Self { reference: reference.filter(|it| it.prepared.can_search()), pools: BTreeMap::new() }
    }

    /// One for each subtask in which an input takes away points that it should not have.
    pub fn holes(
        &mut self,
        tested: &SolutionUnderTest<'a>,
        on_set: &SolutionOnSet,
    ) -> Result<Vec<Hole>, SetupError> {
        let Some(SetScore { score, expected_score, groups, .. }) = &on_set.score else {
            return Ok(Vec::new());
        };
        let problem = tested.prepared.problem;
        let hole = |kind, more: &str| {
            Hole::new(
                kind,
                on_set.path.clone(),
                format!("it scores {score}, and is expected to score {expected_score}{more}"),
            )
        };
        if on_set.score.as_ref().is_some_and(|it| it.scores_too_little) {
            let empty = groups.iter().find(|group| group.stored_cases == 0);
            let cause = empty.map(|group| format!(": the subtask {} has no case", group.subtask.name));
            return Ok(vec![hole(HoleKind::ScoresTooLittle, &cause.unwrap_or_default())]);
        }
        let subtasks = problem.subtasks();
        let mut passes: Vec<Option<bool>> =
            groups.iter().map(|it| it.verdict.is_failure().then_some(false)).collect();
        let is_over = |passes: &[Option<bool>]| {
            let kept = groups
                .iter()
                .zip(passes)
                .filter(|(it, passes)| it.verdict.is_failure() || **passes != Some(false));
            expected_score
                .is_exceeded_by(kept.map(|(it, _)| it.points).sum::<Points>(), problem.total_points())
        };
        let mut holes = Vec::new();
        for (index, group) in
            problem.groups.iter().enumerate().filter(|(_, group)| problem.knows_inputs_of(group))
        {
            let is_in_doubt =
                passes[index].is_none() && expected_score.implies(&subtasks, &passes, index) != Some(true);
            let Some(reference) = self.reference.filter(|_| is_in_doubt && is_over(&passes)) else {
                continue;
            };
            let pool = match self.pools.entry(&group.name) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => {
                    let mut pool = Pool::empty(reference, Some(group))?;
                    pool.gather(0)?;
                    place.insert(pool)
                }
            };
            let found = stopper(pool, &tested.failing_in(group)?, &Expectation::rejected())?;
            passes[index] = Some(found.is_none());
            let Some(found) = found else { continue };
            for (subtask, passes) in subtasks.iter().zip(&mut passes) {
                *passes = if subtask.counts(&found.subtasks) { Some(false) } else { *passes };
            }
            let place = format!(": it passes the subtask {}", group.name);
            holes.push(Hole { counterexample: Some(found), ..hole(HoleKind::WrongSolutionPasses, &place) });
        }
        holes.extend(is_over(&passes).then(|| hole(HoleKind::WrongSolutionPasses, "")));
        Ok(holes)
    }
}
