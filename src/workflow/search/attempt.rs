//! What became of one request for an input.

use crate::workflow::source::ValidInput;

pub enum Attempt<Outcome> {
    /// It was run before, or is another shard's.
    Repeat,
    Invalid,
    Ran(ValidInput, Outcome),
}
