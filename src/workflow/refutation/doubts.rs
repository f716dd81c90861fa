//! Decides whether a search that found no failure was a fair one.

use super::tally::Tally;
use crate::input::{LimitReach, guesses_in, is_drafted};
use crate::spec::Role;
use crate::workflow::error::{ReferenceError, SetupError};
use crate::workflow::results::{Doubt, DoubtKind, Ending, LEAST_COMPARED, SearchSummary};
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::source::InputSource;

const LOOSEN: &str = "check `require` and --where, and put what you can into the ranges";

/// Adds the reasons why the pass is inconclusive, and warnings about the generators and the checker.
pub fn add_doubts(
    tested: &SolutionUnderTest,
    source: &InputSource,
    tally: &Tally,
    summary: &mut SearchSummary,
) -> Result<(), SetupError> {
    let (prepared, worker) = (tested.prepared, tested.prepared.session.workers.first());
    let is_finished = summary.ending == Ending::Exhausted
        && tally.judged == summary.cases
        && (summary.unanswered == 0 || prepared.jury.needs_no_answer());
    let has_answers = tally.compared > 0 && prepared.jury.interactor.is_none();
    if has_answers && !tally.has_seen_output && tally.compared > 1 {
        let who = if tested.is_reference() {
            format!("the reference {}", prepared.reference_name())
        } else {
            "both programs".to_owned()
        };
        return Err(ReferenceError::Silent { who }.into());
    }
    let mut doubts = Vec::new();
    let mut doubt =
        |kind, message: Option<String>| doubts.extend(message.map(|message| Doubt { kind, message }));
    if tested.is_its_own_reference() {
        doubt(DoubtKind::OwnReference, Some("the solution is the reference, so only its crashes and limits can show; give another program with --ref".to_owned()));
    }
    if source.spec.as_ref().is_some_and(|spec| is_drafted(spec.text())) {
        let message = "the limits are guesses from the samples; put in the statement's, and delete the comment above them";
        doubt(DoubtKind::GuessedLimits, Some(message.to_owned()));
    }
    let guesses =
        source.spec.iter().filter(|spec| !is_drafted(spec.text())).flat_map(|spec| guesses_in(spec.text()));
    let guesses = Some(guesses.collect::<Vec<_>>().join(" ")).filter(|guesses| !guesses.is_empty());
    doubt(
        DoubtKind::GuessedLimits,
        guesses.map(|guesses| format!("{guesses} Correct the description, and delete that comment.")),
    );
    if prepared.problem.accepts_any_output() {
        let message = "several answers are right, so no output was checked; give a --checker (`refute template checker` starts one), or --checker tokens";
        doubt(DoubtKind::LenientChecker, Some(message.to_owned()));
    }
    if prepared.jury.tests_alone.as_ref().is_some_and(|alone| alone.is_disproved()) {
        summary
            .warnings
            .push("the rounds turned out not to be independent tests, so they were not run alone".to_owned());
    }
    summary.warnings.extend(source.size_note());
    if is_finished && !prepared.session.options.exhaustive {
        summary.warnings.extend(trivial_inputs(source, tally));
    }
    if !is_finished {
        doubt(DoubtKind::FewCompared, few_compared(tested, tally, summary));
        let degenerate = degenerate_inputs(source, tally, &summary.limits)
            .filter(|_| summary.cases > 1 || summary.ending == Ending::GaveUp);
        let small = no_large_input(source, tally).filter(|_| degenerate.is_none());
        let unreached = unreached(source, tally, &summary.limits).filter(|_| small.is_none());
        doubt(DoubtKind::NoLargeInput, small);
        doubt(DoubtKind::DegenerateInputs, degenerate.or(unreached));
    }
    if has_answers && summary.distinct_answers == 1 && tally.compared > 1 {
        let message =
            "all answers were the same, so a program that always prints that one would pass".to_owned();
        if is_finished { summary.warnings.push(message) } else { doubt(DoubtKind::OneAnswer, Some(message)) }
    }
    if let Some((is_fault, message)) = prepared.checker_leniency(&tally.samples)? {
        if is_fault {
            doubt(DoubtKind::LenientChecker, Some(message))
        } else {
            summary.warnings.push(message)
        }
    }
    summary.doubts = doubts;

    if let Some(error @ SetupError::Tool(_)) = source.first_rejection() {
        summary.warnings.push(format!("{error}; such inputs were not run"));
    }
    let is_starved = summary.ending == Ending::GaveUp
        || (summary.ending == Ending::Time && summary.cases < LEAST_COMPARED);
    // Trying a generator takes a few runs, which a slow one cannot afford.
    for program in
        source.programs.iter().filter(|program| is_starved && program.executable.quickest().as_millis() < 100)
    {
        summary
            .warnings
            .extend(program.seed_fault(worker)?.map(|fault| program.error(fault.in_words()).to_string()));
    }
    Ok(())
}

