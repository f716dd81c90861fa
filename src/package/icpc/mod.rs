//! The ICPC (Kattis) problem package format, in its legacy and 2025-09 versions, with DOMjudge's additions.

mod data;
mod read;
mod submissions;
mod write;

pub use read::{is_package, read};
pub use write::EXPORT;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Version {
    Legacy,
    /// 2025-09, and its drafts.
    Current,
}
