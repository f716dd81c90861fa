//! Checks the `as` of a `repeat`: the names that order its rounds, or its edges, points or intervals.

use super::Checker;
use super::scope::Mark;
use crate::spec::error::{Fault, fault};
use crate::spec::parse::syntax::{self, Name};
use crate::spec::{
    Arity, Binary, Bounds, CountKind, Domain, End, Expr, Graph, Kind, Line, Repeat, Role, Shape, Slot,
    Statement, Values, for_each_field, for_each_statement,
};

impl Checker<'_> {
    /// The names of the body were declared since `inside`.
    pub(super) fn shape(
        &mut self,
        shape: &syntax::Shape,
        repeat: &Repeat,
        inside: Mark,
    ) -> Result<Shape, Fault> {
        let shape = self.resolved_shape(shape, repeat, inside)?;
        let chosen = if let Shape::Order { chosen: Some(chosen), .. } = &shape { &chosen[..] } else { &[] };
        let ends = shape.pair().into_iter().flatten().map(|end| end.slot);
        ends.chain(chosen.iter().copied()).for_each(|slot| self.mark_used(slot));
        if let Some(&slot) = chosen.iter().find(|slot| !repeat.slots.contains(slot)) {
            let message = format!("rounds cannot be compared by the `var` `{}`", self.scope.slot(slot).name);
            return fault(repeat.span, message, "copy it with `let` at the end of the block");
        }
        Ok(shape)
    }

    fn resolved_shape(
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
            syntax::Shape::Cases => Ok(Shape::Cases),
            syntax::Shape::Disjoint(names) => {
                let [low, high] = names.map(|name| self.scope.resolve_since(name, inside).cloned());
                let ends = [low?, high?];
                let is_number = matches!(ends[0].kind, Kind::Number { .. }) && ends[0].kind == ends[1].kind;
                if !is_number
                    || ends.iter().any(|end| end.arity != Arity::One || !repeat.slots.contains(&end.slot))
                {
                    let advice = "read them once in each round, as in `l r: 1..1e9 sorted`";
                    return fault(repeat.span, "the ends of an interval are two numbers of one kind", advice);
                }
                Ok(Shape::Disjoint(ends.map(|end| End { slot: end.slot, nth: 0, per_round: 1 })))
            }
            syntax::Shape::Polygon { is_convex } => match first_two(&repeat.body) {
                Some(coordinates)
                    if coordinates.iter().all(|end| self.scope.slot(end.slot).kind != Kind::Text) =>
                {
                    Ok(Shape::Polygon { is_convex, coordinates })
                }
                _ => fault(
                    repeat.span,
                    "each round of a polygon is a point",
                    "start the block with `x y: -1e9..1e9`",
                ),
            },
            syntax::Shape::Graph { kind, simple, connected } => {
                let Some(ends) = first_two(&repeat.body) else {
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
            values.targets.iter().any(|target| ends.iter().any(|end| self.takes_from(end.slot, target.slot)))
        });
        let mut ranges = Vec::new();
        for values in fields {
            match &values.domain {
                Domain::Range { bounds, .. }
                    if self.scope.slot(values.targets[0].slot).kind == Kind::INTEGER =>
                {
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

    fn takes_from(&self, name: Slot, field: Slot) -> bool {
        name == field
            || self.scope.slot(name).merged_from.iter().any(|&source| self.takes_from(source, field))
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
                || matches!(self.scope.slot(slot).role, Role::Running | Role::List)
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
fn first_two(body: &[Statement]) -> Option<[End; 2]> {
    with_ends_of(body, Vec::new())?.try_into().ok()
}

fn with_ends_of(body: &[Statement], mut ends: Vec<End>) -> Option<Vec<End>> {
    for statement in body {
        match statement {
            _ if ends.len() == 2 => break,
            Statement::Line(line) => extend_ends(&mut ends, line)?,
            Statement::OneOf(one_of) => {
                let options = one_of.alternatives.iter().map(|alternative| {
                    let own = with_ends_of(&alternative.body, ends.clone())?.into_iter();
                    // Where the alternatives share the name, the last `let` of each passes its value on.
                    let shared = |slot| {
                        alternative.body.iter().rev().find_map(|statement| match statement {
                            Statement::Let(copy) if copy.value.name() == Some(slot) => Some(copy.slot),
                            _ => None,
                        })
                    };
                    Some(
                        own.map(|end| End { slot: shared(end.slot).unwrap_or(end.slot), ..end })
                            .collect::<Vec<_>>(),
                    )
                });
                let options = options.collect::<Option<Vec<_>>>()?;
                ends = options.iter().all(|option| *option == options[0]).then(|| options[0].clone())?;
            }
            Statement::Let(_) | Statement::Update(_) | Statement::Require(_) => {}
            Statement::Repeat(_) | Statement::If(_) => return None,
        }
    }
    Some(ends)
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

/// The slots of a block, other than those of a `var`, in increasing order.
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
        Statement::Line(_) | Statement::Update(_) | Statement::Require(_) => {}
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
