//! Chooses the values of one field.

use std::collections::HashSet;

use super::prefix::{Prefix, next_character};
use super::remaining_size::{Pending, Sizes, lengths};
use super::walk::Walk;
use crate::input::interval::Interval;
use crate::spec::{
    Alphabet, CountKind, Domain, Filter, Kind, Order, Pattern, Slot, Target, Values, is_prime,
};

/// What the order of a field has to know of its values so far.
#[derive(Default)]
struct Earlier {
    last: Option<i128>,
    used: HashSet<i128>,
    texts: Vec<Vec<char>>,
}

impl<'s> Walk<'s> {
    pub(super) fn values(&mut self, values: &'s Values) -> Option<()> {
        let mut earlier = Earlier::default();
        values.targets.iter().enumerate().try_for_each(|(nth, target)| {
            let after = Pending::Targets(values, &values.targets[nth + 1..]);
            self.before(after, |walk| walk.target(values, target, &mut earlier))
        })
    }

    fn target(&mut self, values: &'s Values, target: &'s Target, earlier: &mut Earlier) -> Option<()> {
        let Some(array) = &target.array else { return self.value(values, target.slot, 0, earlier) };
        let extent = self.env.extent(array).ok()?;
        let counts = Interval::of_counts(extent.least, extent.most);
        let count = self.choose(counts, |part, _| Some(Pending::Elements(values, target, part)))?;
        self.env.push_number(array.slot, count);
        let is_indexed = matches!(array.kind, CountKind::Indexed { .. });
        (0..count).try_for_each(|element| {
            let left = count - element - 1;
            self.env.begin_element(&extent, element as usize);
            self.before(Pending::Elements(values, target, Interval::point(left)), |walk| {
                walk.value(values, target.slot, if is_indexed { 0 } else { left }, earlier)
            })
        })
    }

    /// `alike` more values with the same domain follow in the field.
    fn value(&mut self, values: &'s Values, slot: Slot, alike: i128, earlier: &mut Earlier) -> Option<()> {
        match &values.domain {
            Domain::Range { bounds, filter } => {
                let (low, high) = self.env.bounds(bounds).ok()?;
                let allows = |part: Interval| match *filter {
                    Filter::All => true,
                    Filter::Prime => part.single().is_none_or(is_prime),
                    Filter::Step(step) => {
                        part.high.abs_diff(low) % step.unsigned_abs() <= part.high.abs_diff(part.low)
                    }
                };
                return self.number(values.order, slot, Interval::new(low, high), alike, earlier, allows);
            }
            Domain::Numbers(options) => {
                let range = Interval::new(options[0], options[options.len() - 1]);
                let allows = |part: Interval| {
                    options[options.partition_point(|&option| option < part.low)] <= part.high
                };
                return self.number(values.order, slot, range, alike, earlier, allows);
            }
            Domain::Texts(options) => {
                let meaning = |part: Interval, _: &[char]| {
                    Some(Pending::Value(slot, lengths(&options[part.low as usize..=part.high as usize])))
                };
                let choice = self.choose(Interval::of_counts(0, options.len() - 1), meaning)?;
                self.draft.extend(&options[choice as usize]);
            }
            Domain::String { length, alphabet } => {
                let (least, most) = self.env.bounds(length).ok()?;
                self.string(slot, Interval::new(least.max(0), most), alphabet)?;
            }
            Domain::Pattern(pattern) => self.pattern(slot, pattern)?,
        }
        self.finish_text(values.order, slot, earlier)
    }

    fn number(
        &mut self,
        order: Option<Order>,
        slot: Slot,
        mut range: Interval,
        alike: i128,
        earlier: &mut Earlier,
        allows: impl Fn(Interval) -> bool,
    ) -> Option<()> {
        match order {
            Some(Order::Sorted) => range.low = range.low.max(earlier.last.unwrap_or(range.low)),
            Some(Order::Increasing) => {
                let after_last = earlier.last.map_or(Some(range.low), |last| last.checked_add(1))?;
                range = range.meet(Interval::new(after_last, range.high.saturating_sub(alike)));
            }
            Some(Order::Distinct) if range.high.saturating_sub(range.low) < alike => return None,
            Some(Order::Distinct) | None => {}
        }
        if order != Some(Order::Distinct) {
            range = self.rules.reachable(slot, range);
        }
        let value = self.choose(range, |part, _| {
            let is_used = part.single().is_some_and(|value| earlier.used.contains(&value));
            (!is_used && allows(part)).then_some(Pending::Value(slot, part))
        })?;
        earlier.last = Some(value);
        if order == Some(Order::Distinct) {
            earlier.used.insert(value);
        }
        self.sizes = self.sizes + Sizes::of_value(self.env.spec().slot(slot).kind, Interval::point(value));
        self.env.push_number(slot, value);
        Some(())
    }

    fn string(&mut self, slot: Slot, lengths: Interval, alphabet: &Alphabet) -> Option<()> {
        let length = self.choose(lengths, |part, _| Some(Pending::Value(slot, part)))?;
        let last = (alphabet.len() as i128 - 1).min(self.rules.reach.unwrap_or(i128::MAX));
        for _ in 0..length {
            let nth = self
                .choose(Interval::new(0, last), |_, _| Some(Pending::Value(slot, Interval::point(length))))?;
            self.draft.push(alphabet.nth(nth as usize));
        }
        Some(())
    }

    fn pattern(&mut self, slot: Slot, pattern: &Pattern) -> Option<()> {
        let fuel = self.fuel;
        let can_match = |start: &[char], length: i128| {
            let mut prefix = Prefix { start, length: length as usize, work: 0 };
            prefix.can_match(&pattern.root) & fuel.spend(prefix.work).is_some()
        };
        let length = self.choose(Interval::of_counts(pattern.lengths.0, pattern.lengths.1), |part, _| {
            part.single().is_none_or(|length| can_match(&[], length)).then_some(Pending::Value(slot, part))
        })?;
        for _ in 0..length {
            let code = self.choose(Interval::new(0, char::MAX as i128), |part, draft| {
                let next =
                    next_character(&pattern.root, part.low).filter(|&next| next as i128 <= part.high)?;
                (part.single().is_none() || can_match(&[draft, &[next]].concat(), length))
                    .then_some(Pending::Value(slot, Interval::point(length)))
            })?;
            self.draft.push(char::from_u32(code as u32)?);
        }
        Some(())
    }

    fn finish_text(&mut self, order: Option<Order>, slot: Slot, earlier: &mut Earlier) -> Option<()> {
        if let Some(order) = order {
            self.fuel.spend(earlier.texts.len() as u64)?;
            let is_in_order = match order {
                Order::Distinct => !earlier.texts.contains(&self.draft),
                Order::Sorted => earlier.texts.last().is_none_or(|last| *last <= self.draft),
                Order::Increasing => earlier.texts.last().is_none_or(|last| *last < self.draft),
            };
            is_in_order.then(|| earlier.texts.push(self.draft.clone()))?;
        }
        self.sizes = self.sizes + Sizes::of_value(Kind::Text, Interval::point(self.draft.len() as i128));
        self.env.push_text(slot, self.draft.drain(..));
        Some(())
    }
}
