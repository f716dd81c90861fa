//! Keeps the cache within its size, and clears what killed refutes left in it.
//!
//! It deletes only names of the forms that the cache makes, as `REFUTE_CACHE_DIR` may be any folder.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

use super::cache::MANIFEST;
use crate::exec::ByteSize;

/// One line for each entry made, holding its size, so that the total is known without a walk.
const LEDGER: &str = "sizes.log";
const DEFAULT_BOUND_MB: u64 = 2048;
/// What an entry costs beside its files: its folders and manifest.
const ENTRY_OVERHEAD: u64 = 16 << 10;
/// While another refute is running, anything newer than this may be in its hands.
const SURELY_IDLE: Duration = Duration::from_secs(24 * 3600);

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

/// Tidies the cache, then returns the shared lock that keeps others from evicting what we use.
pub fn tidy_and_hold(root: &Path, bound: ByteSize) -> io::Result<File> {
    let path = root.join("in-use.lock");
    let lock =
        File::options().create(true).read(true).append(true).open(&path).or_else(|_| File::open(&path))?;
    let idle = if lock.try_lock().is_ok() { Duration::ZERO } else { SURELY_IDLE };
    clear_leftovers(root, idle);
    if recorded_size(root) > bound {
        trim(root, bound, idle);
    }
    lock.lock_shared()?;
    Ok(lock)
}

/// Moves the entry away first, so that it goes all at once.
pub fn discard(root: &Path, entry: &Path) {
    if let Ok(bin) = tempfile::Builder::new().prefix("draft-").tempdir_in(root.join("tmp")) {
        let _ = fs::rename(entry, bin.path().join("discarded"));
    }
}

fn is_key(name: &str) -> bool {
    name.len() == 32 && name.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn children(folder: &Path, is_ours: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let items = fs::read_dir(folder).into_iter().flatten().flatten();
    items.filter(|item| item.file_name().to_str().is_some_and(&is_ours)).map(|item| item.path()).collect()
}

fn age(path: &Path) -> Duration {
    let modified = fs::symlink_metadata(path).and_then(|metadata| metadata.modified());
    modified.map_or(Duration::MAX, |time| SystemTime::now().duration_since(time).unwrap_or_default())
}

fn clear_leftovers(root: &Path, idle: Duration) {
    let is_draft = |name: &str| name.strip_prefix("draft-").is_some_and(|random| random.len() == 6);
    let is_ours = |name: &str| is_draft(name) || name.strip_suffix(".lock").is_some_and(is_key);
    for path in children(&root.join("tmp"), is_ours).into_iter().filter(|path| age(path) >= idle) {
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
    let mut entries: Vec<_> = children(&root.join("entries"), is_key).into_iter().map(measured).collect();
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
