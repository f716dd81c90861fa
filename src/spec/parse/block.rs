//! Parses statements and their blocks.

use super::Parser;
use super::numeral::Commas;
use super::syntax::{Name, Repeat, Shape, Statement};
use super::token::Class;
use crate::spec::error::{Fault, fault};
use crate::spec::limits::MAX_BLOCK_DEPTH;
use crate::spec::{GraphKind, Span};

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
            Class::Mark("repeat") => Statement::Repeat(Box::new(self.repeat()?)),
            Class::Mark("one") => self.one_of()?,
            Class::Mark("if") => self.branch()?,
            Class::Mark("else") => {
                return fault(first.span, "this `else` follows no `if`", "write `} else {` on one line");
            }
            Class::Word if !self.has_colon() => self.about_var()?,
            Class::Mark("{") => {
                return fault(
                    first.span,
                    "this block belongs to nothing",
                    "put `{` on the line of its `repeat` or `if`",
                );
            }
            _ => Statement::Line(self.line()?),
        };
        if !self.at_statement_end() {
            return self
                .unexpected("the end of the statement", "start a new line, or join conditions with `and`");
        }
        Ok(statement)
    }

    /// A line that starts with a name has one. So `var`, `add` and `remove` can be names too.
    fn has_colon(&self) -> bool {
        self.rest_of_statement().any(|token| token.class == Class::Mark(":"))
    }

    fn about_var(&mut self) -> Result<Statement<'a>, Fault> {
        let first = self.peek();
        if self.ahead(1).class == Class::Mark("=") {
            let name = self.name()?;
            self.advance();
            return Ok(Statement::Assign(name, self.expression(Commas::Thousands)?));
        }
        if self.eat_word("var") {
            return self.var();
        }
        let Some(&(_, link)) =
            [("add", "to"), ("remove", "from")].iter().find(|(verb, _)| self.eat_word(verb))
        else {
            self.refuse_other_languages()?;
            return self.line().map(Statement::Line);
        };
        let item = self.expression(Commas::Thousands)?;
        if !self.eat_word(link) {
            return self.unexpected(&format!("`{link}`"), &format!("write `{} x {link} held`", first.text));
        }
        let list = self.name()?;
        Ok(if link == "to" {
            Statement::Add(item, list)
        } else {
            Statement::Remove(item, list, self.since(first.span))
        })
    }

    fn var(&mut self) -> Result<Statement<'a>, Fault> {
        let name = self.name()?;
        self.expect("=", "write `var size = 0` for a number, or `var held = []` for a list")?;
        if self.at("{") {
            return self.unexpected("a value", "write `[]`: a list serves as a set too");
        }
        if !self.eat("[") {
            return Ok(Statement::Var(name, self.expression(Commas::Thousands)?));
        }
        let mut items = Vec::new();
        while !self.eat("]") {
            if !items.is_empty() {
                self.expect(",", "close the list with `]`")?;
            }
            items.push(self.expression(Commas::Separators)?);
        }
        Ok(Statement::VarList(name, items))
    }

    /// Statements as a programming language has them.
    fn refuse_other_languages(&self) -> Result<(), Fault> {
        let first = self.peek();
        let name = first.text;
        let advice = match (name, self.ahead(1).class, self.ahead(2).class) {
            ("for" | "while" | "loop" | "foreach", ..) => {
                "write `repeat n { … }`, or `repeat i in 1..n { … }`".into()
            }
            ("assert" | "ensure" | "where", ..) => "write `require`".into(),
            ("elif", ..) => "write `} else if`".into(),
            (_, Class::Mark(sign @ ("+" | "-" | "*")), Class::Mark("=" | "+" | "-")) => {
                format!("write `{name} = {name} {sign} 1`")
            }
            (_, Class::Mark("in"), _) => {
                format!("write `{name}: 1..100` to read it, or start with `require`")
            }
            (_, Class::Mark("["), _)
                if self.rest_of_statement().any(|token| token.class == Class::Mark("=")) =>
            {
                "an element cannot be assigned: `remove` the old value and `add` the new one".into()
            }
            _ => return Ok(()),
        };
        fault(first.span, "this is not a statement of a description", advice)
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
        if self.eat_word("cases") {
            return Ok(Shape::Cases);
        }
        if self.eat_word("disjoint") {
            const ADVICE: &str = "name the two ends of each interval: `as disjoint(l, r)`";
            let opening = self.peek().span;
            self.expect("(", ADVICE)?;
            let ends = self.chosen_names()?.try_into().map(Shape::Disjoint);
            return ends.or_else(|_| fault(self.since(opening), "an interval has two ends", ADVICE));
        }
        if self.ahead(1).text == "polygon" && matches!(self.peek().text, "convex" | "simple") {
            let is_convex = self.advance().text == "convex";
            self.advance();
            return Ok(Shape::Polygon { is_convex });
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
                    "write tree, graph, digraph, dag, distinct, sorted, increasing, disjoint(l, r), convex polygon, simple polygon or cases",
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
        let opening = self.peek();
        self.expect("{", "open the block on this line")?;
        let alternatives = self.deeper(Self::alternatives)?;
        if !self.eat("}") {
            return fault(opening.span, "this block is never closed", "end it with `}`");
        }
        if alternatives.is_empty() {
            return fault(span, "this `one of` has no line", "write a line for each alternative");
        }
        Ok(Statement::OneOf(alternatives, span))
    }

    fn alternatives(&mut self) -> Result<Vec<(Vec<Statement<'a>>, Span)>, Fault> {
        let mut alternatives = Vec::new();
        loop {
            let first = self.peek();
            let body = match first.class {
                Class::End | Class::Mark("}") => return Ok(alternatives),
                Class::Newline | Class::Mark(";") => {
                    self.advance();
                    continue;
                }
                Class::Mark("{") => self.block()?,
                _ => match self.statement()? {
                    line @ Statement::Line(_) => vec![line],
                    _ => {
                        let advice = "put it in braces with its line: `{ 1, x: 1..9; add x to held }`";
                        return fault(first.span, "an alternative is one line, or a block in braces", advice);
                    }
                },
            };
            alternatives.push((body, self.since(first.span)));
        }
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
        self.expect(
            "{",
            if self.at(":") { "a block is in braces: `{ … }`" } else { "open the block on this line" },
        )?;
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
