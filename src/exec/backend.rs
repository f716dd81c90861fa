//! What differs between systems. `linux` and `portable` each supply it.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;

use super::ByteSize;
use super::launch::Launch;
use super::policy::{Policy, Role};
use super::process::{Process, WaitsForInput};

/// A protection that this kernel gives, or lacks.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Feature {
    pub name: &'static str,
    pub available: bool,
    pub protects: &'static str,
}

/// Confines the calling process for good, and gives the descriptor on which referred calls arrive.
pub type Confine = Box<dyn FnOnce() -> io::Result<Option<OwnedFd>>>;

/// Decides the system calls that the sandbox refers to the supervisor.
pub trait CallListener: AsFd {
    fn decide(&mut self);
}

/// The defaults are those of a system that offers nothing beyond POSIX.
pub trait Backend: Sync {
    fn name(&self) -> &'static str;

    /// What it cannot enforce or measure here, in words.
    fn shortfalls(&self) -> Vec<&'static str>;

    /// Whether hosts may use Linux's own calls, and so take snapshots.
    fn has_linux_hosts(&self) -> bool {
        false
    }

    fn features(&self) -> Vec<Feature> {
        Vec::new()
    }

    fn policy(
        &self,
        _: Role,
        _executable: &Path,
        _readable: &[PathBuf],
        _writable: &[PathBuf],
    ) -> Option<Policy> {
        None
    }

    fn own_executable(&self) -> io::Result<PathBuf> {
        std::env::current_exe()
    }

    /// A file with no name, open for writing, and open again for reading at an offset of its own.
    fn nameless_file(&self) -> io::Result<(File, File)>;

    /// A file of this size that cannot be resized, for a snapshot's host to map.
    fn sealed_file(&self, _size: u64) -> io::Result<OwnedFd> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// How often a run is looked at.
    fn tick(&self) -> Duration;

    /// How much the CPU times in [`Self::process_tree`] may be rounded down.
    fn cpu_resolution(&self) -> Duration;

    /// The process and its descendants, parents first. It is empty if they cannot be seen.
    fn process_tree(&self, root: i32) -> Vec<Process>;

    /// Its resident size, with each page that it shares divided among the sharers.
    fn proportional_size(&self, _: &Process) -> Option<ByteSize> {
        None
    }

    fn waits_for_input(&self, _: &Process) -> WaitsForInput {
        WaitsForInput::Perhaps
    }

    /// The cores that the calling thread may run on, if threads can be kept to some.
    fn cores(&self) -> Vec<usize> {
        Vec::new()
    }

    fn pin_to(&self, _cores: &[usize]) {}

    fn become_supervisor(&self) -> io::Result<()> {
        Ok(())
    }

    /// Ends the descendants of the calling supervisor that have left the program's process group.
    fn end_strays(&self) {}

    /// It is made before the fork, which keeps its cost off the program's clock.
    fn confinement(&self, _: &Policy) -> io::Result<Option<Confine>> {
        Ok(None)
    }

    fn call_listener(&self, _: OwnedFd, _scratch: &OsStr) -> Option<Box<dyn CallListener>> {
        None
    }

    /// Sets up the forked child. What it returns goes to [`Self::replace_process`].
    fn isolate(&self, _: &Launch) -> io::Result<Option<OwnedFd>> {
        Ok(None)
    }

    /// Returns only if it fails.
    fn replace_process(&self, launch: &Launch, kept: Option<OwnedFd>) -> io::Error;
}
