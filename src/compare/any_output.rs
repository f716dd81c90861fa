//! `several-answers`: any output, for a problem whose checker is yet to be written.

use super::plain_rule::PlainRule;

pub const RULE: PlainRule = PlainRule { name: "several-answers", compare: |_, _| Ok(()), exported_as: None };
