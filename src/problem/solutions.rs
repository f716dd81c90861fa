//! Finds a problem's solutions, and what their folders say of them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::error::nearest;
use super::model::SkippedSolution;
use super::path_text::{relative_to, shown};
use super::paths::{files_under, is_clutter, is_compiled, leads_back, natural_order};
use super::{Expectation, ProblemError, VERDICT_FOLDERS, read_text};
use crate::files::is_case_file;
use crate::toolchain::Toolchains;

/// Headers, notes, settings and pictures. Any other extension may be a language's.
const NO_PROGRAM_ENDINGS: &str = "h hh hpp hxx h++ inc inl ipp tcc tpp gch pch pyi md markdown rst tex pdf doc docx \
    html htm css json yaml yml toml ini cfg conf xml csv tsv log lock mod sum mk cmake iml spec prob png jpg jpeg gif svg";
const SOURCE_PHRASES: [&str; 7] = ["#include", "main(", "print(", "def ", "import ", "fn main", "readln"];
/// A checkout writes its files within moments of each other, in any order.
const CHECKOUT_SPREAD: Duration = Duration::from_secs(2);

pub struct FoundSolution {
    pub path: PathBuf,
    /// Its path under `solutions/<id>/`, by which the settings name it.
    pub key: String,
    pub expectation: Expectation,
    pub is_reference: bool,
}

/// `has_language` tells whether the settings give the language of the file with that key.
pub fn find_solutions(
    folder: &Path,
    toolchains: &Toolchains,
    has_language: &dyn Fn(&str) -> bool,
) -> Result<(Vec<FoundSolution>, Vec<SkippedSolution>), ProblemError> {
    let (mut listings, mut plain) = (Vec::new(), Vec::new());
    for entry in entries(folder)? {
        let name = entry.file_name().unwrap_or_default().to_string_lossy().into_owned();
        match Expectation::of_folder(&name).filter(|_| entry.is_dir()) {
            Some(expectation) => listings.push((entries(&entry)?, expectation)),
            None => {
                if entry.is_dir() {
                    refuse_misspelt_folder(&entry, &name)?;
                }
                plain.push(entry);
            }
        }
    }
    listings.push((plain, Expectation::default()));
    let (mut found, mut skipped) = (Vec::new(), Vec::new());
    for (paths, expectation) in listings {
        let is_known =
            |path: &PathBuf| toolchains.recognises(path) || has_language(&relative_to(path, folder));
        let (known, others): (Vec<PathBuf>, Vec<PathBuf>) = paths.into_iter().partition(is_known);
        let unknown: Vec<PathBuf> = others.into_iter().filter(|path| looks_like_program(path)).collect();
        for path in known.iter().filter(|path| !is_leftover_binary(path, &known)).cloned() {
            if let Some(source) = unknown.iter().find(|source| is_outdated_build(&path, source)) {
                let reason = format!("it is older than {}; build it again", shown(source));
                skipped.push(SkippedSolution { path, reason });
                continue;
            }
            let is_reference = path.parent() == Some(folder)
                && path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("reference"));
            let (key, expectation) = (relative_to(&path, folder), expectation.clone());
            found.push(FoundSolution { key, path, expectation, is_reference });
        }
        let has_twin =
            |one: &PathBuf| known.iter().any(|other| is_build_of(other, one) || is_build_of(one, other));
        for path in unknown.into_iter().filter(|path| !has_twin(path)) {
            skipped.push(SkippedSolution { reason: why_unknown(&path, toolchains), path });
        }
    }
    found.sort_by_key(|found| found.expectation.must_fail());
    let references: Vec<String> =
        found.iter().filter(|found| found.is_reference).map(|found| shown(&found.path)).collect();
    if references.len() > 1 {
        let reason = format!(
            "there must be one reference, not {}; move the others to accepted/",
            references.join(" and ")
        );
        return Err(ProblemError::file(folder, reason));
    }
    Ok((found, skipped))
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>, ProblemError> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let mut paths = Vec::new();
    for entry in folder.read_dir().map_err(ProblemError::io("read", folder))? {
        let entry = entry.map_err(ProblemError::io("read", folder))?;
        if !is_clutter(&entry.file_name().to_string_lossy()) && !leads_back(&entry.path(), folder) {
            paths.push(entry.path());
        }
    }
    paths.sort_by(|left, right| natural_order(&left.to_string_lossy(), &right.to_string_lossy()));
    Ok(paths)
}

fn is_build_of(binary: &Path, source: &Path) -> bool {
    let has_its_name = binary != source && binary.file_stem() == source.file_stem();
    has_its_name && (binary.extension().is_some_and(|ending| ending == "exe") || is_compiled(binary))
}

/// People build their sources in place, and refute builds the source itself.
fn is_leftover_binary(path: &Path, known: &[PathBuf]) -> bool {
    known.iter().any(|source| is_build_of(path, source) && !is_compiled(source))
        || (path.ends_with("a.out") && is_compiled(path))
}

fn is_outdated_build(binary: &Path, source: &Path) -> bool {
    let time = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    is_build_of(binary, source)
        && time(binary).zip(time(source)).is_some_and(|(built, saved)| built + CHECKOUT_SPREAD < saved)
}

fn looks_like_program(path: &Path) -> bool {
    if path.is_dir() {
        return files_under(path).is_ok_and(|files| files.iter().any(|file| looks_like_program(file)));
    }
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if matches!(&*ending, "" | "txt") {
        let holds_code = |text: String| SOURCE_PHRASES.iter().any(|phrase| text.contains(phrase));
        let has_inner_ending = path.file_stem().is_some_and(|stem| Path::new(stem).extension().is_some());
        let is_data = path.file_name().is_some_and(|name| is_case_file(name.as_ref()));
        return !is_data && (has_inner_ending || (path.is_file() && read_text(path).is_ok_and(holds_code)));
    }
    let is_data = ending != "sol" && path.file_name().is_some_and(|name| is_case_file(name.as_ref()));
    !is_data && !NO_PROGRAM_ENDINGS.split(' ').any(|known| known == ending)
}

fn why_unknown(path: &Path, toolchains: &Toolchains) -> String {
    let shorter = path.with_extension("");
    match shorter.file_name().filter(|_| shorter.extension().is_some() && toolchains.recognises(&shorter)) {
        Some(name) => format!("its extension names no language; rename it to {}", name.display()),
        None => {
            "its language is unknown; add one under [languages] in harness.toml, or move it away".to_owned()
        }
    }
}

/// A folder of sources is one program, so `wrong-answer/` would be built as one and expected to pass.
fn refuse_misspelt_folder(path: &Path, name: &str) -> Result<(), ProblemError> {
    let name = name.to_lowercase();
    let folders =
        || VERDICT_FOLDERS.iter().map(|(folder, _)| *folder).chain(["rejected", super::PARTIAL_FOLDER]);
    let by_code = VERDICT_FOLDERS.iter().find(|(_, verdict)| verdict.code().eq_ignore_ascii_case(&name));
    let by_spelling = nearest(&name, folders()).filter(|known| strsim::jaro_winkler(&name, known) > 0.88);
    match by_code.map(|(folder, _)| *folder).or(by_spelling) {
        Some(known) => {
            Err(ProblemError::file(path, format!("this is not a verdict's folder; rename it to `{known}`")))
        }
        None => Ok(()),
    }
}
