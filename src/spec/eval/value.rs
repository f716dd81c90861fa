//! The results of expressions. They borrow from the input where they can.

use std::rc::Rc;

use super::Cause;
use super::progress::count_steps;
use crate::spec::{Column, Scalar, Texts};

#[derive(Debug, Clone)]
pub enum Value<'a> {
    Number(i128),
    Numbers(&'a [i128]),
    Computed(Rc<Vec<i128>>),
    Text(&'a [char]),
    /// Those from the given index on.
    Texts(&'a Texts, usize),
    Picked(Vec<&'a [char]>),
}

impl From<Vec<i128>> for Value<'_> {
    fn from(numbers: Vec<i128>) -> Self {
        Self::Computed(Rc::new(numbers))
    }
}

impl<'a> Value<'a> {
    pub fn list_of(column: &'a Column, start: usize) -> Self {
        match column {
            Column::Numbers(numbers) => Self::Numbers(&numbers[start..]),
            Column::Texts(texts) => Self::Texts(texts, start),
        }
    }

    pub fn one_of(column: &'a Column, index: usize) -> Self {
        match column {
            Column::Numbers(numbers) => Self::Number(numbers[index]),
            Column::Texts(texts) => Self::Text(texts.get(index)),
        }
    }

    /// A list of `len` numbers, or a single one.
    #[inline]
    pub fn tabulate(len: Option<usize>, at: impl Fn(usize) -> Result<i128, Cause>) -> Result<Self, Cause> {
        let Some(len) = len else { return at(0).map(Self::Number) };
        count_steps(len)?;
        let mut numbers = Vec::with_capacity(len);
        for index in 0..len {
            numbers.push(at(index)?);
        }
        Ok(Self::Computed(Rc::new(numbers)))
    }

    pub fn tabulate_texts(
        len: Option<usize>,
        at: impl Fn(usize) -> Result<&'a [char], Cause>,
    ) -> Result<Self, Cause> {
        match len {
            None => at(0).map(Self::Text),
            Some(len) => (0..len).map(at).collect::<Result<_, _>>().map(Self::Picked),
        }
    }

    /// `None` for a single value.
    pub fn list_len(&self) -> Option<usize> {
        match self {
            Self::Number(_) | Self::Text(_) => None,
            Self::Numbers(numbers) => Some(numbers.len()),
            Self::Computed(numbers) => Some(numbers.len()),
            Self::Texts(texts, start) => Some(texts.len() - start),
            Self::Picked(texts) => Some(texts.len()),
        }
    }

    pub fn single_number(&self) -> Option<i128> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    #[inline]
    pub fn numbers(&self) -> &[i128] {
        match self {
            Self::Number(number) => std::slice::from_ref(number),
            Self::Numbers(numbers) => numbers,
            Self::Computed(numbers) => numbers,
            Self::Text(_) | Self::Texts(..) | Self::Picked(_) => &[],
        }
    }

    /// A single value stands at every index.
    #[inline]
    pub fn number(&self, index: usize) -> i128 {
        self.single_number().unwrap_or_else(|| self.numbers()[index])
    }

    pub fn text(&self, index: usize) -> &'a [char] {
        match self {
            Self::Text(text) => text,
            Self::Texts(texts, start) => texts.get(start + index),
            Self::Picked(texts) => texts[index],
            Self::Number(_) | Self::Numbers(_) | Self::Computed(_) => &[],
        }
    }

    pub fn scalar(&self, index: usize) -> Scalar<'a> {
        match self {
            Self::Number(_) | Self::Numbers(_) | Self::Computed(_) => Scalar::Number(self.number(index)),
            _ => Scalar::Text(self.text(index)),
        }
    }

    pub fn to_column(&self) -> Column {
        if matches!(self, Self::Number(_) | Self::Numbers(_) | Self::Computed(_)) {
            return Column::Numbers(self.numbers().to_vec());
        }
        let mut texts = Texts::default();
        (0..self.list_len().unwrap_or(1)).for_each(|at| texts.push(self.text(at).iter().copied()));
        Column::Texts(texts)
    }

    /// The same value, if it does not borrow.
    pub fn detached(&self) -> Option<Value<'static>> {
        match self {
            Self::Number(number) => Some(Value::Number(*number)),
            Self::Computed(numbers) => Some(Value::Computed(Rc::clone(numbers))),
            _ => None,
        }
    }
}
