//! Where inputs come from: the explorer, the enumeration of all inputs, and generator programs.

use std::sync::Arc;

use super::batch::Setting;
use crate::input::generate::{Explorer, Generator, Overload, Plan};
use crate::input::{self, Enumeration, Input};
use crate::judge::digest;
use crate::spec::Spec;
use crate::toolchain::Pace;
use crate::workflow::{Budget, Ending};

/// By this many plans the explorer has been to full size, and a small space may be finished off.
const PLANS_BEFORE_ENUMERATING: u64 = 500;
/// The largest space that is enumerated unasked, unless `--cases` allows more.
const SMALL_SPACE: u64 = 200_000;
const LONGEST_ROUND: u64 = 1024;
/// A source that gives nothing new this many times in a row has run dry.
const EXPLORER_PATIENCE: u64 = 20_000;
const PROGRAM_PATIENCE: u64 = 200;
const ENUMERATION_PATIENCE: u64 = 100_000;
/// Seeds for programs stay within what `atoi` reads.
const SEED_RANGE: u64 = 1_000_000_000;

#[derive(Clone)]
pub enum Order {
    Plan(Plan),
    Text(Arc<[u8]>),
    /// For a generator program.
    Seed(u64),
}

impl Order {
    /// About how many tokens it will have.
    pub fn size(&self) -> u64 {
        match self {
            Self::Plan(plan) => plan.size(),
            Self::Text(text) => text.len() as u64 / 2,
            Self::Seed(_) => 1,
        }
    }
}

/// What became of an order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Yield {
    New,
    /// A repeat, or another shard's.
    Known,
    Invalid,
}

enum Listing {
    NotTried,
    Running(Box<Enumeration>),
    Finished,
    Dropped,
}

pub struct Feed {
    spec: Option<Spec>,
    explorer: Option<Explorer>,
    listing: Listing,
    next_seed: Option<u64>,
    orders_given: u64,
    /// Orders in a row that gave nothing new: of plans, texts and seeds.
    fruitless: [u64; 3],
    ceiling: Option<String>,
    seed: u64,
    budget: Budget,
    shards: u64,
}

impl Feed {
    pub fn new(setting: &Setting, generator: Option<Arc<Generator>>, budget: Budget) -> Self {
        let (prepared, options) = (setting.tested.prepared, &setting.tested.prepared.session.options);
        let spec = setting.spec.filter(|_| prepared.knows_validity()).cloned();
        let explores = spec.is_some() && !options.exhaustive;
        let listing = match &spec {
            Some(spec) if options.exhaustive => Listing::Running(Box::new(input::enumerate(spec))),
            Some(_) => Listing::NotTried,
            None => Listing::Dropped,
        };
        // By language and not by the clock, so that the seed alone decides the inputs.
        let programs = prepared.jury.reference.iter().chain([setting.tested.executable()]);
        let case_cost = programs.map(|program| start_cost(program.built.pace())).max().unwrap_or_default();
        let first_seed = digest(&options.seed.to_le_bytes()) as u64 % SEED_RANGE;
        Self {
            spec,
            explorer: generator
                .filter(|_| explores)
                .map(|generator| Explorer::new(generator, options.seed).with_case_cost(case_cost)),
            listing,
            next_seed: (!prepared.generators.is_empty() && !options.exhaustive).then_some(first_seed),
            orders_given: 0,
            fruitless: [0; 3],
            ceiling: None,
            seed: options.seed,
            budget,
            shards: setting.shard.count,
        }
    }

    /// Empty when there are no more inputs.
    pub fn next_round(&mut self) -> Vec<Order> {
        self.drop_dry_sources();
        self.consider_enumerating();
        let length = (self.orders_given / 4).clamp(16, LONGEST_ROUND);
        let mut round = Vec::new();
        if let Some(explorer) = &mut self.explorer {
            round.extend(explorer.next_round().into_iter().map(Order::Plan));
        }
        if let Some(seed) = &mut self.next_seed {
            round.extend((*seed..*seed + length).map(|seed| Order::Seed(seed % (2 * SEED_RANGE))));
            *seed += length;
        }
        if let Listing::Running(enumeration) = &mut self.listing {
            let (before, wanted) = (round.len(), round.len().max(length as usize) * 2);
            round.extend(enumeration.by_ref().take(wanted).map(|text| Order::Text(text.into())));
            if round.len() - before < wanted {
                self.end_enumeration();
            }
        }
        self.orders_given += round.len() as u64;
        round
    }

