//! Removes positions from an axis, with all that they count and all that refers to them.

use std::collections::{HashSet, VecDeque};

use super::edit::Edit;
use super::edit_model::{Axis, Cell, Edges, EditModel, ItemRef};
use super::slot_roles::{ItemFit, SlotRoles};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CutMode {
    /// What referred to a position now refers to its neighbour in the graph, or to where it pointed.
    Contract,
    /// An edge, a query or an element that referred to it goes too.
    Purge,
    /// Values that are now too large are lowered, and a permutation keeps the order of those that stay.
    Plain,
    /// Its quantities are added to those of a position that stays.
    Merge,
}

impl CutMode {
    /// The ways that differ for this axis, the likeliest first.
    pub fn all_for(axis: &Axis) -> &'static [Self] {
        match (axis.references.is_empty(), axis.graphs.is_empty()) {
            (true, _) => &[Self::Plain],
            (false, true) => &[Self::Contract, Self::Plain, Self::Purge],
            (false, false) => &[Self::Contract, Self::Purge],
        }
    }
}

impl Edit<'_> {
    /// The positions are all different. It fails if too few would be left.
    pub fn cut(&mut self, roles: &SlotRoles, axis: &Axis, positions: &[usize], mode: CutMode) -> Option<()> {
        let dependents = self.cut_alone(roles, axis, positions, mode)?;
        for group in dependents.chunk_by(|one, other| one.sequence == other.sequence) {
            let sequence = &self.model.sequences[group[0].sequence as usize];
            let items: Vec<usize> = group.iter().map(|holder| holder.item as usize).collect();
            match sequence.axis.map(|other| &self.model.axes[other]).filter(|other| other.name != axis.name) {
                Some(other) => drop(self.cut_alone(roles, other, &items, CutMode::Contract)?),
                None => items.into_iter().for_each(|item| self.drop_item(sequence, item)),
            }
        }
        Some(())
    }

    /// Gives the items of other sequences that have to go with them, in order.
    fn cut_alone(
        &mut self,
        roles: &SlotRoles,
        axis: &Axis,
        positions: &[usize],
        mode: CutMode,
    ) -> Option<Vec<ItemRef>> {
        if positions.len() + axis.least > axis.len {
            return None;
        }
        if axis.is_stated {
            self.set(axis.name, self.value(axis.name) - positions.len() as i128);
        }
        for &(member, fit) in &axis.members {
            if axis.graphs.iter().all(|edges| edges.sequence != member) {
                self.drop_positions(axis, member, fit, positions);
            }
        }
        let mut is_gone = vec![false; axis.len];
        positions.iter().for_each(|&position| is_gone[position] = true);
        if mode == CutMode::Merge {
            self.merge(roles, axis, positions, &is_gone)?;
        }
        if mode == CutMode::Plain {
            self.renumber_permutations(roles, axis, positions);
        }
        if mode == CutMode::Plain || axis.references.is_empty() {
            return Some(Vec::new());
        }
        let mut dependents = self.renumber(axis, &is_gone, mode);
        dependents.sort_unstable();
        dependents.dedup();
        Some(dependents)
    }

    fn drop_positions(&mut self, axis: &Axis, member: usize, fit: ItemFit, positions: &[usize]) {
        let member = &self.model.sequences[member];
        let share = member.len / axis.len.max(1);
        for &position in positions.iter().filter(|_| member.len > 0) {
            match fit {
                ItemFit::Rows => (0..share).for_each(|nth| self.drop_item(member, position * share + nth)),
                ItemFit::Columns => {
                    (0..share).for_each(|nth| self.drop_item(member, nth * axis.len + position))
                }
                // The items of `n - 1` go with the last positions, as the parents of a tree do.
                _ if member.len.abs_diff(axis.len) <= 1 => {
                    self.drop_item(member, (position + member.len).saturating_sub(axis.len));
                }
                _ if position < member.len => self.drop_item(member, position),
                _ => {}
            }
        }
    }

    /// The replacement is the next position that stays after the last one given.
    fn merge(&mut self, roles: &SlotRoles, axis: &Axis, positions: &[usize], is_gone: &[bool]) -> Option<()> {
        let last = *positions.last()?;
        let replacement = (last..axis.len).chain((0..last).rev()).find(|&position| !is_gone[position])?;
        for first in self.model.table(axis).into_iter().filter(|first| roles.of(first.slot).is_quantity) {
            let values =
                positions.iter().chain([&replacement]).map(|&position| self.value(first.plus(position)));
            self.set(first.plus(replacement), values.fold(0, i128::saturating_add));
        }
        Some(())
    }

    fn renumber_permutations(&mut self, roles: &SlotRoles, axis: &Axis, positions: &[usize]) {
        for first in self.model.table(axis) {
            let role = roles.of(first.slot);
            if role.may_repeat || role.referent.is_none_or(|referent| referent.counter != axis.name.slot) {
                continue;
            }
            let mut freed: Vec<i128> =
                positions.iter().map(|&position| self.value(first.plus(position))).collect();
            freed.sort_unstable();
            for cell in (0..axis.len).map(|position| first.plus(position)) {
                let value = self.value(cell);
                self.set(cell, value - freed.partition_point(|&other| other < value) as i128);
            }
        }
    }

    fn renumber(&mut self, axis: &Axis, is_gone: &[bool], mode: CutMode) -> Vec<ItemRef> {
        let (model, mut dependents) = (self.model, Vec::new());
        let mut replacements: Vec<usize> = (0..axis.len).collect();
        for (nth, edges) in axis.graphs.iter().enumerate() {
            let (ends, mut is_spent) = (model.edges(edges), vec![false; model.sequences[edges.sequence].len]);
            // Where the vertices count the edges too, exactly one edge has to go with each vertex.
            let is_tree = axis.members.iter().any(|&(member, _)| member == edges.sequence);
            if nth == 0 && (is_tree || mode != CutMode::Purge) {
                replace_by_neighbours(&ends, is_gone, &mut replacements, &mut is_spent);
            }
            let spent = spent_edges(edges, &ends, is_gone, &replacements, is_spent);
            dependents
                .extend(spent.map(|edge| ItemRef { sequence: edges.sequence as u32, item: edge as u32 }));
        }
        if axis.graphs.is_empty()
            && mode != CutMode::Purge
            && let Some(pointers) = model.pointers(axis)
        {
            replace_by_pointers(&pointers, is_gone, &mut replacements);
        }
        let stayers = is_gone
            .iter()
            .scan(0, |count, &is_gone| Some(std::mem::replace(count, *count + i128::from(!is_gone))));
        let ranks: Vec<i128> = stayers.collect();
        for (cell, base) in axis.referring() {
            let Some(position) = axis.position(self.value(cell), base) else { continue };
            self.set(cell, base + ranks[replacements[position]]);
            if is_gone[position] && mode == CutMode::Purge {
                dependents.extend(separable_holder(model, axis, cell));
            }
        }
        dependents
    }
}

