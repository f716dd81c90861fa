//! The lines that `gen` and `audit` share.

use crate::input::LimitReach;
use crate::report::escape::escaped;
use crate::report::failure_text::labelled_rows;
use crate::report::numbers::{counted, percent};
use crate::report::output::{print, print_error};
use crate::report::style::{BAD, CAUTION, GOOD, STRONG, paint};
use crate::workflow::AnswerCount;
use crate::workflow::testdata::{MutationScore, Outcome, SetScore, SolutionOnSet};

const ANSWERS_SHOWN: usize = 4;

/// Prints the heading, and then the error or the lines of the result.
pub fn print_outcome<T>(outcome: &Outcome<T>, lines: impl FnOnce(&T) -> Vec<String>) {
    let name: Vec<String> =
        [Some(&outcome.id), outcome.title.as_ref()].into_iter().flatten().map(|part| escaped(part)).collect();
    print(&paint(STRONG.underline(), name.join(" ")));
    match (&outcome.result, &outcome.error) {
        (Some(result), _) => print(&(lines(result).join("\n") + "\n")),
        (None, Some(error)) => print_error(&error.message),
        (None, None) => print(&paint(CAUTION, "interrupted; nothing has changed")),
    }
}

pub fn headline(is_good: bool, text: &str) -> String {
    format!("{} {text}", if is_good { paint(GOOD, "✓") } else { paint(BAD, "✗") })
}

/// The label stands only beside the first of the texts.
pub fn labelled(label: &str, texts: impl IntoIterator<Item = String>) -> Vec<String> {
    let labels = std::iter::once(label).chain(std::iter::repeat(""));
    labelled_rows(&labels.zip(texts).collect::<Vec<_>>())
}

pub fn limit_rows(missed: &[LimitReach]) -> Vec<String> {
    let shortfall = |limit: &LimitReach| {
        let LimitReach { name, least, greatest, .. } = limit;
        let ends = [(limit.reached_least, least), (limit.reached_greatest, greatest)];
        let ends: Vec<&str> =
            ends.iter().filter(|(is_reached, _)| !is_reached).map(|(_, end)| end.as_str()).collect();
        let text = match limit.seen_least.as_ref().zip(limit.seen_greatest.as_ref()) {
            Some((low, high)) => {
                format!("{name} never reaches {}: it stays within {low}..{high}", ends.join(" or "))
            }
            None => format!("{name} never occurs"),
        };
        paint(CAUTION, escaped(&text))
    };
    labelled("limits", missed.iter().map(shortfall))
}

pub fn answer_shares(answers: &[AnswerCount], cases: u64) -> String {
    let shown = answers
        .iter()
        .take(ANSWERS_SHOWN)
        .filter(|answer| answer.count > 1 || answers.len() <= ANSWERS_SHOWN);
    let others = cases - shown.clone().map(|answer| answer.count).sum::<u64>();
    let shares = shown.map(|answer| {
        let text = if answer.answer.is_empty() { "(nothing)".to_owned() } else { escaped(&answer.answer) };
        format!("{} {text}", percent(answer.count as f64, cases as f64))
    });
    let rest = (others > 0).then(|| match others {
        _ if others == cases => "all different".to_owned(),
        _ => format!("{} others", percent(others as f64, cases as f64)),
    });
    shares.chain(rest).collect::<Vec<_>>().join(" · ")
}

pub fn solution_rows(id: &str, solutions: &[SolutionOnSet]) -> Vec<String> {
    let row = |solution: &SolutionOnSet| {
        let mut parts = vec![match &solution.stopped_by[..] {
            _ if let Some(score) = &solution.score => score_text(score),
            [] if solution.must_fail => {
                paint(BAD, format!("is not stopped, though it should get {}", solution.expected))
            }
            [] if solution.unexpected.is_some() => paint(BAD, "fails"),
            [] => format!("passes {}", counted(solution.cases_run as u64, "case")),
            [only] => format!("is stopped by {} alone", escaped(only)),
            [first, others @ ..] => {
                format!("is stopped by {} and at least {} more", escaped(first), others.len())
            }
        }];
        parts.extend(
            solution
                .passes_groups
                .iter()
                .map(|group| paint(BAD, format!("passes the group {}", escaped(group)))),
        );
        parts.extend(solution.unexpected.iter().map(|it| {
            paint(
                CAUTION,
                format!(
                    "gets {} on {}, which is neither expected nor allowed",
                    it.verdict,
                    escaped(&it.case)
                ),
            )
        }));
        format!("{} {}", short_path(id, &solution.path), parts.join(", "))
    };
    labelled("solutions", solutions.iter().map(row))
}

fn score_text(
    SetScore { score, expected_score, scores_too_much, scores_too_little, .. }: &SetScore,
) -> String {
    let unexpected = format!("scores {score}, though it should score {expected_score}");
    match (scores_too_much, scores_too_little) {
        (true, _) => paint(BAD, unexpected),
        (_, true) => paint(CAUTION, unexpected),
        _ => format!("scores {score}, as expected"),
    }
}

pub fn short_path(id: &str, path: &str) -> String {
    escaped(path.strip_prefix(&format!("solutions/{id}/")).unwrap_or(path))
}

pub fn mutant_rows(mutants: &MutationScore) -> Vec<String> {
    let MutationScore { stopped, surviving, not_told_apart, .. } = *mutants;
    let told_apart = stopped + surviving;
    let score = format!("{stopped} of {told_apart} stopped ({})", percent(stopped as f64, told_apart as f64));
    let mut text = if surviving > 0 { paint(CAUTION, score) } else { score };
    if not_told_apart > 0 {
        text += &format!("; {not_told_apart} more that no input was found to tell from the reference");
    }
    labelled("mutants", (told_apart + not_told_apart > 0).then_some(text))
}
