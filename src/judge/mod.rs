//! Runs to verdicts.

mod compare;

pub use compare::{Mismatch, compare};
