//! Ranges of numbers, and arithmetic that keeps every possible result inside them.

use crate::spec::{Binary, Comparison};

/// Both ends are included. Arithmetic saturates, so the ends of `i128` stand for no limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const ANY: Self = Self::new(i128::MIN, i128::MAX);
    pub const TRUTH: Self = Self::new(0, 1);
    pub const ONE: Self = Self::point(1);

    pub const fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    pub const fn point(value: i128) -> Self {
        Self::new(value, value)
    }

    pub const fn at_least(low: i128) -> Self {
        Self::new(low, i128::MAX)
    }

    pub const fn at_most(high: i128) -> Self {
        Self::new(i128::MIN, high)
    }

    #[inline]
    pub fn around(values: impl IntoIterator<Item = i128>) -> Option<Self> {
        values.into_iter().map(Self::point).reduce(Self::hull)
    }

    #[inline]
    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn meet(self, other: Self) -> Option<Self> {
        Some(Self::new(self.low.max(other.low), self.high.min(other.high))).filter(|met| met.low <= met.high)
    }

    pub fn single(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn size(self) -> i128 {
        self.high.saturating_sub(self.low).saturating_add(1)
    }

    pub fn plus(self, other: Self) -> Self {
        let end =
            |a: i128, b: i128, open: i128| if a == open || b == open { open } else { a.saturating_add(b) };
        Self::new(end(self.low, other.low, i128::MIN), end(self.high, other.high, i128::MAX))
    }

    pub fn minus(self, other: Self) -> Self {
        self.plus(other.negated())
    }

    pub fn negated(self) -> Self {
        let flip = |end: i128| if end == i128::MAX { i128::MIN } else { end.saturating_neg() };
        Self::new(flip(self.high), flip(self.low))
    }

    pub fn times(self, other: Self) -> Self {
        self.corners(other, i128::saturating_mul)
    }

    pub fn magnitude(self) -> Self {
        let negated = self.negated();
        Self::new(self.low.max(negated.low).max(0), self.high.max(negated.high))
    }

    /// The numbers that can be multiplied by one of `factor` to give one of these. It may be empty.
    pub fn factors(self, factor: Self) -> Self {
        if factor.low <= 0 {
            return Self::ANY;
        }
        let rounded_up = self.negated().corners(factor, floor).negated();
        Self::new(rounded_up.low, self.corners(factor, floor).high)
    }

    pub fn apply(self, operator: Binary, other: Self) -> Self {
        if let Some((left, right)) = self.single().zip(other.single()) {
            return operator.apply(left, right).map_or(Self::ANY, Self::point);
        }
        let power = |base, exponent| Binary::Power.apply(base, exponent).unwrap_or(i128::MAX);
        match operator {
            Binary::Add => self.plus(other),
            Binary::Subtract => self.minus(other),
            Binary::Multiply => self.times(other),
            Binary::Divide if other.low > 0 => self.corners(other, floor),
            Binary::Remainder if other.low > 0 => Self::new(0, other.high - 1),
            Binary::Power if self.low > 0 && other.low >= 0 => self.corners(other, power),
            Binary::Power
                if other.single().is_some_and(|power| power > 0 && (power % 2 == 0 || self.low == 0)) =>
            {
                self.magnitude().corners(other, power)
            }
            Binary::Min | Binary::And => self.corners(other, i128::min),
            Binary::Max | Binary::Or => self.corners(other, i128::max),
            Binary::Gcd => {
                let (left, right) = (self.magnitude(), other.magnitude());
                Self::new(left.low.max(right.low).min(1), left.high.max(right.high))
            }
            Binary::Compare(comparison) => {
                let holds = self.compared(comparison, other).is_some();
                let fails = self.compared(comparison.negated(), other).is_some();
                Self::new((!fails).into(), holds.into())
            }
            Binary::Divide | Binary::Remainder | Binary::Power => Self::ANY,
        }
    }

    /// The part for which the comparison holds with one of `other`.
    pub fn compared(self, comparison: Comparison, other: Self) -> Option<Self> {
        self.meet(match comparison {
            Comparison::Equal => other,
            Comparison::Less => Self::at_most(other.high.checked_sub(1)?),
            Comparison::AtMost => Self::at_most(other.high),
            Comparison::Greater => Self::at_least(other.low.checked_add(1)?),
            Comparison::AtLeast => Self::at_least(other.low),
            Comparison::NotEqual if other.single() == Some(self.low) => {
                Self::at_least(self.low.checked_add(1)?)
            }
            Comparison::NotEqual if other.single() == Some(self.high) => {
                Self::at_most(self.high.checked_sub(1)?)
            }
            Comparison::NotEqual => Self::ANY,
        })
    }

    fn corners(self, other: Self, operator: impl Fn(i128, i128) -> i128) -> Self {
        let from = |end| Self::point(operator(end, other.low)).hull(Self::point(operator(end, other.high)));
        from(self.low).hull(from(self.high))
    }
}

/// Division by a positive number, which leaves an open end open.
fn floor(dividend: i128, divisor: i128) -> i128 {
    if matches!(dividend, i128::MIN | i128::MAX) { dividend } else { dividend.div_euclid(divisor) }
}
