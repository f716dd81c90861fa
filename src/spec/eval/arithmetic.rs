//! The operators, on single numbers.

use super::Cause;
use crate::spec::{Binary, Unary, gcd};

impl Unary {
    pub fn apply(self, value: i128) -> Result<i128, Cause> {
        match self {
            Self::Negate => value.checked_neg().ok_or(Cause::Overflow),
            Self::Abs => value.checked_abs().ok_or(Cause::Overflow),
            Self::Not => Ok((value == 0).into()),
            Self::Length => unreachable!("a number has no length"),
        }
    }
}

impl Binary {
    #[inline]
    pub fn apply(self, left: i128, right: i128) -> Result<i128, Cause> {
        let exact = match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide | Self::Remainder if right == 0 => return Err(Cause::DivisionByZero),
            Self::Divide => {
                left.checked_div(right).map(|quotient| quotient - i128::from(rounded_up(left, right)))
            }
            Self::Remainder => {
                Some(left.wrapping_rem(right) + if rounded_up(left, right) { right } else { 0 })
            }
            Self::Power if right < 0 => return Err(Cause::NegativeExponent),
            // Beyond 127 only 0, 1 and -1 have a power that fits, and it depends on the parity alone.
            Self::Power => left.checked_pow(right.min(128 + right % 2) as u32),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
            Self::Gcd => gcd(left.unsigned_abs(), right.unsigned_abs()).try_into().ok(),
            Self::And => Some(left & right),
            Self::Or => Some(left | right),
            Self::Compare(comparison) => Some(comparison.accepts(left.cmp(&right)).into()),
        };
        exact.ok_or(Cause::Overflow)
    }
}

/// Whether Rust's division, which rounds toward zero, lands above the true quotient.
fn rounded_up(left: i128, right: i128) -> bool {
    (left < 0) != (right < 0) && left.wrapping_rem(right) != 0
}
