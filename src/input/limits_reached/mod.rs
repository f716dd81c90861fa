//! Which limits and choices of a description a set of inputs has reached.

mod quantity;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use quantity::{Quantity, QuantityKind};

use super::Input;
use super::replay::ReplayPlan;
use crate::spec::{Arity, Env, Expr, Interval, Spec, show_number};

/// Where no input is known to reach an end, a set has to come within this part of the range.
const NEARLY: i128 = 10;
/// The analysis found no limit where an end is this far from zero.
const UNLIMITED: u128 = i128::MAX as u128 / 2;

/// One value, length, count or total: how far valid inputs can take it, and how far these did.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct LimitReach {
    pub name: String,
    pub least: String,
    pub greatest: String,
    pub seen_least: Option<String>,
    pub seen_greatest: Option<String>,
    pub reached_least: bool,
    pub reached_greatest: bool,
    /// A listed value, an alternative or a side of an `or`, which has occurred or not.
    #[serde(default)]
    pub is_choice: bool,
}

impl LimitReach {
    pub fn is_reached(&self) -> bool {
        self.reached_least && self.reached_greatest
    }

    /// Whether it never occurred, or stayed away from an end by over a tenth of its range.
    pub fn is_far_short(&self) -> bool {
        let value = |text: &str| text.parse::<f64>().unwrap_or(f64::NAN);
        let slack = (value(&self.greatest) - value(&self.least)) / NEARLY as f64;
        let is_far = |seen: &Option<String>, end: &str| {
            seen.as_ref().is_none_or(|seen| (value(seen) - value(end)).abs() > slack.max(1.0))
        };
        (!self.reached_least && is_far(&self.seen_least, &self.least))
            || (!self.reached_greatest && is_far(&self.seen_greatest, &self.greatest))
    }

    pub fn shortfall(&self) -> String {
        let Self { name, least, greatest, .. } = self;
        match self.seen_least.as_ref().zip(self.seen_greatest.as_ref()) {
            Some((low, high)) => format!("{name} went over {low}..{high} of {least}..{greatest}"),
            None => format!("{name} never occurred"),
        }
    }
}

/// Clones share the analysis of the description, so clone an empty one to measure many sets.
#[derive(Clone)]
pub struct Coverage {
    shared: Arc<Shared>,
    /// By quantity.
    seen: Vec<Option<Interval>>,
}

struct Shared {
    quantities: Vec<Quantity>,
    /// `None` if no quantity is an expression.
    replay: Option<ReplayPlan>,
}

impl Quantity {
    fn expr(&self) -> Option<&Expr> {
        if let QuantityKind::Total { expr, .. } | QuantityKind::Side(expr) = &self.measure {
            Some(expr)
        } else {
            None
        }
    }

    fn is_choice(&self) -> bool {
        matches!(self.measure, QuantityKind::Choice(..) | QuantityKind::Side(_))
    }

    /// What is new to `seen` in its column.
    fn in_column(&self, input: &Input, seen: Option<Interval>) -> Option<Interval> {
        match &self.measure {
            &QuantityKind::Numbers(slot) => {
                // Soon none is new, which makes this the one comparison and an easy branch to predict.
                let numbers = input.numbers(slot);
                let is_known = |seen: Interval| {
                    numbers.iter().all(|number| number.wrapping_sub(seen.low) as u128 <= seen.width())
                };
                if seen.is_some_and(is_known) { None } else { Interval::spanning(numbers.iter().copied()) }
            }
            &QuantityKind::Lengths(slot) => {
                Interval::spanning(input.texts(slot).iter().map(|text| text.len() as i128))
            }
            QuantityKind::Choice(slot, value) if seen.is_none() => {
                let column = input.column(*slot);
                (0..column.len()).any(|at| column.get(at) == value.get(0)).then_some(Interval::TRUE)
            }
            _ => None,
        }
    }

    fn evaluated(&self, env: &Env, expr: &Expr) -> Option<Interval> {
        match expr.arity {
            _ if self.is_choice() => env.holds_somewhere(expr).ok()?.then_some(Interval::TRUE),
            Arity::One => env.number(expr).ok().map(Interval::point),
            _ => Interval::spanning(env.values(expr).ok()?.numbers().iter().copied()),
        }
    }
}

