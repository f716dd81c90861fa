//! Arguments to a workflow call, results to an exit status.

mod authoring;
mod command;
mod context;
mod debugger;
mod doctor;
mod flags;
mod help;
mod inputs;
mod judging;
mod merge;
mod reporting;
mod select_problem;
mod status;
mod testdata;
mod transfer;
mod watch;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, FromArgMatches};

use crate::exec;
use crate::problem::ProblemSettings;
use crate::report;
use crate::workflow::SetupError;
use command::{Cli, Command};
use context::Context;
use flags::{Flags, Format, GivenFlags};
use status::Status;

pub fn main() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    let mut command = Cli::command();
    let parsed = command.try_get_matches_from_mut(&arguments).and_then(|matches| {
        let mut cli = Cli::from_arg_matches(&matches)?;
        cli.flags.given = GivenFlags::new(&command, &matches);
        Ok((cli, matches.subcommand_name().unwrap_or("check").to_owned()))
    });
    let status = match parsed {
        Ok((cli, name)) => {
            let format = cli.flags.format;
            execute(cli, &name).unwrap_or_else(|error| fail(&error, format))
        }
        // Fitting the help to each command takes a tenth of a quick run, so it is done only to be shown.
        Err(error) => {
            refuse(&help::command().try_get_matches_from(&arguments).err().unwrap_or(error), &arguments)
        }
    };
    ExitCode::from(status as u8)
}

fn execute(Cli { mut flags, command }: Cli, name: &str) -> Result<Status, SetupError> {
    if let Some(folder) = &flags.directory {
        std::env::set_current_dir(folder)
            .map_err(|error| SetupError::Usage(format!("cannot change to {}: {error}", folder.display())))?;
    }
    flags.settings = ProblemSettings::from_flags(|name| flags.given.values_of(name))?;
    let solutions = command.as_ref().map_or(&[][..], Command::solutions);
    flags.first_solution = solutions.iter().find(|path| path.is_file()).cloned();
    if let Some(source) = &flags.statement {
        flags.settings = with_statement(flags.settings, source)?;
    }
    // While `run` waits for typed input, Ctrl-C has to end it in the ordinary way.
    if !matches!(command, Some(Command::Run(_))) {
        exec::catch_interrupts();
        crate::spec::stop_evaluating_when(|| exec::check_interrupt().is_err());
    }
    flags.refuse_misuse_in(name)?;
    let blame_interrupt = |error| if exec::interrupted() { SetupError::Interrupted } else { error };
    let run = || dispatch(&flags, command.unwrap_or_default()).map_err(blame_interrupt);
    if flags::JUDGING_COMMANDS.contains(&name) {
        reporting::reporting_errors(&flags, name, run)
    } else {
        run()
    }
}

fn with_statement(given: ProblemSettings, source: &Path) -> Result<ProblemSettings, SetupError> {
    let statement = crate::workflow::load_statement(source)?;
    let lack = match statement.judging.interactive {
        true => {
            "the problem is interactive; describe its interactor's input with --input, and give --interactor"
        }
        false => "no description fits its samples; write one with --input",
    };
    let settings = given.over(&ProblemSettings::of_statement(statement));
    if !settings.describes_inputs() {
        return Err(SetupError::Description(format!("the statement {}: {lack}", source.display())));
    }
    Ok(settings)
}

fn dispatch(flags: &Flags, command: Command) -> Result<Status, SetupError> {
    match command {
        Command::Check(arguments) => judging::check(flags, &arguments),
        Command::Test(arguments) => judging::test(flags, &arguments),
        Command::Stress(arguments) => judging::stress(flags, &arguments),
        Command::Shrink(arguments) => judging::shrink(flags, &arguments),
        Command::Run(arguments) => judging::run(flags, &arguments),
        Command::Sample(arguments) => inputs::sample(&Context::new(flags)?, &arguments),
        Command::Validate(arguments) => inputs::validate(&Context::new(flags)?, &arguments),
        Command::Describe(arguments) => authoring::describe(&Context::new(flags)?, &arguments),
        Command::Template(arguments) => authoring::template(&Context::new(flags)?, &arguments),
        Command::Gen(arguments) => testdata::generate(flags, &arguments),
        Command::Audit(arguments) => testdata::audit(flags, &arguments),
        Command::Slow(arguments) => testdata::slow(flags, &arguments),
        Command::Import(arguments) => transfer::import(flags, &arguments),
        Command::Export(arguments) => transfer::export(flags, &arguments),
        Command::Init(arguments) => transfer::init(flags, &arguments),
        Command::Listen(arguments) => transfer::listen(flags, &arguments),
        Command::Merge(arguments) => merge::merge(flags, &arguments),
        Command::Doctor(arguments) => doctor::doctor(flags, &arguments),
        Command::Completions { shell } => help::completions(shell),
    }
}

fn fail(error: &SetupError, format: Format) -> Status {
    if format == Format::Json {
        let _ = report::print_json_error(&error.report());
    }
    report::print_error(&error.to_string());
    if matches!(error, SetupError::Interrupted) { Status::Interrupted } else { Status::Unanswered }
}

/// Shows help, the version, or what is wrong with the arguments.
fn refuse(error: &clap::Error, arguments: &[OsString]) -> Status {
    let wants_json = arguments.iter().any(|word| word == "--format=json")
        || arguments.windows(2).any(|pair| pair == ["--format", "json"]);
    if error.use_stderr() && wants_json {
        let message = error.to_string();
        return fail(
            &SetupError::Usage(message.trim_start_matches("error: ").trim_end().to_owned()),
            Format::Json,
        );
    }
    let _ = error.print();
    if let Some(ContextValue::String(word)) = error.get(ContextKind::InvalidSubcommand) {
        if Path::new(word).is_file() {
            report::print_hint(&format!("for a solution, try `refute stress {word}`, or `test` or `run`"));
        } else if Path::new("solutions").join(word).is_dir() {
            report::print_hint(&format!("for a problem, try `refute check {word}`"));
        }
    }
    if error.use_stderr() { Status::Unanswered } else { Status::AsExpected }
}
