//! Syntax to the checked tree: resolves names, checks types, and refuses what cannot be read.

mod call;
mod field;
mod scope;
mod shape;
mod term;

use scope::Scope;

use super::error::{Fault, fault};
use super::parse::{self, syntax};
use super::{
    Arity, Checked, CountKind, Field, If, Kind, Let, Line, OneOf, Repeat, Require, Role, Source, Span,
    SpecError, Statement, for_each_statement,
};

/// `sources` are the description, then each `where`.
pub fn check(sources: Vec<Source>) -> Result<Checked, SpecError> {
    match check_sources(&sources) {
        Ok(checked) => Ok(Checked { sources, ..checked }),
        Err(Fault { span, message, advice }) => {
            Err(SpecError::new(&sources[span.source], span, &message, &advice))
        }
    }
}

fn check_sources(sources: &[Source]) -> Result<Checked, Fault> {
    let mut statements = parse::description(&sources[0].text)?;
    if statements.is_empty() {
        let start = Span { source: 0, start: 0, end: 0 };
        return fault(
            start,
            "the description is empty",
            "write a line for each line of the input, as in `n: 1..100`",
        );
    }
    for (index, source) in sources.iter().enumerate().skip(1) {
        statements.push(syntax::Statement::Require(parse::condition(&source.text, index)?));
    }
    let mut checker =
        Checker { scope: Scope::new(&statements), sources, deepest: 0, memos: 0, open_end: None };
    let body = checker.block(&statements)?;
    let Checker { scope, deepest, memos, .. } = checker;
    Ok(Checked { sources: Vec::new(), body, slots: scope.into_slots(), depth: deepest, memos })
}

struct Checker<'a> {
    scope: Scope<'a>,
    sources: &'a [Source],
    deepest: usize,
    memos: usize,
    /// A `repeat` that runs to the end of the input, so that no line can follow.
    open_end: Option<Span>,
}

