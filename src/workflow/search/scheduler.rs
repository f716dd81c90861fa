//! Hands out orders and takes in their outcomes in case order, so that the number of workers changes nothing.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasherDefault, Hasher};
use std::time::Instant;

use super::batch::{Incident, Outcome, Setting};
use super::feed::{Feed, Order, Yield};
use super::tally::Tally;
use crate::input::Input;
use crate::judge::Judgement;
use crate::problem::Verdict;
use crate::workflow::{Budget, Ending, SearchSummary, SetupError};

/// With two, workers have the next round to go on with while the last cases of one come in.
const OPEN_ROUNDS: usize = 2;
/// Beyond this many inputs (about 40 MB of hashes), later ones are no longer remembered.
const MOST_REMEMBERED: usize = 3_500_000;
/// A batch holds about this many tokens at most, so that large inputs spread over the workers.
const BATCH_TOKENS: u64 = 20_000;

pub enum Halt {
    Incident(Incident),
    End(Ending),
}

pub struct Scheduler {
    pub feed: Feed,
    pub tally: Tally,
    pub budget: Budget,
    pub started: Instant,
    pub first_rejection: Option<SetupError>,
    /// The orders not yet accounted for. The first has the place `settled`.
    open: VecDeque<Order>,
    settled: u64,
    /// The place of the next order to hand out.
    handed_out: u64,
    round_ends: VecDeque<u64>,
    /// Outcomes that wait for earlier ones, by the place of the first.
    early: BTreeMap<u64, Vec<Outcome>>,
    seen: HashSet<u64, BuildHasherDefault<Prehashed>>,
    /// The earliest open order that has each input.
    claims: HashMap<u64, u64, BuildHasherDefault<Prehashed>>,
}

/// For keys that are hashes already.
#[derive(Default)]
struct Prehashed(u64);

impl Hasher for Prehashed {
    fn finish(&self) -> u64 {
        // A shard's hashes share their remainder, which would crowd the low bits.
        self.0.rotate_left(32)
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte));
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }
}

impl Scheduler {
    pub fn new(feed: Feed, budget: Budget, started: Instant) -> Self {
        Self {
            feed,
            tally: Tally::default(),
            budget,
            started,
            first_rejection: None,
            open: VecDeque::new(),
            settled: 0,
            handed_out: 0,
            round_ends: VecDeque::new(),
            early: BTreeMap::new(),
            seen: HashSet::default(),
            claims: HashMap::default(),
        }
    }

    /// Forgets the work in hand, so that every open order is handed out again.
    pub fn rewind(&mut self) {
        self.handed_out = self.settled;
        self.early.clear();
        self.claims.clear();
        self.open_rounds();
    }

    /// Whether no order is in a worker's hands or waiting for an earlier one.
    pub fn is_idle(&self) -> bool {
        self.handed_out == self.settled
    }

    /// Why the search is over, if it is.
    pub fn ending(&self) -> Option<Ending> {
        if self.open.is_empty() {
            return Some(self.feed.ending());
        }
        self.budget.cases.is_some_and(|most| self.tally.cases >= most).then_some(Ending::Cases)
    }

    /// The next orders, at most `most`, and the place of the first. Never more than the budget could count.
    pub fn hand_out(&mut self, most: usize) -> Option<(u64, Vec<Order>)> {
        let in_hand = self.handed_out - self.settled;
        let room =
            self.budget.cases.map_or(u64::MAX, |cases| cases.saturating_sub(self.tally.cases + in_hand));
        let mut tokens = 0;
        let fits = |order: &&Order| {
            let is_first = tokens == 0;
            tokens += order.size().max(1);
            is_first || tokens <= BATCH_TOKENS
        };
        let waiting = self.open.range(in_hand as usize..);
        let orders: Vec<Order> =
            waiting.take(room.min(most as u64) as usize).take_while(fits).cloned().collect();
        let first = self.handed_out;
        self.handed_out += orders.len() as u64;
        (!orders.is_empty()).then_some((first, orders))
    }

