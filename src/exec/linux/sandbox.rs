//! The sandbox: Landlock for files and signals, seccomp for the rest. `docs/sandbox.md` is its promise.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use ::landlock::RulesetCreated;
use rustix::thread::{CapabilitySet, CapabilitySets, capabilities, set_capabilities, set_no_new_privs};

use super::{landlock, seccomp};
use crate::exec::backend::Feature;
use crate::exec::policy::{CallRules, Policy, Role, readable_with_system};

/// The Landlock version, of Linux 6.12, from which signals stay inside the sandbox.
const SCOPED_SIGNALS: i64 = 6;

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

struct Kernel {
    landlock: i64,
    seccomp: bool,
    /// Whether a filter can pass calls to the supervisor.
    seccomp_notify: bool,
}

static KERNEL: LazyLock<Kernel> = LazyLock::new(|| {
    let seccomp = seccomp::offers(libc::SECCOMP_RET_ERRNO);
    Kernel {
        landlock: landlock::landlock_version(),
        seccomp,
        seccomp_notify: seccomp && seccomp::can_notify(),
    }
});

pub fn policy(role: Role, executable: &Path, own: &[PathBuf], writable: &[PathBuf]) -> Policy {
    let kernel = &*KERNEL;
    let calls = CallRules {
        enforced: kernel.seccomp,
        notify_signals: kernel.seccomp_notify && kernel.landlock < SCOPED_SIGNALS,
        notify_nameless_files: kernel.seccomp_notify && role == Role::Program,
        notify_forks: kernel.seccomp_notify && role == Role::Program && !is_shell(executable),
    };
    let guards_files =
        own.iter().chain(writable).map(PathBuf::as_path).chain([executable]).all(landlock::works_on);
    let mut readable = readable_with_system(own);
    readable.push(executable.into());
    Policy { role, readable, writable: writable.iter().map(OsString::from).collect(), calls, guards_files }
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
    ruleset: Option<RulesetCreated>,
    filter: Option<seccomp::Filter>,
}

impl Confinement {
    pub fn prepare(policy: &Policy) -> io::Result<Self> {
        let ruleset =
            policy.guards_files.then(|| landlock::ruleset(policy)).transpose().map_err(io::Error::other)?;
        Ok(Self { ruleset, filter: policy.calls.enforced.then(|| policy.calls.filter(policy.role)) })
    }

    /// Confines the calling process for good. Returns the descriptor on which referred calls arrive.
    pub fn enter(self) -> io::Result<Option<OwnedFd>> {
        set_no_new_privs(true)?;
        drop_capabilities()?;
        self.ruleset.map(RulesetCreated::restrict_self).transpose().map_err(io::Error::other)?;
        Ok(self.filter.map(seccomp::Filter::install).transpose()?.flatten())
    }
}

/// Root keeps only the right to read past file modes, since sources and toolchains may be another user's.
fn drop_capabilities() -> io::Result<()> {
    let kept = capabilities(None)?.permitted & CapabilitySet::DAC_READ_SEARCH;
    let sets = CapabilitySets { effective: kept, permitted: kept, inheritable: CapabilitySet::empty() };
    Ok(set_capabilities(None, sets)?)
}
