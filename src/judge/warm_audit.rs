//! Decides which warm runs are repeated cold, and keeps the inputs that a warm host has seen.

use std::time::Duration;

use crate::exec::{Limits, Run};

/// So many of the first hand-overs are each compared with a cold run, as far as this time allows.
const FIRST_AUDITS: u32 = 4;
const FIRST_AUDITS_TIME: Duration = Duration::from_millis(200);
/// A program that is too slow to start for those has its first audit after this many times its cost.
const LATE_FIRST_AUDIT: u32 = 4;
/// Later audits take one part in this many of a program's time.
const AUDIT_SHARE: u32 = 40;
const HISTORY_BYTES: usize = 2 << 20;

#[derive(Default)]
pub struct WarmAudit {
    done: u32,
    spent: Duration,
    warm_time_since: Duration,
    /// What a cold run costs beyond a warm one.
    start_up: Duration,
    /// Of the warm runs that were repeated for their nearness to a limit.
    slowest: Duration,
    largest: u64,
}

impl WarmAudit {
    /// Whether to repeat `run`, the last of a hand-over that took `warm_time`.
    pub fn is_due(&mut self, warm_time: Duration, run: &Run) -> bool {
        self.warm_time_since += warm_time;
        let cost = self.start_up + run.wall.max(run.cpu);
        let is_due = (self.done < FIRST_AUDITS && self.spent + cost <= FIRST_AUDITS_TIME)
            || self.warm_time_since > cost * if self.done == 0 { LATE_FIRST_AUDIT } else { AUDIT_SHARE };
        if is_due {
            (self.done, self.spent, self.warm_time_since) =
                (self.done + 1, self.spent + cost, Duration::ZERO);
        }
        is_due
    }

    /// Whether `run` used more than `doubtful` and set a record, so that it may break a limit cold.
    pub fn sets_record(&mut self, run: &Run, doubtful: &Limits) -> bool {
        let is_slowest = run.cpu > doubtful.cpu.max(self.slowest * 9 / 8);
        let is_largest = run.memory.0 > doubtful.memory.0.max(self.largest + self.largest / 32);
        if is_slowest || is_largest {
            (self.slowest, self.largest) = (self.slowest.max(run.cpu), self.largest.max(run.memory.0));
        }
        is_slowest || is_largest
    }

    pub fn note_start_up(&mut self, start_up: Duration) {
        self.start_up = start_up;
    }
}

/// The latest inputs of one host, in order.
#[derive(Default)]
pub struct History {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl History {
    pub fn push(&mut self, input: &[u8]) {
        if self.bytes.len() + input.len() > HISTORY_BYTES {
            self.clear();
        }
        self.bytes.extend_from_slice(input);
        self.ends.push(self.bytes.len());
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
    }

    /// Those that came before the last run on `input`, if it had one.
    pub fn before(&self, input: &[u8]) -> Option<Vec<Vec<u8>>> {
        let starts = std::iter::once(&0).chain(&self.ends);
        let inputs: Vec<&[u8]> =
            starts.zip(&self.ends).map(|(&start, &end)| &self.bytes[start..end]).collect();
        let place = inputs.iter().rposition(|&known| known == input)?;
        Some(inputs[..place].iter().map(|input| input.to_vec()).collect())
    }
}
