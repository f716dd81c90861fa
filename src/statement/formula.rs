//! Formulas as statements write them.

use std::fmt;

use crate::spec::{Binary, Comparison};

#[derive(Debug, Clone, PartialEq)]
pub enum Formula {
    Integer(i128),
    Decimal(String),
    Text(String),
    Name(Name),
    Dots,
    Binary(Binary, Box<Formula>, Box<Formula>),
    /// An absolute value or a length.
    Bars(Box<Formula>),
    Tuple(Vec<Formula>),
    Total(Box<Formula>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Name {
    pub base: String,
    pub subscripts: Vec<Formula>,
}

/// `1 ≤ a, b < n`. There is one more group than comparisons.
#[derive(Debug, Clone, PartialEq)]
pub struct Chain {
    pub groups: Vec<Vec<Formula>>,
    pub comparisons: Vec<Comparison>,
}

impl Chain {
    pub fn has_total(&self) -> bool {
        self.groups.iter().flatten().any(|side| matches!(side, Formula::Total(_)))
    }
}

impl Name {
    pub fn plain(base: &str) -> Self {
        Self { base: base.into(), subscripts: Vec::new() }
    }

    /// Whether it is a letter that runs over positions.
    pub fn is_index(&self) -> bool {
        self.subscripts.is_empty()
            && self.base.len() <= 3
            && self.base.chars().all(|letter| "ijk".contains(letter))
    }

    /// Whether it stands for any element, as `a_i` does and `a_1` does not.
    pub fn is_generic(&self) -> bool {
        self.subscripts.iter().flat_map(Formula::names).any(Name::is_index)
    }
}

impl Formula {
    pub fn with(self, operator: Binary, other: Self) -> Self {
        match (&self, operator, &other) {
            (Self::Integer(left), _, Self::Integer(right))
                if let Ok(value) = operator.apply(*left, *right) =>
            {
                Self::Integer(value)
            }
            (_, Binary::Add | Binary::Subtract, Self::Integer(0)) => self,
            (Self::Integer(0), Binary::Add, _) => other,
            _ => Self::Binary(operator, Box::new(self), Box::new(other)),
        }
    }

    pub fn plus(self, constant: i128) -> Self {
        match self {
            Self::Binary(sign @ (Binary::Add | Binary::Subtract), left, right)
                if let Self::Integer(own) = *right =>
            {
                left.plus(constant.saturating_add(if sign == Binary::Add {
                    own
                } else {
                    own.saturating_neg()
                }))
            }
            _ if constant < 0 => self.with(Binary::Subtract, Self::Integer(constant.saturating_neg())),
            _ => self.with(Binary::Add, Self::Integer(constant)),
        }
    }

    pub fn negated(self) -> Self {
        if let Self::Decimal(digits) = self {
            Self::Decimal(format!("-{digits}"))
        } else {
            Self::Integer(0).with(Binary::Subtract, self)
        }
    }

    /// How many integers there are from `first` to itself.
    pub fn counted_from(self, first: &Self) -> Self {
        self.minus(first).plus(1)
    }

    fn minus(self, other: &Self) -> Self {
        match other {
            Self::Integer(value) => self.plus(value.saturating_neg()),
            Self::Binary(Binary::Add, left, right) => self.minus(left).minus(right),
            _ => self.without(other).unwrap_or_else(|| self.with(Binary::Subtract, other.clone())),
        }
    }

    /// `None` if it is no sum that has this term.
    fn without(&self, term: &Self) -> Option<Self> {
        match self {
            _ if self == term => Some(Self::Integer(0)),
            Self::Binary(Binary::Add, left, right) => match left.without(term) {
                Some(rest) => Some(rest.with(Binary::Add, (**right).clone())),
                None => Some((**left).clone().with(Binary::Add, right.without(term)?)),
            },
            _ => None,
        }
    }

    pub fn name(&self) -> Option<&Name> {
        if let Self::Name(name) = self { Some(name) } else { None }
    }

    /// The same name for any element.
    pub fn generic(&self) -> Self {
        self.name().map_or(self.clone(), |name| {
            Self::Name(Name { base: name.base.clone(), subscripts: vec![Self::Name(Name::plain("i"))] })
        })
    }

    pub fn integer(&self) -> Option<i128> {
        if let Self::Integer(value) = self { Some(*value) } else { None }
    }

    /// In the order written, without those in subscripts.
    pub fn names(&self) -> Vec<&Name> {
        match self {
            Self::Name(name) => vec![name],
            Self::Binary(_, left, right) => [left.names(), right.names()].concat(),
            Self::Bars(inner) | Self::Total(inner) => inner.names(),
            Self::Tuple(parts) => parts.iter().flat_map(Self::names).collect(),
            _ => Vec::new(),
        }
    }

    pub fn value(&self, of_name: &impl Fn(&Name) -> Option<i128>) -> Option<i128> {
        match self {
            Self::Integer(value) => Some(*value),
            Self::Name(name) => of_name(name),
            Self::Binary(operator, left, right) => {
                operator.apply(left.value(of_name)?, right.value(of_name)?).ok()
            }
            _ => None,
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.base)?;
        self.subscripts.iter().try_for_each(|subscript| match subscript {
            Formula::Integer(value) => write!(f, "{value}"),
            Formula::Name(name) => write!(f, "{name}"),
            _ => write!(f, "_"),
        })
    }
}
