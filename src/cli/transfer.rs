//! The commands `import`, `export`, `init` and `listen`.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use serde_json::json;

use super::context::Context;
use super::flags::{Flags, Format};
use super::status::Status;
use crate::exec;
use crate::problem::{Placed, read_text};
use crate::report::transfer::{print_added, print_exported, print_next_steps};
use crate::report::{self, Terminal};
use crate::workflow::transfer::{
    self, AddedProblem, COMPANION_PORTS, EXPORT_FORMATS, ExportFormat, Listener, Overrides,
};
use crate::workflow::{Budget, CHECK_SEED, Options, Session, SetupError};

/// Add another tool's problem to the harness, which is created if there is none
///
/// It reads ICPC (Kattis, DOMjudge) and Polygon packages, testcase.ac and Library Checker problems, CPH's
/// files, and plain folders of cases. --problem ID gives it another id, and --time-limit, --memory-limit and
/// --output-limit other limits.
#[derive(Args)]
#[command(after_help = "Examples:
  refute import ~/contest/hello
  refute import 'a-plus-b-7$linux.zip' --problem sum
  refute import ~/contest                every problem in it")]
pub struct ImportArguments {
    /// A folder, a zip archive or a CPH .prob file
    path: PathBuf,
    /// Run none of its programs, even to generate its cases or to derive its time limit
    #[arg(long)]
    no_run: bool,
}

/// Write a problem as another tool's package
#[derive(Args)]
#[command(after_help = "Examples:
  refute export 11871 --to icpc --out oddeven
  refute export 11871 --to polygon --out oddeven.zip")]
pub struct ExportArguments {
    /// The problem, unless the harness has only one
    id: Option<String>,
    /// The package's format
    #[arg(long, value_name = "FORMAT", value_parser = export_formats())]
    to: &'static ExportFormat,
    /// A new or empty folder, or a new .zip file
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
}

fn export_formats() -> impl TypedValueParser<Value = &'static ExportFormat> {
    let value =
        |format: &ExportFormat| PossibleValue::new(format.name).aliases(format.aliases).help(format.help);
    PossibleValuesParser::new(EXPORT_FORMATS.iter().map(value)).try_map(move |name| {
        EXPORT_FORMATS.iter().find(|format| value(format).matches(&name, false)).ok_or(name)
    })
}

/// Start a problem, and draft its input's description from its samples
///
/// --statement gives it its description, samples, limits and checker. --time-limit, --memory-limit,
/// --output-limit, --checker and --input go into its settings.
#[derive(Args)]
#[command(after_help = "Examples:
  refute init abc301d --statement problem.html
  refute init abc301d sample1.in sample2.in
  refute init abc301d test/ --time-limit 2s --memory-limit 1024MB")]
pub struct InitArguments {
    /// The problem's id, which names its folders
    id: String,
    /// Sample inputs, or folders or zips of cases [default: those under cases/ID/]
    #[arg(value_name = "SAMPLE")]
    samples: Vec<PathBuf>,
}

/// Start each problem that the Competitive Companion browser extension sends
#[derive(Args)]
#[command(after_help = "Examples:
  refute listen                          until Ctrl-C
  refute listen --count 1")]
pub struct ListenArguments {
    /// The port on this machine [default: the first free one of those that the extension sends to]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Stop after this many problems
    #[arg(long, value_name = "N")]
    count: Option<usize>,
}

pub fn import(flags: &Flags, arguments: &ImportArguments) -> Result<Status, SetupError> {
    let context = Context::new(flags)?;
    let overrides = Overrides { no_run: arguments.no_run, ..overrides(flags)? };
    let terminal = context.terminal(None);
    let mut problems = Vec::new();
    let outcome = transfer::import(
        &session(&context, &terminal),
        root(&context),
        &arguments.path,
        &overrides,
        &mut |added| {
            terminal.clear();
            if flags.format == Format::Text {
                print_added(&added);
            }
            problems.push(added);
        },
    );
    terminal.clear();
    outcome.and_then(|()| finish(&context, &problems))
}

