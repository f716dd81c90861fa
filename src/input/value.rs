//! The value tree of one input.

use crate::spec::{Column, Env, Slot, Texts};

/// A column for each slot of a description, in the order of the text.
///
/// The columns of counts and choices hold the shape of the tree. So `2`, `3`, `7 8 9`, `1`, `5` under
/// `t: 1..9; repeat t { n: 1..9; a[n]: 1..9 }` is `t = [2]`, `rounds = [2]`, `n = [3, 1]`,
/// `lengths = [3, 1]` and `a = [7, 8, 9, 5]`.
#[derive(Debug, Clone)]
pub struct Input {
    columns: Vec<Column>,
    /// By slot, how many digits followed the point of each decimal that was read from text.
    /// They are not part of the value, and are there so that rewriting keeps `0.50` as it is.
    pub(super) spellings: Vec<Vec<u8>>,
}

impl Input {
    pub fn from_columns(columns: Vec<Column>) -> Self {
        Self { columns, spellings: Vec::new() }
    }

    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    pub fn column(&self, slot: Slot) -> &Column {
        &self.columns[slot.0]
    }

    pub fn column_mut(&mut self, slot: Slot) -> &mut Column {
        &mut self.columns[slot.0]
    }

    pub fn numbers(&self, slot: Slot) -> &[i128] {
        self.column(slot).numbers()
    }

    pub fn texts(&self, slot: Slot) -> &Texts {
        self.column(slot).texts()
    }
}

impl From<Env<'_>> for Input {
    fn from(env: Env<'_>) -> Self {
        Self::from_columns(env.into_columns())
    }
}

impl PartialEq for Input {
    fn eq(&self, other: &Self) -> bool {
        self.columns == other.columns
    }
}

impl Eq for Input {}
