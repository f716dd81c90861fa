//! Hands out a search's requests in batches, and takes in what came of them.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::time::Duration;

use super::attempt::Attempt;
use super::clock::SearchClock;
use super::exploration::Account;
use super::objective::{Next, Objective};
use crate::input::generate::Spending;
use crate::workflow::results::Ending;
use crate::workflow::source::InputRequest;

/// With two, workers have the next round to go on with while the last cases of one come in.
const OPEN_ROUNDS: usize = 2;
/// Beyond this many inputs (about 40 MB of hashes), later ones are no longer remembered.
const MOST_REMEMBERED: usize = 3_500_000;
/// A batch holds about this many tokens at most, so that large inputs spread over the workers.
const BATCH_TOKENS: u64 = 20_000;

pub struct Batch {
    /// The place in line of the first request.
    pub first: u64,
    pub requests: Vec<InputRequest>,
    /// Whose time it takes, and when it was planned.
    account: Option<(Account, Duration)>,
}

/// With the hash of its input.
pub type HashedAttempt<Outcome> = (u64, Attempt<Outcome>);

pub struct Scheduler<O: Objective> {
    /// Distinct inputs that have run.
    pub cases: u64,
    most_cases: Option<u64>,
    /// By rounds: the requests not yet accounted for, from the place `settled`. By time: those that were cut off.
    open: VecDeque<InputRequest>,
    settled: u64,
    handed_out: u64,
    round_ends: VecDeque<u64>,
    /// Outcomes that wait for earlier ones, by the place of the first.
    early: BTreeMap<u64, Vec<HashedAttempt<O::Outcome>>>,
    seen: HashSet<u64>,
    /// The place of the request that runs each input that is in a worker's hands.
    claims: HashMap<u64, u64>,
    is_timed: bool,
}

impl<O: Objective> Scheduler<O> {
    pub fn new(most_cases: Option<u64>) -> Self {
        Self {
            cases: 0,
            most_cases,
            open: VecDeque::new(),
            settled: 0,
            handed_out: 0,
            round_ends: VecDeque::new(),
            early: BTreeMap::new(),
            seen: HashSet::new(),
            claims: HashMap::new(),
            is_timed: false,
        }
    }

    pub fn is_timed(&self) -> bool {
        self.is_timed
    }

    /// Forgets the work in hand, so that every open request is handed out again.
    pub fn rewind(&mut self, objective: &mut O) {
        (self.handed_out, self.is_timed) = (self.settled, objective.timed_exploration().is_some());
        self.early.clear();
        self.claims.clear();
        if !self.is_timed {
            self.open_rounds(objective);
        }
    }

    /// Why the search is over, given that there is no batch to hand out. `None` while workers are busy.
    pub fn ending(&self) -> Option<Ending> {
        let ending = if self.open.is_empty() { Ending::GaveUp } else { Ending::Cases };
        (self.handed_out == self.settled).then_some(ending)
    }

    /// By rounds, a batch has at most `most` requests, and never more than the budget could count.
    pub fn hand_out(&mut self, objective: &mut O, most: usize, clock: &SearchClock) -> Option<Batch> {
        let (account, requests) = match objective.timed_exploration() {
            Some(_) if !self.open.is_empty() => {
                (None, self.open.drain(..most.min(self.open.len())).collect())
            }
            Some(exploration) => {
                let now = clock.elapsed();
                let (account, requests) = exploration.next_batch(now, clock.left())?;
                (Some((account, now)), requests)
            }
            None => (None, self.next_in_line(most)),
        };
        let first = self.handed_out;
        self.handed_out += requests.len() as u64;
        (!requests.is_empty()).then_some(Batch { first, requests, account })
    }

    /// Whether the request at `place` is the one to run this input.
    pub fn claim(&mut self, place: u64, hash: u64) -> bool {
        if self.seen.contains(&hash) {
            return false;
        }
        let owner = self.claims.entry(hash).or_insert(place);
        if !self.is_timed {
            *owner = place.min(*owner);
        }
        *owner == place
    }

