//! A package laid out as a harness of its own, where it can be tried before the user's harness changes.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::limits::Allowance;
use super::model::Package;
use super::tree::{File, Tree};
use super::{PackageError, folder};
use crate::problem::{HARNESS_FILE, Harness, ProblemError, read_raw, write_atomically};

pub struct Staging {
    /// Inside the harness's folder, so that its files can be moved and need not be copied.
    folder: TempDir,
    root: PathBuf,
    names: Vec<String>,
    allowance: Allowance,
}

impl Staging {
    pub fn new(package: &Package, root: &Path) -> Result<Self, PackageError> {
        let folder = tempfile::Builder::new()
            .prefix(".refute-")
            .tempdir_in(root)
            .map_err(ProblemError::io("write in", root))?;
        let mut staging =
            Self { folder, root: root.to_owned(), names: Vec::new(), allowance: Allowance::default() };
        staging.add(package.files.files.iter().map(|(name, file)| (package.place(name), file.clone())))?;
        Ok(staging)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The names are from the harness's folder.
    pub fn add(&mut self, files: impl IntoIterator<Item = (String, File)>) -> Result<(), PackageError> {
        let tree = Tree { files: files.into_iter().collect(), ..Tree::default() };
        tree.files.iter().try_for_each(|(name, file)| self.allowance.spend(name, file.size))?;
        folder::write(&tree, self.folder.path())?;
        self.names.extend(tree.files.into_keys());
        Ok(())
    }

    /// The harness that has the package's settings as they are now.
    pub fn harness(&self, package: &Package) -> Result<Harness, PackageError> {
        write_atomically(&self.path(HARNESS_FILE), package.harness_text().as_bytes())?;
        Ok(Harness::open(self.folder.path())?)
    }

    /// A message about the staged files, as it would be about the installed ones.
    pub fn as_installed(&self, message: &str) -> String {
        let name = self.folder.path().file_name().unwrap_or_default().to_string_lossy();
        message.replace(&format!("{name}/"), "")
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
        for name in &self.names {
            let (staged, target) = (self.path(name), self.root.join(name));
            let install = || {
                fs::create_dir_all(target.parent().unwrap_or(&self.root))?;
                // `cases/` may be a link to another disk.
                fs::rename(&staged, &target).or_else(|_| fs::copy(&staged, &target).map(drop))
            };
            if !target.exists() {
                install().map_err(ProblemError::io("write", &target))?;
            }
        }
        Ok(())
    }
}
