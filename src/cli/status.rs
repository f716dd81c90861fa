//! The exit statuses.

use crate::workflow::Report;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    AsExpected = 0,
    /// A solution is refuted, an expected failure did not happen, or a file is invalid.
    Refuted = 1,
    /// Usage, configuration, or a failure of the reference, generator or checker.
    Unanswered = 2,
    Interrupted = 130,
}

impl Status {
    pub fn of(report: &Report) -> Self {
        match &report.error {
            _ if report.interrupted => Self::Interrupted,
            Some(_) => Self::Unanswered,
            None => Self::passed_if(report.ok),
        }
    }

    pub fn passed_if(ok: bool) -> Self {
        if ok { Self::AsExpected } else { Self::Refuted }
    }
}
