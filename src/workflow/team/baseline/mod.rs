//! Verdicts and timings of an earlier run, as a regression check.

/// The baseline to compare with and the one to record, each if it is asked for.
#[derive(Default)]
pub struct Baselines {}
