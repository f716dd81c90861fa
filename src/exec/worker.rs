//! Which core a worker and its warm hosts run on.

use std::sync::OnceLock;

use super::system::backend;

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
        backend().pin_to(&self.cores());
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
    CORES.get_or_init(|| backend().cores())
}
