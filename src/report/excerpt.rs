//! The part of a long text that is shown: the lines and columns around its first difference.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::escape::escaped;
use crate::workflow::{Counterexample, SHOWN_COLUMNS, SHOWN_LINES};

const LINES_OF_CONTEXT: usize = 3;
const COLUMNS_OF_CONTEXT: usize = 24;
/// The diff sees this far past the excerpt, so that a missing line does not make its last one differ.
const LINES_AHEAD: usize = 64;

/// How much is shown. Only this much is ever compared, however long the outputs are.
#[derive(Clone, Copy)]
pub struct Window {
    pub lines: usize,
    pub columns: usize,
}

impl Window {
    pub const TERMINAL: Self = Self { lines: SHOWN_LINES, columns: SHOWN_COLUMNS };
}

pub struct Excerpt {
    pub lines_before: usize,
    pub lines: Vec<Line>,
    pub lines_after: usize,
}

pub struct Line {
    /// Already escaped.
    pub text: String,
    /// The first differing token, as bytes of `text`. It is empty where a token is missing.
    pub mark: Option<Range<usize>>,
    /// Whether the other output lacks this line.
    pub differs: bool,
}

/// A text, and the line and the byte in it where the first difference is.
struct Side<'a> {
    text: &'a str,
    total: usize,
    line: usize,
    column: Option<usize>,
}

impl Excerpt {
    pub fn start_of(text: &str, window: Window) -> Self {
        Side::new(text, None).excerpt(0, window)
    }

    /// The answer and the output, with the lines that differ marked as such.
    pub fn pair(found: &Counterexample, window: Window) -> (Self, Self) {
        let old = Side::new(found.expected.as_deref().unwrap_or_default(), found.difference.map(|at| at.0));
        let new = Side::new(&found.actual, found.difference.map(|at| at.1));
        let remaining = (old.total - old.line).max(new.total - new.line);
        let context = window.lines.saturating_sub(remaining).max(LINES_OF_CONTEXT);
        let level = old.line.min(new.line);
        // Both start on one line where they can, so that they read side by side.
        let start = |side: &Side| {
            let is_near = old.line.abs_diff(new.line) <= 1;
            if is_near { level } else { side.line }.saturating_sub(context)
        };
        let (mut left, mut right) = (old.excerpt(start(&old), window), new.excerpt(start(&new), window));
        // Under a checker program, a line that differs need not be wrong.
        if found.difference.is_some() {
            let ahead = |side: &Side| side.line_hashes(start(side), window.lines + LINES_AHEAD);
            // Answers to separate queries belong side by side, however a diff might slide them.
            let is_in_step = old.total == new.total && old.line == new.line;
            for (in_old, in_new) in changes(&ahead(&old), &ahead(&new), is_in_step) {
                left.mark_lines(in_old, old.line);
                right.mark_lines(in_new, new.line);
            }
        }
        (left, right)
    }

    /// What comes before the first difference was accepted, even where it is spelt otherwise.
    fn mark_lines(&mut self, places: Range<usize>, first_difference: usize) {
        let accepted = first_difference - self.lines_before;
        let lines = self.lines.iter_mut().take(places.end).skip(places.start.max(accepted));
        lines.for_each(|line| line.differs = true);
    }
}

fn changes(old: &[u64], new: &[u64], is_in_step: bool) -> Vec<(Range<usize>, Range<usize>)> {
    if is_in_step {
        let places = (0..old.len()).filter(|&place| old.get(place) != new.get(place));
        return places.map(|place| (place..place + 1, place..place + 1)).collect();
    }
    let mut lines = InternedInput::default();
    lines.update_before(old.iter().copied());
    lines.update_after(new.iter().copied());
    let places = |lines: Range<u32>| lines.start as usize..lines.end as usize;
    Diff::compute(Algorithm::Myers, &lines)
        .hunks()
        .map(|hunk| (places(hunk.before), places(hunk.after)))
        .collect()
}

impl<'a> Side<'a> {
    fn new(text: &'a str, focus: Option<usize>) -> Self {
        let end = text.strip_suffix('\n').unwrap_or(text).len();
        let at = (0..=focus.unwrap_or(0).min(end)).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let breaks = |text: &str| text.bytes().filter(|&byte| byte == b'\n').count();
        let column = at - text[..at].rfind('\n').map_or(0, |before| before + 1);
        let total = if text.is_empty() { 0 } else { breaks(&text[..end]) + 1 };
        Self { text, total, line: breaks(&text[..at]), column: focus.map(|_| column) }
    }

