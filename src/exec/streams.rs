//! A program's standard input, output and error.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;

use super::ByteSize;
use super::system::backend;

/// How much of standard error is kept.
const KEPT: usize = 64 << 10;

/// Input and output are files: fast readers map stdin, and no writer ever waits for us.
pub struct Streams {
    input: File,
    /// The program's view of the input. We share its offset, and so can rewind it.
    input_reader: File,
    output: File,
    pub errors: ErrorPipe,
}

impl Streams {
    pub fn new(keep: KeptPart) -> io::Result<Self> {
        let ((input, input_reader), (output, _)) = (backend().nameless_file()?, backend().nameless_file()?);
        Ok(Self { input, input_reader, output, errors: ErrorPipe::new(keep)? })
    }

    /// Descriptors 0, 1 and 2 of the program.
    pub fn standard(&self) -> [BorrowedFd<'_>; 3] {
        [self.input_reader.as_fd(), self.output.as_fd(), self.errors.writer.as_fd()]
    }

    pub fn set_input(&mut self, text: &[u8]) -> io::Result<()> {
        self.input.write_all_at(text, 0)?;
        self.input.set_len(text.len() as u64)?;
        self.input_reader.rewind()
    }

    pub fn output_size(&self) -> ByteSize {
        ByteSize(self.output.metadata().map_or(0, |metadata| metadata.len()))
    }

    /// Takes at most one byte more than `limit`, and leaves the file empty.
    pub fn take_output(&mut self, limit: ByteSize) -> io::Result<Vec<u8>> {
        let size = self.output.metadata()?.len();
        let mut text = vec![0; size.min(limit.0.saturating_add(1)) as usize];
        self.output.read_exact_at(&mut text, 0)?;
        self.output.set_len(0)?;
        self.output.rewind()?;
        Ok(text)
    }
}

/// Which part of a long standard error matters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KeptPart {
    /// A compiler's first error explains the rest.
    Start,
    /// A program's last words explain its crash.
    End,
}

/// A pipe and not a file, so that a flood takes no memory and does not count as output.
pub struct ErrorPipe {
    reader: File,
    writer: OwnedFd,
    keep: KeptPart,
    text: Vec<u8>,
}

impl ErrorPipe {
    fn new(keep: KeptPart) -> io::Result<Self> {
        let (reader, writer) = io::pipe().map(|(reader, writer)| (OwnedFd::from(reader), writer.into()))?;
        rustix::io::ioctl_fionbio(&reader, true)?;
        Ok(Self { reader: reader.into(), writer, keep, text: Vec::new() })
    }

    /// Reads a bounded amount, so that a flood cannot keep the caller from its other duties.
    pub fn drain(&mut self) {
        const LARGEST_PIPE: u64 = 1 << 20;
        // The read ends with `WouldBlock`, having appended all that was there.
        let _ = (&self.reader).take(LARGEST_PIPE).read_to_end(&mut self.text);
        if self.text.len() > 4 * KEPT {
            self.trim();
        }
    }

    pub fn take(&mut self) -> Vec<u8> {
        self.drain();
        self.trim();
        std::mem::take(&mut self.text)
    }

    fn trim(&mut self) {
        match self.keep {
            KeptPart::Start => self.text.truncate(KEPT),
            KeptPart::End => drop(self.text.drain(..self.text.len().saturating_sub(KEPT))),
        }
    }
}

impl AsFd for ErrorPipe {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.reader.as_fd()
    }
}
