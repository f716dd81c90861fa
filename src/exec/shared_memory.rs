//! Memory shared with a process that is not trusted.

use std::io;
use std::os::fd::OwnedFd;
use std::sync::atomic::{AtomicU64, Ordering};

use rustix::mm::{MapFlags, ProtFlags, mmap, munmap};

/// The other side can change it at any time, so bytes are only copied in and out, never borrowed.
/// Pages take no room until they are touched.
pub struct SharedMemory {
    start: *mut u8,
    size: usize,
}

// SAFETY: the mapping belongs to this value, and to no thread.
unsafe impl Send for SharedMemory {}

impl SharedMemory {
    /// Also returns the file for the other side to map.
    pub fn new(size: usize) -> io::Result<(Self, OwnedFd)> {
        // If it could shrink, a touch of ours past its end would be fatal.
        let file = super::system::backend().sealed_file(size as u64)?;
        let access = ProtFlags::READ | ProtFlags::WRITE;
        // SAFETY: the kernel picks the place, so nothing is replaced.
        let start = unsafe { mmap(std::ptr::null_mut(), size, access, MapFlags::SHARED, &file, 0) }?;
        Ok((Self { start: start.cast(), size }, file))
    }

    pub fn word(&self, index: usize) -> u64 {
        self.atomic(index).load(Ordering::Acquire)
    }

    pub fn set_word(&mut self, index: usize, value: u64) {
        self.atomic(index).store(value, Ordering::Release);
    }

    fn atomic(&self, index: usize) -> &AtomicU64 {
        assert!(index < self.size / size_of::<u64>());
        // SAFETY: it is inside the mapping, which is aligned to a page and outlives the borrow.
        unsafe { AtomicU64::from_ptr(self.start.cast::<u64>().add(index)) }
    }

    pub fn write(&mut self, at: usize, bytes: &[u8]) {
        assert!(at <= self.size && bytes.len() <= self.size - at);
        // SAFETY: the range is inside the mapping, from which `bytes` cannot be borrowed.
        unsafe { self.start.add(at).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    }

    /// The range comes from the other side, and is cut to what exists.
    pub fn read(&self, at: u64, length: u64) -> Vec<u8> {
        let at = at.min(self.size as u64) as usize;
        let length = length.min((self.size - at) as u64) as usize;
        let mut bytes = Vec::with_capacity(length);
        // SAFETY: the range is inside the mapping, and the copy fills the first `length` bytes.
        unsafe {
            self.start.add(at).copy_to_nonoverlapping(bytes.as_mut_ptr(), length);
            bytes.set_len(length);
        }
        bytes
    }
}

impl Drop for SharedMemory {
    fn drop(&mut self) {
        // SAFETY: this is the whole mapping, and no borrow of it is left.
        let _ = unsafe { munmap(self.start.cast(), self.size) };
    }
}
