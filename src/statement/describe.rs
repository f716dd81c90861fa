//! From the sections of a statement to a description that accepts its samples, and what that leaves unread.

use super::Sample;
use super::claims::{Claim, End, assumed_shapes, claims_of, likely_claims};
use super::formula::Formula;
use super::labels::label;
use super::layout::{self, Clause, Item, Rounds, SampleLines, Step, format_line};
use super::phrases::{Grammar, Phrase};
use super::render::render;
use super::sections::Sections;
use super::sentence::{Part, Sentence, sentences};
use super::variables::{Context, Variable, Variables};
use crate::input;
use crate::spec::{Source, Spec};

/// Of each section, no more are read.
const MOST_SENTENCES: usize = 80;
const GUESSED_LAYOUT: &str = "The layout of the lines is partly a guess from the samples.";

pub struct Described {
    pub description: String,
    pub unread: Vec<String>,
    pub guesses: Vec<String>,
}

fn analysed<'l>(
    lines: impl Iterator<Item = &'l String>,
    grammar: &Grammar,
    is_wanted: impl Fn(Phrase) -> bool,
) -> Vec<Sentence> {
    let mut all: Vec<Sentence> =
        lines.flat_map(|line| sentences(line, grammar)).take(MOST_SENTENCES).collect();
    all.iter_mut().for_each(|sentence| sentence.analyse(grammar, &is_wanted));
    all
}

pub fn describe(sections: &Sections, samples: &[Sample], grammar: &Grammar) -> Option<Described> {
    let formats: Vec<_> = sections.input.iter().map(|line| format_line(line)).collect();
    let prose =
        sections.input.iter().zip(&formats).filter(|(_, format)| format.is_none()).map(|(line, _)| line);
    let (input, constraints) =
        (analysed(prose, grammar, |_| true), analysed(sections.constraints.iter(), grammar, |_| true));
    let blocks: Vec<Vec<_>> = formats
        .split(Option::is_none)
        .filter(|block| !block.is_empty())
        .map(|block| block.iter().flatten().cloned().collect())
        .collect();
    let forms = Some(query_forms(sections, samples)).filter(|forms| !forms.is_empty());
    let forms = forms.unwrap_or_else(|| layout::query_kinds(&input));
    let mut readings: Vec<Vec<Clause>> = vec![layout::from_prose(&input, &constraints, &forms, grammar)];
    if let Some((whole, others)) = blocks
        .split_first()
        .filter(|(whole, _)| whole[0].items.first().is_some_and(|first| first.literal.is_none()))
    {
        readings.insert(0, layout::from_formats(whole, others, &forms));
    }
    let lines: Vec<SampleLines> = samples.iter().map(SampleLines::of).collect();
    let described = readings.iter().filter(|clauses| !clauses.is_empty()).find_map(|clauses| {
        let (steps, is_guess) = layout::best_layout(clauses, &lines)?;
        let mut variables = Variables::new(&steps, layout::observe(&steps, &lines));
        mark_digit_strings(&mut variables, input.iter().chain(&constraints), grammar);
        label(&mut variables, clauses, &input, grammar);
        let is_prose = !clauses[0].is_certain;
        let numbered = input.iter().enumerate().map(|(nth, sentence)| (sentence, is_prose.then_some(nth)));
        let all: Vec<_> = constraints.iter().map(|sentence| (sentence, None)).chain(numbered).collect();
        let mut described = with_claims(&variables, &all, sections, samples, grammar)?;
        described.guesses.extend(is_guess.then(|| GUESSED_LAYOUT.into()));
        if steps.iter().any(|step| matches!(step, Step::Open { rounds: Rounds::Until(_), .. })) {
            described.guesses.push("The number of rounds is a guess.".into());
        }
        Some(described)
    });
    described.or_else(|| {
        let drafted = input::draft(&Vec::from_iter(samples.iter().map(|sample| sample.input.as_bytes())))?;
        let unread = constraints.iter().chain(&input).map(|sentence| sentence.text.clone());
        Some(Described {
            description: drafted,
            unread: unread.collect(),
            guesses: vec![GUESSED_LAYOUT.into()],
        })
    })
}

