//! The harness on disk: its settings and solutions, and the reading and writing of users' files.

mod config;
mod document;
mod error;
pub mod fingerprint;
mod groups;
mod harness;
mod model;
mod output_file;
mod path_text;
mod paths;
mod resolve;
mod scoring;
mod settings;
mod solutions;
mod text;
mod units;
mod verdict;

pub use config::Config;
pub use error::ProblemError;
pub use harness::{HARNESS_FILE, Harness};
pub use model::{Checker, Convention, Group, Problem, SkippedSolution, Solution, Tool};
pub use output_file::{
    CSV_COLUMNS, FolderLock, OutputKind, StagedPath, append, check_output, copy_new, edit_as_asked,
    write_new, write_output,
};
pub use path_text::{relative_to, shown};
pub use paths::{
    case_order, files_under, is_clutter, is_compiled, is_problem_id, is_sample, located, natural_order,
};
pub use resolve::problem_of_flags;
pub use scoring::{Aggregation, CheckerPoints, Credit, ExpectedScore, Points, Subtask};
pub use settings::{OneTool, Placed, ProblemSettings, SETTING_FLAGS, Size, Time, Topic};
pub use text::{
    case_text, clean_case, is_utf16, read_case, read_raw, read_standard_input, read_stream, read_text,
};
pub use units::{parse_count, parse_duration, parse_size};
pub use verdict::{Expectation, PARTIAL_FOLDER, VERDICT_FOLDERS, Verdict};
