//! How one slot's values are drawn throughout one input.

use crate::input::generate::recipe::{Adherence, Recipe};
use crate::input::generate::shapes::Weighted;
use crate::input::generate::shapes::distribution::{Distribution, Spread};
use crate::input::generate::shapes::sequence::Arrangement;
use crate::input::rng::Rng;
use crate::spec::Slot;

#[derive(Clone, Copy)]
pub struct Style {
    pub distribution: Distribution,
    pub arrangement: Arrangement,
    pub adherence: Adherence,
    /// In percent, how often a value is taken from an earlier slot.
    pub copy_percent: usize,
    /// Under a total, how many fair shares one value may take.
    pub shares: u128,
    /// Seeds those of its choices that only some kinds of slot have.
    pub detail: u64,
}

impl Style {
    pub fn of(slot: Slot, recipe: &Recipe, constants: &[i128]) -> Self {
        let (mut rng, adherence) = recipe.style_of(slot);
        let is_strict = adherence == Adherence::Strict;
        let spread = match (recipe.own_spreads.iter().find(|entry| entry.0 == slot), adherence) {
            (Some(&(_, spread)), _) => spread,
            (None, Adherence::Extreme) if rng.percent(75) => Spread::extreme(&mut rng),
            (None, Adherence::Loose) if rng.percent(45) => Spread::draw(&mut rng),
            (None, _) => recipe.spread,
        };
        let arrangement =
            if is_strict || rng.percent(65) { recipe.arrangement } else { Arrangement::draw(&mut rng) };
        // Slots of the same spread often share its details too, so that their values meet.
        let details = if rng.percent(60) { &mut Rng::new(recipe.style) } else { &mut rng };
        let distribution = Distribution::new(spread, constants, details);
        Self {
            distribution,
            arrangement,
            adherence,
            copy_percent: if adherence != Adherence::Loose {
                0
            } else {
                rng.weighted(&[(70, 0), (15, 50), (15, 100)])
            },
            shares: if is_strict { 2 } else { rng.pick(&[1, 2, 2, u128::MAX]) },
            detail: rng.bits(),
        }
    }
}
