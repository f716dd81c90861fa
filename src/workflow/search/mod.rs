//! Runs generated inputs through the reference and one solution until it fails or the budget ends.

mod batch;
mod feed;
mod pipeline;
mod scheduler;
mod tally;

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::counterexample::{Failure, counterexample};
use super::minimize::minimize;
use super::solution_under_test::SolutionUnderTest;
use super::stored::describe;
use super::{Budget, Counterexample, Ending, Event, SearchSummary, SetupError, Shard};
use crate::exec;
use crate::input::{self, generate::Generator};
use crate::judge::{Answer, Case, Executable, Judgement, Startup};
use crate::problem::{Expectation, Verdict};
use crate::toolchain::Pace;
use batch::{Incident, Setting};
use feed::Feed;
use scheduler::{Halt, Scheduler};

/// A search loses at most this many time limits to failures that do not end it.
const MOST_SETBACKS: u32 = 25;
/// Where every input has more tokens than this, the first ones of the search try the reference just as well.
const LARGEST_SMALLEST_INPUT: u64 = 50_000;
/// The time that a weak reference gets after its first time-out. Runtimes need more to start again.
const PATIENCE_WITH_NATIVE: Duration = Duration::from_millis(60);
const PATIENCE_WITH_OTHERS: Duration = Duration::from_millis(200);

#[derive(Clone, Serialize, Deserialize)]
pub struct Searched {
    pub summary: SearchSummary,
    /// The first of each verdict. Only the last can have ended the search.
    pub failures: Vec<Counterexample>,
}

/// Searches until a failure that meets or breaks `expectation`, and shrinks that.
pub fn search(
    tested: &SolutionUnderTest,
    expectation: &Expectation,
    budget: Budget,
    shard: Shard,
) -> Result<Searched, SetupError> {
    let started = Instant::now();
    let spec = tested.search_spec()?;
    let generator = spec.clone().map(|spec| tested.generator(spec).map(Arc::new)).transpose()?;
    if tested.prepared.generators.is_empty() && !tested.prepared.session.options.exhaustive {
        generator.as_deref().map(Generator::prove_satisfiable).transpose()?;
    }
    let setting = Setting::new(tested, spec.as_ref(), generator.as_deref(), expectation, shard);
    if generator.as_ref().is_none_or(|generator| generator.least_size() <= LARGEST_SMALLEST_INPUT) {
        try_reference_on_smallest_input(&setting)?;
    }
    loop {
        let trusted = trusted_programs(tested);
        let mut search = Search::new(&setting, generator.clone(), budget, started);
        let ending = search.run(trusted);
        tested.prepared.jury.reference.iter().for_each(|reference| reference.reference_timeout.restore());
        let ending = ending?;
        if trusted_programs(tested) == trusted || matches!(ending, Ending::Refuted | Ending::Interrupted) {
            return search.conclude(ending);
        }
        // Warm runs that passed prove nothing now, so the search starts again.
        tested.prepared.jury.memo.forget_all();
    }
}

fn programs<'a>(tested: &'a SolutionUnderTest) -> impl Iterator<Item = &'a Executable> {
    tested.prepared.jury.members().chain([tested.executable()])
}

fn trusted_programs(tested: &SolutionUnderTest) -> usize {
    programs(tested).filter(|program| program.distrusted().is_none()).count()
}

fn try_reference_on_smallest_input(setting: &Setting) -> Result<(), SetupError> {
    let prepared = setting.tested.prepared;
    let (Some(reference), Some(spec)) = (&prepared.jury.reference, setting.spec) else { return Ok(()) };
    let Some(smallest) = input::enumerate(spec).next().filter(|_| prepared.knows_validity()) else {
        return Ok(());
    };
    let worker = prepared.session.workers.first();
    if prepared.jury.objection(worker, &smallest)?.is_some() {
        return Ok(());
    }
    if let Answer::Failed(_) = prepared.jury.answer(worker, &smallest, Startup::Warm)?
        && let Answer::Failed(failure) = prepared.jury.answer(worker, &smallest, Startup::Cold)?
    {
        let (name, input) = (&reference.name, String::from_utf8_lossy(&smallest));
        let message = format!(
            "the reference {name} fails on the smallest input: {}\nthe input:\n{input:.400}",
            describe(&failure)
        );
        return Err(SetupError::Reference(message.trim_end().to_owned()));
    }
    Ok(())
}

struct Search<'a> {
    setting: &'a Setting<'a>,
    scheduler: Scheduler,
    /// With the number of the case.
    failures: Vec<(u64, Failure)>,
    /// The time lost to failures that did not end it.
    lost: Duration,
    first_reference_failure: Option<Box<Judgement>>,
    warnings: Vec<String>,
}

