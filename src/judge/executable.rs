//! A built program with a runner for each worker, and the audit that keeps warm runs honest.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::WorkerPool;
use super::reference_timeout::ReferenceTimeout;
use crate::exec::{ExecError, Limits, Mode, Program, Request, Run, Runner, Worker};
use crate::toolchain::Built;

/// This many of the first hand-overs are each compared with a cold run.
const FIRST_AUDITS: u32 = 4;
/// Later audits take one part in this many of a program's time.
const AUDIT_SHARE: u32 = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Startup {
    /// In the fastest way that the program allows.
    Warm,
    /// In a new process.
    Cold,
}

pub struct Executable {
    pub name: String,
    pub built: Arc<Built>,
    /// With the language's bonus.
    pub limits: Limits,
    /// It bears on runs that are asked for warm. Those that give a verdict are not.
    pub reference_timeout: ReferenceTimeout,
    runners: Vec<Mutex<Runner>>,
    program: Arc<Program>,
    is_audited: bool,
    audit: Mutex<Audit>,
    distrusted: OnceLock<&'static str>,
}

#[derive(Default)]
struct Audit {
    done: u32,
    warm_time_since: Duration,
    /// What a cold run costs beyond a warm one.
    start_up: Duration,
    /// The CPU time of the last warm run that set a record.
    slowest: Duration,
}

impl Executable {
    pub fn new(name: String, built: Arc<Built>, limits: Limits, workers: &WorkerPool) -> Self {
        let program = Arc::new(built.program(&limits));
        let runner = |worker| {
            Mutex::new(Runner::new(Arc::clone(&program), workers.sandbox, worker, workers.best_mode))
        };
        let runners = workers.workers().map(runner).collect();
        let (audit, distrusted) = (Mutex::default(), OnceLock::new());
        let reference_timeout = ReferenceTimeout::default();
        Self { name, built, limits, reference_timeout, runners, program, is_audited: true, audit, distrusted }
    }

    /// Its warm runs are never repeated cold, since the clock decides which ones are.
    /// Its verdicts are not for reporting.
    pub fn unaudited(self) -> Self {
        Self { is_audited: false, ..self }
    }

    /// Whether its runtime said, during this run, that memory had run out.
    pub(super) fn ran_out_of_memory(&self, run: &Run) -> bool {
        self.program.says_out_of_memory(&run.stderr)
    }

    pub fn run(&self, worker: Worker, request: &Request, startup: Startup) -> Result<Run, ExecError> {
        let mut runner = self.runner(worker);
        if startup == Startup::Cold {
            return runner.run_cold(request, &self.limits);
        }
        let (started, limits) = (Instant::now(), self.reference_timeout.within(self.limits));
        let mut run = match self.allowed(startup) {
            Startup::Warm => runner.run(request, &limits)?,
            Startup::Cold => runner.run_cold(request, &limits)?,
        };
        self.reference_timeout.note(&run);
        let is_due = self.audit_is_due(started.elapsed(), &run);
        self.verify(&mut runner, request, &mut run, is_due)?;
        Ok(run)
    }

    /// Runs the first of `inputs`, and as many more as can be had quickly.
    pub fn run_some(&self, worker: Worker, inputs: &[&[u8]]) -> Result<Vec<Run>, ExecError> {
        if self.allowed(Startup::Warm) == Startup::Cold {
            return Ok(vec![self.run(worker, &Request::with_stdin(inputs[0]), Startup::Warm)?]);
        }
        let mut runner = self.runner(worker);
        let started = Instant::now();
        let mut runs = Vec::with_capacity(inputs.len());
        runner.run_batch(inputs, &self.reference_timeout.within(self.limits), &mut runs)?;
        runs.iter().for_each(|run| self.reference_timeout.note(run));
        // The last run of a batch has had the most chances to inherit something.
        let audited =
            runs.last().filter(|last| self.audit_is_due(started.elapsed(), last)).map(|_| runs.len() - 1);
        for (index, (run, input)) in runs.iter_mut().zip(inputs).enumerate() {
            self.verify(&mut runner, &Request::with_stdin(input), run, audited == Some(index))?;
        }
        Ok(runs)
    }

