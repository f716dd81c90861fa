//! What every workflow needs: the options, the workers, the builds and somewhere to report.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::{Budget, Event, Events, Extent, ProblemResult, Report, SCHEMA, SetupError, Shard};
use crate::exec;
use crate::judge::{BuiltTool, Executable, ToolError, ToolRole, WorkerPool, tool_limits};
use crate::problem::{
    Convention, Group, Problem, Solution, Tool, Verdict, files_under, is_compiled, read_raw, relative_to,
};
use crate::spec::Source;
use crate::toolchain::{BuildError, BuildRequest, Built, Flavour, Toolchains, is_source};

/// The seed of `check` and `gen` unless another is given, so that CI is steady.
pub const CHECK_SEED: u64 = 1;

#[derive(Clone, Default)]
pub struct Options {
    pub seed: u64,
    /// As the user gave it; each workflow has its own default.
    pub budget: Budget,
    /// `None` is `--no-shrink`.
    pub shrink_time: Option<Duration>,
    pub condition: Option<Source>,
    /// The name of the group to keep to.
    pub subtask: Option<String>,
    pub shard: Option<Shard>,
    pub exhaustive: bool,
    /// The verdicts that end a search. If it is empty, any does.
    pub look_for: Vec<Verdict>,
    pub sanitize: bool,
    pub no_checked_build: bool,
    pub no_skip: bool,
    /// Whether to ignore remembered results.
    pub fresh: bool,
    /// Whether counterexamples are stored as regression cases.
    pub save: bool,
    /// The flags that a repeating command needs, beside the file, the problem's id and the seed.
    pub repeat_flags: Vec<String>,
    /// The folder or archive that `--dir` names, in place of the problem's cases.
    pub cases_place: Option<PathBuf>,
    pub replay: Replay,
    /// Whether the solutions are held against each other, and none is trusted.
    pub compare: bool,
    /// Whether the solutions are the entries of `--submissions`, some of which may well be no programs.
    pub has_submissions: bool,
}

/// When `stress` tries the counterexample that it last found for a file.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Replay {
    #[default]
    Never,
    /// So that a given seed still gives its own result, if it has one.
    AfterTheSearch,
    BeforeTheSearch,
    /// Before all else, and with nothing that would delay the verdict.
    AtOnce,
}

impl Options {
    pub fn extent(&self) -> Extent {
        if self.shard.is_some() { Extent::Part } else { Extent::Whole }
    }
}

/// A source to build, and how.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct BuildOrder {
    path: PathBuf,
    language: Option<String>,
    include_dirs: Vec<PathBuf>,
    flavour: Flavour,
    closed: Vec<PathBuf>,
    graders: Vec<PathBuf>,
    entrypoint: Option<String>,
}

impl BuildOrder {
    pub fn for_solution(problem: &Problem, solution: &Solution, flavour: Flavour) -> Self {
        Self {
            flavour,
            closed: solution.closed.clone(),
            graders: problem.graders.clone(),
            entrypoint: solution.entrypoint.clone(),
            ..Self::alone(problem, &solution.path, solution.language.as_ref())
        }
    }

    pub fn for_tools(problem: &Problem) -> impl Iterator<Item = Self> {
        problem.tools().map(|tool| Self::alone(problem, &tool.program, tool.language.as_ref()))
    }

    /// For one of the harness's own solutions or tools.
    pub fn new(problem: &Problem, path: &Path, language: Option<&String>) -> Self {
        match problem.reference.iter().chain(&problem.solutions).find(|solution| solution.path == path) {
            Some(solution) => {
                Self { language: language.cloned(), ..Self::for_solution(problem, solution, Flavour::Normal) }
            }
            None => Self::alone(problem, path, language),
        }
    }

    fn alone(problem: &Problem, path: &Path, language: Option<&String>) -> Self {
        let include_dirs = problem.include_dirs.clone();
        Self {
            path: path.to_owned(),
            language: language.cloned(),
            include_dirs,
            flavour: Flavour::Normal,
            closed: Vec::new(),
            graders: Vec::new(),
            entrypoint: None,
        }
    }

