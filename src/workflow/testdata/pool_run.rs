//! Runs one program along a list of inputs, to learn which of them stop it.

use std::sync::Arc;
use std::time::Duration;

use super::pool::{Origin, Pool};
use super::weighed_case::{WeighedCase, within};
use crate::exec::Worker;
use crate::judge::{Case, Executable};
use crate::problem::Verdict;
use crate::toolchain::Built;
use crate::workflow::SetupError;
use crate::workflow::prepared_problem::PreparedProblem;

const RUNS_AT_ONCE: usize = 16;
/// The budgets count work. This only guards against a program far slower than its inputs' weight suggests.
const MOST_CPU: Duration = Duration::from_secs(20);
/// A mutant has run away when it takes this many times the reference's longest time.
const RUNAWAY: u32 = 10;

/// The budgets, for a compiled language: light inputs, and the weight of heavy ones.
const LIGHT_RUNS: u64 = 6000;
const MIDDLING_WEIGHT: u64 = 2_000_000;
const HEAVY_WEIGHT: u64 = 30_000_000;

#[derive(Clone, Default)]
pub struct PoolRun {
    /// Places in the list, with what happened there.
    pub failures: Vec<(usize, Verdict)>,
    /// Where it broke a limit, which ends the run and may depend on the clock.
    pub overran: Option<(usize, Verdict)>,
    /// Whether the clock ended it.
    pub ran_out: bool,
    cpu: Duration,
}

/// Which heavy inputs a program is taken along.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InputSizes {
    Middling,
    FullSize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TimeAllowed {
    TheLimit,
    /// A multiple of the reference's time, since a mutant may loop for ever.
    Short,
}

pub struct PoolRunner<'a> {
    pub prepared: &'a PreparedProblem<'a>,
    pub worker: Worker,
    pub built: &'a Arc<Built>,
    pub time_allowed: TimeAllowed,
}

impl PoolRun {
    /// The first place at which it failed in any way.
    pub fn first_stop(&self) -> Option<usize> {
        self.failures.first().or(self.overran.as_ref()).map(|&(place, _)| place)
    }
}

impl PoolRunner<'_> {
    /// Goes on until `is_done` says so of the failures so far. The light inputs come first.
    pub fn run(
        &self,
        sequence: &[(usize, &WeighedCase)],
        is_done: impl Fn(&[(usize, Verdict)]) -> bool,
    ) -> Result<PoolRun, SetupError> {
        let (light, heavy): (Vec<_>, Vec<_>) = sequence.iter().partition(|(_, weighed)| weighed.is_light());
        let mut pool_run = PoolRun::default();
        for (mut rest, at_once) in [(&light[..], RUNS_AT_ONCE), (&heavy[..], 1)] {
            let program = self.program(rest.iter().map(|(_, weighed)| weighed.cpu).max().unwrap_or_default());
            while !rest.is_empty() {
                let cases: Vec<Case> = rest.iter().take(at_once).map(|(_, weighed)| weighed.case()).collect();
                for judgement in self.prepared.jury.judge_some(self.worker, &program, &cases)? {
                    let ((place, _), verdict) = (rest[0], judgement.verdict);
                    (rest, pool_run.cpu) = (&rest[1..], pool_run.cpu + judgement.run.cpu);
                    // An endless recursion ends in a crash or at a limit, whichever comes first.
                    let is_late =
                        self.time_allowed == TimeAllowed::Short && judgement.run.cpu > program.limits.cpu / 3;
                    match verdict {
                        Verdict::Accepted => {}
                        Verdict::RunTimeError if is_late => pool_run.overran = Some((place, verdict)),
                        Verdict::WrongAnswer | Verdict::RunTimeError => {
                            pool_run.failures.push((place, verdict))
                        }
                        _ => pool_run.overran = Some((place, verdict)),
                    }
                    pool_run.ran_out = pool_run.cpu > MOST_CPU;
                    if pool_run.overran.is_some() || pool_run.ran_out || is_done(&pool_run.failures) {
                        return Ok(pool_run);
                    }
                }
            }
        }
        Ok(pool_run)
    }

    fn program(&self, reference_cpu: Duration) -> Executable {
        let problem = self.prepared.problem;
        let program =
            self.prepared.session.executable(problem, &problem.root, Arc::clone(self.built)).unaudited();
        if self.time_allowed == TimeAllowed::Short {
            program.shortened(reference_cpu * RUNAWAY)
        } else {
            program
        }
    }
}

impl Pool<'_> {
    /// The candidates to take a program like `program` along, the most promising first.
    pub fn sequence(&self, program: &Executable, reach: InputSizes) -> Vec<(usize, &WeighedCase)> {
        let all = self.candidates.iter().map(|candidate| &candidate.weighed).enumerate();
        let (light, mut heavy): (Vec<_>, Vec<_>) = all.partition(|(_, weighed)| weighed.is_light());
        let (slowdown, weight) =
            (program.cost().slowdown, |(_, weighed): &(usize, &WeighedCase)| weighed.weight);
        heavy.sort_by_key(weight);
        let middling = within(heavy.iter().copied(), MIDDLING_WEIGHT / slowdown, weight);
        let mut rest =
            heavy.split_off(if reach == InputSizes::FullSize { middling.len() } else { heavy.len() });
        let height = |place: usize| self.candidates[place].outline.heights.map(|[_, greatest, _]| greatest);
        let highest = rest.iter().map(|&(place, _)| place).max_by_key(|&place| height(place));
        rest.sort_by_key(|&(place, _)| match self.candidates[place].origin {
            _ if Some(place) == highest => 0,
            Origin::EdgeCase(rank) => 1 + rank,
            _ => usize::MAX,
        });
        let spaced =
            light.iter().copied().step_by(light.len().div_ceil((LIGHT_RUNS / slowdown) as usize).max(1));
        spaced.chain(middling).chain(within(rest, HEAVY_WEIGHT / slowdown.min(2), weight)).collect()
    }
}