    pub fn note(&mut self, order: &Order, result: Yield) {
        let (source, counts) = match order {
            Order::Plan(_) => (0, result != Yield::New),
            Order::Text(_) => (1, result == Yield::Invalid),
            Order::Seed(_) => (2, result != Yield::New),
        };
        self.fruitless[source] = if counts { self.fruitless[source] + 1 } else { 0 };
    }

    pub fn observe(&mut self, plan: &Plan, input: &Arc<Input>, answer: Option<&[u8]>) {
        if let Some((explorer, answer)) = self.explorer.as_mut().zip(answer) {
            explorer.observe(plan, (input, explorer.measure(input)), answer);
        }
    }

    /// The reference could not manage this input.
    pub fn lower_ceiling(&mut self, input: &Input) {
        if let Some(explorer) = &mut self.explorer {
            explorer.note_overload(input, Overload::Limit);
            self.ceiling = explorer.ceiling();
        }
    }

    /// Enumeration only grows, so it cannot go on past an input that is too large.
    pub fn stop_enumerating(&mut self) {
        self.listing = Listing::Dropped;
    }

    pub fn ceiling(&self) -> Option<String> {
        self.explorer.as_ref().and_then(Explorer::ceiling).or_else(|| self.ceiling.clone())
    }

    /// How the search ends once all that was given has run.
    pub fn ending(&self) -> Ending {
        if matches!(self.listing, Listing::Finished) { Ending::Exhausted } else { Ending::GaveUp }
    }

    /// The flags that give these same orders again.
    pub fn repeat_flags(&self) -> Vec<String> {
        let cases = self.budget.cases.map(|cases| ["--cases".to_owned(), cases.to_string()]);
        let time = self.budget.time.filter(|_| cases.is_none());
        let time = time.map(|time| ["--time".to_owned(), format!("{}s", time.as_secs_f64())]);
        [["--seed".to_owned(), self.seed.to_string()]]
            .into_iter()
            .chain(cases)
            .chain(time)
            .flatten()
            .collect()
    }

    fn drop_dry_sources(&mut self) {
        let [plans, texts, seeds] = self.fruitless.map(|count| count / self.shards);
        if plans > EXPLORER_PATIENCE && self.explorer.take().is_some() && self.ceiling.is_none() {
            self.start_enumerating();
        }
        if texts > ENUMERATION_PATIENCE {
            self.stop_enumerating();
        }
        self.next_seed = self.next_seed.filter(|_| seeds <= PROGRAM_PATIENCE);
    }

    fn consider_enumerating(&mut self) {
        if !matches!(self.listing, Listing::NotTried) || self.orders_given < PLANS_BEFORE_ENUMERATING {
            return;
        }
        self.listing = Listing::Dropped;
        let at_most = self.budget.cases.unwrap_or(SMALL_SPACE).min(10 * SMALL_SPACE);
        if self.spec.as_ref().and_then(|spec| input::count_inputs(spec, at_most)).is_some() {
            self.start_enumerating();
        }
    }

    fn start_enumerating(&mut self) {
        if let (Some(spec), Listing::NotTried | Listing::Dropped) = (&self.spec, &self.listing) {
            self.listing = Listing::Running(Box::new(input::enumerate(spec)));
        }
    }

    fn end_enumeration(&mut self) {
        if matches!(&self.listing, Listing::Running(enumeration) if enumeration.finished()) {
            (self.listing, self.explorer, self.next_seed) = (Listing::Finished, None, None);
        } else {
            self.spec = None;
            self.stop_enumerating();
        }
    }
}

/// How many tokens a program reads in the time that it takes to start.
fn start_cost(pace: Pace) -> u64 {
    match pace {
        Pace::Native => 600,
        Pace::Jvm => 3000,
        Pace::Other => 6000,
    }
}
