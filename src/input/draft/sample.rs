//! Sample inputs as lines of tokens.

use std::ops::Range;

use crate::spec::limits::MAX_DECIMALS;

/// A longer run of digits is a big number, which solutions read as text.
const MAX_DIGITS: usize = 20;

pub struct Samples<'t> {
    /// Those of all the samples, without the blank ones.
    pub lines: Vec<Line<'t>>,
    pub ranges: Vec<Range<usize>>,
}

pub struct Line<'t> {
    pub text: &'t str,
    pub tokens: Vec<Token<'t>>,
}

#[derive(Clone, Copy)]
pub struct Token<'t> {
    pub text: &'t str,
    /// If it is spelled as a judge spells numbers: its whole part, and how many digits follow the point.
    pub number: Option<(i128, u32)>,
}

impl<'t> Samples<'t> {
    /// `None` unless they are text, with at least one token among them.
    pub fn new(samples: &[&'t [u8]]) -> Option<Self> {
        let mut all = Self { lines: Vec::new(), ranges: Vec::new() };
        for sample in samples {
            let text = std::str::from_utf8(sample).ok()?.trim_start_matches('\u{feff}');
            let lines = text.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
            let start = all.lines.len();
            all.lines.extend(
                lines.map(|text| Line { text, tokens: text.split_whitespace().map(Token::new).collect() }),
            );
            all.ranges.push(start..all.lines.len());
        }
        (!all.lines.is_empty()).then_some(all)
    }
}

impl<'t> Token<'t> {
    fn new(text: &'t str) -> Self {
        let (whole, fraction) =
            text.split_once('.').map_or((text, None), |(whole, rest)| (whole, Some(rest)));
        let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        let digits = whole.strip_prefix('-').unwrap_or(whole);
        let is_plain = is_digits(digits)
            && digits.len() <= MAX_DIGITS
            && (digits == "0" || !digits.starts_with('0'))
            && text != "-0"
            && fraction.is_none_or(|fraction| is_digits(fraction) && fraction.len() <= MAX_DECIMALS as usize);
        let decimals = fraction.map_or(0, |fraction| fraction.len() as u32);
        Self { text, number: whole.parse().ok().filter(|_| is_plain).map(|whole| (whole, decimals)) }
    }

    pub fn integer(&self) -> Option<i128> {
        self.number.filter(|&(_, decimals)| decimals == 0).map(|(whole, _)| whole)
    }

    pub fn len(&self) -> usize {
        self.text.chars().count()
    }

    /// Neither a number nor a string of digits.
    pub fn is_word(&self) -> bool {
        self.number.is_none() && !self.text.bytes().all(|byte| byte.is_ascii_digit())
    }
}
