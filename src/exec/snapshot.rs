//! Our side of snapshot runs: whole batches go to the native host through shared memory.
//!
//! The layout here is that of `hosts/native/state.c`.

use std::time::Duration;

use super::engine::{Engine, EngineError};
use super::host::{Host, describe_call};
use super::run::ErrorContext;
use super::run_slot::RunSlot;
use super::shared_memory::SharedMemory;
use super::watchdog::Watchdog;
use super::{ByteSize, End, ExecError, Limits, Mode, Run, Worker};

const MOST_RUNS: usize = 512;
const INPUT_AT: usize = 64 << 10;
const OUTPUT_AT: usize = INPUT_AT + (32 << 20);
const SIZE: usize = OUTPUT_AT + (64 << 20);
/// Larger batches would push their own start out of the cache, and add to the host's size.
const BATCH_INPUT: usize = 256 << 10;

/// The words at the start of the memory.
#[derive(Clone, Copy)]
enum Header {
    Count,
    Done,
    OutputLimit,
    MemoryLimit,
    SetUpMicros,
    Runs,
}

/// The words of one run.
#[derive(Clone, Copy)]
enum Field {
    InputAt,
    InputSize,
    OutputAt,
    OutputSize,
    ErrorSize,
    Outcome,
    Detail,
    CpuMicros,
    MemoryKib,
    Count,
}

const EXITED: u64 = 0;
const SIGNALED: u64 = 1;
const OVER_OUTPUT_LIMIT: u64 = 2;
/// The run is unusual, and the next may well not be: it crashed under a handler, or was very large.
const EXCEPTIONAL: u64 = 3;
const UNSUPPORTED_CALL: u64 = 4;

pub struct Snapshot {
    pub host: Host,
    memory: SharedMemory,
}

impl Snapshot {
    pub fn new(slot: RunSlot, worker: Worker) -> Result<Self, ExecError> {
        let (memory, file) = SharedMemory::new(SIZE).during("make shared memory")?;
        Ok(Self { host: Host::new(slot, Mode::Snapshot, worker, Some(file)), memory })
    }

    /// Appends the runs of the first inputs. It stops before one that has to be run in another way.
    pub fn run_batch(
        &mut self,
        stdins: &[&[u8]],
        limits: &Limits,
        runs: &mut Vec<Run>,
    ) -> Result<(), EngineError> {
        self.host.connect(limits, 0)?;
        let count = self.store(stdins, limits);
        if count == 0 {
            return Ok(());
        }
        self.host.send(b"batch\n")?;
        let cut_short = self.supervise(limits)?;
        // Reading the reply is what notices that the host has died.
        let reply = if cut_short.is_none() { self.host.reply().map(Some) } else { Ok(None) };
        if !matches!(&reply, Ok(Some(reply)) if reply == "done") {
            self.host.disconnect()?;
        }
        let done = self.done().min(count);
        for index in 0..done {
            match self.outcome(index) {
                Ok(Some(end)) => runs.push(self.load(index, end, limits)),
                // The caller comes back with this input first, and learns of the trouble then.
                Err(error) if index == 0 => return Err(error),
                Ok(None) | Err(_) => return Ok(()),
            }
        }
        match cut_short {
            Some((index, End::CpuLimit, watchdog)) if index == done && done < count => {
                let run = self.load(index, End::CpuLimit, limits);
                runs.push(Run {
                    cpu: watchdog.cpu + self.set_up_time(),
                    wall: watchdog.elapsed(),
                    memory: watchdog.memory,
                    ..run
                });
                Ok(())
            }
            _ => reply.map(drop),
        }
    }

    /// Returns how many of the inputs fit.
    fn store(&mut self, stdins: &[&[u8]], limits: &Limits) -> usize {
        let mut at = INPUT_AT;
        let mut count = 0;
        for stdin in stdins.iter().take(MOST_RUNS) {
            if at > INPUT_AT + BATCH_INPUT || at + stdin.len() > OUTPUT_AT {
                break;
            }
            self.memory.write(at, stdin);
            self.memory.set_word(word_of(count, Field::InputAt), at as u64);
            self.memory.set_word(word_of(count, Field::InputSize), stdin.len() as u64);
            at += stdin.len();
            count += 1;
        }
        self.memory.set_word(Header::Count as usize, count as u64);
        self.memory.set_word(Header::Done as usize, 0);
        self.memory.set_word(Header::OutputLimit as usize, limits.output.0);
        self.memory.set_word(Header::MemoryLimit as usize, limits.memory.0);
        count
    }

    /// Waits for the batch. If one run breaks a limit, returns its index, the limit and its watchdog.
    fn supervise(&mut self, limits: &Limits) -> Result<Option<(usize, End, Watchdog)>, ExecError> {
        let mut watched = 0;
        let mut watchdog = self.host.slot.watchdog(limits);
        loop {
            let (slot, signal) = self.host.parts();
            if slot.wait(signal, watchdog.until_next_sample())? {
                return Ok(None);
            }
            if self.done() != watched {
                watched = self.done();
                watchdog = self.host.slot.watchdog(limits);
            } else if watchdog.until_next_sample().is_zero() {
                let sample = watchdog.sample();
                if let Some(exceeded) = watchdog.exceeded(&sample) {
                    return Ok(Some((watched, exceeded, watchdog)));
                }
            }
        }
    }

    fn set_up_time(&self) -> Duration {
        Duration::from_micros(self.memory.word(Header::SetUpMicros as usize))
    }

    fn done(&self) -> usize {
        self.memory.word(Header::Done as usize) as usize
    }

    fn field(&self, index: usize, field: Field) -> u64 {
        self.memory.word(word_of(index, field))
    }

    /// `None` if only this run has to be repeated in another way.
    fn outcome(&self, index: usize) -> Result<Option<End>, EngineError> {
        let detail = self.field(index, Field::Detail) as i32;
        match self.field(index, Field::Outcome) {
            EXITED => Ok(Some(End::Exited(detail))),
            SIGNALED => Ok(Some(End::Signaled(detail))),
            OVER_OUTPUT_LIMIT => Ok(Some(End::OutputLimit)),
            EXCEPTIONAL => Ok(None),
            UNSUPPORTED_CALL => Err(EngineError::RunLost(format!(
                "it {}, which a snapshot cannot undo",
                describe_call(detail)
            ))),
            _ => Err(EngineError::RunLost("it wrote over the memory of its host".to_owned())),
        }
    }

    fn load(&self, index: usize, end: End, limits: &Limits) -> Run {
        let field = |field| self.field(index, field);
        let (output_at, output_size) = (field(Field::OutputAt), field(Field::OutputSize));
        let cpu = Duration::from_micros(field(Field::CpuMicros));
        let mut run = Run {
            end,
            stdout: self.memory.read(output_at, output_size),
            stderr: self.memory.read(output_at.saturating_add(output_size), field(Field::ErrorSize)),
            collected: Vec::new(),
            cpu,
            // A run that sleeps is not run from a snapshot.
            wall: cpu.saturating_sub(self.set_up_time()),
            memory: ByteSize::kib(field(Field::MemoryKib)),
            mode: Mode::Snapshot,
        };
        run.apply_limits(limits, &self.host.slot.program);
        run
    }
}

fn word_of(index: usize, field: Field) -> usize {
    Header::Runs as usize + index * Field::Count as usize + field as usize
}
