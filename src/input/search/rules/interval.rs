//! Ranges of integers, and arithmetic that gives a range holding every possible result.

use crate::spec::{Binary, Comparison, Unary};

/// Both ends are included. Truths are 0 and 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const ALL: Self = Self::new(-i128::MAX, i128::MAX);
    pub const EMPTY: Self = Self::new(1, 0);
    pub const FALSE: Self = Self::point(0);
    pub const TRUE: Self = Self::point(1);
    pub const EITHER: Self = Self::new(0, 1);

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
        Self::new(-i128::MAX, high)
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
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
        self.meet(Self::new(centre.saturating_sub_unsigned(distance), centre.saturating_add_unsigned(distance)))
    }

    pub fn meet(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    pub fn join(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self::new(self.low.min(other.low), self.high.max(other.high)),
        }
    }

    pub fn negated(self) -> Self {
        Self::new(self.high.saturating_neg(), self.low.saturating_neg())
    }

    pub fn plus(self, other: Self) -> Self {
        Self::new(self.low.saturating_add(other.low), self.high.saturating_add(other.high))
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

    pub fn unary(self, operator: Unary) -> Self {
        match operator {
            Unary::Negate => self.negated(),
            Unary::Not => Self::TRUE.minus(self),
            Unary::Abs => Self::new(self.origin().saturating_abs(), self.reach().min(i128::MAX as u128) as i128),
            // A text stands for its length already.
            Unary::Length => self,
        }
    }

    pub fn binary(self, operator: Binary, other: Self) -> Self {
        let exact = |left, right| operator.apply(left, right).unwrap_or(i128::MAX);
        match operator {
            Binary::Add => self.plus(other),
            Binary::Subtract => self.minus(other),
            Binary::Multiply => self.times(other),
            Binary::Min | Binary::And => Self::new(self.low.min(other.low), self.high.min(other.high)),
            Binary::Max | Binary::Or => Self::new(self.low.max(other.low), self.high.max(other.high)),
            Binary::Compare(comparison) => self.compare(comparison, other),
            _ if self.single().is_some() && other.single().is_some() => {
                operator.apply(self.low, other.low).map_or(Self::ALL, Self::point)
            }
            Binary::Divide if !other.contains(0) => self.corners(other, exact),
            Binary::Remainder if other.low > 0 => Self::new(0, other.high - 1),
            Binary::Power if self.low >= 1 && other.low >= 0 => self.corners(other, exact),
            Binary::Power if other.single().is_some_and(|power| power > 0 && power % 2 == 0) => {
                self.unary(Unary::Abs).corners(other, exact)
            }
            Binary::Gcd => Self::new(0, self.join(other).unary(Unary::Abs).high),
            _ => Self::ALL,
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

    /// The numbers whose product with some member of `factor` can be a member.
    pub fn over(self, factor: Self) -> Self {
        if factor.high < 0 {
            return self.negated().over(factor.negated());
        }
        if factor.low <= 0 {
            return Self::ALL;
        }
        let floor = |product: i128| product.div_euclid(if product >= 0 { factor.low } else { factor.high });
        Self::new(floor(self.low.saturating_neg()).saturating_neg(), floor(self.high))
    }

    fn compare(self, comparison: Comparison, other: Self) -> Self {
        let can_hold = |comparison| match comparison {
            Comparison::NotEqual => self.single().is_none() || self != other,
            _ => !self.meet(other.admitted_by(comparison)).is_empty(),
        };
        Self::new((!can_hold(opposite(comparison))).into(), can_hold(comparison).into())
    }

    fn corners(self, other: Self, apply: impl Fn(i128, i128) -> i128) -> Self {
        let pairs = [(self.low, other.low), (self.low, other.high), (self.high, other.low), (self.high, other.high)];
        pairs.into_iter().fold(Self::EMPTY, |all, (left, right)| all.join(Self::point(apply(left, right))))
    }
}

impl From<(i128, i128)> for Interval {
    fn from((low, high): (i128, i128)) -> Self {
        Self::new(low, high)
    }
}

/// The comparison that holds just when this one does not.
pub fn opposite(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Equal => Comparison::NotEqual,
        Comparison::NotEqual => Comparison::Equal,
        Comparison::Less => Comparison::AtLeast,
        Comparison::AtMost => Comparison::Greater,
        Comparison::Greater => Comparison::AtMost,
        Comparison::AtLeast => Comparison::Less,
    }
}
