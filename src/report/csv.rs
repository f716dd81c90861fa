//! `--csv`: a row for each solution, for a spreadsheet.

use std::io;

use super::escape::escaped;
use super::wording::{in_order, sentence};
use crate::problem::{CSV_COLUMNS, Verdict};
use crate::workflow::Report;

/// Without it, Excel takes the file for one in the machine's own encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub fn csv(report: &Report) -> io::Result<Vec<u8>> {
    let mut writer = ::csv::WriterBuilder::new()
        .terminator(::csv::Terminator::CRLF)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    writer.write_record(CSV_COLUMNS.split(','))?;
    for (problem, solution) in
        report.problems.iter().flat_map(|it| in_order(it).into_iter().map(move |one| (it, one)))
    {
        let passed = solution.runs.iter().filter(|run| run.outcome.verdict() == Some(Verdict::Accepted));
        // One that did not build ran none of them.
        let total = solution.program().map_or_else(
            || problem.solutions.iter().map(|it| it.runs.len()).max().unwrap_or(0),
            |_| solution.runs.len(),
        );
        writer.write_record([
            as_text(&problem.id),
            as_text(&solution.path),
            solution.verdict().to_string(),
            passed.count().to_string(),
            total.to_string(),
            solution.generated_cases().to_string(),
            format!("{:.1}", solution.max_cpu_ms()),
            solution.max_memory_kib().to_string(),
            solution.score().map(|score| score.to_string()).unwrap_or_default(),
            as_text(&super::scores::subtask_line(solution)),
            as_text(&sentence(solution)),
            as_text(
                solution.counterexample().and_then(|found| found.input_file.as_deref()).unwrap_or_default(),
            ),
        ])?;
    }
    writer.into_inner().map_err(|error| error.into_error())
}

/// A spreadsheet would take a cell that starts so for a formula.
fn as_text(text: &str) -> String {
    let quote = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{quote}{}", escaped(text))
}
