//! Graphs: a spanning tree, further edges, and then directions, labels and an order for the edges.

use rustc_hash::FxHashMap;

use super::Weighted;
use super::tree::TreeShape;
use crate::input::rng::Rng;

/// What the edges beyond the spanning tree's are like.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExtraEdges {
    Random,
    /// No spanning tree, where the graph need not be connected.
    Scattered,
    Dense,
    Components,
    Cycle,
    /// Against the direction of the spanning tree, so that they shorten no route.
    Backward,
    Local,
    Parallel,
    Bipartite,
    Hub,
}

impl Weighted for ExtraEdges {
    const ALL: &[(usize, Self, &str)] = &[
        (22, Self::Random, "sparse"),
        (16, Self::Scattered, "scattered"),
        (8, Self::Dense, "dense"),
        (9, Self::Components, "components"),
        (7, Self::Cycle, "cycle"),
        (10, Self::Backward, "back-edges"),
        (10, Self::Local, "ladder"),
        (9, Self::Parallel, "parallel-edges"),
        (5, Self::Bipartite, "bipartite"),
        (4, Self::Hub, "hub"),
    ];
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Labelling {
    InOrder,
    Reversed,
    Shuffled,
    /// The first and the last vertex stay the spanning tree's two ends.
    ShuffledInside,
}

impl Weighted for Labelling {
    const ALL: &[(usize, Self, &str)] = &[
        (42, Self::InOrder, "ordered"),
        (18, Self::Reversed, "backwards"),
        (25, Self::Shuffled, "relabelled"),
        (15, Self::ShuffledInside, "end-to-end"),
    ];
}

/// What the description asks of the edges.
#[derive(Clone, Copy)]
pub struct GraphRequirements {
    pub vertices: usize,
    pub edges: usize,
    pub connected: bool,
    pub simple: bool,
    pub loopless: bool,
    pub acyclic: bool,
    /// Whether `1 2` and `2 1` are two edges that may both be there.
    pub two_way: bool,
    pub greatest_degree: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct GraphStyle {
    pub tree_shape: TreeShape,
    pub extra_edges: ExtraEdges,
    pub labelling: Labelling,
}

type Edge = [usize; 2];

impl GraphStyle {
    /// On vertices from 0. There are fewer edges than asked for only if no such graph exists.
    pub fn make(self, needs: GraphRequirements, rng: &mut Rng) -> Vec<Edge> {
        if needs.vertices == 0 {
            return Vec::new();
        }
        let used = self.vertices_used(needs);
        let mut parents = self.tree_shape.parents(used, rng);
        if let Some(most) = needs.greatest_degree {
            limit_degrees(&mut parents, most);
        }
        let mut edges = EdgeList::new(needs, used);
        let parts = if self.extra_edges == ExtraEdges::Components && !needs.connected {
            1 + rng.few(used / 2)
        } else {
            1
        };
        let part_size = used.div_ceil(parts);
        if needs.connected || self.extra_edges != ExtraEdges::Scattered {
            for (child, &parent) in parents.iter().enumerate().filter(|(child, _)| child % part_size != 0) {
                edges.add([parent.max(child - child % part_size), child]);
            }
        }
        let outlined = edges.list.len();
        self.fill(&mut edges, &parents, part_size, rng);
        let mut list = edges.list;
        let (is_turned, is_mixed) =
            (rng.percent(20), rng.percent(30) && !needs.acyclic && !(needs.simple && needs.two_way));
        list.iter_mut()
            .filter(|_| if is_mixed { rng.percent(50) } else { is_turned })
            .for_each(|edge| edge.reverse());
        match rng.below(10) {
            0..=4 => {}
            5 | 6 => list[..outlined].reverse(),
            7 => list.reverse(),
            _ => rng.shuffle(&mut list),
        }
        let labels = self.labels(used, needs.vertices, rng);
        list.into_iter().map(|edge| edge.map(|end| labels[end])).collect()
    }

    fn vertices_used(self, needs: GraphRequirements) -> usize {
        let for_all_edges = (needs.edges * 2).isqrt() + 2;
        needs.vertices.min(match self.extra_edges {
            _ if needs.connected => usize::MAX,
            _ if needs.greatest_degree.is_some() => 2 * needs.edges + 2,
            ExtraEdges::Dense => for_all_edges,
            ExtraEdges::Scattered => 4 * needs.edges + 2,
            ExtraEdges::Cycle => needs.edges.max(for_all_edges),
            _ => (needs.edges + 1).max(2),
        })
    }

