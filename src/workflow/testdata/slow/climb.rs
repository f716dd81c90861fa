//! Tries every structure at full size, and climbs from the slowest.
//!
//! Most runs are of models a sixteenth of the size. They cost little, and a time that grows faster than
//! the input already stands out among them. The slowest are then tried at full size.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::time::{Duration, Instant};

use crate::input::generate::{Generator, Plan};
use crate::judge::{Case, Judgement, Startup, digest};
use crate::problem::Verdict;
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::testdata::supply::{Made, Order, Supply};
use crate::workflow::timings::Timings;
use crate::workflow::{Budget, Ending, SetupError, milliseconds};

const MODEL_SCALE: u64 = 16;
/// A smaller input has no model that is worth timing.
const LEAST_MODELLED_TOKENS: u64 = 8000;
const MODELS_IN_A_ROUND: usize = 8;
/// How many of the slowest inputs are climbed from, at each size.
const LEADERS: usize = 4;
/// Orders in a row that give nothing new, before there is taken to be nothing left.
const PATIENCE: usize = 2000;
/// After the first time-out, a further one is looked for in only so many runs at full size.
const RUNS_FOR_MORE: u64 = 12;

#[derive(Clone, Copy)]
pub enum Goal {
    AnyFailure,
    /// This many inputs that break the time limit. Other failures are passed over.
    TimeOuts(usize),
}

#[derive(Clone)]
pub struct Timed {
    pub made: Made,
    pub judgement: Judgement,
}

pub struct Climbed {
    /// The failures first, and then the slowest.
    pub slowest: Vec<Timed>,
    pub cases: u64,
    pub timings: Timings,
    pub ending: Ending,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Size {
    Full,
    Model,
}

struct Climber<'a> {
    tested: &'a SolutionUnderTest<'a>,
    supply: &'a Supply<'a>,
    budget: Budget,
    goal: Goal,
    started: Instant,
    cases: u64,
    timings: Timings,
    /// Each of these is by [`Size`].
    leaders: [Vec<Timed>; 2],
    spent: [Duration; 2],
    seen: HashSet<u128>,
    enlarged: HashSet<u128>,
    fruitless: usize,
    draws: usize,
    runs_since_failure: u64,
}

pub fn climb(
    tested: &SolutionUnderTest,
    supply: &Supply,
    budget: Budget,
    goal: Goal,
) -> Result<Climbed, SetupError> {
    let mut climber = Climber {
        tested,
        supply,
        budget,
        goal,
        started: Instant::now(),
        cases: 0,
        timings: Timings::default(),
        leaders: Default::default(),
        spent: Default::default(),
        seen: HashSet::new(),
        enlarged: HashSet::new(),
        fruitless: 0,
        draws: 0,
        runs_since_failure: 0,
    };
    let ending = match climber.run() {
        Err(SetupError::Interrupted) => Ending::Interrupted,
        ending => ending?,
    };
    let [slowest, _] = climber.leaders;
    if slowest.is_empty() && ending == Ending::GaveUp {
        return Err(supply.failure());
    }
    Ok(Climbed { slowest, cases: climber.cases, timings: climber.timings, ending })
}

