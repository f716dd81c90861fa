//! What became of one request for an input.

use crate::workflow::source::ValidInput;

#[expect(clippy::large_enum_variant, reason = "nearly every attempt is the large variant")]
pub enum Attempt<Outcome> {
    /// It was run before, or is another shard's.
    Repeat,
    Invalid,
    Ran(ValidInput, Outcome),
}
