//! Passes that put the same things in a plainer order, or give them plainer names.

use super::orderings::ChunkOrder;
use crate::shrink::cached_oracle::Outcome;
use crate::shrink::edit::Edit;
use crate::shrink::edit_model::{Axis, Cell, EditModel};
use crate::shrink::shrinker::Shrinker;

/// With no more positions than this, every pair of them is exchanged.
const FEW_POSITIONS: usize = 8;

/// Renumbers vertices: by their first mention, depth first, the busiest first, and two at a time.
pub fn relabel(shrinker: &mut Shrinker) -> Outcome {
    for nth in 0..shrinker.model().axes.len() {
        let model = shrinker.model();
        let Some(axis) = model.axes.get(nth).filter(|axis| !axis.references.is_empty() && axis.len > 1)
        else {
            continue;
        };
        let orderings = [ChunkOrder::Degree, ChunkOrder::Connection]
            .into_iter()
            .filter(|ordering| ordering.suits(&model, axis));
        let orders = [by_first_mention(&model, axis)]
            .into_iter()
            .chain(orderings.map(|ordering| ordering.positions(&model, axis)));
        // The first and the last vertex are often special.
        let orders = orders.flat_map(|order| {
            let inner = order.iter().copied().filter(|position| (1..axis.len - 1).contains(position));
            [[0].into_iter().chain(inner).chain([axis.len - 1]).collect(), order.clone()]
        });
        for order in orders.chain(exchanges(axis.len)) {
            shrinker.attempt([relabelled(&model, axis, &order)])?;
        }
    }
    Ok(())
}

/// Sorts the rows of parallel columns, and failing that exchanges them two at a time.
pub fn sort(shrinker: &mut Shrinker) -> Outcome {
    for nth in 0..shrinker.model().sequences.len() {
        loop {
            let model = shrinker.model();
            let Some(sequence) = model.sequences.get(nth).filter(|sequence| sequence.len > 1) else { break };
            let table =
                sequence.axis.map_or_else(|| sequence.columns.clone(), |axis| model.table(&model.axes[axis]));
            if table.is_empty() || table.first() != sequence.columns.first() {
                break;
            }
            let row = |item: usize| {
                let model = &model;
                table.iter().map(move |first| model.value(first.plus(item)).unsigned_abs())
            };
            let mut sorted: Vec<usize> = (0..sequence.len).collect();
            sorted.sort_by(|&one, &other| row(one).cmp(row(other)));
            let orders =
                [sorted, (0..sequence.len).rev().collect()].into_iter().chain(exchanges(sequence.len));
            if shrinker.attempt(orders.map(|order| reordered(Edit::of(&model), &table, &order)))?.is_none() {
                break;
            }
        }
    }
    Ok(())
}

fn exchanges(len: usize) -> impl Iterator<Item = Vec<usize>> {
    let len = if len <= FEW_POSITIONS { len } else { 0 };
    (0..len).flat_map(move |first| {
        (first + 1..len).map(move |second| {
            let mut order: Vec<usize> = (0..len).collect();
            order.swap(first, second);
            order
        })
    })
}

fn by_first_mention(model: &EditModel, axis: &Axis) -> Vec<usize> {
    let edges: Vec<usize> = axis.graphs.iter().flat_map(|edges| model.edges(edges)).flatten().collect();
    let others = axis.referring().filter_map(|(cell, base)| axis.position(model.value(cell), base));
    let mut is_seen = vec![false; axis.len];
    let mentions = edges.into_iter().chain(others).chain(0..axis.len);
    mentions.filter(|&position| !std::mem::replace(&mut is_seen[position], true)).collect()
}

/// Position `order[k]` becomes position `k`.
fn relabelled<'c>(model: &'c EditModel, axis: &Axis, order: &[usize]) -> Edit<'c> {
    let mut labels = vec![0; axis.len];
    order.iter().enumerate().for_each(|(label, &position)| labels[position] = label as i128);
    let mut edit = Edit::of(model);
    for (cell, base) in axis.referring() {
        if let Some(position) = axis.position(model.value(cell), base) {
            edit.set(cell, base + labels[position]);
        }
    }
    reordered(edit, &model.table(axis), order)
}

fn reordered<'c>(mut edit: Edit<'c>, table: &[Cell], order: &[usize]) -> Edit<'c> {
    for first in table {
        let values: Vec<i128> = order.iter().map(|&item| edit.value(first.plus(item))).collect();
        values.into_iter().enumerate().for_each(|(item, value)| edit.set(first.plus(item), value));
    }
    edit
}
