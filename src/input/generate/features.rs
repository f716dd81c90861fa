//! What kinds of thing a description has, worked out once.

use crate::input::analysis::idioms::{Frequency, Occurrences, crossed_lists, neighbours};
use crate::input::analysis::{Analysis, SizeRole};
use crate::spec::{
    Alphabet, Alternative, Binary, Comparison, CountKind, Domain, End, Expr, GraphKind, Kind, Node, Order,
    Role, Shape, Slot, Span, Spec, Statement, Values, for_each_field, for_each_statement,
};

/// How the first of two values must compare with the second.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EndOrder {
    Free,
    Apart,
    Up,
    Rising,
    Down,
}

/// The kinds of structure that apply to a description.
#[derive(Default, Clone, Copy)]
pub struct StructureKinds {
    pub tests: bool,
    pub tree: bool,
    pub graph: bool,
    pub grid: bool,
    pub pairs: bool,
    pub permutation: bool,
    pub list: bool,
}

#[derive(Default)]
pub struct Features {
    /// The slots that are tokens, in order.
    pub values: Vec<Slot>,
    /// Those, and the counts and choices.
    pub styled: Vec<Slot>,
    /// The ends of edges.
    pub ends: Vec<Slot>,
    /// By slot, the deepest of its loops in which its range or its count changes; 0 if in none.
    pub varies: Vec<usize>,
    pub alphabets: Vec<Option<Alphabet>>,
    /// The letters that a `require` counts, and those of them that it bounds from above.
    pub counted: Vec<(Slot, char)>,
    pub scarce: Vec<(Slot, char)>,
    /// Whether valid values can give a text that is read as other values.
    pub is_ambiguous: bool,
    pub parts: StructureKinds,
    pub frequencies: Vec<Frequency>,
    /// Pairs of columns that may be the ends of intervals that must not overlap.
    pub crossed: Vec<[Slot; 2]>,
    /// Lists whose elements each stand so to the next.
    pub neighbours: Vec<(Slot, Comparison)>,
    /// Of each `or` in a `require`.
    pub sides: Vec<Span>,
    /// By slot, the one whose proposals it takes: itself, unless alternatives share an end of a pair.
    pub proposed_as: Vec<Slot>,
    end_orders: Vec<([Slot; 2], EndOrder)>,
}

impl Features {
    pub fn of(spec: &Spec, rules: &Analysis) -> Self {
        let slots = (0..spec.slots().len()).map(Slot);
        let mut features = Self {
            values: slots.clone().filter(|&slot| spec.slot(slot).role == Role::Value).collect(),
            varies: vec![0; slots.len()],
            alphabets: vec![None; slots.len()],
            proposed_as: slots.clone().collect(),
            ..Self::default()
        };
        features.styled.clone_from(&features.values);
        features.parts.tests =
            rules.sizes.dimensions.iter().flatten().any(|size| size.role == SizeRole::Tests);
        for_each_field(spec.body(), &mut |values| features.field(spec, values, rules));

        for_each_statement(spec.body(), &mut |statement| match statement {
            Statement::Require(require) => {
                require.condition.conjuncts().into_iter().for_each(|part| features.condition(part))
            }
            Statement::OneOf(one_of) => {
                features.styled.push(one_of.choice);
                let tags: Vec<Option<&str>> = one_of.alternatives.iter().map(Alternative::tag).collect();
                features.is_ambiguous |=
                    tags.iter().enumerate().any(|(at, tag)| tag.is_none() || tags[..at].contains(tag));
            }
            Statement::Repeat(repeat) => {
                features.is_ambiguous |=
                    matches!(repeat.count.kind, CountKind::Unstated(_)) || repeat.slots.is_empty();
                features.frequencies.extend(Frequency::of(repeat));
                for End { slot, .. } in repeat.shape.iter().filter_map(Shape::pair).flatten() {
                    features.ends.push(slot);
                    spec.slot(slot)
                        .merged_from
                        .iter()
                        .for_each(|source| features.proposed_as[source.0] = slot);
                }
                if let Some(Shape::Graph(graph)) = &repeat.shape {
                    features.parts.tree |= graph.kind == GraphKind::Tree;
                    features.parts.graph |= graph.kind != GraphKind::Tree;
                }
            }
            _ => {}
        });
        let is_number =
            |slot: &Slot| spec.slot(*slot).role == Role::Value && spec.slot(*slot).kind != Kind::Text;
        features.crossed.retain(|pair| pair.iter().all(is_number));
        features
    }

    pub fn end_order(&self, ends: [End; 2]) -> EndOrder {
        let ends = ends.map(|end| end.slot);
        let end_orders = self.end_orders.iter().filter(|(pair, _)| *pair == ends).map(|entry| entry.1);
        end_orders.max_by_key(|&end_order| end_order as u8).unwrap_or(EndOrder::Free)
    }

