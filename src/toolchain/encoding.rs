//! Sources as editors save them, turned into what compilers read.

use std::borrow::Cow;

use encoding_rs::{EUC_KR, Encoding, GBK, UTF_16BE, UTF_16LE, WINDOWS_1251};

/// Removes a byte-order mark and turns UTF-16 into UTF-8. Other bytes stay as they are.
pub fn without_wide_encoding(bytes: &[u8]) -> Cow<'_, [u8]> {
    let unmarked = match bytes {
        [first, 0, _, 0, ..] if *first != 0 => Some((UTF_16LE, 0)),
        [0, first, 0, _, ..] if *first != 0 => Some((UTF_16BE, 0)),
        _ => None,
    };
    match Encoding::for_bom(bytes).or(unmarked) {
        Some((encoding, mark)) if encoding == UTF_16LE || encoding == UTF_16BE => {
            encoding.decode_without_bom_handling(&bytes[mark..]).0.into_owned().into_bytes().into()
        }
        Some((_, mark)) => bytes[mark..].into(),
        None => bytes.into(),
    }
}

/// Also decodes the code pages of Korean, Chinese and Russian Windows.
///
/// The code page is a guess. A wrong one changes letters outside ASCII, and nothing of the syntax.
pub fn as_utf8(bytes: &[u8]) -> Vec<u8> {
    let bytes = without_wide_encoding(bytes);
    if str::from_utf8(&bytes).is_ok() {
        return bytes.into_owned();
    }
    let decode =
        |encoding: &'static Encoding| encoding.decode_without_bom_handling_and_without_replacement(&bytes);
    // Chinese text is often valid CP949 too, but Korean source holds Hangul and no Hanja.
    let korean =
        decode(EUC_KR).filter(|text| !text.chars().any(|letter| ('\u{4e00}'..='\u{9fff}').contains(&letter)));
    let text =
        korean.or_else(|| decode(GBK)).unwrap_or_else(|| WINDOWS_1251.decode_without_bom_handling(&bytes).0);
    text.into_owned().into_bytes()
}

/// gcc takes any bytes in comments and strings, so they stay. But the second byte of a GBK letter can be
/// a backslash, which at the end of a comment would swallow the next line.
pub fn as_c_source(bytes: &[u8]) -> Vec<u8> {
    let bytes = without_wide_encoding(bytes);
    let mut lines = bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    if lines.any(|line| matches!(line, [.., 0x81..=0xfe, b'\\'])) {
        as_utf8(&bytes)
    } else {
        bytes.into_owned()
    }
}

/// A Python source that names its own encoding is left for Python to decode.
pub fn as_python_source(bytes: &[u8]) -> Vec<u8> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]).to_lowercase();
    let names_another = head.lines().take(2).any(|line| {
        line.starts_with('#')
            && (line.contains("coding:") || line.contains("coding="))
            && !line.contains("utf")
    });
    if names_another { bytes.to_vec() } else { as_utf8(bytes) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_in_windows_code_pages_become_utf8() {
        for (encoding, text) in [
            (EUC_KR, "// 두 수의 합\nx"),
            (GBK, "// 计算两个数的和\nx"),
            (WINDOWS_1251, "// сумма двух чисел\nx"),
        ] {
            assert_eq!(as_utf8(&encoding.encode(text).0), text.as_bytes());
        }
    }

    #[test]
    fn utf16_is_read_with_or_without_its_mark() {
        for text in ["\u{feff}int 합;", "int 합;"] {
            let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            assert_eq!([as_utf8(&little), as_utf8(&big)], ["int 합;".as_bytes(); 2]);
        }
    }

    #[test]
    fn a_gbk_letter_that_ends_in_a_backslash_does_not_continue_a_c_comment() {
        assert_eq!(as_c_source(b"// \xd5\\\r\nint a;"), "// 誠\r\nint a;".as_bytes());
        assert_eq!(as_c_source(b"char *no = \"\xed\xe5\xf2\";"), b"char *no = \"\xed\xe5\xf2\";");
    }

    #[test]
    fn python_decodes_a_source_that_names_its_encoding() {
        let source = b"# -*- coding: cp1251 -*-\nprint('\xe4\xe0')";
        assert_eq!(as_python_source(source), source);
    }
}
