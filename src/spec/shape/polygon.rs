//! Checks that points are the corners of a convex or a simple polygon, counter-clockwise.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use super::order::Clash;
use super::{Flaw, Pair};

/// Up to this, the products of differences fit in 128 bits.
pub const WIDEST_COORDINATE: i128 = 1 << 61;

/// Greater for a turn to the left at `corner`, less for one to the right.
pub fn turn(from: Pair, corner: Pair, to: Pair) -> Ordering {
    ((corner[0] - from[0]) * (to[1] - from[1])).cmp(&((corner[1] - from[1]) * (to[0] - from[0])))
}

fn turn_at(corners: &[Pair], at: usize) -> Ordering {
    turn(corners[(at + corners.len() - 1) % corners.len()], corners[at], corners[(at + 1) % corners.len()])
}

fn corner_flaw(corners: &[Pair]) -> Option<Flaw> {
    if corners.len() < 3 {
        return Some(Flaw::TooFewCorners);
    }
    let far = corners
        .iter()
        .position(|corner| corner.iter().any(|part| part.unsigned_abs() > WIDEST_COORDINATE as u128));
    let straight = || (0..corners.len()).find(|&at| turn_at(corners, at).is_eq());
    far.map(Flaw::FarCorner).or_else(|| straight().map(Flaw::StraightCorner))
}

pub fn convex_flaw(corners: &[Pair]) -> Option<Flaw> {
    corner_flaw(corners).or_else(|| {
        let len = corners.len();
        let mut reflex = (0..len).filter(|&at| turn_at(corners, at).is_lt());
        if let Some(first) = reflex.next() {
            return Some(if reflex.count() + 1 == len { Flaw::Clockwise } else { Flaw::ReflexCorner(first) });
        }
        // A star turns left at every corner too, but it has several leftmost corners.
        let is_leftmost =
            |&at: &usize| corners[at] < corners[(at + 1) % len].min(corners[(at + len - 1) % len]);
        (0..len).filter(is_leftmost).nth(1).and_then(|_| crossing(corners))
    })
}

pub fn simple_flaw(corners: &[Pair]) -> Option<Flaw> {
    corner_flaw(corners).or_else(|| crossing(corners)).or_else(|| {
        let leftmost = (0..corners.len()).min_by_key(|&at| corners[at])?;
        turn_at(corners, leftmost).is_lt().then_some(Flaw::Clockwise)
    })
}

/// A side with its lesser end first. Sides that the sweep line meets, and that do not cross, compare by height.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Side {
    ends: [Pair; 2],
    nth: usize,
}

impl Ord for Side {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.ends[0] < other.ends[0] {
            return other.cmp(self).reverse();
        }
        let [start, end] = self.ends.map(|point| turn(other.ends[0], other.ends[1], point));
        start.then(end).then(self.nth.cmp(&other.nth))
    }
}

impl PartialOrd for Side {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Side {
    fn meets(&self, other: &Self) -> bool {
        let straddles = |side: &Self, line: &Self| {
            let [start, end] = side.ends.map(|point| turn(line.ends[0], line.ends[1], point));
            start != end || start.is_eq()
        };
        self.ends[0] <= other.ends[1]
            && other.ends[0] <= self.ends[1]
            && straddles(self, other)
            && straddles(other, self)
    }
}

/// Shamos and Hoey's sweep: two sides that meet are next to each other on the sweep line before they do.
fn crossing(corners: &[Pair]) -> Option<Flaw> {
    let len = corners.len();
    let side = |nth: usize| {
        let (from, to) = (corners[nth], corners[(nth + 1) % len]);
        Side { ends: [from.min(to), from.max(to)], nth }
    };
    let clash = |one: Option<&Side>, other: Option<&Side>| {
        let (one, other) = one.zip(other)?;
        let are_neighbours = [1, len - 1].contains(&one.nth.abs_diff(other.nth));
        (!are_neighbours && one.meets(other)).then(|| Flaw::Crossing(Clash::between(one.nth, other.nth)))
    };
    let mut order: Vec<usize> = (0..len).collect();
    order.sort_unstable_by_key(|&at| corners[at]);
    if let Some(pair) = order.windows(2).find(|pair| corners[pair[0]] == corners[pair[1]]) {
        return Some(Flaw::Crossing(Clash::between(pair[0], pair[1])));
    }
    let mut open = BTreeSet::new();
    order.into_iter().find_map(|at| {
        let mut sides = [side((at + len - 1) % len), side(at)];
        sides.sort_by_key(|side| side.ends[0] == corners[at]);
        sides.into_iter().find_map(|side| {
            let has_ended = open.remove(&side);
            let (below, above) = (open.range(..side).next_back(), open.range(side..).next());
            if has_ended {
                return clash(below, above);
            }
            let found = clash(below, Some(&side)).or_else(|| clash(Some(&side), above));
            open.insert(side);
            found
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sweep_finds_a_crossing_just_where_trying_every_two_sides_does() {
        let mut simple = 0;
        for seed in 0..60_000u64 {
            let bits = xxhash_rust::xxh3::xxh3_64(&seed.to_le_bytes());
            let len = 3 + seed as usize % 5;
            let corners: Vec<Pair> = (0..len)
                .map(|at| [0, 4].map(|shift| i128::from((bits >> (8 * at + shift) & 15) % 5)))
                .collect();
            if corner_flaw(&corners).is_some() {
                continue;
            }
            let side = |nth: usize| {
                let (from, to) = (corners[nth], corners[(nth + 1) % len]);
                Side { ends: [from.min(to), from.max(to)], nth }
            };
            let crosses = (0..len)
                .any(|one| (one + 2..len - usize::from(one == 0)).any(|other| side(one).meets(&side(other))));
            assert_eq!(crossing(&corners).is_some(), crosses, "{corners:?}");
            simple += usize::from(!crosses && len > 5);
        }
        assert!(simple > 100, "{simple}");
    }
}
