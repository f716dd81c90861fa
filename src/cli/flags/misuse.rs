//! Flags that a command would otherwise pass over in silence, and files that could not be written at its end.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use super::Flags;
use crate::problem::shown;
use crate::report::print_hint;
use crate::workflow::SetupError;

/// Those whose result is a verdict for each solution, which every report can show.
pub const JUDGING_COMMANDS: &[&str] = &["check", "test", "stress", "shrink", "slow", "merge"];

const REPORT_ENDINGS: [&str; 4] = ["xml", "html", "htm", "json"];

/// A flag that only some commands can honour.
pub struct Limited {
    pub name: &'static str,
    pub commands: &'static [&'static str],
    is_given: fn(&Flags) -> bool,
}

pub const LIMITED: [Limited; 5] = [
    Limited { name: "baseline", commands: &["check", "test"], is_given: |it| it.baseline.is_some() },
    Limited {
        name: "save-baseline",
        commands: &["check", "test"],
        is_given: |it| it.save_baseline.is_some(),
    },
    Limited { name: "shard", commands: &["check", "test", "stress"], is_given: |it| it.shard.is_some() },
    Limited { name: "slurm", commands: &["check", "stress"], is_given: |it| it.slurm.is_some() },
    Limited { name: "sbatch", commands: &["check", "stress"], is_given: |it| !it.sbatch.is_empty() },
];

impl Flags {
    /// Call it before the work starts, so that an hour's run is not lost to a mistyped flag.
    pub fn refuse_misuse_in(&self, command: &str) -> Result<(), SetupError> {
        if let Some(Limited { name, commands, .. }) =
            LIMITED.iter().find(|flag| (flag.is_given)(self) && !flag.commands.contains(&command))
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
        [&self.junit, &self.html, &self.save_baseline]
            .into_iter()
            .flatten()
            .try_for_each(|path| refuse_unwritable(path))
    }
}

fn refuse_unwritable(path: &Path) -> Result<(), SetupError> {
    let refusal = |why: String| SetupError::Usage(format!("cannot write {}: {why}", shown(path)));
    if path.is_dir() {
        return Err(refusal("it is a folder".to_owned()));
    }
    if path.exists() && !path.is_file() {
        return Ok(());
    }
    // As when `--html` was given no name of its own, and took the solution's.
    let is_named_as_report =
        path.extension().is_none_or(|ending| REPORT_ENDINGS.iter().any(|it| ending == *it));
    let first_byte = || File::open(path).and_then(|file| BufReader::new(file).bytes().next().transpose());
    if !is_named_as_report && first_byte().is_ok_and(|first| first.is_some_and(|it| !b"<{".contains(&it))) {
        return Err(refusal("the file exists, and is not a report".to_owned()));
    }
    let nearest = path.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(Path::new("."));
    tempfile::tempfile_in(nearest).map(drop).map_err(|error| refusal(error.to_string()))
}
