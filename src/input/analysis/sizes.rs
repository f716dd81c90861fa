//! Which values decide how large an input is, and how large it can be.
//!
//! The scale of an input is the number of values, or of characters, that its longest column holds.

use super::constraints::{Collector, Constraint, Origin};
use super::{Interval, IntervalEval, Layout, Term};
use crate::spec::{Binary, Comparison, Role, Slot, Span, Spec};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SizeRole {
    /// A number of blocks that each state their own size.
    Tests,
    /// One side of a grid, whose other side is chosen later.
    Side,
    Vertices,
    Length,
}

/// A slot that counts something.
pub struct Dimension {
    pub role: SizeRole,
    /// The scales that its value brings about within its own round.
    pub scales: Vec<Term>,
    /// If it counts edges, the number of vertices.
    pub vertices: Option<Term>,
}

pub struct Sizes {
    pub dimensions: Vec<Option<Dimension>>,
    /// By slot, whether its numbers may be large however small the input is.
    pub has_magnitude: Vec<bool>,
    pub least_scale: u64,
    pub greatest_scale: u64,
    /// About how many tokens there are for each unit of scale.
    pub tokens_per_unit: u64,
    /// Of the largest input, about.
    pub greatest_bytes: u128,
    /// The count that does most to make it so large.
    pub largest_part: Option<Span>,
    /// Whether some `require` may keep inputs smaller than these figures say.
    pub is_rough: bool,
}

/// The counts whose product is the size of one column.
struct Chain {
    slot: Slot,
    /// Each with its loop. The length of a text has none.
    factors: Vec<(Option<usize>, Term)>,
}

impl Sizes {
    pub(super) fn of(
        spec: &Spec,
        collector: &Collector,
        hulls: &[Interval],
        constraints: &[&Constraint],
    ) -> Self {
        let layout = &collector.layout;
        let eval = IntervalEval::new(layout, hulls);
        let slots = (0..spec.slots().len()).map(Slot);
        let values = slots.clone().filter(|&slot| spec.slot(slot).role == Role::Value);
        let counts = slots.clone().filter(|&slot| spec.slot(slot).role == Role::Count);
        let mut chains: Vec<Chain> = values.map(|slot| Chain::of(layout, slot)).collect();
        let columns = chains.len();
        // A loop of literals has no column of values, but it has a size.
        chains.extend(counts.filter_map(|slot| Chain::of_loop(layout, slot)));
        let dimensions: Vec<Option<Dimension>> =
            slots.clone().map(|slot| dimension(collector, &chains, hulls, slot)).collect();
        let is_dimension = |slot: &Slot| dimensions[slot.0].is_some();
        let has_magnitude = slots.map(|slot| {
            let mut highs = layout.place(slot).domains.iter().flat_map(|(_, high)| high.names());
            !is_dimension(&slot)
                && spec.slot(slot).role == Role::Value
                && !highs.any(|(name, _)| is_dimension(&name) || layout.place(name).is_index)
        });

        let requires: Vec<&Term> = constraints
            .iter()
            .filter(|constraint| constraint.origin == Origin::Require)
            .map(|constraint| &constraint.holds)
            .collect();
        let greatest: Vec<u128> = chains.iter().map(|chain| chain.greatest(&eval, &requires)).collect();
        let least = chains.iter().map(|chain| eval.value(&Term::product(chain.terms())).low.max(1));
        let scale = greatest.iter().copied().max().unwrap_or(1).max(1);
        let bytes = |(index, chain): (usize, &Chain)| match layout.place(chain.slot).length {
            _ if index >= columns => 0,
            Some(_) => greatest[index],
            None => {
                greatest[index].saturating_mul(u128::from(hulls[chain.slot.0].reach().max(1).ilog10()) + 2)
            }
        };
        let largest = chains.iter().zip(&greatest).find(|(_, size)| **size == scale).map(|(chain, _)| chain);
        let to_u64 = |size: u128| size.min(u128::from(u64::MAX)) as u64;
        Self {
            has_magnitude: has_magnitude.collect(),
            least_scale: to_u64(least.max().unwrap_or(1) as u128).min(to_u64(scale)),
            greatest_scale: to_u64(scale),
            tokens_per_unit: greatest[..columns].iter().filter(|&&size| size >= scale / 4).count().max(1)
                as u64,
            greatest_bytes: chains.iter().enumerate().map(bytes).fold(0, u128::saturating_add).max(scale),
            largest_part: largest.map(|chain| {
                let innermost = chain.factors.last().and_then(|factor| factor.0);
                innermost.map_or(spec.slot(chain.slot).span, |scope| layout.scopes[scope].span)
            }),
            is_rough: chains.iter().flat_map(Chain::terms).any(|term| !term.is_plain())
                || requires.iter().any(|holds| {
                    layout.slots_of(holds).iter().any(is_dimension)
                        && limited_products(&eval, holds).is_empty()
                }),
            dimensions,
        }
    }
}

