//! Slots: each name, count and choice of a description has one, and an input has a column for each.

use super::Span;

/// The number of a column.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot(pub usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Tokens of the input.
    Value,
    /// The length of each array, or the rounds of each `repeat`, whether the input states it or not.
    Count,
    /// The alternative that each `one of` took, from 0; for an `if`, 0 is `then` and 1 is `else`.
    Choice,
    /// A `let` or an index. Its column is filled while evaluating, and is empty in a finished input.
    Derived,
    /// A `var` with one value, the last in its column. The column is empty in a finished input.
    Running,
    /// A `var` that is a list. The evaluator holds its items, and its column stays empty.
    List,
}

#[derive(Debug, Clone)]
pub struct SlotInfo {
    pub name: String,
    pub role: Role,
    pub kind: Kind,
    /// Where it is declared.
    pub span: Span,
    /// For a name that several branches declare: their slots, whose values this one collects.
    pub merged_from: Vec<Slot>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Counted in units of 10^-decimals.
    Number {
        decimals: u32,
    },
    /// Held as 0 or 1.
    Truth,
    Text,
}

impl Kind {
    pub const INTEGER: Self = Self::Number { decimals: 0 };

    pub fn decimals(self) -> u32 {
        match self {
            Self::Number { decimals } => decimals,
            Self::Truth | Self::Text => 0,
        }
    }
}