    pub fn request(&self) -> BuildRequest {
        let Self { path, language, include_dirs, flavour, closed, graders, entrypoint } = self.clone();
        BuildRequest {
            language,
            include_dirs,
            flavour,
            closed,
            graders,
            entrypoint,
            ..BuildRequest::new(path)
        }
    }
}

/// A build that gave no program through no fault of the set-up.
#[derive(Clone)]
pub enum Unbuilt {
    CompileError(String),
    /// Says what to install.
    NoToolchain(String),
}

type Build = Result<Result<Arc<Built>, Unbuilt>, SetupError>;

pub struct Session<'a> {
    pub options: Options,
    pub workers: WorkerPool,
    pub toolchains: &'a Toolchains,
    pub events: &'a dyn Events,
    started: Instant,
    builds: Mutex<HashMap<BuildOrder, Arc<Mutex<Option<Build>>>>>,
}

impl<'a> Session<'a> {
    pub fn new(
        options: Options,
        workers: WorkerPool,
        toolchains: &'a Toolchains,
        events: &'a dyn Events,
    ) -> Self {
        Self { options, workers, toolchains, events, started: Instant::now(), builds: Mutex::default() }
    }

    pub fn progress(&self, task: &str, fraction: f64, detail: &str) {
        self.events.emit(Event::Progress { task, fraction, detail });
    }

    /// Builds once in a session, however often it is asked.
    pub fn build(&self, order: &BuildOrder) -> Build {
        let build = Arc::clone(
            self.builds.lock().unwrap_or_else(PoisonError::into_inner).entry(order.clone()).or_default(),
        );
        let fresh = || match self.toolchains.build(&order.request()) {
            Ok(built) => {
                if let Some(note) = built.other_standard().filter(|_| order.flavour == Flavour::Normal) {
                    let name = order.path.file_name().unwrap_or_default().display();
                    self.events.emit(Event::Warning(&format!("{name} was {note}")));
                }
                Ok(Ok(Arc::new(built)))
            }
            Err(error) if exec::interrupted() || matches!(error, BuildError::Interrupted) => {
                Err(SetupError::Interrupted)
            }
            Err(BuildError::Compile { message }) => Ok(Err(Unbuilt::CompileError(message))),
            Err(error @ (BuildError::MissingToolchain { .. } | BuildError::NoSanitizers { .. })) => {
                Ok(Err(Unbuilt::NoToolchain(error.to_string())))
            }
            Err(
                error @ (BuildError::SeveralPrograms { .. }
                | BuildError::Unbuildable { .. }
                | BuildError::UnknownLanguage { .. }),
            ) if !order.closed.is_empty() => {
                let copies = format!("{}/", order.path.with_file_name("").display()).replace("//", "/");
                Ok(Err(Unbuilt::NoToolchain(error.to_string().replace(&copies, ""))))
            }
            Err(error) => Err(SetupError::Toolchain(error.to_string())),
        };
        let mut known = build.lock().unwrap_or_else(PoisonError::into_inner);
        let build = known.take().unwrap_or_else(fresh);
        // One that a deadline ended may be wanted after all.
        *known = Some(build.clone()).filter(|build| !matches!(build, Err(SetupError::Interrupted)));
        build
    }

    /// Builds on all workers, so that later calls to [`Self::build`] find it done.
    pub fn build_ahead(&self, needed: &[BuildOrder]) {
        let started = Instant::now();
        let (done, cached) = (AtomicUsize::new(0), AtomicUsize::new(0));
        self.workers.map(needed, |_, order| {
            let name = order.path.file_name().unwrap_or_default().to_string_lossy();
            self.progress("building", done.load(Ordering::Relaxed) as f64 / needed.len() as f64, &name);
            if matches!(self.build(order), Ok(Ok(built)) if built.was_cached()) {
                cached.fetch_add(1, Ordering::Relaxed);
            }
            done.fetch_add(1, Ordering::Relaxed);
        });
        self.events.emit(Event::Built {
            programs: needed.len(),
            cached: cached.into_inner(),
            took: started.elapsed(),
        });
    }

