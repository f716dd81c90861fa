//! One pass over the statements, narrowing the state by each.

use std::cell::Cell;

use crate::input::interval::Interval;
use crate::input::limits_reached::narrow::Feasible;
use crate::input::limits_reached::quantity::totals;
use crate::input::limits_reached::state::{Presence, State};
use crate::spec::{
    Bounds, Count, CountKind, Expr, Graph, GraphKind, If, Kind, Line, Order, Repeat, Shape, Slot, Span, Spec,
    Statement, for_each_statement,
};

pub struct Walk<'s> {
    pub spec: &'s Spec,
    /// This place occurs in the input, with a value in this range.
    pub supposed: Option<(Span, Interval)>,
    /// What is left of that range.
    pub found: Cell<Interval>,
    pub steps: Cell<usize>,
}

impl Walk<'_> {
    pub fn block(&self, body: &[Statement], state: &mut State) -> Feasible {
        self.steps.set(self.steps.get() + body.len());
        body.iter().try_for_each(|statement| match statement {
            Statement::Line(line) => self.line(line, state),
            Statement::Let(binding) => {
                let is_certain = state.is_certain(&binding.value);
                state.presence[binding.slot.0] =
                    if is_certain { Presence::Certain } else { Presence::Possible };
                state.restrict(binding.slot, state.value(&binding.value))?;
                state.narrow_all(&binding.value, state.chosen[binding.slot.0])
            }
            Statement::Require(require) => self.require(&require.condition, state),
            Statement::Repeat(repeat) => self.repeat(repeat, state),
            Statement::OneOf(one_of) => {
                let forced = one_of.lines.iter().position(|line| self.is_within(line.span));
                either(state, one_of.lines.len(), forced, |choice, state| {
                    self.line(&one_of.lines[choice], state)
                })
            }
            Statement::If(branch) => self.branch(branch, state),
        })
    }

    fn line(&self, line: &Line, state: &mut State) -> Feasible {
        line.values().try_for_each(|values| self.field(values, state))
    }

    fn require(&self, condition: &Expr, state: &mut State) -> Feasible {
        condition.conjuncts().into_iter().try_for_each(|part| state.narrow_all(part, Interval::ONE))?;
        let Some((site, range)) = self.supposed else { return Some(()) };
        let Some((total, _)) = totals(condition).find(|(total, _)| total.span == site) else {
            return Some(());
        };
        // The ranges of its names do not hold what is required of the total as a whole.
        let range = range.overlap(self.limits_on(total, condition)?)?;
        state.narrow_all(total, range)?;
        self.found.set(state.value(total).overlap(range)?);
        Some(())
    }

    /// What the `require`s and `where`s allow of an expression that is written like `total`.
    fn limits_on(&self, total: &Expr, own: &Expr) -> Option<Interval> {
        let conditions = self.spec.body().iter().filter_map(|statement| match statement {
            Statement::Require(require) => Some(&require.condition),
            _ => None,
        });
        let is_same = |other: &Expr| {
            other.kind == total.kind && self.spec.excerpt(other.span) == self.spec.excerpt(total.span)
        };
        // A lower limit on `sum(a)` over all rounds says nothing of one round's.
        let outer = conditions.flat_map(totals).filter(|(_, allowed)| !allowed.has_lower_limit());
        let mut limits = outer.chain(totals(own)).filter(|(other, _)| is_same(other));
        limits.try_fold(Interval::ALL, |range, (_, allowed)| range.overlap(allowed))
    }

    fn branch(&self, branch: &If, state: &mut State) -> Feasible {
        let forced = (0..2).find(|&choice| self.is_inside(branch.branch(choice)));
        either(state, 2, forced, |choice, state| {
            match choice {
                0 => state.narrow_all(&branch.condition, Interval::ONE)?,
                // A list of truths fails by any one element, which need not be the chosen one.
                _ if state.len(&branch.condition) != Interval::ONE => {}
                _ => state.narrow(&branch.condition, Interval::ZERO)?,
            }
            self.block(branch.branch(choice), state)
        })
    }

    fn repeat(&self, repeat: &Repeat, state: &mut State) -> Feasible {
        let is_forced = self.is_inside(&repeat.body);
        self.counted(&repeat.count, is_forced, state, |state| self.block(&repeat.body, state))?;
        match &repeat.shape {
            Some(Shape::Graph(graph)) => edges(graph, repeat.count.slot, state),
            Some(Shape::Order { order: Order::Distinct | Order::Increasing, chosen }) => {
                let size = |slot: &Slot| {
                    let nesting = &state.nestings[slot.0];
                    let is_plain = !nesting.is_irregular
                        && nesting.counts.last().is_some_and(|&(count, _)| count == repeat.count.slot)
                        && self.spec.slot(*slot).kind != Kind::Text;
                    if is_plain { state.every[slot.0].size() } else { i128::MAX }
                };
                let tuples =
                    chosen.as_ref().unwrap_or(&repeat.slots).iter().map(size).fold(1, i128::saturating_mul);
                state.restrict(repeat.count.slot, Interval::at_most(tuples))
            }
            _ => Some(()),
        }
    }

    /// A count, and then one of its items unless it may have none.
    pub fn counted(
        &self,
        count: &Count,
        is_forced: bool,
        state: &mut State,
        item: impl Fn(&mut State) -> Feasible,
    ) -> Feasible {
        state.presence[count.slot.0] = Presence::Certain;
        state.restrict(count.slot, Interval::at_least(0))?;
        if matches!(count.kind, CountKind::Unstated(_)) {
            self.suppose(count.span, count.slot, state)?;
        }
        either(state, 2, is_forced.then_some(1), |has_items, state| {
            state
                .restrict(count.slot, if has_items == 0 { Interval::ZERO } else { Interval::at_least(1) })?;
            match &count.kind {
                CountKind::Exact(exact) => between(count.slot, exact, exact, state)?,
                CountKind::Unstated(Bounds { low, high }) => between(count.slot, low, high, state)?,
                CountKind::Indexed { range, .. } if has_items == 0 => {
                    spans(range, Interval::at_most(0), state)?
                }
                CountKind::Indexed { index, range } => {
                    state.restrict(count.slot, size_of(range, state))?;
                    spans(range, state.chosen[count.slot.0], state)?;
                    between(*index, &range.low, &range.high, state)?;
                }
            }
            if has_items == 0 { Some(()) } else { item(state) }
        })
    }

    /// Applies the supposition, if it is about this place.
    pub fn suppose(&self, place: Span, slot: Slot, state: &mut State) -> Feasible {
        if let Some((_, range)) = self.supposed.filter(|(site, _)| *site == place) {
            state.restrict(slot, range)?;
            self.found.set(state.chosen[slot.0]);
        }
        Some(())
    }

    fn is_within(&self, span: Span) -> bool {
        self.supposed.is_some_and(|(site, _)| {
            site.source == span.source && span.start <= site.start && site.end <= span.end
        })
    }

    fn is_inside(&self, body: &[Statement]) -> bool {
        let mut is_inside = false;
        for_each_statement(body, &mut |statement| {
            is_inside |= match statement {
                Statement::Line(line) => self.is_within(line.span),
                Statement::OneOf(one_of) => one_of.lines.iter().any(|line| self.is_within(line.span)),
                Statement::Require(require) => self.is_within(require.condition.span),
                Statement::Repeat(repeat) => self.is_within(repeat.count.span),
                Statement::Let(_) | Statement::If(_) => false,
            };
        });
        is_inside
    }
}

