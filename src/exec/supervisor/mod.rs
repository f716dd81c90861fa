//! The supervisor: a small process that stands between refute and each program.
//!
//! It is refute's own executable, started again. Being small, it passes none of refute's size on
//! to the peak memory of what it forks. On Linux it is their subreaper, and inherits every process that a
//! program leaves behind. And it outlives a killed refute just long enough to end them all.

mod main_loop;
mod messages;
mod spawn;

use std::ffi::OsString;
use std::io;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::launch::Launch;
use super::run::ErrorContext;
use super::system::{BACKEND_VARIABLE, backend};
use super::{ByteSize, End, ExecError};
pub use messages::send_with;
pub use spawn::inherited_cap;

/// Makes this executable a supervisor, of the scratch folder that it names.
const SUPERVISOR_VARIABLE: &str = "REFUTE_SUPERVISOR_OF";

#[derive(Serialize, Deserialize)]
enum SupervisorRequest {
    /// Comes with the descriptors of the process, from 0 up, and is answered by one [`SupervisorReply`].
    Start(Box<Launch>),
    Stop,
}

#[derive(Serialize, Deserialize)]
enum SupervisorReply {
    /// The process, and all that it started, are gone.
    Ended(ExitReport),
    /// Preparing the process failed, for this reason.
    Unprepared(String),
    /// `exec` failed with this error number.
    Unstarted(i32),
}

/// How a process ended, before its limits are considered.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct ExitReport {
    pub end: End,
    pub cpu: Duration,
    pub memory: ByteSize,
}

pub struct Supervisor {
    process: Child,
    socket: UnixStream,
    /// What it was last told to start.
    program: OsString,
}

impl Supervisor {
    pub fn new(scratch: &Path) -> Result<Self, ExecError> {
        let (socket, far_end) = UnixStream::pair().during("make a socket")?;
        let process = Command::new(backend().own_executable().during("find refute's own executable")?)
            .env(BACKEND_VARIABLE, backend().name())
            .arg0("refute-supervisor")
            .env(SUPERVISOR_VARIABLE, scratch)
            .stdin(OwnedFd::from(far_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // A signal to refute's process group must leave the supervisor to clean up.
            .process_group(0)
            .spawn()
            .during("start a supervisor process")?;
        Ok(Self { process, socket, program: OsString::new() })
    }

    pub fn id(&self) -> i32 {
        self.process.id() as i32
    }

    pub fn start(&mut self, launch: Launch, descriptors: &[BorrowedFd]) -> Result<(), ExecError> {
        self.program = launch.argv.first().cloned().unwrap_or_default();
        messages::send(&self.socket, &SupervisorRequest::Start(Box::new(launch)), descriptors)
            .during("reach a supervisor process")
    }

    /// Ends what was started, if it still runs.
    pub fn stop(&mut self) -> Result<ExitReport, ExecError> {
        messages::send(&self.socket, &SupervisorRequest::Stop, &[]).during("reach a supervisor process")?;
        self.wait()
    }

    /// Returns at once when the supervisor is readable.
    pub fn wait(&mut self) -> Result<ExitReport, ExecError> {
        let (report, _) = messages::receive(&self.socket).during("hear from a supervisor process")?;
        match report {
            SupervisorReply::Ended(exit) => Ok(exit),
            SupervisorReply::Unprepared(reason) => Err(io::Error::other(reason)).during("prepare a process"),
            SupervisorReply::Unstarted(errno) => Err(ExecError::Start {
                program: self.program.clone().into(),
                source: io::Error::from_raw_os_error(errno),
            }),
        }
    }
}

impl AsFd for Supervisor {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
        let _ = self.process.wait();
    }
}

/// Runs before `main`, so that any executable that holds this library can be a supervisor, a test too.
#[used]
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
static BEFORE_MAIN: extern "C" fn() = become_supervisor_if_asked;

extern "C" fn become_supervisor_if_asked() {
    if let Some(scratch) = std::env::var_os(SUPERVISOR_VARIABLE) {
        let status = i32::from(main_loop::serve(Path::new(&scratch)).is_err());
        std::process::exit(status);
    }
}
