//! Passes that look for a failure among other inputs altogether.

use super::{delete, settle};
use crate::input::generate::{Generator, Plan};
use crate::input::{enumerate, text_of, token_count};
use crate::shrink::cached_oracle::Outcome;
use crate::shrink::shrinker::Shrinker;
use crate::shrink::size::SizedText;

/// Beyond this many tokens, the plain inputs are too many for a sample of them to tell anything.
const MOST_PLAIN_TOKENS: usize = 40;

pub fn tiny(shrinker: &mut Shrinker) -> Outcome {
    let Some(generator) = shrinker.generator else { return Ok(()) };
    let count = shrinker.oracle.effort() / 30;
    let plans = generator.tiny(shrinker.rng.bits()).take(count);
    shrinker.attempt_texts(plans.map(|plan| Some(text(generator, &plan).unwrap_or_default()))).map(drop)
}

/// Every kind of structure at far smaller sizes, the least first. Each size costs about two of the current input.
pub fn far_smaller(shrinker: &mut Shrinker) -> Outcome {
    let Some(generator) = shrinker.generator else { return Ok(()) };
    let (seed, tokens, most) = (shrinker.rng.bits(), shrinker.tokens(), shrinker.oracle.effort() / 30);
    let sizes = std::iter::successors(Some(32), |size| Some(size * 4)).take_while(|size| size * 8 <= tokens);
    let plans = sizes.flat_map(|size| {
        let recipes = generator.edge_cases(seed).into_iter().chain(generator.samples(seed));
        recipes.take(most.min(2 * tokens / size)).map(move |plan| generator.resized(&plan, size as u64))
    });
    shrinker.attempt_texts(plans.map(|plan| text(generator, &plan))).map(drop)
}

/// Every kind of structure at sizes just below the current one, and tiny inputs among them.
pub fn smaller(shrinker: &mut Shrinker) -> Outcome {
    let Some(generator) = shrinker.generator else { return Ok(()) };
    let (seed, tokens) = (shrinker.rng.bits(), shrinker.tokens() as u64);
    let recipes = generator.edge_cases(seed).into_iter().chain(generator.samples(seed));
    let sizes = [tokens - tokens / 8, tokens / 2, tokens - tokens / 4, tokens / 8].into_iter().cycle();
    let resized =
        recipes.zip(sizes).map(|(plan, size)| generator.resized(&plan, size.saturating_sub(1).max(1)));
    let plans = resized.zip(generator.tiny(seed)).flat_map(|(resized, tiny)| [resized, tiny]);
    shrinker.attempt_texts(plans.map(|plan| text(generator, &plan))).map(drop)
}

/// Shrinks other failures that are no smaller to begin with, since they may end lower.
pub fn other_failures(shrinker: &mut Shrinker) -> Outcome {
    let start = shrinker.bookmark();
    let Some(generator) = shrinker.generator.filter(|_| shrinker.tokens() <= MOST_PLAIN_TOKENS) else {
        return Ok(());
    };
    let (seed, size) = (shrinker.rng.bits(), 2 * shrinker.tokens() as u64 + 4);
    let mut texts =
        generator.samples(seed).map(|plan| text(generator, &generator.resized(&plan, size))).peekable();
    while shrinker.tokens() >= start.measured.tokens && texts.peek().is_some() {
        shrinker.keep_if_smaller(|shrinker| {
            shrinker.accepting_any(|shrinker| shrinker.attempt_texts(&mut texts))?;
            delete::roughly(shrinker)?;
            let is_promising = shrinker.tokens() <= start.measured.tokens;
            shrinker.within(if is_promising { shrinker.oracle.share(20) } else { 0 }, settle)
        })?;
    }
    Ok(())
}

/// All inputs with fewer tokens and only the plainest few values, as far as they can be afforded.
pub fn plain(shrinker: &mut Shrinker) -> Outcome {
    let (spec, tokens) = (shrinker.spec, shrinker.tokens());
    for reach in [0, 1, 2, 4, 9].into_iter().filter(|_| tokens <= MOST_PLAIN_TOKENS) {
        let texts =
            enumerate(spec).plain(tokens.saturating_sub(1), Some(reach)).take(shrinker.oracle.share(9));
        if shrinker.attempt_texts(texts.map(Some))?.is_some() {
            break;
        }
    }
    Ok(())
}

/// Tries the very smallest inputs in order. If that reaches a failure, nothing is smaller.
pub fn is_proven_smallest(shrinker: &mut Shrinker) -> Outcome<bool> {
    shrinker.oracle.pass = "enumerate";
    let (current, affordable) = (shrinker.bookmark().measured, shrinker.oracle.effort() / 6);
    let mut texts: Vec<Vec<u8>> = Vec::new();
    let mut is_complete = false;
    for text in enumerate(shrinker.spec).plain(current.tokens, None).take(affordable) {
        // Only the order by tokens is certain, so the proof ends at the input itself and not before.
        is_complete = text == current.text;
        if is_complete || token_count(&text) > MOST_PLAIN_TOKENS {
            break;
        }
        if SizedText::new(text.clone()).is_smaller_than(&current) {
            texts.push(text);
        }
    }
    Ok(shrinker.attempt_texts(texts.into_iter().map(Some))?.is_some() || is_complete)
}

fn text(generator: &Generator, plan: &Plan) -> Option<Vec<u8>> {
    Some(text_of(generator.spec(), &generator.realize(plan).ok()?))
}
