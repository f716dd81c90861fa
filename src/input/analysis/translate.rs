//! Turns the checked expressions of a description into terms.

use std::collections::HashMap;

use super::layout::Layout;
use super::term::{Opaque, Total};
use super::{Interval, Term};
use crate::spec::{Arity, Binary, Comparison, Expr, Kind, Node, Reduce, Slot, Unary};

/// A `let` that is larger than this is not written out, since each may double the one before.
const LARGEST_BINDING: usize = 60;

#[derive(Default)]
pub struct Translator {
    bindings: HashMap<Slot, Term>,
    pub totals: usize,
}

impl Translator {
    pub fn bind(&mut self, layout: &Layout, slot: Slot, value: &Expr) {
        let term = self.term(layout, value);
        let is_plain = term.size() <= LARGEST_BINDING && !self.bindings.contains_key(&slot);
        self.bindings.insert(slot, if is_plain { term } else { unknown(value) });
    }

    pub fn term(&mut self, layout: &Layout, expr: &Expr) -> Term {
        match &expr.node {
            Node::Constant(value) => Term::constant(*value),
            Node::Text(text) => Term::constant(text.len() as i128),
            &Node::Name { slot, depth } => match self.bindings.get(&slot) {
                Some(term) if expr.arity == Arity::One => term.clone(),
                Some(term) => seen_from(term, depth),
                None => Term::Name { slot, depth },
            },
            Node::Unary(Unary::Length, text) => self.term(layout, text),
            Node::Unary(operator, inner) => Term::Unary(*operator, Box::new(self.term(layout, inner))),
            Node::Binary(_, left, _) if left.kind == Kind::Text => opaque(layout, expr, unknown(expr)),
            Node::Binary(operator, left, right) => {
                self.term(layout, left).with(*operator, self.term(layout, right))
            }
            Node::Reduce(function, list) => {
                let item = self.term(layout, list);
                let reduced = match function {
                    Reduce::Sum | Reduce::Count => self.total(layout, item.clone(), &item),
                    Reduce::Len => self.total(layout, Term::constant(1), &item),
                    Reduce::Any => self.any(layout, item.clone()),
                    Reduce::All => self.any(layout, item.clone().negation()).map(Term::negation),
                    Reduce::Min | Reduce::Max => Some(opaque(layout, expr, item)),
                    Reduce::Distinct | Reduce::Occurrences(_) => None,
                };
                reduced.unwrap_or_else(|| opaque(layout, expr, unknown(expr)))
            }
            Node::Element(list, _) => opaque(layout, expr, self.term(layout, list)),
            Node::Character(..) => Term::constant(1),
        }
    }

    /// Terms that all hold, for each element of their lists, if the condition does.
    pub fn constraints(&mut self, layout: &Layout, condition: &Expr) -> Vec<Term> {
        match &condition.node {
            Node::Binary(Binary::And, left, right) => {
                [self.constraints(layout, left), self.constraints(layout, right)].concat()
            }
            Node::Reduce(Reduce::All, truths) => self.constraints(layout, truths),
            Node::Binary(Binary::Compare(comparison), left, right) => self
                .constraints_of_extreme(layout, left, *comparison, right)
                .or_else(|| self.constraints_of_extreme(layout, right, comparison.mirrored(), left))
                .unwrap_or_else(|| vec![self.term(layout, condition)]),
            _ => vec![self.term(layout, condition)],
        }
    }

    /// How many elements the lists in `lists` have.
    pub fn length_of(&mut self, layout: &Layout, lists: &Term) -> Option<Term> {
        self.total(layout, Term::constant(1), lists)
    }

    /// `max(a) <= 5` is about every element, and `max(a) >= 5` about one of them.
    fn constraints_of_extreme(
        &mut self,
        layout: &Layout,
        extreme: &Expr,
        comparison: Comparison,
        bound: &Expr,
    ) -> Option<Vec<Term>> {
        let Node::Reduce(function @ (Reduce::Min | Reduce::Max), list) = &extreme.node else { return None };
        if bound.arity != Arity::One || comparison == Comparison::NotEqual {
            return None;
        }
        let (item, bound) = (self.term(layout, list), self.term(layout, bound));
        let inward = if *function == Reduce::Max { Comparison::AtMost } else { Comparison::AtLeast };
        let holds = |comparison| item.clone().is(comparison, bound.clone());
        Some(match comparison {
            Comparison::Equal => vec![holds(inward), self.any(layout, holds(inward.mirrored()))?],
            _ if comparison == inward || comparison == inward.negated().mirrored() => vec![holds(comparison)],
            _ => vec![self.any(layout, holds(comparison))?],
        })
    }

    fn any(&mut self, layout: &Layout, truth: Term) -> Option<Term> {
        Some(self.total(layout, truth.clone(), &truth)?.is(Comparison::AtLeast, Term::constant(1)))
    }

    fn total(&mut self, layout: &Layout, item: Term, lists: &Term) -> Option<Term> {
        let mut names = lists.names();
        names.retain(|&(slot, depth)| !layout.loops_below(slot, depth).is_empty());
        names.sort_by_key(|&(slot, _)| layout.place(slot).turn);
        let depth = names.last()?.1;
        self.totals += 1;
        let members = names.into_iter().map(|(slot, _)| slot).collect();
        Some(Term::Total(Box::new(Total { id: self.totals - 1, item, members, depth })))
    }
}

fn unknown(expr: &Expr) -> Term {
    Term::Within(match &expr.node {
        _ if expr.kind == Kind::Truth => Interval::EITHER,
        Node::Reduce(Reduce::Count | Reduce::Len | Reduce::Occurrences(_), _) => Interval::at_least(0),
        _ => Interval::ALL,
    })
}

fn opaque(layout: &Layout, expr: &Expr, like: Term) -> Term {
    let ready = if expr.arity == Arity::One { ready(layout, expr) } else { usize::MAX };
    Term::Opaque(Box::new(Opaque { expr: expr.clone(), ready, like }))
}

fn ready(layout: &Layout, expr: &Expr) -> usize {
    let own = match expr.node {
        Node::Name { slot, depth } => match layout.loops_below(slot, depth).first() {
            Some(&outermost) => layout.scopes[outermost].turns.end,
            None => layout.place(slot).turn + 1,
        },
        _ => 0,
    };
    expr.children().map(|child| ready(layout, child)).fold(own, usize::max)
}

/// A `let` of a `repeat`, as those outside that `repeat` see it.
fn seen_from(term: &Term, outer: usize) -> Term {
    match term {
        Term::Within(_) => term.clone(),
        &Term::Name { slot, depth } => Term::Name { slot, depth: depth.min(outer) },
        Term::Unary(operator, inner) => Term::Unary(*operator, Box::new(seen_from(inner, outer))),
        Term::Binary(operator, left, right) => {
            seen_from(left, outer).with(*operator, seen_from(right, outer))
        }
        Term::Total(_) | Term::Opaque(_) => Term::Within(Interval::ALL),
    }
}
