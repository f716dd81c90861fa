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
pub struct Guest<'a> {
    pub mutant: &'a Mutant,
    pub host: Range<usize>,
}

pub struct Schema {
    pub text: String,
    /// For each guest, where its copy is in `text`. Its number is its place here, from 1.
    copies: Vec<Range<usize>>,
}

impl Schema {
    pub fn new(source: &str, dialect: Dialect, guests: &[Guest]) -> Self {
        let (choice, prelude, postlude) = match dialect {
            Dialect::Rust => ("crate::refute_mutant()", "", RUST_POSTLUDE),
            Dialect::Java => ("RefuteMutant.CHOICE", "", JAVA_POSTLUDE),
            Dialect::C | Dialect::Python => ("refute_mutant", C_PRELUDE, ""),
        };
        // The precompiled header is used only if it comes first.
        let header = source.find("bits/stdc++.h").and_then(|at| Some(at + source[at..].find('\n')? + 1));
        let first_host = guests.iter().map(|guest| guest.host.start).min().unwrap_or(0);
        let mut at = header.filter(|&at| at <= first_host).unwrap_or(0);
        let mut schema =
            Self { text: format!("{}{prelude}", &source[..at]), copies: vec![0..0; guests.len()] };

        // At one place, what ends is closed first, and then the longer statement is opened.
        let mut marks: BTreeMap<(usize, bool, usize), Vec<usize>> = BTreeMap::new();
        for (index, Guest { host, .. }) in guests.iter().enumerate() {
            marks.entry((host.start, true, usize::MAX - host.end)).or_default().push(index);
            marks.entry((host.end, false, host.start)).or_default();
        }
        for ((place, opens, _), here) in marks {
            schema.text.extend([&source[at..place], if opens { "{" } else { "\n}}" }]);
            at = place;
            for index in here {
                let (Guest { mutant, host }, start) = (&guests[index], schema.text.len() + 1);
                let copy = mutant.applied(source, host.clone());
                schema.text += &format!("\nif ({choice} == {}) {{ {copy}\n}} else", index + 1);
                schema.copies[index] = start..schema.text.len();
            }
            schema.text += if opens { "\n{ " } else { "" };
        }
        schema.text.extend([&source[at..], postlude]);
        schema
    }

    /// The guests whose copies a compiler's errors point at.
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
