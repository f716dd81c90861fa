//! Proposed changes to an input. [`super::rebuild`] makes them fit the description.

use std::borrow::Cow;

use super::edit_model::{Cell, EditModel, Sequence};
use crate::spec::Slot;

#[derive(Clone)]
pub struct Edit<'c> {
    pub model: &'c EditModel,
    cells: Vec<Cow<'c, [i128]>>,
    /// By slot, which items of its sequences are to go. It may end early.
    dropped: Vec<Vec<bool>>,
}

impl<'c> Edit<'c> {
    pub fn of(model: &'c EditModel) -> Self {
        let cells = model.cells.iter().map(|column| Cow::Borrowed(&column[..])).collect();
        Self { model, cells, dropped: vec![Vec::new(); model.cells.len()] }
    }

    /// Gives each of `cells` the value that `change` makes of its place among them and its value.
    pub fn changing(model: &'c EditModel, cells: &[Cell], change: impl Fn(usize, i128) -> i128) -> Self {
        let mut edit = Self::of(model);
        cells.iter().enumerate().for_each(|(nth, &cell)| edit.set(cell, change(nth, model.value(cell))));
        edit
    }

    pub fn value(&self, cell: Cell) -> i128 {
        self.cells[cell.slot.0][cell.at]
    }

    pub fn set(&mut self, cell: Cell, value: i128) {
        self.cells[cell.slot.0].to_mut()[cell.at] = value;
    }

    pub fn is_changed(&self, cell: Cell) -> bool {
        self.value(cell) != self.model.value(cell)
    }

    pub fn drop_item(&mut self, sequence: &Sequence, item: usize) {
        let dropped = &mut self.dropped[sequence.slot.0];
        dropped.resize(dropped.len().max(sequence.first + sequence.len), false);
        dropped[sequence.first + item] = true;
    }

    pub fn is_dropped(&self, slot: Slot, item: usize) -> bool {
        self.dropped[slot.0].get(item) == Some(&true)
    }
}