    /// Whether each element of this array has a range of its own.
    pub fn is_varying(&self, slot: Slot, rules: &Analysis) -> bool {
        self.varies[slot.0] > 0 && self.varies[slot.0] >= rules.layout.place(slot).loops.len()
    }

    fn field(&mut self, spec: &Spec, values: &Values, rules: &Analysis) {
        let layout = &rules.layout;
        let bounds: Vec<&Expr> =
            values.domain.bounds().iter().flat_map(|bounds| [&bounds.low, &bounds.high]).collect();
        for target in &values.targets {
            let (slot, place) = (target.slot, layout.place(target.slot));
            let counts = match target.array.as_ref().map(|count| &count.kind) {
                Some(CountKind::Exact(count)) => vec![count],
                Some(CountKind::Unstated(ends) | CountKind::Indexed { range: ends, .. }) => {
                    vec![&ends.low, &ends.high]
                }
                None => Vec::new(),
            };
            let shared_loops = |other: Slot| {
                match spec.slot(other).role {
                    // A `var` may change in any round, though not within a line.
                    Role::Running | Role::List => place.loops.len() - usize::from(target.array.is_some()),
                    _ => place
                        .loops
                        .iter()
                        .zip(&layout.place(other).loops)
                        .take_while(|(own, its)| own == its)
                        .count(),
                }
            };
            let varies = (1..=place.loops.len()).rev().find(|&depth| {
                bounds.iter().chain(&counts).any(|expr| expr.uses(&|other| shared_loops(other) >= depth))
            });
            self.varies[slot.0] = self.varies[slot.0].max(varies.unwrap_or(0));
            for (end, end_order) in bounds.iter().zip([EndOrder::Up, EndOrder::Down]) {
                let earlier = self.values.iter().filter(|&&other| end.uses(&|name| name == other));
                self.end_orders.extend(earlier.map(|&other| ([other, slot], end_order)));
            }
            let is_text = place.length.is_some();
            if let Domain::String { alphabet, .. } = &values.domain {
                self.alphabets[slot.0] = Some(alphabet.clone());
            }
            self.is_ambiguous |= is_text && (rules.hulls[slot.0].low <= 0 || values.domain.has_spaces());
            self.is_ambiguous |= matches!(values.domain, Domain::Pattern(_)) && !rules.on(slot).is_empty();
            let is_in_tests = usize::from(self.parts.tests);
            let dimensions = (place.loops.len() + usize::from(is_text)).saturating_sub(is_in_tests);
            self.parts.list |= dimensions > 0;
            self.parts.grid |= dimensions > 1
                && rules.sizes.dimensions[slot.0].is_none()
                && self.varies[slot.0] <= is_in_tests;
            self.parts.permutation |=
                target.array.is_some() && !is_text && values.order == Some(Order::Distinct);
            self.parts.pairs |=
                values.targets.len() == 2 && target.array.is_none() && !is_text && dimensions > 0;
        }
        let end_order = values.order.map(|order| match order {
            Order::Distinct => EndOrder::Apart,
            Order::Sorted => EndOrder::Up,
            Order::Increasing => EndOrder::Rising,
        });
        let pair = [values.targets[0].slot, values.targets[1.min(values.targets.len() - 1)].slot];
        self.end_orders.extend(end_order.map(|end_order| (pair, end_order)));
    }

    fn condition(&mut self, condition: &Expr) {
        self.crossed.extend(crossed_lists(condition));
        self.neighbours.extend(neighbours(condition));
        let sides = condition.operands(Binary::Or);
        self.sides.extend(sides.iter().filter(|_| sides.len() > 1).map(|side| side.span));
        if let Some(counted @ Occurrences { slot, letter, comparison, .. }) = Occurrences::of(condition) {
            self.counted.extend(counted.partner().map(|partner| (slot, partner)));
            self.counted.push((slot, letter));
            let is_bounded = matches!(comparison, Comparison::Equal | Comparison::AtMost | Comparison::Less);
            self.scarce.extend((is_bounded && counted.partner().is_none()).then_some((slot, letter)));
        }
        if let Node::Binary(Binary::Compare(comparison), left, right) = &condition.node
            && let Some((left, right)) = left.name().zip(right.name())
        {
            let (pair, comparison) = if left < right {
                ([left, right], *comparison)
            } else {
                ([right, left], comparison.mirrored())
            };
            self.end_orders.push((
                pair,
                match comparison {
                    Comparison::Less => EndOrder::Rising,
                    Comparison::AtMost => EndOrder::Up,
                    Comparison::Greater | Comparison::AtLeast => EndOrder::Down,
                    Comparison::NotEqual => EndOrder::Apart,
                    Comparison::Equal => EndOrder::Free,
                },
            ));
        }
    }
}
