//! The rounds of a `repeat`: their sizes, their shape, and trying one again.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Attempt, Builder, Stuck};
use crate::input::analysis::Progress;
use crate::input::analysis::idioms::Frequency;
use crate::input::generate::recipe::Split;
use crate::spec::{Column, Extent, Field, Order, Repeat, Shape, ShapeCheck, Statement, walk};

/// Undoing may cost this many values, and so many more for each that is kept.
const SPARE_EFFORT: u64 = 3000;
const EFFORT_PER_VALUE: u64 = 24;
const MOST_RETRIES: usize = 60;
/// So many rounds that must differ may have used up a narrow range.
const CROWDED: usize = 1000;

type Seen = FxHashSet<u64>;

impl<'a> Builder<'a> {
    pub(super) fn shaped_rounds(&mut self, repeat: &'a Repeat, extent: &Extent) -> Attempt {
        let rounds = self.count(&repeat.count, extent)?;
        let (mut shape, mut proposed) = (ShapeCheck::new(&self.partial.env, repeat), None);
        if let Some(frequency) = Frequency::of(repeat) {
            self.even_out(repeat, &frequency);
        }
        if !self.is_replaying && rounds > 0 {
            repeat.slots.iter().for_each(|slot| self.proposals[slot.0] = None);
            proposed = self.propose_shape(repeat, rounds)?;
            self.propose_rounds(repeat, &repeat.body, rounds);
        }
        if !self.take_plain_rounds(repeat, rounds) {
            let outer = (self.budget, self.share, self.retries);
            let outcome = self.rounds(repeat, extent, rounds, &mut shape);
            (self.budget, self.share, self.retries) = outer;
            self.partial.progress[repeat.count.slot.0] = None;
            outcome?;
        }
        let env = &self.partial.env;
        let is_sound = matches!(repeat.shape, Some(Shape::Order { .. }))
            || proposed.is_some_and(|proposed| proposed == shape.pairs(env))
            || shape.flaw(env)?.is_none();
        if is_sound { Ok(()) } else { Err(Stuck::At(repeat.span)) }
    }

    fn rounds(
        &mut self,
        repeat: &'a Repeat,
        extent: &Extent,
        rounds: usize,
        shape: &mut ShapeCheck,
    ) -> Attempt {
        let order = if let Some(Shape::Order { order, .. }) = repeat.shape { Some(order) } else { None };
        let mut seen = matches!(order, Some(Order::Distinct | Order::Increasing))
            .then(|| Seen::with_capacity_and_hasher(rounds, FxBuildHasher));
        let is_sorted = matches!(order, Some(Order::Sorted | Order::Increasing));
        let places = |builder: &Self| {
            Vec::from_iter(repeat.slots.iter().filter(|_| is_sorted).map(|&slot| builder.place(slot)))
        };
        let (mut ends, mut needed) = (places(self), 0);
        let (budget, share) = (self.budget, self.share);
        let mut left = budget;
        let has_sizes = repeat.slots.iter().any(|slot| self.analysis.sizes.dimensions[slot.0].is_some());
        for round in 0..rounds {
            self.partial.progress[repeat.count.slot.0] = Some(Progress { round, rounds });
            if has_sizes {
                let part = self.part_for(round, rounds);
                (self.budget, self.share) =
                    (((left as f64 * part) as u64).max(1 + self.rng.below(2) as u64), share * part);
                left = left.saturating_sub(self.budget);
            }
            needed = self.round((repeat, extent, round), shape, seen.as_mut(), needed)?.min(MOST_RETRIES);
            ends.extend(places(self));
        }
        if let Some(keys) = shape.keys.as_ref().filter(|_| is_sorted) {
            self.sort_rounds(repeat, &keys.keys(), &ends);
        }
        Ok(())
    }

