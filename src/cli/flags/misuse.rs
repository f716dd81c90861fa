//! Flags that a command would otherwise pass over in silence, and files that could not be written at its end.

use super::Flags;
use crate::problem::{OutputKind, check_output};
use crate::report::print_hint;
use crate::workflow::SetupError;

/// Those whose result is a verdict for each solution, which every report can show.
pub const JUDGING_COMMANDS: &[&str] = &["check", "test", "stress", "shrink", "slow", "merge"];

/// A flag that only some commands can honour.
pub struct Limited {
    pub name: &'static str,
    pub commands: &'static [&'static str],
}

pub const LIMITED: [Limited; 7] = [
    Limited { name: "subtask", commands: &["check", "test", "stress", "shrink", "slow", "run"] },
    Limited { name: "csv", commands: JUDGING_COMMANDS },
    Limited { name: "baseline", commands: &["check", "test"] },
    Limited { name: "save-baseline", commands: &["check", "test"] },
    Limited { name: "shard", commands: &["check", "test", "stress"] },
    Limited { name: "slurm", commands: &["check", "stress"] },
    Limited { name: "sbatch", commands: &["check", "stress"] },
];

impl Flags {
    /// Call it before the work starts, so that an hour's run is not lost to a mistyped flag.
    pub fn refuse_misuse_in(&self, command: &str) -> Result<(), SetupError> {
        if let Some(Limited { name, commands, .. }) =
            LIMITED.iter().find(|flag| self.given.has(flag.name) && !flag.commands.contains(&command))
        {
            let commands = commands.join("`, `");
            return Err(SetupError::Usage(format!(
                "`{command}` takes no --{name}, which is for `{commands}`"
            )));
        }
        if (self.junit.is_some() || self.html.is_some()) && !JUDGING_COMMANDS.contains(&command) {
            print_hint(&format!(
                "`{command}` writes no --junit or --html report; --format json gives its result"
            ));
        }
        let clashes = [
            (
                self.slurm.is_some() && self.shard.is_some(),
                "--slurm makes the shards itself; leave out --shard",
            ),
            (self.slurm.is_none() && !self.sbatch.is_empty(), "--sbatch needs --slurm N"),
            (
                self.save_baseline.is_some() && (self.slurm.is_some() || self.shard.is_some()),
                "--save-baseline records one machine's timings, so it cannot go with --shard or --slurm",
            ),
            (self.junit.is_some() && self.junit == self.html, "--junit and --html name the same file"),
        ];
        if let Some((_, clash)) = clashes.iter().find(|(is_there, _)| *is_there) {
            return Err(SetupError::Usage((*clash).to_owned()));
        }
        let outputs = [
            (&self.junit, OutputKind::Junit),
            (&self.html, OutputKind::Page),
            (&self.csv, OutputKind::Csv),
            (&self.save_baseline, OutputKind::Baseline),
        ];
        Ok(outputs
            .iter()
            .try_for_each(|(path, kind)| path.iter().try_for_each(|path| check_output(path, *kind)))?)
    }
}
