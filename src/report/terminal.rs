//! Events as text for people: results on stdout, and progress and warnings on stderr.

use std::sync::atomic::{AtomicBool, Ordering};

use super::escape::{escaped, escaped_lines};
use super::failure_text::{details, explanation, labelled_rows, proof};
use super::numbers::{counted, grouped, memory, time};
use super::output::{columns, print, print_aside, print_error};
use super::progress::Progress;
use super::search_summary;
use super::style::{BAD, CAUTION, FAINT, GOOD, STRONG, paint, style_of};
use super::table::{scores, timings};
use super::testdata::slowest_rows;
use super::wording::{
    Conclusion, Grade, errors, failed, headline, problem_name, sentence, short_name, verifiers,
};
use crate::problem::Verdict;
use crate::workflow::{
    Ending, Event, Events, LibraryFile, ProblemResult, Report, SolutionResult, milliseconds,
};

/// Of more stored cases than this, `test` lists only the first that fail.
const CASES_LISTED: usize = 40;
const FAILURES_RECALLED: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verbosity {
    Quiet,
    Normal,
    Verbose,
}

/// Whether the results are of files that have been saved again since.
pub type OutdatedTest = std::sync::Arc<dyn Fn() -> bool + Send + Sync>;

pub struct Terminal {
    is_outdated: OutdatedTest,
    /// The command whose results are printed. `None` leaves stdout to something else.
    command: Option<&'static str>,
    verbosity: Verbosity,
    exhaustive: bool,
    progress: Progress,
    is_after_blank_line: AtomicBool,
}

impl Terminal {
    pub fn new(command: Option<&'static str>, verbosity: Verbosity, is_outdated: OutdatedTest) -> Self {
        Self {
            is_outdated,
            command,
            verbosity,
            exhaustive: false,
            progress: Progress::new(),

            is_after_blank_line: AtomicBool::new(true),
        }
    }

    /// Makes it say so when a search did not get through every input.
    pub fn promising_every_input(mut self) -> Self {
        self.exhaustive = true;
        self
    }

    /// Makes a pipe get a line of progress now and then, for a job that takes minutes.
    pub fn logging_progress(mut self) -> Self {
        self.progress.is_logged = self.verbosity > Verbosity::Quiet;
        self
    }

    /// Takes the progress bar off the screen.
    pub fn clear(&self) {
        self.progress.clear_for(|| {});
    }

    /// A line break at either end of `text` asks for a blank line there, and two such make one.
    fn print(&self, text: &str) {
        let had_blank_line = self.is_after_blank_line.swap(text.ends_with('\n'), Ordering::Relaxed);
        print(text.strip_prefix('\n').filter(|_| had_blank_line).unwrap_or(text));
    }

    fn show_result(&self, command: &str, event: Event) {
        let is_quiet = self.verbosity == Verbosity::Quiet;
        match event {
            Event::Judged(..) | Event::Provisional(..) | Event::ProblemFinished(_)
                if (self.is_outdated)() => {}
            Event::Built { .. } | Event::ProblemStarted(_) if is_quiet => {}
            Event::Judged(_, solution) if is_quiet && Grade::of(solution) == Grade::Good => {}
            Event::Built { programs, cached, took } if programs > cached => {
                let reused =
                    if cached > 0 { format!("; {cached} more came from the cache") } else { String::new() };
                let built = counted((programs - cached) as u64, "program");
                self.print(&paint(FAINT, format!("built {built} in {}{reused}", time(milliseconds(took)))));
            }
            Event::Provisional(name, found) => {
                let title = format!("{}  {}", paint(STRONG, escaped(name)), headline(found));
                let caveat = paint(CAUTION, "provisional, until the checked builds have run");
                self.progress.hold(format!("… {title} ({caveat})\n\n{}\n ", details(found)));
            }
            Event::Description(text) => {
                let advice = "to change it: refute describe --statement … > FILE, edit that, and add --input-file FILE";
                let rows = super::failure_text::description_rows(text, advice);
                self.print(&format!("{}\n", rows.join("\n")));
            }
            Event::ProblemStarted(problem) => self.print(&problem_heading(problem)),
            Event::Judged(problem, solution) => self.print(&self.solution(command, problem, solution)),
            Event::ProblemFinished(problem) => {
                if !problem.solutions.is_empty() && !is_quiet {
                    self.print(&format!("\n{}", timings(problem, columns())));
                    scores(problem, columns()).iter().for_each(|table| self.print(&format!("\n{table}")));
                }
                problem.error.iter().for_each(|error| print_error(&error.message));
            }
            Event::Finished(report) => self.conclude(report),
            _ => {}
        }
    }

    fn solution(&self, command: &str, problem: &ProblemResult, solution: &SolutionResult) -> String {
        let mut lines = vec![self.verdict_line(problem, solution)];
        if command == "test" {
            lines.extend(case_lines(solution));
        }
        if let Some(search) = &solution.search {
            let shows_coverage =
                command != "check" || self.verbosity == Verbosity::Verbose || !solution.is_ok();
            if shows_coverage && solution.counterexample().is_none() && solution.slowest.is_none() {
                lines.extend(labelled_rows(&search_summary::rows(search)));
            }
            lines.extend(search.all_warnings().map(|warning| format!("  {}", caution(warning))));
        }
        let blocks = match command {
            _ if !solution.has_claim() || !solution.is_ok() => explanation(solution),
            "stress" => proof(solution),
            _ => Vec::new(),
        };
        lines.extend(blocks.iter().map(|block| format!("\n{block}")));

        if lines.last().is_some_and(|last| last.starts_with('\n')) {
            lines.push(String::new());
        }
        if let Some(slowest) = &solution.slowest {
            lines.extend(labelled_rows(&slowest_rows(slowest, solution.time_limit_ms())));
        }
        lines.join("\n")
    }