impl<'a> Search<'a> {
    fn new(
        setting: &'a Setting<'a>,
        generator: Option<Arc<Generator>>,
        budget: Budget,
        started: Instant,
    ) -> Self {
        let feed = Feed::new(setting, generator, budget);
        let budget = Budget { cases: budget.cases.map(|cases| setting.shard.share_of(cases)), ..budget };
        let scheduler = Scheduler::new(feed, budget, started);
        Self {
            setting,
            scheduler,
            failures: Vec::new(),
            lost: Duration::ZERO,
            first_reference_failure: None,
            warnings: Vec::new(),
        }
    }

    fn run(&mut self, trusted: usize) -> Result<Ending, SetupError> {
        let tested = self.setting.tested;
        let is_sound = || trusted_programs(tested) == trusted;
        while is_sound() && self.lost < tested.executable().limits.cpu * MOST_SETBACKS {
            let step =
                pipeline::run(self.setting, &mut self.scheduler, &is_sound).and_then(|halt| match halt {
                    Some(Halt::End(ending)) => Ok(Some(ending)),
                    Some(Halt::Incident(incident)) => self.look_into(incident),
                    None => Ok(None),
                });
            match step {
                Ok(Some(ending)) => return Ok(ending),
                Ok(None) => {}
                Err(SetupError::Interrupted) => return Ok(Ending::Interrupted),
                Err(error) => return Err(error),
            }
        }
        self.warn("the search stopped early, because too many runs broke a limit");
        Ok(Ending::GaveUp)
    }

    /// Deals with an incident while nothing else runs. It ends the search if it refutes the solution.
    fn look_into(&mut self, incident: Incident) -> Result<Option<Ending>, SetupError> {
        let Incident { input, origin, reference_failure, answer, judgement } = incident;
        let (tested, number) = (self.setting.tested, self.scheduler.tally.cases);
        if let Some(failure) = reference_failure {
            self.lost += failure.run.cpu.max(failure.run.wall / 3);
            self.scheduler.retreat(origin.as_deref(), &failure);
            self.lose_patience(&failure);
            self.first_reference_failure.get_or_insert(failure);
        }
        let Some(seen) = judgement.filter(|judgement| !judgement.passed()) else { return Ok(None) };
        // Generated inputs are valid by construction, but no verdict may rest on that alone.
        if self.setting.spec.is_some_and(|spec| input::values_of(spec, &input).is_none()) {
            self.warn("a generated input was invalid and was passed over; this is a fault of refute");
            return Ok(None);
        }
        let (jury, worker) = (&tested.prepared.jury, tested.prepared.session.workers.first());
        let answer = match (answer, &jury.reference) {
            (Some(warm), Some(reference)) if seen.verdict == Verdict::WrongAnswer => {
                let Answer::Given(cold) = jury.answer(worker, &input, Startup::Cold)? else {
                    return Ok(None);
                };
                if cold != warm {
                    reference.distrust(Executable::DIFFERS_WARM);
                    return Ok(None);
                }
                Some(cold)
            }
            (answer, _) => answer,
        };
        let was_time_out = seen.verdict == Verdict::TimeLimit;
        let judgement = jury.confirm(
            worker,
            tested.executable(),
            Case { input: &input, answer: answer.as_deref() },
            *seen,
        )?;
        let verdict = judgement.verdict;
        let goes_on = self.setting.expectation.passes_over(verdict);
        if goes_on && (was_time_out || judgement.passed()) {
            self.lost += tested.executable().limits.cpu;
        }
        if judgement.passed() && was_time_out {
            self.warn("it came close to the time limit: a run that broke it passed when it was run alone");
        }
        if verdict.is_failure()
            && !self.failures.iter().any(|(_, earlier)| earlier.judgement.verdict == verdict)
        {
            self.setting.overlook(verdict);
            self.failures.push((number, Failure { input, answer, judgement }));
        }
        Ok((!goes_on).then_some(Ending::Refuted))
    }

    /// Only the explorer can keep to smaller inputs, so only there does a shorter limit help.
    fn lose_patience(&self, failure: &Judgement) {
        let is_slow = matches!(failure.verdict, Verdict::TimeLimit | Verdict::MemoryLimit);
        let reference = self.setting.tested.prepared.jury.reference.as_ref();
        if let Some(reference) = reference.filter(|_| is_slow && self.scheduler.feed.ceiling().is_some()) {
            reference.reference_timeout.shorten(match reference.built.pace() {
                Pace::Native => PATIENCE_WITH_NATIVE,
                Pace::Jvm | Pace::Other => PATIENCE_WITH_OTHERS,
            });
        }
    }

