//! Generates and mutates inputs, and chooses which to try next.
//!
//! A recipe names structures, `shapes` makes them as wishes, and `build` walks the description and grants
//! each wish as far as the `rules` allow. So a new structure can never make an invalid input.

#![allow(dead_code, unused_imports)]

mod build;
mod ceiling;
mod explorer;
mod feedback;
mod generator;
mod hints;
mod landmarks;
mod mutate;
mod plan;
mod recipe;
mod rng;
mod rules;
mod shapes;
#[cfg(test)]
mod tests;
mod time_shares;
mod traits;

pub use ceiling::{Measure, Overload};
pub use explorer::Explorer;
pub use generator::{GenerateError, Generator};
pub use hints::Hints;
pub use plan::Plan;
pub use time_shares::{Spending, Stratum};
