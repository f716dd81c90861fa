//! Orders in which the positions of an axis are grouped into chunks.

use std::cmp::Reverse;

use crate::shrink::edit_model::{Axis, EditModel};
use crate::spec::BRACKETS;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ChunkOrder {
    Text,
    /// Depth first, so that a chunk is a subtree, a component or a cycle.
    Connection,
    /// The least referred to last, so that a chunk is the leaves of a tree.
    Degree,
    /// By the values that the positions have.
    Value,
    /// Each bracket beside its match, so that a chunk leaves a sequence balanced.
    Brackets,
}

impl ChunkOrder {
    pub fn suits(self, model: &EditModel, axis: &Axis) -> bool {
        match self {
            Self::Text => true,
            Self::Connection => !axis.graphs.is_empty() || model.pointers(axis).is_some(),
            Self::Degree => !axis.references.is_empty(),
            Self::Value => !model.table(axis).is_empty(),
            Self::Brackets => values(model, axis).any(|value| closer_of(value).is_some()),
        }
    }

    pub fn positions(self, model: &EditModel, axis: &Axis) -> Vec<usize> {
        let mut positions: Vec<usize> = (0..axis.len).collect();
        match self {
            Self::Text => {}
            Self::Connection => return depth_first(axis.len, links(model, axis)),
            Self::Brackets => return matched(&values(model, axis).collect::<Vec<_>>()),
            Self::Degree => {
                let mut degrees = vec![0; axis.len];
                let referred =
                    axis.referring().filter_map(|(cell, base)| axis.position(model.value(cell), base));
                referred.for_each(|position| degrees[position] += 1);
                positions.sort_by_key(|&position| Reverse(degrees[position]));
            }
            // The last column is the weight of an edge, or the argument of a command.
            Self::Value => {
                if let Some(first) = model.table(axis).last() {
                    positions.sort_by_key(|&position| model.value(first.plus(position)));
                }
            }
        }
        positions
    }
}

/// Those of its first column.
fn values(model: &EditModel, axis: &Axis) -> impl Iterator<Item = i128> {
    let first = model.table(axis).first().copied();
    first.into_iter().flat_map(move |first| (0..axis.len).map(move |at| model.value(first.plus(at))))
}

fn closer_of(opener: i128) -> Option<i128> {
    BRACKETS.iter().find(|pair| pair[0] as i128 == opener).map(|pair| pair[1] as i128)
}

/// What has no match, and then the pairs in the order in which they close.
fn matched(characters: &[i128]) -> Vec<usize> {
    let (mut open, mut others, mut pairs): (Vec<usize>, _, _) = (Vec::new(), Vec::new(), Vec::new());
    for (at, &character) in characters.iter().enumerate() {
        match open.pop_if(|&mut last| closer_of(characters[last]) == Some(character)) {
            Some(opener) => pairs.extend([opener, at]),
            None if closer_of(character).is_some() => open.push(at),
            None => others.push(at),
        }
    }
    [others, open, pairs].concat()
}

fn links(model: &EditModel, axis: &Axis) -> Vec<[usize; 2]> {
    match axis.graphs.first() {
        Some(edges) => model.edges(edges),
        None => model.pointers(axis).into_iter().flatten().enumerate().map(|(from, to)| [from, to]).collect(),
    }
}

fn depth_first(len: usize, links: Vec<[usize; 2]>) -> Vec<usize> {
    let mut arcs: Vec<[usize; 2]> =
        links.into_iter().flat_map(|[from, to]| [[from, to], [to, from]]).collect();
    arcs.sort_unstable();
    let (mut order, mut is_seen) = (Vec::with_capacity(len), vec![false; len]);
    let mut stack: Vec<usize> = (0..len).rev().collect();
    while let Some(vertex) = stack.pop() {
        if !std::mem::replace(&mut is_seen[vertex], true) {
            order.push(vertex);
            let own = &arcs
                [arcs.partition_point(|arc| arc[0] < vertex)..arcs.partition_point(|arc| arc[0] <= vertex)];
            stack.extend(own.iter().rev().map(|arc| arc[1]));
        }
    }
    order
}
