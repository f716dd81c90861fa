//! The commands that run solutions: `check`, `test`, `stress`, `shrink` and `run`.

mod slurm;

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use clap::Args;

use super::context::Context;
use super::flags::Flags;
use super::select_problem::Need;
use super::status::Status;
use super::watch::{Watched, watching};
use crate::problem::{
    OutputKind, Points, Verdict, check_output, read_case, read_standard_input, write_output,
};
use crate::workflow::{self, CHECK_SEED, Options, Replay, SetupError, Subject};
use crate::{exec, report};

/// Hold each solution to its expected verdict, on stored and generated cases
#[derive(Args, Default)]
#[command(after_help = "Examples:
  refute check
  refute check 11871 --time 1min --seed 7
  refute check --baseline baseline.json --junit junit.xml --html report.html
  refute check --shard 2/4 --format json > 2.json")]
pub struct CheckArguments {
    /// The problems to check [default: all]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Store the counterexamples of unexpected failures under cases/<id>/regressions/
    #[arg(long)]
    save: bool,
    /// Run again whenever a file is saved
    #[arg(long)]
    watch: bool,
}

/// Run solutions on stored cases
#[derive(Args)]
#[command(after_help = "Examples:
  refute test solutions/11871/mine.cpp
  refute test mine.py --dir test --watch")]
pub struct TestArguments {
    /// The solutions
    #[arg(value_name = "FILE", required_unless_present = "submissions")]
    pub files: Vec<PathBuf>,
    /// A folder or zip, each of whose entries is one solution
    #[arg(long, value_name = "DIR|ZIP")]
    submissions: Option<PathBuf>,
    /// A folder or zip of cases, in place of the problem's
    #[arg(long)]
    dir: Option<PathBuf>,
    /// Run again whenever a file is saved
    #[arg(long)]
    watch: bool,
}

/// Search for an input that breaks a solution, and shrink it
#[derive(Args)]
#[command(after_help = "Examples:
  refute stress mine.cpp --ref brute.py --input 'n: 1..100; a[n]: 1..1e9'
  refute stress solutions/11871/mine.cpp --time 1min
  refute stress mine.cpp --problem 16886 --exhaustive --where 'n <= 3000'

It searches for 10 s unless --time or --cases is given.")]
pub struct StressArguments {
    /// The solutions, and the problem's id if they are not under solutions/<id>/
    #[arg(value_name = "FILE", required_unless_present = "submissions")]
    pub files: Vec<PathBuf>,
    /// A folder or zip, each of whose entries is one solution
    #[arg(long, value_name = "DIR|ZIP", conflicts_with = "slurm")]
    submissions: Option<PathBuf>,
    /// Write the first counterexample's input to this file
    #[arg(long, value_name = "FILE", conflicts_with = "slurm")]
    out: Option<PathBuf>,
    /// Do not store the counterexample under cases/<id>/regressions/
    #[arg(long)]
    no_save: bool,
    /// Prove that they score this: they hold on some subtasks, and fail in each of the others
    #[arg(long, value_name = "POINTS", conflicts_with_all = ["slurm", "compare"])]
    score: Option<Points>,
    /// Trust none of them: find an input on which they differ, and blame the minority
    #[arg(long)]
    compare: bool,
    /// Run again whenever a file is saved
    #[arg(long)]
    watch: bool,
}

/// Shrink a failing input that you already have
#[derive(Args)]
#[command(after_help = "Example:
  refute shrink mine.cpp --ref brute.py --input 'n: 1..1e5; a[n]: 1..1e9' --from big.in")]
pub struct ShrinkArguments {
    /// The solution, and the problem's id if it is not under solutions/<id>/
    #[arg(value_name = "FILE", required = true, num_args = 1..=2)]
    pub files: Vec<PathBuf>,
    /// The input on which it fails
    #[arg(long, value_name = "INPUT")]
    from: PathBuf,
    /// Store the result under cases/<id>/regressions/
    #[arg(long)]
    save: bool,
}

