//! Adds shards' results up to what one machine would have found.

use std::collections::BTreeMap;

use crate::input::LimitReach;
use crate::workflow::stored::cut_short;
use crate::workflow::{
    AnswerCount, DoubtKind, Ending, ErrorKind, ErrorReport, Extent, LEAST_COMPARED, ProblemResult, Report,
    SCHEMA, SearchSummary, SolutionResult,
};

const ANSWERS_KEPT: usize = 8;

/// `parts` are of one run. With [`Extent::Part`], some of its shards are not among them.
pub fn join(parts: Vec<Report>, extent: Extent) -> Report {
    let mut whole = Report { schema: SCHEMA, shards: Some(parts.len() as u64), ..Report::default() };
    for report in parts {
        (whole.command, whole.seed) = (report.command, report.seed);
        whole.seconds = whole.seconds.max(report.seconds);
        whole.error = whole.error.or(report.error);
        for (place, problem) in report.problems.into_iter().enumerate() {
            match whole.problems.get_mut(place) {
                Some(known) => add_problem(known, problem),
                None => whole.problems.push(problem),
            }
        }
    }
    for problem in &mut whole.problems {
        problem.fingerprint.clear();
        // A shard that met an error left some of the problem's cases unrun.
        let extent = if problem.error.is_some() { Extent::Part } else { extent };
        problem.solutions.iter_mut().for_each(|solution| conclude(solution, extent));
    }
    whole.aggregate();
    whole
}

fn add_problem(whole: &mut ProblemResult, part: ProblemResult) {
    whole.error = whole.error.take().or(part.error);
    add_new(&mut whole.warnings, part.warnings);
    for solution in part.solutions {
        let unbuilt = |it: &SolutionResult| it.program().is_none().then(|| it.verdict());
        match whole.solutions.iter_mut().find(|known| known.path == solution.path) {
            Some(known) if unbuilt(known) != unbuilt(&solution) => {
                let why = if unbuilt(known).is_some() { known.message() } else { solution.message() };
                let why = why.unwrap_or_default();
                let message = format!("{} was built by some shards and not by others: {why}", solution.path);
                whole.error.get_or_insert(ErrorReport::new(ErrorKind::Toolchain, message));
            }
            Some(known) => add_solution(known, solution),
            None => whole.solutions.push(solution),
        }
    }
}

fn add_solution(whole: &mut SolutionResult, part: SolutionResult) {
    let has_run = |it: &SolutionResult| !it.reused && (!it.runs.is_empty() || it.search.is_some());
    whole.reused = (whole.reused || part.reused) && !has_run(whole) && !has_run(&part);
    whole.reused_cases += part.reused_cases;
    whole.seconds += part.seconds;
    if part.extent == Extent::Interrupted {
        whole.extent = part.extent;
    }
    whole.runs.extend(part.runs);
    whole.found.extend(part.found);
    whole.undefined_behaviour = whole
        .undefined_behaviour
        .take()
        .into_iter()
        .chain(part.undefined_behaviour)
        .min_by_key(|found| found.input.len());
    whole.slowest =
        whole.slowest.take().into_iter().chain(part.slowest).max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms));
    match (&mut whole.search, part.search) {
        (Some(known), Some(search)) => add_search(known, search),
        (known, search) => *known = known.take().or(search),
    }
    match (&mut whole.baseline, part.baseline) {
        (Some(known), Some(baseline)) => known.changes.extend(baseline.changes),
        (known, baseline) => *known = known.take().or(baseline),
    }
}

fn conclude(solution: &mut SolutionResult, extent: Extent) {
    let mut failures = std::mem::take(&mut solution.found);
    // Parts of one search may each have found a counterexample, and the smallest is the best.
    failures.sort_by_key(|failure| (failure.tokens, failure.input.len()));
    for failure in failures {
        let is_better_known = failure.case.is_none()
            && solution.found.iter().any(|kept| {
                kept.case.is_none() && kept.verdict == failure.verdict && kept.group == failure.group
            });
        solution.found.extend((!is_better_known).then_some(failure));
    }
    cut_short(solution);
    if solution.is_decided_by_stored_cases() && !solution.has_claim() {
        solution.search = None;
    }
    if !solution.is_unfinished() {
        solution.extent = extent;
    }
}

