//! The table of timings.

use super::figures::{grouped, memory, percent, time};
use super::harmless::harmless;
use super::style::{BAD, FAINT, GOOD, paint};
use crate::problem::Verdict;
use crate::workflow::{ProblemResult, SolutionResult};

const HEADINGS: [&str; 8] =
    ["solution", "verdict", "stored", "generated", "median", "max", "of limit", "memory"];
/// The name and the verdict; the columns after them are numbers.
const TEXT_COLUMNS: usize = 2;

/// A solution's path without the part that all of its problem's share.
pub fn short_name(problem: &ProblemResult, solution: &SolutionResult) -> String {
    let inside = solution
        .path
        .strip_prefix("solutions/")
        .and_then(|rest| rest.strip_prefix(&problem.id)?.strip_prefix('/'));
    harmless(inside.unwrap_or(&solution.path))
}

pub fn timings(problem: &ProblemResult) -> String {
    let rows: Vec<[String; 8]> = problem.solutions.iter().map(|solution| cells(problem, solution)).collect();
    let width = |column: usize| {
        rows.iter().map(|row| row[column].chars().count()).fold(HEADINGS[column].len(), usize::max)
    };
    let widths: Vec<usize> = (0..HEADINGS.len()).map(width).collect();
    let padded = |row: &[String; 8]| -> Vec<String> {
        let pad = |(column, (cell, &width)): (usize, (&String, &usize))| {
            if column < TEXT_COLUMNS { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
        };
        row.iter().zip(&widths).enumerate().map(pad).collect()
    };
    let mut lines = vec![paint(FAINT, padded(&HEADINGS.map(str::to_owned)).join("  "))];
    for (row, solution) in rows.iter().zip(&problem.solutions) {
        let mut row = padded(row);
        row[1] = paint(if solution.ok { GOOD } else { BAD }, &row[1]);
        lines.push(row.join("  "));
    }
    lines.iter().map(|line| format!("  {}", line.trim_end())).collect::<Vec<_>>().join("\n")
}

fn cells(problem: &ProblemResult, solution: &SolutionResult) -> [String; 8] {
    let has_run = !matches!(solution.verdict, Verdict::Skipped | Verdict::CompileError);
    let measured = |figure: String| if has_run { figure } else { String::new() };
    [
        short_name(problem, solution),
        solution.verdict.to_string(),
        measured(grouped(solution.stored_cases)),
        measured(grouped(solution.cases)),
        measured(time(solution.median_cpu_ms)),
        measured(time(solution.max_cpu_ms)),
        measured(percent(solution.max_cpu_ms, solution.time_limit_ms)),
        measured(memory(solution.max_memory_kib)),
    ]
}
