//! Fields whose values must be in a list, or must not be, and the value that an order spares.

use super::{Attempt, Builder, Stuck};
use crate::input::rng::Rng;
use crate::spec::{Column, Kind, Membership, Order, Slot, Target, Values};

/// Items that are tried before the list is taken to have none that fits the field.
const ITEM_TRIES: usize = 30;
/// Each draw is from a range twice as wide as the one before.
const REDRAWS: usize = 64;

impl<'a> Builder<'a> {
    /// `x: in held`
    pub(super) fn items(&mut self, values: &'a Values, membership: &Membership) -> Attempt {
        let starts: Vec<usize> = self.starts(values);
        for tries in 0..ITEM_TRIES {
            if membership.is_tuple {
                self.item(values, membership, &values.targets, tries)?;
            }
            for target in values.targets.iter().filter(|_| !membership.is_tuple) {
                let one = |builder: &mut Self, _| {
                    builder.item(values, membership, std::slice::from_ref(target), tries).map(|()| 1)
                };
                match &target.array {
                    None => drop(one(self, 0)?),
                    Some(count) => {
                        let extent = self.partial.env.extent(count)?;
                        let length = self.count(count, &extent)?;
                        self.elements(count, (extent, length), one)?;
                    }
                }
            }
            if matches!(values.order, Some(Order::Sorted | Order::Increasing)) && !membership.is_tuple {
                let members = values.domain.members(&self.partial.env)?;
                values.repair_order(&mut self.partial.env, &members);
            }
            if values.flaw(&self.partial.env)?.is_none() {
                return Ok(());
            }
            self.take_back(values, &starts);
        }
        Err(Stuck::At(values.span))
    }

    fn item(
        &mut self,
        values: &'a Values,
        membership: &Membership,
        targets: &[Target],
        tries: usize,
    ) -> Attempt {
        let slot = targets[0].slot;
        let habit = Rng::new(self.style(slot).detail).below(10);
        for tries in tries..ITEM_TRIES {
            let is_first = tries == 0 && self.retries == 0;
            let proposed =
                targets.iter().map(|target| self.proposals_of(target.slot)?.get(self.place(target.slot)));
            let proposed =
                (is_first && self.is_replaying).then(|| proposed.collect::<Option<Vec<_>>>()).flatten();
            let proposed = proposed.map(|parts| self.partial.env.key(parts.into_iter()));
            let rng = &mut self.rng;
            let key = self.partial.env.with_list(&membership.list, |list| {
                let last = list.len().checked_sub(1)?;
                // Oldest, newest and extreme items are where stacks, queues and heaps differ.
                let mut any = || list.get(rng.below(last + 1));
                Some(proposed.filter(|&key| list.contains(key)).unwrap_or_else(|| match habit {
                    0 if is_first => list.get(0),
                    1 | 2 if is_first => list.get(last),
                    3 if is_first => any().max(any()).max(any()).max(any()),
                    4 if is_first => any().min(any()).min(any()).min(any()),
                    _ => any(),
                }))
            })?;
            self.partial
                .env
                .push_item(key.ok_or(Stuck::At(values.span))?, targets.iter().map(|target| target.slot));
            let (env, members) = (&self.partial.env, values.domain.members(&self.partial.env)?);
            let fits = |target: &Target| match env.column(target.slot) {
                Column::Numbers(numbers) => members.contains(numbers[numbers.len() - 1]),
                Column::Texts(texts) => {
                    values.domain.text_flaw(&members, texts.get(texts.len() - 1)).is_none()
                }
            };
            if targets.iter().all(fits) {
                return Ok(());
            }
            targets.iter().for_each(|target| self.cut_to(target.slot, self.place(target.slot) - 1));
        }
        Err(Stuck::At(values.span))
    }

    /// `x: 1..9 not in held`
    pub(super) fn outsiders(&mut self, values: &'a Values, membership: &Membership) -> Attempt {
        let (starts, outer) = (self.starts(values), self.retries);
        let held = self.partial.env.with_list(&membership.list, |list| list.len())?;
        let is_number =
            !membership.is_tuple && self.context.spec.slot(values.targets[0].slot).kind != Kind::Text;
        let outcome = (0..if is_number { 4 } else { REDRAWS }).find_map(|tries| {
            // A long list may have used up a narrow range.
            self.retries = outer + if tries > 1 { tries + held.max(1).ilog2() as usize / 2 } else { tries };
            let drawn = self
                .unconstrained(values)
                .and_then(|()| if is_number { self.move_out(values, membership, held) } else { Ok(()) });
            match drawn.and_then(|()| Ok(values.flaw(&self.partial.env)?)) {
                Ok(Some(_)) => self.take_back(values, &starts),
                outcome => return Some(outcome.map(drop)),
            }
            None
        });
        self.retries = outer;
        outcome.unwrap_or(Err(Stuck::At(values.span)))
    }

