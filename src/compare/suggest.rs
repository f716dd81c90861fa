//! Which other checker two outputs suggest.

use super::comparison::{Comparison, compare};
use super::tokens::{self, Tolerance};

const TOLERANCES: [(f64, &str); 3] = [(1e-6, "float:1e-6"), (1e-4, "float:1e-4"), (1e-2, "float:1e-2")];

/// Advice on an output that a built-in checker has rejected, if it may be right after all.
pub fn suggest_checker(rule: &Comparison, expected: &[u8], actual: &[u8]) -> Option<String> {
    // It lists and sorts the tokens, which takes many times the room of the text.
    const LARGEST_OUTPUT: usize = 1 << 20;
    if expected.len().max(actual.len()) > LARGEST_OUTPUT {
        return None;
    }
    let passes = |rule: Comparison| compare(&rule, expected, actual).is_ok();
    let (wanted, got) = (tokens(expected), tokens(actual));
    if passes(Comparison::Tokens) {
        return Some("only the spacing differs; if the judge ignores that, add --checker tokens".to_owned());
    }
    if passes(Comparison::Caseless) {
        return Some(
            "only the letter case differs; if the judge ignores that, add --checker caseless".to_owned(),
        );
    }
    let differ_in_reals =
        wanted.iter().zip(&got).all(|(wanted, got)| wanted == got || is_real(wanted) || is_real(got));
    let has_tolerance = matches!(rule, Comparison::Float(_));
    let near = TOLERANCES.iter().find(|(tolerance, _)| {
        differ_in_reals && !has_tolerance && passes(Comparison::Float(Tolerance::either(*tolerance)))
    });
    if let Some((_, flag)) = near {
        return Some(format!(
            "the numbers are close; if the statement allows such an error, add --checker {flag}"
        ));
    }
    let advice =
        "if the problem has several right answers, give a program that judges them with --checker FILE";
    (is_reordered(&wanted, &got) || has_another_witness(expected, actual)).then(|| advice.to_owned())
}

/// Whether an answer has a number with a fraction, which judges seldom compare as text.
pub fn has_real_numbers(answer: &[u8]) -> bool {
    let is_number = |token: &[u8]| str::from_utf8(token).is_ok_and(|token| token.parse::<f64>().is_ok());
    tokens::tokens(answer).any(|token| token.contains(&b'.') && !token.ends_with(b".") && is_number(token))
}

fn tokens(text: &[u8]) -> Vec<&[u8]> {
    tokens::tokens(text).collect()
}

fn is_real(token: &[u8]) -> bool {
    token.iter().any(|byte| b".eE".contains(byte))
}

/// The same tokens in another order, or the same letters of one word.
fn is_reordered(wanted: &[&[u8]], got: &[&[u8]]) -> bool {
    fn sorted<T: Ord + Clone>(items: &[T]) -> Vec<T> {
        let mut items = items.to_vec();
        items.sort_unstable();
        items
    }
    match (wanted, got) {
        ([wanted], [got]) => !wanted.iter().all(u8::is_ascii_digit) && sorted(wanted) == sorted(got),
        _ => sorted(wanted) == sorted(got),
    }
}

/// Both start with the same score or `YES`, and go on to another list of how it is reached.
fn has_another_witness(expected: &[u8], actual: &[u8]) -> bool {
    let [wanted, got] = [expected, actual]
        .map(|text| text.trim_ascii().split(|&byte| byte == b'\n').map(tokens).collect::<Vec<_>>());
    let has_list = |lines: &[Vec<&[u8]>]| lines[1..].iter().any(|line| line.len() > 1);
    wanted[0].len() == 1 && wanted[0] == got[0] && has_list(&wanted) && has_list(&got)
}
