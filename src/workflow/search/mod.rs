//! The one search loop. It makes inputs, tries them on all workers, and reports them to an objective.
//!
//! The objectives are a failure and undefined behaviour (`refutation`), a slow run (`testdata/slow`) and a pool of
//! cases (`testdata/pool`).

mod attempt;
mod clock;
mod exploration;
mod objective;
mod pipeline;
mod scheduler;

pub use attempt::Attempt;
pub use clock::SearchClock;
pub use exploration::{Exploration, ExplorationSettings};
pub use objective::{Next, Objective, RunControl, Trial};
pub use pipeline::SearchLoop;
