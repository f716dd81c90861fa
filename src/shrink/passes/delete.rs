//! Passes that cut positions out of axes: tests, elements, rows, columns, vertices and characters.

use std::cmp::Reverse;
use std::ops::Range;
use std::rc::Rc;

use super::orderings::Ordering;
use crate::shrink::chart::{Axis, Cell, Chart};
use crate::shrink::cut::Manner;
use crate::shrink::edit::Edit;
use crate::shrink::inquiry::Outcome;
use crate::shrink::shrinker::Shrinker;
use crate::shrink::sweep::{Items, sweep, sweep_down_to};

/// More axes than this are not cut in step.
const MOST_IN_STEP: usize = 100;
/// With no more positions than this, every pair of them is tried.
const FEW_POSITIONS: usize = 12;
const ROUGH_PARTS: usize = 16;

pub fn rounds_and_elements(shrinker: &mut Shrinker) -> Outcome {
    for_each_axis(shrinker, |chart, axis| !chart.is_text(axis), in_every_manner)
}

pub fn characters(shrinker: &mut Shrinker) -> Outcome {
    for_each_axis(shrinker, Chart::is_text, |shrinker, name, manners| {
        let (manner, ordering) = (manners[0], Ordering::Brackets);
        in_every_manner(shrinker, name, manners)?;
        sweep(&mut Positions { shrinker, names: &[name], manner, ordering })?;
        in_pairs(shrinker, name, manners)
    })
}

/// The quickest way to see whether there is room. A large input is cut only roughly.
pub fn briefly(shrinker: &mut Shrinker) -> Outcome {
    let work = |shrinker: &mut Shrinker, name, manners: &[Manner]| {
        without_unused(shrinker, name)?;
        let mut manners = manners.iter().filter(|&&manner| manner != Manner::Purge);
        manners.try_for_each(|&manner| {
            let parts = if shrinker.inquiry.is_large() { ROUGH_PARTS } else { usize::MAX };
            sweep_down_to(
                &mut Positions { shrinker, names: &[name], manner, ordering: Ordering::Text },
                parts,
            )
        })
    };
    for_each_axis(shrinker, |_, _| true, work)
}

/// Takes chunks by value, by subtree or by cycle, which may lie anywhere in the text.
pub fn by_structure(shrinker: &mut Shrinker) -> Outcome {
    for_each_axis(
        shrinker,
        |chart, axis| axis.len > 3 && !chart.is_text(axis),
        |shrinker, name, manners| {
            for ordering in [Ordering::Connection, Ordering::Degree, Ordering::Value] {
                sweep(&mut Positions { shrinker, names: &[name], manner: manners[0], ordering })?;
            }
            in_pairs(shrinker, name, manners)
        },
    )
}

/// Keeps totals, where deleting alone would lose what the failure needs.
pub fn by_merging(shrinker: &mut Shrinker) -> Outcome {
    let layout = Rc::clone(&shrinker.layout);
    let has_quantities =
        |chart: &Chart, axis: &Axis| chart.table(axis).iter().any(|first| layout.of(first.slot).is_quantity);
    for_each_axis(shrinker, has_quantities, |shrinker, name, _| {
        [Ordering::Text, Ordering::Value].into_iter().try_for_each(|ordering| {
            sweep(&mut Positions { shrinker, names: &[name], manner: Manner::Merge, ordering })
        })
    })
}

/// Cuts the same positions from several axes, for a failure that needs them to stay alike.
pub fn in_step(shrinker: &mut Shrinker) -> Outcome {
    let chart = shrinker.chart();
    let axes: Vec<&Axis> = chart.axes.iter().filter(|axis| axis.len > axis.least).collect();
    if axes.len() > MOST_IN_STEP {
        return Ok(());
    }
    let names = |wanted: &dyn Fn(&Axis) -> bool| {
        axes.iter().filter(|axis| wanted(axis)).map(|axis| axis.name).collect()
    };
    let of_a_slot = axes.iter().map(|one| names(&|other| other.name.slot == one.name.slot));
    let of_a_depth =
        axes.iter().map(|one| names(&|other| other.depth == one.depth && other.graphs.is_empty()));
    let mut groups: Vec<Vec<Cell>> =
        of_a_slot.chain(of_a_depth).filter(|group: &Vec<_>| group.len() > 1).collect();
    groups.sort();
    groups.dedup();
    groups.iter().try_for_each(|names| {
        sweep(&mut Positions { shrinker, names, manner: Manner::Contract, ordering: Ordering::Text })
    })
}

