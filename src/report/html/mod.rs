//! `--html`: one page that needs no other file and no network. It reads well without its script too.

mod coverage;
mod diff;
mod failure;
mod figure;
mod layout;
mod matrix;
mod plot;
mod problem;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::escape::{escaped, escaped_lines};
use super::numbers::{counted, grouped};
use super::wording::{Conclusion, Grade, errors};
use crate::workflow::{ProblemResult, Report, SolutionResult};
use failure::Cards;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";
/// A browser lays out only what is unfolded, so folding keeps a page of any size quick.
const UNFOLDED: usize = 5;
/// With more problems than this, even parsing what is folded would be felt.
const PARSED_AT_ONCE: usize = 40;
const EXPECTED_LISTED: usize = 12;

/// A solution, with the number by which links find it.
type Numbered<'a> = (usize, &'a SolutionResult);

/// How a card starts out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fold {
    Open,
    Shut,
    /// Shut, and no part of the document until it is opened.
    Packed,
}

impl Fold {
    fn open_if(self, is_open: bool) -> Self {
        if is_open { Self::Open } else { self }
    }

    /// A browser with scripts keeps `noscript` as mere text, which the script unpacks; one without shows it.
    fn body(self, content: Markup) -> Markup {
        let body = html! { div.body { (content) } };
        if self == Self::Packed {
            html! { noscript { (body) } }
        } else {
            body
        }
    }
}

pub fn html(report: &Report) -> String {
    let conclusion = Conclusion::of(report);
    let mut numbers = 0..;
    let mut problems: Vec<(&ProblemResult, Vec<Numbered>)> = (report.problems.iter())
        .filter(|problem| !problem.solutions.is_empty() || problem.error.is_some())
        .map(|it| {
            (it, super::wording::in_order(it).into_iter().zip(&mut numbers).map(|(it, n)| (n, it)).collect())
        })
        .collect();
    problems.sort_by_key(|(problem, _)| problem::grade(problem) != Grade::Bad);
    let solutions: Vec<Numbered> = problems.iter().flat_map(|(_, solutions)| solutions).copied().collect();
    let fold = if problems.len() > PARSED_AT_ONCE { Fold::Packed } else { Fold::Shut };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (conclusion.grade.sign()) " " (conclusion.text) " · refute" }
                link rel="icon" href="data:,";
                style { (PreEscaped(STYLE)) }
            }
            body {
                (masthead(report, &conclusion, problems.len()))
                main {
                    // With many solutions to one problem, or with scores, the table is what its reader came for.
                    @if problems.len() == 1 && (solutions.len() > UNFOLDED || report.solutions().any(|it| it.scoring.is_some())) {
                        (problem_list(&problems, fold))
                        (failures(report, &solutions, fold))
                    } @else {
                        (failures(report, &solutions, fold))
                        (problem_list(&problems, fold))
                    }
                    (library(report))
                }
                footer { "Made by refute " (env!("CARGO_PKG_VERSION")) }
                script { (PreEscaped(SCRIPT)) }
            }
        }
    };
    page.into_string()
}

fn masthead(report: &Report, conclusion: &Conclusion, problems: usize) -> Markup {
    let stored: u64 = report.solutions().map(|solution| solution.stored_cases()).sum();
    let count = |grade| report.solutions().filter(|solution| Grade::of(solution) == grade).count();
    html! {
        header.masthead {
            div.bar {
                span.brand { b { "refute" } " " (escaped(&report.command)) }
                button #theme type="button" hidden { "Switch theme" }
            }
            h1 { (sign(conclusion.grade)) span { (conclusion.text) } }
            div.tally aria-hidden="true" {
                @for grade in [Grade::Bad, Grade::Open, Grade::Warned, Grade::Inconclusive, Grade::Good] {
                    @if count(grade) > 0 { i.(class(grade)) style={ "flex:" (count(grade)) } {} }
                }
            }
            ul.facts {
                li { (counted(problems as u64, "problem")) }
                @if stored > 0 { li { (counted(stored, "run")) " on stored cases" } }
                @for fact in &conclusion.facts { li { (fact) } }
            }
        }
    }
}

