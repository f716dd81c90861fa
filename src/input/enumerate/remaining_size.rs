//! How large the rest of a partly chosen input can be, and whether it can be valid at all.

use std::ops::Add;

use super::interval_eval::{Future, IntervalEval};
use super::rules::Rules;
use crate::input::interval::Interval;
use crate::spec::{
    Arity, Bounds, Count, CountKind, Domain, Field, Graph, GraphKind, Kind, Line, Repeat, Shape, Slot,
    Statement, Target, Values,
};

/// A part of the description that has yet to be walked.
#[derive(Clone, Copy)]
pub enum Pending<'s> {
    /// The number being chosen, or the length of the text.
    Value(Slot, Interval),
    Elements(&'s Values, &'s Target, Interval),
    Targets(&'s Values, &'s [Target]),
    Fields(&'s [Field]),
    OneOf(&'s [Line]),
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

/// Each method gives the size of doing its part once, and notes the values of doing it `times` times.
pub struct RemainingSize<'a> {
    pub eval: IntervalEval<'a>,
    pub rules: &'a Rules,
    pub is_possible: bool,
}

impl RemainingSize<'_> {
    /// The parts come innermost first.
    pub fn rest<'s>(&mut self, parts: impl Iterator<Item = Pending<'s>>) -> Sizes {
        let once = Interval::ONE;
        parts.fold(Sizes::NOTHING, |sizes, part| {
            let size = match part {
                _ if !self.is_possible => Sizes::NOTHING,
                Pending::Value(slot, values) => {
                    self.eval.current = Some((slot, values));
                    Sizes::of_value(self.eval.env.spec().slot(slot).kind, values)
                }
                Pending::Elements(values, target, count) => self.elements(values, target, count, once),
                Pending::Targets(values, targets) => self.targets(values, targets, once),
                Pending::Fields(fields) => self.fields(fields, once),
                Pending::OneOf(lines) => self.one_of(lines, once),
                Pending::Rounds(repeat, count) => self.rounds(repeat, count, once),
                Pending::Statements(body) => self.block(body, once),
            };
            sizes + size
        })
    }

    fn block(&mut self, body: &[Statement], times: Interval) -> Sizes {
        body.iter().fold(Sizes::NOTHING, |sizes, statement| sizes + self.statement(statement, times))
    }

    fn statement(&mut self, statement: &Statement, times: Interval) -> Sizes {
        match statement {
            Statement::Line(line) => self.fields(&line.fields, times),
            Statement::OneOf(one_of) => self.one_of(&one_of.lines, times),
            Statement::Let(binding) => {
                let count = if binding.value.arity == Arity::One { times } else { Interval::NATURAL };
                self.note(binding.slot, self.eval.number(&binding.value), count);
                Sizes::NOTHING
            }
            Statement::Require(require) => {
                self.is_possible &= times.low == 0 || self.eval.may_hold(&require.condition);
                Sizes::NOTHING
            }
            Statement::Repeat(repeat) => {
                let mut count = self.count(&repeat.count);
                if let Some(Shape::Graph(graph)) = &repeat.shape {
                    count = count.meet(self.edges(graph));
                }
                let count = self.unless_empty(count, times);
                self.rounds(repeat, count, times)
            }
            Statement::If(branch) => match self.eval.number(&branch.condition).single() {
                Some(truth) => self.hypothetical(branch.branch(usize::from(truth == 0)), times),
                None => {
                    let times = times * Interval::EITHER;
                    self.hypothetical(&branch.then, times).join(self.hypothetical(&branch.otherwise, times))
                }
            },
        }
    }

    fn hypothetical(&mut self, body: &[Statement], times: Interval) -> Sizes {
        let before = std::mem::replace(&mut self.eval.is_hypothetical, true);
        let sizes = self.block(body, times);
        self.eval.is_hypothetical = before;
        sizes
    }

    fn rounds(&mut self, repeat: &Repeat, count: Interval, times: Interval) -> Sizes {
        if count.high == 0 {
            return Sizes::NOTHING;
        }
        self.note_index(&repeat.count, count * times);
        self.hypothetical(&repeat.body, count * times).times(count)
    }

    /// How many edges the graph can have.
    fn edges(&self, graph: &Graph) -> Interval {
        let vertices = self.span(&graph.vertices);
        let others = (vertices + Interval::point(-1)).raised_to(0);
        let pairs = (vertices * others).high;
        let most = match graph.kind {
            GraphKind::Tree => others.high,
            _ if !graph.simple => i128::MAX,
            GraphKind::Digraph => pairs,
            GraphKind::Graph | GraphKind::Dag => pairs / 2,
        };
        Interval::new(if graph.connected { others.low } else { 0 }, most)
    }

    fn one_of(&mut self, lines: &[Line], times: Interval) -> Sizes {
        let times = if lines.len() == 1 { times } else { times * Interval::EITHER };
        let sizes = lines.iter().map(|line| self.fields(&line.fields, times));
        sizes.reduce(Sizes::join).unwrap_or(Sizes::NOTHING)
    }

    fn fields(&mut self, fields: &[Field], times: Interval) -> Sizes {
        fields.iter().fold(Sizes::NOTHING, |sizes, field| match field {
            Field::Literal(token) => sizes + Sizes::of_literal(token),
            Field::Values(values) => sizes + self.targets(values, &values.targets, times),
        })
    }

    fn targets(&mut self, values: &Values, targets: &[Target], times: Interval) -> Sizes {
        targets.iter().fold(Sizes::NOTHING, |sizes, target| {
            let count = target.array.as_ref().map_or(Interval::ONE, |array| self.count(array));
            let count = self.unless_empty(count, times);
            sizes + self.elements(values, target, count, times)
        })
    }

    fn elements(&mut self, values: &Values, target: &Target, count: Interval, times: Interval) -> Sizes {
        if count.high == 0 {
            return Sizes::NOTHING;
        }
        if let Some(array) = &target.array {
            self.note_index(array, count * times);
        }
        let limits = self.rules.limits(target.slot).iter();
        let range = limits.fold(self.domain(&values.domain), |range, (comparison, other)| {
            range.meet(self.eval.number(other).admitted_by(*comparison))
        });
        let range = self.unless_empty(range, count * times);
        self.note(target.slot, range, count * times);
        Sizes::of_value(self.eval.env.spec().slot(target.slot).kind, range).times(count)
    }

    fn domain(&self, domain: &Domain) -> Interval {
        match domain {
            Domain::Range { bounds, .. } => self.between(bounds),
            Domain::String { length, .. } => self.between(length).meet(Interval::NATURAL),
            Domain::Numbers(options) => Interval::new(options[0], options[options.len() - 1]),
            Domain::Texts(options) => lengths(options),
            Domain::Pattern(pattern) => Interval::of_counts(pattern.lengths.0, pattern.lengths.1),
        }
    }

    fn count(&self, count: &Count) -> Interval {
        match &count.kind {
            CountKind::Exact(expr) => self.eval.number(expr).meet(Interval::NATURAL),
            CountKind::Unstated(bounds) => self.between(bounds).meet(Interval::NATURAL),
            CountKind::Indexed { range, .. } => self.span(range),
        }
    }

    fn between(&self, bounds: &Bounds) -> Interval {
        Interval::new(self.eval.number(&bounds.low).low, self.eval.number(&bounds.high).high)
    }

    /// How many integers the range has.
    fn span(&self, bounds: &Bounds) -> Interval {
        (self.eval.number(&bounds.high).minus(self.eval.number(&bounds.low)) + Interval::ONE).raised_to(0)
    }

    /// Having no value rules out the input only if the value is sure to be needed.
    fn unless_empty(&mut self, range: Interval, times: Interval) -> Interval {
        self.is_possible &= !range.is_empty() || times.low == 0;
        if range.is_empty() { Interval::ZERO } else { range }
    }

    fn note_index(&mut self, count: &Count, times: Interval) {
        if let CountKind::Indexed { index, range } = &count.kind {
            let values = self.between(range);
            self.note(*index, Interval::new(values.low, values.high.max(values.low)), times);
        }
    }

    fn note(&mut self, slot: Slot, values: Interval, count: Interval) {
        *self.eval.work.get_mut() += 1;
        let future = &mut self.eval.futures[slot.0];
        *future = Some(future.map_or(Future { values, count }, |earlier| Future {
            values: earlier.values.join(values),
            count: earlier.count + count,
        }));
    }
}

pub fn lengths(texts: &[Vec<char>]) -> Interval {
    Interval::spanning(texts.iter().map(|text| text.len() as i128)).unwrap_or(Interval::ZERO)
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
