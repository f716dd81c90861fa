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
    /// The index in the program's `env_by_input` of the present run.
    variant: usize,
    /// For each variant, since an environment is fixed when a host starts.
    snapshots: Vec<Option<Snapshot>>,
    hosts: Vec<Option<Host>>,
    /// How many inputs of mixed variants can be run in about the time of a batch.
    batch_length: usize,
    cold: Option<Cold>,
}

impl Runner {
    /// It uses no mode faster than `best`.
    pub fn new(program: Arc<Program>, sandbox: Sandbox, worker: Worker, best: Mode) -> Self {
        let mode = match (&program.warm, best) {
            (Warm::Never, _) | (_, Mode::Cold) => Mode::Cold,
            (Warm::Native | Warm::Forking(_), Mode::Snapshot)
                if super::system::backend().has_linux_hosts() =>
            {
                Mode::Snapshot
            }
            _ => hosted_mode(&program),
        };
        let variants = program.env_by_input.len().max(1);
        Self {
            program,
            sandbox,
            worker,
            mode,
            stepped_down: None,
            finished: 0,
            lost: 0,
            variant: 0,
            snapshots: (0..variants).map(|_| None).collect(),
            hosts: (0..variants).map(|_| None).collect(),
            batch_length: 1,
            cold: None,
        }
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Why it left a faster mode, if it has.
    pub fn stepped_down(&self) -> Option<&str> {
        self.stepped_down.as_deref()
    }

    /// Why each warm run repeats all or a part of what the program does before it reads, if that is so.
    pub fn repeated_set_up(&self) -> Option<&str> {
        let of_snapshots = self.snapshots.iter().flatten().map(|snapshot| &snapshot.host);
        of_snapshots.chain(self.hosts.iter().flatten()).next()?.repeated_set_up.as_deref()
    }

    fn step_down_to(&mut self, mode: Mode, why: &str) {
        self.snapshots.fill_with(|| None);
        if mode == Mode::Cold {
            self.hosts.fill_with(|| None);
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
        self.select_variant(request);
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
        let before = runs.len();
        let outcome = match self.snapshots.len() {
            1 => self.snapshot()?.run_batch(stdins, limits, runs),
            _ => self.run_by_variant(stdins, limits, runs),
        };
        self.finished += (runs.len() - before) as u64;
        outcome.or_else(|error| self.handle_error(Mode::Snapshot, error))
    }

    /// Gives each variant's inputs to its own snapshot. Runs that come after a missing or failed one are dropped.
    fn run_by_variant(
        &mut self,
        stdins: &[&[u8]],
        limits: &Limits,
        runs: &mut Vec<Run>,
    ) -> Result<(), EngineError> {
        let (started, mut end) = (Instant::now(), stdins.len().min(self.batch_length));
        let variants: Vec<usize> =
            stdins[..end].iter().map(|stdin| self.program.variant_for(&Request::with_stdin(stdin))).collect();
        let mut done: Vec<Option<Run>> = vec![None; end];
        while let Some(first) = done[..end].iter().position(Option::is_none) {
            self.variant = variants[first];
            let indices: Vec<usize> = (first..end).filter(|&index| variants[index] == self.variant).collect();
            let inputs: Vec<&[u8]> = indices.iter().map(|&index| stdins[index]).collect();
            let mut group = Vec::with_capacity(inputs.len());
            match self.snapshot()?.run_batch(&inputs, limits, &mut group) {
                // The caller comes back with this input first, and learns of the error then.
                Err(EngineError::RunLost(_)) if first > 0 => {}
                outcome => outcome?,
            }
            end = indices.get(group.len()).map_or(end, |&missing| missing);
            for (index, run) in indices.into_iter().zip(group) {
                end = if run.end.is_success() { end } else { end.min(index + 1) };
                done[index] = Some(run);
            }
        }
        self.batch_length = ((BATCH_TIME.div_duration_f64(started.elapsed()) * end as f64) as usize).max(1);
        runs.extend(done.into_iter().take(end).flatten());
        Ok(())
    }

    fn snapshot(&mut self) -> Result<&mut Snapshot, ExecError> {
        let snapshot = match self.snapshots[self.variant].take() {
            Some(snapshot) => snapshot,
            None => Snapshot::new(self.slot()?, self.worker)?,
        };
        Ok(self.snapshots[self.variant].insert(snapshot))
    }

    pub(super) fn select_variant(&mut self, request: &Request) {
        self.variant = self.program.variant_for(request);
    }

    fn run_hosted(&mut self, request: &Request, limits: &Limits) -> Result<Run, ExecError> {
        interrupt::check()?;
        if self.mode != Mode::Cold {
            self.select_variant(request);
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

    /// Steps down from `mode` at once if it is unsupported, or when it has lost over a fifth of its runs.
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
        self.snapshots.fill_with(|| None);
        self.hosts.fill_with(|| None);
        self.cold = None;
    }

    /// Whether a warm host can give a run pipes in place of files, which takes a fork.
    pub(super) fn can_interact_warm(&self) -> bool {
        self.mode != Mode::Cold && !matches!(self.program.warm, Warm::InProcess(_))
    }

    pub(super) fn host_engine(&mut self) -> Result<&mut dyn Engine, ExecError> {
        let host = match self.hosts[self.variant].take() {
            Some(host) => host,
            None => Host::new(self.slot()?, hosted_mode(&self.program), self.worker, None),
        };
        Ok(self.hosts[self.variant].insert(host))
    }

    pub(super) fn cold_engine(&mut self) -> Result<&mut dyn Engine, ExecError> {
        let mut cold = match self.cold.take() {
            Some(cold) => cold,
            None => Cold(self.slot()?),
        };
        cold.0.variant = self.variant;
        Ok(self.cold.insert(cold))
    }

    fn slot(&self) -> Result<RunSlot, ExecError> {
        let mut slot = RunSlot::new(Arc::clone(&self.program), self.sandbox)?;
        slot.variant = self.variant;
        Ok(slot)
    }
}

/// The mode between snapshots and cold runs.
fn hosted_mode(program: &Program) -> Mode {
    if program.warm == Warm::Native { Mode::Fork } else { Mode::Host }
}
