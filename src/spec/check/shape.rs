//! Checks the `as` of a `repeat`: the names that order its rounds, or the ends of its edges.

use super::Checker;
use super::scope::Mark;
use crate::spec::error::{Fault, fault};
use crate::spec::parse::syntax::{self, Name};
use crate::spec::{
    Binary, Bounds, CountKind, Domain, End, Expr, Graph, Kind, Line, Repeat, Shape, Slot, Statement, Values,
    for_each_field, for_each_statement,
};

impl Checker<'_> {
    /// The names of the body were declared since `inside`.
    pub(super) fn shape(
        &mut self,
        shape: &syntax::Shape,
        repeat: &Repeat,
        inside: Mark,
    ) -> Result<Shape, Fault> {
        match *shape {
            syntax::Shape::Order(order, ref names) => {
                let slot = |name: &Name| self.scope.resolve_since(*name, inside).map(|binding| binding.slot);
                let chosen = names.as_ref().map(|names| names.iter().map(slot).collect()).transpose()?;
                Ok(Shape::Order { order, chosen })
            }
            syntax::Shape::Graph { kind, simple, connected } => {
                let Some(ends) = edge_ends(&repeat.body) else {
                    let advice = "start the block with the two ends, as in `u v: 1..n`";
                    return fault(repeat.span, "each round of this shape is an edge", advice);
                };
                let vertices = self.vertices(repeat, ends)?;
                Ok(Shape::Graph(Box::new(Graph { kind, simple, connected, ends, vertices })))
            }
        }
    }

    fn vertices(&mut self, repeat: &Repeat, ends: [End; 2]) -> Result<Bounds, Fault> {
        let mut fields: Vec<&Values> = Vec::new();
        for_each_field(&repeat.body, &mut |values| fields.push(values));
        fields.retain(|values| {
            values.targets.iter().any(|target| ends.iter().any(|end| end.slot == target.slot))
        });
        let mut ranges = Vec::new();
        for values in fields {
            match &values.domain {
                Domain::Range { bounds, .. } if self.scope.kind(values.targets[0].slot) == Kind::INTEGER => {
                    ranges.push(bounds);
                }
                _ => {
                    return fault(
                        values.span,
                        "the ends of an edge are integers in a range",
                        "write `u v: 1..n`",
                    );
                }
            }
        }
        let low = self.outermost(Binary::Min, ranges.iter().map(|range| &range.low), repeat)?;
        let high = self.outermost(Binary::Max, ranges.iter().map(|range| &range.high), repeat)?;
        Ok(Bounds { low, high })
    }

    /// The least or the greatest of the bounds that no round changes.
    fn outermost<'e>(
        &mut self,
        operator: Binary,
        bounds: impl Iterator<Item = &'e Expr>,
        repeat: &Repeat,
    ) -> Result<Expr, Fault> {
        let varies = |slot: Slot| {
            repeat.slots.contains(&slot)
                || matches!(repeat.count.kind, CountKind::Indexed { index, .. } if index == slot)
        };
        let mut fixed: Vec<&Expr> = bounds.filter(|bound| !bound.uses(&varies)).collect();
        fixed.sort_by_key(|bound| self.excerpt(bound.span));
        fixed.dedup_by_key(|bound| self.excerpt(bound.span));
        let Some((&first, rest)) = fixed.split_first() else {
            let advice = "give an end a fixed lower and upper limit, and put the rest in a `require`";
            return fault(repeat.span, "the vertices of this graph are not known", advice);
        };
        rest.iter().try_fold(first.clone(), |outer, &bound| {
            self.folded(operator, outer, bound.clone(), Kind::INTEGER, bound.span)
        })
    }
}

/// The first two named values of a round, if they are the same in every round.
fn edge_ends(body: &[Statement]) -> Option<[End; 2]> {
    let mut ends = Vec::new();
    for statement in body {
        match statement {
            _ if ends.len() == 2 => break,
            Statement::Line(line) => extend_ends(&mut ends, line)?,
            Statement::OneOf(one_of) => {
                let extended = |line| {
                    let mut ends = ends.clone();
                    extend_ends(&mut ends, line).map(|()| ends)
                };
                let options = one_of.lines.iter().map(extended).collect::<Option<Vec<_>>>()?;
                ends = options.iter().all(|option| *option == options[0]).then(|| options[0].clone())?;
            }
            Statement::Let(_) | Statement::Require(_) => {}
            Statement::Repeat(_) | Statement::If(_) => return None,
        }
    }
    ends.try_into().ok()
}

fn extend_ends(ends: &mut Vec<End>, line: &Line) -> Option<()> {
    for target in line.values().flat_map(|values| &values.targets) {
        let per_round = match target.array.as_ref().map(|count| &count.kind) {
            _ if ends.len() == 2 => break,
            None => 1,
            Some(CountKind::Exact(length)) => usize::try_from(length.constant()?).ok()?,
            Some(_) => return None,
        };
        let missing = 2 - ends.len();
        ends.extend((0..per_round.min(missing)).map(|nth| End { slot: target.slot, nth, per_round }));
    }
    Some(())
}

/// All the slots of a block, in increasing order.
pub fn declared_slots(body: &[Statement]) -> Vec<Slot> {
    let mut slots = Vec::new();
    let mut counts = Vec::new();
    for_each_field(body, &mut |values| {
        slots.extend(values.targets.iter().map(|target| target.slot));
        counts.extend(values.targets.iter().filter_map(|target| target.array.as_ref()));
    });
    for_each_statement(body, &mut |statement| match statement {
        Statement::Let(binding) => slots.push(binding.slot),
        Statement::Repeat(repeat) => counts.push(&repeat.count),
        Statement::OneOf(one_of) => slots.push(one_of.choice),
        Statement::If(branch) => slots.push(branch.choice),
        Statement::Line(_) | Statement::Require(_) => {}
    });
    for count in counts {
        slots.push(count.slot);
        if let CountKind::Indexed { index, .. } = count.kind {
            slots.push(index);
        }
    }
    slots.sort();
    slots.dedup();
    slots
}
