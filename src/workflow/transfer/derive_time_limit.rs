//! Runs solutions on the stored cases, for what a package leaves to be measured.

use std::time::Duration;

use crate::exec;
use crate::package::TimeRule;
use crate::problem::{Problem, Solution, Verdict};
use crate::workflow::{Baselines, ProblemResult, Session, SetupError, check};

/// What an accepted solution may take on one case while it is timed.
const GENEROUS_LIMIT: Duration = Duration::from_secs(30);

/// Judges `solutions` with no search. The reference gives the answers that are missing, unless it is one of them.
pub fn on_stored_cases(
    session: &Session,
    problem: &Problem,
    solutions: Vec<Solution>,
) -> Result<ProblemResult, SetupError> {
    let is_apart =
        |it: &Solution| it.condition.is_none() && solutions.iter().all(|other| other.path != it.path);
    let reference = problem.reference.clone().filter(is_apart).map(|it| Solution { check_cases: None, ..it });
    let solutions =
        solutions.into_iter().map(|solution| Solution { check_cases: None, ..solution }).collect();
    let (generators, validators) = (Vec::new(), Vec::new());
    let problem = Problem {
        reference,
        // The subtasks' conditions need it.
        spec: problem.spec.clone().filter(|_| problem.has_points()),
        solutions,
        generators,
        validators,
        check_cases: Some(0),
        ..problem.clone()
    };
    let result = check(session, &[problem], &Baselines::default()).problems.pop();
    result.filter(|_| !exec::interrupted()).ok_or(SetupError::Interrupted)
}

/// The limit that the accepted solutions give on this machine, and a line that says how.
pub fn time_limit(
    session: &Session,
    problem: &Problem,
    rule: TimeRule,
) -> Result<Option<(Duration, String)>, SetupError> {
    let all = problem.reference.iter().chain(&problem.solutions);
    let accepted: Vec<Solution> = all.filter(|solution| solution.expectation.must_pass()).cloned().collect();
    let mut problem = problem.clone();
    problem.limits.cpu = GENEROUS_LIMIT;
    let result = on_stored_cases(session, &problem, accepted)?;
    let passed = result.solutions.iter().filter(|solution| solution.verdict() == Verdict::Accepted);
    Ok(passed.max_by(|left, right| left.max_cpu_ms().total_cmp(&right.max_cpu_ms())).map(|slowest| {
        let seconds = slowest.max_cpu_ms() / 1000.0;
        let steps = (seconds * rule.multiplier / rule.resolution_seconds).ceil().max(1.0);
        let name = slowest.path.rsplit('/').next().unwrap_or_default();
        let reason = format!(
            "the package states no time limit: this is {} times the {seconds:.2} s that {name} took here, rounded up",
            rule.multiplier
        );
        (Duration::from_millis((steps * rule.resolution_seconds * 1000.0).round() as u64), reason)
    }))
}
