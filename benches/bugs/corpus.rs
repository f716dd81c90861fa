//! The programs to try, and the sizes of the smallest counterexamples known.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, fs};

use crate::Result;

pub struct Subject {
    /// `problem/file`
    pub name: String,
    pub problem: PathBuf,
    pub program: PathBuf,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
    Wrong,
    /// The reference, and the programs under `correct/`
    Correct,
}

#[derive(Clone, Copy)]
pub struct Size {
    pub tokens: usize,
    pub bytes: usize,
}

impl Size {
    pub fn of(text: &str) -> Self {
        Self { tokens: text.split_ascii_whitespace().count(), bytes: text.len() }
    }
}

pub fn subjects(corpus: &Path) -> Result<Vec<Subject>> {
    let mut subjects = Vec::new();
    for problem in entries(corpus)?.into_iter().filter(|folder| folder.join("input.spec").is_file()) {
        let wrong = entries(&problem.join("wrong"))?.into_iter().filter(|file| !is_counterexample(file));
        let correct = entries(&problem.join("correct"))?.into_iter().chain([problem.join("reference.cpp")]);
        let programs = wrong.map(|file| (file, Kind::Wrong)).chain(correct.map(|file| (file, Kind::Correct)));
        subjects.extend(programs.map(|(program, kind)| Subject {
            name: format!("{}/{}", name_of(&problem), name_of(&program)),
            problem: problem.clone(),
            program,
            kind,
        }));
    }
    Ok(subjects)
}

impl Subject {
    /// A long one is kept as the Python program that prints it.
    pub fn smallest_known(&self) -> Result<Option<Size>> {
        let text = match ["in", "in.py"].map(|extension| self.program.with_extension(extension)) {
            [plain, _] if plain.exists() => fs::read(plain)?,
            [_, printer] if printer.exists() => Command::new("python3").arg(printer).output()?.stdout,
            _ => return Ok(None),
        };
        Ok(Some(Size::of(&String::from_utf8(text)?)))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} tokens, {} bytes", self.tokens, self.bytes)
    }
}

fn is_counterexample(file: &Path) -> bool {
    name_of(file).split('.').any(|part| part == "in")
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let files = walkdir::WalkDir::new(folder).min_depth(1).max_depth(1).sort_by_file_name().into_iter();
    files.filter(|_| folder.is_dir()).map(|file| Ok(file?.into_path())).collect()
}
