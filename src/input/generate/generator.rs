//! Makes plans for a description, and inputs from plans.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::build::{Stuck, build};
use super::ceiling::Measure;
use super::context::Context;
use super::features::Features;
use super::mutate::mutated;
use super::plan::Plan;
use super::recipe::{Adherence, Recipe};
use super::source_constants::SourceConstants;
use crate::input::Input;
use crate::input::analysis::Analysis;
use crate::input::rng::Rng;
use crate::spec::{Span, Spec, SpecError};

/// A plan is tried this often, and from the third time on at a smaller scale each time.
const ATTEMPTS: u64 = 24;
/// Before a description is given up as one that cannot be met.
const PLANS_FOR_A_PROOF: usize = 300;
/// The values that a proof may make and throw away.
const PROOF_EFFORT: u64 = 20_000_000;
/// Larger inputs are varied by their recipe alone: one changed value would hardly matter.
pub(super) const LARGEST_MUTATED: u64 = 3000;

#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct GenerateError(SpecError);

pub struct Generator {
    pub(super) context: Context,
}

impl Generator {
    /// Refuses a description that no input of at most `input_limit` bytes can meet.
    pub fn new(spec: Spec, constants: SourceConstants, input_limit: u64) -> Result<Self, GenerateError> {
        let analysis = Analysis::of(&spec).map_err(|span| {
            GenerateError(spec.error_at(
                span,
                "no input can meet this",
                "it contradicts the other limits; loosen one of them",
            ))
        })?;
        let sizes = &analysis.sizes;
        let bytes_per_unit = (sizes.greatest_bytes / u128::from(sizes.greatest_scale)).max(1);
        let affordable_scale = (u128::from(input_limit) / bytes_per_unit) as u64;
        let is_too_large = sizes.greatest_bytes > input_limit.into();
        if let Some(span) = sizes.largest_part.filter(|_| sizes.least_scale > input_limit / 2) {
            return Err(too_large(&spec, span, input_limit));
        }
        let affordable_scale = if is_too_large { affordable_scale } else { u64::MAX };
        let features = Features::of(&spec, &analysis);
        Ok(Self {
            context: Context {
                by_side: features.sides.iter().map(|_| Default::default()).collect(),
                features,
                spec,
                constants,
                analysis,
                input_limit,
                affordable_scale,
            },
        })
    }

    pub fn spec(&self) -> &Spec {
        &self.context.spec
    }

    /// Whether the limits allow larger inputs than it makes.
    pub fn is_capped(&self) -> bool {
        self.context.affordable_scale != u64::MAX && !self.context.analysis.sizes.is_rough
    }

    /// About how many tokens the smallest input has.
    pub fn least_size(&self) -> u64 {
        self.context.analysis.sizes.least_scale.saturating_mul(self.context.analysis.sizes.tokens_per_unit)
    }

    /// Quick on a large input, whose magnitude it may put too low.
    pub fn measure(&self, input: &Input) -> Measure {
        Measure::estimate(input, &self.context.analysis.sizes.has_magnitude)
    }

    /// The least and the greatest [`Measure::scale`] that the limits seem to allow.
    pub fn scales(&self) -> RangeInclusive<u64> {
        self.context.analysis.sizes.least_scale..=self.greatest_scale()
    }

    /// Whether an input of this scale is near full size, allowing for how roughly that is known.
    pub fn is_near_full_size(&self, scale: u64) -> bool {
        let greatest = self.greatest_scale();
        scale >= if self.context.analysis.sizes.is_rough { greatest.isqrt() / 2 } else { greatest / 16 }
    }

    /// Fails, with the place, if no valid input can be made at all.
    pub fn prove_satisfiable(&self) -> Result<(), GenerateError> {
        let tries = (PROOF_EFFORT / ATTEMPTS / self.context.analysis.sizes.least_scale)
            .clamp(2, PLANS_FOR_A_PROOF as u64) as usize;
        let mut rng = Rng::new(0);
        let mut outcomes = (0..tries).map(|nth| {
            let scale = if nth % 10 == 9 { 1000 } else { rng.few(30) as u64 };
            self.realize(&self.plan(Recipe::draw(scale, &mut rng))).map(drop)
        });
        let first = outcomes.next().unwrap_or(Ok(()));
        first.or_else(|error| outcomes.find(Result::is_ok).unwrap_or(Err(error)))
    }

    /// The same plan always gives the same valid input. An error is about this plan alone; others may do.
    pub fn realize(&self, plan: &Plan) -> Result<Input, GenerateError> {
        let model = plan.parents.as_ref().map(|parents| mutated(&self.context, parents, &plan.recipe));
        let mut stuck = match build(&self.context, self.analysis_for(plan), &plan.recipe, model) {
            Ok(input) => return Ok(input),
            Err(stuck) => stuck,
        };
        let mut rng = Rng::stream(plan.recipe.seed, 0);
        let mut scale = plan.recipe.scale;
        for attempt in 1..ATTEMPTS {
            if matches!(stuck, Stuck::Stopped(_)) {
                break;
            } else if matches!(stuck, Stuck::TooLarge(_)) {
                scale = scale.min(self.greatest_scale()) / 2;
            } else if attempt > 2 {
                scale = (scale.min(self.greatest_scale()) / 3).max(rng.few(12) as u64);
            }
            let recipe = match attempt {
                1 => Recipe { seed: rng.bits(), scale, ..plan.recipe.clone() },
                _ if attempt % 2 == 0 => Recipe {
                    adherence: Adherence::Loose,
                    magnitude: plan.recipe.magnitude,
                    ..Recipe::plain(scale, &mut rng)
                },
                _ => Recipe::draw(scale, &mut rng),
            };
            match build(&self.context, &self.context.analysis, &recipe, None) {
                Ok(input) => return Ok(input),
                Err(Stuck::Misread) => {}
                Err(other) => stuck = other,
            }
        }
        Err(self.explain(stuck))
    }

