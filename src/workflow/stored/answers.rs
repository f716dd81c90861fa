//! The answer to a stored case, and whether a solution can be blamed for departing from it.

use std::sync::Arc;

use crate::exec::Worker;
use crate::judge::{Answer, Case, Judgement, Startup};
use crate::problem::Verdict;
use crate::workflow::error::{ReferenceError, SetupError};
use crate::workflow::loaded_case::LoadedCase;
use crate::workflow::prepared_problem::PreparedProblem;

impl PreparedProblem<'_> {
    /// The stored answer, or else the reference's.
    pub fn answer_to(&self, case: &LoadedCase, worker: Worker) -> Result<Option<Arc<[u8]>>, SetupError> {
        if let Some(known) =
            case.stored_answer.as_ref().map(|_| &case.stored_answer).or(case.reference_answer.get())
        {
            return Ok(known.clone());
        }
        let (problem, name) = (self.problem, self.problem.name_of(&case.file.path));
        let reference_spec =
            problem.spec_where(problem.reference.iter().flat_map(|reference| &reference.condition))?;
        let answer =
            case.fits(reference_spec.as_ref()).then(|| self.jury.answer(worker, &case.input, Startup::Cold));
        let lack = match answer.transpose()? {
            Some(Answer::Given(text)) => return Ok(case.reference_answer.get_or_init(|| Some(text)).clone()),
            Some(Answer::NoReference) if self.jury.interactor.is_some() => return Ok(None),
            Some(Answer::NoReference) => "there is no reference to give one".to_owned(),
            Some(Answer::Failed(failure)) => {
                format!("the reference fails on it: {}", self.reference_summary(&failure))
            }
            None => "it lies outside the reference's `where`".to_owned(),
        };
        // A crash or a time-out is saved as a regression even where no answer could be had.
        if !case.is_regression() {
            return Err(ReferenceError::NoAnswer { case: name, lack }.into());
        }
        self.warn(format!("{name} can show only crashes and limits: it has no answer, and {lack}"));
        Ok(case.reference_answer.get_or_init(|| None).clone())
    }

    /// An error if the answer against which a solution got `judgement` is itself in doubt.
    pub(super) fn refuse_unsound_answer(
        &self,
        case: &LoadedCase,
        answer: Option<&[u8]>,
        judgement: &Judgement,
    ) -> Result<(), SetupError> {
        if judgement.verdict != Verdict::WrongAnswer {
            return Ok(());
        }
        let (worker, question) = (self.session.workers.first(), Case { input: &case.input, answer });
        let path = self.problem.name_of(&case.file.path);
        if case.stored_answer.is_some() {
            if let Some(reason) = self.jury.objection_to_answer(worker, question, judgement)? {
                return Err(ReferenceError::RejectedStoredAnswer { case: path, reason }.into());
            }
            let Some(reference) = self.jury.reference.as_ref().filter(|_| case.is_from_the_reference())
            else {
                return Ok(());
            };
            let own = self.jury.judge(worker, reference, question, Startup::Cold)?;
            if own.verdict == Verdict::WrongAnswer {
                return Err(self.stale_answer(case, own.message.as_deref().unwrap_or_default()).into());
            }
            if !own.passed() {
                return Ok(());
            }
        }
        self.make_checked_builds(&Vec::from_iter(&self.problem.reference))?;
        let Some(fault) = self.jury.fault_in_answer(worker, question, judgement)? else { return Ok(()) };
        Err(ReferenceError::UnsoundAnswer { name: self.reference_name(), place: path, fault }.into())
    }

    pub(super) fn stale_answer(&self, case: &LoadedCase, how: &str) -> ReferenceError {
        let cure = if case.is_regression() {
            "delete that file, and the reference will answer afresh"
        } else {
            "run `refute gen`"
        };
        let answer = self.problem.name_of(&case.file.path.with_extension("out"));
        ReferenceError::StaleAnswer { name: self.reference_name(), answer, how: how.to_owned(), cure }
    }
}
