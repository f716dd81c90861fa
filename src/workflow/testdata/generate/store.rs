//! Puts a new set in the place of the old one, all at once.

use std::collections::HashSet;
use std::path::Path;

use walkdir::WalkDir;

use super::manifest::{MANIFEST, Manifest};
use crate::problem::fingerprint::sha256;
use crate::problem::{ProblemError, StagedPath, copy_new, read_raw, relative_to, write_new};
use crate::workflow::SetupError;
use crate::workflow::prepared_problem::PreparedProblem;

/// The folder of a set. While this lives, no other `gen` changes it.
pub struct Store(StagedPath);

impl Store {
    pub fn open(folder: &Path) -> Result<Self, SetupError> {
        if folder.exists() && !folder.is_dir() {
            return Err(ProblemError::file(folder, "this has to be a folder; move it away").into());
        }
        Ok(Self(StagedPath::beside(folder)?))
    }

    pub fn folder(&self) -> &Path {
        self.0.target()
    }

    /// Writes `files` by their paths in the set. Whatever is not as the old manifest has it is carried over.
    pub fn replace(&self, prepared: &PreparedProblem, files: &[(String, &[u8])]) -> Result<(), SetupError> {
        let (folder, stage) = (self.folder(), self.0.path());
        files.iter().try_for_each(|(name, bytes)| write_new(&stage.join(name), bytes))?;
        let old = Manifest::read(folder)?;
        let edited = old.as_ref().map(|old| old.altered_files(folder)).transpose()?.unwrap_or_default();
        let own: HashSet<String> =
            old.iter().flat_map(Manifest::files).map(|(name, _)| name).chain([MANIFEST.into()]).collect();
        let mut kept = Vec::new();
        for entry in WalkDir::new(folder).min_depth(1).into_iter().filter(|_| folder.exists()) {
            let entry = entry.map_err(|error| ProblemError::io("read", folder)(error.into()))?;
            let (path, name) = (entry.path(), relative_to(entry.path(), folder));
            if entry.file_type().is_dir() {
                continue;
            } else if edited.iter().any(|edited| edited == path) {
                // Nothing takes a file with this ending for a case.
                let bytes = read_raw(path)?;
                let copy = format!("{name}.{:.8}.orig", sha256(&bytes));
                write_new(&stage.join(&copy), &bytes)?;
                kept.push((prepared.problem.name_of(path), prepared.problem.name_of(&folder.join(copy))));
            } else if !own.contains(&name) {
                carry_over(path, &stage.join(path.strip_prefix(folder).unwrap_or(path)))?;
            }
        }
        if crate::exec::interrupted() {
            return Err(SetupError::Interrupted);
        }
        self.0.replace_folder()?;
        for (path, copy) in kept {
            prepared.warn(format!("{path} had been edited, and is kept as {copy}"));
        }
        Ok(())
    }
}

fn carry_over(path: &Path, staged: &Path) -> Result<(), ProblemError> {
    if !staged.exists() {
        return copy_new(path, staged);
    }
    if read_raw(path)? == read_raw(staged)? {
        return Ok(());
    }
    let reason = "the manifest does not list this file, and the new set needs its name; move it away";
    Err(ProblemError::file(path, reason))
}
