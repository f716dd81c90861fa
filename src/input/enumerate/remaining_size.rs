//! How large the rest of a partly chosen input can be, and whether it can be valid at all.

use std::ops::Add;

use crate::input::analysis::IntervalEval;
use crate::spec::{Alternative, Field, Interval, Kind, Repeat, Slot, Spec, Statement, Target};

/// A part of the description that has yet to be walked.
#[derive(Clone, Copy)]
pub enum Pending<'s> {
    /// The number being chosen, or the length of the text.
    Value(Slot, Interval),
    Elements(&'s Target, Interval),
    Targets(&'s [Target]),
    Fields(&'s [Field]),
    OneOf(&'s [Alternative]),
    Rounds(&'s Repeat, Interval),
    Statements(&'s [Statement]),
}

/// Bytes count one for each character and one after each token.
#[derive(Clone, Copy)]
pub struct Sizes {
    pub tokens: Interval,
    pub bytes: Interval,
}

impl Sizes {
    pub const NOTHING: Self = Self { tokens: Interval::ZERO, bytes: Interval::ZERO };

    /// Of one value of a slot of this kind.
    pub fn of_value(kind: Kind, values: Interval) -> Self {
        let widths = if kind == Kind::Text { values.raised_to(0) } else { widths(values, kind.decimals()) };
        let tokens = Interval::new(widths.low.min(1), widths.high.min(1));
        Self { tokens, bytes: widths + tokens }
    }

    pub fn of_literal(token: &str) -> Self {
        Self::of_value(Kind::Text, Interval::point(token.chars().count() as i128))
    }

    fn times(self, count: Interval) -> Self {
        Self { tokens: self.tokens * count, bytes: self.bytes * count }
    }

    fn join(self, other: Self) -> Self {
        Self { tokens: self.tokens.join(other.tokens), bytes: self.bytes.join(other.bytes) }
    }
}

impl Add for Sizes {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { tokens: self.tokens + other.tokens, bytes: self.bytes + other.bytes }
    }
}

/// Each method gives `None` if no input can have its part.
#[derive(Clone, Copy)]
pub struct RemainingSize<'a> {
    pub spec: &'a Spec,
    pub eval: IntervalEval<'a>,
}

impl RemainingSize<'_> {
    pub fn of(self, part: Pending) -> Option<Sizes> {
        match part {
            Pending::Value(slot, values) => Some(Sizes::of_value(self.spec.slot(slot).kind, values)),
            Pending::Elements(target, count) => self.elements(target, count),
            Pending::Targets(targets) => total(targets, |target| {
                self.elements(
                    target,
                    target.array.as_ref().map_or(Interval::ONE, |array| self.eval.decided(array.slot)),
                )
            }),
            Pending::Fields(fields) => total(fields, |field| match field {
                Field::Literal(token) => Some(Sizes::of_literal(token)),
                Field::Values(values) => self.of(Pending::Targets(&values.targets)),
            }),
            Pending::OneOf(alternatives) => {
                self.either(alternatives.iter().map(|alternative| &alternative.body[..]))
            }
            Pending::Rounds(repeat, count) => {
                self.repeated(repeat.count.slot, count, |later| later.of(Pending::Statements(&repeat.body)))
            }
            Pending::Statements(body) => total(body, |statement| self.statement(statement)),
        }
    }

    fn statement(self, statement: &Statement) -> Option<Sizes> {
        match statement {
            Statement::Line(line) => self.of(Pending::Fields(&line.fields)),
            Statement::OneOf(one_of) => self.of(Pending::OneOf(&one_of.alternatives)),
            Statement::Repeat(repeat) => {
                self.of(Pending::Rounds(repeat, self.eval.decided(repeat.count.slot)))
            }
            Statement::If(branch) => {
                let truth = self.eval.decided(branch.choice);
                self.either(
                    [0, 1]
                        .into_iter()
                        .filter(|&choice| truth.contains(1 - choice as i128))
                        .map(|choice| branch.branch(choice)),
                )
            }
            Statement::Let(_) | Statement::Update(_) | Statement::Require(_) => Some(Sizes::NOTHING),
        }
    }

    fn either<'s>(self, blocks: impl Iterator<Item = &'s [Statement]>) -> Option<Sizes> {
        blocks.filter_map(|body| self.of(Pending::Statements(body))).reduce(Sizes::join)
    }

    fn elements(self, target: &Target, count: Interval) -> Option<Sizes> {
        let one = |sizes: Self| {
            sizes.of(Pending::Value(target.slot, sizes.eval.next_value(target.slot).overlap(Interval::ALL)?))
        };
        target.array.as_ref().map_or_else(|| one(self), |array| self.repeated(array.slot, count, one))
    }

    fn repeated(self, slot: Slot, count: Interval, one: impl Fn(Self) -> Option<Sizes>) -> Option<Sizes> {
        let count = count.overlap(Interval::NATURAL)?;
        let each =
            if count.high > 0 { one(Self { eval: self.eval.in_later_rounds(slot), ..self }) } else { None };
        each.map(|each| each.times(count)).or((count.low == 0).then_some(Sizes::NOTHING))
    }
}

fn total<T>(parts: &[T], size: impl Fn(&T) -> Option<Sizes>) -> Option<Sizes> {
    parts.iter().try_fold(Sizes::NOTHING, |sizes, part| Some(sizes + size(part)?))
}

/// How many characters the numbers have, when they count units of 10^-`decimals`.
fn widths(numbers: Interval, decimals: u32) -> Interval {
    let digits = |whole: i128| whole.checked_ilog10().unwrap_or(0) as i128 + 1;
    let fraction = |places: u32| if places == 0 { 0 } else { places as i128 + 1 };
    let (size, unit) = (numbers.magnitude(), 10i128.pow(decimals));
    let has_round = |&places: &u32| {
        let step = 10i128.pow(decimals - places);
        size.high - size.high % step >= size.low
    };
    let fewest = (0..decimals).find(has_round).unwrap_or(decimals);
    let most = if numbers.single().is_some() { fewest } else { decimals };
    Interval::new(
        digits(size.low / unit) + fraction(fewest) + i128::from(numbers.high < 0),
        digits(size.high / unit) + fraction(most) + i128::from(numbers.low < 0),
    )
}
