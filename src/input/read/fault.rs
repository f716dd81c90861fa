//! What can be wrong with an input, and its wording.
//!
//! A fault is cheap to make and is worded only on demand, since most are thrown away:
//! those of the alternatives of a `one of`, and those of a shrinker's candidates.

use super::numeral::Misspelling;
use super::scanner::{Scanner, Strictness};
use super::{ReadError, layout};

use crate::spec::limits::MAX_EMPTY_ITEMS;
use crate::spec::{
    Domain, EvalError, Expr, Filter, Flaw, Interval, OneOf, Order, Repeat, Span, Spec, Target, Values,
    printable, show_number,
};

pub type Outcome<'s, T = ()> = Result<T, Box<Fault<'s>>>;

pub struct Fault<'s> {
    pub at: usize,
    pub problem: Problem<'s>,
}

/// One value of a field.
#[derive(Clone, Copy)]
pub struct Place<'s> {
    pub values: &'s Values,
    pub target: &'s Target,
    pub element: Option<usize>,
}

/// `earlier` is the offset of the other party to a clash.
pub enum Problem<'s> {
    Missing(Place<'s>),
    MissingLiteral(&'s str),
    ExtraToken,
    ExtraLine,
    Value { place: Place<'s>, wrong: Wrong },
    NotLiteral(&'s str),
    NoAlternative(&'s OneOf),
    TooManyElements { target: &'s Target, most: usize },
    TooFewRounds { repeat: &'s Repeat, found: usize, least: usize },
    TooManyRounds { repeat: &'s Repeat, most: usize },
    TooManyEmptyItems,
    FieldOrder { values: &'s Values, order: Order, earlier: usize },
    Membership(&'s Values),
    Shape { repeat: &'s Repeat, flaw: Flaw, earlier: usize },
    Unmet { condition: &'s Expr, facts: Vec<String> },
    Undefined(EvalError),
}

/// Why a token is not in its domain.
#[derive(Clone, Copy)]
pub enum Wrong {
    Spelling(Misspelling),
    Outside {
        range: Interval,
        below: bool,
    },
    /// It lies between the ends, the lower of which is given.
    NoMember {
        low: i128,
    },
    Rule {
        offset: usize,
    },
    Encoding {
        offset: usize,
    },
    Character {
        character: char,
        offset: usize,
    },
    Length {
        found: usize,
        range: Interval,
    },
    NoMatch,
    TooAmbiguous,
}

impl Wrong {
    /// Where in the token it is.
    pub fn offset(self) -> usize {
        match self {
            Self::Encoding { offset } | Self::Rule { offset } | Self::Character { offset, .. } => offset,
            _ => 0,
        }
    }
}

impl<'s> Fault<'s> {
    #[cold]
    pub fn new(at: usize, problem: Problem<'s>) -> Box<Self> {
        Box::new(Self { at, problem })
    }

    pub fn explain(&self, spec: &Spec, text: &[u8], strictness: Strictness) -> ReadError {
        let wording = Wording { spec, text, at: self.at };
        let (at, message, rule) = match self.layout(text, strictness) {
            Some((at, message)) => (at, message, None),
            None => {
                let (message, rule) = wording.problem(&self.problem);
                let is_extra = matches!(self.problem, Problem::ExtraToken);
                (if is_extra { wording.scanner(self.at).after_blanks() } else { self.at }, message, rule)
            }
        };
        let (line, column) = layout::position(text, at);
        ReadError { line, column, message: printable(&message), rule }
    }

    fn layout(&self, text: &[u8], strictness: Strictness) -> Option<layout::Finding> {
        use Problem::{
            ExtraLine, ExtraToken, Missing, MissingLiteral, NoAlternative, NotLiteral, TooManyRounds, Value,
        };
        match (&self.problem, strictness) {
            (
                Missing(_) | MissingLiteral(_) | ExtraToken | ExtraLine | TooManyRounds { .. },
                Strictness::Strict,
            ) => layout::at_gap(text, self.at),
            (Value { .. } | NotLiteral(_) | NoAlternative(_), Strictness::Strict) => {
                layout::in_token(text, self.at)
            }
            (_, Strictness::Lenient) if text.starts_with(&[0xff, 0xfe]) => layout::stray_character(text, 0),
            _ => None,
        }
    }
}

struct Wording<'a> {
    spec: &'a Spec,
    text: &'a [u8],
    at: usize,
}

impl Wording<'_> {
    /// The message, and the rule of the description that it is about.
    fn problem(&self, problem: &Problem) -> (String, Option<Span>) {
        let rule = |span| shortened(self.spec.excerpt(span), 80);
        let found = self.found();
        let (message, span) = match *problem {
            Problem::ExtraToken if self.at == self.text.len() => {
                return ("missing newline at the end".into(), None);
            }
            Problem::ExtraToken => return (format!("expected the end of the line, found {found}"), None),
            Problem::ExtraLine => return (format!("expected the end of the input, found {found}"), None),
            Problem::MissingLiteral(literal) | Problem::NotLiteral(literal) => {
                return (format!("expected {}, found {found}", quoted(literal)), None);
            }
            Problem::TooManyEmptyItems => {
                return (format!("more than {MAX_EMPTY_ITEMS} rounds or strings are empty"), None);
            }
            Problem::Missing(place) => {
                (format!("expected `{}`, found {found}", self.name(place)), place.values.span)
            }
            Problem::Value { place, wrong } => (self.wrong(place, wrong), place.values.span),
            Problem::NoAlternative(one_of) => {
                let lines: Vec<String> = one_of
                    .alternatives
                    .iter()
                    .filter_map(|option| Some(format!("`{}`", rule(option.first_line()?.span))))
                    .collect();
                (format!("expected a line like {}, found {found}", lines.join(" or ")), one_of.span)
            }
            Problem::TooManyElements { target, most } => {
                (format!("`{}` has more than {most} values", self.spec.slot(target.slot).name), target.span)
            }
            Problem::TooFewRounds { repeat, found, least } => (
                format!("`{}` ends after {found} of at least {least} rounds", rule(repeat.span)),
                repeat.span,
            ),
            Problem::TooManyRounds { repeat, most } => (
                format!("`{}` allows only {most} rounds, but {found} follows", rule(repeat.span)),
                repeat.span,
            ),
            Problem::FieldOrder { values, order: Order::Distinct, earlier } => {
                let column = layout::position(self.text, earlier).1;
                (
                    format!("{found} is at column {column} too, which breaks `{}`", rule(values.span)),
                    values.span,
                )
            }
            Problem::FieldOrder { values, earlier, .. } => {
                let earlier = Wording { at: earlier, ..*self }.found();
                (format!("{found} follows {earlier}, which breaks `{}`", rule(values.span)), values.span)
            }
            Problem::Membership(values) => {
                let is_wanted = values.membership.as_ref().is_some_and(|membership| membership.is_inside);
                let place = if is_wanted { "is not in the list" } else { "is in the list already" };
                (format!("{found} {place}, which breaks `{}`", rule(values.span)), values.span)
            }
            Problem::Shape { repeat, flaw, earlier } => {
                (format!("{}, which breaks `{}`", self.flaw(flaw, earlier), rule(repeat.span)), repeat.span)
            }
            Problem::Unmet { condition, ref facts } => {
                let facts = if facts.is_empty() { String::new() } else { format!(": {}", facts.join(", ")) };
                (format!("`{}` does not hold{facts}", rule(condition.span)), condition.span)
            }
            Problem::Undefined(error) => (format!("`{}` {error}", rule(error.span)), error.span),
        };
        (message, Some(span))
    }

    fn wrong(&self, place: Place, wrong: Wrong) -> String {
        let (name, found) = (self.name(place), self.found());
        let decimals = self.spec.slot(place.target.slot).kind.decimals();
        let number = |value| show_number(value, decimals);
        let complaint = match (wrong, &place.values.domain) {
            (Wrong::Spelling(misspelling), _) => match misspelling {
                Misspelling::Plus => "with a plus sign".into(),
                Misspelling::LeadingZero => "with a leading zero".into(),
                Misspelling::NegativeZero => "a zero with a sign".into(),
                Misspelling::TooManyDecimals => format!("with more than {decimals} digits after the point"),
                _ if decimals > 0 => "which is not a plain decimal number".into(),
                _ => "which is not an integer".into(),
            },
            (
                Wrong::Outside { range: Interval { low, high }, below },
                Domain::Range { bounds, filter: Filter::All | Filter::Step(_) },
            ) => {
                let (side, limit, expr) =
                    if below { ("below", low, &bounds.low) } else { ("above", high, &bounds.high) };
                format!("{side} its limit {}", self.limit(expr, number(limit)))
            }
            (Wrong::NoMember { .. }, Domain::Range { filter: Filter::Rule(rule), .. }) => {
                format!("which is not {}", rule.word())
            }
            (Wrong::Rule { .. }, Domain::String { rule: Some(rule), .. }) => {
                return format!(
                    "`{name}` is not {}: no such string of its length has this character here",
                    rule.word()
                );
            }
            (Wrong::NoMember { low }, &Domain::Range { filter: Filter::Step(step), .. }) => {
                format!("not {} plus a multiple of {}", number(low), number(step))
            }
            (Wrong::Encoding { .. }, _) => return format!("`{name}` is not valid UTF-8"),
            (Wrong::Character { character, .. }, Domain::String { alphabet, .. }) => {
                let (character, alphabet) = (quoted(&character.to_string()), quoted(&alphabet.to_string()));
                return format!("`{name}` has {character}, which is not among {alphabet}");
            }
            (Wrong::Length { found, range }, Domain::String { rule: Some(rule), .. })
                if range.contains(found as i128) =>
            {
                return format!("`{name}` has length {found}, which no {} string has", rule.word());
            }
            (Wrong::Length { found, range: Interval { low, high } }, Domain::String { length, .. }) => {
                let is_short = (found as i128) < low;
                let (side, limit, expr) =
                    if is_short { ("below", low, &length.low) } else { ("above", high, &length.high) };
                return format!(
                    "`{name}` has length {found}, {side} its limit {}",
                    self.limit(expr, limit.to_string())
                );
            }
            (Wrong::TooAmbiguous, _) => {
                "which its pattern can split in too many ways; simplify the pattern".into()
            }
            _ => format!("which does not fit `{}`", shortened(self.spec.excerpt(place.values.span), 80)),
        };
        format!("`{name}` is {found}, {complaint}")
    }

    fn flaw(&self, flaw: Flaw, earlier: usize) -> String {
        let line = self.line_of(earlier);
        match flaw {
            Flaw::Order(Order::Distinct, _) => format!("this repeats line {line}"),
            Flaw::Order(..) => format!("this is out of order after line {line}"),
            Flaw::NotAVertex { end, vertices: (low, high), .. } => {
                format!("{end} is not among the vertices {low}..{high}")
            }
            Flaw::Loop(_) => "this edge is a loop".into(),
            Flaw::RepeatedEdge(_) => format!("this edge repeats that of line {line}"),
            Flaw::Cycle(_) => "this edge closes a cycle".into(),
            Flaw::Unreached([one, other]) => format!("no path joins vertices {one} and {other}"),
            Flaw::BackwardInterval(_) => "this interval ends before it starts".into(),
            Flaw::Overlap(_) => format!("this interval shares a point with that of line {line}"),
            Flaw::TooFewCorners => "there are fewer than 3 corners".into(),
            Flaw::FarCorner(_) => "this corner has a coordinate beyond 2^61".into(),
            Flaw::StraightCorner(_) => "this corner is in a line with its neighbours".into(),
            Flaw::ReflexCorner(_) => "the outline turns right at this corner".into(),
            Flaw::Clockwise => "the corners run clockwise".into(),
            Flaw::Crossing(_) => format!("the side from this corner meets the side from line {line}"),
        }
    }

    fn limit(&self, expr: &Expr, value: String) -> String {
        if expr.constant().is_some() {
            value
        } else {
            format!("`{}` = {value}", self.spec.excerpt(expr.span))
        }
    }

    fn name(&self, place: Place) -> String {
        let name = &self.spec.slot(place.target.slot).name;
        place.element.map_or(name.clone(), |element| format!("{name}[{}]", element + 1))
    }

    fn line_of(&self, at: usize) -> usize {
        layout::position(self.text, at).0
    }

    fn scanner(&self, at: usize) -> Scanner<'_> {
        let mut scanner = Scanner::new(self.text, Strictness::Lenient);
        scanner.at = at;
        scanner
    }

    /// What stands at the place of the fault.
    fn found(&self) -> String {
        let mut scanner = self.scanner(self.at);
        match scanner.token().map(|token| String::from_utf8_lossy(token.bytes)) {
            Some(token) if token.parse::<f64>().is_ok() && !token.contains(char::is_alphabetic) => {
                shortened(&token, 40)
            }
            Some(token) => quoted(&token),
            None if scanner.after_blanks() == self.text.len() => "the end of the input".into(),
            None if !scanner.end_line() => "a control character".into(),
            None if self.at == 0 || self.text[self.at - 1] == b'\n' => "a blank line".into(),
            None => "the end of the line".into(),
        }
    }
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", shortened(text, 40))
}

fn shortened(text: &str, characters: usize) -> String {
    text.char_indices().nth(characters).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
}
