//! Searches for the valid input on which a solution is slowest.

mod results;

pub use results::Slowest;
