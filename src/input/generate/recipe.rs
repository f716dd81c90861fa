//! The choices that one input is made from.

use super::shapes::Weighted;
use super::shapes::distribution::Spread;
use super::shapes::graph::{ExtraEdges, GraphStyle, Labelling};
use super::shapes::grid::GridPattern;
use super::shapes::pairs::PairPattern;
use super::shapes::permutation::Permutation;
use super::shapes::sequence::Arrangement;
use super::shapes::tree::TreeShape;
use crate::input::rng::Rng;
use crate::spec::Slot;

/// How the size of an input is shared among its tests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Split {
    One,
    Two,
    Many,
    Several,
    Uneven,
    LargeFirst,
    LargeLast,
    Halving,
}

impl Weighted for Split {
    const ALL: &[(usize, Self, &str)] = &[
        (36, Self::One, "one-test"),
        (13, Self::Two, "two-tests"),
        (14, Self::Many, "many-tests"),
        (12, Self::Several, "several-tests"),
        (9, Self::Uneven, "uneven-tests"),
        (8, Self::LargeFirst, "large-test-first"),
        (4, Self::LargeLast, "large-test-last"),
        (4, Self::Halving, "halving-tests"),
    ];
}

/// How closely the slots keep to the recipe's own structures.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Adherence {
    /// Each slot may go its own way.
    Loose,
    /// Every count is as large as the scale allows, and every list has the recipe's structure.
    Strict,
    /// Each count and each slot goes to an extreme of its own, since overflows need several at once.
    Extreme,
}

#[derive(Clone)]
pub struct Recipe {
    /// Decides what is left to chance.
    pub seed: u64,
    /// Decides each slot's own style, so that another seed gives a similar input.
    pub style: u64,
    /// Slots whose style is drawn from a seed of their own.
    pub restyled: Vec<(Slot, u64)>,
    /// Slots that have a spread of their own.
    pub own_spreads: Vec<(Slot, Spread)>,
    /// How many values the longest column should have. `u64::MAX` is as many as the limits allow.
    pub scale: u64,
    /// How far from zero, or from the end of their range that is nearest to it, numbers may be.
    pub magnitude: u128,
    pub adherence: Adherence,
    pub spread: Spread,
    pub arrangement: Arrangement,
    pub permutation: Permutation,
    pub pairing: PairPattern,
    pub grid_pattern: GridPattern,
    pub graph: GraphStyle,
    pub split: Split,
}

impl Recipe {
    pub fn draw(scale: u64, rng: &mut Rng) -> Self {
        let recipe = Self::loose(scale, rng);
        if !rng.percent(if scale <= 1500 { 12 } else { 40 }) {
            return recipe;
        }
        let tree_shape =
            rng.weighted(&[(4, TreeShape::Path), (2, TreeShape::Star), (3, recipe.graph.tree_shape)]);
        Self {
            magnitude: u128::MAX,
            adherence: Adherence::Extreme,
            spread: Spread::extreme(rng),
            graph: GraphStyle { tree_shape, ..recipe.graph },
            split: if rng.percent(50) { Split::One } else { recipe.split },
            ..recipe
        }
    }

    fn loose(scale: u64, rng: &mut Rng) -> Self {
        // Small numbers make ties and coincidences, which small inputs are there to find.
        let is_modest = rng.percent(if scale <= 64 { 45 } else { 15 });
        let modest = rng.pick(&[1, 2, 3, 3, 5, 5, 9, 9, 20, 20, 100, 1000, u128::from(scale)]);
        Self {
            seed: rng.bits(),
            style: rng.bits(),
            restyled: Vec::new(),
            own_spreads: Vec::new(),
            scale,
            magnitude: if is_modest { modest } else { u128::MAX },
            adherence: Adherence::Loose,
            spread: if is_modest && rng.percent(60) { Spread::Uniform } else { Spread::draw(rng) },
            arrangement: if scale <= 64 && rng.percent(20) {
                Arrangement::Independent
            } else {
                Arrangement::draw(rng)
            },
            permutation: Permutation::draw(rng),
            pairing: PairPattern::draw(rng),
            grid_pattern: GridPattern::draw(rng),
            graph: GraphStyle {
                tree_shape: TreeShape::draw(rng),
                extra_edges: ExtraEdges::draw(rng),
                labelling: Labelling::draw(rng),
            },
            split: Split::draw(rng),
        }
    }

    /// Uniform numbers with no structure, in one test.
    pub fn plain(scale: u64, rng: &mut Rng) -> Self {
        Self {
            magnitude: u128::MAX,
            adherence: Adherence::Strict,
            spread: Spread::Uniform,
            arrangement: Arrangement::Independent,
            permutation: Permutation::Shuffled,
            pairing: PairPattern::Apart,
            grid_pattern: GridPattern::Cells,
            graph: GraphStyle {
                tree_shape: TreeShape::Shallow,
                extra_edges: ExtraEdges::Random,
                labelling: Labelling::Shuffled,
            },
            split: Split::One,
            ..Self::loose(scale, rng)
        }
    }

    /// The same, but for one choice.
    pub fn varied(&self, slots: &[Slot], rng: &mut Rng) -> Self {
        let (mut recipe, other) = (self.clone(), Self::draw(self.scale, rng));
        recipe.seed = if rng.percent(50) { self.seed } else { other.seed };
        match rng.below(12) {
            0 => recipe.spread = other.spread,
            1 => (recipe.arrangement, recipe.permutation) = (other.arrangement, other.permutation),
            2 => {
                (recipe.pairing, recipe.grid_pattern, recipe.graph.tree_shape) =
                    (other.pairing, other.grid_pattern, other.graph.tree_shape)
            }
            3 => (recipe.split, recipe.graph.extra_edges) = (other.split, other.graph.extra_edges),
            4 => (recipe.magnitude, recipe.graph.labelling) = (other.magnitude, other.graph.labelling),
            5 => recipe.magnitude = self.magnitude.saturating_mul(rng.pick(&[2, 1000, u128::MAX])),
            _ if !slots.is_empty() => {
                let slot = rng.pick(slots);
                recipe.own_spreads.retain(|entry| entry.0 != slot);
                recipe.restyled.retain(|entry| entry.0 != slot);
                recipe.restyled.push((slot, other.style));
            }
            _ => {}
        }
        recipe
    }

    /// The random numbers for a slot's style, and whether the slot is bound to the recipe's structures.
    pub fn style_of(&self, slot: Slot) -> (Rng, Adherence) {
        match self.restyled.iter().find(|entry| entry.0 == slot) {
            Some(&(_, seed)) if seed % 3 == 0 => (Rng::new(seed), Adherence::Extreme),
            Some(&(_, seed)) => (Rng::new(seed), Adherence::Loose),
            None => (Rng::stream(self.style, slot.0 as u64), self.adherence),
        }
    }
}
