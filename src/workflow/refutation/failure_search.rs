//! Drives one search for a failure: confirms what it sees, blames the right program, and sums up.

use super::checked_search::CheckedFinding;
use super::checked_turns::CheckedTurns;
use super::doubts::add_doubts;
use super::objective::{FailureObjective, Suspect};
use super::reference_failures::{refuse_a_silent_reference, try_reference_on_smallest_input};
use super::trial::ComparisonTrial;
use crate::exec::{self, Mode};
use crate::input;
use crate::judge::AnswerFault;
use crate::problem::{Expectation, Verdict};
use crate::workflow::blame::{Blame, Confirmation, Effort, blame, confirm, replay};
use crate::workflow::counterexample::Failure;
use crate::workflow::error::{ReferenceError, SetupError};
use crate::workflow::events::Event;
use crate::workflow::minimize::minimize_finding;
use crate::workflow::results::{Counterexample, Ending, SearchSummary, Searched, UndefinedBehaviour};
use crate::workflow::search::{ExplorationSettings, SearchClock, SearchLoop};
use crate::workflow::shard::Shard;
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::source::InputSource;

/// A search that no time bounds loses at most this many time limits to runs that do not end it.
const MOST_LIMITS_LOST: u32 = 25;

pub struct FailureSearch<'a> {
    tested: &'a SolutionUnderTest<'a>,
    source: &'a InputSource<'a>,
    objective: FailureObjective<'a>,
    trial: &'a ComparisonTrial<'a>,
    expectation: &'a Expectation,
    settings: ExplorationSettings,
    failures: Vec<Counterexample>,
    warnings: Vec<String>,
    has_tried_smallest: bool,
}

enum Step {
    GoOn,
    End(Ending),
    /// What passed so far rested on warm runs or on answers that can no longer be trusted.
    StartAgain,
}

