//! Bounds a dialogue in which the solution asks for ever and the interactor is slow, so that neither reaches a limit.

use std::time::Duration;

use crate::exec::{ByteSize, Limits};

/// A longer wait for one reply is the interactor's own doing, and counts only this much.
const LONGEST_REPLY: Duration = Duration::from_secs(1);
const TIME_LIMITS_ALLOWED: u32 = 10;
const LEAST_ALLOWED: Duration = Duration::from_secs(3);

/// Adds up the time that the interactor takes to reply: its CPU time, and the time for which both sides sleep.
pub struct ReplyTimer {
    allowed: Duration,
    total: Duration,
    since_reply: Duration,
    cpu: Duration,
    replied: ByteSize,
}

impl ReplyTimer {
    pub fn new(solution: &Limits, interactor: &Limits) -> Self {
        let wanted = solution.cpu.saturating_mul(TIME_LIMITS_ALLOWED).max(LEAST_ALLOWED);
        // It has to run out before the interactor's own limit does.
        let allowed = wanted.min(interactor.cpu / 3 * 2).max(solution.cpu);
        let zero = Duration::ZERO;
        Self { allowed, total: zero, since_reply: zero, cpu: zero, replied: ByteSize(0) }
    }

    /// `cpu` and `replied` are the interactor's totals. `asleep` is since the last call.
    pub fn add(&mut self, cpu: Duration, asleep: Duration, replied: ByteSize) {
        self.since_reply += asleep + cpu.saturating_sub(std::mem::replace(&mut self.cpu, cpu));
        if replied > std::mem::replace(&mut self.replied, replied) {
            self.total += std::mem::take(&mut self.since_reply).min(LONGEST_REPLY);
        }
    }

    pub fn has_run_out(&self) -> bool {
        self.total > self.allowed
    }
}
