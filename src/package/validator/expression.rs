//! Expressions, names and constants as C++.

use std::collections::BTreeSet;

use crate::spec::{
    Alphabet, Arity, Binary, Bounds, Comparison, Expr, Kind, Node, Piece, Reduce, Slot, Spec, Unary,
};

/// The slot's number keeps it apart from keywords and from the runtime's names.
pub fn variable(spec: &Spec, slot: Slot) -> String {
    let letters: String = spec.slot(slot).name.chars().filter(char::is_ascii_alphanumeric).collect();
    format!("{}{letters}_{}", if letters.starts_with(char::is_alphabetic) { "" } else { "v" }, slot.0)
}

pub fn names(spec: &Spec, slots: impl IntoIterator<Item = Slot>) -> String {
    braced(slots.into_iter().map(|slot| format!("&{}", variable(spec, slot))))
}

pub fn braced(items: impl IntoIterator<Item = String>) -> String {
    format!("{{{}}}", items.into_iter().collect::<Vec<_>>().join(", "))
}

pub fn integer(value: i128) -> String {
    if value.unsigned_abs() >> 63 == 0 { value.to_string() } else { format!("big(\"{value}\")") }
}

pub fn c_string(text: &str) -> String {
    let escaped = |byte: u8| match byte {
        b'"' | b'\\' | b'?' => format!("\\{}", byte as char),
        b' '..=b'~' => (byte as char).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.bytes().map(escaped).collect::<String>())
}

pub fn characters(text: impl IntoIterator<Item = char>) -> String {
    format!("Text{}", braced(text.into_iter().map(code_point)))
}

fn code_point(character: char) -> String {
    if character.is_ascii_graphic() && !matches!(character, '\'' | '\\') {
        format!("U'{character}'")
    } else {
        format!("char32_t({:#x})", character as u32)
    }
}

pub fn alphabet(alphabet: &Alphabet) -> String {
    let mut ranges: Vec<[char; 2]> = Vec::new();
    for member in alphabet.iter() {
        match ranges.last_mut() {
            Some([_, last]) if *last as u32 + 1 == member as u32 => *last = member,
            _ => ranges.push([member; 2]),
        }
    }
    format!("Alphabet{}", braced(ranges.into_iter().map(|range| braced(range.map(code_point)))))
}

pub fn pattern(piece: &Piece) -> String {
    match piece {
        Piece::Class(class) => format!("run_of({}, 1, 1)", alphabet(class)),
        Piece::Sequence(pieces) => format!("sequence({})", braced(pieces.iter().map(pattern))),
        Piece::Either(pieces) => format!("choice({})", braced(pieces.iter().map(pattern))),
        Piece::Repeat { piece, least, most } => match &**piece {
            Piece::Class(class) => format!("run_of({}, {least}, {most})", alphabet(class)),
            // A piece that can be empty makes up the least count by itself.
            piece => format!(
                "repetition({}, {}, {most})",
                pattern(piece),
                if piece.lengths().0 == 0 { 0 } else { *least }
            ),
        },
    }
}

pub fn range(spec: &Spec, bounds: &Bounds) -> String {
    format!("range({}, {})", value(spec, &bounds.low), value(spec, &bounds.high))
}

/// Each side of an outermost `and` is judged by itself, so their lists may differ in length.
pub fn condition(spec: &Spec, condition: &Expr) -> String {
    let parts = condition.conjuncts().into_iter().map(|part| format!("all({})", value(spec, part)));
    parts.collect::<Vec<_>>().join(" && ")
}

