//! Seeded randomness. Only the generator's raw bits are used, so a new version of rand changes no input.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng as _, SeedableRng};

use crate::spec::Interval;

#[derive(Clone)]
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// One of many unrelated streams of a seed.
    pub fn stream(seed: u64, stream: u64) -> Self {
        Self::new(seed ^ stream.wrapping_add(1).wrapping_mul(0xd6e8_feb8_6659_fd93).rotate_left(29))
    }

    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// 0 if `end` is 0.
    #[inline]
    pub fn below(&mut self, end: usize) -> usize {
        ((u128::from(self.bits()) * end as u128) >> 64) as usize
    }

    #[inline]
    pub fn up_to(&mut self, most: u128) -> u128 {
        if most < 1 << 62 {
            return (u128::from(self.bits()) * (most + 1)) >> 64;
        }
        let wide = u128::from(self.bits()) << 64 | u128::from(self.bits());
        most.checked_add(1).map_or(wide, |end| wide % end)
    }

    #[inline]
    pub fn within(&mut self, range: Interval) -> i128 {
        range.low.wrapping_add_unsigned(self.up_to(range.width()))
    }

    /// Each number of binary digits is as likely as any other.
    pub fn logarithmic(&mut self, most: u128) -> u128 {
        match self.below((u128::BITS - most.leading_zeros()) as usize + 1) {
            0 => 0,
            digits => {
                let least = 1 << (digits - 1);
                least + self.up_to((least - 1).min(most - least))
            }
        }
    }

    /// From 1 to `most`, small ones more often.
    pub fn few(&mut self, most: usize) -> usize {
        1 + self.logarithmic(most.saturating_sub(1) as u128) as usize
    }

    #[inline]
    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    /// -1, 0 or 1.
    pub fn nudge(&mut self) -> i128 {
        self.below(3) as i128 - 1
    }

    #[inline]
    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    pub fn weighted<T: Copy>(&mut self, options: &[(usize, T)]) -> T {
        let mut left = self.below(options.iter().map(|option| option.0).sum());
        let mut passed = |weight: usize| left.checked_sub(weight).map(|rest| left = rest).is_some();
        options.iter().find(|option| !passed(option.0)).unwrap_or(&options[0]).1
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
