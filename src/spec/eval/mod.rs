//! Evaluates expressions over the values of an input.

mod arithmetic;
mod env;
mod list;
mod memo;
mod progress;
mod running;
mod value;

use std::cell::RefCell;

pub use env::Extent;
use list::List;
pub use progress::stop_evaluating_when;
use rustc_hash::FxHashSet;
use value::Value;

use super::{Arity, Binary, Column, Expr, Kind, Node, Reduce, Span, Spec, Unary};

/// The values of an input so far, as expressions see them. A [`super::walk`] fills it.
pub struct Env<'s> {
    spec: &'s Spec,
    columns: Vec<Column>,
    /// For each depth from 1 and each slot, the length of the column when the current round began.
    marks: Vec<usize>,
    /// For each depth from 1, how often a `var` had changed by then.
    changes_before_round: Vec<usize>,
    /// A stack of the lengths that columns had before the alternatives that are under way.
    saved: Vec<usize>,
    state: running::State,
    keys: RefCell<running::Keys>,
    /// When each slot last changed, by `clock`. Empty if the description has nothing to remember.
    changed: Vec<u64>,
    clock: u64,
    memos: RefCell<Vec<memo::Memo>>,
}

/// An expression has no value for this input, which makes the input invalid.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct EvalError {
    pub span: Span,
    pub cause: Cause,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error("overflows 128 bits")]
    Overflow,
    #[error("divides by zero")]
    DivisionByZero,
    #[error("has a negative exponent")]
    NegativeExponent,
    #[error("has a subscript outside 1..{len}")]
    BadIndex { len: usize },
    #[error("combines lists of {0} and {1} values")]
    UnequalLists(usize, usize),
    #[error("is taken of an empty list")]
    EmptyList,
    #[error("uses a name that this input does not have")]
    Unread,
    #[error("is a negative count")]
    NegativeCount,
    #[error("is an empty range")]
    EmptyRange,
    #[error("removes what is not in the list")]
    Absent,
    #[error("was still being evaluated when the run was stopped")]
    Stopped,
}

impl Env<'_> {
    fn value<'a>(&'a self, expr: &'a Expr) -> Result<Value<'a>, EvalError> {
        match &expr.node {
            Node::Constant(value) => Ok(Value::Number(*value)),
            Node::Text(text) => Ok(Value::Text(text)),
            Node::Name { slot, depth } => Ok(self.name(*slot, *depth, expr.arity)),
            _ => self.remembered(expr, || self.compute(expr)),
        }
    }

    fn compute<'a>(&'a self, expr: &'a Expr) -> Result<Value<'a>, EvalError> {
        progress::count_steps(4).map_err(|cause| EvalError { span: expr.span, cause })?;
        if let Some(outcome) = self.about_running_list(expr)? {
            return outcome.map(Value::Number).map_err(|cause| EvalError { span: expr.span, cause });
        }
        let outcome = match &expr.node {
            Node::List(slot) => Ok(self.state.list(*slot).iter().collect::<Vec<_>>().into()),
            Node::Member(item, list) => {
                let keys = self.keys_of(item)?;
                let is_in = |list: &List| {
                    Value::tabulate(keys.list_len(), |at| Ok(list.contains(keys.number(at)).into()))
                };
                self.with_list(list, is_in)?
            }
            Node::Constant(_) | Node::Text(_) | Node::Name { .. } => return self.value(expr),
            Node::Unary(operator, operand) => unary(*operator, &self.value(operand)?),
            Node::Binary(operator, left, right) => match (operator, self.value(left)?) {
                (Binary::And, Value::Number(0)) => Ok(Value::Number(0)),
                (Binary::Or, Value::Number(1)) => Ok(Value::Number(1)),
                (_, first) => binary(*operator, left.kind, &first, &self.value(right)?),
            },
            Node::Reduce(function @ (Reduce::Any | Reduce::All | Reduce::Count), truths) => {
                let (held, total) = self.tally(truths)?;
                Ok(Value::Number(match function {
                    Reduce::Any => i128::from(held > 0),
                    Reduce::All => i128::from(held == total),
                    _ => held as i128,
                }))
            }
            Node::Reduce(function, list) => reduce(*function, &self.value(list)?).map(Value::Number),
            Node::Element(list, index) => element(expr.kind, &self.value(list)?, &self.value(index)?),
            Node::Character(text, index) => character(&self.value(text)?, &self.value(index)?),
        };
        outcome.map_err(|cause| EvalError { span: expr.span, cause })
    }

    /// The functions of a `var` list that need not look at all of it.
    fn about_running_list(&self, expr: &Expr) -> Result<Option<Result<i128, Cause>>, EvalError> {
        let (Node::Reduce(_, operand) | Node::Element(operand, _)) = &expr.node else { return Ok(None) };
        let Node::List(slot) = operand.node else { return Ok(None) };
        let list = self.state.list(slot);
        let extreme = |side: usize| list.extremes().map(|ends| ends[side]).ok_or(Cause::EmptyList);
        Ok(Some(match &expr.node {
            Node::Reduce(Reduce::Len, _) => Ok(list.len() as i128),
            Node::Reduce(Reduce::Sum, _) => Ok(list.sum()),
            Node::Reduce(Reduce::Min, _) => extreme(0),
            Node::Reduce(Reduce::Max, _) => extreme(1),
            Node::Reduce(Reduce::Different, _) => Ok(list.different() as i128),
            Node::Reduce(Reduce::Distinct, _) => Ok((list.different() == list.len()).into()),
            Node::Element(_, index) if index.arity == Arity::One => {
                position(self.number(index)?, list.len()).map(|index| list.get(index))
            }
            _ => return Ok(None),
        }))
    }

    /// The key of an item, or of each if its parts are lists.
    fn keys_of<'a>(&'a self, item: &'a [Expr]) -> Result<Value<'a>, EvalError> {
        if let [only] = item
            && only.kind != Kind::Text
        {
            return self.value(only);
        }
        let parts = item.iter().map(|part| self.value(part)).collect::<Result<Vec<_>, _>>()?;
        let keys = common_len(&parts).and_then(|len| {
            Value::tabulate(len, |at| Ok(self.key(parts.iter().map(|part| part.scalar(at)))))
        });
        keys.map_err(|cause| EvalError { span: item[0].span, cause })
    }

    /// Whether a condition is true; for a list, whether some of it is.
    pub fn holds_somewhere(&self, condition: &Expr) -> Result<bool, EvalError> {
        self.tally(condition).map(|(held, _)| held > 0)
    }

    /// Each side of an outermost `and` is judged by itself, so their lists may differ in length.
    fn all_true(&self, condition: &Expr) -> Result<bool, EvalError> {
        match &condition.node {
            Node::Binary(Binary::And, left, right) => Ok(self.all_true(left)? && self.all_true(right)?),
            _ => self.tally(condition).map(|(held, total)| held == total),
        }
    }

    /// How many of the truths hold, and how many there are.
    fn tally(&self, truths: &Expr) -> Result<(usize, usize), EvalError> {
        if let Some(tally) = self.tally_by_search(truths)? {
            return Ok(tally);
        }
        let value = self.value(truths)?;
        let truths = value.numbers();
        Ok((truths.iter().filter(|&&truth| truth != 0).count(), truths.len()))
    }
}

