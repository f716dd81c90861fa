//! The one place that reads users' text files, however their editor saved them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::ProblemError;
use crate::exec::ByteSize;

const SETTINGS_LIMIT: ByteSize = ByteSize(16 << 20);
const CASE_LIMIT: ByteSize = ByteSize(1 << 30);
const NO_BREAK_SPACES: [char; 3] = ['\u{a0}', '\u{2007}', '\u{202f}'];

/// A case file exactly as it is stored.
pub fn read_raw(path: &Path) -> Result<Vec<u8>, ProblemError> {
    read_at_most(path, CASE_LIMIT)
}

/// An input or an answer, as [`clean_case`] leaves it.
pub fn read_case(path: &Path) -> Result<Vec<u8>, ProblemError> {
    read_raw(path).map(clean_case)
}

pub fn read_standard_input() -> Result<Vec<u8>, ProblemError> {
    read_stream(std::io::stdin().lock(), Path::new("standard input")).map(clean_case)
}

/// All of a case whose length is not known ahead. `name` is for errors.
pub fn read_stream(source: impl Read, name: &Path) -> Result<Vec<u8>, ProblemError> {
    read_bounded(source, 0, name, CASE_LIMIT)
}

/// Settings or a description, as UTF-8 with LF line ends.
pub fn read_text(path: &Path) -> Result<String, ProblemError> {
    let bytes = unix_lines(decode(read_at_most(path, SETTINGS_LIMIT)?));
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.iter().filter(|&&byte| byte == b'\n').count() + 1;
        ProblemError::file(path, format!("line {line} is not UTF-8; save the file as UTF-8"))
    })
}

/// Undoes what editors and browsers do to a case: UTF-16, a byte-order mark, CRLF and non-breaking spaces.
pub fn clean_case(bytes: Vec<u8>) -> Vec<u8> {
    let bytes = unix_lines(decode(bytes));
    if bytes.is_ascii() {
        return bytes;
    }
    // In other encodings the same bytes can be part of a letter.
    match String::from_utf8(bytes) {
        Ok(text) => text.replace(NO_BREAK_SPACES, " ").into_bytes(),
        Err(error) => error.into_bytes(),
    }
}

pub fn is_utf16(bytes: &[u8]) -> bool {
    encoding_of(bytes).is_some_and(|(encoding, _)| encoding == UTF_16LE || encoding == UTF_16BE)
}

fn read_at_most(path: &Path, limit: ByteSize) -> Result<Vec<u8>, ProblemError> {
    let file = File::open(path).map_err(ProblemError::io("read", path))?;
    let length = file.metadata().map_or(0, |metadata| metadata.len());
    read_bounded(file, length, path, limit)
}

/// `length` is what the source claims to hold; a pipe or a device claims nothing.
fn read_bounded(
    source: impl Read,
    length: u64,
    path: &Path,
    limit: ByteSize,
) -> Result<Vec<u8>, ProblemError> {
    let too_large = || ProblemError::file(path, format!("the file is larger than the limit of {limit}"));
    if length > limit.0 {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(length as usize + 1);
    source.take(limit.0 + 1).read_to_end(&mut bytes).map_err(ProblemError::io("read", path))?;
    if bytes.len() as u64 > limit.0 { Err(too_large()) } else { Ok(bytes) }
}

/// The encoding that the first bytes give away, and the length of its mark.
fn encoding_of(bytes: &[u8]) -> Option<(&'static Encoding, usize)> {
    Encoding::for_bom(bytes).or(match bytes {
        _ if bytes.len() % 2 == 1 => None,
        [1..=127, 0, 1..=127, 0, ..] => Some((UTF_16LE, 0)),
        [0, 1..=127, 0, 1..=127, ..] => Some((UTF_16BE, 0)),
        _ => None,
    })
}

fn decode(mut bytes: Vec<u8>) -> Vec<u8> {
    match encoding_of(&bytes) {
        None => bytes,
        Some((encoding, mark)) if encoding == encoding_rs::UTF_8 => {
            // A second editor adds a second mark if it took the first for text.
            let marks = bytes.chunks(mark).take_while(|&chunk| chunk == &bytes[..mark]).count();
            bytes.drain(..marks * mark);
            bytes
        }
        Some((encoding, mark)) => {
            encoding.decode_without_bom_handling(&bytes[mark..]).0.into_owned().into_bytes()
        }
    }
}

fn unix_lines(bytes: Vec<u8>) -> Vec<u8> {
    if !bytes.contains(&b'\r') {
        return bytes;
    }
    if !bytes.contains(&b'\n') {
        return bytes.into_iter().map(|byte| if byte == b'\r' { b'\n' } else { byte }).collect();
    }
    let mut cleaned = Vec::with_capacity(bytes.len());
    for byte in bytes {
        while byte == b'\n' && cleaned.last() == Some(&b'\r') {
            cleaned.pop();
        }
        cleaned.push(byte);
    }
    cleaned
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_a_case_gives_the_same_bytes() {
        let utf16 = |mark: &[u8], to_bytes: fn(u16) -> [u8; 2]| {
            mark.iter().copied().chain("1 2\r\n3\r\n".encode_utf16().flat_map(to_bytes)).collect::<Vec<u8>>()
        };
        for saved in [
            b"1 2\r\n3\r\n".to_vec(),
            b"1 2\r\r\n3\n".to_vec(),
            b"1 2\r3\r".to_vec(),
            "\u{feff}1\u{a0}2\n3\n".into(),
            "\u{feff}\u{feff}1\u{202f}2\n3\n".into(),
            utf16(b"\xff\xfe", u16::to_le_bytes),
            utf16(b"\xfe\xff", u16::to_be_bytes),
            utf16(b"", u16::to_le_bytes),
        ] {
            assert_eq!(clean_case(saved), b"1 2\n3\n");
        }
    }

    #[test]
    fn bytes_of_another_encoding_are_left_alone() {
        assert_eq!(clean_case(b"\xb0\xc2\xa0\xff\n".to_vec()), b"\xb0\xc2\xa0\xff\n");
    }
}
