//! A list that items join at the end and leave anywhere, each in logarithmic time.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

/// An item is a number, or the key that [`super::Env::key`] gives a text or a tuple.
#[derive(Debug, Clone, Default)]
pub struct List {
    /// Every item that was ever added. An item's index here is its position.
    added: Vec<i128>,
    /// By position, that of the next equal item.
    next_equal: Vec<u32>,
    /// The first and the last position of each item that is present.
    chains: FxHashMap<i128, [u32; 2]>,
    /// A bit for each position whose item is present.
    present: Vec<u64>,
    /// A Fenwick tree that counts those bits by word. One by position would outgrow the processor's cache.
    counts: Vec<u32>,
    len: usize,
    /// Wraps, so that taking an item out again restores it.
    sum: i128,
    /// How often each item is present. It is kept only once the least or the greatest has been asked for.
    sorted: OnceCell<BTreeMap<i128, usize>>,
}

impl List {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn contains(&self, item: i128) -> bool {
        self.chains.contains_key(&item)
    }

    /// The item at `index`, which is below [`List::len`].
    pub fn get(&self, index: usize) -> i128 {
        let (mut word, mut left) = (0, index as u32);
        for step in (0..=self.counts.len().ilog2()).rev().map(|bit| 1 << bit) {
            let count = self.counts.get(word + step - 1).copied().unwrap_or(u32::MAX);
            if count <= left {
                (word, left) = (word + step, left - count);
            }
        }
        let bits = (0..left).fold(self.present[word], |bits, _| bits & (bits - 1));
        self.added[word * 64 + bits.trailing_zeros() as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = i128> {
        (0..self.len).map(|index| self.get(index))
    }

    pub(super) fn sum(&self) -> i128 {
        self.sum
    }

    pub(super) fn different(&self) -> usize {
        self.chains.len()
    }

    /// The least and the greatest item.
    pub(super) fn extremes(&self) -> Option<[i128; 2]> {
        let sorted = self.sorted.get_or_init(|| {
            let mut sorted = BTreeMap::new();
            self.iter().for_each(|item| *sorted.entry(item).or_default() += 1);
            sorted
        });
        Some([*sorted.first_key_value()?.0, *sorted.last_key_value()?.0])
    }

    /// Gives the position of the equal item before it, which [`List::undo_add`] needs.
    pub(super) fn add(&mut self, item: i128) -> Option<u32> {
        let position = self.added.len();
        let word = position / 64;
        if word == self.present.len() {
            let covered = (0..(word + 1).trailing_zeros()).map(|bit| self.counts[word - (1 << bit)]);
            self.counts.push(covered.sum());
            self.present.push(0);
        }
        self.added.push(item);
        self.next_equal.push(0);
        self.count(position, 1);
        let chain = self.chains.entry(item).or_insert([position as u32; 2]);
        let previous = std::mem::replace(&mut chain[1], position as u32);
        self.next_equal[previous as usize] = position as u32;
        (previous as usize != position).then_some(previous)
    }

    pub(super) fn undo_add(&mut self, previous: Option<u32>) {
        let position = self.added.len() - 1;
        self.count(position, -1);
        if let Entry::Occupied(mut chain) = self.chains.entry(self.added[position]) {
            match previous {
                Some(previous) => chain.get_mut()[1] = previous,
                None => drop(chain.remove()),
            }
        }
        self.added.pop();
        self.next_equal.pop();
    }

    /// Removes the first that is equal, and gives its position.
    pub(super) fn remove(&mut self, item: i128) -> Option<u32> {
        let Entry::Occupied(mut chain) = self.chains.entry(item) else { return None };
        let [first, last] = *chain.get();
        if first == last {
            chain.remove();
        } else {
            chain.get_mut()[0] = self.next_equal[first as usize];
        }
        self.count(first as usize, -1);
        Some(first)
    }

    pub(super) fn undo_remove(&mut self, position: u32) {
        self.chains.entry(self.added[position as usize]).or_insert([position; 2])[0] = position;
        self.count(position as usize, 1);
    }

    /// Counts the item at this position once more, or once less.
    fn count(&mut self, position: usize, change: i32) {
        let item = self.added[position];
        self.len = self.len.wrapping_add_signed(change as isize);
        self.sum = self.sum.wrapping_add(item.wrapping_mul(change.into()));
        if let Some(sorted) = self.sorted.get_mut() {
            let count = sorted.entry(item).or_default();
            *count = count.wrapping_add_signed(change as isize);
            if *count == 0 {
                sorted.remove(&item);
            }
        }
        let mut word = position / 64;
        self.present[word] ^= 1 << (position % 64);
        while let Some(count) = self.counts.get_mut(word) {
            *count = count.wrapping_add_signed(change);
            word |= word + 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_behaves_as_a_vector_and_every_change_can_be_undone() {
        let (mut list, mut plain) = (List::default(), Vec::new());
        for step in 0..3000u64 {
            let bits = xxhash_rust::xxh3::xxh3_64(&step.to_le_bytes());
            let (item, is_undone) = (i128::from(bits % 12), bits >> 8 & 3 == 0);
            if bits >> 16 & 1 == 0 {
                let previous = list.add(item);
                if is_undone { list.undo_add(previous) } else { plain.push(item) }
            } else {
                let (removed, first) = (list.remove(item), plain.iter().position(|&other| other == item));
                assert_eq!(removed.is_some(), first.is_some());
                match removed.zip(first) {
                    Some((position, _)) if is_undone => list.undo_remove(position),
                    Some((_, first)) => drop(plain.remove(first)),
                    None => {}
                }
            }
            assert_eq!((list.iter().collect::<Vec<_>>(), list.sum()), (plain.clone(), plain.iter().sum()));
            assert_eq!(list.extremes().map(|ends| ends[1]), plain.iter().copied().max());
        }
    }
}