impl Chain {
    fn of(layout: &Layout, slot: Slot) -> Self {
        let length = layout.place(slot).length.iter().map(|length| (None, at_last_index(layout, length)));
        Self { slot, factors: factors(layout, &layout.place(slot).loops).chain(length).collect() }
    }

    fn of_loop(layout: &Layout, slot: Slot) -> Option<Self> {
        let own = layout
            .scopes
            .iter()
            .position(|scope| scope.rounds.as_ref().is_some_and(|rounds| rounds.slot == slot))?;
        let turns = &layout.scopes[own].turns;
        turns.is_empty().then(|| {
            let encloses =
                |scope: &usize| layout.scopes[*scope].turns.contains(&turns.start) || *scope == own;
            Self { slot, factors: factors(layout, &(0..=own).filter(encloses).collect::<Vec<_>>()).collect() }
        })
    }

    fn terms(&self) -> impl Iterator<Item = Term> {
        self.factors.iter().map(|(_, term)| term.clone())
    }

    /// The product of the greatest counts, or less where a `require` limits several of them together.
    fn greatest(&self, eval: &IntervalEval, requires: &[&Term]) -> u128 {
        let limits = requires.iter().flat_map(|holds| limited_products(eval, holds));
        let bound = |mut limit: Limit| {
            let mut is_covered = |(scope, term): &(Option<usize>, Term)| {
                let named = limit.names.iter().position(
                    |&name| matches!(term.names()[..], [(only, _)] if is_at_most(eval, only, name)),
                );
                let is_own_length = scope.is_none() && limit.names.contains(&self.slot);
                scope.is_some_and(|scope| limit.loops.contains(&scope))
                    || is_own_length
                    || named.map(|at| limit.names.remove(at)).is_some()
            };
            let rest = self.factors.iter().filter(|factor| !is_covered(factor)).collect::<Vec<_>>();
            rest.iter()
                .map(|(_, term)| eval.value(term).high.max(0) as u128)
                .fold(limit.most, u128::saturating_mul)
        };
        limits.chain([Limit { names: Vec::new(), loops: Vec::new(), most: 1 }]).map(bound).min().unwrap_or(0)
    }
}

/// Whether one name is the other, or has a range that ends at the other or below it.
fn is_at_most(eval: &IntervalEval, name: Slot, other: Slot) -> bool {
    let ends_below = |mut high: &Term| loop {
        match high {
            Term::Binary(Binary::Subtract | Binary::Divide, left, right) if eval.value(right).low > 0 => {
                high = left
            }
            Term::Binary(Binary::Min, left, right) => {
                high = if left.names().is_empty() { right } else { left }
            }
            _ => return high.name().is_some_and(|name| is_at_most(eval, name, other)),
        }
    };
    name == other || matches!(&eval.layout.place(name).domains[..], [(_, high)] if ends_below(high))
}

fn factors<'a>(layout: &'a Layout, loops: &'a [usize]) -> impl Iterator<Item = (Option<usize>, Term)> {
    loops.iter().filter_map(|&scope| {
        Some((Some(scope), at_last_index(layout, &layout.scopes[scope].rounds.as_ref()?.count)))
    })
}

/// A triangle is measured as the square around it.
fn at_last_index(layout: &Layout, term: &Term) -> Term {
    match term {
        Term::Name { slot, .. } if layout.place(*slot).is_index => {
            at_last_index(layout, &layout.place(*slot).domains[0].1)
        }
        Term::Binary(Binary::Subtract, left, right)
            if right.names().iter().any(|name| layout.place(name.0).is_index) =>
        {
            at_last_index(layout, left)
        }
        Term::Binary(operator, left, right) => {
            at_last_index(layout, left).with(*operator, at_last_index(layout, right))
        }
        _ => term.clone(),
    }
}

/// The product of some names, summed over some loops, is at most so much.
struct Limit {
    names: Vec<Slot>,
    loops: Vec<usize>,
    most: u128,
}

