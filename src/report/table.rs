//! The table of timings.

use unicode_width::UnicodeWidthStr;

use super::figures::{grouped, memory, percent, time};
use super::style::{FAINT, paint, style_of};
use super::wording::{Standing, in_order, short_name};
use crate::workflow::{ProblemResult, SolutionResult};

const HEADINGS: [&str; 8] =
    ["solution", "verdict", "stored", "generated", "median", "max", "of limit", "memory"];
/// The name and the verdict; the columns after them are numbers.
const TEXT_COLUMNS: usize = 2;

pub fn timings(problem: &ProblemResult) -> String {
    let solutions = in_order(problem);
    let rows: Vec<[String; 8]> = solutions.iter().map(|solution| cells(problem, solution)).collect();
    let width =
        |column: usize| rows.iter().map(|row| row[column].width()).fold(HEADINGS[column].len(), usize::max);
    let widths: Vec<usize> = (0..HEADINGS.len()).map(width).collect();
    let padded = |row: &[String; 8]| -> Vec<String> {
        let pad = |(column, (cell, &width)): (usize, (&String, &usize))| {
            let space = " ".repeat(width - cell.width());
            if column < TEXT_COLUMNS { format!("{cell}{space}") } else { space + cell }
        };
        row.iter().zip(&widths).enumerate().map(pad).collect()
    };
    let mut lines = vec![paint(FAINT, padded(&HEADINGS.map(str::to_owned)).join("  "))];
    for (row, solution) in rows.iter().zip(solutions) {
        let mut row = padded(row);
        row[1] = paint(style_of(Standing::of(solution)), &row[1]);
        lines.push(row.join("  "));
    }
    lines.iter().map(|line| format!("  {}", line.trim_end())).collect::<Vec<_>>().join("\n")
}

fn cells(problem: &ProblemResult, solution: &SolutionResult) -> [String; 8] {
    let measured = |figure: String| if solution.has_timings() { figure } else { String::new() };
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
