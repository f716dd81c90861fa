//! The flags that mean the same in every command.

mod misuse;
mod spelling;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};

use crate::exec::{ByteSize, Mode};
use crate::problem::{parse_count, parse_duration, parse_size};
use crate::toolchain::BonusPreset;
use crate::workflow::Shard;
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
    /// The input's description, such as 'n: 1..100; a[n]: 1..1e9'
    #[arg(long, global = true, value_name = "TEXT", allow_hyphen_values = true, help_heading = PROBLEM)]
    pub input: Option<String>,
    /// A file that holds the description
    #[arg(long, global = true, value_name = "SPEC", conflicts_with = "input", help_heading = PROBLEM)]
    pub input_file: Option<PathBuf>,
    /// A generator program; it gets a seed as its last argument
    #[arg(long = "gen", global = true, value_name = "PROGRAM", help_heading = PROBLEM)]
    pub generator: Option<String>,
    /// A validator program; icpc=PROGRAM for the ICPC convention
    #[arg(long, global = true, value_name = "PROGRAM", help_heading = PROBLEM)]
    pub validator: Option<String>,
    /// Only inputs for which this holds, such as 'n <= 8'; stored ones too
    #[arg(long = "where", global = true, value_name = "EXPR", allow_hyphen_values = true, help_heading = PROBLEM)]
    pub condition: Option<String>,
    /// The largest input that may be generated [default: 256MB]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_size, help_heading = PROBLEM)]
    pub input_limit: Option<ByteSize>,

    /// The solution whose output is right; a brute force will do
    #[arg(long = "ref", global = true, value_name = "FILE", help_heading = JUDGING)]
    pub reference: Option<PathBuf>,
    /// CPU time for one run [default: 2s]
    #[arg(long, global = true, value_name = "TIME", value_parser = parse_duration, help_heading = JUDGING)]
    pub time_limit: Option<Duration>,
    /// Peak memory for one run [default: 256MB]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_size, help_heading = JUDGING)]
    pub memory_limit: Option<ByteSize>,
    /// Output of one run [default: 64MB]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_size, help_heading = JUDGING)]
    pub output_limit: Option<ByteSize>,
    /// Extra time and memory for slower languages: none or baekjoon
    #[arg(long, global = true, value_name = "PRESET", help_heading = JUDGING)]
    pub bonus: Option<BonusPreset>,
    /// tokens, lines, exact, caseless, float:1e-6, icpc, PROGRAM or icpc=PROGRAM
    #[arg(long, global = true, value_name = "RULE", help_heading = JUDGING)]
    pub checker: Option<String>,
    /// An interactor program; icpc=PROGRAM for the ICPC convention
    #[arg(long, global = true, value_name = "PROGRAM", help_heading = JUDGING)]
    pub interactor: Option<String>,
    /// Build C and C++ with the address and undefined-behaviour sanitizers
    #[arg(long, global = true, help_heading = JUDGING)]
    pub sanitize: bool,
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

    /// Whether the flags give a problem of their own, in place of one from a harness.
    pub fn describe_inputs(&self) -> bool {
        self.input.is_some() || self.input_file.is_some() || self.generator.is_some()
    }
}
