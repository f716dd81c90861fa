//! Fields of numbers.

use super::{Attempt, Builder, Stuck};
use crate::input::generate::shapes::special_numbers::some_divisor;
use crate::spec::{Count, CountKind, Interval, Members, Order, Slot, Span, Target, Values, first_clash};

/// Tried in turn around a number that a rule refuses.
const NEIGHBOURS: [i128; 6] = [1, -1, 2, -2, 3, -3];
const RANDOM_TRIES: usize = 24;

impl<'a> Builder<'a> {
    pub(super) fn numbers(&mut self, values: &'a Values) -> Attempt {
        let is_single = |target: &Target| target.array.is_none();
        match (&values.targets[..], values.order.filter(|_| values.except.is_none())) {
            ([_, _, ..], Some(order)) if values.targets.iter().all(is_single) => {
                self.ordered_singles(values, order)
            }
            (targets, order) => {
                if let [first, second] = targets
                    && self.is_outermost(first.slot)
                {
                    self.propose_pair(values, [first, second], 1);
                }
                targets.iter().try_for_each(|target| match &target.array {
                    None => self.single(values, target.slot),
                    Some(count) => self.array(values, target.slot, count),
                })?;
                order.map_or(Ok(()), |_| self.keep_order(values))
            }
        }
    }

