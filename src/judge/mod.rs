//! Runs to verdicts.

mod checker;
mod compare;
mod error;
mod executable;
mod interactor;
mod judgement;
mod jury;
mod memo;
mod reference_timeout;
mod tool;
mod worker_pool;

pub use checker::OutputChecker;
pub use compare::{Mismatch, compare};
pub use error::JudgeError;
pub use executable::{Executable, Startup};
pub use judgement::{Case, Judgement};
pub use jury::{Answer, Jury};
pub use memo::{AnswerMemo, digest};
pub use tool::{BuiltTool, objection, tool_limits};
pub use worker_pool::WorkerPool;