    fn excerpt(&self, start: usize, window: Window) -> Excerpt {
        let numbered = self.text.split_terminator('\n').enumerate().skip(start).take(window.lines);
        let lines: Vec<Line> = numbered
            .map(|(number, line)| Line::of(line, self.column.filter(|_| number == self.line), window.columns))
            .collect();
        Excerpt { lines_before: start, lines_after: self.total - start - lines.len(), lines }
    }

    fn line_hashes(&self, start: usize, count: usize) -> Vec<u64> {
        let hash = |line: &str| {
            let mut hasher = DefaultHasher::new();
            line.split_ascii_whitespace().for_each(|token| token.hash(&mut hasher));
            hasher.finish()
        };
        self.text.split_terminator('\n').skip(start).take(count).map(hash).collect()
    }
}

impl Line {
    fn of(line: &str, focus: Option<usize>, columns: usize) -> Self {
        let at = focus.unwrap_or(0).min(line.len());
        let is_long = line.chars().nth(columns).is_some();
        let context = line[..at].char_indices().rev().nth(COLUMNS_OF_CONTEXT);
        let start = context.filter(|_| is_long).map_or(0, |(at, _)| at);
        let end = line[start..].char_indices().nth(columns).map_or(line.len(), |(length, _)| start + length);
        let token_end = line[at..end].find([' ', '\t', '\r']).map_or(end, |length| at + length.max(1));
        let before = format!("{}{}", if start > 0 { "…" } else { "" }, escaped(&line[start..at]));
        let token = escaped(&line[at..token_end]);
        let after = format!("{}{}", escaped(&line[token_end..end]), if end < line.len() { "…" } else { "" });
        let mark = focus.map(|_| before.len()..before.len() + token.len());
        Self { text: before + &token + &after, mark, differs: false }
    }

    /// The text before the mark, under it and after it.
    pub fn parts(&self) -> (&str, &str, &str) {
        let mark = self.mark.clone().unwrap_or(self.text.len()..self.text.len());
        (&self.text[..mark.start], &self.text[mark.clone()], &self.text[mark.end..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pair(expected: &str, actual: &str, difference: (usize, usize)) -> (Excerpt, Excerpt) {
        let (expected, actual, difference) = (Some(expected.to_owned()), actual.to_owned(), Some(difference));
        Excerpt::pair(
            &Counterexample { expected, actual, difference, ..Default::default() },
            Window::TERMINAL,
        )
    }

    fn differing(excerpt: &Excerpt) -> Vec<&str> {
        excerpt.lines.iter().filter(|line| line.differs).map(|line| line.text.as_str()).collect()
    }

    #[test]
    fn a_long_output_is_cut_around_the_difference() {
        let long_line = format!("{}wrong{}", "12 ".repeat(1000), " 34".repeat(1000));
        let text = format!("{}{long_line}\n{}", "a\n".repeat(500), "b\n".repeat(500));
        let at = text.find("wrong").unwrap();
        let (_, excerpt) = pair(&text.replace("wrong", "right"), &text, (at, at));
        assert_eq!((excerpt.lines_before, excerpt.lines.len(), excerpt.lines_after), (497, 12, 492));
        let line = &excerpt.lines[3];
        assert_eq!(line.parts().1, "wrong");
        assert!(line.text.starts_with('…') && line.text.ends_with('…') && line.text.len() < 100);
    }

    #[test]
    fn a_missing_line_is_the_only_one_that_differs() {
        let whole: String = (0..100).map(|number| format!("{number}\n")).collect();
        let at = whole.find("50").unwrap();
        let (expected, actual) = pair(&whole, &whole.replace("50\n", ""), (at, at));
        assert_eq!((differing(&expected), differing(&actual)), (vec!["50"], vec![]));
    }

    #[test]
    fn lines_that_the_checker_accepted_are_not_marked() {
        let (expected, actual) = pair("0.5\n2\n", "0.50\n3\n", (4, 5));
        assert_eq!((differing(&expected), differing(&actual)), (vec!["2"], vec!["3"]));
    }

    #[test]
    fn any_offsets_in_any_texts_can_be_shown() {
        let texts = ["", "\n", "é\n\n", "1 2", "예제 \r\n3", "1\n2\n3\n4\n5\n"];
        for (old, new) in texts.iter().flat_map(|old| texts.iter().map(move |new| (old, new))) {
            for offsets in (0..old.len() + 2).flat_map(|at| (0..new.len() + 2).map(move |other| (at, other)))
            {
                let (left, right) = pair(old, new, offsets);
                assert_eq!((left.lines.len(), right.lines.len()), (old.lines().count(), new.lines().count()));
            }
        }
    }
}
