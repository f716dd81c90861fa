//! Remembers the last counterexample for a file, so that an edit which fixes nothing cannot pass.

use super::blame::{Effort, replay};
use super::error::SetupError;
use super::results::SolutionResult;
use super::solution_under_test::SolutionUnderTest;
use crate::toolchain::Key;

/// Adds it to `result` if it still fails.
pub fn try_last_counterexample(
    tested: &SolutionUnderTest,
    effort: Effort,
    result: &mut SolutionResult,
) -> Result<(), SetupError> {
    let Some(last) = tested.prepared.session.toolchains.cache().get::<String>(&key(tested)) else {
        return Ok(());
    };
    if let Some(mut found) = replay(tested, last.info.as_bytes(), effort)? {
        found.notes.push("this input also broke it in an earlier run".to_owned());
        result.found.push(found);
    }
    Ok(())
}

/// Failing to write it only costs time.
pub fn remember_counterexample(tested: &SolutionUnderTest, result: &SolutionResult) {
    if let Some(found) = result.counterexample().filter(|found| found.case.is_none()) {
        let _ = tested.prepared.session.toolchains.cache().put(&key(tested), found.valid_case().0.to_owned());
    }
}

/// One file's name serves many problems. A description tells whether the input is still valid; a generator cannot.
fn key(tested: &SolutionUnderTest) -> Key {
    let generators = tested.prepared.generators.iter().filter(|_| !tested.prepared.knows_validity());
    let own = Key::new("last-counterexample").with(tested.solution.path.as_os_str().as_encoded_bytes());
    generators.fold(own, |key, generator| {
        key.with(generator.executable.built.fingerprint()).with(generator.args.join(" "))
    })
}
