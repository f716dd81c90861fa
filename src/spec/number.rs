//! Arithmetic and spelling of the language's numbers.

/// Appends `value` × 10^-`decimals`, with no zeros at the end beyond `least_digits` after the point.
#[inline]
pub fn write_number(value: i128, decimals: u32, least_digits: u32, out: &mut Vec<u8>) {
    match i64::try_from(value) {
        Ok(value) if decimals == 0 => out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes()),
        _ => write_wide_or_decimal(value, decimals as usize, least_digits as usize, out),
    }
}

fn write_wide_or_decimal(value: i128, decimals: usize, least_digits: usize, out: &mut Vec<u8>) {
    out.extend((value < 0).then_some(b'-'));
    let start = out.len();
    out.extend_from_slice(itoa::Buffer::new().format(value.unsigned_abs()).as_bytes());
    while out.len() - start <= decimals {
        out.insert(start, b'0');
    }
    let point = out.len() - decimals;
    let needed = out[point..].iter().rposition(|&digit| digit != b'0').map_or(0, |last| last + 1);
    out.truncate(point + needed.max(least_digits));
    if out.len() > point {
        out.insert(point, b'.');
    }
}

pub fn show_number(value: i128, decimals: u32) -> String {
    let mut text = Vec::new();
    write_number(value, decimals, 0, &mut text);
    String::from_utf8_lossy(&text).into_owned()
}

/// Narrower numbers sort about twice as fast.
pub fn sort_numbers(numbers: &mut [i128]) {
    if numbers.len() < 256 || numbers.iter().any(|&number| i64::try_from(number).is_err()) {
        return numbers.sort_unstable();
    }
    let mut narrow: Vec<i64> = numbers.iter().map(|&number| number as i64).collect();
    narrow.sort_unstable();
    numbers.iter_mut().zip(narrow).for_each(|(number, sorted)| *number = sorted.into());
}

pub fn gcd(mut left: u128, mut right: u128) -> u128 {
    while right != 0 {
        (left, right) = (right, left % right);
    }
    left
}

/// False from 2^64 on.
pub fn is_prime(value: i128) -> bool {
    u64::try_from(value).is_ok_and(|value| machine_prime::is_prime(value))
}

#[cfg(test)]
mod tests {
    use super::*;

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
