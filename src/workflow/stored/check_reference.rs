//! Holds the reference to the stored cases.

use std::collections::HashMap;

use crate::problem::Verdict;
use crate::workflow::error::{ReferenceError, SetupError};
use crate::workflow::loaded_case::LoadedCase;
use crate::workflow::results::SolutionResult;
use crate::workflow::solution_under_test::SolutionUnderTest;

impl SolutionUnderTest<'_> {
    /// Runs the reference on the stored cases, and holds it to them.
    pub fn verify_reference(&self) -> Result<(), SetupError> {
        let mut result = self.blank_result();
        self.run_stored(&mut result)?;
        self.check_reference(&mut result)
    }

    /// A wrong answer, or a failure where its answer is needed, is an error of the set-up.
    /// Breaking a limit where the answer is stored harms nothing, and such runs are taken out of `result`.
    pub fn check_reference(&self, result: &mut SolutionResult) -> Result<(), SetupError> {
        let (name, prepared) = (self.executable().name.clone(), self.prepared);
        let cases: HashMap<&str, &LoadedCase> =
            prepared.stored.iter().map(|case| (case.name.as_str(), case)).collect();
        let failed: Vec<(Verdict, &LoadedCase)> = result
            .runs
            .iter()
            .filter_map(|run| Some((run.outcome.failure()?, *cases.get(run.case.as_str())?)))
            .collect();
        let matters = |(verdict, case): &&(Verdict, &LoadedCase)| {
            *verdict == Verdict::WrongAnswer || (case.stored_answer.is_none() && !case.is_regression())
        };
        // An answer from elsewhere puts the reference in doubt. If it meets all of those, its own old answers are.
        if let Some(&(verdict, case)) =
            failed.iter().filter(matters).min_by_key(|(_, case)| case.is_from_the_reference())
        {
            let failure = result.found.iter().find(|failure| failure.case.as_ref() == Some(&case.name));
            let how = failure
                .and_then(|failure| failure.message.as_deref())
                .unwrap_or(verdict.in_words())
                .to_owned();
            let path = prepared.problem.name_of(&case.file.path);
            return Err(SetupError::from(match verdict {
                Verdict::WrongAnswer if case.is_from_the_reference() => prepared.stale_answer(case, &how),
                Verdict::WrongAnswer => ReferenceError::Disagrees { name, case: path, how },
                _ => ReferenceError::FailsOn { name, place: path, how },
            }));
        }
        if let Some((verdict, first)) = failed.first() {
            let (count, case) = (failed.len(), &first.name);
            prepared.warn(format!(
                "the reference {name} cannot manage {count} of the stored cases, such as {case} ({verdict})"
            ));
        }
        result.runs.retain(|run| run.outcome.failure().is_none());
        result.found.clear();
        Ok(())
    }
}