pub fn export(flags: &Flags, arguments: &ExportArguments) -> Result<Status, SetupError> {
    let context = Context::new(flags)?;
    let [problem] = &context.problems(arguments.id.as_slice())?[..] else {
        return Err(SetupError::Usage(
            "name one problem: refute export ID --to FORMAT --out PATH".to_owned(),
        ));
    };
    let terminal = context.terminal(None);
    let outcome = transfer::export(&session(&context, &terminal), problem, arguments.to, &arguments.out);
    terminal.clear();
    let exported = outcome?;
    context.print(true, &exported, || {
        print_exported(&exported, arguments.to);
        Ok(())
    })?;
    Ok(Status::AsExpected)
}

pub fn init(flags: &Flags, arguments: &InitArguments) -> Result<Status, SetupError> {
    let context = Context::new(flags)?;
    let terminal = context.terminal(None);
    let added = transfer::init(
        &session(&context, &terminal),
        root(&context),
        &arguments.id,
        &arguments.samples,
        &overrides(flags)?,
    )?;
    announce(flags, &added);
    finish(&context, &[added])
}

pub fn listen(flags: &Flags, arguments: &ListenArguments) -> Result<Status, SetupError> {
    let context = Context::new(flags)?;
    let mut listener = bind(arguments.port)?;
    report::print_hint(&format!(
        "listening on 127.0.0.1:{}; click the extension's button, or stop with Ctrl-C",
        listener.port()
    ));
    let terminal = context.terminal(None);
    let session = session(&context, &terminal);
    let mut problems = Vec::new();
    while arguments.count.is_none_or(|count| problems.len() < count) && !exec::interrupted() {
        let Some(request) = listener.poll() else { continue };
        let outcome = match &request.body {
            Ok(body) => {
                transfer::add_from_browser(&session, root(&context), body).map_err(|error| error.to_string())
            }
            Err(refusal) => Err(format!("a request was refused: {}", refusal.reason)),
        };
        request.reply(outcome.is_ok());
        match outcome {
            Ok(added) => {
                announce(flags, &added);
                problems.push(added);
            }
            Err(message) => report::print_error(&message),
        }
    }
    finish(&context, &problems).map(|status| if exec::interrupted() { Status::Interrupted } else { status })
}

fn bind(port: Option<u16>) -> Result<Listener, SetupError> {
    let first = port.unwrap_or(COMPANION_PORTS[0]);
    let others = COMPANION_PORTS[1..].iter().filter(|_| port.is_none());
    others.fold(Listener::bind(first), |bound, &port| bound.or_else(|_| Listener::bind(port))).map_err(|error| {
        SetupError::System(format!("cannot listen on port {first}: {error}; choose another with --port, and add it in the extension's options"))
    })
}

fn announce(flags: &Flags, added: &AddedProblem) {
    if flags.format == Format::Text {
        print_added(added);
        print_next_steps(added);
    }
}

fn finish(context: &Context, problems: &[AddedProblem]) -> Result<Status, SetupError> {
    context.print(true, &json!({ "problems": problems }), || Ok(()))?;
    Ok(Status::AsExpected)
}

fn root<'a>(context: &'a Context) -> &'a Path {
    context.harness.as_ref().map_or(&context.working_dir, |harness| harness.root())
}

/// A package is whole and repeatable, whatever flags there are for searches.
fn session<'a>(context: &'a Context, terminal: &'a Terminal) -> Session<'a> {
    let options = Options {
        budget: Budget::default(),
        condition: None,
        shard: None,
        ..context.options(Some(CHECK_SEED))
    };
    context.session(options, terminal)
}

fn overrides(flags: &Flags) -> Result<Overrides, SetupError> {
    let mut settings = flags.settings.clone();
    if let Some(Placed { value: path, origin }) = settings.input_file.take() {
        settings.input = Some(Placed { value: read_text(&path)?, origin });
    }
    if settings.gives_answers() || settings.generator.is_some() || settings.validator.is_some() {
        let advice = "name it in harness.toml afterwards, or put the reference under solutions/";
        return Err(SetupError::Usage(format!("a new problem takes no program from a flag; {advice}")));
    }
    Ok(Overrides { id: flags.problem.clone(), settings, no_run: false })
}
