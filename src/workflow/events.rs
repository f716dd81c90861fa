//! The one stream from which every report is made.

use std::time::Duration;

use super::{Counterexample, ProblemResult, Report, SolutionResult};

#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// What is going on now. The next event replaces it.
    Progress {
        task: &'a str,
        fraction: f64,
        detail: &'a str,
    },
    /// Progress that changes so seldom that a pipe gets a line for it.
    Status {
        task: &'a str,
        fraction: f64,
        detail: &'a str,
    },
    Built {
        programs: usize,
        cached: usize,
        took: Duration,
    },
    Warning(&'a str),
    /// A step of a long job. Unlike progress, it stays, and shows in a pipe too.
    Notice(&'a str),
    /// The description that was read from a statement.
    Description(&'a str),
    /// For `--verbose`.
    Detail(&'a str),
    /// A solution's name, and a failure whose verdict waits for the checked builds.
    Provisional(&'a str, &'a Counterexample),
    /// That failure was the reference's fault.
    Withdrawn,
    /// It has no solutions yet.
    ProblemStarted(&'a ProblemResult),
    Judged(&'a ProblemResult, &'a SolutionResult),
    ProblemFinished(&'a ProblemResult),
    Finished(&'a Report),
}

pub trait Events: Sync {
    fn emit(&self, event: Event);
}
