//! The one cache, of builds, remembered results and saved failures: folders named by a hash of their inputs.
//!
//! An entry is made under `tmp/` and renamed into `entries/`, so no reader sees half of one. Locks only
//! save double work; nothing is lost on a file system that has none.

mod eviction;

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use etcetera::base_strategy::{BaseStrategy, Xdg};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3;

use super::error::{BuildError, ToolchainError};
use crate::exec::check_interrupt;

pub use eviction::{recorded_size, size_bound};

const MANIFEST: &str = "manifest.json";

/// `REFUTE_CACHE_DIR`, else `refute` in the XDG cache.
pub fn cache_dir() -> Result<PathBuf, ToolchainError> {
    let chosen = std::env::var_os("REFUTE_CACHE_DIR").filter(|value| !value.is_empty()).map(PathBuf::from);
    chosen
        .or_else(|| Some(Xdg::new().ok()?.cache_dir().join("refute")))
        .and_then(|path| std::path::absolute(path).ok())
        .ok_or(ToolchainError::NoCacheDir)
}

/// The hash of a list of parts.
#[derive(Clone)]
pub struct Key(Sha256);

impl Key {
    pub fn new(kind: &str) -> Self {
        Self(Sha256::new()).with(env!("CARGO_PKG_VERSION")).with(eviction::MARKER).with(kind)
    }

    pub fn with(mut self, part: impl AsRef<[u8]>) -> Self {
        self.0.update((part.as_ref().len() as u64).to_le_bytes());
        self.0.update(part);
        self
    }

    pub fn with_debug(self, part: impl std::fmt::Debug) -> Self {
        self.with(format!("{part:?}"))
    }

