//! One built solution of a prepared problem.

use std::collections::BTreeMap;

use super::fingerprint::source_fingerprint;
use super::loaded_case::LoadedCase;
use super::prepared_problem::PreparedProblem;
use super::session::{BuildOrder, Unbuilt};
use super::source::InputSource;
use super::{BuildOutcome, ProgramInfo, Scoring, SetupError, SolutionResult, milliseconds};
use crate::exec::Worker;
use crate::input::generate::SourceConstants;
use crate::judge::{CheckedBuild, Executable, JudgeError, objection};
use crate::problem::{
    Expectation, ExpectedScore, Group, Solution, Subtask, clean_case, files_under, read_raw, shown,
};
use crate::spec::Spec;
use crate::toolchain::{Flavour, is_executable, without_dots};

/// Constants are not looked for in anything larger, which is no contest solution's source.
const LARGEST_SOURCE: u64 = 1 << 20;
/// In tokens, for solutions that share their inputs whatever their languages.
const SHARED_CASE_COST: u64 = 1000;

#[derive(Clone)]
pub struct SolutionUnderTest<'a> {
    pub prepared: &'a PreparedProblem<'a>,
    pub solution: &'a Solution,
    /// `None` where the solution is the reference, which the jury has already.
    own: Option<Executable>,
    /// The description, narrowed by `--where` and by the solution's own `where`.
    pub spec: Option<Spec>,
    /// The group that it keeps to. `spec` has its `where` too.
    pub group: Option<&'a Group>,
    /// The solution's own, unless a test set is being made to stop it in some group.
    pub group_expectations: BTreeMap<String, Expectation>,
}

impl<'a> SolutionUnderTest<'a> {
    /// The built solution, or the final result of a solution that gives no program.
    pub fn begin(
        prepared: &'a PreparedProblem<'a>,
        solution: &'a Solution,
    ) -> Result<Result<Self, Box<SolutionResult>>, SetupError> {
        let (session, problem) = (prepared.session, prepared.problem);
        let plain = Self::unbuilt(prepared, solution)?;
        let flavour = if session.options.sanitize { Flavour::Sanitized } else { Flavour::Normal };
        let mut built = session.build(&BuildOrder::for_solution(problem, solution, Flavour::Normal))?;
        if flavour == Flavour::Sanitized && built.as_ref().is_ok_and(|built| built.can_sanitize()) {
            let sanitized = session.build(&BuildOrder::for_solution(problem, solution, flavour))?;
            let name = problem.name_of(&solution.path);
            built = Ok(sanitized.map_err(|unbuilt| {
                SetupError::Toolchain(format!("with the sanitizers, {name} {}", unbuilt.complaint()))
            })?);
        }
        Ok(match built {
            Ok(built) => Ok(Self { own: Some(session.executable(problem, &solution.path, built)), ..plain }),
            Err(unbuilt) => Err(Box::new(unbuilt_result(prepared, solution, unbuilt))),
        })
    }

    /// The reference as a solution, if there is one.
    pub fn of_reference(prepared: &'a PreparedProblem<'a>) -> Result<Option<Self>, SetupError> {
        prepared.problem.reference.as_ref().map(|solution| Self::unbuilt(prepared, solution)).transpose()
    }

    fn unbuilt(prepared: &'a PreparedProblem<'a>, solution: &'a Solution) -> Result<Self, SetupError> {
        let group = prepared.chosen_group()?;
        let conditions = prepared.session.options.condition.iter().chain(&solution.condition);
        let spec =
            prepared.problem.spec_where(conditions.chain(group.iter().flat_map(|it| &it.condition)))?;
        Ok(Self {
            prepared,
            solution,
            own: None,
            spec,
            group,
            group_expectations: solution.group_expectations.clone(),
        })
    }

    /// The same solution, built or limited in another way.
    pub fn with_executable(&self, executable: Executable) -> Self {
        Self { own: Some(executable), ..self.clone() }
    }

    /// The same solution, on the inputs of one group.
    pub fn within(&self, group: &'a Group) -> Result<Self, SetupError> {
        let narrowed = self.spec.as_ref().zip(group.condition.clone()).map(|(spec, it)| spec.narrowed(it));
        Ok(Self { spec: narrowed.transpose()?.or(self.spec.clone()), group: Some(group), ..self.clone() })
    }

