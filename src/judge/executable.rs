//! A built program with a runner for each worker, under one time limit.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::cost::RunCost;
use super::warm_audit::{History, WarmAudit};
use super::worker_pool::WorkerPool;
use crate::exec::{ByteSize, End, ExecError, Limits, Mode, Program, Request, Run, Runner, Warm, Worker};
use crate::toolchain::Built;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Startup {
    /// In the fastest way that the program allows.
    Warm,
    /// In a new process.
    Cold,
}

/// Why a program's warm runs cannot be relied on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distrust {
    DiffersWarm,
    NonDeterministic,
}

impl fmt::Display for Distrust {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::DiffersWarm => "a warm run and a cold one disagreed on the same input",
            Self::NonDeterministic => "it is non-deterministic: its output changes between runs on one input",
        })
    }
}

/// Clones share their runners, so another time limit starts no new process.
#[derive(Clone)]
pub struct Executable {
    pub name: String,
    pub built: Arc<Built>,
    /// With the language's bonus.
    pub limits: Limits,
    /// Whether its source draws random numbers.
    pub is_randomised: bool,
    is_audited: bool,
    /// Whether a warm run that comes near a limit is repeated cold.
    is_held_to_limits: bool,
    shared: Arc<Shared>,
}

struct Shared {
    program: Arc<Program>,
    workers: WorkerPool,
    full_limits: Limits,
    /// By worker.
    slots: Vec<Slot>,
    audit: Mutex<WarmAudit>,
    distrusted: OnceLock<Distrust>,
    /// The least CPU time of a run that ended well, in microseconds.
    quickest: AtomicU64,
}

