//! How large a package may be.

use super::PackageError;
use crate::exec::ByteSize;

const MOST_FILES: usize = 200_000;
const MOST_BYTES: ByteSize = ByteSize(8 << 30);
const LARGEST_FILE: ByteSize = ByteSize(1 << 30);
const DEEPEST: usize = 32;
const LONGEST_PATH: usize = 1024;
/// Of solutions, and of the files that are added to each of them. The two multiply.
const MOST_SOURCES: usize = 1000;

/// Holds files, as they are found or about to be written, against the limits.
#[derive(Default)]
pub struct SizeTally {
    entries: usize,
    bytes: u64,
}

impl SizeTally {
    pub fn add(&mut self, name: &str, size: u64) -> Result<(), PackageError> {
        (self.entries, self.bytes) = (self.entries + 1, self.bytes.saturating_add(size));
        if name.len() > LONGEST_PATH {
            let start: String = name.chars().take(40).collect();
            return Err(PackageError::at(
                start + "…",
                format!("a path may have at most {LONGEST_PATH} bytes"),
            ));
        }
        let excess = if size > LARGEST_FILE.0 {
            format!("a file may have at most {LARGEST_FILE}")
        } else if self.bytes > MOST_BYTES.0 {
            format!("a package may hold at most {MOST_BYTES}")
        } else if self.entries > MOST_FILES {
            format!("a package may have at most {MOST_FILES} files and folders")
        } else if name.matches('/').count() >= DEEPEST {
            format!("folders may be at most {DEEPEST} deep")
        } else {
            return Ok(());
        };
        Err(PackageError::at(name, excess))
    }
}

/// The list of solutions or of shared sources at `place`, unless it is over the limit.
pub fn within_limit<T>(place: &str, list: Vec<T>) -> Result<Vec<T>, PackageError> {
    if list.len() > MOST_SOURCES {
        return Err(PackageError::at(
            place,
            format!("it has {} sources, and the limit is {MOST_SOURCES}", list.len()),
        ));
    }
    Ok(list)
}

pub fn check_test_count(place: &str, count: usize) -> Result<(), PackageError> {
    if count > MOST_FILES {
        return Err(PackageError::at(place, format!("a package may have at most {MOST_FILES} tests")));
    }
    Ok(())
}
