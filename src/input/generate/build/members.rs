//! The numbers that a field allows, and ways of moving proposals onto them.

use crate::input::generate::shapes::sort;
use crate::input::interval::Interval;
use crate::spec::{Filter, Order, is_prime};

#[derive(Clone, Copy)]
pub struct Members<'a> {
    pub range: Interval,
    sieve: Sieve<'a>,
}

#[derive(Clone, Copy)]
enum Sieve<'a> {
    All,
    Prime,
    Step { from: i128, step: u128 },
    Listed(&'a [i128]),
}

impl<'a> Members<'a> {
    pub fn of(range: Interval, filter: Filter) -> Self {
        let sieve = match filter {
            Filter::All => Sieve::All,
            Filter::Prime => Sieve::Prime,
            Filter::Step(step) => Sieve::Step { from: range.low, step: step.unsigned_abs() },
        };
        Self { range, sieve }
    }

    pub fn listed(numbers: &'a [i128]) -> Self {
        Self { range: Interval::new(numbers[0], numbers[numbers.len() - 1]), sieve: Sieve::Listed(numbers) }
    }

    pub fn options(&self) -> Option<&'a [i128]> {
        if let Sieve::Listed(numbers) = self.sieve { Some(numbers) } else { None }
    }

    pub fn is_whole_range(&self) -> bool {
        matches!(self.sieve, Sieve::All)
    }

    pub fn within(self, range: Interval) -> Self {
        Self { range: self.range.meet(range), ..self }
    }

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
            Sieve::Prime => {
                (number.max(2)..=self.range.high.min(u64::MAX.into())).find(|&number| is_prime(number))?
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
            Sieve::Prime => (self.range.low.max(2)..=number.min(u64::MAX.into()))
                .rev()
                .find(|&number| is_prime(number))?,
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
                sort(numbers);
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

/// The number that lies in `to` as `number` lies in `from`.
pub fn rescaled(number: i128, from: Interval, to: Interval) -> i128 {
    if number >= from.high && from.width() > 0 {
        return to.high;
    }
    let fraction = from.clamp(number).abs_diff(from.low) as f64 / (from.width() as f64 + 1.0);
    to.clamp(to.low.saturating_add_unsigned((fraction * (to.width() as f64 + 1.0)) as u128))
}
