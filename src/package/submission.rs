//! A solution as a package has it.

use std::collections::BTreeMap;

use super::tree::{File, Tree, base_name, joined, stem_and_extension};
use crate::problem::{Expectation, ExpectedScore};
use crate::toolchain::is_executable;

/// The languages that make the best reference: fast, and likely to be installed.
const REFERENCE_EXTENSIONS: [&str; 8] = ["cpp", "cc", "cxx", "c", "rs", "java", "py", "js"];

#[derive(Clone, Default)]
pub struct Submission {
    /// Of the file, or of the folder.
    pub name: String,
    /// Its path in the package.
    pub origin: String,
    /// Each name starts with `name`.
    pub files: Vec<(String, File)>,
    pub expectation: Expectation,
    pub group_expectations: BTreeMap<String, Expectation>,
    pub language: Option<&'static str>,
    /// Its judges run Python with PyPy.
    pub is_meant_for_pypy: bool,
    pub entrypoint: Option<String>,
    pub score: Option<ExpectedScore>,
    /// The package says that its answers come from this one.
    pub is_main: bool,
}

impl Submission {
    pub fn new(tree: &Tree, path: &str, expectation: Expectation) -> Self {
        Self {
            name: base_name(path).to_owned(),
            origin: path.to_owned(),
            files: tree.program(path),
            expectation,
            ..Self::default()
        }
    }

    /// Makes it a folder that also holds `files`.
    pub fn add_files(&mut self, files: Vec<(String, File)>) {
        if let [(only, _)] = &mut self.files[..]
            && *only == self.name
        {
            self.name = only.replace('.', "_");
            *only = joined(&self.name, only);
        }
        self.files.extend(files.into_iter().map(|(name, file)| (joined(&self.name, &name), file)));
    }

    pub fn is_compiled(&self) -> bool {
        self.files.iter().all(|(_, file)| is_executable(&file.start())) && !self.files.is_empty()
    }

    /// Lower is better, and `None` will not do.
    pub fn rank_as_reference(&self) -> Option<(bool, bool, usize)> {
        let place = |(name, _): &(String, File)| {
            REFERENCE_EXTENSIONS
                .iter()
                .position(|known| stem_and_extension(name).1.eq_ignore_ascii_case(known))
        };
        let language = self.files.iter().filter_map(place).min().or(self.is_main.then_some(usize::MAX))?;
        let passes =
            self.expectation.must_pass() && self.group_expectations.values().all(Expectation::must_pass);
        passes.then_some((!self.is_main, self.language.is_some(), language))
    }
}
