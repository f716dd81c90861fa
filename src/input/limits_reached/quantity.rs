//! The quantities of a description that have limits.

use crate::input::interval::Interval;
use crate::spec::{
    Binary, Bounds, Comparison, Count, CountKind, Domain, Expr, Kind, Node, Slot, Span, Spec, Statement,
    Values, for_each_statement,
};

pub struct Quantity {
    pub name: String,
    pub decimals: u32,
    pub measure: QuantityKind,
    /// The names, counts or expressions of the description that it measures.
    pub sites: Vec<Span>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum QuantityKind {
    Numbers(Slot),
    Lengths(Slot),
    /// An expression that a `require` limits from below, from above or both.
    Total {
        limited: [bool; 2],
    },
}

/// In the order written.
pub fn quantities(spec: &Spec) -> Vec<Quantity> {
    let mut found = Finder { spec, quantities: Vec::new() };
    for_each_statement(spec.body(), &mut |statement| match statement {
        Statement::Line(line) => line.values().for_each(|values| found.field(values)),
        Statement::OneOf(one_of) => {
            one_of.lines.iter().flat_map(|line| line.values()).for_each(|values| found.field(values));
        }
        Statement::Repeat(repeat) => {
            found.count(&repeat.count, format!("rounds of `repeat {}`", spec.excerpt(repeat.count.span)));
        }
        Statement::Require(require) => {
            totals(&require.condition).for_each(|(total, allowed)| found.total(total, allowed));
        }
        Statement::Let(_) | Statement::If(_) => {}
    });
    found.quantities
}

/// Each computed number that the condition holds against a constant, with the range that this leaves it.
pub fn totals(condition: &Expr) -> impl Iterator<Item = (&Expr, Interval)> {
    condition.conjuncts().into_iter().filter_map(|part| {
        let Node::Binary(Binary::Compare(comparison), left, right) = &part.node else { return None };
        let (total, comparison, limit) = match (left.constant(), right.constant()) {
            _ if matches!(comparison, Comparison::Equal | Comparison::NotEqual) => return None,
            (None, Some(limit)) => (left, *comparison, limit),
            (Some(limit), None) => (right, comparison.mirrored(), limit),
            _ => return None,
        };
        let allowed = Interval::ALL.compared(comparison, Interval::point(limit))?;
        (total.name().is_none() && matches!(total.kind, Kind::Number { .. })).then_some((&**total, allowed))
    })
}

struct Finder<'s> {
    spec: &'s Spec,
    quantities: Vec<Quantity>,
}

impl Finder<'_> {
    fn field(&mut self, values: &Values) {
        for target in &values.targets {
            let slot = self.spec.slot(target.slot);
            if let Some(count) = &target.array {
                self.count(count, format!("number of {}", slot.name));
            }
            match &values.domain {
                Domain::Range { .. } | Domain::Numbers(_) => {
                    self.add(&slot.name, slot.kind, QuantityKind::Numbers(target.slot), target.span);
                }
                // The limits of a stated length are those of the number that states it.
                Domain::String { length: Bounds { low, high }, .. } if low.span == high.span => {}
                Domain::String { .. } | Domain::Pattern(_) => {
                    let name = format!("len({})", slot.name);
                    self.add(&name, Kind::INTEGER, QuantityKind::Lengths(target.slot), target.span);
                }
                Domain::Texts(_) => {}
            }
        }
    }

    fn count(&mut self, count: &Count, name: String) {
        if matches!(count.kind, CountKind::Unstated(_)) {
            self.add(&name, Kind::INTEGER, QuantityKind::Numbers(count.slot), count.span);
        }
    }

    fn total(&mut self, total: &Expr, allowed: Interval) {
        let side = usize::from(!allowed.has_lower_limit());
        let name = self.spec.excerpt(total.span);
        let is_same = |quantity: &&mut Quantity| quantity.name == name;
        match self.quantities.iter_mut().find(is_same) {
            Some(Quantity { measure: QuantityKind::Total { limited }, sites, .. })
                if sites[0] == total.span =>
            {
                limited[side] = true;
            }
            // A name's own quantity, or an earlier `require`'s, already allows for this limit.
            Some(_) => {}
            None => {
                let measure = QuantityKind::Total { limited: [side == 0, side == 1] };
                let (decimals, sites) = (total.kind.decimals(), vec![total.span]);
                self.quantities.push(Quantity { name: name.into(), decimals, measure, sites });
            }
        }
    }

    fn add(&mut self, name: &str, kind: Kind, measure: QuantityKind, site: Span) {
        match self.quantities.iter_mut().find(|quantity| quantity.measure == measure) {
            Some(quantity) => quantity.sites.push(site),
            None => {
                let decimals = kind.decimals();
                self.quantities.push(Quantity { name: name.into(), decimals, measure, sites: vec![site] });
            }
        }
    }
}
