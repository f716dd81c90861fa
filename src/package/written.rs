//! A package that is being written, and what a format must provide to write one.

use std::collections::BTreeMap;
use std::path::Path;

use super::export::{CaseOrigin, Export, ExportedCase};
use super::imported::Omission;
use super::program::Program;
use super::tree::{Tree, stem_and_extension};
use super::{PackageError, archive, folder};
use crate::problem::{ProblemError, Solution, StagedPath};

pub struct ExportFormat {
    /// As `--to` and the JSON have it.
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    /// Follows "written as".
    pub title: &'static str,
    pub help: &'static str,
    pub contents: Contents,
    pub(super) write: fn(&Export, &mut WrittenPackage) -> Result<(), PackageError>,
}

/// What a format holds, which decides what is prepared for it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Contents {
    /// The stored cases alone.
    Cases,
    /// The solutions too, and a generated test set if only samples are stored.
    Problem,
    /// That, and each solution's verdict and time on those cases.
    JudgedProblem,
}

/// A package being written.
#[derive(Default)]
pub struct WrittenPackage {
    pub(super) tree: Tree,
    /// For each of the problem's files that the package holds as it is, its name there.
    pub(super) places: BTreeMap<String, String>,
    /// Files that are new to the problem, and that an import should take like any other.
    pub(super) additions: Vec<String>,
    pub solutions: usize,
    pub omissions: Vec<Omission>,
    /// The words of the other tool's command that tries it, run in the package's folder.
    pub usage: Vec<String>,
}

impl WrittenPackage {
    pub(super) fn add_case(&mut self, case: &ExportedCase, input: String, answer: String) {
        self.tree.insert(&input, case.input.clone());
        self.tree.insert(&answer, case.answer.clone());
        match case.origin {
            CaseOrigin::Generated => return self.additions.extend([input, answer]),
            CaseOrigin::Packed => {}
            // A further copy is for another group.
            CaseOrigin::Stored if self.places.contains_key(&format!("cases/{}", case.name)) => return,
            CaseOrigin::Stored => drop(self.places.insert(format!("cases/{}", case.name), input)),
        }
        self.places.extend(case.answer_name.iter().map(|name| (format!("cases/{name}"), answer.clone())));
    }

    /// Puts the program's files in `folder`.
    pub(super) fn add_program(&mut self, folder: &str, program: &Program) {
        program
            .files
            .iter()
            .for_each(|(name, file)| self.tree.insert(format!("{folder}/{name}"), file.clone()));
    }

    /// As one file where that will do, and else as a folder. Gives its path.
    pub(super) fn add_solution(
        &mut self,
        export: &Export,
        solution: &Solution,
        folder: &str,
        program: &Program,
    ) -> String {
        let own_name = solution.path.file_name().unwrap_or_default().to_string_lossy();
        self.solutions += 1;
        let (stem, extension) = stem_and_extension(program.main());
        // Judges take the name of a Java file for that of its class.
        let keeps_name = extension != "java" || stem == stem_and_extension(&own_name).0;
        let [(_, file)] = &program.files[..] else { return self.add_folder(folder, &own_name, program) };
        let path = self.free_name(folder, program.main());
        if !keeps_name || extension == "java" && !path.ends_with(&format!("/{stem}.java")) {
            return self.add_folder(folder, &own_name, program);
        }
        self.tree.insert(&path, file.clone());
        if let (true, Ok(key)) = (program.is_unchanged, solution.path.strip_prefix(export.solutions_dir())) {
            self.places.insert(format!("solutions/{}", key.display()), path.clone());
        }
        path
    }

    pub(super) fn add_folder(&mut self, folder: &str, name: &str, program: &Program) -> String {
        let path = self.free_name(folder, &name.replace('.', "_"));
        self.add_program(&path, program);
        path
    }

    /// A path in `folder` that nothing has yet, with a name that every judge takes.
    pub(super) fn free_name(&self, folder: &str, name: &str) -> String {
        let name = portable(name);
        let (stem, extension) = stem_and_extension(&name);
        let ending = if extension.is_empty() { String::new() } else { format!(".{extension}") };
        let numbered = (2..).map(|number| format!("{folder}/{stem}_{number}{ending}"));
        let is_free = |path: &String| !self.tree.has(path) && !self.tree.has_folder(path);
        std::iter::once(format!("{folder}/{name}")).chain(numbered).find(is_free).unwrap_or_default()
    }

    pub(super) fn omit(&mut self, what: impl Into<String>, reason: impl Into<String>) {
        self.omissions.push(Omission::new(what, reason));
    }

    /// As a zip archive if the path ends in `.zip`, and else as a folder. It appears whole or not at all.
    pub(super) fn save(&self, path: &Path) -> Result<(), PackageError> {
        let staged = StagedPath::beside(path)?;
        check_destination(path)?;
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
            archive::write(&self.tree, &staged.path()).map_err(ProblemError::io("write", path))?;
        } else {
            folder::write(&self.tree, &staged.path())?;
        }
        Ok(staged.move_into_place()?)
    }
}

/// It must not exist, or be an empty folder.
pub fn check_destination(path: &Path) -> Result<(), PackageError> {
    if path.symlink_metadata().is_err() || path.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
        return Ok(());
    }
    Err(ProblemError::file(
        path,
        "it exists already, and refute does not overwrite it; remove it or choose another --out",
    )
    .into())
}

/// Letters, digits, `_`, `.` and `-`, and neither of the last two first.
pub fn portable(name: &str) -> String {
    let is_allowed =
        |at: usize, letter: char| letter.is_ascii_alphanumeric() || at > 0 && matches!(letter, '.' | '-');
    let letters: Vec<char> = name.chars().collect();
    let tail = &letters[letters.len().saturating_sub(200)..];
    tail.iter().enumerate().map(|(at, &letter)| if is_allowed(at, letter) { letter } else { '_' }).collect()
}
