//! The value tree: generate, mutate, read, write and enumerate.

mod analysis;
#[cfg(test)]
pub mod conformance;

mod draft;
mod enumerate;
mod figure;
pub mod generate;
mod limits_reached;
mod read;
mod replay;
pub mod rng;
mod value;
mod write;

pub use draft::{draft, is_drafted};
pub use enumerate::*;
pub use figure::*;

pub use limits_reached::*;
pub use read::{ReadError, read, satisfies, validate, values_of};
pub use value::Input;
pub use write::{text_of, token_count, write};
