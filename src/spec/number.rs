//! Arithmetic and spelling of the language's numbers.

const DIGIT_PAIRS: [[u8; 2]; 100] = {
    let mut pairs = [[0; 2]; 100];
    let mut value = 0;
    while value < 100 {
        pairs[value] = [b'0' + value as u8 / 10, b'0' + value as u8 % 10];
        value += 1;
    }
    pairs
};

/// Appends `value` × 10^-`decimals`, with no zeros at the end beyond `least_digits` after the point.
#[inline]
pub fn write_number(value: i128, decimals: u32, least_digits: u32, out: &mut Vec<u8>) {
    if value < 0 {
        out.push(b'-');
    }
    let magnitude = value.unsigned_abs();
    if decimals == 0 {
        return write_digits(magnitude, out);
    }
    let unit = 10u128.pow(decimals);
    write_digits(magnitude / unit, out);
    let fraction = format!("{:01$}", magnitude % unit, decimals as usize);
    let shown = fraction.trim_end_matches('0').len().max(least_digits.min(decimals) as usize);
    if shown > 0 {
        out.push(b'.');
        out.extend_from_slice(&fraction.as_bytes()[..shown]);
    }
}

#[inline]
fn write_digits(magnitude: u128, out: &mut Vec<u8>) {
    let Ok(mut rest) = u64::try_from(magnitude) else {
        return out.extend_from_slice(magnitude.to_string().as_bytes());
    };
    let mut digits = [0; 20];
    let mut start = digits.len();
    while rest >= 10 {
        start -= 2;
        digits[start..start + 2].copy_from_slice(&DIGIT_PAIRS[(rest % 100) as usize]);
        rest /= 100;
    }
    if rest > 0 || start == digits.len() {
        start -= 1;
        digits[start] = b'0' + rest as u8;
    }
    out.extend_from_slice(&digits[start..]);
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
