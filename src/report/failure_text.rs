//! A failure, as a block of text that fits on one screen.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::escape::{escaped, escaped_lines};
use super::excerpt::{Excerpt, Window};
use super::numbers::counted;
use super::scores::{subtask_evidence, subtask_line};
use super::style::{BAD, CAUTION, FAINT, GOOD, paint};
use super::wording::{change, headline, sentence, shown_failures};
use crate::problem::Verdict;
use crate::workflow::{Counterexample, DialogueTurn, SolutionResult, UndefinedBehaviour};

pub const RIGHT_BY_LUCK: &str = "the output is right here, and may be wrong on the judge";
const LABEL_WIDTH: usize = 10;
const STDERR_LINES: usize = 8;
const MESSAGE_LINES: usize = 40;
const MESSAGE_COLUMNS: usize = 200;

/// The blocks that stand under a solution's sentence. They have colours.
pub fn explanation(solution: &SolutionResult) -> Vec<String> {
    let mut blocks = Vec::new();
    if solution.verdict() == Verdict::CompileError && !solution.is_ok() {
        blocks.push(text_rows(&solution.message().unwrap_or_default()).join("\n"));
    }
    if solution.has_claim() && !solution.is_ok() {
        blocks.push(subtask_rows(solution));
    }
    for (place, found) in shown_failures(solution).enumerate() {
        let joint = if place > 0 { "and " } else { "" };
        blocks.extend((place > 0 || solution.has_claim()).then(|| format!("  {joint}{}", headline(found))));
        blocks.push(details(found));
    }
    blocks.extend(solution.undefined_behaviour.as_ref().map(undefined_behaviour));
    let later_changes: Vec<String> = solution.changes().iter().skip(1).map(change).collect();
    let rows = labelled("also", text_rows(&later_changes.join("\n")));
    blocks.extend((!rows.is_empty()).then(|| rows.join("\n")));
    blocks
}

/// The blocks that show a claimed score to be right, both ways.
pub fn proof(solution: &SolutionResult) -> Vec<String> {
    let failures = solution.subtask_failures().into_iter();
    let failures = failures.flat_map(|found| [format!("  {}", headline(found)), details(found)]);
    [subtask_rows(solution)].into_iter().chain(failures).collect()
}

fn subtask_rows(solution: &SolutionResult) -> String {
    labelled("subtasks", subtask_evidence(solution).iter().map(|line| indented(line)).collect()).join("\n")
}

/// The sentence, the reasons for doubt and the explanation, with no colours.
pub fn plain_account(solution: &SolutionResult) -> String {
    let doubts =
        solution.search.iter().flat_map(|search| &search.doubts).map(|doubt| escaped_lines(&doubt.message));
    let blocks: Vec<String> = [sentence(solution)]
        .into_iter()
        .chain(solution.score().map(|_| subtask_line(solution)))
        .chain(doubts)
        .chain(explanation(solution))
        .collect();
    anstream::adapter::strip_str(blocks.join("\n\n").trim_end()).to_string()
}

fn undefined_behaviour(found: &UndefinedBehaviour) -> String {
    let mut rows = labelled("input", excerpt_rows(&Excerpt::start_of(&found.input, Window::TERMINAL), FAINT));
    rows.extend(sanitizer_rows(&found.finding, &found.compiler_warnings));
    rows.extend(labelled("note", text_rows(RIGHT_BY_LUCK)));
    rows.extend(labelled("again", vec![indented(&escaped(&found.again))]));
    rows.extend(labelled("debug", found.debug.iter().map(|command| indented(&escaped(command))).collect()));
    rows.join("\n")
}

fn sanitizer_rows(finding: &str, compiler_warnings: &[String]) -> Vec<String> {
    let mut rows =
        labelled("sanitizer", text_rows(finding).into_iter().map(|row| paint(CAUTION, row)).collect());
    rows.extend(labelled("compiler", text_rows(&compiler_warnings.join("\n"))));
    rows
}

pub fn description_rows(description: &str, advice: &str) -> Vec<String> {
    let mut rows = text_rows(description);
    rows.push(indented(&paint(FAINT, advice)));
    labelled("inputs", rows)
}

/// Labels and their texts, lined up with the rows of a failure.
pub fn labelled_rows(rows: &[(&str, String)]) -> Vec<String> {
    rows.iter().flat_map(|(label, text)| labelled(label, vec![indented(text)])).collect()
}

/// What else there is to know of a failure.
pub fn notes(found: &Counterexample) -> impl Iterator<Item = String> {
    let unsteady = "the program is non-deterministic: its output changes between runs on this input";
    let unread = Some(found.unread.join("\n  ")).filter(|unread| found.case.is_none() && !unread.is_empty());
    let unread = unread.map(|unread| {
        format!("check that the input is legal; the description does not hold this:\n  {unread}")
    });
    found.non_deterministic.then(|| unsteady.to_owned()).into_iter().chain(found.notes.clone()).chain(unread)
}

