//! Failures of the set-up, which travel apart from a solution's own.

use crate::exec::ExecError;

#[derive(Debug, thiserror::Error)]
pub enum JudgeError {
    #[error(transparent)]
    Exec(#[from] ExecError),
    /// `role` is `checker`, `interactor`, `validator` or `generator`.
    #[error("the {role} {name} failed: {details}")]
    Tool { role: &'static str, name: String, details: String },
}
