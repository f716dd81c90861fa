//! Builds one input from a series of choices, giving up as soon as it cannot become valid.

use std::cell::Cell;

use super::interval_eval::{Future, IntervalEval};
use super::remaining_size::{Pending, RemainingSize, Sizes};
use super::rules::Rules;
use crate::input::graph::{self, Components, Edge, Flaw};
use crate::input::interval::Interval;
use crate::input::order::{RoundKeys, first_clash};
use crate::input::{Input, text_of, values_of};
use crate::spec::{Env, Field, Graph, Repeat, Shape, Spec, Statement};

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

pub struct Walk<'s> {
    pub(super) env: Env<'s>,
    pub(super) rules: &'s Rules,
    pub(super) fuel: &'s Fuel,
    chooser: &'s mut dyn Chooser,
    /// Outermost first.
    pending: Vec<Pending<'s>>,
    futures: Vec<Option<Future>>,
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
        env: Env::new(spec),
        rules,
        fuel,
        chooser,
        pending: Vec::new(),
        futures: vec![None; spec.slots().len()],
        draft: Vec::new(),
        sizes: Sizes::NOTHING,
    };
    walk.block(spec.body())?;
    Some(Walked { sizes: walk.sizes, input: walk.env.into() })
}

impl<'s> Walk<'s> {
    /// `meaning` says what is pending if the choice falls in an interval, or `None` if it cannot.
    pub(super) fn choose(
        &mut self,
        range: Interval,
        meaning: impl Fn(Interval, &[char]) -> Option<Pending<'s>>,
    ) -> Option<i128> {
        self.fuel.spend(1)?;
        if range.low >= range.high {
            return range.single().filter(|_| meaning(range, &self.draft).is_some());
        }
        let Self { env, rules, fuel, chooser, pending, futures, draft, sizes } = self;
        chooser.choose(range, &mut |part| {
            fuel.spend(1)?;
            let first = meaning(part, draft)?;
            futures.fill(None);
            let eval = IntervalEval {
                env,
                current: None,
                draft,
                futures,
                is_hypothetical: false,
                work: Cell::new(0),
            };
            let mut remaining = RemainingSize { eval, rules, is_possible: true };
            let rest = remaining.rest([first].into_iter().chain(pending.iter().rev().copied()));
            fuel.spend(remaining.eval.work.get())?;
            remaining.is_possible.then_some(*sizes + rest)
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

    fn block(&mut self, body: &'s [Statement]) -> Option<()> {
        body.iter().enumerate().try_for_each(|(nth, statement)| {
            self.before(Pending::Statements(&body[nth + 1..]), |walk| walk.statement(statement))
        })
    }

    fn statement(&mut self, statement: &'s Statement) -> Option<()> {
        match statement {
            Statement::Line(line) => self.fields(&line.fields),
            Statement::Let(binding) => self.env.bind(binding).ok(),
            Statement::Require(require) => {
                (self.chooser.is_retracing() || self.env.holds(&require.condition).ok()?).then_some(())
            }
            Statement::Repeat(repeat) => self.repeat(repeat),
            Statement::OneOf(one_of) => {
                let lines = |part: Interval| &one_of.lines[part.low as usize..=part.high as usize];
                let all = Interval::of_counts(0, one_of.lines.len() - 1);
                let choice = self.choose(all, |part, _| Some(Pending::OneOf(lines(part))))? as usize;
                self.env.push_count(one_of.choice, choice);
                self.fields(&one_of.lines[choice].fields)
            }
            Statement::If(branch) => {
                let choice = usize::from(!self.env.holds(&branch.condition).ok()?);
                self.env.push_count(branch.choice, choice);
                self.block(branch.branch(choice))
            }
        }
    }

    fn fields(&mut self, fields: &'s [Field]) -> Option<()> {
        fields.iter().enumerate().try_for_each(|(nth, field)| match field {
            Field::Values(values) => {
                self.before(Pending::Fields(&fields[nth + 1..]), |walk| walk.values(values))
            }
            Field::Literal(token) => {
                self.sizes = self.sizes + Sizes::of_literal(token);
                Some(())
            }
        })
    }

    fn repeat(&mut self, repeat: &'s Repeat) -> Option<()> {
        let extent = self.env.extent(&repeat.count).ok()?;
        let counts = Interval::of_counts(extent.least, extent.most);
        let count = self.choose(counts, |part, _| Some(Pending::Rounds(repeat, part)))? as usize;
        self.env.push_count(repeat.count.slot, count);
        let mut keys = None;
        for round in 0..count {
            let left = count - round - 1;
            self.env.begin_round(repeat, &extent, round);
            self.before(Pending::Rounds(repeat, Interval::point(left as i128)), |walk| {
                walk.block(&repeat.body)
            })?;
            let is_watched = !self.chooser.is_retracing() && round < MOST_WATCHED_ROUNDS;
            match &repeat.shape {
                Some(Shape::Order { order, chosen }) => {
                    let keys = keys.get_or_insert_with(|| RoundKeys::new(&self.env));
                    keys.push(&self.env, repeat, chosen.as_deref());
                    if is_watched {
                        self.fuel.spend(round as u64)?;
                        first_clash(*order, &keys.keys()).is_none().then_some(())?;
                    }
                }
                Some(Shape::Graph(graph)) if is_watched => self.check_edges(graph, round + 1, left)?,
                _ => {}
            }
        }
        Some(())
    }

    /// Whether `left` more edges can complete the graph.
    fn check_edges(&self, graph: &Graph, done: usize, left: usize) -> Option<()> {
        self.fuel.spend(2 * done as u64)?;
        let (low, high) = self.env.bounds(&graph.vertices).ok()?;
        let starts = graph.ends.map(|end| self.env.column(end.slot).len() - done * end.per_round);
        let edges = graph::edges(graph, self.env.columns(), starts, 0..done);
        match graph::first_flaw(graph, (low, high), &edges) {
            None => Some(()),
            Some(Flaw::Unreached { .. }) => {
                (high.abs_diff(low) <= (joining_edges(&edges) + left) as u128).then_some(())
            }
            Some(_) => None,
        }
    }
}

/// How many of the edges join what the earlier ones left apart.
fn joining_edges(edges: &[Edge]) -> usize {
    let mut labels = edges.as_flattened().to_vec();
    labels.sort_unstable();
    let mut components = Components::new(labels.len());
    let places = edges.iter().map(|ends| ends.map(|end| labels.partition_point(|&label| label < end)));
    places.filter(|&[from, to]| components.join(from, to)).count()
}
