//! Walks a description and gives each slot its values: wished for by a structure, and held to the rules.

mod counts;
mod members;
mod numbers;
mod repair;
mod rounds;
mod shares;
mod structures;
mod style;
mod texts;
mod wishes;

use super::generator::Generator;
use super::recipe::Recipe;
use super::rng::Rng;
use super::rules::{Draft, Interval, Rules};
use super::shapes::sequence::Source;
use crate::input::{Input, text_of, values_of};
use crate::spec::{Domain, Env, EvalError, Line, OneOf, Slot, Span, Statement, Values};
use style::Style;
use wishes::Wishes;

const PINNED_RETRIES: usize = 30;

/// Why one attempt came to nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stuck {
    At(Span),
    TooLarge(Span),
    /// Its text is read as other values, as when a line fits an earlier alternative too.
    Misread,
}

type Step<T = ()> = Result<T, Stuck>;

impl From<EvalError> for Stuck {
    fn from(error: EvalError) -> Self {
        Self::At(error.span)
    }
}

struct Builder<'a> {
    generator: &'a Generator,
    rules: &'a Rules,
    recipe: &'a Recipe,
    draft: Draft<'a>,
    rng: Rng,
    styles: Vec<Option<Style>>,
    wishes: Vec<Option<Wishes>>,
    /// By slot, whether its wishes outlast a few retries: the ends of edges are parts of a whole.
    is_pinned: Vec<bool>,
    /// The scale that the current round may have.
    budget: u64,
    /// The part of a limited total that the current round may take.
    share: f64,
    /// How often the current round has been undone. After that it is drawn uniformly, without wishes.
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
pub fn build(generator: &Generator, recipe: &Recipe, model: Option<Input>) -> Step<Input> {
    let (spec, rules) = (generator.spec(), &generator.rules);
    let mut wishes: Vec<Option<Wishes>> = spec.slots().iter().map(|_| None).collect();
    let is_replaying = model.is_some();
    for (wish, column) in
        wishes.iter_mut().zip(model.map(|model| model.columns().to_vec()).unwrap_or_default())
    {
        *wish = Some(Wishes::whole(column));
    }
    let mut builder = Builder {
        generator,
        rules,
        recipe,
        draft: Draft::new(Env::new(spec), rules.totals),
        rng: Rng::new(recipe.seed),
        styles: vec![None; wishes.len()],
        is_pinned: vec![false; wishes.len()],
        wishes,
        budget: recipe.scale.min(generator.affordable_scale),
        share: 1.0,
        retries: 0,
        made: 0,
        undone: 0,
        needs_rereading: generator.traits.is_ambiguous,
        is_replaying,
        scratch: Vec::new(),
    };
    builder.block(spec.body())?;
    let input = Input::from(builder.draft.env);
    if builder.needs_rereading {
        values_of(spec, &text_of(spec, &input)).ok_or(Stuck::Misread)
    } else {
        Ok(input)
    }
}

impl<'a> Builder<'a> {
    fn block(&mut self, body: &'a [Statement]) -> Step {
        body.iter().try_for_each(|statement| match statement {
            Statement::Line(line) => self.line(line),
            Statement::Let(binding) => Ok(self.draft.env.bind(binding)?),
            Statement::Require(require) => self.require(&require.condition),
            Statement::Repeat(repeat) => self.repeat(repeat),
            Statement::OneOf(one_of) => self.one_of(one_of),
            Statement::If(branch) => {
                let choice = usize::from(!self.draft.env.holds(&branch.condition)?);
                self.draft.env.push_count(branch.choice, choice);
                self.block(branch.branch(choice))
            }
        })
    }

    fn line(&mut self, line: &'a Line) -> Step {
        line.values().try_for_each(|values| self.field(values))
    }

    fn field(&mut self, values: &'a Values) -> Step {
        match values.domain {
            Domain::Range { .. } | Domain::Numbers(_) => self.numbers(values),
            Domain::Texts(_) | Domain::String { .. } | Domain::Pattern(_) => self.texts(values),
        }
    }

    fn one_of(&mut self, one_of: &'a OneOf) -> Step {
        let wish = self.wish(one_of.choice).and_then(|choice| usize::try_from(choice).ok());
        let choice = wish.filter(|&choice| choice < one_of.lines.len());
        let choice = choice.unwrap_or_else(|| self.rng.below(one_of.lines.len()));
        self.draft.env.push_count(one_of.choice, choice);
        self.line(&one_of.lines[choice])
    }

    #[inline]
    fn wish(&self, slot: Slot) -> Option<i128> {
        self.wishes_of(slot)?.numbers_from(self.place(slot)).first().copied()
    }

    #[inline]
    fn wishes_of(&self, slot: Slot) -> Option<&Wishes> {
        let holds = self.retries == 0 || (self.is_pinned[slot.0] && self.retries < PINNED_RETRIES);
        self.wishes[slot.0].as_ref().filter(|_| holds)
    }

    /// Where the slot's next value goes in its column.
    #[inline]
    fn place(&self, slot: Slot) -> usize {
        self.draft.env.column(slot).len()
    }

    fn style(&mut self, slot: Slot) -> Style {
        *self.styles[slot.0]
            .get_or_insert_with(|| Style::of(slot, self.recipe, &self.generator.hints.constants))
    }

    fn source(&mut self, slot: Slot, range: Interval) -> Source<'_> {
        Source {
            palette: self.style(slot).palette,
            range,
            hints: &self.generator.hints.constants,
            rng: &mut self.rng,
        }
    }

    /// Counts things about to be made against the largest input that is allowed.
    fn reserve(&mut self, count: usize, span: Span) -> Step {
        self.made = self.made.saturating_add(count as u64);
        if self.made.saturating_sub(self.undone) > self.generator.input_limit {
            Err(Stuck::TooLarge(span))
        } else {
            Ok(())
        }
    }
}
