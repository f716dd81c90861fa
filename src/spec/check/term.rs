//! Checks the types of operators, lines up decimals, and folds constants.

use super::{Checker, describe};
use crate::spec::error::{Fault, fault};
use crate::spec::eval::Cause;
use crate::spec::limits::{MAX_DECIMALS, MAX_EXPRESSION_SIZE};
use crate::spec::parse::syntax::{Form, Term};
use crate::spec::{Arity, Binary, Comparison, Expr, Kind, Node, Role, Span, Unary};

pub type Checked = Result<Expr, Fault>;

impl<'a> Checker<'a> {
    pub(super) fn term(&mut self, term: &Term<'a>) -> Checked {
        let expr = self.term_or_any_list(term)?;
        match expr.node {
            Node::List(slot) if !matches!(self.item_kinds(slot)[..], [Kind::Number { .. }]) => {
                let advice = "use it with `in`, `not in`, `len`, `add` and `remove`";
                fault(expr.span, "a `var` list of texts or tuples has no value to compute with", advice)
            }
            _ => Ok(expr),
        }
    }

    pub(super) fn term_or_any_list(&mut self, term: &Term<'a>) -> Checked {
        let span = term.span;
        match &term.form {
            Form::Number { value, decimals } => {
                Ok(constant(*value, Kind::Number { decimals: *decimals }, span))
            }
            Form::Text(text) => {
                Ok(self.expr(Node::Text(text.chars().collect()), Kind::Text, Arity::One, span))
            }
            Form::Name(name) => {
                let mut binding = self.scope.resolve(*name)?.clone();
                self.mark_used(binding.slot);
                if self.total_depth == Some(binding.depth) && binding.constant.is_none() {
                    (binding.depth, binding.arity) = (binding.depth - 1, Arity::List);
                }
                let name = match self.scope.slot(binding.slot).role {
                    Role::List => Node::List(binding.slot),
                    _ => Node::Name { slot: binding.slot, depth: binding.depth },
                };
                Ok(self.expr(
                    binding.constant.map_or(name, Node::Constant),
                    binding.kind,
                    binding.arity,
                    span,
                ))
            }
            Form::Member(item, membership) => self.member(item, membership, span),
            Form::Tuple(_) => fault(
                span,
                "a tuple is not a value",
                "it can stand before `in`, and after `add` and `remove`",
            ),
            Form::Unary(operator, operand) => {
                let operand =
                    if *operator == Unary::Not { self.truth(operand)? } else { self.number(operand)? };
                self.unary(*operator, operand, span)
            }
            Form::Binary(operator @ (Binary::And | Binary::Or), left, right) => {
                let (left, right) = (self.truth(left)?, self.truth(right)?);
                self.folded(*operator, left, right, Kind::Truth, span)
            }
            Form::Binary(operator, left, right) => {
                let (left, right) = (self.number(left)?, self.number(right)?);
                self.arithmetic(*operator, left, right, span)
            }
            Form::Chain(first, links) => self.chain(first, links),
            Form::Call(function, arguments) => self.call(*function, arguments, span),
            Form::Subscript(list, index) => self.subscript(list, index, span),
        }
    }

    pub(super) fn truth(&mut self, term: &Term<'a>) -> Checked {
        let expr = self.term(term)?;
        if expr.kind == Kind::Truth {
            Ok(expr)
        } else {
            mistyped(&expr, "a condition", "compare it, as in `n > 0`")
        }
    }

    pub(super) fn number(&mut self, term: &Term<'a>) -> Checked {
        let expr = self.term(term)?;
        match expr.kind {
            Kind::Number { .. } => Ok(expr),
            Kind::Truth => mistyped(&expr, "a number", "`count(…)` gives how many hold"),
            Kind::Text => mistyped(&expr, "a number", "`len(…)` gives its length"),
        }
    }

    pub(super) fn integers(&mut self, term: &Term<'a>) -> Checked {
        let expr = self.number(term)?;
        if expr.kind == Kind::INTEGER {
            Ok(expr)
        } else {
            mistyped(&expr, "an integer", "`x / 1` rounds down")
        }
    }

    pub(super) fn expr(&mut self, node: Node, kind: Kind, arity: Arity, span: Span) -> Expr {
        let is_costly = arity == Arity::List || matches!(node, Node::Reduce(..));
        // A `var` list answers at once, and changes too often for a memo to pay.
        let is_quick = matches!(&node, Node::Reduce(_, list) if matches!(list.node, Node::List(_)));
        let memo = (is_costly && !is_quick && self.scope.in_loop()).then(|| self.new_memo());
        Expr { node, kind, arity, span, memo }
    }

    pub(super) fn unary(&mut self, operator: Unary, operand: Expr, span: Span) -> Checked {
        let (kind, arity) = (operand.kind, operand.arity);
        match operand.constant() {
            Some(value) => exact(operator.apply(value), kind, span),
            None => Ok(self.expr(Node::Unary(operator, Box::new(operand)), kind, arity, span)),
        }
    }

    pub(super) fn arithmetic(&mut self, operator: Binary, left: Expr, right: Expr, span: Span) -> Checked {
        let (first, second) = (left.kind.decimals(), right.kind.decimals());
        let decimals = match (operator, right.constant()) {
            (Binary::Multiply, _) => first + second,
            (Binary::Divide, _) => 0,
            (Binary::Power, _) if second > 0 => {
                return mistyped(&right, "an integer", "square the other side");
            }
            (Binary::Power, _) if first == 0 => 0,
            (Binary::Power, Some(exponent)) => first * exponent.clamp(0, 128) as u32,
            (Binary::Power, None) => {
                return mistyped(&left, "an integer", "a decimal takes only a constant power");
            }
            _ => first.max(second),
        };
        if decimals > 2 * MAX_DECIMALS {
            return exact(Err(Cause::Overflow), left.kind, span);
        }
        let (left, right) = match operator {
            Binary::Multiply | Binary::Power => (left, right),
            _ => (self.widened(left, second)?, self.widened(right, first)?),
        };
        self.folded(operator, left, right, Kind::Number { decimals }, span).map(with_fewest_decimals)
    }

