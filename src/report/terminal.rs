//! Events as text for people: results on stdout, and progress and warnings on stderr.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::coverage;
use super::figures::{counted, memory, time};
use super::finding::{details, headline, text_rows};
use super::harmless::{harmless, harmless_lines};
use super::output::{print, print_aside, print_error};
use super::style::{BAD, CAUTION, FAINT, GOOD, STRONG, paint};
use super::table::{short_name, timings};
use crate::problem::Verdict;
use crate::workflow::{Ending, Event, Events, ProblemResult, Report, SolutionResult, milliseconds};

const BAR_STEPS: u64 = 1000;
const BAR_TEMPLATE: &str = "{spinner} {prefix} {bar:24} {wide_msg}";
const TICK: Duration = Duration::from_millis(120);
/// More stored cases than this are not listed one by one.
const CASES_LISTED: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verbosity {
    Normal,
    Verbose,
}

pub struct Terminal {
    /// The command whose results are printed. `None` leaves stdout to something else.
    command: Option<&'static str>,
    verbosity: Verbosity,
    exhaustive: bool,
    /// `None` in a pipe. The bar itself exists only while there is progress to show.
    bar: Option<Mutex<Option<ProgressBar>>>,
    has_hinted: AtomicBool,
}

impl Terminal {
    pub fn new(command: Option<&'static str>, verbosity: Verbosity) -> Self {
        let bar = std::io::stderr().is_terminal().then(Mutex::default);
        Self { command, verbosity, exhaustive: false, bar, has_hinted: AtomicBool::new(false) }
    }

    /// Makes it say so when a search did not get through every input.
    pub fn promising_every_input(mut self) -> Self {
        self.exhaustive = true;
        self
    }

    /// Takes the progress bar off the screen.
    pub fn clear(&self) {
        let bar = self.bar.as_ref().and_then(|bar| bar.lock().unwrap_or_else(PoisonError::into_inner).take());
        if let Some(bar) = bar {
            bar.finish_and_clear();
        }
    }

    fn show_progress(&self, task: &str, fraction: f64, detail: &str) {
        let Some(bar) = &self.bar else { return };
        let mut bar = bar.lock().unwrap_or_else(PoisonError::into_inner);
        let bar = bar.get_or_insert_with(|| {
            let style =
                ProgressStyle::with_template(BAR_TEMPLATE).unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar = ProgressBar::new(BAR_STEPS).with_style(style.progress_chars("━╸─"));
            bar.enable_steady_tick(TICK);
            bar
        });
        bar.set_prefix(harmless(task));
        bar.set_message(harmless(detail));
        bar.set_position((fraction * BAR_STEPS as f64) as u64);
    }

    fn show_result(&self, command: &str, event: Event) {
        match event {
            Event::Built { programs, cached, took } if programs > cached => {
                let reused = if cached > 0 { format!(", {cached} from the cache") } else { String::new() };
                let built = counted(programs as u64, "program");
                print(&paint(FAINT, format!("built {built} in {}{reused}", time(milliseconds(took)))));
            }
            Event::ProblemStarted(problem) => print(&problem_heading(problem)),
            Event::Judged(problem, solution) => print(&self.solution(command, problem, solution)),
            Event::ProblemFinished(problem) => {
                if !problem.solutions.is_empty() {
                    print(&format!("\n{}", timings(problem)));
                }
                problem.error.iter().for_each(|error| print_error(&error.message));
            }
            Event::Finished(report) => print_conclusion(report),
            _ => {}
        }
    }

    fn solution(&self, command: &str, problem: &ProblemResult, solution: &SolutionResult) -> String {
        let mut text = self.verdict_line(problem, solution);
        if matches!(solution.verdict, Verdict::CompileError) && !solution.ok {
            text += &format!("\n\n{}", text_rows(solution.message.as_deref().unwrap_or_default()).join("\n"));
        }
        if command == "test" && solution.runs.len() <= CASES_LISTED {
            for run in &solution.runs {
                let verdict =
                    paint(if run.verdict.is_failure() { BAD } else { GOOD }, format!("{:3}", run.verdict));
                let cost = format!("{:>8} {:>8}", time(run.cost.cpu_ms), memory(run.cost.memory_kib));
                text += &format!("\n  {verdict} {}  {}", paint(FAINT, cost), harmless(&run.case));
            }
        }
        if let Some(search) = &solution.search {
            let shows_coverage = command != "check" || self.verbosity == Verbosity::Verbose || !solution.ok;
            if shows_coverage && solution.counterexample.is_none() {
                text.extend(
                    coverage::rows(search)
                        .iter()
                        .map(|(label, row)| format!("\n  {}{row}", paint(FAINT, format!("{label:12}")))),
                );
            }
            text.extend(search.warnings.iter().map(|warning| format!("\n  {}", caution(warning))));
        }
        let is_unexpected = |failure: &&_| !solution.permits(failure);
        for failure in
            solution.counterexample.iter().chain(solution.other_failures.iter().find(is_unexpected))
        {
            if Some(failure.verdict) != solution.counterexample.as_ref().map(|first| first.verdict) {
                text += &format!("\n  and {}", headline(failure));
            }
            text += &format!("\n\n{}\n", details(failure));
            let may_be_right = failure.difference.is_some() && !solution.ok;
            if may_be_right && !self.has_hinted.swap(true, Ordering::Relaxed) {
                text += &paint(FAINT, "\n  If this problem has several right answers, it needs --checker.\n");
            }
        }
        text
    }

