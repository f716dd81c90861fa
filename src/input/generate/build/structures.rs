//! Makes proposals: for one value, for an array, and for all the rounds of a `repeat` at once.

use super::proposals::Proposals;
use super::repair::arrange_neighbours;
use super::{Attempt, Builder, Stuck};
use crate::input::generate::recipe::Adherence;
use crate::input::generate::shapes::Weighted;
use crate::input::generate::shapes::distribution::Spread;
use crate::input::generate::shapes::grid::GridPattern;
use crate::input::generate::shapes::sequence::Arrangement;
use crate::input::rng::Rng;
use crate::spec::Interval;
use crate::spec::{Domain, Filter, Kind, Members, OneOf, Order, Repeat, Slot, Statement, Target, Values};

impl<'a> Builder<'a> {
    pub(super) fn propose_one(&mut self, slot: Slot, members: &Members) -> i128 {
        if let Some(parts) = self.parts(slot, members) {
            let part = self.rng.weighted(&parts);
            return self.propose_one(slot, &Members::of(part, Filter::All));
        }
        let (style, range) = (self.style(slot), self.modest_part(slot, members.range, 0));
        let previous =
            self.partial.env.column(slot).numbers().last().copied().filter(|&last| range.contains(last));
        let stickiness = match style.arrangement {
            Arrangement::Constant | Arrangement::Outlier => 95,
            Arrangement::Runs | Arrangement::Pairs => 50,
            _ => 0,
        };
        let is_extreme = matches!(style.distribution.spread, Spread::Least | Spread::Greatest | Spread::Zero);
        match (members.options(), previous) {
            (Some(options), _) if !is_extreme || self.retries > 0 => self.rng.pick(options),
            _ if self.retries > 1 || range.is_empty() => self.rng.within(range),
            (_, Some(previous)) if !is_extreme && self.rng.percent(stickiness) => previous,
            _ if style.distribution.is_costly() && self.place(slot) > 1000 => self.rng.within(range),
            _ => {
                let earlier_value =
                    self.rng.percent(style.copy_percent).then(|| self.earlier_value(slot)).flatten();
                earlier_value
                    .filter(|&earlier_value| range.contains(earlier_value))
                    .unwrap_or_else(|| self.source(slot, range).one())
            }
        }
    }

    /// The ranges of `-1 | 1..n`, each with how often this input takes it.
    fn parts(&mut self, slot: Slot, members: &Members) -> Option<Vec<(usize, Interval)>> {
        let (ranges, style) = (members.ranges()?, self.style(slot));
        let (mut detail, is_extreme) =
            (Rng::new(style.detail), matches!(style.distribution.spread, Spread::Least | Spread::Greatest));
        let parts = ranges
            .iter()
            .filter_map(|range| Some((detail.pick(&[1, 10, 10, 100]), range.overlap(members.range)?)));
        Some(parts.collect::<Vec<_>>()).filter(|parts| !parts.is_empty() && !is_extreme)
    }

    /// An earlier number of the input, or something made from one.
    fn earlier_value(&mut self, slot: Slot) -> Option<i128> {
        let (numbers, detail) = (self.earlier_numbers(slot)?, self.style(slot).detail);
        let numbers = self.partial.env.column(numbers).numbers();
        let number = self.rng.pick(&numbers[numbers.len().saturating_sub(1000)..]);
        let few = &numbers[numbers.len().saturating_sub(20)..];
        Some(match detail >> 8 & 7 {
            0 => number.saturating_add(self.rng.nudge()),
            1 => number.saturating_add(self.rng.pick(few)),
            2 => few
                .iter()
                .filter(|_| self.rng.percent(70))
                .fold(0, |sum: i128, &part| sum.saturating_add(part)),
            3 => self.rng.pick(&[number / 2, number.saturating_mul(2), number.saturating_neg()]),
            _ => number,
        })
    }

    fn earlier_numbers(&mut self, slot: Slot) -> Option<Slot> {
        let detail = self.style(slot).detail;
        let has_numbers =
            |other: &&Slot| **other != slot && !self.partial.env.column(**other).numbers().is_empty();
        let earlier = self.context.features.values.iter().filter(has_numbers);
        let back = [0, 0, 1, 2][detail as usize % 4].min(earlier.clone().count().checked_sub(1)?);
        earlier.rev().nth(back).copied()
    }

