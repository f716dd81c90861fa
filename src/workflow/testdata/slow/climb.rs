//! The objective of `slow`: tries every structure at full size, and climbs from the slowest.
//!
//! Most runs are of models a sixteenth of the size. They cost little, and a time that grows faster than
//! the input already stands out among them. The slowest are then tried at full size.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::time::Duration;

use crate::input::generate::{Generator, Plan};
use crate::judge::{Case, Judgement, Startup, digest};
use crate::problem::Verdict;
use crate::workflow::search::{Attempt, Next, Objective, RunControl, SearchClock, SearchLoop, Trial};
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::source::{InputRequest, InputSource, ValidInput};
use crate::workflow::timings::Timings;
use crate::workflow::{Budget, Ending, SetupError, Shard, milliseconds};

const MODEL_SCALE: u64 = 16;
/// A smaller input has no model that is worth timing.
const LEAST_MODELLED_TOKENS: u64 = 8000;
const MODELS_IN_A_ROUND: usize = 8;
/// How many of the slowest inputs are climbed from, at each size.
const LEADERS: usize = 4;
/// Requests in a row that give nothing new, before there is taken to be nothing left.
const MOST_FRUITLESS: usize = 2000;
/// After the first time-out, a further one is looked for in only so many runs at full size.
const RUNS_FOR_MORE: u64 = 12;
/// About what it takes to make one token.
const TOKEN_TIME: Duration = Duration::from_nanos(60);

#[derive(Clone, Copy)]
pub enum SlowGoal {
    AnyFailure,
    /// This many inputs that break the time limit. Other failures are passed over.
    TimeOuts(usize),
}

#[derive(Clone)]
pub struct TimedInput {
    pub input: ValidInput,
    pub judgement: Judgement,
}

pub struct Climbed {
    /// The failures first, and then the slowest.
    pub slowest: Vec<TimedInput>,
    pub cases: u64,
    pub timings: Timings,
    pub ending: Ending,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Size {
    Full,
    Model,
}

struct TimingTrial<'a>(&'a SolutionUnderTest<'a>, SlowGoal);

struct SlowObjective<'a> {
    source: &'a InputSource<'a>,
    goal: SlowGoal,
    jobs: usize,
    full_size: u64,
    edge_cases: std::vec::IntoIter<Plan>,
    fresh: Box<dyn Iterator<Item = Plan> + Send + 'a>,
    seeds: Box<dyn Iterator<Item = InputRequest> + Send>,
    timings: Timings,
    /// These two are by [`Size`].
    leaders: [Vec<TimedInput>; 2],
    spent: [Duration; 2],
    /// Failures that wait for the workers to stop.
    suspects: Vec<TimedInput>,
    enlarged: HashSet<u128>,
    fruitless: usize,
    draws: usize,
    runs_since_failure: u64,
}

pub fn climb<'a>(
    tested: &'a SolutionUnderTest<'a>,
    source: &'a InputSource<'a>,
    budget: Budget,
    goal: SlowGoal,
) -> Result<Climbed, SetupError> {
    let (session, trial) = (tested.prepared.session, TimingTrial(tested, goal));
    let mut objective = SlowObjective::new(source, goal, session.workers.jobs);
    let mut search = SearchLoop::new(session, tested.short_name(), budget.cases, Shard::WHOLE);
    let clock = SearchClock::start(budget.time).with_grace(tested.executable().limits.cpu);
    let ending = loop {
        let ending = search.run((source, &mut objective, &trial), clock, &|| false)?;
        match objective.confirm_suspects(tested) {
            Err(SetupError::Interrupted) => break Ending::Interrupted,
            confirmed => confirmed?,
        }
        if objective.is_done() {
            break Ending::Refuted;
        }
        if let Some(ending) = ending {
            break if objective.failures() > 0 { Ending::Refuted } else { ending };
        }
    };
    let [slowest, _] = objective.leaders;
    if slowest.is_empty() && ending == Ending::GaveUp {
        return Err(source.failure());
    }
    Ok(Climbed { slowest, cases: search.cases(), timings: objective.timings, ending })
}

