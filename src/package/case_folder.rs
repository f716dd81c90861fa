//! Plain folders of cases, as online-judge-tools and AtCoder's archives have them.

use std::path::Path;

use super::PackageError;
use super::cases::{CaseFile, cases_in};
use super::imported::{Format, Package};
use super::source::PackageFiles;
use super::tree::{joined, stem_and_extension};
use crate::files::is_source_name;

/// Folders that say what they hold, and so nothing about the problem or the case.
const HOLDERS: [&str; 5] = ["test", "tests", "testcases", "cases", "data"];
const SIDES: [&str; 6] = ["in", "input", "inputs", "out", "output", "outputs"];
/// A source beside the cases is a solution, unless its name starts with one of these.
const TOOL_NAMES: [&str; 7] = ["gen", "judge", "check", "valid", "interact", "template", "test"];

pub fn is_folder_of_cases(name: &str) -> bool {
    HOLDERS.iter().chain(&SIDES).any(|known| name.eq_ignore_ascii_case(known))
}

pub fn has_cases(package: &Package) -> bool {
    package.files.has_folder("cases")
}

pub fn read(source: &PackageFiles) -> Result<Package, PackageError> {
    let tree = source.tree;
    let above =
        source.location.and_then(Path::parent).and_then(Path::file_name).and_then(|name| name.to_str());
    let name = above.filter(|_| is_folder_of_cases(source.name)).unwrap_or(source.name);
    let mut package = Package::new(Format::Cases, name);
    let folder = HOLDERS.into_iter().find(|folder| tree.has_folder(folder)).unwrap_or_default();
    let found = cases_in(tree, folder)?;
    for case in found.cases {
        let answer = case.answer.as_ref().map(CaseFile::to_file).transpose()?;
        package.add_case(&case_name(&case.name), case.input.to_file()?, answer);
    }
    found.unused.into_iter().for_each(|unused| package.omit(unused.path.to_string_lossy(), unused.reason));
    for name in tree.children("") {
        let stem = stem_and_extension(name).0;
        let is_tool = TOOL_NAMES.iter().any(|tool| stem.to_lowercase().starts_with(tool));
        if let Some(file) = tree.file(name).filter(|_| is_source_name(name) && !is_tool) {
            package.files.insert(joined("solutions", name), file);
        }
    }
    Ok(package)
}

/// Without the marks of an input, and under `samples/` if it says that it is one.
pub fn case_name(input: &str) -> String {
    let (folder, file) = input.rsplit_once('/').unwrap_or(("", input));
    let stem = [".gz", ".txt", ".in", ".inp"].iter().fold(file, |name, ending| {
        let start = name.len().saturating_sub(ending.len());
        name.split_at_checked(start)
            .filter(|(_, end)| end.eq_ignore_ascii_case(ending))
            .map_or(name, |(stem, _)| stem)
    });
    let mut parts: Vec<&str> =
        folder.split('/').filter(|part| !part.is_empty() && !is_folder_of_cases(part)).collect();
    let is_sample = |name: &str| ["sample", "example"].iter().any(|word| name.to_lowercase().contains(word));
    match parts.first_mut() {
        Some(first) if is_sample(first) => *first = "samples",
        None if is_sample(stem) => parts.push("samples"),
        _ => {}
    }
    parts.push(if stem.is_empty() { "case" } else { stem });
    parts.join("/")
}
