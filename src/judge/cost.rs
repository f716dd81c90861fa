//! What a run costs, going by the kind of program alone, for the budgets that must not read a clock.

use std::time::Duration;

use crate::exec::Warm;
use crate::toolchain::Pace;

#[derive(Clone, Copy)]
pub struct RunCost {
    /// How many tokens it reads in the time that it takes to start.
    pub start_tokens: u64,
    /// What a run on a small input costs, in native ones.
    pub small_run: u32,
    /// How many times as long as a native program it takes over the same work.
    pub slowdown: u64,
    /// No time limit is shortened below this, which a runtime may spend on loading and compiling.
    pub least_time_limit: Duration,
}

impl RunCost {
    pub(super) fn of(pace: Pace, warm: &Warm) -> Self {
        let (start_tokens, small_run, slowdown, least_millis) = match (pace, warm) {
            (Pace::Native, Warm::Never) => (6000, 20, 1, 100),
            (Pace::Native, _) => (600, 1, 1, 100),
            (Pace::Jvm, Warm::Never) => (6000, 20, 4, 500),
            (Pace::Jvm, _) => (3000, 6, 4, 500),
            (Pace::Other, Warm::Never) => (6000, 20, 10, 300),
            (Pace::Other, _) => (1000, 6, 10, 200),
        };
        Self { start_tokens, small_run, slowdown, least_time_limit: Duration::from_millis(least_millis) }
    }

    /// A limit that leaves `allowance` for the input, beside the work that even its `quickest` run does.
    pub fn short_limit(self, allowance: Duration, quickest: Duration) -> Duration {
        allowance.max(self.least_time_limit).saturating_add(quickest * 3 / 2)
    }
}
