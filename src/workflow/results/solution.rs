//! What was observed of one solution. Its verdict and its totals are derived from that, and never stored.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::baseline::BaselineComparison;
use super::case_run::{CaseRun, Cost};
use super::counterexample::{Counterexample, UndefinedBehaviour};
use super::score::Scoring;
use super::search_summary::{Ending, SearchSummary};
use super::slowest::Slowest;
use crate::problem::{Expectation, Verdict};

#[derive(Clone, Debug)]
pub struct SolutionResult {
    pub path: String,
    pub reference: bool,
    pub expectation: Expectation,
    pub group_expectations: BTreeMap<String, Expectation>,
    pub scoring: Option<Scoring>,
    pub first_failure_decides: bool,
    /// The verdicts that `--look-for` puts first.
    pub look_for: Vec<Verdict>,
    pub build: BuildOutcome,
    /// Of the source alone, so the same on every machine.
    pub source_fingerprint: String,
    pub extent: Extent,
    /// The wall time that judging it took.
    pub seconds: f64,
    /// Nothing was run: all was remembered from an earlier `check`.
    pub reused: bool,
    /// How many of `runs` were remembered.
    pub reused_cases: u64,
    /// One for each stored case, in case order.
    pub runs: Vec<CaseRun>,
    /// Of a run on an input that is neither stored nor generated for it.
    pub replay_cost: Option<Cost>,
    pub search: Option<SearchSummary>,
    /// Every failure that was confirmed, in any order.
    pub found: Vec<Counterexample>,
    pub undefined_behaviour: Option<UndefinedBehaviour>,
    pub baseline: Option<BaselineComparison>,
    /// Only from `slow`.
    pub slowest: Option<Slowest>,
}

#[derive(Clone, Debug)]
pub enum BuildOutcome {
    Built(ProgramInfo),
    /// With the compiler's words.
    CompileError(String),
    /// It is no program, or its toolchain is missing. With the reason.
    Skipped(String),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ProgramInfo {
    pub language: String,
    /// Of the source, the flags and the compiler.
    pub fingerprint: String,
    /// With the language's bonus.
    pub time_limit_ms: f64,
    pub memory_limit_kib: u64,
    /// The user's other files that it was built from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub uses: Vec<String>,
}

/// How much of a solution's cases a result covers. Only the whole can tell that an expected failure never came.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// A shard's.
    Part,
    Interrupted,
}

/// What a search came to.
#[derive(Clone, Serialize, Deserialize)]
pub struct Searched {
    pub summary: SearchSummary,
    /// The first of each verdict.
    pub failures: Vec<Counterexample>,
    pub undefined_behaviour: Option<UndefinedBehaviour>,
}

impl SolutionResult {
    /// Before anything has run.
    pub fn new(path: String, build: BuildOutcome, extent: Extent) -> Self {
        Self {
            path,
            reference: false,
            expectation: Expectation::default(),
            group_expectations: BTreeMap::new(),
            scoring: None,
            first_failure_decides: false,
            look_for: Vec::new(),
            build,
            source_fingerprint: String::new(),
            extent,
            seconds: 0.0,
            reused: false,
            reused_cases: 0,
            runs: Vec::new(),
            replay_cost: None,
            search: None,
            found: Vec::new(),
            undefined_behaviour: None,
            baseline: None,
            slowest: None,
        }
    }

    pub fn add_search(&mut self, Searched { summary, failures, undefined_behaviour }: Searched) {
        if summary.ending == Ending::Interrupted {
            self.extent = Extent::Interrupted;
        }
        (self.search, self.undefined_behaviour) = (Some(summary), undefined_behaviour);
        self.found.extend(failures);
    }

    pub fn program(&self) -> Option<&ProgramInfo> {
        if let BuildOutcome::Built(program) = &self.build { Some(program) } else { None }
    }

    pub fn time_limit_ms(&self) -> f64 {
        self.program().map_or(0.0, |program| program.time_limit_ms)
    }

    pub fn is_skipped(&self) -> bool {
        matches!(self.build, BuildOutcome::Skipped(_))
    }

    pub fn is_unfinished(&self) -> bool {
        self.extent == Extent::Interrupted
    }

    pub fn expectation_in(&self, group: Option<&str>) -> &Expectation {
        group.and_then(|group| self.group_expectations.get(group)).unwrap_or(&self.expectation)
    }
}
