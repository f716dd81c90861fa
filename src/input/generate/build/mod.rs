//! Walks a description and gives each slot its values: proposed for by a structure, and held to the analysis.

mod counts;
mod members;
mod numbers;
mod proposals;
mod repair;
mod rounds;
mod slot_style;
mod structures;
mod texts;
mod total_shares;

use super::context::Context;
use super::recipe::Recipe;
use super::shapes::sequence::Sampler;
use crate::input::analysis::{Analysis, Interval, PartialInput};
use crate::input::rng::Rng;
use crate::input::{Input, text_of, values_of};
use crate::spec::{Domain, Env, EvalError, Line, OneOf, Slot, Span, Statement, Values};
use proposals::Proposals;
use slot_style::Style;

const PINNED_RETRIES: usize = 30;

/// Why one attempt came to nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stuck {
    At(Span),
    TooLarge(Span),
    /// Its text is read as other values, as when a line fits an earlier alternative too.
    Misread,
}

type Attempt<T = ()> = Result<T, Stuck>;

impl From<EvalError> for Stuck {
    fn from(error: EvalError) -> Self {
        Self::At(error.span)
    }
}

struct Builder<'a> {
    context: &'a Context,
    analysis: &'a Analysis,
    recipe: &'a Recipe,
    partial: PartialInput<'a>,
    rng: Rng,
    styles: Vec<Option<Style>>,
    proposals: Vec<Option<Proposals>>,
    /// By slot, whether its proposals outlast a few retries: the ends of edges are parts of a whole.
    is_pinned: Vec<bool>,
    /// The scale that the current round may have.
    budget: u64,
    /// The part of a limited total that the current round may take.
    share: f64,
    /// How often the current round has been undone. After that it is drawn uniformly, without proposals.
    retries: usize,
    /// Values and rounds so far, and those of them that were undone.
    made: u64,
    undone: u64,
    /// Set where the values may be valid and their text still not.
    needs_rereading: bool,
    is_replaying: bool,
    scratch: Vec<i128>,
}

/// With `model`, the input keeps as close to it as validity allows.
pub fn build(context: &Context, recipe: &Recipe, model: Option<Input>) -> Attempt<Input> {
    let (spec, analysis) = (&context.spec, &context.analysis);
    let mut proposals: Vec<Option<Proposals>> = spec.slots().iter().map(|_| None).collect();
    let is_replaying = model.is_some();
    for (proposal, column) in
        proposals.iter_mut().zip(model.map(|model| model.columns().to_vec()).unwrap_or_default())
    {
        *proposal = Some(Proposals::whole(column));
    }
    let mut builder = Builder {
        context,
        analysis,
        recipe,
        partial: PartialInput::new(Env::new(spec), analysis.totals),
        rng: Rng::new(recipe.seed),
        styles: vec![None; proposals.len()],
        is_pinned: vec![false; proposals.len()],
        proposals,
        budget: recipe.scale.min(context.affordable_scale),
        share: 1.0,
        retries: 0,
        made: 0,
        undone: 0,
        needs_rereading: context.features.is_ambiguous,
        is_replaying,
        scratch: Vec::new(),
    };
    builder.block(spec.body())?;
    let input = Input::from(builder.partial.env);
    if builder.needs_rereading {
        values_of(spec, &text_of(spec, &input)).ok_or(Stuck::Misread)
    } else {
        Ok(input)
    }
}

impl<'a> Builder<'a> {
    fn block(&mut self, body: &'a [Statement]) -> Attempt {
        body.iter().try_for_each(|statement| match statement {
            Statement::Line(line) => self.line(line),
            Statement::Let(binding) => Ok(self.partial.env.bind(binding)?),
            Statement::Require(require) => self.require(&require.condition),
            Statement::Repeat(repeat) => self.repeat(repeat),
            Statement::OneOf(one_of) => self.one_of(one_of),
            Statement::If(branch) => {
                let choice = usize::from(!self.partial.env.holds(&branch.condition)?);
                self.partial.env.push_count(branch.choice, choice);
                self.block(branch.branch(choice))
            }
        })
    }

    fn line(&mut self, line: &'a Line) -> Attempt {
        line.values().try_for_each(|values| self.field(values))
    }

    fn field(&mut self, values: &'a Values) -> Attempt {
        match values.domain {
            Domain::Range { .. } | Domain::Numbers(_) => self.numbers(values),
            Domain::Texts(_) | Domain::String { .. } | Domain::Pattern(_) => self.texts(values),
        }
    }

    fn one_of(&mut self, one_of: &'a OneOf) -> Attempt {
        let proposal = self.proposal(one_of.choice).and_then(|choice| usize::try_from(choice).ok());
        let choice = proposal.filter(|&choice| choice < one_of.lines.len());
        let choice = choice.unwrap_or_else(|| self.rng.below(one_of.lines.len()));
        self.partial.env.push_count(one_of.choice, choice);
        self.line(&one_of.lines[choice])
    }

    #[inline]
    fn proposal(&self, slot: Slot) -> Option<i128> {
        self.proposals_of(slot)?.numbers_from(self.place(slot)).first().copied()
    }

    #[inline]
    fn proposals_of(&self, slot: Slot) -> Option<&Proposals> {
        let holds = self.retries == 0 || (self.is_pinned[slot.0] && self.retries < PINNED_RETRIES);
        self.proposals[slot.0].as_ref().filter(|_| holds)
    }

    /// Where the slot's next value goes in its column.
    #[inline]
    fn place(&self, slot: Slot) -> usize {
        self.partial.env.column(slot).len()
    }

    fn style(&mut self, slot: Slot) -> Style {
        *self.styles[slot.0]
            .get_or_insert_with(|| Style::of(slot, self.recipe, &self.context.constants.values))
    }

    fn source(&mut self, slot: Slot, range: Interval) -> Sampler<'_> {
        Sampler {
            distribution: self.style(slot).distribution,
            range,
            constants: &self.context.constants.values,
            rng: &mut self.rng,
        }
    }

    /// Counts things about to be made against the largest input that is allowed.
    fn reserve(&mut self, count: usize, span: Span) -> Attempt {
        self.made = self.made.saturating_add(count as u64);
        if self.made.saturating_sub(self.undone) > self.context.input_limit {
            Err(Stuck::TooLarge(span))
        } else {
            Ok(())
        }
    }
}
