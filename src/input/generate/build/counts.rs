//! Chooses the values that decide an input's size.

use super::{Builder, Step, Stuck};
use crate::input::generate::recipe::{Discipline, Split};
use crate::input::generate::rng::Rng;
use crate::input::generate::rules::{Dimension, Interval, Progress, SizeRole};
use crate::input::generate::shapes::graph::Filling;
use crate::input::generate::shapes::palette::{Palette, Spread};
use crate::spec::{Count, CountKind, Extent, Filter, Slot};

use super::members::Members;

/// Where between its least and what the scale allows a count is put.
#[derive(Clone, Copy)]
enum Stretch {
    Most,
    UpperHalf,
    Uniform,
    Logarithmic,
    Special,
    Root,
    Few,
    Least,
}

impl Builder<'_> {
    /// Chooses the count if the input does not state it, and records it.
    pub(super) fn count(&mut self, count: &Count) -> Step<(Extent, usize)> {
        let extent = self.draft.env.extent(count)?;
        let chosen = match count.kind {
            CountKind::Unstated(_) => {
                let range = Interval::new(extent.least as i128, extent.most as i128);
                self.choose(count.slot, Members::of(range, Filter::All), self.wish(count.slot), count.span)?
                    as usize
            }
            _ => extent.most,
        };
        self.reserve(chosen, count.span)?;
        self.draft.env.push_count(count.slot, chosen);
        Ok((extent, chosen))
    }

    /// Runs `element` for each element of an array, each with its part of the scale.
    pub(super) fn elements(
        &mut self,
        count: &Count,
        (extent, rounds): (Extent, usize),
        mut element: impl FnMut(&mut Self, usize) -> Step<usize>,
    ) -> Step {
        let outer = (self.budget, self.share);
        let mut round = 0;
        let mut outcome = Ok(());
        while round < rounds && outcome.is_ok() {
            self.draft.progress[count.slot.0] = Some(Progress { round, rounds });
            self.draft.env.begin_element(&extent, round);
            (self.budget, self.share) = ((outer.0 / rounds as u64).max(1), outer.1 / (rounds - round) as f64);
            outcome = element(self, round).map(|taken| round += taken);
        }
        self.draft.progress[count.slot.0] = None;
        (self.budget, self.share) = outer;
        outcome
    }

    /// A wish for a slot that counts something.
    pub(super) fn size(&mut self, slot: Slot, dimension: &Dimension, range: Interval) -> Step<i128> {
        let rules = self.rules.on(slot);
        let allowed = self.rules.outlook(slot, &self.draft).shaved(rules, range);
        if allowed.is_empty() {
            return Err(self.culprit(slot, range).unwrap_or(Stuck::Misread));
        }
        let shared = self.within_share(slot, allowed);
        let sizes = Interval::new(allowed.low, self.greatest_in_budget(slot, dimension, shared));
        let style = self.style(slot);
        let mut manner = Rng::new(style.manner);
        let is_strict = style.discipline == Discipline::Strict;
        if let Some(vertices) = &dimension.vertices {
            let vertices = self.rules.outlook(slot, &self.draft).value(vertices).low;
            let is_cycle = self.recipe.graph.filling == Filling::Cycle;
            if is_cycle || (!is_strict && manner.percent(45)) {
                let beyond =
                    if is_cycle { 0 } else { manner.pick(&[-1, -1, -1, -1, 1, 3, vertices / 2, vertices]) };
                let edges =
                    vertices.saturating_add(beyond).min(sizes.high.saturating_mul(3).saturating_add(2));
                return Ok(shared.clamp(edges));
            }
        }
        let stretch = match (dimension.role, self.recipe.split) {
            _ if self.retries > 0 => Stretch::Uniform,
            (SizeRole::Tests, Split::One) => return Ok(allowed.clamp(1)),
            (SizeRole::Tests, Split::Two) => return Ok(allowed.clamp(2)),
            (SizeRole::Tests, Split::Many) => Stretch::Most,
            (SizeRole::Tests, _) => {
                manner.pick(&[Stretch::Few, Stretch::Few, Stretch::Root, Stretch::Logarithmic])
            }
            (SizeRole::Vertices, _) if self.recipe.graph.filling == Filling::Dense => Stretch::Root,
            (SizeRole::Side, _) if is_strict => Stretch::Root,
            _ if is_strict => Stretch::Most,
            (SizeRole::Side, _) => manner.weighted(stretches(SizeRole::Side)),
            _ if style.discipline == Discipline::Extreme => {
                manner.weighted(&[(82, Stretch::Most), (11, Stretch::Least), (7, Stretch::Few)])
            }
            (role, _) => manner.weighted(stretches(role)),
        };
        // In many small tests, sizes that differ are what finds state left over from the one before.
        let is_one_of_many = style.discipline == Discipline::Loose && self.share < 1.0 && manner.percent(50);
        Ok(self.stretched(if is_one_of_many { Stretch::Uniform } else { stretch }, dimension.role, sizes))
    }

    fn stretched(&mut self, stretch: Stretch, role: SizeRole, sizes: Interval) -> i128 {
        let rng = &mut self.rng;
        let scale = self.budget.min(self.rules.sizes.greatest_scale);
        sizes.clamp(match stretch {
            Stretch::Most => sizes.high,
            Stretch::UpperHalf => rng.within(sizes.around(sizes.high, sizes.width().div_ceil(2))),
            Stretch::Uniform => rng.within(sizes),
            Stretch::Logarithmic => sizes.low.saturating_add_unsigned(rng.logarithmic(sizes.width())),
            Stretch::Special => {
                let hints = &self.generator.hints.constants;
                let upper = sizes.around(sizes.high, sizes.width() - sizes.width() / 4);
                Palette::new(Spread::Special, hints, rng).draw(upper, hints, rng)
            }
            Stretch::Root if role == SizeRole::Vertices => i128::from(scale.saturating_mul(2).isqrt()),
            Stretch::Root => i128::from(scale.isqrt()),
            Stretch::Few => sizes.low.saturating_add(1 + rng.below(3) as i128),
            Stretch::Least => sizes.low,
        })
    }

    /// Leaves the later rounds their part of a total.
    fn within_share(&self, slot: Slot, allowed: Interval) -> Interval {
        let Some(room) = self.room_in_totals(slot, allowed) else { return allowed };
        let slack = room.high.saturating_sub(allowed.low).max(0) as f64 * self.share;
        allowed.meet(Interval::at_most(allowed.low.saturating_add(slack.ceil() as i128)))
    }

    fn greatest_in_budget(&self, slot: Slot, dimension: &Dimension, sizes: Interval) -> i128 {
        let outlook = self.rules.outlook(slot, &self.draft);
        let fits = |size| {
            let outlook = outlook.trying(Interval::point(size));
            dimension.scales.iter().all(|scale| outlook.value(scale).low <= self.budget.into())
        };
        let (mut fitting, mut beyond) =
            (sizes.low, sizes.high.min(sizes.low.saturating_add(i128::from(self.budget) + 1)));
        if fits(beyond) {
            return beyond;
        }
        while beyond - fitting > 1 {
            let middle = fitting + (beyond - fitting) / 2;
            *(if fits(middle) { &mut fitting } else { &mut beyond }) = middle;
        }
        fitting
    }
}

fn stretches(role: SizeRole) -> &'static [(usize, Stretch)] {
    use Stretch::*;
    match role {
        SizeRole::Side => &[(45, Root), (13, Most), (10, Least), (12, Few), (20, Logarithmic)],
        SizeRole::Vertices => {
            &[(55, Most), (17, UpperHalf), (8, Uniform), (8, Root), (6, Special), (4, Few), (2, Least)]
        }
        _ => {
            &[(56, Most), (17, UpperHalf), (9, Uniform), (8, Special), (5, Logarithmic), (3, Few), (2, Least)]
        }
    }
}
