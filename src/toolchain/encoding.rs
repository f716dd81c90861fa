//! Sources as editors save them, turned into what compilers read.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use super::language::Language;
use super::settings::Family;

pub const ADVICE: &str = "save it as UTF-8";

/// Decodes what has a byte-order mark. Other bytes stay as they are.
pub fn without_bom(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        Some(_) => UTF_8.decode(bytes).0.into_owned().into_bytes().into(),
        None => bytes.into(),
    }
}

/// A source as its compiler gets it.
pub struct Decoded {
    pub bytes: Vec<u8>,
    /// Whether bytes that are not UTF-8 were replaced.
    pub is_lossy: bool,
    /// The line and the reason, if the program would not be the one that was written.
    pub misread: Option<(usize, &'static str)>,
}

pub fn decode(language: &Language, saved: &[u8]) -> Decoded {
    let bytes = without_bom(saved);
    if bytes.iter().take(2).any(|&byte| byte == 0) {
        let misread = Some((1, "it holds NUL bytes, as UTF-16 with no byte-order mark does"));
        return Decoded { bytes: bytes.into_owned(), is_lossy: false, misread };
    }
    if language.needs_utf8 && !(language.family == Family::Python && names_its_encoding(&bytes)) {
        let (text, _, is_lossy) = UTF_8.decode(&bytes);
        let line =
            text.lines().position(|line| is_lossy && has_replacement_in_literal(line, language.family));
        let misread = line.map(|index| (index + 1, "a string here is not UTF-8"));
        return Decoded { bytes: text.into_owned().into_bytes(), is_lossy, misread };
    }
    let bytes =
        if language.family == Family::C { without_false_continuations(&bytes) } else { bytes.into_owned() };
    Decoded { bytes, is_lossy: false, misread: None }
}

/// Python decodes such a source itself.
fn names_its_encoding(bytes: &[u8]) -> bool {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]).to_lowercase();
    head.lines().take(2).any(|line| {
        line.starts_with('#')
            && (line.contains("coding:") || line.contains("coding="))
            && !line.contains("utf")
    })
}

/// Looks only at a literal that starts and ends on this line, before any comment.
fn has_replacement_in_literal(line: &str, family: Family) -> bool {
    let comment_starts: &[&str] =
        if family == Family::Python { &["#", "\"\"\"", "'''"] } else { &["//", "/*"] };
    let mut rest = line.trim_start().strip_prefix('*').map_or(line, |_| "");
    while let Some(start) = rest.find(['"', '\'']) {
        let Some(length) = rest[start + 1..].find(&rest[start..=start]) else { break };
        if comment_starts.iter().any(|mark| rest.find(mark).is_some_and(|at| at <= start)) {
            break;
        }
        if rest[start + 1..][..length].contains(char::REPLACEMENT_CHARACTER) {
            return true;
        }
        rest = &rest[start + length + 2..];
    }
    false
}

/// The second byte of a GBK letter can be a backslash, which at the end of a comment would swallow the next line.
fn without_false_continuations(bytes: &[u8]) -> Vec<u8> {
    let lines = bytes.split(|&byte| byte == b'\n').map(|line| match line.trim_ascii_end() {
        [text @ .., 0x81..=0xfe, b'\\']
            if text.windows(2).any(|pair| pair == b"//") && str::from_utf8(line).is_err() =>
        {
            text
        }
        _ => line,
    });
    lines.collect::<Vec<_>>().join(&b'\n')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gbk_letter_that_ends_in_a_backslash_does_not_continue_a_c_comment() {
        assert_eq!(without_false_continuations(b"// \xd5\\\r\nint a;"), b"// \nint a;");
        let literal = b"char *no = \"\xed\xe5\xf2\";";
        assert_eq!(without_false_continuations(literal), literal);
    }

    #[test]
    fn a_bad_byte_matters_in_a_literal_and_not_in_a_comment() {
        for (line, expected) in [
            ("print('#', \"\u{fffd}\")", true),
            ("print('a')  # '\u{fffd}'", false),
            ("\"\"\"\u{fffd}\"\"\"", false),
            ("it's \u{fffd}", false),
        ] {
            assert_eq!(has_replacement_in_literal(line, Family::Python), expected, "{line}");
        }
    }

    #[test]
    fn python_decodes_a_source_that_names_its_encoding() {
        let python = Language { family: Family::Python, needs_utf8: true, ..Language::default() };
        let source = b"# -*- coding: cp1251 -*-\nprint('\xe4\xe0')";
        assert_eq!(decode(&python, source).bytes, source);
    }
}
