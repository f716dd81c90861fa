//! Shares a search among the explorer, the enumeration of all inputs, and generator programs.

use std::sync::Arc;
use std::time::Duration;

use super::attempt::Attempt;
use crate::input::generate::{Explorer, Generator, Measure, Overload, Spending, Stratum};
use crate::input::{self, Enumeration};
use crate::workflow::budget::Budget;
use crate::workflow::results::{Ending, LargestInputs};
use crate::workflow::shard::Shard;
use crate::workflow::source::{InputRequest, InputSource, ValidInput};

/// By this many requests the explorer has been to full size, and a small space may be finished off.
const REQUESTS_BEFORE_ENUMERATING: u64 = 500;
/// The largest space that is enumerated unasked, unless `--cases` allows more.
const SMALL_SPACE: u64 = 200_000;
const LONGEST_ROUND: u64 = 1024;
/// By stream: one that gives nothing new this many times in a row is dropped.
const MOST_FRUITLESS: [u64; 3] = [20_000, 100_000, 200];
/// The enumeration's share of the time beside the explorer's 1, if it can finish and if it cannot.
const ENUMERATION_SHARES: (f64, f64) = (3.0, 0.1);
const BATCH_SECONDS: f64 = 0.008;
const LONGEST_BATCH: f64 = 256.0;
/// Shards take seeds in runs of this many, so that each has its turn at every generator program.
const SEED_BLOCK: usize = 60;

#[derive(Clone, Copy)]
pub struct ExplorationSettings {
    pub budget: Budget,
    pub shard: Shard,
    pub is_exhaustive: bool,
    /// How many tokens the programs read in the time that they take to start.
    pub case_cost: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stream {
    Plans,
    Enumeration,
    Seeds,
}

/// Whose time a batch takes.
#[derive(Clone, Copy)]
pub struct Account(Stream, Option<Stratum>);

#[derive(Clone, Copy, Default)]
struct StreamLog {
    seconds: f64,
    /// Those that have come back.
    requests: u64,
    /// Requests in a row that gave nothing new.
    fruitless: u64,
}

enum Listing {
    NotTried,
    /// With the size of the space, if that is known.
    Running(Box<Enumeration>, Option<u64>),
    Finished,
    TooLarge,
    /// It was tried, and cannot get through the space.
    Abandoned,
}

pub struct Exploration {
    settings: ExplorationSettings,
    generator: Option<Arc<Generator>>,
    explorer: Option<Explorer>,
    is_explorer_spent: bool,
    listing: Listing,
    seeds: Option<Box<dyn Iterator<Item = InputRequest> + Send>>,
    requests: u64,
    /// By stream.
    logs: [StreamLog; 3],
    /// The seconds spent on the largest inputs, and when the first of them was planned.
    largest: (f64, Option<Duration>),
    /// When the climb to them last took a step.
    last_climb: Option<Duration>,
}

impl ExplorationSettings {
    /// Whether the clock may choose the inputs.
    pub fn is_timed(&self) -> bool {
        self.budget.cases.is_none() && !self.is_exhaustive
    }
}

impl Exploration {
    pub fn new(source: &InputSource, settings: ExplorationSettings) -> Self {
        // Shards that go by time cannot share one line of requests, so each takes a line of its own.
        let line = if settings.is_timed() { settings.shard } else { Shard::WHOLE };
        let explorer = |generator| {
            Explorer::new(generator, source.seed.wrapping_add((line.index - 1) << 32))
                .with_case_cost(settings.case_cost)
        };
        let seeds = source
            .seeds()
            .enumerate()
            .filter(move |(place, _)| line.owns((place / SEED_BLOCK) as u64))
            .map(|(_, seed)| seed);
        let mut exploration = Self {
            settings,
            generator: source.generator.clone(),
            explorer: source.generator.clone().filter(|_| !settings.is_exhaustive).map(explorer),
            is_explorer_spent: false,
            listing: Listing::NotTried,
            seeds: (!source.programs.is_empty() && !settings.is_exhaustive).then(|| Box::new(seeds) as _),
            requests: 0,
            logs: Default::default(),
            largest: (0.0, None),
            last_climb: None,
        };
        if settings.is_exhaustive {
            exploration.start_enumerating(None);
        }
        exploration
    }

