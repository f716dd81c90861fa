//! The phrases of each human language, from its file, and finding them in a sentence.
//!
//! A phrase is a list of regular expressions over a sentence's template. `{v}` is a name, `{e}` any value,
//! `{c}` quoted text and `{r}` a comparison; `{x}` and `{y}` are values that the phrase takes as its arguments.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use regex_lite::Regex;
use serde::Deserialize;

/// Where a template's characters for each kind of part start, in the private use area.
pub const NAME: u32 = 0xe000;
pub const VALUE: u32 = 0xe400;
pub const CHAIN: u32 = 0xe800;
pub const CODE: u32 = 0xec00;
pub const MOST_PARTS: u32 = 0x400;
const LONGEST_RESPELLED_LIST: usize = 12;

/// They are looked for in this order, and each takes its words from those after it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phrase {
    // What a whole line or section is.
    StoryHeading,
    InputHeading,
    OutputHeading,
    ConstraintsHeading,
    InteractionHeading,
    ExamplesHeading,
    SampleInputHeading,
    SampleOutputHeading,
    SubtasksHeading,
    OtherHeading,
    TimeLimit,
    MemoryLimit,
    Tolerance,
    AnyCase,
    AnyAnswer,
    Interactive,
    /// A word that marks a limit, so that a sentence with it has to be understood.
    Warning,
    /// It makes the comparisons of a sentence hold only sometimes.
    Conditional,
    Guarantee,
    /// It says what may occur, and so rules nothing out.
    Permission,
    /// It says what a text is made of.
    Consists,
    /// Something is there just once.
    JustOne,
    Directed,
    Undirected,
    /// A word with its stem `x`, and the ending `y` of a topic.
    Noun,
    /// What stands between the entries of a list.
    ListLink,
    /// Values that are the numbers of things that an earlier value counts.
    Numbered,
    /// A noun that fits any value, and so picks none.
    AnyValue,
    /// It speaks of how many digits a number has.
    DigitCount,
    /// What an edge has beside its ends.
    Weight,
    /// The characters of a line have no spaces between them.
    Unspaced,
    Grid,
    /// It tells of the line that ends the input.
    LastLine,
    /// What follows it in a sentence says what the values stand for.
    Explanation,
    // Sentences about the input.
    Harmless,
    /// The rest of the sentence is about the queries whose first token is `x`.
    QueryKind,
    /// A limit after it is one on the output.
    Answer,
    AllValues,
    OverTests,
    Tests,
    EachTest,
    /// `x` lines, or the lines from `x` to `y`.
    Rows,
    /// One of some rows.
    Row,
    Line,
    /// Some query has the first token `x`.
    KindOccurs,
    Ordinal,
    Implies,
    Either,
    Degree,
    OccursAtLeast,
    Occurs,
    NoLeadingZero,
    Permutation,
    Tree,
    Simple,
    NoLoops,
    NoRepeatedEdges,
    Connected,
    Acyclic,
    Convex,
    Balanced,
    SameLength,
    Places,
    /// Of a number or a text.
    MostDigits,
    Between,
    AtMost,
    AtLeast,
    Below,
    Above,
    Unequal,
    Equal,
    OfLength,
    NotMultiple,
    Multiple,
    Coprime,
    /// `x` values.
    Count,
    Options,
    /// Two values of one line differ.
    Apart,
    Distinct,
    Increasing,
    Sorted,
    Decreasing,
    Falling,
    Even,
    Odd,
    Prime,
    NonNegative,
    Positive,
    Real,
    Lowercase,
    Uppercase,
    Letters,
    Binary,
    Digits,
    Separated,
    Spaces,
    Total,
    Absolute,
    Length,
    String,
    Pairs,
    /// It makes the name before it the owner of a value, as in "the size of array A".
    Owner,
    /// It makes the name before it the subject of all that follows.
    Topic,
    /// It makes the name before it a value of the input, even if that is `i`.
    GivenName,
    Gives,
    Filler,
}

impl Phrase {
    pub fn is_limit(self) -> bool {
        (Self::Between..=Self::Above).contains(&self)
    }
}

#[derive(Debug, Clone)]
pub struct Found {
    pub phrase: Phrase,
    pub place: Range<usize>,
    /// `x` and `y`.
    pub arguments: [Option<Range<usize>>; 2],
}

#[derive(Deserialize)]
pub struct Grammar {
    pub has_latin_prose: bool,
    pub has_spaces: bool,
    #[serde(default)]
    pub numbers: BTreeMap<String, i64>,
    /// Words that multiply the number before them.
    #[serde(default)]
    pub scales: BTreeMap<String, i64>,
    /// Patterns in the text as written, and the formula or the spelling that each stands for.
    #[serde(default)]
    respellings: Vec<Respelling>,
    /// Parts of patterns, by the name in braces that stands for each.
    #[serde(default)]
    words: BTreeMap<String, String>,
    phrases: BTreeMap<Phrase, Patterns>,
}

