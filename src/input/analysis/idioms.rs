//! Conditions that intervals cannot follow, in the ways that people write them.

use crate::spec::{Arity, Binary, Comparison, Expr, Node, Reduce, Repeat, Slot, Statement};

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

/// `repeat v in 1..n { require count(a == v) + count(b == v) <= bound }`
#[derive(Clone)]
pub struct Frequency {
    pub lists: Vec<Expr>,
    pub comparison: Comparison,
    pub bound: Expr,
}

impl<'a> Occurrences<'a> {
    pub fn of(condition: &'a Expr) -> Option<Self> {
        condition.comparisons().find_map(|(count, comparison, bound)| {
            let Node::Reduce(Reduce::Occurrences(letter), texts) = &count.node else { return None };
            let Node::Name { slot, depth } = texts.node else { return None };
            Some(Self {
                slot,
                depth: (texts.arity != Arity::One).then_some(depth),
                letter: *letter,
                comparison,
                bound,
            })
        })
    }

    /// The letter that the bound counts, as in `count(s, "(") == count(s, ")")`.
    pub fn partner(&self) -> Option<char> {
        match &self.bound.node {
            Node::Reduce(Reduce::Occurrences(letter), texts) if texts.name() == Some(self.slot) => {
                Some(*letter)
            }
            _ => None,
        }
    }
}

impl Frequency {
    pub fn of(repeat: &Repeat) -> Option<Self> {
        let ([Statement::Require(require)], Some(index)) = (&repeat.body[..], repeat.count.index()) else {
            return None;
        };
        let counted = |term: &Expr| {
            let Node::Reduce(Reduce::Count, truths) = &term.node else { return None };
            let is_wanted = |&(list, comparison, value): &(&Expr, Comparison, &Expr)| {
                comparison == Comparison::Equal && value.name() == Some(index) && list.name().is_some()
            };
            truths.comparisons().find(is_wanted).map(|(list, ..)| list.clone())
        };
        require.condition.comparisons().find_map(|(total, comparison, bound)| {
            let lists = total.operands(Binary::Add).into_iter().map(counted).collect::<Option<_>>()?;
            (!bound.uses(&|slot| slot == index)).then(|| Self { lists, comparison, bound: bound.clone() })
        })
    }
}

/// The pairs of lists that the condition compares across their positions, as `l[i] > r[i-1]` does.
pub fn crossed_lists(condition: &Expr) -> Vec<[Slot; 2]> {
    let list = |side: &Expr| match &side.node {
        Node::Element(list, _) => list.name(),
        _ => side.name().filter(|_| side.arity == Arity::List),
    };
    let comparisons = condition.parts().into_iter().flat_map(Expr::comparisons);
    let crossing = comparisons.filter(|(left, comparison, right)| {
        [left, right].iter().any(|side| side.name().is_none())
            && !matches!(comparison, Comparison::Equal | Comparison::NotEqual)
    });
    crossing
        .filter_map(|(left, _, right)| Some([list(left)?, list(right)?]))
        .filter(|[low, high]| low < high)
        .collect()
}

/// The list of `a[i] > a[i+1]`, and how each element stands to the next.
pub fn neighbours(condition: &Expr) -> Option<(Slot, Comparison)> {
    let element = |side: &Expr| {
        let Node::Element(list, at) = &side.node else { return None };
        let (index, offset) = match &at.node {
            Node::Binary(sign @ (Binary::Add | Binary::Subtract), index, offset) => {
                (index, sign.apply(0, offset.constant()?).ok()?)
            }
            _ => (at, 0),
        };
        Some((list.name()?, index.name()?, offset))
    };
    condition.comparisons().find_map(|(left, comparison, right)| {
        let (list, index, offset) = element(left)?;
        (element(right)? == (list, index, offset.checked_add(1)?)).then_some((list, comparison))
    })
}
