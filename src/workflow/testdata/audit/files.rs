//! What is wrong with the stored files themselves: invalid inputs, duplicates and wrong answers.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::results::{Hole, HoleKind};
use crate::exec::Worker;
use crate::input::{self, Coverage};
use crate::judge::{Case, Startup, digest, objection};
use crate::problem::Verdict;
use crate::workflow::loaded_case::LoadedCase;
use crate::workflow::prepared_problem::PreparedProblem;
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::testdata::weighed_case::{WeighedCase, Weigher};
use crate::workflow::{ReferenceError, SetupError};

pub struct Inspected<'a> {
    pub case: &'a LoadedCase,
    pub holes: Vec<Hole>,
    /// `None` if the input is invalid in more than its spacing, so that what it shows is worth nothing.
    pub weighed: Option<WeighedCase>,
    /// Whether the reference has given the answer, or agreed with it.
    pub is_confirmed: bool,
    pub coverage: Option<Coverage>,
}

pub fn inspect<'a>(
    prepared: &'a PreparedProblem,
    reference: Option<&SolutionUnderTest>,
) -> Result<Vec<Inspected<'a>>, SetupError> {
    let (problem, session) = (prepared.problem, prepared.session);
    let spec = problem.spec_where(&session.options.condition)?;
    let (scale, blank) =
        (spec.as_ref().map(Weigher::new).unwrap_or_default(), spec.as_ref().map(Coverage::new));
    let cases: Vec<&LoadedCase> = prepared.stored.iter().filter(|case| case.fits(spec.as_ref())).collect();
    session.workers.try_map(&cases, |worker, &case| {
        session.progress(&problem.id, 0.0, &case.name);
        let mut inspected =
            Inspected { case, holes: Vec::new(), weighed: None, is_confirmed: false, coverage: None };
        let (fault, is_usable) = fault(prepared, worker, case)?;
        inspected.holes.extend(
            fault.map(|fault| Hole::new(HoleKind::InvalidInput, problem.name_of(&case.file.path), fault)),
        );
        if !is_usable {
            return Ok(inspected);
        }
        let values = spec.as_ref().and_then(|spec| input::read(spec, &case.input).ok());
        if let (Some(mut coverage), Some(spec), Some(values)) = (blank.clone(), &spec, &values) {
            coverage.record(spec, values);
            inspected.coverage = Some(coverage);
        }
        let weight = scale.weigh(&case.input, values.as_ref());
        let mut weighed = WeighedCase {
            input: Arc::from(&*case.input),
            answer: case.stored_answer.clone(),
            weight,
            cpu: Duration::ZERO,
        };
        if let Some(reference) = reference.filter(|reference| reference.may_run_on(&case.input)) {
            inspected.ask(reference, worker, &mut weighed)?;
        }
        Ok(Inspected { weighed: Some(weighed), ..inspected })
    })
}

/// How the file is invalid, if it is, and whether it is a valid input once its spacing is mended.
fn fault(
    prepared: &PreparedProblem,
    worker: Worker,
    case: &LoadedCase,
) -> Result<(Option<String>, bool), SetupError> {
    let (problem, raw) = (prepared.problem, case.file.read_raw()?);
    let breach =
        |spec: &Option<_>, text: &[u8]| spec.as_ref().and_then(|spec| input::validate(spec, text).err());
    let validators = prepared.validators_in(problem.group_of(&case.name));
    if let Some(flaw) =
        case.flaw.clone().map_or_else(|| objection(validators, worker, &case.input), |flaw| Ok(Some(flaw)))?
    {
        return Ok((Some(flaw), false));
    }
    if let Some(group) = problem.group_of(&case.name).filter(|group| group.condition.is_some())
        && let Some(error) = breach(&problem.spec_where(&group.condition)?, &case.input)
    {
        return Ok((Some(format!("it is not within the group {}: {error}", group.name)), true));
    }
    if raw == case.input {
        return Ok((None, true));
    }
    let fault = breach(&problem.spec, &raw)
        .map_or_else(|| objection(validators, worker, &raw), |error| Ok(Some(error.to_string())))?;
    Ok((fault.map(|fault| format!("{fault}; `refute validate --fix` mends it")), true))
}

impl Inspected<'_> {
    fn ask(
        &mut self,
        reference: &SolutionUnderTest,
        worker: Worker,
        weighed: &mut WeighedCase,
    ) -> Result<(), SetupError> {
        let prepared = reference.prepared;
        let case = Case { input: &weighed.input, answer: weighed.answer.as_deref() };
        let judgement = prepared.jury.judge(worker, reference.executable(), case, Startup::Cold)?;
        let path = prepared.problem.name_of(&self.case.file.path);
        (weighed.cpu, self.is_confirmed) = (judgement.run.cpu, judgement.passed());
        match judgement.verdict {
            Verdict::Accepted => {
                weighed.answer.get_or_insert_with(|| judgement.run.stdout.into());
            }
            Verdict::WrongAnswer => {
                let message =
                    format!("the reference disagrees with its stored answer: {}", judgement.summary());
                self.holes.push(Hole::new(HoleKind::WrongAnswer, path, message));
                // It is not known which of the two is right.
                weighed.answer = None;
            }
            _ if weighed.answer.is_none() && !self.case.is_regression() => {
                let lack = format!("the reference fails on it: {}", prepared.reference_summary(&judgement));
                return Err(ReferenceError::NoAnswer { case: path, lack }.into());
            }
            verdict => prepared.warn(format!("the reference cannot manage {path} ({verdict})")),
        }
        Ok(())
    }
}

pub fn duplicates(cases: &[Inspected]) -> Vec<Vec<String>> {
    let mut by_input: BTreeMap<u128, Vec<usize>> = BTreeMap::new();
    for (place, inspected) in cases.iter().enumerate() {
        by_input.entry(digest(&inspected.case.input)).or_default().push(place);
    }
    let mut lists: Vec<Vec<usize>> = by_input.into_values().filter(|places| places.len() > 1).collect();
    lists.sort();
    lists.iter().map(|places| places.iter().map(|&place| cases[place].case.name.clone()).collect()).collect()
}
