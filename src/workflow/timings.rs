//! The spread of a search's CPU times, in bounded memory.

const MOST_TIMES: usize = 4096;
const QUANTILES: usize = 21;

#[derive(Default)]
pub struct Timings {
    count: u64,
    /// One time in every `2^thinning`.
    kept: Vec<f64>,
    thinning: u32,
}

impl Timings {
    pub fn add(&mut self, cpu_ms: f64) {
        self.count += 1;
        if self.count.trailing_zeros() >= self.thinning {
            self.kept.push(cpu_ms);
        }
        if self.kept.len() == MOST_TIMES {
            self.kept = self.kept.iter().copied().skip(1).step_by(2).collect();
            self.thinning += 1;
        }
    }

    /// Evenly spaced, from least to greatest.
    pub fn quantiles(&self) -> Vec<f64> {
        let mut times = self.kept.clone();
        times.sort_by(f64::total_cmp);
        let quantile =
            |step: usize| times.get(step * times.len().saturating_sub(1) / (QUANTILES - 1)).copied();
        (0..QUANTILES).filter_map(quantile).collect()
    }
}