    fn verdict_line(&self, problem: &ProblemResult, solution: &SolutionResult) -> String {
        let sign = match solution.verdict {
            Verdict::Skipped => paint(CAUTION, "-"),
            _ if solution.ok => paint(GOOD, "✓"),
            _ => paint(BAD, "✗"),
        };
        let message = solution.message.as_deref().map(harmless);
        let stored = counted(solution.stored_cases, "stored case");
        let mut parts = vec![match (solution.verdict, &solution.counterexample, &solution.search) {
            (Verdict::Skipped, ..) => format!("skipped: {}", message.as_deref().unwrap_or_default()),
            (Verdict::CompileError, ..) => solution.verdict.in_words().to_owned(),
            (_, Some(found), _) => headline(found),
            (_, None, Some(search)) if solution.stored_cases == 0 => coverage::claim(search),
            (_, None, Some(search)) => format!("passed {stored}; {}", coverage::claim(search)),
            (_, None, None) => format!("passed {stored}"),
        }];
        let stopped_short = |ending| !matches!(ending, Ending::Exhausted | Ending::Refuted);
        if self.exhaustive && solution.search.as_ref().is_some_and(|search| stopped_short(search.ending)) {
            parts.push(paint(CAUTION, "not finished: there are more valid inputs"));
        }
        if solution.verdict.is_failure() && solution.ok {
            parts.push(
                if solution.expectation.must_fail() { "as expected" } else { "which is allowed" }.to_owned(),
            );
        } else if solution.verdict.is_failure()
            && solution.expectation.must_fail()
            && !solution.expectation.expects(solution.verdict)
        {
            parts.push(format!("but {} was expected", solution.expected));
        }
        parts.extend(
            message.filter(|_| !matches!(solution.verdict, Verdict::Skipped | Verdict::CompileError)),
        );
        let reused = if solution.reused { paint(FAINT, " (reused)") } else { String::new() };
        format!("{sign} {}  {}{reused}", paint(STRONG, short_name(problem, solution)), parts.join(", "))
    }
}

impl Events for Terminal {
    fn emit(&self, event: Event) {
        if let Event::Progress { task, fraction, detail } = event {
            return self.show_progress(task, fraction, detail);
        }
        self.clear();
        match (event, self.command) {
            (Event::Warning(warning), _) => print_aside(&caution(warning)),
            (Event::Notice(notice), _) => print_aside(&paint(FAINT, harmless(notice))),
            (Event::Detail(detail), _) if self.verbosity == Verbosity::Verbose => {
                print_aside(&paint(FAINT, harmless(detail)))
            }
            (_, Some(command)) => self.show_result(command, event),
            (_, None) => {}
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.clear();
    }
}

fn caution(warning: &str) -> String {
    format!("{} {}", paint(CAUTION, "warning:"), harmless_lines(warning))
}

fn problem_heading(problem: &ProblemResult) -> String {
    let name = [Some(&problem.id), problem.title.as_ref()].into_iter().flatten().map(|part| harmless(part));
    let (limit, memory, checker) =
        (time(problem.time_limit_ms), memory(problem.memory_limit_kib), harmless(&problem.checker));
    let rules = paint(FAINT, format!("{limit} · {memory} · checker: {checker}"));
    format!("\n{}  {rules}", paint(STRONG.underline(), name.collect::<Vec<_>>().join(" ")))
}

fn print_conclusion(report: &Report) {
    let count = |is_counted: fn(&SolutionResult) -> bool| {
        report.solutions().filter(|solution| is_counted(solution)).count() as u64
    };
    let (skipped, failed, reused) =
        (count(|it| it.verdict == Verdict::Skipped), count(|it| !it.ok), count(|it| it.reused));
    let judged = counted(count(|_| true) - skipped, "solution");
    let (good, bad) =
        if report.command == "check" { ("as expected", "not as expected") } else { ("passed", "failed") };
    let mut parts = vec![match () {
        () if report.interrupted => paint(CAUTION, format!("interrupted after {judged}")),
        () if failed > 0 => paint(BAD, format!("✗ {failed} of {judged} {bad}")),
        () if report.error.is_some() => paint(BAD, "✗ not everything could be judged"),
        () => paint(GOOD, format!("✓ {judged} {good}")),
    }];
    parts.extend((skipped > 0).then(|| format!("{skipped} skipped")));
    parts.extend((reused > 0).then(|| format!("{reused} reused from an earlier run (--fresh runs all)")));
    if report.solutions().any(|solution| solution.search.is_some()) {
        parts.push(counted(report.solutions().map(|solution| solution.cases).sum(), "generated case"));
        parts.push(format!("seed {}", report.seed));
    }
    parts.extend(report.shard.map(|shard| format!("shard {shard}")));
    parts.push(time(report.seconds * 1000.0));
    if report.error.is_none() || report.solutions().next().is_some() {
        print(&format!("\n{}", parts.join(" · ")));
    }
    let is_shown = |error| report.problems.iter().any(|problem| problem.error.as_ref() == Some(error));
    report.error.iter().filter(|error| !is_shown(*error)).for_each(|error| print_error(&error.message));
}
