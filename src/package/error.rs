//! Why a package could not be read or written.

use std::fmt::Display;

use crate::problem::ProblemError;

#[derive(Debug, thiserror::Error)]
pub enum PackageError {
    #[error("{place}: {reason}")]
    Faulty { place: String, reason: String },
    #[error(transparent)]
    Problem(#[from] ProblemError),
}

impl PackageError {
    pub fn at(place: impl Display, reason: impl Display) -> Self {
        Self::Faulty { place: place.to_string(), reason: reason.to_string() }
    }
}