/// Keeps what holds in one of the `ways` at least.
fn either(
    state: &mut State,
    ways: usize,
    forced: Option<usize>,
    take: impl Fn(usize, &mut State) -> Feasible,
) -> Feasible {
    let taken = forced.map_or(0..ways, |way| way..way + 1).filter_map(|way| {
        let mut state = state.clone();
        take(way, &mut state).map(|()| state)
    });
    *state = taken.reduce(State::joined)?;
    Some(())
}

pub fn between(slot: Slot, low: &Expr, high: &Expr, state: &mut State) -> Feasible {
    state.presence[slot.0] = Presence::Certain;
    state.restrict(slot, Interval::new(state.value(low).low, state.value(high).high))?;
    state.narrow(low, Interval::at_most(state.chosen[slot.0].high))?;
    state.narrow(high, Interval::at_least(state.chosen[slot.0].low))
}

fn size_of(range: &Bounds, state: &State) -> Interval {
    state.value(&range.high).minus(state.value(&range.low)).plus(Interval::ONE)
}

/// The range has this many numbers.
pub fn spans(range: &Bounds, size: Interval, state: &mut State) -> Feasible {
    let width = size.minus(Interval::ONE);
    state.narrow(&range.high, state.value(&range.low).plus(width))?;
    state.narrow(&range.low, state.value(&range.high).minus(width))
}

fn edges(graph: &Graph, count: Slot, state: &mut State) -> Feasible {
    let vertices = size_of(&graph.vertices, state).overlap(Interval::at_least(0)).unwrap_or(Interval::ZERO);
    let ordered_pairs = vertices.high.saturating_mul(vertices.high - 1);
    let most = match graph.kind {
        GraphKind::Tree => (vertices.high - 1).max(0),
        GraphKind::Digraph if graph.simple => ordered_pairs,
        _ if graph.simple => ordered_pairs / 2,
        _ => i128::MAX,
    };
    let least = if graph.connected { vertices.low - 1 } else { 0 };
    state.restrict(count, Interval::new(least, most))?;
    let edges = state.chosen[count.0];
    if graph.connected {
        spans(&graph.vertices, Interval::at_most(edges.high.saturating_add(1)), state)?;
    }
    if edges.low > 0 && (graph.simple || graph.kind == GraphKind::Dag) {
        spans(&graph.vertices, Interval::at_least(2), state)?;
    }
    Some(())
}