/// Build a program and run it once, under the limits
#[derive(Args)]
#[command(after_help = "Examples:
  refute run mine.cpp cases/11871/samples/1.in
  echo 3 4 | refute run sum.py")]
pub struct RunArguments {
    /// The program's source
    pub file: PathBuf,
    /// The file to give it as input [default: standard input]
    #[arg(id = "input_path", value_name = "INPUT")]
    input: Option<PathBuf>,
    /// Run again whenever a file is saved
    #[arg(long)]
    watch: bool,
    /// Open a debug build in gdb, on that input
    #[arg(long, requires = "input_path", conflicts_with = "watch")]
    debug: bool,
}

pub fn check(flags: &Flags, arguments: &CheckArguments) -> Result<Status, SetupError> {
    watching(flags, arguments.watch, [], |context, watched| check_once(context, watched, arguments))
}

fn check_once(
    context: &Context,
    watched: &Watched,
    arguments: &CheckArguments,
) -> Result<Status, SetupError> {
    let (flags, problems) = (context.flags, context.problems(&arguments.ids)?);
    watched.add_problems(&problems);
    if arguments.save && flags.shard.is_some() {
        let why = "a shard that stores a case would change the other shards' cases";
        return Err(SetupError::Usage(format!("give --save to `refute merge`: {why}")));
    }
    let options = Options { save: arguments.save, ..context.options(Some(CHECK_SEED)) };
    if let Some(tasks) = flags.slurm {
        let ids = arguments.ids.iter().map(OsString::from);
        return context.judge_on_slurm("check", tasks, &options, ids, &Vec::from_iter(&problems));
    }
    context.judge("check", options, |session, baselines| {
        let mut report = workflow::check(session, &problems, baselines);
        if arguments.ids.is_empty() && flags.problem.is_none() && flags.shard.is_none() && !report.interrupted
        {
            report.library = workflow::library_of(&report, &problems);
        }
        Ok(report)
    })
}

pub fn test(flags: &Flags, arguments: &TestArguments) -> Result<Status, SetupError> {
    let folder = arguments.dir.as_deref();
    folder.into_iter().for_each(exec::hide_from_programs);
    let need = if folder.is_some() { Need::Nothing } else { Need::InputsAndAnswers };
    watching(
        flags,
        arguments.watch,
        arguments.files.iter().chain(&arguments.dir).chain(&arguments.submissions),
        |context, watched| {
            let subjects = context.subjects_or(&arguments.files, arguments.submissions.as_deref(), need)?;
            watched.add(&subjects);
            let options = Options {
                cases_place: arguments.dir.clone(),
                has_submissions: arguments.submissions.is_some(),
                ..context.options(Some(CHECK_SEED))
            };
            context
                .judge("test", options, |session, baselines| Ok(workflow::test(session, subjects, baselines)))
        },
    )
}

pub fn stress(flags: &Flags, arguments: &StressArguments) -> Result<Status, SetupError> {
    watching(
        flags,
        arguments.watch,
        arguments.files.iter().chain(&arguments.submissions),
        |context, watched| {
            let (kind, has_submissions) =
                (OutputKind::Input(context.toolchains.cache()), arguments.submissions.is_some());
            arguments.out.iter().try_for_each(|path| check_output(path, kind))?;
            let need = if arguments.compare { Need::Inputs } else { Need::InputsAndAnswers };
            let mut subjects =
                context.subjects_or(&arguments.files, arguments.submissions.as_deref(), need)?;
            if let Some(score) = arguments.score {
                subjects.iter_mut().try_for_each(|subject| subject.claim(score))?;
            }
            if arguments.compare {
                leave_no_reference(flags, &mut subjects)?;
            }
            watched.add(&subjects);
            // Shards are parts of one search only while they share its seed and its stored cases.
            let save = !arguments.no_save && flags.shard.is_none();
            let replay = match flags.seed {
                _ if flags.shard.is_some() || flags.fresh || has_submissions => Replay::Never,
                _ if arguments.watch => Replay::AtOnce,
                Some(_) => Replay::AfterTheSearch,
                None => Replay::BeforeTheSearch,
            };
            let options = Options {
                save: save && !arguments.compare && !has_submissions,
                has_submissions,
                compare: arguments.compare,
                replay,
                ..context.options(flags.shard.map(|_| CHECK_SEED))
            };
            if let Some(tasks) = flags.slurm {
                let files = arguments.files.iter().map(OsString::from);
                let problems: Vec<_> = subjects.iter().map(|subject| &subject.problem).collect();
                return context.judge_on_slurm("stress", tasks, &options, files, &problems);
            }
            context.judge("stress", options, |session, _| {
                let mut report = workflow::stress(session, &subjects);
                let found = report.solutions().find_map(|solution| solution.counterexample());
                let written = arguments
                    .out
                    .as_ref()
                    .zip(found)
                    .map(|(path, found)| write_output(path, found.input.as_bytes(), kind));
                if let Some(Err(error)) = written {
                    report.fail(SetupError::from(error).report());
                }
                Ok(report)
            })
        },
    )
}

