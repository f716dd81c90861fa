//! A failure of the set-up, as results hold it.

use serde::{Deserialize, Serialize};

use super::counterexample::DialogueTurn;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ErrorReport {
    pub kind: ErrorKind,
    pub message: String,
    /// The rest is what the reference, a checker or an interactor was at work on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub solution: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dialogue: Vec<DialogueTurn>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ErrorKind {
    Interrupted,
    Usage,
    Configuration,
    Description,
    Reference,
    Toolchain,
    Checker,
    Interactor,
    Validator,
    Generator,
    Package,
    Merge,
    Slurm,
    System,
}

impl ErrorReport {
    pub fn new(kind: ErrorKind, message: String) -> Self {
        Self { kind, message, solution: None, input: None, output: None, dialogue: Vec::new() }
    }
}
