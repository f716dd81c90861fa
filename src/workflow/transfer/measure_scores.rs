//! Runs an imported problem's partial solutions, for the scores that its package does not state.

use super::derive_time_limit::on_stored_cases;
use crate::package::Package;
use crate::problem::{ExpectedScore, Problem, Solution};
use crate::workflow::{Session, SetupError};

/// Gives a note on what it measured.
pub fn measure_scores(
    session: &Session,
    problem: &Problem,
    package: &mut Package,
) -> Result<Option<String>, SetupError> {
    let folder = format!("{}/", package.place("solutions"));
    let is_unscored = |solution: &&Solution| {
        let key = problem.name_of(&solution.path).replacen(&folder, "", 1);
        package.without_score.contains(&key)
    };
    let solutions: Vec<Solution> = problem.solutions.iter().filter(is_unscored).cloned().collect();
    if solutions.is_empty() || !problem.has_points() {
        return Ok(None);
    }
    let result = on_stored_cases(session, problem, solutions)?;
    result.error.into_iter().for_each(|error| package.omit("the solutions' scores", error.message));
    let mut measured = 0;
    for solution in
        result.solutions.iter().filter(|solution| solution.program().is_some() && !solution.reference)
    {
        // One that earns nothing is held to its verdict, which says more.
        if let Some(score) =
            solution.score().filter(|score| score.0 > 0.0 || !solution.expectation.must_fail())
        {
            package
                .settings
                .set_score(&solution.path.replacen(&folder, "", 1), ExpectedScore::Exactly(score));
            measured += 1;
        }
    }
    Ok((measured > 0)
        .then(|| format!("the package states no scores: {measured} were measured here, on its cases")))
}
