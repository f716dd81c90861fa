//! Checks calls of the built-in functions.

use super::Checker;
use super::term::{Checked, mistyped};
use crate::spec::error::{Fault, fault, nearest};
use crate::spec::parse::syntax::{Form, Name, Term};
use crate::spec::{Arity, Binary, Expr, Kind, Node, Reduce, Role, Span, Unary};

/// Each function, and how it is called.
const FUNCTIONS: [(&str, &str); 10] = [
    ("min", "`min(a)` or `min(x, y)`"),
    ("max", "`max(a)` or `max(x, y)`"),
    ("sum", "`sum(a)`, or `sum(a) + sum(b)`"),
    ("abs", "`abs(x)`"),
    ("gcd", "`gcd(x, y)`"),
    ("any", "`any(a > 0)`"),
    ("all", "`all(a > 0)`"),
    ("distinct", "`distinct(a)`; for pairs, `repeat n as distinct(x, y)`"),
    ("len", "`len(s)`"),
    ("count", "`count(a > 0)` or `count(s, \"x\")`"),
];

impl<'a> Checker<'a> {
    pub(super) fn call(&mut self, function: Name, arguments: &[Term<'a>], span: Span) -> Checked {
        let (reduce, list) = match (function.text, arguments) {
            ("count" | "len", [Term { form: Form::Call(Name { text: "distinct", .. }, inner), .. }])
                if inner.len() == 1 =>
            {
                (Reduce::Different, self.total(&inner[0], span, Self::term)?)
            }
            ("min", [list]) => (Reduce::Min, self.number(list)?),
            ("max", [list]) => (Reduce::Max, self.number(list)?),
            ("sum", [list]) => (Reduce::Sum, self.total(list, span, Self::number)?),
            ("any", [list]) => (Reduce::Any, self.truth(list)?),
            ("all", [list]) => (Reduce::All, self.truth(list)?),
            ("count", [list]) => (Reduce::Count, self.truth(list)?),
            ("count", [texts, character]) => {
                (Reduce::Occurrences(self.character(character)?), self.texts(texts)?)
            }
            ("distinct", [list]) => (Reduce::Distinct, self.total(list, span, Self::term)?),
            ("len", [list]) => (Reduce::Len, self.term_or_any_list(list)?),
            ("abs", [number]) => {
                return self.number(number).and_then(|number| self.unary(Unary::Abs, number, span));
            }
            ("min", [first, rest @ ..]) => return self.pairwise(Binary::Min, first, rest, span),
            ("max", [first, rest @ ..]) => return self.pairwise(Binary::Max, first, rest, span),
            ("gcd", [first, rest @ ..]) if !rest.is_empty() => {
                return self.pairwise(Binary::Gcd, first, rest, span);
            }
            _ => return misused(function, span),
        };
        Ok(self.reduced(reduce, list, span))
    }

    /// The list of a total. Inside its `repeat` a name is one value, whose total can only mean that of all rounds.
    fn total(&mut self, list: &Term<'a>, span: Span, check: fn(&mut Self, &Term<'a>) -> Checked) -> Checked {
        let expr = check(self, list)?;
        let depth = |part: &Expr| match part.node {
            Node::Name { slot, depth } if self.scope.slot(slot).role != Role::Running => Some(depth),
            _ => None,
        };
        let parts = expr.parts();
        let is_single = parts
            .iter()
            .all(|part| part.arity == Arity::One && (part.name().is_none() || depth(part).is_some()));
        let Some(depth @ 1..) = parts.into_iter().filter_map(depth).max().filter(|_| is_single) else {
            return Ok(expr);
        };
        let outer = self.total_depth.replace(depth);
        let widened = check(self, list);
        self.total_depth = outer;
        self.own_totals.push(span);
        widened
    }

    fn reduced(&mut self, reduce: Reduce, list: Expr, span: Span) -> Expr {
        let kind = match reduce {
            Reduce::Len if list.kind == Kind::Text && !matches!(list.node, Node::List(_)) => {
                let arity = list.arity;
                return self.expr(Node::Unary(Unary::Length, Box::new(list)), Kind::INTEGER, arity, span);
            }
            Reduce::Min | Reduce::Max | Reduce::Sum => list.kind,
            Reduce::Any | Reduce::All | Reduce::Distinct => Kind::Truth,
            Reduce::Len | Reduce::Count | Reduce::Different | Reduce::Occurrences(_) => Kind::INTEGER,
        };
        self.expr(Node::Reduce(reduce, Box::new(list)), kind, Arity::One, span)
    }

    fn pairwise(&mut self, operator: Binary, first: &Term<'a>, rest: &[Term<'a>], span: Span) -> Checked {
        let operand = if operator == Binary::Gcd { Self::integers } else { Self::number };
        let first = operand(self, first)?;
        rest.iter().try_fold(first, |left, right| {
            let right = operand(self, right)?;
            self.arithmetic(operator, left, right, span)
        })
    }

    fn texts(&mut self, term: &Term<'a>) -> Checked {
        let expr = self.term(term)?;
        if expr.kind == Kind::Text {
            Ok(expr)
        } else {
            mistyped(&expr, "a text", "for numbers, write `count(a == 1)`")
        }
    }

    fn character(&mut self, term: &Term<'a>) -> Result<char, Fault> {
        match self.term(term)?.node {
            Node::Text(text) if text.len() == 1 => Ok(text[0]),
            _ => {
                let advice = "to count equal values, write `count(a == x)`";
                fault(term.span, "expected one character in double quotes", advice)
            }
        }
    }
}

fn misused(Name { text, span: name_span }: Name, span: Span) -> Checked {
    if let Some((_, usage)) = FUNCTIONS.iter().find(|(name, _)| *name == text) {
        return fault(span, format!("`{text}` does not take these arguments"), format!("write {usage}"));
    }
    let names = FUNCTIONS.map(|(name, _)| name);
    let advice = match nearest(text, names) {
        _ if matches!(text, "size" | "length") => "write `len(…)`".into(),
        _ if matches!(text, "pow" | "sqrt") => {
            "write a power with `^`, and square both sides instead of taking a root".into()
        }
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("the functions are {}", names.join(", ")),
    };
    fault(name_span, format!("there is no function `{text}`"), advice)
}
