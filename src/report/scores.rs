//! The table of solutions by subtask, as the cells that every report shows.

use super::escape::escaped;
use super::numbers::counted;
use super::wording::{in_order, short_name};
use crate::problem::Verdict;
use crate::workflow::{GroupScore, ProblemResult, SolutionResult};

/// Its texts are escaped.
pub struct ScoreTable<'a> {
    pub headings: Vec<String>,
    /// The name, a cell for each subtask, the score and the expected one.
    pub rows: Vec<(&'a SolutionResult, Vec<String>)>,
}

impl<'a> ScoreTable<'a> {
    /// `None` unless the problem has points.
    pub fn of(problem: &'a ProblemResult) -> Option<Self> {
        let scoring = problem.solutions.iter().find_map(|solution| solution.scoring.as_ref())?;
        let subtasks =
            scoring.subtasks.iter().map(|(it, _)| format!("{} ({})", escaped(&it.name), it.points));
        let headings = ["solution".to_owned()]
            .into_iter()
            .chain(subtasks)
            .chain(["score", "expected"].map(String::from));
        let row = |solution: &'a SolutionResult| {
            let expected = solution.scoring.as_ref()?.expected.map(|it| it.to_string()).unwrap_or_default();
            let mut cells = vec![short_name(problem, solution)];
            cells.extend(solution.groups().iter().map(cell).chain([solution.score()?.to_string(), expected]));
            Some((solution, cells))
        };
        Some(Self {
            headings: headings.collect(),
            rows: in_order(problem).into_iter().filter_map(row).collect(),
        })
    }
}

fn cell(group: &GroupScore) -> String {
    match group.verdict {
        Verdict::Skipped => "-".to_owned(),
        Verdict::Accepted => group.points.to_string(),
        verdict if group.points.0 > 0.0 => format!("{verdict} {}", group.points),
        verdict => verdict.to_string(),
    }
}

/// `small 30 · full TLE`, escaped.
pub fn subtask_line(solution: &SolutionResult) -> String {
    let cells = solution
        .groups()
        .into_iter()
        .map(|group| format!("{} {}", escaped(&group.subtask.name), cell(&group)));
    cells.collect::<Vec<_>>().join(" · ")
}

/// What became of it in each subtask, escaped.
pub fn subtask_evidence(solution: &SolutionResult) -> Vec<String> {
    let line = |group: GroupScore| {
        let how = match (group.verdict, &group.case) {
            (Verdict::Skipped, _) => "not tried whole".to_owned(),
            (Verdict::Accepted, _) => {
                let stored = counted(group.stored_cases as u64, "stored case");
                format!("holds on {stored} and {}", counted(group.generated_cases, "generated input"))
            }
            (verdict, case) => {
                format!(
                    "{} on {}",
                    verdict.in_words(),
                    case.as_deref().map_or("a generated input".into(), escaped)
                )
            }
        };
        format!("{}: {} of {}, {how}", escaped(&group.subtask.name), group.points, group.subtask.points)
    };
    solution.groups().into_iter().map(line).collect()
}
