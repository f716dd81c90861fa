//! The step summary, in Markdown. Users' text is only ever inside code spans and fences.

use crate::report::escape::{escaped, escaped_lines};
use crate::report::failure_text::plain_account;
use crate::report::numbers::{grouped, memory, percent, time};
use crate::report::scores::ScoreTable;
use crate::report::wording::{Conclusion, Grade, doubted, errors, failed, verifiers};
use crate::workflow::{Report, SolutionResult};

/// GitHub drops a summary of over 1 MiB, and one step may run refute more than once.
const FAILURE_BYTES: usize = 200_000;
const TABLE_BYTES: usize = 100_000;

pub fn step_summary(report: &Report) -> String {
    let Conclusion { grade, text, facts } = Conclusion::of(report);
    let mut page = format!("## {} refute: {text}\n\n{}\n\n", sign(grade), facts.join(" · "));
    let of_errors =
        errors(report).into_iter().map(|message| format!("### Error\n\n{}", fenced(&escaped_lines(message))));
    let noted = failed(report).map(|(_, solution)| solution).chain(doubted(report));
    let of_failures =
        noted.map(|solution| format!("### {}\n\n{}", code(&solution.path), fenced(&plain_account(solution))));
    page += &within(FAILURE_BYTES, of_errors.chain(of_failures));

    let mut solutions: Vec<&SolutionResult> = report.solutions().collect();
    solutions.sort_by_key(|solution| Grade::of(solution));
    if !solutions.is_empty() {
        page += "| | Solution | Verdict | Expected | Stored | Generated | Max time | Of limit | Memory |\n";
        page += "|---|---|---|---|--:|--:|--:|--:|--:|\n";
        page += &within(TABLE_BYTES, solutions.into_iter().map(row));
    }
    let tables = report.problems.iter().filter_map(|problem| Some((problem, ScoreTable::of(problem)?)));
    page += &within(
        TABLE_BYTES,
        tables.map(|(problem, table)| format!("\n### Scores of {}\n\n{}", code(&problem.id), scores(&table))),
    );
    if !report.library.is_empty() {
        let lines =
            report.library.iter().map(|file| format!("{}  {}\n", escaped(&file.path), verifiers(file)));
        page += &format!("\n### Library\n\n{}", fenced(&within(TABLE_BYTES, lines)));
    }
    page + "\n"
}

fn within(most_bytes: usize, mut parts: impl Iterator<Item = String>) -> String {
    let mut text = String::new();
    while let Some(part) = parts.next() {
        if text.len() + part.len() > most_bytes {
            return format!(
                "{text}\nAnd {} more, which the log shows.\n\n",
                grouped(parts.count() as u64 + 1)
            );
        }
        text += &part;
    }
    text
}

fn row(solution: &SolutionResult) -> String {
    let measured = |figure: String| if solution.has_timings() { figure } else { String::new() };
    let cells = [
        sign(Grade::of(solution)).to_owned(),
        cell_code(&solution.path),
        solution.verdict().to_string(),
        solution.expectation.label().to_owned(),
        grouped(solution.stored_cases()),
        grouped(solution.generated_cases()),
        measured(time(solution.max_cpu_ms())),
        measured(percent(solution.max_cpu_ms(), solution.time_limit_ms()).replace('<', "&lt;")),
        measured(memory(solution.max_memory_kib())),
    ];
    format!("| {} |\n", cells.join(" | "))
}

fn scores(ScoreTable { headings, rows }: &ScoreTable) -> String {
    let line = |first: &str, cells: &[String]| {
        let cells = cells.iter().map(|cell| if cell.is_empty() { String::new() } else { cell_code(cell) });
        format!("| {first} | {} |\n", cells.collect::<Vec<_>>().join(" | "))
    };
    let rule = format!("|---|---|{}\n", "--:|".repeat(headings.len() - 1));
    let rows = rows.iter().map(|(solution, cells)| line(sign(Grade::of(solution)), cells));
    [line("", headings), rule].into_iter().chain(rows).collect()
}

/// A bar ends a cell even inside a code span.
fn cell_code(text: &str) -> String {
    code(&text.replace('|', "\\x7c"))
}

fn sign(grade: Grade) -> &'static str {
    match grade {
        Grade::Bad => "❌",
        Grade::Open | Grade::Warned => "⚠️",
        Grade::Inconclusive => "❔",
        Grade::Good => "✅",
    }
}

fn code(text: &str) -> String {
    let ticks = longer_than_any_in(text, 1);
    let space = if text.contains('`') { " " } else { "" };
    format!("{ticks}{space}{}{space}{ticks}", escaped(text))
}

fn fenced(text: &str) -> String {
    let fence = longer_than_any_in(text, 3);
    format!("{fence}text\n{text}\n{fence}\n\n")
}

/// Backticks that no run of them in `text` can close.
fn longer_than_any_in(text: &str, least: usize) -> String {
    "`".repeat(text.split(|letter| letter != '`').map(|run| run.len() + 1).fold(least, usize::max))
}
