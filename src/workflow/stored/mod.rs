//! Runs a solution on stored cases.

mod answers;
mod check_reference;
mod run;
mod timeout_after_tle;

pub use run::CaseRecord;
pub use timeout_after_tle::{TimeoutAfterTle, cut_short};
