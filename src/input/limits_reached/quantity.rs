//! The quantities of a description that have limits, and its choices, with how far a valid input can take each.

use crate::input::analysis::Analysis;
use crate::spec::{
    Binary, Column, Comparison, Count, CountKind, Domain, Expr, Interval, Kind, OneOf, Scalar, Slot, Spec,
    Statement, Values, for_each_statement, show_number,
};

/// Of a field with more choices than this, only the ends are followed.
const MOST_CHOICES: usize = 32;

pub struct Quantity {
    pub name: String,
    pub decimals: u32,
    pub measure: QuantityKind,
    /// No valid input goes beyond these.
    pub ends: Interval,
}

pub enum QuantityKind {
    Numbers(Slot),
    Lengths(Slot),
    /// An expression that a `require` limits from below, from above or both.
    Total {
        expr: Expr,
        limited: [bool; 2],
    },
    /// One value of a column: a listed number or word, or an alternative.
    Choice(Slot, Column),
    /// A side of an `or`.
    Side(Expr),
}

/// In the order written. Without an analysis no input is valid, so there are none.
pub fn quantities(spec: &Spec) -> Vec<Quantity> {
    let Ok(analysis) = Analysis::of(spec) else { return Vec::new() };
    let mut conditions = Vec::new();
    for_each_statement(spec.body(), &mut |statement| {
        if let Statement::Require(require) = statement {
            conditions.extend(require.condition.conjuncts());
        }
    });
    let mut found = Finder { spec, analysis: &analysis, conditions, quantities: Vec::new() };
    for_each_statement(spec.body(), &mut |statement| match statement {
        Statement::Line(line) => line.values().for_each(|values| found.field(values)),
        Statement::OneOf(one_of) => found.alternatives(one_of),
        Statement::Repeat(repeat) => {
            found.count(&repeat.count, format!("rounds of `repeat {}`", spec.excerpt(repeat.count.span)))
        }
        Statement::Require(require) => {
            require.condition.conjuncts().into_iter().for_each(|part| found.condition(part))
        }
        Statement::Let(_) | Statement::Update(_) | Statement::If(_) => {}
    });
    found.quantities
}

struct Finder<'s> {
    spec: &'s Spec,
    analysis: &'s Analysis,
    conditions: Vec<&'s Expr>,
    quantities: Vec<Quantity>,
}

