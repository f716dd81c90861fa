//! The claims of limits that are given in words.

use super::graphs::pair_rows;
use super::{End, Reader};
use crate::spec::Comparison;
use crate::statement::formula::Formula;
use crate::statement::layout::{Rounds, Step};
use crate::statement::phrases::{Found, Phrase};

impl Reader<'_> {
    pub(super) fn limit(&mut self, found: &Found, comparison: Comparison, limit: Formula) -> Option<()> {
        let (sentence, end) = (
            self.sentence,
            if matches!(comparison, Comparison::AtMost | Comparison::Less) { End::High } else { End::Low },
        );
        let is_before = |phrase| {
            sentence.found.iter().any(|other| other.phrase == phrase && other.place.start < found.place.start)
        };
        (!is_before(Phrase::Answer)).then_some(())?;
        let is_length = sentence.has(Phrase::Length) || sentence.has(Phrase::String);
        if is_before(Phrase::Total) && (!self.gives_values || sentence.has(Phrase::OverTests)) {
            return self.total_limit(found, comparison, &limit);
        }
        let named = self.named_subjects(found);
        if let [expression] = &named[..]
            && expression.name().is_none()
            && !matches!(expression, Formula::Tuple(_))
        {
            self.compare(expression, comparison, &limit);
            return Some(());
        }
        let is_open = |nth: usize| !self.has_bound(nth, End::High);
        let labelled = self.labelled_subjects(found, is_open);
        let has_text = match &labelled[..] {
            [] => {
                let all = &self.variables.all;
                let mut open = (0..all.len()).filter(|&nth| is_open(nth)).peekable();
                let are_only_texts_open = open.peek().is_some() && open.all(|nth| self.is_text(nth));
                is_length && all.iter().any(|own| own.is_text)
                    || are_only_texts_open && !sentence.has(Phrase::Digits)
                    || sentence.has(Phrase::NoLeadingZero) && all.iter().all(|own| own.is_text)
            }
            _ if is_length => labelled.iter().any(|&nth| self.is_text(nth)),
            _ => labelled.iter().all(|&nth| self.is_text(nth)),
        };
        let is_size = |nth: usize| {
            !sentence.has(Phrase::Length)
                && !self.is_text(nth)
                && named.contains(&self.formula_of(nth).unwrap_or(Formula::Dots))
        };
        let mut subjects = self.subjects(
            found,
            |nth| self.is_text(nth) == has_text || is_size(nth),
            // Both ends of a range are of the same values.
            |nth| {
                !self.has_bound(nth, end)
                    && (found.phrase != Phrase::Between || !self.has_bound(nth, End::High))
            },
        );
        // The length of a road is not one of its ends.
        let is_weight =
            named.is_empty() && self.grammar.matches(Phrase::Weight, &sentence.template[..found.place.start]);
        for (_, ends @ [_, to]) in pair_rows(self.variables).into_iter().filter(|_| is_weight) {
            let all = &self.variables.all;
            let third = all.get(to + 1).filter(|it| it.line() == all[to].line() && !it.is_text);
            if third.is_some() && ends.iter().all(|end| subjects.contains(end)) {
                subjects = vec![to + 1];
            }
        }
        // Where a sentence explains its values, "from 1 to n" is seldom a new limit.
        subjects.retain(|&nth| {
            !self.has_bound(nth, end)
                || (!self.gives_values
                    && (self.context.sentence.is_none() || found.phrase != Phrase::Between))
        });
        subjects.retain(|&nth| {
            self.formula_of(nth).is_some_and(|own| {
                !limit.names().contains(&own.name().unwrap_or(&crate::statement::formula::Name::plain("")))
            })
        });
        (!subjects.is_empty()).then_some(())?;
        subjects.into_iter().try_for_each(|nth| {
            if is_before(Phrase::Absolute)
                || sentence.find(Phrase::Absolute).is_some_and(|it| it.place.start <= found.place.end + 2)
            {
                self.bound(nth, comparison.mirrored(), &limit.clone().negated())?;
            }
            self.bound(nth, comparison, &limit)
                .or_else(|| self.formula_of(nth).map(|own| self.compare(&own, comparison, &limit)))
        })
    }

    /// "The sum of n is at most …"
    pub(super) fn total_limit(
        &mut self,
        found: &Found,
        comparison: Comparison,
        limit: &Formula,
    ) -> Option<()> {
        let sentence = self.sentence;
        let is_length = sentence.has(Phrase::Length) || sentence.has(Phrase::String);
        let named: Vec<Formula> = sentence
            .parts_in(0..found.place.start)
            .filter_map(|(_, part)| part.formula())
            .filter(|it| !it.names().is_empty())
            .collect();
        let tests = self.variables.steps.iter().find_map(|step| {
            if let Step::Open { rounds: Rounds::Counted { count, .. }, are_cases: true } = step {
                Some(count)
            } else {
                None
            }
        });
        let mut subjects: Vec<Formula> = named.into_iter().filter(|it| Some(it) != tests).collect();
        let all = &self.variables.all;
        // "The total length of all q strings" is no total of `q`, which is one value.
        let is_summed = |nth: usize| !all[nth].path.is_empty() || all[nth].is_array() || all[nth].is_text;
        subjects.retain(|it| {
            it.name().is_none() || self.variables.subject(it, self.context).into_iter().any(is_summed)
        });
        if subjects.is_empty() && sentence.has(Phrase::Length) && !all.iter().any(|own| own.is_text) {
            subjects.extend(all.iter().rev().find_map(|own| own.item.length.clone()));
        }
        if subjects.is_empty() {
            let likely = (0..all.len()).rfind(|&nth| all[nth].is_text && is_length).or_else(|| {
                self.nearby
                    .last()
                    .copied()
                    .filter(|&nth| self.variables.is_list(nth) && !sentence.has(Phrase::OverTests))
            });
            subjects.push(self.formula_of(likely?)?);
        }
        subjects
            .into_iter()
            .for_each(|subject| self.compare(&Formula::Total(Box::new(subject)), comparison, limit));
        Some(())
    }
}
