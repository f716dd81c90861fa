//! The text of `harness.toml`, for errors that point into it.

use std::ops::Range;

use super::ProblemError;
use super::error::nearest;
use super::settings::HarnessSettings;
use crate::spec::Source;

/// A longer line is shown only around the fault.
const SHOWN_COLUMNS: usize = 100;

#[derive(Default)]
pub struct Document {
    name: String,
    text: String,
    line_starts: Vec<usize>,
}

impl Document {
    pub fn new(name: String, text: String) -> Self {
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        Self { name, line_starts: std::iter::once(0).chain(breaks).collect(), text }
    }

    pub fn parse(&mut self) -> Result<HarnessSettings, ProblemError> {
        loop {
            let error = match toml::from_str(&self.text) {
                Ok(settings) => return Ok(settings),
                Err(error) => error,
            };
            // Non-breaking spaces come with text pasted from a web page. TOML allows them only inside strings.
            if self.text.contains('\u{a0}') {
                *self = Self::new(std::mem::take(&mut self.name), self.text.replace('\u{a0}', " "));
                continue;
            }
            // The first fault in the file is the one that led to the others.
            let faults = toml::de::DeTable::parse_recoverable(&self.text).1;
            let error = faults
                .into_iter()
                .min_by_key(|fault| fault.span().map_or(usize::MAX, |span| span.start))
                .unwrap_or(error);
            let span = error.span().unwrap_or(0..0);
            let (message, advice) = self.explain(error.message(), &span);
            return Err(self.error(span, &message, &advice));
        }
    }

    /// The `[languages]` table, with no trace of its spelling or of where the file lies.
    pub fn language_settings(&self) -> String {
        let table = self.text.contains("languages").then(|| self.text.parse::<toml::Table>().ok()).flatten();
        let languages = table.and_then(|mut table| table.remove("languages"));
        languages.and_then(|languages| serde_json::to_string(&languages).ok()).unwrap_or_default()
    }

    /// A description or condition, with its place in the file.
    pub fn source(&self, text: &str, span: Range<usize>) -> Source {
        let written = &self.text[span.clone()];
        let quotes = if written.starts_with("'''") || written.starts_with("\"\"\"") { 3 } else { 1 };
        let skipped = quotes + usize::from(quotes == 3 && written[quotes..].starts_with('\n'));
        let (first_line, first_column) = self.position(span.start + skipped);
        Source { origin: self.name.clone(), text: text.to_owned(), first_line, first_column }
    }

    /// At the first line that sets one of `keys`, or has it in its header.
    pub fn error_at_key(&self, keys: &[&str], message: &str, advice: &str) -> ProblemError {
        let key_of = |&start: &usize| self.text[start..].split(['=', '#', '\n']).next().unwrap_or_default();
        let found =
            keys.iter().find_map(|key| self.line_starts.iter().find(|start| key_of(start).contains(key)));
        self.error(
            found.map_or(0..0, |start| *start..start + key_of(start).trim_end().len()),
            message,
            advice,
        )
    }

    pub fn error(&self, span: Range<usize>, message: &str, advice: &str) -> ProblemError {
        let (line, column) = self.position(span.start);
        let whole = self.text[self.line_starts[line - 1]..].lines().next().unwrap_or_default();
        let hidden = column.saturating_sub(SHOWN_COLUMNS / 2);
        let excerpt: String = whole.chars().skip(hidden).take(SHOWN_COLUMNS).collect();
        let marked =
            self.text.get(span).unwrap_or_default().lines().next().unwrap_or_default().chars().count();
        let gutter = " ".repeat(line.to_string().len());
        let pointer = " ".repeat(column - 1 - hidden) + &"^".repeat(marked.clamp(1, SHOWN_COLUMNS / 2));
        let place = format!("{}:{line}:{column}", self.name);
        let text = format!(
            "{message}\n{gutter}--> {place}\n{gutter} |\n{line} | {excerpt}\n{gutter} | {pointer} {advice}"
        );
        ProblemError::Settings(text.replace('\t', " ").trim_end().to_owned())
    }

    /// Line and column, both from 1.
    fn position(&self, offset: usize) -> (usize, usize) {
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let before = self.text.get(self.line_starts[line - 1]..offset).unwrap_or_default();
        (line, before.chars().count() + 1)
    }

    /// Turns the TOML reader's message into ours, with what to do about it.
    fn explain(&self, message: &str, span: &Range<usize>) -> (String, String) {
        let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
        let (line, _) = self.position(span.start);
        let written = self.text[self.line_starts[line - 1]..].lines().next().unwrap_or_default();
        let name = written.trim().trim_end_matches(']').split_once(".solutions.").map(|(_, name)| name);
        if let Some(name) = name.filter(|name| !name.contains(['"', '\'']) && name.contains(['.', '/'])) {
            return ("a file's name needs quotes here".to_owned(), format!("write `\"{name}\"`"));
        }
        for (prefix, noun) in [("unknown field", "key"), ("unknown variant", "value")] {
            if let (true, [word, known @ ..]) = (message.starts_with(prefix), &quoted[..]) {
                let advice =
                    nearest(word, known.iter().copied()).map(|known| format!("did you mean `{known}`?"));
                return (format!("unknown {noun} `{word}`"), advice.unwrap_or_default());
            }
        }
        let value = written.split_once('=').map_or("", |(_, value)| value.trim());
        let advice = if written.contains(['“', '”', '‘', '’']) {
            "write straight quotes in place of the curly ones".to_owned()
        } else if written.starts_with("```") {
            "remove the Markdown fence".to_owned()
        } else if value.strip_prefix('"').is_some_and(|rest| !rest.contains('"')) {
            "close the quote, or put text of several lines between ''' and '''".to_owned()
        } else if value.starts_with('"') && value.contains('\\') {
            "write text that has backslashes in single quotes".to_owned()
        } else if value.starts_with(char::is_alphanumeric)
            && value.parse::<f64>().is_err()
            && value.len() < 60
        {
            format!("text goes in quotes: \"{value}\"")
        } else {
            String::new()
        };
        (message.to_owned(), advice)
    }
}
