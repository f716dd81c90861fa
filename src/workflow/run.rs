//! Runs one solution once.

use std::ffi::OsString;

use serde::Serialize;

use super::counterexample::{finding, reason};
use super::prepared_problem::PreparedProblem;
use super::session::BuildOrder;
use super::solution_under_test::SolutionUnderTest;
use super::source::tidy_input;
use super::{Session, SetupError, lossy, milliseconds};
use crate::compare::Comparison;
use crate::judge::{Case, Startup};
use crate::problem::{Checker, Problem, Solution, Verdict};
use crate::toolchain::Flavour;

#[derive(Default, Serialize)]
pub struct SingleRun {
    pub path: String,
    /// `AC` means only that it ended well, since nothing checks its output.
    pub verdict: Verdict,
    pub message: Option<String>,
    #[serde(skip)]
    pub output: Vec<u8>,
    pub stdout: String,
    pub stderr: String,
    /// What the sanitizers found in a program that failed.
    pub finding: Option<String>,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
}

/// The path of its executable.
pub fn debug_build(
    session: &Session,
    problem: &Problem,
    solution: &Solution,
) -> Result<OsString, SetupError> {
    let name = problem.name_of(&solution.path);
    let built = session.build(&BuildOrder::for_solution(problem, solution, Flavour::Debug))?;
    let built = built.map_err(|unbuilt| SetupError::Toolchain(format!("{name} {}", unbuilt.complaint())))?;
    let program = built.program(&problem.limits).argv.into_iter().next().filter(|_| built.can_sanitize());
    program.ok_or_else(|| {
        SetupError::Usage(format!("--debug is for C, C++ and Rust, and {name} is none of them"))
    })
}

pub fn run(
    session: &Session,
    problem: Problem,
    solution: &Solution,
    input: Vec<u8>,
) -> Result<SingleRun, SetupError> {
    let checker = Checker::BuiltIn(Comparison::default());
    let problem =
        Problem { reference: None, generators: Vec::new(), validators: Vec::new(), checker, ..problem };
    let prepared = PreparedProblem::open(session, &problem, &[])?;
    let path = problem.name_of(&solution.path);
    let tested = match SolutionUnderTest::begin(&prepared, solution)? {
        Ok(tested) => tested,
        Err(unbuilt) if unbuilt.is_skipped() => {
            return Err(SetupError::Toolchain(format!(
                "{path} cannot be run: {}",
                unbuilt.message().unwrap_or_default()
            )));
        }
        Err(unbuilt) => {
            return Ok(SingleRun {
                path,
                verdict: unbuilt.verdict(),
                message: unbuilt.message(),
                ..SingleRun::default()
            });
        }
    };
    let (input, flaw) = tidy_input(problem.spec.as_ref(), input);
    if let Some(flaw) = flaw {
        prepared.warn(format!("the input breaks the description, and is run as it is: {flaw}"));
    }
    let case = Case { input: &input, answer: None };
    let judgement = prepared.jury.judge(session.workers.first(), tested.executable(), case, Startup::Cold)?;
    let finding = if judgement.passed() { None } else { finding(&tested, &input, &judgement) };
    let message = reason(&tested, &judgement);
    let run = judgement.run;
    let dialogue = judgement.dialogue.into_iter().flat_map(|(_, bytes)| bytes);
    let output = if problem.interactor.is_some() { dialogue.collect() } else { run.stdout };
    Ok(SingleRun {
        path,
        verdict: judgement.verdict,
        message,
        stdout: lossy(&output),
        output,
        stderr: tested.executable().built.without_cache_paths(&lossy(&run.stderr)),
        finding,
        cpu_ms: milliseconds(run.cpu),
        wall_ms: milliseconds(run.wall),
        memory_kib: run.memory.0 >> 10,
    })
}