pub fn value(spec: &Spec, expr: &Expr) -> String {
    let of = |inner: &Expr| value(spec, inner);
    match &expr.node {
        Node::Constant(number) => integer(*number),
        Node::Text(text) => format!("constant({})", characters(text.iter().copied())),
        Node::Name { slot, depth } => match expr.arity {
            Arity::One => format!("{}.last()", variable(spec, *slot)),
            Arity::Optional => format!("{}.optional({depth})", variable(spec, *slot)),
            Arity::List => format!("{}.list({depth})", variable(spec, *slot)),
        },
        Node::List(slot) => format!("{}.all()", variable(spec, *slot)),
        Node::Member(parts, list) => format!("{}.has({})", searchable(spec, list), item(spec, parts)),
        Node::Element(list, subscript) if is_var_list(list) => {
            format!("{}.element({})", searchable(spec, list), of(subscript))
        }
        Node::Reduce(function, list) if is_var_list(list) && !matches!(function, Reduce::Occurrences(_)) => {
            let list = searchable(spec, list);
            match function {
                Reduce::Min | Reduce::Max => format!("{list}.extreme({})", *function == Reduce::Max),
                Reduce::Sum => format!("Int({list}.total)"),
                Reduce::Different => format!("Int({list}.times.size())"),
                Reduce::Distinct => format!("Int({list}.times.size() == {list}.items.size())"),
                _ => format!("Int({list}.items.size())"),
            }
        }
        Node::Reduce(function, list) if has_var_list(list) => reduction(*function, list.kind, &of(list)),
        Node::Unary(operator, operand) => format!("each({}, {})", unary(*operator), of(operand)),
        Node::Binary(operator @ (Binary::And | Binary::Or), left, right) => {
            format!("{}({}, [&]() -> Value {{ return {}; }})", binary(*operator), of(left), of(right))
        }
        Node::Binary(operator, left, right) if left.kind == Kind::Text => {
            format!("each({}, each(collate, {}, {}), 0)", binary(*operator), of(left), of(right))
        }
        Node::Binary(operator, left, right) => {
            format!("each({}, {}, {})", binary(*operator), of(left), of(right))
        }
        Node::Reduce(function, list) => {
            format!(
                "remembered({}, [&] {{ return {}; }})",
                names(spec, names_in(list)),
                reduction(*function, list.kind, &of(list))
            )
        }
        Node::Element(list, subscript) => format!("element({}, {})", of(list), of(subscript)),
        Node::Character(text, subscript) => format!("character({}, {})", of(text), of(subscript)),
    }
}

fn names_in(expr: &Expr) -> BTreeSet<Slot> {
    expr.parts().into_iter().filter_map(Expr::name).collect()
}

fn is_var_list(expr: &Expr) -> bool {
    matches!(expr.node, Node::List(_))
}

fn has_var_list(expr: &Expr) -> bool {
    expr.parts().into_iter().any(is_var_list)
}

/// The key of an item, or of each if its parts are lists.
pub fn item(spec: &Spec, parts: &[Expr]) -> String {
    let are_texts = braced(parts.iter().map(|part| (part.kind == Kind::Text).to_string()));
    format!("item({are_texts}, {})", braced(parts.iter().map(|part| format!("Value({})", value(spec, part)))))
}

/// A `List`.
pub fn searchable(spec: &Spec, list: &Expr) -> String {
    match list.node {
        Node::List(slot) => variable(spec, slot),
        _ => format!(
            "searchable({}, {}, [&] {{ return {}; }})",
            names(spec, names_in(list)),
            has_var_list(list),
            item(spec, std::slice::from_ref(list))
        ),
    }
}

fn unary(operator: Unary) -> &'static str {
    match operator {
        Unary::Negate => "negate",
        Unary::Not => "negation",
        Unary::Abs => "absolute",
        Unary::Length => "length",
    }
}

fn binary(operator: Binary) -> &'static str {
    match operator {
        Binary::Add => "add",
        Binary::Subtract => "subtract",
        Binary::Multiply => "multiply",
        Binary::Divide => "divide",
        Binary::Remainder => "modulo",
        Binary::Power => "power",
        Binary::Min => "lesser",
        Binary::Max => "greater",
        Binary::Gcd => "common_divisor",
        Binary::And => "both",
        Binary::Or => "either",
        Binary::Compare(Comparison::Equal) => "equal",
        Binary::Compare(Comparison::NotEqual) => "unequal",
        Binary::Compare(Comparison::Less) => "below",
        Binary::Compare(Comparison::AtMost) => "at_most",
        Binary::Compare(Comparison::Greater) => "above",
        Binary::Compare(Comparison::AtLeast) => "at_least",
    }
}

fn reduction(function: Reduce, kind: Kind, list: &str) -> String {
    match function {
        Reduce::Min => format!("least({list})"),
        Reduce::Max => format!("greatest({list})"),
        Reduce::Sum | Reduce::Count => format!("sum({list})"),
        Reduce::Any => format!("any({list})"),
        Reduce::All => format!("all({list})"),
        Reduce::Len => format!("size_of({list})"),
        Reduce::Different => format!("different({}, {list})", kind == Kind::Text),
        Reduce::Distinct => format!("is_ordered(Distinct, {}, {list})", kind == Kind::Text),
        Reduce::Occurrences(wanted) => format!("occurrences({list}, {})", code_point(wanted)),
    }
}
