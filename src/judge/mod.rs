//! Runs to verdicts.

mod checker;
mod compare;
mod crew;
mod error;
mod executable;
mod interactor;
mod judgement;
mod jury;
mod memo;
mod patience;
mod tool;

pub use checker::OutputChecker;
pub use compare::{Mismatch, compare};
pub use crew::Crew;
pub use error::JudgeError;
pub use executable::{Executable, Heat};
pub use judgement::{Case, Judgement};
pub use jury::{Answer, Jury};
pub use memo::{AnswerMemo, digest};
pub use tool::{BuiltTool, objection, tool_limits};
