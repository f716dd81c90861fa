//! Deletes lines, tokens and characters, lowering counts with what they count, and lowers numbers.
//!
//! With a validator every likely edit is tried. Without one, a list that has a count is never cut without it.

use std::collections::HashSet;
use std::ops::Range;
use std::rc::Rc;

use super::token_lines::{CountToken, Splice, TokenLines};
use crate::shrink::cached_oracle::{CachedOracle, Outcome};
use crate::shrink::delete_chunks::{Items, delete_chunks};
use crate::shrink::simpler_numbers::simpler_values;

/// Some values creep for ever.
const MOST_ROUNDS: usize = 20;
/// A test among several is looked for up to this many lines long.
const LONGEST_BLOCK: usize = 12;

type Pass = (&'static str, fn(&mut CachedOracle) -> Outcome);

const PASSES: [Pass; 4] = [
    ("delete lines", |oracle| delete_chunks(&mut List { oracle, line: None })),
    ("delete blocks of lines", blocks),
    ("delete tokens", pieces),
    ("lower numbers", numbers),
];

pub fn run_all(oracle: &mut CachedOracle) -> Outcome {
    for _ in 0..MOST_ROUNDS {
        let before = Rc::clone(&oracle.current);
        for (name, pass) in PASSES {
            oracle.pass = name;
            let outer = oracle.limit_to(oracle.share(2).max(100));
            let outcome = pass(oracle);
            oracle.lift_limit(outer, outcome)?;
        }
        if Rc::ptr_eq(&before, &oracle.current) {
            break;
        }
    }
    Ok(())
}

/// Takes the first edit that keeps the failure, and gives its label.
fn attempt<L: Copy>(
    oracle: &mut CachedOracle,
    tokenized: &TokenLines,
    edits: impl Iterator<Item = (L, Vec<Splice>)>,
) -> Outcome<Option<L>> {
    let mut labels = Vec::new();
    let texts = edits.map(|(label, splices)| {
        labels.push(label);
        Some(tokenized.spliced(splices))
    });
    let found = oracle.attempt(texts, |text| (!text.trim_ascii().is_empty()).then_some(()))?;
    Ok(found.map(|(nth, ())| labels[nth]))
}

/// The lines of the text, or the pieces of one line.
struct List<'i, 'a> {
    oracle: &'i mut CachedOracle<'a>,
    line: Option<usize>,
}

impl Items for List<'_, '_> {
    fn len(&mut self) -> usize {
        let tokenized = TokenLines::new(&self.oracle.current.text);
        match self.line {
            None => tokenized.lines.len(),
            Some(line) => Some(line)
                .filter(|&line| line < tokenized.lines.len())
                .map_or(0, |line| tokenized.pieces(line).len()),
        }
    }

    fn patience(&self) -> usize {
        self.oracle.share(40).max(2)
    }

    fn attempt(&mut self, chunks: &[Range<usize>]) -> Outcome<Option<usize>> {
        let (current, line) = (Rc::clone(&self.oracle.current), self.line);
        let (tokenized, has_validator) = (TokenLines::new(&current.text), self.oracle.inner.knows_validity());
        let edits = chunks.iter().enumerate().flat_map(|(nth, chunk)| {
            let Cuts { evident, blind, speculative } = match line {
                None => without_lines(&tokenized, chunk),
                Some(line) => without_pieces(&tokenized, line, chunk),
            };
            let others = if has_validator { [blind, speculative].concat() } else { blind };
            let others = others.into_iter().filter(|_| has_validator || evident.is_empty());
            [evident.clone(), others.collect()].concat().into_iter().map(move |edit| (nth, edit))
        });
        attempt(self.oracle, &tokenized, edits)
    }
}

/// The ways to remove one chunk.
#[derive(Default)]
struct Cuts {
    /// With a count that is the length of its list.
    evident: Vec<Vec<Splice>>,
    /// With no count.
    blind: Vec<Vec<Splice>>,
    /// With any other number that comes before it.
    speculative: Vec<Vec<Splice>>,
}

fn with_count(removals: &[Splice], count: &CountToken, by: usize) -> Option<Vec<Splice>> {
    Some([removals, &[count.lowered(by)?]].concat())
}

fn without_lines(tokenized: &TokenLines, chunk: &Range<usize>) -> Cuts {
    let Some(lines @ [first, ..]) = tokenized.lines.get(chunk.clone()) else { return Cuts::default() };
    let removal = [(first.bytes.start..lines[lines.len() - 1].bytes.end, Vec::new())];
    let mut cuts = Cuts::default();
    let mut is_counted = tokenized.evident_counts().any(|count| chunk.contains(&count.line));
    for count in tokenized.counts_before(chunk.start) {
        is_counted |= tokenized.counts_lines(&count, chunk.start);
        let is_evident =
            tokenized.counts_lines(&count, chunk.start) && tokenized.counts_lines(&count, chunk.end - 1);
        let edits = if is_evident { &mut cuts.evident } else { &mut cuts.speculative };
        edits.extend(with_count(&removal, &count, lines.len()));
    }
    // A line that is alone of its kind is more likely a part of the format than one of many.
    let is_list = chunk.end <= first.run.end && lines.len() < first.run.len();
    if is_list && !is_counted { &mut cuts.blind } else { &mut cuts.speculative }.push(removal.to_vec());
    cuts
}

fn without_pieces(tokenized: &TokenLines, line: usize, chunk: &Range<usize>) -> Cuts {
    let len = tokenized.pieces(line).len();
    if chunk.end > len || chunk.is_empty() || chunk.len() == len {
        return Cuts::default();
    }
    let removal = |line: usize| {
        let pieces = tokenized.pieces(line);
        (pieces.len() == len).then(|| match chunk.start {
            0 => (pieces[0].start..pieces[chunk.end].start, Vec::new()),
            start => (pieces[start - 1].end..pieces[chunk.end - 1].end, Vec::new()),
        })
    };
    // Parallel arrays, and the rows of a grid.
    let together: Vec<Splice> = (line..tokenized.lines[line].run.end).map_while(removal).collect();
    let (alone, mut cuts) = (&together[..1], Cuts::default());
    if let Some(count) = tokenized.own_count(line).filter(|_| chunk.start > 0) {
        cuts.evident.extend(with_count(alone, &count, chunk.len()));
    }
    for count in tokenized.counts_before(line).iter().filter(|count| count.fits(len)) {
        cuts.evident.extend(with_count(&together, count, chunk.len()));
        cuts.speculative.extend(with_count(alone, count, chunk.len()).filter(|_| together.len() > 1));
    }
    let is_word = tokenized.lines[line].tokens.len() == 1;
    if is_word && together.len() == 1 { &mut cuts.blind } else { &mut cuts.speculative }.push(alone.to_vec());
    cuts.speculative.extend((together.len() > 1).then_some(together));
    cuts
}

/// Deletes one test of several, whose number is the first token.
fn blocks(oracle: &mut CachedOracle) -> Outcome {
    while oracle.inner.knows_validity() {
        let current = Rc::clone(&oracle.current);
        let tokenized = TokenLines::new(&current.text);
        let tests =
            (tokenized.lines.len() > 2).then(|| tokenized.counts_before(1).into_iter().next()).flatten();
        let Some(tests) = tests.filter(|tests| (2..tokenized.lines.len()).contains(&tests.value)) else {
            break;
        };
        let (lines, last) = (&tokenized.lines, tokenized.lines.len());
        let sizes = || 1..=LONGEST_BLOCK.min(last - 2);
        let first_alone = sizes().map(|size| (1 + size..last, tests.value - 1));
        let last_alone = sizes().map(|size| (1..last - size, tests.value - 1));
        let any = (1..last).flat_map(|start| sizes().map(move |size| (start..start + size, 1)));
        let edits = first_alone.chain(last_alone).chain(any).filter_map(|(block, by)| {
            let bytes = lines[block.start].bytes.start..lines.get(block.end - 1)?.bytes.end;
            Some(((), with_count(&[(bytes, Vec::new())], &tests, by)?))
        });
        if attempt(oracle, &tokenized, edits)?.is_none() {
            break;
        }
    }
    Ok(())
}

/// The longest lines first. Without a validator, only the first of parallel lines is cut, and the rest with it.
fn pieces(oracle: &mut CachedOracle) -> Outcome {
    let (current, has_validator) = (Rc::clone(&oracle.current), oracle.inner.knows_validity());
    let tokenized = TokenLines::new(&current.text);
    let len = |line| tokenized.pieces(line).len();
    let leads = |line| line == 0 || len(line - 1) != len(line) || tokenized.own_count(line).is_some();
    let mut lines: Vec<usize> =
        (0..tokenized.lines.len()).filter(|&line| len(line) > 1 && (has_validator || leads(line))).collect();
    lines.sort_by_cached_key(|&line| (!leads(line), std::cmp::Reverse(len(line))));
    lines.into_iter().try_for_each(|line| delete_chunks(&mut List { oracle, line: Some(line) }))
}

/// Equal numbers together, and then each by itself.
fn numbers(oracle: &mut CachedOracle) -> Outcome {
    let current = Rc::clone(&oracle.current);
    let tokenized = TokenLines::new(&current.text);
    let counts: HashSet<Range<usize>> = tokenized.evident_counts().map(|count| count.token).collect();
    let has_validator = oracle.inner.knows_validity();
    let tokens = tokenized.tokens().enumerate().filter(|(_, token)| has_validator || !counts.contains(token));
    let mut numbers: Vec<(i128, usize)> =
        tokens.filter_map(|(nth, token)| Some((tokenized.number(token)?, nth))).collect();
    numbers.sort_unstable();
    let groups = numbers.chunk_by(|one, other| one.0 == other.0).rev().filter(|group| group.len() > 1);
    groups.chain(numbers.chunks(1).rev()).try_for_each(|group| {
        let places: Vec<usize> = group.iter().map(|&(_, nth)| nth).collect();
        lower(oracle, &places)
    })
}

/// Gives the tokens at these places one value, as near to zero as it can find.
fn lower(oracle: &mut CachedOracle, places: &[usize]) -> Outcome {
    let current = Rc::clone(&oracle.current);
    let tokenized = TokenLines::new(&current.text);
    let tokens: Vec<&Range<usize>> = tokenized.tokens().collect();
    let Some(value) = tokenized.number(tokens[places[0]]) else { return Ok(()) };
    let edit = |value: i128| {
        let splice = |&nth: &usize| (tokens[nth].clone(), value.to_string().into_bytes());
        (value, places.iter().map(splice).collect())
    };
    // Zero is outside most limits that positive numbers have.
    let floor = if oracle.inner.knows_validity() { 0 } else { value.signum() };
    let simpler = simpler_values(value, floor.min(value)..=floor.max(value));
    let (mut good, mut bad) =
        (attempt(oracle, &tokenized, simpler.into_iter().map(edit))?.unwrap_or(value), floor);
    while good.abs_diff(bad) > 1 {
        let middle = bad + (good - bad) / 2;
        if attempt(oracle, &tokenized, [edit(middle)].into_iter())?.is_some() {
            good = middle
        } else {
            bad = middle
        }
    }
    Ok(())
}
