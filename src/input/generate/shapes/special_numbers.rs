//! Numbers that programs treat differently from their neighbours.

use super::Weighted;
use crate::input::rng::Rng;
use crate::spec::is_prime;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NumberFamily {
    PowerOfTwo,
    PowerOfTen,
    Power,
    Square,
    Triangular,
    Prime,
    Semiprime,
    Pseudoprime,
    ManyDivisors,
    Fibonacci,
    Digits,
    Bits,
    /// Where the usual integer and floating-point types end.
    TypeLimit,
    /// Made from a constant in the source.
    SourceConstant,
}

impl Weighted for NumberFamily {
    const ALL: &[(usize, Self, &str)] = &[
        (10, Self::PowerOfTwo, "powers-of-two"),
        (5, Self::PowerOfTen, "powers-of-ten"),
        (4, Self::Power, "powers"),
        (8, Self::Square, "squares"),
        (3, Self::Triangular, "triangular"),
        (7, Self::Prime, "primes"),
        (5, Self::Semiprime, "semiprimes"),
        (5, Self::Pseudoprime, "pseudoprimes"),
        (6, Self::ManyDivisors, "many-divisors"),
        (4, Self::Fibonacci, "fibonacci"),
        (5, Self::Digits, "repeated-digits"),
        (4, Self::Bits, "few-bits"),
        (5, Self::TypeLimit, "type-limits"),
        (22, Self::SourceConstant, "constants"),
    ];
}

const SMALL_PRIMES: [u128; 16] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53];
/// Small Carmichael numbers, and the least strong pseudoprimes to the usual sets of bases.
const PSEUDOPRIMES: [u128; 26] = [
    341,
    561,
    1105,
    1729,
    2047,
    2465,
    2821,
    6601,
    8911,
    29_341,
    46_657,
    252_601,
    410_041,
    1_373_653,
    9_080_191,
    25_326_001,
    3_215_031_751,
    4_759_123_141,
    1_122_004_669_633,
    2_152_302_898_747,
    3_474_749_660_383,
    341_550_071_728_321,
    46_856_248_255_981,
    3_825_123_056_546_413_051,
    1_194_649,
    12_327_121,
];
const TYPE_BITS: [u32; 10] = [7, 8, 15, 16, 24, 31, 32, 53, 63, 64];
/// Moduli, and the sizes at which the hash tables of common libraries collide.
const USUAL_CONSTANTS: [i128; 5] = [1_000_000_007, 998_244_353, 107_897, 126_271, 172_933];

impl NumberFamily {
    /// Finding a member takes far longer than writing it.
    pub fn is_costly(self) -> bool {
        !matches!(self, Self::PowerOfTwo | Self::PowerOfTen | Self::TypeLimit)
    }

    /// A member near `bound`, which is at least 1, and mostly not above it.
    pub fn near(self, bound: u128, constants: &[i128], rng: &mut Rng) -> u128 {
        match self {
            Self::PowerOfTwo => 1 << bound.ilog2(),
            Self::PowerOfTen => 10u128.pow(bound.ilog10()),
            Self::Power => {
                let exponent = 2 + rng.below(3) as u32;
                let base =
                    if rng.percent(50) { rng.pick(&[3, 5, 6, 7]) } else { root(bound, exponent).max(2) };
                base.pow(bound.ilog(base))
            }
            Self::Square => bound.isqrt().pow(2),
            Self::Triangular => {
                let side = bound.saturating_mul(2).isqrt();
                side * (side - 1) / 2
            }
            Self::Prime => prime_up_to(bound),
            Self::Semiprime => {
                let small =
                    prime_up_to(if rng.percent(70) { bound.isqrt() } else { rng.logarithmic(bound.isqrt()) });
                small * if rng.percent(40) { small } else { prime_up_to(bound / small) }
            }
            Self::Pseudoprime => pseudoprime(bound, rng),
            Self::ManyDivisors => many_divisors(bound, rng),
            Self::Fibonacci => fibonacci_up_to(bound).1,
            Self::Digits => {
                let digits = [rng.pick(&[9, 9, 1, 5, 4, 7]), rng.pick(&[0, 9, 1])];
                let (length, split) = (bound.ilog10().clamp(1, 36) as usize + rng.below(2), rng.below(20));
                (0..length).fold(0, |number, at| number * 10 + digits[usize::from(at > split)])
            }
            Self::Bits => {
                let top = bound.ilog2();
                let few = (0..rng.few(3)).fold(0, |bits, _| bits | 1 << rng.below(top as usize + 1));
                if rng.percent(50) { few | 1 << top } else { ((1 << top) - 1) & !few }
            }
            Self::TypeLimit => {
                let limit = 1u128 << rng.pick(&TYPE_BITS);
                rng.pick(&[limit, limit, limit / 2, limit / 3, limit.isqrt()])
            }
            Self::SourceConstant => {
                let constant = source_constant(constants, rng).unsigned_abs();
                let multiple = constant * (bound / constant).max(1);
                let small_multiple = constant.saturating_mul(2 + rng.below(3) as u128);
                rng.pick(&[
                    constant,
                    constant,
                    constant,
                    multiple,
                    small_multiple,
                    constant / 2,
                    constant.isqrt(),
                ])
            }
        }
    }
}

