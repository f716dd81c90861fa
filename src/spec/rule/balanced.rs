//! `string(n, "()[]") balanced`: the brackets nest, and other characters are free.

use super::{BRACKETS, StringRule};
use crate::spec::Alphabet;

#[derive(Debug)]
pub struct Balanced;

/// A bracket whose partner is not in the alphabet is an ordinary character.
fn pairs(alphabet: &Alphabet) -> Vec<[char; 2]> {
    BRACKETS.into_iter().filter(|pair| pair.iter().all(|&bracket| alphabet.contains(bracket))).collect()
}

impl StringRule for Balanced {
    fn word(&self) -> &'static str {
        "balanced"
    }

    fn objection(&self, alphabet: &Alphabet) -> Option<&'static str> {
        pairs(alphabet).is_empty().then_some("list both brackets of a pair: (), [], {} or <>")
    }

    fn length_step(&self, alphabet: &Alphabet) -> i128 {
        if alphabet.len() == 2 * pairs(alphabet).len() { 2 } else { 1 }
    }

    fn repair(&self, alphabet: &Alphabet, text: &mut [char]) {
        let pairs = pairs(alphabet);
        let free = alphabet.iter().find(|other| !pairs.as_flattened().contains(other));
        let mut due = Vec::new();
        for (left, character) in (1..=text.len()).rev().zip(text) {
            let room = left - due.len();
            let pair = pairs.iter().find(|pair| pair.contains(character));
            let closes = room == 0 || pair.is_some_and(|pair| pair[1] == *character);
            *character = match (due.pop_if(|_| closes), pair) {
                (Some(closing), _) => closing,
                (None, Some(&[opening, closing])) if room >= 2 => {
                    due.push(closing);
                    opening
                }
                (None, Some(_)) => free.unwrap_or(*character),
                (None, None) => *character,
            };
        }
    }

    fn cpp(&self) -> &'static str {
        r#"[](const Alphabet& alphabet, const Text& text) {
    Text due;
    for (char32_t character : text)
        for (const char32_t* pair : {U"()", U"[]", U"{}", U"<>"}) {
            if (!contains(alphabet, pair[0]) || !contains(alphabet, pair[1])) continue;
            if (character == pair[0]) due += pair[1];
            if (character != pair[1]) continue;
            if (due.empty() || due.back() != character) return false;
            due.pop_back();
        }
    return due.empty();
}"#
    }
}
