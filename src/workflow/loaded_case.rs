//! A stored case, read into memory.

use std::sync::{Arc, OnceLock};

use super::error::SetupError;
use super::membership::Membership;
use super::source::tidy_input;
use crate::input;
use crate::judge::digest;
use crate::package::{CaseFile, StoredCase};
use crate::problem::{Problem, is_sample};
use crate::spec::Spec;

/// An input and its answer.
pub type AnsweredInput = (Arc<[u8]>, Arc<[u8]>);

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
    /// Those that it lies in, without those that include them.
    pub subtasks: Vec<String>,
    /// Where none is stored, once the reference has been asked.
    pub reference_answer: OnceLock<Option<Arc<[u8]>>>,
}

impl LoadedCase {
    pub fn load(problem: &Problem, membership: &Membership, case: &StoredCase) -> Result<Self, SetupError> {
        let (input, flaw) = tidy_input(problem.spec.as_ref(), case.input.read()?);
        let group = problem.group_of(&case.name).map(|group| group.name.as_str());
        let subtasks = match is_sample(&case.name) {
            true => membership.of_sample(group, &input),
            false => membership.of_input(group, &input),
        };
        let stored_answer: Option<Arc<[u8]>> =
            case.answer.as_ref().map(CaseFile::read).transpose()?.map(Arc::from);
        let digest = digest(&input) ^ stored_answer.as_deref().map_or(0, digest).rotate_left(1);
        let (name, file) = (case.name.clone(), case.input.clone());
        Ok(Self {
            name,
            file,
            input,
            stored_answer,
            flaw,
            digest,
            subtasks,
            reference_answer: OnceLock::new(),
        })
    }

    /// Whether it lies within the conditions that `spec` has been narrowed by.
    pub fn fits(&self, spec: Option<&Spec>) -> bool {
        spec.is_none_or(|spec| spec.conditions().is_empty() || input::validate(spec, &self.input).is_ok())
    }

    /// Whether refute stored its answer, which a reference gave at that time.
    pub fn is_from_the_reference(&self) -> bool {
        self.is_regression() || self.name.starts_with("generated/")
    }

    pub fn is_regression(&self) -> bool {
        self.name.starts_with("regressions/")
    }
}
