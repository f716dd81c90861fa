//! One solution in an arena.

use std::iter;

use super::prepared_problem::PreparedProblem;
use super::session::{BuildOrder, Unbuilt};
use super::{SetupError, SolutionResult, milliseconds};
use crate::input::generate::{Generator, SourceConstants};
use crate::judge::Executable;
use crate::problem::{Solution, Verdict, read_raw, shown};
use crate::spec::Spec;
use crate::toolchain::{Flavour, is_elf};

/// Constants are not looked for in anything larger, which is no contest solution's source.
const LARGEST_SOURCE: u64 = 1 << 20;

pub struct SolutionUnderTest<'a> {
    pub prepared: &'a PreparedProblem<'a>,
    pub solution: &'a Solution,
    /// `None` where the solution is the reference, which the jury has already.
    own: Option<Executable>,
    /// The description, narrowed by `--where` and by the solution's own `where`.
    pub spec: Option<Spec>,
}

impl<'a> SolutionUnderTest<'a> {
    /// The trial, or the final result of a solution that gives no program.
    pub fn begin(
        prepared: &'a PreparedProblem<'a>,
        solution: &'a Solution,
    ) -> Result<Result<Self, Box<SolutionResult>>, SetupError> {
        let (session, problem) = (prepared.session, prepared.problem);
        let spec = problem.spec_where(session.options.condition.iter().chain(&solution.condition))?;
        let flavour = if session.options.sanitize { Flavour::Sanitized } else { Flavour::Normal };
        let mut built = session.build(&BuildOrder::for_solution(problem, solution, Flavour::Normal))?;
        if flavour == Flavour::Sanitized && built.as_ref().is_ok_and(|built| built.can_sanitize()) {
            let sanitized = session.build(&BuildOrder::for_solution(problem, solution, flavour))?;
            let name = problem.name_of(&solution.path);
            built = Ok(sanitized
                .map_err(|unbuilt| SetupError::Toolchain(unbuilt.explain("sanitized build of", &name)))?);
        }
        Ok(match built {
            Ok(built) => Ok(Self {
                prepared,
                solution,
                own: Some(session.executable(problem, &solution.path, built)),
                spec,
            }),
            Err(unbuilt) => Err(Box::new(unbuilt_result(prepared, solution, unbuilt))),
        })
    }

    /// The reference's own trial, if there is a reference.
    pub fn of_reference(prepared: &'a PreparedProblem<'a>) -> Result<Option<Self>, SetupError> {
        let Some(solution) = &prepared.problem.reference else { return Ok(None) };
        let spec = prepared
            .problem
            .spec_where(prepared.session.options.condition.iter().chain(&solution.condition))?;
        Ok(Some(Self { prepared, solution, own: None, spec }))
    }

    /// The same solution, built or limited in another way.
    pub fn with_executable(&self, executable: Executable) -> Self {
        Self { own: Some(executable), spec: self.spec.clone(), ..*self }
    }

    pub fn is_reference(&self) -> bool {
        self.own.is_none()
    }

    pub fn executable(&self) -> &Executable {
        self.own
            .as_ref()
            .or(self.prepared.jury.reference.as_ref())
            .expect("a tested without a program is the reference's")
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

    /// A generator for `spec` that knows the constants in this solution and in the reference.
    pub fn generator(&self, spec: Spec) -> Result<Generator, SetupError> {
        let problem = self.prepared.problem;
        let sources: Vec<String> = iter::once(self.solution)
            .chain(&problem.reference)
            .filter(|solution| solution.path.metadata().is_ok_and(|file| file.len() <= LARGEST_SOURCE))
            .filter_map(|solution| read_raw(&solution.path).ok())
            .filter(|bytes| !is_elf(bytes))
            .map(|bytes| String::from_utf8_lossy(&crate::problem::clean_case(bytes)).into_owned())
            .collect();
        let hints = SourceConstants::from_sources(&sources.iter().map(String::as_str).collect::<Vec<_>>());
        Ok(Generator::new(spec, hints, problem.input_limit.0)?)
    }

    /// Its result before anything has run.
    pub fn blank_result(&self) -> SolutionResult {
        let executable = self.executable();
        SolutionResult {
            reference: self.is_reference(),
            language: executable.built.language().to_owned(),
            fingerprint: executable.built.fingerprint().to_owned(),
            time_limit_ms: milliseconds(executable.limits.cpu),
            memory_limit_kib: executable.limits.memory.0 >> 10,
            ..named_result(self.prepared, self.solution)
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
        words.extend(self.prepared.session.options.repeat_flags.iter().chain(args).cloned());
        words.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ")
    }
}

fn shell_word(word: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_./:=+,@".contains(letter);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

fn named_result(prepared: &PreparedProblem, solution: &Solution) -> SolutionResult {
    SolutionResult {
        path: prepared.problem.name_of(&solution.path),
        expectation: solution.expectation.clone(),
        group_expectations: solution.group_expectations.clone(),
        ..SolutionResult::default()
    }
}

fn unbuilt_result(prepared: &PreparedProblem, solution: &Solution, unbuilt: Unbuilt) -> SolutionResult {
    let (verdict, message) = match unbuilt {
        Unbuilt::CompileError(words) => (Verdict::CompileError, words),
        Unbuilt::NoToolchain(advice) => (Verdict::Skipped, advice),
    };
    let mut result = SolutionResult { verdict, message: Some(message), ..named_result(prepared, solution) };
    result.aggregate(prepared.session.options.extent());
    result
}
