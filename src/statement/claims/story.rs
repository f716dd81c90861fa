//! What the story says of the input.

use super::graphs::assumed_shapes;
use super::{Claim, End, claims_of};
use crate::spec::Order;
use crate::statement::formula::Formula;
use crate::statement::phrases::{Grammar, Phrase};
use crate::statement::sections::Sections;
use crate::statement::sentence::{Part, Sentence, analysed};
use crate::statement::variables::{Context, Variables};

/// The story may have the limits that the rest lacks, and the kind of a graph. With the guarantees that it gives.
pub fn story_claims(
    variables: &Variables,
    stated: &[Claim],
    sections: &Sections,
    grammar: &Grammar,
) -> (Vec<Claim>, Vec<String>) {
    let mut story = analysed(sections.story.iter(), grammar, |_| false);
    let promises = story
        .iter()
        .filter(|sentence| {
            sections.constraints.is_empty() && grammar.matches(Phrase::Guarantee, &sentence.template)
        })
        .map(|sentence| sentence.text.clone())
        .collect();
    let shape_words = [
        Phrase::Simple,
        Phrase::NoLoops,
        Phrase::NoRepeatedEdges,
        Phrase::Connected,
        Phrase::Acyclic,
        Phrase::Directed,
    ];
    // The graph is told of at the start, and later sentences are about what is asked of it.
    let is_said = |phrase: &Phrase| {
        story.iter().enumerate().any(|(nth, sentence)| {
            (nth < 4 || *phrase == Phrase::Directed || grammar.matches(Phrase::Guarantee, &sentence.template))
                && grammar.matches(*phrase, &sentence.template)
        })
    };
    let is_undirected =
        sections.input.iter().chain(&sections.story).any(|line| grammar.matches(Phrase::Undirected, line));
    let is_said = |phrase: &Phrase| is_said(phrase) && !(*phrase == Phrase::Directed && is_undirected);
    let has_pairs = variables.all.iter().any(|own| own.place[2] == 1 && !own.path.is_empty());
    let mut claims = assumed_shapes(
        variables,
        stated,
        &Vec::from_iter(shape_words.into_iter().filter(|phrase| has_pairs && is_said(phrase))),
    );
    claims.extend(distinct_values(&mut story, variables, stated, grammar));
    let lacks = |wanted: usize, side: End| {
        !stated.iter().any(|claim| claim.bounds(wanted, side) || matches!(claim, Claim::Options(own, _) if *own == wanted) || matches!((claim, side), (&Claim::Ordered(own, _), End::High) | (&Claim::Ordered(_, own), End::Low) if own == wanted))
    };
    let mut likely = Vec::new();
    let lacks_alphabet = |wanted: usize| {
        variables.all[wanted].is_text
            && !stated.iter().any(
                |claim| matches!(claim, Claim::Characters(own, _) | Claim::Options(own, _) if *own == wanted),
            )
    };
    if (0..variables.all.len())
        .any(|nth| if variables.all[nth].is_text { lacks_alphabet(nth) } else { lacks(nth, End::High) })
    {
        for sentence in story
            .iter_mut()
            .filter(|sentence| {
                sentence.parts.iter().any(|part| !matches!(part, Part::Formula(Formula::Name(_))))
                    || variables.all.iter().any(|own| own.is_text)
            })
            .take(20)
        {
            sentence.analyse(grammar, |phrase| {
                (Phrase::Between..=Phrase::AtLeast).contains(&phrase)
                    || (Phrase::Lowercase..=Phrase::Binary).contains(&phrase)
                    || phrase == Phrase::Length
            });
            let is_named = |nth: usize| {
                sentence.parts.iter().any(|part| {
                    matches!(part, Part::Chain(_))
                        || part
                            .formula()
                            .iter()
                            .flat_map(Formula::names)
                            .any(|name| variables.meant(name, Context::default()).contains(&nth))
                })
            };
            let told = claims_of(sentence, None, variables, stated, grammar).0;
            let line_of = |claim: &Claim| match claim {
                Claim::Bound { variable, .. } if *variable > 0 || variables.steps.len() == 1 => {
                    Some(variables.all[*variable].place[0])
                }
                _ => None,
            };
            let first_line = told.iter().find_map(line_of);
            // A limit that names no value may be about something else.
            likely.extend(told.iter().filter_map(|claim| match claim {
                Claim::Bound { variable, end, limit, .. }
                    if limit.plain.is_empty() && line_of(claim).is_some_and(|it| Some(it) == first_line) =>
                {
                    Some(Claim::LikelyLimit(*variable, *end, limit.text.clone()))
                }
                _ => None,
            }));
            claims.extend(told.into_iter().filter(|claim| match claim {
                Claim::Bound { variable, end, .. } => lacks(*variable, *end) && is_named(*variable),
                // The story quotes letters that stand for strings, too.
                Claim::Characters(variable, class) => {
                    let mut tokens = variables.all[*variable].tokens();
                    let is_example = class.len() == 1
                        && class.contains(char::is_lowercase)
                        && !grammar.matches(Phrase::Consists, &sentence.template);
                    lacks_alphabet(*variable)
                        && !is_example
                        && (!class.contains(char::is_alphabetic)
                            || tokens.any(|token| token.contains(char::is_alphabetic)))
                }
                _ => false,
            }));
        }
    }
    ([claims, likely].concat(), promises)
}

/// "The weights all differ", of the values that the input gives as weights.
fn distinct_values(
    story: &mut [Sentence],
    variables: &Variables,
    stated: &[Claim],
    grammar: &Grammar,
) -> Vec<Claim> {
    let mut claims = Vec::new();
    for sentence in story.iter_mut().filter(|it| grammar.matches(Phrase::Guarantee, &it.template)) {
        sentence.analyse(grammar, |phrase| phrase == Phrase::Distinct);
        let is_topic = |&nth: &usize| {
            sentence.nouns.iter().any(|noun| noun.is_topic && variables.all[nth].label.contains(&noun.stem))
        };
        claims.extend(claims_of(sentence, None, variables, stated, grammar).0.into_iter().filter(|claim| {
            match claim {
                Claim::Order(list, Order::Distinct) => is_topic(list),
                Claim::RoundOrder { order: Order::Distinct, keys, .. } => keys.iter().all(is_topic),
                _ => false,
            }
        }));
    }
    claims
}
