//! The tables of timings and of scores.

use unicode_width::UnicodeWidthStr;

use super::numbers::{grouped, memory, percent, time};
use super::scores::ScoreTable;
use super::style::{FAINT, paint, style_of};
use super::wording::{Grade, in_order, short_name};
use crate::workflow::{ProblemResult, SolutionResult};

const HEADINGS: [&str; 7] = ["solution", "verdict", "cases", "median", "max", "of limit", "memory"];

const GAP: &str = "  ";
const SHORTEST_NAME: usize = 12;

type Row = Vec<String>;

pub fn timings(problem: &ProblemResult, columns: Option<usize>) -> String {
    let rows = in_order(problem).into_iter().map(|solution| (solution, cells(problem, solution).to_vec()));
    laid_out(HEADINGS.map(str::to_owned).to_vec(), rows.collect(), (2, 1), columns)
}

/// `None` unless the problem has points.
pub fn scores(problem: &ProblemResult, columns: Option<usize>) -> Option<String> {
    let ScoreTable { headings, rows } = ScoreTable::of(problem)?;
    let score_column = headings.len() - 2;
    Some(laid_out(headings, rows, (1, score_column), columns))
}

/// The first `text_columns` stand to the left, and `graded_column` has the solution's colour.
/// Names lose their starts where the rows would not fit in `columns`.
fn laid_out(
    headings: Row,
    mut rows: Vec<(&SolutionResult, Row)>,
    (text_columns, graded_column): (usize, usize),
    columns: Option<usize>,
) -> String {
    let width = |column: usize| {
        rows.iter().map(|(_, row)| row[column].width()).fold(headings[column].width(), usize::max)
    };
    let mut widths: Vec<usize> = (0..headings.len()).map(width).collect();
    if let Some(columns) = columns {
        let others = widths[1..].iter().sum::<usize>() + GAP.len() * widths.len();
        widths[0] = widths[0].min(columns.saturating_sub(others).max(SHORTEST_NAME));
        rows.iter_mut().for_each(|(_, row)| row[0] = end_of(&row[0], widths[0]));
    }
    let padded = |row: &Row| -> Row {
        let pad = |(column, (cell, &width)): (usize, (&String, &usize))| {
            let space = " ".repeat(width - cell.width());
            if column < text_columns { format!("{cell}{space}") } else { space + cell }
        };
        row.iter().zip(&widths).enumerate().map(pad).collect()
    };
    let mut lines = vec![paint(FAINT, padded(&headings).join(GAP))];
    for (solution, row) in &rows {
        let mut row = padded(row);
        row[graded_column] = paint(style_of(Grade::of(solution)), &row[graded_column]);
        lines.push(row.join(GAP));
    }
    lines.iter().map(|line| format!("{GAP}{}", line.trim_end())).collect::<Vec<_>>().join("\n")
}

fn end_of(name: &str, width: usize) -> String {
    let shortened = name.char_indices().map(|(at, _)| format!("…{}", &name[at..]));
    [name.to_owned()].into_iter().chain(shortened).find(|end| end.width() <= width).unwrap_or_default()
}

fn cells(problem: &ProblemResult, solution: &SolutionResult) -> [String; HEADINGS.len()] {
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
