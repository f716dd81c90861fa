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
pub struct Walk {
    /// Places in the list, with what happened there.
    pub failures: Vec<(usize, Verdict)>,
    /// Where it broke a limit, which ends a walk and may depend on the clock.
    pub overran: Option<(usize, Verdict)>,
    /// Whether the clock ended it.
    pub ran_out: bool,
    cpu: Duration,
}

/// Which heavy inputs a program is taken along.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Middling,
    FullSize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Patience {
    TheLimit,
    /// A multiple of the reference's time, since a mutant may loop for ever.
    Short,
}

pub struct Walker<'a> {
    pub prepared: &'a PreparedProblem<'a>,
    pub worker: Worker,
    pub built: &'a Arc<Built>,
    pub patience: Patience,
}

impl Walk {
    /// The first place at which it failed in any way.
    pub fn first_stop(&self) -> Option<usize> {
        self.failures.first().or(self.overran.as_ref()).map(|&(place, _)| place)
    }
}

impl Walker<'_> {
    /// Goes on until `is_done` says so of the failures so far. The light inputs come first.
    pub fn walk(
        &self,
        route: &[(usize, &WeighedCase)],
        is_done: impl Fn(&[(usize, Verdict)]) -> bool,
    ) -> Result<Walk, SetupError> {
        let (light, heavy): (Vec<_>, Vec<_>) = route.iter().partition(|(_, specimen)| specimen.is_light());
        let mut walk = Walk::default();
        for (mut rest, at_once) in [(&light[..], RUNS_AT_ONCE), (&heavy[..], 1)] {
            let program =
                self.program(rest.iter().map(|(_, specimen)| specimen.cpu).max().unwrap_or_default());
            while !rest.is_empty() {
                let cases: Vec<Case> =
                    rest.iter().take(at_once).map(|(_, specimen)| specimen.case()).collect();
                for judgement in self.prepared.jury.judge_some(self.worker, &program, &cases)? {
                    let ((place, _), verdict) = (rest[0], judgement.verdict);
                    (rest, walk.cpu) = (&rest[1..], walk.cpu + judgement.run.cpu);
                    // An endless recursion ends in a crash or at a limit, whichever comes first.
                    let is_late =
                        self.patience == Patience::Short && judgement.run.cpu > program.limits.cpu / 3;
                    match verdict {
                        Verdict::Accepted => {}
                        Verdict::RunTimeError if is_late => walk.overran = Some((place, verdict)),
                        Verdict::WrongAnswer | Verdict::RunTimeError => walk.failures.push((place, verdict)),
                        _ => walk.overran = Some((place, verdict)),
                    }
                    walk.ran_out = walk.cpu > MOST_CPU;
                    if walk.overran.is_some() || walk.ran_out || is_done(&walk.failures) {
                        return Ok(walk);
                    }
                }
            }
        }
        Ok(walk)
    }

    fn program(&self, reference_cpu: Duration) -> Executable {
        let problem = self.prepared.problem;
        let program =
            self.prepared.session.executable(problem, &problem.root, Arc::clone(self.built)).unaudited();
        if self.patience == Patience::Short { program.shortened(reference_cpu * RUNAWAY) } else { program }
    }
}

impl Pool<'_> {
    /// The candidates to take a program like `program` along, the most promising first.
    pub fn route(&self, program: &Executable, reach: Reach) -> Vec<(usize, &WeighedCase)> {
        let all = self.candidates.iter().map(|candidate| &candidate.specimen).enumerate();
        let (light, mut heavy): (Vec<_>, Vec<_>) = all.partition(|(_, specimen)| specimen.is_light());
        let (slowdown, weight) =
            (program.cost().slowdown, |(_, specimen): &(usize, &WeighedCase)| specimen.weight);
        heavy.sort_by_key(weight);
        let middling = within(heavy.iter().copied(), MIDDLING_WEIGHT / slowdown, weight);
        let mut rest = heavy.split_off(if reach == Reach::FullSize { middling.len() } else { heavy.len() });
        let height = |place: usize| self.candidates[place].outline.heights.map(|[_, greatest, _]| greatest);
        let summit = rest.iter().map(|&(place, _)| place).max_by_key(|&place| height(place));
        rest.sort_by_key(|&(place, _)| match self.candidates[place].origin {
            _ if Some(place) == summit => 0,
            Origin::Landmark(rank) => 1 + rank,
            _ => usize::MAX,
        });
        let spaced =
            light.iter().copied().step_by(light.len().div_ceil((LIGHT_RUNS / slowdown) as usize).max(1));
        spaced.chain(middling).chain(within(rest, HEAVY_WEIGHT / slowdown.min(2), weight)).collect()
    }
}
