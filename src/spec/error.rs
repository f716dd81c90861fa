//! Places in a description, and errors that point at them.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// The text of a description or of a `where`, and where it came from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    /// Such as `harness.toml` or `--input`.
    pub origin: String,
    pub text: String,
    /// Where the text starts in its origin, from 1.
    pub first_line: usize,
    pub first_column: usize,
}

impl Source {
    pub fn new(origin: impl Into<String>, text: impl Into<String>) -> Self {
        Self { origin: origin.into(), text: text.into(), first_line: 1, first_column: 1 }
    }
}

/// Bytes of one source: 0 is the description, and each `where` follows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Span {
    pub source: usize,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn to(self, last: Span) -> Self {
        Self { end: last.end, ..self }
    }

    pub fn covers(self, other: Span) -> bool {
        self.source == other.source && self.start <= other.start && other.end <= self.end
    }
}

/// A fault of a description, before it is joined with its source.
#[derive(Debug)]
pub(super) struct Fault {
    pub span: Span,
    pub message: String,
    pub advice: String,
}

pub(super) fn fault<T>(
    span: Span,
    message: impl Into<String>,
    advice: impl Into<String>,
) -> Result<T, Fault> {
    Err(Fault { span, message: message.into(), advice: advice.into() })
}

/// A message, then the line with a mark under the place and advice beside it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{rendered}")]
pub struct SpecError {
    rendered: String,
}

/// The characters of the line that are shown on each side of the start of the mark.
const CONTEXT: usize = 300;

impl SpecError {
    pub(super) fn new(source: &Source, span: Span, message: &str, advice: &str) -> Self {
        let (before, rest) = source.text.split_at(span.start);
        let lines_before = before.matches('\n').count();
        let indent = if lines_before == 0 { source.first_column.saturating_sub(1) } else { 0 };
        let head = before.rsplit('\n').next().unwrap_or_default().trim_start_matches('\u{feff}');
        let head = " ".repeat(indent) + &printable(head);
        let tail = rest.split('\n').next().unwrap_or_default().trim_end_matches('\r');
        let tail = &tail[..tail.char_indices().nth(CONTEXT).map_or(tail.len(), |(at, _)| at)];
        let (marked, tail) = tail.split_at(tail.len().min(span.end - span.start));
        let marked = printable(marked);
        let mark = head.len()..head.len() + marked.len();
        let line = format!("{head}{marked}{}\n", printable(tail));

        let advice = printable(advice);
        let snippet = Snippet::source(&line)
            .line_start(source.first_line + lines_before)
            .path(printable(&source.origin))
            .annotation(AnnotationKind::Primary.span(mark).label((!advice.is_empty()).then_some(&*advice)));
        let report = Level::ERROR.no_name().primary_title(printable(message)).element(snippet);
        Self { rendered: Renderer::plain().render(&[report]) }
    }
}

/// Replaces the characters that a terminal would act on, or that would reorder the line.
pub fn printable(text: &str) -> String {
    let harmless = |character| match character {
        '\t' => ' ',
        '\0'..='\u{1f}' => char::from_u32(0x2400 + character as u32).unwrap_or('\u{fffd}'),
        '\u{7f}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        _ => character,
    };
    text.chars().map(harmless).collect()
}

/// The known word that `word` most likely misspells.
pub(super) fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let allowed = word.chars().count().div_ceil(3).min(word.chars().count() - 1);
    let distances =
        known.into_iter().map(|known| (strsim::osa_distance(&word, &known.to_lowercase()), known));
    distances
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, known)| known)
}
