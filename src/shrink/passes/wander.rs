//! Passes that make several changes at once, to get out of a local minimum.

use std::iter::repeat_with;
use std::rc::Rc;

use crate::shrink::chart::{Cell, Chart};
use crate::shrink::cut::Manner;
use crate::shrink::edit::Edit;
use crate::shrink::inquiry::Outcome;
use crate::shrink::layout::Layout;
use crate::shrink::shrinker::{Rng, Shrinker};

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
    let Some(ground) = Ground::of(shrinker) else { return Ok(()) };
    let (chart, layout, cells) = (&*ground.chart, &*ground.layout, &ground.cells);
    let axes = chart.axes.iter().filter(|axis| axis.len > axis.least && axis.len <= MOST_CELLS);
    let cuts: Vec<_> = axes.flat_map(|axis| (0..axis.len).map(move |position| (axis, position))).collect();
    let edits = folds.iter().flat_map(|fold| {
        cuts.iter().flat_map(move |&(axis, position)| {
            let table = chart.table(axis);
            cells.iter().map(move |&cell| {
                let own = table.iter().find(|first| first.slot == cell.slot).or(table.last());
                let gone = own.map_or(1, |first| chart.value(first.plus(position)));
                let mut edit = Edit::of(chart);
                edit.cut(layout, axis, &[position], Manner::all_for(axis)[0])?;
                edit.set(cell, fold(edit.value(cell), gone));
                Some(edit)
            })
        })
    });
    shrinker.attempt(edits).map(drop)
}

/// Walks at random among failing inputs of the same length, and tries to cut each.
pub fn among_failures(shrinker: &mut Shrinker) -> Outcome {
    let (tokens, mut rng) = (shrinker.tokens(), shrinker.rng.fork());
    shrinker.detour(|shrinker| {
        while let Some(ground) = Ground::of(shrinker).filter(Ground::can_be_cut) {
            let cuts = (0..CUTS_PER_STEP).map(|nth| {
                let edit = ground.cut(&mut rng)?;
                Some(ground.changed(edit, nth % 3, &mut rng))
            });
            shrinker.attempt(cuts)?;
            if shrinker.tokens() < tokens {
                break;
            }
            let ground = Ground::of(shrinker).unwrap_or(ground);
            let changes = (0..CHANGES_PER_STEP)
                .map(|nth| ground.changed(Edit::of(&ground.chart), 1 + nth % 2, &mut rng));
            shrinker.freely(|shrinker| shrinker.attempt(changes))?;
        }
        Ok(())
    })
}

/// Changes a few values at random, and keeps what is smaller.
pub fn downhill(shrinker: &mut Shrinker) -> Outcome {
    let mut rng = shrinker.rng.fork();
    while let Some(ground) = Ground::of(shrinker) {
        shrinker
            .attempt(repeat_with(|| ground.changed(Edit::of(&ground.chart), 1 + rng.below(3), &mut rng)))?;
    }
    Ok(())
}

struct Ground {
    chart: Rc<Chart>,
    layout: Rc<Layout>,
    /// Those that can change without making the input longer or shorter.
    cells: Vec<Cell>,
}

impl Ground {
    fn of(shrinker: &Shrinker) -> Option<Self> {
        let (chart, layout) = (shrinker.chart(), Rc::clone(&shrinker.layout));
        let cells = chart.cells_of(&layout.slots(|purpose| purpose.is_editable && !purpose.is_counter));
        (1..=MOST_CELLS).contains(&cells.len()).then_some(Self { chart, layout, cells })
    }

    fn can_be_cut(&self) -> bool {
        self.chart.axes.iter().any(|axis| axis.len > axis.least)
    }

    fn cut(&self, rng: &mut Rng) -> Option<Edit<'_>> {
        let axes: Vec<_> = self.chart.axes.iter().filter(|axis| axis.len > axis.least).collect();
        let (mut edit, axis) = (Edit::of(&self.chart), *rng.pick(&axes)?);
        let mut positions = vec![rng.below(axis.len)];
        positions
            .extend((rng.below(5) == 0).then(|| rng.below(axis.len)).filter(|&other| other != positions[0]));
        edit.cut(&self.layout, axis, &positions, *rng.pick(Manner::all_for(axis))?)?;
        Some(edit)
    }

    fn changed<'c>(&self, mut edit: Edit<'c>, changes: usize, rng: &mut Rng) -> Edit<'c> {
        for _ in 0..changes {
            let cell = self.cells[rng.below(self.cells.len())];
            let sibling = Cell { at: rng.below(self.chart.cells[cell.slot.0].len()), ..cell };
            let other = if rng.below(4) == 0 { self.cells[rng.below(self.cells.len())] } else { sibling };
            let (value, other_value, limits) = (edit.value(cell), edit.value(other), self.chart.limits(cell));
            let step = rng.between(1, 2) * if rng.below(2) == 0 { 1 } else { -1 };
            let new = match rng.below(12) {
                0 | 1 => value.saturating_add(step),
                2 => other_value,
                3 => other_value.saturating_add(step),
                4 => [limits.low, limits.high][rng.below(2)],
                5 => limits.plainest().saturating_add(rng.between(-3, 9)),
                6 => rng.between(limits.low, limits.high),
                7 => rng.between(limits.low, limits.high) >> rng.below(64),
                8 => [value.saturating_mul(2), value / 2, value.saturating_neg(), value ^ other_value]
                    [rng.below(4)],
                9 => {
                    edit.set(other, value);
                    other_value
                }
                10 => {
                    let amount = rng.between(1, value.saturating_abs().max(1));
                    edit.set(other, other_value.saturating_add(amount));
                    value.saturating_sub(amount)
                }
                _ => {
                    let new = limits.clamp(value.saturating_add(step));
                    self.cells
                        .iter()
                        .filter(|&&equal| self.chart.value(equal) == value)
                        .for_each(|&equal| edit.set(equal, new));
                    new
                }
            };
            edit.set(cell, new);
        }
        edit
    }
}
