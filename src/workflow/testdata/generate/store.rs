//! Puts a new set in the place of the old one, all at once.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, RenameFlags, renameat_with};
use walkdir::WalkDir;

use super::manifest::{MANIFEST, Manifest, sha256};
use crate::problem::{ProblemError, read_raw, relative_to, shown, write_new};
use crate::workflow::SetupError;
use crate::workflow::prepared_problem::PreparedProblem;

/// The folder of a set. While this lives, no other `gen` changes it.
pub struct Store {
    pub folder: PathBuf,
    _lock: File,
}

impl Store {
    pub fn open(folder: &Path) -> Result<Self, SetupError> {
        let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let parent = folder.parent().unwrap_or(&folder);
        let lock = fs::create_dir_all(parent)
            .and_then(|()| File::open(parent))
            .map_err(ProblemError::io("create", parent))?;
        // Some network file systems have no locks, and one writer is by far the commonest case.
        let _ = lock.lock();
        let store = Self { folder, _lock: lock };
        if store.folder.exists() && !store.folder.is_dir() {
            return Err(ProblemError::file(&store.folder, "this has to be a folder; move it away").into());
        }
        store.tidy().map_err(ProblemError::io("tidy", &store.folder))?;
        Ok(store)
    }

    /// Writes `files` by their paths in the set. Whatever the old manifest does not list is carried over.
    pub fn replace(&self, files: &[(String, &[u8])]) -> Result<(), SetupError> {
        let outcome = self.stage(files).and_then(|()| {
            if crate::exec::interrupted() {
                return Err(SetupError::Interrupted);
            }
            Ok(self.swap().map_err(ProblemError::io("replace", &self.folder))?)
        });
        let _ = self.tidy();
        outcome
    }

    /// Copies into the cache those of the old set's files that somebody has edited.
    pub fn rescue_edits(&self, prepared: &PreparedProblem) -> Result<(), SetupError> {
        let Some(old) = Manifest::read(&self.folder)? else { return Ok(()) };
        for path in old.altered_files(&self.folder)?.iter().filter(|path| path.is_file()) {
            let bytes = read_raw(path)?;
            let name = format!("{:.8}-{}", sha256(&bytes), path.file_name().unwrap_or_default().display());
            let copy = prepared.session.toolchains.cache().root().join("edited").join(name);
            write_new(&copy, &bytes)?;
            let path = prepared.problem.name_of(path);
            prepared.warn(format!("{path} had been edited, and is replaced; a copy is in {}", shown(&copy)));
        }
        Ok(())
    }

    /// Hidden, so that nothing takes its files for cases.
    fn beside(&self, ending: &str) -> PathBuf {
        self.folder.with_file_name(format!(
            ".refute-{}.{ending}",
            self.folder.file_name().unwrap_or_default().display()
        ))
    }

    /// Undoes what a run that was killed has left.
    fn tidy(&self) -> io::Result<()> {
        if self.beside("old").exists() && !self.folder.exists() {
            fs::rename(self.beside("old"), &self.folder)?;
        }
        ["old", "new"]
            .map(|ending| self.beside(ending))
            .iter()
            .filter(|left| left.exists())
            .try_for_each(fs::remove_dir_all)
    }

    fn stage(&self, files: &[(String, &[u8])]) -> Result<(), SetupError> {
        let stage = self.beside("new");
        let place = |name: &Path| {
            let path = stage.join(name);
            fs::create_dir_all(path.parent().unwrap_or(&stage)).map(|()| path)
        };
        for (name, bytes) in files {
            let written = place(name.as_ref()).and_then(|path| fs::write(path, bytes));
            written.map_err(ProblemError::io("write", &self.folder.join(name)))?;
        }
        let old = Manifest::read(&self.folder)?;
        let own: HashSet<String> =
            old.iter().flat_map(Manifest::files).map(|(name, _)| name).chain([MANIFEST.into()]).collect();
        for entry in WalkDir::new(&self.folder).min_depth(1).into_iter().filter(|_| self.folder.exists()) {
            let entry = entry.map_err(|error| ProblemError::io("read", &self.folder)(error.into()))?;
            let (path, name) = (entry.path(), relative_to(entry.path(), &self.folder));
            if entry.file_type().is_dir() || own.contains(&name) {
                continue;
            }
            match files.iter().find(|(new, _)| *new == name) {
                Some((_, bytes)) if fs::read(path).is_ok_and(|old| old == *bytes) => {}
                Some(_) => {
                    let reason =
                        "the manifest does not list this file, and the new set needs its name; move it away";
                    return Err(ProblemError::file(path, reason).into());
                }
                None => {
                    let copy = place(path.strip_prefix(&self.folder).unwrap_or(path));
                    let kept = copy.and_then(|copy| {
                        fs::hard_link(path, &copy).or_else(|_| fs::copy(path, &copy).map(drop))
                    });
                    kept.map_err(ProblemError::io("keep", path))?;
                }
            }
        }
        Ok(())
    }

    fn swap(&self) -> io::Result<()> {
        let stage = self.beside("new");
        if self.folder.exists() {
            if renameat_with(CWD, &stage, CWD, &self.folder, RenameFlags::EXCHANGE).is_ok() {
                return Ok(());
            }
            // Not every file system can exchange. Should the run die between the two steps, `tidy` goes back.
            fs::rename(&self.folder, self.beside("old"))?;
        }
        fs::rename(stage, &self.folder)
    }
}
