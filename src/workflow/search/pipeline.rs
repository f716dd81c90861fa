//! Keeps all workers busy with the ledger's orders until something needs attention.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::batch::{Made, Outcome, Setting};
use super::feed::Order;
use super::scheduler::{Halt, Scheduler};
use crate::exec::{self, Recycling, Worker};
use crate::workflow::{Ending, SetupError};

/// Batches grow until they take about this long: long enough to hide a hand-over, short enough to share a round.
const BATCH_TIME: Duration = Duration::from_millis(8);
const LONGEST_BATCH: usize = 256;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// `None` means that nothing came of it and it should be called again, unless `is_sound` has turned false.
pub fn run(
    setting: &Setting,
    scheduler: &mut Scheduler,
    is_sound: &(dyn Fn() -> bool + Sync),
) -> Result<Option<Halt>, SetupError> {
    scheduler.rewind();
    let deadline = scheduler.budget.time.map(|time| scheduler.started + time);
    let state = Mutex::new(State { scheduler, halt: None, reported: Instant::now() });
    let pipeline = Pipeline {
        setting,
        state,
        changed: Condvar::new(),
        barrier: AtomicU64::new(u64::MAX),
        deadline,
        is_sound,
    };
    std::thread::scope(|scope| {
        for worker in setting.tested.prepared.session.workers.workers() {
            let pipeline = &pipeline;
            scope.spawn(move || pipeline.work(worker));
        }
    });
    let is_late = pipeline.is_late();
    let State { scheduler, halt, .. } = pipeline.state.into_inner().unwrap_or_else(PoisonError::into_inner);
    match halt {
        Some(halt) => halt.map(Some),
        None if exec::interrupted() => Err(SetupError::Interrupted),
        None if is_late => {
            Ok(Some(scheduler.take_in_the_rest().map_or(Halt::End(Ending::Time), Halt::Incident)))
        }
        None => Ok(None),
    }
}

struct Pipeline<'a> {
    setting: &'a Setting<'a>,
    state: Mutex<State<'a>>,
    changed: Condvar,
    /// Orders after this place need not run: an earlier one has had an incident.
    barrier: AtomicU64,
    deadline: Option<Instant>,
    is_sound: &'a (dyn Fn() -> bool + Sync),
}

struct State<'a> {
    scheduler: &'a mut Scheduler,
    halt: Option<Result<Halt, SetupError>>,
    reported: Instant,
}

/// Lets the other workers go when one leaves, even by a panic.
struct Leaving<'a, 'b>(&'a Pipeline<'b>);

impl Drop for Leaving<'_, '_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.barrier.store(0, Ordering::Relaxed);
        }
        drop(self.0.lock());
        self.0.changed.notify_all();
    }
}

impl<'a> Pipeline<'a> {
    fn work(&self, worker: Worker) {
        let (_leaving, _recycling) = (Leaving(self), Recycling::start());
        worker.pin();
        let mut batch_length = 1;
        while let Some((first, orders)) = self.next_batch(batch_length) {
            let started = Instant::now();
            let outcomes = self.process(worker, first, &orders);
            let affordable = BATCH_TIME.div_duration_f64(started.elapsed()) * orders.len() as f64;
            if orders.len() == batch_length {
                batch_length = (affordable as usize)
                    .clamp(batch_length.div_ceil(4), (batch_length * 4).min(LONGEST_BATCH));
            }
            self.hand_in(first, outcomes);
        }
    }

    fn next_batch(&self, most: usize) -> Option<(u64, Vec<Order>)> {
        let mut state = self.lock();
        while state.halt.is_none() && self.barrier.load(Ordering::Relaxed) == u64::MAX {
            if let Some(ending) = state.scheduler.ending().filter(|_| state.scheduler.is_idle()) {
                state.halt = Some(Ok(Halt::End(ending)));
            } else if !self.may_run(0) {
                break;
            } else if let Some(batch) = state.scheduler.hand_out(most) {
                return Some(batch);
            } else {
                state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
            }
        }
        None
    }

    /// The outcomes of the first of `orders`: all of them, unless the search is stopping.
    fn process(&self, worker: Worker, first: u64, orders: &[Order]) -> Result<Vec<Outcome>, SetupError> {
        let mut inputs = Vec::with_capacity(orders.len());
        for (place, order) in (first..).zip(orders) {
            inputs.push(self.setting.make(worker, place, order)?);
        }
        let mut state = self.lock();
        for (place, input) in (first..).zip(&mut inputs) {
            if input.as_ref().is_ok_and(|made| !state.scheduler.claim(place, made.hash)) {
                *input = Err(Outcome::Skipped);
            }
        }
        drop(state);

        let mut decided: Vec<Option<Outcome>> = Vec::with_capacity(orders.len());
        let (mut batch, mut places): (Vec<(&Order, Made)>, Vec<u64>) = Default::default();
        for ((place, order), input) in (first..).zip(orders).zip(inputs) {
            decided.push(match input {
                Err(outcome) => Some(outcome),
                Ok(made) => self.setting.objection(worker, order, &made)?.or_else(|| {
                    batch.push((order, made));
                    places.push(place);
                    None
                }),
            });
        }
        let ran = self.setting.run(worker, &batch, |index| self.may_run(places[index]))?;
        if ran.last().is_some_and(|last| last.incident.is_some()) {
            self.barrier.fetch_min(places[ran.len() - 1], Ordering::Relaxed);
        }
        let mut ran = ran.into_iter().map(Outcome::Ran);
        Ok(decided.into_iter().map_while(|outcome| outcome.or_else(|| ran.next())).collect())
    }

    fn hand_in(&self, first: u64, outcomes: Result<Vec<Outcome>, SetupError>) {
        let mut state = self.lock();
        if state.halt.is_none() {
            state.halt = outcomes
                .map(|outcomes| state.scheduler.take_in(first, outcomes).map(Halt::Incident))
                .transpose();
        }
        if state.halt.is_some() {
            self.barrier.store(0, Ordering::Relaxed);
        }
        if state.reported.elapsed() >= PROGRESS_INTERVAL {
            state.reported = Instant::now();
            let (cases, time) = (state.scheduler.tally.cases, state.scheduler.started.elapsed());
            let detail = format!("{cases} cases, {:.0} a second", cases as f64 / time.as_secs_f64());
            let (tested, fraction) = (self.setting.tested, state.scheduler.budget.fraction_used(cases, time));
            tested.prepared.session.progress(&tested.short_name(), fraction, &detail);
        }
        drop(state);
        self.changed.notify_all();
    }

    fn may_run(&self, place: u64) -> bool {
        place < self.barrier.load(Ordering::Relaxed)
            && !self.is_late()
            && !exec::interrupted()
            && (self.is_sound)()
    }

    fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    fn lock(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