fn limited_products(eval: &IntervalEval, holds: &Term) -> Vec<Limit> {
    let (small, large) = match holds {
        Term::Binary(
            Binary::Compare(Comparison::AtMost | Comparison::Less | Comparison::Equal),
            small,
            large,
        )
        | Term::Binary(Binary::Compare(Comparison::AtLeast | Comparison::Greater), large, small) => {
            (small, large)
        }
        _ => return Vec::new(),
    };
    let most = eval.value(large).high.max(0) as u128;
    products(eval, small).into_iter().map(|(names, loops)| Limit { names, loops, most }).collect()
}

/// The products that a term of positive parts adds up.
fn products(eval: &IntervalEval, term: &Term) -> Vec<(Vec<Slot>, Vec<usize>)> {
    match term {
        _ if eval.value(term).low < 0 => Vec::new(),
        Term::Within(_) => vec![Default::default()],
        Term::Name { slot, .. } => vec![(vec![*slot], Vec::new())],
        Term::Binary(Binary::Add, left, right) => [products(eval, left), products(eval, right)].concat(),
        Term::Binary(Binary::Multiply, left, right) => {
            let (left, right) =
                (products(eval, left).into_iter().next(), products(eval, right).into_iter().next());
            Vec::from_iter(
                left.zip(right).map(|(left, right)| ([left.0, right.0].concat(), [left.1, right.1].concat())),
            )
        }
        Term::Total(total) if eval.value(&total.item).high > 1 || total.item.names().is_empty() => {
            let loops = eval.layout.loops_below(total.members[0], total.depth);
            let mut items = products(eval, &total.item);
            let is_size = |names: &[Slot]| {
                names.iter().all(|name| eval.layout.place(*name).loops.len() <= total.depth + 1)
            };
            items.retain(|(names, _)| is_size(names) || eval.value(&total.item).low >= 1);
            items.into_iter().map(|(names, inner)| (names, [loops, &inner].concat())).collect()
        }
        _ => Vec::new(),
    }
}

fn dimension(collector: &Collector, chains: &[Chain], hulls: &[Interval], slot: Slot) -> Option<Dimension> {
    let layout = &collector.layout;
    let place = layout.place(slot);
    let is_named = |term: &Term| term.names().iter().any(|&(name, _)| name == slot);
    let stands_for = |name: Slot| name == slot || collector.translator.sources(name).contains(&slot);
    let is_hidden = |term: &Term| {
        let mut is_hidden = layout.slots_of(term).into_iter().any(stands_for);
        term.visit(&mut |part| {
            is_hidden |= matches!(part, Term::Opaque(opaque) if opaque.expr.uses(&stands_for))
        });
        is_hidden
    };
    let counted: Vec<&Chain> =
        chains.iter().filter(|chain| chain.factors.iter().any(|(_, term)| is_hidden(term))).collect();
    let is_vertices =
        collector.graphs.iter().any(|graph| is_named(&graph.vertices) && !is_named(&graph.edges));
    if place.is_index || place.domains.is_empty() || (counted.is_empty() && !is_vertices) {
        return None;
    }
    let inward = |chain: &Chain| -> Vec<Term> {
        let inner =
            chain.factors.iter().filter(|(scope, _)| scope.is_none_or(|scope| !place.loops.contains(&scope)));
        inner.map(|(_, term)| term.clone()).collect()
    };
    let later = counted.iter().flat_map(|chain| inward(chain)).flat_map(|term| term.names());
    let later: Vec<Slot> =
        later.map(|(name, _)| name).filter(|&name| layout.place(name).turn > place.turn).collect();
    let role = match () {
        () if later.iter().any(|&name| layout.place(name).loops.len() > place.loops.len()) => SizeRole::Tests,
        () if !later.is_empty() => SizeRole::Side,
        () if is_vertices => SizeRole::Vertices,
        () => SizeRole::Length,
    };
    let itself =
        Term::Name { slot, depth: place.loops.len() }.plus(hulls[slot.0].low.max(1).saturating_neg() + 1);
    let scales =
        counted.iter().map(|chain| Term::product(inward(chain))).filter(is_named).chain([itself]).collect();
    let graph = collector.graphs.iter().find(|graph| is_named(&graph.edges) && !is_named(&graph.vertices));
    Some(Dimension { role, scales, vertices: graph.map(|graph| graph.vertices.clone()) })
}
