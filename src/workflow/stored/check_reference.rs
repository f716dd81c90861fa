//! Holds the reference to the stored cases.

use std::collections::HashMap;

use super::LoadedCase;
use crate::problem::Verdict;
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::{CaseRun, SetupError, SolutionResult};

impl SolutionUnderTest<'_> {
    /// A wrong answer, or a failure where its answer is needed, is an error of the set-up.
    /// Breaking a limit where the answer is stored harms nothing, and such runs are taken out of `result`.
    pub fn check_reference(&self, result: &mut SolutionResult) -> Result<(), SetupError> {
        let (name, problem) = (&self.executable().name, self.prepared.problem);
        let cases: HashMap<&str, &LoadedCase> =
            self.prepared.stored.iter().map(|case| (case.name.as_str(), case)).collect();
        let failed: Vec<(&CaseRun, &LoadedCase)> = (result.runs.iter())
            .filter(|run| run.verdict.is_failure())
            .filter_map(|run| Some((run, *cases.get(run.case.as_str())?)))
            .collect();
        let matters = |(run, case): &&(&CaseRun, &LoadedCase)| {
            run.verdict == Verdict::WrongAnswer || (case.stored_answer.is_none() && !case.is_regression())
        };
        if let Some((run, case)) = failed.iter().find(matters) {
            let failure = result.failures().find(|failure| failure.case.as_ref() == Some(&run.case));
            let cause =
                failure.and_then(|failure| failure.message.as_deref()).unwrap_or(run.verdict.in_words());
            let is_wrong = run.verdict == Verdict::WrongAnswer;
            let how = if is_wrong { "disagrees with the stored answer of" } else { "fails on" };
            let path = problem.name_of(&case.file.path);
            return Err(SetupError::Reference(format!("the reference {name} {how} {path}: {cause}")));
        }
        if let Some((first, _)) = failed.first() {
            let (count, case, verdict) = (failed.len(), &first.case, first.verdict);
            self.prepared.warn(format!(
                "the reference {name} cannot manage {count} of the stored cases, such as {case} ({verdict})"
            ));
        }
        result.runs.retain(|run| !run.verdict.is_failure());
        result.other_failures.clear();
        Ok(())
    }
}
