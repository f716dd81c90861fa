//! Passes that make several changes at once, to get out of a local minimum.

use std::iter::repeat_with;
use std::rc::Rc;

use crate::input::rng::Rng;
use crate::shrink::cached_oracle::Outcome;
use crate::shrink::cut::CutMode;
use crate::shrink::edit::Edit;
use crate::shrink::edit_model::{Cell, EditModel};
use crate::shrink::shrinker::Shrinker;
use crate::shrink::slot_roles::SlotRoles;
use crate::spec::Interval;

/// Random changes to a larger input are not worth their questions.
const MOST_CELLS: usize = 5000;
/// Cuts tried at each input of the walk, and changes tried in search of the next.
const CUTS_PER_STEP: usize = 12;
const CHANGES_PER_STEP: usize = 60;

/// Deletes one position and folds one of its values into one that stays.
pub fn delete_and_adjust(shrinker: &mut Shrinker) -> Outcome {
    let folds: [fn(i128, i128) -> i128; 7] = [
        i128::saturating_add,
        |kept, _| kept.saturating_sub(1),
        |kept, _| kept.saturating_add(1),
        |_, gone| gone,
        |kept, gone| kept ^ gone,
        i128::saturating_mul,
        i128::saturating_sub,
    ];
    let Some(editable) = Editable::of(shrinker) else { return Ok(()) };
    let (model, roles, cells) = (&*editable.model, &*editable.roles, &editable.cells);
    let axes = model.axes.iter().filter(|axis| axis.len > axis.least && axis.len <= MOST_CELLS);
    let cuts: Vec<_> = axes.flat_map(|axis| (0..axis.len).map(move |position| (axis, position))).collect();
    let edits = folds.iter().flat_map(|fold| {
        cuts.iter().flat_map(move |&(axis, position)| {
            let table = model.table(axis);
            cells.iter().map(move |&cell| {
                let own = table.iter().find(|first| first.slot == cell.slot).or(table.last());
                let gone = own.map_or(1, |first| model.value(first.plus(position)));
                let mut edit = Edit::of(model);
                edit.cut(roles, axis, &[position], CutMode::all_for(axis)[0])?;
                edit.set(cell, fold(edit.value(cell), gone));
                Some(edit)
            })
        })
    });
    shrinker.attempt(edits).map(drop)
}

/// Walks at random among failing inputs of the same length, and tries to cut each.
pub fn among_failures(shrinker: &mut Shrinker) -> Outcome {
    let (tokens, mut rng) = (shrinker.tokens(), Rng::new(shrinker.rng.bits()));
    shrinker.keep_if_smaller(|shrinker| {
        while let Some(editable) = Editable::of(shrinker).filter(Editable::can_be_cut) {
            let cuts = (0..CUTS_PER_STEP).map(|nth| {
                let edit = editable.cut(&mut rng)?;
                Some(editable.changed(edit, nth % 3, &mut rng))
            });
            shrinker.attempt(cuts)?;
            if shrinker.tokens() < tokens {
                break;
            }
            let editable = Editable::of(shrinker).unwrap_or(editable);
            let changes = (0..CHANGES_PER_STEP)
                .map(|nth| editable.changed(Edit::of(&editable.model), 1 + nth % 2, &mut rng));
            shrinker.accepting_any(|shrinker| shrinker.attempt(changes))?;
        }
        Ok(())
    })
}

/// Changes a few values at random, and keeps what is smaller.
pub fn random_changes(shrinker: &mut Shrinker) -> Outcome {
    let mut rng = Rng::new(shrinker.rng.bits());
    while let Some(editable) = Editable::of(shrinker) {
        shrinker.attempt(repeat_with(|| {
            editable.changed(Edit::of(&editable.model), 1 + rng.below(3), &mut rng)
        }))?;
    }
    Ok(())
}

struct Editable {
    model: Rc<EditModel>,
    roles: Rc<SlotRoles>,
    /// Those that can change without making the input longer or shorter.
    cells: Vec<Cell>,
}

impl Editable {
    fn of(shrinker: &Shrinker) -> Option<Self> {
        let (model, roles) = (shrinker.model(), Rc::clone(&shrinker.roles));
        let cells = model.cells_of(&roles.slots(|role| role.is_editable && !role.is_counter));
        (1..=MOST_CELLS).contains(&cells.len()).then_some(Self { model, roles, cells })
    }

    fn can_be_cut(&self) -> bool {
        self.model.axes.iter().any(|axis| axis.len > axis.least)
    }

    fn cut(&self, rng: &mut Rng) -> Option<Edit<'_>> {
        let axes: Vec<_> = self.model.axes.iter().filter(|axis| axis.len > axis.least).collect();
        let (mut edit, axis) = (Edit::of(&self.model), *axes.get(rng.below(axes.len()))?);
        let mut positions = vec![rng.below(axis.len)];
        positions
            .extend((rng.below(5) == 0).then(|| rng.below(axis.len)).filter(|&other| other != positions[0]));
        edit.cut(&self.roles, axis, &positions, rng.pick(CutMode::all_for(axis)))?;
        Some(edit)
    }

    fn changed<'c>(&self, mut edit: Edit<'c>, changes: usize, rng: &mut Rng) -> Edit<'c> {
        for _ in 0..changes {
            let cell = self.cells[rng.below(self.cells.len())];
            let sibling = Cell { at: rng.below(self.model.cells[cell.slot.0].len()), ..cell };
            let other = if rng.below(4) == 0 { self.cells[rng.below(self.cells.len())] } else { sibling };
            let (value, other_value, limits) = (edit.value(cell), edit.value(other), self.model.limits(cell));
            let step = rng.within(Interval::new(1, 2)) * if rng.below(2) == 0 { 1 } else { -1 };
            let new = match rng.below(12) {
                0 | 1 => value.saturating_add(step),
                2 => other_value,
                3 => other_value.saturating_add(step),
                4 => [limits.low, limits.high][rng.below(2)],
                5 => limits.origin().saturating_add(rng.within(Interval::new(-3, 9))),
                6 => rng.within(Interval::new(limits.low, limits.high)),
                7 => rng.within(Interval::new(limits.low, limits.high)) >> rng.below(64),
                8 => [value.saturating_mul(2), value / 2, value.saturating_neg(), value ^ other_value]
                    [rng.below(4)],
                9 => {
                    edit.set(other, value);
                    other_value
                }
                10 => {
                    let amount = rng.within(Interval::new(1, value.saturating_abs().max(1)));
                    edit.set(other, other_value.saturating_add(amount));
                    value.saturating_sub(amount)
                }
                _ => {
                    let new = limits.clamp(value.saturating_add(step));
                    self.cells
                        .iter()
                        .filter(|&&equal| self.model.value(equal) == value)
                        .for_each(|&equal| edit.set(equal, new));
                    new
                }
            };
            edit.set(cell, new);
        }
        edit
    }
}
