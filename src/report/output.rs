//! Standard output and standard error. A reader that has gone away is no error.

use std::io::{self, Write};

use super::harmless::harmless_lines;
use super::style::{BAD, FAINT, paint};

/// A line or more on stdout, without its colours in a pipe or under `NO_COLOR`.
pub fn print(text: &str) {
    let _ = writeln!(anstream::stdout().lock(), "{text}");
}

pub(super) fn print_aside(text: &str) {
    let _ = writeln!(anstream::stderr().lock(), "{text}");
}

/// A remark on stderr, beside the results.
pub fn print_hint(hint: &str) {
    print_aside(&paint(FAINT, harmless_lines(hint)));
}

pub fn print_error(message: &str) {
    print_aside(&format!("{} {}", paint(BAD.bold(), "error:"), harmless_lines(message)));
}

/// Data on stdout, byte for byte.
pub fn print_bytes(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}
