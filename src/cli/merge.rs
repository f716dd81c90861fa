//! The command `merge`.

use std::path::PathBuf;

use clap::Args;

use super::context::Context;
use super::flags::Flags;
use super::status::Status;
use crate::workflow::{SetupError, save_counterexamples, shards};

/// Join the JSON results of all shards of a run into one result
#[derive(Args)]
#[command(after_help = "Example:
  refute check --shard 1/2 --format json > 1.json
  refute check --shard 2/2 --format json > 2.json
  refute merge 1.json 2.json --junit report.xml --html report.html")]
pub struct MergeArguments {
    /// Each shard's JSON, or folders that hold them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Store the counterexamples of unexpected failures under cases/<id>/regressions/
    #[arg(long)]
    save: bool,
}

pub fn merge(flags: &Flags, arguments: &MergeArguments) -> Result<Status, SetupError> {
    let mut report = shards::merge(&arguments.files, flags.no_skip)?;
    // Merging alone needs no harness, so one that is broken does not stand in its way.
    let context = Context::new(flags).or_else(|error| {
        if arguments.save { Err(error) } else { Context::with_harness(flags, PathBuf::from("."), None) }
    })?;
    let terminal = context.terminal(Some(if report.command == "check" { "check" } else { "merge" }));
    if arguments.save {
        let harness = context.required_harness()?;
        let failed = report
            .problems
            .iter()
            .filter(|problem| problem.solutions.iter().any(|solution| !solution.is_ok()));
        let known = failed.filter(|problem| harness.ids().contains(&problem.id));
        let problems: Vec<_> =
            known.map(|it| harness.problem(&it.id, &context.toolchains)).collect::<Result<_, _>>()?;
        let session = context.session(context.options(None), &terminal);
        save_counterexamples(&session, &mut report, &Vec::from_iter(&problems));
    }
    shards::replay(&report, &terminal);
    context.conclude(report, &terminal)
}
