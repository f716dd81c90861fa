//! An input with its answer, and the work that a run on it is taken to be.

use std::sync::Arc;
use std::time::Duration;

use crate::input::{Coverage, Input};
use crate::judge::Case;
use crate::spec::{Column, Kind, Role, Slot, Spec};

/// An input of more weight is run only on the programs that may need it.
pub const LIGHT: u64 = 8_000;
/// A number whose limit is above this is surely not counted up to.
const GREATEST_COUNT: i128 = 20_000_000;
/// Counting up to a number costs less than reading as many bytes.
const COUNTS_IN_A_BYTE: u64 = 2;

#[derive(Clone)]
pub struct WeighedCase {
    pub input: Arc<[u8]>,
    pub answer: Option<Arc<[u8]>>,
    /// See [`Weigher`].
    pub weight: u64,
    /// What the reference took.
    pub cpu: Duration,
}

impl WeighedCase {
    pub fn case(&self) -> Case<'_> {
        Case { input: &self.input, answer: self.answer.as_deref() }
    }

    pub fn is_light(&self) -> bool {
        self.weight <= LIGHT
    }
}

/// Stands in for the clock: an input weighs its bytes, and the greatest number in it that may bound a loop.
#[derive(Clone, Default)]
pub struct Weigher {
    counts: Vec<Slot>,
    has_lists: bool,
}

impl Weigher {
    pub fn new(spec: &Spec) -> Self {
        let limits = Coverage::new(spec).limits();
        let is_count = |name: &str| {
            let limit = limits.iter().find(|limit| limit.name == name);
            limit
                .and_then(|limit| limit.greatest.parse::<i128>().ok())
                .is_some_and(|most| most <= GREATEST_COUNT)
        };
        let has_lists = spec.slots().iter().any(|slot| slot.role == Role::Count || slot.kind == Kind::Text);
        let slots = spec.slots().iter().enumerate();
        let counts = slots.filter(|(_, slot)| slot.role == Role::Value && is_count(&slot.name));
        Self { counts: counts.map(|(index, _)| Slot(index)).collect(), has_lists }
    }

    pub fn weigh(&self, text: &[u8], values: Option<&Input>) -> u64 {
        text.len() as u64 + values.map_or(0, |values| self.greatest_count(values)) / COUNTS_IN_A_BYTE
    }

    /// The size that a person would give an input: its longest list or text, or else its greatest count.
    pub fn extent(&self, values: &Input) -> u64 {
        let length = |column: &Column| match column {
            Column::Texts(texts) => texts.chars().len(),
            Column::Numbers(numbers) => numbers.len(),
        };
        let longest = values.columns().iter().map(length).max().unwrap_or(0) as u64;
        if self.has_lists { longest } else { self.greatest_count(values) }
    }

    fn greatest_count(&self, values: &Input) -> u64 {
        // The elements of a long list are data, whatever their size.
        let singles =
            self.counts.iter().map(|&slot| values.numbers(slot)).filter(|numbers| numbers.len() == 1);
        singles.map(|numbers| numbers[0].max(0) as u64).max().unwrap_or(0)
    }
}

/// The first of `items` whose weights add up to `budget` at most, and never none.
pub fn within<T>(items: impl IntoIterator<Item = T>, budget: u64, weight: impl Fn(&T) -> u64) -> Vec<T> {
    let mut spent = 0;
    let fits = |item: &T| {
        let is_first = spent == 0;
        spent += weight(item).max(1);
        is_first || spent <= budget
    };
    items.into_iter().take_while(fits).collect()
}
