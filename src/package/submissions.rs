//! The entries of a folder or a zip of submissions, each as the files of one program.

use std::path::Path;

use super::tree::{Tree, base_name};
use super::{PackageError, archive, folder};
use crate::exec::ByteSize;
use crate::problem::{is_clutter, natural_order};

const LARGEST_ENTRY: ByteSize = ByteSize::mib(32);

pub struct SubmittedEntry {
    pub name: String,
    /// Their names start with the entry's own. An error is why it cannot be read.
    pub files: Result<Vec<(String, Vec<u8>)>, String>,
}

pub fn read_submissions(place: &Path) -> Result<Vec<SubmittedEntry>, PackageError> {
    let mut tree = if place.is_dir() { folder::read(place)? } else { archive::read(place)? };
    // Zipping a folder puts it at the top.
    while let [only] = wanted(tree.children(""))[..]
        && !place.is_dir()
        && tree.has_folder(only)
    {
        tree = tree.part(only);
    }
    let entry = |name: &str| SubmittedEntry { name: name.to_owned(), files: files_of(&tree, name) };
    let mut entries: Vec<SubmittedEntry> = wanted(tree.children("")).into_iter().map(entry).collect();
    for (name, reason) in tree.refused.iter().filter(|(name, _)| !name.contains('/') && !is_clutter(name)) {
        entries.push(SubmittedEntry { name: name.clone(), files: Err((*reason).to_owned()) });
    }
    entries.sort_by(|left, right| natural_order(&left.name, &right.name));
    Ok(entries)
}

fn wanted(mut names: Vec<&str>) -> Vec<&str> {
    names.retain(|name| !name.split('/').any(is_clutter));
    names
}

fn files_of(tree: &Tree, entry: &str) -> Result<Vec<(String, Vec<u8>)>, String> {
    let names = if tree.has(entry) { vec![entry] } else { wanted(tree.below(entry).collect()) };
    if names.iter().map(|name| tree.files[*name].size).sum::<u64>() > LARGEST_ENTRY.0 {
        return Err(format!("it is larger than {LARGEST_ENTRY}"));
    }
    let read = |name: &str| {
        Ok((as_source(name).to_owned(), tree.files[name].bytes().map_err(|error| error.to_string())?))
    };
    names.into_iter().map(read).collect()
}

/// `a.py` for `a.py.txt`, which Notepad makes.
fn as_source(name: &str) -> &str {
    let is_text = name.to_ascii_lowercase().ends_with(".txt");
    let shorter = is_text.then(|| &name[..name.len() - ".txt".len()]);
    shorter.filter(|shorter| base_name(shorter).contains('.')).unwrap_or(name)
}
