//! Typed events to terminal text, JSON, JUnit, annotations and HTML.

mod coverage;
pub mod doctor;
mod excerpt;
mod figures;
mod finding;
mod harmless;
mod json;
mod output;
mod single_run;
mod style;
mod table;
mod terminal;
pub mod testdata;
pub mod transfer;
mod validation;

pub use figures::counted;
pub use json::{print_json, print_json_error};
pub use output::{print, print_bytes, print_error, print_hint};
pub use single_run::print_single_run;
pub use terminal::{Terminal, Verbosity};
pub use validation::print_validations;
