//! The files that a build depends on and that are not among the copies of its sources.
//!
//! The compiler or the interpreter names those that it used. The folders that a language's settings open to it
//! are looked through as well, since a program may read them while it runs.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::cache::{Cache, Key, hash_of_file};
use super::installation::{is_system_path, stamp};
use super::language::Language;
use super::settings::Family;
use super::source_access::is_code_of;
use super::sources::{MOST_FILES, is_clutter};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum DependencyKind {
    /// A header or module of the user's.
    Own,
    /// A file of an installed package.
    Installed,
    /// A folder or file that decides where others are found, and is no part of the program.
    SearchPath,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Dependency {
    /// JSON cannot hold a `PathBuf` that is not UTF-8.
    path: OsString,
    pub kind: DependencyKind,
    stamp: String,
    hash: u64,
    /// The compiler may have read it before the change.
    changed_during_build: bool,
}

impl Dependency {
    /// `started` is the change time of a file that was made just before the compiler ran.
    pub fn record(path: PathBuf, kind: DependencyKind, started: (i64, i64)) -> Self {
        let (stamp, hash) = (stamp(&path), content_hash(&path));
        let now = rustix::time::clock_gettime(rustix::time::ClockId::Realtime);
        let changed_during_build = (started..=(now.tv_sec, now.tv_nsec)).contains(&change_time(&path));
        Self { path: path.into(), kind, stamp, hash, changed_during_build }
    }

    pub fn path(&self) -> &Path {
        Path::new(&self.path)
    }

    pub fn current_hash(&self) -> u64 {
        let is_untouched = !self.changed_during_build && stamp(self.path()) == self.stamp;
        if is_untouched { self.hash } else { content_hash(self.path()) }
    }

    pub fn is_current(&self) -> bool {
        !self.changed_during_build && self.current_hash() == self.hash
    }
}

pub fn change_time(path: &Path) -> (i64, i64) {
    path.metadata().map_or((0, 0), |found| (found.ctime(), found.ctime_nsec()))
}

/// Of a file's bytes, or of the names in a folder. It is 0 if there is neither.
fn content_hash(path: &Path) -> u64 {
    match fs::read_dir(path) {
        Ok(items) => items
            .flatten()
            .filter(|item| !is_clutter(&item.file_name()))
            .map(|item| xxhash_rust::xxh3::xxh3_64(item.file_name().as_encoded_bytes()))
            .fold(1, u64::wrapping_add),
        Err(_) if path.is_file() => hash_of_file(path).unwrap_or(0),
        Err(_) => 0,
    }
}

/// The prerequisites in a depfile, which is in the syntax of make.
pub fn parse_depfile(text: &[u8]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    let (mut word, mut is_after_colon, mut rest) = (Vec::new(), false, text);
    while let Some((&byte, after)) = rest.split_first() {
        rest = after;
        match (byte, rest.first()) {
            (b'\\', Some(b' ' | b'#')) | (b'$', Some(b'$')) => word.extend(rest.split_off_first()),
            (b'\\', Some(b'\n')) => rest = &rest[1..],
            (b':', Some(b' ' | b'\n')) if !is_after_colon => (word, is_after_colon) = (Vec::new(), true),
            (b' ' | b'\n', _) => {
                if is_after_colon && !word.is_empty() {
                    paths.push(OsString::from_vec(word).into());
                }
                word = Vec::new();
                is_after_colon &= byte != b'\n';
            }
            _ => word.push(byte),
        }
    }
    paths
}

/// Hashes of the files below the paths that a language's settings name.
#[derive(Debug, Clone, Default)]
pub struct NamedFiles {
    /// Of their names. A new file can take the place of one that a build used.
    pub names: String,
    /// Of the content of those that no compiler would report.
    pub content: String,
}

impl NamedFiles {
    pub fn of(language: &Language, cache: &Cache) -> Self {
        let files: Vec<PathBuf> = named_paths(language).flat_map(|path| files_below(&path, cache)).collect();
        let is_reported = |file: &Path| {
            matches!(language.family, Family::C | Family::Rust) && is_code_of(language.family, file)
        };
        let unreported: Vec<PathBuf> = files.iter().filter(|file| !is_reported(file)).cloned().collect();
        Self { names: Key::new("names").with_debug(&files).hex(), content: hash_of_files(&unreported, cache) }
    }
}

fn named_paths(language: &Language) -> impl Iterator<Item = PathBuf> {
    let words = language.env.values().chain(&language.flags).chain(&language.run_flags);
    let in_words = words.flat_map(|word| word.split([':', '='])).map(PathBuf::from);
    let named = language.readable.iter().chain(&language.named_paths).cloned();
    named.chain(in_words).filter(|path| path.is_absolute() && !is_system_path(path))
}

fn files_below(path: &Path, cache: &Cache) -> Vec<PathBuf> {
    let is_wanted = |item: &walkdir::DirEntry| {
        item.depth() == 0 || !(is_clutter(item.file_name()) || item.path() == cache.root())
    };
    let items = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted);
    let files = items.flatten().take(MOST_FILES).filter(|item| item.file_type().is_file());
    files.map(walkdir::DirEntry::into_path).collect()
}

/// A hash of the files' own names and content. They are read again only when one has been touched.
pub fn hash_of_files(files: &[PathBuf], cache: &Cache) -> String {
    let read = || {
        let name = |file: &'_ PathBuf| file.file_name().map(OsStr::to_owned);
        files
            .iter()
            .fold(Key::new("content"), |key, file| key.with_debug((name(file), content_hash(file))))
            .hex()
    };
    if files.is_empty() {
        return String::new();
    }
    let key = files.iter().fold(Key::new("stamps"), |key, file| key.with_debug((file, stamp(file))));
    cache.get_or_make(&key, |_| Ok(read())).map_or_else(|_| read(), |entry| entry.info)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_depfile_may_have_odd_names_several_rules_and_continued_lines() {
        let text = b"/a\\ b:c/out: m.c /l\\ i/x\\#$$.h \\\n /y:z.h\n\nm.c:\nother: w.h\n";
        assert_eq!(parse_depfile(text), ["m.c", "/l i/x#$.h", "/y:z.h", "w.h"].map(PathBuf::from));
    }
}
