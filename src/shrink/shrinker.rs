//! The state that the passes share, and the ways in which they try their edits.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;

use crate::input::rng::Rng;

use super::Oracle;
use super::build_model::build_model;
use super::cached_oracle::{Accept, CachedOracle, Outcome};
use super::edit::Edit;
use super::edit_model::EditModel;
use super::rebuild::rebuild;
use super::size::SizedText;
use super::slot_roles::SlotRoles;
use crate::input::generate::Generator;
use crate::input::{Input, text_of, values_of};
use crate::spec::Spec;

pub struct Pass {
    name: &'static str,
    run: fn(&mut Shrinker) -> Outcome,
    parts: Option<u64>,
    needs_validity: bool,
}

impl Pass {
    /// It goes on for as long as it succeeds.
    pub const fn new(name: &'static str, run: fn(&mut Shrinker) -> Outcome) -> Self {
        Self { name, run, parts: None, needs_validity: false }
    }

    /// It may take only one of this many parts of the effort.
    pub const fn one_part_in(self, parts: u64) -> Self {
        Self { parts: Some(parts), ..self }
    }

    /// It raises or reorders values, which is safe only where invalid inputs are recognised.
    pub const fn only_if_validated(self) -> Self {
        Self { needs_validity: true, ..self }
    }
}

/// Even the largest input gets this many questions from a pass.
const FEWEST_QUESTIONS: usize = 5;

struct Current {
    input: Rc<Input>,
    model: OnceCell<Rc<EditModel>>,
}

/// A failing input to come back to.
#[derive(Clone)]
pub struct Bookmark {
    pub measured: Rc<SizedText>,
    parsed: Rc<Current>,
}

pub struct Shrinker<'a> {
    pub spec: &'a Spec,
    pub generator: Option<&'a Generator>,
    pub roles: Rc<SlotRoles>,
    pub oracle: CachedOracle<'a>,
    pub rng: Rng,
    parsed: Rc<Current>,
    /// The input on which each pass last came to nothing.
    failed_on: HashMap<&'static str, Rc<SizedText>>,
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
            roles: Rc::new(SlotRoles::new(spec)),
            oracle: CachedOracle::new(text_of(spec, &input), oracle),
            rng: Rng::new(0),
            parsed: Rc::new(Current { input: Rc::new(input), model: OnceCell::new() }),
            failed_on: HashMap::new(),
        }
    }

    pub fn model(&self) -> Rc<EditModel> {
        let Current { input, model } = &*self.parsed;
        Rc::clone(model.get_or_init(|| Rc::new(build_model(self.spec, &self.roles, input))))
    }

    pub fn tokens(&self) -> usize {
        self.oracle.current.tokens
    }

    /// Whether the pass made the input smaller.
    pub fn run(&mut self, pass: &Pass) -> Outcome<bool> {
        let before = Rc::clone(&self.oracle.current);
        let has_failed_here =
            self.failed_on.get(pass.name).is_some_and(|failed_on| failed_on.text == before.text);
        if has_failed_here || (pass.needs_validity && !self.oracle.inner.knows_validity()) {
            return Ok(false);
        }
        let outer = std::mem::replace(&mut self.oracle.pass, pass.name);
        match pass.parts {
            Some(parts) => self.within(self.oracle.share(parts).max(FEWEST_QUESTIONS), pass.run)?,
            None => (pass.run)(self)?,
        }
        self.oracle.pass = outer;
        let has_progressed = self.oracle.current.is_smaller_than(&before);
        if !has_progressed {
            self.failed_on.insert(pass.name, before);
        }
        Ok(has_progressed)
    }

    /// Does as much of `work` as so many questions allow.
    pub fn within(&mut self, questions: usize, work: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let outer = self.oracle.limit_to(questions);
        let outcome = work(self);
        self.oracle.lift_limit(outer, outcome)
    }

    /// Does `work` taking any failing input, even a larger one.
    pub fn accepting_any<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.oracle.accept, Accept::Any);
        let outcome = work(self);
        self.oracle.accept = outer;
        outcome
    }

    /// Does `work`, and comes back unless it ends on a smaller input.
    pub fn keep_if_smaller(&mut self, work: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let start = self.bookmark();
        let outcome = work(self);
        if !self.oracle.current.is_smaller_than(&start.measured) {
            self.go_to(start);
        }
        outcome
    }

    pub fn bookmark(&self) -> Bookmark {
        Bookmark { measured: Rc::clone(&self.oracle.current), parsed: Rc::clone(&self.parsed) }
    }

    pub fn go_to(&mut self, bookmark: Bookmark) {
        (self.oracle.current, self.parsed) = (bookmark.measured, bookmark.parsed);
    }

    /// Moves to the first of the texts that is valid, acceptable and fails, and gives its number.
    pub fn attempt_texts(&mut self, texts: impl Iterator<Item = Option<Vec<u8>>>) -> Outcome<Option<usize>> {
        let found = self.oracle.attempt(texts, |text| values_of(self.spec, text))?;
        Ok(found.map(|(nth, input)| {
            self.parsed = Rc::new(Current { input: Rc::new(input), model: OnceCell::new() });
            nth
        }))
    }

    pub fn attempt<'c, E>(&mut self, edits: impl IntoIterator<Item = E>) -> Outcome<Option<usize>>
    where
        E: Into<Option<Edit<'c>>>,
    {
        let (spec, roles) = (self.spec, Rc::clone(&self.roles));
        self.attempt_texts(edits.into_iter().map(|edit| rebuild(spec, &roles, edit.into()?)))
    }

    /// Takes an edit as far as it goes, up to `most`. Steps of two get past a bug that needs a parity.
    pub fn bisect_amount<'c>(&mut self, most: i128, edit: impl Fn(i128) -> Edit<'c>) -> Outcome {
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
