//! Every solution's verdict and time on every stored case.

use std::collections::HashMap;

use maud::{Markup, html};

use super::{breakable, scrolling};
use crate::problem::{Verdict, case_order};
use crate::report::escape::escaped;
use crate::report::numbers::{counted, memory, time};
use crate::report::wording::short_name;
use crate::workflow::{CaseRun, ProblemResult, SolutionResult};

/// A longer matrix is folded into pages of at least this many cases.
const PAGE_ROWS: usize = 100;
const MOST_PAGES: usize = 25;

/// A case, and each solution's run on it.
type Row<'a> = (&'a str, Vec<Option<&'a CaseRun>>);

pub fn matrix(problem: &ProblemResult, solutions: &[&SolutionResult]) -> Markup {
    let solutions: Vec<&SolutionResult> =
        solutions.iter().copied().filter(|it| !it.runs.is_empty()).collect();
    let mut rows: HashMap<&str, Vec<Option<&CaseRun>>> = HashMap::new();
    for (column, solution) in solutions.iter().enumerate() {
        for run in &solution.runs {
            rows.entry(&run.case).or_insert_with(|| vec![None; solutions.len()])[column] = Some(run);
        }
    }
    let mut rows: Vec<Row> = rows.into_iter().collect();
    rows.sort_by(|left, right| case_order(left.0, right.0));
    let pages: Vec<&[Row]> = rows.chunks(rows.len().div_ceil(MOST_PAGES).max(PAGE_ROWS)).collect();
    let surprises = |page: &[Row]| {
        let runs = page.iter().flat_map(|(_, runs)| runs.iter().zip(&solutions));
        runs.filter(|(run, solution)| run.is_some_and(|run| !is_permitted(solution, run))).count() as u64
    };
    let unfolded = pages.iter().position(|page| surprises(page) > 0).unwrap_or(0);
    html! {
        @if !rows.is_empty() {
            div {
                h3 { "Stored cases " span.faint { (counted(rows.len() as u64, "case")) } }
                @for (place, page) in pages.iter().enumerate() {
                    @let table = scrolling("Verdicts by case and solution", table(problem, &solutions, page));
                    @if pages.len() == 1 { (table) } @else {
                        details.more open[place == unfolded] {
                            summary {
                                code { (escaped(page[0].0)) } " to " code { (escaped(page[page.len() - 1].0)) }
                                @if let count @ 1.. = surprises(page) { " " span.badge.bad { (counted(count, "failure")) } }
                            }
                            (table)
                        }
                    }
                }
            }
        }
    }
}

fn is_permitted(solution: &SolutionResult, run: &CaseRun) -> bool {
    run.outcome.verdict().is_none_or(|verdict| solution.expectation_in(run.group.as_deref()).permits(verdict))
}

fn table(problem: &ProblemResult, solutions: &[&SolutionResult], rows: &[Row]) -> Markup {
    html! {
        table.matrix {
            thead { tr {
                th scope="col" { "Case" }
                @for solution in solutions { th scope="col" { (breakable(&short_name(problem, solution))) } }
            } }
            tbody { @for (case, runs) in rows { tr {
                th scope="row" { (escaped(case)) }
                @for (run, solution) in runs.iter().zip(solutions) { (cell(solution, *run)) }
            } } }
        }
    }
}

fn cell(solution: &SolutionResult, run: Option<&CaseRun>) -> Markup {
    let Some(run) = run else { return html! { td title="not run" {} } };
    let (took, used) = (time(run.cost.cpu_ms), memory(run.cost.memory_kib));
    match run.outcome.verdict() {
        None => {
            html! { td.cut title="cut short, since the expected TLE had shown" { "cut short" } }
        }
        Some(Verdict::Accepted) => {
            let class = match run.cost.cpu_ms / solution.time_limit_ms() {
                ..0.1 => "t0",
                ..0.5 => "t1",
                _ => "t2",
            };
            html! { td.(class) title=(used) { (took) } }
        }
        Some(verdict) => {
            let class = if is_permitted(solution, run) { "foreseen" } else { "failed" };
            html! { td.(class) title={ (took) ", " (used) } { (verdict) } }
        }
    }
}
