//! Numbers, with the thousands separators of problem statements.

use super::Parser;
use super::syntax::{Form, Term};
use super::token::Class;
use crate::spec::error::{Fault, fault};
use crate::spec::limits::MAX_DECIMALS;

/// What the comma in `2,100` can mean at this place. With a group such as `000`, which is no number
/// by itself, it always separates thousands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Commas {
    /// The grammar allows no comma here.
    Thousands,
    /// It is between arguments or literals.
    Separators,
    /// At the end of a field, a literal could follow. Either guess would silently give wrong inputs.
    Ambiguous,
}

impl<'a> Parser<'a> {
    pub(super) fn numeral(&mut self, commas: Commas) -> Result<Term<'a>, Fault> {
        let first = self.advance();
        let mut digits = first.text.replace(['_', '\''], "");
        let groups = if digits.len() <= 3 && is_digits(&digits) { self.thousands() } else { Vec::new() };
        if let Some(&(last, _)) = groups.last() {
            let parts: Vec<&str> =
                [first.text].into_iter().chain(groups.iter().map(|group| group.1)).collect();
            if commas == Commas::Thousands || parts[1..].iter().any(|part| part.starts_with('0')) {
                digits = parts.concat();
                self.next = last + 1;
            } else if commas == Commas::Ambiguous {
                let advice = format!(
                    "write `{}` for one number, or `{}` for several",
                    parts.join("_"),
                    parts.join(", ")
                );
                return fault(first.span.to(self.tokens[last].span), "this can be read in two ways", advice);
            }
        }
        let span = self.since(first.span);
        let next = self.peek();
        if next.class == Class::Word && next.span.start == span.end {
            let advice = format!("write a product with `*`, as in `{}*n` or `2*10^5`", first.text);
            return fault(span.to(next.span), "this is neither a number nor a name", advice);
        }
        match exact_value(&digits) {
            Some((value, decimals)) => Ok(Term { form: Form::Number { value, decimals }, span }),
            None => {
                let advice =
                    format!("numbers are below 2^127, with at most {MAX_DECIMALS} digits after the point");
                fault(span, "this number does not fit", advice)
            }
        }
    }

    /// The groups of three digits that follow, each after just a comma or a space, with their token's index.
    fn thousands(&self) -> Vec<(usize, &'a str)> {
        let mut groups = Vec::new();
        let mut previous = self.next - 1;
        loop {
            let at = previous + if self.tokens[previous + 1].class == Class::Mark(",") { 2 } else { 1 };
            let group = self.tokens[at];
            let is_group = group.text.len() == 3 && is_digits(group.text);
            if !is_group || self.text[self.tokens[previous].span.end..group.span.start].chars().count() != 1 {
                return groups;
            }
            groups.push((at, group.text));
            previous = at;
        }
    }
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A number such as `2.147e9`, as a count of units of 10^-decimals with as few decimals as possible.
fn exact_value(text: &str) -> Option<(i128, u32)> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{whole}{fraction}");
    let significant = digits.trim_end_matches('0');
    if significant.is_empty() {
        return Some((0, 0));
    }
    let value: i128 = significant.parse().ok()?;
    let shift = i64::from(exponent.parse::<i32>().ok()?) + whole.len() as i64 - significant.len() as i64;
    let places = u32::try_from(shift.abs()).ok()?;
    if shift < 0 {
        return (places <= MAX_DECIMALS).then_some((value, places));
    }
    Some((value.checked_mul(10i128.checked_pow(places)?)?, 0))
}
