//! The harness on disk: its settings, solutions and cases.

mod atomic;
mod cases;
mod comparison;
mod document;
mod error;
mod harness;
mod model;
mod paths;
mod settings;
mod solutions;
mod text;
mod units;
mod verdict;

pub use atomic::{write_atomically, write_new};
pub use cases::{StoredCase, case_order, find_cases, pair_cases};
pub use comparison::{Comparison, IcpcFlags, Tolerance};
pub use error::ProblemError;
pub use harness::{HARNESS_FILE, Harness};
pub use model::{Checker, Convention, Group, Problem, Solution, Tool};
pub use paths::{
    files_under, is_clutter, is_compiled, is_problem_id, located, natural_order, relative_to, shown,
};
pub use text::{clean_case, is_utf16, read_case, read_raw, read_standard_input, read_text};
pub use units::{parse_count, parse_duration, parse_size};
pub use verdict::{Expectation, VERDICT_FOLDERS, Verdict};
