//! What came of a run, and the failures that are not the program's own.

use std::fmt;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{ByteSize, Limits, Mode, Program};

#[derive(Debug, Clone)]
pub struct Run {
    pub end: End,
    pub stdout: Vec<u8>,
    /// The last 64 KB at most.
    pub stderr: Vec<u8>,
    /// One for each name in `Request::collect`: `None` if the program left no such file.
    pub collected: Vec<Option<Vec<u8>>>,
    /// With that of a set-up that a warm host did once for all its runs.
    pub cpu: Duration,
    /// Without that set-up, so it is what the run cost.
    pub wall: Duration,
    pub memory: ByteSize,
    pub mode: Mode,
}

impl Run {
    /// Replaces its end by the highest-ranking limit that it broke, if it broke any.
    pub(super) fn apply_limits(&mut self, limits: &Limits, program: &Program) {
        let gave_up = !self.end.is_success() && program.says_out_of_memory(&self.stderr);
        let mut outputs = self.collected.iter().flatten().chain([&self.stdout]);
        let wrote_too_much = outputs.any(|output| output.len() as u64 > limits.output.0);
        self.end = match self.end {
            _ if self.memory > limits.memory || gave_up => End::MemoryLimit,
            End::MemoryLimit => End::MemoryLimit,
            _ if wrote_too_much => End::OutputLimit,
            End::OutputLimit | End::Signaled(libc::SIGXFSZ) => End::OutputLimit,
            End::Exited(1..) if program.says_out_of_stack(&self.stderr) => self.end,
            _ if self.cpu > limits.cpu => End::CpuLimit,
            end => end,
        };
    }
}

/// How a run ended. A limit outranks an exit or a signal; memory outranks output, and output time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum End {
    Exited(i32),
    Signaled(i32),
    CpuLimit,
    WallLimit,
    MemoryLimit,
    OutputLimit,
}

impl End {
    pub fn is_success(self) -> bool {
        self == Self::Exited(0)
    }
}

const SIGNALS: &[(i32, &str)] = &[
    (libc::SIGSEGV, "SIGSEGV (segmentation fault)"),
    (libc::SIGABRT, "SIGABRT (aborted)"),
    (libc::SIGFPE, "SIGFPE (arithmetic error, such as division by zero)"),
    (libc::SIGILL, "SIGILL (illegal instruction)"),
    (libc::SIGBUS, "SIGBUS (bus error)"),
    (libc::SIGTRAP, "SIGTRAP (trap)"),
    (libc::SIGKILL, "SIGKILL (killed)"),
    (libc::SIGTERM, "SIGTERM (terminated)"),
    (libc::SIGINT, "SIGINT (interrupted)"),
    (libc::SIGHUP, "SIGHUP (hangup)"),
    (libc::SIGQUIT, "SIGQUIT (quit)"),
    (libc::SIGPIPE, "SIGPIPE (broken pipe)"),
    (libc::SIGALRM, "SIGALRM (alarm)"),
    (libc::SIGSYS, "SIGSYS (bad system call)"),
    (libc::SIGUSR1, "SIGUSR1"),
    (libc::SIGUSR2, "SIGUSR2"),
];

impl fmt::Display for End {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Exited(status) => write!(formatter, "exit status {status}"),
            Self::Signaled(signal) => match SIGNALS.iter().find(|&&(number, _)| number == signal) {
                Some((_, name)) => formatter.write_str(name),
                None => write!(formatter, "signal {signal}"),
            },
            Self::CpuLimit => formatter.write_str("over the CPU time limit"),
            Self::WallLimit => formatter.write_str("over the wall time limit"),
            Self::MemoryLimit => formatter.write_str("over the memory limit"),
            Self::OutputLimit => formatter.write_str("over the output limit"),
        }
    }
}

/// The run could not take place. This says nothing about the program, and is never a verdict.
#[derive(Debug, thiserror::Error)]
pub enum ExecError {
    #[error("interrupted")]
    Interrupted,
    #[error("cannot start {}: {source}", program.display())]
    Start { program: PathBuf, source: io::Error },
    #[error("the disk that holds {} is full; free some space, or set TMPDIR to another place", .0.display())]
    DiskFull(PathBuf),
    #[error("cannot {action}: {source}")]
    System { action: String, source: io::Error },
}

/// Names the step at which a system call failed.
pub(super) trait ErrorContext<T> {
    fn during(self, action: &str) -> Result<T, ExecError>;
}

impl<T, E: Into<io::Error>> ErrorContext<T> for Result<T, E> {
    fn during(self, action: &str) -> Result<T, ExecError> {
        self.map_err(|error| ExecError::System { action: action.to_owned(), source: error.into() })
    }
}
