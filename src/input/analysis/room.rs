//! How many values, rounds, edges or corners an order or a shape has room for.

use super::Term;
use super::constraints::{Collector, GraphSize, Origin};
use super::idioms::Frequency;
use crate::spec::Comparison::{AtLeast, AtMost, Equal, Less};
use crate::spec::{
    Binary, CountKind, Domain, End, Filter, Graph, GraphKind, Node, Order, Repeat, Role, Shape, Slot,
    Statement, Values, for_each_field,
};

impl Collector<'_> {
    /// How many different values a field can have, if that is known and the same for all its elements.
    pub(super) fn room(&mut self, values: &Values) -> Option<Term> {
        let mut indices = values.targets.iter().filter_map(|target| target.array.as_ref()?.index());
        match &values.domain {
            domain if indices.any(|index| domain.uses(&|slot| slot == index)) => None,
            Domain::Range { bounds, filter: Filter::Step(step) } => {
                let (low, high) = self.ends(bounds);
                Some(high.with(Binary::Subtract, low).with(Binary::Divide, Term::constant(*step)).plus(1))
            }
            Domain::Range { .. } | Domain::Ranges(_) => {
                let ends = values.domain.bounds().iter().map(|bounds| self.ends(bounds));
                ends.map(|(low, high)| Term::span(low, high).or_zero())
                    .reduce(|all, next| all.with(Binary::Add, next))
            }
            Domain::Numbers(options) => Some(Term::constant(options.len() as i128)),
            Domain::Texts(options) => Some(Term::constant(options.len() as i128)),
            Domain::String { length, alphabet, .. } => {
                let (least, most) = length.low.constant().zip(length.high.constant())?;
                let words =
                    |length: i128| (alphabet.len() as i128).saturating_pow(length.clamp(0, 127) as u32);
                (most - least < 128)
                    .then(|| Term::constant((least..=most).map(words).fold(0, i128::saturating_add)))
            }
            Domain::Pattern(_) | Domain::Any => None,
        }
    }

    pub(super) fn shape(&mut self, repeat: &Repeat, count: Term) {
        let needs = match &repeat.shape {
            Some(Shape::Graph(graph)) => self.graph(graph, count),
            Some(Shape::Order { order: Order::Distinct | Order::Increasing, chosen }) => Vec::from_iter(
                self.room_of_rounds(repeat, chosen.as_deref()).map(|room| count.is(AtMost, room.or_zero())),
            ),
            Some(Shape::Disjoint([low, high])) => {
                Vec::from_iter(self.extent_between(*low, *high).map(|room| count.is(AtMost, room.or_zero())))
            }
            Some(Shape::Polygon { is_convex, coordinates }) => {
                let sides: Option<Vec<Term>> =
                    coordinates.iter().map(|&end| self.extent_between(end, end)).collect();
                // A square of side w holds about 3.53 w^(2/3) corners of a convex polygon.
                let fits = sides.map(|sides| match is_convex {
                    true => count
                        .clone()
                        .plus(-2)
                        .with(Binary::Power, Term::constant(3))
                        .is(AtMost, Term::product(sides.into_iter().chain([Term::constant(46)]))),
                    false => count.clone().is(AtMost, Term::product(sides)),
                });
                fits.into_iter().chain([count.is(AtLeast, Term::constant(3))]).collect()
            }
            _ => Vec::from_iter(
                Frequency::of(repeat).and_then(|frequency| self.frequency(repeat, &frequency, count)),
            ),
        };
        needs.into_iter().for_each(|holds| self.constraint(holds, repeat.span, Origin::Structure));
    }

    /// From the least that one value of a round can be to the greatest that another can.
    fn extent_between(&self, low: End, high: End) -> Option<Term> {
        let domain = |end: End| self.layout.place(end.slot).domains.first().cloned();
        Some(Term::span(domain(low)?.0, domain(high)?.1)).filter(|extent| self.is_outside(extent))
    }

    fn is_outside(&self, term: &Term) -> bool {
        term.is_plain()
            && term.names().iter().all(|&(slot, _)| self.open.starts_with(&self.layout.place(slot).scopes))
    }

    fn room_of_rounds(&mut self, repeat: &Repeat, chosen: Option<&[Slot]>) -> Option<Term> {
        let is_flat = |statement: &Statement| {
            !matches!(statement, Statement::Repeat(_) | Statement::OneOf(_) | Statement::If(_))
        };
        let are_tokens =
            chosen.unwrap_or_default().iter().all(|&slot| self.spec.slot(slot).role == Role::Value);
        if !repeat.body.iter().all(is_flat) || !are_tokens {
            return None;
        }
        let mut fields = Vec::new();
        for_each_field(&repeat.body, &mut |values| fields.push(values));
        let mut factors = Vec::new();
        for values in fields {
            let keys = values
                .targets
                .iter()
                .filter(|target| chosen.is_none_or(|chosen| chosen.contains(&target.slot)));
            if keys.clone().any(|target| target.array.is_some()) {
                return None;
            }
            match (keys.count(), values.order) {
                (0, _) => {}
                (2, Some(order)) if values.targets.len() == 2 && values.except.is_none() => {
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
        Some(Term::product(factors)).filter(|room| self.is_outside(room))
    }

    fn graph(&mut self, graph: &Graph, edges: Term) -> Vec<Term> {
        let (low, high) = self.ends(&graph.vertices);
        let vertices = Term::span(low, high);
        let spanning = vertices.clone().plus(-1).or_zero();
        let pairs = Term::product([vertices.clone(), spanning.clone()]);
        let halved = pairs.clone().with(Binary::Divide, Term::constant(2));
        self.graphs.push(GraphSize { vertices, edges: edges.clone() });
        let joins_all = (graph.connected && graph.kind != GraphKind::Tree)
            .then(|| edges.clone().is(AtLeast, spanning.clone()));
        let fits = match graph.kind {
            GraphKind::Tree => Some(edges.is(Equal, spanning)),
            GraphKind::Digraph if graph.simple => Some(edges.is(AtMost, pairs)),
            _ if graph.simple => Some(edges.is(AtMost, halved)),
            GraphKind::Dag => Some(edges.with(Binary::Min, Term::constant(1)).is(AtMost, halved)),
            _ => None,
        };
        fits.into_iter().chain(joins_all).collect()
    }

    /// If the loop goes over all that the lists can hold, their lengths add up to the counts.
    fn frequency(&mut self, repeat: &Repeat, frequency: &Frequency, count: Term) -> Option<Term> {
        let CountKind::Indexed { range, .. } = &repeat.count.kind else { return None };
        let text =
            |bounds: &crate::spec::Bounds| [&bounds.low, &bounds.high].map(|end| self.spec.excerpt(end.span));
        let mut total = Term::constant(0);
        for list in &frequency.lists {
            let (Node::Name { slot, depth }, layout) = (&list.node, &self.layout) else { return None };
            let [bounds] = layout.place(*slot).domain.as_ref()?.bounds() else { return None };
            let [only] = layout.loops_below(*slot, *depth) else { return None };
            (text(bounds) == text(range) && layout.place(*slot).scopes.last() == Some(only)).then_some(())?;
            total = total.with(Binary::Add, layout.scopes[*only].rounds.as_ref()?.count.clone());
        }
        let bound = self.term(&frequency.bound).plus(-i128::from(frequency.comparison == Less));
        let comparison = match frequency.comparison {
            Less => AtMost,
            comparison @ (AtMost | Equal | AtLeast) => comparison,
            _ => return None,
        };
        Some(total.is(comparison, Term::product([count, bound]))).filter(|holds| self.is_outside(holds))
    }
}