    fn fill(self, edges: &mut EdgeList, parents: &[usize], part_size: usize, rng: &mut Rng) {
        let (used, wanted) = (parents.len(), edges.needs.edges);
        if self.extra_edges == ExtraEdges::Cycle {
            edges.add([used - 1, 0]);
        }
        let mut sides = vec![false; used];
        (1..used).for_each(|vertex| sides[vertex] = !sides[parents[vertex]]);
        let (stride, hub) =
            (if self.tree_shape == TreeShape::Lattice { used.isqrt() } else { 2 }, rng.pick(&[0, used - 1]));
        let has_loops = rng.percent(30);
        for step in 0..2 * (wanted - edges.list.len()) + 2 {
            if edges.list.len() == wanted {
                return;
            }
            let (first, second) = (rng.below(used), rng.below(used));
            let edge = match self.extra_edges {
                ExtraEdges::Components => {
                    [first, (first - first % part_size + second % part_size).min(used - 1)]
                }
                ExtraEdges::Backward => [first.max(second), first.min(second)],
                ExtraEdges::Local => [step % used, step % used + stride + step / used],
                ExtraEdges::Parallel if has_loops && step % 2 == 0 => [first, first],
                ExtraEdges::Parallel if rng.percent(20) => [first, parents[first]],
                ExtraEdges::Parallel => [parents[first], first],
                ExtraEdges::Bipartite if sides[first] == sides[second] => [first, parents[second]],
                ExtraEdges::Hub => [hub, first],
                _ => [first, second],
            };
            if edge[1] < used
                && (self.extra_edges != ExtraEdges::Bipartite || sides[edge[0]] != sides[edge[1]])
            {
                edges.add(edge);
            }
        }
        edges.top_up(rng);
    }

    fn labels(self, used: usize, vertices: usize, rng: &mut Rng) -> Vec<usize> {
        let mut labels: Vec<usize> = (0..used).collect();
        if self.labelling == Labelling::Shuffled || self.extra_edges == ExtraEdges::Scattered {
            let gap = vertices / used;
            labels.iter_mut().for_each(|label| *label = *label * gap + rng.below(gap));
        } else if used > 1 && rng.percent(70) {
            labels[used - 1] = vertices - 1;
        }
        match self.labelling {
            Labelling::InOrder => {}
            Labelling::Reversed => labels.reverse(),
            Labelling::Shuffled => rng.shuffle(&mut labels),
            Labelling::ShuffledInside => rng.shuffle(&mut labels[1..used.max(2) - 1]),
        }
        labels
    }
}

/// Hangs a vertex whose parent has no edge to spare from the first vertex that has.
fn limit_degrees(parents: &mut [usize], most: usize) {
    let (mut degrees, mut free) = (vec![0; parents.len()], 0);
    for child in 1..parents.len() {
        while degrees[free] >= most && free + 1 < child {
            free += 1;
        }
        if degrees[parents[child]] >= most {
            parents[child] = free;
        }
        degrees[parents[child]] += 1;
        degrees[child] = 1;
    }
}

/// Takes only edges that keep the graph as it must be.
struct EdgeList {
    needs: GraphRequirements,
    used: usize,
    list: Vec<Edge>,
    /// The words of a matrix of bits that have any, so that a dense graph stays in the processor's cache.
    taken: FxHashMap<usize, u64>,
    /// Empty unless they are limited.
    degrees: Vec<usize>,
}

impl EdgeList {
    fn new(needs: GraphRequirements, used: usize) -> Self {
        Self {
            needs,
            used,
            list: Vec::with_capacity(needs.edges),
            taken: FxHashMap::default(),
            degrees: vec![0; needs.greatest_degree.map_or(0, |_| used)],
        }
    }

    fn add(&mut self, [from, to]: Edge) {
        let GraphRequirements { simple, loopless, acyclic, two_way, edges, .. } = self.needs;
        let upward = [from.min(to), from.max(to)];
        let key = if two_way { [from, to] } else { upward };
        let has_room = |most| self.degrees[from].max(self.degrees[to]) + usize::from(from == to) < most;
        let is_allowed = self.list.len() < edges
            && !(loopless && from == to)
            && self.needs.greatest_degree.is_none_or(has_room);
        if is_allowed && (!simple || self.take(key[0] * self.used + key[1])) {
            self.list.push(if acyclic { upward } else { [from, to] });
            [from, to]
                .into_iter()
                .for_each(|end| self.degrees.get_mut(end).into_iter().for_each(|degree| *degree += 1));
        }
    }

    /// Whether it was free.
    fn take(&mut self, cell: usize) -> bool {
        let (word, bit) = (self.taken.entry(cell / 64).or_default(), 1 << (cell % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    }

    /// Adds whatever edges are still free.
    fn top_up(&mut self, rng: &mut Rng) {
        let (used, wanted) = (self.used, self.needs.edges);
        if let Some(most) = self.needs.greatest_degree {
            for _ in 0..20 {
                let spare = |vertex: usize| {
                    std::iter::repeat_n(vertex, most.min(wanted).saturating_sub(self.degrees[vertex]).min(4))
                };
                let mut ends: Vec<usize> = (0..used).flat_map(spare).collect();
                rng.shuffle(&mut ends);
                ends.chunks_exact(2).for_each(|pair| self.add([pair[0], pair[1]]));
                if self.list.len() == wanted {
                    break;
                }
            }
            return;
        }
        if self.needs.simple && used.saturating_mul(used) <= 8 * wanted {
            let mut free: Vec<Edge> = (0..used).flat_map(|to| (0..to).map(move |from| [from, to])).collect();
            if self.needs.two_way {
                free.extend_from_within(..);
                free[..used * (used - 1) / 2].iter_mut().for_each(|edge| edge.reverse());
            }
            rng.shuffle(&mut free);
            return free.into_iter().for_each(|edge| self.add(edge));
        }
        while self.list.len() < wanted && (used > 1 || !self.needs.loopless) {
            self.add([rng.below(used), rng.below(used)]);
        }
    }
}
