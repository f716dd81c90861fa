//! What a search covered, and whether its pass means anything.

use serde::{Deserialize, Serialize};

use super::case_run::Cost;
use crate::exec::Mode;
use crate::input::LimitReach;

/// A pass on fewer inputs is inconclusive, unless there are no others.
pub const LEAST_COMPARED: u64 = 100;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SearchSummary {
    pub cases: u64,
    /// Those for which there was no answer, so that only a crash or a limit could show.
    pub unanswered: u64,
    /// Those on which the output was compared with an answer, or judged by a program.
    pub compared: u64,
    /// How many inputs a checked build ran on besides.
    pub checked: u64,
    pub seconds: f64,
    pub ending: Ending,
    pub mode: Option<Mode>,
    pub least_tokens: usize,
    pub greatest_tokens: usize,
    pub limits: Vec<LimitReach>,
    /// The commonest answers, cut short.
    pub answers: Vec<AnswerCount>,
    /// Counted up to a few thousand.
    pub distinct_answers: usize,
    /// Evenly spaced, from the least CPU time to the greatest.
    pub cpu_quantiles_ms: Vec<f64>,
    /// The greatest time and memory at each size of input.
    pub costs: Vec<Cost>,
    pub warnings: Vec<String>,
    pub doubts: Vec<Doubt>,
    /// The cases of each subtask, where each had a search of its own.
    #[serde(skip_serializing_if = "std::collections::BTreeMap::is_empty")]
    pub subtasks: std::collections::BTreeMap<String, u64>,
    /// How the time was shared out, in a search that `--time` alone bounds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub largest_inputs: Option<LargestInputs>,
}

/// The largest inputs that the reference can answer.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct LargestInputs {
    /// Their part of the workers' time.
    pub share: f64,
    pub first_at_seconds: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// It ran as many cases as it was asked to.
    #[default]
    Cases,
    Time,
    Refuted,
    /// Every valid input was run.
    Exhausted,
    /// No new input could be had.
    GaveUp,
    Interrupted,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AnswerCount {
    pub answer: String,
    pub count: u64,
}

/// A reason why a pass is inconclusive.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Doubt {
    pub kind: DoubtKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DoubtKind {
    FewCompared,
    NoLargeInput,
    DegenerateInputs,
    OneAnswer,
    LenientChecker,
    OwnReference,
    GuessedLimits,
}

impl AnswerCount {
    pub fn new(answer: &[u8], count: u64) -> Self {
        const EXCERPT_BYTES: usize = 40;
        let start = String::from_utf8_lossy(&answer[..answer.len().min(EXCERPT_BYTES)]);
        let more = if answer.len() > EXCERPT_BYTES { "…" } else { "" };
        Self { answer: start.split_whitespace().collect::<Vec<_>>().join(" ") + more, count }
    }
}

impl SearchSummary {
    pub fn is_conclusive(&self) -> bool {
        self.doubts.is_empty() && self.ending != Ending::Interrupted
    }

    /// The reasons for doubt, then the other warnings.
    pub fn all_warnings(&self) -> impl Iterator<Item = &String> {
        self.doubts.iter().map(|doubt| &doubt.message).chain(&self.warnings)
    }
}
