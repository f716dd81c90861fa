//! The ICPC (Kattis) problem package format, in its legacy and 2025-09 versions, with DOMjudge's additions.

mod data;
mod domjudge;
mod included;
mod read;
mod scoring;
mod submissions;
mod write;
mod write_data;

pub use read::{is_package, read};
pub use write::EXPORT;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Version {
    Legacy,
    /// 2025-09, and its drafts.
    Current,
}
