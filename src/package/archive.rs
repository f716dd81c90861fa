//! Trees to and from zip archives.
//!
//! An archive is never unpacked: its members are read where they are, and its links are followed in the
//! list of names. So no name or link in it ever reaches the file system.

use std::fs;
use std::io::{self, BufReader, BufWriter, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::PackageError;
use super::archive_member::Member;
use super::folder::LEADS_OUTSIDE;
use super::limits::SizeTally;
use super::tree::{Content, File, Tree, folder_of, joined, resolved};
use crate::exec::ByteSize;
use crate::problem::{ProblemError, shown};

/// Links to links, at most.
const LONGEST_CHAIN: usize = 8;
const LONGEST_LINK: u64 = 4096;
/// Test data packs to a tenth or so, and a bomb to a thousandth. A small package may pack as well as it likes.
const MOST_EXPANSION: u64 = 200;
const ALWAYS_ALLOWED: ByteSize = ByteSize::mib(256);

pub fn read(path: &Path) -> Result<Tree, PackageError> {
    let broken =
        |error| PackageError::at(shown(path), format!("it cannot be read as a zip archive: {error}"));
    let file = fs::File::open(path).map_err(ProblemError::io("read", path))?;
    let packed = file.metadata().map_err(ProblemError::io("read", path))?.len();
    let archive = ZipArchive::new(BufReader::new(file)).map_err(|error| match error {
        ZipError::InvalidArchive(_) => PackageError::at(
            shown(path),
            "it is no zip archive, or not a whole one; name the problem's folder, and unpack other archives first",
        ),
        error => broken(error),
    })?;
    let count = archive.len();
    let archive = Arc::new(Mutex::new(archive));
    let (mut tree, mut links, mut tally) = (Tree::default(), Vec::new(), SizeTally::default());
    for index in 0..count {
        let mut open = archive.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = open.by_index_raw(index).map_err(broken)?;
        let written = entry.name().map_err(broken)?;
        let leaves =
            || PackageError::at(shown(path), format!("the name `{written}` leads outside the archive"));
        let name = resolved("", &written).ok_or_else(leaves)?;
        tally.add(&name, entry.size())?;
        if entry.encrypted() {
            return Err(PackageError::at(shown(path), "it has a password; unpack it, and import the folder"));
        }
        if name.is_empty() || entry.is_dir() || name.starts_with("__MACOSX/") {
            continue;
        }
        let file = File {
            executable: entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0),
            ..File::new(Content::Zipped(Member { archive: Arc::clone(&archive), index }), entry.size())
        };
        if entry.is_symlink() {
            links.push((name, file));
        } else {
            tree.insert(name, file);
        }
    }
    follow_links(&mut tree, links, &mut tally)?;
    let unpacked = ByteSize(tree.files.values().map(|file| file.size).sum());
    if unpacked.0 > ALWAYS_ALLOWED.0.max(packed.saturating_mul(MOST_EXPANSION)) {
        let reason = format!(
            "it would expand to {unpacked}, over the limit of {MOST_EXPANSION} times its size; \
             if that is right, unpack it and import the folder"
        );
        return Err(PackageError::at(shown(path), reason));
    }
    Ok(tree)
}

fn follow_links(
    tree: &mut Tree,
    links: Vec<(String, File)>,
    tally: &mut SizeTally,
) -> Result<(), PackageError> {
    let target_of = |name: &str, link: &File| {
        let text = (link.size <= LONGEST_LINK).then(|| link.text().ok())??;
        resolved(folder_of(name), &text).filter(|target| !name.starts_with(&joined(target, "")))
    };
    let mut pending: Vec<(String, Option<String>)> =
        links.into_iter().map(|(name, link)| (name.clone(), target_of(&name, &link))).collect();
    for _ in 0..LONGEST_CHAIN {
        // Links to files come first, so that a linked folder is whole when it is copied.
        pending.sort_by_cached_key(|(_, target)| !target.as_ref().is_some_and(|target| tree.has(target)));
        for (name, target) in std::mem::take(&mut pending) {
            let copies: Vec<(String, File)> = match &target {
                Some(target) if tree.has(target) => vec![(name.clone(), tree.files[target].clone())],
                Some(target) => (tree.below(target))
                    .map(|inner| (format!("{name}{}", &inner[target.len()..]), tree.files[inner].clone()))
                    .collect(),
                None => Vec::new(),
            };
            if copies.is_empty() {
                pending.push((name, target));
            }
            for (name, file) in copies {
                tally.add(&name, file.size)?;
                tree.insert(name, file);
            }
        }
    }
    for (name, target) in pending {
        let beside = target.as_ref().and_then(|target| target.strip_prefix(&joined(folder_of(&name), "")));
        tree.add_dangling_link(name, beside.unwrap_or_default(), LEADS_OUTSIDE);
    }
    Ok(())
}

pub fn write(tree: &Tree, path: &Path) -> io::Result<()> {
    let mut archive = ZipWriter::new(BufWriter::new(fs::File::create_new(path)?));
    for (name, file) in &tree.files {
        let mode = if file.executable { 0o755 } else { 0o644 };
        archive.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
        file.copy_to(&mut archive)?;
    }
    archive.finish()?.flush()
}
