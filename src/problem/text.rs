//! The one place that reads users' text files, however their editor saved them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::UTF_8;

use super::ProblemError;
use crate::exec::ByteSize;

const SETTINGS_LIMIT: ByteSize = ByteSize(16 << 20);
const CASE_LIMIT: ByteSize = ByteSize(1 << 30);
const MARK: &str = "\u{feff}";
const NO_BREAK_SPACES: [char; 3] = ['\u{a0}', '\u{2007}', '\u{202f}'];

/// A case file exactly as it is stored.
pub fn read_raw(path: &Path) -> Result<Vec<u8>, ProblemError> {
    read_at_most(path, CASE_LIMIT)
}

/// An input or an answer, as [`clean_case`] leaves it.
pub fn read_case(path: &Path) -> Result<Vec<u8>, ProblemError> {
    case_text(read_raw(path)?, path)
}

pub fn read_standard_input() -> Result<Vec<u8>, ProblemError> {
    let name = Path::new("standard input");
    case_text(read_stream(std::io::stdin().lock(), name)?, name)
}

/// All of a case whose length is not known ahead. `name` is for errors.
pub fn read_stream(source: impl Read, name: &Path) -> Result<Vec<u8>, ProblemError> {
    read_bounded(source, 0, name, CASE_LIMIT)
}

/// Settings or a description, as UTF-8 with LF line ends.
pub fn read_text(path: &Path) -> Result<String, ProblemError> {
    let bytes = read_at_most(path, SETTINGS_LIMIT)?;
    check_for_nul(&bytes, path)?;
    let (text, _, has_errors) = UTF_8.decode(&bytes);
    if has_errors {
        let line = text.split('\n').take_while(|line| !line.contains('\u{fffd}')).count() + 1;
        return Err(ProblemError::file(path, format!("line {line} is not UTF-8; save the file as UTF-8")));
    }
    Ok(String::from_utf8_lossy(&unix_lines(text.trim_start_matches(MARK).into())).into_owned())
}

/// As [`clean_case`], for the file `name`, which may be refused.
pub fn case_text(bytes: Vec<u8>, name: &Path) -> Result<Vec<u8>, ProblemError> {
    check_for_nul(&bytes, name).map(|()| clean_case(bytes))
}

/// Undoes what editors and browsers do to a case: UTF-16, a byte-order mark, CRLF and non-breaking spaces.
pub fn clean_case(bytes: Vec<u8>) -> Vec<u8> {
    if bytes.is_ascii() {
        return unix_lines(bytes);
    }
    unix_lines(match UTF_8.decode(&bytes) {
        // A program reads a case in a national encoding byte by byte, so it stays as it is.
        (_, encoding, true) if encoding == UTF_8 => {
            bytes.strip_prefix(MARK.as_bytes()).unwrap_or(&bytes).into()
        }
        // A second editor adds a second mark if it took the first for text.
        (text, ..) => text.trim_start_matches(MARK).replace(NO_BREAK_SPACES, " ").into(),
    })
}

pub fn is_utf16(bytes: &[u8]) -> bool {
    encoding_rs::Encoding::for_bom(bytes).is_some_and(|(encoding, _)| encoding != UTF_8)
}

fn check_for_nul(bytes: &[u8], name: &Path) -> Result<(), ProblemError> {
    if bytes.get(..2).is_some_and(|start| start.contains(&0)) {
        let reason = "it starts with a NUL byte, as UTF-16 with no byte-order mark does; save it as UTF-8";
        return Err(ProblemError::file(name, reason));
    }
    Ok(())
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
        ] {
            assert_eq!(clean_case(saved), b"1 2\n3\n");
        }
    }

    #[test]
    fn utf16_without_its_mark_is_refused_by_name() {
        let error = case_text(b"1\0\n\0".to_vec(), Path::new("1.in")).unwrap_err().to_string();
        assert!(error.contains("1.in") && error.contains("UTF-16") && error.contains("save it as UTF-8"));
    }

    #[test]
    fn bytes_of_another_encoding_are_left_alone() {
        assert_eq!(clean_case(b"\xb0\xc2\xa0\xff\n".to_vec()), b"\xb0\xc2\xa0\xff\n");
    }
}
