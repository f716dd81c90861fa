//! Damages texts at random, for the fuzz tests of the parsers.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub struct Mutator {
    rng: Xoshiro256PlusPlus,
    donors: Vec<Vec<u8>>,
}

/// `usual`, times `REFUTE_FUZZ` if that is set for a longer run.
pub fn rounds(usual: usize) -> usize {
    usual * std::env::var("REFUTE_FUZZ").map_or(1, |factor| factor.parse().unwrap())
}

/// Runs `test`, and names `what` it was given if it panics.
pub fn naming(what: impl std::fmt::Debug, test: impl FnOnce()) {
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(test));
    assert!(outcome.is_ok(), "on {what:?}");
}

impl Mutator {
    /// Pieces of the `donors` are spliced in.
    pub fn new<T: AsRef<[u8]>>(donors: impl IntoIterator<Item = T>) -> Self {
        const AWKWARD: &str = "0 1 2 -1 -0 1e18 2^126 9223372036854775808 170141183460469231731687303715884105727 \
            \u{feff} \u{a0} \r \0 \t ≤ 한 \\ \" '";
        let donors = donors.into_iter().map(|donor| donor.as_ref().to_vec());
        let donors =
            donors.chain(AWKWARD.split(' ').map(Vec::from)).filter(|donor| !donor.is_empty()).collect();
        Self { rng: Xoshiro256PlusPlus::seed_from_u64(1), donors }
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.rng.random_range(0..items.len())]
    }

    pub fn mutated(&mut self, text: &[u8]) -> Vec<u8> {
        let mut text = text.to_vec();
        for _ in 0..self.rng.random_range(1..3) {
            let donor = self.donors[self.rng.random_range(0..self.donors.len())].clone();
            // Like for like gets past the syntax; single bytes test the syntax itself.
            let joins: fn(&u8, &u8) -> bool = match self.rng.random_range(0..5) {
                0 => |_, _| false,
                1 => |last, _| !matches!(last, b'\n' | b';'),
                _ => |last, next| last.is_ascii_alphanumeric() == next.is_ascii_alphanumeric(),
            };
            let mut pieces: Vec<&[u8]> = text.chunk_by(joins).collect();
            let offered: Vec<&[u8]> = donor.chunk_by(joins).collect();
            let (at, piece) = (self.rng.random_range(0..=pieces.len()), *self.pick(&offered));
            let class = |piece: &[u8]| (piece[0].is_ascii_digit(), piece[0].is_ascii_alphabetic());
            let like = (at..pieces.len()).find(|&at| class(pieces[at]) == class(piece));
            match (self.rng.random_range(0..6), like) {
                (0, Some(at)) => _ = pieces.remove(at),
                (1, _) | (_, None) => pieces.insert(at, piece),
                (_, Some(at)) => pieces[at] = piece,
            }
            text = pieces.concat();
        }
        text
    }

    pub fn mutated_text(&mut self, text: &str) -> String {
        String::from_utf8_lossy(&self.mutated(text.as_bytes())).into_owned()
    }
}
