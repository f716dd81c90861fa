//! Text to syntax, by recursive descent.

mod block;
mod expression;
mod line;
mod numeral;
pub mod syntax;
mod token;

use numeral::Commas;
use syntax::{Name, Statement, Term};
pub use token::RESERVED;
use token::{Class, Token};

use super::Span;
use super::error::{Fault, fault};
use super::limits::MAX_DESCRIPTION_BYTES;

pub fn description(text: &str) -> Result<Vec<Statement<'_>>, Fault> {
    let mut parser = Parser::new(text, 0)?;
    let body = parser.statements()?;
    if parser.at("}") {
        return fault(parser.peek().span, "no block is open here", "remove this `}`");
    }
    Ok(body)
}

/// A `where`, which is source number `source`.
pub fn condition(text: &str, source: usize) -> Result<Term<'_>, Fault> {
    let mut parser = Parser::new(text, source)?;
    parser.tokens.retain(|token| token.class != Class::Newline);
    parser.eat("require");
    let condition = parser.expression(Commas::Thousands)?;
    match parser.peek().class {
        Class::End => Ok(condition),
        _ => parser.unexpected("the end of the condition", "join conditions with `and`"),
    }
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
    next: usize,
    block_depth: usize,
    expression_depth: usize,
    expression_size: usize,
    commas: Commas,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, source: usize) -> Result<Self, Fault> {
        if text.len() > MAX_DESCRIPTION_BYTES {
            let message = format!("a description may have at most {MAX_DESCRIPTION_BYTES} bytes");
            return fault(
                Span { source, start: 0, end: 0 },
                message,
                "is this an input, and not its description?",
            );
        }
        let tokens = token::tokenize(text, source)?;
        let commas = Commas::Thousands;
        Ok(Self { text, tokens, next: 0, block_depth: 0, expression_depth: 0, expression_size: 0, commas })
    }

    fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    fn ahead(&self, distance: usize) -> Token<'a> {
        self.tokens[(self.next + distance).min(self.tokens.len() - 1)]
    }

    fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.next = (self.next + 1).min(self.tokens.len() - 1);
        token
    }

    /// From the start of `first` to the end of the token last taken.
    fn since(&self, first: Span) -> Span {
        first.to(self.tokens[self.next.saturating_sub(1)].span)
    }

    fn at(&self, mark: &'static str) -> bool {
        self.peek().class == Class::Mark(mark)
    }

    fn eat(&mut self, mark: &'static str) -> bool {
        let found = self.at(mark);
        self.next += usize::from(found);
        found
    }

    /// Takes a word that has a meaning here, but is not reserved.
    fn eat_word(&mut self, word: &str) -> bool {
        let found = self.peek().class == Class::Word && self.peek().text == word;
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, mark: &'static str, advice: &str) -> Result<(), Fault> {
        if self.eat(mark) { Ok(()) } else { self.unexpected(&format!("`{mark}`"), advice) }
    }

    fn at_statement_end(&self) -> bool {
        matches!(self.peek().class, Class::Newline | Class::End | Class::Mark(";" | "}"))
    }

    fn rest_of_statement(&self) -> impl Iterator<Item = &Token<'a>> {
        let is_inside = |token: &&Token| {
            !matches!(token.class, Class::Newline | Class::End | Class::Mark(";" | "{" | "}"))
        };
        // The braces of `10^{5}` open no block.
        let mut after_power = 0;
        self.tokens[self.next..].iter().take_while(move |token| {
            after_power = if token.class == Class::Mark("^") { 4 } else { after_power.max(1) - 1 };
            is_inside(token) || (after_power > 0 && matches!(token.class, Class::Mark("{" | "}")))
        })
    }

    fn name(&mut self) -> Result<Name<'a>, Fault> {
        let Token { class, text, span } = self.peek();
        if self.peek().is_reserved() {
            return fault(span, format!("`{text}` is a reserved word"), "choose another name");
        }
        if class != Class::Word {
            return self.unexpected("a name", "a name starts with a letter");
        }
        self.advance();
        Ok(Name { text, span })
    }

    fn unexpected<T>(&self, expected: &str, advice: &str) -> Result<T, Fault> {
        let token = self.peek();
        let found = match token.class {
            Class::Newline | Class::End => "the end of the line".into(),
            _ => format!("`{}`", token.text),
        };
        let advice = if token.class == Class::Mark("=") && !matches!(expected, "`:`" | "a name") {
            "compare with `==`"
        } else {
            advice
        };
        fault(token.span, format!("expected {expected}, found {found}"), advice)
    }
}
