//! The gap in time between the accepted solutions and the ones that are meant to be too slow.

use std::time::Duration;

use super::results::{Margin, Timing};
use crate::judge::{Case, Startup};
use crate::problem::Verdict;
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::testdata::judge_set::{SetCase, SetRuns, is_about_time};
use crate::workflow::{SetupError, milliseconds};

/// A time-out is run again with this many times the limit, to see by how much it misses.
const EXTENSION: u32 = 3;
/// The room that a suggested limit leaves on each side.
const ABOVE_ACCEPTED: f64 = 2.0;
const BELOW_TOO_SLOW: f64 = 1.5;
/// A suggestion is a multiple of the first of these that fits.
const ROUND_MS: [f64; 4] = [1000.0, 500.0, 100.0, 10.0];

#[derive(Default)]
pub struct Times {
    accepted: Vec<Timing>,
    too_slow: Vec<Timing>,
}

impl Times {
    pub fn add_accepted(&mut self, tested: &SolutionUnderTest, cpu: Duration) {
        self.accepted.push(timing(tested, cpu, false));
    }

    pub fn add(
        &mut self,
        tested: &SolutionUnderTest,
        set: &[SetCase],
        found: &SetRuns,
    ) -> Result<(), SetupError> {
        let Some(&(place, verdict, cpu)) = found.runs.iter().max_by_key(|&&(place, verdict, cpu)| {
            if verdict == Verdict::TimeLimit { (Duration::MAX, set[place].weighed.weight) } else { (cpu, 0) }
        }) else {
            return Ok(());
        };
        let list = match &tested.solution.expectation {
            expectation if expectation.must_pass() => &mut self.accepted,
            expectation if is_about_time(expectation) => &mut self.too_slow,
            _ => return Ok(()),
        };
        if verdict != Verdict::TimeLimit {
            list.push(timing(tested, cpu, false));
            return Ok(());
        }
        let (prepared, cpu) = (tested.prepared, tested.executable().limits.cpu * EXTENSION);
        prepared.session.progress(&tested.short_name(), 1.0, "timing it past the limit");
        let patient = tested.executable().with_time_limit(cpu);
        let case = Case { input: &set[place].weighed.input, answer: None };
        let again = prepared.jury.judge(prepared.session.workers.first(), &patient, case, Startup::Cold)?;
        let is_cut_off = again.verdict == Verdict::TimeLimit;
        list.push(timing(tested, if is_cut_off { cpu } else { again.run.cpu }, is_cut_off));
        Ok(())
    }

    pub fn margin(self, limit: Duration) -> Option<Margin> {
        let by_time = |left: &Timing, right: &Timing| left.cpu_ms.total_cmp(&right.cpu_ms);
        let slowest_accepted = self.accepted.into_iter().max_by(by_time)?;
        let fastest_too_slow = self.too_slow.into_iter().min_by(by_time);
        let too_slow = fastest_too_slow.as_ref().map_or(f64::INFINITY, |timing| timing.cpu_ms);
        let suggested_limit_ms = suggestion(slowest_accepted.cpu_ms, too_slow);
        Some(Margin {
            time_limit_ms: milliseconds(limit),
            slowest_accepted,
            fastest_too_slow,
            suggested_limit_ms,
        })
    }
}

fn timing(tested: &SolutionUnderTest, cpu: Duration, at_least: bool) -> Timing {
    let (problem, program) = (tested.prepared.problem, tested.executable());
    let cpu = cpu.mul_f64(problem.limits.cpu.div_duration_f64(program.limits.cpu));
    Timing { path: problem.name_of(&tested.solution.path), cpu_ms: milliseconds(cpu), at_least }
}

fn suggestion(accepted_ms: f64, too_slow_ms: f64) -> Option<f64> {
    let rounded = ROUND_MS.map(|unit| (accepted_ms * ABOVE_ACCEPTED / unit).ceil().max(1.0) * unit);
    rounded.into_iter().find(|limit| limit * BELOW_TOO_SLOW <= too_slow_ms)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suggested_limit_is_round_and_leaves_room_on_both_sides() {
        assert_eq!(suggestion(620.0, f64::INFINITY), Some(2000.0));
        assert_eq!(suggestion(620.0, 2400.0), Some(1500.0));
        assert_eq!(suggestion(3.0, 400.0), Some(100.0));
        assert_eq!(suggestion(620.0, 1500.0), None);
    }
}
