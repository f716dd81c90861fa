//! Every valid input, smallest first.
//!
//! Each size has a depth-first pass of its own. Before a choice, interval arithmetic over the rest of
//! the description rules out whole ranges that give the wrong size or break a `require`.

mod backtracker;
mod count;
mod field;

mod remaining_size;

#[cfg(test)]
mod tests;
mod walk;

use std::cell::Cell;

use crate::spec::Interval;
use backtracker::{Backtracker, Size};
pub use count::count_inputs;
use walk::{Fuel, Rules, walk};

use crate::spec::Spec;

/// Steps without a new input before the order by bytes is given up, and before the search is.
const PATIENCE_FOR_BYTES: u64 = 1_000_000;
const PATIENCE: u64 = 30_000_000;
/// A pass may have to walk past the inputs of earlier ones, so each token given adds to the patience.
const PATIENCE_PER_TOKEN: u64 = 30;

/// What the inputs of one pass have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
enum PassKey {
    Bytes,
    Tokens,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Running,
    Finished,
    GaveUp,
}

/// The texts of the inputs. A decimal comes once, in its shortest spelling.
pub struct Enumeration {
    spec: Spec,
    /// `None` if no input can be valid.
    rules: Option<Rules>,
    pass_key: PassKey,
    backtracker: Backtracker,
    progress: Progress,
    patience: u64,
    most_tokens: i128,
    tokens_given: u64,
    /// How many inputs this pass has given, and how many of the least size an abandoned one had.
    given: u64,
    to_skip: u64,
}

pub fn enumerate(spec: &Spec) -> Enumeration {
    Enumeration::new(spec, PassKey::Bytes)
}

impl Enumeration {
    fn new(spec: &Spec, pass_key: PassKey) -> Self {
        Self {
            spec: spec.clone(),
            rules: Rules::new(spec),
            pass_key,
            backtracker: pass(pass_key, (0, 0)),
            progress: Progress::Running,
            patience: PATIENCE,
            most_tokens: i128::MAX,
            tokens_given: 0,
            given: 0,
            to_skip: 0,
        }
    }

    /// Only inputs of at most `tokens` whose values, sizes apart, are at most `reach` from the plainest.
    /// It is a sample, so it does not search for long.
    pub fn plain(mut self, tokens: usize, reach: Option<u32>) -> Self {
        self.rules.iter_mut().for_each(|rules| rules.reach = reach.map(i128::from));
        Self { most_tokens: tokens as i128, patience: PATIENCE_FOR_BYTES / 4, ..self }
    }

    /// Whether every valid input has been given.
    pub fn finished(&self) -> bool {
        self.progress == Progress::Finished
    }

    fn search(&mut self, patience: u64) -> Option<Vec<u8>> {
        let fuel = Fuel(Cell::new(patience.saturating_add(self.tokens_given * PATIENCE_PER_TOKEN)));
        while self.progress == Progress::Running {
            let walked =
                self.rules.as_ref().and_then(|rules| walk(&self.spec, rules, &fuel, &mut self.backtracker));
            if fuel.is_spent() {
                return None;
            }
            let walked = walked.filter(|walked| self.backtracker.wanted.admits(walked.sizes));
            let mut found = walked.and_then(|walked| Some((walked.text(&self.spec)?, walked.sizes)));
            if self.to_skip > 0
                && found.take_if(|(_, sizes)| sizes.bytes.low == self.backtracker.wanted.bytes.low).is_some()
            {
                self.to_skip -= 1;
            }
            self.given += u64::from(found.is_some());
            if !self.backtracker.turn() {
                self.next_pass();
            }
            if let Some((text, sizes)) = found {
                self.tokens_given += sizes.tokens.low as u64;
                return Some(text);
            }
        }
        None
    }

    fn next_pass(&mut self) {
        match self.backtracker.wanted.next {
            Some(size) if size.0 <= self.most_tokens => {
                (self.backtracker, self.given) = (pass(self.pass_key, size), 0);
            }
            None if self.rules.as_ref().is_none_or(|rules| rules.reach.is_none()) => {
                self.progress = Progress::Finished
            }
            _ => self.progress = Progress::GaveUp,
        }
    }

    /// Proving that no input has a certain number of bytes can be far harder than finding longer ones.
    fn give_up_order_by_bytes(&mut self) {
        let size = (self.backtracker.wanted.tokens.low, self.backtracker.wanted.bytes.low);
        (self.pass_key, self.backtracker, self.to_skip) =
            (PassKey::Tokens, pass(PassKey::Tokens, size), self.given);
    }
}

fn pass(pass_key: PassKey, (tokens, bytes): Size) -> Backtracker {
    let most_bytes = if pass_key == PassKey::Bytes { bytes } else { i128::MAX };
    Backtracker::new(Interval::point(tokens), Interval::new(bytes, most_bytes))
}

impl Iterator for Enumeration {
    type Item = Vec<u8>;

    fn next(&mut self) -> Option<Vec<u8>> {
        if self.pass_key == PassKey::Bytes {
            match self.search(self.patience.min(PATIENCE_FOR_BYTES)) {
                None if self.progress == Progress::Running => self.give_up_order_by_bytes(),
                outcome => return outcome,
            }
        }
        let found = self.search(self.patience);
        if found.is_none() && self.progress == Progress::Running {
            self.progress = Progress::GaveUp;
        }
        found
    }
}