    /// Moves each number that is in the list to one nearby that is not.
    fn move_out(&mut self, values: &'a Values, membership: &Membership, held: usize) -> Attempt {
        if values.first_misplaced(&self.partial.env)?.is_none() {
            return Ok(());
        }
        let members = values.domain.members(&self.partial.env)?;
        let room = members.range.width().saturating_add(1);
        // The last free numbers of a range take as many draws as it has members.
        let draws = REDRAWS
            + if room > held as u128 {
                (8 * room.min(1 << 40) / (room.min(1 << 40) - held as u128)) as usize
            } else {
                0
            };
        let (places, mut taken) =
            (Vec::from_iter(values.last_places(&self.partial.env)), rustc_hash::FxHashSet::default());
        if matches!(values.order, Some(Order::Distinct | Order::Increasing)) {
            taken.extend(places.iter().map(|&(slot, at)| self.partial.env.column(slot).numbers()[at]));
        }
        for (slot, at) in places {
            let (old, rng) = (self.partial.env.column(slot).numbers()[at], &mut self.rng);
            let moved = self.partial.env.with_list(&membership.list, |list| {
                let near = (0..draws).filter_map(|draw| {
                    members.nearest(rng.within(members.range.around(old, (held as u128 + 1) << draw.min(64))))
                });
                if list.contains(old) {
                    { near }.find(|&new| !list.contains(new) && (taken.is_empty() || taken.insert(new)))
                } else {
                    Some(old)
                }
            })?;
            self.partial.env.column_mut(slot).numbers_mut()[at] = moved.ok_or(Stuck::At(values.span))?;
        }
        self.needs_rereading |= self.context.features.is_varying(values.targets[0].slot, self.analysis);
        if values.flaw(&self.partial.env)?.is_some() {
            values.repair_order(&mut self.partial.env, &members);
        }
        Ok(())
    }

    /// `distinct except -1`: puts the spared value in some places, and wherever the order would be broken.
    pub(super) fn spare(&mut self, values: &'a Values, order: Order, spared: &Column) -> Attempt {
        let members = values.domain.members(&self.partial.env)?;
        let share = Rng::new(self.style(values.targets[0].slot).detail).pick(&[0, 0, 10, 50, 50, 90, 100]);
        let mut all = Column::new(self.context.spec.slot(values.targets[0].slot).kind);
        values
            .last_places(&self.partial.env)
            .for_each(|(slot, at)| all.push(self.partial.env.column(slot).get(at)));
        let is_allowed = match spared {
            Column::Numbers(numbers) => members.contains(numbers[0]),
            Column::Texts(texts) => values.domain.text_flaw(&members, texts.get(0)).is_none(),
        };
        let (mut seen, mut nth) = (rustc_hash::FxHashSet::default(), 0);
        for target in &values.targets {
            let part = self.partial.env.last_part(target);
            self.cut_to(target.slot, part.start);
            for value in (nth..nth + part.len()).map(|at| all.get(at)) {
                let is_spared = (!self.is_replaying && self.rng.percent(share))
                    || (order != Order::Sorted && !seen.insert(value));
                self.partial.env.column_mut(target.slot).push(if is_spared && is_allowed {
                    spared.get(0)
                } else {
                    value
                });
            }
            nth += part.len();
        }
        self.needs_rereading = true;
        values.repair_order(&mut self.partial.env, &members).ok_or(Stuck::At(values.span))
    }

    fn starts(&self, values: &Values) -> Vec<usize> {
        values.targets.iter().map(|target| self.place(target.slot)).collect()
    }

    fn take_back(&mut self, values: &Values, starts: &[usize]) {
        for (target, &start) in values.targets.iter().zip(starts) {
            self.cut_to(target.slot, start);
            target.array.iter().for_each(|count| self.cut_to(count.slot, self.place(count.slot) - 1));
        }
    }

    fn cut_to(&mut self, slot: Slot, len: usize) {
        self.partial.env.column_mut(slot).truncate(len);
    }
}
