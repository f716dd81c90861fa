//! Chooses the values of one field.

use std::collections::HashSet;

use super::remaining_size::{Pending, Sizes};
use super::walk::Walk;
use crate::spec::{Domain, Interval, Kind, Members, Order, Scalar, Slot, Target, Values};

/// What the order of a field has to know of its numbers so far.
#[derive(Default)]
struct Earlier {
    last: Option<i128>,
    used: HashSet<i128>,
}

impl<'s> Walk<'s> {
    pub(super) fn values(&mut self, values: &'s Values) -> Option<()> {
        if values.membership.as_ref().is_some_and(|membership| membership.is_inside && membership.is_tuple) {
            self.item(values, &values.targets, Pending::Targets(&values.targets))?;
        } else {
            let mut earlier = Earlier::default();
            for (nth, target) in values.targets.iter().enumerate() {
                self.before(Pending::Targets(&values.targets[nth + 1..]), |walk| {
                    walk.target(values, target, &mut earlier)
                })?;
            }
        }
        values.flaw(&self.partial.env).ok()?.is_none().then_some(())
    }

    fn target(&mut self, values: &'s Values, target: &'s Target, earlier: &mut Earlier) -> Option<()> {
        let Some(array) = &target.array else { return self.value(values, target, 0, earlier) };
        let extent = self.partial.env.extent(array).ok()?;
        self.counted(
            (array.slot, &extent),
            |left| Pending::Elements(target, left),
            |walk, progress| {
                walk.partial.env.begin_element(&extent, progress.round);
                walk.value(
                    values,
                    target,
                    if array.index().is_some() { 0 } else { progress.ahead() as i128 },
                    earlier,
                )
            },
        )
    }

    /// `alike` more values with the same domain follow in the field.
    fn value(
        &mut self,
        values: &'s Values,
        target: &'s Target,
        alike: i128,
        earlier: &mut Earlier,
    ) -> Option<()> {
        let (slot, members) = (target.slot, values.domain.members(&self.partial.env).ok()?);
        if values.membership.as_ref().is_some_and(|membership| membership.is_inside) {
            return self.item(
                values,
                std::slice::from_ref(target),
                Pending::Value(slot, self.rules.analysis.hulls[slot.0]),
            );
        }
        if self.partial.env.spec().slot(slot).kind != Kind::Text {
            let number = self.number(values, slot, &members, alike, earlier)?;
            self.partial.env.push_number(slot, number);
        } else {
            self.text(&values.domain, slot, &members)?;
            self.partial.env.push_text(slot, self.draft.drain(..));
        }
        self.add_size(slot);
        Some(())
    }

    fn add_size(&mut self, slot: Slot) {
        let (env, column) = (&self.partial.env, self.partial.env.column(slot));
        self.sizes = self.sizes
            + Sizes::of_value(
                env.spec().slot(slot).kind,
                Interval::point(column.get(column.len() - 1).extent()),
            );
    }

    /// One of the different items of the field's list.
    fn item(&mut self, values: &'s Values, targets: &[Target], pending: Pending<'s>) -> Option<()> {
        let mut keys: Vec<i128> = self
            .partial
            .env
            .with_list(&values.membership.as_ref()?.list, |list| list.iter().collect())
            .ok()?;
        self.fuel.spend(keys.len() as u64)?;
        keys.sort_unstable_by_key(|&key| (key.unsigned_abs(), key < 0));
        keys.dedup();
        let nth =
            self.choose(targets[0].slot, Interval::new(0, keys.len() as i128 - 1), |_, _| Some(pending))?;
        self.partial.env.push_item(keys[nth as usize], targets.iter().map(|target| target.slot));
        targets.iter().for_each(|target| self.add_size(target.slot));
        Some(())
    }

    fn number(
        &mut self,
        values: &Values,
        slot: Slot,
        members: &Members,
        alike: i128,
        earlier: &mut Earlier,
    ) -> Option<i128> {
        let (order, mut range) = (values.order, members.range.meet(Interval::ALL));
        match order.filter(|_| values.except.is_none()) {
            Some(Order::Sorted) => range.low = range.low.max(earlier.last.unwrap_or(range.low)),
            Some(Order::Increasing) => {
                let after_last = earlier.last.map_or(Some(range.low), |last| last.checked_add(1))?;
                range = range.meet(Interval::new(after_last, range.high.saturating_sub(alike)));
            }
            Some(Order::Distinct) if range.high.saturating_sub(range.low) < alike => return None,
            Some(Order::Distinct) | None => {}
        }
        let env = &self.partial.env;
        let others = self
            .rules
            .analysis
            .layout
            .place(slot)
            .distinct_within
            .map(|depth| env.column(slot).numbers()[env.round_start(slot, depth)..].to_vec());
        self.fuel.spend(others.as_ref().map_or(0, Vec::len) as u64 / 8)?;
        let is_size = self.rules.analysis.sizes.dimensions[slot.0].is_some();
        if let Some(reach) =
            self.rules.reach.filter(|_| order != Some(Order::Distinct) && others.is_none() && !is_size)
        {
            let held = values
                .membership
                .as_ref()
                .and_then(|barred| self.partial.env.with_list(&barred.list, |list| list.len()).ok());
            range = range.around(range.origin(), reach.unsigned_abs() + held.unwrap_or(0) as u128);
        }
        let value = self.choose(slot, range, |part, _| {
            let is_used = part.single().is_some_and(|value| {
                earlier.used.contains(&value) || others.iter().flatten().any(|&other| other == value)
            });
            (!is_used && members.within(part).at_least(part.low).is_some())
                .then_some(Pending::Value(slot, part))
        })?;
        earlier.last = Some(value);
        if order == Some(Order::Distinct) && !values.is_spared(Scalar::Number(value)) {
            earlier.used.insert(value);
        }
        Some(value)
    }

    /// Leaves it in the draft.
    fn text(&mut self, domain: &Domain, slot: Slot, lengths: &Members) -> Option<()> {
        if let Domain::Texts(options) = domain {
            let meaning = |part: Interval, _: &[char]| {
                let lengths =
                    options[part.low as usize..=part.high as usize].iter().map(|text| text.len() as i128);
                Some(Pending::Value(slot, Interval::spanning(lengths)?))
            };
            let choice = self.choose(slot, Interval::of_counts(0, options.len() - 1), meaning)?;
            self.draft.extend(&options[choice as usize]);
            return Some(());
        }
        let fuel = self.fuel;
        let can_start = |start: &[char], length: i128| {
            let mut steps = 0;
            domain.can_start(start, length as usize, &mut steps) & fuel.spend(steps).is_some()
        };
        let length = self.choose(slot, lengths.range, |part, _| {
            let is_possible = lengths.within(part).at_least(part.low).is_some()
                && part.single().is_none_or(|length| can_start(&[], length));
            is_possible.then_some(Pending::Value(slot, part))
        })?;
        let mut codes = domain.characters()?;
        if let (Domain::String { alphabet, rule: None, .. }, Some(reach)) = (domain, self.rules.reach) {
            codes.high = alphabet.nth((reach as usize).min(alphabet.len() - 1)) as i128;
        }
        for _ in 0..length {
            let code = self.choose(slot, codes, |part, draft| {
                let next = domain.character_from(part.low).filter(|&next| next as i128 <= part.high)?;
                let is_free = part.single().is_none() || matches!(domain, Domain::String { rule: None, .. });
                (is_free || can_start(&[draft, &[next]].concat(), length))
                    .then_some(Pending::Value(slot, Interval::point(length)))
            })?;
            self.draft.push(char::from_u32(code as u32)?);
        }
        Some(())
    }
}
