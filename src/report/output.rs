//! Standard output and standard error. A reader that has gone away is no error.

use std::io::{self, Write};

use super::escape::escaped_lines;
use super::github::defused;
use super::style::{BAD, FAINT, paint};

/// A line or more on stdout, without its colours in a pipe or under `NO_COLOR`.
pub fn print(text: &str) {
    let _ = writeln!(anstream::stdout().lock(), "{}", defused(text));
}

/// The width of stdout, if it is a terminal.
pub(super) fn columns() -> Option<usize> {
    console::Term::stdout().size_checked().map(|(_, columns)| columns.into())
}

pub(super) fn print_aside(text: &str) {
    let _ = writeln!(anstream::stderr().lock(), "{}", defused(text));
}

/// A remark on stderr, beside the results.
pub fn print_hint(hint: &str) {
    print_aside(&paint(FAINT, escaped_lines(hint)));
}

pub fn print_error(message: &str) {
    print_aside(&format!("{} {}", paint(BAD.bold(), "error:"), escaped_lines(message)));
}

/// Data on stderr, for a program that reads it there.
pub fn print_bytes_aside(bytes: &[u8]) {
    let _ = io::stderr().lock().write_all(bytes);
}

/// Data on stdout, byte for byte.
pub fn print_bytes(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}
