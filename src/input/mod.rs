//! The value tree: generate, mutate, read, write and enumerate.

#[cfg(test)]
pub mod conformance;
mod cursor;
mod graph;
mod order;
mod read;
pub mod search;
mod value;
mod write;

pub use cursor::{Cursor, Tokens};
pub use graph::{Components, Edge, edges};
pub use order::RoundKeys;
pub use read::{ReadError, read, satisfies, validate, values_of};
pub use value::Input;
pub use write::{text_of, token_count, write};
