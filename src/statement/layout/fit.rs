//! Lays steps, which may be unfinished, over the samples.

use std::collections::HashMap;

use super::{Item, Rounds, Step};
use crate::statement::Sample;
use crate::statement::formula::{Formula, Name};

/// Of one sample, without the empty ones.
pub struct SampleLines<'s>(pub Vec<Vec<&'s str>>);

/// By step, alternative and place in the line, the tokens of each time that an item was read.
pub type Observed<'s> = HashMap<[usize; 3], Vec<Vec<&'s str>>>;

impl<'s> SampleLines<'s> {
    pub fn of(sample: &'s Sample) -> Self {
        Self(
            sample
                .input
                .lines()
                .map(|line| Vec::from_iter(line.split_whitespace()))
                .filter(|line| !line.is_empty())
                .collect(),
        )
    }
}

pub struct Run<'a, 's> {
    steps: &'a [Step],
    lines: &'a [Vec<&'s str>],
    pub at: usize,
    /// The latest numbers of each named item. Those of rows add up, as a list does.
    values: Vec<(&'a Item, Vec<i128>)>,
    index: i128,
    observed: Option<&'a mut Observed<'s>>,
}

impl<'a, 's> Run<'a, 's> {
    /// It ends where the steps do. A block that is not closed has just its first round.
    pub fn of(
        steps: &'a [Step],
        sample: &'a SampleLines<'s>,
        observed: Option<&'a mut Observed<'s>>,
    ) -> Option<Self> {
        let mut run = Self { steps, lines: &sample.0, at: 0, values: Vec::new(), index: 0, observed };
        run.block(0).map(|_| run)
    }

    pub fn rest(&self) -> &'a [Vec<&'s str>] {
        &self.lines[self.at..]
    }

    fn named(&self, name: &Name) -> Option<i128> {
        let best = self
            .values
            .iter()
            .filter_map(|(item, values)| Some((item.answers_to(name)?, *item, values)))
            .max_by_key(|(how, ..)| *how);
        match best {
            _ if name.subscripts.is_empty() && name.base == "i" => Some(self.index),
            Some((_, item, values)) if item.length.is_some() => {
                values.get(usize::try_from(self.index - 1).ok()?).copied()
            }
            Some((_, _, values)) => values.last().copied(),
            None if name.base.len() == 2 && name.subscripts.is_empty() => self
                .named(&Name::plain(name.base.get(..1)?))?
                .checked_mul(self.named(&Name::plain(&name.base[1..]))?),
            None => None,
        }
    }

    pub fn count(&self, formula: &Formula) -> Option<usize> {
        formula.value(&|name| self.named(name))?.try_into().ok()
    }

    /// Gives the step after its end.
    fn block(&mut self, mut at: usize) -> Option<usize> {
        while let Some(step) = self.steps.get(at) {
            at += 1;
            match step {
                Step::Close => break,
                Step::Line(items) => self.line(items, [at - 1, 0])?,
                Step::OneOf(forms) => {
                    let tag = self.rest().first()?[0];
                    let choice = forms.iter().position(|form| form[0].literal.as_deref() == Some(tag))?;
                    self.line(&forms[choice], [at - 1, choice])?;
                }
                Step::Open { rounds, .. } => at = self.rounds(rounds, at)?,
            }
        }
        Some(at)
    }

    fn rounds(&mut self, rounds: &Rounds, body: usize) -> Option<usize> {
        let mut depth = 1;
        let mut ends = |step: &Step| {
            depth += i32::from(matches!(step, Step::Open { .. })) - i32::from(*step == Step::Close);
            depth == 0
        };
        let end = self.steps[body..].iter().position(&mut ends).map(|len| body + len + 1);
        let (outer, mut done) = (self.index, 0);
        let (count, first, left) = match rounds {
            Rounds::Counted { count, first } => (
                Some(self.count(count).filter(|&count| count <= self.rest().len() + 1)?),
                first.as_ref().and_then(Formula::integer),
                0,
            ),
            Rounds::Until(last) => (None, None, usize::from(last.is_some())),
        };
        while count.map_or(self.rest().len() > left, |count| done < count) && (end.is_some() || done == 0) {
            let before = self.at;
            self.index = first.unwrap_or(1).saturating_add(done as i128);
            self.block(body)?;
            (count.is_some() || self.at > before || end.is_none()).then_some(())?;
            done += 1;
        }
        if let (Rounds::Until(Some(last)), Some(_)) = (rounds, end) {
            (self.rest().first()?.join(" ") == *last).then(|| self.at += 1)?;
        }
        self.index = if end.is_some() { outer } else { self.index };
        Some(end.unwrap_or(self.steps.len()))
    }

    fn line(&mut self, items: &'a [Item], [step, choice]: [usize; 2]) -> Option<()> {
        let line = self.rest().first().map_or(&[][..], |line| &line[..]);
        let mut used = 0;
        for (nth, item) in items.iter().enumerate() {
            let length =
                item.length.as_ref().map(|length| self.count(length)).map_or(Some(1), |length| length)?;
            let taken = if item.is_prose {
                line.len().saturating_sub(used).max(1)
            } else if item.is_joined {
                length.min(1)
            } else {
                length
            };
            let tokens = line.get(used..used.checked_add(taken)?)?;
            let fits = match &item.literal {
                Some(literal) => tokens == [literal.as_str()],
                None => !item.is_joined || tokens.iter().all(|token| token.chars().count() == length),
            };
            fits.then(|| used += taken)?;
            if let Some(observed) = &mut self.observed {
                observed.entry([step, choice, nth]).or_default().push(tokens.to_vec());
            }
            if item.name.is_some() {
                self.values.retain(|(other, _)| !std::ptr::eq(*other, item));
                self.values.push((item, tokens.iter().map_while(|token| token.parse().ok()).collect()));
            }
        }
        self.at += usize::from(used > 0);
        (used == 0 || used == line.len()).then_some(())
    }
}

pub fn observe<'s>(steps: &[Step], samples: &[SampleLines<'s>]) -> Observed<'s> {
    let mut observed = Observed::new();
    samples.iter().for_each(|sample| _ = Run::of(steps, sample, Some(&mut observed)));
    observed
}