    /// Members all, and in the field's order. With the range that they were drawn from, if they were.
    pub(super) fn propose_array(
        &mut self,
        values: &Values,
        slot: Slot,
        members: &Members,
        length: usize,
    ) -> Attempt<(Vec<i128>, Option<Interval>)> {
        let order = values.order.or(self.analysis.distinct.contains(&slot).then_some(Order::Distinct));
        // With a value that is spared, the order is made afterwards, and may have less room than this needs.
        let order =
            order.filter(|_| values.except.is_none() || (!self.is_replaying && members.is_roomy(length)));
        let made = self.proposals_of(slot);
        let made =
            made.map_or(&[][..], |proposals| proposals.numbers_from(self.partial.env.column(slot).len()));
        let mut list = made[..made.len().min(length)].to_vec();
        let is_fresh = list.is_empty();
        let different = if matches!(order, Some(Order::Distinct | Order::Increasing)) { length } else { 0 };
        let allowed = self.fair_part(slot, members.range);
        let range = self.modest_part(slot, allowed, different);
        let is_permutation = is_fresh
            && different > 0
            && members.is_whole_range()
            && members.range.width() == length as u128 - 1;
        if is_permutation {
            list = (members.range.low..=members.range.high).collect();
        } else if is_fresh {
            list = self.list(slot, &members.within(range), length);
        }
        while list.len() < length {
            list.push(self.propose_one(slot, members));
        }
        if !is_fresh || !members.is_whole_range() {
            let mut last = None;
            for proposal in &mut list {
                let known = last.filter(|&(before, _)| before == *proposal).map(|(_, member)| member);
                let member = known.or_else(|| members.nearest(*proposal)).ok_or(Stuck::At(values.span))?;
                last = Some((std::mem::replace(proposal, member), member));
            }
        }
        if let Some(order) = order {
            let is_reordered = order == Order::Distinct && is_fresh;
            members
                .put_in_order(&mut list, if is_reordered { Order::Increasing } else { order })
                .ok_or(Stuck::At(values.span))?;
            if is_reordered {
                list = self
                    .recipe
                    .permutation
                    .make(length, &mut self.rng)
                    .into_iter()
                    .map(|rank| list[rank])
                    .collect();
            }
        }
        // The condition may be on a part of the list only, so some lists are left as they are.
        if let Some(&(_, comparison)) = self.context.features.neighbours.iter().find(|it| it.0 == slot)
            && !self.is_replaying
            && self.rng.percent(90)
        {
            arrange_neighbours(&mut list, members, comparison).ok_or(Stuck::At(values.span))?;
        }
        Ok((list, is_fresh.then_some(range)))
    }

    /// Numbers in the range of `members`, in the slot's style.
    pub(super) fn list(&mut self, slot: Slot, members: &Members, length: usize) -> Vec<i128> {
        if let Some(parts) = self.parts(slot, members) {
            let lists: Vec<Vec<i128>> =
                parts.iter().map(|part| self.list(slot, &Members::of(part.1, Filter::All), length)).collect();
            let weighted: Vec<(usize, &Vec<i128>)> = parts.iter().map(|part| part.0).zip(&lists).collect();
            return (0..length).map(|at| self.rng.weighted(&weighted)[at]).collect();
        }
        let style = self.style(slot);
        if self.retries > 1 {
            return (0..length).map(|_| self.rng.within(members.range)).collect();
        }
        let range =
            members.options().map_or(members.range, |options| Interval::new(0, options.len() as i128 - 1));
        // Lists that share their pattern repeat whole rows, and whole tests.
        let is_shared = self.recipe.style.is_multiple_of(3);
        let mut pattern = Rng::new(if is_shared { self.recipe.seed ^ 1 } else { self.rng.bits() });
        let mut list = style.arrangement.make(length, &mut self.source(slot, range), &mut pattern);
        if let Some(options) = members.options() {
            list.iter_mut().for_each(|index| *index = options[*index as usize]);
        } else if let Some(earlier) = (style.copy_percent > 0).then(|| self.earlier_numbers(slot)).flatten() {
            let numbers = self.partial.env.column(earlier).numbers();
            let recent = &numbers[numbers.len().saturating_sub(length)..];
            for (at, proposal) in list.iter_mut().enumerate() {
                let earlier_value = match style.detail >> 8 & 3 {
                    0 => recent[at % recent.len()],
                    1 => recent[recent.len() - 1 - at % recent.len()],
                    2 => self.rng.pick(numbers).saturating_add(self.rng.nudge()),
                    _ => self.rng.pick(numbers),
                };
                if numbers.len() > 1 && range.contains(earlier_value) && self.rng.percent(style.copy_percent)
                {
                    *proposal = earlier_value;
                }
            }
        }
        list
    }

