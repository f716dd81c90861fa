//! Fields of strings, patterns and listed words.

use std::collections::HashSet;

use super::proposals::Proposals;
use super::{Attempt, Builder, Stuck};
use crate::input::generate::recipe::Adherence;
use crate::input::generate::shapes::distribution::Spread;
use crate::input::generate::shapes::grid::GridPattern;
use crate::input::generate::shapes::sequence::Arrangement;
use crate::input::generate::shapes::{pattern, word};
use crate::input::rng::Rng;
use crate::spec::Interval;
use crate::spec::{Alphabet, Domain, Order, Slot, Target, Texts, Values};

/// Of a larger alphabet, only this many letters are used in one input.
const MOST_LETTERS: usize = 256;
const TRIES_FOR_A_NEW_WORD: usize = 400;

impl<'a> Builder<'a> {
    pub(super) fn texts(&mut self, values: &'a Values) -> Attempt {
        let order = values.order.filter(|_| values.except.is_none());
        let must_differ = matches!(order, Some(Order::Distinct | Order::Increasing));
        let mut seen = HashSet::new();
        for target in &values.targets {
            let (slot, retries) = (target.slot, self.retries);
            let must_differ =
                must_differ || (target.array.is_some() && self.analysis.distinct.contains(&slot));
            let mut one = |builder: &mut Self| {
                let mut text = builder.text(values, slot)?;
                while must_differ && !seen.insert(text.clone()) {
                    builder.retries += 1;
                    if builder.retries > retries + TRIES_FOR_A_NEW_WORD + 20 * seen.len() {
                        builder.retries = retries;
                        return Err(Stuck::At(values.span));
                    }
                    text = builder.text(values, slot)?;
                }
                builder.retries = retries;
                builder.partial.env.push_text(slot, text);
                Ok(1)
            };
            match &target.array {
                None => drop(one(self)?),
                Some(count) => {
                    let extent = self.partial.env.extent(count)?;
                    let length = self.count(count, &extent)?;
                    self.elements(count, (extent, length), |builder, _| one(builder))?;
                }
            }
        }
        if matches!(order, Some(Order::Sorted | Order::Increasing)) {
            let lengths = values.domain.members(&self.partial.env)?;
            values.repair_order(&mut self.partial.env, &lengths);
            self.needs_rereading = true;
        }
        Ok(())
    }

    fn text(&mut self, values: &'a Values, slot: Slot) -> Attempt<Vec<char>> {
        let proposals = self.proposals_of(slot);
        let proposal =
            proposals.and_then(|proposals| proposals.text_at(self.place(slot))).map(<[char]>::to_vec);
        if let Domain::Texts(options) = &values.domain {
            return Ok(proposal
                .filter(|proposal| options.contains(proposal))
                .unwrap_or_else(|| options[self.rng.below(options.len())].clone()));
        }
        let lengths = self.members(values, slot)?;
        let proposed_length =
            proposal.as_ref().map(|proposal| proposal.len() as i128).or(lengths.range.single());
        let length =
            usize::try_from(self.choose(slot, &lengths, proposed_length, values.span)?).unwrap_or(usize::MAX);
        self.reserve(length, values.span)?;
        let mut text = match (&values.domain, proposal) {
            (Domain::String { alphabet, .. }, Some(proposal))
                if !proposal.is_empty() && proposal.iter().all(|&letter| alphabet.contains(letter)) =>
            {
                if proposal.len() == length {
                    proposal
                } else {
                    proposal.into_iter().cycle().take(length).collect()
                }
            }
            (Domain::String { alphabet, .. }, _) => self.word(slot, alphabet, length),
            (Domain::Pattern(pattern), Some(proposal))
                if proposal.len() == length && pattern.matches(&proposal) == Ok(true) =>
            {
                proposal
            }
            (Domain::Pattern(pattern), _) => {
                let (mut word, is_plain) = (Vec::with_capacity(length), self.retries > 0);
                let mut source = self.source(slot, Interval::FALSE);
                if is_plain || source.distribution.is_costly() {
                    source.distribution.spread = Spread::Uniform;
                }
                pattern::spell(&pattern.root, length, &mut source, &mut word);
                word
            }
            _ => return Err(Stuck::At(values.span)),
        };
        if matches!(values.domain, Domain::String { rule: Some(_), .. }) {
            values.domain.repair_text(&mut text);
        }
        Ok(text)
    }

    fn word(&mut self, slot: Slot, alphabet: &Alphabet, length: usize) -> Vec<char> {
        let style = self.style(slot);
        let mut detail = Rng::new(style.detail);
        let all = self.free_letters(slot, alphabet, &mut detail);
        if self.retries > 1 {
            return (0..length).map(|_| self.rng.pick(&all)).collect();
        }
        let is_loose = style.adherence != Adherence::Strict;
        let pairs = word::brackets_among(&all);
        let nests = match pairs.len() * 2 {
            0 => false,
            _ if !is_loose => style.arrangement == Arrangement::Mountain,
            brackets => {
                detail.percent(if brackets * 2 >= all.len() && !all[0].is_alphanumeric() { 45 } else { 10 })
            }
        };
        if nests {
            let others: Vec<char> =
                all.iter().copied().filter(|letter| !pairs.as_flattened().contains(letter)).collect();
            return word::nested(length, &pairs, &others, &mut self.rng);
        }
        let letters = if is_loose { word::some_letters(&all, &mut detail) } else { all };
        let mut word = self.arranged(slot, &letters, length);
        if self.rng.percent(style.copy_percent.max(if is_loose && self.place(slot) > 0 { 15 } else { 0 })) {
            self.copy_earlier_text(&mut word, alphabet);
        }
        word
    }

