//! Makes inputs from a description, and puts them to the validator.

use crate::input::generate::{Generator, SourceConstants};
use crate::input::text_of;
use crate::spec::{Source, Spec};

/// In tokens. A larger input takes too long to make and to validate.
pub const LARGEST_INPUT: u64 = 12_000_000;
/// Of inputs above this size, one is enough.
const LARGE_INPUT: u64 = 2000;
/// A plan that cannot be met takes long to give up.
const FAILED_PLANS: usize = 3;
const SEED: u64 = 1;

pub struct Questions<'a> {
    pub is_valid: &'a dyn Fn(&[u8]) -> bool,
    /// Whether no more may be asked.
    pub is_over: &'a dyn Fn() -> bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reply {
    Accepted,
    Rejected,
    /// The description allows no input.
    Impossible,
    TooLarge,
}

impl Questions<'_> {
    pub fn is_over(&self) -> bool {
        (self.is_over)()
    }

    pub fn accepts(&self, input: &[u8]) -> bool {
        !self.is_over() && (self.is_valid)(input)
    }

    /// Whether any of a few of the smallest inputs of `description` is valid.
    pub fn ask(&self, description: &str, largest: u64) -> Reply {
        const TRIES: usize = 6;
        let Some(generator) = generator(description).filter(|_| !self.is_over()) else {
            return Reply::Impossible;
        };
        if generator.least_size() > largest {
            return Reply::TooLarge;
        }
        let mut reply = Reply::Impossible;
        for input in made_by(&generator, TRIES) {
            if self.accepts(&input) {
                return Reply::Accepted;
            }
            reply = Reply::Rejected;
            if input.len() as u64 > LARGE_INPUT * 10 {
                break;
            }
        }
        reply
    }
}

pub fn parsed(description: &str) -> Option<Spec> {
    Spec::parse(Source::new("learnt", description)).ok()
}

/// At most `count` small inputs.
pub fn inputs(description: &str, count: usize) -> Vec<Vec<u8>> {
    generator(description).map(|generator| made_by(&generator, count).collect()).unwrap_or_default()
}

fn generator(description: &str) -> Option<Generator> {
    Generator::new(parsed(description)?, SourceConstants::default(), 1 << 50).ok()
}

fn made_by(generator: &Generator, count: usize) -> impl Iterator<Item = Vec<u8>> {
    let count = if generator.least_size() > LARGE_INPUT { 1 } else { count };
    let mut failures = 0;
    let made = generator.tiny(SEED).take(count).map(|plan| generator.realize(&plan).ok());
    let hopeful = made.take_while(move |input| {
        failures = if input.is_some() { 0 } else { failures + 1 };
        failures < FAILED_PLANS
    });
    hopeful.flatten().map(|input| text_of(generator.spec(), &input))
}
