//! Stores a counterexample as a case, so that it runs first from then on.

use super::prepared_problem::PreparedProblem;
use super::source::tidy_input;
use super::{Report, Session, SetupError, SolutionResult};
use crate::input;
use crate::judge::{Case, Startup, digest};
use crate::problem::{Problem, shown, write_new};

/// A harness's own description and jury, which a case that was found under other flags must pass to be stored.
/// A stored case that they reject would give false verdicts for good.
pub struct StoringRules<'a>(Option<PreparedProblem<'a>>);

impl<'a> StoringRules<'a> {
    /// `own` is `None` where the case was found under the harness's own settings.
    pub fn of(session: &'a Session<'a>, own: Option<&'a Problem>) -> Result<Self, SetupError> {
        own.map(|problem| PreparedProblem::open(session, problem, &[])).transpose().map(Self)
    }

    /// Why the case must not be stored. It completes "since …".
    pub fn objection(&self, input: &[u8], answer: Option<&[u8]>) -> Result<Option<String>, SetupError> {
        let Some(PreparedProblem { session, problem, jury, .. }) = &self.0 else { return Ok(None) };
        let worker = session.workers.first();
        let (input, flaw) = tidy_input(problem.spec.as_ref(), input.to_vec());
        if let Some(flaw) = flaw.map_or_else(|| jury.objection(worker, &input), |flaw| Ok(Some(flaw)))? {
            return Ok(Some(format!("it is not a valid input of the harness's own {}: {flaw}", problem.id)));
        }
        let answered = problem.spec_where(problem.reference.iter().flat_map(|it| &it.condition))?;
        let is_answered = answered.is_none_or(|spec| input::validate(&spec, &input).is_ok());
        let Some(reference) = jury.reference.as_ref().filter(|_| is_answered) else { return Ok(None) };
        let verdict = jury.judge(worker, reference, Case { input: &input, answer }, Startup::Cold)?.verdict;
        Ok(verdict
            .is_failure()
            .then(|| format!("the harness's own reference {} gets {verdict} on it", reference.name)))
    }
}

/// Does nothing outside a harness.
pub fn save_regression(prepared: &PreparedProblem, result: &mut SolutionResult) {
    let problem = prepared.problem;
    save_counterexample(prepared.session, problem, problem.without_flags.as_deref(), result);
}

/// Stores the unexpected counterexamples of shards, which leave that so as not to change each other's cases.
pub fn save_counterexamples(session: &Session, report: &mut Report, problems: &[&Problem]) {
    for results in &mut report.problems {
        let Some(&problem) = problems.iter().find(|problem| problem.id == results.id) else { continue };
        // Nothing tells which flags the shards ran under.
        let own = problem.without_flags.as_deref().unwrap_or(problem);
        for result in results.solutions.iter_mut().filter(|result| !result.is_ok()) {
            save_counterexample(session, problem, Some(own), result);
        }
    }
}

/// Does nothing for a failure on a case that is stored already.
fn save_counterexample(
    session: &Session,
    problem: &Problem,
    own: Option<&Problem>,
    result: &mut SolutionResult,
) {
    let Some(cases_dir) = &problem.cases_dir else { return };
    // It is meant to fail somewhere, and the stored cases are for the setter to choose.
    if result.has_claim() {
        return;
    }
    let Some(found) = result.counterexample_mut().filter(|found| found.case.is_none()) else { return };
    let (input, answer) = found.valid_case();
    let (input, answer) = (input.as_bytes(), answer.map(str::as_bytes));
    let path = cases_dir
        .join("regressions")
        .join(found.group.as_deref().unwrap_or_default())
        .join(format!("{:010x}.in", digest(input) >> 88));
    let save = || -> Result<Option<String>, SetupError> {
        let objection = StoringRules::of(session, own)?.objection(input, answer)?;
        if objection.is_none() {
            // The input goes first: an answer without one is an error for every later run.
            write_new(&path, input)?;
            answer.iter().try_for_each(|answer| write_new(&path.with_extension("out"), answer))?;
        }
        Ok(objection)
    };
    match save() {
        Ok(None) => found.saved = Some(shown(&path)),
        Ok(Some(objection)) => found.notes.push(format!("it is not saved, since {objection}")),
        Err(error) => found.notes.push(format!("it could not be saved: {error}")),
    }
}
