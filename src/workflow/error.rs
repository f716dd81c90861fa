//! Why a question could not be answered.

use super::ErrorReport;
use crate::exec::ExecError;
use crate::input::generate::GenerateError;
use crate::judge::JudgeError;
use crate::problem::ProblemError;
use crate::spec::SpecError;

#[derive(Clone, Debug, thiserror::Error)]
pub enum SetupError {
    #[error("interrupted")]
    Interrupted,
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    Configuration(String),
    #[error("{0}")]
    Description(String),
    #[error("{0}")]
    Reference(String),
    #[error("{0}")]
    Toolchain(String),
    /// A checker, generator, validator or interactor failed.
    #[error("{message}")]
    Tool { role: &'static str, message: String },
    /// A shard is missing, repeated, unfinished or of another run.
    #[error("{0}")]
    Merge(String),
    #[error("{0}")]
    Slurm(String),
    #[error("{0}")]
    System(String),
}

impl SetupError {
    pub fn printing(error: std::io::Error) -> Self {
        Self::System(format!("cannot write to standard output: {error}"))
    }

    pub fn report(&self) -> ErrorReport {
        let kind = match self {
            Self::Interrupted => "interrupted",
            Self::Usage(_) => "usage",
            Self::Configuration(_) => "configuration",
            Self::Description(_) => "description",
            Self::Reference(_) => "reference",
            Self::Toolchain(_) => "toolchain",
            Self::Tool { role, .. } => role,
            Self::Merge(_) => "merge",
            Self::Slurm(_) => "slurm",
            Self::System(_) => "system",
        };
        ErrorReport { kind: kind.to_owned(), message: self.to_string() }
    }
}

impl From<ExecError> for SetupError {
    fn from(error: ExecError) -> Self {
        match error {
            ExecError::Interrupted => Self::Interrupted,
            other => Self::System(other.to_string()),
        }
    }
}

impl From<JudgeError> for SetupError {
    fn from(error: JudgeError) -> Self {
        match error {
            JudgeError::Exec(error) => error.into(),
            JudgeError::Tool { role, .. } => Self::Tool { role, message: error.to_string() },
        }
    }
}

impl From<ProblemError> for SetupError {
    fn from(error: ProblemError) -> Self {
        match error {
            ProblemError::Description(error) => error.into(),
            ProblemError::Flag { .. } | ProblemError::Unwritable { .. } => Self::Usage(error.to_string()),
            other => Self::Configuration(other.to_string()),
        }
    }
}

impl From<SpecError> for SetupError {
    fn from(error: SpecError) -> Self {
        Self::Description(error.to_string())
    }
}

impl From<GenerateError> for SetupError {
    fn from(error: GenerateError) -> Self {
        Self::Description(error.to_string())
    }
}
