//! The columns of an input so far: adding to them, looking at them and taking values back.

use std::cell::RefCell;
use std::ops::Range;

use super::memo::Memo;
use super::progress::count_steps;
use super::value::Value;
use super::{Cause, Env, EvalError};
use crate::spec::{
    Arity, Bounds, Column, Count, CountKind, Expr, Let, Node, Repeat, Role, Slot, Spec, Target,
};

/// The state before an alternative was tried.
pub(in crate::spec) struct Checkpoint {
    /// Where the lengths of its columns are in [`Env::saved`].
    lengths: usize,
    changes: usize,
}

/// What a count allows at this point of the input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Extent {
    /// Equal to `most`, unless the count is unstated.
    pub least: usize,
    pub most: usize,
    /// The index, if there is one, and its first value.
    index: Option<(Slot, i128)>,
}

impl<'s> Env<'s> {
    pub fn new(spec: &'s Spec) -> Self {
        let slots = spec.slots();
        let memos = spec.0.memos;
        Self {
            spec,
            columns: slots.iter().map(|slot| Column::new(slot.kind)).collect(),
            marks: vec![0; slots.len() * spec.0.depth],
            changed: vec![0; if memos == 0 { 0 } else { slots.len() }],
            changes_before_round: vec![0; spec.0.depth],
            saved: Vec::new(),
            state: Default::default(),
            keys: Default::default(),
            clock: 0,
            memos: RefCell::new(vec![Memo::default(); memos]),
        }
    }

