//! Keeps all workers busy with a search's requests until it ends or has to pause.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::attempt::Attempt;
use super::clock::SearchClock;
use super::objective::{Objective, RunControl, Trial};
use super::scheduler::{Batch, HashedAttempt, Scheduler};
use crate::exec::{self, Deadline, Worker};
use crate::judge::digest;
use crate::workflow::budget::Budget;
use crate::workflow::error::SetupError;
use crate::workflow::results::Ending;
use crate::workflow::session::Session;
use crate::workflow::shard::Shard;
use crate::workflow::source::{InputRequest, InputSource, ValidInput};

/// Batches grow until they take about this long: long enough to hide a hand-over, short enough to share a round.
const BATCH_TIME: Duration = Duration::from_millis(8);
const LONGEST_BATCH: usize = 256;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
/// At a pause, other runs get this long to end. Killing one costs its warm host, and so its set-up.
const TIME_TO_STOP: Duration = Duration::from_millis(100);
/// Shards split inputs up to this size by content, so that none runs another's. Larger ones seldom repeat.
const SPLIT_BY_CONTENT: u64 = 64;

/// A search that can be paused and run on.
pub struct SearchLoop<'a, O: Objective> {
    session: &'a Session<'a>,
    /// For the progress bar.
    task: String,
    most_cases: Option<u64>,
    shard: Shard,
    scheduler: Scheduler<O>,
}

impl<'a, O: Objective> SearchLoop<'a, O> {
    pub fn new(session: &'a Session<'a>, task: String, most_cases: Option<u64>, shard: Shard) -> Self {
        let most_cases = most_cases.map(|cases| shard.share_of(cases));
        Self { session, task, most_cases, shard, scheduler: Scheduler::new(most_cases) }
    }

    pub fn cases(&self) -> u64 {
        self.scheduler.cases
    }

    /// `None` is a pause, asked for by the objective or by `should_pause`. A search with no more inputs has `GaveUp`.
    pub fn run<T: Trial<Outcome = O::Outcome>>(
        &mut self,
        (source, objective, trial): (&InputSource, &mut O, &T),
        clock: SearchClock,
        should_pause: &(dyn Fn() -> bool + Sync),
    ) -> Result<Option<Ending>, SetupError> {
        self.scheduler.rewind(objective);
        let pipeline = Pipeline {
            session: self.session,
            task: &self.task,
            budget: Budget { cases: self.most_cases, time: clock.time },
            shard: self.shard,
            is_timed: self.scheduler.is_timed(),
            source,
            trial,
            clock,
            should_pause,
            deadline: Deadline::new(clock.deadline()),
            grace: Deadline::new(clock.end_of_grace()),
            barrier: AtomicU64::new(u64::MAX),
            state: Mutex::new(State {
                scheduler: &mut self.scheduler,
                objective,
                stop: None,
                reported: Instant::now(),
            }),
            changed: Condvar::new(),
        };
        std::thread::scope(|scope| {
            for worker in pipeline.session.workers.workers() {
                let pipeline = &pipeline;
                scope.spawn(move || pipeline.deadline.enforce(|| pipeline.work(worker)));
            }
        });
        let State { scheduler, objective, stop, .. } =
            pipeline.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        match stop {
            Some(stop) => stop,
            None if exec::interrupted() => Ok(Some(Ending::Interrupted)),
            None if clock.left().is_zero() => {
                scheduler.take_in_the_rest(objective);
                Ok(Some(Ending::Time))
            }
            None => Ok(None),
        }
    }
}

struct Pipeline<'a, O: Objective, T> {
    session: &'a Session<'a>,
    task: &'a str,
    budget: Budget,
    shard: Shard,
    is_timed: bool,
    source: &'a InputSource<'a>,
    trial: &'a T,
    clock: SearchClock,
    should_pause: &'a (dyn Fn() -> bool + Sync),
    deadline: Deadline,
    grace: Deadline,
    /// Requests from this place on need not run: an earlier one has had an incident.
    barrier: AtomicU64,
    state: Mutex<State<'a, O>>,
    changed: Condvar,
}

struct State<'a, O: Objective> {
    scheduler: &'a mut Scheduler<O>,
    objective: &'a mut O,
    stop: Option<Result<Option<Ending>, SetupError>>,
    reported: Instant,
}

/// Wakes the other workers when one leaves, even by a panic.
struct WakeOthers<'a, 'b, O: Objective, T>(&'a Pipeline<'b, O, T>);

impl<O: Objective, T> Drop for WakeOthers<'_, '_, O, T> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.barrier.store(0, Ordering::Relaxed);
        }
        drop(self.0.state.lock());
        self.0.changed.notify_all();
    }
}

impl<'a, O: Objective, T: Trial<Outcome = O::Outcome>> Pipeline<'a, O, T> {
    fn work(&self, worker: Worker) {
        let _wake_others = WakeOthers(self);
        worker.pin();
        let mut batch_length = 1;
        while let Some(batch) = self.next_batch(batch_length) {
            let started = Instant::now();
            let attempts = match self.attempt(worker, &batch) {
                Err(SetupError::Interrupted) => Ok(Vec::new()),
                attempts => attempts,
            };
            let time = started.elapsed();
            if batch.requests.len() == batch_length {
                let affordable = BATCH_TIME.div_duration_f64(time) * batch_length as f64;
                batch_length = (affordable as usize)
                    .clamp(batch_length.div_ceil(4), (batch_length * 4).min(LONGEST_BATCH));
            }
            self.hand_in(batch, attempts, time.saturating_sub(self.trial.take_overhead(worker)));
        }
    }

