//! The settings of a process that keep its runs alike, and keep it from outliving or harming the rest.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;

use rustix::process::{self, Signal};

use crate::exec::launch::{Launch, Lifetime};

const QUERY: libc::c_ulong = 0xffff_ffff;

/// Returns the process's `clear_refs`, which cannot be opened inside the sandbox.
pub fn isolate(launch: &Launch) -> io::Result<Option<OwnedFd>> {
    // A new session is a scheduling group of its own, which would undo a low priority.
    if let Ok(niceness @ 1..) = process::getpriority_process(None) {
        let _ = std::fs::write("/proc/self/autogroup", niceness.to_string());
    }
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    if launch.lifetime == Lifetime::Host {
        process::set_child_subreaper(Some(process::getpid()))?;
    }
    // If the machine does run out of memory, the kernel should end the program and nothing else.
    let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
    // With huge pages, one touch of a large array makes 2 MB of it resident.
    let _ = rustix::thread::disable_transparent_huge_pages(true);
    if !launch.random_addresses {
        fix_addresses();
    }
    Ok(File::options().write(true).open("/proc/self/clear_refs").ok().map(OwnedFd::from))
}

/// It holds for the calling thread, from its next `exec` on. Docker refuses it, and runs then go on without.
pub fn fix_addresses() -> bool {
    // SAFETY: the calls take and return plain numbers.
    unsafe { libc::personality((libc::personality(QUERY).max(0) | libc::ADDR_NO_RANDOMIZE) as _) >= 0 }
}
