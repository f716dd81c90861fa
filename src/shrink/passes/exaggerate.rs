//! Makes values more extreme, so that fewer of them are enough for an overflow or a long route.

use super::columns::push_in_chunks;
use super::{delete, trim};
use crate::shrink::chart::{Cell, Chart, Limits};
use crate::shrink::edit::Edit;
use crate::shrink::inquiry::Outcome;
use crate::shrink::shrinker::Shrinker;
use crate::spec::Slot;

/// A new value from the cell's limits, its place in the column and its value.
type Pattern = fn(Limits, usize, i128) -> i128;

const PATTERNS: [Pattern; 8] = [
    |limits, _, _| limits.high,
    |limits, _, _| limits.low,
    |limits, nth, _| if nth % 2 == 0 { limits.low } else { limits.high },
    |limits, _, value| if value <= limits.low / 2 + limits.high / 2 { limits.low } else { limits.high },
    |limits, nth, _| limits.high.saturating_sub(nth as i128),
    |limits, nth, _| limits.low.saturating_add(nth as i128),
    |_, nth, _| 1 << nth.min(126),
    |_, _, value| value.saturating_mul(2),
];

pub fn columns(shrinker: &mut Shrinker) -> Outcome {
    let slots = shrinker.layout.slots(|purpose| purpose.is_quantity);
    let together = (slots.len() > 1).then(|| slots.clone());
    for group in slots.iter().map(|&slot| vec![slot]).chain(together) {
        for pattern in PATTERNS {
            and_delete(shrinker, |shrinker| {
                let chart = shrinker.chart();
                let cells = chart.cells_of(&group);
                let change = |nth: usize, value| pattern(chart.limits(cells[nth]), cells[nth].at, value);
                shrinker.attempt([Edit::changing(&chart, &cells, change)]).map(drop)
            })?;
        }
    }
    for slot in slots {
        let questions = shrinker.inquiry.share(10);
        and_delete(shrinker, |shrinker| {
            shrinker.within(questions, |shrinker| push_in_chunks(shrinker, slot, far_end))
        })?;
        and_delete(shrinker, |shrinker| {
            shrinker.within(2 * questions, |shrinker| raise_each(shrinker, slot))
        })?;
    }
    Ok(())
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
        if shrinker.tokens() < start.measured.tokens { trim(shrinker) } else { Ok(()) }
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
