//! `2..1e9 prime`

use super::NumberRule;
use crate::spec::is_prime;

#[derive(Debug)]
pub struct Prime;

impl NumberRule for Prime {
    fn word(&self) -> &'static str {
        "prime"
    }

    fn ends(&self) -> (i128, i128) {
        (2, u64::MAX.into())
    }

    fn contains(&self, number: i128) -> bool {
        is_prime(number)
    }

    fn cpp(&self) -> &'static str {
        "is_prime"
    }
}
