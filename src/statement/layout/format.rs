//! Reads format blocks, which show the input with names in place of its values.

use super::{Clause, Item, indices};
use crate::statement::formula::{Formula, Name};
use crate::statement::lexer::{self, Class};
use crate::statement::parser::Parser;

/// Lines of one round, at most.
const LONGEST_ROUND: usize = 4;

#[derive(Clone)]
pub struct FormatLine {
    /// Empty for a line of dots.
    pub items: Vec<Item>,
    /// The first subscript of its first name.
    row: Option<Formula>,
}

/// `None` if the line is prose.
pub fn format_line(line: &str) -> Option<FormatLine> {
    let is_marked = line.starts_with('\t') || line.contains('$');
    let atoms = lexer::atoms(
        line,
        !line.starts_with('\t')
            && line.split_whitespace().any(|word| {
                word.len() > 3
                    && word.chars().all(char::is_alphabetic)
                    && !word.contains("case")
                    && !word.contains("uery")
            }),
    );
    let (mut parser, mut cells) = (Parser::new(&atoms), Vec::new());
    if let (Some(Class::Mark(sign @ ('+' | '-' | '?' | '!'))), true) =
        (atoms.first().map(|atom| &atom.class), line.starts_with('\t'))
    {
        cells.push((Formula::Text(sign.to_string()), false));
        parser.at += 1;
    }
    while let Some(atom) = parser.peek() {
        let cell = parser.primary().or_else(|| {
            matches!(atom.class, Class::Mark(':' | '.' | '*' | '：'))
                .then(|| parser.at += 1)
                .map(|()| Formula::Dots)
        })?;
        let is_glued = !atom.follows_space;
        match cell {
            Formula::Text(code) if code.contains(' ') && atoms.len() == 1 => {
                return format_line(&format!("\t{code}"));
            }
            cell => cells.push((cell, is_glued)),
        }
    }
    cells.dedup_by(|next, last| next.0 == Formula::Dots && last.0 == Formula::Dots);
    (!cells.is_empty() && (is_marked || line.len() < 80)).then_some(())?;
    let (mut items, mut row, mut rest) = (Vec::new(), None, &cells[..]);
    while let [(first, _), ..] = rest {
        let same = |cell: &&(Formula, bool)| {
            cell.0 == Formula::Dots
                || cell.0.name().zip(first.name()).is_some_and(|(name, first)| name.base == first.base)
        };
        let run = &rest[..rest.iter().take_while(same).count().max(1)];
        let (has_dots, is_joined) = (
            run.iter().any(|cell| cell.0 == Formula::Dots),
            run.len() > 1 && run[1..].iter().any(|cell| cell.1 && cell.0 != Formula::Dots),
        );
        let mut taken = 1;
        match (first, run[run.len() - 1].0.name()) {
            (Formula::Name(name), Some(last)) if has_dots || is_joined => {
                row = row.or(Some(indices(name, name))
                    .filter(|indices| indices.len() > 1)
                    .map(|indices| indices[0].clone()));
                let length = Formula::Integer(run.len() as i128);
                let item = Item::sequence(name, last);
                items.push(Item {
                    is_joined,
                    length: if has_dots { item.length.clone() } else { Some(length) },
                    ..item
                });
                taken = run.len();
            }
            (Formula::Name(name), _) => {
                row = row.or(name.subscripts.first().cloned());
                items.push(Item::named(name));
            }
            (Formula::Integer(value), _) => {
                items.push(Item { literal: Some(value.to_string()), ..Item::default() })
            }
            (Formula::Text(text), _) => items.push(Item { literal: Some(text.clone()), ..Item::default() }),
            (Formula::Dots, _) => {}
            _ => return None,
        }
        rest = &rest[taken..];
    }
    Some(FormatLine { items, row })
}

impl FormatLine {
    fn is_like(&self, other: &Self) -> bool {
        let bases = |line: &Self| {
            line.items.iter().map(|item| item.name.as_ref().map(|name| name.base.clone())).collect::<Vec<_>>()
        };
        !self.items.is_empty() && bases(self) == bases(other) && self.row.is_some() && other.row.is_some()
    }

