//! One problem, with its jury built and its stored cases read.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::fingerprint::shard_fingerprint;
use super::loaded_case::{AnsweredInput, LoadedCase};
use super::membership::Membership;
use super::session::{BuildOrder, Unbuilt};
use super::{Event, ProblemResult, ReferenceError, Session, SetupError, SolutionResult, milliseconds};
use crate::judge::{AnswerMemo, BuiltTool, CheckedBuild, Judgement, Jury, OutputChecker, ToolRole, Vetting};
use crate::package::{FoundCases, StoredCase, find_cases, samples_of};
use crate::problem::{Checker, Group, Problem, Solution};
use crate::toolchain::Flavour;

const UNUSED_FILES_NAMED: usize = 20;

pub struct PreparedProblem<'a> {
    pub session: &'a Session<'a>,
    pub problem: &'a Problem,
    pub jury: Jury,
    pub generators: Vec<BuiltTool>,
    pub stored: Vec<LoadedCase>,
    pub membership: Membership,
    /// For the groups that give them arguments of their own.
    group_validators: BTreeMap<&'a str, Vec<BuiltTool>>,
    /// The solutions of a run in which all get the same inputs, so that the reference answers each once.
    pub peers: OnceLock<Vec<PathBuf>>,
    /// By digest, the inputs on which the shrinking of some submission's failure ended after its long shots.
    shrunk_inputs: Mutex<BTreeSet<u128>>,
    warnings: Mutex<Vec<String>>,
}

/// Takes a solution's result, with the solution's place in the report.
pub type HandIn<'a> = &'a mut dyn FnMut(usize, SolutionResult);

impl<'a> PreparedProblem<'a> {
    pub fn open(
        session: &'a Session<'a>,
        problem: &'a Problem,
        cases: &[StoredCase],
    ) -> Result<Self, SetupError> {
        let checker = match &problem.checker {
            Checker::BuiltIn(rule) => match rule.slip() {
                Some(advice) => return Err(SetupError::Configuration(advice)),
                None => OutputChecker::BuiltIn(*rule),
            },
            Checker::Program(tool) => {
                OutputChecker::Program(Box::new(session.tool(problem, ToolRole::Checker, tool)?))
            }
        };
        let mut jury = Jury {
            reference: None,
            checker,
            interactor: session.tools(problem, ToolRole::Interactor, problem.interactor.as_slice())?.pop(),
            validators: session.validators(problem, None)?,
            reads: problem.reads.clone(),
            writes: problem.writes.clone(),
            memo: AnswerMemo::default(),
            vetting: Vetting::default(),
            voters: OnceLock::new(),
            tests_alone: (problem.spec.as_ref().filter(|_| problem.interactor.is_none()))
                .and_then(crate::input::Multitest::of)
                .map(crate::judge::TestsAlone::new),
        };
        if let Some(reference) = &problem.reference {
            let name = problem.name_of(&reference.path);
            let built = session.build(&BuildOrder::for_solution(problem, reference, Flavour::Normal))?;
            let built =
                built.map_err(|unbuilt| ReferenceError::NotBuilt { name, complaint: unbuilt.complaint() })?;
            jury.reference = Some(session.executable(problem, &reference.path, built).for_answers());
        }
        let generators = session.tools(problem, ToolRole::Generator, &problem.generators)?;
        let membership = Membership::of(problem);
        let stored =
            session.workers.try_map(cases, |_, case| LoadedCase::load(problem, &membership, case))?;
        let mut group_validators = BTreeMap::new();
        for group in problem.groups.iter().filter(|group| group.validator_args.is_some()) {
            group_validators.insert(group.name.as_str(), session.validators(problem, Some(group))?);
        }
        let prepared = Self {
            session,
            problem,
            jury,
            generators,
            stored,
            membership,
            group_validators,
            peers: OnceLock::new(),
            shrunk_inputs: Mutex::default(),
            warnings: Mutex::default(),
        };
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
        let mut found = place.map(find_cases).transpose()?.unwrap_or_default();
        found.cases.extend(problem.statement.iter().flat_map(|statement| samples_of(statement)));
        Ok(found)
    }

