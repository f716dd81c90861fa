//! The sizes that a weak reference can manage, learnt from the inputs that it could not.

use crate::input::Input;
use crate::spec::Column;

/// An estimate looks at this many values of a column.
const SAMPLED: usize = 64;

/// A brute force is slow on long inputs, on large numbers, or on both together.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Measure {
    pub scale: u64,
    pub magnitude: u128,
}

impl Measure {
    pub fn of(input: &Input, has_magnitude: &[bool]) -> Self {
        Self::sampling(usize::MAX, input, has_magnitude)
    }

    /// Quick on a large input, and never too high.
    pub fn estimate(input: &Input, has_magnitude: &[bool]) -> Self {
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

    fn covers(self, other: Self) -> bool {
        self.scale >= other.scale && self.magnitude >= other.magnitude
    }
}

#[derive(Clone)]
pub struct Ceiling {
    /// An input that reaches one of these in both measures is too large.
    corners: Vec<Measure>,
    pub has_magnitude: Vec<bool>,
}

impl Ceiling {
    pub fn new(has_magnitude: Vec<bool>) -> Self {
        Self { corners: Vec::new(), has_magnitude }
    }

    pub fn allows(&self, measure: Measure) -> bool {
        !self.corners.iter().any(|&corner| measure.covers(corner))
    }

    /// `least` and `most` are the extremes of the inputs that the reference has answered.
    pub fn lower(&mut self, failed: Measure, least: Measure, most: Measure) {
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
        self.corners.retain(|known| !known.covers(corner));
        self.corners.push(corner);
        self.corners.sort_by_key(|corner| corner.scale);
    }

    /// The greatest magnitude that is allowed at this scale, if it is allowed at all.
    pub fn magnitude_at(&self, scale: u64) -> Option<u128> {
        let corners = self.corners.iter().filter(|corner| corner.scale <= scale);
        corners
            .map(|corner| corner.magnitude)
            .min()
            .map_or(Some(u128::MAX), |least| least.checked_sub(1).filter(|&most| most > 0))
    }

    pub fn greatest_scale(&self) -> u64 {
        let barred = self.corners.iter().filter(|corner| corner.magnitude <= 1);
        barred.map(|corner| corner.scale.saturating_sub(1)).min().unwrap_or(u64::MAX)
    }

    /// As in "the search kept to …".
    pub fn in_words(&self) -> String {
        let bound =
            |corner: &Measure| match (corner.scale.saturating_sub(1), corner.magnitude.saturating_sub(1)) {
                (0, magnitude) => format!("numbers up to {magnitude}"),
                (scale, 0) => format!("at most {scale} values or letters of each name"),
                (scale, magnitude) => {
                    format!("numbers up to {magnitude} where a name has more than {scale} values")
                }
            };
        self.corners.iter().map(bound).collect::<Vec<_>>().join(", and ")
    }
}
