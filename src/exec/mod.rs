//! Runs one program under limits, cold or warm, in a sandbox.

mod hosts;
mod limits;
mod pending;
mod program;
mod run;

pub use hosts::*;
pub use limits::{ByteSize, Limits};
pub use pending::*;
pub use program::{Mode, Program, Request, Sandbox, Warm};
pub use run::{End, ExecError, Run};
