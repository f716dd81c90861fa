//! The nouns of a sentence, in a language whose endings mark them.

use std::ops::Range;

use super::phrases::{Grammar, Phrase};

pub struct Noun {
    pub place: Range<usize>,
    /// Without its ending.
    pub stem: String,
    /// Its ending marks it as what the sentence is about, or as one of a list of those.
    pub is_topic: bool,
}

pub fn nouns(template: &str, grammar: &Grammar) -> Vec<Noun> {
    let words = grammar.regexes(Phrase::Noun).iter().flat_map(|regex| regex.captures_iter(template));
    words
        .filter_map(|word| {
            let (stem, is_topic) = (word.name("x")?.as_str().into(), word.name("y").is_some());
            Some(Noun { place: word.get(0)?.range(), stem, is_topic })
        })
        .collect()
}
