//! What a field asks of its values together: their order, and their being in a list or not.

use super::members::Members;
use crate::spec::{Clash, Column, Env, EvalError, Kind, Order, Scalar, Slot, Values, first_clash};

/// Values are numbered from 0 across the field's targets.
#[derive(Clone, Copy)]
pub enum FieldFlaw {
    Order(Order, Clash),
    Membership(usize),
}

impl Values {
    /// The slot and the index of each value that `env` has just been given for it.
    pub fn last_places(&self, env: &Env) -> impl Iterator<Item = (Slot, usize)> {
        self.targets.iter().flat_map(|target| env.last_part(target).map(|at| (target.slot, at)))
    }

    #[inline]
    pub fn is_spared(&self, value: Scalar) -> bool {
        self.except.as_ref().is_some_and(|except| except.get(0) == value)
    }

    /// Judges the values that `env` has just been given for it.
    #[inline]
    pub fn flaw(&self, env: &Env) -> Result<Option<FieldFlaw>, EvalError> {
        if self.membership.is_some()
            && let Some(nth) = self.first_misplaced(env)?
        {
            return Ok(Some(FieldFlaw::Membership(nth)));
        }
        Ok(self.order.and_then(|order| Some(FieldFlaw::Order(order, self.clash(env)?))))
    }

    /// The first of those values that is in the list and must not be, or the other way round.
    pub fn first_misplaced(&self, env: &Env) -> Result<Option<usize>, EvalError> {
        let Some(membership) = &self.membership else { return Ok(None) };
        env.with_list(&membership.list, |list| {
            let is_wrong = |key| list.contains(key) != membership.is_inside;
            if membership.is_tuple {
                let columns = self.targets.iter().map(|target| env.column(target.slot));
                return is_wrong(env.key(columns.map(|column| column.get(column.len() - 1)))).then_some(0);
            }
            self.last_places(env)
                .position(|(slot, at)| is_wrong(env.key([env.column(slot).get(at)].into_iter())))
        })
    }

    /// The first two of those values that break the order.
    pub fn clash(&self, env: &Env) -> Option<Clash> {
        let order = self.order?;
        let value = |(slot, at): (Slot, usize)| env.column(slot).get(at);
        match (&self.targets[..], env.column(self.targets[0].slot), &self.except) {
            ([only], Column::Numbers(numbers), None) => first_clash(order, &numbers[env.last_part(only)]),
            (targets @ [first, second], _, None) if targets.iter().all(|target| target.array.is_none()) => {
                first_clash(
                    order,
                    &[first, second].map(|target| value((target.slot, env.last_part(target).start))),
                )
            }
            _ => {
                let all = self.last_places(env).map(value).enumerate();
                let (numbers, values): (Vec<_>, Vec<_>) =
                    all.filter(|&(_, value)| !self.is_spared(value)).unzip();
                let Clash { earlier, later } = first_clash(order, &values)?;
                Some(Clash { earlier: numbers[earlier], later: numbers[later] })
            }
        }
    }

    /// Changes those values as little as it can to give them the order. Equal texts stay equal.
    pub fn repair_order(&self, env: &mut Env, members: &Members) -> Option<()> {
        let order = self.order?;
        let is_ordered = |&(slot, at): &(Slot, usize)| !self.is_spared(env.column(slot).get(at));
        let places: Vec<(Slot, usize)> = self.last_places(env).filter(is_ordered).collect();
        if env.spec().slot(self.targets[0].slot).kind != Kind::Text {
            let mut numbers: Vec<i128> =
                places.iter().map(|&(slot, at)| env.column(slot).numbers()[at]).collect();
            members.put_in_order(&mut numbers, order)?;
            for ((slot, at), number) in places.into_iter().zip(numbers) {
                env.column_mut(slot).numbers_mut()[at] = number;
            }
        } else if order != Order::Distinct {
            let text = |&(slot, at): &(Slot, usize)| env.column(slot).texts().get(at).to_vec();
            let mut all: Vec<Vec<char>> = self.last_places(env).map(|place| text(&place)).collect();
            let mut sorted: Vec<Vec<char>> = places.iter().map(text).collect();
            sorted.sort_unstable();
            let ordered = all.iter_mut().filter(|text| !self.is_spared(Scalar::Text(text)));
            ordered.zip(sorted).for_each(|(old, new)| *old = new);
            let mut all = all.into_iter();
            for target in &self.targets {
                let part = env.last_part(target);
                env.column_mut(target.slot).truncate(part.start);
                all.by_ref().take(part.len()).for_each(|text| env.push_text(target.slot, text));
            }
        }
        Some(())
    }
}
