//! Passes that cut positions out of axes: tests, elements, rows, columns, vertices and characters.

use std::cmp::Reverse;
use std::ops::Range;
use std::rc::Rc;

use super::orderings::ChunkOrder;
use crate::shrink::cached_oracle::Outcome;
use crate::shrink::cut::CutMode;
use crate::shrink::delete_chunks::{Items, delete_chunks, delete_chunks_down_to};
use crate::shrink::edit::Edit;
use crate::shrink::edit_model::{Axis, Cell, EditModel};
use crate::shrink::shrinker::Shrinker;

/// More axes than this are not cut in step.
const MOST_IN_STEP: usize = 100;
/// With no more positions than this, every pair of them is tried.
const FEW_POSITIONS: usize = 12;
const ROUGH_PARTS: usize = 16;

pub fn rounds_and_elements(shrinker: &mut Shrinker) -> Outcome {
    for_each_axis(shrinker, |model, axis| !model.is_text(axis), in_every_mode)
}

pub fn characters(shrinker: &mut Shrinker) -> Outcome {
    for_each_axis(shrinker, EditModel::is_text, |shrinker, name, modes| {
        let (mode, ordering) = (modes[0], ChunkOrder::Brackets);
        in_every_mode(shrinker, name, modes)?;
        delete_chunks(&mut Positions { shrinker, names: &[name], mode, ordering })?;
        in_pairs(shrinker, name, modes)
    })
}

