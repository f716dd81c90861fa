//! Parses the formulas among a line's atoms. Where none starts, a method gives `None` and takes nothing.

use super::formula::{Chain, Formula, Name};
use super::lexer::{Atom, Class, FRACTION, SET};
use crate::spec::{Binary, Comparison};

const MAX_DEPTH: usize = 12;
/// Brackets are parsed again for each reading of what is around them, so the work is bounded.
const MAX_STEPS: usize = 50_000;

pub struct Parser<'a> {
    atoms: &'a [Atom],
    pub at: usize,
    /// Whether a space within one formula may stand for a product.
    multiplies_across_spaces: bool,
    is_in_bars: bool,
    is_in_subscript: bool,
    depth: usize,
    steps: usize,
}

impl<'a> Parser<'a> {
    pub fn new(atoms: &'a [Atom]) -> Self {
        Self {
            atoms,
            at: 0,
            multiplies_across_spaces: false,
            is_in_bars: false,
            is_in_subscript: false,
            depth: 0,
            steps: 0,
        }
    }

    pub fn peek(&self) -> Option<&'a Atom> {
        self.atoms.get(self.at)
    }

    fn eat(&mut self, mark: char) -> Option<()> {
        (self.peek()?.class == Class::Mark(mark)).then(|| self.at += 1)
    }

    fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let before = (self.at, self.is_in_bars, self.is_in_subscript);
        let parsed = parse(self);
        (self.at, self.is_in_bars, self.is_in_subscript) =
            (if parsed.is_some() { self.at } else { before.0 }, before.1, before.2);
        parsed
    }

    /// One chain of comparisons. `x ∈ {1, 2}` is `x = (1, 2)`, with the options as its last group.
    pub fn chain(&mut self) -> Option<Chain> {
        self.multiplies_across_spaces = true;
        let chain = self.attempt(|parser| {
            let mut first = vec![parser.expression()?];
            while !first[0].names().is_empty()
                && let Some(next) = parser.attempt(|parser| {
                    parser
                        .eat(',')
                        .and_then(|()| parser.expression())
                        .filter(|next| *next == Formula::Dots || !next.names().is_empty())
                })
            {
                first.push(next);
            }
            if let Some(options) = parser.attempt(|parser| {
                parser
                    .eat('∈')
                    .and_then(|()| parser.eat(SET[0]).or_else(|| parser.eat('{')))
                    .and_then(|()| parser.list())
                    .filter(|_| parser.eat(SET[1]).or_else(|| parser.eat('}')).is_some())
            }) {
                return Some(Chain { groups: vec![first, options], comparisons: vec![Comparison::Equal] });
            }
            let mut chain = Chain { groups: vec![first], comparisons: Vec::new() };
            while let Some((comparison, next)) =
                parser.attempt(|parser| Some((parser.comparison()?, parser.expression()?)))
            {
                chain.comparisons.push(comparison);
                let group = parser.attempt(|parser| parser.rest_of_group(&chain, next.clone()));
                chain.groups.push(group.unwrap_or(vec![next]));
            }
            (!chain.comparisons.is_empty()).then_some(chain)
        });
        self.multiplies_across_spaces = false;
        chain
    }

    fn comparison(&mut self) -> Option<Comparison> {
        let Class::Compare(comparison) = self.peek()?.class else { return None };
        self.at += 1;
        Some(comparison)
    }

    /// The comma of `1 ≤ a, b ≤ 9` joins names, and that of `1 ≤ a ≤ n, b ≤ 9` joins chains.
    fn rest_of_group(&mut self, chain: &Chain, first: Formula) -> Option<Vec<Formula>> {
        let is_rising = |comparison| matches!(comparison, Comparison::Less | Comparison::AtMost);
        (chain.comparisons.len() == 1
            && !first.names().is_empty()
            && chain.comparisons[0] != Comparison::NotEqual)
            .then_some(())?;
        let mut group = vec![first];
        while let Some(next) = self.attempt(|parser| {
            parser
                .eat(',')
                .and_then(|()| parser.expression())
                .filter(|next| *next == Formula::Dots || !next.names().is_empty())
        }) {
            group.push(next);
        }
        self.attempt(|parser| {
            parser.eat(',').filter(|()| matches!(parser.peek(), Some(Atom { class: Class::Compare(_), .. })))
        });
        match self.peek().map(|atom| &atom.class) {
            Some(&Class::Compare(next)) => {
                (is_rising(next) && is_rising(chain.comparisons[0])).then_some(group)
            }
            _ => Some(group),
        }
    }

    fn list(&mut self) -> Option<Vec<Formula>> {
        let mut items = vec![self.expression()?];
        while let Some(next) = self.attempt(|parser| parser.eat(',').and_then(|()| parser.expression())) {
            items.push(next);
        }
        Some(items)
    }

    pub fn expression(&mut self) -> Option<Formula> {
        let mut terms = vec![(Binary::Add, self.product()?)];
        let sign = |parser: &mut Self| {
            parser.eat('+').map(|()| Binary::Add).or_else(|| parser.eat('-').map(|()| Binary::Subtract))
        };
        while let Some(next) = self.attempt(|parser| Some((sign(parser)?, parser.product()?))) {
            terms.push(next);
        }
        let last = terms.last().map(|(_, last)| last.clone())?;
        if terms.len() > 2 && terms.iter().any(|(_, term)| *term == Formula::Dots) {
            return Some(Formula::Total(Box::new(last)));
        }
        terms
            .into_iter()
            .reduce(|(_, left), (operator, right)| (operator, left.with(operator, right)))
            .map(|(_, sum)| sum)
    }

    fn product(&mut self) -> Option<Formula> {
        if let Some(negated) = self.attempt(|parser| parser.eat('-').and_then(|()| parser.power())) {
            return Some(self.more_factors(negated).negated());
        }
        self.power().map(|first| self.more_factors(first))
    }

    fn more_factors(&mut self, mut product: Formula) -> Formula {
        let written = [('*', Binary::Multiply), ('/', Binary::Divide), ('%', Binary::Remainder)];
        while let Some((operator, factor)) = self.attempt(|parser| {
            if let Some((_, operator)) = written.into_iter().find(|(mark, _)| parser.eat(*mark).is_some()) {
                return Some((operator, parser.power()?));
            }
            let (last, next) = (&parser.atoms[parser.at - 1], parser.peek()?);
            let is_close = last.formula == next.formula
                && (!next.follows_space
                    || (next.formula.is_some() && (parser.multiplies_across_spaces || parser.depth > 0)));
            let is_factor = matches!(next.class, Class::Name(_) | Class::Mark('(' | FRACTION))
                || (parser.is_in_subscript && matches!(next.class, Class::Number(_)));
            let is_number =
                |formula: &Formula| !matches!(formula, Formula::Tuple(_) | Formula::Dots | Formula::Text(_));
            (is_close && is_factor && is_number(&product)).then_some(())?;
            Some((Binary::Multiply, parser.power().filter(is_number)?))
        }) {
            product = match (product, factor) {
                (Formula::Decimal(digits), Formula::Integer(scale))
                    if operator == Binary::Multiply
                        && let Ok(value) = digits.parse::<f64>() =>
                {
                    Formula::Integer((value * scale as f64).round() as i128)
                }
                // In a subscript, `M1` is two indices.
                (left, right) if self.is_in_subscript => {
                    Formula::Binary(operator, Box::new(left), Box::new(right))
                }
                (left, right) => left.with(operator, right),
            };
        }
        product
    }

    fn power(&mut self) -> Option<Formula> {
        let base = self.primary()?;
        let exponent = self.attempt(|parser| {
            parser
                .eat('^')
                .and_then(|()| parser.eat('-').map_or(Some(1), |()| Some(-1)))
                .zip(parser.primary())
        });
        Some(match (base, exponent) {
            (base, None) => base,
            (Formula::Integer(10), Some((sign, Formula::Integer(power))))
                if (-30..0).contains(&power.saturating_mul(sign)) =>
            {
                Formula::Decimal(format!("0.{}1", "0".repeat(power.unsigned_abs() as usize - 1)))
            }
            (base, Some((_, exponent))) => base.with(Binary::Power, exponent),
        })
    }

    pub fn primary(&mut self) -> Option<Formula> {
        self.steps += 1;
        (self.depth < MAX_DEPTH && self.steps < MAX_STEPS).then_some(())?;
        self.depth += 1;
        let parsed = self.attempt(|parser| {
            let atom = parser.peek()?;
            parser.at += 1;
            match &atom.class {
                Class::Number(digits) => Some(parser.number(digits)),
                Class::Code(code) => Some(Formula::Text(code.clone())),
                Class::Dots => Some(Formula::Dots),
                Class::Name(name) => Some(parser.call(name).unwrap_or_else(|| parser.subscripted(name))),
                Class::Mark('(') => parser.enclosed(')'),
                Class::Mark('⌈') => match parser.enclosed('⌉')? {
                    Formula::Binary(Binary::Divide, above, below) => {
                        Some(above.with(Binary::Add, (*below).clone()).plus(-1).with(Binary::Divide, *below))
                    }
                    _ => None,
                },
                Class::Mark('{') => match parser.enclosed('}')? {
                    Formula::Name(Name { base, subscripts }) if subscripts.is_empty() => {
                        Some(parser.call(&base).unwrap_or_else(|| parser.subscripted(&base)))
                    }
                    inner => Some(inner),
                },
                Class::Mark('|') if !std::mem::replace(&mut parser.is_in_bars, true) => parser
                    .expression()
                    .filter(|_| parser.eat('|').is_some())
                    .map(|inner| Formula::Bars(Box::new(inner))),
                Class::Mark(FRACTION) => Some(parser.group()?.with(Binary::Divide, parser.group()?)),
                Class::Mark('∑') => {
                    while parser.eat('_').or_else(|| parser.eat('^')).is_some() {
                        let len = if parser.eat('{').is_some() {
                            parser.atoms[parser.at..]
                                .iter()
                                .position(|atom| atom.class == Class::Mark('}'))?
                        } else {
                            0
                        };
                        parser.at = (parser.at + len + 1).min(parser.atoms.len());
                    }
                    parser.product().map(|item| Formula::Total(Box::new(item)))
                }
                _ => None,
            }
        });
        self.depth -= 1;
        parsed
    }

    /// With the exponent of `2e5`.
    fn number(&mut self, digits: &str) -> Formula {
        if let [
            Atom { class: Class::Name(e) | Class::Word(e), follows_space: false, .. },
            Atom { class: Class::Number(power), follows_space: false, .. },
            ..,
        ] = &self.atoms[self.at..]
            && let ("e", Ok(value)) = (&**e, format!("{digits}e{power}").parse::<f64>())
        {
            self.at += 2;
            return Formula::Integer(value as i128);
        }
        digits.parse().map_or_else(|_| Formula::Decimal(digits.into()), Formula::Integer)
    }

    fn group(&mut self) -> Option<Formula> {
        if self.eat('{').is_some() { self.enclosed('}') } else { self.primary() }
    }

    fn enclosed(&mut self, closing: char) -> Option<Formula> {
        self.is_in_bars = false;
        let mut items = self.list()?;
        self.eat(closing)?;
        if items.len() == 1 { items.pop() } else { Some(Formula::Tuple(items)) }
    }

    fn call(&mut self, name: &str) -> Option<Formula> {
        let operator = [("min", Binary::Min), ("max", Binary::Max), ("gcd", Binary::Gcd)]
            .into_iter()
            .find(|(own, _)| *own == name)?
            .1;
        self.attempt(|parser| {
            let (_, closing) = [('(', ')'), (SET[0], SET[1]), ('{', '}')]
                .into_iter()
                .find(|(opening, _)| parser.eat(*opening).is_some())?;
            let Formula::Tuple(arguments) = parser.enclosed(closing)? else { return None };
            arguments.into_iter().reduce(|left, right| left.with(operator, right))
        })
    }

    fn subscripted(&mut self, base: &str) -> Formula {
        let mut name = Name::plain(base);
        while self
            .peek()
            .is_some_and(|atom| !atom.follows_space && matches!(atom.class, Class::Mark('\'' | '′')))
        {
            (name.base, self.at) = (name.base + "p", self.at + 1);
        }
        while let Some(subscript) = self.attempt(|parser| {
            parser.is_in_subscript = true;
            let (last, next) = (&parser.atoms[parser.at - 1], parser.peek()?);
            parser.at += 1;
            match &next.class {
                Class::Mark('_') => match &parser.peek()?.class {
                    Class::Name(letter) => {
                        Some(Formula::Name(Name::plain(letter))).inspect(|_| parser.at += 1)
                    }
                    _ => parser.group(),
                },
                Class::Mark('[') if !next.follows_space => parser.enclosed(']'),
                Class::Number(digits)
                    if !next.follows_space
                        && last.formula.is_none()
                        && next.formula.is_none()
                        && name.subscripts.is_empty() =>
                {
                    digits.parse().ok().map(Formula::Integer)
                }
                _ => None,
            }
        }) {
            name.subscripts.extend(if let Formula::Tuple(parts) = subscript {
                parts
            } else {
                vec![subscript]
            });
        }
        Formula::Name(name)
    }
}