    /// The part of what is left that this round gets.
    fn part_for(&mut self, round: usize, rounds: usize) -> f64 {
        let even = 1.0 / (rounds - round) as f64;
        match self.recipe.split {
            _ if round + 1 == rounds && self.recipe.split != Split::LargeFirst => 1.0,
            Split::LargeFirst if round == 0 => 1.0,
            Split::LargeFirst | Split::LargeLast => 0.0,
            Split::Halving => 0.6,
            Split::Uneven => (even * self.rng.below(200) as f64 / 100.0).min(1.0),
            _ => even,
        }
    }

    /// `needed` is the count of retries at which an earlier round succeeded, and it gives that of this one.
    fn round(
        &mut self,
        (repeat, extent, nth): (&'a Repeat, &Extent, usize),
        shape: &mut ShapeCheck,
        mut seen: Option<&mut Seen>,
        needed: usize,
    ) -> Attempt<usize> {
        let outer = self.retries;
        loop {
            let before = self.made;
            let stuck = match walk::round(self, repeat, extent, nth) {
                Ok(()) if self.is_terminator(repeat) => Stuck::At(repeat.span),
                Ok(()) => {
                    shape.add_round(&self.partial.env);
                    match seen.as_mut().zip(shape.keys.as_mut()) {
                        Some((seen, keys)) => {
                            if seen.insert(FxBuildHasher.hash_one(keys.last())) {
                                return Ok(std::mem::replace(&mut self.retries, outer));
                            }
                            keys.pop();
                        }
                        None => return Ok(std::mem::replace(&mut self.retries, outer)),
                    }
                    Stuck::At(repeat.span)
                }
                Err(stuck) => stuck,
            };
            // Each retry widens the range. A crowded one needs about as many as the last round did.
            let is_crowded = seen.as_ref().is_some_and(|seen| seen.len() > CROWDED);
            self.retries = (self.retries + 1).max(if is_crowded { needed.saturating_sub(1) } else { 0 });
            self.made += 1;
            self.undone += self.made - before;
            let allowance = SPARE_EFFORT + EFFORT_PER_VALUE * self.made.saturating_sub(self.undone);
            let most_retries = MOST_RETRIES + seen.as_ref().map_or(0, |seen| 20 * seen.len());
            if self.undone > allowance || self.retries > outer + most_retries || stuck.is_final() {
                return Err(stuck);
            }
            self.partial.env.undo_round(repeat);
            self.partial.forget_sums();
        }
    }

    /// Whether the round's first line is the one that ends the rounds.
    fn is_terminator(&self, repeat: &Repeat) -> bool {
        let (Some(terminator), Some(Statement::Line(line))) = (&repeat.terminator, repeat.body.first())
        else {
            return false;
        };
        let env = &self.partial.env;
        let mut tokens = Vec::new();
        for field in &line.fields {
            match field {
                Field::Literal(token) => tokens.push(token.clone()),
                Field::Values(values) => {
                    for slot in values.targets.iter().map(|target| target.slot) {
                        let part = (env.round_start(slot, repeat.depth)..env.column(slot).len())
                            .take(terminator.len() + 1);
                        tokens.extend(part.map(|at| match env.column(slot) {
                            Column::Numbers(numbers) => numbers[at].to_string(),
                            Column::Texts(texts) => texts.get(at).iter().collect(),
                        }));
                    }
                }
            }
        }
        tokens == *terminator
    }

    /// `ends` has where each slot's column ended, before the first round and after each.
    fn sort_rounds(&mut self, repeat: &Repeat, keys: &[&[i128]], ends: &[usize]) {
        let mut order: Vec<usize> = (0..keys.len()).collect();
        order.sort_by_key(|&round| keys[round]);
        for (nth, &slot) in repeat.slots.iter().enumerate() {
            let start = |round: usize| ends[round * repeat.slots.len() + nth];
            let column = self.partial.env.column_mut(slot);
            let mut sorted = Column::new(self.context.spec.slot(slot).kind);
            order.iter().for_each(|&round| sorted.extend_from(column, start(round)..start(round + 1)));
            column.truncate(start(0));
            column.extend_from(&sorted, 0..sorted.len());
        }
        self.needs_rereading = true;
    }
}
