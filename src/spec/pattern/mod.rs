//! Bounded regular expressions: their tree, and a matcher that never backtracks.

mod prefix;

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Look};

use super::limits::{MAX_PATTERN_BYTES, MAX_PATTERN_DEPTH, MAX_PATTERN_MATCH};
use super::{Alphabet, Interval};

/// The steps that matching one token may take, beyond [`STEPS_PER_CHARACTER`].
const SPARE_STEPS: usize = 20_000_000;
const STEPS_PER_CHARACTER: usize = 200;

#[derive(Debug, Clone)]
pub struct Pattern {
    pub root: Piece,
    /// The least and the greatest length of a match.
    pub lengths: (usize, usize),
}

#[derive(Debug, Clone)]
pub enum Piece {
    /// One character; never a space or a control character.
    Class(Alphabet),
    Sequence(Vec<Piece>),
    Either(Vec<Piece>),
    Repeat {
        piece: Box<Piece>,
        least: usize,
        most: usize,
    },
}

/// A token can be split among the pieces in so many ways that matching was given up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TooAmbiguous;

impl Pattern {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        if text.len() > MAX_PATTERN_BYTES {
            return Err(format!("a pattern may have at most {MAX_PATTERN_BYTES} bytes"));
        }
        let mut parser = regex_syntax::ParserBuilder::new().nest_limit(MAX_PATTERN_DEPTH).build();
        let hir = parser.parse(&with_ascii_classes(text)).map_err(|error| match error {
            regex_syntax::Error::Parse(error) => error.kind().to_string(),
            _ => "flags and Unicode classes are not supported; list the characters, as in [a-zA-Z]".into(),
        })?;
        let root = Piece::from_hir(without_anchors(&hir))?;
        match root.lengths() {
            (_, 0) => Err("it matches no token".into()),
            (_, most) if most > MAX_PATTERN_MATCH => {
                Err(format!("a pattern may match at most {MAX_PATTERN_MATCH} characters; use `string`"))
            }
            lengths => Ok(Self { root, lengths }),
        }
    }

    /// Whether it matches the whole of `token`.
    pub fn matches(&self, token: &[char]) -> Result<bool, TooAmbiguous> {
        let mut matcher = Matcher { token, steps: SPARE_STEPS + STEPS_PER_CHARACTER * token.len() };
        Ok(matcher.ends(&self.root, &[0])?.last() == Some(&token.len()))
    }
}

/// Spells out `\d` and `\w`, which in a contest mean ASCII.
fn with_ascii_classes(pattern: &str) -> String {
    let mut spelled = String::new();
    let mut characters = pattern.chars();
    while let Some(character) = characters.next() {
        match (character == '\\').then(|| characters.next()).flatten() {
            Some('d') => spelled.push_str("[0-9]"),
            Some('D') => spelled.push_str("[^0-9]"),
            Some('w') => spelled.push_str("[0-9A-Za-z_]"),
            Some('W') => spelled.push_str("[^0-9A-Za-z_]"),
            Some('S') => spelled.push_str("[^ ]"),
            Some('s') => spelled.push_str("[ ]"),
            escaped => spelled.extend(std::iter::once(character).chain(escaped)),
        }
    }
    spelled
}

/// `^` and `$` around the whole add nothing, since the whole token has to match.
fn without_anchors(hir: &Hir) -> &[Hir] {
    let HirKind::Concat(parts) = hir.kind() else { return std::slice::from_ref(hir) };
    let parts = parts.strip_prefix(&[Hir::look(Look::Start)]).unwrap_or(parts);
    parts.strip_suffix(&[Hir::look(Look::End)]).unwrap_or(parts)
}

