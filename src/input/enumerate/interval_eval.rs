//! What an expression can still come to, in an input that is only partly chosen.

use std::cell::Cell;

use crate::input::interval::Interval;
use crate::spec::{Arity, Binary, Column, Env, Expr, Kind, Node, Reduce, Slot};

/// Longer lists are looked at only from their end, so that a large input does not cost its square.
const LONGEST_LIST: usize = 100;
/// The position that stands for every element not yet chosen.
const LATER: usize = usize::MAX;

/// The values that a slot has yet to take. For a text, "value" means its length throughout.
#[derive(Clone, Copy)]
pub struct Future {
    pub values: Interval,
    pub count: Interval,
}

pub struct IntervalEval<'a> {
    pub env: &'a Env<'a>,
    /// The value being chosen, which comes right after those in `env`.
    pub current: Option<(Slot, Interval)>,
    /// The start of that value, if it is a text.
    pub draft: &'a [char],
    pub futures: &'a mut [Option<Future>],
    /// Inside a round or a branch that has not begun, where it is not known which values a list has.
    pub is_hypothetical: bool,
    pub work: Cell<u64>,
}

/// How many elements of a list can be told apart, and how many follow.
struct Length {
    known: usize,
    later: Interval,
}

impl Length {
    const UNKNOWN: Self = Self { known: 0, later: Interval::NATURAL };
}

