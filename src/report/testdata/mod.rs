//! The results of `gen`, `audit` and `slow`.
