//! An input on which a solution fails or has undefined behaviour, with all that explains it.

use serde::{Deserialize, Serialize};

use crate::exec::Side;
use crate::input::Figure;
use crate::problem::Verdict;

/// Reports show a text whole only within these bounds.
pub const SHOWN_LINES: usize = 12;
pub const SHOWN_COLUMNS: usize = 80;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Counterexample {
    pub input: String,
    pub expected: Option<String>,
    pub actual: String,
    /// The stored case, if it is one.
    pub case: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// Those that the input lies in.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub subtasks: Vec<String>,
    pub verdict: Verdict,
    /// The checker's words, the signal, or the limit.
    pub message: Option<String>,
    /// Byte offsets of the first difference in `expected` and in `actual`.
    pub difference: Option<(usize, usize)>,
    pub stderr: String,
    /// What the sanitizers saw.
    pub finding: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub compiler_warnings: Vec<String>,
    /// What to try if the output may be right after all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    pub non_deterministic: bool,
    /// The search went on past it, so any other failure gives the verdict.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub searched_past: bool,
    /// Whether the clock had a say in how far it was shrunk.
    #[serde(skip)]
    pub is_shaped_by_timing: bool,
    /// Which generated case failed first, from 1.
    pub number: Option<u64>,
    pub tokens: usize,
    /// The size, in tokens, of the input that it was shrunk from.
    pub shrunk_from: Option<usize>,
    /// The case as it was generated, where nothing could tell whether the shrunk one is valid.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unshrunk: Option<Unshrunk>,
    pub notes: Vec<String>,
    /// What the description does not hold of the statement, so that this input may be an illegal one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unread: Vec<String>,
    /// `expected` comes from no reference, and may be wrong too.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_answer_implied: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dialogue: Vec<DialogueTurn>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub figure: Option<Figure>,
    /// A folder with the whole input and outputs, when they are too long to show.
    pub files: Option<String>,
    /// Where it was stored as a regression case.
    pub saved: Option<String>,
    /// The command that repeats it, quoted for a shell.
    pub again: String,
    /// A file with the input alone.
    pub input_file: Option<String>,
    /// The command that opens a debug build on that file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub debug: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unshrunk {
    pub input: String,
    pub expected: Option<String>,
}

/// What a checked build found on an input on which the output was right.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct UndefinedBehaviour {
    pub finding: String,
    pub input: String,
    pub compiler_warnings: Vec<String>,
    pub input_file: Option<String>,
    /// The command that repeats it, and the one that opens it in a debugger.
    pub again: String,
    pub debug: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DialogueTurn {
    /// `solution` or `interactor`.
    pub from: String,
    pub text: String,
}

impl Counterexample {
    /// The input and its answer. Without a validator, only the input as it was generated is known to be valid.
    pub fn valid_case(&self) -> (&str, Option<&str>) {
        match &self.unshrunk {
            Some(original) => (&original.input, original.expected.as_deref()),
            None => (&self.input, self.expected.as_deref().filter(|_| !self.is_answer_implied)),
        }
    }
}

impl DialogueTurn {
    pub fn of((side, bytes): &(Side, Vec<u8>)) -> Self {
        let from = if *side == Side::Solution { "solution" } else { "interactor" };
        Self { from: from.to_owned(), text: lossy(bytes) }
    }

    /// How many lines are left out, and the end of the dialogue, where it went wrong.
    pub fn last_lines(dialogue: &[Self]) -> (usize, Vec<String>) {
        let lines = || dialogue.iter().flat_map(|said| said.text.lines().map(|line| (&said.from, line)));
        let hidden = lines().count().saturating_sub(SHOWN_LINES);
        (hidden, lines().skip(hidden).map(|(from, line)| format!("{from:10} {line:.400}")).collect())
    }
}

/// As results hold text: invalid UTF-8 becomes U+FFFD.
pub fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
