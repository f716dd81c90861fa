//! How a solution departs from a baseline.

use serde::{Deserialize, Serialize};

use crate::problem::Verdict;

/// What a baseline holds of a solution, and how this run departs from it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BaselineComparison {
    pub verdict: Verdict,
    /// The stored case that gave that verdict.
    pub case: Option<String>,
    pub changes: Vec<BaselineChange>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BaselineChange {
    pub case: Option<String>,
    #[serde(flatten)]
    pub kind: ChangeKind,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ChangeKind {
    Verdict {
        before: Verdict,
        after: Verdict,
    },
    /// `machine_factor` is how many times slower this machine is than the baseline's.
    Slower {
        before_ms: f64,
        after_ms: f64,
        machine_factor: f64,
    },
}
