//! One run on a stored case, and what a run costs.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::exec::Run;
use crate::problem::{Credit, Verdict};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseRun {
    pub case: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// Those that the case lies in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub subtasks: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub credit: Option<Credit>,
    #[serde(rename = "verdict")]
    pub outcome: RunOutcome,
    #[serde(flatten)]
    pub cost: Cost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RunOutcome {
    /// It was stopped early, after the solution had shown its expected TLE.
    #[serde(rename = "SKIPPED")]
    CutShort,
    #[serde(untagged)]
    Judged(Verdict),
}

impl RunOutcome {
    pub fn verdict(self) -> Option<Verdict> {
        if let Self::Judged(verdict) = self { Some(verdict) } else { None }
    }

    pub fn failure(self) -> Option<Verdict> {
        self.verdict().filter(|verdict| verdict.is_failure())
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Cost {
    pub input_bytes: u64,
    pub cpu_ms: f64,
    pub memory_kib: u64,
}

impl Cost {
    pub fn of(input: &[u8], run: &Run) -> Self {
        Self {
            input_bytes: input.len() as u64,
            cpu_ms: milliseconds(run.cpu),
            memory_kib: run.memory.0 >> 10,
        }
    }
}

/// To the microsecond.
pub fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}
