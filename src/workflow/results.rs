//! The results of a run. This is the JSON that programs rely on: add to it, and change nothing.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Shard;
use crate::exec::{Mode, Run};
use crate::input::{Figure, LimitReach};
use crate::problem::{Expectation, Verdict};

pub const SCHEMA: u32 = 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    pub schema: u32,
    pub ok: bool,
    pub seed: u64,
    pub command: String,
    pub seconds: f64,
    pub interrupted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// How many shards it was merged from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shards: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<ErrorReport>,
    pub problems: Vec<ProblemResult>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ErrorReport {
    pub kind: String,
    pub message: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ProblemResult {
    pub id: String,
    pub title: Option<String>,
    /// The rule in force, or the program's name.
    pub checker: String,
    pub time_limit_ms: f64,
    pub memory_limit_kib: u64,
    /// In a shard: of the settings, the sources and the stored cases. Shards of one run agree on it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub fingerprint: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<ErrorReport>,
    pub warnings: Vec<String>,
    pub solutions: Vec<SolutionResult>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SolutionResult {
    pub path: String,
    pub verdict: Verdict,
    pub expected: String,
    pub ok: bool,
    /// Distinct generated inputs.
    pub cases: u64,
    pub stored_cases: u64,
    pub max_cpu_ms: f64,
    pub median_cpu_ms: f64,
    pub max_memory_kib: u64,
    pub counterexample: Option<Counterexample>,
    /// The compiler's words, what to install, or how the expectation was missed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    pub reference: bool,
    pub language: String,
    /// Of the source, the flags and the compiler.
    pub fingerprint: String,
    /// Of the source alone, so the same on every machine.
    pub source_fingerprint: String,
    /// The wall time that judging it took.
    pub seconds: f64,
    /// With the language's bonus.
    pub time_limit_ms: f64,
    pub memory_limit_kib: u64,
    /// Nothing was run: all was remembered from an earlier `check`.
    pub reused: bool,
    /// How many of `stored_cases` were remembered.
    pub reused_cases: u64,
    /// Interrupted before its end, so the verdict is only that of the cases so far.
    pub unfinished: bool,
    pub expectation: Expectation,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub group_expectations: BTreeMap<String, Expectation>,
    /// The first failure of each other kind.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_failures: Vec<Counterexample>,
    /// One for each stored case, in case order.
    pub runs: Vec<CaseRun>,
    pub search: Option<SearchSummary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<BaselineComparison>,
    /// Only from `slow`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slowest: Option<super::testdata::Slowest>,
}

/// What a baseline holds of a solution, and how this run departs from it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BaselineComparison {
    pub verdict: Verdict,
    /// The stored case that gave that verdict.
    pub case: Option<String>,
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseRun {
    pub case: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// `SKIPPED` where it was cut short, after the solution had shown its expected TLE.
    pub verdict: Verdict,
    #[serde(flatten)]
    pub cost: Cost,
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

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Counterexample {
    pub input: String,
    pub expected: Option<String>,
    pub actual: String,
    /// The stored case, if it is one.
    pub case: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    pub verdict: Verdict,
    /// The checker's words, the signal, or the limit.
    pub message: Option<String>,
    /// Byte offsets of the first difference in `expected` and in `actual`.
    pub difference: Option<(usize, usize)>,
    pub stderr: String,
    /// What the sanitizers saw.
    pub finding: Option<String>,
    pub non_deterministic: bool,
    /// Which generated case failed first, from 1.
    pub number: Option<u64>,
    pub tokens: usize,
    /// The size, in tokens, of the input that it was shrunk from.
    pub shrunk_from: Option<usize>,
    /// The case as it was generated, where nothing could tell whether the shrunk one is valid.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unshrunk: Option<Unshrunk>,
    pub notes: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dialogue: Vec<Utterance>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub figure: Option<Figure>,
    /// A folder with the whole input and outputs, when they are too long to show.
    pub files: Option<String>,
    /// Where it was stored as a regression case.
    pub saved: Option<String>,
    /// The command that repeats it, quoted for a shell.
    pub again: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unshrunk {
    pub input: String,
    pub expected: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Utterance {
    /// `solution` or `interactor`.
    pub from: String,
    pub text: String,
}

/// What a search covered.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SearchSummary {
    pub cases: u64,
    /// Those for which there was no answer, so that only a crash or a limit could show.
    pub unanswered: u64,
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

/// To the microsecond.
pub fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}