/// Those that hold tokens first, since cutting the others only takes away slack; then the outermost, and of
/// those the longest. It gives up after many in a row that yield nothing.
fn for_each_axis(
    shrinker: &mut Shrinker,
    is_wanted: impl Fn(&Chart, &Axis) -> bool,
    work: impl Fn(&mut Shrinker, Cell, &[Manner]) -> Outcome,
) -> Outcome {
    let (mut done, mut in_vain) = (std::collections::HashSet::new(), 0);
    while in_vain < shrinker.inquiry.share(100).max(4) {
        let (chart, before) = (shrinker.chart(), Rc::clone(&shrinker.inquiry.current));
        let open = chart.axes.iter().filter(|axis| axis.len > axis.least && !done.contains(&axis.name));
        let holds_no_token = |axis: &Axis| axis.members.is_empty() || chart.is_text(axis);
        let rank = |axis: &&Axis| (holds_no_token(axis), axis.depth, Reverse(axis.len));
        let next = open.filter(|axis| is_wanted(&chart, axis)).min_by_key(rank);
        let Some(axis) = next else { break };
        done.insert(axis.name);
        work(shrinker, axis.name, Manner::all_for(axis))?;
        in_vain = if Rc::ptr_eq(&before, &shrinker.inquiry.current) { in_vain + 1 } else { 0 };
    }
    Ok(())
}

fn in_every_manner(shrinker: &mut Shrinker, name: Cell, manners: &[Manner]) -> Outcome {
    without_unused(shrinker, name)?;
    manners.iter().try_for_each(|&manner| {
        sweep(&mut Positions { shrinker, names: &[name], manner, ordering: Ordering::Text })
    })
}

/// Cuts at one stroke all the positions that nothing refers to, but for the first and the last.
fn without_unused(shrinker: &mut Shrinker, name: Cell) -> Outcome {
    let chart = shrinker.chart();
    let Some(axis) = chart.axis(name).filter(|axis| !axis.references.is_empty()) else { return Ok(()) };
    let mut is_used = vec![false; axis.len];
    for position in axis.referring().filter_map(|(cell, base)| axis.position(chart.value(cell), base)) {
        is_used[position] = true;
    }
    let unused: Vec<usize> = (1..axis.len.saturating_sub(1)).filter(|&position| !is_used[position]).collect();
    let mut edit = Edit::of(&chart);
    let edit = edit.cut(&shrinker.layout, axis, &unused, Manner::Contract).map(|()| edit);
    shrinker.attempt(edit.filter(|_| !unused.is_empty())).map(drop)
}

/// Two positions that only go together: a bracket and its match, an insertion and its removal.
fn in_pairs(shrinker: &mut Shrinker, name: Cell, manners: &[Manner]) -> Outcome {
    for _ in 0..=shrinker.inquiry.share(100) {
        let (chart, layout) = (shrinker.chart(), Rc::clone(&shrinker.layout));
        let Some(axis) = chart.axis(name).filter(|axis| axis.len > 2) else { return Ok(()) };
        let gaps = 1..if axis.len <= FEW_POSITIONS { axis.len } else { 2 };
        let near = gaps.flat_map(|gap| (gap..axis.len).map(move |second| [second - gap, second]));
        let mirrored = (0..axis.len / 2).take(2).map(|first| [first, axis.len - 1 - first]);
        let pairs = mirrored.chain(near).take(shrinker.inquiry.share(20).max(1));
        let edits = pairs.map(|pair| {
            let mut edit = Edit::of(&chart);
            edit.cut(&layout, axis, &pair, manners[0]).map(|()| edit)
        });
        if shrinker.attempt(edits)?.is_none() {
            break;
        }
    }
    Ok(())
}

struct Positions<'s, 'a> {
    shrinker: &'s mut Shrinker<'a>,
    names: &'s [Cell],
    manner: Manner,
    ordering: Ordering,
}

impl Items for Positions<'_, '_> {
    fn len(&mut self) -> usize {
        let chart = self.shrinker.chart();
        let len = |&name| {
            chart.axis(name).filter(|axis| self.ordering.suits(&chart, axis)).map_or(0, |axis| axis.len)
        };
        self.names.iter().map(len).min().unwrap_or(0)
    }

    fn patience(&self) -> usize {
        let parts = if self.ordering == Ordering::Text && self.manner != Manner::Merge { 20 } else { 60 };
        self.shrinker.inquiry.share(parts).max(2)
    }

    fn attempt(&mut self, chunks: &[Range<usize>]) -> Outcome<Option<usize>> {
        let (chart, layout) = (self.shrinker.chart(), Rc::clone(&self.shrinker.layout));
        let axes = self.names.iter().filter_map(|&name| chart.axis(name));
        let axes: Vec<_> = axes.map(|axis| (axis, self.ordering.positions(&chart, axis))).collect();
        self.shrinker.attempt(chunks.iter().map(|chunk| {
            let mut edit = Edit::of(&chart);
            for (axis, positions) in &axes {
                edit.cut(&layout, axis, positions.get(chunk.clone())?, self.manner)?;
            }
            Some(edit)
        }))
    }
}
