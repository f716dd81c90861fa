//! Orders for values that are all different.

use super::Weighted;
use crate::input::rng::Rng;
use crate::spec::is_prime;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Permutation {
    Shuffled,
    Identity,
    Reversed,
    OneCycle,
    CoprimeCycles,
    EqualCycles,
    Rotation,
    NearlySorted,
    Zigzag,
    Mountain,
    Blocks,
}

impl Weighted for Permutation {
    const ALL: &[(usize, Self, &str)] = &[
        (34, Self::Shuffled, "shuffled"),
        (8, Self::Identity, "identity"),
        (8, Self::Reversed, "reversed"),
        (7, Self::OneCycle, "one-cycle"),
        (8, Self::CoprimeCycles, "coprime-cycles"),
        (7, Self::EqualCycles, "equal-cycles"),
        (5, Self::Rotation, "rotation"),
        (8, Self::NearlySorted, "nearly-sorted"),
        (5, Self::Zigzag, "zigzag"),
        (5, Self::Mountain, "mountain"),
        (5, Self::Blocks, "blocks"),
    ];
}

impl Permutation {
    /// Of `0..count`.
    pub fn make(self, count: usize, rng: &mut Rng) -> Vec<usize> {
        let mut order: Vec<usize> = (0..count).collect();
        if count < 2 {
            return order;
        }
        match self {
            Self::Shuffled => rng.shuffle(&mut order),
            Self::Identity => {}
            Self::Reversed => order.reverse(),
            Self::OneCycle => return cycles(count, std::iter::once(count), rng),
            Self::CoprimeCycles if rng.percent(70) => {
                return cycles(count, (2..).filter(|&length| is_prime(length as i128)), rng);
            }
            Self::CoprimeCycles => return cycles(count, 1.., rng),
            Self::EqualCycles => return cycles(count, std::iter::repeat(1 + rng.few(count / 2)), rng),
            Self::Rotation => order.rotate_left(rng.few(count - 1)),
            Self::NearlySorted => {
                for _ in 0..rng.few(count.isqrt()) {
                    let at = rng.below(count - 1);
                    order.swap(at, if rng.percent(50) { at + 1 } else { rng.below(count) });
                }
            }
            Self::Zigzag => {
                order = (0..count).map(|at| if at % 2 == 0 { at / 2 } else { count - 1 - at / 2 }).collect()
            }
            Self::Mountain => order = (0..count).step_by(2).chain((1..count).step_by(2).rev()).collect(),
            Self::Blocks => order.chunks_mut(count.isqrt().max(2)).for_each(<[usize]>::reverse),
        }
        if self != Self::Identity && self != Self::Reversed && rng.percent(25) {
            order.iter_mut().for_each(|rank| *rank = count - 1 - *rank);
        }
        order
    }
}

fn cycles(count: usize, lengths: impl Iterator<Item = usize>, rng: &mut Rng) -> Vec<usize> {
    let mut labels: Vec<usize> = (0..count).collect();
    if rng.percent(50) {
        rng.shuffle(&mut labels);
    }
    let (mut order, mut rest) = (vec![0; count], &labels[..]);
    for length in lengths {
        let cycle;
        (cycle, rest) = rest.split_at(length.min(rest.len()));
        cycle.iter().zip(cycle.iter().cycle().skip(1)).for_each(|(&from, &to)| order[from] = to);
        if rest.is_empty() {
            break;
        }
    }
    order
}
