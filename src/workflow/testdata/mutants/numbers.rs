//! Mutants with another constant or a narrower type.

use super::code::{Code, is_among};
use super::lexer::{Class, Dialect};
use super::mutant::{Mutant, MutantKind, replacing};

/// From here on a constant is a size, a modulus or an infinity, and not a count of steps.
const LARGE: u128 = 1000;
const HUGE: u128 = 1_000_000_000_000;
const WIDE_SHIFT: u128 = 20;

/// The words of a type, the longest first, and a narrower one.
const C_TYPES: [(&[&str], &str); 12] = [
    (&["long", "long", "int"], "int"),
    (&["long", "long"], "int"),
    (&["long", "double"], "double"),
    (&["long", "int"], "int"),
    (&["long"], "int"),
    (&["__int128"], "long long"),
    (&["__int128_t"], "long long"),
    (&["__uint128_t"], "unsigned long long"),
    (&["int64_t"], "int32_t"),
    (&["uint64_t"], "uint32_t"),
    (&["double"], "float"),
    (&["int"], "short"),
];
const RUST_TYPES: [(&str, &str); 7] = [
    ("i128", "i64"),
    ("u128", "u64"),
    ("i64", "i32"),
    ("u64", "u32"),
    ("u64", "i32"),
    ("i32", "i16"),
    ("f64", "f32"),
];

pub fn constants(code: &Code, index: usize) -> Vec<Mutant> {
    let token = code.at(index).replace(['_', '\''], "");
    let is_status = code.at(index.wrapping_sub(2)) == "exit"
        || (code.dialect == Dialect::C && token == "0" && code.before(index) == "return");
    if is_status || code.before(index) == "." || code.line_of(index).contains(".tie(") {
        return Vec::new();
    }
    let with = |kind, text: String| replacing(code, kind, index..index + 1, &text);
    if let Some((digits, Ok(exponent))) =
        token.split_once('e').map(|(digits, end)| (digits, end.parse::<i32>()))
        && !token.starts_with("0x")
    {
        return vec![with(MutantKind::Constant, format!("{digits}e{}", exponent.saturating_mul(2) / 3))];
    }
    let (radix, rest) = token.strip_prefix("0x").map_or((10, token.as_str()), |rest| (16, rest));
    let (digits, suffix) =
        rest.split_at(rest.find(|digit: char| !digit.is_digit(radix)).unwrap_or(rest.len()));
    let is_integer = suffix.is_empty() || suffix.starts_with(['l', 'L', 'u', 'U', 'i']);
    let Some(value) = u128::from_str_radix(digits, radix).ok().filter(|_| is_integer) else {
        return Vec::new();
    };
    let valued = |kind, value: u128| with(kind, format!("{value}{suffix}"));
    let mut found = match value {
        HUGE.. => vec![valued(MutantKind::Constant, value / 1_000_000)],
        LARGE.. => vec![valued(MutantKind::Constant, value / 2)],
        WIDE_SHIFT.. if code.before(index) == "<<" => vec![valued(MutantKind::Constant, value * 3 / 4)],
        9.. if code.before(index) == "**" => vec![valued(MutantKind::Constant, value * 2 / 3)],
        0 => vec![valued(MutantKind::OffByOne, 1)],
        _ => vec![valued(MutantKind::OffByOne, value - 1), valued(MutantKind::OffByOne, value + 1)],
    };
    if suffix.starts_with(['l', 'L']) && value <= 1 {
        found.push(with(MutantKind::NarrowerType, value.to_string()));
    }
    found
}

pub fn narrower_types(code: &Code) -> Vec<Mutant> {
    match code.dialect {
        Dialect::C => narrower_in_c(code),
        Dialect::Java => (0..code.len()).filter_map(|index| narrower_in_java(code, index)).collect(),
        Dialect::Rust => {
            RUST_TYPES.iter().filter_map(|(wide, narrow)| everywhere(code, wide, narrow)).collect()
        }
        Dialect::Python => Vec::new(),
    }
}

fn narrower_in_c(code: &Code) -> Vec<Mutant> {
    let is_alias = |word| is_among(word, "ll LL lint i64") && !code.text.contains(&format!("int {word};"));
    let (mut found, mut index) = (Vec::new(), 0);
    while index < code.len() {
        let word = code.at(index);
        let is_here = |words: &[&str]| words.iter().zip(index..).all(|(word, at)| code.at(at) == *word);
        let (length, narrow) = match C_TYPES.iter().find(|(words, _)| is_here(words)) {
            Some((words, narrow)) => (words.len(), Some((*narrow).to_owned())),
            None if code.is(index, Class::Directive) && word.contains("long long") => {
                (1, Some(word.replace("long long", "signed")))
            }
            None => (1, (is_alias(word) && code.at(index + 1) != ";").then(|| "int".to_owned())),
        };
        // Of all the `int`s, only tables are made short to save memory.
        let is_table = code.at(index + 2) == "[" || (code.before(index) == "<" && code.at(index + 1) == ">");
        if let Some(narrow) =
            narrow.filter(|_| (word != "int" || is_table) && !is_scanned(code, index + length))
        {
            found.push(replacing(code, MutantKind::NarrowerType, index..index + length, &narrow));
        }
        index += length;
    }
    found
}

/// Whether `scanf` writes the name that is declared here, and so needs its type to stay.
fn is_scanned(code: &Code, from: usize) -> bool {
    let name = code.at(from + usize::from(code.at(from) == ">"));
    (0..code.len())
        .any(|at| code.at(at) == name && code.before(at) == "&" && code.line_of(at).contains("scanf"))
}

/// Java refuses to narrow a value silently, so only casts and running totals can change.
fn narrower_in_java(code: &Code, index: usize) -> Option<Mutant> {
    let is_cast = code.before(index) == "(" && code.at(index + 1) == ")";
    let name = code.at(index + 1);
    let is_assigned_again = (index + 2..code.len()).any(|at| code.at(at) == name && code.at(at + 1) == "=");
    let is_total = code.at(index + 2) == "=" && is_among(code.at(index + 3), "0 1") && !is_assigned_again;
    (code.at(index) == "long" && (is_cast || is_total))
        .then(|| replacing(code, MutantKind::NarrowerType, index..index + 1, "int"))
}

/// Rust converts nothing silently, so a type has to change throughout.
fn everywhere(code: &Code, wide: &str, narrow: &str) -> Option<Mutant> {
    let names_it =
        |&at: &usize| code.at(at) == wide || (code.is(at, Class::Number) && code.at(at).ends_with(wide));
    let edit = |at| (code.span(at..at + 1), code.at(at).replace(wide, narrow));
    let edits: Vec<_> = (0..code.len()).filter(names_it).map(edit).collect();
    (!edits.is_empty()).then_some(Mutant { kind: MutantKind::NarrowerType, edits })
}
