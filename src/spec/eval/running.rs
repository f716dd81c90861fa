//! The values and lists that `var` declares, and taking their changes back.

use rustc_hash::FxHashMap;

use super::list::List;
use super::{Cause, Env, EvalError};
use crate::spec::column::TEXT_MARKS;
use crate::spec::{Action, Expr, Kind, Node, Scalar, Slot, Update};

/// What it takes to undo one change of a `var`.
enum Change {
    Set,
    Cleared(Box<List>),
    Added { previous: Option<u32> },
    Removed { position: u32 },
}

#[derive(Default)]
pub(super) struct State {
    /// By slot, once any list has been declared.
    lists: Vec<List>,
    journal: Vec<(Slot, Change)>,
}

/// Numbers the texts and tuples that lists have been given or asked about.
#[derive(Default)]
pub(super) struct Keys {
    numbers: FxHashMap<Vec<i128>, usize>,
    items: Vec<Vec<i128>>,
}

impl State {
    pub fn changes(&self) -> usize {
        self.journal.len()
    }

    pub fn list(&self, slot: Slot) -> &List {
        &self.lists[slot.0]
    }
}

impl Env<'_> {
    pub(in crate::spec) fn update(
        &mut self,
        Update { slot, action, span }: &Update,
    ) -> Result<(), EvalError> {
        let slot = *slot;
        match action {
            Action::Set(value) => {
                if value.kind == Kind::Text {
                    let text = self.values(value)?;
                    self.column_mut(slot).extend_from(&text, 0..text.len());
                } else {
                    self.push_number(slot, self.number(value)?);
                }
                self.state.journal.push((slot, Change::Set));
            }
            Action::Clear => {
                self.state.lists.resize_with(self.columns().len(), List::default);
                let old = std::mem::take(&mut self.state.lists[slot.0]);
                self.state.journal.push((slot, Change::Cleared(Box::new(old))));
            }
            Action::Add(item) | Action::Remove(item) => {
                let keys = self.keys_of(item)?;
                let keys = keys.detached().unwrap_or_else(|| keys.numbers().to_vec().into());
                for &key in keys.numbers() {
                    let list = &mut self.state.lists[slot.0];
                    let change = match action {
                        Action::Add(_) => Some(Change::Added { previous: list.add(key) }),
                        _ => list.remove(key).map(|position| Change::Removed { position }),
                    };
                    self.state
                        .journal
                        .push((slot, change.ok_or(EvalError { span: *span, cause: Cause::Absent })?));
                }
            }
        }
        self.touch(slot);
        Ok(())
    }

    /// Undoes all but the first `changes` changes.
    pub(super) fn rewind(&mut self, changes: usize) {
        while self.state.changes() > changes
            && let Some((slot, change)) = self.state.journal.pop()
        {
            match change {
                Change::Set => {
                    let column = self.column_mut(slot);
                    column.truncate(column.len() - 1);
                }
                Change::Cleared(old) => self.state.lists[slot.0] = *old,
                Change::Added { previous } => self.state.lists[slot.0].undo_add(previous),
                Change::Removed { position } => self.state.lists[slot.0].undo_remove(position),
            }
            self.touch(slot);
        }
    }

    /// Looks at a `var` list, or at any other list as if it were one.
    #[inline]
    pub fn with_list<T>(&self, list: &Expr, look: impl FnOnce(&List) -> T) -> Result<T, EvalError> {
        match list.node {
            Node::List(slot) => Ok(look(self.state.list(slot))),
            _ => Ok(look(&*self.indexed(list)?)),
        }
    }

    /// What a list holds for an item with these parts: a lone number itself, or else a number of its own.
    #[inline]
    pub fn key<'a>(&self, mut parts: impl ExactSizeIterator<Item = Scalar<'a>>) -> i128 {
        let mut flat = Vec::new();
        match parts.next() {
            Some(Scalar::Number(number)) if parts.len() == 0 => return number,
            first => first.into_iter().chain(parts).for_each(|part| part.append_to(&mut flat)),
        }
        let Keys { numbers, items } = &mut *self.keys.borrow_mut();
        *numbers.entry(flat).or_insert_with_key(|flat| {
            items.push(flat.clone());
            items.len() - 1
        }) as i128
    }

    /// Pushes the parts of the item that has this key, one to each slot.
    pub fn push_item(&mut self, key: i128, slots: impl ExactSizeIterator<Item = Slot>) {
        let (is_tuple, mut flat) = (slots.len() > 1, None);
        for slot in slots {
            let is_text = self.spec().slot(slot).kind == Kind::Text;
            if !is_tuple && !is_text {
                return self.push_number(slot, key);
            }
            let flat = flat.get_or_insert_with(|| self.keys.borrow().items[key as usize].clone().into_iter());
            let first = flat.next().unwrap_or_default();
            if is_text {
                let codes = flat.take_while(|&code| code != TEXT_MARKS[1]);
                self.push_text(slot, codes.filter_map(|code| char::from_u32(code as u32)));
            } else {
                self.push_number(slot, first);
            }
        }
    }
}
