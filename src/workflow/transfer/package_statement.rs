//! Gives an imported problem the description that its statement has, where that can be relied on.

use crate::input::{self, generate::SourceConstants};
use crate::judge::ToolRole;
use crate::package::{Package, StoredCase};
use crate::problem::Problem;
use crate::spec::{Source, Spec};
use crate::statement::{self, Sample};
use crate::workflow::prepared_problem::PreparedProblem;
use crate::workflow::source::{InputRequest, InputSource};
use crate::workflow::{Session, SetupError, lossy};

const MOST_SAMPLES: usize = 5;
const LARGEST_SAMPLE: u64 = 2000;
const TRIAL_INPUTS: usize = 40;

/// It must accept every stored case, and either hold every sentence or satisfy the package's validators.
pub fn description_of(
    session: &Session,
    problem: &Problem,
    package: &Package,
    may_run: bool,
) -> Result<Option<String>, SetupError> {
    let Some(text) = package.statement.as_ref().filter(|_| problem.spec.is_none()) else { return Ok(None) };
    let cases = PreparedProblem::cases_of(problem, None)?.cases;
    let small = cases.iter().filter(|case| case.input.size() <= LARGEST_SAMPLE).take(MOST_SAMPLES);
    let sample =
        |case: &StoredCase| Some(Sample { input: lossy(&case.input.read().ok()?), output: String::new() });
    let read = statement::read(text, &Vec::from_iter(small.filter_map(sample))).ok();
    let Some(description) = read.and_then(|statement| statement.description) else { return Ok(None) };
    let Ok(spec) = Spec::parse(Source::new("the statement", &description)) else { return Ok(None) };
    let fits = |case: &StoredCase| case.input.read().is_ok_and(|text| input::read(&spec, &text).is_ok());
    if input::guesses_in(&description).next().is_some() || !cases.iter().all(fits) {
        return Ok(None);
    }
    if problem.validators.is_empty() {
        let is_exact = input::unread_in(&description).next().is_none();
        return Ok(is_exact.then_some(description));
    }
    let is_valid = || {
        let validators = session.tools(problem, ToolRole::Validator, &problem.validators).ok()?;
        let tools = (&[][..], &validators[..]);
        let source = InputSource::new(problem, Some(spec), tools, SourceConstants::default(), 1).ok()?;
        let mut plans = source.generator.as_ref()?.tiny(1).take(TRIAL_INPUTS).map(InputRequest::Plan);
        plans.try_for_each(|plan| source.make(session.workers.first(), &plan).ok()?.map(drop))
    };
    Ok(may_run.then(is_valid).flatten().map(|()| description))
}
