//! How long one solution's search may go on.

use std::time::Duration;

/// It ends at whichever comes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Budget {
    pub cases: Option<u64>,
    pub time: Option<Duration>,
}

impl Budget {
    pub fn of_time(time: Duration) -> Self {
        Self { cases: None, time: Some(time) }
    }

    /// Either bound alone lifts the whole of the default.
    pub fn or(self, default: Self) -> Self {
        if self == Self::default() { default } else { self }
    }

    pub fn fraction_used(&self, cases: u64, time: Duration) -> f64 {
        let by_cases = self.cases.map_or(0.0, |most| cases as f64 / most.max(1) as f64);
        let by_time = self.time.map_or(0.0, |most| time.div_duration_f64(most));
        by_cases.max(by_time).min(1.0)
    }
}
