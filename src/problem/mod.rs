//! The harness on disk: its settings, solutions and cases.

mod comparison;

pub use comparison::{Comparison, IcpcFlags, Tolerance};