    /// The same number, with at least so many decimals.
    pub(super) fn widened(&mut self, number: Expr, decimals: u32) -> Checked {
        let span = number.span;
        match decimals.saturating_sub(number.kind.decimals()) {
            0 => Ok(number),
            missing => self.folded(
                Binary::Multiply,
                number,
                Self::power_of_ten(missing, span),
                Kind::Number { decimals },
                span,
            ),
        }
    }

    pub(super) fn power_of_ten(exponent: u32, span: Span) -> Expr {
        constant(10i128.pow(exponent), Kind::INTEGER, span)
    }

    pub(super) fn folded(
        &mut self,
        operator: Binary,
        left: Expr,
        right: Expr,
        kind: Kind,
        span: Span,
    ) -> Checked {
        match (operator, left.constant(), right.constant()) {
            (_, Some(left), Some(right)) => exact(operator.apply(left, right), kind, span),
            (Binary::Divide | Binary::Remainder, _, Some(0)) => exact(Err(Cause::DivisionByZero), kind, span),
            (Binary::Power, _, Some(..0)) => exact(Err(Cause::NegativeExponent), kind, span),
            _ => {
                let arity = left.arity.max(right.arity);
                Ok(self.expr(Node::Binary(operator, Box::new(left), Box::new(right)), kind, arity, span))
            }
        }
    }

    fn chain(&mut self, first: &Term<'a>, links: &[(Comparison, Term<'a>)]) -> Checked {
        let mut left = self.term(first)?;
        let mut all = constant(1, Kind::Truth, first.span);
        for (nth, (comparison, right)) in links.iter().enumerate() {
            let right = self.term(right)?;
            // The middle of a chain is copied, so chains within chains would double at each level.
            if size(&right) > 4 * MAX_EXPRESSION_SIZE {
                return fault(right.span, "this expression is too large", "name a part of it with `let`");
            }
            let link = self.comparison(*comparison, left, right.clone())?;
            let span = first.span.to(link.span);
            all = if nth == 0 { link } else { self.folded(Binary::And, all, link, Kind::Truth, span)? };
            left = right;
        }
        Ok(all)
    }

    fn comparison(&mut self, comparison: Comparison, left: Expr, right: Expr) -> Checked {
        let span = left.span.to(right.span);
        let (left, right) = match (left.kind, right.kind) {
            (Kind::Number { decimals: first }, Kind::Number { decimals: second }) => {
                (self.widened(left, second)?, self.widened(right, first)?)
            }
            (Kind::Text, Kind::Text) => (left, right),
            (Kind::Truth, Kind::Truth) if matches!(comparison, Comparison::Equal | Comparison::NotEqual) => {
                (left, right)
            }
            (first, second) => {
                let (first, second) = (describe(first, left.arity), describe(second, right.arity));
                let advice = "compare numbers with numbers, and texts with texts in double quotes";
                return fault(span, format!("{first} cannot be compared with {second}"), advice);
            }
        };
        self.folded(Binary::Compare(comparison), left, right, Kind::Truth, span)
    }

    fn subscript(&mut self, list: &Term<'a>, index: &Term<'a>, span: Span) -> Checked {
        let (list, index) = (self.term(list)?, self.integers(index)?);
        if index.constant().is_some_and(|index| index < 1) {
            return fault(
                index.span,
                "subscripts start at 1",
                "the first value is `a[1]`, and the last `a[len(a)]`",
            );
        }
        let (kind, arity) = (list.kind, index.arity);
        match (kind, list.arity) {
            (Kind::Text, whole @ (Arity::One | Arity::Optional)) => {
                Ok(self.expr(Node::Character(Box::new(list), Box::new(index)), kind, arity.max(whole), span))
            }
            (_, Arity::One) => {
                mistyped(&list, "a list", "inside its `repeat`, a name is the value of this round")
            }
            _ => Ok(self.expr(Node::Element(Box::new(list), Box::new(index)), kind, arity, span)),
        }
    }
}

pub fn mistyped(found: &Expr, expected: &str, advice: &str) -> Checked {
    fault(found.span, format!("expected {expected}, found {}", describe(found.kind, found.arity)), advice)
}

fn constant(value: i128, kind: Kind, span: Span) -> Expr {
    Expr { node: Node::Constant(value), kind, arity: Arity::One, span, memo: None }
}

fn exact(value: Result<i128, Cause>, kind: Kind, span: Span) -> Checked {
    let advice = match value {
        Ok(value) => return Ok(constant(value, kind, span)),
        Err(Cause::Overflow) => "for longer numbers, use `pattern(\"[1-9][0-9]{0,99}\")`",
        Err(Cause::NegativeExponent) => "write a small number as `1e-6`",
        Err(_) => "change the divisor",
    };
    fault(span, value.err().map(|cause| format!("this expression {cause}")).unwrap_or_default(), advice)
}

/// Makes an integer of a constant such as `1.5 * 10^5`.
fn with_fewest_decimals(mut expr: Expr) -> Expr {
    while let (Some(value), decimals @ 1..) = (expr.constant(), expr.kind.decimals())
        && value % 10 == 0
    {
        expr = constant(value / 10, Kind::Number { decimals: decimals - 1 }, expr.span);
    }
    expr
}

fn size(expr: &Expr) -> usize {
    1 + expr.children().map(size).sum::<usize>()
}
