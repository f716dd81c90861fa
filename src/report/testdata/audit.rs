//! The grade of a test set, and its holes.

use super::rows::{
    answer_shares, headline, labelled, limit_rows, mutant_rows, print_outcome, short_path, solution_rows,
};
use crate::report::escape::{escaped, escaped_lines};
use crate::report::failure_text;
use crate::report::numbers::{counted, time};
use crate::report::style::{BAD, CAUTION, GOOD, STRONG, paint};
use crate::workflow::testdata::{Audit, Change, Hole, HoleKind, Margin, Outcome};

/// Of each long list. The JSON has all.
const LISTED: usize = 10;
const CODE_COLUMNS: usize = 100;

pub fn print_audit(outcome: &Outcome<Audit>) {
    print_outcome(outcome, |audit| {
        let id = &outcome.id;
        let mut lines = vec![headline(audit.is_ok(), &verdict(audit))];
        let duplicates = audit.duplicates.iter().map(|names| paint(CAUTION, escaped(&names.join(" = "))));
        lines.extend(labelled("duplicates", cut_short(duplicates.collect())));
        lines.extend(limit_rows(&audit.missed_limits));
        if !audit.answers.is_empty() {
            let shares = answer_shares(&audit.answers, audit.answered_cases);
            lines.extend(labelled(
                "answers",
                [if audit.skewed { paint(CAUTION, format!("skewed: {shares}")) } else { shares }],
            ));
        }
        lines.extend(solution_rows(id, &audit.solutions));
        lines.extend(audit.margin.iter().flat_map(|margin| margin_rows(id, margin)));
        lines.extend(mutant_rows(&audit.mutants));
        let alike = audit
            .not_told_apart
            .iter()
            .map(|change| format!("line {}: {}", change.line, code(&change.after)));
        lines.extend(labelled("alike", cut_short(alike.collect())));

        for (place, hole) in audit.holes.iter().enumerate() {
            let is_first = !audit.holes[..place].iter().any(|earlier| shares_input(earlier, hole));
            let others = audit.holes[place + 1..].iter().filter(|later| shares_input(hole, later));
            if is_first {
                lines.extend(hole_lines(id, hole, others.flat_map(|other| &other.mutant).collect()));
            }
        }
        lines
    });
}

fn verdict(audit: &Audit) -> String {
    let (holes, cases) = (counted(audit.holes.len() as u64, "hole"), counted(audit.cases as u64, "case"));
    let fixed = audit.holes.iter().filter(|hole| hole.fixed).count();
    let fixable = audit.holes.iter().filter(|hole| hole.counterexample.is_some()).count();
    match (fixed, fixable) {
        _ if audit.holes.is_empty() => format!("no hole found in {cases}"),
        (0, 0) => format!("{holes} in {cases}"),
        (0, _) => format!("{holes} in {cases}; `--fix` adds inputs for {fixable}"),
        _ => format!("{holes} in {cases}; added inputs for {fixed}"),
    }
}

fn shares_input(one: &Hole, other: &Hole) -> bool {
    let inputs = one.counterexample.as_ref().zip(other.counterexample.as_ref());
    one.mutant.is_some()
        && other.mutant.is_some()
        && inputs.is_some_and(|(one, other)| one.input == other.input)
}

fn hole_lines(id: &str, hole: &Hole, others: Vec<&Change>) -> Vec<String> {
    let subject =
        if hole.path.is_empty() { String::new() } else { paint(STRONG, short_path(id, &hole.path)) + "  " };
    let invalid = if hole.kind == HoleKind::InvalidInput { "invalid: " } else { "" };
    let mut lines = vec![
        String::new(),
        headline(hole.fixed, &format!("{subject}{invalid}{}", escaped_lines(&hole.message))),
    ];
    if let Some(change) = &hole.mutant {
        lines.extend(labelled(
            "mutant",
            [
                paint(GOOD, format!("- {}", code(&change.before))),
                paint(BAD, format!("+ {}", code(&change.after))),
            ],
        ));
    }
    match &hole.counterexample {
        Some(found) => lines.push(failure_text::details(found)),
        None if hole.kind == HoleKind::WrongSolutionPasses => {
            lines.push("  no input that stops it was found".to_owned())
        }
        None => {}
    }
    let others = others.iter().map(|change| format!("line {}: {}", change.line, code(&change.after)));
    lines.extend(labelled("also stops", cut_short(others.collect())));
    lines
}

fn margin_rows(id: &str, margin: &Margin) -> Vec<String> {
    let Margin { slowest_accepted: accepted, fastest_too_slow: too_slow, .. } = margin;
    let took = |cpu_ms, at_least| format!("{}{}", if at_least { "over " } else { "" }, time(cpu_ms));
    let mut rows = vec![format!(
        "slowest accepted: {}, {}",
        short_path(id, &accepted.path),
        took(accepted.cpu_ms, accepted.at_least)
    )];
    rows.extend(too_slow.iter().map(|slow| {
        let ratio = slow.cpu_ms / accepted.cpu_ms.max(0.001);
        format!(
            "fastest too slow: {}, {}, {ratio:.1} times as long",
            short_path(id, &slow.path),
            took(slow.cpu_ms, slow.at_least)
        )
    }));
    rows.push(match margin.suggested_limit_ms {
        Some(suggested) => {
            format!("suggested time limit: {} (it is {})", time(suggested), time(margin.time_limit_ms))
        }
        None => paint(CAUTION, "no time limit parts them safely"),
    });
    labelled("time", rows)
}

fn code(line: &str) -> String {
    let end = line.char_indices().nth(CODE_COLUMNS).map_or(line.len(), |(at, _)| at);
    escaped(&line[..end]) + if end < line.len() { "…" } else { "" }
}

fn cut_short(mut rows: Vec<String>) -> Vec<String> {
    let hidden = rows.len().saturating_sub(LISTED);
    rows.truncate(LISTED);
    rows.extend((hidden > 0).then(|| format!("and {hidden} more; --format json lists all")));
    rows
}
