//! Goes over a description once, to lay out its slots and collect all that a valid input must meet.

use std::collections::HashMap;

use super::layout::{Layout, Rounds, Scope, SlotPlace};
use super::translate::Translator;
use super::{Interval, Term};
use crate::spec::Comparison::{AtLeast, AtMost, Less};
use crate::spec::{
    Arity, Binary, Bounds, Count, CountKind, Domain, Expr, Kind, Let, Line, Node, Order, Reduce, Slot, Span,
    Spec, Statement, Values,
};

/// What a `require` says, or what a range, an order or a shape needs in order to be possible.
pub struct Constraint {
    pub holds: Term,
    /// It applies only if these scopes are entered.
    pub scopes: Vec<usize>,
    /// How many of them it is written inside.
    pub depth: usize,
    pub span: Span,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Require,
    Structure,
    /// What the order of a field implies. It only narrows hulls, since the values are put in order together.
    Order,
    /// The upper end of this slot's own range.
    High(Slot),
    Low(Slot),
}

/// The numbers of vertices and of edges of a graph.
pub struct GraphSize {
    pub vertices: Term,
    pub edges: Term,
}

pub struct Collector<'s> {
    pub spec: &'s Spec,
    pub layout: Layout,
    pub constraints: Vec<Constraint>,
    pub graphs: Vec<GraphSize>,
    /// The slots that `require distinct(…)` is about.
    pub distinct: Vec<Slot>,
    /// The sides of each comparison and of each `or` that a `require` joins with `and`.
    pub operands: HashMap<Span, Term>,
    pub translator: Translator<'s>,
    pub(super) open: Vec<usize>,
    /// The side of an `or` that is taken to hold.
    assumed: Option<Span>,
}

impl<'s> Collector<'s> {
    pub fn of(spec: &'s Spec, assumed: Option<Span>) -> Self {
        let mut collector = Self {
            spec,
            layout: Layout {
                places: vec![SlotPlace::default(); spec.slots().len()],
                scopes: Vec::new(),
                turn: 1,
            },
            constraints: Vec::new(),
            graphs: Vec::new(),
            distinct: Vec::new(),
            operands: HashMap::new(),
            translator: Translator::new(spec),
            open: Vec::new(),
            assumed,
        };
        collector.block(spec.body());
        collector
    }

    fn block(&mut self, body: &[Statement]) {
        for statement in body {
            match statement {
                Statement::Line(line) => self.line(line),
                Statement::Let(binding) => self.binding(binding),
                Statement::Update(update) => self.translator.update(&self.layout, update),
                Statement::Require(require) => {
                    require.condition.conjuncts().into_iter().for_each(|part| self.require(part))
                }
                Statement::Repeat(repeat) => {
                    let count = self.looped(&repeat.count, |collector| collector.block(&repeat.body));
                    self.shape(repeat, count);
                }
                Statement::OneOf(one_of) => {
                    self.declare(one_of.choice, None);
                    let guard = Term::Within(Interval::new((one_of.alternatives.len() == 1).into(), 1));
                    for alternative in &one_of.alternatives {
                        self.inside(guard.clone(), None, alternative.span, |collector| {
                            collector.block(&alternative.body)
                        });
                    }
                }
                Statement::If(branch) => {
                    let condition = &branch.condition;
                    let guard = if condition.arity == Arity::One {
                        self.term(condition)
                    } else {
                        Term::Within(Interval::EITHER)
                    };
                    self.layout.places[branch.choice.0].term = Some(guard.clone());
                    for (guard, body) in
                        [(guard.clone(), &branch.then), (guard.negation(), &branch.otherwise)]
                    {
                        self.inside(guard, None, condition.span, |collector| collector.block(body));
                    }
                }
            }
        }
    }

    fn binding(&mut self, Let { slot, value }: &Let) {
        if self.spec.slot(*slot).merged_from.is_empty() {
            self.translator.bind(&self.layout, *slot, value);
            return self.declare(*slot, None);
        }
        // A name that branches share has its value once the last of them is over.
        let (source, branch) = (self.translator.some_value_of(&self.layout, value), self.open.pop());
        self.layout.places[slot.0].turn = 0;
        self.declare(*slot, Some((source.clone(), source)));
        self.open.extend(branch);
    }