    /// For the fields of a `repeat` whose ranges are the same in every round.
    pub(super) fn propose_rounds(&mut self, repeat: &'a Repeat, body: &'a [Statement], rounds: usize) {
        for statement in body {
            match statement {
                Statement::Line(line) => {
                    line.values().for_each(|values| self.propose_field(repeat, values, rounds))
                }
                Statement::OneOf(one_of) => {
                    self.propose_choices(one_of, rounds);
                    one_of
                        .alternatives
                        .iter()
                        .for_each(|alternative| self.propose_rounds(repeat, &alternative.body, rounds));
                }
                Statement::If(branch) => {
                    self.propose_rounds(repeat, &branch.then, rounds);
                    self.propose_rounds(repeat, &branch.otherwise, rounds);
                }
                Statement::Repeat(_) | Statement::Let(_) | Statement::Update(_) | Statement::Require(_) => {}
            }
        }
    }

    fn propose_field(&mut self, repeat: &Repeat, values: &'a Values, rounds: usize) {
        if values.membership.as_ref().is_some_and(|membership| membership.is_inside) {
            return;
        }
        let is_steady = |builder: &Self, target: &Target| {
            builder.proposals[target.slot.0].is_none()
                && builder.context.features.varies[target.slot.0] < repeat.depth
                && builder
                    .analysis
                    .on(target.slot)
                    .iter()
                    .all(|rule| rule.total.is_none_or(|total| !total.is_plain))
        };
        if let [first, second] = &values.targets[..]
            && is_steady(self, first)
        {
            self.propose_pair(values, [first, second], rounds);
        }
        for target in &values.targets {
            let slot = target.slot;
            if !is_steady(self, target) {
                continue;
            }
            if self.context.spec.slot(slot).kind == Kind::Text {
                self.propose_texts(values, target, rounds);
            } else if let (None, Ok(members)) =
                (&self.analysis.sizes.dimensions[slot.0], self.members(values, slot))
            {
                let proposed = match &target.array {
                    None => Some(self.column_of(slot, &members, rounds)),
                    Some(_) => self.matrix(values, target, &members, rounds),
                };
                let drawn_in = Some(members.range);
                self.proposals[slot.0] =
                    proposed.map(|proposed| Proposals::numbers(proposed, self.place(slot), drawn_in));
            }
        }
    }

    fn column_of(&mut self, slot: Slot, members: &Members, rounds: usize) -> Vec<i128> {
        let is_distinct = self.analysis.distinct.contains(&slot);
        let range = self.modest_part(slot, members.range, if is_distinct { rounds } else { 0 });
        let mut list = self.list(slot, &members.within(range), rounds);
        if is_distinct {
            list.iter_mut().for_each(|proposal| *proposal = members.nearest(*proposal).unwrap_or(*proposal));
            members.put_in_order(&mut list, Order::Distinct);
        }
        list
    }

    pub(super) fn propose_pair(&mut self, values: &'a Values, targets: [&Target; 2], rounds: usize) {
        let is_free = |target: &&Target| {
            let slot = target.slot;
            target.array.is_none()
                && self.proposals[slot.0].is_none()
                && !self.analysis.on(slot).iter().any(|rule| rule.is_divisor)
                && self.analysis.sizes.dimensions[slot.0].is_none()
                && !self.analysis.distinct.contains(&slot)
        };
        let slot = targets[0].slot;
        if !matches!(values.domain, Domain::Range { .. }) {
            return;
        }
        let members = targets.iter().all(is_free).then(|| self.members(values, slot).ok()).flatten();
        let Some(members) = members else { return };
        let (range, pairing) = (self.modest_part(slot, members.range, 0), self.recipe.pairing);
        let mut pattern = Rng::new(self.rng.bits());
        let Some(pairs) = pairing.make(rounds, &mut self.source(slot, range), &mut pattern) else { return };
        for (side, target) in targets.into_iter().enumerate() {
            let proposed = pairs.iter().map(|pair| pair[side]).collect();
            self.proposals[target.slot.0] =
                Some(Proposals::numbers(proposed, self.place(target.slot), Some(range)));
        }
    }

