//! Keeps the inputs whose answers are rare or extreme, to make more like them.

use std::collections::HashMap;
use std::sync::Arc;

use super::ceiling::Measure;
use super::generator::LARGEST_MUTATED;
use super::plan::Plan;
use crate::input::Input;
use crate::input::rng::Rng;

const MOST_CLASSES: usize = 400;
const KEPT_IN_A_CLASS: usize = 6;
/// Only the start of a long answer is looked at.
const TOKENS_READ: usize = 24;
const BYTES_READ: usize = 600;

#[derive(Clone)]
pub struct Example {
    pub plan: Plan,
    /// Kept only if it is small.
    pub input: Option<Arc<Input>>,
}

/// Inputs of like magnitude whose answers have a token of one kind.
struct Class {
    seen: u64,
    /// A class that its own offspring do not refill must not take all the turns.
    chosen: u64,
    examples: Vec<Example>,
}

#[derive(Default)]
pub struct Feedback {
    places: HashMap<u64, usize>,
    classes: Vec<Class>,
    /// For each tier of sizes, the answers with the greatest and with the least number.
    records: Vec<[Option<(i128, Example)>; 2]>,
}

impl Feedback {
    pub fn observe(
        &mut self,
        plan: &Plan,
        input: &Arc<Input>,
        place: (usize, Measure),
        answer: &[u8],
        rng: &mut Rng,
    ) {
        let (tier, measure) = place;
        let example = || Example {
            plan: Plan { parents: None, ..plan.clone() },
            input: (measure.scale <= LARGEST_MUTATED).then(|| Arc::clone(input)),
        };
        let start = &answer[..answer.len().min(BYTES_READ)];
        let tokens = start.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()).take(TOKENS_READ);
        let magnitude = u64::from(measure.magnitude.max(1).ilog2() / 10);
        let (mut rarest, mut extremes) = (None, None);
        for token in tokens {
            let number = number_in(token);
            let key = kind(token, number).wrapping_mul(31)
                ^ if number.is_some_and(|number| number > 2) { 0 } else { magnitude };
            if let Some(class) = self.class(key) {
                self.classes[class].seen += 1;
                rarest = rarest
                    .filter(|&known: &usize| self.classes[known].seen < self.classes[class].seen)
                    .or(Some(class));
            }
            if let Some(number) = number {
                let [greatest, least] = extremes.unwrap_or([number, -number]);
                extremes = Some([greatest.max(number), least.max(-number)]);
            }
        }
        if let Some(class) = rarest.map(|class| &mut self.classes[class]) {
            if class.examples.len() < KEPT_IN_A_CLASS {
                class.examples.push(example());
            } else if rng.percent(30) {
                class.examples[rng.below(KEPT_IN_A_CLASS)] = example();
            }
        }
        self.records.resize(self.records.len().max(tier + 1), [None, None]);
        for (record, height) in self.records[tier].iter_mut().zip(extremes.into_iter().flatten()) {
            if height > 1 && record.as_ref().is_none_or(|record| height > record.0) {
                *record = Some((height, example()));
            }
        }
    }

    /// Two examples of a rare class.
    pub fn rare(&mut self, rng: &mut Rng) -> Option<[&Example; 2]> {
        let entrants = (0..4).map(|_| rng.below(self.classes.len()));
        let usable =
            entrants.filter(|&at| self.classes.get(at).is_some_and(|class| !class.examples.is_empty()));
        let winner = usable.min_by_key(|&at| self.classes[at].seen + self.classes[at].chosen / 2)?;
        let class = &mut self.classes[winner];
        class.chosen += 1;
        Some([(); 2].map(|()| &class.examples[rng.below(class.examples.len())]))
    }

    /// The holder of a record at this tier or a smaller one: large answers are where overflows are.
    pub fn record(&self, tier: usize, rng: &mut Rng) -> Option<&Example> {
        let records = self.records.get(tier.saturating_sub(rng.pick(&[0, 0, 1, 1, 2, 3])))?;
        let side = usize::from(rng.percent(30));
        records[side].as_ref().or(records[1 - side].as_ref()).map(|record| &record.1)
    }

    fn class(&mut self, key: u64) -> Option<usize> {
        if self.classes.len() < MOST_CLASSES && !self.places.contains_key(&key) {
            self.places.insert(key, self.classes.len());
            self.classes.push(Class { seen: 0, chosen: 0, examples: Vec::new() });
        }
        self.places.get(&key).copied()
    }
}

/// The whole part of a number.
fn number_in(token: &[u8]) -> Option<i128> {
    let whole = token.split(|&byte| byte == b'.').next().filter(|whole| whole.len() < 38)?;
    std::str::from_utf8(whole).ok()?.parse().ok()
}

/// Small numbers and short words are each a kind; the others are told apart by their length.
fn kind(token: &[u8], number: Option<i128>) -> u64 {
    match number {
        Some(number @ -4..=8) => (number + 4) as u64,
        Some(number) => 100 + u64::from(number.unsigned_abs().ilog2()) * 2 + u64::from(number < 0),
        None if token.len() <= 12 => {
            token.iter().fold(1000, |hash: u64, &byte| hash.wrapping_mul(131) + u64::from(byte)) % 61 + 1000
        }
        None => 500 + u64::from(token.len().ilog2()),
    }
}
