//! What `gen` and `audit` share in their results. This is JSON that programs rely on.

use serde::Serialize;

use crate::package::FoundCases;
use crate::problem::Problem;
use crate::workflow::prepared_problem::PreparedProblem;
use crate::workflow::{ErrorReport, Session, SetupError};

/// What came of one problem.
#[derive(Serialize)]
pub struct Outcome<T> {
    pub id: String,
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<ErrorReport>,
    pub warnings: Vec<String>,
    /// `None` after an error or an interruption.
    #[serde(flatten)]
    pub result: Option<T>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct MutationScore {
    pub stopped: usize,
    /// They pass the set, although some valid input tells them from the reference.
    pub surviving: usize,
    /// No input was found that tells them from the reference, so they do not count.
    pub not_told_apart: usize,
    /// The share of the first two that is stopped.
    pub score: Option<f64>,
}

impl<T> Outcome<T> {
    pub(super) fn new(problem: &Problem, result: Result<T, SetupError>) -> Self {
        let error = result.as_ref().err().map(SetupError::report);
        Self {
            id: problem.id.clone(),
            title: problem.title.clone(),
            error,
            warnings: Vec::new(),
            result: result.ok(),
        }
    }

    /// Does `work` on the prepared problem, and keeps the warnings and the error.
    pub(super) fn of(
        session: &Session,
        problem: &Problem,
        cases: Result<FoundCases, SetupError>,
        work: impl FnOnce(&PreparedProblem) -> Result<T, SetupError>,
    ) -> Self {
        let mut result = None;
        let held = PreparedProblem::hold(session, problem, cases, |prepared, _| {
            for skipped in &problem.skipped {
                prepared.warn(format!(
                    "{} is not judged: {}",
                    problem.name_of(&skipped.path),
                    skipped.reason
                ));
            }
            work(prepared).map(|done| result = Some(done))
        });
        Self { id: held.id, title: held.title, error: held.error, warnings: held.warnings, result }
    }
}

impl MutationScore {
    pub(super) fn new(stopped: usize, surviving: usize, not_told_apart: usize) -> Self {
        let score = (stopped + surviving > 0).then(|| stopped as f64 / (stopped + surviving) as f64);
        Self { stopped, surviving, not_told_apart, score }
    }
}
