//! The sizes that a weak reference can manage, learnt from the inputs that it did and did not answer.

use crate::input::Input;
use crate::spec::Column;

/// An estimate looks at this many values of a column.
const SAMPLED: usize = 64;

/// A brute force is slow on long inputs, on large numbers, or on both together.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Measure {
    /// The length of its longest list or text, over all its tests.
    pub scale: u64,
    /// Its greatest number that is no length.
    pub magnitude: u128,
}

impl Measure {
    pub(super) fn of(input: &Input, has_magnitude: &[bool]) -> Self {
        Self::sampling(usize::MAX, input, has_magnitude)
    }

    /// Quick on a large input, and never too high.
    pub(super) fn estimate(input: &Input, has_magnitude: &[bool]) -> Self {
        Self::sampling(SAMPLED, input, has_magnitude)
    }

    fn sampling(count: usize, input: &Input, has_magnitude: &[bool]) -> Self {
        let mut measure = Self::default();
        for (column, &has_magnitude) in input.columns().iter().zip(has_magnitude) {
            let length = if let Column::Texts(texts) = column { texts.chars().len() } else { column.len() };
            let numbers = if has_magnitude { column.numbers() } else { &[] };
            let sampled = numbers.iter().step_by(numbers.len() / count + 1).chain(numbers.last());
            measure.scale = measure.scale.max(length as u64);
            measure.magnitude =
                sampled.fold(measure.magnitude, |most, number| most.max(number.unsigned_abs()));
        }
        measure
    }

    pub fn max(self, other: Self) -> Self {
        Self { scale: self.scale.max(other.scale), magnitude: self.magnitude.max(other.magnitude) }
    }

    pub fn min(self, other: Self) -> Self {
        Self { scale: self.scale.min(other.scale), magnitude: self.magnitude.min(other.magnitude) }
    }

    pub fn covers(self, other: Self) -> bool {
        self.scale >= other.scale && self.magnitude >= other.magnitude
    }
}

/// How a program failed on an input that may have been too large for it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overload {
    /// It is cheap to see, so larger inputs are still tried, and may prove that size was not the cause.
    Crash,
    Limit,
}

/// The extremes of the inputs that were answered.
#[derive(Default)]
pub struct Answered {
    pub least: Measure,
    pub most: Measure,
    /// None of these covers another.
    maxima: Vec<Measure>,
}

impl Answered {
    pub fn add(&mut self, measure: Measure) {
        self.least = if self.maxima.is_empty() { measure } else { self.least.min(measure) };
        self.most = self.most.max(measure);
        if !self.maxima.iter().any(|known| known.covers(measure)) {
            self.maxima.retain(|known| !measure.covers(*known));
            self.maxima.push(measure);
        }
    }

    /// Whether an input of about this size in both measures was answered.
    pub fn covers(&self, measure: Measure) -> bool {
        let nearly = Measure { magnitude: measure.magnitude - measure.magnitude / 16, ..measure };
        self.maxima.iter().any(|known| known.covers(nearly))
    }
}

#[derive(Clone)]
pub struct Ceiling {
    /// An input that reaches one of these in both measures is too large. Each has the failure that set it.
    corners: Vec<(Measure, Measure)>,
    pub has_magnitude: Vec<bool>,
    /// Whether trying an input beyond it may cost a time limit.
    pub is_costly: bool,
}

impl Ceiling {
    pub fn new(has_magnitude: Vec<bool>) -> Self {
        Self { corners: Vec::new(), has_magnitude, is_costly: false }
    }

    pub fn allows(&self, measure: Measure) -> bool {
        !self.corners().any(|corner| measure.covers(corner))
    }

    /// The ceiling, if there is still one, once an input beyond it has been answered.
    pub fn raised(mut self, answered: Measure) -> Option<Self> {
        self.corners.retain(|&(_, failed)| !answered.covers(failed));
        for (corner, _) in self.corners.iter_mut().filter(|(corner, _)| answered.covers(*corner)) {
            if corner.magnitude == 0 {
                corner.scale = answered.scale + 1;
            } else {
                corner.magnitude = answered.magnitude + 1;
            }
        }
        (!self.corners.is_empty()).then_some(self)
    }

    pub fn lower(&mut self, failed: Measure, &Answered { least, most, .. }: &Answered) {
        let shorter = if failed.scale <= 40 { failed.scale * 3 / 4 } else { failed.scale / 2 };
        let smaller = if failed.magnitude <= 40 { failed.magnitude * 3 / 4 } else { failed.magnitude / 3 };
        // Halfway in proportion: what was answered so far may be far below what can be.
        let halfway = |answered: f64, failed: f64| (answered.max(1.0) * failed).sqrt() + 1.0;
        let scale = shorter.min(halfway(most.scale as f64, failed.scale as f64) as u64);
        let magnitude = smaller.min(halfway(most.magnitude as f64, failed.magnitude as f64) as u128);
        // What is new about the input gets the blame.
        let mut corner = match (failed.scale > most.scale, failed.magnitude > most.magnitude) {
            (true, false) => Measure { scale, magnitude: 0 },
            (false, true) => Measure { scale: 0, magnitude },
            _ if magnitude > 1000 => {
                Measure { scale, magnitude: magnitude.isqrt() * magnitude.isqrt().isqrt() }
            }
            _ => Measure { scale, magnitude },
        };
        corner.scale = if corner.scale <= least.scale { 0 } else { corner.scale };
        // The smallest inputs stay, or nothing would be compared at all.
        if least.covers(corner) && failed.scale > least.scale {
            corner.scale = least.scale + 1;
        } else if least.covers(corner) {
            corner.magnitude = least.magnitude + 1;
        }
        self.corners.retain(|(known, _)| !known.covers(corner));
        self.corners.push((corner, failed));
        self.corners.sort_by_key(|(corner, _)| corner.scale);
    }

    fn corners(&self) -> impl Iterator<Item = Measure> {
        self.corners.iter().map(|&(corner, _)| corner)
    }

    /// The greatest magnitude that is allowed at this scale, if it is allowed at all.
    pub fn magnitude_at(&self, scale: u64) -> Option<u128> {
        let corners = self.corners().filter(|corner| corner.scale <= scale);
        corners
            .map(|corner| corner.magnitude)
            .min()
            .map_or(Some(u128::MAX), |least| least.checked_sub(1).filter(|&most| most > 0))
    }

    pub fn greatest_scale(&self) -> u64 {
        let barred = self.corners().filter(|corner| corner.magnitude <= 1);
        barred.map(|corner| corner.scale.saturating_sub(1)).min().unwrap_or(u64::MAX)
    }

    /// As in "inputs with …".
    pub fn in_words(&self) -> String {
        let bound =
            |corner: Measure| match (corner.scale.saturating_sub(1), corner.magnitude.saturating_sub(1)) {
                (0, magnitude) => format!("numbers up to {magnitude}"),
                (scale, 0) => format!("lengths up to {scale}"),
                (scale, magnitude) => format!("numbers up to {magnitude} at lengths over {scale}"),
            };
        let is_implied =
            |corner: &Measure| self.corners().any(|other| other != *corner && corner.covers(other));
        self.corners().filter(|corner| !is_implied(corner)).map(bound).collect::<Vec<_>>().join(" and ")
    }
}
