//! Finds out whether a generator program makes its input from its seed, and from nothing else.

use std::time::{Duration, SystemTime};

use super::error::JudgeError;
use super::tool::BuiltTool;
use crate::exec::Worker;

const SEEDS: [&str; 6] = ["1", "2", "77", "1000003", "987654321", "31337"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SeedFault {
    Ignored,
    FromTheClock,
    NotRepeatable,
}

impl SeedFault {
    /// It completes "the generator …".
    pub fn in_words(self) -> String {
        let fault = match self {
            Self::Ignored => "ignores its seed: it gives the same input every time",
            Self::FromTheClock => "seeds itself from the clock, so it gives one new input a second",
            Self::NotRepeatable => "gives another input each time for the same seed",
        };
        format!(
            "{fault}. Seed it from its last argument, as in srand(atoi(argv[argc - 1])) or random.seed(sys.argv[-1])"
        )
    }
}

impl BuiltTool {
    pub fn seed_fault(&self, worker: Worker) -> Result<Option<SeedFault>, JudgeError> {
        match self.probe_seeds(worker)? {
            // One that reads the clock looks like this if a second ends between its runs.
            Some(SeedFault::NotRepeatable) => {
                wait_for_next_second();
                Ok(self.probe_seeds(worker)?.or(Some(SeedFault::NotRepeatable)))
            }
            fault => Ok(fault),
        }
    }

    fn probe_seeds(&self, worker: Worker) -> Result<Option<SeedFault>, JudgeError> {
        let first = self.generate(worker, &SEEDS[..1])?;
        if first.trim_ascii().is_empty() {
            return Ok(None);
        }
        let mut is_constant = true;
        for seed in SEEDS[1..].chunks(1) {
            is_constant = is_constant && self.generate(worker, seed)? == first;
        }
        if is_constant {
            wait_for_next_second();
        }
        Ok(match (is_constant, self.generate(worker, &SEEDS[..1])? == first) {
            (true, true) => Some(SeedFault::Ignored),
            (true, false) => Some(SeedFault::FromTheClock),
            (false, true) => None,
            (false, false) => Some(SeedFault::NotRepeatable),
        })
    }
}

/// `srand(time(0))` gives the same numbers for a whole second.
pub fn wait_for_next_second() {
    /// `time` reads a clock that lags by a tick.
    const LAG: Duration = Duration::from_millis(20);
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    std::thread::sleep(Duration::from_secs(now.as_secs() + 1) - now + LAG);
}