/// The item that holds `cell`, unless it is an edge, one of the axis's own, or has the whole axis inside.
fn separable_holder(model: &EditModel, axis: &Axis, cell: Cell) -> Option<ItemRef> {
    let holder = model.holders[cell.slot.0][cell.at]?;
    let other = &model.axes[model.sequences[holder.sequence as usize].axis?];
    let is_edge = axis.graphs.iter().any(|edges| edges.sequence == holder.sequence as usize);
    (other.name != axis.name && other.depth >= axis.depth && !is_edge).then_some(holder)
}

/// Each vertex that goes is merged into the nearest that stays, and the edges between them are spent.
fn replace_by_neighbours(
    ends: &[[usize; 2]],
    is_gone: &[bool],
    replacements: &mut [usize],
    is_spent: &mut [bool],
) {
    let mut arcs: Vec<(usize, usize, usize)> = Vec::new();
    for (edge, &[from, to]) in ends.iter().enumerate() {
        arcs.extend([(from, edge, to), (to, edge, from)].into_iter().filter(|&(_, _, to)| is_gone[to]));
    }
    arcs.sort_unstable();
    let mut queue: VecDeque<usize> =
        arcs.iter().map(|&(from, ..)| from).filter(|&from| !is_gone[from]).collect();
    let mut is_done = vec![false; is_gone.len()];
    while let Some(vertex) = queue.pop_front() {
        if std::mem::replace(&mut is_done[vertex], true) {
            continue;
        }
        let own = arcs[arcs.partition_point(|&(from, ..)| from < vertex)..].iter();
        for &(_, edge, next) in own.take_while(|&&(from, ..)| from == vertex) {
            if is_gone[replacements[next]] {
                (replacements[next], is_spent[edge]) = (replacements[vertex], true);
                queue.push_back(next);
            }
        }
    }
}

/// Those, and the edges that have lost an end or that the graph no longer allows.
fn spent_edges(
    edges: &Edges,
    ends: &[[usize; 2]],
    is_gone: &[bool],
    replacements: &[usize],
    is_spent: Vec<bool>,
) -> impl Iterator<Item = usize> {
    let is_tree = ends.len() + 1 == is_gone.len() && !edges.allows_repeats && is_spent.contains(&true);
    let mut seen = HashSet::new();
    (0..ends.len()).filter(move |&edge| {
        let [from, to] = ends[edge].map(|end| replacements[end]);
        let key = if edges.is_directed { (from, to) } else { (from.min(to), from.max(to)) };
        is_spent[edge]
            || is_gone[from]
            || is_gone[to]
            || (from == to && !edges.allows_loops)
            || (!edges.allows_repeats && !is_tree && !seen.insert(key))
    })
}

/// Each position that goes is replaced by the first that stays along its pointers.
fn replace_by_pointers(pointers: &[usize], is_gone: &[bool], replacements: &mut [usize]) {
    let mut is_visited = vec![false; pointers.len()];
    for start in 0..pointers.len() {
        let (mut path, mut at) = (Vec::new(), start);
        while is_gone[at] && !std::mem::replace(&mut is_visited[at], true) {
            path.push(at);
            at = pointers[at];
        }
        let replacement = replacements[at];
        path.into_iter()
            .filter(|_| !is_gone[replacement])
            .for_each(|position| replacements[position] = replacement);
    }
}
