//! Chooses the next inputs: from tiny up to full size, then by shares, with feedback from the answers.
//!
//! [`Explorer::next_round`] shares out work that is counted in tokens, so a seed always gives the same course.
//! [`Explorer::next_batch`] shares out time, which the caller measures.

mod timed;

use std::sync::Arc;

use super::ceiling::{Answered, Ceiling, Measure, Overload};
use super::feedback::{Example, Feedback};
use super::generator::Generator;
use super::plan::Plan;
use super::recipe::Recipe;
use super::time_shares::TIERS;
use crate::input::Input;
use crate::input::rng::Rng;
use timed::Timing;

/// The tier of full size, which follows the others.
const FULL: usize = TIERS.len();
/// Each tier's share of the work, where that is counted in tokens.
const WORK_SHARES: [u64; FULL + 1] = [9, 16, 13, 9, 7, 7, 7, 6, 8, 18];
/// What starting a native program costs, in tokens.
const USUAL_CASE_COST: u64 = 600;
/// Early cases count for more, so that even a short search has its large ones.
const EARLY_COST: u64 = 1_500_000;
/// What the largest input that a weak reference manages costs it, in tokens.
const CEILING_COST: f64 = 30_000.0;
const ROUND_WORK: u64 = 400_000;
const ROUND_LENGTHS: (u64, u64) = (16, 512);
/// In the climb at the start, so many cases grow by a value at a time, and after that by doubling.
const SLOW_CLIMB: u64 = 36;
const FEEDBACK_PERCENT: usize = 50;
/// Where the reference is weak, one part in so many of the work goes to inputs that it cannot answer.
const UNANSWERED_PART: u64 = 6;
/// A second time-out is put down to size unless so many inputs as large as the first were answered in between.
const ANSWERS_THAT_EXCUSE: u32 = 4;

pub struct Explorer {
    generator: Arc<Generator>,
    rng: Rng,
    case_cost: u64,
    planned: u64,
    is_climbing: bool,
    /// The next is the last.
    edge_cases: Vec<Plan>,
    /// By tier.
    work: [u64; FULL + 1],
    feedback: Feedback,
    answered: Answered,
    /// The last time-out that size did not explain, and how many inputs as large were answered since.
    unexplained: Option<(Measure, u32)>,
    ceiling: Option<Arc<Ceiling>>,
    tries_unanswered: bool,
    timing: Timing,
}

/// Endless: a few values each, and all small, so that even a brute force has no excuse.
pub fn small_plans(generator: &Generator, seed: u64) -> impl Iterator<Item = Plan> {
    let mut rng = Rng::new(seed);
    std::iter::repeat_with(move || {
        generator.plan(Recipe { magnitude: 9, ..Recipe::draw(rng.pick(&[3, 4, 5, 6]), &mut rng) })
    })
}

impl Explorer {
    pub fn new(generator: Arc<Generator>, seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        let mut edge_cases = generator.edge_cases(rng.bits());
        edge_cases.reverse();
        Self {
            generator,
            rng,
            case_cost: USUAL_CASE_COST,
            planned: 0,
            is_climbing: true,
            edge_cases,
            work: Default::default(),
            feedback: Feedback::default(),
            answered: Answered::default(),
            unexplained: None,
            ceiling: None,
            tries_unanswered: true,
            timing: Timing::default(),
        }
    }

    /// For programs that take as long to start as to read this many tokens.
    pub fn with_case_cost(self, case_cost: u64) -> Self {
        Self { case_cost, ..self }
    }

    pub fn next_round(&mut self) -> Vec<Plan> {
        let length = (self.planned / 6)
            .clamp(ROUND_LENGTHS.0, ROUND_LENGTHS.1)
            .min(ROUND_WORK / self.case_cost + ROUND_LENGTHS.0);
        (0..length).map(|_| self.next()).collect()
    }

    /// `measure` is the generator's, of `input`.
    pub fn observe(&mut self, plan: &Plan, (input, measure): (&Arc<Input>, Measure), answer: &[u8]) {
        self.answered.add(measure);
        if let Some((_, answers)) = self.unexplained.as_mut().filter(|(failed, _)| measure.covers(*failed)) {
            *answers += 1;
        }
        if let Some(ceiling) = self.ceiling.take_if(|ceiling| !ceiling.allows(measure)) {
            self.ceiling = Arc::unwrap_or_clone(ceiling).raised(measure).map(Arc::new);
        }
        self.feedback.observe(plan, input, (self.tier_of(measure.scale), measure), answer, &mut self.rng);
    }

