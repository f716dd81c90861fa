//! Counts the valid inputs, unless there are too many.

use std::cell::Cell;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::walk::{Chooser, Fuel, SizesWith, walk};
use super::{Enumeration, PassKey, enumerate};
use crate::input::token_count;
use crate::spec::Interval;
use crate::spec::Spec;

const PROBES: usize = 16;
const FUEL_FOR_A_PROBE: u64 = 300_000;
/// Probes stay this near to the size of the smallest input, which keeps them cheap.
const SPARE_TOKENS: usize = 24;
/// From this many inputs on, a forecast of so many times too many ends the count.
const SURE_COUNT: u64 = 1000;
const MARGIN: u64 = 4;

/// How many valid inputs there are; `None` if there are more than `at_most`, or they cannot be listed.
/// The longest of them has about `most_items` items.
pub fn count_inputs(spec: &Spec, at_most: u64, most_items: u64) -> Option<u64> {
    if is_clearly_more(spec, at_most) {
        return None;
    }
    let mut inputs = Enumeration::new(spec, PassKey::Tokens);
    let (mut count, mut least_bytes) = (0, None);
    for text in inputs.by_ref() {
        count += 1;
        // Longer inputs are seldom fewer than shorter ones.
        let bytes = text.len() as u64;
        let sizes = bytes.saturating_sub(*least_bytes.get_or_insert(bytes)) + 1;
        if count > at_most
            || (count > SURE_COUNT
                && (count / sizes).saturating_mul(most_items) > at_most.saturating_mul(MARGIN))
        {
            return None;
        }
    }
    inputs.finished().then_some(count)
}

/// Knuth's estimate: a walk that tosses k coins on its way to a valid input stands for 2^k inputs.
/// A probe reports c times the true number with a chance of at most 1 in c.
fn is_clearly_more(spec: &Spec, at_most: u64) -> bool {
    let mut inputs = enumerate(spec);
    let Some((smallest, rules)) = inputs.next().zip(inputs.rules) else { return false };
    let most_tokens = (token_count(&smallest) + SPARE_TOKENS) as i128;
    let mut probe = Probe { random: Xoshiro256PlusPlus::seed_from_u64(0), most_tokens, tosses: 0 };
    let (needed, mut votes) = (at_most.max(1).ilog2() + 1, 0);
    (0..PROBES).any(|_| {
        probe.tosses = 0;
        let walked = walk(spec, &rules, &Fuel(Cell::new(FUEL_FOR_A_PROBE)), &mut probe);
        let excess =
            walked.and_then(|walked| walked.text(spec)).map_or(0, |_| probe.tosses.saturating_sub(needed));
        votes += usize::from(excess >= 2);
        excess >= 12 || votes > PROBES / 2
    })
}

struct Probe {
    random: Xoshiro256PlusPlus,
    most_tokens: i128,
    tosses: u32,
}

impl Chooser for Probe {
    fn choose(&mut self, range: Interval, sizes_with: &mut SizesWith) -> Option<i128> {
        if let Some(value) = range.single() {
            return Some(value);
        }
        let mut halves = range.halves().to_vec();
        halves.retain(|&half| sizes_with(half).is_some_and(|sizes| sizes.tokens.low <= self.most_tokens));
        if self.random.next_u32() & 1 == 1 {
            halves.reverse();
        }
        let (nth, value) =
            halves.iter().enumerate().find_map(|(nth, &half)| Some((nth, self.choose(half, sizes_with)?)))?;
        self.tosses += u32::from(halves.len() - nth == 2);
        Some(value)
    }

    fn is_retracing(&self) -> bool {
        false
    }
}
