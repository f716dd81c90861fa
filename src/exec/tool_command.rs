//! Runs a compiler, or another command that refute itself relies on.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::policy::Role;
use super::run::ErrorContext;
use super::run_slot::RunSlot;
use super::streams::KeptPart;
use super::supervisor::ExitReport;
use super::{
    ByteSize, End, ExecError, Limits, Mode, Program, Request, Run, Runner, Sandbox, Worker, interrupt,
};

pub struct ToolCommand<'a> {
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
pub fn run_tool(tool: &ToolCommand) -> Result<Run, ExecError> {
    interrupt::check()?;
    let program = Program { env: tool.env.to_vec(), readable: tool.readable.to_vec(), ..Program::default() };
    let mut slot = RunSlot::new(Arc::new(program), tool.sandbox)?;
    slot.renew_streams(KeptPart::Start)?;
    let mut launch = slot.launch(tool.argv.to_vec(), &tool.limits);
    launch.cwd = tool.cwd.into();
    launch.policy = slot.policy(Role::Tool, tool.argv, tool.writable);
    slot.supervisor.start(launch, &slot.streams.standard())?;

    let mut watchdog = slot.watchdog(&tool.limits);
    let exit = match slot.supervise(None, &mut watchdog)? {
        Some(end) => ExitReport { end, ..slot.supervisor.stop()? },
        None => slot.supervisor.wait()?,
    };
    let run = slot.conclude(exit, Mode::Cold, &watchdog, &[])?;
    if !run.end.is_success() {
        slot.scratch.check_free_space()?;
    }
    Ok(run)
}

/// Starts one trivial process as a solution is started, to see that this machine allows it.
pub fn try_running(sandbox: Sandbox) -> Result<(), ExecError> {
    let program = Program { argv: ["/bin/sh", "-c", ":"].map(OsString::from).to_vec(), ..Program::default() };
    let limits = Limits { cpu: Duration::from_secs(5), memory: ByteSize::mib(256), output: ByteSize::mib(1) };
    let mut runner = Runner::new(Arc::new(program), sandbox, Worker::ALONE, Mode::Cold);
    match runner.run_cold(&Request::default(), &limits)?.end {
        End::Exited(0) => Ok(()),
        end => Err(io::Error::other(end.to_string())).during("run /bin/sh"),
    }
}
