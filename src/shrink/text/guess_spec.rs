//! Guesses a description for inputs that come from a generator program.

use super::token_lines::TokenLines;
use crate::input::{self, Input, draft, text_of};
use crate::shrink::slot_roles::SlotRoles;
use crate::spec::{Kind, Role, Slot, Source, Spec};

/// A least value up to this is taken for a limit of the problem, and a greater one for the generator's whim.
const HIGHEST_FLOOR: i128 = 3;
/// With so many values for each in their range, chance would seldom have missed one more.
const ENOUGH_EACH: i128 = 2;

/// A description that reads `text`, writes the same lines again, and explains their number.
pub fn guess(text: &[u8], samples: &[Vec<u8>]) -> Option<Spec> {
    let all: Vec<&[u8]> = [text].into_iter().chain(samples.iter().map(Vec::as_slice)).collect();
    let spec = Spec::parse(Source::new("draft", draft(&all)?)).ok()?;
    let (tokenized, written) = (TokenLines::new(text), text_of(&spec, &input::read(&spec, text).ok()?));
    let is_faithful = tokenized.has_same_words(&TokenLines::new(&written));
    let knows_counts = !SlotRoles::new(&spec).slots(|role| role.is_counter).is_empty();
    let is_fixed = !samples.is_empty()
        && samples.iter().all(|sample| TokenLines::new(sample).widths().eq(tokenized.widths()));
    (is_faithful && (knows_counts || is_fixed || !tokenized.has_counts())).then_some(spec)
}

/// Keeps `n` at 2 or more where the generator does, since a smaller one may well be invalid.
pub fn with_floors(spec: Spec, text: &[u8], samples: &[Vec<u8>]) -> Spec {
    let texts = [text].into_iter().chain(samples.iter().map(Vec::as_slice));
    let inputs: Vec<Input> = texts.filter_map(|text| input::read(&spec, text).ok()).collect();
    let slots = spec.slots().iter().enumerate();
    let numbers =
        slots.filter(|(_, slot)| slot.role == Role::Value && slot.kind == Kind::Number { decimals: 0 });
    let floors = numbers.filter_map(|(nth, slot)| {
        let values = || inputs.iter().flat_map(|input| input.numbers(Slot(nth))).copied();
        let least = values().min().filter(|least| (2..=HIGHEST_FLOOR).contains(least))?;
        let range = values().max()? - least + 1;
        let is_evident = range > 1 && values().count() as i128 / ENOUGH_EACH >= range;
        is_evident.then(|| Source::new("draft", format!("{} >= {least}", slot.name)))
    });
    floors.fold(spec.clone(), |spec, floor| spec.narrowed(floor).unwrap_or(spec))
}
