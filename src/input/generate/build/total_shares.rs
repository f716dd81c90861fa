//! The part of its range that a slot's proposals come from: a fair share of a total, within the magnitude.

use super::Builder;
use crate::spec::Interval;
use crate::spec::Slot;

impl Builder<'_> {
    /// Keeps the first values under a total from leaving the later ones no choice.
    pub(super) fn fair_part(&mut self, slot: Slot, allowed: Interval) -> Interval {
        let Some(room) = self.room_in_totals(slot, allowed).filter(|_| !self.is_replaying) else {
            return allowed;
        };
        let depth =
            self.analysis.on(slot).iter().filter_map(|rule| rule.total).map(|total| total.depth).min();
        let (items, shares) = (self.ahead(slot, depth.unwrap_or(0)) + 1, self.style(slot).shares);
        let part = |slack: i128| (slack.max(0) as u128).saturating_mul(shares).div_ceil(items);
        let (least, most) = (allowed.low, allowed.high);
        let high = least.saturating_add_unsigned(part(room.high.saturating_sub(least)));
        let low = most.saturating_sub_unsigned(part(most.saturating_sub(room.low)));
        allowed.meet(Interval::new(low.min(high), low.max(high)))
    }

    /// What the totals alone would allow this one value, if the others kept to their ends.
    pub(super) fn room_in_totals(&self, slot: Slot, allowed: Interval) -> Option<Interval> {
        const FAR: i128 = i128::MAX >> 8;
        let eval = self.analysis.eval(slot, &self.partial);
        let rooms = self.analysis.on(slot).iter().filter_map(|rule| {
            let wide = Interval::new(if rule.total?.is_plain { -FAR } else { allowed.low }, FAR);
            let room = eval.narrowed(std::slice::from_ref(rule), wide);
            Some(Interval::new(if room.low == wide.low { -FAR } else { room.low }, room.high))
        });
        rooms.reduce(Interval::meet).filter(|room| !room.is_empty())
    }

    /// About how many more values the slot will take within the round at `depth`.
    pub(super) fn ahead(&self, slot: Slot, depth: usize) -> u128 {
        let loops = self.analysis.layout.rounds(self.analysis.layout.loops_below(slot, depth));
        let open = loops.filter_map(|rounds| self.partial.progress[rounds.slot.0]);
        open.fold(0, |ahead: u128, progress| {
            ahead.saturating_mul(progress.rounds as u128) + progress.ahead() as u128
        })
    }

    /// The part within the recipe's magnitude, but wide enough for `different` values.
    pub(super) fn modest_part(&self, slot: Slot, range: Interval, different: usize) -> Interval {
        if !self.analysis.sizes.has_magnitude[slot.0] {
            return range;
        }
        let unit = 10u128.pow(self.context.spec.slot(slot).kind.decimals());
        let distance = self.recipe.magnitude.saturating_mul(unit).max(different as u128);
        range.around(range.origin(), distance.saturating_mul(1 << self.retries.saturating_sub(2).min(100)))
    }
}
