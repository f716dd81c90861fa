//! Finds the text of a package's statement.

use super::tree::Tree;
use crate::statement::MAX_BYTES;

/// In the order of preference: ICPC, Polygon, Library Checker and testcase.ac.
const WHOLE: [&str; 10] = [
    "problem_statement/problem.en.tex",
    "problem_statement/problem.en.md",
    "problem_statement/problem.tex",
    "statement/problem.en.tex",
    "statement/problem.en.md",
    "statements/english/problem.tex",
    "statements/.html/english/problem.html",
    "task.md",
    "statement.md",
    "problem.md",
];

pub fn statement_text(tree: &Tree) -> Option<String> {
    WHOLE.iter().find_map(|name| tree.file(name).filter(|file| file.size <= MAX_BYTES as u64)?.text().ok())
}
