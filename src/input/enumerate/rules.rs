//! What is worked out once about a description, before any input is walked.

use crate::input::interval::Interval;
use crate::spec::{
    Arity, Binary, Comparison, Count, CountKind, Domain, Expr, Kind, Node, Slot, Spec, Statement,
    for_each_field, for_each_statement,
};

pub struct Rules {
    /// By slot, the comparisons with earlier single values that a later `require` asks of it.
    limits: Vec<Vec<(Comparison, Expr)>>,
    /// By slot, whether a count or a length depends on it.
    is_size: Vec<bool>,
    /// How far from the plainest of its domain a value or a character may be.
    pub reach: Option<i128>,
}

impl Rules {
    pub fn new(spec: &Spec) -> Self {
        let slots = spec.slots().len();
        let mut rules = Self { limits: vec![Vec::new(); slots], is_size: vec![false; slots], reach: None };
        rules.collect_limits(spec.body(), &|_| true);
        for_each_statement(spec.body(), &mut |statement| match statement {
            Statement::Repeat(repeat) => rules.mark_count(&repeat.count),
            Statement::Let(binding) => rules.mark(&binding.value),
            _ => {}
        });
        for_each_field(spec.body(), &mut |values| {
            values.targets.iter().flat_map(|target| &target.array).for_each(|count| rules.mark_count(count));
            if let Domain::String { length, .. } = &values.domain {
                rules.mark(&length.high);
            }
        });
        rules
    }

    pub fn limits(&self, slot: Slot) -> &[(Comparison, Expr)] {
        &self.limits[slot.0]
    }

    /// The part of a slot's range that is within reach.
    pub fn reachable(&self, slot: Slot, range: Interval) -> Interval {
        match self.reach {
            Some(reach) if !self.is_size[slot.0] => range.around(range.origin(), reach.unsigned_abs()),
            _ => range,
        }
    }

    /// A `require` in a branch, or about a name from outside its block, does not always apply.
    fn collect_limits(&mut self, body: &[Statement], is_inside: &dyn Fn(Slot) -> bool) {
        for statement in body {
            match statement {
                Statement::Repeat(repeat) => {
                    self.collect_limits(&repeat.body, &|slot| repeat.slots.contains(&slot));
                }
                Statement::Require(require) => {
                    for conjunct in require.condition.conjuncts() {
                        let Node::Binary(Binary::Compare(comparison), left, right) = &conjunct.node else {
                            continue;
                        };
                        self.add_limit(left, *comparison, right, is_inside);
                        self.add_limit(right, comparison.mirrored(), left, is_inside);
                    }
                }
                _ => {}
            }
        }
    }

    fn add_limit(
        &mut self,
        name: &Expr,
        comparison: Comparison,
        other: &Expr,
        is_inside: &dyn Fn(Slot) -> bool,
    ) {
        if let Some(slot) = name.name().filter(|&slot| is_inside(slot) && name.kind != Kind::Text)
            && is_single_throughout(other)
            && !other.uses(&|used| used >= slot)
        {
            self.limits[slot.0].push((comparison, other.clone()));
        }
    }

    fn mark_count(&mut self, count: &Count) {
        match &count.kind {
            CountKind::Exact(expr) => self.mark(expr),
            CountKind::Unstated(bounds) | CountKind::Indexed { range: bounds, .. } => self.mark(&bounds.high),
        }
    }

    fn mark(&mut self, expr: &Expr) {
        if let Some(slot) = expr.name() {
            self.is_size[slot.0] = true;
        }
        expr.children().for_each(|child| self.mark(child));
    }
}

fn is_single_throughout(expr: &Expr) -> bool {
    expr.arity == Arity::One && expr.children().all(is_single_throughout)
}
