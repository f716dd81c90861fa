//! Syntax to the checked tree: resolves names, checks types, and refuses what cannot be read.

mod call;
mod field;
mod running;
mod scope;
mod shape;
mod term;

use std::collections::{HashMap, HashSet};

use running::ItemKinds;
use scope::{Binding, Scope};

use super::error::{Fault, fault};
use super::parse::{self, syntax};
use super::{
    Alternative, Arity, Checked, CountKind, Expr, Field, If, Kind, Let, Line, Node, OneOf, Repeat, Require,
    Role, Slot, Source, Span, SpecError, Statement, has_line,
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
    let mut reading = Reading {
        lists: HashMap::new(),
        has_learnt: false,
        default_item: Kind::INTEGER,
        implies_decimals: true,
    };
    // The fault of the most natural reading is the one to show.
    let mut first_fault = None;
    let mut others = [(Kind::Text, true), (Kind::INTEGER, false)].into_iter();
    loop {
        let fault = match check_as(&statements, sources, &mut reading) {
            Ok(checked) => return Ok(checked),
            Err(fault) => fault,
        };
        reading.lists.retain(|_, list| list.is_known);
        if std::mem::take(&mut reading.has_learnt) {
            first_fault = None;
            continue;
        }
        let fault = first_fault.take().unwrap_or(fault);
        // A `where` must not change what the description means.
        let Some(other) = others.next().filter(|_| fault.span.source == 0) else { return Err(fault) };
        ((reading.default_item, reading.implies_decimals), first_fault) = (other, Some(fault));
    }
}

/// What the text leaves open, and is settled by which reading passes the checks.
struct Reading {
    /// By the name in its declaration.
    lists: HashMap<Span, ItemKinds>,
    /// Checking stopped because a list's items turned out otherwise than they were taken to be.
    has_learnt: bool,
    default_item: Kind,
    /// `n: 1..6.0` is a decimal, unless the description needs it to be an integer.
    implies_decimals: bool,
}

fn check_as<'a>(
    description: &'a [syntax::Statement<'a>],
    sources: &'a [Source],
    reading: &'a mut Reading,
) -> Result<Checked, Fault> {
    let mut checker = Checker {
        scope: Scope::new(description),
        description,
        sources,
        reading,
        deepest: 0,
        memos: 0,
        open_end: None,
        total_depth: None,
        own_totals: Vec::new(),
        used: HashSet::new(),
    };
    let mut body = checker.block(description)?;
    checker.drop_unused_copies(&mut body);
    let Checker { scope, deepest, memos, .. } = checker;
    Ok(Checked { sources: Vec::new(), body, slots: scope.into_slots(), depth: deepest, memos })
}

struct Checker<'a> {
    scope: Scope<'a>,
    description: &'a [syntax::Statement<'a>],
    sources: &'a [Source],
    reading: &'a mut Reading,
    deepest: usize,
    memos: usize,
    /// A `repeat` that runs to the end of the input, so that no line can follow.
    open_end: Option<Span>,
    /// While it is set, the names of the round at this depth mean their values in all rounds so far.
    total_depth: Option<usize>,
    /// The totals that were taken so, inside their own `repeat`.
    own_totals: Vec<Span>,
    /// The slots that an expression or a shape names.
    used: HashSet<Slot>,
}

