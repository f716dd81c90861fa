//! The numbers or the lengths that a domain allows at one point of an input.

use std::rc::Rc;

use crate::spec::{Filter, Interval, NumberRule, Order, sort_numbers};

#[derive(Clone)]
pub struct Members<'a> {
    pub range: Interval,
    sieve: Sieve<'a>,
}

#[derive(Clone)]
enum Sieve<'a> {
    All,
    Rule(&'static dyn NumberRule),
    Step {
        from: i128,
        step: u128,
    },
    Listed(&'a [i128]),
    /// None is empty. They may overlap.
    Ranges(Rc<Vec<Interval>>),
}

impl<'a> Members<'a> {
    #[inline]
    pub fn of(range: Interval, filter: Filter) -> Self {
        match filter {
            Filter::All => Self { range, sieve: Sieve::All },
            Filter::Rule(rule) => Self { range: range.meet(rule.ends().into()), sieve: Sieve::Rule(rule) },
            Filter::Step(step) => {
                Self { range, sieve: Sieve::Step { from: range.low, step: step.unsigned_abs() } }
            }
        }
    }

    pub(super) fn listed(numbers: &'a [i128]) -> Self {
        Self { range: Interval::new(numbers[0], numbers[numbers.len() - 1]), sieve: Sieve::Listed(numbers) }
    }

    pub(super) fn union(mut ranges: Vec<Interval>) -> Self {
        ranges.retain(|range| !range.is_empty());
        Self {
            range: ranges.iter().copied().fold(Interval::EMPTY, Interval::join),
            sieve: Sieve::Ranges(Rc::new(ranges)),
        }
    }

    /// The numbers of `1 | 2 | 5`.
    pub fn options(&self) -> Option<&'a [i128]> {
        if let Sieve::Listed(numbers) = self.sieve { Some(numbers) } else { None }
    }

    /// The parts of `-1 | 1..n`.
    pub fn ranges(&self) -> Option<&[Interval]> {
        if let Sieve::Ranges(ranges) = &self.sieve { Some(ranges) } else { None }
    }

    #[inline]
    pub fn is_whole_range(&self) -> bool {
        matches!(self.sieve, Sieve::All)
    }

    #[inline]
    pub fn within(&self, range: Interval) -> Self {
        Self { range: self.range.meet(range), sieve: self.sieve.clone() }
    }

    /// Whether it has at least this many members.
    pub fn is_roomy(&self, count: usize) -> bool {
        std::iter::successors(self.at_least(self.range.low), |member| self.at_least(member.checked_add(1)?))
            .take(count)
            .count()
            == count
    }

    /// From the least member to the greatest.
    pub fn hull(&self) -> Interval {
        self.at_least(self.range.low)
            .zip(self.at_most(self.range.high))
            .map_or(Interval::EMPTY, Interval::from)
    }

    #[inline]
    pub fn contains(&self, number: i128) -> bool {
        self.range.contains(number)
            && (self.is_whole_range() || self.within(Interval::point(number)).at_least(number).is_some())
    }

    /// The next member from `number` on, or else the last.
    #[inline]
    pub fn nearest(&self, number: i128) -> Option<i128> {
        let number = self.range.clamp(number);
        self.at_least(number).or_else(|| self.at_most(number))
    }

    #[inline]
    pub fn at_least(&self, number: i128) -> Option<i128> {
        let number = number.max(self.range.low);
        let found = match self.sieve {
            Sieve::All => number,
            Sieve::Rule(rule) => (number..=self.range.high).find(|&number| rule.contains(number))?,
            Sieve::Ranges(ref ranges) => {
                ranges.iter().filter(|range| range.high >= number).map(|range| range.low.max(number)).min()?
            }
            Sieve::Step { from, step } => {
                number.checked_add_unsigned((step - number.abs_diff(from) % step) % step)?
            }
            Sieve::Listed(numbers) => *numbers.get(numbers.partition_point(|&listed| listed < number))?,
        };
        (found <= self.range.high).then_some(found)
    }

    pub fn at_most(&self, number: i128) -> Option<i128> {
        let number = number.min(self.range.high);
        let found = match self.sieve {
            _ if number < self.range.low => return None,
            Sieve::All => number,
            Sieve::Rule(rule) => (self.range.low..=number).rev().find(|&number| rule.contains(number))?,
            Sieve::Ranges(ref ranges) => {
                ranges.iter().filter(|range| range.low <= number).map(|range| range.high.min(number)).max()?
            }
            Sieve::Step { from, step } => number.wrapping_sub_unsigned(number.abs_diff(from) % step),
            Sieve::Listed(numbers) => {
                numbers[numbers.partition_point(|&listed| listed <= number).checked_sub(1)?]
            }
        };
        (found >= self.range.low).then_some(found)
    }

    /// Moves members as little as it can to give them the order. `None` if there are too few.
    pub fn put_in_order(&self, numbers: &mut [i128], order: Order) -> Option<()> {
        match (order, &*numbers) {
            (Order::Distinct, [] | [_]) => Some(()),
            (Order::Distinct, [first, second]) if first != second => Some(()),
            (Order::Distinct, _) => {
                let mut places: Vec<(i128, usize)> = numbers.iter().copied().zip(0..).collect();
                places.sort_unstable();
                let mut apart: Vec<i128> = places.iter().map(|place| place.0).collect();
                self.push_apart(&mut apart)?;
                places.iter().zip(apart).for_each(|(place, number)| numbers[place.1] = number);
                Some(())
            }
            _ => {
                sort_numbers(numbers);
                if order == Order::Increasing { self.push_apart(numbers) } else { Some(()) }
            }
        }
    }

    fn push_apart(&self, sorted: &mut [i128]) -> Option<()> {
        let top = self.at_most(self.range.high);
        for at in 1..sorted.len() {
            if sorted[at] <= sorted[at - 1] {
                let next = (Some(sorted[at - 1]) != top).then(|| self.at_least(sorted[at - 1] + 1)).flatten();
                sorted[at] = next.unwrap_or(sorted[at - 1]);
            }
        }
        for at in (1..sorted.len()).rev() {
            if sorted[at - 1] >= sorted[at] {
                sorted[at - 1] = self.at_most(sorted[at].checked_sub(1)?)?;
            }
        }
        Some(())
    }
}