    pub fn if_timed(&mut self) -> Option<&mut Self> {
        self.settings.is_timed().then_some(self)
    }

    /// Empty when there are no more inputs.
    pub fn next_round(&mut self) -> Vec<InputRequest> {
        self.update_streams();
        let length = (self.requests / 4).clamp(16, LONGEST_ROUND) as usize;
        let mut round = Vec::new();
        if let Some(explorer) = self.explorer.as_mut().filter(|_| !self.is_explorer_spent) {
            round.extend(explorer.next_round().into_iter().map(InputRequest::Plan));
        }
        round.extend(self.seeds.iter_mut().flatten().take(length));
        round.extend(self.enumerate(round.len().max(length) * 2));
        self.requests += round.len() as u64;
        round
    }

    /// Inputs of the stream that is furthest behind its share of the time. `now` is since the search began.
    pub(super) fn next_batch(
        &mut self,
        now: Duration,
        left: Duration,
    ) -> Option<(Account, Vec<InputRequest>)> {
        self.update_streams();
        let shares = [Stream::Plans, Stream::Enumeration, Stream::Seeds]
            .into_iter()
            .filter_map(|stream| Some((stream, self.share(stream, left)?)));
        let progress = |&(stream, share): &(Stream, f64)| self.logs[stream as usize].seconds / share;
        let (stream, _) = shares.min_by(|left, right| progress(left).total_cmp(&progress(right)))?;
        let StreamLog { seconds, requests, .. } = self.logs[stream as usize];
        let count =
            (BATCH_SECONDS * requests as f64 / seconds).min(LONGEST_BATCH).min(requests as f64).max(1.0)
                as usize;
        let (stratum, requests) = match (stream, &mut self.explorer) {
            (Stream::Plans, Some(explorer)) => {
                let (stratum, plans) = explorer.next_batch(now, left);
                match stratum {
                    Stratum::Largest if explorer.is_climbing() => self.last_climb = Some(now),
                    Stratum::Largest => self.largest.1 = self.largest.1.or(Some(now)),
                    _ => {}
                }
                (Some(stratum), plans.into_iter().map(InputRequest::Plan).collect())
            }
            (Stream::Enumeration, _) => (None, self.enumerate(count)),
            _ => (None, self.seeds.iter_mut().flatten().take(count).collect()),
        };
        self.requests += requests.len() as u64;
        // Only an enumeration that has just ended gives none.
        if requests.is_empty() {
            self.next_batch(now, left)
        } else {
            Some((Account(stream, stratum), requests))
        }
    }

    pub(super) fn charge(&mut self, Account(stream, stratum): Account, spending: Spending) {
        self.logs[stream as usize].seconds += spending.time.as_secs_f64();
        if let Some((explorer, stratum)) = self.explorer.as_mut().zip(stratum) {
            explorer.charge(stratum, spending);
            self.largest.0 += if stratum == Stratum::Largest { spending.time.as_secs_f64() } else { 0.0 };
        }
    }

    /// Call it for every request, so that a stream which has run dry is dropped.
    pub fn note<Outcome>(&mut self, request: &InputRequest, attempt: &Attempt<Outcome>) {
        let (stream, is_fruitless) = match request {
            InputRequest::Plan(_) => (Stream::Plans, !matches!(attempt, Attempt::Ran(..))),
            InputRequest::Text(_) => (Stream::Enumeration, matches!(attempt, Attempt::Invalid)),
            InputRequest::Seed(_) => (Stream::Seeds, !matches!(attempt, Attempt::Ran(..))),
        };
        let log = &mut self.logs[stream as usize];
        (log.requests, log.fruitless) = (log.requests + 1, if is_fruitless { log.fruitless + 1 } else { 0 });
    }

    /// The programs managed this input, whose size is `measure`.
    pub fn note_answer(&mut self, input: &ValidInput, measure: Measure, answer: &[u8]) {
        if let (Some(explorer), Some(plan), Some(values)) =
            (&mut self.explorer, input.request.plan(), &input.values)
        {
            explorer.observe(plan, (values, measure), answer);
        }
    }

