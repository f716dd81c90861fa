//! Brings values back within their domain, their order and the `require`s.

use std::collections::HashSet;

use super::build_model::limits_of;
use super::edit::Edit;
use super::edit_model::{Cell, Limits};
use super::slot_roles::SlotRoles;
use crate::spec::{
    Arity, Binary, Comparison, Domain, Env, Expr, Filter, Kind, Node, Order, Reduce, Slot, Values, is_prime,
};

/// No gap between primes below 2^64 is as wide.
const PRIME_GAP: usize = 1600;

/// By slot, the cell of the model that each new number or character came from.
pub struct Origins(Vec<Vec<Option<u32>>>);

impl Origins {
    pub fn new(slots: usize) -> Self {
        Self(vec![Vec::new(); slots])
    }

    pub fn push(&mut self, slot: Slot, cell: Option<Cell>) {
        self.0[slot.0].push(cell.map(|cell| cell.at as u32));
    }

    /// Those of the last `count` values, the latest first.
    fn latest(&self, slot: Slot, count: usize) -> impl Iterator<Item = Cell> {
        self.0[slot.0].iter().rev().take(count).flatten().map(move |&at| Cell { slot, at: at as usize })
    }
}

/// The value of the domain that is nearest to `proposal`, and not above it if that can be helped.
pub fn fit_number(domain: &Domain, limits: Limits, proposal: i128) -> Option<i128> {
    let value = Some(limits.clamp(proposal)).filter(|_| limits.low <= limits.high)?;
    match *domain {
        Domain::Range { filter: Filter::Step(step), .. } => {
            Some(value - (value.abs_diff(limits.low) % step.unsigned_abs()) as i128)
        }
        Domain::Range { filter: Filter::Prime, .. } => {
            let below = (limits.low..=value).rev().take(PRIME_GAP);
            below.chain((value.max(2)..=limits.high).take(PRIME_GAP)).find(|&value| is_prime(value))
        }
        Domain::Numbers(ref options) => Some(options[options.partition_point(|&option| option <= value) - 1]),
        _ => Some(value),
    }
}

pub fn fit_character(domain: &Domain, limits: Limits, proposal: i128) -> char {
    let character = char::from_u32(limits.clamp(proposal) as u32).unwrap_or(char::REPLACEMENT_CHARACTER);
    match domain {
        Domain::String { alphabet, .. } if !alphabet.contains(character) => {
            alphabet.iter().find(|&member| member > character).unwrap_or(character)
        }
        _ => character,
    }
}

/// Puts the numbers of the field that `env` has just been given in the order that it asks for.
pub fn mend_order(env: &mut Env, values: &Values) -> Option<()> {
    let order = values.order.filter(|_| env.spec().slot(values.targets[0].slot).kind != Kind::Text)?;
    let length = |slot| env.column(slot).numbers().last().map_or(0, |&length| length as usize);
    let starts = values.targets.iter().map(|target| {
        (
            target.slot,
            env.column(target.slot).len() - target.array.as_ref().map_or(1, |array| length(array.slot)),
        )
    });
    let starts: Vec<(Slot, usize)> = starts.collect();
    let mut numbers: Vec<i128> =
        starts.iter().flat_map(|&(slot, start)| &env.column(slot).numbers()[start..]).copied().collect();
    if numbers.is_sorted_by(|left, right| left < right) {
        return None;
    }
    let limits = limits_of(env, &values.domain)?;
    match order {
        Order::Sorted => numbers.sort_unstable(),
        Order::Increasing => spread(&mut numbers, limits),
        Order::Distinct => replace_repeats(&mut numbers, limits)?,
    }
    let mut numbers = numbers.into_iter();
    for (slot, start) in starts {
        env.column_mut(slot).numbers_mut()[start..]
            .iter_mut()
            .zip(&mut numbers)
            .for_each(|(old, new)| *old = new);
    }
    Some(())
}

