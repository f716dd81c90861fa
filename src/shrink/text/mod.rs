//! Shrinks an input that has no description: under one drafted from samples, then by lines and tokens.

mod guess_spec;
mod passes;
#[cfg(test)]
mod tests;
mod token_lines;

use super::cached_oracle::{CachedOracle, Outcome};
use super::shrinker::Shrinker;
use super::{Oracle, passes::run_all};

/// `samples` are other inputs of the same problem, from which its structure is guessed.
pub fn shrink_text(text: &[u8], samples: &[Vec<u8>], oracle: &mut dyn Oracle) {
    // The oracle knows the result, and why it stopped if it did.
    let _ = run(text, samples, oracle);
}

fn run(text: &[u8], samples: &[Vec<u8>], oracle: &mut dyn Oracle) -> Outcome {
    let has_validator = oracle.knows_validity();
    let Some(mut spec) = guess_spec::guess(text, samples) else {
        return passes::run_all(&mut CachedOracle::new(text.to_vec(), oracle));
    };
    if !has_validator {
        spec = guess_spec::with_floors(spec, text, samples);
    }
    let Ok(input) = crate::input::read(&spec, text) else { return Ok(()) };
    let mut shrinker = Shrinker::new(&spec, None, input, oracle);
    if !has_validator {
        return run_all(&mut shrinker);
    }
    // The guess may be wrong or too narrow, so plain edits have their turn before the long shots.
    super::passes::settle(&mut shrinker)?;
    let settled = shrinker.bookmark();
    passes::run_all(&mut shrinker.oracle)?;
    let best = std::rc::Rc::clone(&shrinker.oracle.best);
    shrinker.go_to(settled);
    shrinker.attempt_texts([Some(best.text.clone())].into_iter())?;
    run_all(&mut shrinker)?;
    shrinker.oracle.current = std::rc::Rc::clone(&shrinker.oracle.best);
    passes::run_all(&mut shrinker.oracle)
}
