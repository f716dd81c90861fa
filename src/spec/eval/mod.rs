//! Evaluates expressions over the values of an input.

mod arithmetic;
mod env;
mod memo;
mod value;

use std::collections::HashSet;

pub use env::{Env, Extent};
use value::Value;

use super::{Binary, Expr, Kind, Node, Reduce, Span, Unary};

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
        let outcome = match &expr.node {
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
            Node::Reduce(function, list) => {
                reduce(*function, list.kind, &self.value(list)?).map(Value::Number)
            }
            Node::Element(list, index) => element(expr.kind, &self.value(list)?, &self.value(index)?),
            Node::Character(text, index) => character(&self.value(text)?, &self.value(index)?),
        };
        outcome.map_err(|cause| EvalError { span: expr.span, cause })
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

fn unary<'a>(operator: Unary, operand: &Value<'_>) -> Result<Value<'a>, Cause> {
    Value::tabulate(operand.list_len(), |at| match operator {
        Unary::Length => Ok(operand.text(at).len() as i128),
        _ => operator.apply(operand.number(at)),
    })
}

fn binary<'a>(operator: Binary, kind: Kind, left: &Value<'_>, right: &Value<'_>) -> Result<Value<'a>, Cause> {
    let len = match (left.list_len(), right.list_len()) {
        (Some(first), Some(second)) if first != second => return Err(Cause::UnequalLists(first, second)),
        (first, second) => first.or(second),
    };
    Value::tabulate(len, |at| match (operator, kind) {
        (Binary::Compare(comparison), Kind::Text) => {
            Ok(comparison.accepts(left.text(at).cmp(right.text(at))).into())
        }
        _ => operator.apply(left.number(at), right.number(at)),
    })
}

fn reduce(function: Reduce, kind: Kind, list: &Value<'_>) -> Result<i128, Cause> {
    let len = list.list_len().unwrap_or(1);
    let mut numbers = list.numbers().iter().copied();
    let texts = (0..len).map(|at| list.text(at));
    match function {
        Reduce::Min => numbers.min().ok_or(Cause::EmptyList),
        Reduce::Max => numbers.max().ok_or(Cause::EmptyList),
        Reduce::Sum => numbers.try_fold(0, i128::checked_add).ok_or(Cause::Overflow),
        Reduce::Len => Ok(len as i128),
        Reduce::Distinct if kind == Kind::Text => Ok((texts.collect::<HashSet<_>>().len() == len).into()),
        Reduce::Distinct => {
            let mut sorted: Vec<i128> = numbers.collect();
            sorted.sort_unstable();
            Ok(sorted.is_sorted_by(|left, right| left < right).into())
        }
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
