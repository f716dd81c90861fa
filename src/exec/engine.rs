//! The steps of a run that are the same however it is started.

use std::os::fd::{BorrowedFd, OwnedFd};

use super::run_slot::RunSlot;
use super::supervisor::ExitReport;
use super::watchdog::Watchdog;
use super::{End, ExecError, Limits, Mode, Request, Run};

/// Why an engine gave no result.
#[derive(Debug)]
pub enum EngineError {
    /// The program cannot run in this engine, for this reason.
    Unsupported(String),
    /// This run could not be finished here, for this reason. The next one may be.
    RunLost(String),
    Fatal(ExecError),
}

impl From<ExecError> for EngineError {
    fn from(error: ExecError) -> Self {
        Self::Fatal(error)
    }
}

/// The standard input and output of an interactive run.
pub type Pipes = [OwnedFd; 2];

/// A way to start runs, one at a time.
pub trait Engine: Send {
    fn mode(&self) -> Mode;

    /// The slot, and what becomes readable when the run has ended, if that is not the supervisor.
    fn parts(&mut self) -> (&mut RunSlot, Option<BorrowedFd<'_>>);

    /// Starts the run, and returns its watchdog.
    fn begin(
        &mut self,
        request: &Request,
        limits: &Limits,
        pipes: Option<Pipes>,
    ) -> Result<Watchdog, EngineError>;

    /// Learns how the run ended.
    fn finish(&mut self) -> Result<ExitReport, EngineError>;

    /// Ends the run now.
    fn abort(&mut self) -> Result<ExitReport, ExecError>;

    fn run(&mut self, request: &Request, limits: &Limits) -> Result<Run, EngineError> {
        let mut watchdog = self.begin(request, limits, None)?;
        let (slot, signal) = self.parts();
        let exceeded = slot.supervise(signal, &mut watchdog)?;
        self.conclude(exceeded, &watchdog, request.collect)
    }

    /// Call it when the run has ended, or has broken a limit.
    fn conclude(
        &mut self,
        exceeded: Option<End>,
        watchdog: &Watchdog,
        collect: &[&str],
    ) -> Result<Run, EngineError> {
        let exit = match exceeded {
            Some(end) => ExitReport { end, ..self.abort()? },
            None => self.finish()?,
        };
        let mode = self.mode();
        Ok(self.parts().0.conclude(exit, mode, watchdog, collect)?)
    }
}