fn few_compared(tested: &SolutionUnderTest, tally: &Tally, summary: &SearchSummary) -> Option<String> {
    let jury = &tested.prepared.jury;
    let count = if tested.is_reference() { tally.compared } else { summary.compared };
    if count >= LEAST_COMPARED {
        return None;
    }
    if jury.reference.is_none() && !jury.needs_no_answer() && jury.voters.get().is_none() {
        return Some(
            "no output was checked, since there is no reference; give a brute force with --ref".to_owned(),
        );
    }
    let cure = match summary.ending {
        _ if jury.reference.is_some() && summary.unanswered > count => "the reference answers too few",
        Ending::Time => "give it longer with --time",
        Ending::Cases => "raise --cases",
        _ => "no other input could be made",
    };
    let inputs = if count == 1 { "1 input was".to_owned() } else { format!("{count} inputs were") };
    Some(format!(
        "only {inputs} {}, which proves little; {cure}",
        if tested.is_reference() { "answered" } else { "compared" }
    ))
}

fn trivial_inputs(source: &InputSource, tally: &Tally) -> Option<String> {
    let has_lists = source.spec.as_ref()?.slots().iter().any(|slot| slot.role == Role::Count);
    match tally.cases {
        1 => Some(format!("every input was the same; {LOOSEN}")),
        _ => (has_lists && tally.greatest_scale <= 1)
            .then(|| format!("no input had more than one item; {LOOSEN}")),
    }
}

fn degenerate_inputs(source: &InputSource, tally: &Tally, limits: &[LimitReach]) -> Option<String> {
    // Beside a generator program, the description need not be the measure of its inputs.
    source.generator.as_ref().filter(|_| source.programs.is_empty() && tally.judged > 0)?;
    if let Some(message) =
        trivial_inputs(source, tally).filter(|_| tally.cases == 1 || tally.cases >= LEAST_COMPARED)
    {
        return Some(message);
    }
    let is_stuck = |limit: &&LimitReach| {
        limit.least != limit.greatest && limit.seen_least.is_some() && limit.seen_least == limit.seen_greatest
    };
    let LimitReach { name, least, greatest, seen_least, .. } =
        limits.iter().find(is_stuck).filter(|_| tally.cases >= LEAST_COMPARED)?;
    Some(format!(
        "{name} was {} in every input, although its range is {least}..{greatest}; {LOOSEN}",
        seen_least.as_ref()?
    ))
}

fn unreached(source: &InputSource, tally: &Tally, limits: &[LimitReach]) -> Option<String> {
    source.generator.as_ref().filter(|generator| {
        !generator.is_capped() && source.programs.is_empty() && tally.cases >= LEAST_COMPARED
    })?;
    let missed: Vec<String> =
        limits.iter().filter(|limit| limit.is_far_short()).take(3).map(LimitReach::shortfall).collect();
    (!missed.is_empty()).then(|| {
        format!("{}, although nothing in the description was found to rule the rest out", missed.join("; "))
    })
}

fn no_large_input(source: &InputSource, tally: &Tally) -> Option<String> {
    let generator =
        source.generator.as_ref().filter(|generator| !generator.is_near_full_size(tally.greatest_scale))?;
    Some(format!(
        "no run came near full size: the longest input had {} items, and the limits allow about {}",
        tally.greatest_scale,
        generator.scales().end()
    ))
}