fn spread(numbers: &mut [i128], limits: Limits) {
    numbers.sort_unstable();
    let mut least = limits.low;
    for (left, number) in (0..numbers.len() as i128).rev().zip(numbers) {
        *number = (*number).max(least).min(limits.high.saturating_sub(left));
        least = number.saturating_add(1);
    }
}

fn replace_repeats(numbers: &mut [i128], limits: Limits) -> Option<()> {
    let mut sorted = numbers.to_vec();
    sorted.sort_unstable();
    sorted.windows(2).find(|pair| pair[0] == pair[1])?;
    let plainest_first = (limits.plainest()..=limits.high).chain((limits.low..limits.plainest()).rev());
    let (mut unused, mut seen) =
        (plainest_first.filter(|value| sorted.binary_search(value).is_err()), HashSet::new());
    for number in numbers.iter_mut().filter(|number| !seen.insert(**number)) {
        *number = unused.next()?;
    }
    Some(())
}

/// New values for cells that the edit left alone, so that a comparison that is broken holds.
pub fn mend_requirement(
    env: &Env,
    roles: &SlotRoles,
    edit: &Edit,
    origins: &Origins,
    condition: &Expr,
) -> Option<Vec<(Cell, i128)>> {
    let Node::Binary(Binary::Compare(comparison), left, right) = &condition.node else { return None };
    if condition.arity != Arity::One || left.kind == Kind::Text {
        return None;
    }
    let mut sides = [(left, *comparison, right), (right, comparison.mirrored(), left)];
    // A stated total follows its parts, rather than the other way round.
    sides.sort_by_key(|(side, ..)| side.name().is_none());
    sides.into_iter().find_map(|(side, comparison, other)| {
        let margin = match comparison {
            Comparison::Less => -1,
            Comparison::Greater | Comparison::NotEqual => 1,
            Comparison::Equal | Comparison::AtMost | Comparison::AtLeast => 0,
        };
        let lack = env.number(other).ok()?.checked_add(margin)?.checked_sub(env.number(side).ok()?)?;
        let (list, wanted) = match &side.node {
            Node::Reduce(Reduce::Sum, list) => (&**list, None),
            Node::Reduce(Reduce::Occurrences(wanted), list) => (&**list, Some(*wanted as i128)),
            _ => (&**side, None),
        };
        let (slot, values) =
            (list.name().filter(|&slot| !roles.of(slot).is_counter)?, env.values(list).ok()?);
        let count = if wanted.is_some() { values.texts().chars().len() } else { values.len() };
        let cells = origins.latest(slot, count).filter(|&cell| !edit.is_changed(cell));
        match wanted {
            None => share_out(edit, cells, lack),
            Some(wanted) => respell(edit, cells.collect(), wanted, lack),
        }
    })
}

fn share_out(edit: &Edit, cells: impl Iterator<Item = Cell>, mut lack: i128) -> Option<Vec<(Cell, i128)>> {
    let mut mends = Vec::new();
    for cell in cells {
        let value = edit.model.limits(cell).clamp(edit.value(cell).saturating_add(lack));
        lack -= value - edit.value(cell);
        mends.push((cell, value));
        if lack == 0 {
            return Some(mends);
        }
    }
    None
}

/// Trades the wanted character with the commonest other, which is the least likely to be counted too.
fn respell(edit: &Edit, cells: Vec<Cell>, wanted: i128, lack: i128) -> Option<Vec<(Cell, i128)>> {
    let mut others: Vec<i128> =
        cells.iter().map(|&cell| edit.value(cell)).filter(|&value| value != wanted).collect();
    others.sort_unstable();
    let commonest = others.chunk_by(i128::eq).rev().max_by_key(|run| run.len())?[0];
    let (old, new) = if lack > 0 { (commonest, wanted) } else { (wanted, commonest) };
    let needed = usize::try_from(lack.unsigned_abs()).ok()?;
    let places = cells.into_iter().filter(|&cell| edit.value(cell) == old).take(needed);
    Some(places.map(|cell| (cell, new)).collect::<Vec<_>>()).filter(|mends| mends.len() == needed)
}
