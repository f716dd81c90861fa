//! From the sections of a statement to a description that accepts its samples, and what that leaves unread.

use super::Sample;
use super::claims::{Claim, claims_of, likely_claims, single_symbols, story_claims};
use super::digit_strings::mark_digit_strings;
use super::labels::label;
use super::layout::{self, Clause, Rounds, SampleLines, Step, format_line};
use super::phrases::{Grammar, Phrase};
use super::render::render;
use super::sections::Sections;
use super::sentence::{Sentence, analysed};
use super::variables::Variables;
use crate::input;
use crate::spec::{Source, Spec};

const GUESSED_LAYOUT: &str = "The layout of the lines is partly a guess from the samples.";

pub struct Described {
    pub description: String,
    pub unread: Vec<String>,
    pub guesses: Vec<String>,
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
    let forms = Some(layout::query_forms(sections, samples)).filter(|forms| !forms.is_empty());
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
        label(&mut variables, clauses, &input, grammar);
        mark_digit_strings(&mut variables, input.iter().chain(&constraints), grammar);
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
        let drafted =
            input::quick_draft(&Vec::from_iter(samples.iter().map(|sample| sample.input.as_bytes())))?;
        let unread = constraints.iter().chain(&input).map(|sentence| sentence.text.clone());
        Some(Described {
            description: drafted,
            unread: unread.collect(),
            guesses: vec![GUESSED_LAYOUT.into()],
        })
    })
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
    if all.iter().any(|(sentence, _)| grammar.matches(Phrase::JustOne, &sentence.template)) {
        claims.extend(single_symbols(variables, &claims));
    }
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
