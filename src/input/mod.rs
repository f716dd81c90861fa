//! The value tree: generate, mutate, read, write and enumerate.

mod analysis;
#[cfg(test)]
pub mod conformance;
mod cursor;
mod draft;
mod enumerate;
mod figure;
pub mod generate;
mod graph;
pub mod interval;
mod limits_reached;
mod order;
mod read;
pub mod rng;
mod value;
mod write;

pub use cursor::{Cursor, Tokens};
pub use draft::{draft, is_drafted};
pub use enumerate::*;
pub use figure::*;
pub use graph::Components;
pub use limits_reached::*;
pub use read::{ReadError, read, satisfies, validate, values_of};
pub use value::Input;
pub use write::{text_of, token_count, write};

/// Each opening bracket, with the one that closes it.
pub const BRACKETS: [[char; 2]; 4] = [['(', ')'], ['[', ']'], ['{', '}'], ['<', '>']];