impl Finder<'_> {
    fn field(&mut self, values: &Values) {
        for target in &values.targets {
            let (slot, name) = (target.slot, self.spec.slot(target.slot).name.clone());
            if let Some(count) = &target.array {
                self.count(count, format!("number of {name}"));
            }
            match &values.domain {
                // What a list holds is measured where it is read.
                _ if values.membership.as_ref().is_some_and(|membership| membership.is_inside) => {}
                Domain::Numbers(options) => {
                    self.add(slot, name.clone(), QuantityKind::Numbers(slot));
                    let inner = options
                        .get(1..options.len() - 1)
                        .filter(|inner| inner.len() <= MOST_CHOICES)
                        .unwrap_or_default();
                    for &option in inner.iter().filter(|&&option| self.analysis.may_take(slot, option)) {
                        self.choice(
                            slot,
                            format!("{name} = {}", show_number(option, 0)),
                            Scalar::Number(option),
                        );
                    }
                }
                Domain::Texts(options)
                    if options.len() <= MOST_CHOICES && !self.is_restricted(|name| name == slot, None) =>
                {
                    for option in options {
                        self.choice(
                            slot,
                            format!("{name} = \"{}\"", String::from_iter(option)),
                            Scalar::Text(option),
                        );
                    }
                }
                Domain::Range { .. } | Domain::Ranges(_) => self.add(slot, name, QuantityKind::Numbers(slot)),
                // The limits of a stated length are those of the number that states it.
                Domain::String { length, .. } if length.low.span == length.high.span => {}
                Domain::String { .. } | Domain::Pattern(_) => {
                    self.add(slot, format!("len({name})"), QuantityKind::Lengths(slot))
                }
                Domain::Texts(_) | Domain::Any => {}
            }
        }
    }

    /// Whether a condition, other than one within `own`, names such a slot, and so may rule a choice out unseen.
    fn is_restricted(&self, is_wanted: impl Fn(Slot) -> bool, own: Option<crate::spec::Span>) -> bool {
        let is_named = |name: Slot| {
            is_wanted(name) || self.spec.slot(name).merged_from.iter().any(|&source| is_wanted(source))
        };
        self.conditions
            .iter()
            .any(|condition| !own.is_some_and(|own| own.covers(condition.span)) && condition.uses(&is_named))
    }

    fn alternatives(&mut self, one_of: &OneOf) {
        for (nth, alternative) in one_of.alternatives.iter().enumerate() {
            let scope = self.analysis.layout.scopes.iter().find(|scope| scope.span == alternative.span);
            let is_restricted =
                self.is_restricted(|slot| alternative.slots.contains(&slot), Some(alternative.span));
            if !is_restricted && scope.is_some_and(|scope| self.analysis.may_enter(&scope.path)) {
                let shown =
                    self.spec.excerpt(alternative.first_line().map_or(alternative.span, |line| line.span));
                self.choice(one_of.choice, format!("the alternative `{shown}`"), Scalar::Number(nth as i128));
            }
        }
    }

    fn choice(&mut self, slot: Slot, name: String, value: Scalar) {
        let mut column = Column::new(self.spec.slot(slot).kind);
        column.push(value);
        if self.analysis.may_enter(&self.analysis.layout.place(slot).scopes) {
            self.quantities.push(Quantity {
                name,
                decimals: 0,
                measure: QuantityKind::Choice(slot, column),
                ends: Interval::TRUE,
            });
        }
    }

    fn count(&mut self, count: &Count, name: String) {
        if matches!(count.kind, CountKind::Unstated(_)) {
            self.add(count.slot, name, QuantityKind::Numbers(count.slot));
        }
    }

    fn condition(&mut self, condition: &Expr) {
        let sides = condition.operands(Binary::Or);
        for &side in sides.iter().filter(|_| sides.len() > 1) {
            if self.analysis.range_of(side) != Interval::FALSE
                && Analysis::assuming(self.spec, Some(side.span)).is_ok()
            {
                let name = format!("the side `{}`", self.spec.excerpt(side.span));
                self.quantities.push(Quantity {
                    name,
                    decimals: 0,
                    measure: QuantityKind::Side(side.clone()),
                    ends: Interval::TRUE,
                });
            }
        }
        for (total, comparison, limit) in condition.comparisons() {
            let is_total = total.name().is_none()
                && total.constant().is_none()
                && matches!(total.kind, Kind::Number { .. });
            if let Some(limit) = limit
                .constant()
                .filter(|_| is_total && !matches!(comparison, Comparison::Equal | Comparison::NotEqual))
            {
                self.total(total, Interval::point(limit).admitted_by(comparison));
            }
        }
    }

    fn total(&mut self, total: &Expr, allowed: Interval) {
        let (side, name) = (usize::from(!allowed.has_lower_limit()), self.spec.excerpt(total.span));
        match self.quantities.iter_mut().find(|quantity| quantity.name == name) {
            // A lower limit on `sum(a)` over all rounds says nothing of one round's.
            Some(Quantity { measure: QuantityKind::Total { expr, limited }, ends, .. })
                if side == 1 || expr.span == total.span =>
            {
                limited[side] |= expr.span == total.span;
                *ends = ends.meet(allowed);
            }
            Some(_) => {}
            None => {
                let measure = QuantityKind::Total { expr: total.clone(), limited: [side == 0, side == 1] };
                let ends = self.analysis.range_of(total).meet(allowed);
                self.quantities.push(Quantity {
                    name: name.into(),
                    decimals: total.kind.decimals(),
                    measure,
                    ends,
                });
            }
        }
    }

    fn add(&mut self, slot: Slot, name: String, measure: QuantityKind) {
        if self.analysis.may_enter(&self.analysis.layout.place(slot).scopes) {
            let (decimals, ends) = (self.spec.slot(slot).kind.decimals(), self.analysis.hulls[slot.0]);
            self.quantities.push(Quantity { name, decimals, measure, ends });
        }
    }
}
