//! The most extreme forms that a column of values or a graph can take.

use crate::shrink::cut::CutMode;
use crate::shrink::edit::Edit;
use crate::shrink::edit_model::{Axis, Cell, Edges, EditModel};
use crate::shrink::slot_roles::SlotRoles;
use crate::spec::{Interval, Slot};

/// One value of a column, and what a pattern may want to know about the others.
pub struct ColumnValue<'c> {
    limits: Interval,
    nth: usize,
    value: i128,
    sorted: &'c [i128],
    /// The commonest value, and the next.
    commonest_two: [i128; 2],
}

pub type ColumnPattern = fn(&ColumnValue) -> i128;

/// These only rearrange, or repeat, the values that are there.
pub const FOR_LETTERS: [ColumnPattern; 5] = [
    |place| place.commonest_two[0],
    |place| place.sorted[place.nth],
    |place| place.sorted[place.sorted.len() - 1 - place.nth],
    |place| place.commonest_two[place.nth % 2],
    |place| {
        let [first, second] = place.commonest_two;
        if 2 * place.nth < place.sorted.len() { first.min(second) } else { first.max(second) }
    },
];

pub const FOR_POSITIONS: [ColumnPattern; 5] = [
    |place| place.limits.high,
    |place| place.limits.low,
    |place| if place.nth % 2 == 0 { place.limits.low } else { place.limits.high },
    |place| place.limits.high.saturating_sub(place.nth as i128),
    |place| place.limits.low.saturating_add(place.nth as i128),
];

pub const FOR_QUANTITIES: [ColumnPattern; 3] = [
    |&ColumnValue { limits: Interval { low, high }, value, .. }| {
        if value <= low / 2 + high / 2 { low } else { high }
    },
    |place| 1 << place.nth.min(126),
    |place| place.value.saturating_mul(2),
];

pub fn patterned<'c>(model: &'c EditModel, slots: &[Slot], pattern: ColumnPattern) -> Edit<'c> {
    let mut edit = Edit::of(model);
    for &slot in slots {
        let mut sorted = model.cells[slot.0].clone();
        sorted.sort_unstable();
        let mut runs: Vec<&[i128]> = sorted.chunk_by(i128::eq).collect();
        runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
        let Some(commonest) = runs.first() else { continue };
        let commonest_two = [commonest[0], runs.get(1).unwrap_or(commonest)[0]];
        for cell in model.cells_of(&[slot]) {
            let (limits, value) = (model.limits(cell), model.value(cell));
            edit.set(
                cell,
                pattern(&ColumnValue { limits, nth: cell.at, value, sorted: &sorted, commonest_two }),
            );
        }
    }
    edit
}

/// Every quantity at its greatest, and each pair of positions as far apart as can be.
pub fn widest<'c>(model: &'c EditModel, roles: &SlotRoles) -> Edit<'c> {
    let mut edit = Edit::of(model);
    let quantities = roles.slots(|role| role.is_quantity).into_iter().map(|slot| (slot, i128::MAX));
    let positions = roles.slots(|role| role.referent.is_some() && !role.is_end);
    for (slot, proposal) in quantities.chain(positions.into_iter().zip([0, i128::MAX].into_iter().cycle())) {
        model.cells_of(&[slot]).into_iter().for_each(|cell| edit.set(cell, proposal));
    }
    edit
}

#[derive(Clone, Copy)]
pub enum Form {
    /// From the first vertex to the last.
    Path,
    /// The same, with the edges listed from its end.
    BackwardPath,
    Star,
    Clique,
}

impl Form {
    pub const ALL: [Self; 4] = [Self::Path, Self::BackwardPath, Self::Star, Self::Clique];

    /// At most `most` edges between the `vertices`.
    fn edges(self, vertices: usize, most: usize) -> Vec<[usize; 2]> {
        let len = most.min(vertices - 1);
        let path = (0..len).map(|from| [from, if from + 1 == len { vertices - 1 } else { from + 1 }]);
        match self {
            Self::Path => path.collect(),
            Self::BackwardPath => path.rev().collect(),
            Self::Star => (1..=len).map(|leaf| [0, leaf]).collect(),
            Self::Clique => {
                (1..vertices).flat_map(|to| (0..to).map(move |from| [from, to])).take(most).collect()
            }
        }
    }
}

/// Gives each graph this form, and drops the edges that it has no use for.
pub fn reshaped<'c>(model: &'c EditModel, roles: &SlotRoles, form: Form) -> Option<Edit<'c>> {
    let mut edit = Edit::of(model);
    let graphs = |axis: &'c Axis| axis.graphs.iter().map(|edges| (axis.len, edges));
    let mut graphs = model.axes.iter().filter(|axis| axis.len > 1).flat_map(graphs).peekable();
    graphs.peek()?;
    for (vertices, &Edges { sequence, ends, base, .. }) in graphs {
        let sequence = &model.sequences[sequence];
        let edges = form.edges(vertices, sequence.len);
        let cell = |(first, stride): (Cell, usize), edge: usize| first.plus(edge * stride);
        for (nth, edge) in edges.iter().enumerate() {
            (0..2).for_each(|end| edit.set(cell(ends[end], nth), base + edge[end] as i128));
        }
        let spare: Vec<usize> = (edges.len()..sequence.len).collect();
        if !spare.is_empty() {
            edit.cut(roles, &model.axes[sequence.axis?], &spare, CutMode::Plain)?;
        }
    }
    Some(edit)
}

/// Lengthens the strings that a count states as far as it allows, which costs no token.
pub fn lengthened(model: &EditModel) -> Option<Edit<'_>> {
    let axes = model.axes.iter().filter(|axis| axis.is_stated && model.is_text(axis));
    let counts: Vec<Cell> = axes.map(|axis| axis.name).collect();
    (!counts.is_empty()).then(|| Edit::changing(model, &counts, |_, _| i128::MAX))
}
