//! The command `describe`: the description that a statement or a validator gives.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::prepared_problem::{PreparedProblem, heading};
use super::{Session, SetupError, lossy};
use crate::exec::Deadline;
use crate::input::{self, Learnt};
use crate::judge::{BuiltTool, ToolRole, objection};
use crate::package::{CaseFile, named_cases};
use crate::problem::{Checker, Problem, shown};
use crate::statement::Sample;

const TIME_TO_LEARN: Duration = Duration::from_secs(22);
/// Enough to see an input's shape, even where the problem has hundreds of large cases.
const MOST_SAMPLES: usize = 20;
const LARGEST_SAMPLE: u64 = 20_000;

/// This is its JSON.
#[derive(Serialize)]
pub struct Description {
    pub description: String,
    pub checker: String,
    pub several_answers: bool,
    pub interactive: bool,
    pub time_limit_ms: u64,
    pub memory_limit_kib: u64,
    pub samples: Vec<Sample>,
    pub unread: Vec<String>,
}

/// Without a description of its own, the problem's validators are asked, starting from `files` or its cases.
pub fn describe(session: &Session, problem: &Problem, files: &[PathBuf]) -> Result<Description, SetupError> {
    let statement = problem.statement.as_deref();
    let (description, samples) = match &problem.spec {
        Some(spec) => (spec.text().to_owned(), statement.map(|it| it.samples.clone()).unwrap_or_default()),
        None if problem.validators.is_empty() => {
            let advice = "give --statement SOURCE, or --validator PROGRAM and some samples";
            return Err(SetupError::Usage(format!("there is nothing to describe the input from; {advice}")));
        }
        None => {
            let validators = session.tools(problem, ToolRole::Validator, &problem.validators)?;
            let samples = valid_samples(session, problem, &validators, files)?;
            let Learnt { description, guesses } = learn(session, &validators, &samples)?;
            (input::with_remarks(&description, &[], &guesses), samples)
        }
    };
    let unread = input::unread_in(&description).chain(input::guesses_in(&description));
    Ok(Description {
        checker: heading(problem).checker,
        several_answers: statement
            .map_or(matches!(problem.checker, Checker::Program(_)), |it| it.judging.several_answers),
        interactive: problem.interactor.is_some() || statement.is_some_and(|it| it.judging.interactive),
        time_limit_ms: problem.limits.cpu.as_millis() as u64,
        memory_limit_kib: problem.limits.memory.0 >> 10,
        samples,
        unread: unread.map(str::to_owned).collect(),
        description,
    })
}

fn valid_samples(
    session: &Session,
    problem: &Problem,
    validators: &[BuiltTool],
    files: &[PathBuf],
) -> Result<Vec<Sample>, SetupError> {
    let found =
        if files.is_empty() { PreparedProblem::cases_of(problem, None)? } else { named_cases(files)? };
    let mut samples = Vec::new();
    for case in found.cases.iter().filter(|case| case.input.size() <= LARGEST_SAMPLE).take(MOST_SAMPLES) {
        let input = super::source::tidy_input(None, case.input.read()?).0;
        if let Some(reason) = objection(validators, session.workers.first(), &input)? {
            return Err(SetupError::Usage(format!(
                "{} is not a valid input: {reason}",
                shown(&case.input.path)
            )));
        }
        let output = case.answer.as_ref().map(CaseFile::read).transpose()?.unwrap_or_default();
        samples.push(Sample { input: lossy(&input), output: lossy(&output) });
    }
    if samples.is_empty() {
        return Err(SetupError::Usage(format!(
            "name at least one valid input of up to {LARGEST_SAMPLE} bytes"
        )));
    }
    Ok(samples)
}

fn learn(session: &Session, validators: &[BuiltTool], samples: &[Sample]) -> Result<Learnt, SetupError> {
    let started = Instant::now();
    let deadline = Deadline::new(Some(started + TIME_TO_LEARN));
    let is_valid = |input: &[u8]| {
        session.progress(
            "asking the validator",
            started.elapsed().div_duration_f64(TIME_TO_LEARN).min(1.0),
            "",
        );
        // A validator that breaks a limit on an input has not accepted it.
        deadline
            .enforce(|| objection(validators, session.workers.first(), input))
            .is_ok_and(|it| it.is_none())
    };
    let is_over = || deadline.has_passed() || crate::exec::interrupted();
    let questions = input::Questions { is_valid: &is_valid, is_over: &is_over };
    let learnt =
        input::learn(&Vec::from_iter(samples.iter().map(|sample| sample.input.as_bytes())), &questions);
    crate::exec::check_interrupt()?;
    learnt.ok_or_else(|| {
        SetupError::Description("no description fits the samples; write one by hand".to_owned())
    })
}
