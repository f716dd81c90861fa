//! Numbers as a judge wants them spelled.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Misspelling {
    NotANumber,
    Plus,
    LeadingZero,
    NegativeZero,
    TooManyDecimals,
    /// It does not fit in 128 bits.
    Huge,
}

/// The value in units of 10^-`decimals`, and how many digits follow its point.
#[inline]
pub fn parse(token: &[u8], decimals: u32) -> Result<(i128, u8), Misspelling> {
    let (sign, digits) = token.strip_prefix(b"-").map_or((1, token), |digits| (-1, digits));
    if decimals == 0
        && matches!(digits, [b'1'..=b'9', ..] if digits.len() <= 19)
        && digits.iter().all(u8::is_ascii_digit)
    {
        let magnitude = digits.iter().fold(0u64, |value, digit| value * 10 + u64::from(digit - b'0'));
        return Ok((sign * i128::from(magnitude), 0));
    }
    parse_in_full(sign, digits, decimals)
}

fn parse_in_full(sign: i128, digits: &[u8], decimals: u32) -> Result<(i128, u8), Misspelling> {
    let is_digits = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
    let point = digits.iter().position(|&byte| byte == b'.').filter(|_| decimals > 0);
    let (whole, fraction) = point.map_or((digits, &[][..]), |point| (&digits[..point], &digits[point + 1..]));
    match whole {
        [b'+', rest @ ..] if sign > 0 && is_digits(rest) => return Err(Misspelling::Plus),
        _ if !is_digits(whole) || (point.is_some() && !is_digits(fraction)) => {
            return Err(Misspelling::NotANumber);
        }
        [b'0', _, ..] => return Err(Misspelling::LeadingZero),
        _ => {}
    }
    let padding = (decimals as usize).checked_sub(fraction.len()).ok_or(Misspelling::TooManyDecimals)?;
    let mut all_digits = whole.iter().chain(fraction).chain(std::iter::repeat_n(&b'0', padding));
    let value = all_digits
        .try_fold(0i128, |value, digit| value.checked_mul(10)?.checked_add(sign * i128::from(digit - b'0')));
    match value {
        Some(0) if sign < 0 => Err(Misspelling::NegativeZero),
        Some(value) => Ok((value, fraction.len() as u8)),
        None => Err(Misspelling::Huge),
    }
}
