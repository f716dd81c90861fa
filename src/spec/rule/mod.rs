//! Words that narrow a domain, as `prime` narrows a range and `balanced` a string.
//!
//! A new one is a file here and an entry in one of the two tables. Validating, generating, enumerating,
//! shrinking and the exported validator know it only through its trait.

mod balanced;
mod prime;

use std::fmt::Debug;

use super::Alphabet;

/// The parser takes these after a range.
pub const NUMBER_RULES: &[&dyn NumberRule] = &[&prime::Prime];
/// The parser takes these after a `string`.
pub const STRING_RULES: &[&dyn StringRule] = &[&balanced::Balanced];

/// Each opening bracket, with the one that closes it.
pub const BRACKETS: [[char; 2]; 4] = [['(', ')'], ['[', ']'], ['{', '}'], ['<', '>']];

/// A set of integers whose members lie close together, so that the nearest is found by trying each.
pub trait NumberRule: Debug + Sync {
    fn word(&self) -> &'static str;

    /// No member lies outside these ends, and a range may not end above them.
    fn ends(&self) -> (i128, i128);

    fn contains(&self, number: i128) -> bool;

    /// A C++ function from `Int` to `bool` that does what [`NumberRule::contains`] does.
    fn cpp(&self) -> &'static str;
}

pub trait StringRule: Debug + Sync {
    fn word(&self) -> &'static str;

    /// What to write instead, if the rule means nothing for these characters.
    fn objection(&self, alphabet: &Alphabet) -> Option<&'static str>;

    /// The lengths that it allows are the multiples of this.
    fn length_step(&self, alphabet: &Alphabet) -> i128;

    /// Makes a text of such a length obey. It keeps the longest start that some such text has, so a text
    /// obeys just if this leaves it as it is.
    fn repair(&self, alphabet: &Alphabet, text: &mut [char]);

    /// A C++ function from an `Alphabet` and a `Text` to whether the text obeys.
    fn cpp(&self) -> &'static str;
}