impl<'a> Checker<'a> {
    fn block(&mut self, statements: &[syntax::Statement<'a>]) -> Result<Vec<Statement>, Fault> {
        let mut body = Vec::new();
        for statement in statements {
            if let (Some(Statement::Repeat(repeat)), syntax::Statement::Line(line)) =
                (body.last_mut(), statement)
                && matches!(repeat.count.kind, CountKind::Unstated(_))
                && let Some(tokens) = literal_tokens(line)
            {
                repeat.terminator = Some(tokens);
                self.open_end = None;
            }
            body.push(self.statement(statement)?);
        }
        Ok(body)
    }

    fn statement(&mut self, statement: &syntax::Statement<'a>) -> Result<Statement, Fault> {
        Ok(match statement {
            syntax::Statement::Line(line) => Statement::Line(self.line(line)?),
            syntax::Statement::Let(name, term) => {
                let value = self.term(term)?;
                let slot = self.scope.declare(*name, Role::Derived, value.kind, value.arity)?;
                self.scope.set_constant(value.constant());
                Statement::Let(Let { slot, value })
            }
            syntax::Statement::Require(term) => Statement::Require(Require { condition: self.truth(term)? }),
            syntax::Statement::Repeat(repeat) => Statement::Repeat(self.repeat(repeat)?),
            syntax::Statement::OneOf(lines, span) => Statement::OneOf(self.one_of(lines, *span)?),
            syntax::Statement::If(condition, then, otherwise) => {
                Statement::If(self.branch(condition, then, otherwise)?)
            }
        })
    }

    fn line(&mut self, line: &syntax::Line<'a>) -> Result<Line, Fault> {
        self.refuse_open_end()?;
        let fields = line.fields.iter().map(|field| match field {
            syntax::Field::Literal(literal) => Ok(Field::Literal(literal.token())),
            syntax::Field::Values(values) => self.values(values).map(Field::Values),
        });
        let line = Line { fields: fields.collect::<Result<_, _>>()?, span: line.span };
        field::refuse_text_after_open_end(&line)?;
        Ok(line)
    }

    fn repeat(&mut self, repeat: &syntax::Repeat<'a>) -> Result<Repeat, Fault> {
        let before = self.scope.mark();
        let count = self.count(&repeat.count, "rounds", &mut Vec::new())?;
        if let (syntax::Count::Indexed(name, _), CountKind::Indexed { index, .. }) =
            (&repeat.count, &count.kind)
        {
            self.scope.open_index(*name, *index)?;
        }
        let inside = self.scope.enter_repeat();
        let depth = self.scope.depth();
        self.deepest = self.deepest.max(depth);
        let open_end_before = self.open_end;
        let body = self.block(&repeat.body)?;
        if self.open_end != open_end_before {
            self.refuse_open_end()?;
        }
        let slots = shape::declared_slots(&body);
        let mut checked =
            Repeat { count, shape: None, body, terminator: None, depth, slots, span: repeat.span };
        checked.shape = repeat.shape.as_ref().map(|shape| self.shape(shape, &checked, inside)).transpose()?;
        self.scope.leave_repeat(before, inside);

        if matches!(checked.count.kind, CountKind::Unstated(_)) {
            if !has_line(&checked.body) {
                return fault(
                    repeat.span,
                    "these rounds cannot be counted",
                    "give them a line, or state their count",
                );
            }
            self.open_end = Some(repeat.span);
        }
        Ok(checked)
    }

    fn one_of(&mut self, alternatives: &[syntax::Line<'a>], span: Span) -> Result<OneOf, Fault> {
        let choice = self.scope.hidden_slot("one of", Role::Choice, span)?;
        let before = self.scope.mark();
        let (mut lines, mut declared) = (Vec::new(), Vec::new());
        for line in alternatives {
            lines.push(self.line(line)?);
            declared.push(self.scope.take_since(before));
        }
        self.scope.merge(declared);
        Ok(OneOf { choice, lines, span })
    }

    fn branch(
        &mut self,
        condition: &syntax::Term<'a>,
        then: &[syntax::Statement<'a>],
        otherwise: &[syntax::Statement<'a>],
    ) -> Result<If, Fault> {
        let condition = self.truth(condition)?;
        let choice = self.scope.hidden_slot("if", Role::Choice, condition.span)?;
        let (before, open_end_before) = (self.scope.mark(), self.open_end);
        let then = self.block(then)?;
        let declared_in_then = self.scope.take_since(before);
        let open_end_of_then = std::mem::replace(&mut self.open_end, open_end_before);
        let otherwise = self.block(otherwise)?;
        let declared_in_else = self.scope.take_since(before);
        self.open_end = self.open_end.or(open_end_of_then);
        self.scope.merge(vec![declared_in_then, declared_in_else]);
        Ok(If { choice, condition, then, otherwise })
    }

    fn refuse_open_end(&self) -> Result<(), Fault> {
        let Some(span) = self.open_end else { return Ok(()) };
        let advice = "state the count, or follow the block with a line of literals such as `0, 0`";
        fault(span, "this `repeat` runs to the end of the input, but more lines follow", advice)
    }

    fn excerpt(&self, span: Span) -> &'a str {
        &self.sources[span.source].text[span.start..span.end]
    }
}

fn literal_tokens(line: &syntax::Line) -> Option<Vec<String>> {
    let token = |field: &syntax::Field| match field {
        syntax::Field::Literal(literal) => Some(literal.token()),
        syntax::Field::Values(_) => None,
    };
    line.fields.iter().map(token).collect()
}

fn has_line(body: &[Statement]) -> bool {
    let mut found = false;
    for_each_statement(body, &mut |statement| {
        found |= matches!(statement, Statement::Line(_) | Statement::OneOf(_))
    });
    found
}

/// A kind and an arity, for messages.
fn describe(kind: Kind, arity: Arity) -> &'static str {
    match (kind, arity == Arity::List) {
        (Kind::INTEGER, false) => "an integer",
        (Kind::INTEGER, true) => "a list of integers",
        (Kind::Number { .. }, false) => "a decimal",
        (Kind::Number { .. }, true) => "a list of decimals",
        (Kind::Truth, false) => "a condition",
        (Kind::Truth, true) => "a list of conditions",
        (Kind::Text, false) => "a text",
        (Kind::Text, true) => "a list of texts",
    }
}
