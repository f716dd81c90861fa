//! Keeps a `repeat` that looks at an earlier list from taking quadratic time.

use std::rc::Rc;

use super::list::List;
use super::value::Value;
use super::{Env, EvalError};
use crate::spec::{Arity, Binary, Comparison, Expr, Kind, Node};

/// A list is sorted for searching once it has been compared this often without changing.
const SCANS_BEFORE_SORTING: usize = 8;

/// What is known of one expression. It holds until one of its names changes.
#[derive(Debug, Clone, Default)]
pub struct Memo {
    since: u64,
    value: Option<Value<'static>>,
    scans: usize,
    sorted: Option<Vec<i128>>,
    indexed: Option<Rc<List>>,
}

impl Env<'_> {
    pub(super) fn remembered<'a>(
        &self,
        expr: &Expr,
        compute: impl FnOnce() -> Result<Value<'a>, EvalError>,
    ) -> Result<Value<'a>, EvalError> {
        let Some(id) = self.fresh_memo(expr) else { return compute() };
        if let Some(value) = &self.memos.borrow()[id].value {
            return Ok(value.clone());
        }
        let value = compute()?;
        self.memos.borrow_mut()[id].value = value.detached();
        Ok(value)
    }

    /// Tallies a comparison of a list with a single number, such as `a <= x`, by binary search.
    pub(super) fn tally_by_search(&self, truths: &Expr) -> Result<Option<(usize, usize)>, EvalError> {
        let Node::Binary(Binary::Compare(comparison), left, right) = &truths.node else { return Ok(None) };
        let (list, comparison, single) = match (left.arity, right.arity) {
            _ if left.kind == Kind::Text => return Ok(None),
            (Arity::List, Arity::One) => (left, *comparison, right),
            (Arity::One, Arity::List) => (right, comparison.mirrored(), left),
            _ => return Ok(None),
        };
        let Some(id) = self.fresh_memo(list) else { return Ok(None) };
        let (values, single) = (self.value(list)?, self.number(single)?);
        let memo = &mut self.memos.borrow_mut()[id];
        memo.scans += 1;
        if memo.scans <= SCANS_BEFORE_SORTING {
            return Ok(None);
        }
        let sorted = memo.sorted.get_or_insert_with(|| {
            let mut sorted = values.numbers().to_vec();
            sorted.sort_unstable();
            sorted
        });
        Ok(Some((count_sorted(sorted, comparison, single), sorted.len())))
    }

    /// Any list, in the form that can be searched.
    pub(super) fn indexed(&self, list: &Expr) -> Result<Rc<List>, EvalError> {
        let id = self.fresh_memo(list);
        if let Some(known) = id.and_then(|id| self.memos.borrow()[id].indexed.clone()) {
            return Ok(known);
        }
        let mut indexed = List::default();
        self.keys_of(std::slice::from_ref(list))?.numbers().iter().for_each(|&key| _ = indexed.add(key));
        let indexed = Rc::new(indexed);
        id.inspect(|&id| self.memos.borrow_mut()[id].indexed = Some(Rc::clone(&indexed)));
        Ok(indexed)
    }

    /// The expression's memo, emptied if it is out of date.
    fn fresh_memo(&self, expr: &Expr) -> Option<usize> {
        let id = expr.memo?;
        let memo = &mut self.memos.borrow_mut()[id];
        if self.changed_since(expr, memo.since) {
            *memo = Memo { since: self.clock, ..Memo::default() };
        }
        Some(id)
    }
}

fn count_sorted(sorted: &[i128], comparison: Comparison, single: i128) -> usize {
    use std::cmp::Ordering::{Equal, Greater, Less};
    let below = sorted.partition_point(|&value| value < single);
    let up_to = sorted.partition_point(|&value| value <= single);
    let groups = [(Less, below), (Equal, up_to - below), (Greater, sorted.len() - up_to)];
    groups.iter().filter(|(ordering, _)| comparison.accepts(*ordering)).map(|(_, size)| size).sum()
}
