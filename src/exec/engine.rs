//! The steps of a run that are the same however it is started.

use std::os::fd::{BorrowedFd, OwnedFd};

use super::keeper::Ending;
use super::station::Station;
use super::watchdog::Watchdog;
use super::{End, ExecError, Limits, Mode, Request, Run};

/// Why an engine gave no result.
#[derive(Debug)]
pub enum Trouble {
    /// The program cannot run in this engine, for this reason.
    Unfit(String),
    /// This run could not be finished here, for this reason. The next one may be.
    Lost(String),
    Fatal(ExecError),
}

impl From<ExecError> for Trouble {
    fn from(error: ExecError) -> Self {
        Self::Fatal(error)
    }
}

/// The standard input and output of an interactive run.
pub type Pipes = [OwnedFd; 2];

/// A way to start runs, one at a time.
pub trait Engine: Send {
    fn mode(&self) -> Mode;

    /// The station, and what becomes readable when the run has ended, if that is not the keeper.
    fn parts(&mut self) -> (&mut Station, Option<BorrowedFd<'_>>);

    /// Starts the run, and returns its watchdog.
    fn begin(
        &mut self,
        request: &Request,
        limits: &Limits,
        pipes: Option<Pipes>,
    ) -> Result<Watchdog, Trouble>;

    /// Learns how the run ended.
    fn finish(&mut self) -> Result<Ending, Trouble>;

    /// Ends the run now.
    fn abort(&mut self) -> Result<Ending, ExecError>;

    fn run(&mut self, request: &Request, limits: &Limits) -> Result<Run, Trouble> {
        let mut watchdog = self.begin(request, limits, None)?;
        let (station, signal) = self.parts();
        let breach = station.supervise(signal, &mut watchdog)?;
        self.conclude(breach, &watchdog, request.collect)
    }

    /// Call it when the run has ended, or has broken a limit.
    fn conclude(
        &mut self,
        breach: Option<End>,
        watchdog: &Watchdog,
        collect: &[&str],
    ) -> Result<Run, Trouble> {
        let ending = match breach {
            Some(end) => Ending { end, ..self.abort()? },
            None => self.finish()?,
        };
        let mode = self.mode();
        Ok(self.parts().0.conclude(ending, mode, watchdog, collect)?)
    }
}
