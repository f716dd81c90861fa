//! Gets rid of as many items as possible, in chunks from halves down to single ones.

use std::ops::Range;

use super::cached_oracle::Outcome;

/// A chunk that is less than one of this many parts of a list is a small gain.
const CREEP: usize = 500;

/// Items that leave the list when an attempt on them succeeds.
pub trait Items {
    fn len(&mut self) -> usize;

    /// How many chunks of one size are worth trying in vain.
    fn patience(&self) -> usize;

    /// Takes the first of the chunks that it can, and says which.
    fn attempt(&mut self, chunks: &[Range<usize>]) -> Outcome<Option<usize>>;
}

pub fn delete_chunks(items: &mut impl Items) -> Outcome {
    delete_chunks_down_to(items, usize::MAX)
}

/// Stops before chunks of less than one of so many `parts` of the list.
pub fn delete_chunks_down_to(items: &mut impl Items, parts: usize) -> Outcome {
    let mut places = SamplePoints(0);
    let len = items.len();
    let whole = 0..len;
    if len == 0 || items.attempt(&[whole])?.is_some() {
        return Ok(());
    }
    let mut size = len.next_power_of_two() / 2;
    let mut may_be_tight = true;
    while size > 0 && size >= items.len() / parts {
        let has_progressed = delete_chunks_of(items, size, &mut places)?;
        let len = items.len();
        // A long list that needs all its items would otherwise be tried in vain at every size.
        if !has_progressed && may_be_tight && len > 4 * items.patience() {
            let small = [2, 1, 4, 1].map(|size| places.chunk(len, size));
            let ends = [len - 1..len, 0..1];
            let probes: Vec<_> = ends.into_iter().chain(small).take(items.patience() + 2).collect();
            if items.attempt(&probes)?.is_none() {
                break;
            }
            may_be_tight = false;
        }
        size = (size / 2).min(items.len().next_power_of_two() / 2);
    }
    Ok(())
}

/// Goes from the end to the start where it can afford to, and otherwise by samples.
fn delete_chunks_of(items: &mut impl Items, size: usize, places: &mut SamplePoints) -> Outcome<bool> {
    let (mut end, mut successes) = (items.len(), 0);
    let start = end;
    loop {
        let (len, patience) = (items.len(), items.patience());
        // Small gains that are scattered all over a long list are left to the passes that see its structure.
        if successes > patience && start.saturating_sub(len) < successes * len / CREEP {
            return Ok(true);
        }
        end = end.min(len);
        let is_complete = end.div_ceil(size) <= patience;
        let chunks: Vec<_> = if is_complete {
            (1..=end).rev().step_by(size).map(|end| end.saturating_sub(size)..end).collect()
        } else {
            let samples = std::iter::repeat_with(|| places.chunk(len, size));
            std::iter::once(len - size..len).chain(samples).take(patience).collect()
        };
        let Some(taken) = items.attempt(&chunks)? else { return Ok(successes > 0) };
        successes += 1;
        let reached = gallop(items, chunks[taken].start, size)?;
        end = if is_complete { reached } else { items.len() };
    }
}

/// Goes on leftwards from a success in doubling chunks, and gives the place where that ends.
fn gallop(items: &mut impl Items, mut end: usize, mut size: usize) -> Outcome<usize> {
    while end > 0 && end <= items.len() {
        let chunk = end.saturating_sub(size)..end;
        if items.attempt(std::slice::from_ref(&chunk))?.is_none() {
            break;
        }
        (end, size) = (chunk.start, size * 2);
    }
    Ok(end)
}

/// Steps by the golden ratio, which spreads any number of samples evenly.
struct SamplePoints(u64);

impl SamplePoints {
    fn chunk(&mut self, len: usize, size: usize) -> Range<usize> {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let size = size.min(len);
        let start = ((u128::from(self.0) * (len - size + 1) as u128) >> 64) as usize;
        start..start + size
    }
}
