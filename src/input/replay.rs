//! Evaluates a description over an input that is known to be valid, as far as some expressions need.

use super::Input;
use crate::spec::walk::{self, Supplier};
use crate::spec::{
    Action, CountKind, Cursor, Env, EvalError, Expr, Extent, Line, OneOf, Repeat, Spec, Statement,
    for_each_statement,
};

pub struct ReplayPlan {
    /// By slot. The count of a `repeat` is needed if anything inside it is.
    needed: Vec<bool>,
}

impl ReplayPlan {
    /// After a replay, and at the `require` that it is part of, each of `wanted` can be evaluated.
    pub fn new(spec: &Spec, wanted: &[&Expr]) -> Self {
        let mut exprs = wanted.to_vec();
        for_each_statement(spec.body(), &mut |statement| match statement {
            Statement::Let(binding) => exprs.push(&binding.value),
            Statement::If(branch) => exprs.push(&branch.condition),
            Statement::Update(update) => match &update.action {
                Action::Set(value) => exprs.push(value),
                Action::Add(item) | Action::Remove(item) => exprs.extend(item),
                Action::Clear => {}
            },
            Statement::Repeat(repeat) => match &repeat.count.kind {
                CountKind::Exact(count) => exprs.push(count),
                CountKind::Unstated(range) | CountKind::Indexed { range, .. } => {
                    exprs.extend([&range.low, &range.high])
                }
            },
            _ => {}
        });
        let mut needed = vec![false; spec.slots().len()];
        exprs
            .iter()
            .flat_map(|expr| expr.parts())
            .filter_map(Expr::name)
            .for_each(|slot| needed[slot.0] = true);
        for_each_statement(spec.body(), &mut |statement| {
            let Statement::Repeat(repeat) = statement else { return };
            let mut is_needed = repeat.slots.iter().any(|slot| needed[slot.0]);
            for_each_statement(&repeat.body, &mut |inner| {
                is_needed |= match inner {
                    Statement::Require(require) => {
                        wanted.iter().any(|expr| require.condition.span.covers(expr.span))
                    }
                    _ => matches!(inner, Statement::Update(_)),
                }
            });
            needed[repeat.count.slot.0] = is_needed;
        });
        Self { needed }
    }

    /// Calls `at_require` at each `require` that it comes to.
    pub fn replay<'s>(
        &self,
        spec: &'s Spec,
        input: &Input,
        at_require: impl FnMut(&Env, &Expr),
    ) -> Option<Env<'s>> {
        let mut replay = Replay {
            plan: self,
            input,
            cursor: Cursor::new(input.columns()),
            env: Env::new(spec),
            at_require,
        };
        walk::block(&mut replay, spec.body()).ok().map(|()| replay.env)
    }
}

struct Replay<'a, 's, F> {
    plan: &'a ReplayPlan,
    input: &'a Input,
    cursor: Cursor,
    env: Env<'s>,
    at_require: F,
}

impl<'s, F: FnMut(&Env, &Expr)> Supplier<'s> for Replay<'_, 's, F> {
    type Stop = ();

    fn env(&mut self) -> &mut Env<'s> {
        &mut self.env
    }

    fn undefined(&self, _: EvalError) {}

    fn line(&mut self, line: &'s Line) -> Result<(), ()> {
        let targets = line.values().flat_map(|values| &values.targets);
        for target in targets.filter(|target| self.plan.needed[target.slot.0]) {
            let part = self.cursor.target(self.input.columns(), target);
            self.env.column_mut(target.slot).extend_from(self.input.column(target.slot), part);
        }
        Ok(())
    }

    fn repeat(&mut self, repeat: &'s Repeat, extent: &Extent) -> Result<(), ()> {
        if !self.plan.needed[repeat.count.slot.0] {
            return Ok(());
        }
        (0..self.cursor.count(self.input.columns(), repeat.count.slot))
            .try_for_each(|nth| walk::round(self, repeat, extent, nth))
    }

    fn one_of(&mut self, one_of: &'s OneOf) -> Result<(), ()> {
        let choice = self.cursor.count(self.input.columns(), one_of.choice);
        walk::alternative(self, one_of, choice)
    }

    fn require(&mut self, condition: &'s Expr, _: bool) -> Result<(), ()> {
        (self.at_require)(&self.env, condition);
        Ok(())
    }

    fn is_known_valid(&self) -> bool {
        true
    }
}
