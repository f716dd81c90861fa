//! What a term can still come to, given the input so far and a range for the value being chosen.

use std::cell::RefCell;

use super::layout::Layout;
use super::term::Total;
use super::{Interval, Term};
use crate::spec::{Binary, Column, Env, Slot};

/// How far a value that is still to come is followed back through the ranges that it depends on.
const LOOK_BACK: u8 = 2;

/// An input under construction.
pub struct PartialInput<'s> {
    pub env: Env<'s>,
    /// By count slot, how far each loop that is under way has come.
    pub progress: Vec<Option<Progress>>,
    sums: Vec<RefCell<RunningSum>>,
}

#[derive(Clone, Copy)]
pub struct Progress {
    pub round: usize,
    pub rounds: usize,
}

#[derive(Default, Clone)]
struct RunningSum {
    /// Where the items start in the last member's column.
    start: usize,
    prefixes: Vec<Interval>,
}

impl<'s> PartialInput<'s> {
    pub fn new(env: Env<'s>, totals: usize) -> Self {
        let progress = vec![None; env.columns().len()];
        Self { env, progress, sums: vec![RefCell::default(); totals] }
    }

    /// After values were taken back: the last item of each running sum may have been among them.
    pub fn forget_sums(&mut self) {
        self.sums.iter_mut().for_each(|sum| _ = sum.get_mut().prefixes.pop());
    }
}

impl Progress {
    pub fn ahead(self) -> usize {
        self.rounds - self.round - 1
    }
}

#[derive(Clone, Copy)]
pub struct IntervalEval<'a> {
    pub(super) layout: &'a Layout,
    hulls: &'a [Interval],
    partial: Option<&'a PartialInput<'a>>,
    pub(super) focus: Option<Slot>,
    pub(super) candidates: Interval,
    /// Slots from this turn on are yet to come.
    horizon: usize,
    /// The element of every list that is meant, where that is not the one beside the focus.
    position: Option<usize>,
    look_back: u8,
}

impl<'a> IntervalEval<'a> {
    /// Before anything is chosen.
    pub fn new(layout: &'a Layout, hulls: &'a [Interval]) -> Self {
        let candidates = Interval::ALL;
        Self {
            layout,
            hulls,
            partial: None,
            focus: None,
            candidates,
            horizon: 0,
            position: None,
            look_back: LOOK_BACK,
        }
    }

    pub fn on(self, focus: Slot, partial: Option<&'a PartialInput<'a>>) -> Self {
        Self { focus: Some(focus), partial, horizon: self.layout.place(focus).turn + 1, ..self }
    }

    pub fn trying(self, candidates: Interval) -> Self {
        Self { candidates, ..self }
    }

    pub fn value(&self, term: &Term) -> Interval {
        match term {
            Term::Within(known) => *known,
            &Term::Name { slot, depth } => self.name(slot, depth),
            Term::Unary(operator, inner) => self.value(inner).unary(*operator),
            Term::Binary(operator, left, right) => match (operator, self.value(left)) {
                (Binary::Or, Interval::TRUE) => Interval::TRUE,
                (_, left) => left.binary(*operator, self.value(right)),
            },
            Term::Total(total) => {
                let (others, copies) = self.parts(total);
                others.plus(copies.times(self.value(&total.item)))
            }
            Term::Opaque(opaque) => {
                let is_in_time = |focus: Slot| opaque.turns.contains(&self.layout.place(focus).turn);
                let partial = self
                    .partial
                    .filter(|_| opaque.turns.start < self.horizon && self.focus.is_some_and(is_in_time));
                let known = partial.and_then(|partial| partial.env.number(&opaque.expr).ok());
                known.map_or_else(
                    || Self { position: None, ..self.before(0) }.value(&opaque.like),
                    Interval::point,
                )
            }
        }
    }

