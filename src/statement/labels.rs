//! The nouns by which a statement gives each value, and the values that a later sentence means by them.

use std::ops::Range;

use super::layout::Clause;
use super::nouns::Noun;
use super::phrases::{Grammar, Phrase};
use super::sentence::Sentence;
use super::variables::Variables;

/// A named value takes the nouns before its name. The unnamed ones of a line take the entries of its list, from the end.
pub fn label(variables: &mut Variables, clauses: &[Clause], input: &[Sentence], grammar: &Grammar) {
    for line in variables.all.chunk_by_mut(|one, other| one.line() == other.line()) {
        let given = line[0].item;
        let clause = clauses.get(given.clause).filter(|it| !it.is_certain && it.sentence == given.sentence);
        let Some((clause, sentence)) = clause.zip(input.get(given.sentence)) else { continue };
        let (Range { start, mut end }, count) = (clause.place.clone(), line.len());
        // "The first line and the second have two words."
        if sentence.nouns.iter().filter(|noun| clause.place.contains(&noun.place.start)).count() <= 2 {
            end = sentence.template.len();
        }
        let links = grammar
            .regexes(Phrase::ListLink)
            .iter()
            .flat_map(|regex| regex.find_iter(&sentence.template[start..end]).map(|link| start + link.end()));
        let mut starts: Vec<usize> = [start].into_iter().chain(links).collect();
        starts.truncate(if starts.len() > count { 1 } else { count });
        let mut previous = Vec::new();
        for (nth, variable) in line.iter_mut().enumerate() {
            let name_at = sentence.parts_in(start..end).find(|(_, part)| {
                part.formula().iter().flat_map(|it| it.name()).any(|name| variable.item.is_same_value(name))
            });
            let entry = (nth + starts.len()).saturating_sub(count);
            let place = match name_at {
                Some((at, _)) => sentence.parts_in(start..at).next_back().map_or(start, |last| last.0)..at,
                None => starts[entry]..starts.get(entry + 1).copied().unwrap_or(end),
            };
            // The noun of "x, y coordinates" is that of both.
            let is_attached = |noun: &Noun| {
                let between = name_at.and_then(|(at, _)| sentence.template.get(at + 3..noun.place.start));
                between.is_some_and(|it| {
                    !it.ends_with(' ') && !it.contains(char::is_alphabetic) && it.len() < 12
                })
            };
            let own =
                sentence.nouns.iter().filter(|noun| place.contains(&noun.place.start) || is_attached(noun));
            let stems = own.map(|noun| noun.stem.clone());
            variable.label = stems.filter(|stem| !grammar.matches(Phrase::AnyValue, stem)).collect();
            // "Two words A and B."
            if variable.label.is_empty() {
                variable.label.clone_from(&previous);
            }
            previous.clone_from(&variable.label);
        }
    }
}

/// Those whose label has a topic among these nouns, and of them those that have another of the nouns, if any do.
pub fn meant_by(nouns: &[&Noun], candidates: &[usize], variables: &Variables) -> Vec<usize> {
    let having = |values: &[usize], is_topic: bool| {
        Vec::from_iter(values.iter().copied().filter(|&nth| {
            nouns.iter().any(|it| it.is_topic == is_topic && variables.all[nth].label.contains(&it.stem))
        }))
    };
    let of_topic = having(candidates, true);
    Some(having(&of_topic, false)).filter(|narrower| !narrower.is_empty()).unwrap_or(of_topic)
}
