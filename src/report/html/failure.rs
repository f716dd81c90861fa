//! A card for each solution that failed: the input, its picture, the diff and all that explains them.

use maud::{Markup, html};

use super::diff::{listing, side_by_side};
use super::figure::drawing;
use super::{Fold, Numbered, breakable, class, scrolling, sign};
use crate::problem::Verdict;
use crate::report::escape::{escaped, escaped_lines};
use crate::report::excerpt::{Excerpt, Window};
use crate::report::failure_text::{RIGHT_BY_LUCK, notes};
use crate::report::numbers::counted;
use crate::report::wording::{Grade, change, headline, sentence, shown_failures};
use crate::workflow::{Counterexample, SolutionResult, UndefinedBehaviour};

const ROOMY: Window = Window { lines: 24, columns: 160 };
/// Later cards are as brief as the terminal's, and have no picture.
const ROOMY_CARDS: usize = 100;
/// Whole inputs are carried in the page, for a reader far from the machine that ran them, up to this in all.
const CARRIED_BYTES: usize = 3 << 20;
const LONGEST_TEXT: usize = 8000;

pub fn has_card(solution: &SolutionResult) -> bool {
    !solution.is_ok() || solution.verdict().is_failure() || solution.undefined_behaviour.is_some()
}

/// Makes cards, and keeps count of the room that they take.
pub struct Cards {
    made: usize,
    bytes_left: usize,
}

impl Cards {
    pub fn new() -> Self {
        Self { made: 0, bytes_left: CARRIED_BYTES }
    }

    pub fn card(&mut self, (number, solution): Numbered, fold: Fold) -> Markup {
        self.made += 1;
        let grade = Grade::of(solution);
        let compilers_words = solution.message().filter(|_| solution.verdict() == Verdict::CompileError);
        let heading = html! {
            (sign(grade))
            span.what { code.path { (breakable(&escaped(&solution.path))) } span.faint { (sentence(solution)) } }
            span.badge.(class(grade)) { (solution.verdict()) }
        };
        html! {
            @if solution.counterexample().is_none() && solution.undefined_behaviour.is_none() && compilers_words.is_none() && solution.changes().len() < 2 {
                div.card.(class(grade)) id={ "s" (number) } { div.heading { (heading) } }
            } @else {
                details.card.(class(grade)) id={ "s" (number) } open[fold == Fold::Open] {
                    summary.heading { (heading) }
                    (fold.body(html! {
                        @if let Some(words) = &compilers_words { (block("The compiler says", words)) }
                        @if let Some(found) = &solution.undefined_behaviour { (undefined_behaviour(found)) }
                        @for (place, found) in shown_failures(solution).enumerate() {
                            @if place > 0 { p { b { "And " (headline(found)) } } }
                            (self.evidence(found))
                        }
                        @for later in solution.changes().iter().skip(1) { p.note { "Also, " (change(later)) } }
                    }))
                }
            }
        }
    }

    fn evidence(&mut self, found: &Counterexample) -> Markup {
        let is_roomy = self.made <= ROOMY_CARDS;
        let window = if is_roomy { ROOMY } else { Window::TERMINAL };
        let (expected, actual) = Excerpt::pair(found, window);
        let places = [("Saved as", &found.saved), ("In full", &found.files)];
        html! {
            div.columns {
                div {
                    div.bar {
                        h3 { "Input " span.faint { (counted(found.tokens as u64, "token")) } }
                        @if let Some(address) = self.carried(&found.input) {
                            span.actions {
                                button.copy-input type="button" hidden { "Copy" }
                                a.button href=(address) download="counterexample.in" { "Save" }
                            }
                        }
                    }
                    (listing(&Excerpt::start_of(&found.input, window)))
                }
                @if let Some(figure) = found.figure.as_ref().filter(|_| is_roomy) { (drawing(figure)) }
            }
            @if !found.dialogue.is_empty() {
                (dialogue(found, window))
            } @else if found.expected.is_some() {
                (side_by_side(&expected, &actual))
            } @else {
                div { h3 { "Output" } (listing(&actual)) }
            }
            @if let Some(message) = &found.message { p.why { (escaped_lines(cut(message))) } }
            @if !found.stderr.trim().is_empty() { (block("The end of stderr", &found.stderr)) }
            @if let Some(finding) = &found.finding { (block("The sanitizers say", finding)) }
            (compiler_warnings(&found.compiler_warnings))
            @for note in found.hint.clone().into_iter().chain(notes(found)) { p.note { (escaped_lines(cut(&note))) } }
            @for (label, path) in places {
                @if let Some(path) = path { p.faint { (label) " " code { (escaped(path)) } } }
            }
            (again(&found.again))
            (again(found.debug.as_deref().unwrap_or_default()))
        }
    }

    /// The text as an address, while there is room.
    fn carried(&mut self, text: &str) -> Option<String> {
        self.bytes_left = self.bytes_left.checked_sub(text.len())?;
        let mut address = String::from("data:text/plain;charset=utf-8,");
        for byte in text.bytes() {
            match byte {
                b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'-' | b'.' => address.push(byte.into()),
                _ => address += &format!("%{byte:02X}"),
            }
        }
        Some(address)
    }
}

fn undefined_behaviour(found: &UndefinedBehaviour) -> Markup {
    html! {
        div { h3 { "Input" } (listing(&Excerpt::start_of(&found.input, ROOMY))) }
        (block("The sanitizers say", &found.finding))
        (compiler_warnings(&found.compiler_warnings))
        p.note { (RIGHT_BY_LUCK) }
        (again(&found.again))
    }
}

fn compiler_warnings(warnings: &[String]) -> Markup {
    html! { @if !warnings.is_empty() { (block("The compiler warns", &warnings.join("\n"))) } }
}

fn again(command: &str) -> Markup {
    html! {
        @if !command.is_empty() {
            div.again { code { (escaped(command)) } button.copy type="button" hidden { "Copy" } }
        }
    }
}

fn block(title: &str, text: &str) -> Markup {
    let more = if text.len() > LONGEST_TEXT { "…" } else { "" };
    html! { div { h3 { (title) } (scrolling(title, html! { pre { (escaped_lines(cut(text))) (more) } })) } }
}

fn cut(text: &str) -> &str {
    (0..=LONGEST_TEXT).rev().find_map(|end| text.get(..end.min(text.len()))).unwrap_or_default()
}

/// Its end, where it went wrong.
fn dialogue(found: &Counterexample, window: Window) -> Markup {
    let lines: Vec<(&str, &str)> = found
        .dialogue
        .iter()
        .flat_map(|said| said.text.lines().map(|line| (said.from.as_str(), line)))
        .collect();
    let hidden = lines.len().saturating_sub(window.lines);
    html! {
        div {
            h3 { "Dialogue" }
            table.text.dialogue {
                @if hidden > 0 { tr { td.gap colspan="2" { (counted(hidden as u64, "earlier line")) } } }
                @for (from, line) in &lines[hidden..] {
                    tr.own[*from == "solution"] {
                        th scope="row" { (escaped(from)) }
                        td { (escaped(&format!("{line:.*}", window.columns))) }
                    }
                }
            }
        }
    }
}
