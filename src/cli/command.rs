//! The list of commands.

use clap::{Parser, Subcommand};

use super::flags::Flags;
use super::{authoring, doctor, inputs, judging, merge, testdata, transfer};

/// Give the statement or a line of limits, and get the smallest input that breaks your program.
#[derive(Parser)]
#[command(
    name = "refute",
    version,
    after_help = "Examples:
  refute stress mine.cpp --ref brute.py --statement problem.html
  refute stress mine.cpp --ref brute.py --input 'n: 1..100; a[n]: 1..1e9'
  refute test mine.cpp --dir samples    run the cases in a folder
  refute init abc301d samples           start a harness from them
  refute                                check every problem of the harness

Exit status: 0 all as expected, 1 refuted, 2 the question could not be answered, 130 interrupted."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub flags: Flags,
}

#[derive(Subcommand)]
pub enum Command {
    Check(judging::CheckArguments),
    Test(judging::TestArguments),
    Run(judging::RunArguments),
    Stress(judging::StressArguments),
    Shrink(judging::ShrinkArguments),
    Sample(inputs::SampleArguments),
    Validate(inputs::ValidateArguments),
    Describe(authoring::DescribeArguments),
    Template(authoring::TemplateArguments),
    Gen(testdata::GenArguments),
    Audit(testdata::AuditArguments),
    Slow(testdata::SlowArguments),
    Import(transfer::ImportArguments),
    Export(transfer::ExportArguments),
    Init(transfer::InitArguments),
    Listen(transfer::ListenArguments),
    Merge(merge::MergeArguments),
    Doctor(doctor::DoctorArguments),
    /// Print the completion script for a shell
    #[command(
        after_help = "Example:\n  refute completions bash > ~/.local/share/bash-completion/completions/refute"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

impl Command {
    pub fn solutions(&self) -> &[std::path::PathBuf] {
        match self {
            Self::Test(arguments) => &arguments.files,
            Self::Stress(arguments) => &arguments.files,
            Self::Shrink(arguments) => &arguments.files,
            Self::Slow(arguments) => &arguments.files,
            Self::Run(arguments) => std::slice::from_ref(&arguments.file),
            _ => &[],
        }
    }
}

impl Default for Command {
    fn default() -> Self {
        Self::Check(judging::CheckArguments::default())
    }
}
