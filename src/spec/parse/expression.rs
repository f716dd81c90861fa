//! Parses expressions, from the loosest operator to the tightest.

use super::Parser;
use super::numeral::Commas;
use super::syntax::{Form, Membership, Term};
use super::token::{Class, SUPERSCRIPTS};
use crate::spec::error::{Fault, fault};
use crate::spec::limits::{MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_SIZE};
use crate::spec::{Binary, Unary};

type Parsed<'a> = Result<Term<'a>, Fault>;

impl<'a> Parser<'a> {
    pub(super) fn expression(&mut self, commas: Commas) -> Parsed<'a> {
        self.expression_size = 0;
        self.nested(commas, Self::disjunction)
    }

    /// An end of a range. It stops before `in` and `not in`, which belong to the field.
    pub(super) fn limit(&mut self, commas: Commas) -> Parsed<'a> {
        self.expression_size = 0;
        self.nested(commas, Self::sum)
    }

    /// `in LIST` or `not in LIST`, if that comes next.
    pub(super) fn membership(&mut self) -> Result<Option<Membership<'a>>, Fault> {
        let is_inside = !(self.ahead(1).class == Class::Mark("in") && self.eat("not"));
        if !self.eat("in") {
            return Ok(None);
        }
        if self.at("[") || self.at("{") || self.peek().class == Class::Number {
            return self.unexpected(
                "the name of a list",
                "for a range write `1..9` or `1 <= x <= 9`, and for choices `1 | 2`",
            );
        }
        Ok(Some(Membership { list: self.nested(Commas::Separators, Self::sum)?, is_inside }))
    }

    fn nested(&mut self, commas: Commas, parse: fn(&mut Self) -> Parsed<'a>) -> Parsed<'a> {
        if self.expression_depth > MAX_EXPRESSION_DEPTH {
            let message = format!("an expression may nest at most {MAX_EXPRESSION_DEPTH} deep");
            return fault(self.peek().span, message, "name a part of it with `let`");
        }
        let outer = std::mem::replace(&mut self.commas, commas);
        self.expression_depth += 1;
        let term = parse(self);
        self.expression_depth -= 1;
        self.commas = outer;
        term
    }

    fn disjunction(&mut self) -> Parsed<'a> {
        self.left_to_right(&[("or", Binary::Or)], Self::conjunction)
    }

    fn conjunction(&mut self) -> Parsed<'a> {
        self.left_to_right(&[("and", Binary::And)], Self::negation)
    }

    fn negation(&mut self) -> Parsed<'a> {
        if self.at("not") { self.prefixed(Unary::Not, Self::negation) } else { self.comparison() }
    }

    fn comparison(&mut self) -> Parsed<'a> {
        let first = self.sum()?;
        if let Some(membership) = self.membership()? {
            let span = self.since(first.span);
            return Ok(Term { form: Form::Member(Box::new(first), Box::new(membership)), span });
        }
        let mut links = Vec::new();
        while let Class::Compare(comparison) = self.peek().class {
            self.advance();
            links.push((comparison, self.sum()?));
        }
        let span = self.since(first.span);
        Ok(if links.is_empty() { first } else { Term { form: Form::Chain(Box::new(first), links), span } })
    }

    fn sum(&mut self) -> Parsed<'a> {
        self.left_to_right(&[("+", Binary::Add), ("-", Binary::Subtract)], Self::product)
    }

    fn product(&mut self) -> Parsed<'a> {
        self.left_to_right(
            &[("*", Binary::Multiply), ("/", Binary::Divide), ("%", Binary::Remainder)],
            Self::signed,
        )
    }

    fn signed(&mut self) -> Parsed<'a> {
        if self.at("-") { self.prefixed(Unary::Negate, Self::signed) } else { self.power() }
    }

    fn power(&mut self) -> Parsed<'a> {
        let base = self.subscripted()?;
        let exponent = if self.peek().class == Class::Superscript {
            self.superscript()
        } else if !self.eat("^") {
            return Ok(base);
        } else if self.at("{") {
            self.enclosed("}")?
        } else {
            self.nested(self.commas, Self::signed)?
        };
        Ok(joined(Binary::Power, base, exponent))
    }

    fn superscript(&mut self) -> Term<'a> {
        let token = self.advance();
        let digits =
            token.text.chars().filter_map(|raised| SUPERSCRIPTS.chars().position(|digit| digit == raised));
        let value = digits.fold(0i128, |value, digit| value.saturating_mul(10).saturating_add(digit as i128));
        Term { form: Form::Number { value, decimals: 0 }, span: token.span }
    }

    fn subscripted(&mut self) -> Parsed<'a> {
        let mut term = self.operand()?;
        while self.at("[") {
            let index = self.enclosed("]")?;
            let span = term.span.to(index.span);
            term = Term { form: Form::Subscript(Box::new(term), Box::new(index)), span };
        }
        Ok(term)
    }

    fn operand(&mut self) -> Parsed<'a> {
        let token = self.peek();
        self.expression_size += 1;
        if self.expression_size > MAX_EXPRESSION_SIZE {
            let message = format!("an expression may have at most {MAX_EXPRESSION_SIZE} operands");
            return fault(token.span, message, "split it into several lines");
        }
        let form = match token.class {
            Class::Number => return self.numeral(self.commas),
            Class::Mark("(") => return self.enclosed(")"),
            Class::Text => Form::Text(self.advance().unquoted()),
            Class::Word if self.ahead(1).class == Class::Mark("(") => {
                Form::Call(self.name()?, self.arguments()?)
            }
            Class::Word => Form::Name(self.name()?),
            Class::Mark("|") => {
                return self.unexpected("a value", "write `len(s)` for a length, or `abs(x)`");
            }
            _ => return self.unexpected("a value", "write a number, a name or an expression"),
        };
        Ok(Term { form, span: self.since(token.span) })
    }

    fn arguments(&mut self) -> Result<Vec<Term<'a>>, Fault> {
        self.advance();
        let mut arguments = vec![self.nested(Commas::Separators, Self::disjunction)?];
        while self.eat(",") {
            arguments.push(self.nested(Commas::Separators, Self::disjunction)?);
        }
        self.expect(")", "close the call")?;
        Ok(arguments)
    }

    fn enclosed(&mut self, closing: &'static str) -> Parsed<'a> {
        let opening = self.advance();
        let mut inner = self.nested(Commas::Thousands, Self::disjunction)?;
        if closing == ")" && self.at(",") {
            let mut parts = vec![inner.clone()];
            while self.eat(",") {
                parts.push(self.nested(Commas::Separators, Self::disjunction)?);
            }
            inner.form = Form::Tuple(parts);
        }
        self.expect(closing, "close the bracket")?;
        Ok(Term { span: self.since(opening.span), ..inner })
    }

    fn prefixed(&mut self, operator: Unary, operand: fn(&mut Self) -> Parsed<'a>) -> Parsed<'a> {
        let first = self.advance();
        let operand = self.nested(self.commas, operand)?;
        Ok(Term { form: Form::Unary(operator, Box::new(operand)), span: self.since(first.span) })
    }

    fn left_to_right(
        &mut self,
        operators: &[(&'static str, Binary)],
        operand: fn(&mut Self) -> Parsed<'a>,
    ) -> Parsed<'a> {
        let mut left = operand(self)?;
        while let Some(&(_, operator)) = operators.iter().find(|(mark, _)| self.at(mark)) {
            self.advance();
            left = joined(operator, left, operand(self)?);
        }
        Ok(left)
    }
}

fn joined<'a>(operator: Binary, left: Term<'a>, right: Term<'a>) -> Term<'a> {
    let span = left.span.to(right.span);
    Term { form: Form::Binary(operator, Box::new(left), Box::new(right)), span }
}
