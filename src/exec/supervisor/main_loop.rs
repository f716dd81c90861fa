//! The life of a supervisor process: start, wait, end all that is left, report.

use std::fs::{self, File};
use std::io::{self, Read};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;
use rustix::process::{Pid, Signal, getpid, kill_process, kill_process_group, set_child_subreaper};

use super::launch::{self, Launch};
use super::seccomp_notify::SeccompListener;
use super::{ExitReport, SupervisorReply, SupervisorRequest, messages};
use crate::exec::processes::descendants_of;
use crate::exec::{ByteSize, End, scratch};

pub fn serve(scratch: &Path) -> io::Result<()> {
    close_inherited_descriptors()?;
    // Not "refute", so that killing refute by name spares those who clean up after it.
    rustix::thread::set_name(c"run-supervisor")?;
    set_child_subreaper(Some(getpid()))?;
    let child_signals = take_over_signals()?;
    let socket = UnixStream::from(rustix::stdio::stdin().try_clone_to_owned()?);
    let outcome = serve_requests(&socket, &child_signals);
    scratch::remove(scratch);
    outcome
}

fn serve_requests(socket: &UnixStream, child_signals: &File) -> io::Result<()> {
    loop {
        // A `Stop` that is read here has crossed with the report that it asked for.
        if let (SupervisorRequest::Start(launch), descriptors) = messages::receive(socket)? {
            messages::send(socket, &run_to_end(&launch, descriptors, socket, child_signals), &[])?;
        }
    }
}

fn run_to_end(
    launch: &Launch,
    descriptors: Vec<OwnedFd>,
    socket: &UnixStream,
    child_signals: &File,
) -> SupervisorReply {
    let mut process_tree = ProcessTree::default();
    let started = launch::spawn(launch, descriptors).and_then(|(main, listener)| {
        process_tree.main = Some(main);
        let waited = process_tree.wait_for_main(socket, child_signals, listener);
        waited.map_err(|error| SupervisorReply::Unprepared(error.to_string()))
    });
    let exit = process_tree.end_all();
    started.err().unwrap_or(SupervisorReply::Ended(exit))
}

/// The process that was started and all that descend from it.
#[derive(Default)]
struct ProcessTree {
    main: Option<Pid>,
    main_end: Option<End>,
    cpu: Duration,
    memory: ByteSize,
}

impl ProcessTree {
    /// Also returns when refute orders a stop, or is gone.
    fn wait_for_main(
        &mut self,
        socket: &UnixStream,
        mut signals: &File,
        mut listener: Option<SeccompListener>,
    ) -> io::Result<()> {
        while self.main_end.is_none() {
            let sources =
                [socket.as_fd(), signals.as_fd()].into_iter().chain(listener.as_ref().map(AsFd::as_fd));
            let mut polled: Vec<_> = sources.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)).collect();
            retry_on_intr(|| poll(&mut polled, None))?;
            let events: Vec<_> = polled.iter().map(PollFd::revents).collect();
            if !events[1].is_empty() {
                signals.read_exact(&mut [0; size_of::<libc::signalfd_siginfo>()])?;
                while self.reap() == Reaped::One {}
            }
            if !events[0].is_empty() {
                break;
            }
            match (&mut listener, events.get(2)) {
                (Some(listener), Some(event)) if event.contains(PollFlags::IN) => listener.decide(),
                (_, Some(event)) if !event.is_empty() => listener = None,
                _ => {}
            }
        }
        Ok(())
    }

    fn end_all(mut self) -> ExitReport {
        while let reaped @ (Reaped::One | Reaped::NoneEnded) = self.reap() {
            if reaped == Reaped::NoneEnded {
                kill_descendants();
            }
        }
        let end = self.main_end.unwrap_or(End::Signaled(libc::SIGKILL));
        ExitReport { end, cpu: self.cpu, memory: self.memory }
    }

    fn reap(&mut self) -> Reaped {
        let mut status = 0;
        let mut usage = MaybeUninit::<libc::rusage>::zeroed();
        // SAFETY: both pointers are valid for writes, and a zeroed `rusage` is a valid one.
        let (id, usage) = unsafe {
            (
                libc::wait4(-1, &mut status, libc::WNOHANG | libc::__WALL, usage.as_mut_ptr()),
                usage.assume_init(),
            )
        };
        if id <= 0 {
            return if id == 0 { Reaped::NoneEnded } else { Reaped::NoneLeft };
        }
        self.cpu += duration_of(usage.ru_utime) + duration_of(usage.ru_stime);
        self.memory = self.memory.max(ByteSize::kib(usage.ru_maxrss as u64));
        if Pid::from_raw(id) == self.main {
            self.main_end.get_or_insert(match libc::WIFEXITED(status) {
                true => End::Exited(libc::WEXITSTATUS(status)),
                false => End::Signaled(libc::WTERMSIG(status)),
            });
        }
        Reaped::One
    }
}

#[derive(PartialEq, Eq, Clone, Copy)]
enum Reaped {
    One,
    NoneEnded,
    NoneLeft,
}

/// A signal to a whole group cannot be outrun by forking. Every descendant is in a session of the
/// program's making, so its group holds nobody else.
fn kill_descendants() {
    let own_group = rustix::process::getpgrp();
    for process in descendants_of(getpid().as_raw_nonzero().get()) {
        let Some(id) = Pid::from_raw(process.id) else { continue };
        if let Some(group) = rustix::process::getpgid(Some(id)).ok().filter(|&group| group != own_group) {
            let _ = kill_process_group(group, Signal::KILL);
        }
        let _ = kill_process(id, Signal::KILL);
    }
    std::thread::sleep(Duration::from_micros(100));
}

fn duration_of(time: libc::timeval) -> Duration {
    Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
}

/// Whoever started refute may have left descriptors open, and programs must not get them.
fn close_inherited_descriptors() -> io::Result<()> {
    let names = fs::read_dir("/proc/self/fd")?.flatten().map(|entry| entry.file_name());
    let open: Vec<i32> = names.filter_map(|name| name.to_str()?.parse().ok()).collect();
    for descriptor in open.into_iter().filter(|&descriptor| descriptor > 2) {
        // SAFETY: this runs before `main`, when nothing in the process owns a descriptor.
        unsafe { libc::close(descriptor) };
    }
    Ok(())
}

/// Undoes what was inherited as ignored, blocks all signals, and returns a file that tells of SIGCHLD.
fn take_over_signals() -> io::Result<File> {
    let mut set = MaybeUninit::<libc::sigset_t>::zeroed();
    // SAFETY: the set is valid for writes and is filled before it is read. The descriptor is new.
    unsafe {
        libc::sigfillset(set.as_mut_ptr());
        libc::sigprocmask(libc::SIG_SETMASK, set.as_ptr(), std::ptr::null_mut());
        for signal in 1..libc::SIGRTMIN() {
            libc::signal(signal, libc::SIG_DFL);
        }
        libc::sigemptyset(set.as_mut_ptr());
        libc::sigaddset(set.as_mut_ptr(), libc::SIGCHLD);
        match libc::signalfd(-1, set.as_ptr(), libc::SFD_CLOEXEC) {
            -1 => Err(io::Error::last_os_error()),
            descriptor => Ok(File::from_raw_fd(descriptor)),
        }
    }
}
