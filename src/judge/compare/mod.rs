//! The built-in checkers.

mod explain;
mod lines;
#[cfg(test)]
mod tests;
mod tokens;

use crate::problem::Comparison;
use tokens::{Case, TokenRule};

/// The first difference between an output and the answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    pub message: String,
    /// The byte offset of the difference in the answer.
    pub expected_at: usize,
    /// The byte offset of the difference in the output.
    pub actual_at: usize,
}

pub fn compare(rule: &Comparison, expected: &[u8], actual: &[u8]) -> Result<(), Mismatch> {
    if expected == actual {
        return Ok(());
    }
    let plain = TokenRule::default();
    let by_tokens = |rule| tokens::compare(&rule, expected, actual);
    match *rule {
        Comparison::Exact => Err(lines::first_differing_byte(expected, actual)),
        Comparison::Lines => lines::compare(expected, actual),
        Comparison::Tokens => by_tokens(plain),
        Comparison::Caseless => by_tokens(TokenRule { case: Case::Ignored, ..plain }),
        Comparison::Float(tolerance) => {
            by_tokens(TokenRule { tolerance: tokens::widened(tolerance), ..plain })
        }
        Comparison::Icpc(flags) => by_tokens(TokenRule {
            case: if flags.case_sensitive { Case::Matters } else { Case::AsciiIgnored },
            same_spacing: flags.space_change_sensitive,
            tolerance: flags.tolerance,
        }),
    }
}
