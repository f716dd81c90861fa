//! Tokens that a regular expression matches.

use super::sequence::Sampler;
use crate::spec::Interval;
use crate::spec::Piece;

/// Appends a match of about `length` characters, whose letters come from the source's distribution.
pub fn spell(piece: &Piece, length: usize, source: &mut Sampler, word: &mut Vec<char>) {
    let end = word.len() + length;
    match piece {
        Piece::Class(class) => {
            source.range = Interval::new(0, class.len() as i128 - 1);
            word.push(class.nth(source.one() as usize));
        }
        Piece::Sequence(pieces) => {
            let lengths: Vec<(usize, usize)> = pieces.iter().map(Piece::lengths).collect();
            let mut later = lengths.iter().fold((0, 0), |sum, own| (sum.0 + own.0, sum.1 + own.1));
            for (piece, own) in pieces.iter().zip(lengths) {
                later = (later.0 - own.0, later.1 - own.1);
                let share = share(end.saturating_sub(word.len()), own, later, source);
                spell(piece, share, source, word);
            }
        }
        Piece::Either(options) => {
            let fits = |option: &&Piece| (option.lengths().0..=option.lengths().1).contains(&length);
            let fitting: Vec<&Piece> = options.iter().filter(fits).collect();
            let any = &options[source.rng.below(options.len())];
            spell(if fitting.is_empty() { any } else { source.rng.pick(&fitting) }, length, source, word);
        }
        Piece::Repeat { piece, least, most } => {
            let own = piece.lengths();
            let fewest = length.div_ceil(own.1.max(1)).clamp(*least, *most);
            let times = fewest + source.rng.below((length / own.0.max(1)).clamp(fewest, *most) - fewest + 1);
            for left in (0..times.min(if own.0 == 0 { length } else { times })).rev() {
                let share = share(end.saturating_sub(word.len()), own, (own.0 * left, own.1 * left), source);
                spell(piece, share, source, word);
            }
        }
    }
}

/// How much of `length` one piece takes, so that the later ones can make up the rest.
fn share(length: usize, own: (usize, usize), later: (usize, usize), source: &mut Sampler) -> usize {
    let least = length.saturating_sub(later.1).clamp(own.0, own.1);
    least + source.rng.below(length.saturating_sub(later.0).clamp(least, own.1) - least + 1)
}
