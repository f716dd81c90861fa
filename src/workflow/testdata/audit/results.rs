//! The results of `audit`. This is JSON that programs rely on.

use serde::Serialize;

use crate::input::LimitReach;
use crate::workflow::testdata::{Change, MutationScore, SolutionOnSet};
use crate::workflow::{AnswerCount, Counterexample};

#[derive(Default, Serialize)]
pub struct Audit {
    pub cases: usize,
    /// What is proved to be wrong with the set.
    pub holes: Vec<Hole>,
    /// Each list is of cases with one input.
    pub duplicates: Vec<Vec<String>>,
    /// Those with an end that a valid input is known to reach, and no case does.
    pub missed_limits: Vec<LimitReach>,
    /// The commonest.
    pub answers: Vec<AnswerCount>,
    pub answered_cases: u64,
    /// Whether nearly all cases have one answer.
    pub skewed: bool,
    pub solutions: Vec<SolutionOnSet>,
    pub margin: Option<Margin>,
    pub mutants: MutationScore,
    /// The mutants that nothing tells from the reference.
    pub not_told_apart: Vec<Change>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum HoleKind {
    InvalidInput,
    /// The reference does not give the stored answer.
    WrongAnswer,
    AcceptedSolutionFails,
    /// A program that always prints one answer passes.
    OneAnswer,
    WrongSolutionPasses,
    /// It gets fewer points than it is expected to.
    ScoresTooLittle,
    MutantSurvives,
    /// The checker accepts an empty output or junk.
    LenientChecker,
}

#[derive(Serialize)]
pub struct Hole {
    pub kind: HoleKind,
    /// The file that it is about.
    pub path: String,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mutant: Option<Change>,
    /// An input that would close it.
    pub counterexample: Option<Counterexample>,
    /// Whether `--fix` has stored that input.
    pub fixed: bool,
}

/// How well a time limit can part the solutions. The times allow for each language's bonus.
#[derive(Serialize)]
pub struct Margin {
    pub time_limit_ms: f64,
    pub slowest_accepted: Timing,
    /// Of those that are expected to be too slow, the one whose worst case is the fastest.
    pub fastest_too_slow: Option<Timing>,
    /// `None` if no limit parts them.
    pub suggested_limit_ms: Option<f64>,
}

#[derive(Serialize)]
pub struct Timing {
    pub path: String,
    pub cpu_ms: f64,
    /// Whether the run was cut off, so that the time is only a lower bound.
    pub at_least: bool,
}

impl Hole {
    pub fn new(kind: HoleKind, path: String, message: String) -> Self {
        Self { kind, path, message, mutant: None, counterexample: None, fixed: false }
    }
}

impl Audit {
    pub fn is_ok(&self) -> bool {
        self.holes.iter().all(|hole| hole.fixed)
    }
}
