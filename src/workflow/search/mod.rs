//! Runs generated inputs through the reference and one solution until it fails or the budget ends.

mod batch;
mod feed;
mod ledger;
mod pipeline;
mod tally;

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::evidence::{Failure, counterexample};
use super::minimize::minimize;
use super::stored::describe;
use super::trial::Trial;
use super::{Budget, Counterexample, Ending, Event, SearchSummary, SetupError, Shard};
use crate::exec;
use crate::input::{self, search::Generator};
use crate::judge::{Answer, Case, Executable, Heat, Judgement};
use crate::problem::{Expectation, Verdict};
use crate::toolchain::Pace;
use batch::{Incident, Setting};
use feed::Feed;
use ledger::{Halt, Ledger};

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
    trial: &Trial,
    expectation: &Expectation,
    budget: Budget,
    shard: Shard,
) -> Result<Searched, SetupError> {
    let started = Instant::now();
    let spec = trial.search_spec()?;
    let generator = spec.clone().map(|spec| trial.generator(spec).map(Arc::new)).transpose()?;
    if trial.arena.generators.is_empty() && !trial.arena.session.options.exhaustive {
        generator.as_deref().map(Generator::prove_satisfiable).transpose()?;
    }
    let setting = Setting::new(trial, spec.as_ref(), generator.as_deref(), expectation, shard);
    if generator.as_ref().is_none_or(|generator| generator.least_size() <= LARGEST_SMALLEST_INPUT) {
        try_reference_on_smallest_input(&setting)?;
    }
    loop {
        let trusted = trusted_programs(trial);
        let mut search = Search::new(&setting, generator.clone(), budget, started);
        let ending = search.run(trusted);
        trial.arena.jury.reference.iter().for_each(|reference| reference.patience.restore());
        let ending = ending?;
        if trusted_programs(trial) == trusted || matches!(ending, Ending::Refuted | Ending::Interrupted) {
            return search.conclude(ending);
        }
        // Warm runs that passed prove nothing now, so the search starts again.
        trial.arena.jury.memo.forget_all();
    }
}

fn programs<'a>(trial: &'a Trial) -> impl Iterator<Item = &'a Executable> {
    trial.arena.jury.members().chain([trial.executable()])
}

fn trusted_programs(trial: &Trial) -> usize {
    programs(trial).filter(|program| program.distrusted().is_none()).count()
}

