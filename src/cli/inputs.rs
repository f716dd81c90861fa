//! The commands about inputs alone: `sample` and `validate`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::context::Context;
use super::flags::Format;
use super::select_problem::{Named, Need};
use super::status::Status;
use crate::problem::{shown, write_new};
use crate::report;
use crate::workflow::{self, FixMode, SetupError};

/// Generate inputs: one to stdout, or many into a folder
#[derive(Args)]
#[command(after_help = "Examples:
  refute sample --input 'n: 1..10; p[n]: 1..n distinct'
  refute sample 11871 --cases 50 --out inputs")]
pub struct SampleArguments {
    /// The problem, unless flags describe it
    id: Option<String>,
    /// Write them as DIR/*.in; no file there is overwritten
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// Validate inputs strictly, as a judge does
#[derive(Args)]
#[command(after_help = "Examples:
  refute validate 11871
  refute validate --input 'a b: 1..1000' --fix 1.in 2.in")]
pub struct ValidateArguments {
    /// The problem's id, unless flags describe it, and the files or folders [default: the stored cases]
    #[arg(value_name = "ID|FILE")]
    files: Vec<PathBuf>,
    /// Rewrite the files whose only faults are in their formatting
    #[arg(long)]
    fix: bool,
}

pub fn sample(context: &Context, arguments: &SampleArguments) -> Result<Status, SetupError> {
    let flags = context.flags;
    let problem = context.problem_for(
        arguments.id.as_ref().or(flags.problem.as_ref()).map(String::as_str),
        None,
        Need::Inputs,
    )?;
    let count = flags.cases.unwrap_or(1);
    if count > 1 && arguments.out.is_none() && flags.format == Format::Text {
        return Err(SetupError::Usage(
            "several inputs would run together on stdout; name a folder with --out".to_owned(),
        ));
    }
    let terminal = context.terminal(None);
    let session = context.session(context.options(None), &terminal);
    let (mut inputs, mut files) = (Vec::new(), Vec::new());
    let mut number = 0;
    workflow::sample(&session, &problem, count, &mut |input| {
        let Some(folder) = &arguments.out else {
            inputs.push(String::from_utf8_lossy(input).into_owned());
            return Ok(());
        };
        // Numbers that other files have are passed over, so that a second run adds to the first.
        let path = loop {
            number += 1;
            let path = folder.join(format!("{number:0width$}.in", width = count.to_string().len()));
            if !path.exists() || std::fs::read(&path).is_ok_and(|existing| existing == input) {
                break path;
            }
        };
        write_new(&path, input)?;
        files.push(shown(&path));
        Ok(())
    })?;
    terminal.clear();
    let seed = session.options.seed;
    context.print(true, &json!({ "seed": seed, "inputs": inputs, "files": files }), || {
        match &arguments.out {
            Some(folder) => report::print_hint(&format!(
                "wrote {} to {} · seed {seed}",
                report::counted(files.len() as u64, "input"),
                shown(folder)
            )),
            None if flags.seed.is_none() => report::print_hint(&format!("seed {seed}")),
            None => {}
        }
        report::print_bytes(inputs.concat().as_bytes())
    })?;
    Ok(Status::AsExpected)
}

pub fn validate(context: &Context, arguments: &ValidateArguments) -> Result<Status, SetupError> {
    let Named { id, files } = context.named(&arguments.files)?;
    let is_whole_harness = id.is_none() && files.is_empty() && !context.flags.settings.describes_inputs();
    let problems = if is_whole_harness {
        context.problems(&[])?
    } else {
        vec![context.problem_for(id.as_deref(), files.first().map(PathBuf::as_path), Need::Inputs)?]
    };
    let terminal = context.terminal(None);
    let session = context.session(context.options(None), &terminal);
    let fix_mode = if arguments.fix { FixMode::Fix } else { FixMode::Leave };
    let results = problems.iter().map(|problem| workflow::validate(&session, problem, &files, fix_mode));
    let results: Vec<_> = results.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
    terminal.clear();
    let ok = results.iter().all(|file| file.valid);
    context.print(ok, &json!({ "files": results }), || {
        report::print_validations(&results);
        Ok(())
    })?;
    Ok(Status::passed_if(ok))
}
