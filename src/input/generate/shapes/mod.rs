//! The structures that break programs, made without regard to any description.

pub mod distribution;
pub mod graph;
pub mod grid;
pub mod pairs;
pub mod pattern;
pub mod permutation;
pub mod polygon;
pub mod sequence;
pub mod special_numbers;
pub mod tree;
pub mod word;

/// A family of structures, of which a recipe names one.
pub trait Weighted: Copy + PartialEq + 'static {
    /// Each with how often it is drawn, and its name in the name of a case.
    const ALL: &[(usize, Self, &str)];

    fn draw(rng: &mut crate::input::rng::Rng) -> Self {
        let mut left = rng.below(Self::ALL.iter().map(|entry| entry.0).sum());
        let mut passed = |weight: usize| left.checked_sub(weight).map(|rest| left = rest).is_some();
        Self::ALL.iter().find(|entry| !passed(entry.0)).unwrap_or(&Self::ALL[0]).1
    }

    fn name(self) -> &'static str {
        Self::ALL.iter().find(|entry| entry.1 == self).map_or("", |entry| entry.2)
    }

    fn each() -> impl Iterator<Item = Self> {
        Self::ALL.iter().map(|entry| entry.1)
    }
}
