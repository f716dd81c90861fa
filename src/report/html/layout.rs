//! Where the vertices of a small graph go, in units of one edge's length.

use std::collections::VecDeque;
use std::f64::consts::TAU;

use crate::input::FigureEdge;

const ROUNDS: usize = 150;
const SIBLING_DISTANCE: f64 = 0.7;

pub type Point = (f64, f64);

/// Roots on top, leaves side by side, and each parent above the middle of its children.
pub fn tree(count: usize, edges: &[&FigureEdge], directed: bool) -> Vec<Point> {
    let sole = |end: fn(&FigureEdge) -> usize| {
        let mut free = (0..count).filter(|&vertex| edges.iter().all(|edge| end(edge) != vertex));
        free.next().filter(|_| directed && free.next().is_none())
    };
    let root = sole(|edge| edge.to).or_else(|| sole(|edge| edge.from));
    let (neighbours, mut places, mut next_leaf) = (neighbours(count, edges), vec![None; count], 0.0);
    for vertex in root.into_iter().chain(0..count) {
        hang(vertex, 0.0, &neighbours, &mut places, &mut next_leaf);
    }
    places.into_iter().flatten().collect()
}

/// Places a subtree, and gives where its top is across. `None` if it has a place already.
fn hang(
    vertex: usize,
    depth: f64,
    neighbours: &[Vec<usize>],
    places: &mut [Option<Point>],
    next_leaf: &mut f64,
) -> Option<f64> {
    if places[vertex].is_some() {
        return None;
    }
    places[vertex] = Some((0.0, depth));
    let below = |&child: &usize| hang(child, depth + 0.9, neighbours, places, next_leaf);
    let children: Vec<f64> = neighbours[vertex].iter().filter_map(below).collect();
    let across = children.first().zip(children.last()).map_or_else(
        || {
            *next_leaf += SIBLING_DISTANCE;
            *next_leaf
        },
        |(first, last)| (first + last) / 2.0,
    );
    places[vertex] = Some((across, depth));
    Some(across)
}

/// By stress majorisation: from a circle, distances on the page are drawn towards distances in the graph.
pub fn graph(count: usize, edges: &[&FigureEdge]) -> Vec<Point> {
    let neighbours = neighbours(count, edges);
    let hops: Vec<Vec<Option<f64>>> = (0..count).map(|start| hops_from(start, &neighbours)).collect();
    let apart = (count as f64).sqrt().max(1.2);
    // Vertices with the same neighbours would otherwise come to lie on each other.
    let crowding = (edges.len() as f64 / count as f64).max(count as f64 / 12.0).sqrt().clamp(1.15, 2.5);
    let on_circle = |vertex| (TAU * (vertex as f64 / count as f64 + 0.5)).sin_cos();
    let mut places: Vec<Point> =
        (0..count).map(on_circle).map(|(sin, cos)| (apart * cos, apart * sin)).collect();
    for vertex in (0..count).cycle().take(if count > 1 { ROUNDS * count } else { 0 }) {
        let (mut sum, mut weights) = ((0.0, 0.0), 0.0);
        for other in (0..count).filter(|&other| other != vertex) {
            let wanted = hops[vertex][other].map_or(apart, |hops| hops * crowding);
            let (across, down) = (places[vertex].0 - places[other].0, places[vertex].1 - places[other].1);
            let (stretch, weight) = (wanted / across.hypot(down).max(1e-6), wanted.powi(-2));
            sum.0 += weight * (places[other].0 + across * stretch);
            sum.1 += weight * (places[other].1 + down * stretch);
            weights += weight;
        }
        places[vertex] = (sum.0 / weights, sum.1 / weights);
    }
    lying_flat(places)
}

/// Turned so that its longest way runs across the page.
fn lying_flat(places: Vec<Point>) -> Vec<Point> {
    let mean = |of: &dyn Fn(&Point) -> f64| places.iter().map(of).sum::<f64>() / places.len() as f64;
    let (x, y) = (mean(&|it| it.0), mean(&|it| it.1));
    let skew = 2.0 * mean(&|it| (it.0 - x) * (it.1 - y));
    let (sin, cos) = (skew.atan2(mean(&|it| (it.0 - x).powi(2) - (it.1 - y).powi(2))) / 2.0).sin_cos();
    places.iter().map(|(x, y)| (x * cos + y * sin, y * cos - x * sin)).collect()
}

fn neighbours(count: usize, edges: &[&FigureEdge]) -> Vec<Vec<usize>> {
    let mut neighbours = vec![Vec::new(); count];
    for edge in edges {
        neighbours[edge.from].push(edge.to);
        neighbours[edge.to].push(edge.from);
    }
    neighbours.iter_mut().for_each(|list| list.sort_unstable());
    neighbours
}

fn hops_from(start: usize, neighbours: &[Vec<usize>]) -> Vec<Option<f64>> {
    let (mut hops, mut queue) = (vec![None; neighbours.len()], VecDeque::from([(start, 0.0)]));
    while let Some((vertex, distance)) = queue.pop_front() {
        if hops[vertex].is_none() {
            hops[vertex] = Some(distance);
            queue.extend(neighbours[vertex].iter().map(|&next| (next, distance + 1.0)));
        }
    }
    hops
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_vertices_are_drawn_on_each_other() {
        let star = (1..12).map(|leaf| (0, leaf)).collect();
        let complete = (0..7).flat_map(|from| (0..from).map(move |to| (from, to))).collect();
        for (count, pairs) in
            [(1, vec![(0, 0)]), (6, vec![]), (5, vec![(0, 1), (0, 1), (2, 3)]), (12, star), (7, complete)]
        {
            let edges: Vec<_> =
                pairs.into_iter().map(|(from, to)| FigureEdge { from, to, label: String::new() }).collect();
            let edges = Vec::from_iter(&edges);
            for places in [graph(count, &edges), tree(count, &edges, false)] {
                assert_eq!(places.len(), count);
                for (index, (x, y)) in places.iter().enumerate() {
                    assert!(
                        places[..index].iter().all(|other| (x - other.0).hypot(y - other.1) > 0.5),
                        "{places:?}"
                    );
                }
            }
        }
    }
}
