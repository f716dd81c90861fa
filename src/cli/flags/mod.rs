//! The flags that mean the same in every command.

mod given;
mod misuse;
mod settings;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};

use crate::exec::Mode;
use crate::problem::{ProblemSettings, Verdict, parse_count, parse_duration};
use crate::toolchain::{CommandLine, with_home};
use crate::workflow::{SetupError, Shard};
pub use given::GivenFlags;
pub use misuse::{JUDGING_COMMANDS, LIMITED};

pub const PROBLEM: &str = "The problem";
pub const JUDGING: &str = "Judging";
pub const SEARCH: &str = "The search";
pub const REPORTS: &str = "Reports and CI";
const GENERAL: &str = "General";
const MOST_JOBS: u64 = 1024;

#[derive(Args, Clone)]
pub struct Flags {
    /// The problem's id in the harness, for a file outside solutions/<id>/
    #[arg(long, global = true, value_name = "ID", help_heading = PROBLEM)]
    pub problem: Option<String>,
    /// The problem's statement: a file, - or an address. It gives the description, samples, limits and checker
    #[arg(long, global = true, value_name = "SOURCE", help_heading = PROBLEM)]
    pub statement: Option<PathBuf>,
    /// The language of the named solutions, in place of their extensions'
    #[arg(long, global = true, value_name = "NAME", help_heading = JUDGING)]
    pub language: Option<String>,
    /// A folder of headers, Python modules or Java classes
    #[arg(short = 'I', global = true, value_name = "DIR", help_heading = JUDGING)]
    pub include: Vec<PathBuf>,
    /// Define a macro in C and C++
    #[arg(short = 'D', global = true, value_name = "NAME[=VALUE]", help_heading = JUDGING)]
    pub define: Vec<String>,
    /// More flags for the compiler of the first solution's language, or else of C++
    #[arg(long = "flags", global = true, value_name = "TEXT", allow_hyphen_values = true, help_heading = JUDGING)]
    pub compiler_flags: Vec<String>,
    /// Ignore your own config.toml
    #[arg(long, global = true, help_heading = JUDGING)]
    pub no_config: bool,
    /// The first solution that the command names.
    #[arg(skip)]
    pub first_solution: Option<PathBuf>,
    #[command(flatten)]
    setting_flags: settings::SettingFlags,
    /// Only inputs for which this holds, such as 'n <= 8'; stored ones too
    #[arg(long = "where", global = true, value_name = "EXPR", allow_hyphen_values = true, help_heading = PROBLEM)]
    pub condition: Option<String>,
    /// Only the inputs of this group of the harness; stored ones too
    #[arg(long, visible_alias = "group", global = true, value_name = "NAME", help_heading = PROBLEM)]
    pub subtask: Option<String>,

    /// Build C and C++ with the address and undefined-behaviour sanitizers
    #[arg(long, global = true, help_heading = JUDGING)]
    pub sanitize: bool,
    /// Do not also search with a build that checks for undefined behaviour
    #[arg(long, global = true, help_heading = JUDGING)]
    pub no_checked_build: bool,
    /// Start a new process for every run
    #[arg(long, global = true, help_heading = JUDGING)]
    pub cold: bool,
    /// Run native programs under the fork server, never from a snapshot
    #[arg(long, global = true, help_heading = JUDGING)]
    pub no_snapshot: bool,
    /// Run programs with all of your own rights
    #[arg(long, global = true, help_heading = JUDGING)]
    pub no_sandbox: bool,
    /// Make a missing toolchain an error
    #[arg(long, global = true, help_heading = JUDGING)]
    pub no_skip: bool,

    /// The same seed and --cases give the same inputs
    #[arg(long, global = true, value_name = "N", help_heading = SEARCH)]
    pub seed: Option<u64>,
    /// How many inputs to generate, for each solution
    #[arg(long, global = true, value_name = "N", value_parser = parse_count, help_heading = SEARCH)]
    pub cases: Option<u64>,
    /// How long to search, for each solution, such as 30s
    #[arg(long, global = true, value_name = "TIME", value_parser = parse_duration, help_heading = SEARCH)]
    pub time: Option<Duration>,
    /// Run every valid input, smallest first
    #[arg(long, global = true, help_heading = SEARCH)]
    pub exhaustive: bool,
    /// Search on past other failures for one of these verdicts, such as WA or WA,RE
    #[arg(long, global = true, value_name = "VERDICTS", value_delimiter = ',', value_parser = parse_failure, help_heading = SEARCH)]
    pub look_for: Vec<Verdict>,
    /// How long to shrink a counterexample
    #[arg(long, global = true, value_name = "TIME", value_parser = parse_duration, default_value = "15s", help_heading = SEARCH)]
    pub shrink_time: Duration,
    /// Show the failing input as it was generated
    #[arg(long, global = true, help_heading = SEARCH)]
    pub no_shrink: bool,

