//! An input that is yet to be made. Plans are cheap, so one thread can choose them while others make them.

use std::sync::Arc;

use super::ceiling::{Ceiling, Measure};
use super::features::StructureKinds;
use super::recipe::{Adherence, Recipe, Split};
use super::shapes::Weighted;
use super::shapes::distribution::Spread;
use super::shapes::graph::ExtraEdges;
use super::shapes::grid::GridPattern;
use super::shapes::pairs::PairPattern;
use crate::input::Input;

#[derive(Clone)]
pub struct Plan {
    pub(super) recipe: Recipe,
    /// The input to mutate, and another to splice with it.
    pub(super) parents: Option<[Arc<Input>; 2]>,
    pub(super) size: u64,
    pub(super) size_word: &'static str,
    pub(super) parts: StructureKinds,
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
            () if parts.graph && recipe.graph.extra_edges != ExtraEdges::Random => {
                recipe.graph.extra_edges.name()
            }
            () if parts.tree || parts.graph => recipe.graph.tree_shape.name(),
            () if parts.grid && recipe.grid_pattern != GridPattern::Cells => recipe.grid_pattern.name(),
            () if parts.pairs && recipe.pairing != PairPattern::Apart => recipe.pairing.name(),
            () if parts.permutation => recipe.permutation.name(),
            () if parts.list => recipe.arrangement.name(),
            () => "",
        };
        let spread = match recipe.spread {
            _ if recipe.adherence == Adherence::Extreme || !recipe.own_spreads.is_empty() => "mixed-ends",
            Spread::Uniform if !structure.is_empty() => "",
            spread => spread.name(),
        };
        let split = if parts.tests && recipe.split != Split::One { recipe.split.name() } else { "" };
        let words = [self.size_word, structure, spread, split];
        words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
    }
}
