//! The state that the passes share, and the ways in which they try their edits.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng as _, SeedableRng};

use super::Oracle;
use super::chart::Chart;
use super::edit::Edit;
use super::inquiry::{Accept, Inquiry, Outcome};
use super::layout::Layout;
use super::rebuild::rebuild;
use super::size::Measured;
use super::survey::survey;
use crate::input::generate::Generator;
use crate::input::{Input, text_of, values_of};
use crate::spec::Spec;

pub struct Pass {
    name: &'static str,
    run: fn(&mut Shrinker) -> Outcome,
    parts: Option<u64>,
    is_bold: bool,
}

impl Pass {
    /// It goes on for as long as it succeeds.
    pub const fn new(name: &'static str, run: fn(&mut Shrinker) -> Outcome) -> Self {
        Self { name, run, parts: None, is_bold: false }
    }

    /// It may take only one of this many parts of the effort.
    pub const fn one_part_in(self, parts: u64) -> Self {
        Self { parts: Some(parts), ..self }
    }

    /// It raises or reorders values, which is safe only where invalid inputs are recognised.
    pub const fn bold(self) -> Self {
        Self { is_bold: true, ..self }
    }
}

/// Even the largest input gets this many questions from a pass.
const FEWEST_QUESTIONS: usize = 5;

struct Specimen {
    input: Input,
    chart: OnceCell<Rc<Chart>>,
}

/// A failing input to come back to.
#[derive(Clone)]
pub struct Bookmark {
    pub measured: Rc<Measured>,
    specimen: Rc<Specimen>,
}

pub struct Shrinker<'a> {
    pub spec: &'a Spec,
    pub generator: Option<&'a Generator>,
    pub layout: Rc<Layout>,
    pub inquiry: Inquiry<'a>,
    pub rng: Rng,
    specimen: Rc<Specimen>,
    /// The input on which each pass last came to nothing.
    barren: HashMap<&'static str, Rc<Measured>>,
}

impl<'a> Shrinker<'a> {
    pub fn new(
        spec: &'a Spec,
        generator: Option<&'a Generator>,
        input: Input,
        oracle: &'a mut dyn Oracle,
    ) -> Self {
        Self {
            spec,
            generator,
            layout: Rc::new(Layout::new(spec)),
            inquiry: Inquiry::new(text_of(spec, &input), oracle),
            rng: Rng(Xoshiro256PlusPlus::seed_from_u64(0)),
            specimen: Rc::new(Specimen { input, chart: OnceCell::new() }),
            barren: HashMap::new(),
        }
    }

    pub fn chart(&self) -> Rc<Chart> {
        let Specimen { input, chart } = &*self.specimen;
        Rc::clone(chart.get_or_init(|| Rc::new(survey(self.spec, &self.layout, input))))
    }

    pub fn tokens(&self) -> usize {
        self.inquiry.current.tokens
    }

    /// Whether the pass made the input smaller.
    pub fn run(&mut self, pass: &Pass) -> Outcome<bool> {
        let before = Rc::clone(&self.inquiry.current);
        let is_barren = self.barren.get(pass.name).is_some_and(|barren| barren.text == before.text);
        if is_barren || (pass.is_bold && !self.inquiry.oracle.knows_validity()) {
            return Ok(false);
        }
        let outer = std::mem::replace(&mut self.inquiry.pass, pass.name);
        match pass.parts {
            Some(parts) => self.within(self.inquiry.share(parts).max(FEWEST_QUESTIONS), pass.run)?,
            None => (pass.run)(self)?,
        }
        self.inquiry.pass = outer;
        let has_progressed = self.inquiry.current.is_smaller_than(&before);
        if !has_progressed {
            self.barren.insert(pass.name, before);
        }
        Ok(has_progressed)
    }

    /// Does as much of `work` as so many questions allow.
    pub fn within(&mut self, questions: usize, work: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let outer = self.inquiry.limit_to(questions);
        let outcome = work(self);
        self.inquiry.lift_limit(outer, outcome)
    }

    /// Does `work` taking any failing input, even a larger one.
    pub fn freely<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.inquiry.accept, Accept::Any);
        let outcome = work(self);
        self.inquiry.accept = outer;
        outcome
    }

    /// Does `work`, and comes back unless it ends on a smaller input.
    pub fn detour(&mut self, work: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let start = self.bookmark();
        let outcome = work(self);
        if !self.inquiry.current.is_smaller_than(&start.measured) {
            self.go_to(start);
        }
        outcome
    }

    pub fn bookmark(&self) -> Bookmark {
        Bookmark { measured: Rc::clone(&self.inquiry.current), specimen: Rc::clone(&self.specimen) }
    }

    pub fn go_to(&mut self, bookmark: Bookmark) {
        (self.inquiry.current, self.specimen) = (bookmark.measured, bookmark.specimen);
    }

    /// Moves to the first of the texts that is valid, acceptable and fails, and gives its number.
    pub fn attempt_texts(&mut self, texts: impl Iterator<Item = Option<Vec<u8>>>) -> Outcome<Option<usize>> {
        let found = self.inquiry.attempt(texts, |text| values_of(self.spec, text))?;
        Ok(found.map(|(nth, input)| {
            self.specimen = Rc::new(Specimen { input, chart: OnceCell::new() });
            nth
        }))
    }

    pub fn attempt<'c, E>(&mut self, edits: impl IntoIterator<Item = E>) -> Outcome<Option<usize>>
    where
        E: Into<Option<Edit<'c>>>,
    {
        let (spec, layout) = (self.spec, Rc::clone(&self.layout));
        self.attempt_texts(edits.into_iter().map(|edit| rebuild(spec, &layout, edit.into()?)))
    }

    /// Takes an edit as far as it goes, up to `most`. Steps of two get past a bug that needs a parity.
    pub fn stretch<'c>(&mut self, most: i128, edit: impl Fn(i128) -> Edit<'c>) -> Outcome {
        let probes = [most, 1, 2].into_iter().take(most.clamp(0, 3) as usize);
        let Some(step @ 1..) = self.attempt(probes.map(&edit))? else { return Ok(()) };
        let (mut good, mut bad) = (1, (most / step as i128).saturating_add(1));
        while bad - good > 1 {
            let middle = good + (bad - good) / 2;
            if self.attempt([edit(middle * step as i128)])?.is_some() { good = middle } else { bad = middle }
        }
        Ok(())
    }
}

/// Its own arithmetic on a pinned generator, so that the rolls never change between versions of `rand`.
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    pub fn seed(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Rng of its own for an iterator that the shrinker is about to run.
    pub fn fork(&mut self) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(self.seed()))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.seed()) * bound as u128) >> 64) as usize
    }

    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        let wide = u128::from(self.seed()) << 64 | u128::from(self.seed());
        low.wrapping_add_unsigned(wide % high.abs_diff(low).saturating_add(1))
    }

    pub fn pick<'t, T>(&mut self, items: &'t [T]) -> Option<&'t T> {
        items.get(self.below(items.len()))
    }
}
