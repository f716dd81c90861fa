//! The rounds of a `repeat`: their sizes, their shape, and trying one again.

use rustc_hash::FxHashSet;

use super::proposals::Proposals;
use super::{Attempt, Builder, Stuck};
use crate::input::analysis::{Interval, Progress};
use crate::input::generate::features::EndOrder;
use crate::input::generate::recipe::Split;
use crate::input::generate::shapes::graph::GraphRequirements;
use crate::input::graph::{edges, first_flaw};
use crate::input::order::RoundKeys;
use crate::spec::{Column, Extent, Field, Graph, GraphKind, Order, Repeat, Role, Shape, Slot, Statement};

/// Undoing may cost this many values, and so many more for each that is kept.
const SPARE_EFFORT: u64 = 3000;
const EFFORT_PER_VALUE: u64 = 24;
const MOST_RETRIES: usize = 60;
/// So many rounds that must differ may have used up a narrow range.
const CROWDED: usize = 1000;

type Seen = FxHashSet<u64>;

impl<'a> Builder<'a> {
    pub(super) fn repeat(&mut self, repeat: &'a Repeat) -> Attempt {
        let (extent, rounds) = self.count(&repeat.count)?;
        let starts: Vec<usize> = repeat.slots.iter().map(|&slot| self.place(slot)).collect();
        let graph = if let Some(Shape::Graph(graph)) = &repeat.shape { Some(&**graph) } else { None };
        let first_ends = graph.map(|graph| graph.ends.map(|end| self.place(end.slot)));
        let mut proposed = None;
        if !self.is_replaying && rounds > 0 {
            repeat.slots.iter().for_each(|slot| self.proposals[slot.0] = None);
            proposed = graph.map(|graph| self.propose_edges(repeat, graph, rounds)).transpose()?;
            self.propose_rounds(repeat, &repeat.body, rounds);
        }
        let outer = (self.budget, self.share, self.retries);
        let outcome = self.rounds(repeat, &extent, rounds, &starts);
        (self.budget, self.share, self.retries) = outer;
        self.partial.progress[repeat.count.slot.0] = None;
        outcome?;
        let Some((graph, first_ends)) = graph.zip(first_ends) else { return Ok(()) };
        let made = edges(graph, self.partial.env.columns(), first_ends, 0..rounds);
        let is_sound = proposed.is_some_and(|proposed| {
            proposed == made && (graph.kind != GraphKind::Tree || self.spans(graph, rounds))
        }) || first_flaw(graph, self.partial.env.bounds(&graph.vertices)?, &made).is_none();
        if is_sound { Ok(()) } else { Err(Stuck::At(repeat.span)) }
    }

    fn spans(&self, graph: &Graph, edges: usize) -> bool {
        self.partial
            .env
            .bounds(&graph.vertices)
            .is_ok_and(|ends| Interval::from(ends).width() == edges as u128)
    }

    fn rounds(&mut self, repeat: &'a Repeat, extent: &Extent, rounds: usize, starts: &[usize]) -> Attempt {
        let (order, chosen) = match &repeat.shape {
            Some(Shape::Order { order, chosen }) => (Some(*order), chosen.as_deref()),
            _ => (None, None),
        };
        let mut seen = matches!(order, Some(Order::Distinct | Order::Increasing))
            .then(|| Seen::with_capacity_and_hasher(rounds, Default::default()));
        let mut keys = matches!(order, Some(Order::Sorted | Order::Increasing))
            .then(|| RoundKeys::new(&self.partial.env));
        let (mut ends, mut needed) = (Vec::new(), 0);
        let (budget, share) = (self.budget, self.share);
        let mut left = budget;
        let has_sizes = repeat.slots.iter().any(|slot| self.analysis.sizes.dimensions[slot.0].is_some());
        if self.is_plain_copy(repeat, rounds) {
            return Ok(());
        }
        for round in 0..rounds {
            self.partial.progress[repeat.count.slot.0] = Some(Progress { round, rounds });
            self.partial.env.begin_round(repeat, extent, round);
            if has_sizes {
                let part = self.part_for(round, rounds);
                (self.budget, self.share) =
                    (((left as f64 * part) as u64).max(1 + self.rng.below(2) as u64), share * part);
                left = left.saturating_sub(self.budget);
            }
            needed = self.round(repeat, chosen, seen.as_mut(), needed)?.min(MOST_RETRIES);
            if let Some(keys) = &mut keys {
                keys.push(&self.partial.env, repeat, chosen);
                ends.extend(repeat.slots.iter().map(|&slot| self.place(slot)));
            }
        }
        if let Some(keys) = keys {
            self.sort_rounds(repeat, &keys.keys(), starts, &ends);
        }
        Ok(())
    }

