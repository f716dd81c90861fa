//! The nouns by which a statement gives each value, and the values that a later sentence means by them.

use std::ops::Range;

use super::layout::Clause;
use super::nouns::Noun;
use super::phrases::{Grammar, Phrase};
use super::sentence::Sentence;
use super::variables::Variables;

/// A named value takes the nouns before its name. The unnamed ones of a line take the entries of its list, from the end.
pub fn label(variables: &mut Variables, clauses: &[Clause], input: &[Sentence], grammar: &Grammar) {
    for line in variables.all.chunk_by_mut(|one, other| one.place[..2] == other.place[..2]) {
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
        for (nth, variable) in line.iter_mut().enumerate() {
            let name_at = sentence.parts_in(start..end).find(|(_, part)| {
                part.formula().iter().flat_map(|it| it.name()).any(|name| variable.item.is_same_value(name))
            });
            let entry = (nth + starts.len()).saturating_sub(count);
            let place = match name_at {
                Some((at, _)) => sentence.parts_in(start..at).next_back().map_or(start, |last| last.0)..at,
                None => starts[entry]..starts.get(entry + 1).copied().unwrap_or(end),
            };
            let is_attached = |noun: &Noun| name_at.is_some_and(|(at, _)| noun.place.start == at + 3);
            let own =
                sentence.nouns.iter().filter(|noun| place.contains(&noun.place.start) || is_attached(noun));
            variable.label = own.map(|noun| noun.stem.clone()).collect();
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
