//! Makes sure that a failure is the program's own, and no effect of warm running or of a busy machine.

use std::time::{Duration, Instant};

use super::Jury;
use crate::exec::{Mode, Worker};
use crate::judge::{Case, Distrust, Executable, JudgeError, Judgement, Startup};
use crate::problem::Verdict;

/// A failure that passes cold once is tried so many more times, as far as this time allows.
const COLD_REPEATS: usize = 8;
const COLD_REPEATS_TIME: Duration = Duration::from_millis(400);
const WARM_REPLAYS: usize = 2;

impl Jury {
    /// The verdict to give for a failure. Call it while nothing else runs: the run is cold, and alone.
    ///
    /// A failure that only warm running causes makes the solution run cold from then on. A wrong output that
    /// comes by chance stands, and marks the solution as non-deterministic.
    pub fn confirm(
        &self,
        worker: Worker,
        solution: &Executable,
        case: Case,
        seen: Judgement,
    ) -> Result<Judgement, JudgeError> {
        let depends_on_load = seen.verdict == Verdict::TimeLimit;
        if seen.run.mode == Mode::Cold && !depends_on_load && self.checker.program().is_none() {
            return Ok(seen);
        }
        let started = Instant::now();
        let confirmed = self.judge(worker, solution, case, Startup::Cold)?;
        if !confirmed.passed() || depends_on_load {
            return Ok(confirmed);
        }
        let is_wrong = seen.verdict == Verdict::WrongAnswer;
        if let Some(checker) =
            self.checker.program().filter(|_| is_wrong && seen.run.stdout == confirmed.run.stdout)
        {
            checker.executable.distrust(Distrust::DiffersWarm);
            return Ok(confirmed);
        }
        // It failed in a process of its own, so the failure is real even though it does not repeat.
        let mut real = (seen.run.mode == Mode::Cold).then(|| seen.clone());
        for _ in (0..COLD_REPEATS).take_while(|_| started.elapsed() < COLD_REPEATS_TIME) {
            if real.is_none() {
                let again = self.judge(worker, solution, case, Startup::Cold)?;
                real = (again.verdict == seen.verdict).then_some(again);
            }
        }
        if real.is_none() && is_wrong && !self.is_caused_by_warm_running(worker, solution, case)? {
            real = Some(seen);
        }
        solution.distrust(if real.is_some() { Distrust::NonDeterministic } else { Distrust::DiffersWarm });
        Ok(real.unwrap_or(confirmed))
    }

    /// Whether the same warm runs fail in the same place: in the host that saw the failure, or in a new one.
    fn is_caused_by_warm_running(
        &self,
        worker: Worker,
        solution: &Executable,
        case: Case,
    ) -> Result<bool, JudgeError> {
        let (worker, earlier) = solution.runs_before(case.input).unwrap_or((worker, Vec::new()));
        let earlier: Vec<&[u8]> = earlier.iter().map(Vec::as_slice).collect();
        let always_fails = |host: &dyn Fn() -> Result<Executable, JudgeError>| {
            for _ in 0..WARM_REPLAYS {
                if self.judge(worker, &host()?, case, Startup::Warm)?.passed() {
                    return Ok(false);
                }
            }
            Ok::<_, JudgeError>(true)
        };
        let replayed = || {
            let (fresh, mut done) = (solution.restarted().unaudited(), 0);
            while done < earlier.len() {
                done += fresh.run_some(worker, &earlier[done..])?.len();
            }
            Ok(fresh)
        };
        Ok(always_fails(&|| Ok(solution.clone().unaudited()))? || always_fails(&replayed)?)
    }
}