fn leave_no_reference(flags: &Flags, subjects: &mut [Subject]) -> Result<(), SetupError> {
    let misuse = match subjects {
        _ if flags.settings.reference.is_some() => "trusts no program; name the reference among the others",
        _ if flags.slurm.is_some() => "runs on one machine; leave out --slurm",
        [only] if only.problem.interactor.is_some() => "has no outputs to compare in an interactive problem",
        [only] if only.solutions.len() > 1 => {
            only.problem.reference = None;
            return Ok(());
        }
        _ => "needs two or more programs of one problem",
    };
    Err(SetupError::Usage(format!("--compare {misuse}")))
}

pub fn shrink(flags: &Flags, arguments: &ShrinkArguments) -> Result<Status, SetupError> {
    let context = Context::new(flags)?;
    let subjects = context.subjects(&arguments.files, Need::InputsAndAnswers)?;
    let options = Options { save: arguments.save, ..context.options(Some(CHECK_SEED)) };
    context.judge("shrink", options, |session, _| Ok(workflow::shrink(session, &subjects, &arguments.from)))
}

pub fn run(flags: &Flags, arguments: &RunArguments) -> Result<Status, SetupError> {
    let typed = OnceLock::new();
    let named = [&arguments.file].into_iter().chain(&arguments.input);
    watching(flags, arguments.watch, named, |context, watched| run_once(context, watched, arguments, &typed))
}

/// `typed` keeps standard input for later runs.
fn run_once(
    context: &Context,
    watched: &Watched,
    arguments: &RunArguments,
    typed: &OnceLock<Vec<u8>>,
) -> Result<Status, SetupError> {
    let mut subjects = context.subjects(std::slice::from_ref(&arguments.file), Need::Nothing)?;
    watched.add(&subjects);
    let Subject { problem, solutions, .. } = subjects.swap_remove(0);
    let input = match (arguments.input.as_deref().filter(|path| *path != Path::new("-")), typed.get()) {
        (Some(path), _) if arguments.debug => {
            return Err(super::debugger::debug(context, &problem, &solutions[0], path));
        }
        (Some(path), _) => read_case(path)?,
        (None, Some(text)) => text.clone(),
        (None, None) => {
            if std::io::stdin().is_terminal() {
                report::print_hint("type the input, then Ctrl-D");
            }
            let text = read_standard_input()?;
            typed.get_or_init(|| text).clone()
        }
    };
    let terminal = context.terminal(None);
    exec::catch_interrupts();
    let run =
        workflow::run(&context.session(context.options(None), &terminal), problem, &solutions[0], input)?;
    terminal.clear();
    if (context.is_outdated)() {
        return Ok(Status::Interrupted);
    }
    let ok = run.verdict == Verdict::Accepted;
    context.print(ok, &run, || report::print_single_run(&run))?;
    Ok(Status::passed_if(ok))
}
