//! What a run may use: time, memory and output.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A number of bytes. As on judges, a KB is 2^10 bytes and an MB 2^20.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ByteSize(pub u64);

impl ByteSize {
    pub const fn kib(count: u64) -> Self {
        Self(count.saturating_mul(1 << 10))
    }

    pub const fn mib(count: u64) -> Self {
        Self(count.saturating_mul(1 << 20))
    }
}

impl fmt::Display for ByteSize {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let units = [(1 << 30, "GB"), (1 << 20, "MB"), (1 << 10, "KB")];
        let (unit, name) = units.into_iter().find(|&(unit, _)| self.0 >= unit).unwrap_or((1, "B"));
        let amount = format!("{:.1}", self.0 as f64 / unit as f64);
        formatter.pad(&format!("{} {name}", amount.trim_end_matches(".0")))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Limits {
    /// Summed over all threads and child processes.
    pub cpu: Duration,
    /// Peak resident size. The stack may use all of it.
    pub memory: ByteSize,
    /// For standard output, and for each file written.
    pub output: ByteSize,
}

impl Limits {
    /// How long a run may last, not counting time spent waiting for a free CPU.
    pub fn wall(&self) -> Duration {
        self.cpu.saturating_mul(3)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_read_as_judges_write_them() {
        assert_eq!(ByteSize::mib(256).to_string(), "256 MB");
        assert_eq!(ByteSize::kib(1320).to_string(), "1.3 MB");
        assert_eq!(ByteSize::mib(1536).to_string(), "1.5 GB");
        assert_eq!(ByteSize(100).to_string(), "100 B");
    }
}