    pub fn expectation_in(&self, group: Option<&str>) -> &Expectation {
        group.and_then(|group| self.group_expectations.get(group)).unwrap_or(&self.solution.expectation)
    }

    /// What the validators, with its group's arguments, have against an input.
    pub fn objection(&self, worker: Worker, input: &[u8]) -> Result<Option<String>, JudgeError> {
        objection(self.prepared.validators_in(self.group), worker, input)
    }

    /// Whether a stored case is among its inputs.
    pub fn takes(&self, case: &LoadedCase) -> bool {
        let is_in = |group: &Group| {
            let folder = self.prepared.problem.group_of(&case.name).map(|folder| &folder.name);
            let mut own = case.subtasks.iter().chain(folder);
            group.condition.is_some() || own.any(|name| *name == group.name || group.includes.contains(name))
        };
        case.fits(self.spec.as_ref()) && self.group.is_none_or(is_in)
    }

    pub fn is_reference(&self) -> bool {
        self.own.is_none()
    }

    pub fn executable(&self) -> &Executable {
        self.own
            .as_ref()
            .or(self.prepared.jury.reference.as_ref())
            .expect("only the reference has no program of its own")
    }

    /// The file's name alone, for progress.
    pub fn short_name(&self) -> String {
        self.solution.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The description of the inputs to generate: those on which the reference may run too.
    pub fn search_spec(&self) -> Result<Option<Spec>, SetupError> {
        let reference = self.prepared.problem.reference.as_ref().filter(|_| !self.is_reference());
        match (&self.spec, reference.and_then(|reference| reference.condition.clone())) {
            (Some(spec), Some(condition)) => Ok(Some(spec.narrowed(condition)?)),
            (spec, _) => Ok(spec.clone()),
        }
    }

    /// It knows the constants in the reference and in this solution, or in all that share their inputs.
    pub fn input_source(&self, spec: Option<Spec>) -> Result<InputSource<'a>, SetupError> {
        let PreparedProblem { problem, session, generators, peers, .. } = self.prepared;
        let own = peers.get().map_or(std::slice::from_ref(&self.solution.path), Vec::as_slice);
        let sources: Vec<String> =
            (own.iter().chain(problem.reference.iter().map(|reference| &reference.path)))
                .flat_map(|path| {
                    if path.is_dir() { files_under(path).unwrap_or_default() } else { vec![path.clone()] }
                })
                .filter(|path| path.metadata().is_ok_and(|file| file.len() <= LARGEST_SOURCE))
                .filter_map(|path| read_raw(&path).ok())
                .filter(|bytes| !is_executable(bytes))
                .map(|bytes| String::from_utf8_lossy(&clean_case(bytes)).into_owned())
                .collect();
        let constants =
            SourceConstants::from_sources(&sources.iter().map(String::as_str).collect::<Vec<_>>());
        InputSource::new(
            problem,
            spec,
            (generators, self.prepared.validators_in(self.group)),
            constants,
            session.options.seed,
        )
    }

    /// Every program whose runs decide its verdict.
    pub fn programs(&self) -> impl Iterator<Item = &Executable> {
        self.prepared.jury.members().chain(&self.own)
    }

    /// How many tokens it and the reference read in the time that they take to start, going by their kind alone.
    pub fn case_cost(&self) -> u64 {
        let programs = self.prepared.jury.reference.iter().chain(&self.own);
        let own = programs.map(|program| program.cost().start_tokens).max().unwrap_or_default();
        if self.prepared.shares_inputs() { SHARED_CASE_COST } else { own }
    }

    pub fn is_its_own_reference(&self) -> bool {
        let place = |solution: &Solution| solution.path.canonicalize().ok();
        !self.is_reference()
            && self
                .prepared
                .problem
                .reference
                .as_ref()
                .is_some_and(|reference| place(reference) == place(self.solution))
    }

    /// Whether a search has a checked build to try beside the usual one.
    pub fn has_checked_build(&self) -> bool {
        let options = &self.prepared.session.options;
        self.executable().built.can_sanitize() && !options.sanitize && !options.no_checked_build
    }

    pub fn checked_build(&self) -> Result<Option<CheckedBuild>, SetupError> {
        self.prepared.checked_build(self.solution)
    }

