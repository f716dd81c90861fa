//! Which values a phrase is about.

use super::Reader;
use crate::statement::formula::Formula;
use crate::statement::labels::meant_by;
use crate::statement::phrases::{Found, Phrase};

/// Bytes of the template between two names of one list, at most.
const WIDEST_LINK: usize = 16;

impl Reader<'_> {
    /// The list of formulas that a phrase is about: the nearest before it, or else after it.
    pub(super) fn named_subjects(&self, found: &Found) -> Vec<Formula> {
        let is_value = |formula: &Formula| {
            !formula.names().is_empty()
                && (self.variables.write(formula, self.context).is_some_and(|it| !it.has_index)
                    || formula
                        .names()
                        .iter()
                        .all(|name| !self.variables.meant(name, self.context).is_empty()))
        };
        let named: Vec<(usize, Formula)> = self
            .sentence
            .free_parts()
            .into_iter()
            .filter_map(|(at, part)| Some((at, part.formula().filter(is_value)?)))
            .collect();
        let is_link = |from: usize, to: usize| {
            to - from <= WIDEST_LINK
                && self.sentence.template[from..to].matches('(').count()
                    <= self.sentence.template[from..to].matches(')').count()
                && self.sentence.template[from..to]
                    .split(' ')
                    .filter(|word| word.chars().filter(|it| it.is_alphabetic()).count() > 3)
                    .count()
                    == 0
                && !self.sentence.found.iter().any(|other| {
                    (from..to).contains(&other.place.start)
                        && !(other.place == found.place && found.phrase == Phrase::Apart)
                        && !matches!(other.phrase, Phrase::Filler | Phrase::Total | Phrase::Pairs)
                })
        };
        let lists: Vec<&[(usize, Formula)]> = named.chunk_by(|one, other| is_link(one.0, other.0)).collect();
        // In "N is at most 9, and the height is at most 5", the second limit has a topic of its own.
        let has_new_topic = |from: usize| {
            let topics =
                self.sentence.nouns.iter().filter(|it| it.is_topic && it.place.end <= found.place.start);
            topics.map(|it| it.place.start).any(|topic| {
                (self.sentence.template.starts_with('(') && from < topic
                    || self
                        .sentence
                        .found
                        .iter()
                        .any(|it| it.phrase.is_limit() && (from..topic).contains(&it.place.start)))
                    && !self
                        .sentence
                        .found
                        .iter()
                        .any(|it| it.phrase == Phrase::Length && it.place.start == topic)
            })
        };
        let before =
            lists.iter().rfind(|list| list[0].0 < found.place.end).filter(|it| !has_new_topic(it[0].0));
        let after = lists.iter().find(|list| list[0].0 >= found.place.end);
        let is_adjective = matches!(
            found.phrase,
            Phrase::Positive
                | Phrase::NonNegative
                | Phrase::Distinct
                | Phrase::Real
                | Phrase::Even
                | Phrase::Odd
                | Phrase::Prime
                | Phrase::Binary
        );
        let is_next = after.is_some_and(|list| list[0].0 - found.place.end <= 2 * WIDEST_LINK)
            && self.gives_values
            && is_adjective
            && !self.sentence.template[..found.place.start].ends_with(" is ")
            && !self
                .sentence
                .found
                .iter()
                .any(|it| it.phrase == Phrase::Topic && it.place.end == found.place.start);
        let list = if is_next {
            after
        } else {
            before.or(after.filter(|_| self.gives_values || self.sentence.has(Phrase::Total)))
        };
        list.iter().flat_map(|list| list.iter().map(|(_, formula)| formula.clone())).collect()
    }

    /// The values given so far that the last topic before a phrase means, unless a name is nearer.
    pub(super) fn labelled_subjects(&self, found: &Found, suits: impl Fn(usize) -> bool) -> Vec<usize> {
        let (sentence, all) = (self.sentence, &self.variables.all);
        let before = || sentence.nouns.iter().filter(|noun| noun.place.end <= found.place.start);
        let Some(topic) = before().rfind(|noun| noun.is_topic) else { return Vec::new() };
        let is_named = sentence.free_parts().into_iter().any(|(at, part)| {
            (topic.place.start.saturating_sub(WIDEST_LINK)..found.place.start).contains(&at)
                && part
                    .formula()
                    .iter()
                    .flat_map(Formula::names)
                    .any(|name| !self.variables.meant(name, self.context).is_empty())
        });
        let limits = sentence.found.iter().filter(|it| it.phrase.is_limit());
        let start = limits.map(|it| it.place.end).filter(|&end| end <= topic.place.start).max().unwrap_or(0);
        let nouns =
            Vec::from_iter(before().filter(|it| (start..=topic.place.start).contains(&it.place.start)));
        let last = self.nearby.last().copied().filter(|_| self.context.sentence.is_some());
        let given = (0..last.map_or(all.len(), |last| last + 1)).filter(|&nth| !is_named && suits(nth));
        meant_by(&nouns, &Vec::from_iter(given), self.variables)
    }

    /// Of those that `suits`. Without a name, it is the values just given, and of them those that `lack` it.
    pub(super) fn subjects(
        &self,
        found: &Found,
        suits: impl Fn(usize) -> bool,
        lack: impl Fn(usize) -> bool,
    ) -> Vec<usize> {
        let formulas = self.named_subjects(found);
        let named: Vec<usize> = formulas
            .iter()
            .flat_map(Formula::names)
            .flat_map(|name| self.variables.meant(name, self.context))
            .filter(|&nth| suits(nth))
            .collect();

        let is_within_test = self.sentence.has(Phrase::EachTest)
            || !self.sentence.has(Phrase::Tests) && !self.nearby.contains(&0);
        let is_meant_value =
            |nth: usize| suits(nth) && lack(nth) && !(self.variables.counts_tests(nth) && is_within_test);
        let is_meant = |nth: &usize| is_meant_value(*nth);
        let (nearby, all): (Vec<usize>, Vec<usize>) = (
            self.nearby.iter().copied().filter(is_meant).collect(),
            (0..self.variables.all.len()).filter(is_meant).collect(),
        );
        let labelled = self.labelled_subjects(found, is_meant_value);
        if !labelled.is_empty() && !self.sentence.has(Phrase::AllValues) {
            return labelled;
        }
        let is_in_input = self.context.sentence.is_some();
        let unnamed = if self.sentence.has(Phrase::AllValues) && !self.gives_values {
            all
        } else if is_in_input && !nearby.is_empty() {
            nearby
        } else if self.gives_values {
            Vec::new()
        } else {
            all
        };
        let is_stated = !named.iter().any(|&nth| lack(nth))
            && !unnamed.is_empty()
            && is_in_input
            && self.sentence.find(Phrase::Topic).is_none_or(|topic| topic.place.end >= found.place.start)
            && self
                .sentence
                .parts_in(0..found.place.start)
                .next_back()
                .is_none_or(|(at, _)| found.place.start - at > WIDEST_LINK);
        if named.is_empty() || is_stated { unnamed } else { named }
    }

    pub(super) fn is_text(&self, nth: usize) -> bool {
        self.variables.all[nth].is_text
    }
}
