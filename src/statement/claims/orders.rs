//! The claims that values differ, are in order or are a permutation.

use super::Reader;
use crate::spec::Comparison;
use crate::statement::formula::{Formula, Name};
use crate::statement::layout::{Rounds, Step};
use crate::statement::phrases::{Found, Phrase};

impl Reader<'_> {
    pub(super) fn distinct(&mut self, found: &Found) -> Option<()> {
        let (named, variables) = (self.named_subjects(found), self.variables);
        let lists: Vec<usize> = (0..variables.all.len()).filter(|&nth| variables.is_list(nth)).collect();
        let mut subjects = self.subjects(found, |nth| !named.is_empty() || lists.contains(&nth), |_| true);
        subjects.dedup();
        if lists.is_empty() && named.is_empty() && (2..=4).contains(&self.nearby.len()) {
            self.pairwise(&self.nearby.clone(), Comparison::NotEqual);
            return Some(());
        }
        let are_tuples = named.is_empty()
            || named.iter().any(|it| matches!(it, Formula::Tuple(_)))
            || self
                .sentence
                .parts_in(found.place.clone())
                .filter(|(_, it)| it.formula().is_some_and(|it| it.name().is_some()))
                .count()
                > 1
            || (self.grammar.matches(Phrase::Pairs, &self.sentence.template) && !self.gives_values);
        if named.is_empty() {
            let last = *subjects.last()?;
            subjects.retain(|&nth| {
                if variables.all[last].is_array() {
                    nth == last
                } else {
                    variables.rows_of(nth) == variables.rows_of(last)
                }
            });
            let is_mentioned = |&nth: &usize| {
                self.sentence.nouns.iter().any(|noun| variables.all[nth].label.last() == Some(&noun.stem))
            };
            if !self.gives_values && !self.sentence.has(Phrase::Pairs) && subjects.iter().any(is_mentioned) {
                subjects.retain(is_mentioned);
            }
            // "The same x coordinate", where the input calls it something else.
            let is_of_x =
                self.sentence.parts.iter().any(|it| it.formula() == Some(Formula::Name(Name::plain("x"))));
            subjects.truncate(if self.sentence.has(Phrase::Pairs) {
                2 - usize::from(is_of_x)
            } else {
                usize::MAX
            });
        }
        match &subjects[..] {
            [_, _, ..] if !are_tuples && subjects.iter().all(|&nth| !variables.all[nth].is_array()) => {
                self.pairwise(&subjects, Comparison::NotEqual)
            }
            [_, _, ..] if subjects.iter().all(|&nth| variables.all[nth].is_array()) => {
                subjects.iter().try_for_each(|&nth| self.order(&[nth], Comparison::NotEqual))?
            }
            _ => self.order(&subjects, Comparison::NotEqual)?,
        }
        Some(())
    }

    pub(super) fn ordered(&mut self, found: &Found, comparison: Comparison) -> Option<()> {
        let subjects = self.subjects(found, |nth| self.variables.is_list(nth), |_| true);
        self.order(&subjects[..subjects.len().min(1)], comparison)
    }

    pub(super) fn permutation(&mut self, found: &Found) -> Option<()> {
        let variables = self.variables;
        let lists =
            self.subjects(found, |nth| variables.is_list(nth) && !variables.all[nth].is_text, |_| true);
        (!lists.is_empty()).then_some(())?;
        lists.into_iter().try_for_each(|list| {
            let rows = variables.rows_of(list).and_then(|block| {
                if let Step::Open { rounds: Rounds::Counted { count, .. }, .. } = &variables.steps[block] {
                    Some(count)
                } else {
                    None
                }
            });
            let (length, first) = (
                variables.all[list].item.length.as_ref().or(rows)?,
                i128::from(!variables.all[list].tokens().any(|token| token == "0")),
            );
            self.bound(list, Comparison::AtLeast, &Formula::Integer(first))?;
            self.bound(list, Comparison::AtMost, &length.clone().plus(first - 1))?;
            self.order(&[list], Comparison::NotEqual)
        })
    }
}
