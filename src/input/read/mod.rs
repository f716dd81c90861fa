//! Text to values: strict validation and lenient reading. This is the one judge of what is valid.

mod condition;
mod fault;
mod layout;
mod line;
mod numeral;
mod scanner;
#[cfg(test)]
mod tests;

use fault::{Fault, Outcome, Problem};
use scanner::{Scanner, Strictness};

use super::{Input, text_of};
use crate::spec::limits::MAX_EMPTY_ITEMS;
use crate::spec::walk::{self, Supplier};
use crate::spec::{
    CountKind, Env, EvalError, Expr, Extent, Line, OneOf, Repeat, ShapeCheck, Slot, Span, Spec, Statement,
};

/// The first fault of an input. Lines and columns count from 1.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
pub struct ReadError {
    pub line: usize,
    pub column: usize,
    pub message: String,
    /// The part of the description that it breaks, unless it is a fault of layout.
    pub rule: Option<Span>,
}

/// Reads `text` as strictly as a judge does.
pub fn validate(spec: &Spec, text: &[u8]) -> Result<Input, ReadError> {
    read_as(spec, text, Strictness::Strict).map_err(|fault| fault.explain(spec, text, Strictness::Strict))
}

/// Reads `text` whatever its blanks and line ends.
pub fn read(spec: &Spec, text: &[u8]) -> Result<Input, ReadError> {
    // Strict first: where blank lines or spaces can be data, a valid text must keep its values.
    read_as(spec, text, Strictness::Strict)
        .or_else(|_| read_as(spec, text, Strictness::Lenient))
        .map_err(|fault| fault.explain(spec, text, Strictness::Lenient))
}

/// [`validate`] for those who need no reason.
pub fn values_of(spec: &Spec, text: &[u8]) -> Option<Input> {
    read_as(spec, text, Strictness::Strict).ok()
}

/// Whether the text of `input` is valid, and reads back as `input`.
pub fn satisfies(spec: &Spec, input: &Input) -> bool {
    values_of(spec, &text_of(spec, input)).is_some_and(|reread| reread == *input)
}

fn read_as<'s>(spec: &'s Spec, text: &[u8], strictness: Strictness) -> Outcome<'s, Input> {
    let scanner = Scanner::new(text, strictness);
    let mut reader =
        Reader { env: Env::new(spec), scanner, line_start: 0, spellings: Vec::new(), empty_items: 0 };
    walk::block(&mut reader, spec.body())?;
    reader.scanner.skip_blank_lines();
    if !reader.scanner.at_end() {
        return reader.fail(Problem::ExtraLine);
    }
    let mut input = Input::from(reader.env);
    input.spellings = reader.spellings;
    Ok(input)
}

struct Reader<'s, 't> {
    env: Env<'s>,
    scanner: Scanner<'t>,
    /// Where the line last begun starts.
    line_start: usize,
    spellings: Vec<Vec<u8>>,
    empty_items: usize,
}

impl<'s> Supplier<'s> for Reader<'s, '_> {
    type Stop = Box<Fault<'s>>;

