//! Writes a file so that a reader sees all of it or none.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tempfile::NamedTempFile;

use super::ProblemError;

/// Creates or replaces `path`, and its folders. A link is written through, and a replaced file keeps its mode.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), ProblemError> {
    let replace = || -> io::Result<()> {
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let existing = target.metadata().ok();
        // Renaming over /dev/stdout or a pipe would replace it and not write to it.
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return fs::write(path, bytes);
        }
        let file = staged(&target, bytes)?;
        if let Some(metadata) = existing {
            file.as_file().set_permissions(metadata.permissions())?;
        }
        file.persist(&target).map(drop).map_err(|error| error.error)
    };
    replace().map_err(ProblemError::io("write", path))
}

/// Creates `path`, and its folders. A file that is there already must hold these same bytes.
pub fn write_new(path: &Path, bytes: &[u8]) -> Result<(), ProblemError> {
    let file = staged(path, bytes).map_err(ProblemError::io("write", path))?;
    match file.persist_noclobber(path) {
        Ok(_) => Ok(()),
        Err(error) if error.error.kind() != io::ErrorKind::AlreadyExists => {
            Err(ProblemError::io("write", path)(error.error))
        }
        Err(_) if fs::read(path).is_ok_and(|existing| existing == bytes) => Ok(()),
        Err(_) => Err(ProblemError::file(path, "the file exists already, and refute does not overwrite it")),
    }
}

fn staged(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new()
        .prefix(".refute-")
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    file.write_all(bytes)?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_file_never_replaces_a_different_one() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("deep/1.in");
        write_new(&path, b"1\n").unwrap();
        write_new(&path, b"1\n").unwrap();
        assert!(write_new(&path, b"2\n").is_err());
        assert_eq!(fs::read(&path).unwrap(), b"1\n");
        assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    }
}