    /// A built solution, under the problem's limits and its language's bonus.
    pub fn executable(&self, problem: &Problem, path: &Path, built: Arc<Built>) -> Executable {
        let limits = built.limits(problem.limits, problem.bonus);
        let mut executable = Executable::new(problem.name_of(path), built, limits, &self.workers);
        let source = read_raw(path).unwrap_or_default().to_ascii_lowercase();
        let has = |word: &[u8]| source.windows(word.len()).any(|part| part == word);
        executable.is_randomised = has(b"rand") || has(b"mt19937");
        executable
    }

    pub fn tool(&self, problem: &Problem, role: ToolRole, tool: &Tool) -> Result<BuiltTool, SetupError> {
        let name = problem.name_of(&tool.program);
        let built = self.build(&BuildOrder::alone(problem, &tool.program, tool.language.as_ref()))?;
        let built = built.map_err(|unbuilt| {
            Box::new(ToolError { role, name: name.clone(), complaint: unbuilt.complaint(), case: None })
        })?;
        let executable = Executable::new(name, built, tool_limits(problem), &self.workers);
        // The ICPC format runs an input validator among its own files.
        let has_files =
            role == ToolRole::Validator && tool.convention == Convention::Icpc && tool.program.is_dir();
        Ok(BuiltTool {
            role,
            executable,
            convention: tool.convention,
            args: tool.args.clone(),
            files: if has_files { data_files(&tool.program)? } else { Vec::new() },
            points: problem.has_points().then_some(problem.checker_points),
        })
    }

    /// The problem's validators, with the arguments that `group` gives them.
    pub fn validators(&self, problem: &Problem, group: Option<&Group>) -> Result<Vec<BuiltTool>, SetupError> {
        let mut validators = self.tools(problem, ToolRole::Validator, &problem.validators)?;
        if let Some(args) = group.and_then(|group| group.validator_args.as_ref()) {
            validators.iter_mut().for_each(|validator| validator.args.clone_from(args));
        }
        Ok(validators)
    }

    pub fn tools(
        &self,
        problem: &Problem,
        role: ToolRole,
        tools: &[Tool],
    ) -> Result<Vec<BuiltTool>, SetupError> {
        tools.iter().map(|tool| self.tool(problem, role, tool)).collect()
    }

    /// The report of a run that is over, whole or interrupted.
    pub fn report(&self, command: &str, problems: Vec<ProblemResult>) -> Report {
        if exec::has_left_files_unguarded() {
            let advice = "keep TMPDIR, the cache and toolchains off Windows drives";
            self.events.emit(Event::Warning(&format!("the sandbox could not guard your files; {advice}")));
        }
        let mut report = Report {
            schema: SCHEMA,
            seed: self.options.seed,
            command: command.to_owned(),
            seconds: self.started.elapsed().as_millis() as f64 / 1000.0,
            interrupted: exec::interrupted(),
            shard: self.options.shard,
            problems,
            ..Report::default()
        };
        report.aggregate();
        // Only `check` finds its solutions by itself; any other was named by the user.
        report.refuse_skips(self.options.no_skip || (command != "check" && !self.options.has_submissions));
        report.aggregate();
        report
    }
}

/// The files of a program's folder that are no sources, each after the folder that holds it.
fn data_files(folder: &Path) -> Result<Vec<(String, Vec<u8>)>, SetupError> {
    let mut files = Vec::new();
    for path in files_under(folder)?.into_iter().filter(|path| !is_source(path) && !is_compiled(path)) {
        let name = relative_to(&path, folder);
        files.extend(name.rsplit_once('/').map(|(above, _)| (format!("{above}/"), Vec::new())));
        files.push((name, read_raw(&path)?));
    }
    Ok(files)
}

impl Unbuilt {
    /// It completes "the checker check.cpp …".
    pub fn complaint(&self) -> String {
        match self {
            Self::CompileError(words) => format!("does not build:\n{words}"),
            Self::NoToolchain(advice) => format!("cannot be built: {advice}"),
        }
    }
}
