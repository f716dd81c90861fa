//! Runs one program under limits, cold or warm, in a sandbox. `docs/verdicts.md` gives the overview.
//!
//! A [`Runner`] chooses among three ways to run: `cold`, `host` and `snapshot`. Each has a `slot`,
//! whose `supervisor` process starts and ends the program while a `watchdog` holds it to its limits.

mod backend;
mod cold;
mod engine;
mod host;
mod hosts;
mod interact;
mod interrupt;
mod launch;
mod limits;
#[cfg(target_os = "linux")]
mod linux;
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only the Linux back end has a sandbox"))]
mod policy;
mod portable;
mod process;
mod program;
mod run;
mod run_slot;
mod runner;
mod scratch;
mod shared_memory;
mod snapshot;
mod streams;
mod supervisor;
mod system;
#[cfg(all(test, target_os = "linux"))]
mod tests;
mod tool_command;
mod watchdog;
mod worker;

pub use backend::Feature;
pub use host::HOST_MODE_VARIABLE;
pub use hosts::*;
pub use interact::{Interaction, Side, Stall, interact, interact_cold};
pub use interrupt::{
    Deadline, catch_interrupts, check as check_interrupt, despite_interrupt, has_signal, interrupted,
    set_cancelled,
};
pub use limits::{ByteSize, Limits};
pub use policy::{hidden_folders, hide_from_programs};
pub use program::{Mode, Program, Request, Sandbox, Warm};
pub use run::{End, ExecError, Run};
pub use run_slot::has_left_files_unguarded;
pub use runner::Runner;
pub use supervisor::inherited_cap;
pub use system::{backend, kernel_name};
pub use tool_command::{ToolCommand, run_tool, try_running};
pub use worker::Worker;
