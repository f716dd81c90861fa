//! The inputs that every test set should have.

use super::generator::Generator;
use super::plan::Plan;
use super::recipe::{Recipe, Split};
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

const MOST_SINGLED_OUT: usize = 4;

impl Generator {
    /// The ends of the limits, then every structure that applies at full size, the most telling first.
    pub fn edge_cases(&self, seed: u64) -> Vec<Plan> {
        let (mut rng, parts) = (Rng::new(seed), self.context.features.parts);
        let full = Recipe::plain(u64::MAX, &mut rng);
        let like = || full.clone();
        let extreme = |scale, spread| Recipe { scale, spread, ..like() };
        let graph = |tree_shape, extra_edges, labelling| Recipe {
            graph: GraphStyle { tree_shape, extra_edges, labelling },
            ..like()
        };
        let mut recipes = vec![
            extreme(0, Spread::Least),
            extreme(u64::MAX, Spread::Greatest),
            like(),
            extreme(u64::MAX, Spread::Least),
            extreme(0, Spread::Greatest),
            extreme(3, Spread::Greatest),
            extreme(3, Spread::Least),
        ];
        let mut families: Vec<Vec<Recipe>> = Vec::new();
        let numbers = self.free_values();
        if numbers.iter().any(|slot| self.context.analysis.hulls[slot.0].low < 0) {
            recipes.push(extreme(u64::MAX, Spread::Zero));
        }
        if numbers.len() > 1 {
            // With the others all least or all greatest, or left to chance.
            let alone = |slot, spread, others: Recipe| Recipe { own_spreads: vec![(slot, spread)], ..others };
            let ends = [[Spread::Greatest, Spread::Least], [Spread::Least, Spread::Greatest]];
            let choices = || ends.iter().flat_map(|ends| numbers.iter().map(move |&slot| (slot, ends)));
            let few = if numbers.len() == 2 { 2 } else { usize::MAX };
            recipes
                .extend(choices().take(few).map(|(slot, &[own, rest])| alone(slot, own, extreme(0, rest))));
            if parts.list {
                families.push(choices().map(|(slot, &[own, _])| alone(slot, own, like())).collect());
            }
        }
        if parts.tests {
            families.push(Split::each().skip(1).map(|split| Recipe { split, ..like() }).collect());
        }
        if parts.tree || parts.graph {
            let chain = |labelling, spread| Recipe {
                spread,
                ..graph(TreeShape::Path, ExtraEdges::Backward, labelling)
            };
            families.push(vec![
                chain(Labelling::InOrder, Spread::Greatest),
                chain(Labelling::Reversed, Spread::Least),
            ]);
            families.push(
                TreeShape::each()
                    .map(|tree_shape| graph(tree_shape, ExtraEdges::Random, Labelling::Shuffled))
                    .collect(),
            );
        }
        if parts.graph {
            families.push(
                ExtraEdges::each()
                    .skip(1)
                    .map(|extra_edges| graph(TreeShape::Path, extra_edges, Labelling::ShuffledInside))
                    .collect(),
            );
        }
        if parts.grid {
            families.push(
                GridPattern::each().skip(1).map(|grid_pattern| Recipe { grid_pattern, ..like() }).collect(),
            );
        }
        if parts.pairs && !parts.tree && !parts.graph {
            families.push(PairPattern::each().skip(1).map(|pairing| Recipe { pairing, ..like() }).collect());
        }
        if parts.permutation {
            families.push(
                Permutation::each().skip(1).map(|permutation| Recipe { permutation, ..like() }).collect(),
            );
        }
        if parts.list && !parts.tree && !parts.graph && !parts.grid {
            families.push(
                Arrangement::each().skip(1).map(|arrangement| Recipe { arrangement, ..like() }).collect(),
            );
        }
        families.push(Spread::each().skip(3).take(4).map(|spread| extreme(u64::MAX, spread)).collect());
        let longest = families.iter().map(Vec::len).max().unwrap_or(0);
        recipes.extend(
            (0..longest).flat_map(|nth| families.iter().filter_map(move |family| family.get(nth).cloned())),
        );
        recipes
            .into_iter()
            .map(|recipe| self.plan(Recipe { seed: rng.bits(), style: rng.bits(), ..recipe }))
            .collect()
    }

    /// The first few slots that neither count anything nor are the ends of edges.
    fn free_values(&self) -> Vec<Slot> {
        let is_free = |slot: &Slot| {
            self.context.analysis.sizes.dimensions[slot.0].is_none()
                && !self.context.features.ends.contains(slot)
        };
        self.context.features.values.iter().copied().filter(is_free).take(MOST_SINGLED_OUT).collect()
    }
}
