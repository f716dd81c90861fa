//! The sandbox: Landlock for files and signals, seccomp for the rest. `docs/sandbox.md` is its promise.

mod files;
mod seccomp;
mod syscalls;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use landlock::RulesetCreated;
use rustix::thread::{CapabilitySet, CapabilitySets, capabilities, set_capabilities, set_no_new_privs};
use serde::{Deserialize, Serialize};

pub use files::{hidden_folders, hide_from_programs};
pub use syscalls::{OPENING_CALLS, SIGNALLING_CALLS};

/// The Landlock version, of Linux 6.12, from which signals stay inside the sandbox.
const SCOPED_SIGNALS: i64 = 6;

/// A protection that this kernel gives, or lacks.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Feature {
    pub name: &'static str,
    pub available: bool,
    pub protects: &'static str,
}

pub fn sandbox_features() -> Vec<Feature> {
    let kernel = &*KERNEL;
    vec![
        Feature {
            name: "Landlock",
            available: kernel.landlock >= 1,
            protects: "your files, the stored answers and the memory of other processes",
        },
        Feature {
            name: "seccomp",
            available: kernel.seccomp,
            protects: "the network, local sockets, and the modes and times of files",
        },
        Feature {
            name: "signal scoping",
            available: kernel.landlock >= SCOPED_SIGNALS || kernel.seccomp_notify,
            protects: "other processes from signals",
        },
        Feature {
            name: "seccomp notification",
            available: kernel.seccomp_notify,
            protects: "the machine from a flood of processes, before it starts",
        },
    ]
}

/// As `uname -sr` gives it.
pub fn kernel_name() -> String {
    let system = rustix::system::uname();
    format!("{} {}", system.sysname().to_string_lossy(), system.release().to_string_lossy())
}

struct Kernel {
    landlock: i64,
    seccomp: bool,
    /// Whether a filter can pass calls to the supervisor.
    seccomp_notify: bool,
}

static KERNEL: LazyLock<Kernel> = LazyLock::new(|| {
    let seccomp = seccomp::offers(libc::SECCOMP_RET_ERRNO);
    Kernel { landlock: files::landlock_version(), seccomp, seccomp_notify: seccomp && seccomp::can_notify() }
});

/// How many processes and threads a program may have at once. Runtimes start some for each core.
pub fn task_limit() -> usize {
    // SAFETY: `sysconf` only reads.
    static CORES: LazyLock<i64> = LazyLock::new(|| unsafe { libc::sysconf(libc::_SC_NPROCESSORS_CONF) } as _);
    128 + 2 * (*CORES).max(1) as usize
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Program,
    /// A compiler, which has to make links and set the modes of what it writes.
    Tool,
}

/// What one process, with all that it starts, may do.
#[derive(Serialize, Deserialize)]
pub struct Policy {
    role: Role,
    readable: Vec<OsString>,
    writable: Vec<OsString>,
    calls: syscalls::Rules,
}

impl Policy {
    pub fn new(role: Role, executable: &Path, readable: &[PathBuf], writable: &[PathBuf]) -> Self {
        let kernel = &*KERNEL;
        let calls = syscalls::Rules {
            enforced: kernel.seccomp,
            notify_signals: kernel.seccomp_notify && kernel.landlock < SCOPED_SIGNALS,
            notify_nameless_files: kernel.seccomp_notify && role == Role::Program,
            notify_forks: kernel.seccomp_notify && role == Role::Program && !is_shell(executable),
        };
        let mut readable = files::readable_with_system(readable);
        readable.push(executable.into());
        Self { role, readable, writable: writable.iter().map(OsString::from).collect(), calls }
    }
}

/// A fork that waits for the supervisor can be interrupted by a child's exit, and dash takes that for
/// a failure. So the processes of shell scripts are left to the watchdog to count.
fn is_shell(executable: &Path) -> bool {
    let mut start = Vec::new();
    let _ = File::open(executable).and_then(|file| file.take(128).read_to_end(&mut start));
    let start = String::from_utf8_lossy(&start);
    let interpreter = start.strip_prefix("#!").and_then(|rest| rest.lines().next());
    let command = interpreter.or(executable.to_str()).unwrap_or_default();
    command.split_whitespace().any(|word| matches!(word.rsplit('/').next(), Some("sh" | "dash")))
}

/// A policy that is ready to be entered. Preparing it before the fork keeps its cost off the program's clock.
pub struct Confinement {
    ruleset: RulesetCreated,
    filter: Option<seccomp::Filter>,
}

impl Confinement {
    pub fn prepare(policy: &Policy) -> io::Result<Self> {
        let ruleset = files::ruleset(policy).map_err(io::Error::other)?;
        Ok(Self { ruleset, filter: policy.calls.enforced.then(|| policy.calls.filter(policy.role)) })
    }

    /// Confines the calling process for good. Returns the descriptor on which referred calls arrive.
    pub fn enter(self) -> io::Result<Option<OwnedFd>> {
        set_no_new_privs(true)?;
        drop_capabilities()?;
        self.ruleset.restrict_self().map_err(io::Error::other)?;
        Ok(self.filter.map(seccomp::Filter::install).transpose()?.flatten())
    }
}

/// Root keeps only the right to read past file modes, since sources and toolchains may be another user's.
fn drop_capabilities() -> io::Result<()> {
    let kept = capabilities(None)?.permitted & CapabilitySet::DAC_READ_SEARCH;
    let sets = CapabilitySets { effective: kept, permitted: kept, inheritable: CapabilitySet::empty() };
    Ok(set_capabilities(None, sets)?)
}
