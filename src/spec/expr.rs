//! Checked expressions.
//!
//! Constants are folded, `a < b < c` is `a < b and b < c`, and decimals are scaled to integers by
//! explicit multiplications, so all arithmetic is on `i128`.

use super::{Kind, Slot, Span};

#[derive(Debug, Clone)]
pub struct Expr {
    pub node: Node,
    pub kind: Kind,
    pub arity: Arity,
    pub span: Span,
    /// Where the evaluator keeps its last result, if it is costly and inside a loop.
    pub(super) memo: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Arity {
    One,
    /// From a branch or an alternative: one value if it was read, otherwise an empty list.
    Optional,
    List,
}

#[derive(Debug, Clone)]
pub enum Node {
    /// A number or a truth.
    Constant(i128),
    Text(Vec<char>),
    /// The values of `slot` since the start of the current round of the `repeat` at `depth`; at 0, all.
    Name {
        slot: Slot,
        depth: usize,
    },
    /// The items that a `var` list holds now.
    List(Slot),
    /// Whether the item, which has several parts if it is a tuple, is in the list.
    Member(Vec<Expr>, Box<Expr>),
    /// Element by element.
    Unary(Unary, Box<Expr>),
    /// Element by element.
    Binary(Binary, Box<Expr>, Box<Expr>),
    /// A list to one value.
    Reduce(Reduce, Box<Expr>),
    /// `a[i]` of a list.
    Element(Box<Expr>, Box<Expr>),
    /// `s[i]` of one string.
    Character(Box<Expr>, Box<Expr>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unary {
    Negate,
    Not,
    Abs,
    /// `len` of each string.
    Length,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Gcd,
    And,
    Or,
    Compare(Comparison),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reduce {
    Min,
    Max,
    Sum,
    Any,
    All,
    Distinct,
    /// `count(distinct(a))`
    Different,
    /// `len` of a list of numbers.
    Len,
    /// `count(truths)`
    Count,
    /// `count(strings, "S")`
    Occurrences(char),
}

impl Comparison {
    pub fn accepts(self, ordering: std::cmp::Ordering) -> bool {
        match self {
            Self::Equal => ordering.is_eq(),
            Self::NotEqual => ordering.is_ne(),
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::AtLeast => ordering.is_ge(),
        }
    }

    /// The comparison that holds just when this one does not.
    pub fn negated(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            Self::AtLeast => Self::Less,
        }
    }

    /// The same comparison with its sides exchanged.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Equal | Self::NotEqual => self,
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
        }
    }
}

impl Expr {
    pub fn constant(&self) -> Option<i128> {
        match self.node {
            Node::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// Its slot, if it is just a name.
    pub fn name(&self) -> Option<Slot> {
        match self.node {
            Node::Name { slot, .. } => Some(slot),
            _ => None,
        }
    }

    pub fn children(&self) -> impl Iterator<Item = &Expr> {
        let pair = match &self.node {
            Node::Constant(_) | Node::Text(_) | Node::Name { .. } | Node::List(_) => [None, None],
            Node::Unary(_, inner) | Node::Reduce(_, inner) | Node::Member(_, inner) => [Some(&**inner), None],
            Node::Binary(_, left, right) | Node::Element(left, right) | Node::Character(left, right) => {
                [Some(&**left), Some(&**right)]
            }
        };
        let item = if let Node::Member(item, _) = &self.node { &item[..] } else { &[] };
        item.iter().chain(pair.into_iter().flatten())
    }

    /// Whether it uses a name for which `test` holds.
    pub fn uses(&self, test: &impl Fn(Slot) -> bool) -> bool {
        match self.node {
            Node::Name { slot, .. } | Node::List(slot) => test(slot),
            _ => self.children().any(|child| child.uses(test)),
        }
    }

    /// Itself, and all its parts at any depth.
    pub fn parts(&self) -> Vec<&Expr> {
        std::iter::once(self).chain(self.children().flat_map(Self::parts)).collect()
    }

    /// A comparison, as written and with its sides exchanged. Nothing for any other expression.
    pub fn comparisons(&self) -> impl Iterator<Item = (&Expr, Comparison, &Expr)> {
        let both = match &self.node {
            Node::Binary(Binary::Compare(comparison), left, right) => {
                Some([(&**left, *comparison, &**right), (right, comparison.mirrored(), left)])
            }
            _ => None,
        };
        both.into_iter().flatten()
    }

    /// The operands of its outermost `and`s, or else itself.
    pub fn conjuncts(&self) -> Vec<&Expr> {
        self.operands(Binary::And)
    }

    /// The operands of its outermost uses of `operator`, or else itself.
    pub fn operands(&self, operator: Binary) -> Vec<&Expr> {
        match &self.node {
            Node::Binary(own, left, right) if *own == operator => {
                [left.operands(operator), right.operands(operator)].concat()
            }
            _ => vec![self],
        }
    }
}