impl SlowGoal {
    /// Whether it is a failure of the kind that is looked for.
    fn counts(self, judgement: &Judgement) -> bool {
        judgement.verdict == Verdict::TimeLimit || (matches!(self, Self::AnyFailure) && !judgement.passed())
    }
}

impl Trial for TimingTrial<'_> {
    type Outcome = Judgement;

    fn run(&self, inputs: &[ValidInput], control: &RunControl) -> Result<Vec<Judgement>, SetupError> {
        let (tested, case) = (self.0, Case { input: &inputs[0].text, answer: None });
        let judge = || tested.prepared.jury.judge(control.worker, tested.executable(), case, Startup::Warm);
        Ok(vec![control.grace.enforce(judge)?])
    }

    fn is_incident(&self, judgement: &Judgement) -> bool {
        self.1.counts(judgement)
    }
}

impl Objective for SlowObjective<'_> {
    type Outcome = Judgement;

    fn next_round(&mut self) -> Vec<InputRequest> {
        let is_models_turn = self.spent[Size::Model as usize] < self.spent[Size::Full as usize];
        let has_models = self.full_size >= LEAST_MODELLED_TOKENS && self.failures() == 0;
        match self.source.generator.as_deref() {
            _ if self.fruitless > MOST_FRUITLESS => Vec::new(),
            Some(generator) if has_models && is_models_turn => self.models(generator),
            generator => self.full_size_inputs(generator),
        }
    }

    fn observe(&mut self, request: &InputRequest, attempt: Attempt<Judgement>) -> Next {
        self.fruitless += 1;
        let Attempt::Ran(input, judgement) = attempt else { return Next::Continue };
        self.fruitless = 0;
        self.runs_since_failure += u64::from(self.failures() > 0);
        self.spent[self.size_of(request) as usize] += judgement.run.wall + TOKEN_TIME * request.size() as u32;
        if self.goal.counts(&judgement) {
            self.suspects.push(TimedInput { input, judgement });
            return Next::Pause;
        }
        self.rank(TimedInput { input, judgement });
        if self.is_done() { Next::Pause } else { Next::Continue }
    }

    fn progress(&self) -> Option<String> {
        let slowest = self.leaders[Size::Full as usize].first()?;
        Some(format!("the slowest so far takes {:.0} ms", milliseconds(slowest.judgement.run.cpu)))
    }
}

impl<'a> SlowObjective<'a> {
    fn new(source: &'a InputSource<'a>, goal: SlowGoal, jobs: usize) -> Self {
        let generator = source.generator.as_deref();
        let mut edge_cases =
            generator.map(|it| it.edge_cases(source.seed_for("landmarks", 0))).unwrap_or_default();
        let full_size = edge_cases.iter().map(Plan::size).max().unwrap_or(0);
        edge_cases.sort_by_key(|plan| 2 * plan.size() < full_size);
        Self {
            source,
            goal,
            jobs,
            full_size,
            edge_cases: edge_cases.into_iter(),
            fresh: Box::new(generator.into_iter().flat_map(|it| it.full_size(source.seed_for("full", 0)))),
            seeds: Box::new(source.seeds()),
            timings: Timings::default(),
            leaders: Default::default(),
            spent: Default::default(),
            suspects: Vec::new(),
            enlarged: HashSet::new(),
            fruitless: 0,
            draws: 0,
            runs_since_failure: 0,
        }
    }

    fn models(&mut self, generator: &Generator) -> Vec<InputRequest> {
        let size = self.full_size / MODEL_SCALE;
        let plans = (0..MODELS_IN_A_ROUND * self.jobs).filter_map(|_| self.draw(generator, Size::Model));
        plans.map(|plan| InputRequest::Plan(generator.resized(&plan, size))).collect()
    }

