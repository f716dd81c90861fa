//! The life of a supervisor process: start, wait, end all that is left, report.

use std::fs;
use std::io::{self, Read};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, IntoRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;
use rustix::process::{Pid, Signal, kill_process_group};

use super::{ExitReport, SupervisorReply, SupervisorRequest, messages, spawn};
use crate::exec::backend::CallListener;
use crate::exec::launch::Launch;
use crate::exec::system::backend;
use crate::exec::{ByteSize, End, scratch};

const STANDARD_SIGNALS: i32 = 32;
/// Of `ru_maxrss`, in bytes.
const RESIDENT_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
#[cfg(target_os = "linux")]
const EVERY_CHILD: i32 = libc::__WALL;
#[cfg(not(target_os = "linux"))]
const EVERY_CHILD: i32 = 0;

pub fn serve(scratch: &Path) -> io::Result<()> {
    close_inherited_descriptors();
    backend().become_supervisor()?;
    let child_signals = take_over_signals()?;
    let socket = UnixStream::from(rustix::stdio::stdin().try_clone_to_owned()?);
    let outcome = serve_requests(&socket, &child_signals);
    scratch::remove(scratch);
    outcome
}

fn serve_requests(socket: &UnixStream, child_signals: &UnixStream) -> io::Result<()> {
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
    child_signals: &UnixStream,
) -> SupervisorReply {
    let mut process_tree = ProcessTree::default();
    let started = spawn::spawn(launch, descriptors).and_then(|(main, listener)| {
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
        mut signals: &UnixStream,
        mut listener: Option<Box<dyn CallListener>>,
    ) -> io::Result<()> {
        while self.main_end.is_none() {
            let sources =
                [socket.as_fd(), signals.as_fd()].into_iter().chain(listener.as_ref().map(|it| it.as_fd()));
            let mut polled: Vec<_> = sources.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)).collect();
            retry_on_intr(|| poll(&mut polled, None))?;
            let events: Vec<_> = polled.iter().map(PollFd::revents).collect();
            if !events[1].is_empty() {
                signals.read_exact(&mut [0])?;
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
        // The program leads a group, whose number is not given out again while it has members.
        self.main.into_iter().for_each(|main| _ = kill_process_group(main, Signal::KILL));
        while let reaped @ (Reaped::One | Reaped::NoneEnded) = self.reap() {
            if reaped == Reaped::NoneEnded {
                backend().end_strays();
                std::thread::sleep(Duration::from_micros(100));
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
                libc::wait4(-1, &mut status, libc::WNOHANG | EVERY_CHILD, usage.as_mut_ptr()),
                usage.assume_init(),
            )
        };
        if id <= 0 {
            return if id == 0 { Reaped::NoneEnded } else { Reaped::NoneLeft };
        }
        self.cpu += duration_of(usage.ru_utime) + duration_of(usage.ru_stime);
        self.memory = self.memory.max(ByteSize(usage.ru_maxrss as u64 * RESIDENT_UNIT));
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

fn duration_of(time: libc::timeval) -> Duration {
    Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
}

/// Whoever started refute may have left descriptors open, and programs must not get them.
fn close_inherited_descriptors() {
    let names = fs::read_dir("/proc/self/fd")
        .or_else(|_| fs::read_dir("/dev/fd"))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.file_name());
    let open: Vec<i32> = names.filter_map(|name| name.to_str()?.parse().ok()).collect();
    for descriptor in open.into_iter().filter(|&descriptor| descriptor > 2) {
        // SAFETY: this runs before `main`, when nothing in the process owns a descriptor.
        unsafe { libc::close(descriptor) };
    }
}

/// Undoes what was inherited as ignored, blocks all other signals, and returns a socket that tells of SIGCHLD.
fn take_over_signals() -> io::Result<UnixStream> {
    static WRITER: AtomicI32 = AtomicI32::new(-1);
    extern "C" fn on_child(_signal: i32) {
        // SAFETY: `write` may be called in a signal handler, and the descriptor is never closed.
        unsafe { libc::write(WRITER.load(Ordering::Relaxed), c"!".as_ptr().cast(), 1) };
    }
    let (reader, writer) = UnixStream::pair()?;
    writer.set_nonblocking(true)?;
    // Above those that a child overwrites with the program's.
    WRITER.store(spawn::above_standard_descriptors(writer.into())?.into_raw_fd(), Ordering::Relaxed);
    let mut set = MaybeUninit::<libc::sigset_t>::zeroed();
    // SAFETY: the set is valid for writes and is filled before it is read. The handler only writes a byte.
    unsafe {
        libc::sigfillset(set.as_mut_ptr());
        libc::sigdelset(set.as_mut_ptr(), libc::SIGCHLD);
        libc::sigprocmask(libc::SIG_SETMASK, set.as_ptr(), std::ptr::null_mut());
        for signal in 1..STANDARD_SIGNALS {
            libc::signal(signal, libc::SIG_DFL);
        }
        libc::signal(libc::SIGCHLD, on_child as extern "C" fn(i32) as libc::sighandler_t);
    }
    Ok(reader)
}
