//! Checks that the rounds of a `repeat` have the shape that its `as` asks for.

mod graph;
mod order;
mod polygon;

pub use graph::Components;
pub use order::{Clash, RoundKeys, first_clash};
pub use polygon::{WIDEST_COORDINATE, turn};

use super::{End, Env, EvalError, Order, Repeat, Shape};

/// An edge, a point or an interval.
pub type Pair = [i128; 2];

/// Rounds are numbered from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    Order(Order, Clash),
    NotAVertex {
        edge: usize,
        end: i128,
        vertices: (i128, i128),
    },
    Loop(usize),
    RepeatedEdge(Clash),
    Cycle(usize),
    /// No path joins these vertices.
    Unreached([i128; 2]),
    BackwardInterval(usize),
    Overlap(Clash),
    TooFewCorners,
    FarCorner(usize),
    StraightCorner(usize),
    ReflexCorner(usize),
    Clockwise,
    /// The sides that start at these corners meet.
    Crossing(Clash),
}

impl Flaw {
    /// The round at which it shows, if there is one, and an earlier round that has a part in it.
    pub fn rounds(self) -> (Option<usize>, Option<usize>) {
        match self {
            Self::Order(_, clash)
            | Self::RepeatedEdge(clash)
            | Self::Overlap(clash)
            | Self::Crossing(clash) => (Some(clash.later), Some(clash.earlier)),
            Self::NotAVertex { edge: round, .. }
            | Self::Loop(round)
            | Self::Cycle(round)
            | Self::BackwardInterval(round)
            | Self::FarCorner(round)
            | Self::StraightCorner(round)
            | Self::ReflexCorner(round) => (Some(round), None),
            Self::Unreached(_) | Self::TooFewCorners | Self::Clockwise => (None, None),
        }
    }
}

/// Follows the rounds of one `repeat`.
pub struct ShapeCheck<'s> {
    repeat: &'s Repeat,
    /// Where the two values of the first round will be in their columns.
    starts: [usize; 2],
    /// Only for an order.
    pub keys: Option<RoundKeys>,
}

impl<'s> ShapeCheck<'s> {
    /// Before the first round.
    pub fn new(env: &Env, repeat: &'s Repeat) -> Self {
        let ends = repeat.shape.as_ref().and_then(Shape::pair);
        let starts = ends.map_or([0; 2], |ends| ends.map(|end| env.column(end.slot).len()));
        let keys = matches!(repeat.shape, Some(Shape::Order { .. })).then(|| RoundKeys::new(env));
        Self { repeat, starts, keys }
    }

    /// After each round.
    #[inline]
    pub fn add_round(&mut self, env: &Env) {
        if let (Some(keys), Some(Shape::Order { chosen, .. })) = (&mut self.keys, &self.repeat.shape) {
            keys.push(env, self.repeat, chosen.as_deref());
        }
    }

    /// The edges, points or intervals so far.
    pub fn pairs(&self, env: &Env) -> Vec<Pair> {
        let Some(ends) = self.repeat.shape.as_ref().and_then(Shape::pair) else { return Vec::new() };
        let [first, second] = [0, 1].map(|side| {
            let End { slot, nth, per_round } = ends[side];
            env.column(slot).numbers()[self.starts[side]..].iter().skip(nth).step_by(per_round)
        });
        first.zip(second).map(|(&first, &second)| [first, second]).collect()
    }

    /// What is wrong, if the rounds so far are all that there are.
    pub fn flaw(&self, env: &Env) -> Result<Option<Flaw>, EvalError> {
        Ok(match (&self.repeat.shape, &self.keys) {
            (Some(Shape::Order { order, .. }), Some(keys)) => {
                first_clash(*order, &keys.keys()).map(|clash| Flaw::Order(*order, clash))
            }
            (Some(Shape::Graph(graph)), _) => {
                graph::first_flaw(graph, env.bounds(&graph.vertices)?, &self.pairs(env))
            }
            (Some(Shape::Polygon { is_convex: true, .. }), _) => polygon::convex_flaw(&self.pairs(env)),
            (Some(Shape::Polygon { .. }), _) => polygon::simple_flaw(&self.pairs(env)),
            (Some(Shape::Disjoint(_)), _) => overlap(&self.pairs(env)),
            _ => None,
        })
    }
}

fn overlap(intervals: &[Pair]) -> Option<Flaw> {
    if let Some(round) = intervals.iter().position(|[low, high]| low > high) {
        return Some(Flaw::BackwardInterval(round));
    }
    let mut rounds: Vec<usize> = (0..intervals.len()).collect();
    rounds.sort_unstable_by_key(|&round| (intervals[round][0], round));
    let pair = rounds.windows(2).find(|pair| intervals[pair[0]][1] >= intervals[pair[1]][0])?;
    Some(Flaw::Overlap(Clash::between(pair[0], pair[1])))
}
