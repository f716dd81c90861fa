//! Takes an input of many independent tests apart.

use super::{Input, read, text_of, validate};
use crate::spec::{CountKind, Cursor, Field, Repeat, Shape, Spec, Statement, Tokens};

/// A description whose one outer `repeat` holds tests.
pub struct Multitest {
    spec: Spec,
    /// The place of that `repeat` among the statements.
    at: usize,
    /// Nothing says so but the name `t`.
    pub is_assumed: bool,
}

/// The text of one such input, in parts.
pub struct Tests {
    /// What comes before the tests, after their number if that is stated.
    head: Vec<u8>,
    is_counted: bool,
    pub rounds: Vec<Vec<u8>>,
    tail: Vec<u8>,
}

impl Multitest {
    pub fn of(spec: &Spec) -> Option<Self> {
        let body = spec.body();
        let at = body.iter().position(|statement| matches!(statement, Statement::Repeat(_)))?;
        let Statement::Repeat(repeat) = &body[at] else { return None };
        let first = match body.first() {
            Some(Statement::Line(line)) => line.fields.first(),
            _ => None,
        };
        let first = first
            .and_then(|field| if let Field::Values(values) = field { values.targets.first() } else { None });
        let count = first.map(|target| target.slot).filter(|&slot| repeat.count.high().name() == Some(slot));
        let is_declared = matches!(repeat.shape, Some(Shape::Cases));
        let holds_the_rest = repeat.shape.is_none()
            && !crate::spec::has_line(&body[1.min(at)..at])
            && !crate::spec::has_line(&body[at + 1..]);
        let is_named_so = count.is_some_and(|slot| spec.slot(slot).name.eq_ignore_ascii_case("t"));
        let can_split = count.is_some() || matches!(repeat.count.kind, CountKind::Unstated(_));
        (can_split && (is_declared || (holds_the_rest && is_named_so))).then(|| Self {
            spec: spec.clone(),
            at,
            is_assumed: !is_declared,
        })
    }

    /// `None` unless the input is valid and has from two to `most` tests.
    pub fn split(&self, text: &[u8], most: usize) -> Option<Tests> {
        let (body, repeat) = (self.spec.body(), self.repeat()?);
        let is_counted = !matches!(repeat.count.kind, CountKind::Unstated(_));
        let stated = || str::from_utf8(text.split(u8::is_ascii_whitespace).next()?).ok()?.parse().ok();
        if is_counted && !stated().is_some_and(|count| (2..=most).contains(&count)) {
            return None;
        }
        let input: Input = read(&self.spec, text).ok()?;
        let (columns, text) = (input.columns(), text_of(&self.spec, &input));
        let (mut cursor, mut lines) = (Cursor::new(columns), text.split_inclusive(|&byte| byte == b'\n'));
        let count =
            Some(cursor.count(columns, repeat.count.slot)).filter(|count| (2..=most).contains(count))?;
        let mut text_for = |statements| {
            let mut part = Vec::new();
            cursor.walk(columns, statements, &mut |tokens| {
                if let Tokens::LineEnd = tokens {
                    part.extend_from_slice(lines.next().unwrap_or_default());
                }
            });
            part
        };
        let mut head = text_for(&body[..self.at]);
        head.drain(..head.iter().take_while(|byte| is_counted && byte.is_ascii_digit()).count());
        let rounds = (0..count).map(|_| text_for(&repeat.body)).collect();
        Some(Tests { head, is_counted, rounds, tail: text_for(&body[self.at + 1..]) })
    }

    /// The input of these tests, by their numbers from 0, if that is a valid one.
    pub fn joined(&self, tests: &Tests, chosen: &[usize]) -> Option<Vec<u8>> {
        let mut text = if tests.is_counted { chosen.len().to_string().into_bytes() } else { Vec::new() };
        let rounds = chosen.iter().map(|&nth| &tests.rounds[nth]);
        [&tests.head].into_iter().chain(rounds).chain([&tests.tail]).for_each(|part| text.extend(part));
        validate(&self.spec, &text).is_ok().then_some(text)
    }

    fn repeat(&self) -> Option<&Repeat> {
        if let Statement::Repeat(repeat) = &self.spec.body()[self.at] { Some(repeat) } else { None }
    }
}
