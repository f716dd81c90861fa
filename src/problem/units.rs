//! Times, sizes and counts as statements spell them.

use std::time::Duration;

use crate::exec::ByteSize;

const LONGEST_SECONDS: f64 = 366.0 * 24.0 * 3600.0;
const LARGEST_BYTES: f64 = (1u64 << 40) as f64;

/// A bare number is seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let advice = "write a time such as `2s`, `1.5 sec`, `500ms` or `10min`";
    let (number, unit) = split_quantity(text).ok_or_else(|| format!("`{text}` is not a time; {advice}"))?;
    let seconds = match unit.as_str() {
        "ms" | "msec" | "msecs" | "millis" | "millisecond" | "milliseconds" => number / 1000.0,
        "" | "s" | "sec" | "secs" | "second" | "seconds" | "초" | "秒" | "с" | "сек" | "секунда"
        | "секунды" | "секунд" => number,
        "m" | "min" | "mins" | "minute" | "minutes" => number * 60.0,
        "h" | "hr" | "hour" | "hours" => number * 3600.0,
        _ => return Err(format!("`{unit}` is not a unit of time; {advice}")),
    };
    if !(0.001..=LONGEST_SECONDS).contains(&seconds) {
        return Err(format!("`{text}` is out of range: a time is between 1 ms and a year"));
    }
    Ok(Duration::from_micros((seconds * 1e6).round() as u64))
}

/// A bare number is megabytes, and every unit is a power of two, as on judges.
pub fn parse_size(text: &str) -> Result<ByteSize, String> {
    let advice = "write a size such as `256MB`, `64 megabytes` or `1GiB`";
    let (number, unit) = split_quantity(text).ok_or_else(|| format!("`{text}` is not a size; {advice}"))?;
    let shift = match unit.strip_suffix('s').unwrap_or(&unit) {
        "b" | "byte" => 0,
        "k" | "kb" | "kib" | "kbyte" | "kilobyte" | "kibibyte" => 10,
        "m" | "mb" | "mib" | "mbyte" | "megabyte" | "mebibyte" | "мб" | "мегабайт" => 20,
        "g" | "gb" | "gib" | "gbyte" | "gigabyte" | "gibibyte" => 30,
        _ if unit.is_empty() => 20,
        _ => return Err(format!("`{unit}` is not a unit of size; {advice}")),
    };
    let bytes = number * (1u64 << shift) as f64;
    if !(1.0..=LARGEST_BYTES).contains(&bytes) {
        return Err(format!(
            "`{text}` is out of range: a size is between 1 byte and 1 TB, and a bare number is MB"
        ));
    }
    Ok(ByteSize(bytes.round() as u64))
}

/// `5000`, `5,000`, `5e3` or `5*10^3`.
pub fn parse_count(text: &str) -> Result<u64, String> {
    match split_quantity(text) {
        Some((number, unit)) if unit.is_empty() && number.fract() == 0.0 && (0.0..9e15).contains(&number) => {
            Ok(number as u64)
        }
        _ => Err(format!("`{text}` is not a count; write a whole number such as `5000` or `1e6`")),
    }
}

fn split_quantity(text: &str) -> Option<(f64, String)> {
    let text = text.trim().to_lowercase();
    let is_unit = |letter: char| letter.is_alphabetic() || letter == '.';
    let number = text.trim_end_matches(is_unit);
    let unit = text[number.len()..].trim_matches('.').to_owned();
    let number = &in_exponent_form(number.trim());
    // A comma before three digits groups thousands; any other might be a decimal comma, and is refused.
    let groups: Vec<&str> = number.split(['.', 'e']).next()?.split(',').collect();
    let grouped_well =
        groups.len() == 1 || (groups[0] != "0" && groups[1..].iter().all(|group| group.len() == 3));
    let value: f64 = number.replace([',', '_'], "").parse().ok()?;
    (grouped_well && value.is_finite()).then_some((value, unit))
}

/// `2×10^5` as `2e5`.
fn in_exponent_form(number: &str) -> String {
    let Some((factor, exponent)) = number.split_once("10^") else { return number.to_owned() };
    match factor.trim_end().strip_suffix(['*', '×', '·', '⋅']) {
        Some(factor) => format!("{}e{exponent}", factor.trim_end()),
        None if factor.is_empty() => format!("1e{exponent}"),
        None => number.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    #[test]
    fn times_are_read_as_statements_spell_them() {
        for (text, millis) in [
            ("2", 2000),
            ("2 sec", 2000),
            ("1.5s", 1500),
            ("1,000 ms", 1000),
            ("2\u{a0}Seconds", 2000),
            ("1 초", 1000),
        ] {
            assert_eq!(parse_duration(text), Ok(Duration::from_millis(millis)), "{text}");
        }
    }

    #[test]
    fn sizes_are_powers_of_two() {
        for (text, mib) in
            [("256", 256), ("256 megabytes", 256), ("1GiB", 1024), ("65536 KB", 64), ("0.5g", 512)]
        {
            assert_eq!(parse_size(text), Ok(ByteSize(mib << 20)), "{text}");
        }
    }

    #[test]
    fn what_has_no_single_meaning_is_refused() {
        for text in ["", "s", "-1s", "0", "1,5s", "0,500 s", "nan", "inf", "1e400", "2 parsecs", "1 2"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
        assert!(parse_size("268435456").unwrap_err().contains("bare number is MB"));
        assert!(parse_size("2s").is_err());
        assert_eq!(["1e6", "10^6", "1 × 10^6", "1,000,000"].map(parse_count), [const { Ok(1_000_000) }; 4]);
        assert!(parse_count("210^2").is_err());
        assert!(parse_count("1.5").is_err());
    }

    #[test]
    fn any_text_gives_a_value_in_range_or_a_message() {
        let pieces =
            ["0", "1", "999", ".", ",", "e", "-", " ", "s", "ms", "GB", "초", "İ", "_", "\u{a0}", "10^", "×"];
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..20_000 {
            let text: String =
                (0..rng.random_range(0..7)).map(|_| pieces[rng.random_range(0..pieces.len())]).collect();
            assert!(parse_duration(&text).map_or(true, |time| !time.is_zero()), "{text}");
            assert!(parse_size(&text).map_or(true, |size| size.0 > 0), "{text}");
        }
    }
}