/// At least 2.
pub fn source_constant(constants: &[i128], rng: &mut Rng) -> i128 {
    if constants.is_empty() || rng.percent(10) { rng.pick(&USUAL_CONSTANTS) } else { rng.pick(constants) }
}

/// The last two Fibonacci numbers that are at most `bound`.
pub fn fibonacci_up_to(bound: u128) -> (u128, u128) {
    let next = |&(earlier, later): &(u128, u128)| {
        Some((later, earlier.checked_add(later).filter(|&sum| sum <= bound)?))
    };
    std::iter::successors(Some((0, 1)), next).last().unwrap_or((0, 1))
}

fn root(number: u128, exponent: u32) -> u128 {
    let fits = |root: &u128| root.checked_pow(exponent).is_some_and(|power| power <= number);
    (0..64).rev().fold(0, |root, bit| Some(root | 1 << bit).filter(fits).unwrap_or(root))
}

fn prime_up_to(bound: u128) -> u128 {
    (2..=bound.min(u64::MAX.into())).rev().find(|&number| is_prime(number as i128)).unwrap_or(2)
}

fn pseudoprime(bound: u128, rng: &mut Rng) -> u128 {
    // Chernick's form gives Carmichael numbers with no small factor.
    let factors = |k: u128| [6 * k + 1, 12 * k + 1, 18 * k + 1];
    let mut from_the_top = (1..=root(bound.min(u64::MAX.into()) / 1400, 3)).rev().map(factors);
    let found =
        rng.percent(50).then(|| from_the_top.find(|all| all.iter().all(|&factor| is_prime(factor as i128))));
    let listed: Vec<u128> =
        PSEUDOPRIMES.into_iter().filter(|&number| number <= bound.max(PSEUDOPRIMES[0])).collect();
    found.flatten().map_or_else(|| rng.pick(&listed), |all| all.iter().product())
}

/// A product of small primes, each no more often than the one before.
fn many_divisors(bound: u128, rng: &mut Rng) -> u128 {
    let (mut number, mut primes) = (1, SMALL_PRIMES.len() - rng.below(2) * rng.below(14));
    let first_share = if rng.percent(30) { bound } else { (bound / bound.isqrt().isqrt()).max(2) };
    let mut limit = first_share.min(bound);
    while number <= bound / 2 {
        for &prime in &SMALL_PRIMES[..primes] {
            if number <= limit / prime {
                number *= prime;
            }
        }
        (primes, limit) = (primes.div_ceil(2).min(4), bound);
    }
    number
}

/// A divisor made of some of the number's small prime factors, and perhaps of all the rest.
pub fn some_divisor(mut number: u128, rng: &mut Rng) -> u128 {
    let mut divisor = 1;
    for factor in [2].into_iter().chain((3..200).step_by(2)) {
        while number > 1 && number.is_multiple_of(factor) {
            number /= factor;
            divisor *= if rng.percent(50) { factor } else { 1 };
        }
    }
    if rng.percent(65) { divisor * number.max(1) } else { divisor }
}
