//! Turns the checked expressions of a description into terms.

use std::collections::HashMap;

use super::layout::Layout;
use super::term::{Opaque, Total};
use super::{Interval, Term};
use crate::spec::{
    Action, Arity, Binary, Comparison, Expr, Kind, Node, Reduce, Role, Slot, Spec, Unary, Update,
};

/// A `let` that is larger than this is not written out, since each may double the one before.
const LARGEST_BINDING: usize = 60;

pub struct Translator<'s> {
    spec: &'s Spec,
    bindings: HashMap<Slot, Term>,
    pub totals: usize,
    /// No `var` has changed from this turn on.
    steady_since: usize,
    /// The branch whose names stand for those that several branches share.
    branch: Option<Vec<usize>>,
}

impl<'s> Translator<'s> {
    pub fn new(spec: &'s Spec) -> Self {
        Self { spec, bindings: HashMap::new(), totals: 0, steady_since: 0, branch: None }
    }

    pub fn bind(&mut self, layout: &Layout, slot: Slot, value: &Expr) {
        let term = self.term(layout, value);
        self.bindings.insert(slot, if term.size() <= LARGEST_BINDING { term } else { unknown(value) });
    }

    pub fn update(&mut self, layout: &Layout, update: &Update) {
        if let Action::Set(value) = &update.action {
            self.bind(layout, update.slot, value);
        }
        self.steady_since = layout.turn;
    }

    /// What a `var` was set to holds only to the next start or end of a block.
    pub fn forget_vars(&mut self, turn: usize) {
        self.bindings.retain(|&slot, _| self.spec.slot(slot).role != Role::Running);
        self.steady_since = turn;
    }

    pub fn some_value_of(&mut self, layout: &Layout, expr: &Expr) -> Term {
        Term::any_value(expr, self.term(layout, expr))
    }

    pub fn term(&mut self, layout: &Layout, expr: &Expr) -> Term {
        match &expr.node {
            Node::Constant(value) => Term::constant(*value),
            Node::Text(text) => Term::constant(text.len() as i128),
            &Node::Name { slot, depth } => self.name(layout, expr, slot, depth),
            Node::List(_) | Node::Member(..) => self.opaque(layout, expr, unknown(expr)),
            Node::Unary(Unary::Length, text) => self.term(layout, text),
            Node::Unary(operator, inner) => Term::Unary(*operator, Box::new(self.term(layout, inner))),
            Node::Binary(_, left, _) if left.kind == Kind::Text => self.opaque(layout, expr, unknown(expr)),
            Node::Binary(operator, left, right) => {
                self.term(layout, left).with(*operator, self.term(layout, right))
            }
            Node::Reduce(function, list) => {
                let reduced = match function {
                    Reduce::Sum | Reduce::Count => self.summed(layout, list, |item| item),
                    Reduce::Len => self.summed(layout, list, |_| Term::constant(1)),
                    Reduce::Any => self.summed(layout, list, |item| item).map(is_positive),
                    Reduce::All => {
                        self.summed(layout, list, Term::negation).map(is_positive).map(Term::negation)
                    }
                    Reduce::Min
                    | Reduce::Max
                    | Reduce::Distinct
                    | Reduce::Different
                    | Reduce::Occurrences(_) => None,
                };
                reduced.unwrap_or_else(|| {
                    let like = if matches!(function, Reduce::Min | Reduce::Max) {
                        self.term(layout, list)
                    } else {
                        unknown(expr)
                    };
                    self.opaque(layout, expr, like)
                })
            }
            Node::Element(list, _) => {
                let like = self.term(layout, list);
                self.opaque(layout, expr, like)
            }
            Node::Character(..) => Term::constant(1),
        }
    }

    fn name(&self, layout: &Layout, expr: &Expr, mut slot: Slot, depth: usize) -> Term {
        if let Some(branch) = &self.branch {
            slot = self
                .sources(slot)
                .into_iter()
                .find(|&source| branches_of(layout, source) == *branch)
                .unwrap_or(slot);
        }
        let info = self.spec.slot(slot);
        match self.bindings.get(&slot) {
            Some(term) if expr.arity == Arity::One => term.clone(),
            Some(term) => seen_from(term, depth),
            None if info.role == Role::Running => self.opaque(layout, expr, unknown(expr)),
            None if !info.merged_from.is_empty() && expr.arity != Arity::One => {
                self.opaque(layout, expr, Term::Name { slot, depth })
            }
            None => Term::Name { slot, depth },
        }
    }

    /// The names of branches that a shared name stands for.
    pub fn sources(&self, slot: Slot) -> Vec<Slot> {
        let merged = self.spec.slot(slot).merged_from.iter();
        merged
            .flat_map(|&source| {
                Some(self.sources(source)).filter(|inner| !inner.is_empty()).unwrap_or(vec![source])
            })
            .collect()
    }

