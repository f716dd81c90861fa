//! The built-in checkers: their names, and how they compare an output with the answer.

mod any_output;
mod comparison;
mod exact;
mod explain;
mod lines;
mod plain_rule;
mod rules;
mod suggest;
#[cfg(test)]
mod tests;
mod tokens;

pub use any_output::RULE as ANY_OUTPUT;
pub use comparison::{Comparison, IcpcFlags, compare};
pub use explain::Mismatch;
pub use plain_rule::Unit;
pub use suggest::{has_real_numbers, suggest_checker};
pub use tokens::{Tolerance, tokens};
