//! How one slot's values are drawn throughout one input.

use crate::input::generate::recipe::{Discipline, Recipe};
use crate::input::generate::rng::Rng;
use crate::input::generate::shapes::Structure;
use crate::input::generate::shapes::palette::{Palette, Spread};
use crate::input::generate::shapes::sequence::Arrangement;
use crate::spec::Slot;

#[derive(Clone, Copy)]
pub struct Style {
    pub palette: Palette,
    pub arrangement: Arrangement,
    pub discipline: Discipline,
    /// In percent, how often a value is taken from an earlier slot.
    pub echoes: usize,
    /// Under a total, how many fair shares one value may take.
    pub shares: u128,
    /// Seeds those of its choices that only some kinds of slot have.
    pub manner: u64,
}

impl Style {
    pub fn of(slot: Slot, recipe: &Recipe, hints: &[i128]) -> Self {
        let (mut rng, discipline) = recipe.style_of(slot);
        let is_strict = discipline == Discipline::Strict;
        let spread = match (recipe.singled_out.iter().find(|entry| entry.0 == slot), discipline) {
            (Some(&(_, spread)), _) => spread,
            (None, Discipline::Extreme) if rng.percent(75) => Spread::extreme(&mut rng),
            (None, Discipline::Loose) if rng.percent(45) => Spread::draw(&mut rng),
            (None, _) => recipe.spread,
        };
        let arrangement =
            if is_strict || rng.percent(65) { recipe.arrangement } else { Arrangement::draw(&mut rng) };
        // Slots of the same spread often share its details too, so that their values meet.
        let details = if rng.percent(60) { &mut Rng::new(recipe.style) } else { &mut rng };
        let palette = Palette::new(spread, hints, details);
        Self {
            palette,
            arrangement,
            discipline,
            echoes: if discipline != Discipline::Loose {
                0
            } else {
                rng.weighted(&[(70, 0), (15, 50), (15, 100)])
            },
            shares: if is_strict { 2 } else { rng.pick(&[1, 2, 2, u128::MAX]) },
            manner: rng.bits(),
        }
    }
}
