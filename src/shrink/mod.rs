//! Smaller inputs, given a yes/no question.
//!
//! A pass wishes for an [`edit`] of the input's [`chart`]; [`rebuild`] repairs all that depends on it;
//! the [`inquiry`] asks about the result if it is valid, smaller and new. Nothing here reads a clock,
//! so the same answers always lead to the same input.

mod chart;
mod cut;
mod edit;
mod inquiry;
mod layout;
mod numbers;
mod passes;
mod rebuild;
mod repair;
mod shrinker;
mod size;
mod survey;
mod sweep;
#[cfg(test)]
mod tests;

use shrinker::Shrinker;

use crate::input::Input;
use crate::input::search::Generator;
use crate::spec::Spec;

/// The oracle will answer no more.
pub struct Stop;

pub struct Shrunk {
    pub text: Vec<u8>,
    /// False if the oracle stopped it.
    pub finished: bool,
}

pub trait Oracle {
    /// The first of the candidates on which the failure shows. There may be none to try.
    fn first_failing(&mut self, candidates: &[&[u8]]) -> Result<Option<usize>, Stop>;

    /// This failing input is the smallest so far.
    fn improved(&mut self, pass: &'static str, text: &[u8]);

    /// The scale of the search, in questions about small inputs. Each pass may spend a part of it in vain.
    fn effort(&self) -> u32;
}

/// Shrinks a failing input of `spec`. With a generator for it, it also looks among other inputs.
pub fn shrink(spec: &Spec, generator: Option<&Generator>, input: Input, oracle: &mut dyn Oracle) -> Shrunk {
    let mut shrinker = Shrinker::new(spec, generator, input, oracle);
    let finished = passes::run_all(&mut shrinker).is_ok();
    Shrunk { text: shrinker.inquiry.best.text.clone(), finished }
}

pub fn shrink_text(t: &[u8], _: &mut dyn Oracle) -> Shrunk {
    Shrunk { text: t.to_vec(), finished: true }
}
