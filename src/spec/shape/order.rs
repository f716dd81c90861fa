//! Checks `distinct`, `sorted` and `increasing`, on the values of a field and on rounds.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::spec::{Cursor, Env, Order, Repeat, Scalar, Slot, Tokens};

/// Item `later` breaks the order because of item `earlier`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Clash {
    pub earlier: usize,
    pub later: usize,
}

impl Clash {
    pub(super) fn between(one: usize, other: usize) -> Self {
        Self { earlier: one.min(other), later: one.max(other) }
    }
}

pub fn first_clash<T: Ord + Hash + Copy>(order: Order, items: &[T]) -> Option<Clash> {
    let neighbours = |clashes: fn(&T, &T) -> bool| {
        items
            .windows(2)
            .position(|pair| clashes(&pair[0], &pair[1]))
            .map(|earlier| Clash { earlier, later: earlier + 1 })
    };
    match order {
        Order::Sorted => neighbours(T::gt),
        Order::Increasing => neighbours(T::ge),
        Order::Distinct if items.len() <= 8 => (1..items.len()).find_map(|later| {
            Some(Clash { earlier: items[..later].iter().position(|item| *item == items[later])?, later })
        }),
        Order::Distinct => {
            // Sorting the hashes answers quickly for a valid input. The map then only has to find the place.
            let mut hashes: Vec<u64> = items.iter().map(|item| FxBuildHasher.hash_one(item)).collect();
            hashes.sort_unstable();
            hashes.windows(2).find(|pair| pair[0] == pair[1])?;
            let mut seen = FxHashMap::default();
            items
                .iter()
                .enumerate()
                .find_map(|(later, item)| seen.insert(item, later).map(|earlier| Clash { earlier, later }))
        }
    }
}

/// The rounds of a `repeat`, each flattened to numbers that compare as the round does.
pub struct RoundKeys {
    flat: Vec<i128>,
    ends: Vec<usize>,
    cursor: Cursor,
}

impl RoundKeys {
    pub fn new(env: &Env) -> Self {
        Self { flat: Vec::new(), ends: Vec::new(), cursor: Cursor::new(env.columns()) }
    }

    /// Adds the round that `env` has just completed.
    pub fn push(&mut self, env: &Env, repeat: &Repeat, chosen: Option<&[Slot]>) {
        let flat = &mut self.flat;
        let mut append = |tokens| match tokens {
            Tokens::Literal(token) => match token.parse() {
                Ok(number) => flat.push(number),
                Err(_) => Scalar::Text(&Vec::from_iter(token.chars())).append_to(flat),
            },
            Tokens::Values(slot, part) => part.for_each(|at| env.column(slot).get(at).append_to(flat)),
            Tokens::LineEnd => {}
        };
        let start = |slot| env.round_start(slot, repeat.depth);
        if let Some(chosen) = chosen {
            chosen.iter().for_each(|&slot| append(Tokens::Values(slot, start(slot)..env.column(slot).len())));
        } else {
            repeat.slots.iter().for_each(|&slot| self.cursor.seek(slot, start(slot)));
            self.cursor.walk(env.columns(), &repeat.body, &mut append);
        }
        self.ends.push(self.flat.len());
    }

    /// The key of the last round.
    pub fn last(&self) -> &[i128] {
        &self.flat[self.ends.len().checked_sub(2).map_or(0, |before| self.ends[before])..]
    }

    pub fn pop(&mut self) {
        self.ends.pop();
        self.flat.truncate(self.ends.last().copied().unwrap_or(0));
    }

    pub fn keys(&self) -> Vec<&[i128]> {
        let starts = [0].iter().chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.flat[start..end]).collect()
    }
}
