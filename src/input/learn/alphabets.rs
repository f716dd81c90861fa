//! Finds the characters of each text, by putting each one into the samples.

use super::hypothesis::{FieldKind, Hypothesis};
use super::questions::Questions;
use crate::input::{Input, text_of};

pub fn widen(hypothesis: &mut Hypothesis, samples: &[Input], questions: &Questions) {
    let layout = hypothesis.layout;
    for (&slot, field) in &mut hypothesis.fields {
        let FieldKind::Text { alphabet, .. } = &mut field.kind else { continue };
        let lengths = samples.iter().map(|sample| (sample.texts(slot).chars().len(), sample));
        let Some((len @ 1.., sample)) = lengths.max_by_key(|(len, _)| *len) else { continue };
        // One place may be a first digit, or the only start of a maze.
        let mut places = vec![len / 2, len - 1, len / 3, 0];
        places.dedup();
        for character in '!'..='~' {
            let mut is_valid_at = |&at: &usize| {
                let mut changed = sample.clone();
                changed.column_mut(slot).texts_mut().chars_mut()[at] = character;
                questions.accepts(&text_of(layout, &changed))
            };
            if !alphabet.contains(&character) && places.iter().any(&mut is_valid_at) {
                alphabet.insert(character);
            }
        }
    }
}
