//! Problems into and out of the harness: `import`, `export`, `init` and `listen`.

mod derive_time_limit;
mod export;
mod generate_tests;
mod import;
mod init;
mod measure_scores;
mod package_statement;

use serde::Serialize;

pub use export::export;
pub use import::import;
pub use init::{add_from_browser, init};

use super::SetupError;
use crate::package::PackageError;
pub use crate::package::{
    COMPANION_PORTS, Contents, EXPORT_FORMATS, ExportFormat, Format, Listener, Omission,
};
use crate::problem::ProblemSettings;

/// What the user says of a problem on the command line, which comes before what a package says.
#[derive(Default)]
pub struct Overrides {
    pub id: Option<String>,
    pub settings: ProblemSettings,
    /// Whether none of the package's programs may be run.
    pub no_run: bool,
}

/// A problem that has come into the harness. This is its JSON.
#[derive(Serialize)]
pub struct AddedProblem {
    pub id: String,
    pub title: Option<String>,
    /// None for `init`.
    pub format: Option<Format>,
    pub time_limit_ms: f64,
    pub memory_limit_kib: u64,
    pub checker: String,
    pub interactor: Option<String>,
    pub validators: Vec<String>,
    pub generators: Vec<String>,
    pub description: Option<String>,
    /// Whether the description was drafted from the samples just now.
    pub drafted: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub subtasks: Vec<crate::problem::Subtask>,
    pub stored_cases: usize,
    pub solutions: Vec<AddedSolution>,
    pub notes: Vec<String>,
    pub omitted: Vec<Omission>,
}

#[derive(Serialize)]
pub struct AddedSolution {
    pub path: String,
    /// Its name in the package.
    pub from: Option<String>,
    pub expected: &'static str,
    pub reference: bool,
}

/// A package that has been written. This is its JSON.
#[derive(Serialize)]
pub struct ExportedProblem {
    pub id: String,
    pub format: &'static str,
    pub path: String,
    pub cases: usize,
    /// How many of the cases were generated for the package alone.
    pub generated_cases: usize,
    /// Those that the other tool will see.
    pub solutions: usize,
    pub omitted: Vec<Omission>,
    /// The other tool's command that tries it, run in the package's folder.
    pub command: Vec<String>,
}

impl From<PackageError> for SetupError {
    fn from(error: PackageError) -> Self {
        match error {
            PackageError::Problem(error) => error.into(),
            faulty => Self::Package(faulty.to_string()),
        }
    }
}
