//! Makes test sets and grades them: `gen`, `audit` and `slow`.

mod slow;

pub use slow::Slowest;
