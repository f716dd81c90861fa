//! Reads the fields of one line.

use super::Reader;
use super::fault::{Fault, Outcome, Place, Problem, Wrong};
use super::numeral::{self, Misspelling};
use super::scanner::{Token, WIDE_BLANKS};
use crate::spec::walk::Supplier;
use crate::spec::{
    CountKind, Domain, Field, FieldFlaw, Interval, Kind, Line, Members, Target, TextFlaw, Values,
};

impl<'s> Reader<'s, '_> {
    pub(super) fn read_line(&mut self, line: &'s Line) -> Outcome<'s> {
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
                || self.members(values).is_ok_and(|lengths| allows_empty(values, &lengths))
        };
        line.fields.iter().all(|field| matches!(field, Field::Values(values) if is_optional(values)))
    }

    fn fields(&mut self, line: &'s Line) -> Outcome<'s> {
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
                None => self.value(Place { values, target, element: None }, &self.members(values)?, later)?,
                Some(_) => self.array(values, target)?,
            }
        }
        let Some(flaw) = values.flaw(&self.env).map_err(|error| self.undefined(error))? else {
            return Ok(());
        };
        let offset = |nth| {
            let mut scanner = start;
            std::iter::from_fn(|| scanner.token()).take(nth + 1).last().map_or(start.at, |token| token.at)
        };
        Err(match flaw {
            FieldFlaw::Membership(nth) => Fault::new(offset(nth), Problem::Membership(values)),
            FieldFlaw::Order(order, clash) => Fault::new(
                offset(clash.later),
                Problem::FieldOrder { values, order, earlier: offset(clash.earlier) },
            ),
        })
    }

    fn array(&mut self, values: &'s Values, target: &'s Target) -> Outcome<'s> {
        let Some(count) = &target.array else { return Ok(()) };
        let extent = self.env.extent(count).map_err(|error| self.undefined(error))?;
        let is_indexed = matches!(count.kind, CountKind::Indexed { .. });
        let (mut len, mut known) = (0, None);
        while len < extent.least || (len < extent.most && { self.scanner }.token().is_some()) {
            self.env.begin_element(&extent, len);
            let members = match &mut known {
                Some(members) if !is_indexed => members,
                _ => known.insert(self.members(values)?),
            };
            self.value(Place { values, target, element: Some(len) }, members, &[])?;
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

    #[inline]
    fn members(&self, values: &'s Values) -> Outcome<'s, Members<'s>> {
        values.domain.members(&self.env).map_err(|error| self.undefined(error))
    }

    #[inline]
    fn value(&mut self, place: Place<'s>, members: &Members, later: &[Field]) -> Outcome<'s> {
        let Kind::Number { decimals } = self.env.spec().slot(place.target.slot).kind else {
            return self.text(place, members, later);
        };
        let Some(token) = self.scanner.token() else { return self.fail(Problem::Missing(place)) };
        let (number, digits) = check_number(members, decimals, token.bytes)
            .map_err(|wrong| Fault::new(token.at, Problem::Value { place, wrong }))?;
        if decimals > 0 {
            self.note_spelling(place.target.slot, digits);
        }
        self.env.push_number(place.target.slot, number);
        Ok(())
    }

    fn text(&mut self, place: Place<'s>, lengths: &Members, later: &[Field]) -> Outcome<'s> {
        let (slot, domain) = (place.target.slot, &place.values.domain);
        let (before, known) = (self.scanner, self.env.column(slot).len());
        let may_be_empty = allows_empty(place.values, lengths);
        let token = match domain.has_spaces() {
            _ if may_be_empty && (lengths.range.high == 0 || self.is_needed_later(later)) => None,
            true => self.scanner.rest_of_line(),
            false => self.scanner.token(),
        };
        let fault = match token {
            None => Fault::new(before.at, Problem::Missing(place)),
            Some(token) => match self.push_text(place, lengths, token) {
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
        self.count_empty_item(0)
    }

    /// Whether the fields after a string that may be empty need every token that is left.
    fn is_needed_later(&self, later: &[Field]) -> bool {
        let tokens = |field: &Field| match field {
            Field::Literal(_) => 1,
            Field::Values(values) if values.domain.is_spelled() => 0,
            Field::Values(values) => values.targets.iter().filter(|target| target.array.is_none()).count(),
        };
        let mut ahead = self.scanner;
        let needed: usize = later.iter().map(tokens).sum();
        needed > 0 && std::iter::from_fn(|| ahead.token()).nth(needed).is_none()
    }

    fn push_text(&mut self, place: Place<'s>, lengths: &Members, token: Token) -> Result<(), Wrong> {
        let (slot, domain) = (place.target.slot, &place.values.domain);
        let text = std::str::from_utf8(token.bytes)
            .map_err(|error| Wrong::Encoding { offset: error.valid_up_to() })?;
        if self.scanner.is_lenient() && domain.has_spaces() {
            self.env.push_text(slot, without_padding(text, lengths.range.high).chars());
        } else {
            self.env.push_text(slot, text.chars());
        }
        let texts = self.env.column(slot).texts();
        check_text(domain, lengths, texts.get(texts.len() - 1))
    }
}

/// An empty string is no token.
fn allows_empty(values: &Values, lengths: &Members) -> bool {
    values.domain.is_spelled() && lengths.contains(0)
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
fn check_number(members: &Members, decimals: u32, token: &[u8]) -> Result<(i128, u8), Wrong> {
    let range @ Interval { low, .. } = members.range;
    match numeral::parse(token, decimals) {
        Ok((number, digits)) if members.contains(number) => Ok((number, digits)),
        Ok((number, _)) if range.contains(number) => Err(Wrong::NoMember { low }),
        Ok((number, _)) => Err(Wrong::Outside { range, below: number < low }),
        Err(Misspelling::Huge) => Err(Wrong::Outside { range, below: token[0] == b'-' }),
        Err(misspelling) => Err(Wrong::Spelling(misspelling)),
    }
}

fn check_text(domain: &Domain, lengths: &Members, text: &[char]) -> Result<(), Wrong> {
    let offset = |nth: usize| text[..nth].iter().map(|character| character.len_utf8()).sum();
    Err(match domain.text_flaw(lengths, text) {
        None => return Ok(()),
        Some(TextFlaw::Character(nth)) => Wrong::Character { character: text[nth], offset: offset(nth) },
        Some(TextFlaw::Rule(nth)) => Wrong::Rule { offset: offset(nth) },
        Some(TextFlaw::Length) => Wrong::Length { found: text.len(), range: lengths.range },
        Some(TextFlaw::NotAChoice | TextFlaw::NoMatch) => Wrong::NoMatch,
        Some(TextFlaw::TooAmbiguous) => Wrong::TooAmbiguous,
    })
}
