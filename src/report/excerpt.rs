//! The part of a long text that is shown: the lines and columns around its first difference.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::harmless::harmless;
use crate::workflow::{SHOWN_COLUMNS, SHOWN_LINES};

const LINES_OF_CONTEXT: usize = 3;
const COLUMNS_OF_CONTEXT: usize = 24;
const DIFF_TIME: Duration = Duration::from_millis(100);

pub struct Excerpt {
    pub lines_before: usize,
    pub lines: Vec<Line>,
    pub lines_after: usize,
}

pub struct Line {
    /// Already harmless.
    pub text: String,
    /// The first differing token, as bytes of `text`. It is empty where a token is missing.
    pub mark: Option<Range<usize>>,
    /// Whether the other output lacks this line.
    pub differs: bool,
}

impl Excerpt {
    /// Around the byte offset `focus`, or else from the start.
    pub fn of(text: &str, focus: Option<usize>) -> Self {
        let total = text.lines().count();
        let focus = focus.map(|at| {
            let end = text.strip_suffix('\n').unwrap_or(text).len();
            let before = &text[..(0..=at.min(end)).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0)];
            (before.matches('\n').count(), before.len() - before.rfind('\n').map_or(0, |at| at + 1))
        });
        let (focus_line, focus_column) = focus.unwrap_or_default();
        let first = focus_line.saturating_sub(LINES_OF_CONTEXT).min(total.saturating_sub(SHOWN_LINES));
        let lines: Vec<Line> = (text.split_terminator('\n').enumerate().skip(first).take(SHOWN_LINES))
            .map(|(number, line)| {
                Line::of(line, focus.filter(|_| number == focus_line).map(|_| focus_column))
            })
            .collect();
        Self { lines_before: first, lines_after: total.saturating_sub(first + lines.len()), lines }
    }

    /// The answer and the output, with the lines that differ marked as such.
    pub fn pair(expected: &str, actual: &str, difference: Option<(usize, usize)>) -> (Self, Self) {
        let mut pair =
            (Self::of(expected, difference.map(|at| at.0)), Self::of(actual, difference.map(|at| at.1)));
        // Under a checker program, a line that differs need not be wrong.
        if difference.is_none() {
            return pair;
        }
        let [old, new] = [&pair.0, &pair.1].map(|excerpt| {
            let tokens = |line: &Line| {
                line.text.trim_end_matches("\\r").split_whitespace().collect::<Vec<_>>().join(" ")
            };
            excerpt.lines.iter().map(tokens).collect::<Vec<_>>()
        });
        let whole_lengths_agree = expected.lines().count() == actual.lines().count();
        if whole_lengths_agree && pair.0.lines_before == pair.1.lines_before {
            // Answers to separate queries belong side by side, however a diff might slide them.
            for (index, (left, right)) in pair.0.lines.iter_mut().zip(&mut pair.1.lines).enumerate() {
                left.differs = old[index] != new[index];
                right.differs = left.differs;
            }
            return pair;
        }
        let changes =
            capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(Instant::now() + DIFF_TIME));
        for change in changes.iter().filter(|change| change.tag() != DiffTag::Equal) {
            let lines =
                pair.0.lines[change.old_range()].iter_mut().chain(&mut pair.1.lines[change.new_range()]);
            lines.for_each(|line| line.differs = true);
        }
        pair
    }
}

impl Line {
    fn of(line: &str, focus: Option<usize>) -> Self {
        let at = focus.unwrap_or(0).min(line.len());
        let is_long = line.chars().nth(SHOWN_COLUMNS).is_some();
        let start = line[..at]
            .char_indices()
            .rev()
            .nth(COLUMNS_OF_CONTEXT)
            .filter(|_| is_long)
            .map_or(0, |(at, _)| at);
        let end =
            line[start..].char_indices().nth(SHOWN_COLUMNS).map_or(line.len(), |(length, _)| start + length);
        let token_end = line[at..end].find([' ', '\t', '\r']).map_or(end, |length| at + length.max(1));
        let before = format!("{}{}", if start > 0 { "…" } else { "" }, harmless(&line[start..at]));
        let token = harmless(&line[at..token_end]);
        let after = format!("{}{}", harmless(&line[token_end..end]), if end < line.len() { "…" } else { "" });
        let mark = focus.map(|_| before.len()..before.len() + token.len());
        Self { text: before + &token + &after, mark, differs: false }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_output_is_cut_around_the_difference() {
        let long_line = format!("{}wrong{}", "12 ".repeat(1000), " 34".repeat(1000));
        let text = format!("{}{long_line}\n{}", "a\n".repeat(500), "b\n".repeat(500));
        let excerpt = Excerpt::of(&text, text.find("wrong"));
        assert_eq!((excerpt.lines_before, excerpt.lines.len(), excerpt.lines_after), (497, 12, 492));
        let line = &excerpt.lines[3];
        assert_eq!(&line.text[line.mark.clone().unwrap()], "wrong");
        assert!(line.text.starts_with('…') && line.text.ends_with('…') && line.text.len() < 100);
    }

    #[test]
    fn any_offset_in_any_text_can_be_shown() {
        for text in ["", "\n", "é\n\n", "1 2", "예제 \r\n3"] {
            for at in 0..text.len() + 2 {
                assert_eq!(Excerpt::of(text, Some(at)).lines.len(), text.lines().count());
            }
        }
    }
}
