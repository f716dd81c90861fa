//! Puts candidates to the oracle, never twice, and keeps the count of work that stands in for a clock.

use std::collections::HashMap;
use std::rc::Rc;

use xxhash_rust::xxh3::xxh3_64;

use super::size::SizedText;
use super::{Oracle, Stop};

/// Work is counted in candidates built. Asking about a small one costs this many.
const QUESTION: u64 = 8;
/// A candidate counts as one more for each so many bytes.
const BYTES_PER_WEIGHT: usize = 4096;
/// Candidates are put in growing batches, which the oracle may share among its workers.
const LARGEST_BATCH: usize = 32;

pub enum Halt {
    /// By the oracle.
    Stopped,
    /// The work allowed for the current pass is done.
    Spent,
}

pub type Outcome<T = ()> = Result<T, Halt>;

/// Which failing candidates take the place of the current input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Accept {
    Smaller,
    /// For a trial edit: the best so far is kept aside.
    Any,
}

pub struct CachedOracle<'a> {
    pub inner: &'a mut dyn Oracle,
    pub current: Rc<SizedText>,
    pub best: Rc<SizedText>,
    pub accept: Accept,
    /// The name under which improvements are reported.
    pub pass: &'static str,
    /// Whether each text fails, by its hash. An invalid one does not.
    known: HashMap<u64, bool>,
    effort: u64,
    spent: u64,
    limit: u64,
}

struct Candidate<T> {
    nth: usize,
    hash: u64,
    measured: SizedText,
    meaning: T,
}

impl<'a> CachedOracle<'a> {
    pub fn new(text: Vec<u8>, oracle: &'a mut dyn Oracle) -> Self {
        let known = HashMap::from([(xxh3_64(&text), true)]);
        let (current, effort) = (Rc::new(SizedText::new(text)), oracle.effort().into());
        let (best, accept) = (Rc::clone(&current), Accept::Smaller);
        Self { inner: oracle, current, best, accept, pass: "", known, effort, spent: 0, limit: u64::MAX }
    }

    pub fn effort(&self) -> usize {
        self.effort as usize
    }

    /// How many questions about inputs like the current one make up this part of the effort.
    pub fn share(&self, parts: u64) -> usize {
        (self.effort / parts / weight(&self.current.text)) as usize
    }

    /// Whether a pass can afford only a few questions about inputs like the current one.
    pub fn is_large(&self) -> bool {
        self.share(100) < 2
    }

    /// Allows so many more questions, unless fewer are left. Give the result to [`Self::lift_limit`].
    pub fn limit_to(&mut self, questions: usize) -> u64 {
        let limit = self.spent + questions as u64 * QUESTION * weight(&self.current.text);
        let outer = self.limit;
        self.limit = limit.min(outer);
        outer
    }

    pub fn lift_limit(&mut self, outer: u64, outcome: Outcome) -> Outcome {
        self.limit = outer;
        match outcome {
            Err(Halt::Spent) if self.spent < outer => Ok(()),
            outcome => outcome,
        }
    }

    /// Moves to the first text that is acceptable, has a meaning and fails; gives its number and meaning.
    pub fn attempt<T>(
        &mut self,
        texts: impl Iterator<Item = Option<Vec<u8>>>,
        meaning: impl Fn(&[u8]) -> Option<T>,
    ) -> Outcome<Option<(usize, T)>> {
        let (mut texts, mut asked) = (texts.enumerate(), 0);
        let largest_batch = (LARGEST_BATCH / weight(&self.current.text) as usize).max(2);
        loop {
            let mut batch: Vec<Candidate<T>> = Vec::new();
            let (mut certain, mut has_ended) = (None, false);
            while batch.len() < (asked / 2).clamp(1, largest_batch)
                && certain.is_none()
                && self.spent < self.limit
            {
                let Some((nth, text)) = texts.next() else {
                    has_ended = true;
                    break;
                };
                match self.screen(nth, text, &meaning) {
                    Some(candidate) if self.known.contains_key(&candidate.hash) => certain = Some(candidate),
                    Some(candidate) if batch.iter().all(|other| other.hash != candidate.hash) => {
                        batch.push(candidate)
                    }
                    _ => {}
                }
            }
            asked += batch.len();
            match self.ask(batch)?.or(certain) {
                Some(found) => {
                    self.adopt(found.measured);
                    return Ok(Some((found.nth, found.meaning)));
                }
                None if has_ended => return Ok(None),
                None if self.spent >= self.limit => return Err(Halt::Spent),
                None => {}
            }
        }
    }

    fn screen<T>(
        &mut self,
        nth: usize,
        text: Option<Vec<u8>>,
        meaning: &impl Fn(&[u8]) -> Option<T>,
    ) -> Option<Candidate<T>> {
        self.spent += weight(text.as_deref().unwrap_or(&self.current.text));
        let (hash, measured) = text.map(|text| (xxh3_64(&text), SizedText::new(text)))?;
        let is_acceptable = match self.accept {
            Accept::Smaller => measured.is_smaller_than(&self.current),
            Accept::Any => measured.text != self.current.text,
        };
        if !is_acceptable || self.known.get(&hash) == Some(&false) {
            return None;
        }
        let Some(meaning) = meaning(&measured.text) else {
            self.known.insert(hash, false);
            return None;
        };
        Some(Candidate { nth, hash, measured, meaning })
    }

    /// Only the answers up to the first failure are used, so it is no matter how many more were run.
    fn ask<T>(&mut self, batch: Vec<Candidate<T>>) -> Outcome<Option<Candidate<T>>> {
        let texts: Vec<&[u8]> = batch.iter().map(|candidate| &candidate.measured.text[..]).collect();
        let failing = self.inner.first_failing(&texts).map_err(|Stop| Halt::Stopped)?;
        for (nth, candidate) in batch.into_iter().enumerate() {
            self.spent += (QUESTION - 1) * weight(&candidate.measured.text);
            self.known.insert(candidate.hash, failing == Some(nth));
            if failing == Some(nth) {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }

    fn adopt(&mut self, measured: SizedText) {
        self.current = Rc::new(measured);
        if self.current.is_smaller_than(&self.best) {
            self.best = Rc::clone(&self.current);
            self.inner.improved(self.pass, &self.best.text);
        }
    }
}

fn weight(text: &[u8]) -> u64 {
    1 + (text.len() / BYTES_PER_WEIGHT) as u64
}
