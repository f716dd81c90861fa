//! Shares the time of a search among sizes of input, by what their runs are measured to cost.

use std::ops::RangeInclusive;
use std::time::Duration;

/// The greatest scale of each tier below full size, and its weight within its group.
pub const TIERS: [(u64, f64); 9] = [
    (3, 3.0),
    (7, 5.0),
    (16, 3.0),
    (64, 5.0),
    (300, 4.0),
    (1500, 3.0),
    (8000, 2.0),
    (40_000, 1.0),
    (u64::MAX - 1, 1.0),
];
const SMALL_TIERS: usize = 3;
/// Percentages of the time. Inputs without an answer take theirs from the middle tiers.
const SMALL_SHARE: f64 = 47.0;
const MIDDLE_SHARE: f64 = 15.0;
const LARGEST_SHARE: f64 = 38.0;
const UNANSWERED_SHARE: f64 = 8.0;
/// Bounds on the numbers in an input. They matter where a program's time grows with a number.
const MAGNITUDES: [u128; 3] = [20, 3000, u128::MAX];
/// Numbers are costly if they make a run this many times as long.
const COSTLY: f64 = 3.0;
/// Long enough to hide a hand-over, and short enough to follow the shares.
const BATCH_SECONDS: f64 = 0.008;
const LONGEST_BATCH: f64 = 256.0;
/// The most that an input which is not run is charged. It is charged at all so that a spent stratum gives way.
const REPEAT_SECONDS: f64 = 0.000_05;

/// A kind of input that has its own share of the time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stratum {
    /// Places in `TIERS` and in `MAGNITUDES`.
    Tier { tier: usize, magnitude: usize },
    /// The largest that the reference can answer.
    Largest,
    /// Larger still, to try the solution alone.
    Unanswered,
}

impl Stratum {
    pub(super) fn greatest_magnitude(self) -> u128 {
        if let Self::Tier { magnitude, .. } = self { MAGNITUDES[magnitude] } else { u128::MAX }
    }

    fn index(self) -> usize {
        match self {
            Self::Largest => 0,
            Self::Unanswered => 1,
            Self::Tier { tier, magnitude } => 2 + tier * MAGNITUDES.len() + magnitude,
        }
    }
}

/// What came of a batch of plans. Times are since the search began.
#[derive(Clone, Copy)]
pub struct Spending {
    pub planned_at: Duration,
    pub time: Duration,
    pub planned: usize,
    pub ran: usize,
}

/// The strata that have inputs to offer.
pub struct Offer {
    /// By tier.
    pub scales: [Option<RangeInclusive<u64>>; TIERS.len()],
    pub has_unanswered: bool,
    /// Nothing is known yet of what the largest inputs cost. One worker finds that out, and at once.
    pub is_probing: bool,
}

/// In seconds.
#[derive(Clone, Copy, Default)]
struct Account {
    charged: f64,
    spent: f64,
    runs: f64,
    /// The batches in the workers' hands, and the sum of the times at which they were planned.
    open: f64,
    opened_at: f64,
}

impl Account {
    fn running(&self, now: Duration) -> f64 {
        self.open * now.as_secs_f64() - self.opened_at
    }
}

#[derive(Default)]
pub struct TimeShares {
    accounts: [Account; 2 + TIERS.len() * MAGNITUDES.len()],
}

impl TimeShares {
    /// The stratum that is furthest behind its share, and how many inputs to take from it.
    pub fn open_batch(&mut self, offer: &Offer, now: Duration, left: Duration) -> (Stratum, usize) {
        let used = |account: &Account| account.charged + account.running(now);
        let all_used: f64 = self.accounts.iter().map(used).sum();
        let progress = |&(stratum, share): &(Stratum, f64)| {
            let (account, cost) = (self.accounts[stratum.index()], self.cost(stratum));
            let running = account.running(now).max(account.open * cost);
            // A tier that overran its share, as one time-out makes it do, takes nothing from the largest inputs.
            if stratum == Stratum::Largest && 100.0 * (account.charged + running) < share * all_used {
                return (cost > left.as_secs_f64(), 0.0);
            }
            // A tier must be able to afford its next run. The extremes pay afterwards, so they begin at once.
            let next = if matches!(stratum, Stratum::Tier { .. }) { cost } else { 0.0 };
            (cost > left.as_secs_f64(), (account.charged + running + next) / share)
        };
        let is_probe_open = self.accounts[Stratum::Largest.index()].open > 0.0;
        let is_eligible = |(stratum, _): &(Stratum, f64)| {
            !offer.is_probing || (*stratum == Stratum::Largest) != is_probe_open
        };
        let ranked =
            self.shares(offer).into_iter().filter(is_eligible).map(|entry| (progress(&entry), entry.0));
        let behind =
            ranked.min_by(|(left, _), (right, _)| left.0.cmp(&right.0).then(left.1.total_cmp(&right.1)));
        let stratum = behind.map_or(Stratum::Largest, |(_, stratum)| stratum);
        let affordable = BATCH_SECONDS / self.cost(stratum);
        let account = &mut self.accounts[stratum.index()];
        (account.open, account.opened_at) = (account.open + 1.0, account.opened_at + now.as_secs_f64());
        (stratum, affordable.min(LONGEST_BATCH).min(2.0 * account.runs).max(1.0) as usize)
    }

