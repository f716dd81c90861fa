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

use super::graph::{self, Flaw};
use super::order::{RoundKeys, first_clash};
use super::{Input, text_of};
use crate::spec::limits::MAX_EMPTY_ITEMS;
use crate::spec::{
    CountKind, Env, EvalError, Extent, Graph, OneOf, Repeat, Shape, Slot, Span, Spec, Statement,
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
    let mut reader = Reader {
        env: Env::new(spec),
        scanner,
        line_start: 0,
        spellings: Vec::new(),
        empty_items: 0,
        scratch: Vec::new(),
        lengths: Vec::new(),
    };
    reader.block(spec.body())?;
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
    /// The values of a field whose order is being checked.
    scratch: Vec<i128>,
    /// The columns as they were before the alternative that is being tried.
    lengths: Vec<(Slot, usize)>,
}

impl<'s> Reader<'s, '_> {
    fn block(&mut self, body: &'s [Statement]) -> Outcome<'s> {
        body.iter().try_for_each(|statement| match statement {
            Statement::Line(line) => self.line(line),
            Statement::Let(binding) => self.env.bind(binding).map_err(|error| self.undefined(error)),
            Statement::Require(require) => self.require(&require.condition),
            Statement::Repeat(repeat) => self.repeat(repeat),
            Statement::OneOf(one_of) => self.one_of(one_of),
            Statement::If(branch) => {
                let holds = self.env.holds(&branch.condition).map_err(|error| self.undefined(error))?;
                let choice = usize::from(!holds);
                self.env.push_count(branch.choice, choice);
                self.block(branch.branch(choice))
            }
        })
    }

    fn repeat(&mut self, repeat: &'s Repeat) -> Outcome<'s> {
        let extent = self.env.extent(&repeat.count).map_err(|error| self.undefined(error))?;
        match &repeat.shape {
            None => self.rounds(repeat, &extent, |_, _| ()),
            Some(Shape::Graph(graph)) => self.edges(repeat, &extent, graph),
            Some(Shape::Order { order, chosen }) => {
                let (mut keys, mut starts) = (RoundKeys::new(&self.env), Vec::new());
                self.rounds(repeat, &extent, |env, start| {
                    keys.push(env, repeat, chosen.as_deref());
                    starts.push(start);
                })?;
                let Some(clash) = first_clash(*order, &keys.keys()) else { return Ok(()) };
                let problem = Problem::RoundOrder { repeat, order: *order, earlier: starts[clash.earlier] };
                Err(Fault::new(starts[clash.later], problem))
            }
        }
    }

    fn edges(&mut self, repeat: &'s Repeat, extent: &Extent, graph: &Graph) -> Outcome<'s> {
        let vertices = self.env.bounds(&graph.vertices).map_err(|error| self.undefined(error))?;
        let first = graph.ends.map(|end| self.env.column(end.slot).len());
        let mut starts = Vec::new();
        self.rounds(repeat, extent, |_, start| starts.push(start))?;
        let edges = graph::edges(graph, self.env.columns(), first, 0..starts.len());
        let Some(flaw) = graph::first_flaw(graph, vertices, &edges) else { return Ok(()) };
        let (at, earlier) = match flaw {
            Flaw::NotAVertex { edge, .. } | Flaw::Loop { edge } | Flaw::Cycle { edge } => (starts[edge], 0),
            Flaw::Repeated(clash) => (starts[clash.later], starts[clash.earlier]),
            Flaw::Unreached { .. } => (self.line_start, 0),
        };
        Err(Fault::new(at, Problem::Graph { repeat, flaw, vertices, earlier }))
    }

    /// Calls `completed` after each round, with the offset of its text.
    fn rounds(
        &mut self,
        repeat: &'s Repeat,
        extent: &Extent,
        mut completed: impl FnMut(&Env, usize),
    ) -> Outcome<'s> {
        let is_unstated = matches!(repeat.count.kind, CountKind::Unstated(_));
        let mut round = 0;
        while if is_unstated { self.has_another_round(repeat, extent, round)? } else { round < extent.most } {
            let before = self.scanner.at;
            self.env.begin_round(repeat, extent, round);
            self.block(&repeat.body)?;
            if self.scanner.at == before {
                self.count_empty_item()?;
            }
            completed(&self.env, before);
            round += 1;
        }
        self.env.push_count(repeat.count.slot, round);
        Ok(())
    }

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

    fn one_of(&mut self, one_of: &'s OneOf) -> Outcome<'s> {
        if self.scanner.at_blank_line() && !one_of.lines.iter().any(|line| self.can_be_empty(line)) {
            self.scanner.skip_blank_lines();
        }
        let start = self.scanner;
        let mut furthest: Option<Box<Fault>> = None;
        for (choice, line) in one_of.lines.iter().enumerate() {
            let targets = line.values().flat_map(|values| &values.targets);
            let slots =
                targets.flat_map(|target| target.array.iter().map(|count| count.slot).chain([target.slot]));
            self.lengths.clear();
            self.lengths.extend(slots.map(|slot| (slot, self.env.column(slot).len())));
            let Err(fault) = self.fields(line).and_then(|()| self.end_line()) else {
                self.env.push_count(one_of.choice, choice);
                return Ok(());
            };
            if furthest.as_ref().is_none_or(|furthest| fault.progress() > furthest.progress()) {
                furthest = Some(fault);
            }
            self.scanner = start;
            for &(slot, len) in &self.lengths {
                self.env.column_mut(slot).truncate(len);
            }
        }
        match furthest {
            Some(fault)
                if !matches!(fault.problem, Problem::NotLiteral(_)) || fault.at > start.after_blanks() =>
            {
                Err(fault)
            }
            _ => Err(Fault::new(start.after_blanks(), Problem::NoAlternative(one_of))),
        }
    }

    /// Items without text cost time but no bytes, so they need a limit of their own.
    fn count_empty_item(&mut self) -> Outcome<'s> {
        self.empty_items += 1;
        if self.empty_items > MAX_EMPTY_ITEMS { self.fail(Problem::TooManyEmptyItems) } else { Ok(()) }
    }

    fn note_spelling(&mut self, slot: Slot, digits: u8) {
        self.spellings.resize(self.env.columns().len(), Vec::new());
        self.spellings[slot.0].truncate(self.env.column(slot).len());
        self.spellings[slot.0].push(digits);
    }

    fn fail<T>(&self, problem: Problem<'s>) -> Outcome<'s, T> {
        Err(Fault::new(self.scanner.at, problem))
    }

    fn undefined(&self, error: EvalError) -> Box<Fault<'s>> {
        Fault::new(self.line_start, Problem::Undefined(error))
    }
}