    pub fn spec(&self) -> &'s Spec {
        self.spec
    }

    /// All that the slot has taken so far.
    #[inline]
    pub fn column(&self, slot: Slot) -> &Column {
        &self.columns[slot.0]
    }

    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// For changing values, or adding many at once.
    #[inline]
    pub fn column_mut(&mut self, slot: Slot) -> &mut Column {
        self.touch(slot);
        &mut self.columns[slot.0]
    }

    #[inline]
    pub fn push_number(&mut self, slot: Slot, value: i128) {
        self.column_mut(slot).numbers_mut().push(value);
    }

    pub fn push_text(&mut self, slot: Slot, text: impl IntoIterator<Item = char>) {
        self.column_mut(slot).texts_mut().push(text);
    }

    /// Records a count or a choice.
    #[inline]
    pub fn push_count(&mut self, slot: Slot, count: usize) {
        self.push_number(slot, count as i128);
    }

    /// Starts round `round`, from 0: the names of the body now mean this round's values.
    #[inline]
    pub(in crate::spec) fn begin_round(&mut self, repeat: &Repeat, extent: &Extent, round: usize) {
        let base = (repeat.depth - 1) * self.columns.len();
        for &slot in &repeat.slots {
            self.marks[base + slot.0] = self.columns[slot.0].len();
            self.touch(slot);
        }
        self.changes_before_round[repeat.depth - 1] = self.state.changes();
        self.begin_element(extent, round);
    }

    /// Takes back the round that was last begun.
    pub fn undo_round(&mut self, repeat: &Repeat) {
        for &slot in &repeat.slots {
            let start = self.round_start(slot, repeat.depth);
            self.column_mut(slot).truncate(start);
        }
        if let Some(index) = repeat.count.index() {
            self.column_mut(index).numbers_mut().pop();
        }
        self.rewind(self.changes_before_round[repeat.depth - 1]);
    }

    pub(in crate::spec) fn save(&mut self, slots: &[Slot]) -> Checkpoint {
        let lengths = self.saved.len();
        self.saved.extend(slots.iter().map(|slot| self.columns[slot.0].len()));
        Checkpoint { lengths, changes: self.state.changes() }
    }

    pub(in crate::spec) fn restore(&mut self, slots: &[Slot], checkpoint: &Checkpoint) {
        for (&slot, at) in slots.iter().zip(checkpoint.lengths..) {
            let len = self.saved[at];
            self.column_mut(slot).truncate(len);
        }
        self.rewind(checkpoint.changes);
    }

    pub(in crate::spec) fn release(&mut self, checkpoint: Checkpoint) {
        self.saved.truncate(checkpoint.lengths);
    }

    /// Where the values that a target has just taken are in its column.
    #[inline]
    pub fn last_part(&self, target: &Target) -> Range<usize> {
        let length =
            |count: &Count| self.column(count.slot).numbers().last().map_or(0, |&length| length as usize);
        let end = self.column(target.slot).len();
        end - target.array.as_ref().map_or(1, length)..end
    }

    /// Sets the index, if there is one, for element `element`, from 0.
    #[inline]
    pub fn begin_element(&mut self, extent: &Extent, element: usize) {
        if let Some((slot, first)) = extent.index {
            self.push_number(slot, first.saturating_add(element as i128));
        }
    }

    pub fn bind(&mut self, binding: &Let) -> Result<(), EvalError> {
        if let Some(number) = self.value(&binding.value)?.single_number() {
            self.push_number(binding.slot, number);
            return Ok(());
        }
        let values = self.values(&binding.value)?;
        self.column_mut(binding.slot).extend_from(&values, 0..values.len());
        Ok(())
    }

    /// The value of a bound or a count.
    #[inline]
    pub fn number(&self, expr: &Expr) -> Result<i128, EvalError> {
        let number = match expr.node {
            Node::Constant(value) => return Ok(value),
            Node::Name { slot, .. } if expr.arity == Arity::One => {
                self.column(slot).numbers().last().copied()
            }
            _ => self.value(expr)?.single_number(),
        };
        number.ok_or(EvalError { span: expr.span, cause: Cause::Unread })
    }

    /// Both ends, which may be in the wrong order.
    #[inline]
    pub fn bounds(&self, bounds: &Bounds) -> Result<(i128, i128), EvalError> {
        Ok((self.number(&bounds.low)?, self.number(&bounds.high)?))
    }

    /// Whether a condition is true; for a list, whether all of it is.
    pub fn holds(&self, condition: &Expr) -> Result<bool, EvalError> {
        self.all_true(condition)
    }

    /// Any expression, as a list. Truths are 0 and 1.
    pub fn values(&self, expr: &Expr) -> Result<Column, EvalError> {
        let value = self.value(expr)?;
        count_steps(value.list_len().unwrap_or(1)).map_err(|cause| EvalError { span: expr.span, cause })?;
        Ok(value.to_column())
    }

    /// Fails on a negative count and on an empty range of unstated counts.
    pub fn extent(&self, count: &Count) -> Result<Extent, EvalError> {
        let size = |value: i128| usize::try_from(value.max(0)).unwrap_or(usize::MAX);
        let (least, most, index) = match &count.kind {
            CountKind::Exact(expr) => self.number(expr).map(|exact| (exact, exact, None))?,
            CountKind::Unstated(bounds) => self.bounds(bounds).map(|(low, high)| (low, high, None))?,
            CountKind::Indexed { index, range } => {
                let (first, last) = self.bounds(range)?;
                let rounds = last.saturating_sub(first).saturating_add(1).max(0);
                (rounds, rounds, Some((*index, first)))
            }
        };
        if most < least || most < 0 {
            let cause = if most < least { Cause::EmptyRange } else { Cause::NegativeCount };
            return Err(EvalError { span: count.span, cause });
        }
        Ok(Extent { least: size(least), most: size(most), index })
    }

    /// Where the slot's values of the current round at `depth` begin; 0 at depth 0.
    #[inline]
    pub fn round_start(&self, slot: Slot, depth: usize) -> usize {
        match depth {
            0 => 0,
            _ => self.marks[(depth - 1) * self.columns.len() + slot.0].min(self.column(slot).len()),
        }
    }

    /// The columns of the finished input.
    pub fn into_columns(mut self) -> Vec<Column> {
        for (column, slot) in self.columns.iter_mut().zip(self.spec.slots()) {
            if matches!(slot.role, Role::Derived | Role::Running) {
                *column = Column::new(slot.kind);
            }
        }
        self.columns
    }

    pub(super) fn name(&self, slot: Slot, depth: usize, arity: Arity) -> Value<'_> {
        let column = self.column(slot);
        let start = match arity {
            Arity::One => column.len().saturating_sub(1),
            Arity::Optional | Arity::List => self.round_start(slot, depth),
        };
        let single = arity != Arity::List && column.len() == start + 1;
        if single { Value::one_of(column, start) } else { Value::list_of(column, start) }
    }

    pub(super) fn changed_since(&self, expr: &Expr, time: u64) -> bool {
        expr.uses(&|slot| self.changed[slot.0] > time)
    }

    #[inline]
    pub(super) fn touch(&mut self, slot: Slot) {
        if let Some(changed) = self.changed.get_mut(slot.0) {
            self.clock += 1;
            *changed = self.clock;
        }
    }
}
