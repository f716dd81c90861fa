//! Arithmetic on numbers that are known only to lie between two ends.

use std::ops::{Add, Mul, Neg};

use crate::spec::{Binary, Comparison};

/// Both ends are included. They saturate, which is safe because an overflow makes an input invalid.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const ANY: Self = Self::new(-i128::MAX, i128::MAX);
    pub const NATURAL: Self = Self::new(0, i128::MAX);
    pub const ZERO: Self = Self::only(0);
    pub const ONE: Self = Self::only(1);
    pub const EITHER: Self = Self::new(0, 1);

    pub const fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    pub const fn only(value: i128) -> Self {
        Self::new(value, value)
    }

    pub fn of_counts(least: usize, most: usize) -> Self {
        Self::new(least as i128, most as i128)
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn single(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn meet(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    pub fn at_least(self, least: i128) -> Self {
        Self::new(self.low.max(least), self.high.max(least))
    }

    pub fn nearest_zero(self) -> i128 {
        0.max(self.low).min(self.high)
    }

    pub fn abs(self) -> Self {
        let far = self.low.saturating_abs().max(self.high.saturating_abs());
        Self::new(self.nearest_zero().saturating_abs(), far)
    }

    pub fn not(self) -> Self {
        Self::new(1 - self.high.min(1), 1 - self.low.max(0))
    }

    /// The lower and the upper half of an interval of several values.
    pub fn halves(self) -> [Self; 2] {
        let middle = self.low + (self.high.abs_diff(self.low) / 2) as i128;
        [Self::new(self.low, middle), Self::new(middle + 1, self.high)]
    }

    /// The values that can stand to the left of `comparison` when this is to its right.
    pub fn allowed_by(self, comparison: Comparison) -> Self {
        match comparison {
            Comparison::Equal => self,
            Comparison::NotEqual => Self::ANY,
            Comparison::Less => Self::new(i128::MIN, self.high.saturating_sub(1)),
            Comparison::AtMost => Self::new(i128::MIN, self.high),
            Comparison::Greater => Self::new(self.low.saturating_add(1), i128::MAX),
            Comparison::AtLeast => Self::new(self.low, i128::MAX),
        }
    }

    pub fn combine(self, operator: Binary, other: Self) -> Self {
        if let (Some(left), Some(right)) = (self.single(), other.single()) {
            return operator.apply(left, right).map_or(Self::ANY, Self::only);
        }
        match operator {
            Binary::Add => self + other,
            Binary::Subtract => self + -other,
            Binary::Multiply => self * other,
            Binary::Divide if other.low > 0 => self.corners(other, i128::div_euclid),
            Binary::Remainder if other.low > 0 => self.remainder(other),
            Binary::Power if self.low >= 1 && other.low >= 0 => {
                self.corners(other, |base, exponent| base.saturating_pow(exponent.min(128) as u32))
            }
            Binary::Power if other == Self::only(2) => self.abs() * self.abs(),
            Binary::Divide | Binary::Remainder | Binary::Power => Self::ANY,
            Binary::Min | Binary::And => Self::new(self.low.min(other.low), self.high.min(other.high)),
            Binary::Max | Binary::Or => Self::new(self.low.max(other.low), self.high.max(other.high)),
            Binary::Gcd => Self::new(0, self.abs().high.max(other.abs().high)),
            Binary::Compare(comparison) => self.compare(comparison, other),
        }
    }

    fn compare(self, comparison: Comparison, other: Self) -> Self {
        use std::cmp::Ordering::{Equal, Greater, Less};
        let possible = [
            (Less, self.low < other.high),
            (Equal, !self.meet(other).is_empty()),
            (Greater, self.high > other.low),
        ];
        let can = |truth| possible.iter().any(|&(order, can)| can && comparison.accepts(order) == truth);
        Self::new((!can(false)).into(), can(true).into())
    }

    fn remainder(self, divisor: Self) -> Self {
        match divisor.single() {
            Some(divisor) if self.low.div_euclid(divisor) == self.high.div_euclid(divisor) => {
                Self::new(self.low.rem_euclid(divisor), self.high.rem_euclid(divisor))
            }
            _ => Self::new(0, divisor.high - 1),
        }
    }

    fn corners(self, other: Self, apply: fn(i128, i128) -> i128) -> Self {
        let row = |left| Self::only(apply(left, other.low)).hull(Self::only(apply(left, other.high)));
        row(self.low).hull(row(self.high))
    }

    /// How many characters these numbers have, when they count units of 10^-`decimals`.
    pub fn widths(self, decimals: u32) -> Self {
        let digits = |whole: i128| whole.checked_ilog10().unwrap_or(0) as i128 + 1;
        let fraction = |places: u32| if places == 0 { 0 } else { places as i128 + 1 };
        let (size, unit) = (self.abs(), 10i128.pow(decimals));
        let has_round = |&places: &u32| {
            let step = 10i128.pow(decimals - places);
            size.high - size.high % step >= size.low
        };
        let fewest = (0..decimals).find(has_round).unwrap_or(decimals);
        let most = if self.single().is_some() { fewest } else { decimals };
        Self::new(
            digits(size.low / unit) + fraction(fewest) + i128::from(self.high < 0),
            digits(size.high / unit) + fraction(most) + i128::from(self.low < 0),
        )
    }
}

impl Add for Interval {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.low.saturating_add(other.low), self.high.saturating_add(other.high))
    }
}

impl Neg for Interval {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(self.high.saturating_neg(), self.low.saturating_neg())
    }
}

impl Mul for Interval {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        if self.low >= 0 && other.low >= 0 {
            return Self::new(self.low.saturating_mul(other.low), self.high.saturating_mul(other.high));
        }
        self.corners(other, i128::saturating_mul)
    }
}