fn failures(report: &Report, solutions: &[Numbered], fold: Fold) -> Markup {
    let (errors, mut cards) = (errors(report), Cards::new());
    let with_cards = solutions.iter().filter(|(_, solution)| failure::has_card(solution));
    let (expected, unexpected): (Vec<&Numbered>, Vec<_>) =
        with_cards.partition(|(_, solution)| Grade::of(solution) == Grade::Good);
    html! {
        @if !errors.is_empty() || !unexpected.is_empty() {
            section #failures aria-labelledby="failures-title" {
                h2 #failures-title { (if report.ok { "Undefined behaviour" } else { "Failures" }) }
                @for message in &errors {
                    div.card.bad.error { h3 { "Could not be judged" } pre { (escaped_lines(message)) } }
                }
                @for (place, &&solution) in unexpected.iter().enumerate() {
                    (cards.card(solution, fold.open_if(place < UNFOLDED)))
                }
            }
        }
        @if !expected.is_empty() {
            section #expected aria-labelledby="expected-title" {
                h2 #expected-title { "Failed as expected" }
                @let shows_first = errors.is_empty() && unexpected.is_empty();
                @let list = html! {
                    @for (place, &&solution) in expected.iter().enumerate() {
                        (cards.card(solution, fold.open_if(shows_first && place == 0)))
                    }
                };
                @if expected.len() > EXPECTED_LISTED {
                    details.more { summary { "Show all " (grouped(expected.len() as u64)) } (list) }
                } @else { (list) }
            }
        }
    }
}

fn problem_list(problems: &[(&ProblemResult, Vec<Numbered>)], fold: Fold) -> Markup {
    html! {
        @if !problems.is_empty() {
            section #problems aria-labelledby="problems-title" {
                div.bar {
                    h2 #problems-title { "Problems" }
                    @if problems.len() > UNFOLDED {
                        input #filter type="search" placeholder="Find a problem  ( / )" aria-label="Find a problem" hidden;
                    }
                }
                @for (place, (problem, solutions)) in problems.iter().enumerate() {
                    @let is_bad = problem::grade(problem) == Grade::Bad;
                    @let is_open = problems.len() <= UNFOLDED || (is_bad && place < UNFOLDED);
                    (problem::section(problem, solutions, fold.open_if(is_open)))
                }
                p #nothing .faint role="status" {}
            }
        }
    }
}

fn library(report: &Report) -> Markup {
    let rows = html! {
        table { @for file in &report.library { tr {
            th scope="row" { code { (breakable(&escaped(&file.path))) } }
            td { span.badge.open[file.verified_by.is_empty()] { (super::wording::verifiers(file)) } }
        } } }
    };
    html! { @if !report.library.is_empty() { section #library { h2 { "Library" } div.card { (scrolling("Library", rows)) } } } }
}

fn class(grade: Grade) -> &'static str {
    match grade {
        Grade::Bad => "bad",
        Grade::Open | Grade::Warned | Grade::Inconclusive => "open",
        Grade::Good => "good",
    }
}

fn sign(grade: Grade) -> Markup {
    let meaning = match grade {
        Grade::Bad => "failed",
        Grade::Open => "not settled",
        Grade::Warned => "undefined behaviour",
        Grade::Inconclusive => "inconclusive",
        Grade::Good => "fine",
    };
    html! { span.sign.(class(grade)) role="img" aria-label=(meaning) { (grade.sign()) } }
}

/// A box that scrolls by itself, so that the page never does sideways, and that the keyboard can reach.
fn scrolling(label: &str, content: Markup) -> Markup {
    html! { div.scroll tabindex="0" role="group" aria-label=(label) { (content) } }
}

/// A path that a narrow column may break after its slashes.
fn breakable(path: &str) -> Markup {
    html! { @for part in path.split_inclusive('/') { (part) @if part.ends_with('/') { wbr; } } }
}
