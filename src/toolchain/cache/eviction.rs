//! Keeps the cache within its size, and clears what killed refutes left in it.
//!
//! `REFUTE_CACHE_DIR` may name a folder of the user's, so only folders that hold [`MARKER`] are deleted.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

use super::MANIFEST;
use crate::exec::ByteSize;

/// An empty file in every folder that the cache makes.
pub const MARKER: &str = ".made-by-refute";
/// One line for each entry made, holding its size, so that the total is known without a walk.
const LEDGER: &str = ".refute-sizes";
const DEFAULT_BOUND_MB: u64 = 2048;
/// What an entry costs beside its files: its folders and manifest.
const ENTRY_OVERHEAD: u64 = 16 << 10;
/// While another refute is running, anything newer than this may be in its hands.
const IDLE_WHILE_SHARED: Duration = Duration::from_secs(24 * 3600);

pub fn size_bound() -> ByteSize {
    let set = std::env::var("REFUTE_CACHE_MB").ok().and_then(|text| text.parse::<u32>().ok());
    ByteSize::mib(set.map_or(DEFAULT_BOUND_MB, u64::from))
}

pub fn recorded_size(root: &Path) -> ByteSize {
    let ledger = fs::read_to_string(root.join(LEDGER)).unwrap_or_default();
    ByteSize(ledger.lines().filter_map(|line| line.parse().ok()).fold(0, u64::saturating_add))
}

pub fn record_growth(root: &Path, size: u64) {
    let line = format!("{}\n", size + ENTRY_OVERHEAD);
    // A lost line only puts off the next trim.
    let _ = File::options()
        .create(true)
        .append(true)
        .open(root.join(LEDGER))
        .and_then(|mut file| file.write_all(line.as_bytes()));
}

/// Removes leftovers and old entries, then returns the shared lock that keeps others from evicting what we use.
pub fn clean_and_lock(root: &Path, bound: ByteSize) -> io::Result<File> {
    let path = root.join("in-use.lock");
    let lock =
        File::options().create(true).read(true).append(true).open(&path).or_else(|_| File::open(&path))?;
    let idle = if lock.try_lock().is_ok() { Duration::ZERO } else { IDLE_WHILE_SHARED };
    clear_leftovers(root, idle);
    if recorded_size(root) > bound {
        trim(root, bound, idle);
    }
    lock.lock_shared()?;
    Ok(lock)
}

/// A new folder under `tmp/`, which is removed when dropped.
pub fn marked_folder(root: &Path) -> io::Result<tempfile::TempDir> {
    let folder = tempfile::Builder::new().prefix("draft-").tempdir_in(root.join("tmp"))?;
    File::create(folder.path().join(MARKER))?;
    Ok(folder)
}

/// Moves the entry away first, so that it goes all at once.
pub fn discard(root: &Path, entry: &Path) {
    if let Some(bin) = entry.exists().then(|| marked_folder(root).ok()).flatten() {
        let _ = fs::rename(entry, bin.path().join("discarded"));
    }
}

fn is_key(name: &str) -> bool {
    name.len() == 32 && name.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn children(folder: &Path, has_our_name: impl Fn(&str) -> bool) -> impl Iterator<Item = PathBuf> {
    let items = fs::read_dir(folder).into_iter().flatten().flatten();
    items.filter(move |item| item.file_name().to_str().is_some_and(&has_our_name)).map(|item| item.path())
}

fn is_marked(folder: &Path) -> bool {
    folder.join(MARKER).exists()
}

fn age(path: &Path) -> Duration {
    let modified = fs::symlink_metadata(path).and_then(|metadata| metadata.modified());
    modified.map_or(Duration::MAX, |time| SystemTime::now().duration_since(time).unwrap_or_default())
}

fn clear_leftovers(root: &Path, idle: Duration) {
    let tmp = root.join("tmp");
    let drafts = children(&tmp, |name| name.starts_with("draft-")).filter(|draft| is_marked(draft));
    let locks = children(&tmp, |name| name.strip_suffix(".lock").is_some_and(is_key))
        .filter(|lock| lock.metadata().is_ok_and(|found| found.is_file() && found.len() == 0));
    for path in drafts.chain(locks).filter(|path| age(path) >= idle) {
        let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
    }
}

/// Evicts the entries longest unused, down to three quarters of the bound so that trims are rare.
fn trim(root: &Path, bound: ByteSize, idle: Duration) {
    let size_of = |entry: &Path| {
        let files = WalkDir::new(entry).into_iter().flatten().filter(|item| item.file_type().is_file());
        files.filter_map(|file| file.metadata().ok()).map(|metadata| metadata.len()).sum::<u64>()
            + ENTRY_OVERHEAD
    };
    let measured = |entry: PathBuf| (age(&entry.join(MANIFEST)), size_of(&entry), entry);
    let mut entries: Vec<_> =
        children(&root.join("entries"), is_key).filter(|entry| is_marked(entry)).map(measured).collect();
    entries.sort();
    let mut total: u64 = entries.iter().map(|(_, size, _)| size).sum();
    for (unused_for, size, entry) in entries.iter().rev() {
        if total <= bound.0 / 4 * 3 || *unused_for < idle {
            break;
        }
        discard(root, entry);
        total -= size;
    }
    let _ = fs::write(root.join(LEDGER), format!("{total}\n"));
}
