//! Ranges of integers, and arithmetic that gives a range holding every possible result.

use std::ops::{Add, Mul};

use super::{Binary, Comparison, Unary};

/// An end this far from zero stands for no limit. It can be negated, unlike `i128::MIN`.
const OPEN: i128 = i128::MAX;

/// Both ends are included, and truths are 0 and 1. Arithmetic saturates, which is safe because an overflow
/// makes an input invalid.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const ALL: Self = Self::new(-OPEN, OPEN);
    pub const EMPTY: Self = Self::new(1, 0);
    pub const NATURAL: Self = Self::at_least(0);
    pub const ZERO: Self = Self::point(0);
    pub const ONE: Self = Self::point(1);
    pub const FALSE: Self = Self::ZERO;
    pub const TRUE: Self = Self::ONE;
    pub const EITHER: Self = Self::new(0, 1);

    pub const fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    pub const fn point(value: i128) -> Self {
        Self::new(value, value)
    }

    pub const fn at_least(low: i128) -> Self {
        Self::new(low, OPEN)
    }

    pub const fn at_most(high: i128) -> Self {
        Self::new(-OPEN, high)
    }

    pub fn of_counts(least: usize, most: usize) -> Self {
        Self::new(least as i128, most as i128)
    }

    /// From the least of the values to the greatest.
    #[inline]
    pub fn spanning(values: impl IntoIterator<Item = i128>) -> Option<Self> {
        let points = values.into_iter().map(Self::point);
        points.reduce(|all, next| Self::new(all.low.min(next.low), all.high.max(next.high)))
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn has_lower_limit(self) -> bool {
        self.low > -OPEN
    }

    pub fn single(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn contains(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    /// One less than the number of members.
    #[inline]
    pub fn width(self) -> u128 {
        self.high.abs_diff(self.low)
    }

    /// The number of members, as far as it can be held.
    pub fn size(self) -> i128 {
        self.high.saturating_sub(self.low).saturating_add(1)
    }

    pub fn clamp(self, value: i128) -> i128 {
        value.min(self.high).max(self.low)
    }

    /// The member nearest to zero.
    pub fn origin(self) -> i128 {
        self.clamp(0)
    }

    /// The greatest absolute value.
    pub fn reach(self) -> u128 {
        self.low.unsigned_abs().max(self.high.unsigned_abs())
    }

    /// The members at most `distance` from `centre`.
    pub fn around(self, centre: i128, distance: u128) -> Self {
        self.meet(Self::new(
            centre.saturating_sub_unsigned(distance),
            centre.saturating_add_unsigned(distance),
        ))
    }

    /// The member that lies in it as `number` lies in `from`.
    pub fn rescaled(self, number: i128, from: Self) -> i128 {
        if number >= from.high && from.width() > 0 {
            return self.high;
        }
        let fraction = from.clamp(number).abs_diff(from.low) as f64 / (from.width() as f64 + 1.0);
        self.clamp(self.low.saturating_add_unsigned((fraction * (self.width() as f64 + 1.0)) as u128))
    }

    /// The lower and the upper half of an interval of several values.
    pub fn halves(self) -> [Self; 2] {
        let middle = self.low + (self.width() / 2) as i128;
        [Self::new(self.low, middle), Self::new(middle + 1, self.high)]
    }

    pub fn meet(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    /// What the two have in common, unless that is nothing.
    pub fn overlap(self, other: Self) -> Option<Self> {
        Some(self.meet(other)).filter(|common| !common.is_empty())
    }

    pub fn join(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self::new(self.low.min(other.low), self.high.max(other.high)),
        }
    }

    /// With every member below `least` replaced by it.
    pub fn raised_to(self, least: i128) -> Self {
        Self::new(self.low.max(least), self.high.max(least))
    }

    pub fn negated(self) -> Self {
        Self::new(self.high.saturating_neg(), self.low.saturating_neg())
    }

    pub fn magnitude(self) -> Self {
        Self::new(self.origin().saturating_abs(), self.reach().min(OPEN as u128) as i128)
    }

    pub fn plus(self, other: Self) -> Self {
        let low = if self.low.min(other.low) <= -OPEN { -OPEN } else { self.low.saturating_add(other.low) };
        let high =
            if self.high.max(other.high) == OPEN { OPEN } else { self.high.saturating_add(other.high) };
        Self::new(low, high)
    }

    pub fn minus(self, other: Self) -> Self {
        self.plus(other.negated())
    }

    pub fn times(self, other: Self) -> Self {
        if self.low >= 0 && other.low >= 0 {
            return Self::new(self.low.saturating_mul(other.low), self.high.saturating_mul(other.high));
        }
        self.corners(other, i128::saturating_mul)
    }

    /// The numbers whose product with some member of `factor` can be a member.
    pub fn over(self, factor: Self) -> Self {
        if factor.high < 0 {
            return self.negated().over(factor.negated());
        }
        if factor.low <= 0 {
            return Self::ALL;
        }
        let floor = |product: i128| match product {
            OPEN => OPEN,
            0.. => product / factor.low,
            _ => product.div_euclid(factor.high),
        };
        Self::new(floor(self.low.saturating_neg()).saturating_neg(), floor(self.high))
    }

    pub fn unary(self, operator: Unary) -> Self {
        match operator {
            Unary::Negate => self.negated(),
            Unary::Not => Self::TRUE.minus(self),
            Unary::Abs => self.magnitude(),
            // A text stands for its length already.
            Unary::Length => self,
        }
    }

    pub fn binary(self, operator: Binary, other: Self) -> Self {
        let exact = |left, right| operator.apply(left, right).unwrap_or(OPEN);
        let is_even = |power: i128| power > 0 && power % 2 == 0;
        match operator {
            Binary::Add => self.plus(other),
            Binary::Subtract => self.minus(other),
            Binary::Multiply => self.times(other),
            Binary::Min | Binary::And => Self::new(self.low.min(other.low), self.high.min(other.high)),
            Binary::Max | Binary::Or => Self::new(self.low.max(other.low), self.high.max(other.high)),
            Binary::Compare(comparison) => {
                let can_hold = |comparison| self.compared(comparison, other).is_some();
                Self::new((!can_hold(comparison.negated())).into(), can_hold(comparison).into())
            }
            _ if self.single().is_some() && other.single().is_some() => {
                operator.apply(self.low, other.low).map_or(Self::ALL, Self::point)
            }
            Binary::Divide if !other.contains(0) => self.corners(other, exact),
            Binary::Remainder if other.low > 0 => self.remainder(other),
            Binary::Power if (self.low > 0 && other.low >= 0) || (self.low == 0 && other.low > 0) => {
                self.corners(other, exact)
            }
            Binary::Power if other.single().is_some_and(is_even) => self.magnitude().corners(other, exact),
            Binary::Gcd => {
                let (left, right) = (self.magnitude(), other.magnitude());
                Self::new(left.low.max(right.low).min(1), left.high.max(right.high))
            }
            Binary::Divide | Binary::Remainder | Binary::Power => Self::ALL,
        }
    }

    /// The numbers that stand in this relation to some member.
    pub fn admitted_by(self, comparison: Comparison) -> Self {
        match comparison {
            Comparison::Equal => self,
            Comparison::NotEqual => Self::ALL,
            Comparison::Less => Self::at_most(self.high.saturating_sub(1)),
            Comparison::AtMost => Self::at_most(self.high),
            Comparison::Greater => Self::at_least(self.low.saturating_add(1)),
            Comparison::AtLeast => Self::at_least(self.low),
        }
    }

    /// The members that stand in this relation to some member of `other`, unless there is none.
    pub fn compared(self, comparison: Comparison, other: Self) -> Option<Self> {
        self.overlap(other.admitted_by(match (comparison, other.single()) {
            (Comparison::NotEqual, Some(only)) if only == self.low => Comparison::Greater,
            (Comparison::NotEqual, Some(only)) if only == self.high => Comparison::Less,
            _ => comparison,
        }))
    }

    fn remainder(self, divisor: Self) -> Self {
        match divisor.single() {
            Some(divisor) if self.low.div_euclid(divisor) == self.high.div_euclid(divisor) => {
                Self::new(self.low.rem_euclid(divisor), self.high.rem_euclid(divisor))
            }
            _ => Self::new(0, divisor.high - 1),
        }
    }

    fn corners(self, other: Self, apply: impl Fn(i128, i128) -> i128) -> Self {
        let row = |left| [apply(left, other.low), apply(left, other.high)];
        Self::spanning([row(self.low), row(self.high)].into_iter().flatten()).unwrap_or(Self::EMPTY)
    }
}

impl From<(i128, i128)> for Interval {
    fn from((low, high): (i128, i128)) -> Self {
        Self::new(low, high)
    }
}

impl Add for Interval {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.plus(other)
    }
}

impl Mul for Interval {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.times(other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn small_intervals() -> impl Iterator<Item = Interval> + Clone {
        (-4..=4).flat_map(|low| (low..=4).map(move |high| Interval::new(low, high)))
    }

    /// Each pair of intervals, with each pair of their members.
    fn for_each_pair(mut check: impl FnMut([Interval; 2], [i128; 2])) {
        for (left, right) in
            small_intervals().flat_map(|left| small_intervals().map(move |right| (left, right)))
        {
            for first in left.low..=left.high {
                (right.low..=right.high).for_each(|second| check([left, right], [first, second]));
            }
        }
    }

    #[test]
    fn every_result_lies_in_the_interval_of_its_operator() {
        use {Binary::*, Comparison::*};
        let comparisons = [Equal, NotEqual, Less, AtMost, Greater, AtLeast].map(Compare);
        for operator in
            [Add, Subtract, Multiply, Divide, Remainder, Power, Min, Max, Gcd].into_iter().chain(comparisons)
        {
            for_each_pair(|[left, right], [first, second]| {
                let is_inside = |result| left.binary(operator, right).contains(result);
                assert!(
                    operator.apply(first, second).ok().is_none_or(is_inside),
                    "{left:?} {operator:?} {right:?}"
                );
            });
        }
    }

    #[test]
    fn dividing_keeps_every_factor() {
        for_each_pair(|[products, factors], [product, factor]| {
            let is_multiple = factor != 0 && product % factor == 0;
            assert!(
                !is_multiple || products.over(factors).contains(product / factor),
                "{products:?} {factors:?}"
            );
        });
    }

    #[test]
    fn an_open_end_stays_open() {
        let shifted = Interval::at_most(7).plus(Interval::point(5)).over(Interval::point(3));
        assert_eq!(shifted, Interval::at_most(4));
    }
}
