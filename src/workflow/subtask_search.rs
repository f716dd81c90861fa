//! Puts a claim such as "this scores 30" to the test, with one search in each subtask.

use super::refutation::refute;
use super::solution_under_test::SolutionUnderTest;
use super::{Budget, Ending, SearchSummary, Searched, SetupError, Shard, SolutionResult};
use crate::problem::{Aggregation, Expectation, Group};

/// Those that no stored case has taken from it, and in which a generated input can.
pub fn open_subtasks<'a>(tested: &SolutionUnderTest<'a>, result: &SolutionResult) -> Vec<&'a Group> {
    let problem = tested.prepared.problem;
    let open = problem.groups.iter().zip(result.groups()).filter(|(group, score)| {
        // A validator may well ignore a group's arguments, so a verdict does not rest on them alone.
        let is_known =
            group.condition.is_some() || problem.open_group().is_some_and(|open| open.name == group.name);
        is_known && !score.verdict.is_failure() && group.scoring == Aggregation::Min
    });
    open.map(|(group, _)| group).collect()
}

/// Each search gets the count of `budget`, and an equal part of its time.
pub fn search_subtasks<'a>(
    tested: &SolutionUnderTest<'a>,
    groups: &[&'a Group],
    budget: Budget,
    shard: Shard,
) -> Result<Searched, SetupError> {
    let budget = Budget { time: budget.time.map(|time| time / groups.len().max(1) as u32), ..budget };
    let mut whole =
        Searched { summary: SearchSummary::default(), failures: Vec::new(), undefined_behaviour: None };
    for subtask in tested.prepared.problem.subtasks() {
        let Some(group) = groups.iter().find(|group| group.name == subtask.name) else { continue };
        if whole.summary.ending == Ending::Interrupted
            || whole.failures.iter().any(|it| subtask.counts(&it.subtasks))
        {
            continue;
        }
        let Searched { summary, failures, .. } =
            refute(&tested.within(group)?, &Expectation::rejected(), budget, shard)?;
        whole.summary = joined(whole.summary, summary, &group.name);
        whole.failures.extend(failures);
    }
    Ok(whole)
}

/// The limits and the answers are those of the later search, since each subtask has its own.
fn joined(mut earlier: SearchSummary, mut later: SearchSummary, group: &str) -> SearchSummary {
    let placed = |message: &mut String| *message = format!("in the subtask {group}: {message}");
    later.warnings.iter_mut().chain(later.doubts.iter_mut().map(|doubt| &mut doubt.message)).for_each(placed);
    earlier.subtasks.insert(group.to_owned(), later.cases);
    SearchSummary {
        cases: earlier.cases + later.cases,
        unanswered: earlier.unanswered + later.unanswered,
        compared: earlier.compared + later.compared,
        seconds: earlier.seconds + later.seconds,
        costs: [earlier.costs, later.costs].concat(),
        warnings: [earlier.warnings, later.warnings].concat(),
        doubts: [earlier.doubts, later.doubts].concat(),
        subtasks: earlier.subtasks,
        ..later
    }
}
