//! Lays an outline, which may be unfinished, over the samples.

use std::collections::HashMap;

use super::outline::{DraftCount, Step, Var, close_of};
use super::sample::{Line, Samples, Token};

const MAX_KINDS: usize = 12;

/// A place in a sample, and what has been read before it.
#[derive(Clone)]
pub struct Position {
    pub line: usize,
    /// Where its sample ends.
    pub end: usize,
    /// Of the innermost `repeat`, from 1.
    pub round: usize,
    /// By step, the line that it last took.
    taken: Vec<usize>,
}

/// How far an outline got.
#[derive(Default)]
pub struct Progress {
    /// Where a sample needs another step.
    pub waiting: Vec<Position>,
    /// Lines that were taken without knowing their length.
    pub loose_lines: usize,
    pub work: usize,
}

/// A finished outline, and each place where each of its steps was taken.
pub struct Fit<'s> {
    pub samples: &'s Samples<'s>,
    pub steps: &'s [Step],
    pub places: Vec<Vec<Position>>,
}

impl Position {
    pub fn value(&self, samples: &Samples, var: Var) -> Option<i128> {
        samples.lines[self.taken[var.step]].tokens.get(var.nth)?.integer()
    }

    pub fn count(&self, samples: &Samples, count: DraftCount) -> Option<usize> {
        let value = match count {
            DraftCount::Stated { var, times, plus } => self.value(samples, var)? * times + plus,
            DraftCount::Product(first, second) => {
                self.value(samples, first)?.checked_mul(self.value(samples, second)?)?
            }
            DraftCount::Round => return Some(self.round),
            DraftCount::Constant(count) => return Some(count),
            DraftCount::Unstated | DraftCount::Terminated => return None,
        };
        value.try_into().ok()
    }

    pub fn line<'s>(&self, samples: &'s Samples) -> Option<&'s Line<'s>> {
        samples.lines[..self.end].get(self.line)
    }
}

impl<'s> Fit<'s> {
    /// Each line that a step took. An array of no values takes none.
    pub fn lines(&self, step: usize) -> impl Iterator<Item = (&'s [Token<'s>], &Position)> {
        let is_skipped = move |place: &Position| match self.steps[step] {
            Step::Line { singles: 0, array: Some(count) } => place.count(self.samples, count) == Some(0),
            _ => false,
        };
        let taken = self.places[step].iter().filter(move |place| !is_skipped(place));
        taken.map(|place| (&self.samples.lines[place.line].tokens[..], place))
    }
}

/// `None` if a sample contradicts the steps so far.
pub fn advance(samples: &Samples, steps: &[Step], work: &mut usize) -> Option<Progress> {
    let mut run = Run { samples, steps, progress: Progress::default(), kinds: HashMap::new(), places: None };
    let fits = run.all_samples();
    *work += run.progress.work;
    fits.map(|()| run.progress)
}

pub fn observe<'s>(samples: &'s Samples, steps: &'s [Step]) -> Option<Fit<'s>> {
    let places = Some(vec![Vec::new(); steps.len()]);
    let mut run = Run { samples, steps, progress: Progress::default(), kinds: HashMap::new(), places };
    run.all_samples()?;
    Some(Fit { samples, steps, places: run.places? })
}

struct Run<'s> {
    samples: &'s Samples<'s>,
    steps: &'s [Step],
    progress: Progress,
    /// How many tokens the lines of each kind have.
    kinds: HashMap<(usize, &'s str), usize>,
    places: Option<Vec<Vec<Position>>>,
}

#[derive(PartialEq)]
enum Reached {
    Close,
    /// The steps ran out.
    Tip,
}

impl Run<'_> {
    fn all_samples(&mut self) -> Option<()> {
        for range in &self.samples.ranges {
            let taken = vec![0; self.steps.len() + 1];
            self.block(0, &mut Position { line: range.start, end: range.end, round: 0, taken })?;
        }
        Some(())
    }

    fn block(&mut self, mut at: usize, place: &mut Position) -> Option<Reached> {
        while let Some(&step) = self.steps.get(at) {
            self.progress.work += 1;
            place.taken[at] = place.line.min(self.samples.lines.len() - 1);
            if let Some(places) = &mut self.places {
                places[at].push(place.clone());
            }
            match step {
                Step::Close => return Some(Reached::Close),
                Step::Open(count) => match (self.repeat(at, count, place)?, close_of(self.steps, at)) {
                    (Reached::Close, Some(close)) => at = close,
                    _ => return Some(Reached::Tip),
                },
                Step::Line { singles, array } => self.line(singles, array, place)?,
                Step::Prose => {
                    place.line(self.samples)?;
                    self.progress.loose_lines += 1;
                    place.line += 1;
                }
                Step::Kinds => self.kind(at, place)?,
            }
            at += 1;
        }
        place.taken[at] = place.line.min(self.samples.lines.len() - 1);
        self.progress.waiting.push(place.clone());
        Some(Reached::Tip)
    }

    fn repeat(&mut self, open: usize, count: DraftCount, place: &mut Position) -> Option<Reached> {
        let (rounds, end) = match count {
            DraftCount::Unstated => (None, place.end),
            DraftCount::Terminated => (None, place.end.checked_sub(1)?),
            _ => (Some(place.count(self.samples, count)?), place.end),
        };
        if rounds.is_some_and(|rounds| rounds > end - place.line) {
            return None;
        }
        let (outer, mut round) = (place.round, 0);
        while rounds.map_or(place.line < end, |rounds| round < rounds) {
            let start = place.line;
            round += 1;
            place.round = round;
            if self.block(open + 1, place)? == Reached::Tip {
                return Some(Reached::Tip);
            }
            (place.line > start).then_some(())?;
        }
        place.round = outer;
        place.line += usize::from(count == DraftCount::Terminated);
        (place.line <= place.end).then_some(Reached::Close)
    }

    fn line(&mut self, singles: usize, array: Option<DraftCount>, place: &mut Position) -> Option<()> {
        let found = place.line(self.samples).map(|line| line.tokens.len());
        let wanted = match array {
            None => singles,
            Some(DraftCount::Unstated) => {
                self.progress.loose_lines += 1;
                found.filter(|&found| found >= singles)?
            }
            Some(count) => singles.checked_add(place.count(self.samples, count)?)?,
        };
        place.line += usize::from(wanted > 0);
        (wanted == 0 || found == Some(wanted)).then_some(())
    }

    fn kind(&mut self, step: usize, place: &mut Position) -> Option<()> {
        let tokens = &place.line(self.samples)?.tokens;
        let is_tag =
            tokens[0].integer().map_or(tokens[0].is_word(), |tag| (0..=MAX_KINDS as i128).contains(&tag));
        let len = *self.kinds.entry((step, tokens[0].text)).or_insert(tokens.len());
        place.line += 1;
        (is_tag && len == tokens.len() && self.kinds.len() <= MAX_KINDS).then_some(())
    }
}
