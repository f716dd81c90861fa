//! What can be said of answers without knowing the problem.

use std::collections::{BTreeMap, BTreeSet};

use crate::judge::digest;
use crate::workflow::AnswerCount;

/// An answer of more kinds of token is a list, and is known by its first ones.
const MOST_KINDS: usize = 6;
const LONGEST_WORD: usize = 16;

/// What tells one answer from another.
#[derive(Clone, Default)]
pub struct AnswerOutline {
    /// The same for all answers that a program could give by printing one line over and over.
    pub key: u128,
    /// Words and small numbers as they are, and other numbers by their sign and magnitude.
    pub kinds: BTreeSet<String>,
    /// The first number, the greatest, and the least with its sign turned.
    pub heights: Option<[i128; 3]>,
}

impl AnswerOutline {
    pub fn of(answer: &[u8]) -> Self {
        let mut outline = Self { key: digest(repeated_line(answer)), ..Self::default() };
        let mut last: &[u8] = &[];
        for token in answer.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()) {
            if std::mem::replace(&mut last, token) == token {
                continue;
            }
            let number = whole_part(token);
            if let Some(number) = number {
                let [first, greatest, least] = outline.heights.unwrap_or([number, number, -number]);
                outline.heights = Some([first, greatest.max(number), least.max(-number)]);
            }
            if outline.kinds.len() < MOST_KINDS {
                outline.kinds.insert(match number {
                    Some(number @ -1..=2) => number.to_string(),
                    Some(number) => format!("{}*2^{}", number.signum(), number.abs().ilog2() / 8 * 8),
                    None if token.len() <= LONGEST_WORD => String::from_utf8_lossy(token).into_owned(),
                    None => format!("{} digits of length", token.len().ilog10()),
                });
            }
        }
        outline
    }
}

fn whole_part(token: &[u8]) -> Option<i128> {
    let digits = token.split(|&byte| byte == b'.').next()?;
    str::from_utf8(digits).ok()?.parse().ok().filter(|&number| number != i128::MIN)
}

/// The answer, or its one line if all its lines are the same.
fn repeated_line(answer: &[u8]) -> &[u8] {
    let whole = answer.trim_ascii();
    let mut lines = whole.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    lines.next().filter(|first| lines.all(|line| line == *first)).unwrap_or(whole)
}

/// How many cases have each answer, the commonest first. Long answers are cut short.
pub fn spread<'a>(answers: impl IntoIterator<Item = &'a [u8]>) -> Vec<AnswerCount> {
    let mut counts: BTreeMap<&[u8], u64> = BTreeMap::new();
    for answer in answers {
        *counts.entry(repeated_line(answer)).or_default() += 1;
    }
    let mut spread: Vec<AnswerCount> =
        counts.into_iter().map(|(answer, count)| AnswerCount::new(answer, count)).collect();
    spread.sort_by_key(|answer| std::cmp::Reverse(answer.count));
    spread
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_line_over_and_over_is_one_answer() {
        let found = spread([&b"NO\n"[..], b"NO\nNO\n", b"YES\nNO\n"]);
        let found: Vec<_> = found.iter().map(|answer| (answer.answer.as_str(), answer.count)).collect();
        assert_eq!(found, [("NO", 2), ("YES NO", 1)]);
    }

    #[test]
    fn numbers_are_known_by_their_magnitude() {
        let outline = AnswerOutline::of(b"300 none\n-1 400.5\n");
        assert_eq!(Vec::from_iter(outline.kinds), ["-1", "1*2^8", "none"]);
        assert_eq!(outline.heights, Some([300, 400, 1]));
    }
}
