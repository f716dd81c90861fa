//! Which of the files that a source mentions it may have.
//!
//! Code may be anywhere. Data must lie below the source's own folder and be no stored case, or
//! `include_str!` would read the answers and the user's secrets for it.

use std::path::{Component, Path};

use crate::exec::hidden_folders;

const CODE_EXTENSIONS: &str = "c cc cp cpp cxx c++ h hh hpp hxx h++ inc inl ipp tcc tpp def rs py js cjs mjs";
const CASE_EXTENSIONS: &str = "in out ans a";
const CASE_FOLDERS: [&str; 2] = ["cases", "out"];
const ANSWER_PREFIXES: [&str; 3] = ["output", "answer", "expected"];

pub fn is_code(path: &Path) -> bool {
    has_extension_among(path, CODE_EXTENSIONS.split(' '))
}

pub fn has_extension_among<'a>(path: &Path, mut extensions: impl Iterator<Item = &'a str>) -> bool {
    path.extension().is_some_and(|found| extensions.any(|extension| found.eq_ignore_ascii_case(extension)))
}

/// `target` is where `name` leads from `folder`, past all links.
pub fn is_own_data(folder: &Path, name: &Path, target: &Path) -> bool {
    let Ok(folder) = folder.canonicalize() else { return false };
    let is_closed = |hidden: &Path| target.starts_with(hidden) && !folder.starts_with(hidden);
    name.is_relative()
        && target.strip_prefix(&folder).is_ok_and(is_plain_data)
        && !hidden_folders().iter().any(|hidden| is_closed(hidden))
}

fn is_plain_data(path: &Path) -> bool {
    let is_plain = |part: Component| {
        let name = part.as_os_str().to_string_lossy().to_lowercase();
        !name.starts_with('.')
            && !CASE_FOLDERS.contains(&name.as_str())
            && !ANSWER_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
    };
    path.components().all(is_plain) && !has_extension_among(path, CASE_EXTENSIONS.split(' '))
}
