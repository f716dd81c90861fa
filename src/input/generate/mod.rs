//! Generates and mutates inputs, and chooses which to try next.
//!
//! A recipe names structures, `shapes` makes them as proposals, and `build` walks the description and takes
//! each proposal as far as the constraints allow. So a new structure can never make an invalid input.

mod build;
mod ceiling;
mod context;
mod edge_cases;
mod explorer;
mod features;
mod feedback;
mod generator;
mod mutate;
mod plan;
mod recipe;
mod shapes;
mod source_constants;
#[cfg(test)]
mod tests;
mod time_shares;

pub use ceiling::{Measure, Overload};
pub use explorer::{Explorer, small_plans};
pub use generator::{GenerateError, Generator};
pub use plan::Plan;
pub use source_constants::SourceConstants;
pub use time_shares::{Spending, Stratum};
