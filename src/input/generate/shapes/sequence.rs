//! How the values of a list are arranged.

use super::Weighted;
use super::distribution::Distribution;
use crate::input::rng::Rng;
use crate::spec::Interval;
use crate::spec::sort_numbers;

/// A long list of costly numbers is drawn from a pool of this many.
const POOL: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrangement {
    Independent,
    Constant,
    Sorted,
    Reversed,
    Zigzag,
    FewDistinct,
    Progression,
    Pairs,
    Periodic,
    Palindrome,
    Outlier,
    Runs,
    Mountain,
    Doubling,
    Walk,
    ThueMorse,
    FibonacciWord,
    Ruler,
}

impl Weighted for Arrangement {
    const ALL: &[(usize, Self, &str)] = &[
        (26, Self::Independent, "random"),
        (7, Self::Constant, "all-equal"),
        (5, Self::Sorted, "sorted"),
        (5, Self::Reversed, "reversed"),
        (6, Self::Zigzag, "zigzag"),
        (10, Self::FewDistinct, "few-distinct"),
        (6, Self::Progression, "progression"),
        (6, Self::Pairs, "in-pairs"),
        (5, Self::Periodic, "periodic"),
        (3, Self::Palindrome, "palindrome"),
        (5, Self::Outlier, "outlier"),
        (4, Self::Runs, "runs"),
        (3, Self::Mountain, "mountain"),
        (4, Self::Doubling, "doubling"),
        (3, Self::Walk, "walk"),
        (3, Self::ThueMorse, "thue-morse"),
        (2, Self::FibonacciWord, "fibonacci-word"),
        (1, Self::Ruler, "ruler"),
    ];
}

/// Draws numbers of one distribution and one range.
pub struct Sampler<'a> {
    pub distribution: Distribution,
    pub range: Interval,
    pub constants: &'a [i128],
    pub rng: &'a mut Rng,
}

impl Sampler<'_> {
    pub fn one(&mut self) -> i128 {
        self.distribution.draw(self.range, self.constants, self.rng)
    }

    pub fn many(&mut self, count: usize) -> Vec<i128> {
        if count <= POOL || !self.distribution.is_costly() {
            return self.distribution.many(count, self.range, self.constants, self.rng);
        }
        let pool = self.many(POOL);
        (0..count).map(|_| self.rng.pick(&pool)).collect()
    }

    /// They differ, if the range allows.
    fn two(&mut self) -> [i128; 2] {
        let (first, second) = (self.one(), self.one());
        let far_end = if first.abs_diff(self.range.low) < first.abs_diff(self.range.high) {
            self.range.high
        } else {
            self.range.low
        };
        [first, if first == second { far_end } else { second }]
    }
}

impl Arrangement {
    /// `pattern` decides the order and the repeats, so lists with equal patterns repeat whole rows.
    pub fn make(self, count: usize, source: &mut Sampler, pattern: &mut Rng) -> Vec<i128> {
        if count <= 1 {
            return source.many(count);
        }
        let places = 0..count;
        let mut list = match self {
            Self::Independent => source.many(count),
            Self::Constant => vec![source.one(); count],
            Self::Sorted | Self::Reversed | Self::Mountain => self.ordered(source.many(count), pattern),
            Self::Zigzag if pattern.percent(65) => {
                let ends =
                    if pattern.percent(70) { [source.range.low, source.range.high] } else { source.two() };
                let (phase, length) =
                    (pattern.below(2), if pattern.percent(80) { 1 } else { pattern.few(count / 2) });
                places.map(|at| ends[(at / length + phase) % 2]).collect()
            }
            Self::Zigzag => self.ordered(source.many(count), pattern),
            Self::FewDistinct => {
                let kinds = if pattern.percent(70) { 2 + pattern.below(3) } else { pattern.few(count / 2) };
                let pool = source.many(kinds);
                places.map(|_| pattern.pick(&pool)).collect()
            }
            Self::Progression => progression(count, source, pattern),
            Self::Pairs => {
                let (half, is_apart) = (source.many(count.div_ceil(2)), pattern.percent(60));
                let mut list: Vec<i128> = places.map(|at| half[at / 2]).collect();
                if count % 2 == 1 && pattern.percent(50) {
                    list[count - 1] = source.range.clamp(source.range.origin() + pattern.below(3) as i128);
                }
                if is_apart {
                    pattern.shuffle(&mut list);
                }
                list
            }
            Self::Periodic => {
                let period = source.many(1 + pattern.few(count / 2));
                period.into_iter().cycle().take(count).collect()
            }
            Self::Palindrome => {
                let half = source.many(count.div_ceil(2));
                places.map(|at| half[at.min(count - 1 - at)]).collect()
            }
            Self::Outlier => {
                let ([common, rare], anywhere) = (source.two(), pattern.below(count));
                let mut list = vec![common; count];
                list[pattern.pick(&[0, count - 1, count / 2, anywhere])] = rare;
                list
            }
            Self::Runs => {
                let (longest, mut list) = (1 + pattern.few(count), Vec::with_capacity(count));
                for value in source.many(2 * count / longest + 2).into_iter().cycle() {
                    list.resize(count.min(list.len() + 1 + pattern.below(longest)), value);
                    if list.len() == count {
                        break;
                    }
                }
                list
            }
            Self::Doubling => doubling(count, source, pattern),
            Self::Walk => {
                let (stride, range) = (pattern.pick(&[1, 1, 2, 10, 1000]), source.range);
                let step = |&last: &i128| Some(pattern.within(range.around(last, stride)));
                std::iter::successors(Some(source.one()), step).take(count).collect()
            }
            Self::ThueMorse => {
                let letters = source.two();
                places.map(|at| letters[at.count_ones() as usize % 2]).collect()
            }
            Self::FibonacciWord => fibonacci_word(count, source.two()),
            Self::Ruler => {
                let mut marks = source.many(count.ilog2() as usize + 1);
                sort_numbers(&mut marks);
                places.map(|at| marks[(at + 1).trailing_zeros() as usize]).collect()
            }
        };
        // A structure with one flaw finds other bugs than the structure itself.
        if self != Self::Independent && pattern.percent(15) {
            let (at, other) = (pattern.below(count), pattern.below(count));
            match pattern.below(3) {
                0 => list.swap(at, other),
                1 => list[at] = source.range.clamp(list[at].saturating_add(pattern.pick(&[-1, 1]))),
                _ => list[at] = source.one(),
            }
        }
        list
    }

