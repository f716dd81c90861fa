//! What is known of one value of each slot, and the range of an expression over those values.
//!
//! A slot in a `repeat` or an array has many values. The state follows one of them, the *chosen* value,
//! and knows of the others only what holds for every value in every input.

use crate::input::interval::Interval;
use crate::spec::{Arity, Expr, Kind, Node, Reduce, Slot};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Absent,
    Possible,
    Certain,
}

/// The blocks and arrays around a slot, outermost first.
#[derive(Clone, Default)]
pub struct Nesting {
    /// Each count, with the depth of its `repeat`; an array's is deeper than any.
    pub counts: Vec<(Slot, usize)>,
    /// It is in a branch, or it is a computed list, so the counts do not give its number of values.
    pub is_irregular: bool,
}

#[derive(Clone)]
pub struct State<'a> {
    /// The range of each chosen value, if there is one. For a text, of its length.
    pub chosen: Vec<Interval>,
    pub presence: Vec<Presence>,
    pub every: &'a [Interval],
    pub nestings: &'a [Nesting],
}

impl State<'_> {
    /// What holds if either of the two does.
    pub fn joined(mut self, other: Self) -> Self {
        for (slot, (range, presence)) in self.chosen.iter_mut().zip(&mut self.presence).enumerate() {
            match (*presence, other.presence[slot]) {
                (Presence::Absent, Presence::Possible | Presence::Certain) => *range = other.chosen[slot],
                (Presence::Possible | Presence::Certain, Presence::Absent) => {}
                _ => *range = range.join(other.chosen[slot]),
            }
            if *presence != other.presence[slot] {
                *presence = Presence::Possible;
            }
        }
        self
    }

    pub fn is_certain(&self, expr: &Expr) -> bool {
        match &expr.node {
            Node::Name { slot, .. } => self.presence[slot.0] == Presence::Certain,
            Node::Reduce(..) => true,
            Node::Element(_, index) => self.is_certain(index),
            _ => expr.children().all(|child| self.is_certain(child)),
        }
    }

    /// Its range at the chosen values.
    pub fn value(&self, expr: &Expr) -> Interval {
        self.range(expr, &self.chosen)
    }

    /// The range of each element of a list.
    pub fn every_value(&self, expr: &Expr) -> Interval {
        self.range(expr, self.every)
    }

    fn range(&self, expr: &Expr, lists: &[Interval]) -> Interval {
        match &expr.node {
            Node::Constant(value) => Interval::point(*value),
            Node::Text(text) => Interval::point(text.len() as i128),
            Node::Name { slot, .. } if expr.arity == Arity::One => self.chosen[slot.0],
            Node::Name { slot, .. } if self.presence[slot.0] == Presence::Absent => self.every[slot.0],
            Node::Name { slot, .. } => lists[slot.0],
            Node::Unary(operator, operand) => self.range(operand, lists).unary(*operator),
            Node::Binary(_, left, _) if left.kind == Kind::Text => Interval::EITHER,
            Node::Binary(operator, left, right) => {
                self.range(left, lists).binary(*operator, self.range(right, lists))
            }
            Node::Reduce(function, list) => self.reduced(*function, list),
            Node::Element(list, _) => self.every_value(list),
            Node::Character(..) => Interval::ONE,
        }
    }

    fn reduced(&self, function: Reduce, list: &Expr) -> Interval {
        let (len, every) = (self.len(list), self.every_value(list));
        let chosen = if self.is_certain(list) { self.value(list) } else { every };
        let others = if len.high <= 1 { chosen } else { every };
        match function {
            Reduce::Sum | Reduce::Count if self.is_certain(list) => chosen.plus(self.sum_of_others(list)),
            Reduce::Sum | Reduce::Count => len.times(every),
            Reduce::Occurrences(_) => Interval::new(0, self.reduced(Reduce::Sum, list).high),
            Reduce::Len => len,
            Reduce::Distinct if list.kind != Kind::Text && len.low > every.size() => Interval::ZERO,
            Reduce::Distinct => Interval::EITHER,
            Reduce::Any | Reduce::All if len.low == 0 => Interval::EITHER,
            Reduce::Min | Reduce::All => Interval::new(chosen.low.min(others.low), chosen.high),
            Reduce::Max | Reduce::Any => Interval::new(chosen.low, chosen.high.max(others.high)),
        }
    }

    /// The sum of a list without its chosen value.
    pub fn sum_of_others(&self, list: &Expr) -> Interval {
        self.len(list).minus(Interval::ONE).times(self.every_value(list))
    }

    /// How many values it has.
    pub fn len(&self, expr: &Expr) -> Interval {
        match &expr.node {
            _ if expr.arity == Arity::One => Interval::ONE,
            Node::Name { slot, depth } => self.occurrences(*slot, *depth),
            Node::Element(_, index) => self.len(index),
            _ => expr
                .children()
                .find(|child| child.arity != Arity::One)
                .map_or(Interval::ONE, |list| self.len(list)),
        }
    }

    fn occurrences(&self, slot: Slot, depth: usize) -> Interval {
        let nesting = &self.nestings[slot.0];
        if nesting.is_irregular {
            return Interval::at_least((self.presence[slot.0] == Presence::Certain).into());
        }
        let (mut in_chosen, mut in_any) = (Interval::ONE, Interval::ONE);
        for &(count, _) in nesting.counts.iter().rev().take_while(|(_, level)| *level > depth) {
            let every = self.every[count.0].overlap(Interval::at_least(0)).unwrap_or(Interval::ZERO);
            let chosen =
                if self.presence[count.0] == Presence::Certain { self.chosen[count.0] } else { every };
            in_chosen = match chosen.low {
                ..=0 => chosen.times(in_any),
                _ => in_chosen.plus(chosen.minus(Interval::ONE).times(in_any)),
            };
            in_any = every.times(in_any);
        }
        in_chosen
    }
}
