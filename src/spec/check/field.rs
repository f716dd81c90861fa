//! Checks fields: their targets, counts and domains.

use super::running::wrong_width;
use super::{Checker, describe};
use crate::spec::error::{Fault, fault};
use crate::spec::parse::syntax::{self, Decimals, Literal, Name};
use crate::spec::{
    Alphabet, Arity, Binary, Bounds, Column, Count, CountKind, Domain, Expr, Field, Filter, Kind, Line,
    Members, Membership, NumberRule, Pattern, Role, Slot, Span, Target, Unary, Values,
};

impl<'a> Checker<'a> {
    pub(super) fn values(&mut self, values: &syntax::Values<'a>) -> Result<Values, Fault> {
        let (membership, kinds) = self.membership(values)?;
        let field = self.scope.mark();
        let (mut targets, mut indices) = (Vec::new(), Vec::new());
        for (syntax::Target { name, array, span }, &kind) in values.targets.iter().zip(kinds.iter().cycle()) {
            let length = format!("len({})", name.text);
            let array = array.as_ref().map(|count| self.count(count, &length, &mut indices)).transpose()?;
            let arity = if array.is_some() { Arity::List } else { Arity::One };
            targets.push(Target {
                slot: self.scope.declare(*name, Role::Value, kind, arity)?,
                array,
                span: *span,
            });
        }

        let inside = self.scope.enter_domain(field);
        let has_index = |target: &syntax::Target| matches!(target.array, Some(syntax::Count::Indexed(..)));
        if let [(name, slot)] = indices[..]
            && values.targets.iter().all(has_index)
        {
            self.scope.open_index(name, slot)?;
        }
        let domain = self.domain(&values.domain)?;
        self.scope.leave_domain(field, inside);
        let except =
            values.except.as_ref().map(|literal| exception(literal, kinds[0], values.span)).transpose()?;
        Ok(Values { targets, domain, membership, order: values.order, except, span: values.span })
    }

    /// With the kind of the field's values, or of each if they are a tuple.
    fn membership(&mut self, values: &syntax::Values<'a>) -> Result<(Option<Membership>, Vec<Kind>), Fault> {
        let own = match &values.domain {
            syntax::Domain::Range { decimals, .. } | syntax::Domain::Ranges(_, decimals) => {
                Some(Kind::Number { decimals: self.places(*decimals).unwrap_or(0) })
            }
            syntax::Domain::Choice(literals) if integers(literals).is_some() => Some(Kind::INTEGER),
            syntax::Domain::Any => None,
            _ => Some(Kind::Text),
        };
        let Some(written) = &values.membership else { return Ok((None, Vec::from_iter(own))) };
        let (list, kinds) = self.list(&written.list)?;
        if let (crate::spec::Node::List(slot), Some(own)) = (&list.node, own) {
            self.learn(*slot, vec![own; kinds.len()], values.span)?;
        }
        let is_tuple = kinds.len() > 1;
        if is_tuple
            && (values.targets.len() != kinds.len()
                || values.targets.iter().any(|target| target.array.is_some()))
        {
            return wrong_width(values.span, values.targets.len(), kinds.len());
        }
        if let Some((own, &other)) = own.and_then(|own| Some((own, kinds.iter().find(|&&kind| kind != own)?)))
        {
            let message = format!(
                "this is {}, but the list holds {}",
                describe(own, Arity::One),
                describe(other, Arity::One)
            );
            return fault(values.span, message, "give them the same kind, and the same number of places");
        }
        if values.order.is_some() && kinds.iter().any(|&kind| kind != kinds[0]) {
            return fault(values.span, "values of different kinds have no order", "remove the order");
        }
        Ok((Some(Membership { list, is_inside: written.is_inside, is_tuple }), kinds))
    }

    fn places(&self, decimals: Decimals) -> Option<u32> {
        match decimals {
            Decimals::Stated(places) => Some(places),
            Decimals::Implied(places) if self.reading.implies_decimals => Some(places),
            _ => None,
        }
    }

