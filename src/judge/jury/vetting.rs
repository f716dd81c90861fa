//! Checks the reference and its answers, so that their faults are not blamed on a solution.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use super::{CheckedBuild, Jury};
use crate::exec::Worker;
use crate::judge::{Case, Executable, JudgeError, Judgement, Startup};
use crate::problem::Verdict;

/// So many of the reference's first crashes are repeated cold. The rest are taken on trust.
const DOUBTED_CRASHES: u32 = 3;
/// So many answers are put to the checker to learn whether they have the form of an output.
const FORMAT_PROBES: u32 = 3;

#[derive(Default)]
pub struct Vetting {
    checked_reference: OnceLock<CheckedBuild>,
    /// Whether every run of the reference is repeated in its checked build, and not only the disputed ones.
    is_strict: AtomicBool,
    crashes: AtomicU32,
    probed_answers: AtomicU32,
    accepted_answers: AtomicU32,
}

/// Why what the reference printed is no answer.
#[derive(Clone, Debug, thiserror::Error)]
pub enum AnswerFault {
    #[error("undefined behaviour: {0}")]
    UndefinedBehaviour(String),
    #[error("the checker rejects its answer: {0}")]
    Rejected(String),
    #[error("its answer changes from run to run")]
    NonDeterministic,
}

impl Vetting {
    /// From now on a disputed answer counts only if `checked` finds no undefined behaviour on its input.
    pub fn use_checked_reference(&self, checked: CheckedBuild) {
        let _ = self.checked_reference.set(checked);
    }

    pub fn has_checked_reference(&self) -> bool {
        self.checked_reference.get().is_some()
    }

    pub(super) fn doubts_crash(&self) -> bool {
        self.crashes.load(Relaxed) < DOUBTED_CRASHES && self.crashes.fetch_add(1, Relaxed) < DOUBTED_CRASHES
    }
}

impl Jury {
    /// From now on no input on which the checked reference finds undefined behaviour has an answer.
    pub fn vet_every_answer(&self) {
        self.vetting.is_strict.store(true, Relaxed);
        self.memo.forget_all();
    }

    /// What is wrong with the reference's answer, against which a solution got `judgement`.
    pub fn fault_in_answer(
        &self,
        worker: Worker,
        case: Case,
        judgement: &Judgement,
    ) -> Result<Option<AnswerFault>, JudgeError> {
        if judgement.verdict != Verdict::WrongAnswer || case.answer.is_none() {
            return Ok(None);
        }
        match self.undefined_behaviour_of_reference(worker, case)? {
            None => Ok(self.objection_to_answer(worker, case, judgement)?.map(AnswerFault::Rejected)),
            fault => Ok(fault),
        }
    }

    /// It finds none before [`Vetting::use_checked_reference`].
    pub fn undefined_behaviour_of_reference(
        &self,
        worker: Worker,
        case: Case,
    ) -> Result<Option<AnswerFault>, JudgeError> {
        let Some(programs) = self.reference.as_ref().zip(self.vetting.checked_reference.get()) else {
            return Ok(None);
        };
        Ok(self
            .undefined_behaviour(worker, programs, case, Startup::Warm)?
            .map(AnswerFault::UndefinedBehaviour))
    }

    /// Why the checker rejects the answer itself, where that may be why it rejected a lawful output.
    pub fn objection_to_answer(
        &self,
        worker: Worker,
        case: Case,
        judgement: &Judgement,
    ) -> Result<Option<String>, JudgeError> {
        let (Some(answer), output) = (case.answer, &judgement.run.stdout[..]) else { return Ok(None) };
        // Some answers hold only what the checker needs, such as the best score. Outputs pass against those.
        let are_not_outputs =
            self.vetting.probed_answers.load(Relaxed) > 0 && self.vetting.accepted_answers.load(Relaxed) == 0;
        if judgement.verdict != Verdict::WrongAnswer
            || !self.has_own_checker()
            || answer.trim_ascii().is_empty()
            || are_not_outputs
            || !self.checker.accepts(worker, [case.input, output, output])?
        {
            return Ok(None);
        }
        let mut own = Judgement { verdict: Verdict::Accepted, message: None, ..judgement.clone() };
        own.run.stdout = answer.to_vec();
        match self.checker.check(worker, (case.input, answer), &mut own, Startup::Warm) {
            Err(JudgeError::Tool(_)) => Ok(None),
            checked => checked.map(|()| {
                (!own.passed()).then(|| own.message.unwrap_or_else(|| "it gives no reason".to_owned()))
            }),
        }
    }

    /// Whether the checker accepts `answer` as an output.
    pub fn accepts_answer(&self, worker: Worker, input: &[u8], answer: &[u8]) -> Result<bool, JudgeError> {
        self.checker.accepts(worker, [input, answer, answer])
    }

    /// An output has passed against `answer`.
    pub(super) fn learn_answer_format(
        &self,
        worker: Worker,
        input: &[u8],
        answer: &[u8],
    ) -> Result<(), JudgeError> {
        let Vetting { probed_answers, accepted_answers, .. } = &self.vetting;
        if self.has_own_checker() && probed_answers.load(Relaxed) < FORMAT_PROBES {
            accepted_answers.fetch_add(self.accepts_answer(worker, input, answer)?.into(), Relaxed);
            probed_answers.fetch_add(1, Relaxed);
        }
        Ok(())
    }

    /// Disqualifies a run of the reference that ended with status 0 and still gave no answer.
    pub(super) fn vet_reference_run(
        &self,
        worker: Worker,
        reference: &Executable,
        input: &[u8],
        judgement: &mut Judgement,
    ) -> Result<(), JudgeError> {
        if reference.program().says_thread_died(&judgement.run.stderr) {
            judgement.disqualify("one of its threads died".to_owned());
        } else if self.vetting.is_strict.load(Relaxed)
            && let Some(fault) = self.undefined_behaviour_of_reference(
                worker,
                Case { input, answer: Some(&judgement.run.stdout) },
            )?
        {
            judgement.disqualify(fault.to_string());
        }
        Ok(())
    }

    fn has_own_checker(&self) -> bool {
        self.checker.program().is_some() && self.interactor.is_none()
    }
}