    /// Its result before anything has run.
    pub fn blank_result(&self) -> SolutionResult {
        let (Executable { built, limits, .. }, problem) = (self.executable(), self.prepared.problem);
        let own = without_dots(&self.solution.path);
        let program = ProgramInfo {
            language: built.language().to_owned(),
            fingerprint: built.fingerprint().to_owned(),
            time_limit_ms: milliseconds(limits.cpu),
            memory_limit_kib: limits.memory.0 >> 10,
            uses: built
                .dependencies()
                .iter()
                .filter(|file| !file.starts_with(&own) && file.starts_with(&problem.root))
                .map(|file| problem.name_of(file))
                .collect(),
        };
        SolutionResult {
            reference: self.is_reference(),
            ..new_result(self.prepared, self.solution, BuildOutcome::Built(program))
        }
    }

    /// `refute COMMAND FILE … ARGS`, with the flags that name this problem, quoted for a shell.
    pub fn command_line(&self, command: &str, args: &[String]) -> String {
        let problem = self.prepared.problem;
        let file = shown(&self.solution.path);
        let file = if file.starts_with('-') { format!("./{file}") } else { file };
        let mut words = vec!["refute".to_owned(), command.to_owned(), file];
        if problem.cases_dir.is_some()
            && !self.solution.path.starts_with(problem.root.join("solutions").join(&problem.id))
        {
            words.extend(["--problem".to_owned(), problem.id.clone()]);
        }
        let group = self.group.filter(|_| self.prepared.session.options.subtask.is_none());
        words.extend(group.iter().flat_map(|group| ["--subtask".to_owned(), group.name.clone()]));
        words.extend(self.prepared.session.options.repeat_flags.iter().chain(args).cloned());
        // Only a NUL cannot be quoted, and no argument holds one.
        shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
    }

    /// The command that opens a debug build on the input in `file`, where there can be one.
    pub fn debug_command(&self, file: Option<&String>) -> Option<String> {
        let jury = &self.prepared.jury;
        let can_debug =
            self.executable().built.can_sanitize() && jury.interactor.is_none() && jury.reads.is_none();
        Some(self.command_line("run", &[file.filter(|_| can_debug)?.clone(), "--debug".to_owned()]))
    }

    /// The command that judges it on the input in `file`.
    pub fn replay_command(&self, file: &str) -> String {
        let mut flags = vec!["--from".to_owned(), file.to_owned()];
        flags.extend(self.prepared.session.options.shrink_time.map(|_| "--no-shrink".to_owned()));
        self.command_line("shrink", &flags)
    }
}

fn new_result(prepared: &PreparedProblem, solution: &Solution, build: BuildOutcome) -> SolutionResult {
    let (session, problem) = (prepared.session, prepared.problem);
    SolutionResult {
        expectation: solution.expectation.clone(),
        group_expectations: solution.group_expectations.clone(),
        look_for: session.options.look_for.clone(),
        source_fingerprint: source_fingerprint(session, problem, solution),
        scoring: scoring(prepared, solution),
        first_failure_decides: problem.first_failure_decides,
        ..SolutionResult::new(problem.name_of(&solution.path), build, session.options.extent())
    }
}

/// `None` without points, and where conditions leave some cases out.
fn scoring(prepared: &PreparedProblem, solution: &Solution) -> Option<Scoring> {
    let (problem, options) = (prepared.problem, &prepared.session.options);
    let is_confined = solution.condition.is_some() && solution.score.is_none();
    if !problem.has_points() || is_confined || options.condition.is_some() || options.subtask.is_some() {
        return None;
    }
    let counted = |subtask: Subtask| {
        let cases = prepared.stored.iter().filter(|case| subtask.counts(&case.subtasks)).count();
        (subtask, cases)
    };
    let subtasks: Vec<(Subtask, usize)> = problem.subtasks().into_iter().map(counted).collect();
    let can_have_all = subtasks.iter().all(|(it, cases)| *cases > 0 || it.points.0 == 0.0);
    let must_pass =
        solution.expectation.must_pass() && solution.group_expectations.values().all(Expectation::must_pass);
    let all = (must_pass && can_have_all).then(|| ExpectedScore::Exactly(problem.total_points()));
    Some(Scoring { subtasks, expected: solution.score.or(all), is_binding: true })
}

fn unbuilt_result(prepared: &PreparedProblem, solution: &Solution, unbuilt: Unbuilt) -> SolutionResult {
    let build = match unbuilt {
        Unbuilt::CompileError(words) => BuildOutcome::CompileError(words),
        Unbuilt::NoToolchain(advice) => BuildOutcome::Skipped(advice),
    };
    new_result(prepared, solution, build)
}
