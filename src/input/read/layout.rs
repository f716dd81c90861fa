//! Names the faults of layout that the eye cannot see.

use super::scanner::wide_blank;

/// An offset, and what is wrong there.
pub type Finding = (usize, String);

/// What is wrong with the blanks at `at`, where a strict reading wanted a separator, a token or a line end.
pub fn at_gap(text: &[u8], at: usize) -> Option<Finding> {
    let starts_line = at == 0 || text[at - 1] == b'\n';
    let spaces = text[at..].iter().take_while(|&&byte| byte == b' ').count();
    let (offset, message) = match text.get(at + spaces) {
        None | Some(b'\n' | b'\r') if spaces > 0 => (at, "trailing space"),
        _ if spaces > 0 && starts_line => (at, "space at the start of a line"),
        _ if spaces > 1 => (at + 1, "more than one space between tokens"),
        Some(b'\r') => (at, "carriage return: lines must end in LF, not CRLF"),
        Some(b'\t') => (at + spaces, "tab: tokens are separated by one space"),
        _ => return stray_character(text, at + spaces),
    };
    Some((offset, message.into()))
}

/// An invisible character in the token at `at`.
pub fn in_token(text: &[u8], at: usize) -> Option<Finding> {
    let len = text[at..].iter().take_while(|&&byte| byte > b' ').count();
    (at..at + len).find_map(|at| stray_character(text, at))
}

pub fn stray_character(text: &[u8], at: usize) -> Option<Finding> {
    let rest = &text[at..];
    let message = match (rest, wide_blank(rest)) {
        ([0xff, 0xfe, ..] | [0xfe, 0xff, ..], _) if at == 0 => "the text is UTF-16; it must be UTF-8".into(),
        (_, Some('\u{feff}')) => "byte-order mark".into(),
        (_, Some(blank @ ('\u{a0}' | '\u{2007}' | '\u{202f}'))) => {
            format!("non-breaking space (U+{:04X})", blank as u32)
        }
        (_, Some(blank)) => format!("Unicode space (U+{:04X})", blank as u32),
        ([byte @ (..=8 | 11 | 12 | 14..=31), ..], _) => format!("control character (U+{byte:04X})"),
        _ => return None,
    };
    Some((at, message))
}

/// The line and the column of an offset, from 1. Columns count characters.
pub fn position(text: &[u8], at: usize) -> (usize, usize) {
    let before = &text[..at.min(text.len())];
    let line = before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    let is_continuation = |byte: &u8| byte & 0xc0 == 0x80;
    (
        1 + before.iter().filter(|&&byte| byte == b'\n').count(),
        1 + line.iter().filter(|byte| !is_continuation(byte)).count(),
    )
}