    /// `case_i` and `query_i` stand for lines that another block shows.
    fn placeholder(&self) -> Option<String> {
        let [Item { name: Some(name), length: None, .. }] = &self.items[..] else { return None };
        Some(name.base.to_lowercase()).filter(|base| base.len() >= 4)
    }
}

/// The first block is the whole input. `others` are the later ones, and the forms of queries.
pub fn from_formats(
    whole: &[FormatLine],
    others: &[Vec<FormatLine>],
    query_forms: &[Vec<Item>],
) -> Vec<Clause> {
    if let ([FormatLine { items, .. }], [body, others @ ..]) = (whole, others)
        && let [Item { name: Some(tests), length: None, .. }] = &items[..]
    {
        let mut inner = from_formats(body, others, query_forms);
        inner.iter_mut().take(1).for_each(|first| first.opens_cases = Some(Formula::Name(tests.clone())));
        return [from_formats(whole, &[], &[]), inner].concat();
    }
    let alone = |item: &Item| Item { is_indexed: item.length.is_some(), ..item.clone() };
    let single = |line: &FormatLine| Clause {
        lines: vec![line.items.iter().map(alone).collect()],
        is_certain: true,
        ..Clause::default()
    };
    let (mut clauses, mut done) = (Vec::new(), 0);
    while let Some(dots) = whole[done..].iter().position(|line| line.items.is_empty()).map(|at| at + done) {
        let are_like = |one: usize, other: usize, len: usize| {
            (0..len).all(|nth| {
                whole
                    .get(one + nth)
                    .zip(whole.get(other + nth))
                    .is_some_and(|(one, other)| one.is_like(other))
            })
        };
        let Some(len) = (1..=LONGEST_ROUND.min(dots - done)).find(|&len| are_like(dots - len, dots + 1, len))
        else {
            clauses.extend(whole[done..dots].iter().map(single));
            done = dots + 1;
            continue;
        };
        let (mut start, mut last) = (dots - len, dots + 1);
        while start >= done + len && are_like(start - len, start, len) {
            start -= len;
        }
        while are_like(last, last + len, len) {
            last += len;
        }
        clauses.extend(whole[done..start].iter().map(single));
        let rows = rows(&whole[start], &whole[last..last + len]);
        match (whole[last].placeholder(), others) {
            (Some(base), [body, others @ ..]) if base.contains("case") || base.contains("test") => {
                let mut inner = from_formats(body, others, query_forms);
                inner.iter_mut().take(1).for_each(|first| first.opens_cases = rows.rows.first().cloned());
                clauses.extend(inner);
            }
            (Some(_), [only])
                if only.len() == 1 && only[0].items.first().is_some_and(|first| first.literal.is_none()) =>
            {
                clauses.push(Clause { lines: vec![only[0].items.clone()], ..rows });
            }
            (Some(_), _) => clauses.push(Clause {
                lines: Vec::new(),
                alternatives: query_forms.to_vec(),
                is_certain: false,
                ..rows
            }),
            (None, _) => clauses.push(rows),
        }
        done = last + len;
    }
    clauses.extend(whole[done..].iter().map(single));
    clauses
}

fn rows(first: &FormatLine, last: &[FormatLine]) -> Clause {
    let (from, to) =
        (first.row.clone().unwrap_or(Formula::Integer(1)), last[0].row.clone().unwrap_or(Formula::Dots));
    let index = || Formula::Name(Name::plain("i"));
    let lengths = [first, &last[0]].map(|line| line.items.last().and_then(|item| item.length.clone()));
    let other_lengths = match lengths {
        [Some(top), Some(bottom)] if top != bottom => {
            vec![
                top.clone().plus(1).with(crate::spec::Binary::Subtract, index()),
                top.clone().with(crate::spec::Binary::Subtract, index()),
                index(),
                index().plus(-1),
                top,
            ]
        }
        _ => Vec::new(),
    };
    let indexed = |line: &FormatLine| {
        line.items
            .iter()
            .map(|item| Item {
                is_indexed: true,
                first: item.first.clone().filter(|first| first.integer().is_some()),
                ..item.clone()
            })
            .collect()
    };
    Clause {
        rows: vec![to.counted_from(&from)],
        first_row: Some(from).filter(|from| from.integer() != Some(1)),
        lines: last.iter().map(indexed).collect(),
        other_lengths,
        is_certain: true,
        ..Clause::default()
    }
}
