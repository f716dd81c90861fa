//! An input laid out for editing: every value as a number, and the lists that items can be cut from.

use std::ops::Range;

use super::slot_roles::ItemFit;
use crate::input::Input;
use crate::spec::{Interval, Slot};

/// A number, a character, the choice among words or among lines, or a count.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub slot: Slot,
    pub at: usize,
}

/// The elements of one array, the rounds of one `repeat` or the characters of one string.
pub struct Sequence {
    /// Items are numbered across all the sequences of this slot, and this one's start at `first`.
    pub slot: Slot,
    pub first: usize,
    pub len: usize,
    pub is_text: bool,
    /// The first cell of each column that has one cell for each item.
    pub columns: Vec<Cell>,
    /// The axis whose positions are just its items.
    pub axis: Option<usize>,
}

/// The rounds of a sequence as edges between the positions of an axis.
pub struct Edges {
    pub sequence: usize,
    /// The first cell of each end, and how far it is to the next.
    pub ends: [(Cell, usize); 2],
    pub base: i128,
    pub allows_loops: bool,
    pub allows_repeats: bool,
    pub is_directed: bool,
}

/// Cells whose values are positions of an axis, counted from `base`.
pub struct References {
    pub slot: Slot,
    pub cells: Range<usize>,
    pub base: i128,
}

/// What one count counts, such as the `n` vertices of one test, or the rows of a grid.
pub struct Axis {
    /// It stays the same when positions are cut. Where the input states the count, it is that cell.
    pub name: Cell,
    pub is_stated: bool,
    pub len: usize,
    pub least: usize,
    /// How many `repeat`s are around it.
    pub depth: usize,
    pub members: Vec<(usize, ItemFit)>,
    pub references: Vec<References>,
    pub graphs: Vec<Edges>,
}

/// An item of a sequence.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ItemRef {
    pub sequence: u32,
    pub item: u32,
}

pub struct EditModel {
    pub input: std::rc::Rc<Input>,
    /// By slot.
    pub cells: Vec<Vec<i128>>,
    /// By the slot of a count, the number of the first item of each sequence, and then that of all items.
    pub firsts: Vec<Vec<usize>>,
    /// By slot, what a cell may be while the rest stays as it is, each with the first cell of the run that it holds for.
    pub limits: Vec<Vec<(usize, Interval)>>,
    /// By slot, for references: the innermost item that could be cut to be rid of each.
    pub holders: Vec<Vec<Option<ItemRef>>>,
    pub sequences: Vec<Sequence>,
    pub axes: Vec<Axis>,
}

impl Cell {
    pub fn plus(self, cells: usize) -> Self {
        Self { at: self.at + cells, ..self }
    }
}

impl EditModel {
    /// Those that this count counts.
    pub fn items(&self, Cell { slot, at }: Cell) -> Range<usize> {
        self.firsts[slot.0][at]..self.firsts[slot.0][at + 1]
    }
    pub fn value(&self, cell: Cell) -> i128 {
        self.cells[cell.slot.0][cell.at]
    }

    pub fn has(&self, cell: Cell) -> bool {
        cell.at < self.cells[cell.slot.0].len()
    }

    pub fn limits(&self, cell: Cell) -> Interval {
        let runs = &self.limits[cell.slot.0];
        runs[runs.partition_point(|&(first, _)| first <= cell.at) - 1].1
    }

    pub fn is_plain(&self, cell: Cell) -> bool {
        self.value(cell) == self.limits(cell).origin()
    }

    pub fn cells_of(&self, slots: &[Slot]) -> Vec<Cell> {
        slots
            .iter()
            .flat_map(|&slot| (0..self.cells[slot.0].len()).map(move |at| Cell { slot, at }))
            .collect()
    }

    pub fn axis(&self, name: Cell) -> Option<&Axis> {
        self.axes.iter().find(|axis| axis.name == name)
    }

    /// Whether its positions are characters.
    pub fn is_text(&self, axis: &Axis) -> bool {
        !axis.members.is_empty() && axis.members.iter().all(|&(member, _)| self.sequences[member].is_text)
    }

    /// The first cell of each column that has one cell for each position of the axis.
    pub fn table(&self, axis: &Axis) -> Vec<Cell> {
        let members = axis.members.iter().map(|&(member, _)| &self.sequences[member]);
        members.filter(|member| member.len == axis.len).flat_map(|member| member.columns.clone()).collect()
    }

    /// The positions that the edges join.
    pub fn edges(&self, edges: &Edges) -> Vec<[usize; 2]> {
        let end = |(first, stride): (Cell, usize), edge| {
            (self.value(first.plus(edge * stride)) - edges.base) as usize
        };
        (0..self.sequences[edges.sequence].len)
            .map(|edge| edges.ends.map(|column| end(column, edge)))
            .collect()
    }

    /// Where each position points, if the axis has an array of its own positions, as a permutation is.
    pub fn pointers(&self, axis: &Axis) -> Option<Vec<usize>> {
        axis.members.iter().find_map(|&(member, _)| {
            let member = &self.sequences[member];
            let roots = axis.len.checked_sub(member.len).filter(|&roots| roots <= 1)?;
            let (first, references) = member.columns.iter().find_map(|&first| {
                let holds = |run: &&References| run.slot == first.slot && run.cells.contains(&first.at);
                Some((first, axis.references.iter().find(holds)?))
            })?;
            let target = |position: usize| {
                let value = self.value(first.plus(position.checked_sub(roots)?));
                axis.position(value, references.base)
            };
            Some((0..axis.len).map(|position| target(position).unwrap_or(position)).collect())
        })
    }
}

impl Axis {
    pub fn position(&self, value: i128, base: i128) -> Option<usize> {
        usize::try_from(value.checked_sub(base)?).ok().filter(|&position| position < self.len)
    }

    /// Each cell that refers to it, with the value of its first position.
    pub fn referring(&self) -> impl Iterator<Item = (Cell, i128)> {
        self.references
            .iter()
            .flat_map(|run| run.cells.clone().map(|at| (Cell { slot: run.slot, at }, run.base)))
    }
}
