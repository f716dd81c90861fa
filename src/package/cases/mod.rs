//! The one way to find stored cases. A file that looks like a case is used, or is named with the reason.

mod file;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::program::common_folder;
use super::tree::{Tree, is_hidden, joined};
use super::{PackageError, archive};
use crate::files::{Pair, Stray, is_data_name, is_source_name, pair_names};
use crate::problem::{ProblemError, case_order, files_under, is_clutter, relative_to, shown};
use crate::toolchain::is_executable;
pub use file::CaseFile;

const OTHER_ARCHIVE_ENDINGS: [&str; 8] = [".tar", ".tar.gz", ".tgz", ".7z", ".rar", ".xz", ".bz2", ".zst"];

#[derive(Clone)]
pub struct StoredCase {
    /// The input's path under the folder of cases.
    pub name: String,
    pub input: CaseFile,
    pub answer: Option<CaseFile>,
}

#[derive(Default)]
pub struct FoundCases {
    /// Samples, then regressions, then the rest, each in natural order.
    pub cases: Vec<StoredCase>,
    pub unused: Vec<UnusedFile>,
}

/// A file that looks like part of a case, and is not used.
pub struct UnusedFile {
    pub path: PathBuf,
    pub reason: String,
}

impl std::fmt::Display for UnusedFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} is not used: {}", shown(&self.path), self.reason)
    }
}

/// Files, each with its path under the folder of cases.
type Listing = Vec<(String, CaseFile)>;

/// Those of an interactive problem are dialogues, and no cases.
pub fn samples_of(statement: &crate::statement::Statement) -> Vec<StoredCase> {
    let case = |(number, sample): (usize, &crate::statement::Sample)| {
        let name = format!("samples/statement-{number}");
        let file = |ending, text: &String| {
            CaseFile::member(format!("{name}.{ending}").into(), super::tree::File::of(text))
        };
        let answer = (!sample.output.is_empty()).then(|| file("out", &sample.output));
        StoredCase { input: file("in", &sample.input), answer, name }
    };
    (1..).zip(&statement.samples).filter(|_| !statement.judging.interactive).map(case).collect()
}

/// Whether [`find_cases`] takes the path as a whole, and not as one input.
pub fn holds_cases(path: &Path) -> bool {
    path.is_dir() || path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
}

/// The cases in a folder or a zip archive. An archive inside a folder counts as one more folder.
pub fn find_cases(place: &Path) -> Result<FoundCases, PackageError> {
    if place.is_file() {
        return pair(members(&archive::read(place)?, "", place), &|_| true);
    }
    let (archives, files): (Vec<_>, Vec<_>) =
        files_under(place)?.into_iter().partition(|path| holds_cases(path));
    let mut found = pair(on_disk(files, place), &|_| true)?;
    for path in archives {
        match find_cases(&path) {
            Ok(inner) => found.add(inner, &relative_to(&path, place)),
            Err(error) => found.unused.push(UnusedFile { path, reason: error.to_string() }),
        }
    }
    found.cases.sort_by(|left, right| case_order(&left.name, &right.name));
    Ok(found)
}

/// The cases in the folders and archives among `paths`, and those that the other paths are files of.
pub fn named_cases(paths: &[PathBuf]) -> Result<FoundCases, PackageError> {
    let (mut found, mut named) = (FoundCases::default(), Vec::new());
    for path in paths {
        path.metadata().map_err(ProblemError::io("read", path))?;
        if !holds_cases(path) {
            named.push(std::path::absolute(path).map_err(ProblemError::io("read", path))?);
            continue;
        }
        let inner = find_cases(path)?;
        if inner.cases.is_empty() {
            return Err(ProblemError::file(path, "it holds no cases; name them like 1.in and 1.out").into());
        }
        found.add(inner, "");
    }
    let folders: BTreeSet<&Path> = named.iter().filter_map(|path| path.parent()).collect();
    let neighbours = folders.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
    let neighbours = neighbours.filter(|entry| !is_clutter(&entry.file_name().to_string_lossy()));
    let files = neighbours.map(|entry| entry.path()).filter(|path| path.is_file());
    let files: BTreeSet<PathBuf> = files.chain(named.iter().cloned()).collect();
    let listing = on_disk(files.into_iter().collect(), &common_folder(named.iter()));
    let mut paired = pair(listing, &|file| named.contains(&file.path))?;
    // Naming a file says that it is an input, unless it is plainly something else.
    for path in &named {
        let is_its = |file: &CaseFile| file.path == *path;
        if paired.cases.iter().any(|case| is_its(&case.input) || case.answer.as_ref().is_some_and(is_its)) {
            continue;
        }
        let (name, input) = (shown(path), CaseFile::on_disk(path.clone()));
        let is_input = |file: &CaseFile| {
            !path.is_file() || (!is_executable(&file.start()) && !is_answer_or_source(&name))
        };
        if is_input(&input) {
            paired.unused.retain(|unused| unused.path != *path);
            paired.cases.push(StoredCase { name, input, answer: None });
        } else if paired.unused.iter().all(|unused| unused.path != *path) {
            paired.unused.push(UnusedFile { path: path.clone(), reason: "it is not an input".to_owned() });
        }
    }
    found.add(paired, "");
    Ok(found)
}

