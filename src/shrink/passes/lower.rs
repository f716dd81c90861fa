//! Passes that bring single values, equal values and pairs of values nearer to zero.

use crate::shrink::cached_oracle::Outcome;
use crate::shrink::edit::Edit;
use crate::shrink::edit_model::{Cell, EditModel};
use crate::shrink::shrinker::Shrinker;
use crate::shrink::simpler_numbers::simpler_values;
use crate::spec::Role;

/// With no more cells than this, every pair of them is tried.
const FEW_CELLS: usize = 14;

pub fn each_value(shrinker: &mut Shrinker) -> Outcome {
    let (model, mut slots) = (shrinker.model(), shrinker.roles.slots(|role| role.is_editable));
    // A lone parameter matters more than one element among many.
    slots.sort_by_key(|slot| model.cells[slot.0].len());
    let cells = model.cells_of(&slots).into_iter().filter(|&cell| !model.is_plain(cell));
    cells.into_iter().try_for_each(|cell| lower(shrinker, &[cell]))
}

/// All the cells with one value, and then those of each column by themselves.
pub fn equal_values(shrinker: &mut Shrinker) -> Outcome {
    let model = shrinker.model();
    let mut cells = editable(shrinker, &model);
    cells.retain(|&cell| !model.is_plain(cell));
    cells.sort_by_key(|&cell| model.value(cell));
    let mut groups: Vec<&[Cell]> =
        cells.chunk_by(|&one, &other| model.value(one) == model.value(other)).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    for group in groups.into_iter().filter(|group| group.len() > 1) {
        lower(shrinker, group)?;
        let parts = group.chunk_by(|one, other| one.slot == other.slot);
        parts
            .filter(|part| (2..group.len()).contains(&part.len()))
            .try_for_each(|part| lower(shrinker, part))?;
    }
    Ok(())
}

fn editable(shrinker: &Shrinker, model: &EditModel) -> Vec<Cell> {
    model.cells_of(&shrinker.roles.slots(|role| role.is_editable && !role.is_counter))
}

/// Gives the cells one value, as near to zero as it can find.
fn lower(shrinker: &mut Shrinker, cells: &[Cell]) -> Outcome {
    let mut last = None;
    loop {
        let model = shrinker.model();
        if !cells.iter().all(|&cell| model.has(cell)) {
            return Ok(());
        }
        let (value, limits) = (model.value(cells[0]), model.limits(cells[0]));
        if last.replace(value) == Some(value) {
            return Ok(());
        }
        let set = |value: i128| Edit::changing(&model, cells, |_, _| value);
        let mut simpler = simpler_values(value, limits.low..=limits.high);
        if shrinker.roles.of(cells[0].slot).is_counter {
            simpler.truncate(3);
        }
        // Another line of a `one of` may be shorter, wherever it stands among them.
        if shrinker.spec.slot(cells[0].slot).role == Role::Choice {
            simpler = (limits.low..=limits.high).collect();
        }
        if shrinker.attempt(simpler.into_iter().map(set))?.is_none() {
            let distance = value.saturating_sub(limits.origin());
            return shrinker
                .bisect_amount(distance.saturating_abs(), |amount| set(value - amount * distance.signum()));
        }
    }
}

/// Lowers two values by the same amount, moves an amount from one to the other, or exchanges them.
pub fn pairs(shrinker: &mut Shrinker) -> Outcome {
    let model = shrinker.model();
    let mut cells = editable(shrinker, &model);
    cells.sort_by_key(|cell| (cell.at, cell.slot));
    let gaps = 1..if cells.len() <= FEW_CELLS { cells.len() } else { 4 };
    for pair in gaps.flat_map(|gap| cells.iter().zip(&cells[gap..])).map(|(&first, &second)| [first, second])
    {
        for step in [exchange, lower_both, move_amount] {
            let model = shrinker.model();
            if pair.iter().all(|&cell| model.has(cell)) && !pair.iter().all(|&cell| model.is_plain(cell)) {
                step(shrinker, &model, pair)?;
            }
        }
    }
    Ok(())
}

fn distance(model: &EditModel, cell: Cell) -> i128 {
    model.value(cell).saturating_sub(model.limits(cell).origin())
}

fn exchange(shrinker: &mut Shrinker, model: &EditModel, pair: [Cell; 2]) -> Outcome {
    let values = pair.map(|cell| model.value(cell));
    let exchanged = Edit::changing(model, &pair, |nth, _| values[1 - nth]);
    // A step of Euclid's algorithm keeps the common divisor, and runs a recurrence backwards.
    let [first, second] = values;
    let rest = first.saturating_sub(second).saturating_abs();
    let stepped = if first <= second { [rest, first] } else { [second, rest] };
    let stepped = (first.min(second) > 9).then(|| Edit::changing(model, &pair, |nth, _| stepped[nth]));
    if shrinker.attempt([Some(exchanged), stepped])? == Some(1) {
        let model = shrinker.model();
        if pair.iter().all(|&cell| model.has(cell)) && rest.min(first.min(second)) > first.max(second) / 4 {
            return exchange(shrinker, &model, pair);
        }
    }
    Ok(())
}

fn lower_both(shrinker: &mut Shrinker, model: &EditModel, pair: [Cell; 2]) -> Outcome {
    let distances = pair.map(|cell| distance(model, cell));
    let most = distances[0].saturating_abs().min(distances[1].saturating_abs());
    shrinker.bisect_amount(most, |amount| {
        Edit::changing(model, &pair, |nth, value| value - amount * distances[nth].signum())
    })
}

fn move_amount(shrinker: &mut Shrinker, model: &EditModel, pair: [Cell; 2]) -> Outcome {
    let (surplus, limits, taker) = (distance(model, pair[0]), model.limits(pair[1]), model.value(pair[1]));
    let most = limits.clamp(taker.saturating_add(surplus)).saturating_sub(taker).saturating_abs();
    let signs = [-surplus.signum(), surplus.signum()];
    shrinker
        .bisect_amount(most, |amount| Edit::changing(model, &pair, |nth, value| value + amount * signs[nth]))
}
