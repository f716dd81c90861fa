//! Runs to verdicts.

mod answer;
mod checker;

mod cost;
mod credit;
mod error;
mod executable;
mod generator_probe;
mod interactor;
mod judgement;
mod jury;
mod memo;
mod tool;
mod warm_audit;
mod worker_pool;

pub use answer::{Answer, TimedAnswer};
pub use checker::OutputChecker;

pub use error::{FatalCase, JudgeError, ToolError, ToolRole};
pub use executable::{Distrust, Executable, Startup};
pub use generator_probe::{SeedFault, wait_for_next_second};
pub use judgement::{Case, Judgement};
pub use jury::{AnswerFault, CheckedBuild, Jury, TestsAlone, Vetting};
pub use memo::{AnswerMemo, digest};
pub use tool::{BuiltTool, objection, tool_limits};
pub use worker_pool::WorkerPool;
