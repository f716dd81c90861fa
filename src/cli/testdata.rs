//! The commands `gen`, `audit` and `slow`.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use super::context::Context;
use super::flags::{Flags, Format};
use super::select_problem::Need;
use super::status::Status;
use crate::exec;
use crate::problem::{OutputKind, Problem, check_output};
use crate::report::testdata::{print_audit, print_generated};
use crate::workflow::testdata::{self, Audit, AuditSettings, DEFAULT_MUTANTS, Generated, Outcome, Recipe};
use crate::workflow::{CHECK_SEED, ErrorReport, Options, Session, SetupError};

const MOST_CASES: u64 = 10_000;

/// Write an official-style test set, inputs and answers, into cases/<id>/generated/
#[derive(Args)]
#[command(after_help = "Examples:
  refute gen
  refute gen 11871 --cases 50 --seed 7
  refute gen --check

Here --cases is the size of the set, 30 at first. A stored set keeps its --cases, --seed and --mutants until you
give others. --time bounds the search for each wrong solution that the pool of inputs does not stop.")]
pub struct GenArguments {
    /// The problems [default: all]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Write nothing, and fail if the set is out of date; no solution is run
    #[arg(long)]
    check: bool,
    #[arg(long, value_name = "N", help = format!("How many mutants of the reference to build at most [default: {DEFAULT_MUTANTS}]"))]
    mutants: Option<usize>,
}

/// Say how strong the stored cases are, and prove the holes in them
#[derive(Args)]
#[command(after_help = "Examples:
  refute audit
  refute audit 11871 --fix
  refute audit --dir tests --ref right.cpp --input 'n: 1..100; a[n]: 1..1e9'")]
pub struct AuditArguments {
    /// The problems [default: all]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// A folder or zip of cases, in place of the problem's
    #[arg(long)]
    dir: Option<PathBuf>,
    /// Add the inputs that close holes to cases/<id>/regressions/, or to the folder of --dir
    #[arg(long)]
    fix: bool,
    /// How many mutants of the reference to build at most
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MUTANTS)]
    mutants: usize,
}

/// Search for the valid input on which a solution is slowest
#[derive(Args)]
#[command(after_help = "Examples:
  refute slow mine.cpp --input 'n: 1..2e5; a[n]: 1..1e9' --out worst.in
  refute slow solutions/16886/mine.py --time 30s

It searches for 10 s unless --time or --cases is given.")]
pub struct SlowArguments {
    /// The solutions, and the problem's id if they are not under solutions/<id>/
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Write the input to this file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Do not store an input that breaks a limit under cases/<id>/regressions/
    #[arg(long)]
    no_save: bool,
}

#[derive(Serialize)]
struct Summary<T> {
    command: &'static str,
    seed: u64,
    interrupted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<ErrorReport>,
    problems: Vec<Outcome<T>>,
}

pub fn generate(flags: &Flags, arguments: &GenArguments) -> Result<Status, SetupError> {
    if flags.condition.is_some() {
        return Err(SetupError::Usage(
            "gen takes no --where; give a group in harness.toml a `where`".to_owned(),
        ));
    }
    if flags.cases.is_some_and(|cases| !(1..=MOST_CASES).contains(&cases)) {
        return Err(SetupError::Usage(format!("--cases is the size of the set, from 1 to {MOST_CASES}")));
    }
    let context = Context::new(flags)?;
    let problems = context.problems(&arguments.ids)?;
    let recipe = |problem: &Problem| {
        let stored = testdata::stored_recipe(problem);
        Recipe {
            seed: flags.seed.unwrap_or(stored.seed),
            cases: flags.cases.map_or(stored.cases, |cases| cases as usize),
            mutants: arguments.mutants.unwrap_or(stored.mutants),
        }
    };
    let work = |session: &Session, problem: &Problem| {
        if arguments.check {
            return testdata::check_set(session, problem);
        }
        let recipe = recipe(problem);
        testdata::generate(
            &context.session(context.options(Some(recipe.seed)), session.events),
            problem,
            recipe,
        )
    };
    let seed = problems.first().map_or(CHECK_SEED, |problem| recipe(problem).seed);
    for_each_problem(&context, ("gen", seed), &problems, work, Generated::is_ok, print_generated)
}

pub fn audit(flags: &Flags, arguments: &AuditArguments) -> Result<Status, SetupError> {
    let context = Context::new(flags)?;
    let problems = match (&arguments.dir, &arguments.ids[..]) {
        (None, ids) => context.problems(ids)?,
        (Some(_), []) => vec![context.problem_for(flags.problem.as_deref(), None, Need::Inputs)?],
        (Some(_), [_]) => context.problems(&arguments.ids)?,
        (Some(_), _) => {
            return Err(SetupError::Usage(
                "--dir holds the cases of one problem; name only that one".to_owned(),
            ));
        }
    };
    arguments.dir.as_deref().into_iter().for_each(exec::hide_from_programs);
    let settings =
        AuditSettings { folder: arguments.dir.clone(), mutants: arguments.mutants, fix: arguments.fix };
    let work = |session: &Session, problem: &Problem| testdata::audit(session, problem, &settings);
    for_each_problem(&context, ("audit", CHECK_SEED), &problems, work, Audit::is_ok, print_audit)
}

pub fn slow(flags: &Flags, arguments: &SlowArguments) -> Result<Status, SetupError> {
    let context = Context::new(flags)?;
    if let Some(path) = &arguments.out {
        check_output(path, OutputKind::Input(context.toolchains.cache()))?;
    }
    let subjects = context.subjects(&arguments.files, Need::Inputs)?;
    if arguments.out.is_some() && subjects.iter().map(|subject| subject.solutions.len()).sum::<usize>() > 1 {
        return Err(SetupError::Usage("--out holds one input; name only one solution".to_owned()));
    }
    let options = Options { save: !arguments.no_save, ..context.options(None) };
    context
        .judge("slow", options, |session, _| Ok(testdata::slow(session, &subjects, arguments.out.as_deref())))
}

/// Prints each problem's text as soon as it is known, or one JSON object at the end.
fn for_each_problem<T: Serialize>(
    context: &Context,
    (command, default_seed): (&'static str, u64),
    problems: &[Problem],
    work: impl Fn(&Session, &Problem) -> Outcome<T>,
    is_ok: fn(&T) -> bool,
    print: fn(&Outcome<T>),
) -> Result<Status, SetupError> {
    if context.flags.shard.is_some() || context.flags.exhaustive {
        return Err(SetupError::Usage(format!("{command} takes neither --shard nor --exhaustive")));
    }
    let terminal = context.terminal(None).logging_progress();
    let session = context.session(context.options(Some(default_seed)), &terminal);
    let mut outcomes = Vec::new();
    for problem in problems.iter().take_while(|_| !exec::interrupted()) {
        let outcome = work(&session, problem);
        terminal.clear();
        if context.flags.format == Format::Text {
            print(&outcome);
        }
        outcomes.push(outcome);
    }
    let (interrupted, error) =
        (exec::interrupted(), outcomes.iter().find_map(|outcome| outcome.error.clone()));
    let ok = !interrupted && outcomes.iter().all(|outcome| outcome.result.as_ref().is_some_and(is_ok));
    let status = match error {
        _ if interrupted => Status::Interrupted,
        Some(_) => Status::Unanswered,
        None => Status::passed_if(ok),
    };
    context.print(
        ok,
        &Summary { command, seed: session.options.seed, interrupted, error, problems: outcomes },
        || Ok(()),
    )?;
    Ok(status)
}