    /// A program could not manage this input. It lowers the ceiling, and says so, if size seems to be the cause.
    pub fn note_overload(&mut self, input: &Input, overload: Overload) -> bool {
        let has_magnitude = &self.generator.context.analysis.sizes.has_magnitude;
        let (failed, is_costly) = (Measure::of(input, has_magnitude), overload == Overload::Limit);
        let mut ceiling =
            self.ceiling.as_deref().cloned().unwrap_or_else(|| Ceiling::new(has_magnitude.clone()));
        let is_known = !ceiling.allows(failed);
        if is_known && (ceiling.is_costly || !is_costly) {
            return false;
        }
        if !is_known && self.answered.covers(failed) {
            let earlier = is_costly.then(|| self.unexplained.replace((failed, 0))).flatten();
            if earlier.is_none_or(|(_, answers)| answers >= ANSWERS_THAT_EXCUSE) {
                return false;
            }
        }
        ceiling.lower(failed, &self.answered);
        ceiling.is_costly |= is_costly;
        self.ceiling = Some(Arc::new(ceiling));
        self.timing.shares.forget_largest_cost();
        true
    }

    /// The solution cannot manage large inputs either, so no more work goes to those that have no answer.
    pub fn keep_below_ceiling(&mut self) {
        self.tries_unanswered = false;
    }

    /// The sizes that it keeps to, in words.
    pub fn ceiling(&self) -> Option<String> {
        self.ceiling.as_ref().map(|ceiling| ceiling.in_words())
    }

    fn next(&mut self) -> Plan {
        let plan = self.climbing(self.planned).unwrap_or_else(|| self.balanced());
        self.planned += 1;
        self.under_ceiling(plan)
    }

    fn under_ceiling(&self, plan: Plan) -> Plan {
        Plan { ceiling: self.ceiling.clone().filter(|ceiling| ceiling.is_costly), ..plan }
    }

    fn greatest_answerable_scale(&self) -> u64 {
        let least = self.generator.context.analysis.sizes.least_scale;
        self.ceiling.as_ref().map_or(u64::MAX, |ceiling| ceiling.greatest_scale().max(least))
    }

    /// Growing slowly lets a weak reference fail just past what it can manage, and at little cost.
    fn climbing(&mut self, step: u64) -> Option<Plan> {
        if !self.is_climbing || step == 0 {
            return self.edge_cases.pop_if(|_| step == 0);
        }
        let longest = match step.checked_sub(SLOW_CLIMB) {
            None => 2 + step / 3,
            Some(beyond) => (14 + 4 * (beyond % 3)) << (beyond / 3).min(40),
        };
        let largest = 1u128 << (2 + step * 2 / 3).min(126);
        let allowed = self.ceiling.as_ref().map_or(Some(u128::MAX), |ceiling| ceiling.magnitude_at(longest));
        let is_at_the_top = longest >= self.generator.greatest_scale() && step >= SLOW_CLIMB + 12;
        let Some(allowed) = allowed.filter(|_| !is_at_the_top) else {
            self.is_climbing = false;
            return None;
        };
        let mut recipe = Recipe::draw(longest, &mut self.rng);
        // One thing grows at a time, so that a failure shows which is to blame.
        (recipe.scale, recipe.magnitude) = match step % 3 {
            0 => (self.rng.few(2) as u64, largest),
            1 => (longest, recipe.magnitude.min(self.rng.pick(&[3, 5, 9]))),
            _ => (self.rng.few(longest.min(6) as usize) as u64, recipe.magnitude.min(largest).min(20)),
        };
        recipe.magnitude = recipe.magnitude.min(allowed);
        Some(self.generator.plan(recipe))
    }

