//! Changes to a folder that take several steps, and must not be seen half done or cross another refute's.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, RenameFlags, renameat_with};

use crate::problem::ProblemError;

/// While it lives, every other refute that asks for the same folder waits.
pub struct FolderLock {
    _folder: File,
}

impl FolderLock {
    pub fn of(folder: &Path) -> Result<Self, ProblemError> {
        let opened = fs::create_dir_all(folder).and_then(|()| File::open(folder));
        let file = opened.map_err(ProblemError::io("write in", folder))?;
        // Some network file systems have no locks, and one writer is by far the commonest case.
        let _ = file.lock();
        Ok(Self { _folder: file })
    }

    /// Of the folder that holds `path`.
    pub fn around(path: &Path) -> Result<Self, ProblemError> {
        let path = resolved(path)?;
        Self::of(path.parent().unwrap_or(&path))
    }
}

/// A hidden place beside a file or folder, where its next version is put together.
pub struct StagedPath {
    target: PathBuf,
    _lock: FolderLock,
}

impl StagedPath {
    pub fn beside(target: &Path) -> Result<Self, ProblemError> {
        let staged = Self { target: resolved(target)?, _lock: FolderLock::around(target)? };
        staged.tidy().map_err(ProblemError::io("tidy", target))?;
        Ok(staged)
    }

    pub fn target(&self) -> &Path {
        &self.target
    }

    /// Nothing is there at first.
    pub fn path(&self) -> PathBuf {
        self.sibling("new")
    }

    /// For a target that is absent or an empty folder.
    pub fn move_into_place(&self) -> Result<(), ProblemError> {
        fs::rename(self.path(), &self.target).map_err(ProblemError::io("write", &self.target))
    }

    /// The old folder is deleted, so the new one must hold every file of it that refute did not make.
    pub fn replace_folder(&self) -> Result<(), ProblemError> {
        if self.target.exists() {
            if renameat_with(CWD, self.path(), CWD, &self.target, RenameFlags::EXCHANGE).is_ok() {
                return Ok(());
            }
            // Not every file system can exchange. Should the run die between the two steps, `tidy` goes back.
            fs::rename(&self.target, self.sibling("old"))
                .map_err(ProblemError::io("replace", &self.target))?;
        }
        self.move_into_place()
    }

    fn sibling(&self, ending: &str) -> PathBuf {
        let name = self.target.file_name().unwrap_or_default().display();
        self.target.with_file_name(format!(".refute-{name}.{ending}"))
    }

    /// Also undoes what a run that was killed has left.
    fn tidy(&self) -> io::Result<()> {
        if self.sibling("old").exists() && !self.target.exists() {
            fs::rename(self.sibling("old"), &self.target)?;
        }
        let leftovers = ["old", "new"].map(|ending| self.sibling(ending));
        let mut leftovers = leftovers.iter().filter(|path| path.exists());
        leftovers
            .try_for_each(|path| if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) })
    }
}

impl Drop for StagedPath {
    fn drop(&mut self) {
        let _ = self.tidy();
    }
}

fn resolved(path: &Path) -> Result<PathBuf, ProblemError> {
    path.canonicalize().or_else(|_| std::path::absolute(path)).map_err(ProblemError::io("write", path))
}
