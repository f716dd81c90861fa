//! Sets of characters, for `string` and for the classes of a pattern.

use std::ops::RangeInclusive;

use super::Interval;

/// A set of characters in code-point order.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Alphabet {
    /// Sorted and apart; none spans the surrogates, so that they can be counted by subtraction.
    ranges: Vec<RangeInclusive<char>>,
    ascii: u128,
}

impl Alphabet {
    pub(super) fn new(ranges: impl IntoIterator<Item = RangeInclusive<char>>) -> Self {
        let mut pieces: Vec<_> = ranges
            .into_iter()
            .flat_map(|range| {
                let (first, last) = range.into_inner();
                [first..=last.min('\u{d7ff}'), first.max('\u{e000}')..=last]
            })
            .filter(|range| !range.is_empty())
            .collect();
        pieces.sort_by_key(|range| *range.start());
        let mut ranges: Vec<RangeInclusive<char>> = Vec::new();
        for piece in pieces {
            match ranges.last_mut() {
                Some(last) if *piece.start() as u32 <= *last.end() as u32 + 1 => {
                    *last = *last.start()..=*last.end().max(piece.end());
                }
                _ => ranges.push(piece),
            }
        }
        let ascii_members = ranges.iter().cloned().flatten().take_while(char::is_ascii);
        let ascii = ascii_members.fold(0, |mask, member| mask | 1 << member as u32);
        Self { ranges, ascii }
    }

    #[inline]
    pub fn contains(&self, character: char) -> bool {
        if character.is_ascii() {
            return self.ascii >> character as u32 & 1 == 1;
        }
        let after = self.ranges.partition_point(|range| *range.start() <= character);
        after > 0 && character <= *self.ranges[after - 1].end()
    }

    /// At least 1 in a checked description.
    pub fn len(&self) -> usize {
        self.ranges.iter().map(width).sum()
    }

    /// The member at `index`, which is below [`Alphabet::len`].
    pub fn nth(&self, mut index: usize) -> char {
        for range in &self.ranges {
            match range.clone().nth(index) {
                Some(member) => return member,
                None => index -= width(range),
            }
        }
        unreachable!("an index beyond the alphabet")
    }

    /// The codes of its least and its greatest member.
    pub fn ends(&self) -> Interval {
        Interval::new(self.nth(0) as i128, self.nth(self.len() - 1) as i128)
    }

    /// The least member whose code is at least this.
    pub fn at_least(&self, code: i128) -> Option<char> {
        let range = self.ranges.iter().find(|range| *range.end() as i128 >= code)?;
        char::from_u32(code.max(*range.start() as i128) as u32)
    }

    pub fn iter(&self) -> impl Iterator<Item = char> + '_ {
        self.ranges.iter().cloned().flatten()
    }

    /// A string with spaces runs to the end of its line.
    pub fn has_space(&self) -> bool {
        self.contains(' ')
    }
}

fn width(range: &RangeInclusive<char>) -> usize {
    *range.end() as usize - *range.start() as usize + 1
}

impl std::fmt::Display for Alphabet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.ranges.iter().try_for_each(|range| match width(range) {
            ..=3 => write!(f, "{}", range.clone().collect::<String>()),
            _ => write!(f, "{}-{}", range.start(), range.end()),
        })
    }
}
