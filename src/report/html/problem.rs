//! One problem: its solutions, their runs, and what the search covered.

use maud::{Markup, html};

use super::failure::has_card;
use super::{Fold, Numbered, breakable, class, coverage, matrix, plot, scrolling, sign};
use crate::problem::Verdict;
use crate::report::escape::{escaped, escaped_lines};
use crate::report::excerpt::{Excerpt, Window};
use crate::report::numbers::{grouped, memory, percent, time};
use crate::report::scores::ScoreTable;
use crate::report::testdata::slowest_rows;
use crate::report::wording::{Grade, sentence, short_name};
use crate::workflow::{ProblemResult, SolutionResult};

const DOTS: usize = 24;

pub fn grade(problem: &ProblemResult) -> Grade {
    let grades = problem.solutions.iter().map(Grade::of);
    grades.chain(problem.error.as_ref().map(|_| Grade::Bad)).min().unwrap_or(Grade::Open)
}

pub fn section(problem: &ProblemResult, numbered: &[Numbered], fold: Fold) -> Markup {
    let solutions: Vec<&SolutionResult> = numbered.iter().map(|(_, solution)| *solution).collect();
    html! {
        details.card.problem open[fold == Fold::Open] {
            summary.heading {
                (sign(grade(problem)))
                span.what {
                    span.name { b { (escaped(&problem.id)) } " " (escaped(problem.title.as_deref().unwrap_or_default())) }
                    span.faint {
                        (time(problem.time_limit_ms)) " · " (memory(problem.memory_limit_kib))
                        " · checker: " (escaped(&problem.checker))
                    }
                }
                span.dots aria-hidden="true" {
                    @for solution in solutions.iter().take(DOTS) { i.(class(Grade::of(solution))) {} }
                }
            }
            (fold.body(html! {
                @if let Some(error) = &problem.error { p.why { (escaped_lines(&error.message)) } }
                                @if let Some(table) = ScoreTable::of(problem) { div.whole { (scrolling("Scores by subtask", scores(&table))) } }
                @if !solutions.is_empty() { div.whole { (scrolling("Solutions", table(problem, numbered))) } }
                (shared_inputs(problem, numbered))
                (remarks(problem))
                (matrix::matrix(problem, &solutions))
                (plot::plots(problem, &solutions))
                (coverage::coverage(problem, &solutions))
            }))
        }
    }
}

fn table(problem: &ProblemResult, solutions: &[Numbered]) -> Markup {
    html! {
        table.solutions {
            thead { tr {
                @for heading in ["Solution", "Verdict", "Stored", "Generated", "Median", "Max", "Of limit", "Memory"] {
                    th scope="col" { (heading) }
                }
            } }
            tbody { @for &(number, solution) in solutions { tr {
                th scope="row" {
                    @let name = html! { code { (breakable(&short_name(problem, solution))) } };
                    @if has_card(solution) { a href={ "#s" (number) } { (name) } } @else { (name) }
                }
                td {
                    span.badge.(class(Grade::of(solution))) { (solution.verdict()) }
                    @if !solution.is_ok() && !solution.has_claim() && solution.expectation.label() != solution.verdict().code() {
                        " " small { "not " (solution.expectation.label()) }
                    }
                    @if solution.is_inconclusive() { " " small { "inconclusive" } }
                    @if solution.reused { " " small { "reused" } }
                }
                @if solution.has_timings() { (timings(solution)) } @else { td colspan="6" {} }
            } } }
        }
    }
}

fn scores(ScoreTable { headings, rows }: &ScoreTable) -> Markup {
    html! {
        table.matrix.scores {
            thead { tr { @for heading in headings { th scope="col" { (heading) } } } }
            tbody { @for (solution, cells) in rows { tr {
                th scope="row" { (breakable(&cells[0])) }
                @for (group, cell) in solution.groups().iter().zip(&cells[1..]) {
                    @let is_failure = group.verdict.is_failure();
                    td.t0[group.verdict == Verdict::Accepted].foreseen[is_failure] title=[group.case.as_deref().map(escaped)] { (cell) }
                }
                td { span.badge.(class(Grade::of(solution))) { (cells[cells.len() - 2]) } }
                td { (cells[cells.len() - 1]) }
            } } }
        }
    }
}

/// The solutions that fail on one input, which often have one bug.
fn shared_inputs(problem: &ProblemResult, solutions: &[Numbered]) -> Markup {
    let mut groups: std::collections::BTreeMap<&str, Vec<Numbered>> = Default::default();
    for &numbered in solutions.iter().filter(|(_, solution)| !solution.is_ok()) {
        numbered
            .1
            .counterexample()
            .into_iter()
            .for_each(|found| groups.entry(&found.input).or_default().push(numbered));
    }
    let mut groups: Vec<_> = groups.into_iter().filter(|(_, members)| members.len() > 1).collect();
    groups.sort_by_key(|(_, members)| std::cmp::Reverse(members.len()));
    html! {
        @for (input, members) in groups {
            div.shared {
                h3 { (members.len()) " solutions fail on the same input" }
                (super::diff::listing(&Excerpt::start_of(input, Window::TERMINAL)))
                p { @for (number, solution) in members { a href={ "#s" (number) } { code { (short_name(problem, solution)) } } " " } }
            }
        }
    }
}

fn timings(solution: &SolutionResult) -> Markup {
    let share = (solution.max_cpu_ms() / solution.time_limit_ms()).clamp(0.0, 1.0);
    html! {
        td { (grouped(solution.stored_cases())) }
        td { (grouped(solution.generated_cases())) }
        td { (time(solution.median_cpu_ms())) }
        td { (time(solution.max_cpu_ms())) }
        td {
            (percent(solution.max_cpu_ms(), solution.time_limit_ms()))
            span.meter.near[share > 0.5].over[share >= 1.0] { i style=(format!("width:{:.0}%", share * 100.0)) {} }
        }
        td { (memory(solution.max_memory_kib())) }
    }
}

fn remarks(problem: &ProblemResult) -> Markup {
    html! {
        @for warning in &problem.warnings { p.note { (escaped_lines(warning)) } }
        @for solution in &problem.solutions {
            @let name = html! { code { (short_name(problem, solution)) } ": " };
            @if matches!(Grade::of(solution), Grade::Open | Grade::Inconclusive) { p.note { (name) (sentence(solution)) } }
            @for warning in solution.search.iter().flat_map(|search| search.all_warnings()) {
                p.note { (name) (escaped_lines(warning)) }
            }
            @if let Some(slowest) = &solution.slowest {
                div {
                    h3 { "The slowest input for " (short_name(problem, solution)) }
                    (scrolling("The slowest input", html! { pre {
                        @for (label, text) in slowest_rows(slowest, solution.time_limit_ms()) { (format!("{label:10}{text}\n")) }
                    } }))
                }
            }
        }
    }
}
