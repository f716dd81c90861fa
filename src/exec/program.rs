//! What to run: a program, the ways to start it, and the input of one run.

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::ByteSize;

#[derive(Debug, Clone, Default)]
pub struct Program {
    /// The command of a cold run. Paths are absolute, since it runs in a scratch folder.
    pub argv: Vec<OsString>,
    /// Added to, or replacing, the clean environment: `PATH`, `LANG`, and the scratch folder as
    /// `HOME` and `TMPDIR`.
    pub env: Vec<(OsString, OsString)>,
    /// The files and folders that it may read and execute, beside the system's and `argv[0]`.
    pub readable: Vec<PathBuf>,
    pub warm: Warm,
    /// A failed run whose stderr holds one of these has run out of memory, whatever its size:
    /// a runtime with a bounded heap gives up before the limit is seen from outside.
    pub out_of_memory: Vec<String>,
    /// A failed run whose stderr holds one of these has overflowed its stack. That is a crash, even if
    /// unwinding so large a stack took it past the time limit.
    pub out_of_stack: Vec<String>,
    /// A run whose stderr holds one of these has lost a thread to an uncaught error.
    pub thread_died: Vec<String>,
    /// Each run's environment gets one of these, chosen by a hash of its input. Runs with arguments get the first.
    pub env_by_input: Vec<(OsString, OsString)>,
    /// Whether it may take random numbers from the processor, which no host can observe.
    pub seeds_from_processor: bool,
    /// Resident memory allowed above the limit, for a runtime that itself holds the heap to the limit.
    pub runtime_memory: ByteSize,
    /// Addresses are otherwise the same in every run, as on judges, so that reading garbage repeats.
    pub random_addresses: bool,
}

impl Program {
    /// The index in `env_by_input` for a run. A generator or a checker has arguments, and always gets the first.
    pub(super) fn variant_for(&self, request: &Request) -> usize {
        if self.env_by_input.len() < 2 || !request.args.is_empty() {
            return 0;
        }
        let input = request.files.first().map_or(request.stdin, |(_, content)| content);
        (xxhash_rust::xxh3::xxh3_64(input) % self.env_by_input.len() as u64) as usize
    }

    pub fn says_out_of_memory(&self, stderr: &[u8]) -> bool {
        holds_any(stderr, &self.out_of_memory)
    }

    /// Such a run can still end with status 0, and with a part of its output missing.
    #[allow(dead_code)]
    pub fn says_thread_died(&self, stderr: &[u8]) -> bool {
        holds_any(stderr, &self.thread_died)
    }

    pub(super) fn says_out_of_stack(&self, stderr: &[u8]) -> bool {
        holds_any(stderr, &self.out_of_stack)
    }
}

fn holds_any(stderr: &[u8], phrases: &[String]) -> bool {
    // A phrase may ask for the start of a line, and the first line has one too.
    let text = || format!("\n{}", String::from_utf8_lossy(stderr));
    !stderr.is_empty() && phrases.iter().any(|phrase| text().contains(phrase))
}

/// How a program can run many times from one start. `hosts/protocol.md` is the hosts' contract.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Warm {
    #[default]
    Never,
    /// The executable was linked with [`super::NATIVE_HOST_SOURCE`].
    Native,
    /// The command of a host that forks for each run.
    Forking(Vec<OsString>),
    /// The command of a host that runs the program inside its own process.
    InProcess(Vec<OsString>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sandbox {
    On,
    Off,
}

/// How a run is started, from the fastest way to the slowest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Snapshot,
    Fork,
    /// A started Python interpreter or JVM.
    Host,
    Cold,
}

impl fmt::Display for Mode {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Snapshot => "snapshot",
            Self::Fork => "fork",
            Self::Host => "warm host",
            Self::Cold => "cold",
        })
    }
}

/// The input of one run.
#[derive(Debug, Clone, Copy, Default)]
pub struct Request<'a> {
    pub stdin: &'a [u8],
    pub args: &'a [&'a str],
    /// Put in the scratch folder, which is the working directory. A name that ends in `/` makes a folder.
    pub files: &'a [(&'a str, &'a [u8])],
    /// Read back from the scratch folder into [`super::Run::collected`].
    pub collect: &'a [&'a str],
}

impl<'a> Request<'a> {
    pub fn with_stdin(stdin: &'a [u8]) -> Self {
        Self { stdin, ..Self::default() }
    }
}
