//! Which beginnings of a token can still match a pattern.

use crate::spec::Piece;

/// A token of `length` characters, of which those after `start` may be anything.
pub struct Prefix<'a> {
    pub start: &'a [char],
    pub length: usize,
    pub work: u64,
}

impl Prefix<'_> {
    pub fn can_match(&mut self, piece: &Piece) -> bool {
        self.ends(piece, vec![0]).contains(&self.length)
    }

    /// Where a match of `piece` can end, in increasing order, if it begins at one of `starts`.
    fn ends(&mut self, piece: &Piece, mut starts: Vec<usize>) -> Vec<usize> {
        self.work += 1 + starts.len() as u64;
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

/// The least character from `first` on that any class of the pattern has.
pub fn next_character(piece: &Piece, first: i128) -> Option<char> {
    match piece {
        Piece::Class(class) => {
            let (mut low, mut high) = (0, class.len());
            while low < high {
                let middle = low.midpoint(high);
                if (class.nth(middle) as i128) < first { low = middle + 1 } else { high = middle }
            }
            (low < class.len()).then(|| class.nth(low))
        }
        Piece::Sequence(pieces) | Piece::Either(pieces) => {
            pieces.iter().filter_map(|piece| next_character(piece, first)).min()
        }
        Piece::Repeat { piece, .. } => next_character(piece, first),
    }
}
