//! A package's statement and attachments, which a harness keeps under `statements/<id>/` and `attachments/<id>/`.

use super::PackageError;
use super::export::Export;
use super::folder::read_file;
use super::imported::Package;
use super::tree::{File, Tree, base_name};
use super::written::WrittenPackage;
use crate::problem::{files_under, is_clutter, relative_to};
use crate::statement::MAX_BYTES;

pub const STATEMENTS: &str = "statements";
pub const ATTACHMENTS: &str = "attachments";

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

impl Package {
    /// Copies what is under `folder` to `area`. Polygon's `.html` and `.pdf` lose their dots, which would hide them.
    pub(super) fn add_documents(&mut self, tree: &Tree, folder: &str, area: &str) {
        for name in tree.below(folder).filter(|name| !is_clutter(base_name(name))) {
            let inside = name[folder.len() + 1..].trim_start_matches('.');
            tree.file(name).into_iter().for_each(|file| self.files.insert(format!("{area}/{inside}"), file));
        }
    }
}

impl Export<'_> {
    /// The problem's files in `area`, by their names there.
    pub(super) fn documents(&self, area: &str) -> Result<Vec<(String, File)>, PackageError> {
        let folder = self.problem.root.join(area).join(&self.problem.id);
        let paths = if folder.is_dir() { files_under(&folder)? } else { Vec::new() };
        paths.iter().map(|path| Ok((relative_to(path, &folder), read_file(path)?))).collect()
    }
}

impl WrittenPackage {
    pub(super) fn add_document(&mut self, area: &str, (name, file): &(String, File), path: String) {
        self.tree.insert(&path, file.clone());
        self.places.insert(format!("{area}/{name}"), path);
    }
}
