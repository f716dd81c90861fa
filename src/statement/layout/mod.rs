//! Which values stand on which lines: what the statement says of that, fitted to its samples.

mod fit;
mod format;
mod line_readings;
mod prose;
mod queries;
mod search;

pub use fit::{Observed, SampleLines, observe};
pub use format::{format_line, from_formats};
pub use prose::from_prose;
pub use queries::{query_forms, query_kinds};
pub use search::best_layout;

use super::formula::{Formula, Name};

/// Single values on one line, at most.
const MOST_SINGLES: usize = 12;

/// One value, one array or one literal of a line.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Item {
    pub name: Option<Name>,
    pub literal: Option<String>,
    pub length: Option<Formula>,
    /// The index of its first element, if that is not 1.
    pub first: Option<Formula>,
    /// Its elements are the characters of one token.
    pub is_joined: bool,
    /// It is the rest of its line, spaces included.
    pub is_prose: bool,
    /// It has a subscript that runs, so that its name alone means it.
    pub is_indexed: bool,
    /// Some sentence gives it a limit, so it is likely to be in the input.
    pub is_bounded: bool,
    /// The sentence that gives it, and which of the statement's clauses does.
    pub sentence: usize,
    pub clause: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Rounds {
    Counted {
        count: Formula,
        first: Option<Formula>,
    },
    /// To the end of the input, or to this last line.
    Until(Option<String>),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Step {
    Line(Vec<Item>),
    OneOf(Vec<Vec<Item>>),
    Open { rounds: Rounds, are_cases: bool },
    Close,
}

impl Step {
    /// Whether it opens rounds that a certain line ends.
    pub fn has_last_line(&self) -> bool {
        matches!(self, Self::Open { rounds: Rounds::Until(Some(_)), .. })
    }
}

/// What the statement says of one line, or of a run of like lines.
#[derive(Debug, Clone, Default)]
pub struct Clause {
    /// The counts that it may have, if it is several lines.
    pub rows: Vec<Formula>,
    pub first_row: Option<Formula>,
    pub is_row: bool,
    /// Its lines in one round, each in the readings that it has.
    pub lines: Vec<Vec<Item>>,
    /// The lengths that the last array may have instead, as the rows of a triangle do.
    pub other_lengths: Vec<Formula>,
    /// Names that it may hold too.
    pub spare: Vec<Item>,
    /// The `n` of "n integers".
    pub counts: Vec<Formula>,
    pub alternatives: Vec<Vec<Item>>,
    /// The rest of the input is this many tests.
    pub opens_cases: Option<Formula>,
    pub gives_tests: bool,
    pub starts_test: bool,
    /// A certain line ends the input.
    pub has_last_line: bool,
    /// It comes from a format block, which leaves little to guess.
    pub is_certain: bool,
    /// Nothing says that it is a line of its own.
    pub is_doubtful: bool,
    pub has_spaces: bool,
    pub is_unspaced: bool,
    pub is_grid: bool,
    pub sentence: usize,
    /// In the template of its sentence.
    pub place: std::ops::Range<usize>,
}

impl Item {
    pub fn named(name: &Name) -> Self {
        Self { name: Some(name.clone()), is_indexed: name.is_generic(), ..Self::default() }
    }

    pub fn is_unnamed(&self) -> bool {
        self.name.iter().any(|name| name.base.starts_with('?'))
    }

    /// `a_1 … a_n`
    pub fn sequence(first: &Name, last: &Name) -> Self {
        let (from, to) = (indices(first, first).pop(), indices(last, first).pop());
        let length = from.as_ref().zip(to).map(|(from, to)| to.counted_from(from));
        Self {
            length,
            first: from.filter(|from| from.integer() != Some(1)),
            is_indexed: true,
            ..Self::named(last)
        }
    }

    /// `f_{i,1}` and `f_{i,2}` are two values, although `f_{i,j}` means both.
    pub fn is_same_value(&self, name: &Name) -> bool {
        let last = |name: &Name| name.subscripts.last().and_then(Formula::integer);
        let differs = self.length.is_none()
            && self.name.as_ref().and_then(last).zip(last(name)).is_some_and(|(own, other)| own != other);
        !differs && self.answers_to(name).is_some_and(|how| how > 1)
    }

    /// Beside a single `x`, `x_1` is another value.
    pub fn is_same_item(&self, other: &Self) -> bool {
        let is_single = |item: &Self, has_subscripts: bool| {
            item.length.is_none()
                && !item.is_indexed
                && item.name.iter().all(|name| name.subscripts.is_empty() != has_subscripts)
        };
        other.name.iter().any(|name| self.is_same_value(name))
            && ![true, false].into_iter().any(|it| is_single(self, it) && is_single(other, !it))
    }

    /// How well `name` means it: best if it is spelled alike, and less if only the letter is the same.
    pub fn answers_to(&self, name: &Name) -> Option<u8> {
        let own = self.name.as_ref()?;
        let is_general =
            self.is_indexed || name.is_generic() || name.subscripts.is_empty() || own.subscripts.is_empty();
        match () {
            () if own.base == name.base && own.to_string() == name.to_string() && !self.is_indexed => Some(3),
            () if own.base == name.base && is_general => Some(2),
            () if own.base.eq_ignore_ascii_case(&name.base) && is_general => Some(1),
            () => (own.to_string() == name.to_string()).then_some(1),
        }
    }
}

/// Its subscripts. `a_{1n}` has two if the first of its row, such as `a_{11}`, shows that.
fn indices(name: &Name, first_of_row: &Name) -> Vec<Formula> {
    let split = |name: &Name| match &name.subscripts[..] {
        [Formula::Integer(both @ 10..=99)] => {
            Some(vec![Formula::Integer(both / 10), Formula::Integer(both % 10)])
        }
        [Formula::Binary(crate::spec::Binary::Multiply, row, column)] => {
            Some(vec![(**row).clone(), (**column).clone()])
        }
        [Formula::Name(Name { base, subscripts })] if base.len() == 2 && base.is_ascii() => Some(vec![
            Formula::Name(Name::plain(&base[..1])),
            Formula::Name(Name { base: base[1..].into(), subscripts: subscripts.clone() }),
        ]),
        _ => None,
    };
    let is_split = split(first_of_row).is_some_and(|parts| parts[1].integer().is_some());
    split(name).filter(|_| is_split).unwrap_or_else(|| name.subscripts.clone())
}
