//! Splits source text into tokens, well enough to tell code from comments and strings.

use std::ops::Range;
use std::path::Path;

/// The longest first.
const SYMBOLS: [&str; 33] = [
    ">>>=", ">>>", "<<=", ">>=", "...", "..=", "<=>", "**=", "//=", "->", "=>", "::", "..", "<<", ">>", "<=",
    ">=", "==", "!=", "&&", "||", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "**", "//",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// C and C++.
    C,
    Rust,
    Python,
    Java,
}

impl Dialect {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "c" | "cpp" | "cc" | "cxx" | "c++" | "cp" => Some(Self::C),
            "rs" => Some(Self::Rust),
            "py" | "py3" | "py2" | "pypy" | "pypy3" => Some(Self::Python),
            "java" => Some(Self::Java),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Word,
    Number,
    /// A string or a character.
    Quoted,
    Symbol,
    /// A whole line for the preprocessor.
    Directive,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub class: Class,
    pub span: Range<usize>,
}

pub fn tokens(text: &str, dialect: Dialect) -> Vec<Token> {
    let (mut found, mut at) = (Vec::new(), 0);
    while at < text.len() {
        let (class, length) = next(&text[at..], dialect);
        found.extend(class.map(|class| Token { class, span: at..at + length }));
        at += length;
    }
    found
}

/// The class of what `rest` starts with, unless that is space or a comment, and its length.
fn next(rest: &str, dialect: Dialect) -> (Option<Class>, usize) {
    let first = rest.chars().next().unwrap_or(' ');
    let is_python = dialect == Dialect::Python;
    match first {
        _ if first.is_whitespace() => (None, first.len_utf8()),
        '#' if is_python => (None, through(rest, 0, "\n")),
        '/' if !is_python && rest.starts_with("//") => (None, through(rest, 0, "\n")),
        '/' if !is_python && rest.starts_with("/*") => (None, through(rest, 2, "*/")),
        '#' if dialect == Dialect::C => (Some(Class::Directive), escaped(rest, 1, "\n")),
        '\'' if dialect == Dialect::Rust && is_lifetime(rest) => (Some(Class::Word), 1 + word(&rest[1..])),
        '"' | '\'' => {
            let has_triples = matches!(dialect, Dialect::Python | Dialect::Java);
            let triple = ["\"\"\"", "'''"].into_iter().find(|quote| has_triples && rest.starts_with(quote));
            let quote = triple.unwrap_or(&rest[..1]);
            (Some(Class::Quoted), escaped(rest, quote.len(), quote))
        }
        '0'..='9' => (Some(Class::Number), number(rest, dialect)),
        _ if is_letter(first) => match raw_string(rest, dialect) {
            Some(length) => (Some(Class::Quoted), length),
            None => (Some(Class::Word), word(rest)),
        },
        _ => {
            let symbol = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol));
            (Some(Class::Symbol), symbol.map_or(first.len_utf8(), |symbol| symbol.len()))
        }
    }
}

fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

fn word(rest: &str) -> usize {
    rest.find(|letter| !is_letter(letter)).unwrap_or(rest.len())
}

fn is_lifetime(rest: &str) -> bool {
    let name = word(&rest[1..]);
    name > 0 && !rest[1 + name..].starts_with('\'')
}

/// The length up to and with the first `end` after `from`.
fn through(rest: &str, from: usize, end: &str) -> usize {
    rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len())
}

/// Like [`through`], but a backslash hides the next character.
fn escaped(rest: &str, from: usize, end: &str) -> usize {
    let mut letters = rest[from..].char_indices();
    while let Some((at, letter)) = letters.next() {
        if letter == '\\' {
            letters.next();
        } else if rest[from + at..].starts_with(end) {
            return from + at + end.len();
        }
    }
    rest.len()
}

fn raw_string(rest: &str, dialect: Dialect) -> Option<usize> {
    let (prefix, after) = rest.split_at(word(rest));
    match (dialect, prefix) {
        (Dialect::Rust, "r" | "br") => {
            let hashes = &after[..after.len() - after.trim_start_matches('#').len()];
            let from = prefix.len() + hashes.len();
            rest[from..].starts_with('"').then(|| through(rest, from + 1, &format!("\"{hashes}")))
        }
        (Dialect::C, "R") => {
            let (mark, _) = after.strip_prefix('"')?.split_once('(')?;
            Some(through(rest, 2, &format!("){mark}\"")))
        }
        _ => None,
    }
}

fn number(rest: &str, dialect: Dialect) -> usize {
    let bytes = rest.as_bytes();
    let goes_on = |at: usize| {
        let digit_follows = bytes.get(at + 1).is_some_and(u8::is_ascii_digit);
        match bytes[at] {
            b'.' => digit_follows || dialect != Dialect::Rust,
            b'\'' => digit_follows && dialect == Dialect::C,
            b'+' | b'-' => rest[..at].ends_with(['e', 'E']) && rest[..at - 1].parse::<f64>().is_ok(),
            other => other.is_ascii_alphanumeric() || other == b'_',
        }
    };
    (1..bytes.len()).find(|&at| !goes_on(at)).unwrap_or(bytes.len())
}