/// The quickest way to see whether there is room. A large input is cut only roughly.
pub fn roughly(shrinker: &mut Shrinker) -> Outcome {
    let work = |shrinker: &mut Shrinker, name, modes: &[CutMode]| {
        without_unused(shrinker, name)?;
        let mut modes = modes.iter().filter(|&&mode| mode != CutMode::Purge);
        modes.try_for_each(|&mode| {
            let parts = if shrinker.oracle.is_large() { ROUGH_PARTS } else { usize::MAX };
            delete_chunks_down_to(
                &mut Positions { shrinker, names: &[name], mode, ordering: ChunkOrder::Text },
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
        |model, axis| axis.len > 3 && !model.is_text(axis),
        |shrinker, name, modes| {
            for ordering in [ChunkOrder::Connection, ChunkOrder::Degree, ChunkOrder::Value] {
                delete_chunks(&mut Positions { shrinker, names: &[name], mode: modes[0], ordering })?;
            }
            in_pairs(shrinker, name, modes)
        },
    )
}

/// Keeps totals, where deleting alone would lose what the failure needs.
pub fn by_merging(shrinker: &mut Shrinker) -> Outcome {
    let roles = Rc::clone(&shrinker.roles);
    let has_quantities = |model: &EditModel, axis: &Axis| {
        model.table(axis).iter().any(|first| roles.of(first.slot).is_quantity)
    };
    for_each_axis(shrinker, has_quantities, |shrinker, name, _| {
        [ChunkOrder::Text, ChunkOrder::Value].into_iter().try_for_each(|ordering| {
            delete_chunks(&mut Positions { shrinker, names: &[name], mode: CutMode::Merge, ordering })
        })
    })
}

/// Cuts the same positions from several axes, for a failure that needs them to stay alike.
pub fn in_step(shrinker: &mut Shrinker) -> Outcome {
    let model = shrinker.model();
    let axes: Vec<&Axis> = model.axes.iter().filter(|axis| axis.len > axis.least).collect();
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
        delete_chunks(&mut Positions { shrinker, names, mode: CutMode::Contract, ordering: ChunkOrder::Text })
    })
}

/// Those that hold tokens first, since cutting the others only takes away slack; then the outermost, and of
/// those the longest. It gives up after many in a row that yield nothing.
fn for_each_axis(
    shrinker: &mut Shrinker,
    is_wanted: impl Fn(&EditModel, &Axis) -> bool,
    work: impl Fn(&mut Shrinker, Cell, &[CutMode]) -> Outcome,
) -> Outcome {
    let (mut done, mut in_vain) = (std::collections::HashSet::new(), 0);
    while in_vain < shrinker.oracle.share(100).max(4) {
        let (model, before) = (shrinker.model(), Rc::clone(&shrinker.oracle.current));
        let open = model.axes.iter().filter(|axis| axis.len > axis.least && !done.contains(&axis.name));
        let holds_no_token = |axis: &Axis| axis.members.is_empty() || model.is_text(axis);
        let rank = |axis: &&Axis| (holds_no_token(axis), axis.depth, Reverse(axis.len));
        let next = open.filter(|axis| is_wanted(&model, axis)).min_by_key(rank);
        let Some(axis) = next else { break };
        done.insert(axis.name);
        work(shrinker, axis.name, CutMode::all_for(axis))?;
        in_vain = if Rc::ptr_eq(&before, &shrinker.oracle.current) { in_vain + 1 } else { 0 };
    }
    Ok(())
}

fn in_every_mode(shrinker: &mut Shrinker, name: Cell, modes: &[CutMode]) -> Outcome {
    without_unused(shrinker, name)?;
    modes.iter().try_for_each(|&mode| {
        delete_chunks(&mut Positions { shrinker, names: &[name], mode, ordering: ChunkOrder::Text })
    })
}

/// Cuts at one stroke all the positions that nothing refers to, but for the first and the last.
fn without_unused(shrinker: &mut Shrinker, name: Cell) -> Outcome {
    let model = shrinker.model();
    let Some(axis) = model.axis(name).filter(|axis| !axis.references.is_empty()) else { return Ok(()) };
    let mut is_used = vec![false; axis.len];
    for position in axis.referring().filter_map(|(cell, base)| axis.position(model.value(cell), base)) {
        is_used[position] = true;
    }
    let unused: Vec<usize> = (1..axis.len.saturating_sub(1)).filter(|&position| !is_used[position]).collect();
    let mut edit = Edit::of(&model);
    let edit = edit.cut(&shrinker.roles, axis, &unused, CutMode::Contract).map(|()| edit);
    shrinker.attempt(edit.filter(|_| !unused.is_empty())).map(drop)
}

/// Two positions that only go together: a bracket and its match, an insertion and its removal.
fn in_pairs(shrinker: &mut Shrinker, name: Cell, modes: &[CutMode]) -> Outcome {
    for _ in 0..=shrinker.oracle.share(100) {
        let (model, roles) = (shrinker.model(), Rc::clone(&shrinker.roles));
        let Some(axis) = model.axis(name).filter(|axis| axis.len > 2) else { return Ok(()) };
        let gaps = 1..if axis.len <= FEW_POSITIONS { axis.len } else { 2 };
        let near = gaps.flat_map(|gap| (gap..axis.len).map(move |second| [second - gap, second]));
        let mirrored = (0..axis.len / 2).take(2).map(|first| [first, axis.len - 1 - first]);
        let pairs = mirrored.chain(near).take(shrinker.oracle.share(20).max(1));
        let edits = pairs.map(|pair| {
            let mut edit = Edit::of(&model);
            edit.cut(&roles, axis, &pair, modes[0]).map(|()| edit)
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
    mode: CutMode,
    ordering: ChunkOrder,
}

impl Items for Positions<'_, '_> {
    fn len(&mut self) -> usize {
        let model = self.shrinker.model();
        let len = |&name| {
            model.axis(name).filter(|axis| self.ordering.suits(&model, axis)).map_or(0, |axis| axis.len)
        };
        self.names.iter().map(len).min().unwrap_or(0)
    }

    fn patience(&self) -> usize {
        let parts = if self.ordering == ChunkOrder::Text && self.mode != CutMode::Merge { 20 } else { 60 };
        self.shrinker.oracle.share(parts).max(2)
    }

    fn attempt(&mut self, chunks: &[Range<usize>]) -> Outcome<Option<usize>> {
        let (model, roles) = (self.shrinker.model(), Rc::clone(&self.shrinker.roles));
        let axes = self.names.iter().filter_map(|&name| model.axis(name));
        let axes: Vec<_> = axes.map(|axis| (axis, self.ordering.positions(&model, axis))).collect();
        self.shrinker.attempt(chunks.iter().map(|chunk| {
            let mut edit = Edit::of(&model);
            for (axis, positions) in &axes {
                edit.cut(&roles, axis, positions.get(chunk.clone())?, self.mode)?;
            }
            Some(edit)
        }))
    }
}
