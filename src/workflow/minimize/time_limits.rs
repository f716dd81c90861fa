//! Keeps slow runs from eating the time for shrinking.

use std::time::Duration;

use crate::judge::{Case, Executable, JudgeError, Judgement, Startup};
use crate::problem::Verdict;
use crate::workflow::solution_under_test::SolutionUnderTest;

/// A run is slow once it takes this many times as long as the one on the input that is being shrunk.
const SLOW_FACTOR: u32 = 8;
/// Time-outs are shrunk under one part in so many of the limit, which finds a small endless loop quickly.
const LIMIT_PARTS: u32 = 8;

/// A program whose runs are cut short once it has proved slow on some input.
pub struct WatchedProgram {
    pub executable: Executable,
    /// Its CPU time on the input that is being shrunk, once that is known.
    pub usual: Option<Duration>,
}

impl WatchedProgram {
    pub fn new(executable: &Executable, usual: Option<Duration>) -> Self {
        Self { executable: executable.clone(), usual }
    }

    /// For a program whose time-out is the failure.
    pub fn shortened(executable: &Executable) -> Self {
        let mut watched = Self::new(
            executable,
            Some(executable.quickest() + executable.limits.cpu / LIMIT_PARTS / SLOW_FACTOR),
        );
        watched.shorten();
        watched
    }

    pub fn is_slow(&self, cpu: Duration) -> bool {
        cpu >= self.executable.limits.cpu
            || cpu > self.executable.cost().short_limit(self.allowance(), self.executable.quickest())
    }

    /// What even its quickest run takes, as a runtime does to start, is left out.
    pub fn comes_near_limit(&self, cpu: Duration) -> bool {
        cpu.saturating_sub(self.executable.quickest()) > self.executable.limits.cpu / 4
    }

    pub fn shorten(&mut self) {
        self.executable = self.executable.shortened(self.allowance()).unaudited();
    }

    fn allowance(&self) -> Duration {
        self.usual.unwrap_or_default().saturating_sub(self.executable.quickest()) * SLOW_FACTOR
    }
}

/// Judges cold with half as much time again, so that a time-out will repeat on a faster day too.
pub fn judge_with_margin(tested: &SolutionUnderTest, case: Case) -> Result<Judgement, JudgeError> {
    let (limits, worker) = (tested.executable().limits, tested.prepared.session.workers.first());
    let lenient = tested.executable().with_time_limit(limits.cpu * 3 / 2);
    let judgement = tested.prepared.jury.judge(worker, &lenient, case, Startup::Cold)?;
    if judgement.verdict != Verdict::TimeLimit || judgement.run.cpu < limits.cpu {
        return Ok(judgement);
    }
    Ok(Judgement { dialogue: judgement.dialogue, ..Judgement::of_run(judgement.run, &limits) })
}
