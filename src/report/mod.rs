//! Typed events to terminal text, JSON, JUnit, annotations and HTML.

mod csv;
pub mod doctor;
mod escape;
mod excerpt;
mod failure_text;
mod github;
mod html;
mod json;
mod junit;
mod numbers;
mod output;
mod progress;
mod scores;
mod search_summary;
mod single_run;
mod style;
mod table;
mod terminal;
pub mod testdata;
pub mod transfer;
mod validation;
mod wording;

pub use csv::csv;
pub use github::{annotations, is_github_actions, step_summary};
pub use html::html;
pub use json::{print_json, print_json_error};
pub use junit::junit;
pub use numbers::counted;
pub use output::{print_bytes, print_bytes_aside, print_error, print_hint};
pub use single_run::print_single_run;
pub use terminal::{OutdatedTest, Terminal, Verbosity};
pub use validation::print_validations;
