//! How fast the machine is, for a problem whose reference is too quick to tell.

use std::hint::black_box;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::workflow::milliseconds;

const TABLE_WORDS: usize = 1 << 15;
const STEPS: u32 = 300_000;
/// Each is shorter than a time slice, so the best of them had a core to itself.
const TRIES: usize = 15;

/// The time of a fixed piece of work inside refute.
#[derive(Clone, Serialize, Deserialize)]
pub struct Calibration {
    /// Times of different builds cannot be compared.
    build: String,
    ms: f64,
}

impl Calibration {
    pub fn measure() -> Self {
        let mut table = vec![1; TABLE_WORDS];
        let best = (0..TRIES).map(|_| time_the_work(&mut table)).min().unwrap_or_default();
        let profile = if cfg!(debug_assertions) { "debug" } else { "release" };
        Self { build: format!("{} {profile}", env!("CARGO_PKG_VERSION")), ms: milliseconds(best) }
    }

    /// How many times slower the machine is now. This work is no solution's, so it may only ever excuse.
    pub fn slowing(&self) -> f64 {
        let now = Self::measure();
        if now.build == self.build && self.ms > 0.0 { (now.ms / self.ms).max(1.0) } else { 1.0 }
    }
}

fn time_the_work(table: &mut [u64]) -> Duration {
    let started = Instant::now();
    let mut state: u64 = black_box(1);
    for _ in 0..STEPS {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let word = &mut table[(state >> 40) as usize % TABLE_WORDS];
        *word = word.wrapping_add(state) % 1_000_000_007;
    }
    black_box(table);
    started.elapsed()
}
