//! Smaller inputs, given a yes/no question.
//!
//! A pass proposes an [`edit`] of the input's [`edit_model`]; [`rebuild`] repairs all that depends on it;
//! the [`cached_oracle`] asks about the result if it is valid, smaller and new. Nothing here reads a clock,
//! so the same answers always lead to the same input.

mod build_model;
mod cached_oracle;
mod cut;
mod delete_chunks;
mod edit;
mod edit_model;
mod passes;
#[cfg(test)]
mod random_tests;
mod rebuild;
mod repair;
mod shrinker;
mod simpler_numbers;
mod size;
mod slot_roles;
#[cfg(test)]
mod tests;
mod text;

use shrinker::Shrinker;
pub use text::shrink_text;

use crate::input::Input;
use crate::input::generate::Generator;
use crate::spec::Spec;

/// The oracle will answer no more.
pub struct Stop;

pub trait Oracle {
    /// The first of the candidates on which the failure shows. There may be none to try.
    fn first_failing(&mut self, candidates: &[&[u8]]) -> Result<Option<usize>, Stop>;

    /// This failing input is the smallest so far. The last of them is the result.
    fn improved(&mut self, pass: &'static str, text: &[u8]);

    /// No single step makes the input smaller, and what follows mostly comes to nothing.
    fn turning_to_long_shots(&mut self);

    /// The scale of the search, in questions about small inputs. Each pass may spend a part of it in vain.
    fn effort(&self) -> u32;

    /// Whether a candidate that fails is surely valid. If not, things are only ever removed and lowered.
    fn knows_validity(&self) -> bool;
}

/// Shrinks a failing input of `spec`. With a generator for it, it also looks among other inputs.
pub fn shrink(spec: &Spec, generator: Option<&Generator>, input: Input, oracle: &mut dyn Oracle) {
    // The oracle knows the result, and why it stopped if it did.
    let _ = passes::run_all(&mut Shrinker::new(spec, generator, input, oracle));
}
