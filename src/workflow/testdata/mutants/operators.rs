//! The changes that make mutants, each a slip that contestants make.

use std::ops::Range;

use super::code::{Code, is_among};
use super::lexer::{Class, Dialect};
use super::mutant::{Mutant, MutantKind, replacing};
use super::numbers::{constants, narrower_types};
use super::statements::Statements;

/// Any case at all notices that such a statement is gone, or none does.
const PLUMBING: &str = "scanf printf puts putchar getchar fgets cin cout cerr ios ios_base freopen fflush print \
    println flush close input read_line read_to_string stdin stdout System main assert reserve setrecursionlimit";

pub fn mutants(code: &Code, statements: &Statements) -> Vec<Mutant> {
    let mut found = narrower_types(code);
    for index in (0..code.len()).filter(|&index| !code.is_in_type_arguments(index)) {
        let here = |(kind, text): (MutantKind, &str)| replacing(code, kind, index..index + 1, text);
        if code.is(index, Class::Number) {
            found.extend(constants(code, index));
        } else if code.is(index, Class::Word) {
            found.extend(other_word(code, index).map(|word| here((MutantKind::Operator, word))));
            found.extend(never_taken(code, index).into_iter().chain(shorter_range(code, index)));
        } else if code.is_binary(index) {
            found.extend(other_operators(code, index).iter().copied().map(here));
            found.extend(without_remainder(code, index));
        }
    }
    found.extend(statements.simple.iter().filter_map(|statement| omitted(code, statement.clone())));
    found
}

fn other_operators(code: &Code, index: usize) -> &'static [(MutantKind, &'static str)] {
    use MutantKind::{Comparison, OffByOne, Operator};
    let line = code.line_of(index);
    let is_about_text = code.is(index - 1, Class::Quoted) || code.is(index + 1, Class::Quoted);
    let is_about_order = !is_among(code.at(index + 1), "null NULL nullptr None true false True False")
        && !line.contains("end()");
    let is_stream =
        code.dialect == Dialect::C && ["cin", "cout", "cerr"].iter().any(|name| line.contains(name));
    match code.at(index) {
        "<" if line.trim_start().starts_with("for") => &[(Comparison, "<="), (OffByOne, "+ 1 <")],
        "<" => &[(Comparison, "<=")],
        "<=" => &[(Comparison, "<")],
        ">" => &[(Comparison, ">=")],
        ">=" => &[(Comparison, ">")],
        "==" if is_about_order && !is_about_text => &[(Comparison, "<="), (Comparison, ">=")],
        "==" => &[(Comparison, "!=")],
        "!=" if is_about_order && !is_about_text => &[(Comparison, "<"), (Comparison, ">")],
        "!=" => &[(Comparison, "==")],
        "..=" => &[(OffByOne, "..")],
        ".." if !is_among(code.at(index + 1), ") ] { }") => &[(OffByOne, "..=")],
        "&&" => &[(Operator, "||")],
        "||" => &[(Operator, "&&")],
        _ if is_about_text => &[],
        "+" => &[(Operator, "-")],
        "-" | "*" => &[(Operator, "+")],
        "//" => &[(Operator, "/")],
        "/" => &[(Operator, "*")],
        "+=" => &[(Operator, "=")],
        "-=" | "*=" | "^=" => &[(Operator, "+=")],
        "|=" | "&=" => &[(Operator, "^=")],
        "^" => &[(Operator, "|"), (Operator, "+")],
        "&" => &[(Operator, "|")],
        "|" if code.dialect != Dialect::Rust => &[(Operator, "^")],
        "<<" if !is_stream => &[(Operator, ">>")],
        ">>" if !is_stream => &[(Operator, "<<")],
        _ => &[],
    }
}

fn other_word(code: &Code, index: usize) -> Option<&'static str> {
    let is_call = code.at(index + 1) == "(";
    let is_endless_loop = code.before(index) == "while" || code.at(index.wrapping_sub(2)) == "while";
    let pairs = [
        ("min", "max", is_call),
        ("lower_bound", "upper_bound", is_call),
        ("bisect_left", "bisect_right", is_call),
        ("true", "false", !is_endless_loop && !code.line_of(index).contains("sync_with_stdio")),
        ("True", "False", !is_endless_loop),
        ("and", "or", code.dialect != Dialect::Rust),
        ("break", "continue", code.at(index + 1) == ";" || code.starts_line(index + 1)),
    ];
    pairs.into_iter().filter(|(.., applies)| *applies).find_map(|(one, other, _)| match code.at(index) {
        word if word == one => Some(other),
        word => (word == other).then_some(one),
    })
}

/// A special case that is forgotten.
fn never_taken(code: &Code, index: usize) -> Option<Mutant> {
    let (condition, never) = match (code.at(index), code.dialect) {
        ("if", Dialect::C) if code.at(index + 1) == "(" => (index + 2..code.partner(index + 1)?, "0"),
        ("if", Dialect::Java) => (index + 2..code.partner(index + 1)?, "false"),
        ("if", Dialect::Rust) if code.at(index + 1) != "let" => {
            (index + 1..code.find(index, "{ =>")?, "false")
        }
        ("if" | "elif", Dialect::Python) if code.starts_line(index) => {
            (index + 1..code.find(index, ":")?, "False")
        }
        _ => return None,
    };
    let is_plain = !condition.is_empty() && !condition.clone().any(|at| is_among(code.at(at), PLUMBING));
    is_plain.then(|| replacing(code, MutantKind::Omission, condition, never))
}

fn shorter_range(code: &Code, index: usize) -> Option<Mutant> {
    let is_range = code.dialect == Dialect::Python && code.at(index) == "range" && code.at(index + 1) == "(";
    let close = code.partner(index + 1).filter(|_| is_range)?;
    let has_step = code.find(index + 2, ",").and_then(|comma| code.find(comma + 1, ",")).is_some();
    (!has_step).then(|| replacing(code, MutantKind::OffByOne, close..close + 1, " - 1)"))
}

fn without_remainder(code: &Code, index: usize) -> Option<Mutant> {
    let is_single = code.is(index + 1, Class::Word) || code.is(index + 1, Class::Number);
    let applies = code.at(index) == "%" && is_single && !code.is(index - 1, Class::Quoted);
    (applies && !is_among(code.at(index + 2), "( [ . :: -> **"))
        .then(|| replacing(code, MutantKind::Omission, index..index + 2, ""))
}

fn omitted(code: &Code, statement: Range<usize>) -> Option<Mutant> {
    let is_plumbing = statement.clone().any(|at| is_among(code.at(at), PLUMBING));
    // It may be what first gives the name a value, and these languages insist on that.
    let may_define = code.dialect != Dialect::C && is_among(code.at(statement.start + 1), "= , :");
    let nothing = if code.dialect == Dialect::Python { "pass" } else { ";" };
    (!is_plumbing && !may_define).then(|| replacing(code, MutantKind::Omission, statement, nothing))
}
