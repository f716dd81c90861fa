//! Checks `distinct`, `sorted` and `increasing`, on the values of a field and on rounds.

use std::collections::HashMap;
use std::hash::Hash;

use super::cursor::{Cursor, Tokens};
use crate::spec::{Column, Env, Order, Repeat, Slot};

/// Item `later` breaks the order because of item `earlier`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Clash {
    pub earlier: usize,
    pub later: usize,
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
        Order::Distinct if items.len() <= 2 => neighbours(T::eq),
        Order::Distinct => {
            // Sorting answers quickly for the usual, valid input; the map then only has to find the place.
            let mut sorted = items.to_vec();
            sorted.sort_unstable();
            sorted.windows(2).find(|pair| pair[0] == pair[1])?;
            let mut seen = HashMap::new();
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

/// Around the characters of a text, so that it differs from numbers and sorts before its extensions.
const TEXT_START: i128 = i128::MAX;
const TEXT_END: i128 = i128::MIN;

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
                Err(_) => append_text(flat, token.chars()),
            },
            Tokens::Values(slot, part) => match env.column(slot) {
                Column::Numbers(numbers) => flat.extend_from_slice(&numbers[part]),
                Column::Texts(texts) => part.for_each(|at| append_text(flat, texts.get(at).iter().copied())),
            },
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

    pub fn keys(&self) -> Vec<&[i128]> {
        let starts = [0].iter().chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.flat[start..end]).collect()
    }
}

fn append_text(flat: &mut Vec<i128>, text: impl Iterator<Item = char>) {
    flat.push(TEXT_START);
    flat.extend(text.map(|character| character as i128));
    flat.push(TEXT_END);
}
