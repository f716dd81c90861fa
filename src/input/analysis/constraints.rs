//! Walks a description once, to lay out its slots and collect all that a valid input must meet.

use super::layout::{Layout, Rounds, Scope, SlotPlace};
use super::translate::Translator;
use super::{Interval, Term};
use crate::spec::Comparison::{AtLeast, AtMost, Equal};
use crate::spec::{
    Binary, Bounds, Count, CountKind, Domain, Expr, Filter, Graph, GraphKind, Line, Node, Order, Reduce,
    Repeat, Shape, Slot, Span, Spec, Statement, Values, for_each_field,
};

/// What a `require` says, or what a range, an order or a shape needs in order to be possible.
pub struct Constraint {
    pub holds: Term,
    /// It applies only if these scopes are entered.
    pub scopes: Vec<usize>,
    pub span: Span,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Require,
    Structure,
    /// The upper end of this slot's own range.
    High(Slot),
    Low(Slot),
}

/// The numbers of vertices and of edges of a graph.
pub struct GraphSize {
    pub vertices: Term,
    pub edges: Term,
}

#[derive(Default)]
pub struct Collector {
    pub layout: Layout,
    pub constraints: Vec<Constraint>,
    pub graphs: Vec<GraphSize>,
    /// The slots that `require distinct(…)` is about.
    pub distinct: Vec<Slot>,
    pub translator: Translator,
    open: Vec<usize>,
    turn: usize,
}

impl Collector {
    pub fn of(spec: &Spec) -> Self {
        let mut collector = Self { turn: 1, ..Self::default() };
        collector.layout.places.resize(spec.slots().len(), SlotPlace::default());
        collector.block(spec.body());
        collector
    }

    fn block(&mut self, body: &[Statement]) {
        for statement in body {
            match statement {
                Statement::Line(line) => self.line(line),
                Statement::Let(binding) => {
                    self.translator.bind(&self.layout, binding.slot, &binding.value);
                    self.declare(binding.slot, None);
                }
                Statement::Require(require) => {
                    require.condition.conjuncts().into_iter().for_each(|part| self.require(part));
                }
                Statement::Repeat(repeat) => self.repeat(repeat),
                Statement::OneOf(one_of) => {
                    for line in &one_of.lines {
                        let guard = Term::Within(if one_of.lines.len() > 1 {
                            Interval::EITHER
                        } else {
                            Interval::TRUE
                        });
                        self.inside(guard, None, line.span, |collector| collector.line(line));
                    }
                }
                Statement::If(branch) => {
                    let condition = &branch.condition;
                    let is_single = condition.arity == crate::spec::Arity::One;
                    let guard = if is_single { self.term(condition) } else { Term::Within(Interval::EITHER) };
                    self.inside(guard.clone(), None, condition.span, |collector| {
                        collector.block(&branch.then)
                    });
                    self.inside(guard.negation(), None, condition.span, |collector| {
                        collector.block(&branch.otherwise)
                    });
                }
            }
        }
    }

    fn require(&mut self, condition: &Expr) {
        for holds in self.translator.constraints(&self.layout, condition) {
            self.constraint(holds, condition.span, Origin::Require);
        }
        if let Node::Reduce(Reduce::Distinct, list) = &condition.node
            && let Some(slot) = list.name()
        {
            self.distinct.push(slot);
            let list = self.term(list);
            let length = self.translator.length_of(&self.layout, &list);
            let place = self.layout.place(slot);
            if let (Some(length), [(low, high)], None) = (length, &place.domains[..], &place.length) {
                let room = Term::span(low.clone(), high.clone());
                if room.names().iter().all(|&(name, _)| self.layout.place(name).loops.is_empty()) {
                    self.constraint(length.is(AtMost, room), condition.span, Origin::Structure);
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
                    Some(count) => self.looped(count, declare),
                    None => (declare(self), Term::constant(1)).1,
                };
                total = total.with(Binary::Add, count);
            }
            if let (Some(Order::Distinct | Order::Increasing), Some(room)) = (values.order, self.room(values))
            {
                self.constraint(
                    total.is(AtMost, room.with(Binary::Max, Term::constant(0))),
                    values.span,
                    Origin::Structure,
                );
            }
        }
    }

