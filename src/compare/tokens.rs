//! Comparing token by token.

use super::explain::{self, Mismatch, is_space};

/// How far a number may be from the answer's. Meeting either bound is enough.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

#[derive(Clone, Copy, Default)]
pub struct TokenRule {
    pub case: LetterCase,
    pub same_spacing: bool,
    pub tolerance: Tolerance,
}

#[derive(Clone, Copy, Default)]
pub enum LetterCase {
    #[default]
    Matters,
    AsciiIgnored,
    Ignored,
}

impl Tolerance {
    pub fn either(bound: f64) -> Self {
        Self { absolute: Some(bound), relative: Some(bound) }
    }

    /// Adds testlib's allowance for rounding, so that 0.100001 is within 1e-6 of 0.1.
    pub fn widened(self) -> Self {
        let widen = |bound: f64| bound + (bound / 1e3).min(1e-15);
        Self { absolute: self.absolute.map(widen), relative: self.relative.map(widen) }
    }
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| is_space(byte)).filter(|token| !token.is_empty())
}

pub fn compare(rule: &TokenRule, expected: &[u8], actual: &[u8]) -> Result<(), Mismatch> {
    let (mut answer, mut output) = (Cursor { text: expected, at: 0 }, Cursor { text: actual, at: 0 });
    loop {
        let (wanted_gap, gap) = (answer.take_while(is_space), output.take_while(is_space));
        if rule.same_spacing && wanted_gap != gap {
            let shared = explain::shared_prefix(wanted_gap, gap);
            let expected_at = answer.at - wanted_gap.len() + shared;
            return Err(explain::bytes_differ(expected, expected_at, actual, output.at - gap.len() + shared));
        }
        let (expected_at, actual_at) = (answer.at, output.at);
        let wanted = answer.take_while(|byte| !is_space(byte));
        let token = output.take_while(|byte| !is_space(byte));
        if wanted.is_empty() && token.is_empty() {
            return Ok(());
        }
        if wanted != token && !rule.accepts(wanted, token) {
            let message = describe(rule, wanted, token, actual, actual_at);
            return Err(Mismatch { message, expected_at, actual_at });
        }
    }
}

struct Cursor<'a> {
    text: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    fn take_while(&mut self, belongs: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = &self.text[self.at..];
        let length = rest.iter().position(|&byte| !belongs(byte)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }
}

impl TokenRule {
    fn accepts(&self, wanted: &[u8], token: &[u8]) -> bool {
        if let Some(target) = self.as_number(wanted) {
            return self.as_number(token).is_some_and(|value| self.is_close(target, value));
        }
        match self.case {
            LetterCase::Matters => false,
            LetterCase::AsciiIgnored => wanted.eq_ignore_ascii_case(token),
            LetterCase::Ignored => wanted.eq_ignore_ascii_case(token) || equal_in_lower_case(wanted, token),
        }
    }

    /// Without a tolerance nothing is a number, so `1.0` differs from `1`.
    fn as_number(&self, token: &[u8]) -> Option<f64> {
        self.tolerance.absolute.or(self.tolerance.relative)?;
        str::from_utf8(token).ok()?.parse().ok().filter(|value: &f64| value.is_finite())
    }

    fn is_close(&self, target: f64, value: f64) -> bool {
        let error = (target - value).abs();
        self.tolerance.absolute.is_some_and(|bound| error <= bound)
            || self.tolerance.relative.is_some_and(|bound| error <= bound * target.abs())
    }
}

fn equal_in_lower_case(left: &[u8], right: &[u8]) -> bool {
    match (str::from_utf8(left), str::from_utf8(right)) {
        (Ok(left), Ok(right)) => left.to_lowercase() == right.to_lowercase(),
        _ => false,
    }
}

fn describe(rule: &TokenRule, wanted: &[u8], token: &[u8], actual: &[u8], at: usize) -> String {
    if token.is_empty() {
        return explain::output_ends(actual, wanted);
    }
    let line_so_far = actual[..at].rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let before = tokens(line_so_far).count();
    let line = explain::line_of(actual, at);
    let place =
        if before == 0 { format!("line {line}") } else { format!("line {line}, token {}", before + 1) };
    let detail = match (rule.as_number(wanted), rule.as_number(token)) {
        (Some(target), Some(value)) => format!(" (off by {:.2e})", (target - value).abs()),
        (Some(_), None) if token.is_ascii() => " (not a number)".to_owned(),
        _ => String::new(),
    };
    format!("{place}: {}{detail}", explain::expected_and_got(wanted, token))
}
