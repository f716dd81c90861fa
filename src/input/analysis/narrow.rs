//! Narrows the candidates for a value to those with which its rules can still hold.

use super::{Interval, IntervalEval, Rule, Term};
use crate::spec::{Binary, Comparison, Unary};

/// Halving a range of 128 bits takes 256 steps, and the rest is for dead ends.
const MOST_HALVINGS: usize = 600;

#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Least,
    Greatest,
}

impl IntervalEval<'_> {
    pub fn admits(&self, rules: &[Rule], candidates: Interval) -> bool {
        let eval = self.trying(candidates);
        rules.iter().all(|rule| eval.value(&rule.holds) != Interval::FALSE)
    }

    /// In one pass, by solving each rule for the value. It may leave candidates that no input can have.
    pub fn narrowed(&self, rules: &[Rule], candidates: Interval) -> Interval {
        let mut eval = self.trying(candidates);
        for rule in rules {
            eval.confine(&rule.holds, Interval::TRUE);
        }
        eval.candidates
    }

    /// From the least candidate that the rules admit to the greatest.
    pub fn shaved(&self, rules: &[Rule], candidates: Interval) -> Interval {
        let candidates = self.narrowed(rules, candidates);
        let ends = self.end(rules, candidates, End::Least).zip(self.end(rules, candidates, End::Greatest));
        ends.map_or(Interval::EMPTY, Interval::from)
    }

    /// What the rules' remainders suggest in place of `near`: numbers close to it, and a number to divide.
    pub fn by_remainders(&self, rules: &[Rule], near: i128) -> (Vec<i128>, Option<u128>) {
        let (eval, mut close, mut multiple) = (self.trying(Interval::point(near)), Vec::new(), None);
        let mut note = |term: &Term| {
            let Term::Binary(Binary::Compare(Comparison::Equal), left, right) = term else { return };
            for (remainder, rest) in [(left, right), (right, left)] {
                let Term::Binary(Binary::Remainder, dividend, divisor) = &**remainder else { continue };
                let Some(excess) = eval.value(dividend).minus(eval.value(rest)).single() else { continue };
                if divisor.name() == self.focus {
                    multiple = Some(excess.unsigned_abs());
                } else if let Some(step @ 1..) = eval.value(divisor).single() {
                    let down = excess.rem_euclid(step);
                    close.extend(
                        [-down, step - down, down, down - step].map(|offset| near.saturating_add(offset)),
                    );
                }
            }
        };
        rules.iter().for_each(|rule| rule.holds.visit(&mut note));
        (close, multiple)
    }

    fn end(&self, rules: &[Rule], candidates: Interval, end: End) -> Option<i128> {
        let edge = |range: Interval| if end == End::Least { range.low } else { range.high };
        if candidates.is_empty() || self.admits(rules, Interval::point(edge(candidates))) {
            return (!candidates.is_empty()).then_some(edge(candidates));
        }
        let mut open = vec![candidates];
        for _ in 0..MOST_HALVINGS {
            let range = open.pop()?;
            if !self.admits(rules, range) {
                continue;
            }
            if range.low == range.high {
                return Some(range.low);
            }
            let middle = range.low.wrapping_add_unsigned(range.width() / 2);
            let (lower, upper) = (Interval::new(range.low, middle), Interval::new(middle + 1, range.high));
            open.extend(if end == End::Least { [upper, lower] } else { [lower, upper] });
        }
        open.pop().map(edge)
    }

    fn confine(&mut self, term: &Term, target: Interval) {
        if self.candidates.is_empty() {
            return;
        }
        match term {
            Term::Name { slot, .. } if Some(*slot) == self.focus => {
                self.candidates = self.candidates.meet(target)
            }
            Term::Unary(Unary::Abs, inner) => {
                self.confine(inner, Interval::new(target.high.saturating_neg(), target.high))
            }
            Term::Unary(Unary::Not, inner) => {
                self.confine(inner, target.meet(Interval::EITHER).unary(Unary::Not))
            }
            Term::Unary(operator, inner) => self.confine(inner, target.unary(*operator)),
            Term::Binary(operator, left, right) => {
                for (side, other, is_left) in [(left, right, true), (right, left, false)] {
                    let is_fixed = matches!(**side, Term::Within(_))
                        || side.name().is_some_and(|slot| Some(slot) != self.focus);
                    if !is_fixed && !self.candidates.is_empty() {
                        let wanted =
                            operand(*operator, target, self.value(other), is_left, || self.value(side));
                        if wanted != Interval::ALL {
                            self.confine(side, wanted);
                        }
                    }
                }
            }
            Term::Total(total) => {
                let (others, copies) = self.parts(total);
                if copies == Interval::point(1) {
                    self.confine(&total.item, target.minus(others));
                }
            }
            _ => {}
        }
    }
}

/// What one operand must be, for the result to be in `target`.
fn operand(
    operator: Binary,
    target: Interval,
    other: Interval,
    is_left: bool,
    current: impl FnOnce() -> Interval,
) -> Interval {
    let truth = target.meet(Interval::EITHER);
    match operator {
        Binary::Add => target.minus(other),
        Binary::Subtract if is_left => target.plus(other),
        Binary::Subtract => other.minus(target),
        Binary::Multiply => target.over(other),
        Binary::Divide if is_left && other.low > 0 => {
            target.times(other).plus(Interval::new(0, other.high - 1))
        }
        Binary::Min | Binary::And if other.low > target.high => target,
        Binary::Min | Binary::And => Interval::at_least(target.low),
        Binary::Max | Binary::Or if other.high < target.low => target,
        Binary::Max | Binary::Or => Interval::at_most(target.high),
        Binary::Compare(comparison) if truth.single().is_some() => {
            let comparison = if truth == Interval::TRUE { comparison } else { comparison.negated() };
            match (if is_left { comparison } else { comparison.mirrored() }, other.single()) {
                (Comparison::NotEqual, Some(barred)) => match current() {
                    range if range.low == barred => other.admitted_by(Comparison::Greater),
                    range if range.high == barred => other.admitted_by(Comparison::Less),
                    _ => Interval::ALL,
                },
                (comparison, _) => other.admitted_by(comparison),
            }
        }
        _ => Interval::ALL,
    }
}
