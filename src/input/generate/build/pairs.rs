//! Proposes the edges, corners or intervals that the rounds of a `repeat` must be.

use super::proposals::Proposals;
use super::{Attempt, Builder, Stuck};
use crate::input::generate::features::EndOrder;
use crate::input::generate::shapes::graph::GraphRequirements;
use crate::input::generate::shapes::polygon;
use crate::spec::{
    Comparison, End, Filter, Graph, GraphKind, Interval, Members, Order, Pair, Repeat, Shape,
    WIDEST_COORDINATE,
};

impl Builder<'_> {
    /// With the pairs, if they are sure to have the shape.
    pub(super) fn propose_shape(&mut self, repeat: &Repeat, rounds: usize) -> Attempt<Option<Vec<Pair>>> {
        let is_inside = |slots: &&[_; 2]| {
            slots.iter().all(|&slot| {
                self.analysis.layout.place(slot).loops.len() == repeat.depth && repeat.slots.contains(&slot)
            })
        };
        let crossed = self
            .context
            .features
            .crossed
            .iter()
            .find(is_inside)
            .filter(|_| !self.recipe.style.is_multiple_of(5));
        let (ends, pairs) = match (&repeat.shape, crossed) {
            (Some(Shape::Graph(graph)), _) => {
                let edges = self.edges(repeat, graph, rounds)?;
                self.pin(graph.ends, &edges);
                let spans =
                    Interval::from(self.partial.env.bounds(&graph.vertices)?).width() == rounds as u128;
                return Ok((graph.kind != GraphKind::Tree || spans).then_some(edges));
            }
            (&Some(Shape::Polygon { is_convex, coordinates }), _) => {
                let widest = Interval::ALL.around(0, WIDEST_COORDINATE as u128);
                let ranges = coordinates
                    .map(|end| self.modest_part(end.slot, self.range_of(end).meet(widest), 2 * rounds));
                let make = if is_convex { polygon::convex } else { polygon::simple };
                (
                    coordinates,
                    if ranges.iter().any(|range| range.is_empty()) {
                        Vec::new()
                    } else {
                        make(rounds, ranges, &mut self.rng)
                    },
                )
            }
            (&Some(Shape::Disjoint(ends)), _) => (ends, self.intervals(ends, rounds, true)),
            (_, Some(slots)) => {
                let (ends, is_shuffled) =
                    (slots.map(|slot| End { slot, nth: 0, per_round: 1 }), self.rng.percent(40));
                (ends, self.intervals(ends, rounds, is_shuffled))
            }
            _ => return Ok(None),
        };
        if pairs.len() < rounds && repeat.shape.as_ref().is_some_and(|shape| shape.pair().is_some()) {
            return Err(Stuck::At(repeat.span));
        }
        self.pin(ends, &pairs);
        Ok(None)
    }

    fn range_of(&self, End { slot, .. }: End) -> Interval {
        let outer =
            self.analysis.layout.place(slot).domain.as_ref().filter(|_| {
                self.context.features.varies[slot.0] < self.analysis.layout.place(slot).loops.len()
            });
        let own = outer.and_then(|domain| domain.members(&self.partial.env).ok());
        self.analysis.hulls[slot.0].meet(own.map_or(Interval::ALL, |members| members.range))
    }

    fn pin(&mut self, ends @ [first, second]: [End; 2], pairs: &[Pair]) {
        for (side, end) in ends.into_iter().enumerate() {
            let mut proposed = vec![0; pairs.len() * end.per_round];
            for (round, pair) in proposed.chunks_mut(end.per_round).zip(pairs) {
                round[end.nth] = pair[side];
                if first.slot == second.slot {
                    round[first.nth] = pair[0];
                }
            }
            self.proposals[end.slot.0] = Some(Proposals::numbers(proposed, self.place(end.slot), None));
            self.is_pinned[end.slot.0] = true;
        }
    }

    /// Empty if the range has no room for them.
    fn intervals(&mut self, ends: [End; 2], rounds: usize, is_shuffled: bool) -> Vec<Pair> {
        let [low, high] = ends.map(|end| self.range_of(end));
        let whole =
            Members::of(Interval::new(low.low, high.high.min(low.high.saturating_add(1))), Filter::All);
        let is_strict = self.context.features.end_order(ends) == EndOrder::Rising;
        let spare = (whole.range.size() - rounds as i128).clamp(0, rounds as i128) as usize;
        let long =
            if is_strict { rounds } else { spare - self.rng.weighted(&[(6, 0), (3, spare / 2), (1, spare)]) };
        if whole.range.is_empty() {
            return Vec::new();
        }
        let mut points = self.list(
            ends[0].slot,
            &whole.within(self.modest_part(ends[0].slot, whole.range, rounds + long)),
            rounds + long,
        );
        if whole.put_in_order(&mut points, Order::Increasing).is_none() {
            return Vec::new();
        }
        let (mut points, mut widths) = (points.into_iter(), vec![1; long]);
        widths.resize(rounds, 0);
        self.rng.shuffle(&mut widths);
        let mut next = |width: usize| {
            points.next().and_then(|start| Some([start, if width == 0 { start } else { points.next()? }]))
        };
        let pairs: Vec<Pair> = widths.into_iter().filter_map(&mut next).collect();
        if is_shuffled {
            self.recipe.permutation.make(rounds, &mut self.rng).into_iter().map(|rank| pairs[rank]).collect()
        } else {
            pairs
        }
    }

    fn edges(&mut self, repeat: &Repeat, graph: &Graph, rounds: usize) -> Attempt<Vec<Pair>> {
        let vertices: Interval = self.partial.env.bounds(&graph.vertices)?.into();
        let (end_order, is_tree) =
            (self.context.features.end_order(graph.ends), graph.kind == GraphKind::Tree);
        let degrees = self.context.features.frequencies.iter().filter(|frequency| {
            frequency.lists.iter().all(|list| graph.ends.iter().any(|end| list.name() == Some(end.slot)))
                && matches!(frequency.comparison, Comparison::AtMost | Comparison::Less | Comparison::Equal)
        });
        let degrees = degrees.filter_map(|degree| {
            Some(
                Interval::point(self.partial.env.number(&degree.bound).ok()?)
                    .admitted_by(degree.comparison)
                    .high,
            )
        });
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
            greatest_degree: degrees.min().and_then(|most| most.try_into().ok()),
        };
        if graph.connected && needs.vertices > rounds + 1 {
            return Err(Stuck::At(repeat.span));
        }
        let lean = |[from, to]: [usize; 2]| match end_order {
            EndOrder::Up | EndOrder::Rising => [from.min(to), from.max(to)],
            EndOrder::Down => [from.max(to), from.min(to)],
            EndOrder::Free | EndOrder::Apart => [from, to],
        };
        Ok(self
            .recipe
            .graph
            .make(needs, &mut self.rng)
            .into_iter()
            .map(|edge| lean(edge).map(|end| vertices.low + end as i128))
            .collect())
    }
}