    /// Translates once for each branch that a name of `expr` is shared by, or else once.
    fn in_each_branch<T>(
        &mut self,
        layout: &Layout,
        expr: &Expr,
        translate: impl Fn(&mut Self) -> T,
    ) -> Vec<T> {
        let sources = elementwise_names(expr)
            .into_iter()
            .map(|slot| self.sources(slot))
            .find(|sources| !sources.is_empty());
        let branches = sources.map_or(vec![None], |sources| {
            sources.into_iter().map(|source| Some(branches_of(layout, source))).collect()
        });
        let outer = self.branch.take();
        let translated = branches.into_iter().map(|branch| {
            self.branch = branch;
            translate(self)
        });
        let translated = translated.collect();
        self.branch = outer;
        translated
    }

    /// The sum of what `item` makes of each element.
    fn summed(&mut self, layout: &Layout, list: &Expr, item: impl Fn(Term) -> Term) -> Option<Term> {
        let parts = self.in_each_branch(layout, list, |translator| {
            let lists = translator.term(layout, list);
            translator.total(layout, item(lists.clone()), &lists)
        });
        parts.into_iter().reduce(|all, next| Some(all?.with(Binary::Add, next?)))?
    }

    fn opaque(&self, layout: &Layout, expr: &Expr, like: Term) -> Term {
        let turns = match expr.uses(&|slot| matches!(self.spec.slot(slot).role, Role::Running | Role::List)) {
            _ if expr.arity != Arity::One => 0..0,
            true => ready(layout, expr).max(self.steady_since)..layout.turn,
            false => ready(layout, expr)..usize::MAX,
        };
        Term::Opaque(Box::new(Opaque { expr: expr.clone(), turns, like }))
    }

    /// Terms that all hold, for each element of their lists, if the condition does.
    pub fn constraints(&mut self, layout: &Layout, condition: &Expr) -> Vec<Term> {
        let whole = |translator: &mut Self| {
            translator.in_each_branch(layout, condition, |translator| translator.term(layout, condition))
        };
        match &condition.node {
            Node::Binary(Binary::And, left, right) => {
                [self.constraints(layout, left), self.constraints(layout, right)].concat()
            }
            Node::Reduce(Reduce::All, truths) => self.constraints(layout, truths),
            Node::Binary(Binary::Compare(comparison), left, right) => self
                .constraints_of_extreme(layout, left, *comparison, right)
                .or_else(|| self.constraints_of_extreme(layout, right, comparison.mirrored(), left))
                .unwrap_or_else(|| whole(self)),
            _ => whole(self),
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
        let bound = self.term(layout, bound);
        let inward = if *function == Reduce::Max { Comparison::AtMost } else { Comparison::AtLeast };
        let each = |translator: &mut Self, comparison| {
            translator.in_each_branch(layout, list, |translator| {
                translator.term(layout, list).is(comparison, bound.clone())
            })
        };
        let some = |translator: &mut Self, comparison| {
            translator.summed(layout, list, |item| item.is(comparison, bound.clone())).map(is_positive)
        };
        Some(match comparison {
            Comparison::Equal => [each(self, inward), vec![some(self, inward.mirrored())?]].concat(),
            _ if comparison == inward || comparison == inward.negated().mirrored() => each(self, comparison),
            _ => vec![some(self, comparison)?],
        })
    }

    fn total(&mut self, layout: &Layout, item: Term, lists: &Term) -> Option<Term> {
        let mut names = lists.names();
        // `count(a == v)` for each `v` of a later loop says nothing of any one element.
        let first = names.iter().map(|&(slot, _)| layout.place(slot).turn).min()?;
        if names.iter().any(|&(slot, _)| layout.place(slot).is_index && layout.place(slot).turn > first) {
            return None;
        }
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
        _ if expr.kind == Kind::Text => Interval::NATURAL,
        Node::Reduce(Reduce::Count | Reduce::Len | Reduce::Different | Reduce::Occurrences(_), _) => {
            Interval::at_least(0)
        }
        _ => Interval::ALL,
    })
}

fn is_positive(count: Term) -> Term {
    count.is(Comparison::AtLeast, Term::constant(1))
}

fn branches_of(layout: &Layout, slot: Slot) -> Vec<usize> {
    layout.place(slot).scopes.iter().copied().filter(|&scope| layout.scopes[scope].rounds.is_none()).collect()
}

/// The names that it takes one element at a time.
fn elementwise_names(expr: &Expr) -> Vec<Slot> {
    match expr.node {
        Node::Unary(..) | Node::Binary(..) => expr.children().flat_map(elementwise_names).collect(),
        _ => Vec::from_iter(expr.name()),
    }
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
