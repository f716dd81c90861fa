//! Builds one input from a series of choices, giving up as soon as it cannot become valid.

use std::cell::Cell;

use super::remaining_size::{Pending, RemainingSize, Sizes};
use crate::input::analysis::{Analysis, PartialInput, Progress};
use crate::input::{Input, text_of, values_of};
use crate::spec::walk::{self, Supplier};
use crate::spec::{
    Components, Env, EvalError, Expr, Extent, Field, Flaw, Interval, Line, OneOf, Pair, Repeat, Shape,
    ShapeCheck, Slot, Spec, Statement, WIDEST_COORDINATE, turn,
};

/// With more rounds than this, their shape is checked only at the end.
const MOST_WATCHED_ROUNDS: usize = 200;

/// The sizes of the inputs that have a value in this interval; `None` if there is surely no such input.
pub type SizesWith<'a> = dyn FnMut(Interval) -> Option<Sizes> + 'a;

pub trait Chooser {
    /// One of `range`, which has several values, or `None` to abandon the input.
    fn choose(&mut self, range: Interval, sizes_with: &mut SizesWith) -> Option<i128>;

    /// Whether an earlier walk came this very way, so that it needs no checking.
    fn is_retracing(&self) -> bool;
}

/// Steps left. Every loop spends them, so none can run for long.
pub struct Fuel(pub Cell<u64>);

impl Fuel {
    pub fn spend(&self, steps: u64) -> Option<()> {
        self.0.set(self.0.get().saturating_sub(steps));
        (!self.is_spent()).then_some(())
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() == 0
    }
}

pub struct Rules {
    pub analysis: Analysis,
    /// How far from the plainest of its domain a value or a character may be, unless it is a size.
    pub reach: Option<i128>,
}

impl Rules {
    pub fn new(spec: &Spec) -> Option<Self> {
        Analysis::of(spec).ok().map(|analysis| Self { analysis, reach: None })
    }
}

pub struct Walk<'s> {
    pub(super) partial: PartialInput<'s>,
    pub(super) rules: &'s Rules,
    pub(super) fuel: &'s Fuel,
    chooser: &'s mut dyn Chooser,
    /// Outermost first.
    pending: Vec<Pending<'s>>,

    /// The characters so far of the text being chosen.
    pub(super) draft: Vec<char>,
    pub(super) sizes: Sizes,
}

/// Complete, but not yet known to be valid.
pub struct Walked {
    pub sizes: Sizes,
    input: Input,
}

impl Walked {
    /// The reader has the last word. Where two inputs have one text, this keeps the one that is read.
    pub fn text(&self, spec: &Spec) -> Option<Vec<u8>> {
        let text = text_of(spec, &self.input);
        values_of(spec, &text).is_some_and(|read| read == self.input).then_some(text)
    }
}

pub fn walk(spec: &Spec, rules: &Rules, fuel: &Fuel, chooser: &mut dyn Chooser) -> Option<Walked> {
    fuel.spend(spec.slots().len() as u64 + 4)?;
    let mut walk = Walk {
        partial: PartialInput::new(Env::new(spec), rules.analysis.totals),
        rules,
        fuel,
        chooser,
        pending: Vec::new(),

        draft: Vec::new(),
        sizes: Sizes::NOTHING,
    };
    walk::block(&mut walk, spec.body()).ok()?;
    Some(Walked { sizes: walk.sizes, input: walk.partial.env.into() })
}

impl<'s> Walk<'s> {
    /// For `slot`. `meaning` says what is pending if the choice falls in an interval, or `None` if it cannot.
    pub(super) fn choose(
        &mut self,
        slot: Slot,
        range: Interval,
        meaning: impl Fn(Interval, &[char]) -> Option<Pending<'s>>,
    ) -> Option<i128> {
        self.fuel.spend(1)?;
        if range.low >= range.high {
            return range.single().filter(|_| meaning(range, &self.draft).is_some());
        }
        let Self { partial, rules: Rules { analysis, .. }, fuel, chooser, pending, draft, sizes } = self;
        chooser.choose(range, &mut |part| {
            fuel.spend((partial.env.columns().len() + 4 * analysis.on(slot).len()) as u64)?;
            let first = meaning(part, draft)?;
            let candidates = match first {
                Pending::Value(_, values) | Pending::Elements(_, values) | Pending::Rounds(_, values) => {
                    values
                }
                _ => analysis.hulls[slot.0],
            };
            let eval = analysis.eval(slot, partial).trying(candidates.overlap(analysis.hulls[slot.0])?);
            eval.admits(analysis.on(slot), candidates).then_some(())?;
            let remaining = RemainingSize { spec: partial.env.spec(), eval };
            pending.iter().chain([&first]).try_fold(*sizes, |sizes, &part| Some(sizes + remaining.of(part)?))
        })
    }

