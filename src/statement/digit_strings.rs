//! Tells the strings of digits from the numbers.

use super::formula::Formula;
use super::labels::meant_by;
use super::phrases::{Grammar, Phrase};
use super::sentence::{Part, Sentence};
use super::variables::{Context, Variable, Variables};

/// Digits are a text where the statement speaks of them as one.
pub fn mark_digit_strings<'s>(
    variables: &mut Variables,
    sentences: impl Iterator<Item = &'s Sentence>,
    grammar: &Grammar,
) {
    let (mut texts, mut numbers, mut huge) = (Vec::new(), Vec::new(), Vec::new());
    for (number, sentence) in sentences.enumerate() {
        let is_of_strings =
            [Phrase::String, Phrase::Binary, Phrase::Digits].into_iter().any(|phrase| sentence.has(phrase));
        let meant = |formula: &Formula| {
            formula.name().map_or(Vec::new(), |name| variables.meant(name, Context::default()))
        };
        for (_, part) in sentence.free_parts() {
            match part {
                Part::Chain(chain) => {
                    for side in chain.groups.iter().flatten() {
                        numbers.extend(meant(side).into_iter().filter(|&nth| {
                            !variables
                                .is_character(side.name().unwrap_or(&super::formula::Name::plain("")), nth)
                        }));
                        texts.extend(
                            if let Formula::Bars(inner) = side { meant(inner) } else { Vec::new() }
                                .into_iter()
                                .filter(|_| {
                                    chain.groups[0][0].integer().is_some_and(|low| low > 0)
                                        || chain.comparisons == [crate::spec::Comparison::Equal]
                                }),
                        );
                        let is_power = |end: &Formula| matches!(end, Formula::Binary(crate::spec::Binary::Power, base, power) if base.integer() == Some(10) && power.integer().is_some());
                        huge.extend(
                            meant(side).into_iter().filter(|_| chain.groups.iter().flatten().any(is_power)),
                        );
                    }
                }
                _ if is_of_strings || sentence.has(Phrase::OfLength) => {
                    texts.extend(part.formula().iter().flat_map(meant))
                }
                _ if sentence.has_limit() && !sentence.has(Phrase::Length) => {
                    numbers.extend(part.formula().iter().flat_map(meant))
                }
                _ => {}
            }
        }
        if grammar.matches(Phrase::DigitCount, &sentence.template)
            && !variables.all.iter().any(|own| own.is_text)
        {
            let given = variables.last_given(Some(number)).into_iter();
            huge.extend(given.filter(|&nth| !variables.all[nth].is_array() && !numbers.contains(&nth)));
        }
        if sentence.has_limit() && !sentence.has(Phrase::Length) && !is_of_strings {
            let topics = Vec::from_iter(sentence.nouns.iter().filter(|noun| noun.is_topic));
            numbers.extend(meant_by(&topics, &Vec::from_iter(0..variables.all.len()), variables));
        }
        let has_text = variables.all.iter().any(|own| own.is_text && own.item.sentence == number);
        texts.extend((0..variables.all.len()).filter(|&nth| {
            is_of_strings
                && !has_text
                && variables.all[nth].item.sentence == number
                && variables.all[nth].item.is_unnamed()
        }));
        numbers.extend(
            sentence
                .found
                .iter()
                .flat_map(|found| [0, 1].map(|nth| sentence.value(found, nth)))
                .flatten()
                .flat_map(|argument| {
                    argument
                        .names()
                        .into_iter()
                        .flat_map(|name| variables.meant(name, Context::default()))
                        .collect::<Vec<_>>()
                })
                .filter(|&nth| !variables.is_list(nth)),
        );
    }
    for nth in 0..variables.all.len() {
        let own = &variables.all[nth];
        let is_width =
            |size: &Variable| own.tokens().all(|token| size.tokens().any(|it| it.parse() == Ok(token.len())));
        let is_grid = variables.rows_of(nth).is_some()
            && !own.is_array()
            && own.tokens().next().is_some_and(|token| token.len() > 2)
            && variables.all[..nth].iter().any(is_width)
            && (own.seen.len() > 2 || own.tokens().all(|token| token.bytes().all(|digit| digit <= b'1')))
            && own.item.is_unnamed();
        let is_text = (is_grid || texts.contains(&nth))
            && !numbers.contains(&nth)
            && !own.is_array()
            && own.tokens().all(|token| !token.contains(['-', '.']))
            && own.tokens().any(|token| token.len() > 1);
        variables.all[nth].is_big_number = huge.contains(&nth);
        variables.all[nth].is_text |= is_text || huge.contains(&nth);
    }
}