/// Lines such as `1 x y`, which stand alone or start an item of a list.
fn query_forms(sections: &Sections, samples: &[Sample]) -> Vec<Vec<Item>> {
    let lines = samples.iter().flat_map(|sample| sample.input.lines().take(MOST_SENTENCES));
    let commands: Vec<&str> = lines.filter_map(|line| line.split(' ').next()).collect();
    let form = |text: &str, is_code: bool| {
        let text = text.replace('$', "");
        let (word, arguments) = text.trim().split_once(' ').unwrap_or((text.trim(), ""));
        if word.len() > 1 && word.starts_with(char::is_alphabetic) && commands.contains(&word) {
            let values = format_line(&format!("\t0 {arguments}"))?.items.split_off(1);
            let command = Item { literal: Some(word.into()), ..Item::default() };
            return values.iter().all(|it| it.name.is_some()).then(|| [vec![command], values].concat());
        }
        let mut items = format_line(&format!("\t{text}"))?.items;
        let is_word =
            |first: &&mut Item| first.name.as_ref().is_some_and(|name| is_code && name.subscripts.is_empty());
        if let Some(first) = items.first_mut().filter(is_word) {
            first.literal = first.name.take().map(|name| name.base);
        }
        (items.first()?.literal.is_some() && items[1..].iter().all(|item| item.name.is_some()))
            .then_some(items)
    };
    let of_line = |line: &String| {
        let line = line.trim_start_matches(['"', '“', '\'']);
        let ends =
            line.char_indices().map(|(at, _)| at).chain([line.len()]).take(60).filter(|&at| {
                at == line.len() || line[at..].starts_with([':', '—', '(', '"', '”', '–', '：'])
            });
        let leading = ends
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
            .find_map(|end| form(&line[..end], line.starts_with('`')));
        let quoted =
            ['`', '"'].into_iter().flat_map(|quote| line.split(quote).enumerate().skip(1).step_by(2));
        let inner = quoted.filter_map(|(nth, code)| {
            form(code, !code.starts_with('$'))
                .filter(|items| items.len() > 1 || (nth == 1 && line.starts_with('`')))
        });
        Vec::from_iter(leading.into_iter().chain(inner))
    };
    let all = [&sections.input, &sections.story].map(|lines| {
        lines.iter().take(MOST_SENTENCES).flat_map(of_line).fold(
            Vec::new(),
            |mut forms: Vec<Vec<Item>>, form| {
                forms.extend(forms.iter().all(|other| other[0].literal != form[0].literal).then_some(form));
                forms
            },
        )
    });
    all.into_iter()
        .find(|forms| forms.len() > 1 && forms.iter().any(|form| form.len() > 1))
        .unwrap_or_default()
}

/// Digits are a text where the statement speaks of them as one.
fn mark_digit_strings<'s>(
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
            && own.item.is_unnamed();
        let is_text = (is_grid || texts.contains(&nth))
            && !numbers.contains(&nth)
            && !own.is_array()
            && own.tokens().all(|token| !token.contains(['-', '.']))
            && own.tokens().any(|token| token.len() > 1);
        variables.all[nth].is_text |= is_text || huge.contains(&nth);
    }
}

fn with_claims(
    variables: &Variables,
    all: &[(&Sentence, Option<usize>)],
    sections: &Sections,
    samples: &[Sample],
    grammar: &Grammar,
) -> Option<Described> {
    let (mut claims, mut sources, mut is_held) = (Vec::new(), Vec::new(), Vec::new());
    for (nth, &(sentence, number)) in all.iter().enumerate() {
        let (own, is_understood) = claims_of(sentence, number, variables, &claims, grammar);
        sources.extend(own.iter().map(|_| Some(nth)));
        claims.extend(own);
        is_held.push(is_understood);
    }
    let (from_story, promises) = story_claims(variables, &claims, sections, grammar);
    claims.extend(from_story);
    claims.extend(likely_claims(variables, &claims, grammar));
    let promises = promises.into_iter().filter(|promise| all.iter().all(|(own, _)| own.text != *promise));
    sources.resize(claims.len(), None);
    let accepted = |claims: &[&Claim]| {
        let (description, guesses) = render(variables, claims)?;
        let spec = Spec::parse(Source::new("statement", &description)).ok()?;
        samples
            .iter()
            .all(|sample| input::read(&spec, sample.input.as_bytes()).is_ok())
            .then_some((description, guesses))
    };
    let mut kept: Vec<&Claim> = claims.iter().collect();
    if accepted(&kept).is_none() {
        kept.clear();
        for (claim, source) in claims.iter().zip(&sources) {
            kept.push(claim);
            if accepted(&kept).is_none() {
                kept.pop();
                source.iter().for_each(|&nth| is_held[nth] = false);
            }
        }
    }
    let (description, guesses) = accepted(&kept)?;
    let unread = all
        .iter()
        .zip(is_held)
        .filter(|(_, is_held)| !is_held)
        .map(|((sentence, _), _)| sentence.text.clone());
    Some(Described { description, unread: unread.chain(promises).collect(), guesses })
}

/// The story may have the limits that the rest lacks, and the kind of a graph. With the guarantees that it gives.
fn story_claims(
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
        story
            .iter()
            .take(if *phrase == Phrase::Directed { MOST_SENTENCES } else { 4 })
            .any(|sentence| grammar.matches(*phrase, &sentence.template))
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
                    lacks_alphabet(*variable)
                        && (!class.contains(char::is_alphabetic)
                            || tokens.any(|token| token.contains(char::is_alphabetic)))
                }
                _ => false,
            }));
        }
    }
    ([claims, likely].concat(), promises)
}
