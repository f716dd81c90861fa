//! Drafts a description from sample inputs.
//!
//! A search finds the cheapest *outline* (lines, arrays and repeats, with what counts them) that fits every
//! sample. The values that each place then takes give its limits, and the result is checked by reading the samples.

mod column;
mod domain;
mod fit;
mod names;
mod outline;
mod render;
mod sample;
mod score;
mod search;
#[cfg(test)]
mod tests;

pub use domain::{guessed_alphabet, quoted, round_above};
use render::Guesses;
pub use render::is_drafted;
use sample::Samples;

use super::read;
use crate::spec::{Source, Spec};

const FULL_WORK: usize = 30_000_000;

/// The layouts that fit `samples`, the likeliest first, with no guess of a structure.
pub(super) fn layouts(samples: &[&[u8]]) -> Vec<Spec> {
    let Some(lines) = Samples::new(samples) else { return Vec::new() };
    let layout = |steps: &Vec<outline::Step>| {
        Spec::parse(Source::new("draft", render::write(&fit::observe(&lines, steps)?, Guesses::LimitsOnly)))
            .ok()
    };
    search::outlines(&lines, FULL_WORK).iter().filter_map(layout).collect()
}

/// A description that accepts all of `samples`, with its limits marked as guesses.
pub fn draft(samples: &[&[u8]]) -> Option<String> {
    draft_within(samples, FULL_WORK)
}

/// [`draft`] for those who cannot wait a second for it.
pub fn quick_draft(samples: &[&[u8]]) -> Option<String> {
    draft_within(samples, FULL_WORK / 100)
}

fn draft_within(samples: &[&[u8]], most_work: usize) -> Option<String> {
    let lines = Samples::new(samples)?;
    let accepts_all = |text: &String| {
        let spec = Spec::parse(Source::new("draft", text));
        spec.is_ok_and(|spec| samples.iter().all(|sample| read(&spec, sample).is_ok()))
    };
    search::outlines(&lines, most_work).iter().find_map(|steps| {
        let fit = fit::observe(&lines, steps)?;
        [Guesses::Structure, Guesses::LimitsOnly]
            .into_iter()
            .map(|guesses| render::write(&fit, guesses))
            .find(accepts_all)
    })
}
