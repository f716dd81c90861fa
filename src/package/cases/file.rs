//! One file of a stored case: on disk or in an archive, plain or gzipped.

use std::path::PathBuf;

use flate2::read::MultiGzDecoder;

use crate::files::without_gzip_ending;
use crate::package::tree::{Content, File};
use crate::problem::{ProblemError, case_text, read_raw, read_stream};

#[derive(Clone)]
pub struct CaseFile {
    /// For a member of an archive, the archive's path and then its own.
    pub path: PathBuf,
    member: Option<File>,
}

impl CaseFile {
    pub fn on_disk(path: PathBuf) -> Self {
        Self { path, member: None }
    }

    pub(in crate::package) fn member(path: PathBuf, file: File) -> Self {
        Self { path, member: Some(file) }
    }

    /// Whether its path leads to its very bytes, so that they can be edited there.
    pub fn is_plain(&self) -> bool {
        self.member.is_none() && !self.is_gzipped()
    }

    /// As it is stored, packed or not.
    pub fn size(&self) -> u64 {
        self.member
            .as_ref()
            .map_or_else(|| self.path.metadata().map_or(0, |file| file.len()), |file| file.size)
    }

    /// Unpacked, and otherwise exactly as it is stored.
    pub fn read_raw(&self) -> Result<Vec<u8>, ProblemError> {
        let mut bytes = Vec::new();
        match &self.member {
            Some(file) => file.copy_to(&mut bytes).map_err(ProblemError::io("read", &self.path))?,
            None => bytes = read_raw(&self.path)?,
        }
        if self.is_gzipped() { read_stream(MultiGzDecoder::new(&bytes[..]), &self.path) } else { Ok(bytes) }
    }

    /// As [`case_text`] leaves it.
    pub fn read(&self) -> Result<Vec<u8>, ProblemError> {
        case_text(self.read_raw()?, &self.path)
    }

    /// The first few bytes as they are stored, or none if it cannot be read.
    pub(super) fn start(&self) -> Vec<u8> {
        self.member
            .clone()
            .unwrap_or_else(|| File::new(Content::Disk(self.path.clone()), self.size()))
            .start()
    }

    /// Unpacked, for a package.
    pub(in crate::package) fn to_file(&self) -> Result<File, ProblemError> {
        match &self.member {
            Some(file) if !self.is_gzipped() => Ok(file.clone()),
            Some(file) => Ok(file.rewritten(self.read_raw()?)),
            None => self.read_raw().map(File::of),
        }
    }

    fn is_gzipped(&self) -> bool {
        let name = self.path.to_string_lossy();
        without_gzip_ending(&name) != name
    }
}
