//! Passes that put the same things in a plainer order, or give them plainer names.

use super::orderings::Ordering;
use crate::shrink::chart::{Axis, Cell, Chart};
use crate::shrink::edit::Edit;
use crate::shrink::inquiry::Outcome;
use crate::shrink::shrinker::Shrinker;

/// With no more positions than this, every pair of them is exchanged.
const FEW_POSITIONS: usize = 8;

/// Renumbers vertices: by their first mention, depth first, the busiest first, and two at a time.
pub fn relabel(shrinker: &mut Shrinker) -> Outcome {
    for nth in 0..shrinker.chart().axes.len() {
        let chart = shrinker.chart();
        let Some(axis) = chart.axes.get(nth).filter(|axis| !axis.references.is_empty() && axis.len > 1)
        else {
            continue;
        };
        let orderings = [Ordering::Degree, Ordering::Connection]
            .into_iter()
            .filter(|ordering| ordering.suits(&chart, axis));
        let orders = [by_first_mention(&chart, axis)]
            .into_iter()
            .chain(orderings.map(|ordering| ordering.positions(&chart, axis)));
        // The first and the last vertex are often special.
        let orders = orders.flat_map(|order| {
            let inner = order.iter().copied().filter(|position| (1..axis.len - 1).contains(position));
            [[0].into_iter().chain(inner).chain([axis.len - 1]).collect(), order.clone()]
        });
        for order in orders.chain(exchanges(axis.len)) {
            shrinker.attempt([relabelled(&chart, axis, &order)])?;
        }
    }
    Ok(())
}

/// Sorts the rows of parallel columns, and failing that exchanges them two at a time.
pub fn sort(shrinker: &mut Shrinker) -> Outcome {
    for nth in 0..shrinker.chart().sequences.len() {
        loop {
            let chart = shrinker.chart();
            let Some(sequence) = chart.sequences.get(nth).filter(|sequence| sequence.len > 1) else { break };
            let table =
                sequence.axis.map_or_else(|| sequence.columns.clone(), |axis| chart.table(&chart.axes[axis]));
            if table.is_empty() || table.first() != sequence.columns.first() {
                break;
            }
            let row = |item: usize| {
                let chart = &chart;
                table.iter().map(move |first| chart.value(first.plus(item)).unsigned_abs())
            };
            let mut sorted: Vec<usize> = (0..sequence.len).collect();
            sorted.sort_by(|&one, &other| row(one).cmp(row(other)));
            let orders =
                [sorted, (0..sequence.len).rev().collect()].into_iter().chain(exchanges(sequence.len));
            if shrinker.attempt(orders.map(|order| reordered(Edit::of(&chart), &table, &order)))?.is_none() {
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

fn by_first_mention(chart: &Chart, axis: &Axis) -> Vec<usize> {
    let edges: Vec<usize> = axis.graphs.iter().flat_map(|edges| chart.edges(edges)).flatten().collect();
    let others = axis.referring().filter_map(|(cell, base)| axis.position(chart.value(cell), base));
    let mut is_seen = vec![false; axis.len];
    let mentions = edges.into_iter().chain(others).chain(0..axis.len);
    mentions.filter(|&position| !std::mem::replace(&mut is_seen[position], true)).collect()
}

/// Position `order[k]` becomes position `k`.
fn relabelled<'c>(chart: &'c Chart, axis: &Axis, order: &[usize]) -> Edit<'c> {
    let mut labels = vec![0; axis.len];
    order.iter().enumerate().for_each(|(label, &position)| labels[position] = label as i128);
    let mut edit = Edit::of(chart);
    for (cell, base) in axis.referring() {
        if let Some(position) = axis.position(chart.value(cell), base) {
            edit.set(cell, base + labels[position]);
        }
    }
    reordered(edit, &chart.table(axis), order)
}

fn reordered<'c>(mut edit: Edit<'c>, table: &[Cell], order: &[usize]) -> Edit<'c> {
    for first in table {
        let values: Vec<i128> = order.iter().map(|&item| edit.value(first.plus(item))).collect();
        values.into_iter().enumerate().for_each(|(item, value)| edit.set(first.plus(item), value));
    }
    edit
}
