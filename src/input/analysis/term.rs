//! Expressions in the form that looking ahead needs: about one element at a time, with `let`s written out.

use super::Interval;
use crate::spec::{Binary, Comparison, Expr, Slot, Unary};

#[derive(Debug, Clone)]
pub enum Term {
    /// A constant, or something of which only this much is known.
    Within(Interval),
    /// One value of the slot, or the length of one text. Lists start at the current round at `depth`.
    Name {
        slot: Slot,
        depth: usize,
    },
    Unary(Unary, Box<Term>),
    Binary(Binary, Box<Term>, Box<Term>),
    Total(Box<Total>),
    Opaque(Box<Opaque>),
}

/// The sum of `item` over the elements of lists.
#[derive(Debug, Clone)]
pub struct Total {
    /// Numbers the running sums of an input under construction.
    pub id: usize,
    pub item: Term,
    /// The lists, the last declared last.
    pub members: Vec<Slot>,
    pub depth: usize,
}

/// What only the evaluator can work out, once all that it names is there.
#[derive(Debug, Clone)]
pub struct Opaque {
    pub expr: Expr,
    /// The turns in which evaluating it gives its value.
    pub turns: std::ops::Range<usize>,
    /// At any other, it is some value of this.
    pub like: Term,
}

impl Term {
    pub fn constant(value: i128) -> Self {
        Self::Within(Interval::point(value))
    }

    pub fn with(self, operator: Binary, other: Self) -> Self {
        match (&self, &other) {
            (Self::Within(left), Self::Within(right)) => Self::Within(left.binary(operator, *right)),
            _ => Self::Binary(operator, Box::new(self), Box::new(other)),
        }
    }

    pub fn is(self, comparison: Comparison, other: Self) -> Self {
        self.with(Binary::Compare(comparison), other)
    }

    pub fn plus(self, constant: i128) -> Self {
        if constant == 0 { self } else { self.with(Binary::Add, Self::constant(constant)) }
    }

    /// Some value of `like`, without a tie to any other list. `expr` is never evaluated.
    pub fn any_value(expr: &Expr, like: Self) -> Self {
        Self::Opaque(Box::new(Opaque { expr: expr.clone(), turns: 0..0, like }))
    }

    /// Whether it only says that some values differ.
    pub fn is_inequality(&self) -> bool {
        match self {
            Self::Binary(Binary::Or, left, right) => left.is_inequality() && right.is_inequality(),
            _ => matches!(self, Self::Binary(Binary::Compare(Comparison::NotEqual), ..)),
        }
    }

    pub fn or_zero(self) -> Self {
        self.with(Binary::Max, Self::constant(0))
    }

    /// Whether it is made of names and constants alone.
    pub fn is_plain(&self) -> bool {
        let mut is_plain = true;
        self.visit(&mut |term| is_plain &= !matches!(term, Self::Total(_) | Self::Opaque(_)));
        is_plain
    }

    pub fn negation(self) -> Self {
        Self::Unary(Unary::Not, Box::new(self))
    }

    /// How many integers there are from `low` to `high`.
    pub fn span(low: Self, high: Self) -> Self {
        match low {
            Self::Within(low) if low.single().is_some() => high.plus(1i128.saturating_sub(low.low)),
            _ => high.with(Binary::Subtract, low).plus(1),
        }
    }

    pub fn product(factors: impl IntoIterator<Item = Self>) -> Self {
        factors
            .into_iter()
            .reduce(|left, right| left.with(Binary::Multiply, right))
            .unwrap_or(Self::constant(1))
    }

    /// Visits itself and its operands, but not the inside of a total.
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match self {
            Self::Unary(_, inner) => inner.visit(visit),
            Self::Binary(_, left, right) => {
                left.visit(visit);
                right.visit(visit);
            }
            _ => {}
        }
    }

    /// The names outside its totals, each with its depth.
    pub fn names(&self) -> Vec<(Slot, usize)> {
        let mut names = Vec::new();
        self.visit(&mut |term| {
            if let Self::Name { slot, depth } = term {
                names.push((*slot, *depth));
            }
        });
        names
    }

    pub fn totals(&self) -> Vec<&Total> {
        let mut totals = Vec::new();
        self.visit(&mut |term| {
            if let Self::Total(total) = term {
                totals.push(&**total);
            }
        });
        totals
    }

    pub fn size(&self) -> usize {
        let mut size = 0;
        self.visit(&mut |term| size += if let Self::Total(total) = term { total.item.size() } else { 1 });
        size
    }

    pub fn name(&self) -> Option<Slot> {
        if let Self::Name { slot, .. } = self { Some(*slot) } else { None }
    }
}
