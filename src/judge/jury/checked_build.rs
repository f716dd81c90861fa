//! A program built with the sanitizers, which shows undefined behaviour that the usual build gets away with.

use std::path::PathBuf;
use std::time::Duration;

use super::Jury;
use crate::compare::{Comparison, Tolerance, compare};
use crate::exec::Worker;
use crate::judge::{Case, Executable, JudgeError, Judgement, Startup};
use crate::toolchain::{STACK_OVERFLOW, sanitizer_finding};

/// A longer run may be one that works until a clock says stop, and so gets less done when it is checked.
const LONGEST_COMPARED_RUN: Duration = Duration::from_millis(50);
const CHANGED_OUTPUT: &str = "its output changes when local variables start with a pattern, so it probably reads one before setting it";

#[derive(Clone)]
pub struct CheckedBuild {
    pub executable: Executable,
    /// The main file, which findings name.
    pub source: PathBuf,
}

impl CheckedBuild {
    /// What the sanitizers reported in one of its runs.
    pub fn report(&self, judgement: &Judgement) -> Option<String> {
        // Checked frames are larger, so the stack can overflow where the real one holds.
        let finding =
            (!judgement.passed()).then(|| sanitizer_finding(&judgement.run.stderr, &self.source))?;
        finding.filter(|finding| !finding.ends_with(STACK_OVERFLOW))
    }
}

impl Jury {
    /// The undefined behaviour, if any, of `usual` on a case whose answer is its own output.
    pub fn undefined_behaviour(
        &self,
        worker: Worker,
        (usual, checked): (&Executable, &CheckedBuild),
        case: Case,
        startup: Startup,
    ) -> Result<Option<String>, JudgeError> {
        let judgement = self.run(worker, &checked.executable, case, startup)?;
        self.finding_in(worker, (usual, checked), case, &judgement)
    }

    /// The same, given the checked build's `judgement` on that case.
    pub fn finding_in(
        &self,
        worker: Worker,
        (usual, checked): (&Executable, &CheckedBuild),
        case: Case,
        judgement: &Judgement,
    ) -> Result<Option<String>, JudgeError> {
        let finding = checked.report(judgement);
        let (Some(answer), output) = (case.answer, &judgement.run.stdout) else { return Ok(finding) };
        if finding.is_some() || !judgement.passed() || answer == output || self.interactor.is_some() {
            return Ok(finding);
        }
        // Optimisation may round otherwise, and where several outputs are right a change is no fault.
        if self.checker.program().is_some() && self.checker.accepts(worker, [case.input, output, answer])? {
            return Ok(None);
        }
        if answer.contains(&b'.')
            && compare(&Comparison::Float(Tolerance::either(1e-6)), answer, output).is_ok()
        {
            return Ok(None);
        }
        // In turns, so that a program that is seeded by the clock cannot pass for two steady ones.
        for (program, earlier) in [(usual, answer), (&checked.executable, &output[..])].repeat(2) {
            let again = self.run(worker, program, case, Startup::Cold)?;
            let is_timed = program.is(usual) && again.run.cpu > LONGEST_COMPARED_RUN;
            if again.run.stdout != earlier || is_timed {
                return Ok(None);
            }
        }
        let name = checked.source.file_name().unwrap_or_default().display();
        Ok(Some(format!("{name}: {CHANGED_OUTPUT}")))
    }
}