impl Coverage {
    pub fn new(spec: &Spec) -> Self {
        let quantities = quantity::quantities(spec);
        let wanted: Vec<&Expr> = quantities.iter().filter_map(Quantity::expr).collect();
        let replay = (!wanted.is_empty()).then(|| ReplayPlan::new(spec, &wanted));
        Self { seen: vec![None; quantities.len()], shared: Arc::new(Shared { quantities, replay }) }
    }

    pub fn record(&mut self, spec: &Spec, input: &Input) {
        let Shared { quantities, replay } = &*self.shared;
        let is_open = |quantity: &Quantity, seen: Option<Interval>| {
            quantity.expr().is_some() && seen != Some(quantity.ends)
        };
        let mut needs_replay = false;
        for (quantity, seen) in quantities.iter().zip(&mut self.seen) {
            widen(seen, quantity.in_column(input, *seen));
            needs_replay |= is_open(quantity, *seen);
        }
        let Some(replay) = replay.as_ref().filter(|_| needs_replay) else { return };
        replay.replay(spec, input, |env, condition| {
            for (quantity, seen) in quantities.iter().zip(&mut self.seen) {
                if let Some(expr) = quantity
                    .expr()
                    .filter(|expr| condition.span.covers(expr.span) && is_open(quantity, *seen))
                {
                    widen(seen, quantity.evaluated(env, expr));
                }
            }
        });
    }

    pub fn merge(&mut self, other: &Self) {
        self.seen.iter_mut().zip(&other.seen).for_each(|(seen, other)| widen(seen, *other));
    }

    /// The same limits in the same order for every set. The ends allow for all that the description says,
    /// but an intricate `require` can still put one out of reach: see [`Coverage::proven_limits`].
    pub fn limits(&self) -> Vec<LimitReach> {
        let limits = self.varying().map(|(at, ends)| {
            let reached =
                self.seen[at].map_or([false; 2], |seen| [seen.low <= ends.low, seen.high >= ends.high]);
            self.reach(at, ends, reached)
        });
        limits.collect()
    }

    /// As [`Coverage::limits`], but an end is missed only if one of the `witnesses` goes further.
    pub fn proven_limits(&self, witnesses: &Self) -> Vec<LimitReach> {
        let limits = self.varying().map(|(at, ends)| {
            let Some(known) = witnesses.seen[at] else { return self.reach(at, ends, [true; 2]) };
            let Some(seen) = self.seen[at] else { return self.reach(at, known, [false; 2]) };
            let slack = |is_end: bool| if is_end { 0 } else { known.size() / NEARLY };
            let least = seen.low <= known.low.saturating_add(slack(known.low <= ends.low));
            let greatest = seen.high >= known.high.saturating_sub(slack(known.high >= ends.high));
            self.reach(at, known, [least, greatest])
        });
        limits.collect()
    }

    /// The choices, and the quantities that can take more than one value.
    fn varying(&self) -> impl Iterator<Item = (usize, Interval)> {
        let all = self.shared.quantities.iter().enumerate();
        all.filter(|(_, quantity)| quantity.is_choice() || quantity.ends.low < quantity.ends.high)
            .map(|(at, quantity)| (at, quantity.ends))
    }

    fn reach(&self, at: usize, ends: Interval, reached: [bool; 2]) -> LimitReach {
        let (quantity, seen) = (&self.shared.quantities[at], self.seen[at]);
        let ends = seen.map_or(ends, |seen| seen.join(ends));
        let show = |value| show_number(value, quantity.decimals);
        let limited =
            if let QuantityKind::Total { limited, .. } = quantity.measure { limited } else { [true; 2] };
        // An end that depends on a `var` is taken to be as far as the inputs went.
        let [least, greatest] =
            [(0, ends.low), (1, ends.high)].map(|(side, end)| match end.unsigned_abs() < UNLIMITED {
                true => (end, reached[side] || !limited[side]),
                false => (seen.map_or(0, |seen| [seen.low, seen.high][side]), true),
            });
        LimitReach {
            name: quantity.name.clone(),
            least: show(least.0),
            greatest: show(greatest.0),
            seen_least: seen.map(|seen| show(seen.low)),
            seen_greatest: seen.map(|seen| show(seen.high)),
            reached_least: least.1,
            reached_greatest: greatest.1,
            is_choice: quantity.is_choice(),
        }
    }
}

fn widen(seen: &mut Option<Interval>, found: Option<Interval>) {
    if let Some(found) = found {
        *seen = Some(seen.map_or(found, |seen| seen.join(found)));
    }
}
