//! Builds the checked build beside a search, and decides when it has its turn.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::Scope;
use std::time::{Duration, Instant};

use super::checked_search::{CheckedFinding, CheckedSearch};
use crate::exec::Deadline;
use crate::workflow::budget::Budget;
use crate::workflow::error::SetupError;
use crate::workflow::search::{ExplorationSettings, SearchClock};
use crate::workflow::solution_under_test::SolutionUnderTest;

/// Most failures show sooner than this, and then no compiler has slowed the search.
const BUILD_DELAY: Duration = Duration::from_millis(250);
/// By time, it gets one turn in each period: after the first of these parts of it, and for the second.
const PERIOD: Duration = Duration::from_secs(10);
const TURN: (f64, f64) = (0.3, 0.2);
/// The most that it may take once the search's own time is up.
const OVERTIME: Duration = Duration::from_millis(800);
/// By count, it gets one case in so many, and enough to reach the extremes.
const CASE_SHARE: u64 = 10;
const LEAST_CASES: u64 = 400;

pub struct CheckedTurns<'a> {
    tested: &'a SolutionUnderTest<'a>,
    settings: ExplorationSettings,
    period: Duration,
    is_wanted: bool,
    is_built: Arc<AtomicBool>,
    /// Dropping it keeps the build from starting.
    _start: Sender<()>,
    cancel: Deadline,
    search: Option<CheckedSearch<'a>>,
    turns: u32,
    spent: Duration,
}

impl<'a> CheckedTurns<'a> {
    /// `is_wanted` is false for a solution that is meant to fail.
    pub fn start<'scope>(
        scope: &'scope Scope<'scope, 'a>,
        tested: &'a SolutionUnderTest<'a>,
        main: ExplorationSettings,
        is_wanted: bool,
    ) -> Self {
        let is_wanted = is_wanted && tested.has_checked_build();
        let ((start, started), cancel, is_built) =
            (mpsc::channel::<()>(), Deadline::default(), Arc::new(AtomicBool::new(false)));
        if is_wanted {
            let (cancel, is_built) = (cancel.clone(), Arc::clone(&is_built));
            scope.spawn(move || {
                if started.recv_timeout(BUILD_DELAY) == Err(RecvTimeoutError::Timeout) {
                    is_built.store(cancel.enforce(|| tested.checked_build()).is_ok(), Ordering::Relaxed);
                }
            });
        }
        let cases = main.budget.cases.map(|cases| cases.min(LEAST_CASES.max(cases / CASE_SHARE)));
        let settings =
            ExplorationSettings { budget: Budget { cases, ..main.budget }, is_exhaustive: false, ..main };
        let period = main.budget.time.map_or(PERIOD, |time| time.min(PERIOD));
        Self {
            tested,
            settings,
            period,
            is_wanted,
            is_built,
            _start: start,
            cancel,
            search: None,
            turns: 0,
            spent: Duration::ZERO,
        }
    }

    /// A count is run whole after the main search, so that the clock decides nothing.
    pub fn due_test(&self, clock: SearchClock) -> impl Fn() -> bool + Sync + use<> {
        let is_open = self.is_wanted
            && self.settings.is_timed()
            && self.search.as_ref().is_none_or(|search| !search.is_over);
        let (is_built, due) =
            (Arc::clone(&self.is_built), self.period.mul_f64(f64::from(self.turns) + TURN.0));
        move || is_open && is_built.load(Ordering::Relaxed) && clock.elapsed() >= due
    }

    pub fn take_turn(&mut self, clock: &mut SearchClock) -> Result<(), SetupError> {
        self.turns += 1;
        self.run_for(Some(self.period.mul_f64(TURN.1).min(clock.left())), clock)
    }

    /// Gives it what it is still owed, now that the main search has passed.
    pub fn finish(&mut self, clock: &mut SearchClock) -> Result<Option<CheckedFinding>, SetupError> {
        let available = clock.time.map(|_| clock.left().max(OVERTIME));
        let owed = self.period.mul_f64(TURN.1).max(OVERTIME).saturating_sub(self.spent);
        match available {
            _ if !self.settings.is_timed() => self.run_for(available, clock)?,
            _ if owed < self.spent => {}
            available => self.run_for(Some(available.map_or(owed, |time| time.min(owed))), clock)?,
        }
        Ok(self.search.as_mut().and_then(CheckedSearch::take_finding))
    }

    pub fn cases(&self) -> u64 {
        self.search.as_ref().map_or(0, CheckedSearch::cases)
    }

    fn run_for(&mut self, time: Option<Duration>, clock: &mut SearchClock) -> Result<(), SetupError> {
        if self.is_wanted && self.search.is_none() {
            self.tested.prepared.session.progress(&self.tested.short_name(), 1.0, "making the checked build");
            let checked = clock.excluding(|| self.tested.checked_build())?;
            self.search =
                checked.map(|checked| CheckedSearch::new(self.tested, checked, self.settings)).transpose()?;
            self.is_wanted = self.search.is_some();
        }
        let started = Instant::now();
        self.search.iter_mut().try_for_each(|search| search.run_for(time))?;
        self.spent += started.elapsed();
        Ok(())
    }
}

impl Drop for CheckedTurns<'_> {
    fn drop(&mut self) {
        self.cancel.advance_to(Instant::now());
    }
}
