//! The files that a reader of a format is given.

use std::path::Path;

use super::imported::Package;
use super::tree::{Tree, is_header};
use super::{PackageError, folder};

pub type Reader = fn(&PackageFiles) -> Result<Package, PackageError>;

/// One problem's files.
pub struct PackageFiles<'a> {
    pub tree: &'a Tree,
    /// Of its folder or archive.
    pub name: &'a str,
    /// Its folder on disk. Two formats keep shared headers in a folder above.
    pub location: Option<&'a Path>,
}

impl PackageFiles<'_> {
    /// The headers in the nearest `folder` above that has `testlib.h`.
    pub fn shared_headers(&self, folder: &str) -> Result<Tree, PackageError> {
        let candidates = self.location.iter().flat_map(|location| location.ancestors().skip(1).take(8));
        let is_real = |path: &std::path::PathBuf| path.canonicalize().is_ok_and(|real| real == *path);
        let found = candidates
            .map(|above| above.join(folder))
            .filter(is_real)
            .find(|path| path.join("testlib.h").is_file());
        let mut headers = found.map(|path| folder::read(&path)).transpose()?.unwrap_or_default();
        headers.files.retain(|name, _| is_header(name));
        Ok(headers)
    }
}