    fn target(&mut self, slot: Slot, values: &Values) {
        let constants = |low: i128, high: i128| (Term::constant(low), Term::constant(high));
        let ends = match &values.domain {
            Domain::Range { bounds, .. } | Domain::String { length: bounds, .. } => self.ends(bounds),
            Domain::Numbers(options) => constants(options[0], options[options.len() - 1]),
            Domain::Texts(options) => {
                let lengths = options.iter().map(|option| option.len() as i128);
                constants(lengths.clone().min().unwrap_or(0), lengths.max().unwrap_or(0))
            }
            Domain::Pattern(pattern) => constants(pattern.lengths.0 as i128, pattern.lengths.1 as i128),
        };
        let length = match &values.domain {
            Domain::String { length, .. } if length.low.span == length.high.span => Some(ends.1.clone()),
            Domain::String { .. } | Domain::Pattern(_) => Some(self.own_name(slot)),
            _ => None,
        };
        self.bounded(slot, ends, values.span);
        if let Some(length) = length {
            self.constraint(
                self.own_name(slot).is(AtLeast, Term::constant(0)),
                values.span,
                Origin::Structure,
            );
            self.layout.places[slot.0].length.get_or_insert(length);
        }
    }

    /// How many different values a field can have, if that is known and the same for all its elements.
    fn room(&mut self, values: &Values) -> Option<Term> {
        match &values.domain {
            _ if values.targets.iter().any(|target| {
                matches!(target.array, Some(Count { kind: CountKind::Indexed { index, .. }, .. })
                    if matches!(&values.domain, Domain::Range { bounds, .. } | Domain::String { length: bounds, .. }
                        if [&bounds.low, &bounds.high].iter().any(|end| end.uses(&|slot| slot == index))))
            }) => None,
            Domain::Range { bounds, filter } => {
                let (low, high) = self.ends(bounds);
                Some(match filter {
                    Filter::Step(step) => high.with(Binary::Subtract, low).with(Binary::Divide, Term::constant(*step)).plus(1),
                    Filter::All | Filter::Prime => Term::span(low, high),
                })
            }
            Domain::Numbers(options) => Some(Term::constant(options.len() as i128)),
            Domain::Texts(options) => Some(Term::constant(options.len() as i128)),
            Domain::String { length, alphabet } => {
                let (least, most) = length.low.constant().zip(length.high.constant())?;
                let words = |length: i128| (alphabet.len() as i128).saturating_pow(length.clamp(0, 127) as u32);
                (most - least < 128).then(|| Term::constant((least..=most).map(words).fold(0, i128::saturating_add)))
            }
            Domain::Pattern(_) => None,
        }
    }

    fn repeat(&mut self, repeat: &Repeat) {
        let count = self.looped(&repeat.count, |collector| collector.block(&repeat.body));
        match &repeat.shape {
            Some(Shape::Graph(graph)) => self.graph(repeat, graph, count),
            Some(Shape::Order { order: Order::Distinct | Order::Increasing, chosen }) => {
                if let Some(room) = self.room_of_rounds(repeat, chosen.as_deref()) {
                    self.constraint(
                        count.is(AtMost, room.with(Binary::Max, Term::constant(0))),
                        repeat.span,
                        Origin::Structure,
                    );
                }
            }
            _ => {}
        }
    }

