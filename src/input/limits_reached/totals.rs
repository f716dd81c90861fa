//! Evaluates the totals of an input, by walking just the part of it that they depend on.

use super::quantity::{Quantity, QuantityKind, totals};
use crate::input::interval::Interval;
use crate::input::{Cursor, Input};
use crate::spec::{
    Arity, CountKind, Env, Expr, Extent, Line, Repeat, Span, Spec, Statement, for_each_statement,
};

pub struct Totals {
    /// Each total, the `require` that it is in, and its quantity.
    totals: Vec<(Expr, Span, usize)>,
    /// By slot. The count of a `repeat` is needed if anything inside it is.
    needed: Vec<bool>,
}

impl Totals {
    pub fn new(spec: &Spec, quantities: &[Quantity]) -> Self {
        let mut plan = Self { totals: Vec::new(), needed: vec![false; spec.slots().len()] };
        let quantity_of = |total: &Expr| {
            let is_total = |quantity: &Quantity| matches!(quantity.measure, QuantityKind::Total { .. });
            quantities.iter().position(|quantity| is_total(quantity) && quantity.sites[0] == total.span)
        };
        for_each_statement(spec.body(), &mut |statement| match statement {
            Statement::Require(require) => {
                for (total, _) in totals(&require.condition) {
                    if let Some(quantity) = quantity_of(total) {
                        plan.need(total);
                        plan.totals.push((total.clone(), require.condition.span, quantity));
                    }
                }
            }
            Statement::Let(binding) => plan.need(&binding.value),
            Statement::Repeat(repeat) => {
                if let CountKind::Indexed { range, .. } = &repeat.count.kind {
                    plan.need(&range.low);
                    plan.need(&range.high);
                }
            }
            _ => {}
        });
        for_each_statement(spec.body(), &mut |statement| {
            if let Statement::Repeat(repeat) = statement {
                plan.needed[repeat.count.slot.0] = plan.needs_rounds(repeat);
            }
        });
        plan
    }

    fn need(&mut self, expr: &Expr) {
        if let Some(slot) = expr.name() {
            self.needed[slot.0] = true;
        }
        expr.children().for_each(|child| self.need(child));
    }

    fn needs_rounds(&self, repeat: &Repeat) -> bool {
        let mut needs = repeat.slots.iter().any(|slot| self.needed[slot.0]);
        for_each_statement(&repeat.body, &mut |statement| {
            if let Statement::Require(require) = statement {
                needs |= self.totals.iter().any(|(_, span, _)| *span == require.condition.span);
            }
        });
        needs
    }

    /// Calls `found` with a quantity and its values, each time that a `require` meets a total.
    pub fn measure(&self, spec: &Spec, input: &Input, found: &mut dyn FnMut(usize, Option<Interval>)) {
        if !self.totals.is_empty() {
            let cursor = Cursor::new(input.columns());
            Walk { plan: self, input, cursor, env: Env::new(spec), found }.block(spec.body());
        }
    }
}

struct Walk<'a> {
    plan: &'a Totals,
    input: &'a Input,
    cursor: Cursor,
    env: Env<'a>,
    found: &'a mut dyn FnMut(usize, Option<Interval>),
}

impl Walk<'_> {
    /// Stops where an expression has no value, which no valid input does.
    fn block(&mut self, body: &[Statement]) -> Option<()> {
        let columns = self.input.columns();
        for statement in body {
            match statement {
                Statement::Line(line) => self.line(line),
                Statement::Let(binding) => self.env.bind(binding).ok()?,
                Statement::Require(require) => self.require(require.condition.span)?,
                Statement::Repeat(repeat) if self.plan.needed[repeat.count.slot.0] => {
                    let rounds = self.cursor.count(columns, repeat.count.slot);
                    let extent = match repeat.count.kind {
                        CountKind::Indexed { .. } => self.env.extent(&repeat.count).ok()?,
                        _ => Extent::exactly(rounds),
                    };
                    for round in 0..rounds {
                        self.env.begin_round(repeat, &extent, round);
                        self.block(&repeat.body)?;
                    }
                }
                Statement::Repeat(_) => {}
                Statement::OneOf(one_of) => {
                    let choice = self.cursor.count(columns, one_of.choice);
                    self.line(one_of.lines.get(choice)?);
                }
                Statement::If(branch) => {
                    let choice = self.cursor.count(columns, branch.choice);
                    self.block(branch.branch(choice))?;
                }
            }
        }
        Some(())
    }

    fn line(&mut self, line: &Line) {
        let targets = line.values().flat_map(|values| &values.targets);
        for target in targets.filter(|target| self.plan.needed[target.slot.0]) {
            let part = self.cursor.target(self.input.columns(), target);
            self.env.column_mut(target.slot).extend_from(self.input.column(target.slot), part);
        }
    }

    fn require(&mut self, span: Span) -> Option<()> {
        for (total, _, quantity) in self.plan.totals.iter().filter(|(_, within, _)| *within == span) {
            let values = match total.arity {
                Arity::One => Some(Interval::point(self.env.number(total).ok()?)),
                _ => Interval::spanning(self.env.values(total).ok()?.numbers().iter().copied()),
            };
            (self.found)(*quantity, values);
        }
        Some(())
    }
}
