//! Makes an input more extreme, so that less of it is enough for an overflow or a long route.

use std::rc::Rc;

use super::columns::push_in_chunks;
use super::patterns::{self, FOR_LETTERS, FOR_POSITIONS, FOR_QUANTITIES, Form, Pattern};
use super::{delete, trim};
use crate::shrink::chart::{Cell, Chart};
use crate::shrink::edit::Edit;
use crate::shrink::inquiry::Outcome;
use crate::shrink::shrinker::Shrinker;
use crate::spec::{Kind, Slot};

/// A failure that needs no more bytes than this is not one of size, which longer strings would help.
const LONG_TEXT: usize = 500;

/// Whole columns and graphs at a stroke.
pub fn wholesale(shrinker: &mut Shrinker) -> Outcome {
    let (layout, spec) = (Rc::clone(&shrinker.layout), shrinker.spec);
    for form in Form::ALL {
        try_edit(shrinker, |chart| patterns::reshaped(chart, &layout, form))?;
    }
    try_edit(shrinker, |chart| Some(patterns::widest(chart, &layout)))?;
    let quantities = layout.slots(|purpose| purpose.is_quantity);
    let alone = layout.slots(|purpose| purpose.is_editable && !purpose.is_counter && !purpose.is_end);
    let together = (quantities.len() > 1).then_some(quantities);
    for slots in alone.into_iter().map(|slot| vec![slot]).chain(together) {
        let kinds: &[&[Pattern]] = match layout.of(slots[0]) {
            purpose if purpose.is_quantity => &[&FOR_POSITIONS, &FOR_QUANTITIES],
            purpose if purpose.referent.is_some() => &[&FOR_POSITIONS],
            _ if spec.slot(slots[0]).kind == Kind::Text => &[&FOR_LETTERS],
            _ => &[],
        };
        for pattern in kinds.concat() {
            try_edit(shrinker, |chart| Some(patterns::patterned(chart, &slots, pattern)))?;
        }
    }
    if shrinker.chart().axes.len() > 1 && shrinker.inquiry.current.text.len() > LONG_TEXT {
        try_edit(shrinker, patterns::lengthened)?;
    }
    Ok(())
}

/// As many values as the failure allows, each as far as it allows.
pub fn piecemeal(shrinker: &mut Shrinker) -> Outcome {
    let questions = shrinker.inquiry.share(10);
    for slot in shrinker.layout.slots(|purpose| purpose.is_quantity) {
        and_delete(shrinker, |shrinker| {
            shrinker.within(questions, |shrinker| push_in_chunks(shrinker, slot, far_end))
        })?;
        and_delete(shrinker, |shrinker| {
            shrinker.within(2 * questions, |shrinker| raise_each(shrinker, slot))
        })?;
    }
    Ok(())
}

fn try_edit(shrinker: &mut Shrinker, edit: impl FnOnce(&Chart) -> Option<Edit>) -> Outcome {
    and_delete(shrinker, |shrinker| {
        let chart = shrinker.chart();
        shrinker.attempt([edit(&chart)]).map(drop)
    })
}

fn and_delete(shrinker: &mut Shrinker, change: impl FnOnce(&mut Shrinker) -> Outcome) -> Outcome {
    if shrinker.chart().axes.iter().all(|axis| axis.len <= axis.least) {
        return Ok(());
    }
    let start = shrinker.bookmark();
    shrinker.detour(|shrinker| {
        shrinker.freely(change)?;
        if shrinker.inquiry.current.text != start.measured.text {
            delete::briefly(shrinker)?;
        }
        let is_worth_more = shrinker.tokens() < start.measured.tokens && !shrinker.inquiry.is_large();
        if is_worth_more { trim(shrinker) } else { Ok(()) }
    })
}

fn far_end(chart: &Chart, cell: Cell) -> i128 {
    let limits = chart.limits(cell);
    if chart.value(cell) < 0 { limits.low } else { limits.high }
}

/// The smallest first, since each may make room for the next.
fn raise_each(shrinker: &mut Shrinker, slot: Slot) -> Outcome {
    let chart = shrinker.chart();
    let mut cells = chart.cells_of(&[slot]);
    cells.sort_by_key(|&cell| chart.value(cell).unsigned_abs());
    for cell in cells {
        let chart = shrinker.chart();
        if chart.has(cell) {
            let room = far_end(&chart, cell).saturating_sub(chart.value(cell));
            let raised =
                |amount: i128| Edit::changing(&chart, &[cell], |_, value| value + amount * room.signum());
            shrinker.stretch(room.saturating_abs(), raised)?;
        }
    }
    Ok(())
}
