//! What a built-in checker that takes no options consists of.

use super::explain::Mismatch;

#[derive(Debug)]
pub struct PlainRule {
    /// As `checker` names it.
    pub name: &'static str,
    /// It gets the answer and the output, which are never the same bytes.
    pub compare: fn(&[u8], &[u8]) -> Result<(), Mismatch>,
    /// `None` if the checker that `export` writes cannot do the same, so that such a problem cannot be exported.
    pub exported_as: Option<Unit>,
}

/// What the checker that `export` writes compares. The names are those in its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Tokens,
    Lines,
    TokensAndSpaces,
}

impl PartialEq for PlainRule {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
