//! The folder that a program runs in.

use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Once;

use rustix::io::Errno;
use rustix::process::{Pid, geteuid, test_kill_process};

use super::{ByteSize, ExecError};

const PREFIX: &str = "refute-run-";
/// With less than this free, a program's failure may be the disk's.
const ROOM: ByteSize = ByteSize::kib(64);

pub struct Scratch {
    path: PathBuf,
    /// Locked, which tells other refutes that the folder is in use.
    folder: File,
}

impl Scratch {
    pub fn new() -> Result<Self, ExecError> {
        static SWEEP: Once = Once::new();
        let parent = std::env::temp_dir();
        SWEEP.call_once(|| sweep(&parent));
        Self::create_in(&parent).map_err(|error| failure(&parent, "make a scratch folder in", error))
    }

    fn create_in(parent: &Path) -> io::Result<Self> {
        let path = tempfile::Builder::new()
            .prefix(&format!("{PREFIX}{}-", std::process::id()))
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(parent.canonicalize()?)?
            .keep();
        let folder = File::open(&path)?;
        // Where locks are not supported, the process id in the name still guards the folder.
        let _ = folder.try_lock();
        Ok(Self { path, folder })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Leaves exactly these files in the folder.
    pub fn reset(&self, files: &[(&str, &[u8])]) -> Result<(), ExecError> {
        if !self.is_empty() {
            empty(&self.path).map_err(|error| failure(&self.path, "empty", error))?;
        }
        files.iter().try_for_each(|&(name, content)| {
            let path = self.path.join(name);
            let written =
                if name.ends_with('/') { fs::create_dir_all(&path) } else { fs::write(&path, content) };
            written.map_err(|error| failure(&path, "write", error))
        })
    }

    pub fn is_empty(&self) -> bool {
        fs::read_dir(&self.path).is_ok_and(|mut entries| entries.next().is_none())
    }

    /// Reads at most one byte more than `limit`. A link or a pipe in the file's place is no file.
    pub fn collect(&self, name: &str, limit: ByteSize) -> Option<Vec<u8>> {
        let flags = libc::O_NOFOLLOW | libc::O_NONBLOCK;
        let file = File::options().read(true).custom_flags(flags).open(self.path.join(name)).ok()?;
        if !file.metadata().ok()?.is_file() {
            return None;
        }
        let mut content = Vec::new();
        file.take(limit.0.saturating_add(1)).read_to_end(&mut content).ok()?;
        Some(content)
    }

    /// The space that the folder's files take.
    pub fn size(&self) -> ByteSize {
        ByteSize(if self.is_empty() { 0 } else { size_under(&self.path) })
    }

    /// Fails if a run may have gone wrong for want of space to write its files.
    pub fn check_free_space(&self) -> Result<(), ExecError> {
        let is_full = rustix::fs::fstatvfs(&self.folder).is_ok_and(|disk| {
            let free = if geteuid().is_root() { disk.f_bfree } else { disk.f_bavail };
            disk.f_blocks > 0 && free.saturating_mul(disk.f_frsize) < ROOM.0
        });
        if is_full { Err(ExecError::DiskFull(self.path.clone())) } else { Ok(()) }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

fn failure(path: &Path, action: &str, source: io::Error) -> ExecError {
    match source.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => ExecError::DiskFull(path.to_owned()),
        _ => ExecError::System { action: format!("{action} {}", path.display()), source },
    }
}

fn size_under(folder: &Path) -> u64 {
    let size_of = |entry: fs::DirEntry| {
        let metadata = entry.metadata().ok()?;
        Some(metadata.blocks() * 512 + if metadata.is_dir() { size_under(&entry.path()) } else { 0 })
    };
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(size_of).sum()
}

fn empty(folder: &Path) -> io::Result<()> {
    // A program may have made folders that even their owner cannot enter.
    fs::set_permissions(folder, Permissions::from_mode(0o700))?;
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        if !entry.file_type()?.is_dir() {
            fs::remove_file(path)?;
        } else if fs::remove_dir_all(&path).is_err() {
            empty(&path)?;
            fs::remove_dir(path)?;
        }
    }
    Ok(())
}

/// Refuses any folder that is not named as ours. What cannot be removed now is left to the next sweep.
pub fn remove(folder: &Path) {
    if !folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(PREFIX.as_bytes())) {
        return;
    }
    let _ = fs::remove_dir(folder).or_else(|_| empty(folder).and_then(|()| fs::remove_dir(folder)));
}

/// Removes the folders of refutes that died together with their supervisors, as in a power cut.
fn sweep(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        if is_abandoned(&entry).unwrap_or(false) {
            remove(&entry.path());
        }
    }
}

fn is_abandoned(entry: &fs::DirEntry) -> Option<bool> {
    let name = entry.file_name();
    let (owner, _) = name.to_str()?.strip_prefix(PREFIX)?.split_once('-')?;
    let owner = Pid::from_raw(owner.parse().ok()?)?;
    let metadata = entry.metadata().ok()?;
    let is_ours = metadata.is_dir() && metadata.uid() == geteuid().as_raw();
    let owner_is_gone = test_kill_process(owner) == Err(Errno::SRCH);
    Some(is_ours && owner_is_gone && File::open(entry.path()).ok()?.try_lock().is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sweep_takes_only_folders_whose_owner_is_gone() {
        let parent = tempfile::tempdir().unwrap();
        let live = Scratch::create_in(parent.path()).unwrap();
        let stale = parent.path().join(format!("{PREFIX}{}-abc", i32::MAX));
        let unrelated = parent.path().join("refute-notes");
        fs::create_dir_all(stale.join("inner")).unwrap();
        fs::create_dir(&unrelated).unwrap();
        sweep(parent.path());
        assert!(live.path().exists() && unrelated.exists());
        assert!(!stale.exists());
    }
}
