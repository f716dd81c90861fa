//! The values that one slot took, in the order of the input.

use std::ops::Range;

use super::Kind;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Column {
    Numbers(Vec<i128>),
    Texts(Texts),
}

/// Strings laid end to end. They are held as characters so that `len(s)` and `s[i]` take one step.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Texts {
    chars: Vec<char>,
    ends: Vec<usize>,
}

/// One value of a column.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scalar<'a> {
    Number(i128),
    Text(&'a [char]),
}

/// Around the characters of a text in a key, so that it differs from numbers and sorts before its extensions.
pub(super) const TEXT_MARKS: [i128; 2] = [i128::MAX, i128::MIN];

impl Scalar<'_> {
    /// Appends numbers that compare as the value does.
    #[inline]
    pub fn append_to(self, key: &mut Vec<i128>) {
        match self {
            Self::Number(number) => key.push(number),
            Self::Text(text) => {
                key.push(TEXT_MARKS[0]);
                key.extend(text.iter().map(|&character| character as i128));
                key.push(TEXT_MARKS[1]);
            }
        }
    }

    /// The number itself, or the length of the text.
    #[inline]
    pub fn extent(self) -> i128 {
        match self {
            Self::Number(number) => number,
            Self::Text(text) => text.len() as i128,
        }
    }
}

static NO_TEXTS: Texts = Texts { chars: Vec::new(), ends: Vec::new() };

impl Column {
    pub fn new(kind: Kind) -> Self {
        match kind {
            Kind::Text => Self::Texts(Texts::default()),
            Kind::Number { .. } | Kind::Truth => Self::Numbers(Vec::new()),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Texts(texts) => texts.len(),
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> Scalar<'_> {
        match self {
            Self::Numbers(numbers) => Scalar::Number(numbers[index]),
            Self::Texts(texts) => Scalar::Text(texts.get(index)),
        }
    }

    #[inline]
    pub fn push(&mut self, value: Scalar) {
        match value {
            Scalar::Number(number) => self.numbers_mut().push(number),
            Scalar::Text(text) => self.texts_mut().push(text.iter().copied()),
        }
    }

    pub fn truncate(&mut self, len: usize) {
        match self {
            Self::Numbers(numbers) => numbers.truncate(len),
            Self::Texts(texts) => texts.truncate(len),
        }
    }

    /// Empty for a column of texts.
    #[inline]
    pub fn numbers(&self) -> &[i128] {
        match self {
            Self::Numbers(numbers) => numbers,
            Self::Texts(_) => &[],
        }
    }

    /// Empty for a column of numbers.
    #[inline]
    pub fn texts(&self) -> &Texts {
        match self {
            Self::Numbers(_) => &NO_TEXTS,
            Self::Texts(texts) => texts,
        }
    }

    #[inline]
    pub fn numbers_mut(&mut self) -> &mut Vec<i128> {
        match self {
            Self::Numbers(numbers) => numbers,
            Self::Texts(_) => unreachable!("a slot of texts was given a number"),
        }
    }

    #[inline]
    pub fn texts_mut(&mut self) -> &mut Texts {
        match self {
            Self::Numbers(_) => unreachable!("a slot of numbers was given a text"),
            Self::Texts(texts) => texts,
        }
    }

    /// Appends a part of a column of the same kind.
    pub fn extend_from(&mut self, other: &Column, part: Range<usize>) {
        match self {
            Self::Numbers(numbers) => numbers.extend_from_slice(&other.numbers()[part]),
            Self::Texts(texts) => part.for_each(|at| texts.push(other.texts().get(at).iter().copied())),
        }
    }
}

impl Texts {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Where string `index` lies in [`Texts::chars`].
    pub fn place(&self, index: usize) -> Range<usize> {
        let start = if index == 0 { 0 } else { self.ends[index - 1] };
        start..self.ends[index]
    }

    pub fn get(&self, index: usize) -> &[char] {
        &self.chars[self.place(index)]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[char]> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// The characters of all the strings.
    pub fn chars(&self) -> &[char] {
        &self.chars
    }

    pub fn chars_mut(&mut self) -> &mut [char] {
        &mut self.chars
    }

    pub fn push(&mut self, text: impl IntoIterator<Item = char>) {
        self.chars.extend(text);
        self.ends.push(self.chars.len());
    }

    /// Takes time in proportion to the whole column.
    pub fn replace(&mut self, index: usize, text: &[char]) {
        let old = self.place(index);
        for end in &mut self.ends[index..] {
            *end = *end - old.len() + text.len();
        }
        self.chars.splice(old, text.iter().copied());
    }

    pub fn truncate(&mut self, len: usize) {
        self.ends.truncate(len);
        self.chars.truncate(self.ends.last().copied().unwrap_or(0));
    }
}