/// The cases under `folder` of a package.
pub(super) fn cases_in(tree: &Tree, folder: &str) -> Result<FoundCases, PackageError> {
    pair(members(tree, folder, Path::new("")), &|_| true)
}

impl FoundCases {
    fn add(&mut self, more: Self, folder: &str) {
        let renamed = |case: StoredCase| StoredCase { name: joined(folder, &case.name), ..case };
        self.cases.extend(more.cases.into_iter().map(renamed));
        self.unused.extend(more.unused);
    }
}

fn is_answer_or_source(name: &str) -> bool {
    matches!(pair_names(&[name]).1[..], [(_, Stray::Answer)]) || is_source_name(name)
}

fn on_disk(paths: Vec<PathBuf>, folder: &Path) -> Listing {
    paths.into_iter().map(|path| (relative_to(&path, folder), CaseFile::on_disk(path))).collect()
}

fn members(tree: &Tree, folder: &str, archive: &Path) -> Listing {
    let member = |name: &str| {
        let file = CaseFile::member(archive.join(name), tree.file(name)?);
        Some((name[joined(folder, "").len()..].to_owned(), file))
    };
    tree.below(folder).filter(|name| !is_hidden(name)).filter_map(member).collect()
}

/// Only cases and faults that involve a file that `matters` are kept.
fn pair(mut listing: Listing, matters: &dyn Fn(&CaseFile) -> bool) -> Result<FoundCases, PackageError> {
    // A compiler's `a.out` is not the answer to `a.in`.
    listing.retain(|(name, file)| !(name.ends_with(".out") && is_executable(&file.start())));
    let (pairs, strays) = pair_names(&Vec::from_iter(listing.iter().map(|(name, _)| name.as_str())));
    let (file, mut found) = (|at: usize| &listing[at].1, FoundCases::default());
    for Pair { input, answers, outranked } in pairs {
        if !answers.iter().chain(&outranked).chain([&input]).any(|&at| matters(file(at))) {
            continue;
        }
        let answer = answers.first().map(|&at| file(at));
        for (&other, answer) in answers.iter().skip(1).chain(&outranked).zip(answer.iter().cycle()) {
            if has_same_tokens(answer, file(other))? {
                continue;
            }
            let (chosen, path) = (shown(&answer.path), file(other).path.clone());
            if !outranked.contains(&other) {
                let reason = format!("its answers {chosen} and {} differ; remove one", shown(&path));
                return Err(ProblemError::file(&file(input).path, reason).into());
            }
            found
                .unused
                .push(UnusedFile { path, reason: format!("it differs from {chosen}, which is the answer") });
        }
        let (name, input) = listing[input].clone();
        found.cases.push(StoredCase { name, input, answer: answer.cloned() });
    }
    for ((name, file), stray) in strays.into_iter().map(|(at, stray)| (&listing[at], stray)) {
        let reason = match stray {
            _ if !matters(file) => continue,
            Stray::Answer => {
                let input = shown(&file.path.with_extension("in"));
                let reason = format!("this answer has no input; add {input} or remove it");
                return Err(ProblemError::file(&file.path, reason).into());
            }
            _ if OTHER_ARCHIVE_ENDINGS.iter().any(|ending| name.to_lowercase().ends_with(ending)) => {
                "refute unpacks only .zip and .gz"
            }
            Stray::Unmarked if !looks_like_data(name, file) => continue,
            Stray::Marked | Stray::Unmarked => "it pairs with no other file; name cases like 1.in and 1.out",
        };
        found.unused.push(UnusedFile { path: file.path.clone(), reason: reason.to_owned() });
    }
    found.cases.sort_by(|left, right| case_order(&left.name, &right.name));
    Ok(found)
}

fn has_same_tokens(left: &CaseFile, right: &CaseFile) -> Result<bool, ProblemError> {
    fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
        text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
    }
    Ok(tokens(&left.read()?).eq(tokens(&right.read()?)))
}

/// Notes are seldom numbered, and seldom start with a number.
fn looks_like_data(name: &str, file: &CaseFile) -> bool {
    let is_numbered =
        name.rsplit('/').next().is_some_and(|name| name.contains(|it: char| it.is_ascii_digit()));
    let start = file.start();
    is_data_name(name)
        && !is_executable(&start)
        && (is_numbered || start.first().is_some_and(u8::is_ascii_digit))
}
