//! Arithmetic and spelling of the language's numbers.

/// Appends `value` × 10^-`decimals`, with no zeros at the end beyond `least_digits` after the point.
#[inline(always)]
pub fn write_number(value: i128, decimals: u32, least_digits: u32, out: &mut Vec<u8>) {
    match u64::try_from(value.unsigned_abs()) {
        Ok(magnitude) if decimals == 0 => write_integer(value < 0, magnitude, out),
        _ => {
            out.extend((value < 0).then_some(b'-'));
            write_unusual(value.unsigned_abs(), decimals, least_digits, out);
        }
    }
}

fn write_unusual(magnitude: u128, decimals: u32, least_digits: u32, out: &mut Vec<u8>) {
    let (start, decimals) = (out.len(), decimals as usize);
    match u64::try_from(magnitude) {
        Ok(magnitude) => write_integer(false, magnitude, out),
        Err(_) => out.extend_from_slice(magnitude.to_string().as_bytes()),
    }
    while out.len() - start <= decimals {
        out.insert(start, b'0');
    }
    let point = out.len() - decimals;
    let needed = out[point..].iter().rposition(|&digit| digit != b'0').map_or(0, |last| last + 1);
    out.truncate(point + needed.max(least_digits as usize));
    if out.len() > point {
        out.insert(point, b'.');
    }
}

/// It makes room once and writes whole words, since copying a varying number of bytes would be a call.
#[inline(always)]
fn write_integer(is_negative: bool, value: u64, out: &mut Vec<u8>) {
    const GROUP: u64 = 100_000_000;
    const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);
    const ROOM: usize = 32;
    let start = out.len();
    // Signs are often random, and a branch on one would be mispredicted half the time.
    out.extend_from_slice(&[b'-'; ROOM]);
    let (room, mut length) = (&mut out[start..start + ROOM], usize::from(is_negative));
    let mut put = |digits: u64, count: usize| {
        room[length..length + 8].copy_from_slice(&(digits | ZEROS).to_le_bytes());
        length += count;
    };
    let (first, whole_groups) = match value {
        ..GROUP => (value, 0),
        _ if value < GROUP * GROUP => (value / GROUP, 1),
        _ => (value / GROUP / GROUP, 2),
    };
    let digits = eight_digits(first);
    let leading_zeros = (digits | 1 << 56).trailing_zeros() as usize / 8;
    put(digits >> (8 * leading_zeros), 8 - leading_zeros);
    if whole_groups == 2 {
        put(eight_digits(value / GROUP % GROUP), 8);
    }
    if whole_groups > 0 {
        put(eight_digits(value % GROUP), 8);
    }
    out.truncate(start + length);
}

/// The digits of a number below 10^8, one to a byte and the first in the lowest. Each step halves
/// every part of the word at once, and divides by multiplying with a reciprocal.
#[inline]
fn eight_digits(value: u64) -> u64 {
    let fours = (value / 10_000) | ((value % 10_000) << 32);
    let hundreds = ((fours * 10_486) >> 20) & 0x7F_0000_007F;
    let pairs = hundreds | ((fours - 100 * hundreds) << 16);
    let tens = ((pairs * 103) >> 10) & 0xF_000F_000F_000F;
    tens | ((pairs - 10 * tens) << 8)
}

pub fn show_number(value: i128, decimals: u32) -> String {
    let mut text = Vec::new();
    write_number(value, decimals, 0, &mut text);
    String::from_utf8_lossy(&text).into_owned()
}

pub fn gcd(mut left: u128, mut right: u128) -> u128 {
    while right != 0 {
        (left, right) = (right, left % right);
    }
    left
}

/// Miller–Rabin with these bases is exact below 3.3 × 10^24. A `prime` range ends below 2^64.
const WITNESSES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
/// These suffice below 4,759,123,141.
const WITNESSES_FOR_32_BITS: [u64; 3] = [2, 7, 61];

/// False from 2^64 on.
pub fn is_prime(value: i128) -> bool {
    let Ok(value @ 2..) = u64::try_from(value) else { return false };
    if let Some(&factor) = WITNESSES.iter().find(|&&factor| value % factor == 0) {
        return value == factor;
    }
    let witnesses = if value >> 32 == 0 { &WITNESSES_FOR_32_BITS[..] } else { &WITNESSES };
    value < 41 * 41 || witnesses.iter().all(|&base| is_strong_probable_prime(value, base))
}

fn is_strong_probable_prime(value: u64, base: u64) -> bool {
    let multiply = |left: u64, right: u64| match left.checked_mul(right) {
        Some(product) => product % value,
        None => (u128::from(left) * u128::from(right) % u128::from(value)) as u64,
    };
    let twos = (value - 1).trailing_zeros();
    let odd = (value - 1) >> twos;
    let power = (0..=odd.ilog2()).rev().fold(1, |power, bit| {
        let square = multiply(power, power);
        if odd >> bit & 1 == 1 { multiply(square, base) } else { square }
    });
    let squares = std::iter::successors(Some(power), |&power| Some(multiply(power, power)));
    power == 1 || squares.take(twos as usize).any(|square| square == value - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_are_spelt_as_the_standard_library_spells_them() {
        let near_powers = (0..38).flat_map(|power| [-1, 0, 1].map(|step| 10i128.pow(power) + step));
        let every_group_of_four = (0..10_000).map(|group| group * 10_001);
        for value in near_powers.chain(every_group_of_four).chain([u64::MAX.into(), 1 << 64, i128::MAX]) {
            assert_eq!(
                [value, -value].map(|value| show_number(value, 0)),
                [value, -value].map(|value| value.to_string())
            );
        }
    }

    #[test]
    fn decimals_keep_the_zeros_that_are_asked_for_and_no_others() {
        let cases = [
            (0, 0, "0"),
            (0, 2, "0.00"),
            (-5, 0, "-0.005"),
            (1500, 0, "1.5"),
            (1500, 9, "1.500"),
            (20_000, 0, "20"),
        ];
        for (value, least_digits, expected) in cases {
            let mut text = b"0 ".to_vec();
            write_number(value, 3, least_digits, &mut text);
            assert_eq!(text[2..], *expected.as_bytes());
        }
    }
}
