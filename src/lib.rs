//! A judge-style test harness and stress tester for programming-contest problems.
//!
//! The product is the `refute` command, and its interface is its flags, exit statuses and JSON.
//! The library offers only [`main`].

mod cli;
mod compare;
#[allow(unsafe_code)]
mod exec;
mod files;
#[cfg(test)]
mod fuzzing;
mod input;
mod judge;
mod package;
mod problem;
mod report;
mod shrink;
mod spec;
mod statement;
mod toolchain;
mod workflow;

/// Runs the `refute` command on this process's arguments and returns its exit status.
///
/// It installs signal handlers and prints, so call it once, as the whole of a `main`.
pub fn main() -> std::process::ExitCode {
    if toolchain::run_background_builds() { std::process::ExitCode::SUCCESS } else { cli::main() }
}
