//! The flags that are settings of a problem, made from the model of the settings.

use std::ffi::OsString;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use super::{JUDGING, PROBLEM};
use crate::problem::{SETTING_FLAGS, Topic};

/// It only declares them. Their values are read once `-C` has set the working directory.
#[derive(Clone)]
pub struct SettingFlags;

impl Args for SettingFlags {
    fn augment_args(command: Command) -> Command {
        let flags = SETTING_FLAGS.iter().map(|flag| {
            let default = flag.default.map(|value| format!(" [default: {value}]")).unwrap_or_default();
            Arg::new(flag.name)
                .long(flag.name)
                .global(true)
                .value_name(flag.value_name)
                .action(if flag.name == "grader" { ArgAction::Append } else { ArgAction::Set })
                .value_parser(clap::value_parser!(OsString))
                .allow_hyphen_values(flag.value_name == "TEXT")
                .help(format!("{}{default}", flag.help))
                .help_heading(match flag.topic {
                    Topic::Inputs => PROBLEM,
                    Topic::Judging => JUDGING,
                })
        });
        command.args(
            flags.map(|flag| if flag.get_id() == "input-file" { flag.conflicts_with("input") } else { flag }),
        )
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for SettingFlags {
    fn from_arg_matches(_: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self)
    }

    fn update_from_arg_matches(&mut self, _: &ArgMatches) -> Result<(), clap::Error> {
        Ok(())
    }
}