    pub fn close_batch(&mut self, stratum: Stratum, Spending { planned_at, time, planned, ran }: Spending) {
        let repeats = (planned - ran) as f64 * self.cost(stratum).min(REPEAT_SECONDS);
        let account = &mut self.accounts[stratum.index()];
        (account.open, account.opened_at) =
            (account.open - 1.0, account.opened_at - planned_at.as_secs_f64());
        account.charged += time.as_secs_f64() + repeats;
        if ran > 0 {
            (account.spent, account.runs) = (account.spent + time.as_secs_f64(), account.runs + ran as f64);
        }
    }

    pub fn spent_on(&self, stratum: Stratum) -> Duration {
        Duration::from_secs_f64(self.accounts[stratum.index()].spent)
    }

    /// What was learnt of the largest inputs no longer holds: they are of another size now.
    pub fn forget_largest_cost(&mut self) {
        let account = &mut self.accounts[Stratum::Largest.index()];
        (account.spent, account.runs) = (0.0, 0.0);
    }

    fn shares(&self, offer: &Offer) -> Vec<(Stratum, f64)> {
        let unanswered = if offer.has_unanswered { UNANSWERED_SHARE } else { 0.0 };
        let mut shares = vec![(Stratum::Largest, LARGEST_SHARE)];
        shares.extend(offer.has_unanswered.then_some((Stratum::Unanswered, unanswered)));
        for (group, share) in
            [(0..SMALL_TIERS, SMALL_SHARE), (SMALL_TIERS..TIERS.len(), MIDDLE_SHARE - unanswered)]
        {
            let tiers = group.filter(|&tier| offer.scales[tier].is_some());
            let total: f64 = tiers.clone().map(|tier| TIERS[tier].1).sum();
            for tier in tiers {
                let parts = self.parts_by_magnitude(tier).into_iter().enumerate();
                let share = share * TIERS[tier].1 / total;
                shares
                    .extend(parts.map(|(magnitude, part)| (Stratum::Tier { tier, magnitude }, share * part)));
            }
        }
        shares
    }

    /// Numbers are bounded only as far as they are costly, and a little besides, to find that out.
    fn parts_by_magnitude(&self, tier: usize) -> [f64; MAGNITUDES.len()] {
        let [small, medium, any] = [0, 1, 2].map(|magnitude| self.cost(Stratum::Tier { tier, magnitude }));
        match () {
            () if any <= COSTLY * small.min(medium) => [0.05, 0.05, 0.9],
            () if medium <= COSTLY * small => [0.35, 0.4, 0.25],
            () => [0.7, 0.12, 0.18],
        }
    }

    /// The mean time of a run, or else a guess from the nearest stratum below.
    fn cost(&self, stratum: Stratum) -> f64 {
        let measured = |stratum: Stratum| {
            let account = self.accounts[stratum.index()];
            (account.runs > 0.0).then(|| account.spent / account.runs)
        };
        measured(stratum).unwrap_or_else(|| {
            let Stratum::Tier { tier, magnitude } = stratum else { return 0.0 };
            let with_smaller_numbers =
                (0..magnitude).rev().find_map(|magnitude| measured(Stratum::Tier { tier, magnitude }));
            let growth = if tier < SMALL_TIERS { 1.0 } else { 4.0 };
            let shorter =
                || Some(growth * self.cost(Stratum::Tier { tier: tier.checked_sub(1)?, magnitude }));
            with_smaller_numbers.unwrap_or(0.0).max(shorter().unwrap_or(0.0))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds that one worker gives to each stratum in ten, and the number of runs.
    fn simulate(cost: impl Fn(Stratum) -> f64) -> (TimeShares, usize) {
        let offer = Offer {
            scales: TIERS.map(|(scale, _)| Some(1..=scale)),
            has_unanswered: false,
            is_probing: false,
        };
        let (mut shares, mut now, mut runs, end) =
            (TimeShares::default(), Duration::ZERO, 0, Duration::from_secs(10));
        while now < end {
            let (stratum, count) = shares.open_batch(&offer, now, end - now);
            let time = Duration::from_secs_f64(cost(stratum) * count as f64);
            shares.close_batch(stratum, Spending { planned_at: now, time, planned: count, ran: count });
            (now, runs) = (now + time, runs + count);
        }
        (shares, runs)
    }

    #[test]
    fn costly_lengths_and_costly_numbers_leave_small_inputs_and_the_largest_their_shares() {
        let by_length = |stratum| match stratum {
            Stratum::Tier { tier, .. } => 3e-4 + 2e-6 * TIERS[tier].0.min(200_000) as f64,
            _ => 0.4,
        };
        let by_number = |stratum: Stratum| 3e-4 + 1e-6 * stratum.greatest_magnitude().min(400_000) as f64;
        let with_time_outs = |stratum| match stratum {
            Stratum::Tier { tier: 4, magnitude: 2 } => 2.0,
            Stratum::Tier { .. } => 3e-4,
            _ => 0.1,
        };
        for (shares, runs) in [simulate(by_length), simulate(by_number), simulate(with_time_outs)] {
            assert!(shares.spent_on(Stratum::Largest) > Duration::from_millis(3400));
            assert!(runs as f64 > 10.0 / 3e-4 / 4.0, "{runs}");
        }
    }
}
