//! Which beginnings of a token can still match a pattern.

use super::{Pattern, Piece};

impl Pattern {
    /// Whether it matches some token of this length that starts so. The work is added to `steps`.
    pub fn can_start(&self, start: &[char], length: usize, steps: &mut u64) -> bool {
        Prefix { start, length, work: steps }.ends(&self.root, vec![0]).contains(&length)
    }
}

/// A token of `length` characters, of which those after `start` may be anything.
struct Prefix<'a> {
    start: &'a [char],
    length: usize,
    work: &'a mut u64,
}

impl Prefix<'_> {
    /// Where a match of `piece` can end, in increasing order, if it begins at one of `starts`.
    fn ends(&mut self, piece: &Piece, mut starts: Vec<usize>) -> Vec<usize> {
        *self.work += 1 + starts.len() as u64;
        match piece {
            Piece::Class(class) => {
                starts
                    .retain(|&at| at < self.length && self.start.get(at).is_none_or(|&c| class.contains(c)));
                starts.iter().map(|at| at + 1).collect()
            }
            Piece::Sequence(pieces) => pieces.iter().fold(starts, |starts, piece| self.ends(piece, starts)),
            Piece::Either(options) => {
                in_order(options.iter().flat_map(|option| self.ends(option, starts.clone())).collect())
            }
            Piece::Repeat { piece, least, most } => {
                let mut ends = if *least == 0 { starts.clone() } else { Vec::new() };
                for round in 1..=*most {
                    let next = self.ends(piece, starts.clone());
                    let is_settled = next == starts;
                    if round >= *least || is_settled {
                        ends.extend(&next);
                    }
                    if is_settled {
                        break;
                    }
                    starts = next;
                }
                in_order(ends)
            }
        }
    }
}

fn in_order(mut positions: Vec<usize>) -> Vec<usize> {
    positions.sort_unstable();
    positions.dedup();
    positions
}