impl<'a> FailureSearch<'a> {
    pub fn new(
        tested: &'a SolutionUnderTest<'a>,
        (source, objective, trial): (&'a InputSource<'a>, FailureObjective<'a>, &'a ComparisonTrial<'a>),
        expectation: &'a Expectation,
        settings: ExplorationSettings,
    ) -> Self {
        Self {
            tested,
            source,
            objective,
            trial,
            expectation,
            settings,
            failures: Vec::new(),
            warnings: Vec::new(),
            has_tried_smallest: false,
        }
    }

    /// `None` if it has to start again.
    pub fn run(
        mut self,
        clock: &mut SearchClock,
        checked: &mut CheckedTurns,
    ) -> Result<Option<Searched>, SetupError> {
        let (tested, ExplorationSettings { budget, shard, .. }) = (self.tested, self.settings);
        let mut search = SearchLoop::new(tested.prepared.session, tested.short_name(), budget.cases, shard);
        let trusted = trusted_programs(tested);
        let mut ending = loop {
            match self.step(&mut search, trusted, clock, checked) {
                Ok(Step::GoOn) => {}
                Ok(Step::End(ending)) => break ending,
                Ok(Step::StartAgain) => return Ok(None),
                Err(SetupError::Interrupted) => break Ending::Interrupted,
                Err(error) => return Err(error),
            }
        };
        let mut undefined_behaviour = None;
        let mut seconds = clock.elapsed();
        let second_look = (|| {
            if ending != Ending::Interrupted {
                self.confirm_deferred(clock, ending)?;
            }
            if self.failures.is_empty() && ending != Ending::Interrupted {
                let lead = checked.finish(clock)?;
                seconds = clock.elapsed();
                undefined_behaviour = lead.map(|lead| self.follow(lead)).transpose()?.flatten();
            }
            Ok(())
        })();
        match second_look {
            Err(SetupError::Interrupted) => {
                ending = if ending == Ending::Refuted { ending } else { Ending::Interrupted }
            }
            other => other?,
        }
        if self.failures.iter().any(|failure| !self.expectation.passes_over(failure.verdict)) {
            ending = Ending::Refuted;
        }
        let summary = SearchSummary {
            seconds: seconds.as_micros() as f64 / 1e6,
            checked: checked.cases(),
            ..self.summary(ending)?
        };
        Ok(Some(Searched { summary, failures: self.failures, undefined_behaviour }))
    }

    fn step(
        &mut self,
        search: &mut SearchLoop<FailureObjective<'a>>,
        trusted: usize,
        clock: &mut SearchClock,
        checked: &mut CheckedTurns,
    ) -> Result<Step, SetupError> {
        let (tested, is_checked_due) = (self.tested, checked.due_test(*clock));
        let is_sound = || trusted_programs(tested) == trusted;
        let ending = search.run((self.source, &mut self.objective, self.trial), *clock, &|| {
            is_checked_due() || !is_sound()
        })?;
        if self.objective.reference_failures.has_any()
            && !std::mem::replace(&mut self.has_tried_smallest, true)
        {
            try_reference_on_smallest_input(tested.prepared, self.source)?;
        }
        while let Some(suspect) = self.objective.suspects.pop_front() {
            match self.look_into(suspect, clock)? {
                Step::GoOn => {}
                step => return Ok(step),
            }
        }
        if !is_sound() && !clock.left().is_zero() && !exec::interrupted() {
            tested.prepared.jury.memo.forget_all();
            return Ok(Step::StartAgain);
        }
        if let Some(ending) = ending {
            return Ok(Step::End(self.objective.exploration.refine(ending)));
        }
        if !self.settings.is_timed()
            && self.objective.lost > tested.executable().limits.cpu * MOST_LIMITS_LOST
        {
            self.warn("the search stopped early, because too many runs broke a limit");
            return Ok(Step::End(Ending::GaveUp));
        }
        if is_checked_due() {
            checked.take_turn(clock)?;
        }
        Ok(Step::GoOn)
    }

    /// Nothing else runs meanwhile.
    fn look_into(
        &mut self,
        Suspect { number, failure }: Suspect,
        clock: &mut SearchClock,
    ) -> Result<Step, SetupError> {
        let (tested, seen) = (self.tested, failure.judgement.verdict);
        if self.failures.iter().any(|known| known.verdict == seen) {
            return Ok(Step::GoOn);
        }
        let Some(failure) = self.confirmed(failure)? else { return Ok(Step::GoOn) };
        let (verdict, goes_on) = (failure.judgement.verdict, self.objective.searches_past(&failure));
        if verdict == Verdict::WrongAnswer
            && failure.answer.is_some()
            && tested.prepared.jury.interactor.is_none()
            && !self.objective.tally.has_seen_output
        {
            refuse_a_silent_reference(tested.prepared, self.source)?;
        }
        let was_vetting = tested.prepared.jury.vetting.has_checked_reference();
        if let Some(fault) = clock.excluding(|| self.present(number, &failure, goes_on))? {
            self.warn_of(&fault);
            // From now on the workers vet a disputed answer themselves, as they would have with the build at hand.
            return Ok(if was_vetting || !tested.prepared.jury.vetting.has_checked_reference() {
                Step::GoOn
            } else {
                Step::StartAgain
            });
        }
        self.trial.programs().known_failures.push(verdict);
        Ok(if goes_on { Step::GoOn } else { Step::End(Ending::Refuted) })
    }

    fn confirmed(&mut self, failure: Failure) -> Result<Option<Failure>, SetupError> {
        // Generated inputs are valid by construction, but no verdict may rest on that alone.
        if self.source.spec.as_ref().is_some_and(|spec| input::values_of(spec, &failure.input).is_none()) {
            self.warn("a generated input was invalid and was passed over; this is a fault of refute");
            return Ok(None);
        }
        let seen = failure.judgement.verdict;
        match confirm(self.tested, failure)? {
            Confirmation::Fails(failure) => return Ok(Some(*failure)),
            Confirmation::NoAnswer(fault) => self.warn_of(&fault),
            Confirmation::Passes if seen == Verdict::TimeLimit => {
                self.warn(
                    "it came close to the time limit: a run that broke it passed when it was run alone",
                );
            }
            Confirmation::Passes => {}
        }
        let limit = self.tested.executable().limits.cpu;
        self.objective.lost += if seen == Verdict::TimeLimit { limit } else { limit / 4 };
        Ok(None)
    }

    fn confirm_deferred(&mut self, clock: &mut SearchClock, ending: Ending) -> Result<(), SetupError> {
        for Suspect { number, failure } in std::mem::take(&mut self.objective.deferred) {
            self.tested.prepared.session.progress(
                &self.tested.short_name(),
                1.0,
                "confirming a broken limit",
            );
            if let Some(failure) = self.confirmed(failure)? {
                let is_secondary = ending == Ending::Refuted || !self.failures.is_empty();
                clock.excluding(|| self.present(number, &failure, is_secondary))?;
                self.failures.last_mut().into_iter().for_each(|found| found.searched_past = true);
            }
        }
        Ok(())
    }

    /// Adds the counterexample, unless the reference turns out to be at fault.
    fn present(
        &mut self,
        number: u64,
        failure: &Failure,
        is_secondary: bool,
    ) -> Result<Option<AnswerFault>, SetupError> {
        let verdict = failure.judgement.verdict;
        // A solution that is known to be slow has no small counterexample worth waiting for.
        let is_known = self.expectation.passes_over(verdict)
            || (verdict == Verdict::TimeLimit && self.expectation.permits(verdict));
        let is_fleeting = failure.judgement.run.mode != Mode::Cold;
        let is_left_whole = is_known || is_fleeting || (is_secondary && failure.judgement.broke_a_limit());
        let found = match blame(
            self.tested,
            failure,
            if is_left_whole { Effort::Explain } else { Effort::Shrink },
        )? {
            Blame::Solution(found) => *found,
            Blame::Reference(fault) => return Ok(Some(fault)),
        };
        let is_repeatable = !self.settings.is_timed() && !self.tested.prepared.shares_inputs();
        let again = if self.tested.prepared.session.options.compare {
            found
                .input_file
                .iter()
                .map(|file| self.tested.command_line("run", std::slice::from_ref(file)))
                .collect()
        } else if is_repeatable || found.non_deterministic {
            self.search_command()
        } else {
            found.again.clone()
        };
        self.failures.push(Counterexample {
            number: Some(number),
            again,
            searched_past: is_secondary,
            ..found
        });
        Ok(None)
    }

    /// Puts an input from the checked search to the real jury, and reports undefined behaviour if it passes there.
    fn follow(
        &mut self,
        CheckedFinding { input, finding }: CheckedFinding,
    ) -> Result<Option<UndefinedBehaviour>, SetupError> {
        let shrunk = finding.map(|finding| minimize_finding(self.tested, &input, finding)).transpose()?;
        for input in shrunk.iter().map(|shrunk| shrunk.input.as_bytes()).chain([&*input]) {
            if let Some(found) = replay(self.tested, input, Effort::Shrink)? {
                self.failures.push(found);
                return Ok(None);
            }
        }
        Ok(shrunk)
    }

    /// The command that gives these same inputs again.
    fn search_command(&self) -> String {
        let ExplorationSettings { budget, shard, .. } = self.settings;
        let mut flags = vec!["--seed".to_owned(), self.source.seed.to_string()];
        match (budget.cases, budget.time) {
            (Some(cases), _) => flags.extend(["--cases".to_owned(), cases.to_string()]),
            (None, time) => flags.extend(
                time.iter().flat_map(|time| ["--time".to_owned(), format!("{}s", time.as_secs_f64())]),
            ),
        }
        if shard != Shard::WHOLE {
            flags.extend(["--shard".to_owned(), shard.to_string()]);
        }
        self.tested.command_line("stress", &flags)
    }

    fn summary(&mut self, ending: Ending) -> Result<SearchSummary, SetupError> {
        let (tested, prepared) = (self.tested, self.tested.prepared);
        let FailureObjective { tally, exploration, reference_failures, .. } = &self.objective;
        let mut summary = SearchSummary {
            ending,
            mode: Some(tested.executable().mode().0),
            limits: self.trial.limits_reached(),
            compared: if tested.is_reference() {
                0
            } else if prepared.jury.needs_no_answer() {
                tally.judged
            } else {
                tally.compared
            },
            largest_inputs: exploration.largest_inputs(),
            ..tally.summary()
        };
        if !matches!(ending, Ending::Refuted | Ending::Interrupted) {
            let has_rejection = self.source.first_rejection().is_some();
            if summary.cases == 0
                && (has_rejection || (ending == Ending::GaveUp && self.settings.shard.count == 1))
            {
                return Err(self.source.failure());
            }
            let answered = summary.cases - summary.unanswered;
            reference_failures.refuse_a_broken_reference(prepared, self.source, answered)?;
            if let Some(verdict) = reference_failures.broken_limit.filter(|_| answered == 0) {
                let (place, how) = ("every generated input".to_owned(), verdict.in_words().to_owned());
                return Err(ReferenceError::FailsOn { name: prepared.reference_name(), place, how }.into());
            }
            let rest =
                if tested.is_reference() { "" } else { "; on the others only crashes and limits could show" };
            summary.warnings =
                reference_failures.warnings(&prepared.reference_name(), exploration.ceiling(), rest);
            add_doubts(tested, self.source, tally, &mut summary)?;
        }
        for program in tested.programs() {
            let (mode, why) = program.mode();
            let why = why.map(|why| format!(", because {why}")).unwrap_or_default();
            prepared.session.events.emit(Event::Detail(&format!("{} ran in {mode} mode{why}", program.name)));
            program.built.notes().iter().for_each(|note| prepared.session.events.emit(Event::Detail(note)));
            if let Some(why) = program.repeated_set_up() {
                let detail = format!("{} repeated its set-up in each run, because {why}", program.name);
                prepared.session.events.emit(Event::Detail(&detail));
            }
            if let Some(why) = program.distrusted() {
                self.warn(&format!("{} was run cold, because {why}", program.name));
            }
        }
        summary.warnings.append(&mut self.warnings);
        Ok(summary)
    }

    fn warn_of(&mut self, fault: &AnswerFault) {
        self.warn(&format!(
            "the reference {} gave no answer on an input: {fault}",
            self.tested.prepared.reference_name()
        ));
    }

    fn warn(&mut self, warning: &str) {
        if !self.warnings.iter().any(|known| known == warning) {
            self.warnings.push(warning.to_owned());
        }
    }
}

fn trusted_programs(tested: &SolutionUnderTest) -> usize {
    tested.programs().filter(|program| program.distrusted().is_none()).count()
}
