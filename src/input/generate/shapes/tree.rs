//! The shapes of trees, and of the graphs built around them.

use super::Weighted;
use crate::input::rng::Rng;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TreeShape {
    Path,
    Star,
    Shallow,
    Deep,
    Caterpillar,
    Broom,
    Binary,
    Spider,
    /// A comb, which further edges make a grid.
    Lattice,
}

impl Weighted for TreeShape {
    const ALL: &[(usize, Self, &str)] = &[
        (26, Self::Path, "path"),
        (13, Self::Star, "star"),
        (20, Self::Shallow, "random-tree"),
        (12, Self::Deep, "deep"),
        (7, Self::Caterpillar, "caterpillar"),
        (7, Self::Broom, "broom"),
        (7, Self::Binary, "binary"),
        (4, Self::Spider, "spider"),
        (4, Self::Lattice, "lattice"),
    ];
}

impl TreeShape {
    /// For each vertex from 1, a smaller one that it hangs from. Vertex 0 has itself.
    pub fn parents(self, vertices: usize, rng: &mut Rng) -> Vec<usize> {
        let any = rng.few(vertices);
        let spine = rng.pick(&[vertices / 2, vertices / 2, any]).max(1);
        let (reach, arity, side) = (1 + rng.few(20), rng.pick(&[2, 2, 2, 3, 10]), vertices.isqrt().max(1));
        let legs = rng.pick(&[2, 3, side]);
        let has_two_brushes = rng.percent(30);
        let parent = |vertex: usize| match self {
            _ if vertex == 0 => 0,
            Self::Path => vertex - 1,
            Self::Star => 0,
            Self::Shallow => rng.below(vertex),
            Self::Deep => vertex - 1 - rng.below(reach.min(vertex)),
            Self::Caterpillar | Self::Broom if vertex < spine => vertex - 1,
            Self::Caterpillar => vertex % spine,
            Self::Broom if has_two_brushes && vertex.is_multiple_of(2) => 0,
            Self::Broom => spine - 1,
            Self::Binary => (vertex - 1) / arity,
            Self::Spider => vertex.saturating_sub(legs),
            Self::Lattice if vertex.is_multiple_of(side) => vertex - side,
            Self::Lattice => vertex - 1,
        };
        (0..vertices).map(parent).collect()
    }
}
