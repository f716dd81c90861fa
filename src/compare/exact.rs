//! `exact`: the same bytes.

use super::explain::{self, Mismatch};
use super::lines;
use super::plain_rule::{PlainRule, Unit};

pub const RULE: PlainRule = PlainRule { name: "exact", compare, exported_as: Some(Unit::TokensAndSpaces) };

fn compare(expected: &[u8], actual: &[u8]) -> Result<(), Mismatch> {
    let at = explain::shared_prefix(expected, actual);
    Err(match (lines::RULE.compare)(expected, actual) {
        Err(visible) if explain::line_of(actual, visible.actual_at) == explain::line_of(actual, at) => {
            Mismatch { expected_at: at, actual_at: at, ..visible }
        }
        _ => explain::bytes_differ(expected, at, actual, at),
    })
}
