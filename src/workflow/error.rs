//! Why a question could not be answered.

use std::sync::Arc;

use super::results::{DialogueTurn, ErrorKind, ErrorReport, lossy};
use crate::exec::ExecError;
use crate::input::generate::GenerateError;
use crate::judge::{AnswerFault, JudgeError, ToolError, ToolRole};
use crate::problem::ProblemError;
use crate::spec::SpecError;

#[derive(Clone, Debug, thiserror::Error)]
pub enum SetupError {
    #[error("interrupted")]
    Interrupted,
    #[error(transparent)]
    Reference(Box<ReferenceError>),
    #[error(transparent)]
    Tool(#[from] Box<ToolError>),
    #[error(transparent)]
    Problem(Arc<ProblemError>),
    #[error(transparent)]
    Exec(Arc<ExecError>),
    /// The rest are advice to the user, on which nothing in refute acts.
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    Configuration(String),
    #[error("{0}")]
    Description(String),
    #[error("{0}")]
    Toolchain(String),
    #[error("{0}")]
    Package(String),
    /// A shard is missing, repeated, unfinished or of another run.
    #[error("{0}")]
    Merge(String),
    #[error("{0}")]
    Slurm(String),
    #[error("{0}")]
    System(String),
}

/// The reference, or an answer that came from it, cannot be relied on. Each `how` is a judgement's summary.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ReferenceError {
    #[error("the reference {name} {complaint}")]
    NotBuilt { name: String, complaint: String },
    #[error("the reference {name} fails on the smallest input: {how}\nthe input:\n{}", excerpt(input))]
    FailsOnSmallest { name: String, input: Vec<u8>, how: String },
    #[error(
        "the reference {name} fails on nearly every input, even small ones: {how}\nthe smallest such input:\n{}\n\
         fix the reference, or the description if that input is not valid",
        excerpt(input)
    )]
    FailsOnNearlyAll { name: String, input: Vec<u8>, how: String },
    #[error(
        "{who} printed nothing on any input, so nothing was compared\n\
         a program needs a main part that reads standard input and prints its answer; \
         if the problem uses files, name them with --reads and --writes"
    )]
    Silent { who: String },
    #[error("the reference {name} fails on {place}: {how}")]
    FailsOn { name: String, place: String, how: String },
    #[error("the reference {name} answered no input: {how}")]
    AnswersNothing { name: String, how: String },
    #[error("the reference {name} does not repeat its answer to {case}, or the checker rejects it: {how}")]
    Unrepeatable { name: String, case: String, how: String },
    #[error("the reference {name} gives no sound answer on {place}: {fault}")]
    UnsoundAnswer { name: String, place: String, fault: AnswerFault },
    #[error("the reference {name} disagrees with the stored answer of {case}: {how}")]
    Disagrees { name: String, case: String, how: String },
    #[error(
        "the saved answer {answer} is in doubt: it came from an earlier reference, and {name} now gives another ({how})\n\
         if you have fixed the reference, {cure}; otherwise an edit has broken {name}"
    )]
    StaleAnswer { name: String, answer: String, how: String, cure: &'static str },
    #[error("the checker rejects the stored answer of {case}, so no solution is blamed on it: {reason}")]
    RejectedStoredAnswer { case: String, reason: String },
    #[error("{case} has no stored answer, and {lack}")]
    NoAnswer { case: String, lack: String },
    /// Answers of a package that cannot be trusted.
    #[error("{0}")]
    Export(String),
}

/// The start of an input, for a message.
pub fn excerpt(input: &[u8]) -> String {
    const BYTES: usize = 400;
    let more = if input.len() > BYTES { " …" } else { "" };
    format!("{}{more}", lossy(&input[..input.len().min(BYTES)]).trim_end())
}

impl SetupError {
    pub fn printing(error: std::io::Error) -> Self {
        Self::System(format!("cannot write to standard output: {error}"))
    }

    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Interrupted => ErrorKind::Interrupted,
            Self::Reference(_) => ErrorKind::Reference,
            Self::Tool(error) => match error.role {
                ToolRole::Checker => ErrorKind::Checker,
                ToolRole::Interactor => ErrorKind::Interactor,
                ToolRole::Validator => ErrorKind::Validator,
                ToolRole::Generator => ErrorKind::Generator,
            },
            Self::Problem(error) => match **error {
                ProblemError::Description(_) => ErrorKind::Description,
                ProblemError::Flag { .. } | ProblemError::Unwritable { .. } => ErrorKind::Usage,
                _ => ErrorKind::Configuration,
            },
            Self::Usage(_) => ErrorKind::Usage,
            Self::Configuration(_) => ErrorKind::Configuration,
            Self::Description(_) => ErrorKind::Description,
            Self::Toolchain(_) => ErrorKind::Toolchain,
            Self::Package(_) => ErrorKind::Package,
            Self::Merge(_) => ErrorKind::Merge,
            Self::Slurm(_) => ErrorKind::Slurm,
            Self::Exec(_) | Self::System(_) => ErrorKind::System,
        }
    }

    pub fn report(&self) -> ErrorReport {
        let mut report = ErrorReport::new(self.kind(), self.to_string());
        match self {
            Self::Reference(error) => {
                if let ReferenceError::FailsOnSmallest { input, .. }
                | ReferenceError::FailsOnNearlyAll { input, .. } = &**error
                {
                    report.input = Some(lossy(input));
                }
            }
            Self::Tool(error) => {
                let Some(case) = &error.case else { return report };
                report.message +=
                    &format!("\nit was judging {} on this input:\n{}", case.solution, excerpt(&case.input));
                report.dialogue = case.dialogue.iter().map(DialogueTurn::of).collect();
                if !report.dialogue.is_empty() {
                    report.message += &format!(
                        "\nthe end of the dialogue:\n{}",
                        DialogueTurn::last_lines(&report.dialogue).1.join("\n")
                    );
                } else if let Some(output) = &case.output {
                    report.message += &format!("\nthe output:\n{}", excerpt(output));
                }
                (report.solution, report.input) = (Some(case.solution.clone()), Some(lossy(&case.input)));
                report.output = case.output.as_deref().map(lossy);
            }
            _ => {}
        }
        report
    }
}

impl From<ReferenceError> for SetupError {
    fn from(error: ReferenceError) -> Self {
        Self::Reference(Box::new(error))
    }
}

impl From<ExecError> for SetupError {
    fn from(error: ExecError) -> Self {
        match error {
            ExecError::Interrupted => Self::Interrupted,
            other => Self::Exec(Arc::new(other)),
        }
    }
}

impl From<JudgeError> for SetupError {
    fn from(error: JudgeError) -> Self {
        match error {
            JudgeError::Exec(error) => error.into(),
            JudgeError::Tool(error) => Self::Tool(error),
        }
    }
}

impl From<ProblemError> for SetupError {
    fn from(error: ProblemError) -> Self {
        Self::Problem(Arc::new(error))
    }
}

impl From<SpecError> for SetupError {
    fn from(error: SpecError) -> Self {
        ProblemError::Description(error).into()
    }
}

impl From<GenerateError> for SetupError {
    fn from(error: GenerateError) -> Self {
        Self::Description(error.to_string())
    }
}
