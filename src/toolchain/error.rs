//! What can go wrong in setting up languages and in building a program.

use std::io;
use std::path::{Path, PathBuf};

use thiserror::Error;

/// The languages or the cache cannot be set up at all.
#[derive(Debug, Clone, Error)]
pub enum ToolchainError {
    #[error("[languages.{language}]: {problem}")]
    Settings { language: String, problem: String },
    #[error("--flags: {0}")]
    Flags(String),
    #[error("there is no folder for the build cache: set REFUTE_CACHE_DIR or HOME")]
    NoCacheDir,
}

/// Only `Compile` is a verdict on the program. The others are failures of the set-up.
#[derive(Debug, Clone, Error)]
pub enum BuildError {
    #[error("{message}")]
    Compile { message: String },
    #[error("no {language} toolchain was found: install {install}")]
    MissingToolchain { language: String, install: String },
    /// Only for a checked build. The normal one may well work.
    #[error("the sanitizers cannot start: {reason}")]
    NoSanitizers { reason: String },
    #[error(
        "cannot tell which program in {} is meant: {}\nname one of them, call it `main`, or move the others away",
        folder.display(),
        names.join(" or ")
    )]
    SeveralPrograms { folder: PathBuf, names: Vec<String> },
    #[error(
        "cannot tell the language of {}: it is not an executable, has no #! line, and its extension is none of {known}",
        path.display()
    )]
    UnknownLanguage { path: PathBuf, known: String },
    #[error("there is no language `{name}`; the languages are {known}")]
    NoSuchLanguage { name: String, known: String },
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: String },
    #[error("cannot build {}: {reason}", path.display())]
    Unbuildable { path: PathBuf, reason: String },
    #[error(
        "cannot write to the build cache {}: {cause}\nmake room there, or set REFUTE_CACHE_DIR to another folder",
        path.display()
    )]
    Cache { path: PathBuf, cause: String },
    #[error("could not run {tool}: {cause}")]
    Tool { tool: String, cause: String },
    #[error("interrupted")]
    Interrupted,
}

impl BuildError {
    pub(super) fn unreadable(path: &Path, cause: &io::Error) -> Self {
        Self::Unreadable { path: path.to_owned(), cause: cause.to_string() }
    }

    pub(super) fn unbuildable(path: &Path, reason: impl Into<String>) -> Self {
        Self::Unbuildable { path: path.to_owned(), reason: reason.into() }
    }

    pub(super) fn cache(path: &Path, cause: &io::Error) -> Self {
        Self::Cache { path: path.to_owned(), cause: cause.to_string() }
    }
}
