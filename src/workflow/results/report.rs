//! The result of a whole run, and of each problem in it.

use serde::{Deserialize, Serialize};

use super::error_report::{ErrorKind, ErrorReport};
use super::solution::SolutionResult;
use crate::workflow::shard::Shard;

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
    /// The `config.toml` that was used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub personal_settings: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// How many shards it was merged from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shards: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<ErrorReport>,
    pub problems: Vec<ProblemResult>,
    /// From a `check` of the whole harness.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub library: Vec<LibraryFile>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LibraryFile {
    pub path: String,
    /// The ids of problems.
    pub verified_by: Vec<String>,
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

impl Report {
    pub fn solutions(&self) -> impl Iterator<Item = &SolutionResult> {
        self.problems.iter().flat_map(|problem| &problem.solutions)
    }

    /// Sets `error` and `ok` from the problems.
    pub fn aggregate(&mut self) {
        self.error =
            self.error.take().or_else(|| self.problems.iter().find_map(|problem| problem.error.clone()));
        self.ok = self.error.is_none() && !self.interrupted && self.solutions().all(SolutionResult::is_ok);
    }

    /// Keeps the results, and makes the run one that did not answer its question.
    pub fn fail(&mut self, error: ErrorReport) {
        self.interrupted |= error.kind == ErrorKind::Interrupted;
        (self.error, self.ok) = (Some(error), false);
    }

    /// Makes it an error that any solution was skipped, or that all but the references were.
    pub(in crate::workflow) fn refuse_skips(&mut self, any: bool) {
        let is_judged = |solution: &SolutionResult| !solution.reference && !solution.is_skipped();
        // Another shard may have the solutions that can be judged.
        let all = self.shard.is_none() && !self.solutions().any(is_judged);
        let message =
            self.solutions().find(|solution| solution.is_skipped()).filter(|_| any || all).map(|solution| {
                format!("{} could not be judged: {}", solution.path, solution.message().unwrap_or_default())
            });
        self.error =
            self.error.take().or(message.map(|message| ErrorReport::new(ErrorKind::Toolchain, message)));
    }
}