    /// Whether the order at `place` is the first to have this input.
    pub fn claim(&mut self, place: u64, hash: u64) -> bool {
        if self.seen.contains(&hash) {
            return false;
        }
        let earliest = self.claims.entry(hash).or_insert(place);
        *earliest = place.min(*earliest);
        *earliest == place
    }

    /// Accounts for these outcomes and all that waited for them, up to the first incident.
    pub fn take_in(&mut self, first: u64, outcomes: Vec<Outcome>) -> Option<Incident> {
        self.early.insert(first, outcomes);
        while let Some(outcomes) = self.early.remove(&self.settled) {
            if let Some(incident) = outcomes.into_iter().find_map(|outcome| self.aggregate(outcome)) {
                return Some(incident);
            }
        }
        None
    }

    /// When time is up: accounts for the outcomes that wait for orders which were cut short.
    pub fn take_in_the_rest(&mut self) -> Option<Incident> {
        while let Some((first, outcomes)) = self.early.pop_first() {
            // The orders in the gap never ran, so the space has not been covered.
            if first > self.settled {
                self.feed.stop_enumerating();
            }
            while self.settled < first {
                self.aggregate(Outcome::Skipped);
            }
            if let Some(incident) = self.take_in(first, outcomes) {
                return Some(incident);
            }
        }
        None
    }

    /// Lowers the size after a failure of the reference.
    pub fn retreat(&mut self, origin: Option<&Input>, failure: &Judgement) {
        let is_costly = failure.verdict != Verdict::RunTimeError;
        if let Some(input) = origin {
            self.feed.lower_ceiling(input);
        }
        if origin.is_some() || is_costly {
            self.feed.stop_enumerating();
            self.open.retain(|order| matches!(order, Order::Seed(_)));
            self.round_ends = VecDeque::from([self.settled + self.open.len() as u64]);
        }
    }

    pub fn summary(&self, setting: &Setting, ending: Ending) -> SearchSummary {
        let limits = setting.coverage().zip(setting.spec).map(|(coverage, spec)| coverage.limits(spec));
        SearchSummary {
            seconds: self.started.elapsed().as_micros() as f64 / 1e6,
            ending,
            mode: Some(setting.tested.executable().mode().0),
            limits: limits.unwrap_or_default(),
            ..self.tally.summary()
        }
    }

    fn aggregate(&mut self, outcome: Outcome) -> Option<Incident> {
        let order = self.open.pop_front()?;
        self.settled += 1;
        let mut incident = None;
        let result = match outcome {
            Outcome::Skipped => Yield::Known,
            Outcome::Invalid(error) => {
                self.first_rejection.get_or_insert(error);
                Yield::Invalid
            }
            // Two workers can meet one input at once; only the earlier place counts.
            Outcome::Ran(ran) if self.claims.get(&ran.hash) != Some(&(self.settled - 1)) => Yield::Known,
            Outcome::Ran(ran) => {
                self.claims.remove(&ran.hash);
                if self.seen.len() < MOST_REMEMBERED {
                    self.seen.insert(ran.hash);
                }
                self.tally.add(&ran);
                if let (Order::Plan(plan), Some(values)) = (&order, &ran.values) {
                    self.feed.observe(plan, values, ran.answer.as_deref());
                }
                incident = ran.incident;
                Yield::New
            }
        };
        self.feed.note(&order, result);
        self.open_rounds();
        incident.map(|incident| *incident)
    }

    fn open_rounds(&mut self) {
        while self.round_ends.front().is_some_and(|&end| end <= self.settled) {
            self.round_ends.pop_front();
        }
        while self.round_ends.len() < OPEN_ROUNDS {
            let round = self.feed.next_round();
            if round.is_empty() {
                return;
            }
            self.open.extend(round);
            self.round_ends.push_back(self.settled + self.open.len() as u64);
        }
    }
}
