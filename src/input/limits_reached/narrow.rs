//! From the range that an expression must lie in, back to the ranges of its names.

use super::state::{Presence, State};
use crate::input::interval::Interval;
use crate::spec::{Binary, Expr, Kind, Node, Reduce, Slot, Unary};

/// `None` means that no input is left.
pub type Feasible = Option<()>;

impl State<'_> {
    pub fn restrict(&mut self, slot: Slot, wanted: Interval) -> Feasible {
        self.chosen[slot.0] = self.chosen[slot.0].overlap(wanted)?;
        Some(())
    }

    /// Every element of `expr` lies in `wanted`, which says nothing of the rest if it may have no element.
    pub fn narrow_all(&mut self, expr: &Expr, wanted: Interval) -> Feasible {
        if self.is_certain(expr) {
            return self.narrow(expr, wanted);
        }
        let mut if_present = self.clone();
        if if_present.narrow(expr, wanted).is_some() {
            let possible = (0..self.chosen.len()).filter(|&slot| self.presence[slot] == Presence::Possible);
            possible.for_each(|slot| self.chosen[slot] = if_present.chosen[slot]);
        }
        Some(())
    }

    pub fn narrow(&mut self, expr: &Expr, wanted: Interval) -> Feasible {
        let wanted = self.value(expr).overlap(wanted)?;
        match &expr.node {
            Node::Name { slot, .. } if self.presence[slot.0] != Presence::Absent => {
                self.restrict(*slot, wanted)
            }
            Node::Unary(Unary::Negate, operand) => self.narrow(operand, wanted.negated()),
            Node::Unary(Unary::Not, operand) => self.narrow(operand, Interval::ONE.minus(wanted)),
            Node::Unary(Unary::Abs, operand) => self.narrow(operand, wanted.join(wanted.negated())),
            Node::Unary(Unary::Length, operand) => self.narrow(operand, wanted),
            Node::Binary(operator, left, right) if left.kind != Kind::Text => {
                self.narrow_operands(*operator, left, right, wanted)
            }
            Node::Reduce(Reduce::Sum | Reduce::Count, list) if self.is_certain(list) => {
                self.narrow(list, wanted.minus(self.sum_of_others(list)))
            }
            Node::Reduce(Reduce::Min | Reduce::All, list) => {
                self.narrow_all(list, Interval::at_least(wanted.low))
            }
            Node::Reduce(Reduce::Max | Reduce::Any, list) => {
                self.narrow_all(list, Interval::at_most(wanted.high))
            }
            _ => Some(()),
        }
    }

    fn narrow_operands(&mut self, operator: Binary, left: &Expr, right: &Expr, wanted: Interval) -> Feasible {
        let (first, second) = (self.value(left), self.value(right));
        // Where one operand cannot give the result, the other has to.
        let alone =
            |other: Interval, otherwise| if other.overlap(wanted).is_none() { wanted } else { otherwise };
        let (first, second) = match operator {
            Binary::Add => (wanted.minus(second), wanted.minus(first)),
            Binary::Subtract => (wanted.plus(second), first.minus(wanted)),
            Binary::Multiply => (wanted.over(second), wanted.over(first)),
            Binary::Divide if second.low > 0 => {
                (wanted.times(second).plus(Interval::new(0, second.high - 1)), Interval::ALL)
            }
            Binary::Min | Binary::And => {
                let above = Interval::at_least(wanted.low);
                (alone(second, above), alone(first, above))
            }
            Binary::Max | Binary::Or => {
                let below = Interval::at_most(wanted.high);
                (alone(second, below), alone(first, below))
            }
            Binary::Compare(comparison) if wanted.single().is_some() => {
                let comparison = if wanted.low == 1 { comparison } else { comparison.negated() };
                (first.compared(comparison, second)?, second.compared(comparison.mirrored(), first)?)
            }
            _ => return Some(()),
        };
        self.narrow(left, first)?;
        self.narrow(right, second)
    }
}
