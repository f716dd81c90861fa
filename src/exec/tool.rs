//! Runs a compiler, or another command that refute itself relies on.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::keeper::Ending;
use super::sandbox::Role;
use super::station::Station;
use super::streams::Keep;
use super::{ExecError, Limits, Mode, Program, Run, Sandbox, interrupt};

pub struct Tool<'a> {
    pub argv: &'a [OsString],
    /// Added to the clean environment, whose `HOME` and `TMPDIR` are a scratch folder.
    pub env: &'a [(OsString, OsString)],
    pub cwd: &'a Path,
    pub limits: Limits,
    pub sandbox: Sandbox,
    pub readable: &'a [PathBuf],
    pub writable: &'a [PathBuf],
}

/// The `stderr` of the run is its first 64 KB, where a compiler's first error is.
pub fn run_tool(tool: &Tool) -> Result<Run, ExecError> {
    interrupt::check()?;
    let program = Program { env: tool.env.to_vec(), readable: tool.readable.to_vec(), ..Program::default() };
    let mut station = Station::new(Arc::new(program), tool.sandbox)?;
    station.renew_streams(Keep::Start)?;
    let mut launch = station.launch(tool.argv.to_vec(), &tool.limits);
    launch.cwd = tool.cwd.into();
    launch.policy = station.policy(Role::Tool, tool.argv, tool.writable);
    station.keeper.start(launch, &station.streams.standard())?;

    let mut watchdog = station.watchdog(&tool.limits);
    let ending = match station.supervise(None, &mut watchdog)? {
        Some(end) => Ending { end, ..station.keeper.stop()? },
        None => station.keeper.wait()?,
    };
    let run = station.conclude(ending, Mode::Cold, &watchdog, &[])?;
    if !run.end.is_success() {
        station.scratch.check_room()?;
    }
    Ok(run)
}