    fn room_of_rounds(&mut self, repeat: &Repeat, chosen: Option<&[Slot]>) -> Option<Term> {
        let is_flat = |statement: &Statement| {
            !matches!(statement, Statement::Repeat(_) | Statement::OneOf(_) | Statement::If(_))
        };
        if !repeat.body.iter().all(is_flat) {
            return None;
        }
        let mut fields = Vec::new();
        for_each_field(&repeat.body, &mut |values| fields.push(values));
        let mut factors = Vec::new();
        for values in fields {
            let is_key = |slot| chosen.is_none_or(|chosen| chosen.contains(&slot));
            let keys = values.targets.iter().filter(|target| is_key(target.slot));
            if keys.clone().any(|target| target.array.is_some()) {
                return None;
            }
            match (keys.count(), values.order) {
                (0, _) => {}
                (2, Some(order)) if values.targets.len() == 2 => {
                    let room = self.room(values)?;
                    let pairs =
                        Term::product([room.clone(), room.plus(if order == Order::Sorted { 1 } else { -1 })]);
                    factors.push(
                        pairs.with(
                            Binary::Divide,
                            Term::constant(if order == Order::Distinct { 1 } else { 2 }),
                        ),
                    );
                }
                (keys, _) => factors.extend(std::iter::repeat_n(self.room(values)?, keys)),
            }
        }
        let room = Term::product(factors);
        let is_outside = |&(slot, _): &(Slot, usize)| self.layout.place(slot).loops.len() <= self.depth();
        room.names().iter().all(is_outside).then_some(room)
    }

    fn graph(&mut self, repeat: &Repeat, graph: &Graph, edges: Term) {
        let (low, high) = self.ends(&graph.vertices);
        let vertices = Term::span(low, high);
        let mut constraint = |holds| self.constraint(holds, repeat.span, Origin::Structure);
        let spanning = vertices.clone().plus(-1).with(Binary::Max, Term::constant(0));
        let pairs = Term::product([vertices.clone(), spanning.clone()]);
        let halved = pairs.clone().with(Binary::Divide, Term::constant(2));
        match graph.kind {
            GraphKind::Tree => constraint(edges.clone().is(Equal, spanning.clone())),
            GraphKind::Digraph if graph.simple => constraint(edges.clone().is(AtMost, pairs)),
            _ if graph.simple => constraint(edges.clone().is(AtMost, halved)),
            GraphKind::Dag => {
                constraint(edges.clone().with(Binary::Min, Term::constant(1)).is(AtMost, halved))
            }
            _ => {}
        }
        if graph.connected && graph.kind != GraphKind::Tree {
            constraint(edges.clone().is(AtLeast, spanning));
        }
        self.graphs.push(GraphSize { vertices, edges });
    }

    /// Surveys `body` as the inside of a loop, and gives the loop's count.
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
                Term::span(low, high).with(Binary::Max, Term::constant(0))
            }
        };
        self.constraint(rounds.clone().is(AtLeast, Term::constant(0)), count.span, Origin::Structure);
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
        self.layout.scopes.push(Scope { guard, rounds, turns: self.turn..usize::MAX, span });
        self.open.push(scope);
        body(self);
        self.open.pop();
        self.layout.scopes[scope].turns.end = self.turn;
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
            (place.turn, place.scopes, place.loops) = (self.turn, self.open.clone(), loops);
        }
        place.domains.extend(domain);
        self.turn += 1;
    }

    fn constraint(&mut self, holds: Term, span: Span, origin: Origin) {
        let mut scopes = self.open.clone();
        // What is said of every element of a list says nothing if the list is empty.
        for (slot, _) in holds.names() {
            let own = self.layout.place(slot).scopes.iter().filter(|scope| !scopes.contains(scope));
            scopes.extend(own.copied().collect::<Vec<_>>());
        }
        self.constraints.push(Constraint { holds, scopes, span, origin });
    }

    fn own_name(&self, slot: Slot) -> Term {
        Term::Name { slot, depth: self.depth() }
    }

    fn depth(&self) -> usize {
        self.layout.rounds(&self.open).count()
    }

    fn ends(&mut self, bounds: &Bounds) -> (Term, Term) {
        (self.term(&bounds.low), self.term(&bounds.high))
    }

    fn term(&mut self, expr: &Expr) -> Term {
        self.translator.term(&self.layout, expr)
    }
}
