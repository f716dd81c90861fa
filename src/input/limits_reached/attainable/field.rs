//! What the domain and the order of a field say of its values.

use super::walk::{Walk, between, spans};
use crate::input::interval::Interval;
use crate::input::limits_reached::narrow::Feasible;
use crate::input::limits_reached::state::{Presence, State};
use crate::spec::{Comparison, CountKind, Domain, Filter, Order, Slot, Target, Values, is_prime};

impl Walk<'_> {
    pub fn field(&self, values: &Values, state: &mut State) -> Feasible {
        for target in &values.targets {
            let value = |state: &mut State| {
                within(&values.domain, target.slot, state)?;
                self.suppose(target.span, target.slot, state)?;
                within(&values.domain, target.slot, state)
            };
            match &target.array {
                None => value(state)?,
                Some(count) => {
                    let is_forced = self.supposed.is_some_and(|(site, _)| site == target.span);
                    self.counted(count, is_forced, state, value)?;
                }
            }
        }
        match values.order {
            Some(order) if matches!(values.domain, Domain::Range { .. } | Domain::Numbers(_)) => {
                in_order(&values.targets, order, state)?;
                if order == Order::Sorted { Some(()) } else { has_room(values, state) }
            }
            _ => Some(()),
        }
    }
}

fn within(domain: &Domain, slot: Slot, state: &mut State) -> Feasible {
    state.presence[slot.0] = Presence::Certain;
    let allowed = match domain {
        Domain::Range { bounds, filter } => {
            between(slot, &bounds.low, &bounds.high, state)?;
            filtered(state.chosen[slot.0], *filter, state.value(&bounds.low))?
        }
        Domain::String { length, .. } => {
            between(slot, &length.low, &length.high, state)?;
            Interval::at_least(0)
        }
        Domain::Numbers(options) => {
            let range = state.chosen[slot.0];
            Interval::spanning(
                options.iter().copied().filter(|option| (range.low..=range.high).contains(option)),
            )?
        }
        Domain::Texts(options) => Interval::spanning(options.iter().map(|option| option.len() as i128))?,
        Domain::Pattern(pattern) => Interval::new(pattern.lengths.0 as i128, pattern.lengths.1 as i128),
    };
    state.restrict(slot, allowed)
}

/// From the first to the last number of `range` that the filter lets through.
fn filtered(range: Interval, filter: Filter, start: Interval) -> Option<Interval> {
    match (filter, start.single()) {
        (Filter::Prime, _) => {
            let Interval { low, high } = range.overlap(Interval::new(2, u64::MAX.into()))?;
            let mut primes = (low..=high).filter(|&number| is_prime(number));
            let first = primes.next()?;
            Some(Interval::new(first, primes.next_back().unwrap_or(first)))
        }
        (Filter::Step(step), Some(start)) => {
            let steps = range.minus(Interval::point(start)).over(Interval::point(step));
            Some(steps.overlap(Interval::ALL)?.times(Interval::point(step)).plus(Interval::point(start)))
        }
        _ => Some(range),
    }
}

fn in_order(targets: &[Target], order: Order, state: &mut State) -> Feasible {
    let comparison = match order {
        Order::Distinct => Comparison::NotEqual,
        Order::Sorted => Comparison::AtMost,
        Order::Increasing => Comparison::Less,
    };
    let slots = targets.iter().map(|target| target.slot.0);
    let present: Vec<usize> = slots.filter(|&slot| state.presence[slot] == Presence::Certain).collect();
    for pair in present.windows(2).chain(present.windows(2).rev()) {
        let (earlier, later) = (state.chosen[pair[0]], state.chosen[pair[1]]);
        state.chosen[pair[0]] = earlier.compared(comparison, later)?;
        state.chosen[pair[1]] = later.compared(comparison.mirrored(), earlier)?;
    }
    Some(())
}

/// There are enough numbers for the values to differ.
fn has_room(values: &Values, state: &mut State) -> Feasible {
    let arrays = || values.targets.iter().filter_map(|target| Some((target.slot, target.array.as_ref()?)));
    let (step, options) = match &values.domain {
        Domain::Range { filter: Filter::Step(step), .. } => (*step, i128::MAX),
        Domain::Numbers(options) => (1, options.len() as i128),
        _ => (1, i128::MAX),
    };
    for (slot, count) in arrays() {
        let numbers = (state.every[slot.0].size() - 1) / step + 1;
        state.restrict(count.slot, Interval::at_most(numbers.min(options)))?;
    }
    let least = |target: &Target| target.array.as_ref().map_or(1, |count| state.chosen[count.slot.0].low);
    let needed = values.targets.iter().map(least).fold(0, i128::saturating_add);
    let varies = arrays().any(|(_, count)| matches!(count.kind, CountKind::Indexed { .. }));
    match &values.domain {
        Domain::Range { bounds, .. } if needed > 0 && !varies => {
            spans(bounds, Interval::at_least((needed - 1).saturating_mul(step).saturating_add(1)), state)
        }
        _ => Some(()),
    }
}