    fn ordered(self, mut list: Vec<i128>, pattern: &mut Rng) -> Vec<i128> {
        sort_numbers(&mut list);
        if self == Self::Reversed || (self != Self::Sorted && pattern.percent(50)) {
            list.reverse();
        }
        let count = list.len();
        match self {
            Self::Mountain => {
                list.iter().step_by(2).chain(list.iter().skip(1).step_by(2).rev()).copied().collect()
            }
            Self::Zigzag => {
                (0..count).map(|at| list[if at % 2 == 0 { at / 2 } else { count - 1 - at / 2 }]).collect()
            }
            _ => list,
        }
    }
}

fn progression(count: usize, source: &mut Sampler, pattern: &mut Rng) -> Vec<i128> {
    let range = source.range;
    let widest = (range.width() / (count as u128 - 1)).max(1);
    let any = 1 + pattern.logarithmic(widest - 1);
    let step = pattern.pick(&[1, 1, widest, any]);
    let span = step.saturating_mul(count as u128 - 1).min(range.width());
    let drawn = source.one();
    let first = pattern
        .pick(&[range.origin(), range.low, range.high, drawn])
        .min(range.high.wrapping_sub_unsigned(span));
    let offsets = (0..=span).step_by(step.min(usize::MAX as u128) as usize).take(count).cycle().take(count);
    let mut list: Vec<i128> = offsets.map(|offset| first.wrapping_add_unsigned(offset)).collect();
    scramble(&mut list, pattern);
    list
}

/// Each value is about the sum of those before, as far as the range goes.
fn doubling(count: usize, source: &mut Sampler, pattern: &mut Rng) -> Vec<i128> {
    let range = source.range;
    let (kind, starts_again) = (pattern.below(5), pattern.percent(30));
    let mut list: Vec<i128> = Vec::with_capacity(count);
    let first = range.clamp(1);
    let (mut before, mut value) = (first, first);
    while list.len() < count {
        list.push(range.clamp(value));
        let next = match kind {
            0 => value.saturating_add(before),
            1 => value.saturating_mul(3),
            2 => value.saturating_mul(2).saturating_add(pattern.nudge()).max(first),
            _ => value.saturating_mul(2),
        };
        (before, value) =
            if next > range.high && starts_again { (first, first) } else { (value, next.min(range.high)) };
    }
    scramble(&mut list, pattern);
    list
}

fn scramble(list: &mut [i128], pattern: &mut Rng) {
    match pattern.below(4) {
        0 => list.reverse(),
        1 => pattern.shuffle(list),
        _ => {}
    }
}

fn fibonacci_word(count: usize, letters: [i128; 2]) -> Vec<i128> {
    let (mut word, mut previous) = (letters.to_vec(), 1);
    while word.len() < count {
        let length = word.len();
        word.extend_from_within(..previous);
        previous = length;
    }
    word.truncate(count);
    word
}
