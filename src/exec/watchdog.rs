//! Holds a run to its limits by looking at it from outside, at each of the back end's ticks.

use std::time::{Duration, Instant};

use super::process::{Process, WaitsForInput};
use super::system::backend;
use super::{ByteSize, End, Limits, policy};
/// A longer gap between two looks means that refute itself was stopped or starved.
const LONGEST_TICK: Duration = Duration::from_millis(100);
/// CPU time is seen rounded, so a run gets this much more before it is ended.
const ROUNDING: Duration = Duration::from_millis(20);
/// A run that is always about to go on, and never does, ends after this many wall limits.
const MOST_WALL_LIMITS: u32 = 30;
/// The most that a run may go on past its time limit, which can change only the kind of its failure.
pub const OVERTIME: Duration = Duration::from_secs(4);
/// A run that has used this much CPU time without growing has stopped growing.
const PLATEAU: Duration = Duration::from_millis(50);

pub struct Watchdog {
    supervisor: i32,
    /// The memory limit includes the allowance for the runtime.
    pub limits: Limits,
    /// Past this size, the program is living on that allowance.
    full_size: ByteSize,
    started: Instant,
    last_sample: Instant,
    /// A warm host has used CPU before this run. Reading how much only at the first look makes
    /// the watchdog free for the short runs that are nearly all.
    cpu_before: Option<Duration>,
    watched: Duration,
    asleep: Duration,
    cpu_at_last_growth: Duration,
    pub cpu: Duration,
    pub memory: ByteSize,
}

/// What one look at a run found.
pub struct Sample {
    pub is_busy: bool,
    pub since_last: Duration,
    tasks: usize,
    system_cpu: Duration,
}

impl Watchdog {
    /// Watches all the descendants of the process `supervisor`.
    pub fn new(supervisor: i32, limits: &Limits, runtime_memory: ByteSize) -> Self {
        let now = Instant::now();
        Self {
            supervisor,
            limits: Limits { memory: ByteSize(limits.memory.0.saturating_add(runtime_memory.0)), ..*limits },
            full_size: limits.memory,
            started: now,
            last_sample: now,
            cpu_before: None,
            watched: Duration::ZERO,
            asleep: Duration::ZERO,
            cpu_at_last_growth: Duration::ZERO,
            cpu: Duration::ZERO,
            memory: ByteSize(0),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn until_next_sample(&self) -> Duration {
        backend().tick().saturating_sub(self.last_sample.elapsed())
    }

    pub fn sample(&mut self) -> Sample {
        let since_last = self.last_sample.elapsed().min(LONGEST_TICK);
        let mut processes = backend().process_tree(self.supervisor);
        let supervisor = (!processes.is_empty()).then(|| processes.remove(0));
        let living: Duration = processes.iter().map(|process| process.own_cpu + process.reaped_cpu).sum();
        let cpu = living + supervisor.as_ref().map_or(Duration::ZERO, |supervisor| supervisor.reaped_cpu);
        let mut used = cpu.saturating_sub(*self.cpu_before.get_or_insert(cpu));
        // A coarse clock may tick over just after the start of a run.
        if backend().cpu_resolution() > ROUNDING {
            used = used.min(self.elapsed().max(used.saturating_sub(backend().cpu_resolution())));
        }
        self.cpu = self.cpu.max(used);
        // Until its `exec`, the first process is a copy of the supervisor, and of the supervisor's size.
        let has_started = !matches!(&processes[..], [first] if first.is_only_forked);
        let memory = self.memory_of(&processes);
        if has_started && memory > self.memory {
            (self.memory, self.cpu_at_last_growth) = (memory, self.cpu);
        }
        let is_busy = processes.iter().chain(&supervisor).any(|process| process.is_busy);
        self.last_sample = Instant::now();
        let tasks = processes.iter().map(|process| process.threads).sum();
        Sample { is_busy, since_last, tasks, system_cpu: processes.iter().map(|one| one.system_cpu).sum() }
    }

    /// Forked processes share pages, and the exact sum is slow, so it is taken only where it decides.
    fn memory_of(&self, processes: &[Process]) -> ByteSize {
        let sizes = processes.iter().map(|process| process.resident.0);
        let largest = sizes.clone().max().unwrap_or(0);
        if largest > self.limits.memory.0 || sizes.sum::<u64>() <= self.limits.memory.0 {
            return ByteSize(largest);
        }
        // Processes that come and go between two readings can be counted twice, so the sum has to hold.
        let first = proportional_sum(processes);
        let sum = if first > self.limits.memory.0 {
            first.min(proportional_sum(&descendants_of(self.supervisor)))
        } else {
            first
        };
        ByteSize(largest.max(sum))
    }

    /// The limit that the run has broken, if any. Wall time is CPU time plus time asleep, so that
    /// waiting for a CPU on a loaded machine is never held against a program.
    pub fn exceeded(&mut self, sample: &Sample) -> Option<End> {
        self.watched += sample.since_last;
        if !sample.is_busy {
            self.asleep += sample.since_last;
        }
        let overtime = self.overtime(sample);
        let wall = self.limits.wall().saturating_add(overtime);
        let is_stuck = self.watched > wall.max(Duration::from_secs(1)).saturating_mul(MOST_WALL_LIMITS);
        if self.memory > self.limits.memory {
            Some(End::MemoryLimit)
        } else if self.cpu > self.limits.cpu.saturating_add(ROUNDING + overtime) {
            Some(End::CpuLimit)
        } else if (!sample.is_busy && self.cpu + self.asleep > wall) || is_stuck {
            Some(End::WallLimit)
        } else if sample.tasks > 4 * policy::task_limit() {
            Some(End::Signaled(libc::SIGKILL))
        } else {
            None
        }
    }

    /// Memory outranks time, so a run that is about to run out of memory is given the time to do so.
    fn overtime(&self, sample: &Sample) -> Duration {
        if self.memory > self.full_size {
            // A runtime whose heap or stack is full collects or unwinds for seconds before it says so.
            OVERTIME
        } else if self.memory.0 > self.full_size.0 / 2 && self.cpu < self.cpu_at_last_growth + PLATEAU {
            // A virtual machine can take a second to supply 256 MB that it has not used before.
            sample.system_cpu.min(OVERTIME)
        } else {
            Duration::ZERO
        }
    }

    /// For a run that slept only because the other side of its conversation did.
    pub fn reset_sleep_time(&mut self) {
        self.asleep = Duration::ZERO;
    }

    pub fn waits_for_input(&self) -> WaitsForInput {
        descendants_of(self.supervisor)
            .iter()
            .map(|process| backend().waits_for_input(process))
            .max()
            .unwrap_or(WaitsForInput::No)
    }
}

fn descendants_of(id: i32) -> Vec<Process> {
    backend().process_tree(id).into_iter().skip(1).collect()
}

fn proportional_sum(processes: &[Process]) -> u64 {
    let owners = processes.iter().filter(|one| !processes.iter().any(|other| one.borrows_memory_of(other)));
    owners.filter_map(|owner| backend().proportional_size(owner)).map(|size| size.0).sum()
}
