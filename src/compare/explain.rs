//! Saying in one line how two outputs differ, including in ways that do not show on a screen.

/// The first difference between an output and the answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    pub message: String,
    /// The byte offset of the difference in the answer.
    pub expected_at: usize,
    /// The byte offset of the difference in the output.
    pub actual_at: usize,
}

/// How many bytes are quoted before the difference, and how many from it on.
const QUOTED_BEFORE: usize = 20;
const QUOTED_AFTER: usize = 30;

const INVISIBLE: [(&[u8], &str); 7] = [
    ("\u{feff}".as_bytes(), "a byte-order mark (BOM)"),
    ("\u{a0}".as_bytes(), "a non-breaking space"),
    ("\u{200b}".as_bytes(), "a zero-width space"),
    ("\u{3000}".as_bytes(), "a full-width space"),
    ("\u{2212}".as_bytes(), "a Unicode minus sign"),
    (b"\0", "a NUL byte"),
    (b"\x1b", "a terminal escape code"),
];

/// C's `isspace`, which unlike Rust's includes the vertical tab.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub fn shared_prefix(left: &[u8], right: &[u8]) -> usize {
    left.iter().zip(right).take_while(|(left, right)| left == right).count()
}

pub fn line_of(text: &[u8], at: usize) -> usize {
    1 + text[..at].iter().filter(|&&byte| byte == b'\n').count()
}

pub fn output_ends(actual: &[u8], wanted: &[u8]) -> String {
    let wanted = quote(wanted, 0);
    match actual.iter().rposition(|&byte| !is_space(byte)) {
        Some(last) => format!("the output ends after line {}; expected {wanted} next", line_of(actual, last)),
        None => format!("the output is empty; expected {wanted}"),
    }
}

/// Describes two tokens or lines that differ. An empty `wanted` means that the answer has ended.
pub fn expected_and_got(wanted: &[u8], got: &[u8]) -> String {
    let shared = shared_prefix(wanted, got);
    let show =
        |text: &[u8], empty: &str| if text.is_empty() { empty.to_owned() } else { quote(text, shared) };
    let cause = hidden_cause(wanted, got).map(|cause| format!("; {cause}")).unwrap_or_default();
    format!("expected {}, got {}{cause}", show(wanted, "the end of the output"), show(got, "an empty line"))
}

/// Describes a difference in spacing.
pub fn bytes_differ(expected: &[u8], expected_at: usize, actual: &[u8], actual_at: usize) -> Mismatch {
    let (wanted, got) = (name_first(&expected[expected_at..]), name_first(&actual[actual_at..]));
    let message = format!("line {}: expected {wanted}, got {got}", line_of(actual, actual_at));
    Mismatch { message, expected_at, actual_at }
}

/// The part of `text` around byte `focus`, with whatever is not printable escaped.
pub fn quote(text: &[u8], focus: usize) -> String {
    let boundary = |at: usize| {
        let inside_character = text[at..].iter().take(3).take_while(|&&byte| byte & 0xc0 == 0x80).count();
        at + inside_character
    };
    let start = if focus > QUOTED_BEFORE { boundary(focus - QUOTED_BEFORE) } else { 0 };
    let end = boundary(text.len().min(focus + QUOTED_AFTER));
    let mut quoted = String::from(if start > 0 { "`…" } else { "`" });
    for chunk in text[start..end].utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\'' | '"' | '\\' => quoted.push(character),
                _ => quoted.extend(character.escape_debug()),
            }
        }
        quoted.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    quoted + if end < text.len() { "…`" } else { "`" }
}

fn name_first(text: &[u8]) -> String {
    match text {
        [] => "the end of the output",
        [b' ', ..] => "a space",
        [b'\t', ..] => "a tab",
        [b'\n', ..] => "a line break",
        [b'\r', b'\n', ..] => "a Windows line break (CRLF)",
        _ => return quote(text.split(|&byte| byte == b'\n').next().unwrap_or(text), 0),
    }
    .to_owned()
}

fn hidden_cause(wanted: &[u8], got: &[u8]) -> Option<String> {
    if got.starts_with(b"\xff\xfe") || got.starts_with(b"\xfe\xff") {
        return Some("the output is UTF-16, with a byte-order mark (BOM)".to_owned());
    }
    for (mark, name) in INVISIBLE {
        let has = |text: &[u8]| text.windows(mark.len()).any(|window| window == mark);
        if has(got) != has(wanted) {
            return Some(format!("the {} has {name}", if has(got) { "output" } else { "answer" }));
        }
    }
    let is_visible = |byte: &&u8| !is_space(**byte);
    if wanted.eq_ignore_ascii_case(got) {
        Some("only the case differs".to_owned())
    } else if wanted.iter().filter(is_visible).eq(got.iter().filter(is_visible)) {
        Some("only the spacing differs".to_owned())
    } else {
        None
    }
}
