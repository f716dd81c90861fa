//! Assembles and installs a seccomp filter.

use std::io;
use std::mem::offset_of;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::{
    BPF_ABS, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_JSET, BPF_K, BPF_LD, BPF_RET, BPF_W, c_long, sock_filter,
};

/// The `AUDIT_ARCH` value of the calls that the filter knows by number.
const ARCHITECTURE: Option<u32> = match () {
    () if cfg!(target_arch = "x86_64") => Some(0xC000_003E),
    () if cfg!(all(target_arch = "aarch64", target_endian = "little")) => Some(0xC000_00B7),
    () => None,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Allow,
    Fail(i32),
    /// Ask the supervisor.
    Notify,
}

/// A test of the low half of an argument.
#[derive(Clone, Copy)]
pub enum ArgumentTest {
    Equals(u32),
    HasAny(u32),
}

/// The first rule that matches a call decides it. What none matches is allowed.
pub struct Filter {
    code: Vec<sock_filter>,
    notifies: bool,
}

impl Filter {
    /// Calls numbered from `first_unknown`, and those of another architecture, do not exist.
    pub fn new(first_unknown: u32) -> Self {
        let mut filter = Self { code: Vec::new(), notifies: false };
        filter.load(offset_of!(libc::seccomp_data, arch));
        filter.jump(BPF_JEQ, ARCHITECTURE.unwrap_or(0), 1, 0);
        filter.decide(Action::Fail(libc::ENOSYS));
        filter.load(offset_of!(libc::seccomp_data, nr));
        filter.jump(BPF_JGE, first_unknown, 0, 1);
        filter.decide(Action::Fail(libc::ENOSYS));
        filter
    }

    pub fn always(&mut self, calls: &[c_long], action: Action) {
        for (index, &call) in calls.iter().enumerate() {
            let later = (calls.len() - 1 - index) as u8;
            self.jump(BPF_JEQ, call as u32, later, u8::from(later == 0));
        }
        if !calls.is_empty() {
            self.decide(action);
        }
    }

    /// Decides `call` by the first of `cases` that its argument matches.
    pub fn by_argument(
        &mut self,
        call: c_long,
        argument: usize,
        cases: &[(ArgumentTest, Action)],
        otherwise: Action,
    ) {
        self.jump(BPF_JEQ, call as u32, 0, 2 * cases.len() as u8 + 2);
        self.load(offset_of!(libc::seccomp_data, args) + 8 * argument);
        for &(test, action) in cases {
            match test {
                ArgumentTest::Equals(value) => self.jump(BPF_JEQ, value, 0, 1),
                ArgumentTest::HasAny(bits) => self.jump(BPF_JSET, bits, 0, 1),
            }
            self.decide(action);
        }
        self.decide(otherwise);
    }

    fn load(&mut self, offset: usize) {
        self.code.push(sock_filter {
            code: (BPF_LD | BPF_W | BPF_ABS) as u16,
            jt: 0,
            jf: 0,
            k: offset as u32,
        });
    }

    fn jump(&mut self, comparison: u32, value: u32, if_true: u8, if_false: u8) {
        let code = (BPF_JMP | comparison | BPF_K) as u16;
        self.code.push(sock_filter { code, jt: if_true, jf: if_false, k: value });
    }

    fn decide(&mut self, action: Action) {
        self.notifies |= action == Action::Notify;
        let k = match action {
            Action::Allow => libc::SECCOMP_RET_ALLOW,
            Action::Fail(errno) => libc::SECCOMP_RET_ERRNO | errno as u32,
            Action::Notify => libc::SECCOMP_RET_USER_NOTIF,
        };
        self.code.push(sock_filter { code: (BPF_RET | BPF_K) as u16, jt: 0, jf: 0, k });
    }

    /// Binds the calling thread for good. Returns the descriptor on which referred calls arrive.
    pub fn install(mut self) -> io::Result<Option<OwnedFd>> {
        self.decide(Action::Allow);
        let program = libc::sock_fprog { len: self.code.len() as u16, filter: self.code.as_mut_ptr() };
        let listener = if self.notifies { libc::SECCOMP_FILTER_FLAG_NEW_LISTENER } else { 0 };
        // Before Linux 5.16 a filter also turns on a mitigation that slows the program down.
        let flags = listener | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        // SAFETY: `program` points to `len` instructions, which outlive the call.
        match unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program) } {
            -1 => Err(io::Error::last_os_error()),
            // SAFETY: with the flag, the call returns a new descriptor.
            descriptor => Ok(self.notifies.then(|| unsafe { OwnedFd::from_raw_fd(descriptor as i32) })),
        }
    }
}

/// Whether filters on this machine can end in this `SECCOMP_RET` action.
pub fn offers(action: u32) -> bool {
    // SAFETY: the call reads one `u32` through the pointer.
    ARCHITECTURE.is_some()
        && unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_GET_ACTION_AVAIL, 0, &action) } == 0
}

/// A process has one listener at most, and a container or WSL may have taken it, so we try it on a
/// thread that then ends. Letting a referred call go on needs Linux 5.5.
pub fn can_notify() -> bool {
    let trial = || {
        let mut filter = Filter::new(u32::MAX);
        filter.always(&[libc::SYS_reboot], Action::Notify);
        rustix::thread::set_no_new_privs(true).is_ok() && filter.install().is_ok()
    };
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    let version: Vec<u32> = release.split(['.', '-']).map_while(|part| part.parse().ok()).collect();
    version[..] >= [5, 5][..]
        && std::thread::Builder::new().spawn(trial).is_ok_and(|thread| thread.join().unwrap_or(false))
}
