//! Parses a line of the input: its fields, targets and domains.

use super::Parser;
use super::numeral::Commas;
use super::syntax::{Count, Domain, Field, Filter, Form, Line, Literal, Range, Target, Values};
use super::token::{Class, Token};
use crate::spec::error::{Fault, fault, nearest};
use crate::spec::limits::MAX_DECIMALS;
use crate::spec::{Comparison, Order, Span};

const ORDERS: [Order; 3] = [Order::Distinct, Order::Sorted, Order::Increasing];

impl<'a> Parser<'a> {
    pub(super) fn line(&mut self) -> Result<Line<'a>, Fault> {
        self.refuse_inequality()?;
        let first = self.peek();
        let mut fields = vec![self.field()?];
        while self.eat(",") {
            fields.push(self.field()?);
        }
        if !self.at_statement_end() {
            return self.stray_after_field();
        }
        Ok(Line { fields, span: self.since(first.span) })
    }

    fn field(&mut self) -> Result<Field<'a>, Fault> {
        let first = self.peek();
        if matches!(first.class, Class::Number | Class::Text | Class::Mark("-")) {
            return self.literal(Commas::Separators).map(Field::Literal);
        }
        let mut targets = vec![self.target()?];
        while self.peek().class == Class::Word {
            targets.push(self.target()?);
        }
        if !self.eat(":") {
            let advice = match nearest(first.text, ["repeat", "require"]) {
                Some(keyword) => format!("did you mean `{keyword}`?"),
                None if self.at(",") => {
                    "names that share limits have only spaces between them: `n m: 1..100`".into()
                }
                None => format!("write the limits after a colon: `{}: 1..100`", first.text),
            };
            return self.unexpected("`:`", &advice);
        }
        let (domain, order) = (self.domain()?, self.order());
        Ok(Field::Values(Box::new(Values { targets, domain, order, span: self.since(first.span) })))
    }

    fn target(&mut self) -> Result<Target<'a>, Fault> {
        let name = self.name()?;
        let array = if self.eat("[") { Some(self.count()?) } else { None };
        if array.is_some() {
            self.expect("]", "for a table, write `repeat h { a[w]: … }`")?;
        }
        if self.at("[") {
            return fault(
                self.peek().span,
                "an array has one length",
                "write `repeat h { a[w]: … }` for a table",
            );
        }
        Ok(Target { name, array, span: self.since(name.span) })
    }

    pub(super) fn count(&mut self) -> Result<Count<'a>, Fault> {
        if self.ahead(1).class == Class::Mark("in") {
            let index = self.name()?;
            self.advance();
            return Ok(Count::Indexed(index, self.range(Commas::Thousands)?));
        }
        let low = self.expression(Commas::Thousands)?;
        if !self.eat("..") {
            return Ok(Count::Exact(low));
        }
        Ok(Count::Unstated(Range { low, high: self.expression(Commas::Thousands)? }))
    }

    fn range(&mut self, commas_at_end: Commas) -> Result<Range<'a>, Fault> {
        let low = self.expression(Commas::Thousands)?;
        self.expect("..", "write a range such as `1..100`; for one computed value, `n+1..n+1`")?;
        Ok(Range { low, high: self.expression(commas_at_end)? })
    }

    fn domain(&mut self) -> Result<Domain<'a>, Fault> {
        let is_call = self.ahead(1).class == Class::Mark("(");
        if is_call && self.eat_word("string") {
            return self.string();
        }
        if is_call && self.eat_word("pattern") {
            self.advance();
            let (text, span) = self.last_argument("write `pattern(\"[a-z]{1,9}\")`")?;
            return Ok(Domain::Pattern(text, span));
        }
        if self.at_choice() {
            let mut literals = vec![self.literal(Commas::Ambiguous)?];
            while self.eat("|") {
                literals.push(self.literal(Commas::Ambiguous)?);
            }
            return Ok(Domain::Choice(literals));
        }
        let start = self.next;
        let range = self.range(Commas::Ambiguous)?;
        let decimals = if self.eat_word("decimals") { Some(self.decimals()?) } else { None };
        if decimals.is_none() {
            self.refuse_grouping_point(start)?;
        }
        let filter = if self.eat_word("prime") {
            Filter::Prime
        } else if self.eat_word("step") {
            Filter::Step(self.expression(Commas::Ambiguous)?)
        } else {
            Filter::All
        };
        Ok(Domain::Range { range, decimals, filter })
    }

    /// Whether the domain is literals, and not a range that starts with one.
    fn at_choice(&mut self) -> bool {
        let start = self.next;
        let is_text = self.peek().class == Class::Text;
        let is_literal = self.literal(Commas::Thousands).is_ok();
        let ends =
            self.at_statement_end() || matches!(self.peek().class, Class::Word | Class::Mark("|" | ","));
        self.next = start;
        is_text || (is_literal && ends)
    }

    fn string(&mut self) -> Result<Domain<'a>, Fault> {
        const ADVICE: &str = "give a length and the characters: `string(n, \"a-z\")`";
        self.advance();
        let low = self.expression(Commas::Thousands)?;
        let high = if self.eat("..") { self.expression(Commas::Thousands)? } else { low.clone() };
        self.expect(",", ADVICE)?;
        let (characters, span) = self.last_argument(ADVICE)?;
        Ok(Domain::String { length: Range { low, high }, characters, span })
    }

    fn last_argument(&mut self, advice: &str) -> Result<(String, Span), Fault> {
        if self.peek().class != Class::Text {
            return self.unexpected("text in double quotes", advice);
        }
        let token = self.advance();
        self.expect(")", advice)?;
        Ok((token.unquoted(), token.span))
    }

    fn decimals(&mut self) -> Result<u32, Fault> {
        match self.peek().text.parse() {
            Ok(digits @ 0..=MAX_DECIMALS) => {
                self.advance();
                Ok(digits)
            }
            _ => self.unexpected("the number of digits", &format!("write a number from 0 to {MAX_DECIMALS}")),
        }
    }

    pub(super) fn order(&mut self) -> Option<Order> {
        ORDERS.into_iter().find(|order| self.eat_word(order.word()))
    }

    fn literal(&mut self, commas: Commas) -> Result<Literal, Fault> {
        if self.peek().class == Class::Text {
            let token = self.advance();
            let text = token.unquoted();
            if text.is_empty()
                || text.contains(|character: char| character.is_whitespace() || character.is_control())
            {
                let advice = "write a field for each token, as in `\"Case\", \"1\"`";
                return fault(token.span, "a literal is one token, without spaces", advice);
            }
            return Ok(Literal::Text(text));
        }
        let sign = if self.eat("-") { -1 } else { 1 };
        if self.peek().class != Class::Number {
            return self.unexpected("an integer or a text", "write a choice as `1 | 2` or `\"L\" | \"R\"`");
        }
        let numeral = self.numeral(commas)?;
        match numeral.form {
            Form::Number { value, decimals: 0 } => Ok(Literal::Integer(sign * value)),
            _ => fault(numeral.span, "a literal number is an integer", "put it in double quotes"),
        }
    }

    fn stray_after_field<T>(&self) -> Result<T, Fault> {
        let token = self.peek();
        let starts_field =
            !matches!(self.ahead(1).class, Class::Newline | Class::End | Class::Mark(";" | "}" | ","));
        let words = ["distinct", "sorted", "increasing", "decimals", "prime", "step"];
        let advice = match token.class {
            Class::Word => match nearest(token.text, words) {
                Some(word) if word == token.text => {
                    "the order is: range, `decimals`, `prime` or `step`, order".into()
                }
                Some(word) => format!("did you mean `{word}`?"),
                None if starts_field => "separate fields with a comma".into(),
                None => "the orders are `distinct`, `sorted` and `increasing`".into(),
            },
            Class::Mark("..") => "name the value, as in `n: 1..100`".into(),
            _ => String::from("separate fields with a comma"),
        };
        self.unexpected("`,` or the end of the line", &advice)
    }

    /// `1 ≤ n, m ≤ 100` gives limits, but not the lines that the values are on, so it shows what to write.
    fn refuse_inequality(&self) -> Result<(), Fault> {
        let is_inside =
            |token: &&Token| !matches!(token.class, Class::Newline | Class::End | Class::Mark(";" | "}"));
        let is_comparison = |token: &Token| matches!(token.class, Class::Compare(_));
        let line: Vec<Token> = self.tokens[self.next..].iter().take_while(is_inside).copied().collect();
        let colon = line.iter().position(|token| token.class == Class::Mark(":"));
        let line = &line[colon.map_or(0, |colon| colon + 1)..];
        let has_call = line.iter().any(|token| token.class == Class::Mark("("));
        if !line.iter().any(is_comparison) || (colon.is_some() && has_call) {
            return Ok(());
        }
        let written = |part: &[Token]| match part {
            [] => "",
            [first, ..] => &self.text[first.span.start..part[part.len() - 1].span.end],
        };
        let signs: Vec<Class> =
            line.iter().filter(|token| is_comparison(token)).map(|token| token.class).collect();
        let parts: Vec<&str> = line.split(is_comparison).map(written).collect();
        let strictness = |sign: Class, offset| match sign {
            Class::Compare(Comparison::AtMost) => Some(""),
            Class::Compare(Comparison::Less) => Some(offset),
            _ => None,
        };
        let advice = match (&parts[..], &signs[..]) {
            ([low, names, high], &[first, second]) => {
                strictness(first, "+1").zip(strictness(second, "-1")).map(|(up, down)| {
                    format!("write `{}: {low}{up}..{high}{down}`", names.replace(", ", " ").replace(',', " "))
                })
            }
            _ => None,
        };
        let advice = advice.unwrap_or("write `n: 1..100`".into()) + " to read it, or start with `require`";
        fault(line[0].span.to(line[line.len() - 1].span), "an inequality is not a line of the input", advice)
    }
}
