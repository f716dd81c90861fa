//! The constants in the solutions' own source: moduli, array sizes, infinities and thresholds.

/// A table in the source would drown the constants that matter.
const MOST_CONSTANTS: usize = 64;
/// Smaller numbers are tried often anyway.
const LEAST_CONSTANT: i128 = 4;

#[derive(Default)]
pub struct SourceConstants {
    pub(super) values: Vec<i128>,
}

impl SourceConstants {
    pub fn from_sources(sources: &[&str]) -> Self {
        let mut constants = Vec::new();
        for source in sources {
            let mut own = constants_in(source);
            own.retain(|constant| *constant >= LEAST_CONSTANT && !constants.contains(constant));
            let mut seen = std::collections::BTreeSet::new();
            own.retain(|&constant| seen.insert(constant));
            constants.extend(own.into_iter().take(MOST_CONSTANTS));
        }
        constants.sort_unstable();
        Self { values: constants }
    }
}

/// Each literal, and the value of each run of them such as `10**9 + 7` or `(1LL << 40) - 1`.
fn constants_in(source: &str) -> Vec<i128> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut found = Vec::new();
    let mut running: Option<i128> = None;
    let mut rest = source;
    while let Some(start) = rest.find(is_word) {
        let is_numeral = rest[start..].starts_with(|letter: char| letter.is_ascii_digit());
        let goes_on = |letter: char| is_word(letter) || (is_numeral && matches!(letter, '.' | '\''));
        let word = rest[start..].split(|letter| !goes_on(letter)).next().unwrap_or_default();
        let word = word.split("..").next().unwrap_or_default();
        let value = is_numeral.then(|| literal(word)).flatten();
        let operator: String = rest[..start].chars().filter(|sign| !"() ".contains(*sign)).take(3).collect();
        running = running.zip(value).and_then(|(left, right)| combine(left, &operator, right)).or(value);
        found.extend(value.into_iter().chain(running));
        rest = &rest[start + word.len()..];
    }
    found
}

fn combine(left: i128, operator: &str, right: i128) -> Option<i128> {
    match operator {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "**" => left.checked_pow(right.try_into().ok()?),
        "<<" => left.checked_mul(2i128.checked_pow(right.try_into().ok()?)?),
        _ => None,
    }
}

fn literal(word: &str) -> Option<i128> {
    let word = word.replace(['_', '\''], "").to_ascii_lowercase();
    if let Some(digits) = word.strip_prefix("0x") {
        return i128::from_str_radix(digits.split(|sign: char| !sign.is_ascii_hexdigit()).next()?, 16).ok();
    }
    let number = word.split(|sign: char| !sign.is_ascii_digit() && sign != '.' && sign != 'e').next()?;
    let (mantissa, exponent) = number.split_once('e').unwrap_or((number, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
    let scaled = digits.checked_mul(10i128.checked_pow(exponent.parse().ok()?)?)?;
    Some(scaled / 10i128.checked_pow(fraction.len() as u32)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constants_are_found_however_they_are_spelt() {
        let source =
            "M = 10**9 + 7; x = (1LL << 40) - 1; 0x3f3fu 2.5e3 998'244'353 for i in 0..77_u64 { v123 }";
        let found = SourceConstants::from_sources(&[source]).values;
        for constant in [1_000_000_007, (1 << 40) - 1, 0x3f3f, 2500, 998_244_353, 77] {
            assert!(found.contains(&constant), "{constant} is not in {found:?}");
        }
        assert!(!found.contains(&123));
    }
}