    /// Write JUnit XML, for GitHub, GitLab and Jenkins
    #[arg(long, global = true, value_name = "FILE", help_heading = REPORTS)]
    pub junit: Option<PathBuf>,
    /// Write one self-contained web page
    #[arg(long, global = true, value_name = "FILE", help_heading = REPORTS)]
    pub html: Option<PathBuf>,
    /// Write a row for each solution, for a spreadsheet
    #[arg(long, global = true, value_name = "FILE", help_heading = REPORTS)]
    pub csv: Option<PathBuf>,
    /// Print only what needs attention, and the last line
    #[arg(short, long, global = true, help_heading = REPORTS)]
    pub quiet: bool,
    /// Record verdicts and timings
    #[arg(long, global = true, value_name = "FILE", help_heading = REPORTS)]
    pub save_baseline: Option<PathBuf>,
    /// Fail on a changed verdict or a slow-down since --save-baseline
    #[arg(long, global = true, value_name = "FILE", help_heading = REPORTS)]
    pub baseline: Option<PathBuf>,
    /// Do only part I of N, counted from 1; `merge` joins the parts
    #[arg(long, global = true, value_name = "I/N", help_heading = REPORTS)]
    pub shard: Option<Shard>,
    /// Run N shards as a Slurm job array, and merge them
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=Shard::MOST), help_heading = REPORTS)]
    pub slurm: Option<u64>,
    /// Options to pass on to sbatch, such as '--partition=long --time=8:00:00'
    #[arg(long, global = true, value_name = "OPTIONS", allow_hyphen_values = true, help_heading = REPORTS)]
    pub sbatch: Vec<String>,
    /// Run everything again, whatever earlier runs of `check` found
    #[arg(long, global = true, help_heading = REPORTS)]
    pub fresh: bool,

    /// Work as if started in DIR
    #[arg(short = 'C', global = true, value_name = "DIR", help_heading = GENERAL)]
    pub directory: Option<PathBuf>,
    /// text, or json: one object on stdout and nothing else
    #[arg(long, global = true, value_enum, hide_possible_values = true, default_value_t, help_heading = GENERAL)]
    pub format: Format,
    /// How many programs run at once [default: the number of cores]
    #[arg(short, long, global = true, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_JOBS), help_heading = GENERAL)]
    pub jobs: Option<u64>,
    /// Say more, such as how each program was run and why
    #[arg(short, long, global = true, help_heading = GENERAL)]
    pub verbose: bool,

    #[arg(skip)]
    pub given: GivenFlags,
    /// The layer of settings that the flags give.
    #[arg(skip)]
    pub settings: ProblemSettings,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

impl Flags {
    pub fn jobs(&self) -> usize {
        self.jobs.map_or_else(
            || std::thread::available_parallelism().map_or(1, NonZeroUsize::get),
            |jobs| jobs as usize,
        )
    }

    pub fn best_mode(&self) -> Mode {
        match (self.cold, self.no_snapshot) {
            (true, _) => Mode::Cold,
            (false, true) => Mode::Fork,
            (false, false) => Mode::Snapshot,
        }
    }

    pub fn command_line(&self) -> Result<CommandLine, SetupError> {
        let folder = |path: &PathBuf| {
            let found = with_home(path).canonicalize().ok().filter(|path| path.is_dir());
            found.ok_or_else(|| SetupError::Usage(format!("-I: there is no folder {}", path.display())))
        };
        let extension =
            self.first_solution.as_ref().and_then(|file| Some(file.extension()?.to_str()?.to_owned()));
        Ok(CommandLine {
            include: self.include.iter().map(folder).collect::<Result<_, _>>()?,
            defines: self.define.clone(),
            flags: words_of("--flags", &self.compiler_flags)?,
            flags_for: self.language.clone().or(extension),
        })
    }

    pub fn sbatch_options(&self) -> Result<Vec<String>, SetupError> {
        let words = words_of("--sbatch", &self.sbatch)?;
        match words.iter().find(|word| ["--array", "-a", "--wrap"].iter().any(|ours| word.starts_with(ours)))
        {
            Some(word) => Err(SetupError::Usage(format!(
                "--sbatch: leave out {word}; --slurm N makes the array and its script"
            ))),
            None => Ok(words),
        }
    }
}

/// They are split as a shell would split them, but no shell sees them.
fn words_of(flag: &str, texts: &[String]) -> Result<Vec<String>, SetupError> {
    let split = |text: &String| {
        shlex::split(text)
            .ok_or_else(|| SetupError::Usage(format!("{flag}: a quote is not closed in {text}")))
    };
    Ok(texts.iter().map(split).collect::<Result<Vec<_>, _>>()?.concat())
}

fn parse_failure(code: &str) -> Result<Verdict, String> {
    let failures = [
        Verdict::WrongAnswer,
        Verdict::RunTimeError,
        Verdict::TimeLimit,
        Verdict::MemoryLimit,
        Verdict::OutputLimit,
    ];
    let found = failures.into_iter().find(|verdict| verdict.code().eq_ignore_ascii_case(code.trim()));
    found.ok_or_else(|| "a search can find WA, RE, TLE, MLE and OLE".to_owned())
}
