//! Flags that a command would otherwise pass over in silence, and files that could not be written at its end.

use std::path::Path;

use super::Flags;
use crate::problem::shown;
use crate::workflow::SetupError;

const MEASURING: &[&str] = &["check", "test"];
const ON_A_CLUSTER: &[&str] = &["check", "stress"];

impl Flags {
    /// Call it before the work starts, so that an hour's run is not lost to a mistyped flag.
    pub fn refuse_misuse_in(&self, command: &str) -> Result<(), SetupError> {
        let limited = [
            ("--baseline", self.baseline.is_some(), MEASURING),
            ("--save-baseline", self.save_baseline.is_some(), MEASURING),
            ("--slurm", self.slurm.is_some(), ON_A_CLUSTER),
        ];
        if let Some((flag, _, commands)) =
            limited.iter().find(|(_, is_given, commands)| *is_given && !commands.contains(&command))
        {
            return Err(SetupError::Usage(format!("{flag} is for `{}`", commands.join("` and `"))));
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
    let nearest = path.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(Path::new("."));
    tempfile::tempfile_in(nearest).map(drop).map_err(|error| refusal(error.to_string()))
}
