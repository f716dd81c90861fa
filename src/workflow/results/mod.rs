//! The results of a run. Their JSON is what programs rely on: add to it, and change nothing.

mod baseline;
mod case_run;
mod counterexample;
mod error_report;
mod json;
mod report;
mod score;
mod search_summary;
mod slowest;
mod solution;
mod solution_score;
mod totals;
mod verdict;

pub use baseline::{BaselineChange, BaselineComparison, ChangeKind};
pub use case_run::{CaseRun, Cost, RunOutcome, milliseconds};
pub use counterexample::{
    Counterexample, DialogueTurn, SHOWN_COLUMNS, SHOWN_LINES, UndefinedBehaviour, Unshrunk, lossy,
};
pub use error_report::{ErrorKind, ErrorReport};
pub use report::{LibraryFile, ProblemResult, Report, SCHEMA};
pub use score::{GroupScore, Scoring, score_of};
pub use search_summary::{
    AnswerCount, Doubt, DoubtKind, Ending, LEAST_COMPARED, LargestInputs, SearchSummary,
};
pub use slowest::{GrowthStep, Slowest};
pub use solution::{BuildOutcome, Extent, ProgramInfo, Searched, SolutionResult};