fn add_search(whole: &mut SearchSummary, part: SearchSummary) {
    let rank = |ending: &Ending| match ending {
        Ending::Exhausted => 0,
        Ending::Cases | Ending::Time | Ending::GaveUp => 1,
        Ending::Interrupted => 2,
        Ending::Refuted => 3,
    };
    whole.ending = std::cmp::max_by_key(part.ending, whole.ending, rank);
    whole.cpu_quantiles_ms = joint_quantiles([whole, &part]);
    if part.cases > 0 {
        whole.least_tokens =
            if whole.cases > 0 { whole.least_tokens.min(part.least_tokens) } else { part.least_tokens };
    }
    whole.greatest_tokens = whole.greatest_tokens.max(part.greatest_tokens);
    whole.cases += part.cases;
    whole.unanswered += part.unanswered;
    whole.compared += part.compared;
    whole.checked += part.checked;
    part.subtasks.into_iter().for_each(|(name, cases)| *whole.subtasks.entry(name).or_default() += cases);
    // What one part lacked, another may have had.
    whole.doubts.retain(|doubt| part.doubts.iter().any(|other| other.kind == doubt.kind));
    whole.doubts.retain(|doubt| doubt.kind != DoubtKind::FewCompared || whole.compared < LEAST_COMPARED);
    whole.seconds = whole.seconds.max(part.seconds);
    whole.costs.extend(part.costs);
    whole.limits.iter_mut().zip(part.limits).for_each(|(known, reach)| add_reach(known, reach));
    add_new(&mut whole.warnings, part.warnings);

    let mut counts: BTreeMap<String, u64> = BTreeMap::new();
    for AnswerCount { answer, count } in whole.answers.drain(..).chain(part.answers) {
        *counts.entry(answer).or_default() += count;
    }
    whole.distinct_answers = whole.distinct_answers.max(part.distinct_answers).max(counts.len());
    whole.answers.extend(counts.into_iter().map(|(answer, count)| AnswerCount { answer, count }));
    whole.answers.sort_by_key(|answer| std::cmp::Reverse(answer.count));
    whole.answers.truncate(ANSWERS_KEPT);
}

fn joint_quantiles(searches: [&SearchSummary; 2]) -> Vec<f64> {
    let weighted = searches.iter().flat_map(|search| {
        let weight = search.cases as f64 / search.cpu_quantiles_ms.len() as f64;
        search.cpu_quantiles_ms.iter().map(move |&time| (time, weight))
    });
    let mut weighted: Vec<(f64, f64)> = weighted.collect();
    weighted.sort_by(|left, right| left.0.total_cmp(&right.0));
    let total: f64 = weighted.iter().map(|(_, weight)| weight).sum();
    let count = searches[0].cpu_quantiles_ms.len().max(searches[1].cpu_quantiles_ms.len());
    let quantile = |step: usize| {
        let mut remaining = total * step as f64 / (count - 1).max(1) as f64;
        let reached = weighted.iter().find(|(_, weight)| {
            remaining -= weight;
            remaining <= 0.0
        });
        Some(reached.or(weighted.last())?.0)
    };
    (0..count).filter_map(quantile).collect()
}

fn add_reach(whole: &mut LimitReach, part: LimitReach) {
    let value = |text: &String| text.replace([',', '_'], "").parse::<f64>().unwrap_or(f64::NAN);
    let goes_past = |known: &Option<String>, seen: &Option<String>, sign: f64| match (known, seen) {
        (Some(known), Some(seen)) => sign * value(seen) > sign * value(known),
        (known, _) => known.is_none(),
    };
    if !whole.reached_least && (part.reached_least || goes_past(&whole.seen_least, &part.seen_least, -1.0)) {
        (whole.seen_least, whole.reached_least) = (part.seen_least, part.reached_least);
    }
    if !whole.reached_greatest
        && (part.reached_greatest || goes_past(&whole.seen_greatest, &part.seen_greatest, 1.0))
    {
        (whole.seen_greatest, whole.reached_greatest) = (part.seen_greatest, part.reached_greatest);
    }
}

fn add_new(known: &mut Vec<String>, more: Vec<String>) {
    for text in more {
        known.extend((!known.contains(&text)).then_some(text));
    }
}