    /// Opens it, lets `judge` hand in each solution's result, and keeps a set-up failure as the problem's error.
    pub fn hold(
        session: &'a Session<'a>,
        problem: &'a Problem,
        cases: Result<FoundCases, SetupError>,
        judge: impl FnOnce(&Self, HandIn) -> Result<(), SetupError>,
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
            let mut solutions = Vec::new();
            let outcome = judge(&prepared, &mut |place, solution| {
                session.events.emit(Event::Judged(&result, &solution));
                solutions.push((place, solution));
            });
            solutions.sort_by_key(|(place, solution)| (solution.reference, *place));
            result.solutions = solutions.into_iter().map(|(_, solution)| solution).collect();
            result.warnings = prepared.warnings.into_inner().unwrap_or_else(PoisonError::into_inner);
            outcome
        });
        result.error = outcome
            .err()
            .filter(|error| !matches!(error, SetupError::Interrupted))
            .map(|error| error.report());
        session.events.emit(Event::ProblemFinished(&result));
        result
    }

    /// `None` if its language has none, it is turned off, or it cannot be had here.
    pub fn checked_build(&self, solution: &Solution) -> Result<Option<CheckedBuild>, SetupError> {
        let build = |flavour| self.session.build(&BuildOrder::for_solution(self.problem, solution, flavour));
        if self.session.options.no_checked_build
            || !build(Flavour::Normal)?.is_ok_and(|built| built.can_sanitize())
        {
            return Ok(None);
        }
        let built = match build(Flavour::Sanitized) {
            Ok(Ok(built)) => built,
            Err(SetupError::Interrupted) => return Err(SetupError::Interrupted),
            unbuilt => {
                let why = match unbuilt {
                    Ok(Err(Unbuilt::NoToolchain(why))) => why,
                    _ => {
                        format!("{} does not build with the sanitizers", self.problem.name_of(&solution.path))
                    }
                };
                self.warn(format!("undefined behaviour is not looked for: {why}"));
                return Ok(None);
            }
        };
        let executable = self.session.executable(self.problem, &solution.path, built).unaudited();
        let checked = CheckedBuild { executable, source: solution.path.clone() };
        if self.problem.reference.as_ref().is_some_and(|reference| std::ptr::eq(reference, solution)) {
            self.jury.vetting.use_checked_reference(checked.clone());
        }
        Ok(Some(checked))
    }

    /// Side by side. From then on the jury vets disputed answers, if the reference is among them.
    pub fn make_checked_builds(&self, solutions: &[&Solution]) -> Result<(), SetupError> {
        self.session.workers.try_map(solutions, |_, solution| self.checked_build(solution)).map(drop)
    }

    /// How a checker program accepts damaged copies of these answers, and whether that is surely a fault.
    pub fn checker_leniency(&self, cases: &[AnsweredInput]) -> Result<Option<(bool, String)>, SetupError> {
        let Some(checker) = self.jury.checker.program().filter(|_| self.jury.interactor.is_none()) else {
            return Ok(None);
        };
        let cases: Vec<(&[u8], &[u8])> = cases.iter().map(|(input, answer)| (&**input, &**answer)).collect();
        let leniency = self.jury.checker.probe(self.session.workers.first(), &cases)?;
        Ok(leniency.map(|leniency| {
            (leniency.is_surely_a_fault(), checker.error(leniency.in_words().to_owned()).to_string())
        }))
    }

    pub fn validators_in(&self, group: Option<&Group>) -> &[BuiltTool] {
        group
            .and_then(|group| self.group_validators.get(group.name.as_str()))
            .unwrap_or(&self.jury.validators)
    }

    /// The group that `--subtask` names.
    pub fn chosen_group(&self) -> Result<Option<&'a Group>, SetupError> {
        let (problem, Some(name)) = (self.problem, &self.session.options.subtask) else { return Ok(None) };
        problem.group_named(name).map(Some).ok_or_else(|| {
            let known = Vec::from_iter(problem.groups.iter().map(|group| group.name.as_str())).join(", ");
            let known = if known.is_empty() { "none" } else { &known };
            SetupError::Usage(format!("--subtask: {} has no group `{name}`; it has {known}", problem.id))
        })
    }

    /// Says so if a subtask's points cannot be earned.
    pub fn warn_of_empty_subtasks(&self) {
        for subtask in self.problem.subtasks().iter().filter(|subtask| subtask.points.0 > 0.0) {
            if !self.stored.iter().any(|case| subtask.counts(&case.subtasks)) {
                self.warn(format!(
                    "the subtask {} has no stored case; `refute gen` makes some",
                    subtask.name
                ));
            }
        }
    }

    pub fn reference_name(&self) -> String {
        self.jury.reference.as_ref().map(|reference| reference.name.clone()).unwrap_or_default()
    }

    /// Without the cache's paths, which a traceback would name.
    pub fn reference_summary(&self, judgement: &Judgement) -> String {
        let summary = judgement.summary();
        self.jury
            .reference
            .as_ref()
            .map(|reference| reference.built.without_cache_paths(&summary))
            .unwrap_or(summary)
    }

    pub fn shrunk_inputs(&self) -> MutexGuard<'_, BTreeSet<u128>> {
        self.shrunk_inputs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn shares_inputs(&self) -> bool {
        self.peers.get().is_some()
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
