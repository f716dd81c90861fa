//! The back end for Linux: files in memory, `/proc`, subreapers, pinned workers and the sandbox.

mod exec_call;
mod isolation;
mod landlock;
mod proc_files;
mod sandbox;
mod seccomp;
mod seccomp_notify;
mod syscalls;

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, ftruncate, memfd_create};
use rustix::process::{self, Pid, Signal};
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

use super::ByteSize;
use super::backend::{Backend, CallListener, Confine, Feature};
use super::launch::Launch;
use super::policy::{Policy, Role};
use super::process::{Process, WaitsForInput};

pub struct Linux;

impl Linux {
    /// WSL 1 has no files in memory, and a container may have no `/proc`.
    pub fn is_available(&self) -> bool {
        let is_missing = |error: io::Error| {
            matches!(error.raw_os_error(), Some(libc::ENOSYS | libc::ENOENT | libc::EPERM))
        };
        !self.nameless_file().is_err_and(is_missing)
    }
}

impl Backend for Linux {
    fn name(&self) -> &'static str {
        "linux"
    }

    fn shortfalls(&self) -> Vec<&'static str> {
        let is_fixed = std::thread::Builder::new()
            .spawn(isolation::fix_addresses)
            .is_ok_and(|it| it.join().unwrap_or(false));
        Vec::from_iter(
            (!is_fixed).then_some("the same addresses in every run, so a read of garbage may not repeat"),
        )
    }

    fn has_linux_hosts(&self) -> bool {
        true
    }

    fn features(&self) -> Vec<Feature> {
        sandbox::sandbox_features()
    }

    fn policy(
        &self,
        role: Role,
        executable: &Path,
        readable: &[PathBuf],
        writable: &[PathBuf],
    ) -> Option<Policy> {
        Some(sandbox::policy(role, executable, readable, writable))
    }

    /// It works even after the file has been replaced.
    fn own_executable(&self) -> io::Result<PathBuf> {
        Ok("/proc/self/exe".into())
    }

    fn nameless_file(&self) -> io::Result<(File, File)> {
        let file = File::from(memfd_create("stream", MemfdFlags::CLOEXEC)?);
        let reader = File::open(format!("/proc/self/fd/{}", file.as_raw_fd()))?;
        Ok((file, reader))
    }

    fn sealed_file(&self, size: u64) -> io::Result<OwnedFd> {
        let file = memfd_create("batch", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?;
        ftruncate(&file, size)?;
        fcntl_add_seals(&file, SealFlags::SHRINK | SealFlags::GROW | SealFlags::SEAL)?;
        Ok(file)
    }

    fn tick(&self) -> Duration {
        Duration::from_millis(10)
    }

    /// `/proc` rounds user and system time down, each to a hundredth of a second.
    fn cpu_resolution(&self) -> Duration {
        Duration::from_millis(20)
    }

    fn process_tree(&self, root: i32) -> Vec<Process> {
        let Some(root) = Process::read(root) else { return Vec::new() };
        let below = root.descendants();
        [root].into_iter().chain(below).map(|one| Process { is_busy: one.has_busy_thread(), ..one }).collect()
    }

    fn proportional_size(&self, process: &Process) -> Option<ByteSize> {
        process.proportional_size()
    }

    fn waits_for_input(&self, process: &Process) -> WaitsForInput {
        process.waits_for_input()
    }

    fn cores(&self) -> Vec<usize> {
        let set = sched_getaffinity(None).unwrap_or_default();
        (0..CpuSet::MAX_CPU).filter(|&core| set.is_set(core)).collect()
    }

    fn pin_to(&self, cores: &[usize]) {
        let mut set = CpuSet::new();
        cores.iter().for_each(|&core| set.set(core));
        // Only speed depends on it.
        let _ = sched_setaffinity(None, &set);
    }

    fn become_supervisor(&self) -> io::Result<()> {
        // Not "refute", so that killing refute by name spares those who clean up after it.
        rustix::thread::set_name(c"run-supervisor")?;
        Ok(process::set_child_subreaper(Some(process::getpid()))?)
    }

    /// A signal to a whole group cannot be outrun by forking. Every descendant is in a session of the
    /// program's making, so its group holds nobody else.
    fn end_strays(&self) {
        let own_group = process::getpgrp();
        for stray in proc_files::descendants_of(std::process::id() as i32) {
            let Some(id) = Pid::from_raw(stray.id) else { continue };
            if let Some(group) = process::getpgid(Some(id)).ok().filter(|&group| group != own_group) {
                let _ = process::kill_process_group(group, Signal::KILL);
            }
            let _ = process::kill_process(id, Signal::KILL);
        }
    }

    fn confinement(&self, policy: &Policy) -> io::Result<Option<Confine>> {
        let confinement = sandbox::Confinement::prepare(policy)?;
        Ok(Some(Box::new(|| confinement.enter())))
    }

    fn call_listener(&self, listener: OwnedFd, scratch: &OsStr) -> Option<Box<dyn CallListener>> {
        Some(Box::new(seccomp_notify::SeccompListener::new(listener, scratch)))
    }

    fn isolate(&self, launch: &Launch) -> io::Result<Option<OwnedFd>> {
        isolation::isolate(launch)
    }

    fn replace_process(&self, launch: &Launch, clear_refs: Option<OwnedFd>) -> io::Error {
        exec_call::replace_process(&launch.argv, &launch.env, clear_refs)
    }
}