impl Piece {
    fn from_hir(sequence: &[Hir]) -> Result<Self, String> {
        let [hir] = sequence else { return Self::each_from_hir(sequence).map(Self::Sequence) };
        match hir.kind() {
            HirKind::Empty => Ok(Self::Sequence(Vec::new())),
            HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0)
                .chars()
                .map(|only| Self::class(ClassUnicode::new([ClassUnicodeRange::new(only, only)])))
                .collect::<Result<_, _>>()
                .map(Self::Sequence),
            HirKind::Class(Class::Unicode(class)) => Self::class(class.clone()),
            HirKind::Class(Class::Bytes(class)) => {
                Self::class(class.to_unicode_class().unwrap_or_else(ClassUnicode::empty))
            }
            HirKind::Look(_) => Err("anchors and look-around are not supported".into()),
            HirKind::Repetition(repetition) => {
                let most = repetition.max.ok_or("repetition must be bounded: write {1,100}, not + or *")?;
                let piece = Box::new(Self::from_hir(std::slice::from_ref(&repetition.sub))?);
                Ok(Self::Repeat { piece, least: repetition.min as usize, most: most as usize })
            }
            HirKind::Capture(group) => Self::from_hir(std::slice::from_ref(&group.sub)),
            HirKind::Concat(parts) => Self::from_hir(parts),
            HirKind::Alternation(options) => Self::each_from_hir(options).map(Self::Either),
        }
    }

    fn each_from_hir(parts: &[Hir]) -> Result<Vec<Self>, String> {
        parts.chunks(1).map(Self::from_hir).collect()
    }

    fn class(mut class: ClassUnicode) -> Result<Self, String> {
        let blanks = [('\0', ' '), ('\u{7f}', '\u{a0}'), ('\u{2000}', '\u{200b}'), ('\u{202f}', '\u{202f}')];
        let blanks = blanks.into_iter().chain([('\u{3000}', '\u{3000}'), ('\u{feff}', '\u{feff}')]);
        class.difference(&ClassUnicode::new(blanks.map(|(first, last)| ClassUnicodeRange::new(first, last))));
        if class.ranges().is_empty() {
            return Err("a pattern is one token, without spaces; write a field for each token".into());
        }
        Ok(Self::Class(Alphabet::new(class.iter().map(|range| range.start()..=range.end()))))
    }

    fn classes(&self) -> Vec<&Alphabet> {
        match self {
            Self::Class(class) => vec![class],
            Self::Sequence(pieces) | Self::Either(pieces) => pieces.iter().flat_map(Self::classes).collect(),
            Self::Repeat { piece, .. } => piece.classes(),
        }
    }

    /// From the least code of any of its classes to the greatest.
    pub fn characters(&self) -> Interval {
        self.classes().into_iter().map(Alphabet::ends).fold(Interval::EMPTY, Interval::join)
    }

    /// The least character of any of its classes whose code is at least this.
    pub fn character_from(&self, code: i128) -> Option<char> {
        self.classes().into_iter().filter_map(|class| class.at_least(code)).min()
    }

    /// The least and the greatest length of a match.
    pub fn lengths(&self) -> (usize, usize) {
        match self {
            Self::Class(_) => (1, 1),
            Self::Sequence(pieces) => pieces
                .iter()
                .map(Self::lengths)
                .fold((0, 0), |sum, next| (sum.0.saturating_add(next.0), sum.1.saturating_add(next.1))),
            Self::Either(options) => options
                .iter()
                .map(Self::lengths)
                .fold((usize::MAX, 0), |span, next| (span.0.min(next.0), span.1.max(next.1))),
            Self::Repeat { piece, least, most } => {
                let (shortest, longest) = piece.lengths();
                (shortest.saturating_mul(*least), longest.saturating_mul(*most))
            }
        }
    }
}

/// Carries all the positions that a match can have reached, in increasing order, through each piece.
struct Matcher<'a> {
    token: &'a [char],
    steps: usize,
}

impl Matcher<'_> {
    fn ends(&mut self, piece: &Piece, starts: &[usize]) -> Result<Vec<usize>, TooAmbiguous> {
        self.spend(starts.len() + 1)?;
        match piece {
            _ if starts.is_empty() => Ok(Vec::new()),
            Piece::Class(class) => self.run_ends(class, 1, 1, starts),
            Piece::Sequence(pieces) => {
                pieces.iter().try_fold(starts.to_vec(), |reached, piece| self.ends(piece, &reached))
            }
            Piece::Either(options) => {
                let mut ends = Vec::new();
                for option in options {
                    ends.extend(self.ends(option, starts)?);
                }
                ends.sort();
                ends.dedup();
                Ok(ends)
            }
            Piece::Repeat { piece, least, most } => match &**piece {
                Piece::Class(class) => self.run_ends(class, *least, *most, starts),
                piece => self.repeat_ends(piece, *least, *most, starts),
            },
        }
    }

    /// Looks at each character once, however many of the runs cover it.
    fn run_ends(
        &mut self,
        class: &Alphabet,
        least: usize,
        most: usize,
        starts: &[usize],
    ) -> Result<Vec<usize>, TooAmbiguous> {
        let mut ends: Vec<usize> = Vec::new();
        let mut run_end = 0;
        for &start in starts {
            let from = run_end.max(start);
            let limit = self.token.len().min(start + most);
            run_end = (from..limit).find(|&at| !class.contains(self.token[at])).unwrap_or(limit);
            self.spend(run_end - from)?;
            let unlisted = ends.last().map_or(0, |last| last + 1);
            ends.extend(unlisted.max(start + least)..=run_end);
        }
        Ok(ends)
    }

    fn repeat_ends(
        &mut self,
        piece: &Piece,
        least: usize,
        most: usize,
        starts: &[usize],
    ) -> Result<Vec<usize>, TooAmbiguous> {
        let mut frontier = starts.to_vec();
        // A piece that can be empty makes up the least count by itself.
        let least = if piece.lengths().0 == 0 { 0 } else { least };
        let mut reached = std::collections::BTreeSet::new();
        for done in 0..=most {
            if done >= least {
                frontier.retain(|&position| reached.insert(position));
            }
            if frontier.is_empty() || done == most {
                break;
            }
            frontier = self.ends(piece, &frontier)?;
        }
        Ok(reached.into_iter().collect())
    }

    fn spend(&mut self, steps: usize) -> Result<(), TooAmbiguous> {
        self.steps = self.steps.checked_sub(steps).ok_or(TooAmbiguous)?;
        Ok(())
    }
}
