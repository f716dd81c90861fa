//! Splits a description into tokens, taking the spellings that statements and web pages use.

use crate::spec::error::{Fault, fault};
use crate::spec::{Comparison, Span};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Word,
    Number,
    /// Raised digits, as in `10⁹`.
    Superscript,
    /// With its quotes.
    Text,
    /// Punctuation, in its plain spelling.
    Mark(&'static str),
    Compare(Comparison),
    Newline,
    End,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    pub span: Span,
}

pub const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/// Longer spellings come before their prefixes.
const SPELLINGS: &[(&[&str], Class)] = &[
    (&["..", "…"], Class::Mark("..")),
    (&["==", "≡"], Class::Compare(Comparison::Equal)),
    (&["!=", "≠", "\\neq", "\\ne"], Class::Compare(Comparison::NotEqual)),
    (&["<=", "≤", "≦", "⩽", "\\leq", "\\le"], Class::Compare(Comparison::AtMost)),
    (&[">=", "≥", "≧", "⩾", "\\geq", "\\ge"], Class::Compare(Comparison::AtLeast)),
    (&["<"], Class::Compare(Comparison::Less)),
    (&[">"], Class::Compare(Comparison::Greater)),
    (&["&&"], Class::Mark("and")),
    (&["||"], Class::Mark("or")),
    (&["^", "**"], Class::Mark("^")),
    (&["*", "×", "·", "⋅", "∙", "∗", "\\times", "\\cdot"], Class::Mark("*")),
    (&["-", "−", "–", "‑"], Class::Mark("-")),
    (&["+"], Class::Mark("+")),
    (&["/"], Class::Mark("/")),
    (&["%"], Class::Mark("%")),
    (&["="], Class::Mark("=")),
    (&["|"], Class::Mark("|")),
    (&[",", "，"], Class::Mark(",")),
    (&[":", "："], Class::Mark(":")),
    (&[";"], Class::Mark(";")),
    (&["("], Class::Mark("(")),
    (&[")"], Class::Mark(")")),
    (&["["], Class::Mark("[")),
    (&["]"], Class::Mark("]")),
    (&["{"], Class::Mark("{")),
    (&["}"], Class::Mark("}")),
    (&["\r\n", "\n", "\r"], Class::Newline),
];

pub const RESERVED: [&str; 11] =
    ["let", "require", "repeat", "one", "if", "else", "as", "in", "and", "or", "not"];

/// The tokens of source number `source`. The last is [`Class::End`].
pub fn tokenize(text: &str, source: usize) -> Result<Vec<Token<'_>>, Fault> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut rest = skip_blanks(text);
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let (class, len) = classify(rest, Span { source, start, end: start })?;
        tokens.push(Token { class, text: &rest[..len], span: Span { source, start, end: start + len } });
        rest = skip_blanks(&rest[len..]);
    }
    let end = tokens.iter().rfind(|token| token.class != Class::Newline).map_or(0, |token| token.span.end);
    tokens.push(Token { class: Class::End, text: "", span: Span { source, start: end, end } });
    Ok(tokens)
}

fn skip_blanks(text: &str) -> &str {
    let is_break = |character| matches!(character, '\n' | '\r');
    let is_blank =
        |character: char| character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}');
    let rest = text.trim_start_matches(|character| is_blank(character) && !is_break(character));
    if rest.starts_with('#') { rest.trim_start_matches(|character| !is_break(character)) } else { rest }
}

/// The class and the length of the token that `rest` starts with.
fn classify(rest: &str, start: Span) -> Result<(Class, usize), Fault> {
    let run = |test: fn(char) -> bool| rest.find(|character| !test(character)).unwrap_or(rest.len());
    let first = rest.chars().next().unwrap_or_default();
    let first_span = Span { end: start.start + first.len_utf8(), ..start };
    if first.is_ascii_digit() {
        return Ok((Class::Number, number_len(rest.as_bytes())));
    }
    if SUPERSCRIPTS.contains(first) {
        return Ok((Class::Superscript, run(|character| SUPERSCRIPTS.contains(character))));
    }
    if first.is_alphabetic() || first == '_' {
        let len =
            run(|character| character.is_alphabetic() || character.is_ascii_digit() || character == '_');
        let reserved = RESERVED.iter().find(|&&word| word == &rest[..len]);
        return Ok((reserved.map_or(Class::Word, |word| Class::Mark(word)), len));
    }
    if matches!(first, '"' | '“' | '”') {
        return match text_len(rest, first) {
            Some(len) => Ok((Class::Text, len)),
            None => {
                fault(first_span, "this text has no closing quote", "close it with `\"` on the same line")
            }
        };
    }
    let mut spellings =
        SPELLINGS.iter().flat_map(|(forms, class)| forms.iter().map(move |form| (form, *class)));
    match spellings.find(|(form, _)| rest.starts_with(**form)) {
        Some((form, class)) => Ok((class, form.len())),
        None => fault(
            first_span,
            format!("`{first}` (U+{:04X}) has no meaning here", first as u32),
            advice_for(first),
        ),
    }
}

fn advice_for(stray: char) -> &'static str {
    match stray {
        '\'' | '‘' | '’' | '`' => "put text in double quotes",
        '.' => "write a range as `1..9`, a decimal as `0.5` and a million as `1_000_000`",
        '!' => "write `not`",
        '&' => "write `and`",
        '~' | '∼' | '～' => "write a range as `1..100`",
        '$' | '\\' => "leave out the LaTeX, as in `n: 1..2*10^5`",
        _ => "remove it, or start a comment with `#`",
    }
}

fn number_len(text: &[u8]) -> usize {
    let digit_at = |at: usize| text.get(at).is_some_and(u8::is_ascii_digit);
    let digits_from = |mut at: usize| {
        while digit_at(at) || (matches!(text.get(at), Some(b'_' | b'\'')) && digit_at(at + 1)) {
            at += 1;
        }
        at
    };
    let mut end = digits_from(0);
    if text.get(end) == Some(&b'.') && digit_at(end + 1) {
        end = digits_from(end + 1);
    }
    let exponent = end + 1 + usize::from(matches!(text.get(end + 1), Some(b'+' | b'-')));
    if matches!(text.get(end), Some(b'e' | b'E')) && digit_at(exponent) { digits_from(exponent) } else { end }
}

/// A curly quote closes only a text that a curly quote opened.
fn text_len(rest: &str, opening: char) -> Option<usize> {
    let mut characters = rest.char_indices().skip(1).peekable();
    while let Some((at, character)) = characters.next() {
        match character {
            '\n' | '\r' => break,
            '\\' => _ = characters.next_if(|&(_, escaped)| matches!(escaped, '"' | '\\')),
            '"' => return Some(at + 1),
            '”' | '“' if opening != '"' => return Some(at + character.len_utf8()),
            _ => {}
        }
    }
    None
}

impl Token<'_> {
    /// What a [`Class::Text`] stands for.
    pub fn unquoted(&self) -> String {
        let mut inside = self.text.chars();
        inside.next();
        inside.next_back();
        let mut inside = inside.peekable();
        std::iter::from_fn(|| match inside.next()? {
            '\\' => Some(inside.next_if(|escaped| matches!(escaped, '"' | '\\')).unwrap_or('\\')),
            character => Some(character),
        })
        .collect()
    }

    pub fn is_reserved(&self) -> bool {
        RESERVED.contains(&self.text)
    }
}