    fn env(&mut self) -> &mut Env<'s> {
        &mut self.env
    }

    fn undefined(&self, error: EvalError) -> Self::Stop {
        Fault::new(self.line_start, Problem::Undefined(error))
    }

    fn line(&mut self, line: &'s Line) -> Outcome<'s> {
        self.read_line(line)
    }

    fn require(&mut self, condition: &'s Expr, holds: bool) -> Outcome<'s> {
        if holds { Ok(()) } else { Err(Fault::new(self.line_start, condition::unmet(&self.env, condition))) }
    }

    fn repeat(&mut self, repeat: &'s Repeat, extent: &Extent) -> Outcome<'s> {
        let is_unstated = matches!(repeat.count.kind, CountKind::Unstated(_));
        let (mut shape, mut starts, mut round) = (ShapeCheck::new(&self.env, repeat), Vec::new(), 0);
        while if is_unstated { self.has_another_round(repeat, extent, round)? } else { round < extent.most } {
            let before = self.scanner.at;
            walk::round(self, repeat, extent, round)?;
            if self.scanner.at == before {
                self.count_empty_item(if is_unstated { 0 } else { extent.most - round - 1 })?;
            }
            shape.add_round(&self.env);
            starts.extend(repeat.shape.is_some().then_some(before));
            round += 1;
        }
        self.env.push_count(repeat.count.slot, round);
        let Some(flaw) = shape.flaw(&self.env).map_err(|error| self.undefined(error))? else { return Ok(()) };
        let start = |round: Option<usize>| round.map_or(self.line_start, |round| starts[round]);
        let (at, earlier) = flaw.rounds();
        Err(Fault::new(start(at), Problem::Shape { repeat, flaw, earlier: start(earlier) }))
    }

    fn one_of(&mut self, one_of: &'s OneOf) -> Outcome<'s> {
        let mut first_lines = one_of.alternatives.iter().map(|alternative| alternative.first_line());
        if self.scanner.at_blank_line()
            && first_lines.all(|line| line.is_some_and(|line| !self.can_be_empty(line)))
        {
            self.scanner.skip_blank_lines();
        }
        let (start, first) = (self.scanner, { self.scanner }.token());
        let mut furthest: Option<Box<Fault>> = None;
        for (choice, alternative) in one_of.alternatives.iter().enumerate() {
            if alternative.tag().zip(first).is_some_and(|(tag, first)| tag.as_bytes() != first.bytes) {
                continue;
            }
            let Err(fault) = walk::alternative(self, one_of, choice) else { return Ok(()) };
            if furthest.as_ref().is_none_or(|furthest| fault.at > furthest.at) {
                furthest = Some(fault);
            }
            self.scanner = start;
        }
        Err(furthest.unwrap_or_else(|| Fault::new(start.after_blanks(), Problem::NoAlternative(one_of))))
    }
}

impl<'s> Reader<'s, '_> {
    fn has_another_round(&mut self, repeat: &'s Repeat, extent: &Extent, done: usize) -> Outcome<'s, bool> {
        let may_be_blank =
            |reader: &Self| matches!(&repeat.body[0], Statement::Line(line) if reader.can_be_empty(line));
        if self.scanner.at_blank_line() && done < extent.most && may_be_blank(self) {
            return Ok(true);
        }
        self.scanner.skip_blank_lines();
        let mut ahead = self.scanner;
        let is_next = |token: &String| ahead.token().is_some_and(|found| found.bytes == token.as_bytes());
        // A terminator in a faulty layout still ends the rounds, so that the layout is what gets named.
        let is_over = repeat.terminator.as_ref().is_some_and(|tokens| tokens.iter().all(is_next))
            && (ahead.end_line() || ahead.token().is_none())
            || self.scanner.at_end();
        match is_over {
            true if done < extent.least => {
                self.fail(Problem::TooFewRounds { repeat, found: done, least: extent.least })
            }
            false if done == extent.most => self.fail(Problem::TooManyRounds { repeat, most: extent.most }),
            _ => Ok(!is_over),
        }
    }

    /// Items without text cost time but no bytes, so they need a limit of their own.
    /// Of the `ahead` items to come, those that the text has no byte for are sure to be empty too.
    fn count_empty_item(&mut self, ahead: usize) -> Outcome<'s> {
        self.empty_items += 1;
        let sure = self.empty_items.saturating_add(ahead.saturating_sub(self.scanner.bytes_left()));
        if sure > MAX_EMPTY_ITEMS { self.fail(Problem::TooManyEmptyItems) } else { Ok(()) }
    }

    fn note_spelling(&mut self, slot: Slot, digits: u8) {
        self.spellings.resize(self.env.columns().len(), Vec::new());
        self.spellings[slot.0].truncate(self.env.column(slot).len());
        self.spellings[slot.0].push(digits);
    }

    fn fail<T>(&self, problem: Problem<'s>) -> Outcome<'s, T> {
        Err(Fault::new(self.scanner.at, problem))
    }
}
