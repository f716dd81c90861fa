//! Where in its range a number is drawn from.

use super::Weighted;
use super::special_numbers::{NumberFamily, source_constant};
use crate::input::rng::Rng;
use crate::spec::Interval;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spread {
    Uniform,
    Greatest,
    Least,
    Ends,
    High,
    Small,
    Logarithmic,
    Low,
    Window,
    Middle,
    /// Zero, or the end of the range that is nearest to it.
    Zero,
    Multiples,
    Special,
    /// Each number in a way of its own.
    Mixed,
}

impl Weighted for Spread {
    const ALL: &[(usize, Self, &str)] = &[
        (20, Self::Uniform, "uniform"),
        (6, Self::Greatest, "greatest"),
        (3, Self::Least, "least"),
        (8, Self::Ends, "extremes"),
        (10, Self::High, "high"),
        (11, Self::Small, "low"),
        (9, Self::Logarithmic, "all-magnitudes"),
        (2, Self::Low, "bottom"),
        (4, Self::Window, "close"),
        (1, Self::Middle, "middle"),
        (5, Self::Multiples, "multiples"),
        (13, Self::Special, "special"),
        (8, Self::Mixed, "mixed"),
        (1, Self::Zero, "zero"),
    ];
}

impl Spread {
    /// Mostly one that keeps to an end of the range.
    pub fn extreme(rng: &mut Rng) -> Self {
        use Spread::*;
        rng.weighted(&[
            (30, Greatest),
            (10, Least),
            (10, Zero),
            (24, Uniform),
            (13, Ends),
            (9, High),
            (4, Small),
        ])
    }
}

/// A spread with its details settled, so that the numbers drawn from it belong together.
#[derive(Clone, Copy)]
pub struct Distribution {
    pub spread: Spread,
    /// How far numbers stray from the end or the anchor.
    width: u128,
    anchor: u64,
    /// `None` is any.
    family: Option<NumberFamily>,
    factor: i128,
    /// In percent, how often a special number gives way to a neighbour.
    nudges: usize,
}

impl Distribution {
    pub fn new(spread: Spread, constants: &[i128], rng: &mut Rng) -> Self {
        let factor = match rng.below(5) {
            0 | 1 => source_constant(constants, rng),
            2 => 10i128.pow(rng.few(9) as u32),
            3 => 1 << rng.few(32),
            _ => 1 + rng.few(30) as i128,
        };
        Self {
            spread,
            width: rng.pick(&[1, 1, 2, 2, 3, 5, 10, 30, 100, 1000]),
            anchor: rng.bits(),
            family: rng.percent(75).then(|| NumberFamily::draw(rng)),
            factor,
            nudges: rng.pick(&[0, 0, 30, 60, 100]),
        }
    }

    pub fn is_costly(&self) -> bool {
        self.spread == Spread::Mixed
            || (self.spread == Spread::Special && self.family.is_none_or(NumberFamily::is_costly))
    }

    pub fn many(&self, count: usize, range: Interval, constants: &[i128], rng: &mut Rng) -> Vec<i128> {
        match self.uniform_part(range) {
            Some(part) => (0..count).map(|_| rng.within(part)).collect(),
            None => (0..count).map(|_| self.draw(range, constants, rng)).collect(),
        }
    }

    pub fn draw(&self, range: Interval, constants: &[i128], rng: &mut Rng) -> i128 {
        if let Some(part) = self.uniform_part(range) {
            return rng.within(part);
        }
        match self.spread {
            Spread::Ends => {
                let end = if rng.percent(50) { range.low } else { range.high };
                rng.within(range.around(end, self.width % 5 / 2))
            }
            Spread::Logarithmic => {
                let distance = rng.logarithmic(range.reach() - range.origin().unsigned_abs());
                signed(range, range.origin().unsigned_abs() + distance, rng).unwrap_or(range.origin())
            }
            Spread::Multiples => {
                let near = if self.anchor.is_multiple_of(2) {
                    range
                } else {
                    range.around(0, self.factor as u128 * 4)
                };
                let number = rng.within(if near.is_empty() { range } else { near });
                // Dividing 128 bits is several times slower.
                let multiple = number
                    - match (i64::try_from(number), i64::try_from(self.factor)) {
                        (Ok(number), Ok(factor)) => i128::from(number % factor),
                        _ => number % self.factor,
                    };
                let shifted = multiple.saturating_add([0, 0, 1, -1][(self.anchor >> 1) as usize % 4]);
                if range.contains(shifted) { shifted } else { number }
            }
            Spread::Special => self.special(range, constants, rng),
            _ => {
                let spreads =
                    [Spread::Uniform, Spread::Ends, Spread::Small, Spread::Logarithmic, Spread::Special];
                Self { spread: rng.pick(&spreads), family: None, ..*self }.draw(range, constants, rng)
            }
        }
    }

    /// The part of the range over which it is uniform, if it is.
    #[inline]
    fn uniform_part(&self, range: Interval) -> Option<Interval> {
        let at_fraction = |fraction: u64| {
            let offset = (range.width() >> 32) * u128::from(fraction >> 32)
                + (((range.width() & 0xffff_ffff) * u128::from(fraction >> 32)) >> 32);
            range.low.wrapping_add_unsigned(offset)
        };
        Some(match self.spread {
            Spread::Uniform => range,
            Spread::Greatest => Interval::point(range.high),
            Spread::Least => Interval::point(range.low),
            Spread::High if self.width == 1000 => range.around(range.high, range.width() / 8),
            Spread::High => range.around(range.high, self.width),
            Spread::Small => range.around(range.origin(), self.width),
            Spread::Low => range.around(range.low, self.width),
            Spread::Window => range.around(at_fraction(self.anchor), self.width),
            Spread::Zero => Interval::point(range.origin()),
            Spread::Middle => Interval::point(range.low.wrapping_add_unsigned(range.width() / 2)),
            _ => return None,
        })
    }

    fn special(&self, range: Interval, constants: &[i128], rng: &mut Rng) -> i128 {
        let reach = range.reach();
        for _ in 0..4 {
            let bound = match rng.below(4) {
                0 => reach,
                1 => reach - rng.up_to(reach / 2),
                _ => rng.logarithmic(reach),
            };
            let family = self.family.unwrap_or_else(|| NumberFamily::draw(rng));
            let member = family.near(bound.max(1), constants, rng);
            let nudge = if rng.percent(self.nudges) { rng.pick(&[-1, 1]) } else { 0 };
            if let Some(number) = signed(range, member.saturating_add_signed(nudge), rng) {
                return number;
            }
        }
        let number = rng.pick(&[range.low, range.high, range.origin()]);
        range.clamp(number.saturating_add(rng.nudge()))
    }
}

/// A member of the range with this absolute value.
fn signed(range: Interval, magnitude: u128, rng: &mut Rng) -> Option<i128> {
    let positive = i128::try_from(magnitude).ok()?;
    let first = if range.low < 0 && rng.percent(50) { -positive } else { positive };
    [first, -first].into_iter().find(|&number| range.contains(number))
}
