//! A package laid out as a harness of its own, where it can be tried before the user's harness changes.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::imported::Package;
use super::limits::SizeTally;
use super::tree::{File, Tree};
use super::{PackageError, folder};
use crate::problem::{HARNESS_FILE, Harness, ProblemError, copy_new, edit_as_asked, read_raw, shown};

pub struct Staging {
    _scratch: TempDir,
    folder: PathBuf,
    root: PathBuf,
    names: Vec<String>,
    tally: SizeTally,
}

impl Staging {
    /// `scratch` lies outside the harness, so that even a run that is killed leaves nothing there.
    pub fn new(package: &Package, root: &Path, scratch: TempDir) -> Result<Self, PackageError> {
        let mut staging = Self {
            folder: scratch.path().join("harness"),
            _scratch: scratch,
            root: root.to_owned(),
            names: Vec::new(),
            tally: SizeTally::default(),
        };
        staging.add(package.files.files.iter().map(|(name, file)| (package.place(name), file.clone())))?;
        Ok(staging)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// The names are from the harness's folder.
    pub fn add(&mut self, files: impl IntoIterator<Item = (String, File)>) -> Result<(), PackageError> {
        let tree = Tree { files: files.into_iter().collect(), ..Tree::default() };
        tree.files.iter().try_for_each(|(name, file)| self.tally.add(name, file.size))?;
        folder::write(&tree, &self.folder)?;
        self.names.extend(tree.files.into_keys());
        Ok(())
    }

    /// The harness that has the package's settings as they are now.
    pub fn harness(&self, package: &Package) -> Result<Harness, PackageError> {
        edit_as_asked(&self.path(HARNESS_FILE), package.harness_text().as_bytes())?;
        Ok(Harness::open(&self.folder)?)
    }

    /// A message about the staged files, as it would be about the installed ones.
    pub fn as_installed(&self, message: &str) -> String {
        message.replace(&format!("{}/", shown(&self.folder)), "")
    }

    /// Fails if a file of the user's is in the way. One with the same bytes is not.
    pub fn check_room(&self) -> Result<(), PackageError> {
        for name in &self.names {
            let target = self.root.join(name);
            let is_same = || target.is_file() && read_raw(&target).ok() == read_raw(&self.path(name)).ok();
            let blocking_folder = target
                .ancestors()
                .skip(1)
                .find(|above| above.symlink_metadata().is_ok())
                .filter(|above| !above.is_dir());
            let blocking =
                blocking_folder.or((target.symlink_metadata().is_ok() && !is_same()).then_some(&target));
            if let Some(path) = blocking {
                return Err(ProblemError::file(
                    path,
                    "the file exists already, and refute does not overwrite it",
                )
                .into());
            }
        }
        Ok(())
    }

    pub fn install(self) -> Result<(), PackageError> {
        self.check_room()?;
        for name in self.names.iter().filter(|name| !self.root.join(name).exists()) {
            copy_new(&self.path(name), &self.root.join(name))?;
        }
        Ok(())
    }
}