    /// From now on every run is cold.
    pub fn distrust(&self, why: &'static str) {
        let _ = self.distrusted.set(why);
    }

    /// Why the warm runs so far cannot be relied on, if they cannot.
    pub fn distrusted(&self) -> Option<&'static str> {
        self.distrusted.get().copied()
    }

    /// The slowest way in which it is being run, and why, if that is a step down.
    pub fn mode(&self) -> (Mode, Option<String>) {
        if let Some(why) = self.distrusted() {
            return (Mode::Cold, Some(why.to_owned()));
        }
        let modes = self.runners.iter().map(|runner| {
            let runner = runner.lock().unwrap_or_else(PoisonError::into_inner);
            (runner.mode(), runner.stepped_down().map(str::to_owned))
        });
        modes.max().unwrap_or((Mode::Cold, None))
    }

    pub(super) fn runner(&self, worker: Worker) -> MutexGuard<'_, Runner> {
        self.runners[worker.index].lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn allowed(&self, startup: Startup) -> Startup {
        if self.distrusted().is_some() { Startup::Cold } else { startup }
    }

    fn audit_is_due(&self, warm_time: Duration, run: &Run) -> bool {
        if run.mode == Mode::Cold || !run.end.is_success() {
            return false;
        }
        let mut audit = self.audit.lock().unwrap_or_else(PoisonError::into_inner);
        audit.warm_time_since += warm_time;
        let is_due =
            audit.done < FIRST_AUDITS || audit.warm_time_since > (audit.start_up + run.wall) * AUDIT_SHARE;
        if is_due {
            audit.done += 1;
            audit.warm_time_since = Duration::ZERO;
        }
        is_due
    }

    /// A warm JVM has compiled its library already, so a run of 0.3 s in it can take 1.1 s cold.
    /// Each run that sets a record is therefore doubted, and there are few of those.
    fn may_break_a_limit_cold(&self, run: &Run) -> bool {
        let Limits { cpu, memory, .. } = self.limits;
        let sets_record = run.mode == Mode::Host && run.cpu > cpu / 16 && {
            let mut audit = self.audit.lock().unwrap_or_else(PoisonError::into_inner);
            let is_record = run.cpu > audit.slowest * 5 / 4;
            audit.slowest = if is_record { run.cpu } else { audit.slowest };
            is_record
        };
        sets_record || run.cpu > cpu / 2 || run.memory.0 > memory.0 / 2
    }

    /// Puts a cold run in the place of a warm one that is to be audited or that came near a limit.
    fn verify(
        &self,
        runner: &mut Runner,
        request: &Request,
        run: &mut Run,
        audit: bool,
    ) -> Result<(), ExecError> {
        if !self.is_audited || run.mode == Mode::Cold || !run.end.is_success() {
            return Ok(());
        }
        let is_near_limit = self.may_break_a_limit_cold(run);
        if !audit && !is_near_limit {
            return Ok(());
        }
        let started = Instant::now();
        let cold = runner.run_cold(request, &self.limits)?;
        self.audit.lock().unwrap_or_else(PoisonError::into_inner).start_up =
            started.elapsed().saturating_sub(cold.wall) + cold.wall.saturating_sub(run.wall);
        let same_output = |other: &Run| other.stdout == cold.stdout && other.collected == cold.collected;
        if cold.end.is_success() && !same_output(run) {
            let repeats = same_output(&runner.run_cold(request, &self.limits)?);
            self.distrust(if repeats { Self::DIFFERS_WARM } else { Self::NON_DETERMINISTIC });
        } else if !cold.end.is_success() && !is_near_limit {
            self.distrust(Self::DIFFERS_WARM);
        }
        *run = cold;
        Ok(())
    }

    pub const DIFFERS_WARM: &'static str = "a warm run and a cold one disagreed on the same input";
    pub const NON_DETERMINISTIC: &'static str =
        "it is non-deterministic: its output changes between runs on one input";
}
