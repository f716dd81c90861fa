//! Finds a problem's solutions, and what their folders say of them.

use std::path::{Path, PathBuf};

use super::error::nearest;
use super::paths::{is_clutter, leads_back, natural_order, relative_to, shown};
use super::{Expectation, ProblemError, VERDICT_FOLDERS};
use crate::toolchain::Toolchains;

pub struct Found {
    pub path: PathBuf,
    /// Its path under `solutions/<id>/`, by which the settings name it.
    pub key: String,
    pub expectation: Expectation,
    pub is_reference: bool,
}

pub fn find_solutions(folder: &Path, toolchains: &Toolchains) -> Result<Vec<Found>, ProblemError> {
    let mut found = Vec::new();
    let mut add = |path: PathBuf, expectation: Expectation| {
        let is_reference = path.parent() == Some(folder)
            && path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("reference"));
        found.push(Found { key: relative_to(&path, folder), path, expectation, is_reference });
    };
    for entry in entries(folder)? {
        let name = entry.file_name().unwrap_or_default().to_string_lossy().into_owned();
        match Expectation::of_folder(&name).filter(|_| entry.is_dir()) {
            Some(expectation) => {
                for path in programs(entries(&entry)?, toolchains) {
                    add(path, expectation.clone());
                }
            }
            None if entry.is_dir() => refuse_misspelt_folder(&entry, &name)?,
            None => {}
        }
    }
    let is_plain = |path: &PathBuf| {
        !path.is_dir()
            || Expectation::of_folder(&path.file_name().unwrap_or_default().to_string_lossy()).is_none()
    };
    for path in programs(entries(folder)?.into_iter().filter(is_plain).collect(), toolchains) {
        add(path, Expectation::default());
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
    Ok(found)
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

/// Leaves out notes, headers, and the binaries that people build beside their sources.
fn programs(paths: Vec<PathBuf>, toolchains: &Toolchains) -> Vec<PathBuf> {
    let known: Vec<PathBuf> = paths.into_iter().filter(|path| toolchains.recognises(path)).collect();
    let is_binary = |path: &Path| path.extension().is_none_or(|ending| ending == "exe" || ending == "out");
    let is_built_here = |path: &Path| {
        let has_source = known.iter().any(|other| !is_binary(other) && other.file_stem() == path.file_stem());
        !path.is_dir() && is_binary(path) && (has_source || path.ends_with("a.out"))
    };
    known.iter().filter(|path| !is_built_here(path)).cloned().collect()
}

/// A folder of sources is one program, so `wrong-answer/` would be built as one and expected to pass.
fn refuse_misspelt_folder(path: &Path, name: &str) -> Result<(), ProblemError> {
    let name = name.to_lowercase();
    let folders = || VERDICT_FOLDERS.iter().map(|(folder, _)| *folder).chain(["rejected"]);
    let by_code = VERDICT_FOLDERS.iter().find(|(_, verdict)| verdict.code().eq_ignore_ascii_case(&name));
    let by_spelling = nearest(&name, folders()).filter(|known| strsim::jaro_winkler(&name, known) > 0.88);
    match by_code.map(|(folder, _)| *folder).or(by_spelling) {
        Some(known) => {
            Err(ProblemError::file(path, format!("this is not a verdict's folder; rename it to `{known}`")))
        }
        None => Ok(()),
    }
}
