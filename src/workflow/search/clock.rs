//! The time that a search has used, which leaves out builds and shrinking.

use std::time::{Duration, Instant};

/// A solution's run may go on for this long after the time is up.
const GRACE: Duration = Duration::from_millis(600);

#[derive(Clone, Copy)]
pub struct SearchClock {
    started: Instant,
    pub time: Option<Duration>,
    /// See [`Self::with_grace`].
    time_limit: Option<Duration>,
}

impl SearchClock {
    pub fn start(time: Option<Duration>) -> Self {
        Self { started: Instant::now(), time, time_limit: None }
    }

    /// Lets the solution's last runs end by themselves, so that even a search shorter than its limit can show a TLE.
    pub fn with_grace(self, time_limit: Duration) -> Self {
        Self { time_limit: Some(time_limit), ..self }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn left(&self) -> Duration {
        self.time.map_or(Duration::MAX, |time| time.saturating_sub(self.elapsed()))
    }

    /// The clock stands still while `work` lasts.
    pub fn excluding<R>(&mut self, work: impl FnOnce() -> R) -> R {
        let before = Instant::now();
        let result = work();
        self.started += before.elapsed();
        result
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.started.checked_add(self.time?)
    }

    pub(super) fn end_of_grace(&self) -> Option<Instant> {
        let time = self.time?;
        self.started.checked_add(self.time_limit.map_or(time, |limit| time.max(limit).saturating_add(GRACE)))
    }
}
