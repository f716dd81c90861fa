//! Which system calls a sandboxed process may make. Landlock guards the contents of files; this is the rest.

use libc::*;

use super::seccomp::{Action, ArgumentTest, Filter};
use crate::exec::policy::{CallRules, Role};

/// `fchmodat2`, of Linux 6.6. No runtime can rely on it or on any later call, and we have not vetted them.
const FIRST_UNKNOWN: u32 = 452;

const REFUSE: Action = Action::Fail(EPERM);

/// Each names its target in its first argument.
pub const SIGNALLING_CALLS: &[c_long] =
    &[SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo];

const NETWORK: &[c_long] = &[SYS_socket, SYS_connect, SYS_bind];

const OTHER_PROCESSES: &[c_long] = &[
    SYS_ptrace,
    SYS_process_vm_readv,
    SYS_process_vm_writev,
    SYS_process_madvise,
    SYS_pidfd_getfd,
    SYS_pidfd_send_signal,
    SYS_kcmp,
    SYS_setpriority,
    SYS_ioprio_set,
    SYS_migrate_pages,
    SYS_move_pages,
];

/// Allowed where the first argument is 0, which means the caller.
const ON_ITSELF_ONLY: &[c_long] = &[SYS_prlimit64, SYS_sched_setaffinity, SYS_sched_setattr];
/// They succeed and do nothing. Mono makes them for its own threads, and reports a refusal on standard output.
const IGNORED: &[c_long] = &[SYS_sched_setscheduler, SYS_sched_setparam];

/// State that outlives a run, and ways into the kernel that no solution needs.
const MACHINE: &[c_long] = &[
    SYS_shmget,
    SYS_shmat,
    SYS_shmctl,
    SYS_semget,
    SYS_semop,
    SYS_semtimedop,
    SYS_semctl,
    SYS_msgget,
    SYS_msgsnd,
    SYS_msgrcv,
    SYS_msgctl,
    SYS_mq_open,
    SYS_mq_unlink,
    SYS_add_key,
    SYS_request_key,
    SYS_keyctl,
    SYS_bpf,
    SYS_perf_event_open,
    SYS_userfaultfd,
    SYS_open_by_handle_at,
    SYS_unshare,
    SYS_setns,
    SYS_syslog,
];

/// Their arguments lie in memory, where a filter cannot see them. Callers fall back to older calls.
const OPAQUE: &[c_long] = &[SYS_clone3, SYS_openat2, SYS_io_uring_setup];

/// Landlock lets these through, on any file that the user owns.
const FILE_ATTRIBUTES: &[c_long] = &[
    SYS_fchmod,
    SYS_fchmodat,
    SYS_fchown,
    SYS_fchownat,
    SYS_utimensat,
    SYS_setxattr,
    SYS_lsetxattr,
    SYS_fsetxattr,
    SYS_removexattr,
    SYS_lremovexattr,
    SYS_fremovexattr,
    #[cfg(target_arch = "x86_64")]
    SYS_chmod,
    #[cfg(target_arch = "x86_64")]
    SYS_chown,
    #[cfg(target_arch = "x86_64")]
    SYS_lchown,
    #[cfg(target_arch = "x86_64")]
    SYS_utime,
    #[cfg(target_arch = "x86_64")]
    SYS_utimes,
    #[cfg(target_arch = "x86_64")]
    SYS_futimesat,
];

/// With the place of the flags among their arguments.
pub const OPENING_CALLS: &[(c_long, usize)] = &[
    (SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (SYS_open, 1),
];

/// The ways to fork beside `clone`.
const FORKING: &[c_long] = &[
    #[cfg(target_arch = "x86_64")]
    SYS_fork,
    #[cfg(target_arch = "x86_64")]
    SYS_vfork,
];

const NEW_NAMESPACE: c_int =
    CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS | CLONE_NEWCGROUP;

/// `FS_IOC_SETFLAGS`, `FS_IOC_FSSETXATTR`, `FIOSETOWN` and `SIOCSPGRP`.
const REFUSED_IOCTLS: [u32; 4] = [0x4008_6602, 0x401C_5820, 0x8901, 0x8902];
/// `F_SETOWN` and `F_SETOWN_EX`, which aim SIGIO at a process.
const REFUSED_FCNTLS: [u32; 2] = [8, 15];

impl CallRules {
    pub fn filter(&self, role: Role) -> Filter {
        let mut filter = Filter::new(FIRST_UNKNOWN);
        filter.always(OPAQUE, Action::Fail(ENOSYS));
        filter.always(IGNORED, Action::Fail(0));
        refuse_network(&mut filter);
        self.refuse_changes_to_files(&mut filter, role);
        filter.always(&[OTHER_PROCESSES, MACHINE].concat(), REFUSE);
        for &call in ON_ITSELF_ONLY {
            filter.by_argument(call, 0, &[(ArgumentTest::Equals(0), Action::Allow)], REFUSE);
        }
        filter.by_argument(SYS_ioctl, 1, &REFUSED_IOCTLS.map(refused_value), Action::Allow);
        filter.by_argument(SYS_fcntl, 1, &REFUSED_FCNTLS.map(refused_value), Action::Allow);
        if self.notify_signals {
            filter.always(SIGNALLING_CALLS, Action::Notify);
        }
        let fork = if self.notify_forks { Action::Notify } else { Action::Allow };
        filter.by_argument(SYS_clone, 0, &[(ArgumentTest::HasAny(NEW_NAMESPACE as u32), REFUSE)], fork);
        filter.always(FORKING, fork);
        filter
    }

    /// Before Linux 6.2 Landlock lets a file be truncated by name, or by opening it for reading.
    fn refuse_changes_to_files(&self, filter: &mut Filter, role: Role) {
        filter.always(&[SYS_truncate], REFUSE);
        let nameless = if self.notify_nameless_files { Action::Notify } else { Action::Allow };
        let cases = [
            (ArgumentTest::HasAny((O_TMPFILE & !O_DIRECTORY) as u32), nameless),
            (ArgumentTest::HasAny((O_WRONLY | O_RDWR) as u32), Action::Allow),
            (ArgumentTest::HasAny(O_TRUNC as u32), Action::Fail(EACCES)),
        ];
        for &(call, flags) in OPENING_CALLS {
            filter.by_argument(call, flags, &cases, Action::Allow);
        }
        if role == Role::Program {
            filter.always(FILE_ATTRIBUTES, REFUSE);
        }
    }
}

fn refused_value(value: u32) -> (ArgumentTest, Action) {
    (ArgumentTest::Equals(value), REFUSE)
}

/// Runtimes use connected pairs as pipes. A datagram pair could also send to any named socket.
fn refuse_network(filter: &mut Filter) {
    const NOT_IN_STREAM_OR_SEQPACKET: u32 = SOCK_DGRAM as u32;
    filter.always(NETWORK, Action::Fail(EACCES));
    let cases = [(ArgumentTest::HasAny(NOT_IN_STREAM_OR_SEQPACKET), Action::Fail(EACCES))];
    filter.by_argument(SYS_socketpair, 1, &cases, Action::Allow);
}
