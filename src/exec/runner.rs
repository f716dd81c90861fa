//! Runs one program for one worker, in the fastest way that gives the results of a cold run.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::cold::Cold;
use super::engine::{Engine, EngineError};
use super::host::Host;
use super::run_slot::RunSlot;
use super::snapshot::Snapshot;
use super::{ExecError, Limits, Mode, Program, Request, Run, Sandbox, Warm, Worker, interrupt};

/// A batch stops after about this long, so that its caller can look at the clock.
const BATCH_TIME: Duration = Duration::from_millis(50);

/// Starts processes only when they are needed, and ends them when it is dropped.
pub struct Runner {
    program: Arc<Program>,
    sandbox: Sandbox,
    worker: Worker,
    mode: Mode,
    stepped_down: Option<String>,
    /// How the present mode has fared.
    finished: u64,
    lost: u64,
    snapshot: Option<Snapshot>,
    host: Option<Host>,
    cold: Option<Cold>,
}

impl Runner {
    /// It uses no mode faster than `best`.
    pub fn new(program: Arc<Program>, sandbox: Sandbox, worker: Worker, best: Mode) -> Self {
        let mode = match (&program.warm, best) {
            (Warm::Never, _) | (_, Mode::Cold) => Mode::Cold,
            (Warm::Native | Warm::Forking(_), Mode::Snapshot) => Mode::Snapshot,
            _ => hosted_mode(&program),
        };
        let (snapshot, host, cold) = (None, None, None);
        Self {
            program,
            sandbox,
            worker,
            mode,
            stepped_down: None,
            finished: 0,
            lost: 0,
            snapshot,
            host,
            cold,
        }
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Why it left a faster mode, if it has.
    pub fn stepped_down(&self) -> Option<&str> {
        self.stepped_down.as_deref()
    }

    fn step_down_to(&mut self, mode: Mode, why: &str) {
        self.snapshot = None;
        if mode == Mode::Cold {
            self.host = None;
        }
        (self.mode, self.finished, self.lost) = (mode, 0, 0);
        self.stepped_down = Some(why.to_owned());
    }

    pub fn run(&mut self, request: &Request, limits: &Limits) -> Result<Run, ExecError> {
        if request.args.is_empty() && request.files.is_empty() && request.collect.is_empty() {
            let mut runs = Vec::with_capacity(1);
            self.run_snapshots(&[request.stdin], limits, &mut runs)?;
            if let Some(run) = runs.pop() {
                return Ok(run);
            }
        }
        self.run_hosted(request, limits)
    }

    pub fn run_cold(&mut self, request: &Request, limits: &Limits) -> Result<Run, ExecError> {
        interrupt::check()?;
        let outcome = self.cold_engine()?.run(request, limits);
        outcome.map_err(|error| self.shut_down(error))
    }

    /// Appends the runs of the first inputs, in order: at least one, and perhaps not all.
    /// It stops after a run that fails, or after about 50 ms.
    pub fn run_batch(
        &mut self,
        stdins: &[&[u8]],
        limits: &Limits,
        runs: &mut Vec<Run>,
    ) -> Result<(), ExecError> {
        let before = runs.len();
        self.run_snapshots(stdins, limits, runs)?;
        if runs.len() > before {
            return Ok(());
        }
        let started = Instant::now();
        for stdin in stdins {
            let run = self.run_hosted(&Request::with_stdin(stdin), limits)?;
            let has_failed = !run.end.is_success();
            runs.push(run);
            if has_failed || self.mode == Mode::Snapshot || started.elapsed() > BATCH_TIME {
                break;
            }
        }
        Ok(())
    }

    /// Appends nothing if the first input has to be run in another way.
    fn run_snapshots(
        &mut self,
        stdins: &[&[u8]],
        limits: &Limits,
        runs: &mut Vec<Run>,
    ) -> Result<(), ExecError> {
        if self.mode != Mode::Snapshot {
            return Ok(());
        }
        interrupt::check()?;
        let snapshot = match &mut self.snapshot {
            Some(snapshot) => snapshot,
            None => self.snapshot.insert(Snapshot::new(self.slot()?, self.worker)?),
        };
        let before = runs.len();
        let outcome = snapshot.run_batch(stdins, limits, runs);
        self.finished += (runs.len() - before) as u64;
        outcome.or_else(|error| self.handle_error(Mode::Snapshot, error))
    }

    fn run_hosted(&mut self, request: &Request, limits: &Limits) -> Result<Run, ExecError> {
        interrupt::check()?;
        if self.mode != Mode::Cold {
            let host = self.host_engine()?;
            let mode = host.mode();
            match host.run(request, limits) {
                Ok(run) => {
                    self.count_finished(mode);
                    return Ok(run);
                }
                Err(error) => self.handle_error(mode, error)?,
            }
        }
        self.run_cold(request, limits)
    }

    pub(super) fn count_finished(&mut self, mode: Mode) {
        self.finished += u64::from(mode == self.mode);
    }

    /// Steps down from `mode` if the trouble is a habit. A lost run costs twice, so a few are borne.
    pub(super) fn handle_error(&mut self, mode: Mode, error: EngineError) -> Result<(), ExecError> {
        let below = if mode == Mode::Snapshot { hosted_mode(&self.program) } else { Mode::Cold };
        match error {
            EngineError::Unsupported(reason) if mode != Mode::Cold => self.step_down_to(below, &reason),
            EngineError::RunLost(reason) if mode != Mode::Cold => {
                self.lost += 1;
                if self.lost * 4 > self.finished {
                    self.step_down_to(below, &reason);
                }
            }
            fatal => return Err(self.shut_down(fatal)),
        }
        Ok(())
    }

    /// After an error the processes are in no known state, so they are all ended.
    pub(super) fn shut_down(&mut self, error: EngineError) -> ExecError {
        self.end_processes();
        match error {
            EngineError::Fatal(error) => error,
            EngineError::Unsupported(reason) | EngineError::RunLost(reason) => ExecError::System {
                action: "run a program".to_owned(),
                source: std::io::Error::other(reason),
            },
        }
    }

    pub(super) fn end_processes(&mut self) {
        (self.snapshot, self.host, self.cold) = (None, None, None);
    }

    /// Whether a warm host can give a run pipes in place of files, which takes a fork.
    pub(super) fn can_interact_warm(&self) -> bool {
        self.mode != Mode::Cold && !matches!(self.program.warm, Warm::InProcess(_))
    }

    pub(super) fn host_engine(&mut self) -> Result<&mut dyn Engine, ExecError> {
        let host = match self.host.take() {
            Some(host) => host,
            None => Host::new(self.slot()?, hosted_mode(&self.program), self.worker, None),
        };
        Ok(self.host.insert(host))
    }

    pub(super) fn cold_engine(&mut self) -> Result<&mut dyn Engine, ExecError> {
        let cold = match self.cold.take() {
            Some(cold) => cold,
            None => Cold(self.slot()?),
        };
        Ok(self.cold.insert(cold))
    }

    fn slot(&self) -> Result<RunSlot, ExecError> {
        RunSlot::new(Arc::clone(&self.program), self.sandbox)
    }
}

/// The mode between snapshots and cold runs.
fn hosted_mode(program: &Program) -> Mode {
    if program.warm == Warm::Native { Mode::Fork } else { Mode::Host }
}
