//! From a fork of the supervisor to the program: descriptors, resource limits, the sandbox, `exec`.

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::fcntl_dupfd_cloexec;
use rustix::process::{self, Pid, Resource, Rlimit};
use serde::{Deserialize, Serialize};

use super::{SupervisorReply, messages};
use crate::exec::backend::{CallListener, Confine};
use crate::exec::launch::{Launch, Lifetime};
use crate::exec::system::backend;
use crate::exec::watchdog::OVERTIME;
use crate::exec::{ByteSize, Limits};

/// Small limits on output and memory must not keep a runtime from starting.
const LEAST_FILE_SIZE: ByteSize = ByteSize::mib(1);
const LEAST_STACK: ByteSize = ByteSize::mib(8);
/// The stack limit is also the size that glibc reserves for each thread, which must stay grantable.
const GREATEST_STACK: ByteSize = ByteSize::mib(2048);
const OPEN_FILES: u64 = 1024;

/// What the forked child tells the supervisor. A successful `exec` closes the socket.
#[derive(Serialize, Deserialize)]
enum ChildStatus {
    /// Comes with the descriptor on which the sandbox asks for decisions.
    Confined,
    Failed(SupervisorReply),
}

pub fn spawn(
    launch: &Launch,
    descriptors: Vec<OwnedFd>,
) -> Result<(Pid, Option<Box<dyn CallListener>>), SupervisorReply> {
    backend().pin_to(&launch.cores);
    let confinement = launch
        .policy
        .as_ref()
        .map_or(Ok(None), |policy| backend().confinement(policy))
        .map_err(unprepared)?;
    let (from_child, to_supervisor) = UnixStream::pair().map_err(unprepared)?;
    let to_supervisor =
        UnixStream::from(above_standard_descriptors(to_supervisor.into()).map_err(unprepared)?);
    // SAFETY: the supervisor has one thread, so the child may do all that the parent could.
    let id = unsafe { libc::fork() };
    if id == 0 {
        let report = match prepare(launch, descriptors, confinement, &to_supervisor) {
            Ok(kept) => SupervisorReply::Unstarted(
                backend().replace_process(launch, kept).raw_os_error().unwrap_or(libc::EINVAL),
            ),
            Err(error) => unprepared(error),
        };
        let _ = messages::send(&to_supervisor, &ChildStatus::Failed(report), &[]);
        // SAFETY: ends the child without running the supervisor's exit handlers.
        unsafe { libc::_exit(127) };
    }
    let child = Pid::from_raw(id.max(0)).ok_or_else(|| unprepared(io::Error::last_os_error()))?;
    drop((descriptors, to_supervisor));
    let mut listener = None;
    while let Ok((progress, mut attached)) = messages::receive(&from_child) {
        match progress {
            ChildStatus::Confined => {
                listener = attached.pop().and_then(|listener| backend().call_listener(listener, &launch.cwd))
            }
            ChildStatus::Failed(report) => return Err(report),
        }
    }
    Ok((child, listener))
}

fn unprepared(error: io::Error) -> SupervisorReply {
    SupervisorReply::Unprepared(error.to_string())
}

/// Returns what the back end keeps for the `exec`.
fn prepare(
    launch: &Launch,
    descriptors: Vec<OwnedFd>,
    confinement: Option<Confine>,
    to_supervisor: &UnixStream,
) -> io::Result<Option<OwnedFd>> {
    process::setsid()?;
    process::chdir(&launch.cwd)?;
    let kept = backend().isolate(launch)?.map(above_standard_descriptors).transpose()?;
    if let Some(listener) = confinement.map(|confine| confine()).transpose()?.flatten() {
        messages::send(to_supervisor, &ChildStatus::Confined, &[listener.as_fd()])?;
    }
    place(descriptors)?;
    unblock_signals();
    set_limits(launch)?;
    Ok(kept)
}

pub fn above_standard_descriptors(descriptor: OwnedFd) -> io::Result<OwnedFd> {
    Ok(fcntl_dupfd_cloexec(descriptor, messages::MOST_DESCRIPTORS as i32)?)
}

/// Makes them descriptors 0, 1, 2 and so on.
fn place(descriptors: Vec<OwnedFd>) -> io::Result<()> {
    let moved: Vec<OwnedFd> =
        descriptors.into_iter().map(above_standard_descriptors).collect::<Result<_, _>>()?;
    for (number, descriptor) in (0..).zip(&moved) {
        // SAFETY: what held the number belongs to the supervisor's code, to which this child never returns.
        if unsafe { libc::dup2(descriptor.as_raw_fd(), number) } < 0 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(())
}

fn unblock_signals() {
    let mut set = MaybeUninit::<libc::sigset_t>::zeroed();
    // SAFETY: the set is valid for writes and is filled before it is read.
    unsafe {
        libc::sigemptyset(set.as_mut_ptr());
        libc::sigprocmask(libc::SIG_SETMASK, set.as_ptr(), std::ptr::null_mut());
    }
}

fn set_limits(Launch { limits, lifetime, .. }: &Launch) -> io::Result<()> {
    cap(Resource::Core, 0)?;
    cap(Resource::Nofile, OPEN_FILES)?;
    // One byte over, so that breaking the limit shows in the size.
    cap(Resource::Fsize, limits.output.max(LEAST_FILE_SIZE).0.saturating_add(1))?;
    if *lifetime == Lifetime::OneRun {
        // The watchdog is quicker; this holds even while refute is suspended.
        cap(Resource::Cpu, limits.cpu.saturating_add(OVERTIME).as_secs().saturating_add(2))?;
    }
    // Solutions raise their own stack limit out of habit, so the hard one stays.
    let maximum = process::getrlimit(Resource::Stack).maximum;
    let stack = stack_for(limits).0.min(maximum.unwrap_or(u64::MAX));
    let outcome = process::setrlimit(Resource::Stack, Rlimit { current: Some(stack), maximum });
    // macOS may refuse it after a fork. There the linker has given a program its stack.
    Ok(if cfg!(target_vendor = "apple") { Ok(()) } else { outcome }?)
}

fn stack_for(limits: &Limits) -> ByteSize {
    limits.memory.clamp(LEAST_STACK, GREATEST_STACK)
}

/// Names a limit of refute's own process that programs inherit, and that can fail one within `limits`.
pub fn inherited_cap(limits: &Limits) -> Option<String> {
    let stack = process::getrlimit(Resource::Stack).maximum.filter(|&most| most < stack_for(limits).0);
    let address_space = || process::getrlimit(Resource::As).current;
    let (option, size) = stack.map(|size| ('s', size)).or_else(|| Some(('v', address_space()?)))?;
    Some(format!("the shell's `ulimit -{option}` of {}", ByteSize(size)))
}

fn cap(resource: Resource, wanted: u64) -> io::Result<()> {
    let granted = Some(wanted.min(process::getrlimit(resource).maximum.unwrap_or(i64::MAX as u64)));
    Ok(process::setrlimit(resource, Rlimit { current: granted, maximum: granted })?)
}
