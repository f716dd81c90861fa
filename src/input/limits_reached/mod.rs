//! Which limits of a description a set of inputs has reached.

mod attainable;
mod narrow;
mod quantity;
mod state;
#[cfg(test)]
mod tests;
mod totals;

use std::sync::{Arc, OnceLock};

use crate::input::interval::Interval;
use quantity::{Quantity, QuantityKind};
use totals::Totals;

use super::Input;
use crate::spec::{Spec, show_number};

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
    totals: Totals,
    attainable: OnceLock<Vec<Option<Interval>>>,
}

/// Where no input is known to reach an end, a set has to come within this part of the best one known.
const NEARLY: i128 = 10;

impl Coverage {
    pub fn new(spec: &Spec) -> Self {
        let quantities = quantity::quantities(spec);
        let totals = Totals::new(spec, &quantities);
        let seen = vec![None; quantities.len()];
        Self { shared: Arc::new(Shared { quantities, totals, attainable: OnceLock::new() }), seen }
    }

    pub fn record(&mut self, spec: &Spec, input: &Input) {
        for (quantity, seen) in self.shared.quantities.iter().zip(&mut self.seen) {
            let found = match quantity.measure {
                QuantityKind::Numbers(slot) => {
                    // Soon none is new, which makes this the one comparison and an easy branch to predict.
                    let numbers = input.numbers(slot);
                    let is_known = |seen: Interval| {
                        numbers.iter().all(|number| number.wrapping_sub(seen.low) as u128 <= seen.width())
                    };
                    if seen.is_some_and(is_known) {
                        None
                    } else {
                        Interval::spanning(numbers.iter().copied())
                    }
                }
                QuantityKind::Lengths(slot) => {
                    Interval::spanning(input.texts(slot).iter().map(|text| text.len() as i128))
                }
                QuantityKind::Total { .. } => None,
            };
            widen(seen, found);
        }
        self.shared
            .totals
            .measure(spec, input, &mut |quantity, found| widen(&mut self.seen[quantity], found));
    }

    pub fn merge(&mut self, other: &Self) {
        self.seen.iter_mut().zip(&other.seen).for_each(|(seen, other)| widen(seen, *other));
    }

    /// The same limits in the same order for every set. The ends allow for all that the description says,
    /// but an intricate `require` can still put one out of reach: see [`Coverage::proven_limits`].
    pub fn limits(&self, spec: &Spec) -> Vec<LimitReach> {
        let limits = self.attainable(spec).map(|(at, ends)| {
            let seen = self.seen[at];
            let reached = seen.map_or([false; 2], |seen| [seen.low <= ends.low, seen.high >= ends.high]);
            self.reach(at, ends, reached)
        });
        limits.collect()
    }

    /// As [`Coverage::limits`], but an end is missed only if one of the `witnesses` goes further.
    pub fn proven_limits(&self, spec: &Spec, witnesses: &Self) -> Vec<LimitReach> {
        let limits = self.attainable(spec).map(|(at, ends)| {
            let Some(known) = witnesses.seen[at] else { return self.reach(at, ends, [true; 2]) };
            let Some(seen) = self.seen[at] else { return self.reach(at, known, [false; 2]) };
            let slack = |is_end: bool| if is_end { 0 } else { known.size() / NEARLY };
            let least = seen.low <= known.low.saturating_add(slack(known.low <= ends.low));
            let greatest = seen.high >= known.high.saturating_sub(slack(known.high >= ends.high));
            self.reach(at, known, [least, greatest])
        });
        limits.collect()
    }

    /// The quantities that can take more than one value.
    fn attainable(&self, spec: &Spec) -> impl Iterator<Item = (usize, Interval)> {
        let all = self.shared.attainable.get_or_init(|| attainable::ends(spec, &self.shared.quantities));
        let occurring = all.iter().enumerate().filter_map(|(at, ends)| Some((at, (*ends)?)));
        occurring.filter(|(_, ends)| ends.low < ends.high)
    }

    fn reach(&self, at: usize, ends: Interval, reached: [bool; 2]) -> LimitReach {
        let (quantity, seen) = (&self.shared.quantities[at], self.seen[at]);
        let ends = seen.map_or(ends, |seen| seen.join(ends));
        let show = |value| show_number(value, quantity.decimals);
        let [has_least, has_greatest] = match quantity.measure {
            QuantityKind::Total { limited, .. } => limited,
            _ => [true; 2],
        };
        LimitReach {
            name: quantity.name.clone(),
            least: show(ends.low),
            greatest: show(ends.high),
            seen_least: seen.map(|seen| show(seen.low)),
            seen_greatest: seen.map(|seen| show(seen.high)),
            reached_least: reached[0] || !has_least,
            reached_greatest: reached[1] || !has_greatest,
        }
    }
}

fn widen(seen: &mut Option<Interval>, found: Option<Interval>) {
    if let Some(found) = found {
        *seen = Some(seen.map_or(found, |seen| seen.join(found)));
    }
}