    #[inline]
    pub(super) fn members(&self, values: &'a Values, slot: Slot) -> Attempt<Members<'a>> {
        let mut members = values.domain.members(&self.partial.env)?;
        members.range = members.range.meet(self.analysis.hulls[slot.0]);
        if members.range.is_empty() { Err(Stuck::At(values.span)) } else { Ok(members) }
    }

    #[inline]
    fn single(&mut self, values: &'a Values, slot: Slot) -> Attempt {
        let number = self.choose(slot, &self.members(values, slot)?, self.proposal(slot), values.span)?;
        self.partial.env.push_number(slot, number);
        Ok(())
    }

    /// `l r: 1..n sorted`
    fn ordered_singles(&mut self, values: &'a Values, order: Order) -> Attempt {
        if let [first, second] = &values.targets[..]
            && self.is_outermost(first.slot)
        {
            self.propose_pair(values, [first, second], 1);
        }
        let mut proposed = std::mem::take(&mut self.scratch);
        proposed.clear();
        let mut all = self.members(values, values.targets[0].slot)?;
        for target in &values.targets {
            let members = self.members(values, target.slot)?;
            all.range = all.range.join(members.range);
            let proposal =
                self.proposal(target.slot).map_or_else(|| self.drawn(target.slot, &members), Ok)?;
            proposed.push(members.nearest(proposal).ok_or(Stuck::At(values.span))?);
        }
        all.put_in_order(&mut proposed, order).ok_or(Stuck::At(values.span))?;
        for (target, proposal) in values.targets.iter().zip(&mut proposed) {
            *proposal =
                self.choose(target.slot, &self.members(values, target.slot)?, Some(*proposal), values.span)?;
            self.partial.env.push_number(target.slot, *proposal);
        }
        let clash = first_clash(order, &proposed);
        self.scratch = proposed;
        clash.map_or(Ok(()), |_| Err(Stuck::At(values.span)))
    }

    fn array(&mut self, values: &'a Values, slot: Slot, count: &Count) -> Attempt {
        let extent = self.partial.env.extent(count)?;
        let length = self.count(count, &extent)?;
        let is_indexed = matches!(count.kind, CountKind::Indexed { .. });
        let varies = self.context.features.varies[slot.0] >= self.analysis.layout.place(slot).loops.len();
        if length == 0 || varies || self.analysis.sizes.dimensions[slot.0].is_some() {
            return self.elements(count, (extent, length), |builder, element| {
                builder.dependent_element(values, slot, element).map(|()| 1)
            });
        }
        let members = self.members(values, slot)?;
        let mut proposed = Vec::new();
        let mut drawn_in = None;
        self.elements(count, (extent, length), |builder, element| {
            if element == 0 {
                (proposed, drawn_in) = builder.propose_array(values, slot, &members, length)?;
            }
            // Once the rules are sure to hold, the rest needs no looking at.
            if !is_indexed && (element + 1).is_power_of_two() && builder.is_free(slot, members.range) {
                let column = builder.partial.env.column_mut(slot).numbers_mut();
                if column.is_empty() {
                    *column = std::mem::take(&mut proposed)
                } else {
                    column.extend(&proposed[element..])
                }
                return Ok(length - element);
            }
            let number = builder.settle(slot, &members, proposed[element], drawn_in, values.span)?;
            builder.partial.env.push_number(slot, number);
            Ok(1)
        })
    }

    /// An element whose range depends on its index.
    fn dependent_element(&mut self, values: &'a Values, slot: Slot, element: usize) -> Attempt {
        let mut members = self.members(values, slot)?;
        let previous = self.partial.env.column(slot).numbers().last().copied().filter(|_| element > 0);
        if let (Some(previous), Some(order @ (Order::Sorted | Order::Increasing))) =
            (previous, values.order.filter(|_| values.except.is_none()))
        {
            members = members
                .within(Interval::at_least(previous.saturating_add((order == Order::Increasing).into())));
            let ahead = self.ahead(slot, self.analysis.layout.place(slot).loops.len() - 1);
            members.range = members.range.around(members.range.low, members.range.width() / (ahead / 2 + 1));
        }
        let number = self.choose(slot, &members, self.proposal(slot), values.span)?;
        self.partial.env.push_number(slot, number);
        Ok(())
    }

    /// A valid value for the slot, near the proposal if there is one.
    #[inline]
    pub(super) fn choose(
        &mut self,
        slot: Slot,
        members: &Members,
        proposal: Option<i128>,
        span: Span,
    ) -> Attempt<i128> {
        match proposal {
            Some(proposal)
                if members.is_whole_range()
                    && members.range.contains(proposal)
                    && self.analysis.on(slot).iter().all(|rule| rule.can_wait && self.retries == 0) =>
            {
                Ok(proposal)
            }
            Some(proposal) => {
                let drawn_in = self.proposals[slot.0].as_ref().and_then(|proposals| proposals.drawn_in);
                self.settle(slot, members, proposal, drawn_in, span)
            }
            None if members.range.is_empty() => Err(Stuck::At(span)),
            None => {
                let proposal = self.drawn(slot, members)?;
                self.settle(slot, members, proposal, None, span)
            }
        }
    }

    fn drawn(&mut self, slot: Slot, members: &Members) -> Attempt<i128> {
        let rules = self.analysis;
        if let Some(dimension) = &rules.sizes.dimensions[slot.0] {
            return self.size(slot, dimension, members.range);
        }
        let mut range = members.range;
        if !rules.on(slot).is_empty() {
            let eval = rules.eval(slot, &self.partial);
            let allowed = if self.is_outermost(slot) {
                eval.shaved(rules.on(slot), range)
            } else {
                eval.narrowed(rules.on(slot), range)
            };
            range = if allowed.is_empty() { range } else { self.fair_part(slot, allowed) };
        }
        // Large divisors have next to no multiples.
        if rules.on(slot).iter().any(|rule| rule.is_divisor) && self.rng.percent(70) {
            return Ok(range.low.saturating_add_unsigned(self.rng.logarithmic(range.width())));
        }
        Ok(self.propose_one(slot, &members.within(range)))
    }

    /// The proposal if the rules admit it, and otherwise something near it that they do.
    fn settle(
        &mut self,
        slot: Slot,
        members: &Members,
        proposal: i128,
        drawn_in: Option<Interval>,
        span: Span,
    ) -> Attempt<i128> {
        let rules = self.analysis.on(slot);
        let eval = self.analysis.eval(slot, &self.partial);
        let admitted = |members: &Members, number: i128| {
            members.nearest(number).filter(|&member| eval.admits(rules, Interval::point(member)))
        };
        if let Some(number) = members.range.contains(proposal).then(|| admitted(members, proposal)).flatten()
        {
            return Ok(number);
        }
        let moved = |range: Interval| match drawn_in {
            Some(from) if !range.contains(proposal) && !range.is_empty() => range.rescaled(proposal, from),
            _ => range.clamp(proposal),
        };
        let narrowed = members.within(eval.narrowed(rules, members.range));
        let near = moved(narrowed.range);
        let (close, multiple) = eval.by_remainders(rules, near);
        let divisors = multiple.into_iter().flat_map(|multiple| std::iter::repeat_n(multiple, 4));
        let exact = divisors.map(|multiple| some_divisor(multiple, &mut self.rng) as i128).chain(close);
        let around = [0].iter().chain(&NEIGHBOURS).map(|&offset| near.saturating_add(offset));
        let mut candidates = exact.filter(|&number| narrowed.range.contains(number)).chain(around);
        if let Some(number) = candidates.find_map(|number| admitted(&narrowed, number)) {
            return Ok(number);
        }
        let shaved = members.within(eval.shaved(rules, narrowed.range));
        let rng = &mut self.rng;
        let anywhere =
            (0..RANDOM_TRIES).take_while(|_| !shaved.range.is_empty()).map(|_| rng.within(shaved.range));
        let found = [moved(shaved.range)]
            .into_iter()
            .chain(anywhere)
            .chain([shaved.range.low])
            .find_map(|number| admitted(&shaved, number));
        found.ok_or_else(|| self.culprit(slot, members.range).unwrap_or(Stuck::At(span)))
    }

    /// The first rule that leaves the slot no value.
    pub(super) fn culprit(&self, slot: Slot, range: Interval) -> Option<Stuck> {
        let (rules, eval) = (self.analysis.on(slot), self.analysis.eval(slot, &self.partial));
        let culprit = (0..rules.len()).find(|&last| eval.narrowed(&rules[..=last], range).is_empty());
        rules.get(culprit.unwrap_or(0)).map(|rule| Stuck::At(rule.span))
    }

    fn is_free(&self, slot: Slot, range: Interval) -> bool {
        let eval = self.analysis.eval(slot, &self.partial).trying(range);
        self.analysis
            .on(slot)
            .iter()
            .all(|rule| !rule.is_pairwise && eval.value(&rule.holds) == Interval::TRUE)
    }

    pub(super) fn is_outermost(&self, slot: Slot) -> bool {
        self.analysis.layout.place(slot).loops.is_empty()
    }

    /// Gives a finished field its order, which holds across all its targets.
    fn keep_order(&mut self, values: &'a Values) -> Attempt {
        let (slot, env) = (values.targets[0].slot, &self.partial.env);
        let was_made_in_order = values.targets.len() == 1
            && self.analysis.on(slot).is_empty()
            && self.analysis.sizes.dimensions[slot.0].is_none()
            && !self.context.features.is_varying(slot, self.analysis);
        if was_made_in_order || values.clash(env).is_none() {
            return Ok(());
        }
        self.needs_rereading = true;
        let mut members = values.domain.members(env)?;
        let numbers = values.last_places(env).map(|(slot, at)| env.column(slot).numbers()[at]);
        members.range = members.range.join(Interval::spanning(numbers).unwrap_or(Interval::EMPTY));
        values.repair_order(&mut self.partial.env, &members).ok_or(Stuck::At(values.span))
    }
}
