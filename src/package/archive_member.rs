//! One file of an open zip archive.

use std::fs;
use std::io::{self, BufReader, Read, Write};
use std::sync::{Arc, Mutex, PoisonError};

use zip::ZipArchive;

#[derive(Clone)]
pub struct Member {
    pub archive: Arc<Mutex<ZipArchive<BufReader<fs::File>>>>,
    pub index: usize,
}

impl Member {
    pub fn copy_to(&self, size: u64, out: &mut dyn Write) -> io::Result<()> {
        let mut archive = self.archive.lock().unwrap_or_else(PoisonError::into_inner);
        let mut member = archive.by_index(self.index)?;
        let copied = io::copy(&mut member.by_ref().take(size), out)?;
        // Reading on to the end also checks the sum.
        if copied < size || member.read(&mut [0])? > 0 {
            return Err(io::Error::other("its size is not the one that the archive states"));
        }
        Ok(())
    }
}
