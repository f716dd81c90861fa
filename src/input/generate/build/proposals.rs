//! Values made ahead for a slot. The builder takes each where it fits, and the nearest that does elsewhere.

use crate::spec::Interval;
use crate::spec::{Column, Texts};

pub struct Proposals {
    values: Column,
    /// Index in the column of the first proposed value. Truncating the column makes them usable again.
    start: usize,
    /// If set, a proposal that does not fit keeps its relative place in the range.
    pub drawn_in: Option<Interval>,
}

impl Proposals {
    pub fn numbers(values: Vec<i128>, start: usize, drawn_in: Option<Interval>) -> Self {
        Self { values: Column::Numbers(values), start, drawn_in }
    }

    pub fn texts(values: Texts, start: usize) -> Self {
        Self { values: Column::Texts(values), start, drawn_in: None }
    }

    pub fn whole(values: Column) -> Self {
        Self { values, start: 0, drawn_in: None }
    }

    /// Those from this place of the column on.
    #[inline]
    pub fn numbers_from(&self, place: usize) -> &[i128] {
        self.values.numbers().get(place.wrapping_sub(self.start)..).unwrap_or_default()
    }

    pub fn get(&self, place: usize) -> Option<crate::spec::Scalar<'_>> {
        Some(place.wrapping_sub(self.start))
            .filter(|&index| index < self.values.len())
            .map(|index| self.values.get(index))
    }

    pub fn text_at(&self, place: usize) -> Option<&[char]> {
        let (texts, index) = (self.values.texts(), place.wrapping_sub(self.start));
        (index < texts.len()).then(|| texts.get(index))
    }
}
