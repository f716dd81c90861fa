//! The built-in checkers that take no options.

use super::plain_rule::PlainRule;

pub const PLAIN_RULES: &[PlainRule] = &[super::lines::RULE, super::exact::RULE, super::any_output::RULE];
