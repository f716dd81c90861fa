//! Problems into and out of the harness: `import`, `export`, `init` and `listen`.

mod export;
mod import;
mod materialize;
mod measure;
mod start;

use serde::Serialize;

pub use export::export;
pub use import::import;
pub use start::{init, receive};

use super::SetupError;
use crate::exec::ByteSize;
pub use crate::package::{COMPANION_PORTS, Format, Listener, Omission, Target};
use crate::package::{PackageError, Settings};

/// What the user says of a problem on the command line, which comes before what a package says.
#[derive(Default)]
pub struct Overrides {
    pub id: Option<String>,
    pub time_limit: Option<std::time::Duration>,
    pub memory_limit: Option<ByteSize>,
    pub output_limit: Option<ByteSize>,
    pub description: Option<String>,
    pub checker: Option<String>,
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
    pub stored_cases: usize,
    pub solutions: Vec<ArrivedSolution>,
    pub notes: Vec<String>,
    pub omitted: Vec<Omission>,
}

#[derive(Serialize)]
pub struct ArrivedSolution {
    pub path: String,
    /// Its name in the package.
    pub from: Option<String>,
    pub expected: &'static str,
    pub reference: bool,
}

/// A package that has been written. This is its JSON.
#[derive(Serialize)]
pub struct Departure {
    pub id: String,
    pub format: Target,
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

impl Overrides {
    fn apply_to(&self, settings: &mut Settings) {
        self.time_limit.into_iter().for_each(|time| settings.set_time("time_limit", time));
        self.memory_limit.into_iter().for_each(|size| settings.set_size("memory_limit", size));
        self.output_limit.into_iter().for_each(|size| settings.set_size("output_limit", size));
        self.checker.iter().for_each(|rule| settings.set("checker", rule));
        self.description.iter().for_each(|text| settings.set_description(text));
    }
}

impl From<PackageError> for SetupError {
    fn from(error: PackageError) -> Self {
        match error {
            PackageError::Problem(error) => error.into(),
            faulty => Self::Tool { role: "package", message: faulty.to_string() },
        }
    }
}
