//! What kinds of thing a description has, worked out once.

use super::rules::{Rules, SizeRole};
use crate::spec::{
    Alphabet, Arity, Binary, Comparison, CountKind, Domain, Expr, Field, Graph, GraphKind, Line, Node, Order,
    Reduce, Role, Shape, Slot, Spec, Statement, Values, for_each_field, for_each_statement,
};

/// How the first of two values must compare with the second.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Leaning {
    Free,
    Apart,
    Up,
    Down,
}

/// The kinds of structure that apply to a description.
#[derive(Default, Clone, Copy)]
pub struct Parts {
    pub tests: bool,
    pub tree: bool,
    pub graph: bool,
    pub grid: bool,
    pub pairs: bool,
    pub permutation: bool,
    pub list: bool,
}

#[derive(Default)]
pub struct Traits {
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
    pub parts: Parts,
    leanings: Vec<([Slot; 2], Leaning)>,
}

/// `count(row, "S") <= bound`
#[derive(Clone, Copy)]
pub struct Occurrences<'a> {
    pub slot: Slot,
    /// Where the list of strings starts. `None` for a single string.
    pub depth: Option<usize>,
    pub letter: char,
    pub comparison: Comparison,
    pub bound: &'a Expr,
}

pub fn occurrences(condition: &Expr) -> Option<Occurrences<'_>> {
    let Node::Binary(Binary::Compare(comparison), left, right) = &condition.node else { return None };
    [(left, *comparison, right), (right, comparison.mirrored(), left)].into_iter().find_map(
        |(count, comparison, bound)| {
            let Node::Reduce(Reduce::Occurrences(letter), texts) = &count.node else { return None };
            let Node::Name { slot, depth } = texts.node else { return None };
            let depth = (texts.arity != Arity::One).then_some(depth);
            Some(Occurrences { slot, depth, letter: *letter, comparison, bound })
        },
    )
}

impl Traits {
    pub fn of(spec: &Spec, rules: &Rules) -> Self {
        let slots = (0..spec.slots().len()).map(Slot);
        let mut traits = Self {
            values: slots.clone().filter(|&slot| spec.slot(slot).role == Role::Value).collect(),
            varies: vec![0; slots.len()],
            alphabets: vec![None; slots.len()],
            ..Self::default()
        };
        traits.styled.clone_from(&traits.values);
        traits.parts.tests = rules.sizes.dimensions.iter().flatten().any(|size| size.role == SizeRole::Tests);
        for_each_field(spec.body(), &mut |values| traits.field(values, rules));
        for_each_statement(spec.body(), &mut |statement| match statement {
            Statement::Require(require) => {
                require.condition.conjuncts().into_iter().for_each(|part| traits.condition(part))
            }
            Statement::OneOf(one_of) => {
                traits.styled.push(one_of.choice);
                let tags: Vec<Option<&str>> = one_of.lines.iter().map(tag).collect();
                traits.is_ambiguous |=
                    tags.iter().enumerate().any(|(at, tag)| tag.is_none() || tags[..at].contains(tag));
            }
            Statement::Repeat(repeat) => {
                traits.is_ambiguous |=
                    matches!(repeat.count.kind, CountKind::Unstated(_)) || repeat.slots.is_empty();
                if let Some(Shape::Graph(graph)) = &repeat.shape {
                    traits.ends.extend(graph.ends.map(|end| end.slot));
                    traits.parts.tree |= graph.kind == GraphKind::Tree;
                    traits.parts.graph |= graph.kind != GraphKind::Tree;
                }
            }
            _ => {}
        });
        traits
    }

    pub fn leaning(&self, graph: &Graph) -> Leaning {
        let ends = graph.ends.map(|end| end.slot);
        let leanings = self.leanings.iter().filter(|(pair, _)| *pair == ends).map(|entry| entry.1);
        leanings.max_by_key(|&leaning| leaning as u8).unwrap_or(Leaning::Free)
    }

    /// Whether each element of this array has a range of its own.
    pub fn is_varying(&self, slot: Slot, rules: &Rules) -> bool {
        self.varies[slot.0] > 0 && self.varies[slot.0] >= rules.layout.place(slot).loops.len()
    }

    fn field(&mut self, values: &Values, rules: &Rules) {
        let layout = &rules.layout;
        let bounds = match &values.domain {
            Domain::Range { bounds, .. } | Domain::String { length: bounds, .. } => {
                vec![&bounds.low, &bounds.high]
            }
            _ => Vec::new(),
        };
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
                place.loops.iter().zip(&layout.place(other).loops).take_while(|(own, its)| own == its).count()
            };
            let varies = (1..=place.loops.len()).rev().find(|&depth| {
                bounds.iter().chain(&counts).any(|expr| expr.uses(&|other| shared_loops(other) >= depth))
            });
            self.varies[slot.0] = self.varies[slot.0].max(varies.unwrap_or(0));
            for (end, leaning) in bounds.iter().zip([Leaning::Up, Leaning::Down]) {
                let earlier = self.values.iter().filter(|&&other| end.uses(&|name| name == other));
                self.leanings.extend(earlier.map(|&other| ([other, slot], leaning)));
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
        let leaning =
            values.order.map(|order| if order == Order::Distinct { Leaning::Apart } else { Leaning::Up });
        let pair = [values.targets[0].slot, values.targets[1.min(values.targets.len() - 1)].slot];
        self.leanings.extend(leaning.map(|leaning| (pair, leaning)));
    }

    fn condition(&mut self, condition: &Expr) {
        if let Some(Occurrences { slot, letter, comparison, .. }) = occurrences(condition) {
            self.counted.push((slot, letter));
            let is_bounded = matches!(comparison, Comparison::Equal | Comparison::AtMost | Comparison::Less);
            self.scarce.extend(is_bounded.then_some((slot, letter)));
        }
        if let Node::Binary(Binary::Compare(comparison), left, right) = &condition.node
            && let Some((left, right)) = left.name().zip(right.name())
        {
            let (pair, comparison) = if left < right {
                ([left, right], *comparison)
            } else {
                ([right, left], comparison.mirrored())
            };
            self.leanings.push((
                pair,
                match comparison {
                    Comparison::Less | Comparison::AtMost => Leaning::Up,
                    Comparison::Greater | Comparison::AtLeast => Leaning::Down,
                    Comparison::NotEqual => Leaning::Apart,
                    Comparison::Equal => Leaning::Free,
                },
            ));
        }
    }
}

/// The literal that a line starts with.
fn tag(line: &Line) -> Option<&str> {
    if let Some(Field::Literal(token)) = line.fields.first() { Some(token) } else { None }
}
