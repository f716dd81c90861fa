//! Chooses a set from a pool: each time, the candidate that does most for the goals not yet met.

use std::collections::{BTreeMap, HashMap};

use crate::workflow::testdata::pool::{Origin, Pool};

const SIZES: u64 = 5;
/// No answer gets more than this many cases in 100, unless a goal can be met in no other way.
const MOST_OF_ONE_ANSWER: usize = 60;

/// From the most pressing to the least.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Goal {
    /// The solution, by its path.
    Stop(String),
    /// One that the group's settings ask for.
    Answer(String),
    /// Such as `n = 100`.
    Limit(String),
    OutsideEasierGroups,
    Mutant(usize),
    LargestWithAnswer(String),
    /// One of an outline's heights is at its greatest.
    ExtremeAnswer(usize),
    /// With its rank.
    EdgeCase(usize),
    /// A solution with a `where`, by its path, can confirm the answer.
    Confirmed(String),
    Size(u64),
    AnswerKind(String),
    AnswerKindAtSize(String, u64),
    NearMiss,
    Reordered,
    /// These ends of limits, all in one input.
    Corner(u64),
    /// A word of the purpose, at a size.
    Structure(String, u64),
}

impl Goal {
    /// What it is worth to meet it once more. A demand outweighs any number of wishes.
    fn worth(&self, times_met: u64) -> Priority {
        let required = |required| Priority { required, desired: 0 };
        let desired = |desired: u64| Priority { required: 0, desired };
        let fading = |first: u64| desired(first / (1 + times_met).pow(2));
        match (self, times_met) {
            (Self::Stop(_), 0) => required(1 << 40),
            (Self::Answer(_), 0) => required(1 << 38),
            (Self::Limit(_), 0) => required(1 << 30),
            (Self::OutsideEasierGroups, 0) => required(1 << 25),
            (Self::OutsideEasierGroups, _) => desired(10_000),
            (Self::LargestWithAnswer(_), 0) => desired(40_000),
            (Self::Stop(_), 1) => required(1 << 20),
            (Self::Mutant(_), 0) => required(1),
            (Self::Mutant(_), 1) => desired(400),
            (Self::ExtremeAnswer(_), 0) => desired(40_000),
            (Self::EdgeCase(rank), 0) => desired(400_000 / (20 + *rank as u64)),
            (Self::Confirmed(_), _) => fading(8000),
            (Self::Size(_), _) => desired(8000 / (1 + times_met)),
            (Self::AnswerKind(_), _) => fading(4000),
            (Self::AnswerKindAtSize(..), _) => fading(2000),
            (Self::NearMiss | Self::Reordered, _) => desired(16_000 / (1 + times_met)),
            (Self::Corner(_), 0) => desired(2000),
            (Self::Structure(..), _) => fading(800),
            _ => desired(0),
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Priority {
    required: u64,
    desired: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Availability {
    Free,
    /// It is stored already, as a sample.
    IfDemanded,
    /// Another group has it.
    Taken,
}

pub struct Pick {
    pub place: usize,
    /// The goals that it was chosen for, the most pressing first.
    pub reasons: Vec<Goal>,
}

/// For each candidate, the goals that it meets by itself, and those that runs have shown: `shown`.
fn goals_of(pool: &Pool, shown: &[(usize, Goal)]) -> Vec<Vec<Goal>> {
    let heaviest = pool.candidates.iter().map(|candidate| candidate.weighed.weight).max().unwrap_or(1);
    let witnesses = pool.coverage(0..pool.candidates.len());
    let mut goals: Vec<Vec<Goal>> = Vec::new();
    for candidate in &pool.candidates {
        let size = u64::from(candidate.weighed.weight.max(1).ilog2()) * SIZES
            / u64::from(heaviest.max(1).ilog2() + 1);
        let mut met = vec![Goal::Size(size)];
        met.extend(
            candidate.purpose.split('-').skip(1).take(3).map(|word| Goal::Structure(word.to_owned(), size)),
        );
        for kind in candidate.outline.kinds.iter().take(3) {
            met.extend([Goal::AnswerKind(kind.clone()), Goal::AnswerKindAtSize(kind.clone(), size)]);
        }
        met.extend(match candidate.origin {
            Origin::EdgeCase(rank) => Some(Goal::EdgeCase(rank)),
            Origin::NearMiss => Some(Goal::NearMiss),
            Origin::Reordered => Some(Goal::Reordered),
            Origin::Drawn => None,
        });
        if let (Some(coverage), Some(witnesses)) = (&candidate.coverage, &witnesses) {
            let mut corner = 0_u64;
            for limit in coverage.proven_limits(witnesses) {
                for (is_reached, end) in
                    [(limit.reached_least, "least"), (limit.reached_greatest, "greatest")]
                {
                    met.extend(is_reached.then(|| Goal::Limit(format!("{end} {}", limit.name))));
                    corner = corner.rotate_left(1) ^ u64::from(is_reached);
                }
            }
            met.push(Goal::Corner(corner));
        }
        goals.push(met);
    }
    for measure in 0..3 {
        let height = |place: usize| pool.candidates[place].outline.heights.map(|heights| heights[measure]);
        let highest = (0..goals.len()).filter_map(height).max();
        for place in (0..goals.len()).filter(|&place| highest.is_some() && height(place) == highest) {
            goals[place].push(Goal::ExtremeAnswer(measure));
        }
    }
    for (place, goal) in shown {
        if !goals[*place].contains(goal) {
            goals[*place].push(goal.clone());
        }
    }
    goals
}

/// At most `count` picks. Only whole numbers are compared, so the choice is the same on every machine.
pub fn choose(
    pool: &Pool,
    shown: &[(usize, Goal)],
    availability: impl Fn(usize) -> Availability,
    count: usize,
) -> Vec<Pick> {
    let mut numbers: BTreeMap<Goal, usize> = BTreeMap::new();
    let mut number = |goal: Goal| {
        let next = numbers.len();
        *numbers.entry(goal).or_insert(next)
    };
    let goals: Vec<Vec<usize>> =
        goals_of(pool, shown).into_iter().map(|met| met.into_iter().map(&mut number).collect()).collect();
    let mut tallies: Vec<(usize, Goal, u64)> =
        numbers.into_iter().map(|(goal, number)| (number, goal, 0)).collect();
    tallies.sort_by_key(|&(number, ..)| number);

    let mut open: Vec<(usize, Availability)> =
        (0..goals.len()).map(|place| (place, availability(place))).collect();
    open.retain(|&(_, availability)| availability != Availability::Taken);
    let (mut picks, mut answers) = (Vec::new(), HashMap::<u128, usize>::new());
    while picks.len() < count {
        let worths: Vec<Priority> =
            tallies.iter().map(|(_, goal, times_met)| goal.worth(*times_met)).collect();
        let merit = |&(place, availability): &(usize, Availability)| {
            let repeats = answers.get(&pool.candidates[place].outline.key).copied().unwrap_or(0);
            let sum = |part: fn(&Priority) -> u64| {
                goals[place].iter().map(|&goal| part(&worths[goal])).sum::<u64>()
            };
            let is_welcome = 100 * repeats < MOST_OF_ONE_ANSWER * count;
            let desired = sum(|worth| worth.desired) * 6 / (6 + repeats as u64);
            (sum(|worth| worth.required), availability == Availability::Free, is_welcome, desired)
        };
        let Some(best) = (0..open.len()).rev().max_by_key(|&at| merit(&open[at])) else { break };
        let (place, _) = open.remove(best);
        *answers.entry(pool.candidates[place].outline.key).or_default() += 1;
        let mut reasons = Vec::new();
        for &goal in &goals[place] {
            let (_, kind, times_met) = &mut tallies[goal];
            reasons.extend(
                (worths[goal].required > 0 || (worths[goal].desired > 0 && !matches!(kind, Goal::Mutant(_))))
                    .then(|| kind.clone()),
            );
            *times_met += 1;
        }
        reasons.sort();
        picks.push(Pick { place, reasons });
    }
    picks
}
