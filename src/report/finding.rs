//! A failure, as a block of text that fits on one screen.

use anstyle::Style;

use super::excerpt::Excerpt;
use super::figures::{counted, grouped};
use super::harmless::{harmless, harmless_lines};
use super::style::{BAD, CAUTION, FAINT, GOOD, paint};
use crate::workflow::{Counterexample, SHOWN_LINES};

const LABEL_WIDTH: usize = 10;
const STDERR_LINES: usize = 8;
const MESSAGE_LINES: usize = 40;
const MESSAGE_COLUMNS: usize = 200;

/// `wrong answer on case 41, shrunk from 57 tokens to 3`
pub fn headline(found: &Counterexample) -> String {
    let place = match (&found.case, found.number) {
        (Some(case), _) => format!(" on {}", harmless(case)),
        (None, Some(number)) => format!(" on case {}", grouped(number)),
        (None, None) => String::new(),
    };
    let shrunk = found.shrunk_from.map_or_else(String::new, |from| match found.tokens {
        tokens if tokens < from => {
            format!(", shrunk from {} to {}", counted(from as u64, "token"), grouped(tokens as u64))
        }
        _ => ", shrunk".to_owned(),
    });
    format!("{}{place}{shrunk}", found.verdict.in_words())
}

/// The input, the outputs and all that explains them. It has colours.
pub fn details(found: &Counterexample) -> String {
    let mut rows = labelled("input", excerpt_rows(&Excerpt::of(&found.input, None), FAINT));
    if found.dialogue.is_empty() {
        let (expected, actual) =
            Excerpt::pair(found.expected.as_deref().unwrap_or_default(), &found.actual, found.difference);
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
    let finding = text_rows(found.finding.as_deref().unwrap_or_default());
    rows.extend(labelled("sanitizer", finding.into_iter().map(|row| paint(CAUTION, row)).collect()));
    let unsteady = "the program is non-deterministic: its output changes between runs on this input";
    let notes =
        found.non_deterministic.then_some(unsteady).into_iter().chain(found.notes.iter().map(String::as_str));
    rows.extend(labelled("note", notes.flat_map(text_rows).collect()));
    let places = [("in full", &found.files), ("saved as", &found.saved)];
    rows.extend(places.into_iter().flat_map(|(label, path)| {
        labelled(label, path.iter().map(|path| indented(&harmless(path))).collect())
    }));
    rows.extend(labelled("again", vec![indented(&harmless(&found.again))]));
    rows.join("\n")
}

/// A compiler's or a checker's words, cut to a screenful.
pub fn text_rows(text: &str) -> Vec<String> {
    let cut = |line: &str| match line.char_indices().nth(MESSAGE_COLUMNS) {
        Some((at, _)) => format!("{}…", &line[..at]),
        None => line.to_owned(),
    };
    let mut rows: Vec<String> =
        text.lines().take(MESSAGE_LINES).map(|line| indented(&harmless_lines(&cut(line)))).collect();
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
        let Some(mark) = line.mark.clone() else {
            rows.push(sign + &paint(line_style, &line.text));
            continue;
        };
        let (before, token, after) =
            (&line.text[..mark.start], &line.text[mark.clone()], &line.text[mark.end..]);
        rows.push(format!(
            "{sign}{}{}{}",
            paint(line_style, before),
            paint(style.bold().underline(), token),
            paint(line_style, after)
        ));
        if style == BAD && token.len() < line.text.len() {
            let pointer = " ".repeat(before.chars().count()) + &"^".repeat(token.chars().count().max(1));
            rows.push(indented(&paint(BAD, pointer)));
        }
    }
    rows.extend(gap(excerpt.lines_after));
    rows
}

/// The end of the dialogue, where it went wrong.
fn dialogue_rows(found: &Counterexample) -> Vec<String> {
    let lines: Vec<String> = (found.dialogue.iter())
        .flat_map(|said| said.text.lines().map(|line| format!("{:10} {line}", said.from)))
        .collect();
    let hidden = lines.len().saturating_sub(SHOWN_LINES);
    gap(hidden).into_iter().chain(text_rows(&lines[hidden..].join("\n"))).collect()
}