impl IntervalEval<'_> {
    pub fn number(&self, expr: &Expr) -> Interval {
        if expr.arity == Arity::One { self.at(expr, 0) } else { Interval::ALL }
    }

    pub fn may_hold(&self, condition: &Expr) -> bool {
        match &condition.node {
            Node::Binary(Binary::And, left, right) => self.may_hold(left) && self.may_hold(right),
            Node::Binary(Binary::Or, left, right) if left.arity == Arity::One => {
                self.may_hold(left) || self.may_hold(right)
            }
            Node::Reduce(Reduce::All, truths) => self.may_hold(truths),
            _ => {
                let Length { known, later } = self.length(condition);
                let first = if known > LONGEST_LIST { known - 2 } else { 0 };
                (first..known)
                    .chain((later.low > 0).then_some(LATER))
                    .all(|at| self.at(condition, at).high > 0)
            }
        }
    }

    fn length(&self, expr: &Expr) -> Length {
        match &expr.node {
            _ if expr.arity == Arity::One => Length { known: 1, later: Interval::ZERO },
            _ if self.is_hypothetical => Length::UNKNOWN,
            &Node::Name { slot, depth } => Length {
                known: self.env.column(slot).len() - self.env.round_start(slot, depth)
                    + usize::from(self.current_of(slot).is_some()),
                later: self.futures[slot.0].map_or(Interval::ZERO, |future| future.count),
            },
            Node::Unary(_, inner) | Node::Element(_, inner) if inner.arity == expr.arity => {
                self.length(inner)
            }
            // These give a single truth when they short-circuit.
            Node::Binary(Binary::And | Binary::Or, left, _) if left.arity != Arity::List => Length::UNKNOWN,
            Node::Binary(_, left, right) => match (left.arity, right.arity) {
                (Arity::One, _) => self.length(right),
                (_, Arity::One) => self.length(left),
                (first, second) if first != second => Length::UNKNOWN,
                (Arity::Optional, _) => Length::UNKNOWN,
                _ => {
                    let (left, right) = (self.length(left), self.length(right));
                    if left.known >= right.known { left } else { right }
                }
            },
            _ => Length::UNKNOWN,
        }
    }

    /// Element `at` of a list, or the one value of anything else.
    fn at(&self, expr: &Expr, at: usize) -> Interval {
        self.work.set(self.work.get() + 1);
        let value = match &expr.node {
            &Node::Constant(value) => Interval::point(value),
            Node::Text(text) => Interval::point(text.len() as i128),
            &Node::Name { slot, depth } => self.name(slot, depth, expr.arity, at),
            Node::Unary(operator, inner) => self.at(inner, at).unary(*operator),
            Node::Binary(Binary::Compare(comparison), left, right) if left.kind == Kind::Text => {
                match (self.text(left, at), self.text(right, at)) {
                    (Some(left), Some(right)) => Interval::point(comparison.accepts(left.cmp(right)).into()),
                    _ => Interval::EITHER,
                }
            }
            Node::Binary(operator, left, right) if !self.is_unaligned(expr, at) => {
                self.at(left, at).binary(*operator, self.at(right, at))
            }
            Node::Reduce(function, list) => self.reduce(*function, list),
            Node::Element(list, index) => match (self.at(index, at).single(), self.length(list).known) {
                (Some(place @ 1..), known) if place <= known as i128 => self.at(list, place as usize - 1),
                _ => self.reduce(Reduce::Min, list).join(self.reduce(Reduce::Max, list)),
            },
            Node::Character(..) => Interval::ONE,
            Node::Binary(..) => Interval::ALL,
        };
        if expr.kind == Kind::Truth { value.meet(Interval::EITHER) } else { value }
    }

    /// Whether [`LATER`] stands for elements that the operands may have chosen already.
    fn is_unaligned(&self, expr: &Expr, at: usize) -> bool {
        at == LATER && expr.arity != Arity::One && self.length(expr).later == Interval::NATURAL
    }

    fn name(&self, slot: Slot, depth: usize, arity: Arity, at: usize) -> Interval {
        let (column, future) = (self.env.column(slot), self.futures[slot.0].map(|future| future.values));
        let chosen = |at| match column {
            Column::Numbers(numbers) => Interval::point(numbers[at]),
            Column::Texts(texts) => Interval::point(texts.get(at).len() as i128),
        };
        let found = match (arity, self.env.round_start(slot, depth).saturating_add(at)) {
            (Arity::One, _) => {
                future.or(self.current_of(slot)).or_else(|| column.len().checked_sub(1).map(chosen))
            }
            _ if self.is_hypothetical => None,
            (_, at) if at < column.len() => Some(chosen(at)),
            (_, at) if at == column.len() => self.current_of(slot).or(future),
            _ => future,
        };
        found.unwrap_or(Interval::ALL)
    }

    /// A text that is chosen already.
    fn text<'e>(&'e self, expr: &'e Expr, at: usize) -> Option<&'e [char]> {
        match &expr.node {
            Node::Text(text) => Some(text),
            &Node::Name { slot, depth } if expr.arity == Arity::List && !self.is_hypothetical => {
                let (texts, at) =
                    (self.env.column(slot).texts(), self.env.round_start(slot, depth).checked_add(at)?);
                (at < texts.len()).then(|| texts.get(at))
            }
            &Node::Name { slot, .. } if expr.arity == Arity::One => {
                let is_final = self.futures[slot.0].is_none() && self.current_of(slot).is_none();
                let texts = self.env.column(slot).texts();
                texts.len().checked_sub(1).filter(|_| is_final).map(|last| texts.get(last))
            }
            _ => None,
        }
    }

    fn reduce(&self, function: Reduce, list: &Expr) -> Interval {
        let Length { known, later } = self.length(list);
        if function == Reduce::Len {
            return Interval::point(known as i128) + later;
        }
        if known > LONGEST_LIST {
            return Interval::ALL;
        }
        let (elements, rest) = ((0..known).map(|at| self.at(list, at)), || self.at(list, LATER));
        let extreme = |operator, identity: i128| {
            let certain = elements
                .clone()
                .fold(Interval::point(identity), |so_far, next| so_far.binary(operator, next));
            match later {
                Interval::ZERO => certain,
                Interval { low: 0, .. } => certain.join(certain.binary(operator, rest())),
                _ => certain.binary(operator, rest()),
            }
        };
        match function {
            Reduce::Sum | Reduce::Count => elements.clone().fold(later * rest(), |sum, next| sum + next),
            Reduce::Min => extreme(Binary::Min, i128::MAX),
            Reduce::Max => extreme(Binary::Max, -i128::MAX),
            Reduce::Any => extreme(Binary::Or, 0),
            Reduce::All => extreme(Binary::And, 1),
            Reduce::Distinct if list.kind != Kind::Text => {
                let mut seen: Vec<i128> = elements.filter_map(Interval::single).collect();
                seen.sort_unstable();
                Interval::new(0, seen.is_sorted_by(|left, right| left < right).into())
            }
            Reduce::Occurrences(wanted) => (0..known)
                .map(|at| self.occurrences(list, at, wanted))
                .fold(Interval::EITHER * later * rest().raised_to(0), |sum, next| sum + next),
            Reduce::Distinct | Reduce::Len => Interval::ALL,
        }
    }

    fn occurrences(&self, list: &Expr, at: usize, wanted: char) -> Interval {
        let is_current = list.name().is_some_and(|slot| self.current_of(slot).is_some())
            && list.arity != Arity::Optional
            && !self.is_hypothetical;
        let start = self.text(list, at).unwrap_or(if is_current { self.draft } else { &[] });
        self.work.set(self.work.get() + start.len() as u64 / 16);
        let found = start.iter().filter(|&&character| character == wanted).count() as i128;
        Interval::new(found, self.at(list, at).high.saturating_sub(start.len() as i128).saturating_add(found))
    }

    fn current_of(&self, slot: Slot) -> Option<Interval> {
        self.current.filter(|(current, _)| *current == slot).map(|(_, values)| values)
    }
}
