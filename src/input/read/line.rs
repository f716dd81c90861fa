//! Reads the fields of one line.

use super::Reader;
use super::fault::{Fault, Outcome, Place, Problem, Wrong};
use super::numeral::{self, Misspelling};
use super::scanner::{Token, WIDE_BLANKS};
use crate::input::order::first_clash;
use crate::spec::{
    Column, CountKind, Domain, Field, Filter, Kind, Line, Order, Target, TooAmbiguous, Values, is_prime,
};

/// The ends of a domain's numbers, or of its lengths.
type Ends = (i128, i128);

impl<'s> Reader<'s, '_> {
    pub(super) fn line(&mut self, line: &'s Line) -> Outcome<'s> {
        if self.scanner.at_blank_line() && !self.can_be_empty(line) {
            match &line.fields[0] {
                Field::Values(values) if values.domain.has_spaces() => self.scanner.skip_empty_lines(),
                _ => self.scanner.skip_blank_lines(),
            }
        }
        self.fields(line)?;
        if self.scanner.is_lenient() && !self.scanner.in_line {
            // An empty line that is due may be missing.
            self.scanner.end_line();
            return Ok(());
        }
        self.end_line()
    }

    pub(super) fn end_line(&mut self) -> Outcome<'s> {
        if self.scanner.end_line() { Ok(()) } else { self.fail(Problem::ExtraToken) }
    }

    pub(super) fn can_be_empty(&self, line: &Line) -> bool {
        let is_optional = |values: &Values| {
            let no_elements = |target: &Target| {
                target
                    .array
                    .as_ref()
                    .is_some_and(|count| self.env.extent(count).is_ok_and(|extent| extent.least == 0))
            };
            values.targets.iter().all(no_elements)
                || self.ends(values).is_ok_and(|ends| allows_empty(values, ends))
        };
        line.fields.iter().all(|field| matches!(field, Field::Values(values) if is_optional(values)))
    }

    pub(super) fn fields(&mut self, line: &'s Line) -> Outcome<'s> {
        self.line_start = self.scanner.at;
        for (nth, field) in line.fields.iter().enumerate() {
            match field {
                Field::Values(values) => self.values(values, &line.fields[nth + 1..])?,
                Field::Literal(literal) => match self.scanner.token() {
                    Some(token) if token.bytes == literal.as_bytes() => {}
                    Some(token) => return Err(Fault::new(token.at, Problem::NotLiteral(literal))),
                    None => return self.fail(Problem::MissingLiteral(literal)),
                },
            }
        }
        Ok(())
    }

    #[inline]
    fn values(&mut self, values: &'s Values, later: &[Field]) -> Outcome<'s> {
        let start = self.scanner;
        for target in &values.targets {
            match &target.array {
                None => self.value(Place { values, target, element: None }, self.ends(values)?, later)?,
                Some(_) => self.array(values, target)?,
            }
        }
        let Some(order) = values.order else { return Ok(()) };
        let Some((earlier, later)) = self.clash(values, order) else { return Ok(()) };
        let offset = |nth| {
            let mut scanner = start;
            std::iter::from_fn(|| scanner.token()).take(nth + 1).last().map_or(start.at, |token| token.at)
        };
        Err(Fault::new(offset(later), Problem::FieldOrder { values, order, earlier: offset(earlier) }))
    }

    fn array(&mut self, values: &'s Values, target: &'s Target) -> Outcome<'s> {
        let Some(count) = &target.array else { return Ok(()) };
        let extent = self.env.extent(count).map_err(|error| self.undefined(error))?;
        let is_indexed = matches!(count.kind, CountKind::Indexed { .. });
        let (mut len, mut ends) = (0, (0, 0));
        while len < extent.least || (len < extent.most && { self.scanner }.token().is_some()) {
            if len == 0 || is_indexed {
                self.env.begin_element(&extent, len);
                ends = self.ends(values)?;
            }
            self.value(Place { values, target, element: Some(len) }, ends, &[])?;
            len += 1;
        }
        if matches!(count.kind, CountKind::Unstated(_))
            && (len > 0 || !self.scanner.is_lenient())
            && let Some(extra) = { self.scanner }.token()
        {
            return Err(Fault::new(extra.at, Problem::TooManyElements { target, most: extent.most }));
        }
        self.env.push_count(count.slot, len);
        Ok(())
    }

    /// The positions, within the field just read, of two values that break its order.
    fn clash(&mut self, values: &Values, order: Order) -> Option<(usize, usize)> {
        let parts = values.targets.iter().map(|target| {
            let length = |slot| self.env.column(slot).numbers().last().map_or(0, |&length| length as usize);
            let column = self.env.column(target.slot);
            (column, column.len() - target.array.as_ref().map_or(1, |count| length(count.slot))..column.len())
        });
        let clash = if let Column::Texts(_) = self.env.column(values.targets[0].slot) {
            let texts = parts.flat_map(|(column, part)| part.map(|at| column.texts().get(at)));
            first_clash(order, &texts.collect::<Vec<_>>())
        } else {
            self.scratch.clear();
            parts.for_each(|(column, part)| self.scratch.extend_from_slice(&column.numbers()[part]));
            first_clash(order, &self.scratch)
        };
        clash.map(|clash| (clash.earlier, clash.later))
    }

    #[inline]
    fn ends(&self, values: &Values) -> Outcome<'s, Ends> {
        match &values.domain {
            Domain::Range { bounds, .. } | Domain::String { length: bounds, .. } => {
                self.env.bounds(bounds).map_err(|error| self.undefined(error))
            }
            Domain::Pattern(pattern) => Ok((pattern.lengths.0 as i128, pattern.lengths.1 as i128)),
            Domain::Numbers(_) | Domain::Texts(_) => Ok((1, 1)),
        }
    }

    #[inline]
    fn value(&mut self, place: Place<'s>, ends: Ends, later: &[Field]) -> Outcome<'s> {
        let Kind::Number { decimals } = self.env.spec().slot(place.target.slot).kind else {
            return self.text(place, ends, later);
        };
        let Some(token) = self.scanner.token() else { return self.fail(Problem::Missing(place)) };
        let (number, digits) = check_number(&place.values.domain, ends, decimals, token.bytes)
            .map_err(|wrong| Fault::new(token.at, Problem::Value { place, wrong }))?;
        if decimals > 0 {
            self.note_spelling(place.target.slot, digits);
        }
        self.env.push_number(place.target.slot, number);
        Ok(())
    }

    fn text(&mut self, place: Place<'s>, ends: Ends, later: &[Field]) -> Outcome<'s> {
        let (slot, domain) = (place.target.slot, &place.values.domain);
        let (before, known) = (self.scanner, self.env.column(slot).len());
        let may_be_empty = allows_empty(place.values, ends);
        let token = match domain.has_spaces() {
            _ if may_be_empty && (ends.1 == 0 || self.is_needed_later(later)) => None,
            true => self.scanner.rest_of_line(),
            false => self.scanner.token(),
        };
        let fault = match token {
            None => Fault::new(before.at, Problem::Missing(place)),
            Some(token) => match self.push_text(place, ends, token) {
                Ok(()) => return Ok(()),
                Err(wrong) => Fault::new(token.at + wrong.offset(), Problem::Value { place, wrong }),
            },
        };
        if !may_be_empty || (token.is_some() && later.is_empty()) {
            return Err(fault);
        }
        self.scanner = before;
        self.env.column_mut(slot).truncate(known);
        self.env.push_text(slot, []);
        self.count_empty_item()
    }

    /// Whether the fields after a string that may be empty need every token that is left.
    fn is_needed_later(&self, later: &[Field]) -> bool {
        let tokens = |field: &Field| match field {
            Field::Literal(_) => 1,
            Field::Values(Values { domain: Domain::String { .. } | Domain::Pattern(_), .. }) => 0,
            Field::Values(values) => values.targets.iter().filter(|target| target.array.is_none()).count(),
        };
        let mut ahead = self.scanner;
        let needed: usize = later.iter().map(tokens).sum();
        needed > 0 && std::iter::from_fn(|| ahead.token()).nth(needed).is_none()
    }

    fn push_text(&mut self, place: Place<'s>, ends: Ends, token: Token) -> Result<(), Wrong> {
        let (slot, domain) = (place.target.slot, &place.values.domain);
        let text = std::str::from_utf8(token.bytes)
            .map_err(|error| Wrong::Encoding { offset: error.valid_up_to() })?;
        if self.scanner.is_lenient() && domain.has_spaces() {
            self.env.push_text(slot, without_padding(text, ends.1).chars());
        } else {
            self.env.push_text(slot, text.chars());
        }
        let texts = self.env.column(slot).texts();
        check_text(domain, ends, texts.get(texts.len() - 1))
    }
}

/// An empty string is no token.
fn allows_empty(values: &Values, (least, most): Ends) -> bool {
    matches!(values.domain, Domain::String { .. } | Domain::Pattern(_)) && least <= 0 && most >= 0
}

/// Spaces are data in such a string, so it loses only those that make it too long.
fn without_padding(text: &str, longest: i128) -> String {
    let plain = text.replace(|character| character == '\t' || WIDE_BLANKS.contains(&character), " ");
    let excess = usize::try_from(plain.chars().count() as i128 - longest).unwrap_or(0);
    let trailing = excess.min(plain.len() - plain.trim_end_matches(' ').len());
    let plain = &plain[..plain.len() - trailing];
    let leading = (excess - trailing).min(plain.len() - plain.trim_start_matches(' ').len());
    plain[leading..].into()
}

#[inline]
fn check_number(
    domain: &Domain,
    (low, high): Ends,
    decimals: u32,
    token: &[u8],
) -> Result<(i128, u8), Wrong> {
    let (number, digits) =
        numeral::parse(token, decimals).map_err(|misspelling| match (misspelling, domain) {
            (Misspelling::Huge, Domain::Range { .. }) => {
                Wrong::Outside { low, high, below: token[0] == b'-' }
            }
            (Misspelling::Huge, _) => Wrong::NotAChoice,
            _ => Wrong::Spelling(misspelling),
        })?;
    match domain {
        Domain::Range { .. } if number < low || number > high => {
            Err(Wrong::Outside { low, high, below: number < low })
        }
        Domain::Range { filter: Filter::Prime, .. } if !is_prime(number) => Err(Wrong::NotPrime),
        &Domain::Range { filter: Filter::Step(step), .. }
            if number.abs_diff(low) % step.unsigned_abs() != 0 =>
        {
            Err(Wrong::OffStep { low, step })
        }
        Domain::Numbers(options) if options.binary_search(&number).is_err() => Err(Wrong::NotAChoice),
        _ => Ok((number, digits)),
    }
}

fn check_text(domain: &Domain, (low, high): Ends, text: &[char]) -> Result<(), Wrong> {
    match domain {
        Domain::String { alphabet, .. } => {
            match text.iter().position(|&character| !alphabet.contains(character)) {
                Some(nth) => {
                    let offset = text[..nth].iter().map(|character| character.len_utf8()).sum();
                    Err(Wrong::Character { character: text[nth], offset })
                }
                None if (low..=high).contains(&(text.len() as i128)) => Ok(()),
                None => Err(Wrong::Length { found: text.len(), low, high }),
            }
        }
        Domain::Pattern(pattern) => match pattern.matches(text) {
            Ok(true) => Ok(()),
            Ok(false) => Err(Wrong::NoMatch),
            Err(TooAmbiguous) => Err(Wrong::TooAmbiguous),
        },
        Domain::Texts(options) if options.binary_search_by(|option| option[..].cmp(text)).is_ok() => Ok(()),
        _ => Err(Wrong::NotAChoice),
    }
}
