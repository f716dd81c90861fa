//! The flags as the user typed them, for the settings and for a command that repeats a failure or runs elsewhere.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use clap::ArgMatches;
use clap::parser::ValueSource;

/// A flag that is in neither list is repeated everywhere, so a new one cannot be forgotten.
const NEVER_REPEATED: [&str; 12] = [
    "--csv",
    "--quiet",
    "--seed",
    "--no-skip",
    "--junit",
    "--html",
    "--save-baseline",
    "--shard",
    "--slurm",
    "--sbatch",
    "--format",
    "--jobs",
];
const FOR_TASKS_ONLY: [&str; 7] =
    ["--problem", "--cases", "--time", "--shrink-time", "--baseline", "--fresh", "--verbose"];

/// The shared flags on the command line, in their order, each with its value if it takes one.
#[derive(Clone, Default)]
pub struct GivenFlags(Vec<(String, Option<OsString>)>);

impl GivenFlags {
    pub fn new(command: &clap::Command, matches: &ArgMatches) -> Self {
        let is_given = |id: &str| matches.value_source(id) == Some(ValueSource::CommandLine);
        let shared = command.get_arguments().filter(|flag| flag.is_global_set());
        let mut given: Vec<&clap::Arg> = shared.filter(|flag| is_given(flag.get_id().as_str())).collect();
        given.sort_by_key(|flag| matches.index_of(flag.get_id().as_str()));
        let spelled = |flag: &clap::Arg| {
            let short = || format!("-{}", flag.get_short().unwrap_or_default());
            let values = matches.get_raw(flag.get_id().as_str()).filter(|_| flag.get_action().takes_values());
            let values =
                values.map_or(vec![None], |values| values.map(|value| Some(value.to_owned())).collect());
            let name = flag.get_long().map_or_else(short, |long| format!("--{long}"));
            values.into_iter().map(move |value| (name.clone(), value))
        };
        Self(given.into_iter().flat_map(spelled).collect())
    }

    pub fn values_of(&self, long: &str) -> Vec<&OsStr> {
        let own = self.0.iter().filter(|(flag, _)| flag.strip_prefix("--") == Some(long));
        own.filter_map(|(_, value)| value.as_deref()).collect()
    }

    pub fn has(&self, long: &str) -> bool {
        self.0.iter().any(|(flag, _)| flag.strip_prefix("--") == Some(long))
    }

    /// Those that decide which inputs are made and how they are judged.
    pub fn to_repeat(&self) -> Vec<String> {
        let words = self.words(|flag| !FOR_TASKS_ONLY.contains(&flag));
        words.iter().map(|word| word.to_string_lossy().into_owned()).collect()
    }

    /// All that a shard on another machine needs. The reports are left to the merged result.
    pub fn for_task(&self, seed: u64, working_dir: &Path) -> Vec<OsString> {
        // The task starts where `-C` has led already.
        let directory =
            self.0.iter().find(|(flag, _)| flag == "-C").map(|_| ["-C".into(), working_dir.into()]);
        let seed = ["--seed".into(), seed.to_string().into()];
        directory.into_iter().flatten().chain(self.words(|flag| flag != "-C")).chain(seed).collect()
    }

    fn words(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<OsString> {
        let wanted = self.0.iter().filter(|(flag, _)| is_wanted(flag) && !NEVER_REPEATED.contains(&&**flag));
        let words = |(flag, value): &(String, Option<OsString>)| match value {
            Some(value) if value.as_encoded_bytes().starts_with(b"-") => {
                vec![[OsStr::new(flag), value].join(OsStr::new("="))]
            }
            value => [flag.into()].into_iter().chain(value.clone()).collect(),
        };
        wanted.flat_map(words).collect()
    }
}