    pub fn hex(&self) -> String {
        self.0.clone().finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

/// A whole entry, and what its maker recorded about it.
#[derive(Debug, Clone)]
pub struct Entry<Info> {
    pub dir: PathBuf,
    pub info: Info,
    pub was_cached: bool,
}

#[derive(Serialize, Deserialize)]
struct Manifest<Info> {
    files: Vec<FileRecord>,
    info: Info,
}

#[derive(Serialize, Deserialize)]
struct FileRecord {
    /// Relative to the entry; an `OsString`, as JSON cannot hold a path that is not UTF-8.
    path: std::ffi::OsString,
    size: u64,
    modified: (i64, i64),
    stamp: String,
    mode: u32,
    hash: u64,
}

impl FileRecord {
    fn of(dir: &Path, path: &Path) -> io::Result<Self> {
        let metadata = fs::metadata(path)?;
        Ok(Self {
            path: path.strip_prefix(dir).unwrap_or(path).into(),
            size: metadata.len(),
            modified: (metadata.mtime(), metadata.mtime_nsec()),
            stamp: super::installation::stamp(path),
            mode: metadata.mode(),
            hash: hash_of_file(path)?,
        })
    }

    /// A file is read only if it has been touched, as it is when CI restores a cache. A large one is trusted by its time.
    fn is_intact(&self, dir: &Path) -> bool {
        const LARGE: u64 = 8 << 20;
        let path = dir.join(&self.path);
        fs::metadata(&path).is_ok_and(|metadata| {
            let untouched = super::installation::stamp(&path) == self.stamp
                || (self.size > LARGE && (metadata.mtime(), metadata.mtime_nsec()) == self.modified);
            let owner_keeps_rights = self.mode & !metadata.mode() & 0o500 == 0;
            metadata.len() == self.size
                && owner_keeps_rights
                && (untouched || hash_of_file(&path).is_ok_and(|hash| hash == self.hash))
        })
    }
}

pub fn hash_of_file(path: &Path) -> io::Result<u64> {
    let (mut file, mut hash, mut block) = (File::open(path)?, Xxh3::new(), vec![0; 64 << 10]);
    loop {
        match file.read(&mut block)? {
            0 => return Ok(hash.digest()),
            length => hash.update(&block[..length]),
        }
    }
}

#[derive(Debug)]
pub struct Cache {
    root: PathBuf,
    /// A shared lock, which tells other refutes not to evict what this one may be running.
    _in_use: Option<File>,
}

impl Cache {
    /// Never fails: a cache that cannot be written still serves what it holds, and says so at the first miss.
    pub fn open(root: PathBuf) -> Self {
        let root = std::path::absolute(&root).unwrap_or(root);
        let in_use =
            create_folders(&root).and_then(|()| eviction::clean_and_lock(&root, eviction::size_bound())).ok();
        Self { root, _in_use: in_use }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn error(&self, cause: &io::Error) -> BuildError {
        BuildError::cache(&self.root, cause)
    }

    pub(super) fn entries_dir(&self) -> PathBuf {
        self.root.join("entries")
    }

    fn entry_dir(&self, key: &Key) -> PathBuf {
        self.entries_dir().join(key.hex())
    }

    /// `None` if the entry is absent or damaged.
    pub fn get<Info: DeserializeOwned>(&self, key: &Key) -> Option<Entry<Info>> {
        let dir = self.entry_dir(key);
        let file = File::open(dir.join(MANIFEST)).ok()?;
        let manifest: Manifest<Info> = serde_json::from_str(&io::read_to_string(&file).ok()?).ok()?;
        if !manifest.files.iter().all(|record| record.is_intact(&dir)) {
            return None;
        }
        // The manifest's time is that of the last use. It is no loss if another user's cannot be set.
        let _ = file.set_modified(SystemTime::now());
        Some(Entry { dir, info: manifest.info, was_cached: true })
    }

    /// Calls `make` on a new folder unless the entry is there. Nothing is kept of a failure.
    pub fn get_or_make<Info: Serialize + DeserializeOwned>(
        &self,
        key: &Key,
        make: impl FnOnce(&Path) -> Result<Info, BuildError>,
    ) -> Result<Entry<Info>, BuildError> {
        if let Some(entry) = self.get(key) {
            return Ok(entry);
        }
        let _lock = self.lock_entry(key)?;
        if let Some(entry) = self.get(key) {
            return Ok(entry);
        }
        let draft = self.scratch()?;
        let info = make(draft.path())?;
        self.publish(draft.path(), key, info).map_err(|cause| self.error(&cause))
    }

    /// Replaces the entry by one that holds only `info`.
    pub fn put<Info: Serialize + DeserializeOwned>(&self, key: &Key, info: Info) -> Result<(), BuildError> {
        let draft = self.scratch()?;
        self.remove(key);
        self.publish(draft.path(), key, info).map(drop).map_err(|cause| self.error(&cause))
    }

    /// The folder of an entry that holds these files.
    pub fn save_files(&self, files: &[(&str, &[u8])]) -> Result<PathBuf, BuildError> {
        let key = files.iter().fold(Key::new("files"), |key, (name, bytes)| key.with(name).with(bytes));
        let write = |dir: &Path| {
            files.iter().try_for_each(|(name, bytes)| {
                fs::create_dir_all(dir.join(name).with_file_name(""))
                    .and_then(|()| fs::write(dir.join(name), bytes))
            })
        };
        Ok(self.get_or_make(&key, |dir| write(dir).map_err(|cause| self.error(&cause)))?.dir)
    }

    /// The folder that `{cache}` stands for, which compilers share and may write.
    pub fn shared_dir(&self) -> PathBuf {
        self.entry_dir(&Key::new("shared")).join("shared")
    }

    pub fn create_shared_dir(&self) -> Result<PathBuf, BuildError> {
        let create = |dir: &Path| fs::create_dir(dir.join("shared")).map_err(|cause| self.error(&cause));
        self.get_or_make(&Key::new("shared"), create).map(|_| self.shared_dir())
    }

    pub fn remove(&self, key: &Key) {
        eviction::discard(&self.root, &self.entry_dir(key));
    }

    /// A folder that is removed when dropped, or by a later refute if this one is killed.
    pub fn scratch(&self) -> Result<tempfile::TempDir, BuildError> {
        create_folders(&self.root)
            .and_then(|()| eviction::marked_folder(&self.root))
            .map_err(|cause| self.error(&cause))
    }

    /// Whether another thread or process is making the entry now.
    pub fn is_being_made(&self, key: &Key) -> bool {
        File::open(self.lock_path(key))
            .is_ok_and(|file| matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)))
    }

    fn lock_path(&self, key: &Key) -> PathBuf {
        self.root.join("tmp").join(format!("{}.lock", key.hex()))
    }

    /// Polls, so that Ctrl-C is noticed and a stopped refute cannot hold this one up for ever.
    fn lock_entry(&self, key: &Key) -> Result<Option<File>, BuildError> {
        const POLL: Duration = Duration::from_millis(5);
        const LONGEST_WAIT: Duration = Duration::from_secs(60);
        let Ok(file) = File::create(self.lock_path(key)) else { return Ok(None) };
        let mut waited = Duration::ZERO;
        while matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) && waited < LONGEST_WAIT {
            check_interrupt().map_err(|_| BuildError::Interrupted)?;
            std::thread::sleep(POLL);
            waited += POLL;
        }
        Ok(Some(file))
    }

    fn publish<Info: Serialize + DeserializeOwned>(
        &self,
        draft: &Path,
        key: &Key,
        info: Info,
    ) -> io::Result<Entry<Info>> {
        let mut files = Vec::new();
        for item in WalkDir::new(draft) {
            let item = item?;
            if item.file_type().is_file() && item.file_name() != eviction::MARKER {
                files.push(FileRecord::of(draft, item.path())?);
            }
        }
        let size: u64 = files.iter().map(|record| record.size).sum();
        let manifest = Manifest { files, info };
        let text = serde_json::to_vec(&manifest)?;
        fs::write(draft.join(MANIFEST), &text)?;
        let dir = self.entry_dir(key);
        if fs::rename(draft, &dir).is_err() {
            if let Some(existing) = self.get(key) {
                return Ok(existing);
            }
            self.remove(key);
            fs::rename(draft, &dir)?;
        }
        eviction::record_growth(&self.root, size + text.len() as u64);
        Ok(Entry { dir, info: manifest.info, was_cached: false })
    }
}

fn create_folders(root: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    builder.recursive(true).mode(0o755);
    ["entries", "tmp"].into_iter().try_for_each(|name| builder.create(root.join(name)))
}
