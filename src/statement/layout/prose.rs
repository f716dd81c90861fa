//! Finds in the sentences about the input a clause for each line, or run of lines, that they tell of.

use std::ops::Range;

use super::{Clause, Item};
use crate::statement::formula::{Formula, Name};
use crate::statement::phrases::{Found, Grammar, Phrase};
use crate::statement::sentence::{Part, Sentence};

pub fn from_prose(
    sentences: &[Sentence],
    constraints: &[Sentence],
    query_forms: &[Vec<Item>],
    grammar: &Grammar,
) -> Vec<Clause> {
    let bounded: Vec<String> = sentences.iter().chain(constraints).flat_map(bounded_names).collect();
    let (mut clauses, mut known): (Vec<Clause>, Vec<(Item, bool)>) = (Vec::new(), Vec::new());
    for (nth, sentence) in sentences.iter().enumerate().filter(|(_, it)| !it.has(Phrase::QueryKind)) {
        if let Some(first) = clauses.first_mut()
            && sentence.tells_of_last_line(grammar)
        {
            first.has_last_line = true;
            continue;
        }
        let marks: Vec<_> = sentence
            .found
            .iter()
            .filter(|found| matches!(found.phrase, Phrase::Rows | Phrase::Row | Phrase::Line))
            .collect();
        let starts: Vec<usize> = [0]
            .into_iter()
            .chain(marks.iter().skip(1).map(|mark| mark.place.start))
            .chain([sentence.template.len()])
            .collect();
        for (part, range) in starts.windows(2).map(|pair| pair[0]..pair[1]).enumerate() {
            let mark = marks.get(part);
            // "Line i + 1" is one of some rows.
            let has_index = |mark: &Found| {
                let mut formulas = sentence.parts_in(mark.place.clone()).filter_map(|(_, it)| it.formula());
                formulas.any(|it| it.names().contains(&&Name::plain("i")))
            };
            let kind = mark
                .map(|it| if it.phrase == Phrase::Line && has_index(it) { Phrase::Row } else { it.phrase });
            let of_singles = known.iter().filter(|(_, is_column)| !is_column || kind != Some(Phrase::Rows));
            let mut clause = clause_in(sentence, range, &Vec::from_iter(of_singles.map(|(item, _)| item)));
            let mut items = clause.lines.pop().unwrap_or_default();
            items.iter_mut().for_each(|item| {
                item.is_bounded = item.name.as_ref().is_some_and(|name| bounded.contains(&name.base))
            });
            // Where the prose is in another script, a Latin word with no limit is a word.
            items.retain(|item| {
                let is_word = |name: &Name| name.base.len() > 2 && name.subscripts.is_empty();
                grammar.has_latin_prose || item.is_bounded || !item.name.iter().any(is_word)
            });
            clause.is_grid = grammar.matches(Phrase::Grid, &sentence.template[clause.place.clone()]);
            clause.is_unspaced = grammar.matches(Phrase::Unspaced, &sentence.template[clause.place.clone()]);
            (clause.sentence, clause.alternatives) = (nth, query_forms.to_vec());
            if let Some(mark) = mark.filter(|mark| mark.phrase == Phrase::Rows) {
                clause.rows = match (sentence.value(mark, 0), sentence.value(mark, 1)) {
                    (from, Some(to)) => {
                        // Statements miscount the lines before the rows.
                        let others = [1, 0, 2, 3, 4].into_iter().map(|before| to.clone().plus(-before));
                        let is_fixed = from.iter().all(|from| from.integer().is_some());
                        let stated = from.map(|from| to.clone().counted_from(&from));
                        stated.into_iter().chain(others.filter(|_| is_fixed)).collect()
                    }
                    (count, _) => Vec::from_iter(count),
                };
            }
            clause.is_row = kind.is_some_and(|kind| kind != Phrase::Line);
            let is_given = (sentence.has(Phrase::Gives) || clause.starts_test)
                && !sentence.has(Phrase::OverTests)
                && (!items.is_empty()
                    || !clause.counts.is_empty()
                    || clauses.is_empty()
                    || sentence.has(Phrase::String));
            let last = clauses.last_mut();
            let goes_on = |last: &Clause| {
                last.is_row
                    && last.lines.is_empty()
                    && (kind.is_none_or(|kind| kind == Phrase::Row)
                        || clause.rows == last.rows && (last.counts.is_empty() || clause.rows.is_empty()))
            };
            match last {
                Some(last) if goes_on(last) && (mark.is_some() || is_given) => {
                    if last.sentence == nth {
                        (last.place.end, last.is_grid) = (clause.place.end, last.is_grid || clause.is_grid);
                    }
                    last.counts.extend(clause.counts);
                    last.is_unspaced |= clause.is_unspaced;
                    last.has_spaces |= clause.has_spaces;
                    last.lines.extend((!items.is_empty()).then(|| items.clone()));
                }
                Some(last) if mark.is_none() && !is_given => {
                    last.gives_tests |= clause.gives_tests;
                    if last.is_row && last.counts.is_empty() {
                        last.counts.extend(clause.counts.into_iter().filter(|it| it.integer().is_some()));
                    }
                    let is_list = items.len() > 2 && last.lines.is_empty();
                    items.retain(|item| {
                        !last.spare.contains(item)
                            && (grammar.has_latin_prose || item.is_bounded || item.is_indexed || is_list)
                    });
                    last.spare.extend(items);
                    let told = last.sentence;
                    for earlier in clauses.iter_mut().filter(|it| it.sentence == told) {
                        earlier.has_spaces |= clause.has_spaces;
                    }
                    continue;
                }
                None if mark.is_none() && !is_given && !items.iter().any(|it| it.is_bounded) => continue,
                last => {
                    // "The first line and the second have s and t."
                    let is_only_named =
                        |last: &Clause| part > 0 && last.place.end <= marks[part - 1].place.end + 4;
                    if let Some(last) = last.filter(|it| {
                        is_only_named(it) || mark.is_none() && !(it.gives_tests && clause.starts_test)
                    }) {
                        last.spare.extend(
                            items.iter().filter(|it| grammar.has_latin_prose || it.is_bounded).cloned(),
                        );
                    }
                    clause.is_doubtful = mark.is_none();
                    clause.lines.extend((!items.is_empty()).then(|| items.clone()));
                    clauses.push(clause);
                }
            }
            // A name that only a comparison or an explanation has may still be given later.
            known.extend(
                items.into_iter().take(1).map(|item| (item, clauses.last().is_some_and(|it| it.is_row))),
            );
        }
    }
    clauses
}