#[derive(Deserialize)]
struct Respelling {
    from: String,
    to: String,
    #[serde(skip)]
    compiled: OnceLock<Regex>,
}

#[derive(Deserialize)]
#[serde(transparent)]
struct Patterns {
    written: Vec<String>,
    #[serde(skip)]
    compiled: OnceLock<Vec<Regex>>,
}

pub static GRAMMARS: LazyLock<[Grammar; 3]> = LazyLock::new(|| {
    [include_str!("english.toml"), include_str!("japanese.toml"), include_str!("korean.toml")]
        .map(|text| toml::from_str(text).expect("a test reads each file"))
});

impl Grammar {
    /// That of the script that most of the text is in.
    pub fn of(text: &str) -> &'static Self {
        let count = |range: std::ops::RangeInclusive<char>| {
            text.chars().filter(|character| range.contains(character)).count()
        };
        let counts = [
            text.split(' ')
                .filter(|word| word.len() > 2 && word.chars().all(|it| it.is_ascii_lowercase()))
                .count(),
            count('ぁ'..='ヿ'),
            count('가'..='힣'),
        ];
        &GRAMMARS[(0..3).rev().max_by_key(|&nth| counts[nth]).unwrap_or(0)]
    }

    pub fn regexes(&self, phrase: Phrase) -> &[Regex] {
        let Some(Patterns { written, compiled }) = self.phrases.get(&phrase) else { return &[] };
        let class = |first: u32, kinds: u32| {
            format!("[\\x{{{first:x}}}-\\x{{{:x}}}]", first + kinds * MOST_PARTS - 1)
        };
        let expanded = |pattern: &String| {
            let own = self
                .words
                .iter()
                .chain(&self.words)
                .map(|(name, words)| (name.as_str(), format!("(?:{words})")));
            let parts = [
                ("x", "(?<x>{e})".into()),
                ("y", "(?<y>{e})".into()),
                ("e", class(NAME, 2)),
                ("v", class(NAME, 1)),
                ("k", class(VALUE, 1)),
                ("r", class(CHAIN, 1)),
                ("c", class(CODE, 1)),
            ];
            own.chain(parts).fold(pattern.clone(), |pattern, (name, meaning)| {
                pattern.replace(&format!("{{{name}}}"), &meaning)
            })
        };
        compiled.get_or_init(|| {
            written
                .iter()
                .map(|pattern| Regex::new(&expanded(pattern)).expect("a test compiles each phrase"))
                .collect()
        })
    }

    pub fn respelled(&self, line: &str) -> String {
        self.respellings.iter().fold(line.into(), |line, Respelling { from, to, compiled }| {
            let regex = compiled.get_or_init(|| Regex::new(from).expect("a test compiles each pattern"));
            // Each pass may reach one entry further into a list.
            (0..LONGEST_RESPELLED_LIST)
                .try_fold(line, |line, _| match regex.replace_all(&line, to) {
                    Cow::Owned(changed) => Ok(changed),
                    Cow::Borrowed(_) => Err(line),
                })
                .unwrap_or_else(|line| line)
        })
    }

    pub fn matches(&self, phrase: Phrase, text: &str) -> bool {
        self.regexes(phrase).iter().any(|regex| regex.is_match(text))
    }

    /// Those that are wanted, in the order of the text, and the words that none took.
    pub fn phrases_in(&self, template: &str, is_wanted: impl Fn(Phrase) -> bool) -> (Vec<Found>, String) {
        let (mut all, mut text) = (Vec::<Found>::new(), template.to_owned());
        for &phrase in self.phrases.keys().filter(|&&phrase| phrase >= Phrase::Harmless && is_wanted(phrase))
        {
            for regex in self.regexes(phrase) {
                let start = all.len();
                all.extend(regex.captures_iter(&text).filter_map(|captures| {
                    let arguments =
                        ["x", "y"].map(|name| captures.name(name).map(|argument| argument.range()));
                    Some(Found { phrase, place: captures.name("it").or(captures.get(0))?.range(), arguments })
                }));
                all[start..].iter().for_each(|found| {
                    text.replace_range(found.place.clone(), &"\u{1}".repeat(found.place.len()))
                });
            }
        }
        all.sort_by_key(|found| found.place.start);
        (all, text)
    }

    #[cfg(test)]
    pub fn compile_all(&self) -> usize {
        self.respelled("");
        self.phrases.keys().map(|&phrase| self.regexes(phrase).len()).sum()
    }
}
