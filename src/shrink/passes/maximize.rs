//! Makes an input more extreme, so that less of it is enough for an overflow or a long route.

use std::rc::Rc;

use super::columns::push_in_chunks;
use super::extremes::{self, ColumnPattern, FOR_LETTERS, FOR_POSITIONS, FOR_QUANTITIES, Form};
use super::{delete, trim};
use crate::shrink::cached_oracle::Outcome;
use crate::shrink::edit::Edit;
use crate::shrink::edit_model::{Cell, EditModel};
use crate::shrink::shrinker::Shrinker;
use crate::spec::{Kind, Slot};

/// A failure that needs no more bytes than this is not one of size, which longer strings would help.
const LONG_TEXT: usize = 500;

/// Whole columns and graphs at a stroke.
pub fn whole_columns(shrinker: &mut Shrinker) -> Outcome {
    let (roles, spec) = (Rc::clone(&shrinker.roles), shrinker.spec);
    for form in Form::ALL {
        try_edit(shrinker, |model| extremes::reshaped(model, &roles, form))?;
    }
    try_edit(shrinker, |model| Some(extremes::widest(model, &roles)))?;
    let quantities = roles.slots(|role| role.is_quantity);
    let alone = roles.slots(|role| role.is_editable && !role.is_counter && !role.is_end);
    let together = (quantities.len() > 1).then_some(quantities);
    for slots in alone.into_iter().map(|slot| vec![slot]).chain(together) {
        let kinds: &[&[ColumnPattern]] = match roles.of(slots[0]) {
            role if role.is_quantity => &[&FOR_POSITIONS, &FOR_QUANTITIES],
            role if role.referent.is_some() => &[&FOR_POSITIONS],
            _ if spec.slot(slots[0]).kind == Kind::Text => &[&FOR_LETTERS],
            _ => &[],
        };
        for pattern in kinds.concat() {
            try_edit(shrinker, |model| Some(extremes::patterned(model, &slots, pattern)))?;
        }
    }
    if shrinker.model().axes.len() > 1 && shrinker.oracle.current.text.len() > LONG_TEXT {
        try_edit(shrinker, extremes::lengthened)?;
    }
    Ok(())
}

/// As many values as the failure allows, each as far as it allows.
pub fn single_values(shrinker: &mut Shrinker) -> Outcome {
    let questions = shrinker.oracle.share(10);
    for slot in shrinker.roles.slots(|role| role.is_quantity) {
        and_delete(shrinker, |shrinker| {
            shrinker.within(questions, |shrinker| push_in_chunks(shrinker, slot, far_end))
        })?;
        and_delete(shrinker, |shrinker| {
            shrinker.within(2 * questions, |shrinker| raise_each(shrinker, slot))
        })?;
    }
    Ok(())
}

fn try_edit(shrinker: &mut Shrinker, edit: impl FnOnce(&EditModel) -> Option<Edit>) -> Outcome {
    and_delete(shrinker, |shrinker| {
        let model = shrinker.model();
        shrinker.attempt([edit(&model)]).map(drop)
    })
}

fn and_delete(shrinker: &mut Shrinker, change: impl FnOnce(&mut Shrinker) -> Outcome) -> Outcome {
    if shrinker.model().axes.iter().all(|axis| axis.len <= axis.least) {
        return Ok(());
    }
    let start = shrinker.bookmark();
    shrinker.keep_if_smaller(|shrinker| {
        shrinker.accepting_any(change)?;
        if shrinker.oracle.current.text != start.measured.text {
            delete::roughly(shrinker)?;
        }
        let is_worth_more = shrinker.tokens() < start.measured.tokens && !shrinker.oracle.is_large();
        if is_worth_more { trim(shrinker) } else { Ok(()) }
    })
}

fn far_end(model: &EditModel, cell: Cell) -> i128 {
    let limits = model.limits(cell);
    if model.value(cell) < 0 { limits.low } else { limits.high }
}

/// The smallest first, since each may make room for the next.
fn raise_each(shrinker: &mut Shrinker, slot: Slot) -> Outcome {
    let model = shrinker.model();
    let mut cells = model.cells_of(&[slot]);
    cells.sort_by_key(|&cell| model.value(cell).unsigned_abs());
    for cell in cells {
        let model = shrinker.model();
        if model.has(cell) {
            let room = far_end(&model, cell).saturating_sub(model.value(cell));
            let raised =
                |amount: i128| Edit::changing(&model, &[cell], |_, value| value + amount * room.signum());
            shrinker.bisect_amount(room.saturating_abs(), raised)?;
        }
    }
    Ok(())
}
