//! Finds files, puts them in order, and passes over clutter.

use std::cmp::Ordering;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::ProblemError;
use crate::toolchain::is_executable;

/// Resolves the folder but not the file, so that a linked solution keeps its own name and place.
pub fn located(path: &Path) -> Result<PathBuf, ProblemError> {
    let absolute = std::path::absolute(path).map_err(ProblemError::io("read", path))?;
    absolute.metadata().map_err(ProblemError::io("read", path))?;
    match (absolute.parent(), absolute.file_name()) {
        (Some(folder), Some(name)) => folder.canonicalize().map(|folder| folder.join(name)),
        _ => absolute.canonicalize(),
    }
    .map_err(ProblemError::io("read", path))
}

/// Hidden files, editors' backups and other tools' leavings.
pub fn is_clutter(name: &str) -> bool {
    const ENDINGS: [&str; 11] =
        ["~", ".bak", ".orig", ".rej", ".swp", ".swo", ".tmp", ".pyc", ".class", ".o", ":zone.identifier"];
    const NAMES: [&str; 5] = ["__pycache__", "__macosx", "node_modules", "thumbs.db", "desktop.ini"];
    let name = name.to_lowercase();
    name.starts_with('.')
        || (name.starts_with('#') && name.ends_with('#'))
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
        || NAMES.contains(&name.as_str())
}

pub fn is_compiled(path: &Path) -> bool {
    let mut start = [0; 4];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && is_executable(&start)
}

pub(super) fn is_file_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && !name.contains(['/', '\0'])
}

/// Whether a new problem may be called this. Its folders take the same name.
pub fn is_problem_id(id: &str) -> bool {
    (1..=200).contains(&id.len())
        && !id.contains(|letter: char| letter == '/' || letter.is_control())
        && !is_clutter(id)
}

/// Every file under `folder`, through links, in natural order. A link back to a folder above is not followed.
pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>, ProblemError> {
    let mut files = Vec::new();
    let walk = WalkDir::new(folder).follow_links(true).into_iter();
    let is_wanted = |entry: &walkdir::DirEntry| {
        let is_way_back = || entry.path_is_symlink() && leads_back(entry.path(), folder);
        entry.depth() == 0 || !(is_clutter(&entry.file_name().to_string_lossy()) || is_way_back())
    };
    for entry in walk.filter_entry(is_wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Ok(_) => {}
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                if is_clutter(&path.file_name().unwrap_or_default().to_string_lossy()) {
                    continue;
                }
                // A broken link is kept, so that reading it fails by name if it turns out to matter.
                if path.is_symlink() && !path.exists() {
                    files.push(path);
                } else if let Some(source) = error.into_io_error() {
                    return Err(ProblemError::Io { action: "read", path, source });
                }
            }
        }
    }
    files.sort_by(|left, right| {
        natural_order(&left.to_string_lossy(), &right.to_string_lossy()).then(left.cmp(right))
    });
    Ok(files)
}

/// Whether `path` is a link to `folder` or to a folder above it.
pub(super) fn leads_back(path: &Path, folder: &Path) -> bool {
    path.is_symlink()
        && path
            .canonicalize()
            .is_ok_and(|target| folder.canonicalize().is_ok_and(|real| real.starts_with(target)))
}

/// The order in which stored cases run, by their names: samples, then regressions, then the rest.
pub fn case_order(left: &str, right: &str) -> Ordering {
    let rank = |name: &str| match name.split('/').next() {
        _ if is_sample(name) => 0,
        Some("regressions") => 1,
        _ => 2,
    };
    rank(left).cmp(&rank(right)).then_with(|| natural_order(left, right))
}

pub fn is_sample(case_name: &str) -> bool {
    matches!(case_name.split_once('/'), Some(("samples" | "sample", _)))
}

/// Orders runs of digits by their value, so that `2` comes before `10`.
pub fn natural_order(left: &str, right: &str) -> Ordering {
    fn pieces(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|piece| {
            if !piece[0].is_ascii_digit() {
                return (piece[0], 0, piece);
            }
            let digits = &piece[piece.iter().take_while(|&&digit| digit == b'0').count()..];
            (b'0', digits.len(), digits)
        })
    }
    pieces(left).cmp(pieces(right)).then_with(|| left.cmp(right))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_in_names_are_ordered_by_value() {
        let mut names = ["10.in", "b", "2.in", "a10", "01.in", "a9", "1.in"];
        names.sort_by(|left, right| natural_order(left, right));
        assert_eq!(names, ["01.in", "1.in", "2.in", "10.in", "a9", "a10", "b"]);
    }
}