impl Climber<'_> {
    fn run(&mut self) -> Result<Ending, SetupError> {
        let (generator, jobs) = (self.supply.generator.clone(), self.tested.prepared.session.workers.jobs);
        let generator = generator.as_deref();
        let mut landmarks =
            generator.map(|it| it.edge_cases(self.supply.seed("landmarks", 0))).unwrap_or_default();
        let full = landmarks.iter().map(Plan::size).max().unwrap_or(0);
        landmarks.sort_by_key(|plan| 2 * plan.size() < full);
        let mut landmarks = landmarks.into_iter().map(Order::Plan);
        let mut fresh =
            generator.into_iter().flat_map(|generator| generator.full_size(self.supply.seed("full", 0)));
        let mut seeds = self.supply.program_orders();
        loop {
            if let Some(ending) = self.ending() {
                return Ok(ending);
            }
            let is_models_turn = self.spent[Size::Model as usize] < self.spent[Size::Full as usize];
            match generator {
                Some(generator)
                    if full >= LEAST_MODELLED_TOKENS && is_models_turn && self.time_outs() == 0 =>
                {
                    let plans: Vec<Plan> = (0..MODELS_IN_A_ROUND * jobs)
                        .filter_map(|_| self.draw(generator, Size::Model, &mut fresh))
                        .collect();
                    let models =
                        plans.iter().map(|plan| Order::Plan(generator.resized(plan, full / MODEL_SCALE)));
                    self.time(models.collect(), Size::Model)?;
                }
                _ => {
                    let mut orders =
                        Vec::from_iter(generator.and_then(|generator| self.enlarge_a_model(generator)));
                    let room = if self.time_outs() == 0 { jobs - orders.len() } else { 0 };
                    orders.extend(landmarks.by_ref().take(room));
                    while orders.len() < jobs {
                        let is_programs_turn = generator.is_none() || self.draws.is_multiple_of(3);
                        self.draws += usize::from(is_programs_turn);
                        let seed = if is_programs_turn { seeds.next() } else { None };
                        let Some(order) =
                            seed.or_else(|| self.draw(generator?, Size::Full, &mut fresh).map(Order::Plan))
                        else {
                            break;
                        };
                        orders.push(order);
                    }
                    self.time(orders, Size::Full)?;
                }
            }
        }
    }

    /// By turns, a new recipe and the neighbour of a leader.
    fn draw(
        &mut self,
        generator: &Generator,
        size: Size,
        fresh: &mut impl Iterator<Item = Plan>,
    ) -> Option<Plan> {
        self.draws += 1;
        let (seed, leaders) = (self.supply.seed("climb", self.draws), &self.leaders[size as usize]);
        let climbs = seed & 1 == 0 || self.time_outs() > 0;
        // The slowest is taken half of the time, the next a quarter, and so on.
        let leader =
            leaders.get((seed >> 1).trailing_zeros() as usize).or(leaders.first()).filter(|_| climbs);
        let near = leader.and_then(|Timed { made, .. }| {
            Some(generator.neighbour(made.plan.as_ref()?, made.values.as_ref()?, seed))
        });
        near.or_else(|| fresh.next())
    }

    fn enlarge_a_model(&mut self, generator: &Generator) -> Option<Order> {
        let model = self.leaders[Size::Model as usize]
            .iter()
            .find(|model| self.enlarged.insert(digest(&model.made.text)))?;
        Some(Order::Plan(generator.resized(model.made.plan.as_ref()?, u64::MAX)))
    }

    fn time(&mut self, mut orders: Vec<Order>, size: Size) -> Result<(), SetupError> {
        let (started, prepared, program) = (Instant::now(), self.tested.prepared, self.tested.executable());
        orders.truncate(self.budget.cases.map_or(usize::MAX, |most| (most - self.cases) as usize));
        self.fruitless += orders.len().max(1);
        let timed = prepared.session.workers.map_until(
            &orders,
            |worker, order| {
                let Some(made) =
                    self.supply.make(worker, order)?.filter(|made| !self.seen.contains(&digest(&made.text)))
                else {
                    return Ok(None);
                };
                let judgement = prepared.jury.judge(
                    worker,
                    program,
                    Case { input: &made.text, answer: None },
                    Startup::Warm,
                )?;
                Ok::<_, SetupError>(Some(Timed { made, judgement }))
            },
            |timed| {
                timed.as_ref().map_or(true, |timed| {
                    size == Size::Model && timed.as_ref().is_some_and(|it| self.counts(&it.judgement))
                })
            },
        );
        for timed in timed {
            let Some(Timed { made, mut judgement }) = timed? else { continue };
            if self.has_reached_goal() || !self.seen.insert(digest(&made.text)) {
                continue;
            }
            (self.cases, self.fruitless) = (self.cases + 1, 0);
            self.runs_since_failure += u64::from(self.time_outs() > 0);
            if self.counts(&judgement) {
                let case = Case { input: &made.text, answer: None };
                judgement =
                    prepared.jury.confirm(prepared.session.workers.first(), program, case, judgement)?;
            }
            self.timings.add(milliseconds(judgement.run.cpu));
            self.rank(Timed { made, judgement }, size);
        }
        self.spent[size as usize] += started.elapsed();
        let slowest = self.leaders[Size::Full as usize]
            .first()
            .map_or(0.0, |timed| milliseconds(timed.judgement.run.cpu));
        let fraction = self.budget.fraction_used(self.cases, self.started.elapsed());
        prepared.session.progress(
            &self.tested.short_name(),
            fraction,
            &format!("{} inputs, the slowest {slowest:.0} ms", self.cases),
        );
        Ok(())
    }

    fn rank(&mut self, timed: Timed, size: Size) {
        let counts = self.counts(&timed.judgement);
        if counts || timed.judgement.passed() {
            let leaders = &mut self.leaders[if counts { Size::Full } else { size } as usize];
            leaders.push(timed);
            leaders.sort_by_key(|Timed { judgement, .. }| (judgement.passed(), Reverse(judgement.run.cpu)));
            leaders.truncate(LEADERS);
        }
    }

    /// Whether it is a failure of the kind that is looked for.
    fn counts(&self, judgement: &Judgement) -> bool {
        judgement.verdict == Verdict::TimeLimit
            || (matches!(self.goal, Goal::AnyFailure) && !judgement.passed())
    }

    fn time_outs(&self) -> usize {
        self.leaders[Size::Full as usize].iter().filter(|timed| !timed.judgement.passed()).count()
    }

    fn has_reached_goal(&self) -> bool {
        self.time_outs() >= if let Goal::TimeOuts(wanted) = self.goal { wanted } else { 1 }
    }

    fn ending(&self) -> Option<Ending> {
        let has_begun = !self.leaders[Size::Full as usize].is_empty();
        match self.budget {
            _ if self.has_reached_goal() || self.runs_since_failure > RUNS_FOR_MORE => Some(Ending::Refuted),
            _ if crate::exec::interrupted() => Some(Ending::Interrupted),
            Budget { cases: Some(most), .. } if self.cases >= most => Some(Ending::Cases),
            Budget { time: Some(most), .. } if has_begun && self.started.elapsed() >= most => {
                Some(Ending::Time)
            }
            _ => (self.fruitless > PATIENCE).then_some(Ending::GaveUp),
        }
    }
}
