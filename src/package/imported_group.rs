//! A group of cases as a package states it.

use crate::problem::{Aggregation, Points};

#[derive(Default)]
pub struct ImportedGroup {
    pub name: String,
    pub points: Option<Points>,
    pub scoring: Aggregation,
    pub includes: Vec<String>,
    pub validator_args: Option<Vec<String>>,
}