    fn verdict_line(&self, problem: &ProblemResult, solution: &SolutionResult) -> String {
        // No heading has named the problem.
        let name = if self.verbosity == Verbosity::Quiet {
            escaped(&solution.path)
        } else {
            short_name(problem, solution)
        };
        let (grade, name) = (Grade::of(solution), paint(STRONG, name));
        let mut line = format!("{} {name}  {}", paint(style_of(grade), grade.sign()), sentence(solution));
        let stopped_short = |ending| !matches!(ending, Ending::Exhausted | Ending::Refuted);
        if self.exhaustive && solution.search.as_ref().is_some_and(|search| stopped_short(search.ending)) {
            line += &format!(", {}", paint(CAUTION, "not finished: there are more valid inputs"));
        }
        if solution.reused {
            line += &paint(FAINT, " (reused)");
        } else if solution.reused_cases > 0 {
            line += &paint(FAINT, format!(" ({} reused)", counted(solution.reused_cases, "stored case")));
        }
        line
    }

    fn conclude(&self, report: &Report) {
        let Conclusion { grade, text, facts } = Conclusion::of(report);
        let is_shown = |file: &&LibraryFile| file.verified_by.is_empty() || self.verbosity > Verbosity::Quiet;
        let library = report
            .library
            .iter()
            .filter(is_shown)
            .map(|file| format!("  {}  {}", escaped(&file.path), paint(FAINT, verifiers(file))));
        if let Some(lines) = Some(library.collect::<Vec<_>>()).filter(|lines| !lines.is_empty()) {
            self.print(&format!("\n{}\n{}", paint(STRONG.underline(), "Library"), lines.join("\n")));
        }
        if report.error.is_none() || report.solutions().next().is_some() {
            let sign = if grade == Grade::Open { String::new() } else { format!("{} ", grade.sign()) };
            self.print(&format!("\n{} · {}", paint(style_of(grade), sign + &text), facts.join(" · ")));
        }
        // By now they have scrolled out of sight.
        if report.problems.len() > 1 {
            for (_, solution) in failed(report).take(FAILURES_RECALLED) {
                self.print(&format!("  {}  {}", paint(STRONG, escaped(&solution.path)), sentence(solution)));
            }
            if let more @ 1.. = failed(report).skip(FAILURES_RECALLED).count() {
                self.print(&format!("  and {} more", grouped(more as u64)));
            }
        }
        let is_last_shown = |error| report.problems.last().is_some_and(|it| it.error.as_ref() == Some(error));
        report
            .error
            .iter()
            .filter(|error| !is_last_shown(*error))
            .for_each(|error| print_error(&error.message));
    }
}

impl Events for Terminal {
    fn emit(&self, event: Event) {
        match event {
            Event::Status { task, detail, .. } if !self.progress.is_shown => {
                return print_aside(&escaped(&format!("{task}: {detail}")));
            }
            Event::Progress { task, fraction, detail } | Event::Status { task, fraction, detail } => {
                return self.progress.show(task, fraction, detail);
            }
            _ => {}
        }
        self.progress.clear_for(|| match (event, self.command) {
            (Event::Warning(warning), _) => print_aside(&caution(warning)),
            (Event::Notice(notice), _) => print_aside(&paint(FAINT, escaped(notice))),
            (Event::Detail(detail), _) if self.verbosity == Verbosity::Verbose => {
                print_aside(&paint(FAINT, escaped(detail)))
            }
            (_, Some(command)) => self.show_result(command, event),
            // The JSON may well be going to a file.
            (Event::Finished(report), None) => errors(report).into_iter().for_each(print_error),
            (_, None) => {}
        });
    }
}

fn caution(warning: &str) -> String {
    format!("{} {}", paint(CAUTION, "warning:"), escaped_lines(warning))
}

fn problem_heading(problem: &ProblemResult) -> String {
    let (limit, memory, checker) =
        (time(problem.time_limit_ms), memory(problem.memory_limit_kib), escaped(&problem.checker));
    let rules = paint(FAINT, format!("{limit} · {memory} · checker: {checker}"));
    format!("\n{}  {rules}", paint(STRONG.underline(), problem_name(problem)))
}

fn case_lines(solution: &SolutionResult) -> Vec<String> {
    let lists_all = solution.runs.len() <= CASES_LISTED;
    let mut listed = solution.runs.iter().filter(|run| lists_all || run.outcome.failure().is_some());
    let mut lines: Vec<String> = (listed.by_ref().take(CASES_LISTED))
        .map(|run| {
            let verdict = paint(
                if run.outcome.failure().is_some() { BAD } else { GOOD },
                format!("{:3}", run.outcome.verdict().map_or("-", Verdict::code)),
            );
            let cost = format!("{:>8} {:>8}", time(run.cost.cpu_ms), memory(run.cost.memory_kib));
            format!("  {verdict} {}  {}", paint(FAINT, cost), escaped(&run.case))
        })
        .collect();
    if let more @ 1.. = listed.count() {
        lines.push(format!("  and {}", counted(more as u64, "more failure")));
    }
    lines
}
