//! What strings have beyond lists of numbers: a choice of letters, and brackets.

use crate::input::rng::Rng;
use crate::spec::BRACKETS;

/// The letters that one input keeps to. Few letters make repeats, and so matches.
pub fn some_letters(alphabet: &[char], rng: &mut Rng) -> Vec<char> {
    let few = rng.pick(&[1, 2, 2, 2, 3, 4]).min(alphabet.len());
    match rng.below(10) {
        0..=2 => alphabet[..few].to_vec(),
        3 => alphabet[alphabet.len() - few..].to_vec(),
        4 => vec![alphabet[0], alphabet[alphabet.len() - 1]],
        5 => (0..few).map(|_| rng.pick(alphabet)).collect(),
        _ => alphabet.to_vec(),
    }
}

/// The pairs of brackets among these letters. Any two letters can stand for one pair.
pub fn brackets_among(alphabet: &[char]) -> Vec<[char; 2]> {
    let found: Vec<[char; 2]> =
        BRACKETS.into_iter().filter(|pair| pair.iter().all(|bracket| alphabet.contains(bracket))).collect();
    match alphabet {
        &[first, second] if found.is_empty() => vec![[first, second]],
        _ => found,
    }
}

/// Rightly nested brackets, half of the time with one small flaw. An odd length always has one.
pub fn nested(length: usize, pairs: &[[char; 2]], others: &[char], rng: &mut Rng) -> Vec<char> {
    let pairs = &pairs[..if rng.percent(70) { pairs.len() } else { rng.few(pairs.len()) }];
    let (eagerness, noise) = (rng.pick(&[0, 30, 50, 50, 70, 100]), rng.pick(&[0, 0, 30]));
    let (mut word, mut open) = (Vec::with_capacity(length), Vec::new());
    while word.len() < length {
        let room = length - word.len() - open.len();
        if !others.is_empty() && (room == 1 || (room > 0 && rng.percent(noise))) {
            word.push(rng.pick(others));
        } else if let Some(closing) = (room < 2 || !rng.percent(eagerness)).then(|| open.pop()).flatten() {
            word.push(closing);
        } else {
            let [opening, closing] = rng.pick(pairs);
            word.push(opening);
            open.extend((room > 1).then_some(closing));
        }
    }
    if length > 1 {
        let at = rng.below(length - 1);
        match rng.below(6) {
            0 | 1 => word.swap(at, at + 1),
            2 => word[at] = rng.pick(pairs)[rng.below(2)],
            _ => {}
        }
    }
    word
}
