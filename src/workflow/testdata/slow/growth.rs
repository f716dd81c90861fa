//! Times smaller copies of an input, to show how the time grows with the size.

use std::sync::Arc;

use super::climb::TimedInput;

use crate::exec::Worker;
use crate::input::{self, Input, token_count};
use crate::judge::{Case, Startup};
use crate::problem::Verdict;
use crate::spec::{Column, Role, Slot, Spec};
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::source::{InputRequest, InputSource, ValidInput};
use crate::workflow::{GrowthStep, SetupError, milliseconds};

const HALVINGS: u32 = 6;
/// With fewer tokens, it is a number in the input that is its size.
const FEW_TOKENS: usize = 64;
/// A time this near to that of starting up says nothing about growth.
const NOISE_MS: f64 = 3.0;

/// The sizes and texts of copies, from small to large.
type Copies = Vec<(u64, Arc<[u8]>)>;

/// What the sizes count, and the steps up to `slowest` or to the first that breaks the limit.
pub fn growth(
    tested: &SolutionUnderTest,
    source: &InputSource,
    slowest: &TimedInput,
) -> Result<(String, Vec<GrowthStep>), SetupError> {
    let (jury, worker, made) =
        (&tested.prepared.jury, tested.prepared.session.workers.first(), &slowest.input);
    let tokens = made.request.plan().map_or(0, |plan| plan.size()).max(token_count(&made.text) as u64);
    let by_number = source.spec.as_ref().zip(made.values.as_deref()).filter(|_| tokens < FEW_TOKENS as u64);
    let (measure, size, copies) = match by_number.and_then(|(spec, values)| with_smaller_number(spec, values))
    {
        Some(found) => found,
        None => ("tokens".to_owned(), tokens, with_fewer_tokens(source, worker, made, tokens)?),
    };
    let mut steps: Vec<GrowthStep> = Vec::new();
    for (size, text) in copies {
        tested.prepared.session.progress(&tested.short_name(), 1.0, "timing smaller copies");
        if tested.objection(worker, &text)?.is_some() {
            continue;
        }
        let judgement =
            jury.judge(worker, tested.executable(), Case { input: &text, answer: None }, Startup::Cold)?;
        let over_limit = judgement.verdict == Verdict::TimeLimit;
        if judgement.passed() || over_limit {
            steps.push(GrowthStep { size, cpu_ms: milliseconds(judgement.run.cpu), over_limit });
        }
        if over_limit {
            return Ok((measure, steps));
        }
    }
    let over_limit = slowest.judgement.verdict == Verdict::TimeLimit;
    steps.push(GrowthStep { size, cpu_ms: milliseconds(slowest.judgement.run.cpu), over_limit });
    Ok((measure, steps))
}

fn with_fewer_tokens(
    source: &InputSource,
    worker: Worker,
    made: &ValidInput,
    tokens: u64,
) -> Result<Copies, SetupError> {
    let Some((generator, plan)) = source.generator.as_ref().zip(made.request.plan()) else {
        return Ok(Vec::new());
    };
    let mut copies: Copies = Vec::new();
    for halvings in (1..=HALVINGS).rev() {
        let plan = generator.resized(plan, (tokens >> halvings).max(1));
        let (size, order) = (plan.size(), InputRequest::Plan(plan));
        if size < tokens && copies.last().is_none_or(|(last, _)| *last < size) {
            copies.extend(source.make(worker, &order)?.map(|copy| (size, copy.text)));
        }
    }
    Ok(copies)
}

/// Halves the greatest number that can be halved. It gives its name and its value too.
fn with_smaller_number(spec: &Spec, values: &Input) -> Option<(String, u64, Copies)> {
    let slots = (0..spec.slots().len()).map(Slot).filter(|&slot| spec.slot(slot).role == Role::Value);
    let candidates = slots.filter_map(|slot| {
        let Column::Numbers(numbers) = values.column(slot) else { return None };
        let greatest = u64::try_from(*numbers.iter().max()?).ok()?;
        let copy = |halvings: u32| {
            let mut smaller = values.clone();
            *smaller.column_mut(slot) =
                Column::Numbers(numbers.iter().map(|number| number >> halvings).collect());
            let text = (greatest >> halvings > 0 && input::satisfies(spec, &smaller))
                .then(|| input::text_of(spec, &smaller))?;
            Some((greatest >> halvings, text.into()))
        };
        let copies: Copies = (1..=HALVINGS).rev().filter_map(copy).collect();
        (!copies.is_empty()).then(|| (spec.slot(slot).name.clone(), greatest, copies))
    });
    candidates.max_by_key(|(_, greatest, _)| *greatest)
}

/// The slope on logarithmic axes, over the last few steps that stand clear of the time to start.
pub fn exponent(steps: &[GrowthStep]) -> Option<f64> {
    let start_up = steps.iter().map(|step| step.cpu_ms).fold(f64::INFINITY, f64::min);
    let is_clear = |step: &&GrowthStep| !step.over_limit && step.cpu_ms > 2.0 * start_up + NOISE_MS;
    let clear: Vec<&GrowthStep> = steps.iter().filter(is_clear).collect();
    let [first, .., last] = clear[clear.len().saturating_sub(3)..] else { return None };
    let slope = ((last.cpu_ms - start_up) / (first.cpu_ms - start_up)).ln()
        / (last.size as f64 / first.size as f64).ln();
    slope.is_finite().then(|| (slope * 10.0).round() / 10.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_to_start_does_not_hide_a_square() {
        let step =
            |size: u64| GrowthStep { size, cpu_ms: 20.0 + (size * size) as f64 / 1e4, over_limit: false };
        assert_eq!(exponent(&[50, 100, 200, 400, 800, 1600, 3200].map(step)), Some(2.0));
        assert_eq!(exponent(&[1, 2, 4].map(step)), None);
    }
}
