//! Changes wished for in a charted input. [`super::rebuild`] makes them fit the description.

use std::borrow::Cow;

use super::chart::{Cell, Chart, Sequence};
use crate::spec::Slot;

#[derive(Clone)]
pub struct Edit<'c> {
    pub chart: &'c Chart,
    cells: Vec<Cow<'c, [i128]>>,
    /// By slot, which items of its sequences are to go. It may end early.
    dropped: Vec<Vec<bool>>,
}

impl<'c> Edit<'c> {
    pub fn of(chart: &'c Chart) -> Self {
        let cells = chart.cells.iter().map(|column| Cow::Borrowed(&column[..])).collect();
        Self { chart, cells, dropped: vec![Vec::new(); chart.cells.len()] }
    }

    /// Gives each of `cells` the value that `change` makes of its place among them and its value.
    pub fn changing(chart: &'c Chart, cells: &[Cell], change: impl Fn(usize, i128) -> i128) -> Self {
        let mut edit = Self::of(chart);
        cells.iter().enumerate().for_each(|(nth, &cell)| edit.set(cell, change(nth, chart.value(cell))));
        edit
    }

    pub fn value(&self, cell: Cell) -> i128 {
        self.cells[cell.slot.0][cell.at]
    }

    pub fn set(&mut self, cell: Cell, value: i128) {
        self.cells[cell.slot.0].to_mut()[cell.at] = value;
    }

    pub fn is_changed(&self, cell: Cell) -> bool {
        self.value(cell) != self.chart.value(cell)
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