    fn warn(&mut self, warning: &str) {
        if !self.warnings.iter().any(|known| known == warning) {
            self.warnings.push(warning.to_owned());
        }
    }

    fn conclude(mut self, ending: Ending) -> Result<Searched, SetupError> {
        let tested = self.setting.tested;
        let mut summary = self.scheduler.summary(self.setting, ending);
        if !matches!(ending, Ending::Refuted | Ending::Interrupted) {
            self.refuse_an_empty_search(&summary)?;
            self.add_warnings(&summary);
        }
        for program in programs(tested) {
            let (mode, why) = program.mode();
            let why = why.map(|why| format!(", because {why}")).unwrap_or_default();
            tested
                .prepared
                .session
                .events
                .emit(Event::Detail(&format!("{} ran in {mode} mode{why}", program.name)));
            program
                .built
                .notes()
                .iter()
                .for_each(|note| tested.prepared.session.events.emit(Event::Detail(note)));
            if let Some(why) = program.distrusted() {
                self.warn(&format!("{} was run cold, because {why}", program.name));
            }
        }
        summary.warnings.append(&mut self.warnings);
        let failures = self.failures.iter().map(|(number, failure)| self.present(*number, failure));
        Ok(Searched { summary, failures: failures.collect::<Result<_, _>>()? })
    }

    fn present(&self, number: u64, failure: &Failure) -> Result<Counterexample, SetupError> {
        let (tested, expectation, verdict) =
            (self.setting.tested, self.setting.expectation, failure.judgement.verdict);
        // A solution that is known to be slow has no small counterexample worth waiting for.
        let is_known_slow = verdict == Verdict::TimeLimit && expectation.permits(verdict);
        let mut found = if is_known_slow || expectation.passes_over(verdict) || exec::interrupted() {
            counterexample(tested, failure)
        } else {
            minimize(tested, failure)?
        };
        if failure.answer.is_none() && tested.prepared.jury.reference.is_some() && found.expected.is_none() {
            found.notes.push("the reference gave no answer for this input".to_owned());
        }
        found.number = Some(number);
        let shard = self.setting.shard;
        let mut flags = self.scheduler.feed.repeat_flags();
        if shard != Shard::WHOLE {
            flags.extend(["--shard".to_owned(), shard.to_string()]);
        }
        found.again = tested.command_line("stress", &flags);
        Ok(found)
    }

    /// A search that compared nothing must not pass for one that found nothing.
    fn refuse_an_empty_search(&self, summary: &SearchSummary) -> Result<(), SetupError> {
        if let Some(failure) =
            self.first_reference_failure.as_ref().filter(|_| summary.cases == summary.unanswered)
        {
            let message =
                format!("the reference answered none of the generated inputs: {}", describe(failure));
            return Err(SetupError::Reference(message));
        }
        match &self.scheduler.first_rejection {
            Some(error) if summary.cases == 0 => Err(error.clone()),
            _ if summary.cases == 0 && summary.ending == Ending::GaveUp && self.setting.shard.count == 1 => {
                Err(SetupError::Usage("no generated input meets the conditions".to_owned()))
            }
            _ => Ok(()),
        }
    }

    fn add_warnings(&mut self, summary: &SearchSummary) {
        let tested = self.setting.tested;
        if let Some(failure) = &self.first_reference_failure {
            let (verdict, unanswered) = (failure.verdict.in_words(), summary.unanswered);
            let stay =
                self.scheduler.feed.ceiling().map(|ceiling| format!(", so the search kept to {ceiling}"));
            let rest = if tested.is_reference() { "" } else { ", and were run only for crashes and limits" };
            self.warn(&format!(
                "the reference cannot manage every input ({verdict}){}; {unanswered} inputs had no answer{rest}",
                stay.unwrap_or_default()
            ));
        }
        if let Some(error @ SetupError::Tool { .. }) = &self.scheduler.first_rejection {
            self.warn(&format!("{error}; such inputs were not run"));
        }
        if summary.cases == 1 && summary.ending == Ending::GaveUp && !tested.prepared.generators.is_empty() {
            self.warn("the generator ignores its seed: it gave the same input every time. The seed is its last argument");
        } else if summary.distinct_answers == 1
            && summary.cases - summary.unanswered > 1
            && tested.prepared.jury.interactor.is_none()
        {
            self.warn("all answers were the same, so a program that always prints that one would pass");
        }
    }
}
