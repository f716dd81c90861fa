//! Finds the file that starts the program in a folder of sources.

use std::path::{Path, PathBuf};

use super::error::BuildError;
use super::imports::after_word;
use super::settings::Family;
use super::sources::read_source;

struct Candidate<'a> {
    path: &'a Path,
    family: Family,
    text: String,
}

impl<'a> Candidate<'a> {
    fn read_all(files: impl Iterator<Item = (&'a PathBuf, Family)>) -> Result<Vec<Self>, BuildError> {
        let read = |(path, family): (&'a PathBuf, Family)| {
            Ok(Self { path, family, text: encoding_rs::UTF_8.decode(&read_source(path)?).0.into_owned() })
        };
        files.map(read).collect()
    }

    fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn depth(&self) -> usize {
        self.path.components().count()
    }

    /// Whether another of `all` includes it, imports it or uses its class.
    fn is_used_by(&self, all: &[Self]) -> bool {
        let (name, stem) = (self.path.file_name().unwrap_or_default().display(), self.stem());
        let is_in = |text: &str| match self.family {
            Family::C => text.contains(&format!("\"{name}\"")) || text.contains(&format!("/{name}\"")),
            Family::Java | Family::Kotlin => after_word(text, &stem).next().is_some(),
            _ => text.lines().any(|line| {
                ["import", "from", "mod", "require"]
                    .iter()
                    .any(|word| after_word(line, word).next().is_some())
                    && after_word(line, &stem).next().is_some()
            }),
        };
        all.iter().any(|other| other.family == self.family && other.text != self.text && is_in(&other.text))
    }

    fn has_main_function(&self) -> bool {
        after_word(&self.text, "main").any(|rest| rest.starts_with('(')) || self.text.contains("__main__")
    }

    /// A script in another language than the main file's must also read input, as build scripts do not.
    fn could_start(&self, main: &Self) -> bool {
        let stem = self.stem();
        let is_auxiliary =
            stem.starts_with("test_") || ["__init__", "setup", "conftest"].contains(&stem.as_str());
        let reads_input = ["input(", "stdin", "open(0", "Sync(0"].iter().any(|word| self.text.contains(word));
        match self.family {
            _ if is_auxiliary || self.text.trim().is_empty() => false,
            Family::Python | Family::JavaScript => self.family == main.family || reads_input,
            Family::Other => self.has_main_function() || reads_input,
            _ => self.has_main_function(),
        }
    }
}

pub fn is_named_main(path: &Path) -> bool {
    path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main") || stem == "__main__")
}

/// Puts the file that starts the program first. A C file that another includes is no unit of its own.
pub fn main_first(
    folder: &Path,
    family: Family,
    units: Vec<PathBuf>,
    mut extras: Vec<PathBuf>,
) -> Result<(Vec<PathBuf>, Vec<PathBuf>), BuildError> {
    let all = Candidate::read_all(units.iter().map(|unit| (unit, family)))?;
    let (included, mut ranked): (Vec<_>, Vec<_>) =
        all.iter().partition(|file| family == Family::C && file.is_used_by(&all));
    if ranked.is_empty() {
        return Err(BuildError::unbuildable(folder, "each of its sources is included by another"));
    }
    ranked.sort_by_cached_key(|file| {
        let by_name = (!is_named_main(file.path), !file.could_start(file));
        (file.depth(), by_name, file.is_used_by(&all), !file.has_main_function(), file.path)
    });
    extras.extend(included.iter().map(|file| file.path.to_owned()));
    Ok((ranked.iter().map(|file| file.path.to_owned()).collect(), extras))
}

/// Fails if the first of `files` is no more likely to be the program than another.
pub fn refuse_several_programs<'a>(
    folder: &Path,
    files: impl Iterator<Item = (&'a PathBuf, Family)>,
) -> Result<(), BuildError> {
    let all = Candidate::read_all(files)?;
    let main = &all[0];
    let is_rival = |file: &&Candidate| {
        file.depth() == main.depth()
            && (is_named_main(file.path) || !is_named_main(main.path))
            && file.could_start(main)
            && !file.is_used_by(&all)
    };
    let name = |file: &Candidate| file.path.strip_prefix(folder).unwrap_or(file.path).display().to_string();
    let names: Vec<String> = all.iter().filter(is_rival).map(name).collect();
    if names.len() > 1 {
        Err(BuildError::SeveralPrograms { folder: folder.to_owned(), names })
    } else {
        Ok(())
    }
}
