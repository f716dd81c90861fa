//! Parses statements and their blocks.

use super::Parser;
use super::numeral::Commas;
use super::syntax::{Name, Repeat, Shape, Statement};
use super::token::Class;
use crate::spec::GraphKind;
use crate::spec::error::{Fault, fault};
use crate::spec::limits::MAX_BLOCK_DEPTH;

const GRAPH_KINDS: [(&str, GraphKind); 4] = [
    ("tree", GraphKind::Tree),
    ("graph", GraphKind::Graph),
    ("digraph", GraphKind::Digraph),
    ("dag", GraphKind::Dag),
];

impl<'a> Parser<'a> {
    /// Up to a `}` or the end.
    pub(super) fn statements(&mut self) -> Result<Vec<Statement<'a>>, Fault> {
        let mut statements = Vec::new();
        loop {
            match self.peek().class {
                Class::End | Class::Mark("}") => return Ok(statements),
                Class::Newline | Class::Mark(";") => _ = self.advance(),
                _ => statements.push(self.statement()?),
            }
        }
    }

    fn statement(&mut self) -> Result<Statement<'a>, Fault> {
        let first = self.peek();
        let statement = match first.class {
            _ if self.ahead(1).class == Class::Mark(":") => Statement::Line(self.line()?),
            Class::Mark("let") => self.binding()?,
            Class::Mark("require") => {
                self.advance();
                Statement::Require(self.expression(Commas::Thousands)?)
            }
            Class::Mark("repeat") => Statement::Repeat(self.repeat()?),
            Class::Mark("one") => self.one_of()?,
            Class::Mark("if") => self.branch()?,
            Class::Mark("else") => {
                return fault(first.span, "this `else` follows no `if`", "write `} else {` on one line");
            }
            _ => Statement::Line(self.line()?),
        };
        if !self.at_statement_end() {
            return self
                .unexpected("the end of the statement", "start a new line, or join conditions with `and`");
        }
        Ok(statement)
    }

    fn binding(&mut self) -> Result<Statement<'a>, Fault> {
        self.advance();
        let name = self.name()?;
        self.expect("=", "write `let cells = h * w`")?;
        Ok(Statement::Let(name, self.expression(Commas::Thousands)?))
    }

    fn repeat(&mut self) -> Result<Repeat<'a>, Fault> {
        let first = self.advance();
        let count = self.count()?;
        let shape = if self.eat("as") { Some(self.shape()?) } else { None };
        let span = self.since(first.span);
        Ok(Repeat { count, shape, body: self.block()?, span })
    }

    fn shape(&mut self) -> Result<Shape<'a>, Fault> {
        if let Some(order) = self.order() {
            let chosen = if self.eat("(") { Some(self.chosen_names()?) } else { None };
            return Ok(Shape::Order(order, chosen));
        }
        let (mut simple, mut connected) = (false, false);
        loop {
            if self.eat_word("simple") {
                simple = true;
            } else if self.eat_word("connected") {
                connected = true;
            } else if let Some(&(_, kind)) = GRAPH_KINDS.iter().find(|(word, _)| self.eat_word(word)) {
                let is_tree = kind == GraphKind::Tree;
                return Ok(Shape::Graph { kind, simple: simple || is_tree, connected: connected || is_tree });
            } else if simple || connected {
                return self.unexpected("a kind of graph", "write `graph`, `digraph` or `dag`");
            } else {
                return self.unexpected(
                    "a shape",
                    "write tree, graph, digraph, dag, distinct, sorted or increasing",
                );
            }
        }
    }

    fn chosen_names(&mut self) -> Result<Vec<Name<'a>>, Fault> {
        let mut names = vec![self.name()?];
        while self.eat(",") {
            names.push(self.name()?);
        }
        self.expect(")", "separate the names with commas")?;
        Ok(names)
    }

    fn one_of(&mut self) -> Result<Statement<'a>, Fault> {
        let first = self.advance();
        if !self.eat_word("of") {
            return self.unexpected("`of`", "`one` is reserved for `one of { … }`");
        }
        let span = self.since(first.span);
        let lines = self.block()?.into_iter().map(|statement| match statement {
            Statement::Line(line) => Ok(line),
            _ => fault(span, "`one of` holds only lines", "read the kind first, and branch on it with `if`"),
        });
        let lines = lines.collect::<Result<Vec<_>, _>>()?;
        if lines.is_empty() {
            return fault(span, "this `one of` has no line", "write a line for each alternative");
        }
        Ok(Statement::OneOf(lines, span))
    }

    fn branch(&mut self) -> Result<Statement<'a>, Fault> {
        self.advance();
        let condition = self.expression(Commas::Thousands)?;
        let then = self.block()?;
        let otherwise = match self.eat("else") {
            false => Vec::new(),
            true if self.at("if") => vec![self.deeper(Self::branch)?],
            true => self.block()?,
        };
        Ok(Statement::If(condition, then, otherwise))
    }

    fn block(&mut self) -> Result<Vec<Statement<'a>>, Fault> {
        let opening = self.peek();
        self.expect("{", "open the block on this line")?;
        let body = self.deeper(Self::statements)?;
        if self.eat("}") {
            Ok(body)
        } else {
            fault(opening.span, "this block is never closed", "end it with `}`")
        }
    }

    fn deeper<T>(&mut self, parse: fn(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        if self.block_depth == MAX_BLOCK_DEPTH {
            let message = format!("blocks may nest at most {MAX_BLOCK_DEPTH} deep");
            return fault(self.tokens[self.next - 1].span, message, "each `else if` counts as one");
        }
        self.block_depth += 1;
        let parsed = parse(self);
        self.block_depth -= 1;
        parsed
    }
}
