//! The explorer's choices where the caller measures what they cost.

use std::time::Duration;

use super::{Explorer, FULL};
use crate::input::generate::plan::Plan;
use crate::input::generate::time_shares::{Offer, Spending, Stratum, TIERS, TimeShares};

/// After this the climb leaps to full size, so that the largest inputs start at once.
const CLIMB_TIME: Duration = Duration::from_millis(150);
/// It also leaps this long after the search began, since the programs' set-up is not counted as its time.
const LATEST_CLIMB: Duration = Duration::from_millis(400);
/// Even a brute force manages these, so they need not wait for the climb.
const SAFE_SCALE: u64 = 7;
const SAFE_MAGNITUDE: u128 = 20;

#[derive(Default)]
pub(super) struct Timing {
    pub shares: TimeShares,
    climbed: u64,
    is_late: bool,
    /// Whether a batch of the largest inputs has come back since the climb.
    knows_the_top: bool,
    /// The largest inputs since one was tried beyond the ceiling, and that ceiling with its count of such tries.
    since_probe: u32,
    probed: (u64, u32),
}

impl Explorer {
    /// Inputs of the kind that is furthest behind its share of the time. `now` is since the search began.
    pub fn next_batch(&mut self, now: Duration, left: Duration) -> (Stratum, Vec<Plan>) {
        self.timing.is_late = now > LATEST_CLIMB;
        let offer = self.offer();
        let (stratum, count) = self.timing.shares.open_batch(&offer, now, left);
        let count = if stratum == Stratum::Largest && !self.timing.knows_the_top { 1 } else { count };
        (stratum, (0..count).map(|_| self.plan_in(stratum, &offer)).collect())
    }

    pub fn charge(&mut self, stratum: Stratum, spending: Spending) {
        self.timing.shares.close_batch(stratum, spending);
        self.timing.knows_the_top |= stratum == Stratum::Largest && !self.is_climbing;
    }

    pub fn is_climbing(&self) -> bool {
        self.is_climbing
    }

    fn offer(&self) -> Offer {
        let (least, greatest) = self.generator.scales().into_inner();
        // Only the largest inputs go past what has been answered, so that one worker at most waits for a time-out.
        let known = self.answered.most.scale.saturating_mul(5).div_ceil(4).max(SAFE_SCALE);
        let highest = (greatest - 1).min(self.greatest_answerable_scale()).min(known);
        let scales = |tier: usize| {
            let low = tier.checked_sub(1).map_or(0, |below| TIERS[below].0) + 1;
            let high = TIERS[tier].0.min(highest);
            (tier == 0 || low.max(least) <= high).then_some(low..=high.max(low))
        };
        Offer {
            scales: std::array::from_fn(scales),
            has_unanswered: self.tries_unanswered && self.ceiling.is_some(),
            is_probing: !self.timing.knows_the_top && self.ceiling.is_none(),
        }
    }

    fn plan_in(&mut self, stratum: Stratum, offer: &Offer) -> Plan {
        let plan = match stratum {
            Stratum::Largest => return self.largest(),
            Stratum::Unanswered => {
                let greatest = self.generator.greatest_scale();
                let scale = if self.rng.percent(70) {
                    u64::MAX
                } else {
                    self.rng.logarithmic(greatest.into()) as u64
                };
                self.landmark_or_drawn(self.tier_of(scale), scale, u128::MAX)
            }
            Stratum::Tier { tier, .. } => {
                let (low, high) = offer.scales[tier].clone().map_or((1, 1), |scales| scales.into_inner());
                let scale = low + self.rng.up_to((high - low).into()) as u64;
                let known = self.answered.most.magnitude.max(SAFE_MAGNITUDE);
                let bound = stratum.greatest_magnitude().min(if self.timing.knows_the_top {
                    u128::MAX
                } else {
                    known
                });
                let allowed = self.ceiling.as_ref().and_then(|ceiling| ceiling.magnitude_at(scale));
                self.landmark_or_drawn(tier, scale, bound.min(allowed.unwrap_or(u128::MAX)))
            }
        };
        self.under_ceiling(plan)
    }

    fn largest(&mut self) -> Plan {
        if self.is_climbing {
            self.is_climbing = self.timing.shares.spent_on(Stratum::Largest) < CLIMB_TIME
                && !self.timing.is_late
                && self.ceiling.is_none();
            if let Some(plan) = self.climbing(self.timing.climbed) {
                self.timing.climbed += 1;
                return plan;
            }
            self.is_climbing = false;
            self.timing.shares.forget_largest_cost();
        }
        let (answerable, greatest) = (self.greatest_answerable_scale(), self.generator.greatest_scale());
        let is_probe = answerable < greatest && self.is_probe_due(answerable);
        let scale = match answerable {
            _ if answerable >= greatest => u64::MAX,
            ..=40 if is_probe => answerable + 2,
            _ if is_probe => answerable * 3 / 2,
            _ => answerable - self.rng.up_to((answerable / 8).into()) as u64,
        };
        let allowed =
            self.ceiling.as_ref().and_then(|ceiling| ceiling.magnitude_at(answerable.min(greatest)));
        let tier = self.tier_of(scale);
        let plan = self.landmark_or_drawn(tier, scale, allowed.unwrap_or(u128::MAX));
        self.work[FULL] += if tier == FULL { plan.size } else { 0 };
        if is_probe { plan } else { self.under_ceiling(plan) }
    }

    /// A ceiling is a guess, so inputs are tried beyond it, ever more seldom while it holds.
    fn is_probe_due(&mut self, answerable: u64) -> bool {
        let Timing { since_probe, probed, .. } = &mut self.timing;
        if probed.0 != answerable {
            *probed = (answerable, 0);
        }
        *since_probe += 1;
        let is_due = *since_probe > 2 << (2 * probed.1).min(20);
        if is_due {
            (*since_probe, probed.1) = (0, probed.1 + 1);
        }
        is_due
    }
}
