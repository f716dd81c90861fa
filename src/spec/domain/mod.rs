//! What a field allows: whether a value is among it, and the nearest value that is.

mod field;
mod members;

pub use field::FieldFlaw;
pub use members::Members;

use super::{Domain, Env, EvalError, Expr, Filter, Interval, TooAmbiguous};

/// Why a text is not in its domain.
#[derive(Clone, Copy)]
pub enum TextFlaw {
    NotAChoice,
    /// At this index.
    Character(usize),
    Length,
    /// No text of its length that starts as it does, up to this index, obeys the string's rule.
    Rule(usize),
    NoMatch,
    TooAmbiguous,
}

impl Domain {
    /// The numbers that it allows at this point of the input or, for texts, their lengths.
    #[inline]
    pub fn members(&self, env: &Env) -> Result<Members<'_>, EvalError> {
        match self {
            Self::Range { bounds, filter } => Ok(Members::of(env.bounds(bounds)?.into(), *filter)),
            _ => self.members_by(|expr| env.number(expr).map(Interval::point)),
        }
    }

    /// All that it may allow, where `value` gives what each of its limits may be.
    pub fn members_by<E>(&self, value: impl Fn(&Expr) -> Result<Interval, E>) -> Result<Members<'_>, E> {
        let between =
            |bounds: &super::Bounds| Ok(Interval::new(value(&bounds.low)?.low, value(&bounds.high)?.high));
        let all = |range| Members::of(range, Filter::All);
        Ok(match self {
            Self::Range { bounds, filter: Filter::Step(_) } if value(&bounds.low)?.single().is_none() => {
                all(between(bounds)?)
            }
            Self::Range { bounds, filter } => Members::of(between(bounds)?, *filter),
            Self::Numbers(options) => Members::listed(options),
            Self::Ranges(ranges) => Members::union(ranges.iter().map(between).collect::<Result<_, E>>()?),
            Self::Texts(options) => {
                all(Interval::spanning(options.iter().map(|text| text.len() as i128))
                    .unwrap_or(Interval::EMPTY))
            }
            Self::String { length, alphabet, rule } => {
                let step = rule.map(|rule| rule.length_step(alphabet)).filter(|&step| step > 1);
                Members::of(Interval::NATURAL, step.map_or(Filter::All, Filter::Step))
                    .within(between(length)?)
            }
            Self::Pattern(pattern) => all(Interval::of_counts(pattern.lengths.0, pattern.lengths.1)),
            Self::Any => all(Interval::new(i128::MIN, i128::MAX)),
        })
    }

    /// Whether its values are spelled a character at a time, and may be empty.
    pub fn is_spelled(&self) -> bool {
        matches!(self, Self::String { .. } | Self::Pattern(_))
    }

    /// From the least character that a string or a pattern may have to the greatest.
    pub fn characters(&self) -> Option<Interval> {
        match self {
            Self::String { alphabet, .. } => Some(alphabet.ends()),
            Self::Pattern(pattern) => Some(pattern.root.characters()),
            _ => None,
        }
    }

    /// `lengths` are its members.
    pub fn text_flaw(&self, lengths: &Members, text: &[char]) -> Option<TextFlaw> {
        match self {
            Self::String { alphabet, rule, .. } => {
                if let Some(at) = text.iter().position(|&character| !alphabet.contains(character)) {
                    return Some(TextFlaw::Character(at));
                }
                if !lengths.contains(text.len() as i128) {
                    return Some(TextFlaw::Length);
                }
                let (rule, mut repaired) = (rule.as_ref()?, text.to_vec());
                rule.repair(alphabet, &mut repaired);
                text.iter().zip(repaired).position(|(&own, right)| own != right).map(TextFlaw::Rule)
            }
            Self::Pattern(pattern) => match pattern.matches(text) {
                Ok(matches) => (!matches).then_some(TextFlaw::NoMatch),
                Err(TooAmbiguous) => Some(TextFlaw::TooAmbiguous),
            },
            Self::Texts(options) => options
                .binary_search_by(|option| option[..].cmp(text))
                .is_err()
                .then_some(TextFlaw::NotAChoice),
            _ => None,
        }
    }

    /// Brings the characters of a string into its alphabet and under its rule. Its length stays.
    pub fn repair_text(&self, text: &mut [char]) {
        let Self::String { alphabet, rule, .. } = self else { return };
        for character in text.iter_mut().filter(|character| !alphabet.contains(**character)) {
            *character =
                alphabet.at_least(*character as i128).unwrap_or_else(|| alphabet.nth(alphabet.len() - 1));
        }
        rule.inspect(|rule| rule.repair(alphabet, text));
    }

    /// The least character of a string or a pattern whose code is at least this.
    pub fn character_from(&self, code: i128) -> Option<char> {
        match self {
            Self::String { alphabet, .. } => alphabet.at_least(code),
            Self::Pattern(pattern) => pattern.root.character_from(code),
            _ => None,
        }
    }

    /// Whether some text of this length starts so, given that each character is one that it may have.
    /// The work that this takes is added to `steps`.
    pub fn can_start(&self, start: &[char], length: usize, steps: &mut u64) -> bool {
        match self {
            Self::Pattern(pattern) => pattern.can_start(start, length, steps),
            Self::String { alphabet, rule: Some(rule), .. } if !start.is_empty() => {
                let mut text = start.to_vec();
                text.resize(length, alphabet.nth(0));
                rule.repair(alphabet, &mut text);
                *steps += length as u64 / 4;
                text.starts_with(start)
            }
            _ => true,
        }
    }
}
