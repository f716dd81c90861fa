//! Learns a description from samples and a validator.
//!
//! A draft gives the layout. Every relation that holds in the samples is believed until the validator accepts an
//! input that breaks it. Each limit is then found by pinning one value and keeping the rest small.

mod alphabets;
mod hypothesis;
mod limits;
mod questions;
mod relations;
mod render;

use hypothesis::Hypothesis;
pub use questions::Questions;

use super::draft::layouts;
use crate::spec::Spec;

/// Other layouts are tried while one leaves a value with no freedom, which suggests that it was misread.
const MOST_LAYOUTS: usize = 4;
const FINAL_INPUTS: usize = 100;

pub struct Learnt {
    pub description: String,
    /// What the validator could not settle.
    pub guesses: Vec<String>,
}

/// `None` if no layout fits the samples, which must be valid.
pub fn learn(samples: &[&[u8]], questions: &Questions) -> Option<Learnt> {
    let mut best: Option<(usize, Learnt)> = None;
    for layout in layouts(samples).iter().take(MOST_LAYOUTS) {
        let Some((faults, learnt)) = learn_layout(layout, samples, questions) else { continue };
        if best.as_ref().is_none_or(|(known, _)| faults < *known && !questions.is_over()) {
            best = Some((faults, learnt));
        }
        if faults == 0 || questions.is_over() {
            break;
        }
    }
    best.map(|(_, learnt)| learnt)
}

/// With the number of signs that the layout is wrong.
fn learn_layout(layout: &Spec, samples: &[&[u8]], questions: &Questions) -> Option<(usize, Learnt)> {
    let inputs: Vec<_> =
        samples.iter().map(|sample| super::read(layout, sample).ok()).collect::<Option<_>>()?;
    let mut learnt = Hypothesis::observed(layout, &inputs);
    alphabets::widen(&mut learnt, &inputs, questions);
    let mut believed = relations::Believed::in_samples(&learnt, samples);
    believed.try_small_changes(&learnt, &inputs, questions);
    believed.test(&mut learnt, questions);
    let mut guesses = limits::widen(&learnt.clone(), &mut learnt, questions);
    // Only now can a relation be broken near the limits, and one size be raised while the others are least.
    believed.test(&mut learnt, questions);
    guesses.extend(limits::widen(&learnt.least(), &mut learnt, questions));
    believed.drop_implied(&mut learnt);
    limits::add_totals(&mut learnt, questions);

    let description = render::description(&learnt);
    let made = questions::inputs(&description, FINAL_INPUTS);
    let is_sound = !made.is_empty() && made.iter().all(|input| questions.accepts(input));
    guesses.extend(learnt.untested_parts());
    if questions.is_over() {
        guesses.push("The time ran out, so the limits may be too narrow.".to_owned());
    } else if !is_sound {
        guesses.push("The validator has a further rule: it rejects some of these inputs.".to_owned());
    }
    guesses.sort();
    guesses.dedup();
    let spec = questions::parsed(&description)?;
    samples.iter().all(|sample| super::read(&spec, sample).is_ok()).then_some(())?;
    Some((learnt.fixed_numbers() + usize::from(!is_sound), Learnt { description, guesses }))
}
