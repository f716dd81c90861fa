//! Flags written out again, for a command that repeats a failure or runs elsewhere.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Flags;
use crate::exec::ByteSize;
use crate::workflow::SetupError;

impl Flags {
    /// Those that decide which inputs are made and how they are judged, spelt as on a command line.
    pub fn to_repeat(&self) -> Vec<String> {
        let path = |path: &Option<PathBuf>| path.as_ref().map(|path| path.to_string_lossy().into_owned());
        let size =
            |size: Option<ByteSize>| {
                size.map(|ByteSize(bytes)| {
                    if bytes % (1 << 20) == 0 { format!("{}MB", bytes >> 20) } else { format!("{bytes}B") }
                })
            };
        let with_values = [
            ("-C", path(&self.directory)),
            ("--ref", path(&self.reference)),
            ("--input", self.input.clone()),
            ("--input-file", path(&self.input_file)),
            ("--gen", self.generator.clone()),
            ("--validator", self.validator.clone()),
            ("--where", self.condition.clone()),
            ("--input-limit", size(self.input_limit)),
            ("--time-limit", self.time_limit.map(seconds)),
            ("--memory-limit", size(self.memory_limit)),
            ("--output-limit", size(self.output_limit)),
            ("--bonus", self.bonus.map(|bonus| format!("{bonus:?}").to_lowercase())),
            ("--checker", self.checker.clone()),
            ("--interactor", self.interactor.clone()),
        ];
        let switches = [
            ("--exhaustive", self.exhaustive),
            ("--sanitize", self.sanitize),
            ("--no-shrink", self.no_shrink),
            ("--cold", self.cold),
            ("--no-sandbox", self.no_sandbox),
        ];
        spell(with_values, switches)
    }

    /// All that a shard on another machine needs. The reports are left to the merged result.
    pub fn for_task(&self, seed: u64, working_dir: &Path) -> Vec<String> {
        let with_values = [
            ("--problem", self.problem.clone()),
            ("--seed", Some(seed.to_string())),
            ("--cases", self.cases.map(|cases| cases.to_string())),
            ("--time", self.time.map(seconds)),
            ("--shrink-time", Some(seconds(self.shrink_time))),
            ("--baseline", self.baseline.as_ref().map(|path| path.to_string_lossy().into_owned())),
        ];
        let switches =
            [("--no-snapshot", self.no_snapshot), ("--fresh", self.fresh), ("--verbose", self.verbose)];
        // The task starts where `-C` has led already.
        let directory = self.directory.as_ref().map(|_| working_dir.to_owned());
        [Self { directory, ..self.clone() }.to_repeat(), spell(with_values, switches)].concat()
    }

    /// The words are split as a shell would split them, but no shell sees them.
    pub fn sbatch_options(&self) -> Result<Vec<String>, SetupError> {
        let mut words = Vec::new();
        for text in &self.sbatch {
            words
                .extend(shlex::split(text).ok_or_else(|| {
                    SetupError::Usage(format!("--sbatch: a quote is not closed in {text}"))
                })?);
        }
        let is_ours = |word: &&String| {
            word.starts_with("--array") || word.starts_with("-a") || word.starts_with("--wrap")
        };
        match words.iter().find(is_ours) {
            Some(word) => Err(SetupError::Usage(format!(
                "--sbatch: leave out {word}; --slurm N makes the array and its script"
            ))),
            None => Ok(words),
        }
    }
}

fn seconds(time: Duration) -> String {
    format!("{}s", time.as_secs_f64())
}

fn spell<'a>(
    with_values: impl IntoIterator<Item = (&'a str, Option<String>)>,
    switches: impl IntoIterator<Item = (&'a str, bool)>,
) -> Vec<String> {
    let words = |(flag, value): (&str, Option<String>)| match value {
        Some(value) if value.starts_with('-') => vec![format!("{flag}={value}")],
        Some(value) => vec![flag.to_owned(), value],
        None => Vec::new(),
    };
    let switches = switches.into_iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag.to_owned());
    with_values.into_iter().flat_map(words).chain(switches).collect()
}
