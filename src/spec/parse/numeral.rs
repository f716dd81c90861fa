//! Numbers, with the thousands separators of problem statements.

use super::Parser;
use super::syntax::{Form, Term};
use super::token::{Class, Token};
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
    /// At the end of a field, a literal could follow. For one comma, either guess could be wrong.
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
            let is_one_number = parts[1..].iter().any(|part| part.starts_with('0'))
                || (commas == Commas::Ambiguous && parts.len() > 2);
            if commas == Commas::Thousands || is_one_number {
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
        self.refuse_flattened_power(first)?;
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

    /// Copied from a web page, 2·10⁵ comes out as `2·105`.
    fn refuse_flattened_power(&self, number: Token) -> Result<(), Fault> {
        let sign = self.next.checked_sub(2).map(|at| self.tokens[at]);
        let is_pasted = sign.is_some_and(|sign| sign.class == Class::Mark("*") && !sign.text.is_ascii());
        match number.text.strip_prefix("10") {
            Some(exponent)
                if is_pasted && !exponent.starts_with('0') && matches!(exponent.parse(), Ok(2..=18)) =>
            {
                let advice = format!("write `10^{exponent}`, or multiply with `*` if it is {}", number.text);
                fault(number.span, "this looks like a power of ten that lost its raised digits", advice)
            }
            _ => Ok(()),
        }
    }

    /// Among the tokens from `start` on, where only integers can stand. `100.000` would silently be 100.
    pub(super) fn refuse_grouping_point(&self, start: usize) -> Result<(), Fault> {
        let is_grouped = |token: &&Token| {
            token.class == Class::Number && token.text.len() <= 7 && token.text.ends_with(".000")
        };
        let Some(token) = self.tokens[start..self.next].iter().find(is_grouped) else { return Ok(()) };
        let advice = format!("write `{}`, or add `decimals 3`", token.text.replace('.', "_"));
        fault(token.span, "a point does not separate thousands", advice)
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
