//! `run --debug`: opens a debug build in gdb.

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use super::context::Context;
use crate::problem::{Problem, Solution};
use crate::workflow::{self, SetupError};

/// Returns only if it fails. The program then has the user's own rights, and no limits.
pub fn debug(context: &Context, problem: &Problem, solution: &Solution, input: &Path) -> SetupError {
    let terminal = context.terminal(None);
    let program =
        match workflow::debug_build(&context.session(context.options(None), &terminal), problem, solution) {
            Ok(program) => program,
            Err(error) => return error,
        };
    terminal.clear();
    // gdb hands this line to a shell.
    let input = std::path::absolute(input).unwrap_or_default();
    let start = format!("start < {}", shlex::try_quote(&input.to_string_lossy()).unwrap_or_default());
    let error = Command::new("gdb").args(["-q", "-ex", &start]).arg(program).exec();
    SetupError::Toolchain(format!("cannot start gdb: {error}; install it (apt install gdb)"))
}