pub fn bounded_names(sentence: &Sentence) -> Vec<String> {
    let has_limit = sentence.has_limit();
    let formulas = sentence.parts.iter().flat_map(|part| match part {
        Part::Chain(chain) => chain.groups.concat(),
        _ => Vec::from_iter(part.formula().filter(|_| has_limit)),
    });
    formulas
        .flat_map(|formula| Vec::from_iter(formula.names().into_iter().map(|name| name.base.clone())))
        .collect()
}

pub fn clause_in(sentence: &Sentence, range: Range<usize>, known: &[&Item]) -> Clause {
    let within = |phrase: Phrase| {
        sentence
            .found
            .iter()
            .filter(|found| found.phrase == phrase && range.contains(&found.place.start))
            .collect::<Vec<_>>()
    };
    let counts: Vec<(usize, Formula)> = within(Phrase::Count)
        .into_iter()
        .filter_map(|found| Some((found.place.start, sentence.value(found, 0)?)))
        .collect();
    let ends = |found| sentence.value(found, 0).zip(sentence.value(found, 1));
    let spans = within(Phrase::Between).into_iter().filter_map(ends);
    let mut items: Vec<Item> = spans
        .filter_map(|(first, last)| match Part::of_list(&[first, Formula::Dots, last])? {
            Part::Sequence(first, last) => Some(Item::sequence(&first, &last)),
            _ => None,
        })
        .collect();
    let parts = Vec::from_iter(sentence.free_parts().into_iter().filter(|(at, _)| range.contains(at)));
    let mention = |letter| {
        let has_it = |formula: Formula| formula.names().contains(&&Name::plain(letter));
        parts.iter().position(|(_, part)| part.formula().is_some_and(has_it))
    };
    // "The range i and j" and "the operation i x", where nothing has them as subscripts.
    let are_values = mention("i").is_some_and(|nth| {
        mention("j").is_some()
            || parts.get(nth + 1).is_some_and(|(at, next)| {
                at - parts[nth].0 <= 5 && next.formula().is_some_and(|it| it.name().is_some())
            })
    }) && !sentence
        .parts
        .iter()
        .filter_map(Part::formula)
        .any(|it| it.name().is_some_and(Name::is_generic));
    for &(at, part) in parts.iter().filter(|(at, _)| !sentence.follows(Phrase::Owner, *at)) {
        let named = |formula: &Formula| formula.names().into_iter().map(Item::named).collect::<Vec<_>>();
        let mentioned = match part {
            Part::Sequence(first, last) => vec![Item::sequence(first, last)],
            Part::Formula(formula) => named(formula),
            Part::Chain(chain) => chain.groups.iter().flatten().flat_map(named).collect(),
        };
        for mut item in mentioned {
            // In `H (0 ≤ H_{a,b} ≤ 9)` both are one value.
            let is_same = |other: &Item| match part {
                Part::Chain(_) => item.name.iter().any(|name| other.is_same_value(name)),
                _ => other.is_same_item(&item),
            };
            let is_listed = matches!(part, Part::Formula(_))
                && counts
                    .iter()
                    .any(|(start, count)| count.integer().is_some() && (*start..start + 36).contains(&at));
            let is_index = |name: &Name| {
                name.is_index()
                    && !is_listed
                    && !are_values
                    && !sentence.follows(Phrase::GivenName, at)
                    && (name.base != "k"
                        || items.iter().any(|item| {
                            item.name
                                .iter()
                                .any(|other| other.subscripts.contains(&Formula::Name(name.clone())))
                        }))
            };
            if items.iter().any(is_same)
                || item.name.iter().any(is_index)
                || (known.iter().copied().any(is_same)
                    && item.length.is_none()
                    && !item.is_indexed
                    && !is_listed)
            {
                continue;
            }
            let count =
                counts.iter().rfind(|(start, _)| *start < at).or(counts.first()).map(|(_, count)| count);
            if item.length.is_none()
                && item.is_indexed
                && count.is_some_and(|count| count.integer().is_none_or(|count| count > 6))
                && !count.and_then(Formula::name).is_some_and(|name| item.is_same_value(name))
            {
                item.length = count.cloned();
            }
            items.push(item);
        }
    }
    Clause {
        lines: vec![items],
        counts: counts.into_iter().map(|(_, count)| count).collect(),
        gives_tests: !within(Phrase::Tests).is_empty(),
        starts_test: !within(Phrase::EachTest).is_empty(),
        has_spaces: sentence.has(Phrase::Spaces),
        place: range,
        ..Clause::default()
    }
}
