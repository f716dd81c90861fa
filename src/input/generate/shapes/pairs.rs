//! Lists of two numbers that belong together: points, intervals and related numbers.

use super::Weighted;
use super::sequence::Sampler;
use super::special_numbers::fibonacci_up_to;
use crate::input::rng::Rng;
use crate::spec::{Interval, Pair};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PairPattern {
    /// Each of the two is arranged by itself.
    Apart,
    Equal,
    Close,
    Whole,
    Nested,
    Sliding,
    Anchored,
    Convex,
    Collinear,
    AlmostCollinear,
    Lattice,
    Multiple,
    /// In the golden ratio, where Euclid's algorithm is slowest.
    Golden,
}

impl Weighted for PairPattern {
    const ALL: &[(usize, Self, &str)] = &[
        (46, Self::Apart, "pairs"),
        (4, Self::Equal, "equal-ends"),
        (5, Self::Close, "close-ends"),
        (4, Self::Whole, "whole-range"),
        (4, Self::Nested, "nested"),
        (5, Self::Sliding, "sliding"),
        (3, Self::Anchored, "prefixes"),
        (6, Self::Convex, "convex"),
        (5, Self::Collinear, "collinear"),
        (6, Self::AlmostCollinear, "almost-collinear"),
        (3, Self::Lattice, "lattice"),
        (4, Self::Multiple, "multiples"),
        (5, Self::Golden, "golden-ratio"),
    ];
}

impl PairPattern {
    /// `None` leaves the two to their own arrangements.
    pub fn make(self, count: usize, source: &mut Sampler, pattern: &mut Rng) -> Option<Vec<Pair>> {
        let range = source.range;
        // Products of two coordinates have to fit.
        if count == 0 || range.reach() > 1 << 63 || (self == Self::Convex && range.origin().abs() >= 1 << 61)
        {
            return None;
        }
        let (low, high, width, rounds) = (range.low, range.high, range.width() as i128, count as i128);
        let places = 0..rounds;
        let mut related = |second: &mut dyn FnMut(i128) -> i128| -> Vec<Pair> {
            source.many(count).into_iter().map(|first| [first, second(first)]).collect()
        };
        let mut pairs = match self {
            Self::Apart => return None,
            Self::Equal => related(&mut |first| first),
            Self::Close => {
                let most = pattern.pick(&[1, 1, 2, 10]);
                related(&mut |first| first + pattern.up_to(most) as i128)
            }
            Self::Anchored if pattern.percent(50) => related(&mut |_| high),
            Self::Anchored => {
                related(&mut |_| low).into_iter().map(|[first, second]| [second, first]).collect()
            }
            Self::Whole => {
                let slack = pattern.pick(&[0, 0, 3, range.width() / 10]);
                places
                    .map(|_| [low + pattern.up_to(slack) as i128, high - pattern.up_to(slack) as i128])
                    .collect()
            }
            Self::Nested => {
                let step = pattern.pick(&[1, (width / 2 / rounds).max(1)]);
                places
                    .map(|at| at * step % (width / 2 + 1))
                    .map(|inset| [low + inset, high - inset])
                    .collect()
            }
            Self::Sliding => {
                let step = pattern.pick(&[1, 2, (width / rounds).max(1)]);
                let length = pattern.pick(&[step - 1, step, step + 1, width / 2]).min(width);
                places
                    .map(|at| low + at * step % (width - length + 1))
                    .map(|start| [start, start + length])
                    .collect()
            }
            Self::Convex => {
                super::polygon::convex(count, [range.meet(Interval::ALL.around(0, 1 << 61)); 2], pattern)
                    .into_iter()
                    .cycle()
                    .take(count)
                    .collect()
            }
            Self::Collinear | Self::AlmostCollinear => {
                line(count, source, self == Self::AlmostCollinear, pattern)
            }
            Self::Lattice => {
                let side = (count.isqrt() as i128).min(width + 1);
                let step = pattern.pick(&[1, width / (side - 1).max(1)]);
                places.map(|at| [low + at / side % (side + 1) * step, low + at % side * step]).collect()
            }
            Self::Multiple => {
                let multiple = |value: i128| {
                    let factor = 1 + pattern.logarithmic(value.unsigned_abs().min(1000)) as i128;
                    [value / factor, value / factor * factor]
                };
                source.many(count).into_iter().map(multiple).collect()
            }
            Self::Golden => {
                let (shorter, longer) = fibonacci_up_to(1 << 63);
                let (is_exact, values) = (pattern.percent(50), source.many(count));
                let golden = |value: i128| {
                    let (before, last) = fibonacci_up_to(pattern.logarithmic(range.reach()));
                    let less = pattern.below(2) as i128;
                    if is_exact {
                        [before as i128 - less, last as i128 - less]
                    } else {
                        [value * shorter as i128 / longer as i128, value]
                    }
                };
                let pool: Vec<Pair> = values.into_iter().take(1000).map(golden).collect();
                pool.into_iter().cycle().take(count).collect()
            }
        };
        match pattern.below(4) {
            0 => pairs.reverse(),
            1 | 2 => pattern.shuffle(&mut pairs),
            _ => {}
        }
        let is_turned = pattern.percent(20);
        Some(
            pairs
                .into_iter()
                .map(|[x, y]| if is_turned { [y, x] } else { [x, y] }.map(|end| range.clamp(end)))
                .collect(),
        )
    }
}

fn line(count: usize, source: &mut Sampler, is_almost: bool, pattern: &mut Rng) -> Vec<Pair> {
    let range = source.range;
    let is_falling = pattern.percent(30);
    let place = |[x, y]: Pair| [range.low + x, if is_falling { range.high - y } else { range.low + y }];
    if is_almost && pattern.percent(50) {
        // Steps of consecutive Fibonacci numbers span triangles of the least area there is.
        let (before, last) = fibonacci_up_to(range.width() / pattern.few(4) as u128);
        let steps = std::iter::successors(Some([last as i128, before as i128]), |&[x, y]| {
            (y > 0).then_some([y, x - y])
        });
        return [[0, 0]].into_iter().chain(steps).map(place).cycle().take(count).collect();
    }
    let direction = pattern.pick(&[[1, 1], [1, 1], [1, 0], [0, 1], [2, 1], [3, 5]]);
    let longest = direction[0].max(direction[1]);
    let mut points: Vec<Pair> = (source.many(count).into_iter())
        .map(|value| direction.map(|part| (value - range.low) / longest * part))
        .collect();
    if is_almost && count > 2 {
        let far = range.width() as i128 / longest;
        (points[0], points[1], points[2]) = ([0, 0], direction, direction.map(|part| part * far));
        points.iter_mut().skip(2).for_each(|point| point[1] += pattern.nudge());
    }
    points.into_iter().map(place).collect()
}
