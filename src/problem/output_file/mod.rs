//! The one way to write a file of the user's tree: all at once, and never over one that refute did not make.

mod folder;
mod kind;

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tempfile::NamedTempFile;

use super::ProblemError;
pub use folder::{FolderLock, StagedPath};
pub use kind::{CSV_COLUMNS, OutputKind};

const NOT_OVERWRITTEN: &str = "the file exists already, and refute does not overwrite it";

/// Fails as [`write_output`] would. Call it before the work, so that a long run is not lost to a slip.
pub fn check_output(path: &Path, kind: OutputKind) -> Result<(), ProblemError> {
    let refusal = |reason: String| ProblemError::Unwritable { path: path.to_owned(), reason };
    if path.is_dir() {
        return Err(refusal("it is a folder".to_owned()));
    }
    if is_stream(path) {
        return Ok(());
    }
    if path.metadata().is_ok_and(|file| file.len() > 0) && !kind.made(path) {
        return Err(refusal(format!(
            "the file exists, and is not {kind}; choose another name, or remove it"
        )));
    }
    let nearest = path.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(Path::new("."));
    tempfile::tempfile_in(nearest).map(drop).map_err(|error| refusal(error.to_string()))
}

/// Creates `path`, or replaces an empty file or an earlier output of the same kind.
pub fn write_output(path: &Path, bytes: &[u8], kind: OutputKind) -> Result<(), ProblemError> {
    check_output(path, kind)?;
    if is_stream(path) {
        return append(path, bytes);
    }
    kind.record(path, bytes);
    edit_as_asked(path, bytes)
}

/// Creates or replaces a file that the user asked refute to edit. A link is written through, and the mode stays.
pub fn edit_as_asked(path: &Path, bytes: &[u8]) -> Result<(), ProblemError> {
    let replace = || -> io::Result<()> {
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let mut file = temporary_beside(&target)?;
        file.write_all(bytes)?;
        if let Ok(metadata) = target.metadata() {
            file.as_file().set_permissions(metadata.permissions())?;
        }
        file.persist(&target).map(drop).map_err(|error| error.error)
    };
    replace().map_err(ProblemError::io("write", path))
}

pub fn append(path: &Path, bytes: &[u8]) -> Result<(), ProblemError> {
    let file = File::options().create(true).append(true).open(path);
    file.and_then(|mut file| file.write_all(bytes)).map_err(ProblemError::io("write", path))
}

/// Creates `path`, and its folders. A file that is there already must hold these same bytes.
pub fn write_new(path: &Path, bytes: &[u8]) -> Result<(), ProblemError> {
    match create(path, |file| file.write_all(bytes)) {
        Err(_) if path.is_file() && fs::read(path).is_ok_and(|existing| existing == bytes) => Ok(()),
        outcome => outcome,
    }
}

/// Creates `path`, and its folders, with the content and the mode of `source`.
pub fn copy_new(source: &Path, path: &Path) -> Result<(), ProblemError> {
    if create_parent(path).and_then(|_| fs::hard_link(source, path)).is_ok() {
        return Ok(());
    }
    create(path, |file| {
        io::copy(&mut File::open(source)?, file)?;
        file.set_permissions(source.metadata()?.permissions())
    })
}

fn create(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<(), ProblemError> {
    let mut file = temporary_beside(path).map_err(ProblemError::io("write", path))?;
    fill(file.as_file_mut()).map_err(ProblemError::io("write", path))?;
    file.persist_noclobber(path).map(drop).map_err(|error| match error.error.kind() {
        io::ErrorKind::AlreadyExists => ProblemError::file(path, NOT_OVERWRITTEN),
        _ => ProblemError::io("write", path)(error.error),
    })
}

/// Renaming over a pipe, or over the file behind /dev/stdout, would replace it and not write to it.
fn is_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|start| path.starts_with(start))
        || (path.exists() && !path.is_file())
}

fn create_parent(path: &Path) -> io::Result<&Path> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder).map(|()| folder)
}

fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".refute-").permissions(Permissions::from_mode(0o666)).tempfile_in(create_parent(path)?)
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