    /// `attempts` are for the first of the batch's requests. It returns whether the workers must stop.
    pub fn take_in(
        &mut self,
        objective: &mut O,
        batch: Batch,
        attempts: Vec<HashedAttempt<O::Outcome>>,
        time: Duration,
    ) -> bool {
        if !self.is_timed {
            self.early.insert(batch.first, attempts);
            return self.settle_in_order(objective);
        }
        let Batch { first, mut requests, account } = batch;
        let (cases_before, planned, end) = (self.cases, attempts.len(), first + requests.len() as u64);
        self.settled += requests.len() as u64;
        self.open.extend(requests.drain(planned..));
        let mut must_stop = false;
        for ((place, request), attempt) in (first..).zip(&requests).zip(attempts) {
            match self.observe(objective, place, request, attempt) {
                Next::Continue => {}
                Next::DropPlans => self.open.retain(|request| request.plan().is_none()),
                Next::Pause => must_stop = true,
            }
        }
        self.claims.retain(|_, place| !(first..end).contains(place));
        if let Some(((account, planned_at), exploration)) = account.zip(objective.timed_exploration()) {
            exploration.charge(
                account,
                Spending { planned_at, time, planned, ran: (self.cases - cases_before) as usize },
            );
        }
        must_stop
    }

    /// When time is up: accounts for the outcomes that wait for requests which were cut off.
    pub fn take_in_the_rest(&mut self, objective: &mut O) {
        while let Some(&first) = self.early.keys().next().filter(|&&first| first >= self.settled) {
            self.open.drain(..(first - self.settled) as usize);
            self.settled = first;
            if self.settle_in_order(objective) {
                return;
            }
        }
    }

    fn next_in_line(&self, most: usize) -> Vec<InputRequest> {
        let in_hand = self.handed_out - self.settled;
        let room = self.most_cases.map_or(u64::MAX, |cases| cases.saturating_sub(self.cases + in_hand));
        let mut tokens = 0;
        let fits = |request: &&InputRequest| {
            let is_first = tokens == 0;
            tokens += request.size().max(1);
            is_first || tokens <= BATCH_TOKENS
        };
        self.open
            .range(in_hand as usize..)
            .take(room.min(most as u64) as usize)
            .take_while(fits)
            .cloned()
            .collect()
    }

    fn settle_in_order(&mut self, objective: &mut O) -> bool {
        while let Some(attempts) = self.early.remove(&self.settled) {
            for attempt in attempts {
                let Some(request) = self.open.pop_front() else { return false };
                self.settled += 1;
                let next = self.observe(objective, self.settled - 1, &request, attempt);
                if next == Next::DropPlans {
                    self.open.retain(|request| request.plan().is_none());
                    self.round_ends = VecDeque::from([self.settled + self.open.len() as u64]);
                }
                if next != Next::Continue {
                    return true;
                }
                self.open_rounds(objective);
            }
        }
        false
    }

    fn observe(
        &mut self,
        objective: &mut O,
        place: u64,
        request: &InputRequest,
        (hash, mut attempt): HashedAttempt<O::Outcome>,
    ) -> Next {
        if matches!(attempt, Attempt::Ran(..)) {
            // Two workers can meet one input at once; only its owner counts.
            if self.claims.get(&hash) == Some(&place) {
                self.claims.remove(&hash);
                self.seen.extend((self.seen.len() < MOST_REMEMBERED).then_some(hash));
                self.cases += 1;
            } else {
                attempt = Attempt::Repeat;
            }
        }
        objective.observe(request, attempt)
    }

    fn open_rounds(&mut self, objective: &mut O) {
        while self.round_ends.front().is_some_and(|&end| end <= self.settled) {
            self.round_ends.pop_front();
        }
        while self.round_ends.len() < OPEN_ROUNDS {
            let round = objective.next_round();
            if round.is_empty() {
                return;
            }
            self.open.extend(round);
            self.round_ends.push_back(self.settled + self.open.len() as u64);
        }
    }
}
