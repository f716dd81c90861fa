//! Checks that the rounds of a `repeat` are the edges of the graph that it asks for.

use super::order::{Clash, first_clash};
use super::{Flaw, Pair};
use crate::spec::{Graph, GraphKind, Order};

pub fn first_flaw(graph: &Graph, (low, high): (i128, i128), edges: &[Pair]) -> Option<Flaw> {
    for (edge, ends) in edges.iter().enumerate() {
        if let Some(&end) = ends.iter().find(|end| !(low..=high).contains(end)) {
            return Some(Flaw::NotAVertex { edge, end, vertices: (low, high) });
        }
        if ends[0] == ends[1] && (graph.simple || graph.kind == GraphKind::Dag) {
            return Some(Flaw::Loop(edge));
        }
    }
    if low > high || (graph.kind != GraphKind::Dag && !graph.simple && !graph.connected) {
        return None;
    }
    let dense = Dense::new(low, high, edges);
    let repeated = || dense.first_repeat(graph.kind).map(Flaw::RepeatedEdge);
    let flaw = match graph.kind {
        GraphKind::Tree => None,
        GraphKind::Dag => graph.simple.then(repeated).flatten().or_else(|| dense.directed_cycle()),
        GraphKind::Graph | GraphKind::Digraph => graph.simple.then(repeated).flatten(),
    };
    flaw.or_else(|| graph.connected.then(|| dense.disconnection(graph.kind)).flatten())
}

/// A graph on vertices numbered from 0, in memory proportional to its edges however wide its range is.
struct Dense {
    labels: Vec<i128>,
    edges: Vec<[usize; 2]>,
}

impl Dense {
    fn new(low: i128, high: i128, edges: &[Pair]) -> Self {
        // Among this many vertices one has no edge, which is all that connectedness needs to see.
        let enough = low.saturating_add(2 * edges.len() as i128 + 1);
        let mut labels: Vec<i128> = (low..=high.min(enough)).collect();
        if high <= enough {
            return Self {
                labels,
                edges: edges.iter().map(|ends| ends.map(|end| (end - low) as usize)).collect(),
            };
        }
        labels.extend(edges.iter().flatten().filter(|&&end| end > enough));
        labels.sort_unstable();
        labels.dedup();
        let edges =
            edges.iter().map(|ends| ends.map(|end| labels.partition_point(|&label| label < end))).collect();
        Self { labels, edges }
    }

    fn first_repeat(&self, kind: GraphKind) -> Option<Clash> {
        let key = |&[from, to]: &[usize; 2]| {
            let (from, to) = if kind.is_directed() { (from, to) } else { (from.min(to), from.max(to)) };
            (from as u64) << 32 | to as u64
        };
        first_clash(Order::Distinct, &self.edges.iter().map(key).collect::<Vec<_>>())
    }

    fn disconnection(&self, kind: GraphKind) -> Option<Flaw> {
        let mut components = Components::new(self.labels.len());
        for (edge, &[from, to]) in self.edges.iter().enumerate() {
            if !components.join(from, to) && kind == GraphKind::Tree {
                return Some(Flaw::Cycle(edge));
            }
        }
        let first = components.root(0);
        let apart = (0..self.labels.len()).find(|&vertex| components.root(vertex) != first)?;
        Some(Flaw::Unreached([self.labels[0], self.labels[apart]]))
    }

    /// Depth-first search, on a stack of its own, for an edge back to a vertex that is still open.
    fn directed_cycle(&self) -> Option<Flaw> {
        #[derive(Clone, Copy, PartialEq)]
        enum Visit {
            New,
            Open,
            Done,
        }
        let mut unexplored = vec![None; self.labels.len()];
        let links = self.edges.iter().enumerate().map(|(edge, ends)| unexplored[ends[0]].replace(edge));
        let next_from_same: Vec<Option<usize>> = links.collect();
        let mut visits = vec![Visit::New; self.labels.len()];
        let mut stack: Vec<usize> = (0..self.labels.len()).collect();
        while let Some(&vertex) = stack.last() {
            let Some(edge) = unexplored[vertex] else {
                visits[vertex] = Visit::Done;
                stack.pop();
                continue;
            };
            (visits[vertex], unexplored[vertex]) = (Visit::Open, next_from_same[edge]);
            match visits[self.edges[edge][1]] {
                Visit::New => stack.push(self.edges[edge][1]),
                Visit::Open => return Some(Flaw::Cycle(edge)),
                Visit::Done => {}
            }
        }
        None
    }
}

/// Disjoint sets of the numbers from 0.
pub struct Components {
    parents: Vec<usize>,
}

impl Components {
    pub fn new(len: usize) -> Self {
        Self { parents: (0..len).collect() }
    }

    /// The least member of the set.
    pub fn root(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    /// Whether they were apart.
    pub fn join(&mut self, first: usize, second: usize) -> bool {
        let (first, second) = (self.root(first), self.root(second));
        self.parents[first.max(second)] = first.min(second);
        first != second
    }
}
