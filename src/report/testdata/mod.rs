//! The results of `gen`, `audit` and `slow`, as text for people.

mod audit;
mod generated;
mod rows;
mod slowest;

pub use audit::print_audit;
pub use generated::print_generated;
pub use slowest::slowest_rows;
