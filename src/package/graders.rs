//! A problem's graders, as the files that a judge adds to each submission.

use std::path::Path;

use super::PackageError;
use super::export::Export;
use super::folder::read_file;
use super::program::files_of;
use super::tree::{File, stem_and_extension};

pub struct Grader {
    /// As the ICPC format names it.
    pub language: &'static str,
    /// The one that holds `main` first.
    pub files: Vec<(String, File)>,
    /// The module that a Python grader takes the solution for.
    pub module: Option<String>,
}

/// As the ICPC format names it.
pub fn language_of(file: &str) -> Option<&'static str> {
    Some(match stem_and_extension(file).1 {
        "cpp" | "cc" | "cxx" => "cpp",
        "py" => "python3",
        "c" => "c",
        "java" => "java",
        "rs" => "rust",
        "kt" => "kotlin",
        "go" => "go",
        "js" => "javascript",
        _ => return None,
    })
}

/// One for each language.
pub fn graders_of(export: &Export) -> Result<Vec<Grader>, PackageError> {
    let listed = &export.problem.graders;
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut graders: Vec<Grader> = Vec::new();
    for language in listed.iter().filter_map(|path| language_of(&name(path))) {
        if graders.iter().any(|known| known.language == language) {
            continue;
        }
        let module = (language == "python3").then(|| export.toolchains.solution_module(listed)).flatten();
        let mut paths = Vec::new();
        for path in listed.iter().filter(|path| language_of(&name(path)) == Some(language)) {
            paths.extend(files_of(export, path, &None)?);
        }
        let headers = listed.iter().filter(|path| language_of(&name(path)).is_none());
        paths.extend(headers.filter(|_| matches!(language, "c" | "cpp")).cloned());
        let mut files: Vec<(String, File)> = Vec::new();
        for path in paths {
            // A stub of the solution beside the grader would take each submission's place.
            let is_stub = !listed.contains(&path)
                && (language == "java" || path.file_stem() == module.as_deref().map(AsRef::as_ref));
            if !is_stub && files.iter().all(|(known, _)| *known != name(&path)) {
                files.push((name(&path), read_file(&path)?));
            }
        }
        graders.push(Grader { language, files, module });
    }
    Ok(graders)
}