/// The input, the outputs and all that explains them. It has colours.
pub fn details(found: &Counterexample) -> String {
    let mut rows = labelled("input", excerpt_rows(&Excerpt::start_of(&found.input, Window::TERMINAL), FAINT));
    if found.dialogue.is_empty() {
        let (expected, actual) = Excerpt::pair(found, Window::TERMINAL);
        if found.expected.is_some() {
            rows.extend(labelled("expected", excerpt_rows(&expected, GOOD)));
        }
        rows.extend(labelled("got", excerpt_rows(&actual, BAD)));
    } else {
        rows.extend(labelled("dialogue", dialogue_rows(found)));
    }
    rows.extend(labelled("why", text_rows(found.message.as_deref().unwrap_or_default())));
    let stderr: Vec<&str> = found.stderr.trim_end().lines().collect();
    rows.extend(labelled(
        "stderr",
        text_rows(&stderr[stderr.len().saturating_sub(STDERR_LINES)..].join("\n")),
    ));
    rows.extend(sanitizer_rows(found.finding.as_deref().unwrap_or_default(), &found.compiler_warnings));
    rows.extend(labelled("hint", text_rows(found.hint.as_deref().unwrap_or_default())));
    rows.extend(labelled("note", notes(found).flat_map(|note| text_rows(&note)).collect()));
    let input_file = found.input_file.clone().filter(|_| found.files.is_none() && found.saved.is_none());
    let places = [("file", &input_file), ("in full", &found.files), ("saved as", &found.saved)];
    rows.extend(places.into_iter().flat_map(|(label, path)| {
        labelled(label, path.iter().map(|path| indented(&escaped(path))).collect())
    }));
    if !found.again.is_empty() {
        rows.extend(labelled("again", vec![indented(&escaped(&found.again))]));
    }
    rows.extend(labelled("debug", found.debug.iter().map(|command| indented(&escaped(command))).collect()));
    rows.join("\n")
}

/// A compiler's or a checker's words, cut to a screenful.
pub fn text_rows(text: &str) -> Vec<String> {
    let cut = |line: &str| match line.char_indices().nth(MESSAGE_COLUMNS) {
        Some((at, _)) => format!("{}…", &line[..at]),
        None => line.to_owned(),
    };
    let mut rows: Vec<String> =
        text.lines().take(MESSAGE_LINES).map(|line| indented(&escaped_lines(&cut(line)))).collect();
    rows.extend(gap(text.lines().count().saturating_sub(MESSAGE_LINES)));
    rows
}

fn labelled(label: &str, rows: Vec<String>) -> Vec<String> {
    let labels = std::iter::once(label).chain(std::iter::repeat(""));
    labels
        .zip(rows)
        .map(|(label, row)| format!("  {}{row}", paint(FAINT, format!("{label:LABEL_WIDTH$}"))))
        .collect()
}

/// Leaves room for the sign of a diff.
fn indented(text: &str) -> String {
    format!("  {text}")
}

fn gap(lines: usize) -> Option<String> {
    (lines > 0).then(|| indented(&paint(FAINT, format!("… {}", counted(lines as u64, "more line")))))
}

fn excerpt_rows(excerpt: &Excerpt, style: Style) -> Vec<String> {
    if excerpt.lines.is_empty() {
        return vec![indented(&paint(FAINT, "(nothing)"))];
    }
    let mut rows = Vec::from_iter(gap(excerpt.lines_before));
    for line in &excerpt.lines {
        let sign = if style == GOOD { "- " } else { "+ " };
        let line_style = if line.differs { style } else { Style::new() };
        let sign = paint(line_style, if line.differs && excerpt.lines.len() > 1 { sign } else { "  " });
        if line.mark.is_none() {
            rows.push(sign + &paint(line_style, &line.text));
            continue;
        }
        let (before, token, after) = line.parts();
        rows.push(format!(
            "{sign}{}{}{}",
            paint(line_style, before),
            paint(style.bold().underline(), token),
            paint(line_style, after)
        ));
        if style == BAD && token.len() < line.text.len() {
            let pointer = " ".repeat(before.width()) + &"^".repeat(token.width().max(1));
            rows.push(indented(&paint(BAD, pointer)));
        }
    }
    rows.extend(gap(excerpt.lines_after));
    rows
}

/// The end of the dialogue, where it went wrong.
fn dialogue_rows(found: &Counterexample) -> Vec<String> {
    let (hidden, lines) = DialogueTurn::last_lines(&found.dialogue);
    gap(hidden).into_iter().chain(text_rows(&lines.join("\n"))).collect()
}
