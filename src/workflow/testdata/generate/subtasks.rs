//! What a group must hold for the sake of its subtask: its answers, and a stop to each partial solution.

use super::choice::Goal;
use crate::compare::tokens;
use crate::problem::Group;
use crate::workflow::SetupError;
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::testdata::pool::Pool;

/// A solution as one group's cases have to deal with it.
pub struct Target<'a> {
    pub tested: SolutionUnderTest<'a>,
    /// Its score does not tell whether it fails in this group, so no long search is made for a failure.
    pub may_pass: bool,
}

/// `passes` is what is known of it in each of the problem's groups.
pub fn target<'a>(
    tested: &SolutionUnderTest<'a>,
    group: Option<&'a Group>,
    passes: &[Option<bool>],
) -> Result<Target<'a>, SetupError> {
    let (problem, Some(group)) = (tested.prepared.problem, group) else {
        return Ok(Target { tested: tested.clone(), may_pass: false });
    };
    let claim = tested.claim().filter(|_| !tested.group_expectations.contains_key(&group.name));
    Ok(match claim.map(|claim| claim.implies(&problem.subtasks(), passes, problem.place_of(group))) {
        None | Some(Some(true)) => Target { tested: tested.within(group)?, may_pass: false },
        Some(implied) => Target { tested: tested.failing_in(group)?, may_pass: implied.is_none() },
    })
}

/// The candidates that meet the `where` of none of the `easier` groups.
pub fn outside(pool: &Pool, easier: &[&Group]) -> Vec<(usize, Goal)> {
    let prepared = pool.prepared;
    if !prepared.problem.has_points() || easier.is_empty() {
        return Vec::new();
    }
    let are_outside = prepared.session.workers.map(&pool.candidates, |_, candidate| {
        let met = prepared.membership.of_sample(None, &candidate.weighed.input);
        easier.iter().all(|group| !met.contains(&group.name))
    });
    let places = are_outside.into_iter().enumerate().filter(|(_, is_outside)| *is_outside);
    places.map(|(place, _)| (place, Goal::OutsideEasierGroups)).collect()
}

/// The candidates whose answer is `answer`, or has it as a line.
pub fn with_answer(pool: &Pool, answer: &str) -> Vec<(usize, Goal)> {
    let is_it = |text: &[u8]| tokens(text).eq(tokens(answer.as_bytes()));
    let has_it = |&place: &usize| {
        let given = pool.weighed(place).answer.as_deref().unwrap_or_default();
        is_it(given) || given.split(|&byte| byte == b'\n').any(is_it)
    };
    let places: Vec<usize> = (0..pool.candidates.len()).filter(has_it).collect();
    let heaviest = places.iter().max_by_key(|&&place| pool.weighed(place).weight);
    let heaviest = heaviest.map(|&place| (place, Goal::LargestWithAnswer(answer.to_owned())));
    places.iter().map(|&place| (place, Goal::Answer(answer.to_owned()))).chain(heaviest).collect()
}
