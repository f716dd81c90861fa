//! Packages of Codeforces' Polygon.

mod descriptor;
mod documents;
mod points;
mod read;
mod write;

pub use read::read;
pub use write::EXPORT;

use crate::problem::{Expectation, Verdict};

/// The tags of solutions. On export the first that allows all that a solution may get is taken.
fn tags() -> [(&'static str, Expectation); 9] {
    use Verdict::{Accepted, MemoryLimit, TimeLimit, WrongAnswer};
    [
        ("accepted", Expectation::default()),
        ("main", Expectation::default()),
        ("wrong-answer", Expectation::only(WrongAnswer)),
        ("presentation-error", Expectation::only(WrongAnswer)),
        ("time-limit-exceeded", Expectation::only(TimeLimit)),
        ("memory-limit-exceeded", Expectation::only(MemoryLimit)),
        ("time-limit-exceeded-or-accepted", Expectation { expect: vec![Accepted], allow: vec![TimeLimit] }),
        (
            "time-limit-exceeded-or-memory-limit-exceeded",
            Expectation { expect: vec![TimeLimit, MemoryLimit], allow: Vec::new() },
        ),
        ("rejected", Expectation::rejected()),
    ]
}
