//! Derives a solution's counts, times and memory from its runs.

use super::case_run::{CaseRun, Cost};
use super::solution::SolutionResult;

impl SolutionResult {
    /// Distinct generated inputs.
    pub fn generated_cases(&self) -> u64 {
        self.search.as_ref().map_or(0, |search| search.cases)
    }

    pub fn stored_cases(&self) -> u64 {
        self.runs.len() as u64
    }

    /// The runs that came to a verdict, which one that was cut short did not.
    pub fn judged_runs(&self) -> impl Iterator<Item = &CaseRun> + Clone {
        self.runs.iter().filter(|run| run.outcome.verdict().is_some())
    }

    pub fn has_timings(&self) -> bool {
        !self.runs.is_empty() || self.generated_cases() > 0 || self.replay_cost.is_some()
    }

    /// Whether it was built and then met no input at all.
    pub fn is_untried(&self) -> bool {
        self.program().is_some() && self.found.is_empty() && !self.has_timings() && !self.is_inconclusive()
    }

    pub fn max_cpu_ms(&self) -> f64 {
        self.costs().map(|cost| cost.cpu_ms).fold(0.0, f64::max)
    }

    pub fn max_memory_kib(&self) -> u64 {
        self.costs().map(|cost| cost.memory_kib).max().unwrap_or(0)
    }

    pub fn median_cpu_ms(&self) -> f64 {
        let quantiles = self.search.as_ref().map_or(&[][..], |search| &search.cpu_quantiles_ms);
        let weight = self.generated_cases() as f64 / quantiles.len().max(1) as f64;
        let single =
            self.judged_runs().map(|run| &run.cost).chain(&self.replay_cost).map(|cost| (cost.cpu_ms, 1.0));
        let mut times: Vec<(f64, f64)> = single.chain(quantiles.iter().map(|&time| (time, weight))).collect();
        times.sort_by(|left, right| left.0.total_cmp(&right.0));
        let mut remaining = times.iter().map(|(_, weight)| weight).sum::<f64>() / 2.0;
        let middle = times.iter().find(|(_, weight)| {
            remaining -= weight;
            remaining <= 0.0
        });
        middle.map_or(0.0, |&(time, _)| time)
    }

    fn costs(&self) -> impl Iterator<Item = &Cost> {
        let generated = self.search.iter().flat_map(|search| &search.costs);
        self.judged_runs().map(|run| &run.cost).chain(generated).chain(&self.replay_cost)
    }
}
