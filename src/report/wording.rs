//! What became of a solution and of a run, in the plain words that every report shares.

use super::escape::escaped;
use super::numbers::{counted, grouped, time};
use super::search_summary;
use crate::problem::Verdict;
use crate::workflow::{
    BaselineChange, ChangeKind, Counterexample, Extent, ProblemResult, Report, SolutionResult,
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    Bad,
    /// Skipped, interrupted or run on nothing.
    Open,
    /// Its outputs were right, and it has undefined behaviour.
    Warned,
    /// It passed a search that proves little.
    Inconclusive,
    Good,
}

impl Grade {
    pub fn of(solution: &SolutionResult) -> Self {
        let is_cut_off = solution.is_unfinished() && solution.counterexample().is_none();
        match () {
            () if !solution.is_ok() => Self::Bad,
            () if solution.is_skipped() || is_cut_off || solution.is_untried() => Self::Open,
            () if solution.undefined_behaviour.is_some() => Self::Warned,
            () if solution.is_inconclusive() => Self::Inconclusive,
            () => Self::Good,
        }
    }

    pub fn sign(self) -> &'static str {
        match self {
            Self::Bad => "✗",
            Self::Open => "-",
            Self::Warned => "!",
            Self::Inconclusive => "?",
            Self::Good => "✓",
        }
    }
}

/// The id and the title.
pub fn problem_name(problem: &ProblemResult) -> String {
    escaped(
        &problem.title.as_ref().map_or_else(|| problem.id.clone(), |title| format!("{} {title}", problem.id)),
    )
}

/// A solution's path without the part that all of its problem's share.
pub fn short_name(problem: &ProblemResult, solution: &SolutionResult) -> String {
    let inside = solution
        .path
        .strip_prefix("solutions/")
        .and_then(|rest| rest.strip_prefix(&problem.id)?.strip_prefix('/'));
    escaped(inside.unwrap_or(&solution.path))
}

/// The reference first.
pub fn in_order(problem: &ProblemResult) -> Vec<&SolutionResult> {
    let mut solutions: Vec<&SolutionResult> = problem.solutions.iter().collect();
    solutions.sort_by_key(|solution| !solution.reference);
    solutions
}

/// Every solution that is not as it should be, with its problem.
pub fn failed(report: &Report) -> impl Iterator<Item = (&ProblemResult, &SolutionResult)> {
    let all =
        report.problems.iter().flat_map(|problem| problem.solutions.iter().map(move |it| (problem, it)));
    all.filter(|(_, solution)| !solution.is_ok())
}

/// The messages of all that kept the question from being answered, each once.
pub fn errors(report: &Report) -> Vec<&str> {
    let of_problems = || report.problems.iter().filter_map(|problem| problem.error.as_ref());
    let of_run = report.error.iter().filter(|error| !of_problems().any(|shown| shown == *error));
    of_run.chain(of_problems()).map(|error| error.message.as_str()).collect()
}

/// Those that did not fail, and whose pass is not a plain one.
pub fn doubted(report: &Report) -> impl Iterator<Item = &SolutionResult> {
    report.solutions().filter(|solution| matches!(Grade::of(solution), Grade::Warned | Grade::Inconclusive))
}

/// The counterexample that gives the verdict, and the first other one that breaks the expectation.
/// Any subtask may be the cause of a wrong score, so then each shows its own.
pub fn shown_failures(solution: &SolutionResult) -> impl Iterator<Item = &Counterexample> {
    let mut shown =
        if solution.has_claim() && !solution.is_ok() { solution.subtask_failures() } else { Vec::new() };
    if shown.is_empty() {
        shown.extend(solution.counterexample());
        shown.extend(solution.failures().skip(1).find(|it| !solution.permits(it)));
    }
    shown.into_iter()
}

/// `wrong answer on case 41, shrunk from 57 tokens to 3`
pub fn headline(found: &Counterexample) -> String {
    let place = match (&found.case, found.number) {
        (Some(case), _) => format!(" on {}", escaped(case)),
        (None, Some(number)) => format!(" on case {}", grouped(number)),
        (None, None) => String::new(),
    };
    let group = found.group.as_ref().filter(|_| found.case.is_none());
    let place = place + &group.map(|group| format!(" in the subtask {}", escaped(group))).unwrap_or_default();
    let shrunk = found.shrunk_from.map_or_else(String::new, |from| match found.tokens {
        tokens if tokens < from => {
            format!(", shrunk from {} to {}", counted(from as u64, "token"), grouped(tokens as u64))
        }
        _ => ", shrunk".to_owned(),
    });
    format!("{}{place}{shrunk}", found.verdict.in_words())
}