    /// Most plans aim at one side of an `or`, as a rare one would never hold by chance. Not if that makes them smaller.
    fn analysis_for(&self, plan: &Plan) -> &Analysis {
        let Context { spec, analysis, by_side, features, .. } = &self.context;
        let mut rng = Rng::stream(plan.recipe.style, u64::MAX);
        if by_side.is_empty()
            || plan.parents.is_some()
            || plan.recipe.adherence == Adherence::Strict
            || rng.percent(30)
        {
            return analysis;
        }
        let side = rng.below(by_side.len());
        let aimed = by_side[side].get_or_init(|| Analysis::assuming(spec, Some(features.sides[side])).ok());
        let scale = plan.recipe.scale.min(self.greatest_scale());
        aimed
            .as_ref()
            .filter(|aimed| scale <= 64 || aimed.sizes.greatest_scale >= scale / 2)
            .unwrap_or(analysis)
    }

    /// Endless, and spread evenly over the sizes.
    pub fn samples(&self, seed: u64) -> impl Iterator<Item = Plan> {
        let (least, greatest) = (self.context.analysis.sizes.least_scale, self.greatest_scale());
        self.endless(seed, move |rng| match rng.below(10) {
            0 => u64::MAX,
            _ => least + rng.logarithmic((greatest - least).into()) as u64,
        })
    }

    /// Endless, each of a few tokens.
    pub fn tiny(&self, seed: u64) -> impl Iterator<Item = Plan> {
        self.endless(seed, |rng| rng.pick(&[1, 2, 2, 3, 3, 4, 4, 5, 6, 8]))
    }

    /// Endless, each at full size.
    pub fn full_size(&self, seed: u64) -> impl Iterator<Item = Plan> {
        self.endless(seed, |_| u64::MAX)
    }

    /// A plan near `plan`, which gave `input`: one choice of its recipe changed, or the input mutated.
    pub fn neighbour(&self, plan: &Plan, input: &Arc<Input>, seed: u64) -> Plan {
        let mut rng = Rng::new(seed);
        if rng.percent(if plan.size <= LARGEST_MUTATED { 60 } else { 10 }) {
            return self.mutation(plan, [input, input], &mut rng);
        }
        self.plan(plan.recipe.varied(&self.context.features.styled, &mut rng))
    }

    /// The same recipe with about this many tokens, as far as the limits allow.
    pub fn resized(&self, plan: &Plan, tokens: u64) -> Plan {
        let scale = (tokens / self.context.analysis.sizes.tokens_per_unit).max(1);
        self.plan(Recipe {
            scale: if scale >= self.greatest_scale() { u64::MAX } else { scale },
            ..plan.recipe.clone()
        })
    }

    pub(super) fn mutation(&self, plan: &Plan, parents: [&Arc<Input>; 2], rng: &mut Rng) -> Plan {
        Plan {
            parents: Some(parents.map(Arc::clone)),
            ..self.plan(Recipe { seed: rng.bits(), ..plan.recipe.clone() })
        }
    }

    pub(super) fn greatest_scale(&self) -> u64 {
        self.context
            .analysis
            .sizes
            .greatest_scale
            .min(self.context.affordable_scale)
            .max(self.context.analysis.sizes.least_scale)
    }

    pub(super) fn plan(&self, recipe: Recipe) -> Plan {
        let (sizes, greatest) = (&self.context.analysis.sizes, self.greatest_scale());
        let scale = recipe.scale.clamp(sizes.least_scale, greatest);
        let size_word = match scale {
            _ if recipe.scale == 0 => "min",
            _ if scale == greatest && (greatest > sizes.least_scale || recipe.scale == u64::MAX) => "max",
            ..=10 => "tiny",
            _ if scale > greatest / 10 => "large",
            11..=300 => "small",
            _ => "medium",
        };
        let size = scale.saturating_mul(sizes.tokens_per_unit);
        Plan { recipe, parents: None, size, size_word, parts: self.context.features.parts, ceiling: None }
    }

    fn endless(&self, seed: u64, scale: impl Fn(&mut Rng) -> u64) -> impl Iterator<Item = Plan> {
        let mut rng = Rng::new(seed);
        std::iter::repeat_with(move || self.plan(Recipe::draw(scale(&mut rng), &mut rng)))
    }

    fn explain(&self, stuck: Stuck) -> GenerateError {
        let advice = "if an input can meet it, put it into the ranges, or write a generator program";
        GenerateError(match stuck {
            Stuck::At(span) | Stuck::Stopped(span) => {
                self.context.spec.error_at(span, "no generated input met this", advice)
            }
            Stuck::TooLarge(span) => return too_large(&self.context.spec, span, self.context.input_limit),
            Stuck::Misread => {
                let start = Span { source: 0, start: 0, end: 0 };
                self.context.spec.error_at(
                    start,
                    "no generated input was valid when it was read back",
                    advice,
                )
            }
        })
    }
}

fn too_large(spec: &Spec, span: Span, limit: u64) -> GenerateError {
    let limit = if limit >= 1 << 20 { format!("{} MB", limit >> 20) } else { format!("{limit} bytes") };
    let advice = "lower this count, or raise --input-limit";
    GenerateError(spec.error_at(
        span,
        &format!("even the smallest input is larger than the limit of {limit}"),
        advice,
    ))
}
