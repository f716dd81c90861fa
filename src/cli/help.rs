//! `--help` and shell completion.

use clap::CommandFactory;

use super::command::Cli;
use super::flags::{JUDGING, LIMITED, PROBLEM, REPORTS, SEARCH};
use super::status::Status;
use crate::report;
use crate::workflow::SetupError;

/// Every command takes every flag, but its help shows only those that it has a use for.
pub fn command() -> clap::Command {
    let mut command = Cli::command();
    command.build();
    command.mut_subcommands(|subcommand| {
        let (groups, flags) = unused(subcommand.get_name());
        let refused = LIMITED.iter().filter(|flag| !flag.commands.contains(&subcommand.get_name()));
        let flags: Vec<&str> = flags.split(' ').chain(refused.map(|flag| flag.name)).collect();
        let is_template = subcommand.get_name() == "template";
        subcommand.mut_args(|flag| {
            let is_unused = flag.get_help_heading().is_some_and(|group| groups.contains(&group))
                || flag.get_long().is_some_and(|name| flags.contains(&name));
            let is_its_own = is_template && flag.get_long() == Some("language");
            if flag.is_global_set() && is_unused && !is_its_own { flag.hide(true) } else { flag }
        })
    })
}

/// Whole groups, and single flags of the other groups.
fn unused(command: &str) -> (&'static [&'static str], &'static str) {
    match command {
        "check" => (&[], "look-for language"),
        "stress" => (&[], "fresh"),
        "test" => (&[SEARCH], "gen input-limit no-checked-build fresh"),
        "run" => {
            (&[SEARCH, REPORTS], "gen validator where input-limit ref checker no-checked-build no-skip jobs")
        }
        "shrink" => (&[], "gen input-limit no-skip cases time exhaustive look-for no-shrink fresh"),
        "slow" => (&[], "exhaustive look-for shrink-time no-shrink no-skip fresh"),
        "gen" | "audit" => (&[REPORTS], "exhaustive look-for"),
        "sample" => (&[JUDGING, REPORTS], "time exhaustive look-for shrink-time no-shrink"),
        "validate" => (&[JUDGING, SEARCH, REPORTS], "gen input-limit"),
        "describe" => (&[JUDGING, SEARCH, REPORTS], "gen input-limit where jobs"),
        "merge" => (&[PROBLEM, JUDGING, SEARCH], "fresh jobs"),
        "completions" => (&[PROBLEM, JUDGING, SEARCH, REPORTS], "format jobs verbose"),
        _ => (&[PROBLEM, JUDGING, SEARCH, REPORTS], "jobs"),
    }
}

pub fn completions(shell: clap_complete::Shell) -> Result<Status, SetupError> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "refute", &mut script);
    report::print_bytes(&script).map_err(SetupError::printing)?;
    Ok(Status::AsExpected)
}
