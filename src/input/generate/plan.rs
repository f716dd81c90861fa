//! An input that is yet to be made. Plans are cheap, so one thread can choose them while others make them.

use std::sync::Arc;

use super::ceiling::{Ceiling, Measure};
use super::recipe::{Discipline, Recipe, Split};
use super::shapes::Structure;
use super::shapes::graph::Filling;
use super::shapes::grid::Terrain;
use super::shapes::pairs::Pairing;
use super::shapes::palette::Spread;
use super::traits::Parts;
use crate::input::Input;

#[derive(Clone)]
pub struct Plan {
    pub(super) recipe: Recipe,
    /// The input to mutate, and another to splice with it.
    pub(super) parents: Option<[Arc<Input>; 2]>,
    pub(super) size: u64,
    pub(super) size_word: &'static str,
    pub(super) parts: Parts,
    pub(super) ceiling: Option<Arc<Ceiling>>,
}

impl Plan {
    /// About how many tokens, or characters of strings, it has.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// False if the input that it gave is beyond what the reference was found to manage.
    pub fn is_answerable(&self, input: &Input) -> bool {
        self.ceiling.as_ref().is_none_or(|ceiling| ceiling.allows(Measure::of(input, &ceiling.has_magnitude)))
    }

    /// A few words fit for a file's name, the size first: `max-path`, `small-all-equal`.
    pub fn purpose(&self) -> String {
        let (recipe, parts) = (&self.recipe, self.parts);
        let structure = match () {
            () if self.parents.is_some() => "mutated",
            () if self.size_word == "min" => "",
            () if parts.graph && recipe.graph.filling != Filling::Random => recipe.graph.filling.name(),
            () if parts.tree || parts.graph => recipe.graph.outline.name(),
            () if parts.grid && recipe.terrain != Terrain::Cells => recipe.terrain.name(),
            () if parts.pairs && recipe.pairing != Pairing::Apart => recipe.pairing.name(),
            () if parts.permutation => recipe.permutation.name(),
            () if parts.list => recipe.arrangement.name(),
            () => "",
        };
        let spread = match recipe.spread {
            _ if recipe.discipline == Discipline::Extreme || !recipe.singled_out.is_empty() => "mixed-ends",
            Spread::Uniform if !structure.is_empty() => "",
            spread => spread.name(),
        };
        let split = if parts.tests && recipe.split != Split::One { recipe.split.name() } else { "" };
        let words = [self.size_word, structure, spread, split];
        words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
    }
}
