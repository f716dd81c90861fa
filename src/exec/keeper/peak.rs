//! Keeps the keeper's own size out of a program's peak memory, which the kernel carries across `exec`.

use std::ffi::{c_int, c_void};
use std::os::fd::OwnedFd;

/// The open `/proc/self/clear_refs` of a process that is about to call `exec`.
pub struct Peak(pub OwnedFd);

impl Peak {
    /// Gives back the pages of code, which are most of the size, and starts the peak again from the rest.
    pub fn forget(&self) {
        const RESET_PEAK: &[u8] = b"5";
        // SAFETY: the callback has the type that is asked for, and does not use its data.
        unsafe { libc::dl_iterate_phdr(Some(release_code), std::ptr::null_mut()) };
        let _ = rustix::io::write(&self.0, RESET_PEAK);
    }
}

unsafe extern "C" fn release_code(object: *mut libc::dl_phdr_info, _: usize, _: *mut c_void) -> c_int {
    // SAFETY: the loader passes a valid description, which has `dlpi_phnum` headers.
    let (base, headers) = unsafe {
        ((*object).dlpi_addr, std::slice::from_raw_parts((*object).dlpi_phdr, (*object).dlpi_phnum.into()))
    };
    let page = rustix::param::page_size();
    for header in headers.iter().filter(|header| header.p_type == libc::PT_LOAD) {
        let start = base.wrapping_add(header.p_vaddr) as usize;
        let (start, end) = (start.next_multiple_of(page), (start + header.p_filesz as usize) / page * page);
        if header.p_flags & libc::PF_W == 0 && start < end {
            // SAFETY: these pages are a file's and were never writable, so they come back as they were.
            unsafe { libc::madvise(start as *mut c_void, end - start, libc::MADV_DONTNEED) };
        }
    }
    0
}
