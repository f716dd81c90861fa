//! The files that flags ask for, and how refute knows an earlier one of its own.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::problem::text::{clean_case, read_raw};
use crate::toolchain::{Cache, Key};

/// The marks all stand near the start.
const HEAD_BYTES: u64 = 16 << 10;

/// The first line of `--csv`.
pub const CSV_COLUMNS: &str = "problem,solution,verdict,passed,total,generated,max_cpu_ms,max_memory_kib,score,subtasks,summary,counterexample";

#[derive(Clone, Copy)]
pub enum OutputKind<'a> {
    Page,
    Junit,
    Csv,
    Baseline,
    /// An input has no room for a mark, so the cache records what was written where.
    Input(&'a Cache),
}

impl OutputKind<'_> {
    /// Whether refute wrote the file at `path` as an output of this kind.
    pub(super) fn made(self, path: &Path) -> bool {
        let head = || {
            let mut bytes = Vec::new();
            let _ = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut bytes));
            String::from_utf8_lossy(&clean_case(bytes)).split_whitespace().collect::<String>()
        };
        let has =
            |start: &str, later: &str| head().strip_prefix(start).is_some_and(|rest| rest.contains(later));
        match self {
            Self::Page => has("<!DOCTYPEhtml><htmllang=\"en\"><head>", "·refute</title><linkrel=\"icon\""),
            Self::Junit => has("<?xml", "?><testsuitesname=\"refute"),
            // A table to which someone has added a column is theirs.
            Self::Csv => head().strip_prefix(CSV_COLUMNS).is_some_and(|rest| !rest.starts_with(',')),
            Self::Baseline => has("{\"baseline\":", "\"problems\":{"),
            Self::Input(cache) => {
                read_raw(path).is_ok_and(|bytes| cache.get::<()>(&key(path, &bytes)).is_some())
            }
        }
    }

    /// Without the record, the file is only safer.
    pub(super) fn record(self, path: &Path, bytes: &[u8]) {
        if let Self::Input(cache) = self {
            let _ = cache.put(&key(path, bytes), ());
        }
    }
}

/// The file's own name counts, since a copy under another is one that the user chose to keep.
fn key(path: &Path, bytes: &[u8]) -> Key {
    let path = std::path::absolute(path).unwrap_or_default();
    Key::new("written input").with(path.as_os_str().as_encoded_bytes()).with(bytes)
}

impl fmt::Display for OutputKind<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Page => "a page that refute wrote",
            Self::Junit => "a JUnit report that refute wrote",
            Self::Csv => "a table that refute wrote",
            Self::Baseline => "a baseline",
            Self::Input(_) => "an input that refute wrote there",
        })
    }
}
