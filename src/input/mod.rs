//! The value tree: generate, mutate, read, write and enumerate.

mod analysis;
#[cfg(test)]
pub mod conformance;

mod draft;
mod enumerate;
mod figure;
pub mod generate;
mod learn;
mod limits_reached;
mod multitest;
mod read;
mod remarks;
mod replay;
pub mod rng;
mod value;
mod write;

pub use draft::{draft, guessed_alphabet, is_drafted, quick_draft, quoted, round_above};
pub use enumerate::*;
pub use figure::*;

pub use learn::{Learnt, Questions, learn};
pub use limits_reached::*;
pub use multitest::{Multitest, Tests};
pub use read::{ReadError, read, satisfies, validate, values_of};
pub use remarks::{guesses_in, unread_in, with_remarks};
pub use value::Input;
pub use write::{text_of, token_count, write};