    fn require(&mut self, condition: &Expr) {
        for holds in self.translator.constraints(&self.layout, condition) {
            self.constraint(holds, condition.span, Origin::Require);
        }
        let sides = condition.operands(Binary::Or);
        for operand in condition.comparisons().map(|(left, ..)| left).chain(sides.iter().copied()) {
            let term = self.term(operand);
            self.operands.insert(operand.span, term);
        }
        if let Some(side) = sides.iter().find(|side| sides.len() > 1 && Some(side.span) == self.assumed) {
            side.conjuncts().into_iter().for_each(|part| self.require(part));
        }
        if let Node::Reduce(Reduce::Distinct, list) = &condition.node
            && let Node::Name { slot, depth } = list.node
        {
            let place = &mut self.layout.places[slot.0];
            place.distinct_within =
                place.distinct_within.or(place.scopes.starts_with(&self.open).then_some(depth));
            self.distinct.push(slot);
            let list = self.term(list);
            let length = self.translator.length_of(&self.layout, &list);
            if let (Some(length), [(low, high)], false) =
                (length, &self.layout.place(slot).domains[..], self.spec.slot(slot).kind == Kind::Text)
            {
                let room = Term::span(low.clone(), high.clone());
                if room.is_plain()
                    && room.names().iter().all(|&(name, _)| self.layout.place(name).loops.is_empty())
                {
                    self.constraint(length.is(AtMost, room.or_zero()), condition.span, Origin::Structure);
                }
            }
        }
    }

    fn line(&mut self, line: &Line) {
        for values in line.values() {
            let mut total = Term::constant(0);
            for target in &values.targets {
                let declare = |collector: &mut Self| collector.target(target.slot, values);
                let count = match &target.array {
                    Some(count) => {
                        let length = self.looped(count, declare);
                        self.fit_in_hull(values, target.slot, count, &length);
                        length
                    }
                    None => (declare(self), Term::constant(1)).1,
                };
                total = total.with(Binary::Add, count);
            }
            let Some(order) = values.order.filter(|_| values.except.is_none()) else { continue };
            if let Some(room) = self.room(values).filter(|_| order != Order::Sorted) {
                self.constraint(total.is(AtMost, room.or_zero()), values.span, Origin::Structure);
            }
            let is_number = |slot| self.spec.slot(slot).kind != Kind::Text;
            let singles =
                values.targets.iter().filter(|target| target.array.is_none() && is_number(target.slot));
            let names: Vec<Term> = singles.map(|target| self.own_name(target.slot)).collect();
            for pair in names.windows(2).filter(|_| order != Order::Distinct) {
                let comparison = if order == Order::Sorted { AtMost } else { Less };
                self.constraint(pair[0].clone().is(comparison, pair[1].clone()), values.span, Origin::Order);
            }
        }
    }

    /// A `require` may leave distinct numbers less room than their range has.
    fn fit_in_hull(&mut self, values: &Values, slot: Slot, count: &Count, length: &Term) {
        if matches!(values.order, Some(Order::Distinct | Order::Increasing))
            && values.except.is_none()
            && self.spec.slot(slot).kind != Kind::Text
        {
            let any = Term::any_value(count.high(), self.own_name(slot));
            self.constraint(
                length.clone().is(AtMost, Term::span(any.clone(), any)),
                values.span,
                Origin::Order,
            );
        }
    }

    fn target(&mut self, slot: Slot, values: &Values) {
        let domain = &values.domain;
        let written: Vec<(Term, Term)> = domain.bounds().iter().map(|bounds| self.ends(bounds)).collect();
        let outer = written
            .into_iter()
            .reduce(|all, next| (all.0.with(Binary::Min, next.0), all.1.with(Binary::Max, next.1)));
        let ends = outer.unwrap_or_else(|| match (domain, &values.membership) {
            (Domain::Any, Some(membership)) if membership.is_inside => {
                let item = self.translator.some_value_of(&self.layout, &membership.list);
                (item.clone(), item)
            }
            _ => {
                let range = super::constant_members(domain).range.meet(Interval::ALL);
                (Term::constant(range.low), Term::constant(range.high))
            }
        });
        let length = match domain {
            Domain::String { length, .. } if length.low.span == length.high.span => Some(ends.1.clone()),
            _ => domain.is_spelled().then(|| self.own_name(slot)),
        };
        self.bounded(slot, ends, values.span);
        if self.spec.slot(slot).kind == Kind::Text {
            self.constraint(
                self.own_name(slot).is(AtLeast, Term::constant(0)),
                values.span,
                Origin::Structure,
            );
        }
        if let (Domain::String { rule: Some(rule), alphabet, .. }, Some(length)) = (domain, &length) {
            let rest = length.clone().with(Binary::Remainder, Term::constant(rule.length_step(alphabet)));
            self.constraint(
                rest.is(crate::spec::Comparison::Equal, Term::constant(0)),
                values.span,
                Origin::Structure,
            );
        }
        let place = &mut self.layout.places[slot.0];
        (place.length, place.domain) = (length, Some(domain.clone()));
    }

