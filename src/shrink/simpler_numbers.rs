//! Smaller numbers that may well behave as a given one does.

use std::ops::RangeInclusive;

/// Arithmetic in contests wraps at these.
const MODULI: [i128; 5] = [998_244_353, 1_000_000_007, 1_000_000_009, 1 << 31, 1 << 32];

/// The nearest to zero first.
pub fn simpler_values(value: i128, allowed: RangeInclusive<i128>) -> Vec<i128> {
    let plainest = 0.clamp(*allowed.start(), *allowed.end());
    let (size, sign) = (value.saturating_abs(), value.signum());
    let mut sizes = vec![size / 2, size - size / 4, size - size / 16];
    if let (Some(digits), Some(bits)) = (size.checked_ilog10(), size.checked_ilog2()) {
        let (round, top) = (10i128.pow(digits), 1 << bits);
        sizes.extend([round - 1, round, size % round, size / 10, size - size % round, top, size - top]);
        sizes.extend((1..digits).step_by(2).map(|places| size / 10i128.pow(digits - places)));
        sizes.extend([size % 10, size % 100, size % 256]);
    }
    let wraps = MODULI.into_iter().filter(|&modulus| modulus < size / 2);
    sizes.extend(wraps.flat_map(|modulus| [size % modulus, size % modulus + modulus]));
    let plain = [0, 1, -1, 2, -2, 3, 4, 5].map(|offset| plainest.saturating_add(offset));
    let mut values: Vec<i128> =
        sizes.into_iter().map(|size| size * sign).chain(plain).chain([size]).collect();
    let key = |value: i128| (value.unsigned_abs(), value < 0);
    values.retain(|&other| allowed.contains(&other) && key(other) < key(value));
    values.sort_unstable_by_key(|&value| key(value));
    values.dedup();
    values
}
