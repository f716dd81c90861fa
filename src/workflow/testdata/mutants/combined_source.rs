//! Writes many mutants into one program, which chooses among them as it starts.
//!
//! The smallest statement around a change is copied into a branch of its own, so one compilation serves
//! dozens of mutants, and a compiler's error points at the copy that causes it.

use std::collections::BTreeMap;
use std::ops::Range;

use super::lexer::Dialect;
use super::mutant::Mutant;

/// The environment variable that holds a mutant's number. With 0 the program is the original.
pub const CHOICE: &str = "REFUTE_MUTANT";

const C_PRELUDE: &str = "#include <stdlib.h>
static int refute_mutant;
__attribute__((constructor(101))) static void refute_choose(void) { refute_mutant = atoi(getenv(\"REFUTE_MUTANT\")); }
";
const RUST_POSTLUDE: &str = "
fn refute_mutant() -> usize {
    static CHOICE: std::sync::OnceLock<usize> = std::sync::OnceLock::new();
    *CHOICE.get_or_init(|| std::env::var(\"REFUTE_MUTANT\").unwrap().parse().unwrap())
}
";
const JAVA_POSTLUDE: &str = "
class RefuteMutant { static final int CHOICE = java.lang.Integer.parseInt(java.lang.System.getenv(\"REFUTE_MUTANT\")); }
";

/// A mutant, and the bytes of the statement that is copied for it.
#[derive(Clone)]
pub struct EmbeddedMutant<'a> {
    pub mutant: &'a Mutant,
    pub statement: Range<usize>,
}

pub struct CombinedSource {
    pub text: String,
    /// For each mutant, where its copy is in `text`. Its number is its place here, from 1.
    copies: Vec<Range<usize>>,
}

impl CombinedSource {
    pub fn new(source: &str, dialect: Dialect, embedded: &[EmbeddedMutant]) -> Self {
        let (choice, prelude, postlude) = match dialect {
            Dialect::Rust => ("crate::refute_mutant()", "", RUST_POSTLUDE),
            Dialect::Java => ("RefuteMutant.CHOICE", "", JAVA_POSTLUDE),
            Dialect::C | Dialect::Python => ("refute_mutant", C_PRELUDE, ""),
        };
        // The precompiled header is used only if it comes first.
        let header = source.find("bits/stdc++.h").and_then(|at| Some(at + source[at..].find('\n')? + 1));
        let first_statement = embedded.iter().map(|entry| entry.statement.start).min().unwrap_or(0);
        let mut at = header.filter(|&at| at <= first_statement).unwrap_or(0);
        let mut combined =
            Self { text: format!("{}{prelude}", &source[..at]), copies: vec![0..0; embedded.len()] };

        // At one place, what ends is closed first, and then the longer statement is opened.
        let mut marks: BTreeMap<(usize, bool, usize), Vec<usize>> = BTreeMap::new();
        for (index, EmbeddedMutant { statement, .. }) in embedded.iter().enumerate() {
            marks.entry((statement.start, true, usize::MAX - statement.end)).or_default().push(index);
            marks.entry((statement.end, false, statement.start)).or_default();
        }
        for ((place, opens, _), here) in marks {
            combined.text.extend([&source[at..place], if opens { "{" } else { "\n}}" }]);
            at = place;
            for index in here {
                let (EmbeddedMutant { mutant, statement }, start) =
                    (&embedded[index], combined.text.len() + 1);
                let copy = mutant.applied(source, statement.clone());
                combined.text += &format!("\nif ({choice} == {}) {{ {copy}\n}} else", index + 1);
                combined.copies[index] = start..combined.text.len();
            }
            combined.text += if opens { "\n{ " } else { "" };
        }
        combined.text.extend([&source[at..], postlude]);
        combined
    }

    /// The mutants whose copies a compiler's errors point at.
    pub fn blamed_by(&self, message: &str, extension: &str) -> Vec<usize> {
        let starts: Vec<usize> = self.text.match_indices('\n').map(|(at, _)| at + 1).collect();
        let is_error = |line: &&str| ["error", "required from", "-->"].iter().any(|word| line.contains(word));
        let blamed = message.lines().filter(is_error).filter_map(|line| {
            let (_, after) = line.split_once(&format!(".{extension}:"))?;
            let number: usize = after.split(':').next()?.parse().ok()?;
            let start = starts.get(number.checked_sub(2)?)?;
            self.copies.iter().position(|copy| copy.contains(start))
        });
        blamed.collect()
    }
}
