//! Keeps slow runs from eating the time for shrinking.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::exec::{Limits, Warm};
use crate::judge::{Case, Executable, JudgeError, Judgement, Startup};
use crate::problem::Verdict;
use crate::workflow::solution_under_test::SolutionUnderTest;

/// A run is slow once it takes this many times as long as the one on the input that is being shrunk.
const SLOW_FACTOR: u32 = 8;
const LEAST_PATIENCE: Duration = Duration::from_millis(100);
/// Time-outs are shrunk under this part of the limit, which finds a small endless loop quickly.
const IMPATIENCE: u32 = 8;

/// A program whose runs are cut short once it has proved slow on some input.
pub struct Paced<'a> {
    tested: &'a SolutionUnderTest<'a>,
    full: &'a Executable,
    hurried: Option<Executable>,
    /// Its CPU time on the input that is being shrunk, once that is known.
    pub usual: Option<Duration>,
    quickest: Mutex<Duration>,
}

impl<'a> Paced<'a> {
    pub fn new(tested: &'a SolutionUnderTest<'a>, full: &'a Executable, usual: Option<Duration>) -> Self {
        Self { tested, full, hurried: None, usual, quickest: Mutex::new(Duration::MAX) }
    }

    /// For a program whose time-out is the failure.
    pub fn impatient(tested: &'a SolutionUnderTest<'a>, full: &'a Executable) -> Self {
        let mut paced = Self::new(tested, full, Some(full.limits.cpu / IMPATIENCE / SLOW_FACTOR));
        paced.hurry();
        paced
    }

    pub fn executable(&self) -> &Executable {
        self.hurried.as_ref().unwrap_or(self.full)
    }

    pub fn patience(&self) -> Duration {
        (self.usual.unwrap_or_default() * SLOW_FACTOR).max(LEAST_PATIENCE)
    }

    pub fn is_slow(&self, judgement: &Judgement) -> bool {
        judgement.verdict == Verdict::TimeLimit || judgement.run.cpu > self.patience()
    }

    /// What even its quickest run takes, as a runtime does to start, is left out.
    pub fn comes_near_limit(&self, judgement: &Judgement) -> bool {
        let mut quickest = self.quickest.lock().unwrap_or_else(PoisonError::into_inner);
        *quickest = judgement.run.cpu.min(*quickest);
        judgement.run.cpu - *quickest > self.executable().limits.cpu / 4
    }

    pub fn hurry(&mut self) {
        // A runtime may spend that long on starting and on compiling.
        let least = if warmth(self.full) == Warm::Native { LEAST_PATIENCE } else { LEAST_PATIENCE * 3 };
        let cpu = self.patience().max(least);
        if self.hurried.is_none() && cpu < self.full.limits.cpu {
            self.hurried = Some(limited(self.tested, self.full, cpu));
        }
    }
}

/// Roughly what a small run costs, in native runs. It goes by the language alone, so it never varies.
pub fn weight(executable: &Executable) -> u32 {
    match warmth(executable) {
        Warm::Native => 1,
        Warm::Forking(_) | Warm::InProcess(_) => 6,
        Warm::Never => 20,
    }
}

/// Judges cold with half as much time again, so that a time-out will repeat on a faster day too.
pub fn judge_with_margin(tested: &SolutionUnderTest, case: Case) -> Result<Judgement, JudgeError> {
    let (limits, worker) = (tested.executable().limits, tested.prepared.session.workers.first());
    let lenient = limited(tested, tested.executable(), limits.cpu * 3 / 2);
    let judgement = tested.prepared.jury.judge(worker, &lenient, case, Startup::Cold)?;
    if judgement.verdict != Verdict::TimeLimit || judgement.run.cpu < limits.cpu {
        return Ok(judgement);
    }
    Ok(Judgement { dialogue: judgement.dialogue, ..Judgement::of_run(judgement.run, &limits) })
}

fn warmth(executable: &Executable) -> Warm {
    executable.built.program(&executable.limits).warm
}

fn limited(tested: &SolutionUnderTest, full: &Executable, cpu: Duration) -> Executable {
    let (name, built, limits) = (full.name.clone(), Arc::clone(&full.built), Limits { cpu, ..full.limits });
    let limited = Executable::new(name, built, limits, &tested.prepared.session.workers).unaudited();
    full.distrusted().into_iter().for_each(|why| limited.distrust(why));
    limited
}
