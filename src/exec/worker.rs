//! Which core a worker and its warm hosts run on.

use std::sync::OnceLock;

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

/// One of the threads that run programs side by side.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Worker {
    pub index: usize,
    pub of: usize,
}

impl Worker {
    pub const ALONE: Self = Self { index: 0, of: 1 };

    /// Keeps the calling thread on the core of its hosts, so that a hand-over wakes no other core.
    pub fn pin(self) {
        pin_to(&self.cores());
    }

    /// Workers are pinned only when they cover the cores evenly. Otherwise several refutes on one
    /// machine would crowd onto its first cores and leave the rest idle.
    pub(super) fn cores(self) -> Vec<usize> {
        let all = allowed_cores();
        if all.is_empty() || self.of != all.len() {
            return all.to_vec();
        }
        vec![all[self.index % all.len()]]
    }
}

/// The cores that refute was given, as they were before any thread was pinned.
pub(super) fn allowed_cores() -> &'static [usize] {
    static CORES: OnceLock<Vec<usize>> = OnceLock::new();
    CORES.get_or_init(|| match sched_getaffinity(None) {
        Ok(set) => (0..CpuSet::MAX_CPU).filter(|&core| set.is_set(core)).collect(),
        Err(_) => Vec::new(),
    })
}

pub(super) fn pin_to(cores: &[usize]) {
    let mut set = CpuSet::new();
    cores.iter().for_each(|&core| set.set(core));
    // Only speed depends on it.
    let _ = sched_setaffinity(None, &set);
}