    /// A program could not manage this input. It returns whether the explorer now keeps to smaller ones.
    pub fn note_overload(&mut self, input: &ValidInput, overload: Overload) -> bool {
        if matches!(input.request, InputRequest::Seed(_)) {
            return false;
        }
        // A climb that ends at a time-out has been through the largest inputs that can be answered.
        if overload == Overload::Limit {
            self.largest.1 = self.largest.1.or(self.last_climb);
        }
        // Enumeration only grows, so it would go from one time-out to the next.
        if overload == Overload::Limit && !matches!(self.listing, Listing::Finished) {
            self.listing = Listing::Abandoned;
        }
        self.explorer
            .as_mut()
            .zip(input.values.as_ref())
            .is_some_and(|(explorer, values)| explorer.note_overload(values, overload))
    }

    /// The solution cannot manage large inputs either, so no more time goes to those that have no answer.
    pub fn keep_below_ceiling(&mut self) {
        self.explorer.iter_mut().for_each(Explorer::keep_below_ceiling);
    }

    /// The sizes that it keeps to, in words.
    pub fn ceiling(&self) -> Option<String> {
        self.explorer.as_ref()?.ceiling()
    }

    /// Tells a search that has run out of inputs from one that has run them all.
    pub fn refine(&self, ending: Ending) -> Ending {
        if ending == Ending::GaveUp && matches!(self.listing, Listing::Finished) {
            Ending::Exhausted
        } else {
            ending
        }
    }

    pub fn largest_inputs(&self) -> Option<LargestInputs> {
        let (seconds, first_at) = self.largest;
        let share = seconds / self.logs.iter().map(|log| log.seconds).sum::<f64>();
        Some(LargestInputs { share, first_at_seconds: first_at?.as_secs_f64() }).filter(|_| share.is_finite())
    }

    /// `None` if it has no inputs to give.
    fn share(&self, stream: Stream, left: Duration) -> Option<f64> {
        match (stream, &self.listing) {
            (Stream::Plans, _) => (self.explorer.is_some() && !self.is_explorer_spent).then_some(1.0),
            (Stream::Seeds, _) => self.seeds.is_some().then_some(1.0),
            (Stream::Enumeration, Listing::Running(_, size)) => {
                let StreamLog { seconds, requests, .. } = self.logs[stream as usize];
                let needed =
                    size.unwrap_or(0).saturating_sub(requests) as f64 * seconds / requests.max(1) as f64;
                Some(if needed < 2.0 * left.as_secs_f64() {
                    ENUMERATION_SHARES.0
                } else {
                    ENUMERATION_SHARES.1
                })
            }
            (Stream::Enumeration, _) => None,
        }
    }

    fn update_streams(&mut self) {
        let is_dry = |stream: Stream| {
            self.logs[stream as usize].fruitless / self.settings.shard.count > MOST_FRUITLESS[stream as usize]
        };
        let [plans, texts, seeds] = [Stream::Plans, Stream::Enumeration, Stream::Seeds].map(is_dry);
        if plans && !std::mem::replace(&mut self.is_explorer_spent, true) {
            self.start_enumerating(None);
        }
        if texts {
            self.listing = Listing::Abandoned;
        }
        self.seeds.take_if(|_| seeds);
        if matches!(self.listing, Listing::NotTried) && self.requests >= REQUESTS_BEFORE_ENUMERATING {
            self.listing = Listing::TooLarge;
            let at_most = self.settings.budget.cases.unwrap_or(SMALL_SPACE).min(10 * SMALL_SPACE);
            if let Some(size) = self.generator.as_ref().and_then(|generator| {
                input::count_inputs(generator.spec(), at_most, *generator.scales().end())
            }) {
                self.start_enumerating(Some(size));
            }
        }
    }

    fn start_enumerating(&mut self, size: Option<u64>) {
        if let (Some(generator), Listing::NotTried | Listing::TooLarge) = (&self.generator, &self.listing) {
            self.listing = Listing::Running(Box::new(input::enumerate(generator.spec())), size);
        }
    }

    fn enumerate(&mut self, count: usize) -> Vec<InputRequest> {
        let Listing::Running(enumeration, _) = &mut self.listing else { return Vec::new() };
        let texts: Vec<InputRequest> =
            enumeration.by_ref().take(count).map(|text| InputRequest::Text(text.into())).collect();
        if texts.len() < count && enumeration.finished() {
            (self.listing, self.is_explorer_spent, self.seeds) = (Listing::Finished, true, None);
        } else if texts.len() < count {
            self.listing = Listing::Abandoned;
        }
        texts
    }
}
