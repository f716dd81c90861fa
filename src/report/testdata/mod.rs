//! The results of `gen`, `audit` and `slow`, as text for people.

mod slowest;

pub use slowest::slowest_rows;
