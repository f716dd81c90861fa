//! The command `merge`.

use std::path::PathBuf;

use clap::Args;

use super::context::Context;
use super::flags::Flags;
use super::status::Status;
use crate::workflow::{SetupError, team};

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
    let mut report = team::merge(&arguments.files, flags.no_skip)?;
    // Merging alone needs no harness, so one that is broken does not stand in its way.
    let context = Context::new(flags).or_else(|error| {
        if arguments.save { Err(error) } else { Context::with_harness(flags, PathBuf::from("."), None) }
    })?;
    if arguments.save {
        let harness = context.required_harness()?;
        let ids = harness.ids();
        let cases_dir =
            |id: &str| ids.iter().any(|known| known == id).then(|| harness.root().join("cases").join(id));
        team::save_counterexamples(&mut report, cases_dir);
    }
    let terminal = context.terminal(Some(if report.command == "check" { "check" } else { "merge" }));
    team::replay(&report, &terminal);
    context.conclude(report, &terminal)
}