    /// The rows of a grid of numbers, end to end.
    fn matrix(
        &mut self,
        values: &Values,
        target: &Target,
        members: &Members,
        height: usize,
    ) -> Option<Vec<i128>> {
        let slot = target.slot;
        let width = self
            .partial
            .env
            .extent(target.array.as_ref()?)
            .ok()
            .filter(|extent| extent.least == extent.most)?
            .most;
        let cells = height
            .checked_mul(width)
            .filter(|&cells| cells as u64 <= self.context.input_limit && cells > 0)?;
        let members = members.within(self.modest_part(slot, members.range, 0));
        if values.order.is_some()
            || (self.recipe.grid_pattern == GridPattern::Cells
                && !self.analysis.distinct.contains(&slot)
                && self.rng.percent(50))
        {
            return None;
        }
        if self.recipe.grid_pattern == GridPattern::Cells || self.analysis.distinct.contains(&slot) {
            return Some(self.column_of(slot, &self.members(values, slot).ok()?, cells));
        }
        let ends = [members.range.origin(), members.range.low, members.range.high];
        let floor = self.rng.pick(&ends);
        let other = if floor == members.range.high { members.range.low } else { members.range.high };
        let walls = if self.rng.percent(50) { vec![other; cells] } else { self.list(slot, &members, cells) };
        let grid_pattern = self.recipe.grid_pattern.walls(height, width, &mut self.rng);
        let mirrored = |at: usize| {
            if self.recipe.grid_pattern == GridPattern::Symmetric && height == width {
                at.min(at % width * width + at / width)
            } else {
                at
            }
        };
        Some((0..cells).map(|at| if grid_pattern[at] { walls[mirrored(at)] } else { floor }).collect())
    }

    /// Kinds of query: mixed, mostly of one kind, all of one, or one kind after another.
    fn propose_choices(&mut self, one_of: &OneOf, rounds: usize) {
        let style = self.style(one_of.choice);
        let mut detail = Rng::new(style.detail);
        let mut kinds: Vec<i128> = (0..one_of.alternatives.len() as i128).collect();
        if detail.percent(50) {
            detail.shuffle(&mut kinds);
        }
        let is_even = style.adherence == Adherence::Strict || detail.percent(40);
        let weighted: Vec<(usize, i128)> = kinds
            .iter()
            .map(|&kind| (if is_even { 1 } else { detail.pick(&[0, 1, 1, 3, 3, 10]) }, kind))
            .collect();
        let mut choices: Vec<i128> = (0..rounds).map(|_| self.rng.weighted(&weighted)).collect();
        let rank = |choice: &i128| kinds.iter().position(|kind| kind == choice);
        match if is_even && style.adherence == Adherence::Strict {
            style.arrangement
        } else {
            Arrangement::draw(&mut detail)
        } {
            Arrangement::Constant => choices.fill(kinds[0]),
            Arrangement::Outlier => choices[..rounds - 1].fill(kinds[0]),
            Arrangement::Sorted
            | Arrangement::Reversed
            | Arrangement::Mountain
            | Arrangement::Progression => choices.sort_by_key(rank),
            Arrangement::Runs | Arrangement::Pairs | Arrangement::Doubling => {
                choices.chunks_mut(1 + detail.few(rounds)).for_each(|phase| phase.sort_by_key(rank));
            }
            Arrangement::Periodic | Arrangement::Zigzag => {
                choices = kinds.iter().copied().cycle().take(rounds).collect()
            }
            _ => {}
        }
        self.proposals[one_of.choice.0] = Some(Proposals::numbers(choices, self.place(one_of.choice), None));
    }
}