struct Slot {
    runner: Mutex<Runner>,
    history: Mutex<History>,
    /// See [`Executable::take_overhead`]. `None` before the first warm run.
    overhead: Mutex<Option<Duration>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Executable {
    pub fn new(name: String, built: Arc<Built>, limits: Limits, workers: &WorkerPool) -> Self {
        let program = Arc::new(built.program(&limits));
        let slot = |worker| Slot {
            runner: Mutex::new(Runner::new(Arc::clone(&program), workers.sandbox, worker, workers.best_mode)),
            history: Mutex::default(),
            overhead: Mutex::default(),
        };
        let shared = Shared {
            slots: workers.workers().map(slot).collect(),
            program,
            workers: *workers,
            full_limits: limits,
            audit: Mutex::default(),
            distrusted: OnceLock::new(),
            quickest: AtomicU64::new(u64::MAX),
        };
        Self {
            name,
            built,
            limits,
            is_randomised: false,
            is_audited: true,
            is_held_to_limits: true,
            shared: Arc::new(shared),
        }
    }

    /// Its warm runs are never repeated cold, since the clock decides which ones are.
    /// Its verdicts are not for reporting.
    pub fn unaudited(self) -> Self {
        Self { is_audited: false, ..self }
    }

    /// An answer is as good from a run that would have broken a limit cold.
    pub fn for_answers(self) -> Self {
        Self { is_held_to_limits: false, ..self }
    }

    pub fn with_time_limit(&self, cpu: Duration) -> Self {
        Self { limits: Limits { cpu, ..self.limits }, ..self.clone() }
    }

    /// With about `allowance` of CPU time for each input, where waiting for the real limit would waste a budget.
    pub fn shortened(&self, allowance: Duration) -> Self {
        self.with_time_limit(self.cost().short_limit(allowance, self.quickest()).min(self.limits.cpu))
    }

    pub fn cost(&self) -> RunCost {
        RunCost::of(self.built.pace(), &self.shared.program.warm)
    }

    /// What it takes to start and to set up, as far as that has been seen.
    pub fn quickest(&self) -> Duration {
        let micros = self.shared.quickest.load(Relaxed);
        if micros == u64::MAX { Duration::ZERO } else { Duration::from_micros(micros) }
    }

    /// The time since the last call that no input is to blame for: that of starting a host, and of audits.
    pub fn take_overhead(&self, worker: Worker) -> Duration {
        lock(&self.slot(worker).overhead).as_mut().map(std::mem::take).unwrap_or_default()
    }

    pub fn run(&self, worker: Worker, request: &Request, startup: Startup) -> Result<Run, ExecError> {
        let (mut runner, started) = (self.runner(worker), Instant::now());
        let mut run = match self.allowed(startup) {
            Startup::Warm => runner.run(request, &self.limits)?,
            Startup::Cold => runner.run_cold(request, &self.limits)?,
        };
        self.note(worker, &[request.stdin], std::slice::from_ref(&run), started.elapsed());
        let is_due = self.audit_is_due(started.elapsed(), &run);
        self.verify((worker, &mut runner), request, &mut run, is_due)?;
        Ok(run)
    }

    /// Runs the first of `inputs`, and as many more as can be had quickly.
    pub fn run_some(&self, worker: Worker, inputs: &[&[u8]]) -> Result<Vec<Run>, ExecError> {
        if self.allowed(Startup::Warm) == Startup::Cold {
            return Ok(vec![self.run(worker, &Request::with_stdin(inputs[0]), Startup::Warm)?]);
        }
        let (mut runner, started) = (self.runner(worker), Instant::now());
        let mut runs = Vec::with_capacity(inputs.len());
        runner.run_batch(inputs, &self.limits, &mut runs)?;
        self.note(worker, inputs, &runs, started.elapsed());
        // The last run of a batch has had the most chances to inherit something.
        let audited =
            runs.last().filter(|last| self.audit_is_due(started.elapsed(), last)).map(|_| runs.len() - 1);
        for (index, (run, input)) in runs.iter_mut().zip(inputs).enumerate() {
            self.verify((worker, &mut runner), &Request::with_stdin(input), run, audited == Some(index))?;
        }
        Ok(runs)
    }

    /// From now on every run is cold.
    pub fn distrust(&self, why: Distrust) {
        let _ = self.shared.distrusted.set(why);
    }

    pub fn distrusted(&self) -> Option<Distrust> {
        self.shared.distrusted.get().copied()
    }

    /// The slowest way in which it is being run, and why, if that is a step down.
    pub fn mode(&self) -> (Mode, Option<String>) {
        if let Some(why) = self.distrusted() {
            return (Mode::Cold, Some(why.to_string()));
        }
        let modes = self.shared.slots.iter().map(|slot| {
            let runner = lock(&slot.runner);
            (runner.mode(), runner.stepped_down().map(str::to_owned))
        });
        modes.max().unwrap_or((Mode::Cold, None))
    }

    /// Why its warm runs repeat what it does before it reads, if they do.
    pub fn repeated_set_up(&self) -> Option<String> {
        self.shared.slots.iter().find_map(|slot| lock(&slot.runner).repeated_set_up().map(str::to_owned))
    }

    /// Whether both are one program, under whatever limits.
    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared)
    }

    pub(super) fn program(&self) -> &Program {
        &self.shared.program
    }

    /// The worker whose host ran `input` last, if that is known, and the inputs that it had run before.
    pub(super) fn runs_before(&self, input: &[u8]) -> Option<(Worker, Vec<Vec<u8>>)> {
        let mut workers = self.shared.workers.workers();
        workers.find_map(|worker| Some((worker, lock(&self.slot(worker).history).before(input)?)))
    }

    /// The same program with new hosts.
    pub(super) fn restarted(&self) -> Self {
        Self::new(self.name.clone(), Arc::clone(&self.built), self.limits, &self.shared.workers)
    }

    pub(super) fn runner(&self, worker: Worker) -> MutexGuard<'_, Runner> {
        lock(&self.slot(worker).runner)
    }

    pub(super) fn allowed(&self, startup: Startup) -> Startup {
        if self.distrusted().is_some() { Startup::Cold } else { startup }
    }

    fn slot(&self, worker: Worker) -> &Slot {
        &self.shared.slots[worker.index]
    }

    fn note(&self, worker: Worker, inputs: &[&[u8]], runs: &[Run], took: Duration) {
        let passed = runs.iter().filter(|run| run.end.is_success());
        if let Some(quickest) = passed.map(|run| run.cpu).min() {
            self.shared.quickest.fetch_min(quickest.as_micros() as u64, Relaxed);
        }
        let Some(last) = runs.last().filter(|last| last.mode != Mode::Cold) else { return };
        lock(&self.slot(worker).overhead).get_or_insert(took);
        // A forked run leaves nothing to the next.
        if last.mode == Mode::Snapshot || matches!(self.shared.program.warm, Warm::InProcess(_)) {
            let mut history = lock(&self.slot(worker).history);
            inputs[..runs.len()].iter().for_each(|input| history.push(input));
            if !matches!(last.end, End::Exited(_) | End::Signaled(_)) {
                history.clear();
            }
        }
    }

    fn audit_is_due(&self, warm_time: Duration, run: &Run) -> bool {
        self.can_audit(run) && lock(&self.shared.audit).is_due(warm_time, run)
    }

    fn can_audit(&self, run: &Run) -> bool {
        self.is_audited && run.mode != Mode::Cold && run.end.is_success()
    }

    fn may_break_a_limit_cold(&self, run: &Run) -> bool {
        let Limits { cpu, memory, output } = self.shared.full_limits;
        // A warm JVM has compiled its library already, so a run of 0.3 s in it can take 1.1 s cold.
        let is_jvm = matches!(self.shared.program.warm, Warm::InProcess(_));
        let doubtful = Limits {
            cpu: if is_jvm { cpu / 16 } else { cpu * 3 / 4 },
            memory: ByteSize(if is_jvm { memory.0 / 2 } else { memory.0 / 4 * 3 }),
            output,
        };
        (run.cpu > doubtful.cpu || run.memory > doubtful.memory)
            && lock(&self.shared.audit).sets_record(run, &doubtful)
    }

    /// Puts a cold run in the place of a warm one that is to be audited or that came near a limit.
    fn verify(
        &self,
        (worker, runner): (Worker, &mut Runner),
        request: &Request,
        run: &mut Run,
        is_due: bool,
    ) -> Result<(), ExecError> {
        let is_near_limit = self.is_held_to_limits && self.can_audit(run) && self.may_break_a_limit_cold(run);
        if !is_due && !is_near_limit {
            return Ok(());
        }
        let (started, limits) = (Instant::now(), &self.shared.full_limits);
        let cold = runner.run_cold(request, limits)?;
        lock(&self.shared.audit).note_start_up(started.elapsed().saturating_sub(run.wall.max(run.cpu)));
        let same_output = |other: &Run| other.stdout == cold.stdout && other.collected == cold.collected;
        if cold.end.is_success() && !same_output(run) {
            let repeats_cold = same_output(&runner.run_cold(request, limits)?);
            if repeats_cold && same_output(&runner.run(request, limits)?) {
                // Only this one run differed. If it is wrong, that must not be lost.
                self.distrust(Distrust::NonDeterministic);
                return Ok(());
            }
            self.distrust(if repeats_cold { Distrust::DiffersWarm } else { Distrust::NonDeterministic });
        } else if !cold.end.is_success() && !is_near_limit {
            self.distrust(Distrust::DiffersWarm);
        }
        if !is_near_limit {
            *lock(&self.slot(worker).overhead).get_or_insert_default() += started.elapsed();
        }
        *run = cold;
        Ok(())
    }
}
