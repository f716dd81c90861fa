//! Verdicts, and which of them a solution is expected to get.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Verdict {
    #[default]
    #[serde(rename = "AC")]
    Accepted,
    #[serde(rename = "WA")]
    WrongAnswer,
    #[serde(rename = "TLE")]
    TimeLimit,
    #[serde(rename = "MLE")]
    MemoryLimit,
    #[serde(rename = "OLE")]
    OutputLimit,
    #[serde(rename = "RE", alias = "RTE")]
    RunTimeError,
    #[serde(rename = "CE")]
    CompileError,
    #[serde(rename = "SKIPPED")]
    Skipped,
}

impl Verdict {
    /// The ways in which a program that builds can fail.
    pub const RUN_FAILURES: [Self; 5] =
        [Self::WrongAnswer, Self::TimeLimit, Self::MemoryLimit, Self::OutputLimit, Self::RunTimeError];

    pub fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::RunTimeError => "RE",
            Self::CompileError => "CE",
            Self::Skipped => "SKIPPED",
        }
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::WrongAnswer => "wrong answer",
            Self::TimeLimit => "time limit exceeded",
            Self::MemoryLimit => "memory limit exceeded",
            Self::OutputLimit => "output limit exceeded",
            Self::RunTimeError => "run-time error",
            Self::CompileError => "compile error",
            Self::Skipped => "skipped",
        }
    }

    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::Skipped)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

pub const PARTIAL_FOLDER: &str = "partially_accepted";

/// The folders under `solutions/<id>/` that name one verdict. `rejected` and [`PARTIAL_FOLDER`] are the only others.
pub const VERDICT_FOLDERS: [(&str, Verdict); 7] = [
    ("accepted", Verdict::Accepted),
    ("wrong_answer", Verdict::WrongAnswer),
    ("time_limit_exceeded", Verdict::TimeLimit),
    ("memory_limit_exceeded", Verdict::MemoryLimit),
    ("output_limit_exceeded", Verdict::OutputLimit),
    ("run_time_error", Verdict::RunTimeError),
    ("compile_error", Verdict::CompileError),
];

/// One of `expect` must occur, and nothing outside the two lists but AC.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Expectation {
    pub expect: Vec<Verdict>,
    pub allow: Vec<Verdict>,
}

impl Default for Expectation {
    fn default() -> Self {
        Self::only(Verdict::Accepted)
    }
}

impl Expectation {
    pub fn only(verdict: Verdict) -> Self {
        Self { expect: vec![verdict], allow: Vec::new() }
    }

    /// To fail in any way.
    pub fn rejected() -> Self {
        Self { expect: [&Verdict::RUN_FAILURES[..], &[Verdict::CompileError]].concat(), allow: Vec::new() }
    }

    /// To fail or not in any way, since its score is what counts.
    pub fn partial() -> Self {
        Self { expect: vec![Verdict::Accepted], allow: Verdict::RUN_FAILURES.to_vec() }
    }

    pub fn of_folder(name: &str) -> Option<Self> {
        match name {
            "rejected" => Some(Self::rejected()),
            PARTIAL_FOLDER => Some(Self::partial()),
            _ => VERDICT_FOLDERS
                .iter()
                .find(|(folder, _)| *folder == name)
                .map(|&(_, verdict)| Self::only(verdict)),
        }
    }

    pub fn must_fail(&self) -> bool {
        !self.expect.is_empty() && !self.expect.contains(&Verdict::Accepted)
    }

    /// Whether it must pass every case that it runs on.
    pub fn must_pass(&self) -> bool {
        !self.expect.iter().chain(&self.allow).any(|verdict| verdict.is_failure())
    }

    pub fn expects(&self, verdict: Verdict) -> bool {
        self.expect.contains(&verdict)
    }

    pub fn permits(&self, verdict: Verdict) -> bool {
        !verdict.is_failure() || self.expects(verdict) || self.allow.contains(&verdict)
    }

    /// A failure that neither meets this expectation nor breaks it, so that testing goes on.
    pub fn passes_over(&self, verdict: Verdict) -> bool {
        self.permits(verdict) && !(self.must_fail() && self.expects(verdict))
    }

    /// The one word for it: a verdict's code, `PARTIAL`, or `REJECTED` where several failures would do.
    pub fn label(&self) -> &'static str {
        match self.expect[..] {
            _ if *self == Self::partial() => "PARTIAL",
            _ if !self.must_fail() => Verdict::Accepted.code(),
            [verdict] => verdict.code(),
            // The ICPC format's run-time error.
            [Verdict::RunTimeError, Verdict::MemoryLimit, Verdict::OutputLimit] => {
                Verdict::RunTimeError.code()
            }
            _ => "REJECTED",
        }
    }
}
