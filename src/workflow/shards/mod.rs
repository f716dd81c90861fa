//! Splitting a run among machines, and merging what they find.

mod join;
mod merge;

pub(super) use join::join;
pub(super) use merge::{Part, refuse_strangers};
pub use merge::{merge, replay};
