//! The corners of convex and of simple polygons, counter-clockwise.

use crate::input::rng::Rng;
use crate::spec::{Interval, Pair, gcd, turn};

/// Up to this many corners, the hull of some random points may have enough.
const FEW_CORNERS: usize = 12;
const TRIES: usize = 12;

/// Fewer than `count` only if the box has no room for so many.
pub fn convex(count: usize, ranges: [Interval; 2], rng: &mut Rng) -> Vec<Pair> {
    let tries = if count <= FEW_CORNERS && rng.percent(70) { TRIES } else { 0 };
    let hulls = (0..tries)
        .map(|nth| hull((0..count * (1 + nth)).map(|_| ranges.map(|range| rng.within(range))).collect()));
    let mut corners = { hulls }
        .find(|corners| corners.len() >= count)
        .unwrap_or_else(|| lattice(count * rng.few(4), ranges, rng));
    // Any of the corners of a convex polygon make another.
    let (mut wanted, mut left) = (count, corners.len() + 1);
    corners.retain(|_| {
        left -= 1;
        let is_kept = rng.below(left) < wanted;
        wanted -= usize::from(is_kept);
        is_kept
    });
    rotated(corners, rng)
}

/// Two chains of random points, below and above the line from the leftmost to the rightmost.
pub fn simple(count: usize, ranges: [Interval; 2], rng: &mut Rng) -> Vec<Pair> {
    let mut corners = Vec::new();
    for _ in 0..if count >= 3 && rng.percent(85) { 4 * TRIES } else { 0 } {
        corners.resize_with(count, || ranges.map(|range| rng.within(range)));
        corners.sort_unstable();
        corners.dedup();
        let (first, last) = (corners[0], corners[corners.len() - 1]);
        let side = |wanted| corners.iter().copied().filter(move |&point| turn(first, last, point) == wanted);
        let chains = [first]
            .into_iter()
            .chain(side(std::cmp::Ordering::Less))
            .chain([last])
            .chain(side(std::cmp::Ordering::Greater).rev());
        let outline: Vec<Pair> = chains.collect();
        let around = |at: usize| outline[at % outline.len()];
        corners = (1..=outline.len())
            .filter(|&at| turn(around(at - 1), around(at), around(at + 1)).is_ne())
            .map(around)
            .collect();
        if corners.len() == count {
            return rotated(corners, rng);
        }
    }
    convex(count, ranges, rng)
}

fn rotated(mut corners: Vec<Pair>, rng: &mut Rng) -> Vec<Pair> {
    let start = rng.below(corners.len());
    corners.rotate_left(start);
    corners
}

/// Andrew's monotone chain.
fn hull(mut points: Vec<Pair>) -> Vec<Pair> {
    points.sort_unstable();
    points.dedup();
    let mut corners = Vec::new();
    for _ in 0..2 {
        let start = corners.len();
        for &point in &points {
            while matches!(corners[start..], [.., from, corner] if turn(from, corner, point).is_le()) {
                corners.pop();
            }
            corners.push(point);
        }
        corners.pop();
        points.reverse();
    }
    corners
}

/// Sides in all different directions, the shortest first, make the most corners.
fn lattice(count: usize, [across, up]: [Interval; 2], rng: &mut Rng) -> Vec<Pair> {
    let width = across.width().min(up.width()) as i128;
    let (mut sides, mut length): (Vec<Pair>, i128) = (vec![[1, 0]], 1);
    let directions = (2..).flat_map(|sum: i128| (1..sum).map(move |rise| [sum - rise, rise]));
    for side in directions.filter(|side| gcd(side[0] as u128, side[1] as u128) == 1) {
        if 4 * sides.len() >= count || length + side[0] + side[1] > width {
            break;
        }
        length += side[0] + side[1];
        sides.push(side);
    }
    sides.sort_by(|left, right| (left[1] * right[0]).cmp(&(right[1] * left[0])));
    let is_stretched = rng.percent(60);
    let [wide, tall] =
        [across, up].map(|range| if is_stretched { (range.width() as i128 / length).max(1) } else { 1 });
    let is_high = rng.percent(50);
    let start = |range: Interval, scale: i128| {
        if is_high { (range.high - length * scale).max(range.low) } else { range.low }
    };
    let turned = (0..4_usize)
        .flat_map(|quarter| sides.iter().map(move |&[x, y]| [[x, y], [-y, x], [-x, -y], [y, -x]][quarter]));
    let mut corner =
        [start(across, wide) + sides.iter().map(|side| side[1]).sum::<i128>() * wide, start(up, tall)];
    let next = |side: Pair| {
        corner = [corner[0] + side[0] * wide, corner[1] + side[1] * tall];
        corner
    };
    turned.map(next).collect()
}
