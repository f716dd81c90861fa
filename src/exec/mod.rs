//! Runs one program under limits, cold or warm, in a sandbox. `docs/verdicts.md` gives the overview.
//!
//! A [`Runner`] chooses among three ways to run: `cold`, `host` and `snapshot`. Each has a `slot`,
//! whose `supervisor` process starts and ends the program while a `watchdog` holds it to its limits.

mod cold;
mod engine;
mod host;
mod hosts;
mod interact;
mod interrupt;
mod limits;
mod processes;
mod program;
mod run;
mod run_slot;
mod runner;
mod sandbox;
mod scratch;
mod shared_memory;
mod snapshot;
mod streams;
mod supervisor;
#[cfg(test)]
mod tests;
mod tool_command;
mod watchdog;
mod worker;

pub use host::HOST_MODE_VARIABLE;
pub use hosts::*;
pub use interact::{Interaction, Side, Stall, interact, interact_cold};
pub use interrupt::{Deadline, catch_interrupts, check as check_interrupt, despite_interrupt, interrupted};
pub use limits::{ByteSize, Limits};
pub use program::{Mode, Program, Request, Sandbox, Warm};
pub use run::{End, ExecError, Run};
pub use runner::Runner;
pub use sandbox::{Feature, hidden_folders, hide_from_programs, kernel_name, sandbox_features};
pub use supervisor::inherited_cap;
pub use tool_command::{ToolCommand, run_tool, try_running};
pub use worker::Worker;