    /// A total is its first part, plus the second times the item at hand.
    pub(super) fn parts(&self, total: &Total) -> (Interval, Interval) {
        let last = total.members[total.members.len() - 1];
        let place = self.layout.place(last);
        let loops = self.layout.loops_below(last, total.depth);
        let may_be_absent = place.scopes.iter().any(|&scope| {
            self.layout.scopes[scope].rounds.is_none()
                && !self
                    .focus
                    .is_some_and(|focus| scope < loops[0] && self.layout.place(focus).scopes.contains(&scope))
        });
        let copies = |eval: &Self, loops: &[usize]| {
            let counts = self.layout.rounds(loops).map(|rounds| eval.value(&rounds.count));
            let least = Interval::new((!may_be_absent).into(), 1);
            counts.fold(least, |all, count| all.times(Interval::new(count.low.max(0), count.high.max(0))))
        };
        let first_turn =
            self.layout.scopes[self.layout.loops_below(total.members[0], total.depth)[0]].turns.start;
        let Some(partial) = self.partial.filter(|_| first_turn < self.horizon && self.position.is_none())
        else {
            let Some(focus) = self.focus.filter(|_| first_turn < self.horizon) else {
                return (Interval::point(0), copies(self, loops));
            };
            // The focus is one value of many, and the others may be anything.
            let (any, own) =
                (self.before(0), i128::from(total.members.contains(&focus) && self.position.is_none()));
            let all = copies(&any, loops);
            let rest = Interval::new((all.low - own).max(0), (all.high - own).max(0));
            return (rest.times(any.value(&total.item)), Interval::point(own));
        };
        let mut others = self.done(partial, total);
        let mut open = 0;
        for rounds in self.layout.rounds(loops) {
            let Some(progress) = partial.progress[rounds.slot.0] else { break };
            open += 1;
            if progress.ahead() > 0 {
                let later = self.before(self.layout.scopes[loops[open - 1]].turns.start);
                let each = copies(&later, &loops[open..]).times(later.value(&total.item));
                others = others.plus(each.times(Interval::point(progress.ahead() as i128)));
            }
        }
        if place.turn < self.horizon && self.focus.is_some_and(|it| place.turn < self.layout.place(it).turn) {
            return (others, Interval::point(0));
        }
        let is_at_hand =
            open == loops.len() && self.focus.is_some_and(|focus| total.members.contains(&focus));
        if is_at_hand {
            return (others, Interval::point(1));
        }
        // While an earlier list of the item is being filled, no one element stands for all.
        let is_between = self.focus.is_some_and(|focus| {
            total.members.contains(&focus) && !place.scopes.starts_with(&self.layout.place(focus).scopes)
        });
        let copies = copies(self, &loops[open..]);
        if is_between {
            return (
                others.plus(copies.times(self.before(first_turn).value(&total.item))),
                Interval::point(0),
            );
        }
        (others, copies)
    }

    /// The sum of the items that are complete.
    fn done(&self, partial: &PartialInput, total: &Total) -> Interval {
        let start = |slot| partial.env.round_start(slot, total.depth);
        let lengths = total.members.iter().map(|&slot| partial.env.column(slot).len() - start(slot));
        let (items, start) = (lengths.min().unwrap_or(0), start(total.members[total.members.len() - 1]));
        let mut sum = partial.sums[total.id].take();
        sum.prefixes.truncate(if sum.start == start { items } else { 0 });
        sum.start = start;
        let mut done = sum.prefixes.last().copied().unwrap_or(Interval::point(0));
        for position in sum.prefixes.len()..items {
            done = done.plus(Self { position: Some(position), ..*self }.value(&total.item));
            sum.prefixes.push(done);
        }
        partial.sums[total.id].replace(sum);
        done
    }

    /// For the rounds of a loop that have not begun.
    pub fn in_later_rounds(self, count: Slot) -> Self {
        self.before(self.layout.place(count).first_turn_inside)
    }

    /// The value of a count, or the condition of an `if`.
    pub fn decided(&self, slot: Slot) -> Interval {
        self.layout.place(slot).term.as_ref().map_or(Interval::ALL, |term| self.value(term))
    }

    fn before(self, horizon: usize) -> Self {
        Self { horizon: horizon.min(self.horizon), ..self }
    }

    fn name(&self, slot: Slot, depth: usize) -> Interval {
        let place = self.layout.place(slot);
        let is_list = place.loops.len() > depth;
        let in_list = |partial: &PartialInput, position| {
            let start = if is_list { partial.env.round_start(slot, depth) } else { 0 };
            at(partial.env.column(slot), start + position)
        };
        let known = match (self.focus, self.partial, self.position) {
            (_, Some(partial), Some(position)) if is_list => in_list(partial, position),
            _ if place.turn >= self.horizon => None,
            (Some(focus), _, None) if focus == slot => return self.candidates,
            (Some(focus), Some(partial), _) if focus != slot => {
                let beside = self.layout.place(focus);
                if beside.scopes.starts_with(&place.scopes) {
                    let column = partial.env.column(slot);
                    at(column, column.len().wrapping_sub(1))
                } else if is_list && beside.loops.len() > depth {
                    in_list(partial, partial.env.column(focus).len() - partial.env.round_start(focus, depth))
                } else {
                    None
                }
            }
            _ => None,
        };
        known.map_or_else(|| self.still_to_come(slot), Interval::point)
    }

    fn still_to_come(&self, slot: Slot) -> Interval {
        Some(self.next_value(slot)).filter(|range| !range.is_empty()).unwrap_or(self.hulls[slot.0])
    }

    /// What a value that is not chosen yet can be. It is empty if those before it leave it none.
    pub fn next_value(&self, slot: Slot) -> Interval {
        let (hull, place) = (self.hulls[slot.0], self.layout.place(slot));
        if self.look_back == 0 || self.position.is_some() {
            return hull;
        }
        let earlier = Self { look_back: self.look_back - 1, ..*self };
        let range = match &place.domains[..] {
            [(Term::Within(_), Term::Within(_))] => hull,
            [(low, high)] => hull.meet(Interval::new(earlier.value(low).low, earlier.value(high).high)),
            _ => hull,
        };
        place.limits.iter().fold(range, |range, (comparison, other)| {
            range.meet(earlier.value(other).admitted_by(*comparison))
        })
    }
}

fn at(column: &Column, index: usize) -> Option<i128> {
    match column {
        Column::Numbers(numbers) => numbers.get(index).copied(),
        Column::Texts(texts) => (index < texts.len()).then(|| texts.get(index).len() as i128),
    }
}