    fn balanced(&mut self) -> Plan {
        let (least, greatest) =
            (self.generator.context.analysis.sizes.least_scale, self.generator.greatest_scale());
        let answerable = self.greatest_answerable_scale();
        let scales = |tier: usize| {
            match tier {
                FULL => Some((greatest, greatest)),
                _ => Some((
                    tier.checked_sub(1).map_or(0, |below| TIERS[below].0) + 1,
                    TIERS[tier].0.min(greatest - 1),
                )),
            }
            .filter(|&(low, high)| low.max(least) <= high || (tier == 0 && least <= high))
        };
        let is_answerable = |tier: usize| scales(tier).is_some_and(|(low, _)| low <= answerable);
        let share = |tier: usize| WORK_SHARES[tier] * if is_answerable(tier) { UNANSWERED_PART } else { 1 };
        let is_open =
            |&tier: &usize| is_answerable(tier) || (self.tries_unanswered && scales(tier).is_some());
        let tier = (0..=FULL)
            .rev()
            .filter(is_open)
            .min_by_key(|&tier| self.work[tier] / share(tier))
            .unwrap_or(FULL);
        let (low, high) = scales(tier).unwrap_or((greatest, greatest));
        let high = if low <= answerable { high.min(answerable) } else { high };
        let scale = if tier == FULL { u64::MAX } else { low + self.rng.up_to((high - low).into()) as u64 };
        let plan = self.at_scale(tier, scale);
        let is_strained = scale <= answerable && answerable < greatest;
        let strain = if is_strained { (scale as f64 / answerable as f64).powi(3) } else { 0.0 };
        self.work[tier] +=
            plan.size + self.case_cost + (strain * CEILING_COST) as u64 + EARLY_COST / (self.planned + 50);
        plan
    }

    fn at_scale(&mut self, tier: usize, scale: u64) -> Plan {
        let allowed = self
            .ceiling
            .as_ref()
            .and_then(|ceiling| ceiling.magnitude_at(scale.min(self.generator.greatest_scale())));
        // Now and then a small input goes past the magnitude too, to try the candidate alone.
        let allowed = allowed.filter(|_| !self.rng.percent(8)).unwrap_or(u128::MAX);
        // Large numbers are what it is slow on, so most inputs stay well below the greatest.
        let is_lowered = allowed != u128::MAX && self.rng.percent(80);
        let allowed = if is_lowered { self.rng.logarithmic(allowed).max(allowed.min(20)) } else { allowed };
        self.landmark_or_drawn(tier, scale, allowed)
    }

    fn landmark_or_drawn(&mut self, tier: usize, scale: u64, allowed: u128) -> Plan {
        let is_due = self.edge_cases.last().is_some_and(|next| next.recipe.scale != u64::MAX || tier == FULL);
        let is_early = self.work[FULL] < 4 * self.generator.greatest_scale();
        if let Some(edge_case) =
            self.edge_cases.pop_if(|_| is_due && allowed == u128::MAX && (is_early || self.rng.percent(50)))
        {
            return edge_case;
        }
        let mut plan = self
            .plan_by_feedback(tier, scale, allowed)
            .unwrap_or_else(|| self.generator.plan(Recipe::draw(scale, &mut self.rng)));
        plan.recipe.magnitude = plan.recipe.magnitude.min(allowed);
        plan
    }

    fn plan_by_feedback(&mut self, tier: usize, scale: u64, allowed: u128) -> Option<Plan> {
        let (rng, generator) = (&mut self.rng, &self.generator);
        if !rng.percent(FEEDBACK_PERCENT) {
            return None;
        }
        let record =
            rng.percent(if tier > 4 { 55 } else { 15 }).then(|| self.feedback.record(tier, rng)).flatten();
        let [Example { plan, input }, mate] = match record {
            Some(record) => [record, record],
            None => self.feedback.rare(rng)?,
        };
        let is_near = plan.size
            <= 4 * scale.saturating_mul(generator.context.analysis.sizes.tokens_per_unit).min(1 << 40)
            && scale <= 64 * plan.size;
        // A mutant keeps its parents' numbers, which may be what a run's time grows with.
        let is_allowed =
            |input: &&Arc<Input>| allowed == u128::MAX || generator.measure(input).magnitude <= allowed;
        if let Some(input) = input.as_ref().filter(|input| is_near && rng.percent(55) && is_allowed(input)) {
            let mate = mate.input.as_ref().filter(is_allowed).unwrap_or(input);
            return Some(generator.mutation(plan, [input, mate], rng));
        }
        let mut recipe = if rng.percent(50) {
            plan.recipe.varied(&generator.context.features.styled, rng)
        } else {
            Recipe { seed: rng.bits(), ..plan.recipe.clone() }
        };
        if recipe.scale == scale && recipe.seed == plan.recipe.seed && rng.percent(50) {
            recipe.seed = rng.bits();
        }
        // Many properties of an answer go with the parity of the size.
        recipe.scale = if scale > 4 && scale < generator.greatest_scale() - 1 {
            scale - scale % 2 + plan.recipe.scale % 2
        } else {
            scale
        };
        Some(generator.plan(recipe))
    }

    fn tier_of(&self, scale: u64) -> usize {
        let tier = TIERS.iter().position(|tier| scale <= tier.0).unwrap_or(FULL);
        if scale >= self.generator.greatest_scale() { FULL } else { tier }
    }
}