    fn full_size_inputs(&mut self, generator: Option<&Generator>) -> Vec<InputRequest> {
        let mut requests = Vec::from_iter(generator.and_then(|generator| self.enlarge_a_model(generator)));
        let room = if self.failures() == 0 { self.jobs - requests.len() } else { 0 };
        requests.extend(self.edge_cases.by_ref().take(room).map(InputRequest::Plan));
        while requests.len() < self.jobs {
            let is_programs_turn = generator.is_none() || self.draws.is_multiple_of(3);
            self.draws += usize::from(is_programs_turn);
            let seed = if is_programs_turn { self.seeds.next() } else { None };
            let Some(request) = seed.or_else(|| self.draw(generator?, Size::Full).map(InputRequest::Plan))
            else {
                break;
            };
            requests.push(request);
        }
        requests
    }

    /// By turns, a new recipe and the neighbour of a leader.
    fn draw(&mut self, generator: &Generator, size: Size) -> Option<Plan> {
        self.draws += 1;
        let (seed, leaders) = (self.source.seed_for("climb", self.draws), &self.leaders[size as usize]);
        let climbs = seed & 1 == 0 || self.failures() > 0;
        // The slowest is taken half of the time, the next a quarter, and so on.
        let leader =
            leaders.get((seed >> 1).trailing_zeros() as usize).or(leaders.first()).filter(|_| climbs);
        let near = leader.and_then(|TimedInput { input, .. }| {
            Some(generator.neighbour(input.request.plan()?, input.values.as_ref()?, seed))
        });
        near.or_else(|| self.fresh.next())
    }

    fn enlarge_a_model(&mut self, generator: &Generator) -> Option<InputRequest> {
        let mut models = self.leaders[Size::Model as usize].iter();
        let model = models.find(|model| self.enlarged.insert(digest(&model.input.text)))?;
        Some(InputRequest::Plan(generator.resized(model.input.request.plan()?, u64::MAX)))
    }

    fn size_of(&self, request: &InputRequest) -> Size {
        let is_small = request.plan().is_some_and(|plan| plan.size() <= 2 * self.full_size / MODEL_SCALE);
        if is_small && self.full_size >= LEAST_MODELLED_TOKENS { Size::Model } else { Size::Full }
    }

    fn confirm_suspects(&mut self, tested: &SolutionUnderTest) -> Result<(), SetupError> {
        let (jury, worker) = (&tested.prepared.jury, tested.prepared.session.workers.first());
        for TimedInput { input, judgement } in std::mem::take(&mut self.suspects) {
            let judgement = jury.confirm(
                worker,
                tested.executable(),
                Case { input: &input.text, answer: None },
                judgement,
            )?;
            self.rank(TimedInput { input, judgement });
        }
        Ok(())
    }

    /// A model competes at full size too, since a program can be slowest on a short input.
    fn rank(&mut self, timed: TimedInput) {
        self.timings.add(milliseconds(timed.judgement.run.cpu));
        if !self.goal.counts(&timed.judgement) && !timed.judgement.passed() {
            return;
        }
        let sizes = 1 + self.size_of(&timed.input.request) as usize;
        for leaders in &mut self.leaders[..sizes] {
            leaders.push(timed.clone());
            leaders
                .sort_by_key(|TimedInput { judgement, .. }| (judgement.passed(), Reverse(judgement.run.cpu)));
            leaders.truncate(LEADERS);
        }
    }

    fn failures(&self) -> usize {
        self.leaders[Size::Full as usize].iter().filter(|timed| !timed.judgement.passed()).count()
    }

    fn is_done(&self) -> bool {
        let wanted = if let SlowGoal::TimeOuts(wanted) = self.goal { wanted } else { 1 };
        self.failures() >= wanted || self.runs_since_failure > RUNS_FOR_MORE
    }
}
