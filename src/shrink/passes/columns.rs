//! Passes that change many values at once.

use std::ops::Range;

use crate::shrink::cached_oracle::Outcome;
use crate::shrink::delete_chunks::{Items, delete_chunks};
use crate::shrink::edit::Edit;
use crate::shrink::edit_model::{Cell, EditModel};
use crate::shrink::shrinker::Shrinker;
use crate::spec::{Slot, gcd};

/// Gives whole stretches of a column their plainest value.
pub fn flatten(shrinker: &mut Shrinker) -> Outcome {
    let slots = shrinker.roles.slots(|role| role.is_editable && !role.is_counter && role.may_repeat);
    // Each column has its chance at the whole before any spends the allowance on parts.
    for &slot in &slots {
        let model = shrinker.model();
        let cells = model.cells_of(&[slot]);
        if cells.iter().any(|&cell| !model.is_plain(cell)) {
            shrinker.attempt([Edit::changing(&model, &cells, |_, _| 0)])?;
        }
    }
    slots
        .into_iter()
        .try_for_each(|slot| push_in_chunks(shrinker, slot, |model, cell| model.limits(cell).origin()))
}

/// Moves as many of the slot's cells as can be to their `goal`.
pub fn push_in_chunks(shrinker: &mut Shrinker, slot: Slot, goal: fn(&EditModel, Cell) -> i128) -> Outcome {
    let model = shrinker.model();
    let cells = model.cells_of(&[slot]).into_iter().filter(|&cell| model.value(cell) != goal(&model, cell));
    delete_chunks(&mut CellsToMove { shrinker, cells: cells.collect(), goal })
}

struct CellsToMove<'s, 'a> {
    shrinker: &'s mut Shrinker<'a>,
    cells: Vec<Cell>,
    goal: fn(&EditModel, Cell) -> i128,
}

impl Items for CellsToMove<'_, '_> {
    fn len(&mut self) -> usize {
        self.cells.len()
    }

    fn patience(&self) -> usize {
        self.shrinker.oracle.share(60).max(2)
    }

    fn attempt(&mut self, chunks: &[Range<usize>]) -> Outcome<Option<usize>> {
        let model = self.shrinker.model();
        let taken = self.shrinker.attempt(chunks.iter().map(|chunk| {
            let cells =
                self.cells.get(chunk.clone()).filter(|cells| cells.iter().all(|&cell| model.has(cell)))?;
            Some(Edit::changing(&model, cells, |nth, _| (self.goal)(&model, cells[nth])))
        }))?;
        Ok(taken.inspect(|&taken| drop(self.cells.drain(chunks[taken].clone()))))
    }
}

/// Makes values small while they keep their order, their ratios, their differences or their low bits.
pub fn compress(shrinker: &mut Shrinker) -> Outcome {
    let alone = shrinker.roles.slots(|role| role.is_editable && !role.is_counter);
    let together =
        [shrinker.roles.slots(|role| role.is_quantity), shrinker.roles.slots(|role| role.referent.is_some())];
    let groups =
        together.into_iter().filter(|slots| slots.len() > 1).chain(alone.into_iter().map(|slot| vec![slot]));
    let groups: Vec<Vec<Slot>> = groups.collect();
    for step in [rank, scale, shift, clear_bits] {
        for slots in &groups {
            let model = shrinker.model();
            let cells = model.cells_of(slots);
            if cells.len() > 1 && cells.iter().any(|&cell| !model.is_plain(cell)) {
                step(shrinker, &model, &cells)?;
            }
        }
    }
    Ok(())
}

fn rank(shrinker: &mut Shrinker, model: &EditModel, cells: &[Cell]) -> Outcome {
    let mut values: Vec<i128> = cells.iter().map(|&cell| model.value(cell)).collect();
    values.sort_unstable();
    values.dedup();
    let rank = |value: i128| values.partition_point(|&other| other < value) as i128;
    let (plainest, zero) = (model.limits(cells[0]).origin(), rank(0));
    let upwards = |value| plainest.saturating_add(rank(value));
    let keeping_sign =
        |value: i128| rank(value) - zero + i128::from(value > 0 && values.binary_search(&0).is_err());
    let keeping_parity = |value: i128| plainest.saturating_add(2 * rank(value) + ((value ^ plainest) & 1));
    let changes: [&dyn Fn(i128) -> i128; 3] = [&upwards, &keeping_sign, &keeping_parity];
    shrinker
        .attempt(changes.iter().map(|change| Edit::changing(model, cells, |_, value| change(value))))
        .map(drop)
}

fn scale(shrinker: &mut Shrinker, model: &EditModel, cells: &[Cell]) -> Outcome {
    if !shrinker.roles.of(cells[0].slot).is_quantity {
        return Ok(());
    }
    let sizes = cells.iter().map(|&cell| model.value(cell).unsigned_abs());
    let (largest, common) = (sizes.clone().max().unwrap_or(0), sizes.fold(0, gcd) as i128);
    let bits = (1..=largest.checked_ilog2().unwrap_or(0)).rev().filter(|&bits| bits < 4 || bits % 3 == 0);
    let divisors =
        [common].into_iter().filter(|&common| common > 1).chain(bits.map(|bits| 1 << bits.min(126)));
    let moduli = [2, 10, 12, 256, 1000].into_iter().filter(|&modulus| modulus as u128 <= largest);
    let remainders = moduli.map(|modulus| Edit::changing(model, cells, |_, value| value % modulus));
    let quotients = divisors.map(|divisor| Edit::changing(model, cells, move |_, value| value / divisor));
    shrinker.attempt(remainders.chain(quotients)).map(drop)
}

fn shift(shrinker: &mut Shrinker, model: &EditModel, cells: &[Cell]) -> Outcome {
    let values = cells.iter().map(|&cell| model.value(cell));
    let (least, most) = (values.clone().min().unwrap_or(0), values.clone().max().unwrap_or(0));
    let plainest = model.limits(cells[0]).origin();
    let moved = |amount: i128| Edit::changing(model, cells, |_, value| value.saturating_sub(amount));
    if least > plainest {
        return shrinker.bisect_amount(least - plainest, moved);
    }
    if most < plainest {
        return shrinker.bisect_amount(plainest.saturating_sub(most), |amount| moved(-amount));
    }
    let mirrored = Edit::changing(model, cells, |_, value| value.saturating_neg());
    let origins = [least].into_iter().chain(values.take(3)).filter(|_| least < 0);
    shrinker.attempt(origins.map(moved).chain((least < 0).then_some(mirrored))).map(drop)
}

/// Keeps what a failure needs of an exclusive or.
fn clear_bits(shrinker: &mut Shrinker, model: &EditModel, cells: &[Cell]) -> Outcome {
    let used = cells.iter().fold(0, |used, &cell| used | model.value(cell));
    if !shrinker.roles.of(cells[0].slot).is_quantity || used < 16 {
        return Ok(());
    }
    let mut cleared = 0;
    for bit in (0..=used.ilog2()).rev().map(|bit| 1 << bit).filter(|bit| used & bit != 0) {
        if shrinker.attempt([Edit::changing(model, cells, |_, value| value & !(cleared | bit))])?.is_some() {
            cleared |= bit;
        } else if cleared == 0 && used / bit >= 8 {
            break;
        }
    }
    Ok(())
}