    /// The arrays of a field share an index of the same name, which `indices` keeps track of.
    pub(super) fn count(
        &mut self,
        count: &syntax::Count<'a>,
        name: &str,
        indices: &mut Vec<(Name<'a>, Slot)>,
    ) -> Result<Count, Fault> {
        let (kind, span) = match count {
            syntax::Count::Exact(term) => (CountKind::Exact(self.size(term)?), term.span),
            syntax::Count::Unstated(range) => (CountKind::Unstated(self.sizes(range)?), range.span()),
            syntax::Count::Indexed(index, range) => {
                let span = index.span.to(range.span());
                let range = Bounds { low: self.integer(&range.low)?, high: self.integer(&range.high)? };
                if !indices.iter().any(|(other, _)| other.text == index.text) {
                    indices.push((*index, self.scope.hidden_slot(index.text, Role::Derived, index.span)?));
                }
                let shared =
                    indices.iter().position(|(other, _)| other.text == index.text).unwrap_or_default();
                (CountKind::Indexed { index: indices[shared].1, range }, span)
            }
        };
        Ok(Count { slot: self.scope.hidden_slot(name, Role::Count, span)?, kind, span })
    }

    fn domain(&mut self, domain: &syntax::Domain<'a>) -> Result<Domain, Fault> {
        match domain {
            syntax::Domain::Range { range, decimals, filter } => {
                self.range(range, self.places(*decimals), filter)
            }
            syntax::Domain::Ranges(ranges, decimals) => {
                let ranges = ranges.iter().map(|range| self.bounds(range, self.places(*decimals)));
                ranges.collect::<Result<_, _>>().map(Domain::Ranges)
            }
            syntax::Domain::Any => Ok(Domain::Any),
            syntax::Domain::Choice(literals) => Ok(choice(literals)),
            syntax::Domain::String { length, characters, span, rule } => {
                let (length, alphabet) = (self.sizes(length)?, alphabet(characters, *span)?);
                match rule.and_then(|rule| Some((rule.word(), rule.objection(&alphabet)?))) {
                    Some((word, advice)) => {
                        fault(*span, format!("`{word}` means nothing for these characters"), advice)
                    }
                    None => Ok(Domain::String { length, alphabet, rule: *rule }),
                }
            }
            syntax::Domain::Pattern(text, span) => match Pattern::parse(text) {
                Ok(pattern) => Ok(Domain::Pattern(pattern)),
                Err(reason) => fault(*span, "this pattern cannot be used", reason),
            },
        }
    }

    fn range(
        &mut self,
        range: &syntax::Range<'a>,
        decimals: Option<u32>,
        filter: &syntax::Filter<'a>,
    ) -> Result<Domain, Fault> {
        let bounds = self.bounds(range, decimals)?;
        let decimals = decimals.unwrap_or(0);
        let filter = match filter {
            syntax::Filter::All => Filter::All,
            syntax::Filter::Rule(rule) => ruled(*rule, &bounds, decimals, range.span())?,
            syntax::Filter::Step(term) => {
                let step = self.single_number(term)?;
                let fits = step.kind.decimals() <= decimals;
                match self.rounded_down(step, decimals)?.constant() {
                    Some(step @ 1..) if fits => Filter::Step(step),
                    _ => {
                        let advice = "for a step that varies, write `require (x - low) % k == 0`";
                        return fault(
                            term.span,
                            "a step is a positive constant, as precise as its range",
                            advice,
                        );
                    }
                }
            }
        };
        Ok(Domain::Range { bounds, filter })
    }

    fn bounds(&mut self, range: &syntax::Range<'a>, decimals: Option<u32>) -> Result<Bounds, Fault> {
        let bounds = match decimals {
            None => Bounds { low: self.integer(&range.low)?, high: self.integer(&range.high)? },
            Some(decimals) => self.decimal_bounds(range, decimals)?,
        };
        refuse_empty(&bounds, range.span())?;
        Ok(bounds)
    }

    fn decimal_bounds(&mut self, range: &syntax::Range<'a>, decimals: u32) -> Result<Bounds, Fault> {
        let (low, high) = (self.single_number(&range.low)?, self.single_number(&range.high)?);
        let span = low.span;
        let low = if low.kind.decimals() <= decimals {
            self.rounded_down(low, decimals)?
        } else {
            let negated = self.unary(Unary::Negate, low, span)?;
            let rounded = self.rounded_down(negated, decimals)?;
            self.unary(Unary::Negate, rounded, span)?
        };
        Ok(Bounds { low, high: self.rounded_down(high, decimals)? })
    }

    /// The number of whole units of 10^-decimals in `number`, as an integer.
    fn rounded_down(&mut self, number: Expr, decimals: u32) -> Result<Expr, Fault> {
        let (span, excess) = (number.span, number.kind.decimals().saturating_sub(decimals));
        let units = Expr { kind: Kind::INTEGER, ..self.widened(number, decimals)? };
        match excess {
            0 => Ok(units),
            _ => self.folded(Binary::Divide, units, Self::power_of_ten(excess, span), Kind::INTEGER, span),
        }
    }

    fn sizes(&mut self, range: &syntax::Range<'a>) -> Result<Bounds, Fault> {
        let bounds = Bounds { low: self.size(&range.low)?, high: self.size(&range.high)? };
        refuse_empty(&bounds, range.span())?;
        Ok(bounds)
    }

    fn size(&mut self, term: &syntax::Term<'a>) -> Result<Expr, Fault> {
        let size = self.integer(term)?;
        if size.constant().is_some_and(i128::is_negative) {
            return fault(term.span, "a count cannot be negative", "write 0 or more");
        }
        Ok(size)
    }

    fn integer(&mut self, term: &syntax::Term<'a>) -> Result<Expr, Fault> {
        let number = self.single_number(term)?;
        if number.kind != Kind::INTEGER {
            let advice = "for decimal values, write both ends with their places, or add `decimals 6`; `/` gives an integer";
            return fault(term.span, "expected an integer, found a decimal", advice);
        }
        Ok(number)
    }

    fn single_number(&mut self, term: &syntax::Term<'a>) -> Result<Expr, Fault> {
        let expr = self.term(term)?;
        let advice = match (expr.kind, expr.arity) {
            (Kind::Number { .. }, Arity::List) => "use `max(…)`, `sum(…)` or one element, as in `a[i]`",
            (Kind::Number { .. }, _) => return Ok(expr),
            (Kind::Text, _) => "use `len(…)`, or `string(1, \"a-z\")` for a letter",
            (Kind::Truth, _) => "put conditions in a `require`",
        };
        fault(
            term.span,
            format!("a limit or a count is one number, but this is {}", describe(expr.kind, expr.arity)),
            advice,
        )
    }
}

fn exception(literal: &Literal, kind: Kind, span: Span) -> Result<Column, Fault> {
    let mut value = Column::new(kind);
    match (literal, kind) {
        (_, Kind::Text) => value.texts_mut().push(literal.token().chars()),
        (Literal::Integer(number), _) => {
            value.numbers_mut().push(number.saturating_mul(10i128.pow(kind.decimals())))
        }
        (Literal::Text(_), _) => {
            return fault(span, "the exception is a text, but the values are numbers", "remove its quotes");
        }
    }
    Ok(value)
}

fn integers(literals: &[Literal]) -> Option<Vec<i128>> {
    let integer = |literal: &Literal| match literal {
        Literal::Integer(value) => Some(*value),
        Literal::Text(_) => None,
    };
    literals.iter().map(integer).collect()
}

/// Among texts, an integer is a text too.
fn choice(literals: &[Literal]) -> Domain {
    fn ordered<T: Ord>(mut options: Vec<T>) -> Vec<T> {
        options.sort();
        options.dedup();
        options
    }
    match integers(literals) {
        Some(numbers) => Domain::Numbers(ordered(numbers)),
        None => {
            Domain::Texts(ordered(literals.iter().map(|literal| literal.token().chars().collect()).collect()))
        }
    }
}

fn alphabet(characters: &str, span: Span) -> Result<Alphabet, Fault> {
    let characters: Vec<char> = characters.chars().collect();
    let (mut rest, mut ranges) = (&characters[..], Vec::new());
    while let [first, tail @ ..] = rest {
        let (last, tail) = if let ['-', last, tail @ ..] = tail { (last, tail) } else { (first, tail) };
        if last < first {
            return fault(
                span,
                format!("`{first}-{last}` runs backwards"),
                "for a `-` itself, put it first or last",
            );
        }
        ranges.push(*first..=*last);
        rest = tail;
    }
    let alphabet = Alphabet::new(ranges);
    match alphabet.iter().next() {
        Some(' '..) => Ok(alphabet.clone()),
        Some(_) => fault(span, "a string cannot hold tabs or control characters", "remove them"),
        None => fault(span, "a string needs some characters", "list them, as in \"a-z\""),
    }
}

fn refuse_empty(bounds: &Bounds, span: Span) -> Result<(), Fault> {
    match (bounds.low.constant(), bounds.high.constant()) {
        (Some(low), Some(high)) if low > high => {
            fault(span, "this range is empty", "put the lower end first")
        }
        _ => Ok(()),
    }
}

fn ruled(rule: &'static dyn NumberRule, bounds: &Bounds, decimals: u32, span: Span) -> Result<Filter, Fault> {
    let (word, greatest, filter) = (rule.word(), rule.ends().1, Filter::Rule(rule));
    match (bounds.low.constant(), bounds.high.constant()) {
        _ if decimals > 0 => {
            fault(span, format!("a decimal is not {word}"), format!("remove the decimals or `{word}`"))
        }
        (_, Some(high)) if high > greatest => {
            fault(span, format!("a {word} may be at most {greatest}"), "lower the upper end")
        }
        (Some(low), Some(high)) if Members::of((low, high).into(), filter).at_least(low).is_none() => {
            fault(span, format!("this range has no {word}"), "widen it")
        }
        _ => Ok(filter),
    }
}

/// Whatever runs to the end of the line has to be last on it.
pub fn refuse_text_after_open_end(line: &Line) -> Result<(), Fault> {
    for (position, field) in line.fields.iter().enumerate() {
        let Field::Values(values) = field else { continue };
        let has_spaces = values.domain.has_spaces();
        for (nth, target) in values.targets.iter().enumerate() {
            let is_last = position + 1 == line.fields.len() && nth + 1 == values.targets.len();
            let is_unstated = matches!(target.array, Some(Count { kind: CountKind::Unstated(_), .. }));
            if has_spaces && (target.array.is_some() || !is_last) {
                let advice = "make it one value, and the last of its line";
                return fault(target.span, "a string with spaces runs to the end of the line", advice);
            }
            if is_unstated && !is_last {
                let advice = "make it the last of its line, or read its length first";
                return fault(target.span, "an array of unstated length runs to the end of the line", advice);
            }
        }
    }
    Ok(())
}
