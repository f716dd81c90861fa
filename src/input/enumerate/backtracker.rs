//! Goes through every series of choices that gives an input of the wanted size, depth first.

use super::remaining_size::Sizes;
use super::walk::{Chooser, SizesWith};
use crate::spec::Interval;

/// Tokens, then bytes.
pub type Size = (i128, i128);

/// The inputs that one pass is after.
pub struct TargetSize {
    pub tokens: Interval,
    pub bytes: Interval,
    /// No input that was passed over for being too large is smaller than this.
    pub next: Option<Size>,
}

impl TargetSize {
    pub fn admits(&mut self, Sizes { tokens, bytes }: Sizes) -> bool {
        let next = if tokens.high < self.tokens.low {
            None
        } else if tokens.low > self.tokens.high {
            Some((tokens.low, bytes.low))
        } else if bytes.low > self.bytes.high {
            Some((self.tokens.high, bytes.low))
        } else if bytes.high < self.bytes.low {
            (tokens.high > self.tokens.high).then(|| (self.tokens.high + 1, bytes.low))
        } else {
            return true;
        };
        self.next = self.next.into_iter().chain(next).min();
        false
    }
}

struct Choice {
    value: i128,
    /// Nothing in its range is further from zero.
    is_last: bool,
}

/// Each walk repeats the one before it, up to its last choice, and takes the next value there.
pub struct Backtracker {
    pub wanted: TargetSize,
    choices: Vec<Choice>,
    made: usize,
    /// How many choices the last walk left.
    inherited: usize,
}

impl Backtracker {
    pub fn new(tokens: Interval, bytes: Interval) -> Self {
        Self { wanted: TargetSize { tokens, bytes, next: None }, choices: Vec::new(), made: 0, inherited: 0 }
    }

    /// Readies it for another walk, if there is one.
    pub fn turn(&mut self) -> bool {
        while self.choices.pop_if(|choice| choice.is_last).is_some() {}
        (self.made, self.inherited) = (0, self.choices.len());
        self.inherited > 0
    }

    /// The first that is admitted after `previous`, in the order 0, 1, -1, 2, -2…
    fn next_value(
        &mut self,
        range: Interval,
        previous: Option<i128>,
        sizes_with: &mut SizesWith,
    ) -> Option<i128> {
        let (up_from, down_from) = match previous {
            None => (0, 1),
            Some(value) if value > 0 => (value.checked_add(1)?, value),
            Some(value) => (value.checked_neg()?.checked_add(1)?, 1 - value),
        };
        let mut admits = |part| sizes_with(part).is_some_and(|sizes| self.wanted.admits(sizes));
        let above = least(range.meet(Interval::new(up_from, i128::MAX)), &mut admits);
        let nearer = Interval::new(down_from, above.map_or(i128::MAX, |above| above - 1));
        least(range.negated().meet(nearer), &mut |part| admits(part.negated())).map(|size| -size).or(above)
    }
}

impl Chooser for Backtracker {
    fn choose(&mut self, range: Interval, sizes_with: &mut SizesWith) -> Option<i128> {
        self.made += 1;
        if self.is_retracing() {
            return Some(self.choices[self.made - 1].value);
        }
        let previous = if self.made == self.inherited { self.choices.pop() } else { None };
        let value = self.next_value(range, previous.map(|choice| choice.value), sizes_with)?;
        let last = if range.low.unsigned_abs() >= range.high.unsigned_abs() { range.low } else { range.high };
        self.choices.push(Choice { value, is_last: value == last });
        Some(value)
    }

    fn is_retracing(&self) -> bool {
        self.made < self.inherited
    }
}

/// The very first is usually admitted, so it is asked before any halving.
fn least(range: Interval, admits: &mut dyn FnMut(Interval) -> bool) -> Option<i128> {
    if range.is_empty() {
        return None;
    }
    if admits(Interval::point(range.low)) {
        return Some(range.low);
    }
    let mut rest = Interval::new(range.low.checked_add(1)?, range.high);
    let mut stride: i128 = 2;
    while !rest.is_empty() && admits(rest) {
        let near = rest.meet(Interval::new(rest.low, rest.low.saturating_add(stride - 1)));
        if let Some(found) = bisect(near, admits) {
            return Some(found);
        }
        (rest.low, stride) = (near.high.checked_add(1)?, stride.saturating_mul(8));
    }
    None
}

fn bisect(range: Interval, admits: &mut dyn FnMut(Interval) -> bool) -> Option<i128> {
    if !admits(range) {
        return None;
    }
    range.single().or_else(|| range.halves().into_iter().find_map(|half| bisect(half, admits)))
}
