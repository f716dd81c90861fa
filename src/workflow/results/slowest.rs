//! What `slow` adds to a solution's result.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Slowest {
    /// The input's structure, such as `max-path`.
    pub purpose: String,
    pub cpu_ms: f64,
    /// Whether the run was ended at the time limit.
    pub over_limit: bool,
    pub input_bytes: u64,
    /// The file that holds the input.
    pub saved: Option<String>,
    /// What the sizes in `growth` count: `tokens`, or the name of a number in the input.
    pub measure: String,
    /// The same structure, from small to large.
    pub growth: Vec<GrowthStep>,
    /// The time grows about as the size to this power.
    pub exponent: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct GrowthStep {
    pub size: u64,
    pub cpu_ms: f64,
    pub over_limit: bool,
}