    fn next_batch(&self, most: usize) -> Option<Batch> {
        let mut state = self.lock();
        while self.barrier.load(Ordering::Relaxed) == u64::MAX && self.may_run(0) && !(self.should_pause)() {
            let State { scheduler, objective, stop, .. } = &mut *state;
            if let Some(batch) = scheduler.hand_out(objective, most, &self.clock) {
                return Some(batch);
            }
            if let Some(ending) = scheduler.ending() {
                stop.get_or_insert(Ok(Some(ending)));
                break;
            }
            state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    /// What became of the first of the batch's requests: of all, unless the search is stopping.
    fn attempt(&self, worker: Worker, batch: &Batch) -> Result<Vec<HashedAttempt<O::Outcome>>, SetupError> {
        let mut made = Vec::with_capacity(batch.requests.len());
        for (place, request) in (batch.first..).zip(&batch.requests) {
            made.push(self.make(worker, place, request)?);
        }
        let mut state = self.lock();
        for (place, made) in (batch.first..).zip(&mut made) {
            if made.as_ref().is_ok_and(|(hash, _)| !state.scheduler.claim(place, *hash)) {
                *made = Err(Attempt::Repeat);
            }
        }
        drop(state);

        let (mut decided, mut inputs, mut places) = (Vec::with_capacity(made.len()), Vec::new(), Vec::new());
        for (place, made) in (batch.first..).zip(made) {
            decided.push(match made {
                Err(attempt) => Err(attempt),
                Ok((_, input)) if !self.source.passes_validators(worker, &input)? => Err(Attempt::Invalid),
                Ok((hash, input)) => {
                    inputs.push(input);
                    places.push(place);
                    Ok(hash)
                }
            });
        }
        let outcomes = self.run_trial(worker, &inputs, &places)?;
        let mut ran = inputs.into_iter().zip(outcomes);
        let attempts = decided.into_iter().map_while(|decided| match decided {
            Ok(hash) => ran.next().map(|(input, outcome)| (hash, Attempt::Ran(input, outcome))),
            Err(attempt) => Some((0, attempt)),
        });
        Ok(attempts.collect())
    }

    /// The input with its hash, or why there is none to run.
    #[allow(clippy::type_complexity)]
    fn make(
        &self,
        worker: Worker,
        place: u64,
        request: &InputRequest,
    ) -> Result<Result<(u64, ValidInput), Attempt<O::Outcome>>, SetupError> {
        let by_content = match request {
            InputRequest::Plan(plan) => plan.size() <= SPLIT_BY_CONTENT,
            InputRequest::Text(_) => true,
            InputRequest::Seed(_) => false,
        };
        // Shards that go by time each have their own requests, and the others share one line.
        if !by_content && !self.is_timed && !self.shard.owns(place) {
            return Ok(Err(Attempt::Repeat));
        }
        let Some(input) = self.source.make_unvalidated(worker, request)? else {
            return Ok(Err(Attempt::Invalid));
        };
        let hash = digest(&input.text) as u64;
        Ok(if by_content && !self.shard.owns(hash) { Err(Attempt::Repeat) } else { Ok((hash, input)) })
    }

    fn run_trial(
        &self,
        worker: Worker,
        inputs: &[ValidInput],
        places: &[u64],
    ) -> Result<Vec<O::Outcome>, SetupError> {
        let (mut outcomes, control) =
            (Vec::with_capacity(inputs.len()), RunControl { worker, grace: &self.grace });
        while outcomes.len() < inputs.len() && self.may_run(places[outcomes.len()]) {
            match self.trial.run(&inputs[outcomes.len()..], &control) {
                Err(SetupError::Interrupted) => break,
                more => outcomes.extend(more?),
            }
            if outcomes.last().is_some_and(|last| self.trial.is_incident(last)) {
                if !self.is_timed {
                    self.barrier.fetch_min(places[outcomes.len() - 1], Ordering::Relaxed);
                }
                break;
            }
        }
        Ok(outcomes)
    }

    fn hand_in(
        &self,
        batch: Batch,
        attempts: Result<Vec<HashedAttempt<O::Outcome>>, SetupError>,
        time: Duration,
    ) {
        let mut state = self.lock();
        let State { scheduler, objective, stop, reported } = &mut *state;
        if stop.is_none() || self.is_timed {
            match attempts.map(|attempts| scheduler.take_in(objective, batch, attempts, time)) {
                Ok(false) => {}
                Ok(true) => *stop = Some(Ok(None)),
                Err(error) => drop(stop.get_or_insert(Err(error))),
            }
        }
        if stop.is_some() {
            self.barrier.store(0, Ordering::Relaxed);
            [&self.deadline, &self.grace]
                .iter()
                .for_each(|deadline| deadline.advance_to(Instant::now() + TIME_TO_STOP));
        }
        if reported.elapsed() >= PROGRESS_INTERVAL {
            *reported = Instant::now();
            let (cases, time) = (scheduler.cases, self.clock.elapsed());
            let rate = || format!("{cases} cases, {:.0} a second", cases as f64 / time.as_secs_f64());
            self.session.progress(
                self.task,
                self.budget.fraction_used(cases, time),
                &objective.progress().unwrap_or_else(rate),
            );
        }
        drop(state);
        self.changed.notify_all();
    }

    fn may_run(&self, place: u64) -> bool {
        place < self.barrier.load(Ordering::Relaxed) && !self.clock.left().is_zero() && !exec::interrupted()
    }

    fn lock(&self) -> MutexGuard<'_, State<'a, O>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
