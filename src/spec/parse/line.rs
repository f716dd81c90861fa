//! Parses a line of the input: its fields, targets and domains.

use super::Parser;
use super::numeral::Commas;
use super::syntax::{
    Count, Decimals, Domain, Field, Filter, Form, Line, Literal, Range, Target, Term, Values,
};
use super::token::{Class, Token};
use crate::spec::error::{Fault, fault, nearest};
use crate::spec::limits::MAX_DECIMALS;
use crate::spec::rule::{NUMBER_RULES, STRING_RULES};
use crate::spec::{Comparison, Order, Span};

const ORDERS: [Order; 3] = [Order::Distinct, Order::Sorted, Order::Increasing];

impl<'a> Parser<'a> {
    pub(super) fn line(&mut self) -> Result<Line<'a>, Fault> {
        self.refuse_inequality()?;
        let first = self.peek();
        let is_empty = |token: Token| token.class == Class::Text && token.unquoted().is_empty();
        if is_empty(first) && self.rest_of_statement().count() == 1 {
            return Ok(Line { fields: Vec::new(), span: self.advance().span });
        }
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
                None if matches!(first.text, "int" | "long" | "read" | "input") => {
                    "write only names and limits: `n: 1..100`".into()
                }
                None if self.at(",") => {
                    "names that share limits have only spaces between them: `n m: 1..100`".into()
                }
                None => format!("write the limits after a colon: `{}: 1..100`", first.text),
            };
            return self.unexpected("`:`", &advice);
        }
        let domain = if self.at("in") { Domain::Any } else { self.domain()? };
        let (membership, order) = (self.membership()?, self.order());
        let has_exception = order.is_some() && self.eat_word("except");
        let except = has_exception.then(|| self.literal(Commas::Ambiguous)).transpose()?;
        let span = self.since(first.span);
        Ok(Field::Values(Box::new(Values { targets, domain, membership, order, except, span })))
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
        self.refuse_type_name()?;
        let start = self.next;
        if let Some(literals) = self.literals()? {
            return Ok(Domain::Choice(literals));
        }
        let mut ranges = vec![self.range_or_value()?];
        while self.eat("|") {
            ranges.push(self.range_or_value()?);
        }
        let end = self.next;
        let decimals = if self.eat_word("decimals") {
            Decimals::Stated(self.decimals()?)
        } else {
            self.implied_decimals(&ranges)
        };
        if decimals == Decimals::None {
            self.refuse_grouping_point(start)?;
        }
        let range = match <[Range; 1]>::try_from(ranges) {
            Ok([range]) if range.low.span != range.high.span => range,
            Ok(_) => {
                self.next = end;
                return self.unexpected(
                    "`..`",
                    "write a range such as `1..100`; for one computed value, `n+1..n+1`",
                );
            }
            Err(ranges) => return Ok(Domain::Ranges(ranges, decimals)),
        };
        let filter = match NUMBER_RULES.iter().find(|rule| self.eat_word(rule.word())) {
            Some(&rule) => Filter::Rule(rule),
            None if self.eat_word("step") => Filter::Step(self.limit(Commas::Ambiguous)?),
            None => Filter::All,
        };
        Ok(Domain::Range { range, decimals, filter })
    }

    /// The choices, unless there is a range or a name among them.
    fn literals(&mut self) -> Result<Option<Vec<Literal>>, Fault> {
        let (start, mut literals) = (self.next, Vec::new());
        while self.at_choice() {
            literals.push(self.literal(Commas::Ambiguous)?);
            if !self.eat("|") {
                return Ok(Some(literals));
            }
        }
        if literals.iter().any(|literal| matches!(literal, Literal::Text(_))) {
            return self.unexpected(
                "an integer or a text",
                "texts and ranges do not mix: use `one of`, with a line for each",
            );
        }
        self.next = start;
        Ok(None)
    }

    fn range_or_value(&mut self) -> Result<Range<'a>, Fault> {
        let low = self.limit(Commas::Thousands)?;
        let high = if self.eat("..") { self.limit(Commas::Ambiguous)? } else { low.clone() };
        Ok(Range { low, high })
    }

    /// The most digits that an end has after its point. An end such as `1.5e5` or `2.5 * 10^5` implies none,
    /// and nor does a lone `100.000`.
    fn implied_decimals(&self, ranges: &[Range]) -> Decimals {
        let places = |end: &Term| {
            let (whole, fraction) =
                self.text[end.span.start..end.span.end].trim_start_matches(['-', '−']).split_once('.')?;
            let is_plain =
                whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit() || byte == b'_');
            is_plain.then_some(fraction)
        };
        let of_range = |range: &Range| match (places(&range.low), places(&range.high)) {
            (None, Some("000")) => None,
            (Some(low), None) => {
                (low != "000" && low.bytes().all(|digit| digit == b'0')).then_some(low.len())
            }
            (low, high) => low.map(str::len).max(high.map(str::len)),
        };
        let most = ranges.iter().filter_map(of_range).max();
        most.map_or(Decimals::None, |places| Decimals::Implied((places as u32).min(MAX_DECIMALS)))
    }

    /// `n: int`, and `n: [1, 100]`.
    fn refuse_type_name(&self) -> Result<(), Fault> {
        let is_alone =
            !matches!(self.ahead(1).class, Class::Mark(".." | "+" | "-" | "*" | "/" | "|" | "^" | "%" | "["));
        let advice = match self.peek().text {
            "[" | "{" => "write a range as `1..100`, and choices as `1 | 2 | 5`",
            "int" | "integer" | "long" | "number" if is_alone => "write its limits, as in `1..100`",
            "float" | "double" | "real" if is_alone => {
                "write its limits with their places, as in `0.00..1.00`"
            }
            "string" | "str" | "char" | "word" if is_alone => {
                "give a length and the characters: `string(1..100, \"a-z\")`"
            }
            "permutation" | "perm" if is_alone => "write `p[n]: 1..n distinct`",
            _ => return Ok(()),
        };
        self.unexpected("limits", advice)
    }

    /// Whether the domain is literals, and not a range that starts with one.
    fn at_choice(&mut self) -> bool {
        let start = self.next;
        let is_text = self.peek().class == Class::Text;
        let is_literal = self.literal(Commas::Thousands).is_ok();
        let ends = self.at_statement_end()
            || matches!(self.peek().class, Class::Word | Class::Mark("|" | "," | "not" | "in"));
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
        let rule = STRING_RULES.iter().copied().find(|rule| self.eat_word(rule.word()));
        Ok(Domain::String { length: Range { low, high }, characters, span, rule })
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
        let words = ["distinct", "sorted", "increasing", "decimals", "prime", "step", "balanced", "except"];
        let advice = match token.class {
            Class::Word => match nearest(token.text, words) {
                Some("balanced") if token.text == "balanced" => {
                    "it follows a string: `string(n, \"()\") balanced`".into()
                }
                Some("except") if token.text == "except" => {
                    "it follows an order; to leave a value out, write `require x != 0`".into()
                }
                Some(word) if word == token.text => {
                    "the order is: range, `decimals`, `prime` or `step`, `not in`, one order, `except`".into()
                }
                Some(word) => format!("did you mean `{word}`?"),
                None if matches!(token.text, "unique" | "different") => "write `distinct`".into(),
                None if matches!(token.text, "even" | "odd") => {
                    "write `step 2`, which counts from the lower end".into()
                }
                None if matches!(token.text, "decreasing" | "descending") => {
                    "write `repeat i in 2..n { require a[i] < a[i-1] }` after the line".into()
                }
                None if starts_field => "separate fields with a comma".into(),
                None => "the orders are `distinct`, `sorted` and `increasing`".into(),
            },
            Class::Mark("and" | "or") => "put conditions in a `require`; choices are written `1 | 2`".into(),
            Class::Mark("..") => "name the value, as in `n: 1..100`".into(),
            _ => String::from("separate fields with a comma"),
        };
        self.unexpected("`,` or the end of the line", &advice)
    }

    /// `1 ≤ n, m ≤ 100` gives limits, but not the lines that the values are on, so it shows what to write.
    fn refuse_inequality(&self) -> Result<(), Fault> {
        let is_comparison = |token: &Token| matches!(token.class, Class::Compare(_));
        let line: Vec<Token> = self.rest_of_statement().copied().collect();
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