    /// Does `step` with `after` still to come.
    pub(super) fn before(
        &mut self,
        after: Pending<'s>,
        step: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<()> {
        self.fuel.spend(1)?;
        self.pending.push(after);
        step(self)?;
        self.pending.pop().map(drop)
    }

    /// Chooses a count, and does `step` so many times. `items` says what is pending while so many are left.
    pub(super) fn counted(
        &mut self,
        (slot, extent): (Slot, &Extent),
        items: impl Fn(Interval) -> Pending<'s>,
        mut step: impl FnMut(&mut Self, Progress) -> Option<()>,
    ) -> Option<()> {
        let rounds = self
            .choose(slot, Interval::of_counts(extent.least, extent.most), |part, _| Some(items(part)))?
            as usize;
        self.partial.env.push_count(slot, rounds);
        for progress in (0..rounds).map(|round| Progress { round, rounds }) {
            self.partial.progress[slot.0] = Some(progress);
            self.before(items(Interval::point(progress.ahead() as i128)), |walk| step(walk, progress))?;
        }
        self.partial.progress[slot.0] = None;
        Some(())
    }

    /// Whether the rounds that are left can complete the shape.
    fn check_shape(&self, repeat: &Repeat, shape: &ShapeCheck, progress: Progress) -> Option<()> {
        let env = &self.partial.env;
        self.fuel.spend(2 * progress.round as u64)?;
        let is_possible = match (&repeat.shape, shape.flaw(env).ok()?) {
            (_, None) => true,
            (Some(Shape::Graph(graph)), Some(Flaw::Unreached(_))) => {
                Interval::from(env.bounds(&graph.vertices).ok()?).width()
                    <= (joining_edges(&shape.pairs(env)) + progress.ahead()) as u128
            }
            (Some(Shape::Polygon { is_convex, .. }), _) if progress.ahead() > 0 => match shape.pairs(env)[..]
            {
                [.., from, corner, to]
                    if [from, corner, to]
                        .as_flattened()
                        .iter()
                        .all(|part| part.abs() <= WIDEST_COORDINATE) =>
                {
                    let turn = turn(from, corner, to);
                    turn.is_gt() || (turn.is_lt() && !is_convex)
                }
                [from, to] => from != to,
                _ => true,
            },
            _ => false,
        };
        is_possible.then_some(())
    }
}

impl<'s> Supplier<'s> for Walk<'s> {
    type Stop = ();

    fn env(&mut self) -> &mut Env<'s> {
        &mut self.partial.env
    }

    fn undefined(&self, _: EvalError) {}

    fn before_each(
        &mut self,
        after: &'s [Statement],
        step: impl FnOnce(&mut Self) -> Result<(), ()>,
    ) -> Result<(), ()> {
        self.before(Pending::Statements(after), |walk| step(walk).ok()).ok_or(())
    }

    fn line(&mut self, line: &'s Line) -> Result<(), ()> {
        let fields = line.fields.iter().enumerate().try_for_each(|(nth, field)| match field {
            Field::Values(values) => {
                self.before(Pending::Fields(&line.fields[nth + 1..]), |walk| walk.values(values))
            }
            Field::Literal(token) => {
                self.sizes = self.sizes + Sizes::of_literal(token);
                Some(())
            }
        });
        fields.ok_or(())
    }

    fn repeat(&mut self, repeat: &'s Repeat, extent: &Extent) -> Result<(), ()> {
        let mut shape = ShapeCheck::new(&self.partial.env, repeat);
        let rounds = self.counted(
            (repeat.count.slot, extent),
            |left| Pending::Rounds(repeat, left),
            |walk, progress| {
                walk::round(walk, repeat, extent, progress.round).ok()?;
                shape.add_round(&walk.partial.env);
                let is_watched = repeat.shape.is_some()
                    && !walk.chooser.is_retracing()
                    && progress.round < MOST_WATCHED_ROUNDS;
                if is_watched { walk.check_shape(repeat, &shape, progress) } else { Some(()) }
            },
        );
        rounds.ok_or(())
    }

    fn one_of(&mut self, one_of: &'s OneOf) -> Result<(), ()> {
        let among = |part: Interval, _: &[char]| {
            Some(Pending::OneOf(&one_of.alternatives[part.low as usize..=part.high as usize]))
        };
        let choice = self
            .choose(one_of.choice, Interval::of_counts(0, one_of.alternatives.len() - 1), among)
            .ok_or(())?;
        walk::alternative(self, one_of, choice as usize)
    }

    fn require(&mut self, _: &'s Expr, holds: bool) -> Result<(), ()> {
        holds.then_some(()).ok_or(())
    }

    fn is_known_valid(&self) -> bool {
        self.chooser.is_retracing()
    }
}

/// How many of the edges join what the earlier ones left apart.
fn joining_edges(edges: &[Pair]) -> usize {
    let mut labels = edges.as_flattened().to_vec();
    labels.sort_unstable();
    let mut components = Components::new(labels.len());
    let places = edges.iter().map(|ends| ends.map(|end| labels.partition_point(|&label| label < end)));
    places.filter(|&[from, to]| components.join(from, to)).count()
}