impl<'a> Checker<'a> {
    fn block(&mut self, statements: &[syntax::Statement<'a>]) -> Result<Vec<Statement>, Fault> {
        let mut body = Vec::new();
        for statement in statements {
            let previous = body.iter_mut().rfind(|earlier| !matches!(earlier, Statement::Require(_)));
            if let (Some(Statement::Repeat(repeat)), syntax::Statement::Line(line)) = (previous, statement)
                && matches!(repeat.count.kind, CountKind::Unstated(_))
                && let Some(tokens) = literal_tokens(line)
            {
                repeat.terminator = Some(tokens);
                self.open_end = None;
            }
            body.extend(self.statement(statement)?);
        }
        Ok(body)
    }

    fn statement(&mut self, statement: &syntax::Statement<'a>) -> Result<Vec<Statement>, Fault> {
        Ok(vec![match statement {
            syntax::Statement::Line(line) => Statement::Line(self.line(line)?),
            syntax::Statement::Let(name, term) => {
                let value = self.term(term)?;
                let slot = self.scope.declare(*name, Role::Derived, value.kind, value.arity)?;
                self.scope.set_constant(value.constant());
                Statement::Let(Let { slot, value })
            }
            syntax::Statement::Var(name, term) => return self.var(*name, term),
            syntax::Statement::VarList(name, items) => return self.var_list(*name, items),
            syntax::Statement::Assign(name, term) => self.assignment(*name, term)?,
            syntax::Statement::Add(item, list) => self.addition(item, *list)?,
            syntax::Statement::Remove(item, list, span) => self.removal(item, *list, *span)?,
            syntax::Statement::Require(term) => Statement::Require(Require { condition: self.truth(term)? }),
            syntax::Statement::Repeat(repeat) => {
                let mut repeat = self.repeat(repeat)?;
                let totals = self.take_totals(&mut repeat);
                return Ok([Statement::Repeat(repeat)].into_iter().chain(totals).collect());
            }
            syntax::Statement::OneOf(alternatives, span) => {
                Statement::OneOf(self.one_of(alternatives, *span)?)
            }
            syntax::Statement::If(condition, then, otherwise) => {
                let condition = self.truth(condition)?;
                let choice = self.scope.hidden_slot("if", Role::Choice, condition.span)?;
                let mut bodies = self.branches([&then[..], otherwise].into_iter())?.into_iter();
                let [then, otherwise] = [(); 2].map(|()| bodies.next().unwrap_or_default());
                Statement::If(If { choice, condition, then, otherwise })
            }
        }])
    }

    /// `require sum(n) <= 2e5` inside the `repeat` of `n` is about all the rounds, so it moves to after them.
    fn take_totals(&self, repeat: &mut Repeat) -> Vec<Statement> {
        let is_of_round = |part: &&Expr| match part.node {
            Node::Name { slot, depth } => {
                depth >= repeat.depth
                    || repeat.count.index() == Some(slot)
                    || self.scope.slot(slot).role == Role::Running
            }
            _ => matches!(part.node, Node::List(_)),
        };
        let moves = |condition: &&Expr| {
            let parts = condition.parts();
            parts.iter().any(|part| self.own_totals.contains(&part.span)) && !parts.iter().any(is_of_round)
        };
        let required = |condition: &Expr| Statement::Require(Require { condition: condition.clone() });
        let (mut body, mut moved) = (Vec::new(), Vec::new());
        for statement in &repeat.body {
            match statement {
                Statement::Require(require) if require.condition.conjuncts().iter().any(moves) => {
                    let (going, staying): (Vec<_>, Vec<_>) =
                        require.condition.conjuncts().into_iter().partition(moves);
                    moved.extend(going.into_iter().map(required));
                    body.extend(staying.into_iter().map(required));
                }
                _ => body.push(statement.clone()),
            }
        }
        repeat.body = body;
        moved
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

    fn one_of(&mut self, written: &[(Vec<syntax::Statement<'a>>, Span)], span: Span) -> Result<OneOf, Fault> {
        let choice = self.scope.hidden_slot("one of", Role::Choice, span)?;
        let bodies = self.branches(written.iter().map(|(body, _)| &body[..]))?.into_iter().zip(written);
        let alternatives =
            bodies.map(|(body, &(_, span))| Alternative { slots: shape::declared_slots(&body), body, span });
        Ok(OneOf { choice, alternatives: alternatives.collect(), span })
    }

    /// Blocks of which an input has one. Each ends by passing on the values of the names that they share.
    fn branches<'s>(
        &mut self,
        written: impl Iterator<Item = &'s [syntax::Statement<'a>]>,
    ) -> Result<Vec<Vec<Statement>>, Fault>
    where
        'a: 's,
    {
        let (before, open_end_before) = (self.scope.mark(), self.open_end);
        let (mut bodies, mut declared, mut open_end) = (Vec::new(), Vec::new(), None);
        for statements in written {
            bodies.push(self.block(statements)?);
            declared.push(self.scope.take_since(before));
            open_end = open_end.or(std::mem::replace(&mut self.open_end, open_end_before));
        }
        self.open_end = open_end;
        for (body, copies) in bodies.iter_mut().zip(self.scope.merge(&declared)?) {
            body.extend(copies.into_iter().map(
                |(slot, Binding { slot: source, kind, arity, depth, .. })| {
                    let (node, span) = (Node::Name { slot: source, depth }, self.scope.slot(source).span);
                    Statement::Let(Let { slot, value: Expr { node, kind, arity, span, memo: None } })
                },
            ));
        }
        Ok(bodies)
    }

    fn mark_used(&mut self, slot: Slot) {
        self.used.insert(slot);
        self.scope.slot(slot).merged_from.clone().into_iter().for_each(|source| self.mark_used(source));
    }

    /// Most names that branches share are never used after them.
    fn drop_unused_copies(&self, body: &mut Vec<Statement>) {
        body.retain_mut(|statement| {
            match statement {
                Statement::Let(Let { slot, .. }) => {
                    return self.used.contains(slot) || self.scope.slot(*slot).merged_from.is_empty();
                }
                Statement::Repeat(repeat) => self.drop_unused_copies(&mut repeat.body),
                Statement::OneOf(one_of) => {
                    one_of
                        .alternatives
                        .iter_mut()
                        .for_each(|alternative| self.drop_unused_copies(&mut alternative.body));
                }
                Statement::If(branch) => {
                    [&mut branch.then, &mut branch.otherwise]
                        .into_iter()
                        .for_each(|body| self.drop_unused_copies(body));
                }
                _ => {}
            }
            true
        });
    }

    fn new_memo(&mut self) -> usize {
        self.memos += 1;
        self.memos - 1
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
    line.fields.iter().map(token).collect::<Option<Vec<_>>>().filter(|tokens| !tokens.is_empty())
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