/// The length of those that are lists, which must agree.
#[inline]
fn common_len<'v, 'a: 'v>(values: impl IntoIterator<Item = &'v Value<'a>>) -> Result<Option<usize>, Cause> {
    values.into_iter().filter_map(Value::list_len).try_fold(None, |known, len| match known {
        Some(known) if known != len => Err(Cause::UnequalLists(known, len)),
        _ => Ok(Some(len)),
    })
}

fn unary<'a>(operator: Unary, operand: &Value<'_>) -> Result<Value<'a>, Cause> {
    Value::tabulate(operand.list_len(), |at| match operator {
        Unary::Length => Ok(operand.text(at).len() as i128),
        _ => operator.apply(operand.number(at)),
    })
}

fn binary<'a>(operator: Binary, kind: Kind, left: &Value<'_>, right: &Value<'_>) -> Result<Value<'a>, Cause> {
    let len = common_len([left, right])?;
    Value::tabulate(len, |at| match (operator, kind) {
        (Binary::Compare(comparison), Kind::Text) => {
            Ok(comparison.accepts(left.text(at).cmp(right.text(at))).into())
        }
        _ => operator.apply(left.number(at), right.number(at)),
    })
}

fn reduce(function: Reduce, list: &Value<'_>) -> Result<i128, Cause> {
    let len = list.list_len().unwrap_or(1);
    progress::count_steps(len)?;
    let different = || (0..len).map(|at| list.scalar(at)).collect::<FxHashSet<_>>().len();
    let mut numbers = list.numbers().iter().copied();
    let texts = (0..len).map(|at| list.text(at));
    match function {
        Reduce::Min => numbers.min().ok_or(Cause::EmptyList),
        Reduce::Max => numbers.max().ok_or(Cause::EmptyList),
        Reduce::Sum => numbers.try_fold(0, i128::checked_add).ok_or(Cause::Overflow),
        Reduce::Len => Ok(len as i128),
        Reduce::Distinct => Ok((different() == len).into()),
        Reduce::Different => Ok(different() as i128),
        Reduce::Occurrences(wanted) => Ok(texts.flatten().filter(|&&found| found == wanted).count() as i128),
        Reduce::Any | Reduce::All | Reduce::Count => unreachable!("truths are tallied"),
    }
}

fn position(index: i128, len: usize) -> Result<usize, Cause> {
    if (1..=len as i128).contains(&index) { Ok(index as usize - 1) } else { Err(Cause::BadIndex { len }) }
}

fn element<'a>(kind: Kind, list: &Value<'a>, index: &Value<'_>) -> Result<Value<'a>, Cause> {
    let place = |at| position(index.number(at), list.list_len().unwrap_or(1));
    match kind {
        Kind::Text => Value::tabulate_texts(index.list_len(), |at| Ok(list.text(place(at)?))),
        _ => Value::tabulate(index.list_len(), |at| Ok(list.number(place(at)?))),
    }
}

fn character<'a>(text: &Value<'a>, index: &Value<'_>) -> Result<Value<'a>, Cause> {
    let Value::Text(text) = *text else { return Ok(Value::Picked(Vec::new())) };
    Value::tabulate_texts(index.list_len(), |at| {
        position(index.number(at), text.len()).map(|place| &text[place..=place])
    })
}
