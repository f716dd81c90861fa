//! `--help` and shell completion.

use clap::CommandFactory;

use super::command::Cli;
use super::flags::{JUDGING, PROBLEM, REPORTS, SEARCH};
use super::status::Status;
use crate::report;
use crate::workflow::SetupError;

/// Every command takes every flag, but its help shows only the groups that it has a use for.
pub fn command() -> clap::Command {
    let mut command = Cli::command();
    command.build();
    command.mut_subcommands(|subcommand| {
        let unused = unused_groups(subcommand.get_name());
        subcommand.mut_args(|flag| {
            let is_unused =
                flag.is_global_set() && flag.get_help_heading().is_some_and(|group| unused.contains(&group));
            if is_unused { flag.hide(true) } else { flag }
        })
    })
}

fn unused_groups(command: &str) -> &'static [&'static str] {
    match command {
        "check" | "stress" | "slow" => &[],
        "test" => &[SEARCH],
        "shrink" | "gen" | "audit" => &[REPORTS],
        "run" => &[SEARCH, REPORTS],
        "sample" => &[JUDGING, REPORTS],
        "validate" => &[JUDGING, SEARCH, REPORTS],
        "merge" => &[PROBLEM, JUDGING, SEARCH],
        _ => &[PROBLEM, JUDGING, SEARCH, REPORTS],
    }
}

pub fn completions(shell: clap_complete::Shell) -> Result<Status, SetupError> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "refute", &mut script);
    report::print_bytes(&script).map_err(SetupError::printing)?;
    Ok(Status::AsExpected)
}
