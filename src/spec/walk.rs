//! The one walk that evaluates a description's statements.
//!
//! Reading, generating, enumerating and shrinking each implement [`Supplier`]: they give the values of fields,
//! the number of rounds and the alternative to take. All else that a statement means is decided here.

use super::{Env, EvalError, Expr, Extent, If, Line, OneOf, Repeat, Statement};

pub trait Supplier<'s>: Sized {
    /// Why a walk ends early.
    type Stop;

    fn env(&mut self) -> &mut Env<'s>;

    /// An expression has no value, so the input is invalid.
    fn undefined(&self, error: EvalError) -> Self::Stop;

    /// Pushes the values of each field to their slots, and the length of each array to its count's.
    fn line(&mut self, line: &'s Line) -> Result<(), Self::Stop>;

    /// Calls [`round`] as often as it wants within the extent, and pushes that number to the count's slot.
    fn repeat(&mut self, repeat: &'s Repeat, extent: &Extent) -> Result<(), Self::Stop>;

    /// Calls [`alternative`] until that succeeds.
    fn one_of(&mut self, one_of: &'s OneOf) -> Result<(), Self::Stop>;

    /// Is told whether a `require` holds. It may change values so that it does.
    fn require(&mut self, condition: &'s Expr, holds: bool) -> Result<(), Self::Stop>;

    /// Walks the branch that the condition chose.
    fn branch(&mut self, branch: &'s If, choice: usize) -> Result<(), Self::Stop> {
        block(self, branch.branch(choice))
    }

    /// Does one statement, which these follow in its block.
    #[inline]
    fn before_each(
        &mut self,
        _after: &'s [Statement],
        step: impl FnOnce(&mut Self) -> Result<(), Self::Stop>,
    ) -> Result<(), Self::Stop> {
        step(self)
    }

    /// Whether the `require`s are known to hold, and need not be evaluated.
    fn is_known_valid(&self) -> bool {
        false
    }
}

pub fn block<'s, S: Supplier<'s>>(supplier: &mut S, body: &'s [Statement]) -> Result<(), S::Stop> {
    (0..body.len()).try_for_each(|nth| {
        supplier.before_each(&body[nth + 1..], |supplier| statement(supplier, &body[nth]))
    })
}

#[inline]
fn statement<'s, S: Supplier<'s>>(supplier: &mut S, statement: &'s Statement) -> Result<(), S::Stop> {
    match statement {
        Statement::Line(line) => supplier.line(line),
        Statement::Let(binding) => evaluate(supplier, |env| env.bind(binding)),
        Statement::Update(update) => evaluate(supplier, |env| env.update(update)),
        Statement::Require(require) => {
            let holds = supplier.is_known_valid() || evaluate(supplier, |env| env.holds(&require.condition))?;
            supplier.require(&require.condition, holds)
        }
        Statement::Repeat(repeat) => {
            let extent = evaluate(supplier, |env| env.extent(&repeat.count))?;
            supplier.repeat(repeat, &extent)
        }
        Statement::OneOf(one_of) => supplier.one_of(one_of),
        Statement::If(branch) => {
            let choice = usize::from(!evaluate(supplier, |env| env.holds(&branch.condition))?);
            supplier.env().push_count(branch.choice, choice);
            supplier.branch(branch, choice)
        }
    }
}

/// Walks round `nth`, from 0. Whether it fails or not, [`Env::undo_round`] can take it back.
#[inline]
pub fn round<'s, S: Supplier<'s>>(
    supplier: &mut S,
    repeat: &'s Repeat,
    extent: &Extent,
    nth: usize,
) -> Result<(), S::Stop> {
    supplier.env().begin_round(repeat, extent, nth);
    block(supplier, &repeat.body)
}

/// Walks one alternative. If that fails, it leaves the values as they were.
pub fn alternative<'s, S: Supplier<'s>>(
    supplier: &mut S,
    one_of: &'s OneOf,
    choice: usize,
) -> Result<(), S::Stop> {
    let alternative = &one_of.alternatives[choice];
    let env = supplier.env();
    let before = env.save(&alternative.slots);
    env.push_count(one_of.choice, choice);
    let outcome = block(supplier, &alternative.body);
    let env = supplier.env();
    if outcome.is_err() {
        env.column_mut(one_of.choice).numbers_mut().pop();
        env.restore(&alternative.slots, &before);
    }
    env.release(before);
    outcome
}

#[inline]
fn evaluate<'s, S: Supplier<'s>, T>(
    supplier: &mut S,
    step: impl FnOnce(&mut Env<'s>) -> Result<T, EvalError>,
) -> Result<T, S::Stop> {
    step(supplier.env()).map_err(|error| supplier.undefined(error))
}
