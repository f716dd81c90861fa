//! Commands with `{placeholders}`. They are split into words once and never reach a shell.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fmt;

use serde::Deserialize;
use serde::de::{self, SeqAccess, Visitor};

/// The words of a command, written as a list or as one string with shell-like quoting.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Words(pub Vec<String>);

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(WordsVisitor)
    }
}

struct WordsVisitor;

impl<'de> Visitor<'de> for WordsVisitor {
    type Value = Words;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string of words, or a list of strings")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Words, E> {
        shlex::split(text).map(Words).ok_or_else(|| E::custom("a quote is not closed"))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Words, A::Error> {
        let mut words = Vec::new();
        while let Some(word) = items.next_element()? {
            words.push(word);
        }
        Ok(Words(words))
    }
}

/// The names in braces in `word`. Braces around anything else, as in an awk program, are plain text.
pub fn placeholders(word: &str) -> impl Iterator<Item = &str> {
    word.split('{')
        .skip(1)
        .filter_map(|rest| rest.split_once('}'))
        .map(|(name, _)| name)
        .filter(|name| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_'))
}

/// What each placeholder stands for.
#[derive(Debug, Clone, Default)]
pub struct Placeholders(BTreeMap<&'static str, Vec<OsString>>);

impl Placeholders {
    pub fn with(self, name: &'static str, value: impl AsRef<OsStr>) -> Self {
        self.with_list(name, [value])
    }

    pub fn with_list(mut self, name: &'static str, values: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.0.insert(name, values.into_iter().map(|value| value.as_ref().to_owned()).collect());
        self
    }

    pub fn with_all(mut self, others: &Self) -> Self {
        self.0.extend(others.0.clone());
        self
    }

    /// A placeholder that is a whole word becomes as many words as it has values.
    pub fn expand(&self, words: &[String]) -> Vec<OsString> {
        let mut expanded = Vec::new();
        for word in words {
            let whole = word.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
            match whole.and_then(|name| self.0.get(name)) {
                Some(values) => expanded.extend(values.iter().cloned()),
                None => expanded.push(self.fill(word)),
            }
        }
        expanded
    }

    /// Whether every placeholder in `word` has a value.
    pub fn covers(&self, word: &str) -> bool {
        placeholders(word).all(|name| self.0.contains_key(name))
    }

    pub fn fill(&self, word: &str) -> OsString {
        let mut pieces = word.split('{');
        let mut filled = OsString::from(pieces.next().unwrap_or_default());
        for piece in pieces {
            match piece.split_once('}').and_then(|(name, rest)| Some((self.0.get(name)?, rest))) {
                Some((values, rest)) => {
                    filled.push(values.join(OsStr::new(" ")));
                    filled.push(rest);
                }
                None => filled.push(format!("{{{piece}")),
            }
        }
        filled
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_never_split_or_expanded_again() {
        let values = Placeholders::default().with("source", "a b {flags}.c").with_list("flags", ["-x", "-y"]);
        let words = ["{flags}", "--in={source}", "{ print }"].map(String::from);
        assert_eq!(values.expand(&words), ["-x", "-y", "--in=a b {flags}.c", "{ print }"]);
    }
}
