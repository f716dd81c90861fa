//! Guesses the domain of a column from its tokens.

use std::collections::BTreeSet;

use super::column::TokenColumn;
use super::sample::Token;
use crate::spec::BRACKETS;

/// Orders are guessed only where chance would give them less often than once in 2^this.
const ENOUGH_BITS: f64 = 6.0;

/// Round limits around the numbers, if they are all numbers.
pub fn numbers(column: &TokenColumn) -> Option<String> {
    let numbers: Vec<(i128, u32)> = column.tokens().map(|token| token.number).collect::<Option<_>>()?;
    let decimals = numbers.iter().map(|&(_, decimals)| decimals).max()?;
    let greatest = numbers.iter().map(|&(whole, decimals)| whole.abs() + i128::from(decimals > 0)).max()?;
    let is_binary =
        greatest == 1 && decimals == 0 && numbers.len() > 5 && numbers.iter().any(|&(whole, _)| whole == 0);
    let high = if is_binary { "1".to_owned() } else { round_above(greatest) };
    let low = match numbers.iter().map(|&(whole, _)| whole).min()? {
        _ if column.tokens().any(|token| token.text.starts_with('-')) => format!("-{high}"),
        0 => "0".to_owned(),
        _ => "1".to_owned(),
    };
    Some(if decimals == 0 { format!("{low}..{high}") } else { format!("{low}..{high} decimals {decimals}") })
}

/// The least power of ten, from 10 on, that is not below it.
pub fn round_above(value: i128) -> String {
    let exponent = (value.max(2) - 1).ilog10() + 1;
    if exponent < 4 { 10i128.pow(exponent).to_string() } else { format!("1e{exponent}") }
}

/// A few words that come again and again, or that lead a line as commands do.
pub fn choice(column: &TokenColumn, leads_line: bool) -> Option<String> {
    let words: BTreeSet<&str> = column.tokens().map(|token| token.text).collect();
    let count = column.tokens().count();
    let is_few = if leads_line {
        words.len() <= 6 && (words.len() < count || words.iter().all(|word| word.len() == 1))
    } else {
        words.len() <= 4 && words.len() * 3 <= count
    };
    let is_plain = column.tokens().all(|token| token.is_word() && !token.text.contains('\''));
    (is_few && is_plain).then(|| words.into_iter().map(quoted).collect::<Vec<_>>().join(" | "))
}

/// `length` is the expression that states it, if there is one.
pub fn string(column: &TokenColumn, length: Option<String>) -> String {
    let longest = column.tokens().map(Token::len).max().unwrap_or(1);
    let is_big_number =
        |token: &Token| !token.is_word() && !token.text.starts_with(['0', '-']) && !token.text.contains('.');
    let alphabet = guessed_alphabet(column.tokens().map(|token| token.text));
    if length.is_none() && alphabet == "\"0-9\"" && column.tokens().all(is_big_number) {
        return format!(
            "pattern(\"[1-9][0-9]{{0,{}}}\")",
            10usize.pow((longest.max(2) - 1).ilog10() + 1) - 1
        );
    }
    let is_fixed = column.tokens().all(|token| token.len() == longest)
        && column.tokens().count() >= if longest == 1 { 3 } else { 4 };
    let guessed =
        || if is_fixed { longest.to_string() } else { format!("1..{}", round_above(longest as i128)) };
    format!("string({}, {alphabet})", length.unwrap_or_else(guessed))
}

pub fn prose<'t>(lines: impl Iterator<Item = &'t str> + Clone) -> String {
    let longest = lines.clone().map(|line| line.chars().count()).max().unwrap_or(1);
    format!("string(1..{}, {})", round_above(longest as i128), guessed_alphabet(lines.chain([" "])))
}

/// The characters seen, widened to whole classes unless they look like a few symbols.
pub fn guessed_alphabet<'t>(texts: impl Iterator<Item = &'t str>) -> String {
    let mut count = 0;
    let mut seen: BTreeSet<char> = texts.flat_map(str::chars).inspect(|_| count += 1).collect();
    seen.retain(|character| !character.is_control());
    for pair in BRACKETS {
        if pair.iter().any(|bracket| seen.contains(bracket)) {
            seen.extend(pair);
        }
    }
    let has_symbols = seen.iter().any(char::is_ascii_punctuation);
    let mut classes = String::new();
    for (first, last) in [('a', 'z'), ('A', 'Z'), ('0', '9')] {
        let members = seen.range(first..=last).count();
        let are_symbols = match first {
            '0' => seen.range('2'..='9').next().is_none(),
            _ if seen.contains(&' ') => false,
            'A' => members <= 5 && (has_symbols || count >= 3 * members),
            _ => members <= 3 && has_symbols,
        };
        if members > 0 && !are_symbols {
            seen.retain(|member| !(first..=last).contains(member));
            classes.extend([first, '-', last]);
        }
    }
    // A dash stands for itself only at the end.
    let dash = seen.take(&'-');
    quoted(&classes.chars().chain(seen).chain(dash).collect::<String>())
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// The order that each of the lists has. `is_full` says that they have as many numbers as their range.
pub fn order(lists: &[Vec<i128>], is_full: bool) -> Option<&'static str> {
    let bits = |of_element: fn(f64, f64) -> f64| -> f64 {
        let of_list = |list: &Vec<i128>| {
            (1..=list.len()).map(|nth| of_element(nth as f64, list.len() as f64)).sum::<f64>()
        };
        lists.iter().map(of_list).sum()
    };
    let is_distinct = |list: &Vec<i128>| list.iter().collect::<BTreeSet<_>>().len() == list.len();
    if is_full && lists.iter().all(is_distinct) {
        return (bits(|nth, len| (len / nth).log2()) >= ENOUGH_BITS / 2.0).then_some("distinct");
    }
    // People write 1 2 3 4 as an example of any array.
    let is_counting = |list: &Vec<i128>| list.windows(2).all(|pair| (0..=1).contains(&(pair[1] - pair[0])));
    let is_evident =
        bits(|nth, _| nth.log2()) >= ENOUGH_BITS && !lists.iter().all(is_counting) && lists.len() > 1;
    (is_evident && lists.iter().all(|list| list.is_sorted())).then_some("sorted")
}
