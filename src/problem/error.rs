//! Why a harness or one of its files could not be used.

use std::io;
use std::path::{Path, PathBuf};

use super::path_text::shown;
use crate::spec::SpecError;

#[derive(Debug, thiserror::Error)]
pub enum ProblemError {
    #[error("cannot {action} {}: {source}", shown(path))]
    Io { action: &'static str, path: PathBuf, source: io::Error },
    #[error("{}: {reason}", shown(path))]
    File { path: PathBuf, reason: String },
    #[error("cannot write {}: {reason}", shown(path))]
    Unwritable { path: PathBuf, reason: String },
    #[error("--{flag}: {reason}")]
    Flag { flag: &'static str, reason: String },
    /// The text already names the place.
    #[error("{0}")]
    Settings(String),
    #[error(transparent)]
    Description(#[from] SpecError),
}

impl ProblemError {
    /// For `map_err`: `action` completes "cannot … FILE".
    pub fn io<'a>(action: &'static str, path: &'a Path) -> impl FnOnce(io::Error) -> Self + 'a {
        move |source| Self::Io { action, path: path.to_owned(), source }
    }

    pub fn file(path: &Path, reason: impl Into<String>) -> Self {
        Self::File { path: path.to_owned(), reason: reason.into() }
    }
}

/// The known word that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    known
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&word, &candidate.to_lowercase()), candidate))
        .max_by(|left, right| left.0.total_cmp(&right.0))
        .map(|(_, candidate)| candidate)
}
