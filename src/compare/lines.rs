//! `lines`: the same lines, apart from spaces at the end of a line and blank lines at the very end.

use super::explain::{self, Mismatch, is_space};
use super::plain_rule::{PlainRule, Unit};

pub const RULE: PlainRule = PlainRule { name: "lines", compare, exported_as: Some(Unit::Lines) };

fn compare(expected: &[u8], actual: &[u8]) -> Result<(), Mismatch> {
    let (mut answer, mut output) = (lines(expected), lines(actual));
    loop {
        let (expected_at, actual_at, message) = match (answer.next(), output.next()) {
            (None, None) => return Ok(()),
            (Some((_, wanted)), Some((_, line))) if wanted == line => continue,
            // A blank line that the other side lacks: the next one with text says more.
            (Some((_, [])), None) | (None, Some((_, []))) => continue,
            (Some((start, wanted)), None) => (start, actual.len(), explain::output_ends(actual, wanted)),
            (None, Some((start, line))) => (expected.len(), start, describe(actual, start, b"", line)),
            (Some((wanted_start, [])), Some((start, line))) => {
                let number = explain::line_of(actual, start);
                let got = explain::quote(line, 0);
                (wanted_start, start, format!("line {number}: expected an empty line, got {got}"))
            }
            (Some((wanted_start, wanted)), Some((start, line))) => {
                let shared = explain::shared_prefix(wanted, line);
                (wanted_start + shared, start + shared, describe(actual, start, wanted, line))
            }
        };
        return Err(Mismatch { message, expected_at, actual_at });
    }
}

/// Each line with its offset, without the spaces at its end, up to the last one that has text.
fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    trim_end(text).split_inclusive(|&byte| byte == b'\n').scan(0, |next, line| {
        let start = *next;
        *next += line.len();
        Some((start, trim_end(line)))
    })
}

fn trim_end(text: &[u8]) -> &[u8] {
    &text[..text.iter().rposition(|&byte| !is_space(byte)).map_or(0, |last| last + 1)]
}

fn describe(actual: &[u8], start: usize, wanted: &[u8], line: &[u8]) -> String {
    format!("line {}: {}", explain::line_of(actual, start), explain::expected_and_got(wanted, line))
}