fn try_reference_on_smallest_input(setting: &Setting) -> Result<(), SetupError> {
    let arena = setting.trial.arena;
    let (Some(reference), Some(spec)) = (&arena.jury.reference, setting.spec) else { return Ok(()) };
    let Some(smallest) = input::enumerate(spec).next().filter(|_| arena.knows_validity()) else {
        return Ok(());
    };
    let worker = arena.session.crew.first();
    if arena.jury.objection(worker, &smallest)?.is_some() {
        return Ok(());
    }
    if let Answer::Failed(_) = arena.jury.answer(worker, &smallest, Heat::Warm)?
        && let Answer::Failed(failure) = arena.jury.answer(worker, &smallest, Heat::Cold)?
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
    ledger: Ledger,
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
        let ledger = Ledger::new(feed, budget, started);
        Self {
            setting,
            ledger,
            failures: Vec::new(),
            lost: Duration::ZERO,
            first_reference_failure: None,
            warnings: Vec::new(),
        }
    }

    fn run(&mut self, trusted: usize) -> Result<Ending, SetupError> {
        let trial = self.setting.trial;
        let is_sound = || trusted_programs(trial) == trusted;
        while is_sound() && self.lost < trial.executable().limits.cpu * MOST_SETBACKS {
            let step = pipeline::run(self.setting, &mut self.ledger, &is_sound).and_then(|halt| match halt {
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
        let (trial, number) = (self.setting.trial, self.ledger.tally.cases);
        if let Some(failure) = reference_failure {
            self.lost += failure.run.cpu.max(failure.run.wall / 3);
            self.ledger.retreat(origin.as_deref(), &failure);
            self.lose_patience(&failure);
            self.first_reference_failure.get_or_insert(failure);
        }
        let Some(seen) = judgement.filter(|judgement| !judgement.passed()) else { return Ok(None) };
        // Generated inputs are valid by construction, but no verdict may rest on that alone.
        if self.setting.spec.is_some_and(|spec| input::values_of(spec, &input).is_none()) {
            self.warn("a generated input was invalid and was passed over; this is a fault of refute");
            return Ok(None);
        }
        let (jury, worker) = (&trial.arena.jury, trial.arena.session.crew.first());
        let answer = match (answer, &jury.reference) {
            (Some(warm), Some(reference)) if seen.verdict == Verdict::WrongAnswer => {
                let Answer::Given(cold) = jury.answer(worker, &input, Heat::Cold)? else { return Ok(None) };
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
            trial.executable(),
            Case { input: &input, answer: answer.as_deref() },
            *seen,
        )?;
        let verdict = judgement.verdict;
        let goes_on = self.setting.expectation.passes_over(verdict);
        if goes_on && (was_time_out || judgement.passed()) {
            self.lost += trial.executable().limits.cpu;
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
        let reference = self.setting.trial.arena.jury.reference.as_ref();
        if let Some(reference) = reference.filter(|_| is_slow && self.ledger.feed.ceiling().is_some()) {
            reference.patience.shorten(match reference.built.pace() {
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
        let trial = self.setting.trial;
        let mut summary = self.ledger.summary(self.setting, ending);
        if !matches!(ending, Ending::Refuted | Ending::Interrupted) {
            self.refuse_an_empty_search(&summary)?;
            self.add_warnings(&summary);
        }
        for program in programs(trial) {
            let (mode, why) = program.mode();
            let why = why.map(|why| format!(", because {why}")).unwrap_or_default();
            trial
                .arena
                .session
                .events
                .emit(Event::Detail(&format!("{} ran in {mode} mode{why}", program.name)));
            program
                .built
                .notes()
                .iter()
                .for_each(|note| trial.arena.session.events.emit(Event::Detail(note)));
            if let Some(why) = program.distrusted() {
                self.warn(&format!("{} was run cold, because {why}", program.name));
            }
        }
        summary.warnings.append(&mut self.warnings);
        let failures = self.failures.iter().map(|(number, failure)| self.present(*number, failure));
        Ok(Searched { summary, failures: failures.collect::<Result<_, _>>()? })
    }

    fn present(&self, number: u64, failure: &Failure) -> Result<Counterexample, SetupError> {
        let (trial, expectation, verdict) =
            (self.setting.trial, self.setting.expectation, failure.judgement.verdict);
        // A solution that is known to be slow has no small counterexample worth waiting for.
        let is_known_slow = verdict == Verdict::TimeLimit && expectation.permits(verdict);
        let mut found = if is_known_slow || expectation.passes_over(verdict) || exec::interrupted() {
            counterexample(trial, failure)
        } else {
            minimize(trial, failure)?
        };
        if failure.answer.is_none() && trial.arena.jury.reference.is_some() && found.expected.is_none() {
            found.notes.push("the reference gave no answer for this input".to_owned());
        }
        found.number = Some(number);
        let shard = self.setting.shard;
        let mut flags = self.ledger.feed.repeat_flags();
        if shard != Shard::WHOLE {
            flags.extend(["--shard".to_owned(), shard.to_string()]);
        }
        found.again = trial.command_line("stress", &flags);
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
        match &self.ledger.first_rejection {
            Some(error) if summary.cases == 0 => Err(error.clone()),
            _ if summary.cases == 0 && summary.ending == Ending::GaveUp && self.setting.shard.count == 1 => {
                Err(SetupError::Usage("no generated input meets the conditions".to_owned()))
            }
            _ => Ok(()),
        }
    }

    fn add_warnings(&mut self, summary: &SearchSummary) {
        let trial = self.setting.trial;
        if let Some(failure) = &self.first_reference_failure {
            let (verdict, unanswered) = (failure.verdict.in_words(), summary.unanswered);
            let stay = self.ledger.feed.ceiling().map(|ceiling| format!(", so the search kept to {ceiling}"));
            let rest = if trial.is_reference() { "" } else { ", and were run only for crashes and limits" };
            self.warn(&format!(
                "the reference cannot manage every input ({verdict}){}; {unanswered} inputs had no answer{rest}",
                stay.unwrap_or_default()
            ));
        }
        if let Some(error @ SetupError::Tool { .. }) = &self.ledger.first_rejection {
            self.warn(&format!("{error}; such inputs were not run"));
        }
        if summary.cases == 1 && summary.ending == Ending::GaveUp && !trial.arena.generators.is_empty() {
            self.warn("the generator ignores its seed: it gave the same input every time. The seed is its last argument");
        } else if summary.distinct_answers == 1
            && summary.cases - summary.unanswered > 1
            && trial.arena.jury.interactor.is_none()
        {
            self.warn("all answers were the same, so a program that always prints that one would pass");
        }
    }
}