    /// Goes over `body` as the inside of a loop, and gives the loop's count.
    fn looped(&mut self, count: &Count, body: impl FnOnce(&mut Self)) -> Term {
        let mut index = None;
        let rounds = match &count.kind {
            CountKind::Exact(expr) => self.term(expr),
            CountKind::Unstated(bounds) => {
                let ends = self.ends(bounds);
                self.bounded(count.slot, ends, count.span);
                self.own_name(count.slot)
            }
            CountKind::Indexed { index: slot, range } => {
                let (low, high) = self.ends(range);
                index = Some((*slot, (low.clone(), high.clone())));
                Term::span(low, high).or_zero()
            }
        };
        self.constraint(rounds.clone().is(AtLeast, Term::constant(0)), count.span, Origin::Structure);
        let place = &mut self.layout.places[count.slot.0];
        (place.term, place.first_turn_inside) = (Some(rounds.clone()), self.layout.turn);
        let guard = rounds.clone().is(AtLeast, Term::constant(1));
        self.inside(
            guard,
            Some(Rounds { slot: count.slot, count: rounds.clone() }),
            count.span,
            |collector| {
                if let Some((slot, ends)) = index {
                    collector.declare(slot, Some(ends));
                    collector.layout.places[slot.0].is_index = true;
                }
                body(collector);
            },
        );
        rounds
    }

    fn inside(&mut self, guard: Term, rounds: Option<Rounds>, span: Span, body: impl FnOnce(&mut Self)) {
        let scope = self.layout.scopes.len();
        self.open.push(scope);
        self.layout.scopes.push(Scope {
            guard,
            rounds,
            turns: self.layout.turn..usize::MAX,
            span,
            path: self.open.clone(),
        });
        self.translator.forget_vars(self.layout.turn);
        body(self);
        self.translator.forget_vars(self.layout.turn);
        self.open.pop();
        self.layout.scopes[scope].turns.end = self.layout.turn;
    }

    /// Declares a slot, and requires earlier values to leave it room.
    fn bounded(&mut self, slot: Slot, (low, high): (Term, Term), span: Span) {
        self.declare(slot, Some((low.clone(), high.clone())));
        self.constraint(self.own_name(slot).is(AtLeast, low.clone()), span, Origin::Low(slot));
        self.constraint(self.own_name(slot).is(AtMost, high.clone()), span, Origin::High(slot));
        self.constraint(low.is(AtMost, high), span, Origin::Structure);
    }

    fn declare(&mut self, slot: Slot, domain: Option<(Term, Term)>) {
        let loops =
            self.open.iter().copied().filter(|&scope| self.layout.scopes[scope].rounds.is_some()).collect();
        let place = &mut self.layout.places[slot.0];
        if place.turn == 0 {
            (place.turn, place.scopes, place.loops) = (self.layout.turn, self.open.clone(), loops);
        }
        place.domains.extend(domain);
        self.layout.turn += 1;
    }

    pub(super) fn constraint(&mut self, holds: Term, span: Span, origin: Origin) {
        let mut scopes = self.open.clone();
        // What is said of every element of a list says nothing if the list is empty.
        for (slot, _) in holds.names() {
            let own = self.layout.place(slot).scopes.iter().filter(|scope| !scopes.contains(scope));
            scopes.extend(own.copied().collect::<Vec<_>>());
        }
        if matches!(origin, Origin::Require | Origin::Structure) {
            self.note_limit(&holds, &scopes);
        }
        self.constraints.push(Constraint { holds, scopes, depth: self.open.len(), span, origin });
    }

    /// Keeps a comparison of a name with earlier single values, if it applies wherever the name has a value.
    fn note_limit(&mut self, holds: &Term, scopes: &[usize]) {
        let Term::Binary(Binary::Compare(comparison), left, right) = holds else { return };
        for (name, comparison, other) in [(left, *comparison, right), (right, comparison.mirrored(), left)] {
            let Some(slot) = name.name() else { continue };
            let (place, names) = (self.layout.place(slot), other.names());
            let is_earlier =
                |other: &SlotPlace| other.turn < place.turn && place.scopes.starts_with(&other.scopes);
            if other.is_plain()
                && !names.is_empty()
                && names.iter().all(|&(name, _)| is_earlier(self.layout.place(name)))
                && scopes.iter().all(|scope| place.scopes.contains(scope))
            {
                self.layout.places[slot.0].limits.push((comparison, (**other).clone()));
            }
        }
    }

    fn own_name(&self, slot: Slot) -> Term {
        Term::Name { slot, depth: self.layout.rounds(&self.open).count() }
    }

    pub(super) fn ends(&mut self, bounds: &Bounds) -> (Term, Term) {
        (self.term(&bounds.low), self.term(&bounds.high))
    }

    pub(super) fn term(&mut self, expr: &Expr) -> Term {
        self.translator.term(&self.layout, expr)
    }
}
