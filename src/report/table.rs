//! The table of timings.

use unicode_width::UnicodeWidthStr;

use super::numbers::{grouped, memory, percent, time};
use super::style::{FAINT, paint, style_of};
use super::wording::{Grade, in_order, short_name};
use crate::workflow::{ProblemResult, SolutionResult};

const HEADINGS: [&str; 7] = ["solution", "verdict", "cases", "median", "max", "of limit", "memory"];
/// The name and the verdict; the columns after them are numbers.
const TEXT_COLUMNS: usize = 2;
const GAP: &str = "  ";
const SHORTEST_NAME: usize = 12;

type Row = [String; HEADINGS.len()];

/// Names lose their starts where the rows would not fit in `columns`.
pub fn timings(problem: &ProblemResult, columns: Option<usize>) -> String {
    let solutions = in_order(problem);
    let mut rows: Vec<Row> = solutions.iter().map(|solution| cells(problem, solution)).collect();
    let width =
        |column: usize| rows.iter().map(|row| row[column].width()).fold(HEADINGS[column].len(), usize::max);
    let mut widths: Vec<usize> = (0..HEADINGS.len()).map(width).collect();
    if let Some(columns) = columns {
        let others = widths[1..].iter().sum::<usize>() + GAP.len() * widths.len();
        widths[0] = widths[0].min(columns.saturating_sub(others).max(SHORTEST_NAME));
        rows.iter_mut().for_each(|row| row[0] = end_of(&row[0], widths[0]));
    }
    let padded = |row: &Row| -> Vec<String> {
        let pad = |(column, (cell, &width)): (usize, (&String, &usize))| {
            let space = " ".repeat(width - cell.width());
            if column < TEXT_COLUMNS { format!("{cell}{space}") } else { space + cell }
        };
        row.iter().zip(&widths).enumerate().map(pad).collect()
    };
    let mut lines = vec![paint(FAINT, padded(&HEADINGS.map(str::to_owned)).join(GAP))];
    for (row, solution) in rows.iter().zip(solutions) {
        let mut row = padded(row);
        row[1] = paint(style_of(Grade::of(solution)), &row[1]);
        lines.push(row.join(GAP));
    }
    lines.iter().map(|line| format!("{GAP}{}", line.trim_end())).collect::<Vec<_>>().join("\n")
}

fn end_of(name: &str, width: usize) -> String {
    let shortened = name.char_indices().map(|(at, _)| format!("…{}", &name[at..]));
    [name.to_owned()].into_iter().chain(shortened).find(|end| end.width() <= width).unwrap_or_default()
}

fn cells(problem: &ProblemResult, solution: &SolutionResult) -> Row {
    let measured = |figure: String| if solution.has_timings() { figure } else { String::new() };
    let mark = if solution.is_inconclusive() { "?" } else { "" };
    [
        short_name(problem, solution),
        if solution.is_untried() { "-".to_owned() } else { format!("{}{mark}", solution.verdict()) },
        measured(grouped(solution.stored_cases() + solution.generated_cases())),
        measured(time(solution.median_cpu_ms())),
        measured(time(solution.max_cpu_ms())),
        measured(percent(solution.max_cpu_ms(), solution.time_limit_ms())),
        measured(memory(solution.max_memory_kib())),
    ]
}
