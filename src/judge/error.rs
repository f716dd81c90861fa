//! Failures of the set-up, which travel apart from a solution's own.

use std::fmt;

use crate::exec::{ExecError, Side};

#[derive(Debug, thiserror::Error)]
pub enum JudgeError {
    #[error(transparent)]
    Exec(#[from] ExecError),
    #[error(transparent)]
    Tool(Box<ToolError>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolRole {
    Checker,
    Interactor,
    Validator,
    Generator,
}

/// A checker, interactor, validator or generator did not do its job.
#[derive(Clone, Debug, thiserror::Error)]
#[error("the {role} {name} {complaint}")]
pub struct ToolError {
    pub role: ToolRole,
    pub name: String,
    /// It completes the sentence, as in "failed: exit status 3".
    pub complaint: String,
    pub case: Option<FatalCase>,
}

/// What a checker or an interactor was judging when it failed.
#[derive(Clone, Debug)]
pub struct FatalCase {
    pub solution: String,
    pub input: Vec<u8>,
    pub output: Option<Vec<u8>>,
    pub dialogue: Vec<(Side, Vec<u8>)>,
}

impl JudgeError {
    pub(super) fn on(mut self, fatal: impl FnOnce() -> FatalCase) -> Self {
        if let Self::Tool(error) = &mut self {
            error.case = Some(fatal());
        }
        self
    }
}

impl fmt::Display for ToolRole {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Validator => "validator",
            Self::Generator => "generator",
        })
    }
}