/// One line, already escaped.
pub fn sentence(solution: &SolutionResult) -> String {
    let message = escaped(&solution.message().unwrap_or_default());
    let score = solution.scoring.as_ref().zip(solution.score()).filter(|_| solution.program().is_some());
    let score = score.map(|(scoring, score)| format!("scores {score} of {}", scoring.total()));
    let mut text = match (solution.verdict(), solution.counterexample()) {
        (Verdict::Skipped, _) => return format!("skipped: {message}"),
        (Verdict::CompileError, _) => solution.verdict().in_words().to_owned(),
        _ if solution.has_claim() => score.clone().unwrap_or_default(),
        (_, Some(found)) => headline(found),
        (_, None) => passed(solution),
    };
    let (expectation, verdict) = (&solution.expectation, solution.verdict());
    let is_permitted =
        (solution.counterexample()).map_or(expectation.permits(verdict), |found| solution.permits(found));
    if verdict != Verdict::CompileError && !message.is_empty() {
        text += &format!(", but {message}");
    } else if solution.has_claim() && solution.is_ok() {
        text += if solution.extent == Extent::Whole { ", as expected" } else { " so far" };
    } else if verdict.is_failure() && is_permitted {
        text += if expectation.expects(verdict) { ", as expected" } else { ", which is allowed" };
    } else if verdict.is_failure() && expectation.must_fail() {
        text += &format!(", but it was expected to get {}", expectation.label());
    }
    if solution.is_inconclusive() {
        text = format!("inconclusive: {text}");
    }
    if solution.undefined_behaviour.is_some() {
        text += ", but it has undefined behaviour";
    }
    text.extend(
        score
            .filter(|_| {
                !solution.has_claim()
                    && solution.groups().iter().all(|group| group.verdict != Verdict::Skipped)
            })
            .map(|score| format!("; {score}")),
    );
    let cut_short = solution.runs.len() - solution.judged_runs().count();
    if cut_short > 0 {
        text += &format!("; {} cut short", counted(cut_short as u64, "later case"));
    }
    text.extend(solution.changes().first().map(|first| format!("; {}", change(first))));
    text
}

fn passed(solution: &SolutionResult) -> String {
    let stored = counted(solution.stored_cases(), "stored case");
    match &solution.search {
        Some(search) if solution.stored_cases() == 0 => search_summary::claim(search),
        Some(search) => format!("passed {stored}; {}", search_summary::claim(search)),
        None if solution.is_unfinished() => format!("interrupted, with no failure in {stored}"),
        None if solution.is_untried() => "had no case to run".to_owned(),
        None if solution.stored_cases() == 0 => "passed".to_owned(),
        None => format!("passed {stored}"),
    }
}

pub fn change(change: &BaselineChange) -> String {
    let place = change.case.as_ref().map(|case| format!(" on {}", escaped(case))).unwrap_or_default();
    match change.kind {
        ChangeKind::Verdict { before, after } => {
            format!("the verdict{place} changed from the baseline's {before} to {after}")
        }
        ChangeKind::Slower { before_ms, after_ms, machine_factor } => {
            let due_ms = before_ms * machine_factor;
            let is_alike = (0.9..=1.1).contains(&machine_factor);
            let here =
                if is_alike { String::new() } else { format!(", or {} on this machine", time(due_ms)) };
            let (ratio, after, before) = (after_ms / due_ms, time(after_ms), time(before_ms));
            format!("{ratio:.1} times slower than the baseline{place}: {after} against {before}{here}")
        }
    }
}

/// One line, already escaped.
pub fn verifiers(file: &crate::workflow::LibraryFile) -> String {
    match &file.verified_by[..] {
        [] => "verified by no problem".to_owned(),
        ids => format!("verified by {}", escaped(&ids.join(", "))),
    }
}

/// The last word on a run.
pub struct Conclusion {
    pub grade: Grade,
    pub text: String,
    /// Short remarks, such as the seed and the time.
    pub facts: Vec<String>,
}

impl Conclusion {
    pub fn of(report: &Report) -> Self {
        let count = |is_counted: fn(&SolutionResult) -> bool| {
            report.solutions().filter(|solution| is_counted(solution)).count() as u64
        };
        let (skipped, failed) = (count(|it| it.is_skipped()), count(|it| !it.is_ok()));
        let judged = counted(count(|_| true) - skipped, "solution");
        let is_check = report.command == "check" || report.solutions().any(SolutionResult::has_claim);
        let (good, bad) = if is_check { ("as expected", "not as expected") } else { ("passed", "failed") };
        let (grade, text) = match () {
            () if report.interrupted && failed > 0 => {
                (Grade::Open, format!("interrupted after {judged}, {failed} of them {bad}"))
            }
            () if report.interrupted => (Grade::Open, format!("interrupted after {judged}")),
            () if failed > 0 => (Grade::Bad, format!("{} of {judged} {bad}", grouped(failed))),
            () if report.error.is_some() => (Grade::Bad, "not everything could be judged".to_owned()),
            () if report.shard.is_some() => (Grade::Good, format!("nothing unexpected of {judged}")),
            () => {
                let warned = count(|it| it.undefined_behaviour.is_some());
                let remarks = [
                    (warned, "with undefined behaviour"),
                    (count(SolutionResult::is_inconclusive), "inconclusive"),
                ];
                let remarks = remarks
                    .iter()
                    .filter(|(count, _)| *count > 0)
                    .map(|(count, what)| format!(", {count} {what}"));
                let grade = doubted(report).map(Grade::of).min().unwrap_or(Grade::Good);
                (grade, format!("{judged} {good}{}", remarks.collect::<String>()))
            }
        };
        let reused = count(|it| it.reused);
        let mut facts = Vec::from_iter((skipped > 0).then(|| format!("{skipped} skipped")));
        facts.extend(
            (failed > 0 && report.error.is_some()).then(|| "not everything could be judged".to_owned()),
        );
        facts.extend((reused > 0).then(|| format!("{} reused (--fresh runs all)", grouped(reused))));
        if report.solutions().any(|solution| solution.search.is_some()) {
            facts.push(counted(
                report.solutions().map(|solution| solution.generated_cases()).sum(),
                "generated case",
            ));
            facts.push(format!("seed {}", report.seed));
        }
        facts.extend(
            report.personal_settings.as_ref().map(|path| format!("with your settings in {}", escaped(path))),
        );
        facts.extend(report.shard.map(|shard| format!("shard {shard}")));
        facts.extend(report.shards.map(|shards| format!("merged from {}", counted(shards, "shard"))));
        facts.push(time(report.seconds * 1000.0));
        Self { grade, text, facts }
    }
}
