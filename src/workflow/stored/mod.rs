//! Reads stored cases and runs a solution on them.

mod check_reference;
mod run;
mod timeout_after_tle;

use std::sync::{Arc, OnceLock};

use super::prepared_problem::PreparedProblem;
use super::{Session, SetupError};
use crate::exec::Worker;
use crate::input;
use crate::judge::{Answer, Judgement, Startup, digest};
use crate::package::{CaseFile, StoredCase};
use crate::problem::Problem;
use crate::spec::Spec;

pub use run::Record;
pub use timeout_after_tle::{TimeoutAfterTle, cut_short};

pub struct LoadedCase {
    pub name: String,
    pub file: CaseFile,
    /// In the description's own format, where it fits the description.
    pub input: Vec<u8>,
    pub stored_answer: Option<Arc<[u8]>>,
    /// How it breaks the description.
    pub flaw: Option<String>,
    /// Of the input and the stored answer.
    pub digest: u128,
    reference_answer: OnceLock<Option<Arc<[u8]>>>,
}

pub fn load_cases(
    session: &Session,
    problem: &Problem,
    cases: &[StoredCase],
) -> Result<Vec<LoadedCase>, SetupError> {
    session.workers.try_map(cases, |_, case| LoadedCase::load(problem.spec.as_ref(), case))
}

/// An input as a judge would hold it, and how it breaks the description if it does.
pub fn tidy_input(spec: Option<&Spec>, mut text: Vec<u8>) -> (Vec<u8>, Option<String>) {
    if text.last().is_some_and(|&last| last != b'\n') {
        text.push(b'\n');
    }
    let Some(spec) = spec.filter(|spec| input::validate(spec, &text).is_err()) else { return (text, None) };
    match input::read(spec, &text) {
        Ok(values) => {
            text.clear();
            input::write(spec, &values, &mut text);
            (text, None)
        }
        Err(error) => (text, Some(error.to_string())),
    }
}

impl LoadedCase {
    fn load(spec: Option<&Spec>, case: &StoredCase) -> Result<Self, SetupError> {
        let (input, flaw) = tidy_input(spec, case.input.read()?);
        let stored_answer: Option<Arc<[u8]>> =
            case.answer.as_ref().map(CaseFile::read).transpose()?.map(Arc::from);
        let digest = digest(&input) ^ stored_answer.as_deref().map_or(0, digest).rotate_left(1);
        let (name, file) = (case.name.clone(), case.input.clone());
        Ok(Self { name, file, input, stored_answer, flaw, digest, reference_answer: OnceLock::new() })
    }

    /// Whether it lies within the conditions that `spec` has been narrowed by.
    pub fn fits(&self, spec: Option<&Spec>) -> bool {
        spec.is_none_or(|spec| spec.conditions().is_empty() || input::validate(spec, &self.input).is_ok())
    }

    fn is_regression(&self) -> bool {
        self.name.starts_with("regressions/")
    }

    /// The stored answer, or else the reference's.
    pub fn answer(
        &self,
        prepared: &PreparedProblem,
        worker: Worker,
    ) -> Result<Option<Arc<[u8]>>, SetupError> {
        if let Some(known) =
            self.stored_answer.as_ref().map(|_| &self.stored_answer).or(self.reference_answer.get())
        {
            return Ok(known.clone());
        }
        let problem = prepared.problem;
        let name = problem.name_of(&self.file.path);
        let reference_spec =
            problem.spec_where(problem.reference.iter().flat_map(|reference| &reference.condition))?;
        let lack = match self
            .fits(reference_spec.as_ref())
            .then(|| prepared.jury.answer(worker, &self.input, Startup::Cold))
        {
            Some(Ok(Answer::Given(text))) => {
                return Ok(self.reference_answer.get_or_init(|| Some(text)).clone());
            }
            Some(Ok(Answer::NoReference)) if prepared.jury.interactor.is_some() => return Ok(None),
            Some(Ok(Answer::NoReference)) => "there is no reference to give one".to_owned(),
            Some(Ok(Answer::Failed(failure))) => format!("the reference fails on it: {}", describe(&failure)),
            Some(Err(error)) => return Err(error.into()),
            None => "it lies outside the reference's `where`".to_owned(),
        };
        // A crash or a time-out is saved as a regression even where no answer could be had.
        if !self.is_regression() {
            return Err(SetupError::Reference(format!("{name} has no stored answer, and {lack}")));
        }
        prepared.warn(format!("{name} can show only crashes and limits: it has no answer, and {lack}"));
        Ok(self.reference_answer.get_or_init(|| None).clone())
    }
}

/// A failure in a line or two: the verdict, its cause, and the last words on stderr.
pub fn describe(judgement: &Judgement) -> String {
    let stderr = String::from_utf8_lossy(&judgement.run.stderr);
    let lines: Vec<&str> = stderr.trim_end().lines().rev().take(6).collect();
    let last_words: String = lines.iter().rev().map(|line| format!("\n  {line:.200}")).collect();
    let cause = judgement.message.as_ref().map(|message| format!(", {message}")).unwrap_or_default();
    format!("{}{cause}{last_words}", judgement.verdict.in_words())
}
