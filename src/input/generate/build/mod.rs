//! Walks a description and gives each slot its values: proposed for by a structure, and held to the analysis.

mod counts;
mod membership;
mod numbers;
mod pairs;
mod plain_rounds;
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
use crate::input::analysis::{Analysis, PartialInput};
use crate::input::rng::Rng;
use crate::input::{Input, text_of, values_of};
use crate::spec::walk::{self, Supplier};
use crate::spec::{
    Cause, Env, EvalError, Expr, Extent, Interval, Kind, Line, OneOf, Repeat, Slot, Span, Values,
};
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
    /// The run is ending.
    Stopped(Span),
}

impl Stuck {
    /// Whether it is no use to try a part again.
    fn is_final(self) -> bool {
        matches!(self, Self::TooLarge(_) | Self::Stopped(_))
    }
}

type Attempt<T = ()> = Result<T, Stuck>;

impl From<EvalError> for Stuck {
    fn from(error: EvalError) -> Self {
        if error.cause == Cause::Stopped { Self::Stopped(error.span) } else { Self::At(error.span) }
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
pub fn build(
    context: &Context,
    analysis: &Analysis,
    recipe: &Recipe,
    model: Option<Input>,
) -> Attempt<Input> {
    let spec = &context.spec;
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
    walk::block(&mut builder, spec.body())?;
    let input = Input::from(builder.partial.env);
    let near_limit = analysis
        .sizes
        .largest_part
        .filter(|_| analysis.sizes.greatest_bytes > (context.input_limit / 4).into());
    if !builder.needs_rereading && near_limit.is_none() {
        return Ok(input);
    }
    let text = text_of(spec, &input);
    match near_limit {
        Some(span) if text.len() as u64 > context.input_limit => Err(Stuck::TooLarge(span)),
        _ if builder.needs_rereading => values_of(spec, &text).ok_or(Stuck::Misread),
        _ => Ok(input),
    }
}

impl<'a> Supplier<'a> for Builder<'a> {
    type Stop = Stuck;

    fn env(&mut self) -> &mut Env<'a> {
        &mut self.partial.env
    }

    fn undefined(&self, error: EvalError) -> Stuck {
        error.into()
    }

    fn line(&mut self, line: &'a Line) -> Attempt {
        line.values().try_for_each(|values| match &values.membership {
            None => self.unconstrained(values),
            Some(membership) if membership.is_inside => self.items(values, membership),
            Some(membership) => self.outsiders(values, membership),
        })
    }

    fn repeat(&mut self, repeat: &'a Repeat, extent: &Extent) -> Attempt {
        self.shaped_rounds(repeat, extent)
    }

    /// Where the proposed alternative is closed, it takes any other that is open.
    fn one_of(&mut self, one_of: &'a OneOf) -> Attempt {
        let len = one_of.alternatives.len();
        let proposal = self.proposal(one_of.choice).and_then(|choice| usize::try_from(choice).ok());
        let first = proposal.filter(|&choice| choice < len).unwrap_or_else(|| self.rng.below(len));
        let Err(mut stuck) = walk::alternative(self, one_of, first) else { return Ok(()) };
        let skipped = self.rng.below(len);
        for choice in (skipped..skipped + len).map(|choice| choice % len).filter(|&choice| choice != first) {
            if stuck.is_final() {
                break;
            }
            self.partial.forget_sums();
            let Err(next) = walk::alternative(self, one_of, choice) else { return Ok(()) };
            stuck = next;
        }
        Err(stuck)
    }

    fn require(&mut self, condition: &'a Expr, holds: bool) -> Attempt {
        if holds && self.context.features.scarce.is_empty() { Ok(()) } else { self.repair(condition) }
    }
}

impl<'a> Builder<'a> {
    /// Gives a field its values, whatever list they must be in or out of.
    #[inline]
    fn unconstrained(&mut self, values: &'a Values) -> Attempt {
        if self.context.spec.slot(values.targets[0].slot).kind == Kind::Text {
            self.texts(values)
        } else {
            self.numbers(values)
        }?;
        values
            .order
            .zip(values.except.as_ref())
            .map_or(Ok(()), |(order, spared)| self.spare(values, order, spared))
    }

    #[inline]
    fn proposal(&self, slot: Slot) -> Option<i128> {
        let slot = self.context.features.proposed_as[slot.0];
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
