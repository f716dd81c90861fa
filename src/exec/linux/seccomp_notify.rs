//! Decides the system calls that a seccomp filter cannot decide alone.
//!
//! `RLIMIT_NPROC` does not bind root and counts all of a user's processes, so the number of a
//! program's own is bounded here. Before Linux 6.12, so are the targets of its signals.
//! And C's `tmpfile` ignores `TMPDIR`, so its nameless files are made here, in the scratch folder.

use std::ffi::{OsStr, OsString};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};

use rustix::fs::{Mode, OFlags};

use super::proc_files::descendants_of;
use super::syscalls::{OPENING_CALLS, SIGNALLING_CALLS};
use crate::exec::backend::CallListener;
use crate::exec::policy::task_limit;
use crate::exec::process::Process;

/// `SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP`: the asker and we hand one CPU back and forth.
const WAKE_ON_SAME_CPU: libc::c_ulong = 1;

pub struct SeccompListener {
    listener: OwnedFd,
    /// How many more tasks may start before they have to be counted again.
    allowance: usize,
    scratch: OsString,
}

impl SeccompListener {
    pub fn new(listener: OwnedFd, scratch: &OsStr) -> Self {
        // SAFETY: the request takes a plain number. Older kernels refuse it, which costs only speed.
        unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS, WAKE_ON_SAME_CPU) };
        Self { listener, allowance: task_limit() - 1, scratch: scratch.to_owned() }
    }
}

impl CallListener for SeccompListener {
    /// Answers the call that waits. Errors mean that its caller has died, and needs no answer.
    fn decide(&mut self) {
        let mut question = MaybeUninit::<libc::seccomp_notif>::zeroed();
        // SAFETY: the pointer is valid for a write of this type, for which zeroes are valid too.
        let question = unsafe {
            if libc::ioctl(self.listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, question.as_mut_ptr())
                < 0
            {
                return;
            }
            question.assume_init()
        };
        let (call, arguments) = (libc::c_long::from(question.data.nr), question.data.args);
        // `None` lets the call go on. Otherwise it returns this, or fails if this is a negated error number.
        let result = if let Some(&(_, flags)) = OPENING_CALLS.iter().find(|(opening, _)| *opening == call) {
            self.hand_over_nameless_file(question.id, arguments[flags] as u32)
        } else if SIGNALLING_CALLS.contains(&call) {
            (!is_in_process_tree(arguments[0] as i32)).then_some(-libc::EPERM)
        } else {
            (!self.admit_task()).then_some(-libc::EAGAIN)
        };
        let flags = if result.is_none() { libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32 } else { 0 };
        let result = result.unwrap_or(0);
        let answer = libc::seccomp_notif_resp {
            id: question.id,
            val: result.max(0).into(),
            error: result.min(0),
            flags,
        };
        // SAFETY: the pointer is valid for a read of the type that the request takes.
        unsafe { libc::ioctl(self.listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &answer) };
    }
}

impl SeccompListener {
    /// Returns its descriptor in the asker. Before Linux 5.9 there is none, and Landlock decides the call.
    fn hand_over_nameless_file(&self, question: u64, asked: u32) -> Option<i32> {
        let asked = OFlags::from_bits_retain(asked);
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC | (asked & OFlags::APPEND);
        let file = rustix::fs::open(&self.scratch, flags, Mode::RUSR | Mode::WUSR).ok()?;
        let descriptor_to_add = libc::seccomp_notif_addfd {
            id: question,
            flags: 0,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: (asked & OFlags::CLOEXEC).bits(),
        };
        // SAFETY: the pointer is valid for a read of the type that the request takes.
        let descriptor = unsafe {
            libc::ioctl(self.listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &descriptor_to_add)
        };
        (descriptor >= 0).then_some(descriptor)
    }

    fn admit_task(&mut self) -> bool {
        if self.allowance == 0 {
            self.allowance =
                task_limit().saturating_sub(process_tree().iter().map(|process| process.threads).sum());
        }
        let is_admitted = self.allowance > 0;
        self.allowance = self.allowance.saturating_sub(1);
        is_admitted
    }
}

impl AsFd for SeccompListener {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.listener.as_fd()
    }
}

fn process_tree() -> Vec<Process> {
    descendants_of(std::process::id() as i32)
}

/// `target` is as `kill` takes it: 0 is the caller's own group, and a negative number a group's leader.
fn is_in_process_tree(target: i32) -> bool {
    target == 0
        || process_tree().iter().any(|process| process.thread_ids().contains(&target.saturating_abs()))
}
