//! One problem, with its jury built and its stored cases read.

use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use super::fingerprint::{shard_fingerprint, source_fingerprint};
use super::session::BuildOrder;
use super::stored::{LoadedCase, load_cases};
use super::{Event, ProblemResult, Session, SetupError, SolutionResult, milliseconds};
use crate::judge::{AnswerMemo, BuiltTool, Jury, OutputChecker};
use crate::package::{FoundCases, StoredCase, find_cases};
use crate::problem::{Checker, Problem};
use crate::toolchain::Flavour;

const UNUSED_FILES_NAMED: usize = 20;

pub struct PreparedProblem<'a> {
    pub session: &'a Session<'a>,
    pub problem: &'a Problem,
    pub jury: Jury,
    pub generators: Vec<BuiltTool>,
    pub stored: Vec<LoadedCase>,
    warnings: Mutex<Vec<String>>,
}

impl<'a> PreparedProblem<'a> {
    pub fn open(
        session: &'a Session<'a>,
        problem: &'a Problem,
        cases: &[StoredCase],
    ) -> Result<Self, SetupError> {
        let checker = match &problem.checker {
            Checker::BuiltIn(rule) => OutputChecker::BuiltIn(*rule),
            Checker::Program(tool) => {
                OutputChecker::Program(Box::new(session.tool(problem, "checker", tool)?))
            }
        };
        let mut jury = Jury {
            reference: None,
            checker,
            interactor: session.tools(problem, "interactor", problem.interactor.as_slice())?.pop(),
            validators: session.tools(problem, "validator", &problem.validators)?,
            reads: problem.reads.clone(),
            writes: problem.writes.clone(),
            memo: AnswerMemo::default(),
        };
        if let Some(reference) = &problem.reference {
            let name = problem.name_of(&reference.path);
            let built = session.build(&BuildOrder::for_solution(problem, reference, Flavour::Normal))?;
            let built =
                built.map_err(|unbuilt| SetupError::Reference(unbuilt.explain("reference", &name)))?;
            jury.reference = Some(session.executable(problem, &reference.path, built));
        }
        let generators = session.tools(problem, "generator", &problem.generators)?;
        let stored = load_cases(session, problem, cases)?;
        let prepared = Self { session, problem, jury, generators, stored, warnings: Mutex::default() };
        // The harness's cases are not at fault for lying outside a narrower description that a flag gives.
        let own_spec = problem.without_flags.as_ref().and_then(|own| own.spec.as_ref());
        for case in &prepared.stored {
            let fits_own = || own_spec.is_some_and(|spec| crate::input::read(spec, &case.input).is_ok());
            if let Some(flaw) = case.flaw.as_ref().filter(|_| !fits_own()) {
                prepared.warn(format!(
                    "{} breaks the description, and is run as it is: {flaw}",
                    problem.name_of(&case.file.path)
                ));
            }
        }
        Ok(prepared)
    }

    /// The cases in `place`, a folder or an archive, or else the problem's own.
    pub fn cases_of(problem: &Problem, place: Option<&Path>) -> Result<FoundCases, SetupError> {
        let place = place.or(problem.cases_dir.as_deref().filter(|folder| folder.exists()));
        Ok(place.map(find_cases).transpose()?.unwrap_or_default())
    }

    /// Opens it, lets `judge` hand in each solution's result, and keeps a set-up failure as the problem's error.
    pub fn hold(
        session: &'a Session<'a>,
        problem: &'a Problem,
        cases: Result<FoundCases, SetupError>,
        judge: impl FnOnce(&Self, &mut dyn FnMut(SolutionResult)) -> Result<(), SetupError>,
    ) -> ProblemResult {
        let mut result = heading(problem);
        result.fingerprint =
            shard_fingerprint(session, problem, cases.as_ref().map_or(&[], |found| &found.cases));
        session.events.emit(Event::ProblemStarted(&result));
        let opened = cases.and_then(|found| Ok((Self::open(session, problem, &found.cases)?, found.unused)));
        let outcome = opened.and_then(|(prepared, unused)| {
            unused.iter().take(UNUSED_FILES_NAMED).for_each(|file| prepared.warn(file.to_string()));
            if let Some(more) = unused.len().checked_sub(UNUSED_FILES_NAMED).filter(|more| *more > 0) {
                prepared.warn(format!("{more} more files among the cases are not used"));
            }
            let (mut since, mut measured) = (Instant::now(), Ok(()));
            let outcome = judge(&prepared, &mut |mut solution| {
                solution.source_fingerprint =
                    source_fingerprint(session, problem, &problem.root.join(&solution.path));
                if measured.is_ok() {
                    measured = session.options.baselines.compare_and_record(&prepared, &mut solution);
                }
                solution.seconds = since.elapsed().as_millis() as f64 / 1000.0;
                session.events.emit(Event::Judged(&result, &solution));
                result.solutions.push(solution);
                since = Instant::now();
            });
            result.warnings = prepared.warnings.into_inner().unwrap_or_else(PoisonError::into_inner);
            outcome.and(measured)
        });
        result.error = outcome
            .err()
            .filter(|error| !matches!(error, SetupError::Interrupted))
            .map(|error| error.report());
        result.solutions.sort_by_key(|solution| solution.reference);
        session.events.emit(Event::ProblemFinished(&result));
        result
    }

    /// Says it once.
    pub fn warn(&self, warning: String) {
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        if !warnings.contains(&warning) {
            self.session.events.emit(Event::Warning(&warning));
            warnings.push(warning);
        }
    }

    /// Whether inputs can be generated at all.
    pub fn can_search(&self) -> bool {
        self.problem.spec.is_some() || !self.generators.is_empty()
    }

    pub fn refuse_impossible_search(&self) -> Result<(), SetupError> {
        let options = &self.session.options;
        let flag = match &self.problem.spec {
            None if options.condition.is_some() => "--where",
            _ if options.exhaustive && (self.problem.spec.is_none() || !self.knows_validity()) => {
                "--exhaustive"
            }
            _ => return Ok(()),
        };
        Err(SetupError::Usage(format!(
            "{flag} needs a description of every valid input, which {} lacks",
            self.problem.id
        )))
    }

    /// Whether an input that fits the description and the validators is surely a valid one.
    /// Beside a generator program, a description alone is only an outline.
    pub fn knows_validity(&self) -> bool {
        !self.jury.validators.is_empty() || (self.problem.spec.is_some() && self.generators.is_empty())
    }
}

/// A problem's result before anything has run.
pub fn heading(problem: &Problem) -> ProblemResult {
    let checker = match (&problem.checker, &problem.interactor) {
        (Checker::Program(tool), _) | (_, Some(tool)) => problem.name_of(&tool.program),
        (Checker::BuiltIn(rule), None) => rule.to_string(),
    };
    ProblemResult {
        id: problem.id.clone(),
        title: problem.title.clone(),
        checker,
        time_limit_ms: milliseconds(problem.limits.cpu),
        memory_limit_kib: problem.limits.memory.0 >> 10,
        ..ProblemResult::default()
    }
}