    /// Takes the proposals whole, if the rounds are only lines of numbers that nothing else bears on.
    fn is_plain_copy(&mut self, repeat: &'a Repeat, rounds: usize) -> bool {
        let fits = |builder: &Self, field: &'a Field| {
            let Field::Values(values) = field else { return true };
            values.order.is_none()
                && values.targets.iter().all(|target| {
                    let slot = target.slot;
                    let proposed = builder.proposals[slot.0]
                        .as_ref()
                        .map_or(&[][..], |proposals| proposals.numbers_from(builder.place(slot)));
                    target.array.is_none()
                        && proposed.len() >= rounds
                        && builder.analysis.on(slot).is_empty()
                        && builder.context.features.varies[slot.0] < repeat.depth
                        && builder.members(values, slot).is_ok_and(|members| {
                            members.is_whole_range()
                                && proposed[..rounds].iter().all(|&proposal| members.range.contains(proposal))
                        })
                })
        };
        let is_plain = |statement: &'a Statement| matches!(statement, Statement::Line(line) if line.fields.iter().all(|field| fits(self, field)));
        let has_order = matches!(repeat.shape, Some(Shape::Order { .. }));
        if rounds == 0
            || self.retries > 0
            || has_order
            || repeat.terminator.is_some()
            || !repeat.body.iter().all(is_plain)
        {
            return false;
        }
        for &slot in &repeat.slots {
            if let Some(proposals) = &self.proposals[slot.0] {
                let proposed = &proposals.numbers_from(self.partial.env.column(slot).len())[..rounds];
                self.partial.env.column_mut(slot).numbers_mut().extend_from_slice(proposed);
            }
        }
        true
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
        repeat: &'a Repeat,
        chosen: Option<&[Slot]>,
        mut seen: Option<&mut Seen>,
        needed: usize,
    ) -> Attempt<usize> {
        let outer = self.retries;
        loop {
            let before = self.made;
            let stuck = match self.block(&repeat.body) {
                Ok(()) if self.is_terminator(repeat) => Stuck::At(repeat.span),
                Ok(()) if seen.as_mut().is_some_and(|seen| !seen.insert(self.key(repeat, chosen))) => {
                    Stuck::At(repeat.span)
                }
                Ok(()) => return Ok(std::mem::replace(&mut self.retries, outer)),
                Err(stuck) => stuck,
            };
            // Each retry widens the range. A crowded one needs about as many as the last round did.
            let is_crowded = seen.as_ref().is_some_and(|seen| seen.len() > CROWDED);
            self.retries = (self.retries + 1).max(if is_crowded { needed.saturating_sub(1) } else { 0 });
            self.made += 1;
            self.undone += self.made - before;
            let allowance = SPARE_EFFORT + EFFORT_PER_VALUE * self.made.saturating_sub(self.undone);
            let most_retries = MOST_RETRIES + seen.as_ref().map_or(0, |seen| 20 * seen.len());
            if self.undone > allowance
                || self.retries > outer + most_retries
                || matches!(stuck, Stuck::TooLarge(_))
            {
                return Err(stuck);
            }
            for &slot in &repeat.slots {
                let start = self.partial.env.round_start(slot, repeat.depth);
                self.partial.env.column_mut(slot).truncate(start);
            }
        }
    }

    /// Equal for rounds that are equal.
    fn key(&self, repeat: &Repeat, chosen: Option<&[Slot]>) -> u64 {
        let env = &self.partial.env;
        let mix = |key: u64, number: i128| {
            let wide = u128::from(key ^ number as u64 ^ ((number >> 64) as u64).rotate_left(17))
                * 0x9e37_79b9_7f4a_7c15;
            (wide as u64 ^ (wide >> 64) as u64).wrapping_add(0x2545_f491_4f6c_dd1d)
        };
        let slots = chosen
            .unwrap_or(&repeat.slots)
            .iter()
            .filter(|&&slot| env.spec().slot(slot).role != Role::Derived);
        slots.fold(0x1234_5678_9abc_def1, |key, &slot| {
            let part = env.round_start(slot, repeat.depth)..env.column(slot).len();
            match env.column(slot) {
                Column::Numbers(numbers) => numbers[part].iter().copied().fold(key, mix),
                Column::Texts(texts) => part.fold(key, |key, at| {
                    texts.get(at).iter().fold(mix(key, -1), |key, &letter| mix(key, letter as i128))
                }),
            }
        })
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

    /// `ends` has, round by round, where each slot's column ended.
    fn sort_rounds(&mut self, repeat: &Repeat, keys: &[&[i128]], starts: &[usize], ends: &[usize]) {
        let mut order: Vec<usize> = (0..keys.len()).collect();
        order.sort_by_key(|&round| keys[round]);
        for (nth, &slot) in repeat.slots.iter().enumerate() {
            let end = |round: usize| ends[round * starts.len() + nth];
            let column = self.partial.env.column_mut(slot);
            let mut sorted = Column::new(self.context.spec.slot(slot).kind);
            for &round in &order {
                sorted.extend_from(column, round.checked_sub(1).map_or(starts[nth], end)..end(round));
            }
            column.truncate(starts[nth]);
            column.extend_from(&sorted, 0..sorted.len());
        }
        self.needs_rereading = true;
    }

    fn propose_edges(&mut self, repeat: &Repeat, graph: &Graph, rounds: usize) -> Attempt<Vec<[i128; 2]>> {
        let vertices: Interval = self.partial.env.bounds(&graph.vertices)?.into();
        let end_order = self.context.features.end_order(graph);
        let is_tree = graph.kind == GraphKind::Tree;
        let needs = GraphRequirements {
            vertices: if vertices.is_empty() { 0 } else { (vertices.width().min(1 << 62) + 1) as usize },
            edges: rounds,
            connected: graph.connected,
            simple: graph.simple && !is_tree,
            loopless: graph.simple
                || graph.kind == GraphKind::Dag
                || (end_order != EndOrder::Free && vertices.width() > 0),
            acyclic: graph.kind == GraphKind::Dag,
            two_way: graph.kind == GraphKind::Digraph
                && matches!(end_order, EndOrder::Free | EndOrder::Apart),
        };
        if graph.connected && needs.vertices > rounds + 1 {
            return Err(Stuck::At(repeat.span));
        }
        let lean = |[from, to]: [usize; 2]| match end_order {
            EndOrder::Up => [from.min(to), from.max(to)],
            EndOrder::Down => [from.max(to), from.min(to)],
            EndOrder::Free | EndOrder::Apart => [from, to],
        };
        let made = self.recipe.graph.make(needs, &mut self.rng).into_iter();
        let made: Vec<[i128; 2]> =
            made.map(|edge| lean(edge).map(|end| vertices.low + end as i128)).collect();
        let [first, second] = graph.ends;
        for (side, end) in graph.ends.into_iter().enumerate() {
            let mut proposed = vec![vertices.low; made.len() * end.per_round];
            for (round, edge) in proposed.chunks_mut(end.per_round).zip(&made) {
                round[end.nth] = edge[side];
                if first.slot == second.slot {
                    round[first.nth] = edge[0];
                }
            }
            self.proposals[end.slot.0] = Some(Proposals::numbers(proposed, self.place(end.slot), None));
            self.is_pinned[end.slot.0] = true;
        }
        Ok(made)
    }
}
