//! A shorter time limit for a reference that has shown itself to be a brute force.
//!
//! Finding the sizes that it manages takes many time-outs, which would use up a search at the full limit.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::exec::{Limits, Run};

const UNSET: u64 = u64::MAX;
/// A program that builds a table before it reads its input still gets this many times that long.
const TIMES_THE_QUICKEST: u32 = 3;

/// Both in microseconds.
pub struct ReferenceTimeout {
    allowance: AtomicU64,
    quickest: AtomicU64,
}

impl Default for ReferenceTimeout {
    fn default() -> Self {
        Self { allowance: UNSET.into(), quickest: UNSET.into() }
    }
}

impl ReferenceTimeout {
    /// Until `restore`, runs get about this much CPU time.
    pub fn shorten(&self, allowance: Duration) {
        self.allowance.store(allowance.as_micros() as u64, Relaxed);
    }

    pub fn restore(&self) {
        self.allowance.store(UNSET, Relaxed);
    }

    pub(super) fn note(&self, run: &Run) {
        let cpu = run.cpu.as_micros() as u64;
        if run.end.is_success() && cpu < self.quickest.load(Relaxed) {
            self.quickest.fetch_min(cpu, Relaxed);
        }
    }

    pub(super) fn within(&self, limits: Limits) -> Limits {
        let [allowance, quickest] =
            [&self.allowance, &self.quickest].map(|time| Duration::from_micros(time.load(Relaxed)));
        Limits { cpu: limits.cpu.min(allowance + quickest * TIMES_THE_QUICKEST), ..limits }
    }
}