    fn arranged(&mut self, slot: Slot, letters: &[char], length: usize) -> Vec<char> {
        let (arrangement, mut pattern) = (self.style(slot).arrangement, Rng::new(self.rng.bits()));
        let mut source = self.source(slot, Interval::new(0, letters.len() as i128 - 1));
        if !matches!(source.distribution.spread, Spread::Greatest | Spread::Least | Spread::Ends) {
            source.distribution.spread = Spread::Uniform;
        }
        arrangement
            .make(length, &mut source, &mut pattern)
            .into_iter()
            .map(|index| letters[index as usize])
            .collect()
    }

    /// Copies a part of an earlier string into this one, so that they match.
    fn copy_earlier_text(&mut self, word: &mut [char], alphabet: &Alphabet) {
        let columns = self.partial.env.columns().iter().map(|column| column.texts());
        let earlier: Vec<&Texts> = columns.filter(|texts| !texts.chars().is_empty()).collect();
        if earlier.is_empty() {
            return;
        }
        let texts = self.rng.pick(&earlier);
        let model = texts.get(texts.len() - self.rng.few(texts.len()));
        let length = model.len().min(word.len());
        let length = if self.rng.percent(70) { length } else { self.rng.below(length + 1) };
        let mut start = |room: usize| [0, room, self.rng.below(room + 1)][self.rng.below(3)];
        let (from, to) = (start(model.len() - length), start(word.len() - length));
        let (model, part) = (&model[from..from + length], &mut word[to..to + length]);
        if model.iter().all(|&letter| alphabet.contains(letter)) {
            part.copy_from_slice(model);
            match self.rng.below(8) {
                0 => part.reverse(),
                1 => part.rotate_left(self.rng.below(length)),
                2 => self.rng.shuffle(part),
                _ => {}
            }
        }
    }

    /// Without those whose number is limited: the `require` that limits them puts them in.
    fn free_letters(&self, slot: Slot, alphabet: &Alphabet, detail: &mut Rng) -> Vec<char> {
        let mut all: Vec<char> = alphabet.iter().take(MOST_LETTERS / 2).collect();
        if alphabet.len() > all.len() {
            all.extend((0..MOST_LETTERS / 2).map(|_| alphabet.nth(detail.below(alphabet.len()))));
            all.push(alphabet.nth(alphabet.len() - 1));
        }
        let scarce = &self.context.features.scarce;
        if all.iter().any(|&letter| !scarce.contains(&(slot, letter))) {
            all.retain(|&letter| !scarce.contains(&(slot, letter)));
        }
        all
    }

    /// For all the rounds of a `repeat`: listed words in an arrangement, and rows of one length as a grid.
    pub(super) fn propose_texts(&mut self, values: &Values, target: &Target, rounds: usize) {
        let (slot, mut proposed) = (target.slot, Texts::default());
        match &values.domain {
            Domain::Texts(options) if target.array.is_none() => {
                let (arrangement, mut pattern) = (self.style(slot).arrangement, Rng::new(self.rng.bits()));
                let mut source = self.source(slot, Interval::new(0, options.len() as i128 - 1));
                source.distribution.spread = Spread::Uniform;
                for index in arrangement.make(rounds, &mut source, &mut pattern) {
                    proposed.push(options[index as usize].iter().copied());
                }
            }
            Domain::String { length, alphabet, .. } if target.array.is_none() => {
                let width =
                    self.partial.env.bounds(length).ok().and_then(|ends| Interval::from(ends).single());
                let fits = |width: &usize| {
                    *width > 0 && width.saturating_mul(rounds) as u64 <= self.context.input_limit
                };
                let Some(width) = width.and_then(|width| usize::try_from(width).ok()).filter(fits) else {
                    return;
                };
                let Some(cells) = self.grid(slot, alphabet, rounds, width) else { return };
                cells.chunks(width).for_each(|row| proposed.push(row.iter().copied()));
            }
            _ => return,
        }
        self.proposals[slot.0] = Some(Proposals::texts(proposed, self.place(slot)));
    }

    fn grid(&mut self, slot: Slot, alphabet: &Alphabet, height: usize, width: usize) -> Option<Vec<char>> {
        let mut detail = Rng::new(self.style(slot).detail);
        let mut letters = self.free_letters(slot, alphabet, &mut detail);
        if self.recipe.grid_pattern == GridPattern::Cells {
            return self.rng.percent(50).then(|| self.arranged(slot, &letters, height * width));
        }
        let is_usual = self.style(slot).adherence == Adherence::Strict || detail.percent(70);
        let usual_floor = letters.iter().position(|letter| ".0".contains(*letter)).filter(|_| is_usual);
        let floor = letters.swap_remove(usual_floor.unwrap_or_else(|| detail.below(letters.len())));
        let walls = if letters.is_empty() { vec![floor] } else { letters };
        let walls = if detail.percent(60) { vec![detail.pick(&walls)] } else { walls };
        let grid_pattern = self.recipe.grid_pattern.walls(height, width, &mut self.rng);
        Some(
            grid_pattern
                .into_iter()
                .map(|is_wall| if is_wall { self.rng.pick(&walls) } else { floor })
                .collect(),
        )
    }
}
