//! What a back end can see of a running process.

use std::time::Duration;

use super::ByteSize;

/// A process at one moment.
#[derive(Default)]
pub struct Process {
    pub id: i32,
    pub parent: i32,
    /// It is running, or only waits for a CPU or the disk.
    pub is_busy: bool,
    pub threads: usize,
    pub own_cpu: Duration,
    /// The part of that spent in the kernel.
    pub system_cpu: Duration,
    /// Of the children that it has waited for.
    pub reaped_cpu: Duration,
    pub resident: ByteSize,
    /// The kernel holds its main thread, as during `vfork`.
    pub is_held: bool,
    /// It has not called `exec` since it was forked.
    pub is_only_forked: bool,
}

impl Process {
    /// Between `vfork` and `exec` a child lives in the memory of its parent, which waits for it.
    pub fn borrows_memory_of(&self, other: &Self) -> bool {
        const DRIFT: u64 = 1 << 20;
        self.parent == other.id && other.is_held && self.resident.0.abs_diff(other.resident.0) < DRIFT
    }
}

/// Whether a process waits for its standard input.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum WaitsForInput {
    No,
    /// It is in an event loop, or the kernel does not let us see.
    Perhaps,
    Yes,
}
