//! Chooses the values that decide an input's size.

use super::{Attempt, Builder, Stuck};
use crate::input::analysis::{Dimension, Progress, SizeRole};
use crate::input::generate::recipe::{Adherence, Split};
use crate::input::generate::shapes::distribution::{Distribution, Spread};
use crate::input::generate::shapes::graph::ExtraEdges;
use crate::input::rng::Rng;
use crate::spec::{Count, CountKind, Extent, Filter, Interval, Members, Slot};

/// Where between its least and what the scale allows a count is put.
#[derive(Clone, Copy)]
enum SizeChoice {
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
    pub(super) fn count(&mut self, count: &Count, extent: &Extent) -> Attempt<usize> {
        let chosen = match count.kind {
            CountKind::Unstated(_) => {
                let range = Interval::new(extent.least as i128, extent.most as i128);
                self.choose(
                    count.slot,
                    &Members::of(range, Filter::All).within(self.analysis.hulls[count.slot.0]),
                    self.proposal(count.slot),
                    count.span,
                )? as usize
            }
            _ => extent.most,
        };
        self.reserve(chosen, count.span)?;
        self.partial.env.push_count(count.slot, chosen);
        Ok(chosen)
    }

    /// Runs `element` for each element of an array, each with its part of the scale.
    pub(super) fn elements(
        &mut self,
        count: &Count,
        (extent, rounds): (Extent, usize),
        mut element: impl FnMut(&mut Self, usize) -> Attempt<usize>,
    ) -> Attempt {
        let outer = (self.budget, self.share);
        let mut round = 0;
        let mut outcome = Ok(());
        while round < rounds && outcome.is_ok() {
            self.partial.progress[count.slot.0] = Some(Progress { round, rounds });
            self.partial.env.begin_element(&extent, round);
            (self.budget, self.share) = ((outer.0 / rounds as u64).max(1), outer.1 / (rounds - round) as f64);
            outcome = element(self, round).map(|taken| round += taken);
        }
        self.partial.progress[count.slot.0] = None;
        (self.budget, self.share) = outer;
        outcome
    }

    /// A proposal for a slot that counts something.
    pub(super) fn size(&mut self, slot: Slot, dimension: &Dimension, range: Interval) -> Attempt<i128> {
        let rules = self.analysis.on(slot);
        let allowed = self.analysis.eval(slot, &self.partial).shaved(rules, range);
        if allowed.is_empty() {
            return Err(self.culprit(slot, range).unwrap_or(Stuck::Misread));
        }
        let shared = self.within_share(slot, allowed);
        let sizes = Interval::new(allowed.low, self.greatest_in_budget(slot, dimension, shared));
        let style = self.style(slot);
        let mut detail = Rng::new(style.detail);
        let is_strict = style.adherence == Adherence::Strict;
        if let Some(vertices) = &dimension.vertices {
            let vertices = self.analysis.eval(slot, &self.partial).value(vertices).low;
            let is_cycle = self.recipe.graph.extra_edges == ExtraEdges::Cycle;
            if is_cycle || (!is_strict && detail.percent(45)) {
                let beyond =
                    if is_cycle { 0 } else { detail.pick(&[-1, -1, -1, -1, 1, 3, vertices / 2, vertices]) };
                let edges =
                    vertices.saturating_add(beyond).min(sizes.high.saturating_mul(3).saturating_add(2));
                return Ok(shared.clamp(edges));
            }
        }
        let choice = match (dimension.role, self.recipe.split) {
            _ if self.retries > 0 => SizeChoice::Uniform,
            // The split is about the outermost count. One inside it has to reach its own limit too.
            (SizeRole::Tests, _) if !self.is_outermost(slot) || self.has_tests_before(slot) => {
                match is_strict {
                    true => SizeChoice::Most,
                    false => detail.weighted(&[
                        (50, SizeChoice::Most),
                        (20, SizeChoice::Root),
                        (15, SizeChoice::Few),
                        (15, SizeChoice::Least),
                    ]),
                }
            }
            (SizeRole::Tests, Split::One) => return Ok(allowed.clamp(1)),
            (SizeRole::Tests, Split::Two) => return Ok(allowed.clamp(2)),
            (SizeRole::Tests, Split::Many) => SizeChoice::Most,
            (SizeRole::Tests, _) => {
                detail.pick(&[SizeChoice::Few, SizeChoice::Few, SizeChoice::Root, SizeChoice::Logarithmic])
            }
            (SizeRole::Vertices, _) if self.recipe.graph.extra_edges == ExtraEdges::Dense => SizeChoice::Root,
            (SizeRole::Side, _) if is_strict => SizeChoice::Root,
            _ if is_strict => SizeChoice::Most,
            (SizeRole::Side, _) => detail.weighted(size_choices(SizeRole::Side)),
            _ if style.adherence == Adherence::Extreme => {
                detail.weighted(&[(82, SizeChoice::Most), (11, SizeChoice::Least), (7, SizeChoice::Few)])
            }
            (role, _) => detail.weighted(size_choices(role)),
        };
        // In many small tests, sizes that differ are what finds state left over from the one before.
        let is_one_of_many = style.adherence == Adherence::Loose && self.share < 1.0 && detail.percent(50);
        Ok(self.size_for(if is_one_of_many { SizeChoice::Uniform } else { choice }, dimension.role, sizes))
    }

    fn has_tests_before(&self, slot: Slot) -> bool {
        self.analysis.sizes.dimensions[..slot.0]
            .iter()
            .flatten()
            .any(|earlier| earlier.role == SizeRole::Tests)
    }

    fn size_for(&mut self, choice: SizeChoice, role: SizeRole, sizes: Interval) -> i128 {
        let rng = &mut self.rng;
        let scale = self.budget.min(self.analysis.sizes.greatest_scale);
        sizes.clamp(match choice {
            SizeChoice::Most => sizes.high,
            SizeChoice::UpperHalf => rng.within(sizes.around(sizes.high, sizes.width().div_ceil(2))),
            SizeChoice::Uniform => rng.within(sizes),
            SizeChoice::Logarithmic => sizes.low.saturating_add_unsigned(rng.logarithmic(sizes.width())),
            SizeChoice::Special => {
                let constants = &self.context.constants.values;
                let upper = sizes.around(sizes.high, sizes.width() - sizes.width() / 4);
                Distribution::new(Spread::Special, constants, rng).draw(upper, constants, rng)
            }
            SizeChoice::Root if role == SizeRole::Vertices => i128::from(scale.saturating_mul(2).isqrt()),
            SizeChoice::Root => i128::from(scale.isqrt()),
            SizeChoice::Few => sizes.low.saturating_add(1 + rng.below(3) as i128),
            SizeChoice::Least => sizes.low,
        })
    }

    /// Leaves the later rounds their part of a total.
    fn within_share(&self, slot: Slot, allowed: Interval) -> Interval {
        let Some(room) = self.room_in_totals(slot, allowed) else { return allowed };
        let slack = room.high.saturating_sub(allowed.low).max(0) as f64 * self.share;
        allowed.meet(Interval::at_most(allowed.low.saturating_add(slack.ceil() as i128)))
    }

    fn greatest_in_budget(&self, slot: Slot, dimension: &Dimension, sizes: Interval) -> i128 {
        let eval = self.analysis.eval(slot, &self.partial);
        let fits = |size| {
            let eval = eval.trying(Interval::point(size));
            dimension.scales.iter().all(|scale| eval.value(scale).low <= self.budget.into())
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

fn size_choices(role: SizeRole) -> &'static [(usize, SizeChoice)] {
    use SizeChoice::*;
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
