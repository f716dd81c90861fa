//! The objective of `stress` and `check`: a failure of the solution.

use std::collections::VecDeque;
use std::time::Duration;

use super::reference_failures::ReferenceFailures;
use super::tally::Tally;
use super::trial::{CaseOutcome, ComparisonTrial, SolutionRun};
use crate::input::generate::Overload;
use crate::judge::Answer;
use crate::problem::{Expectation, Verdict};
use crate::workflow::counterexample::Failure;
use crate::workflow::search::{Attempt, Exploration, Next, Objective};
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::source::{InputRequest, ValidInput};

/// A failure that is yet to be confirmed.
pub struct Suspect {
    /// Of the case, from 1.
    pub number: u64,
    pub failure: Failure,
}

pub struct FailureObjective<'a> {
    pub exploration: Exploration,
    pub tally: Tally,
    pub reference_failures: ReferenceFailures,
    /// They wait for the workers to stop.
    pub suspects: VecDeque<Suspect>,
    /// Broken limits that the search goes on below. Confirming one takes a time limit, so that waits for the end.
    pub deferred: Vec<Suspect>,
    /// The time lost to runs that broke a limit and did not end the search.
    pub lost: Duration,
    tested: &'a SolutionUnderTest<'a>,
    trial: &'a ComparisonTrial<'a>,
    expectation: &'a Expectation,
    /// The CPU time that a run gets once its program has proved slow.
    allowance: Duration,
}

impl<'a> FailureObjective<'a> {
    pub fn new(
        tested: &'a SolutionUnderTest<'a>,
        trial: &'a ComparisonTrial<'a>,
        exploration: Exploration,
        expectation: &'a Expectation,
        allowance: Duration,
    ) -> Self {
        Self {
            exploration,
            tally: Tally::default(),
            reference_failures: ReferenceFailures::default(),
            suspects: VecDeque::new(),
            deferred: Vec::new(),
            lost: Duration::ZERO,
            tested,
            trial,
            expectation,
            allowance,
        }
    }

    pub fn searches_past(&self, Failure { answer, judgement, .. }: &Failure) -> bool {
        let (prepared, verdict) = (self.tested.prepared, judgement.verdict);
        let look_for = &prepared.session.options.look_for;
        if self.expectation.passes_over(verdict) {
            return true;
        }
        if !look_for.is_empty() {
            return !look_for.contains(&verdict);
        }
        let is_shared = answer.is_none() && prepared.jury.reference.is_some();
        is_shared
            && matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
            && !self.expectation.expects(verdict)
    }

    fn note_reference(&mut self, input: &ValidInput, outcome: &CaseOutcome) -> Next {
        let jury = &self.tested.prepared.jury;
        match (&outcome.answer, &outcome.fault) {
            (_, Some(fault)) => {
                self.reference_failures.note_crash(input, outcome.tokens, || fault.to_string());
                self.exploration.note_overload(input, Overload::Crash);
            }
            (Answer::Failed(failure), _) if failure.broke_a_limit() => {
                self.reference_failures.broken_limit.get_or_insert(failure.verdict);
                self.lost += failure.run.cpu.max(failure.run.wall / 3);
                // Only the explorer can keep to smaller inputs, so only there does a shorter limit help.
                if self.exploration.note_overload(input, Overload::Limit) {
                    self.trial.programs().reference =
                        jury.reference.as_ref().map(|reference| reference.shortened(self.allowance));
                    return Next::DropPlans;
                }
            }
            (Answer::Failed(failure), _) => {
                self.reference_failures
                    .note_crash(input, outcome.tokens, || self.tested.prepared.reference_summary(failure));
                self.exploration.note_overload(input, Overload::Crash);
            }
            (Answer::Given(_), _)
                if matches!(outcome.solution, SolutionRun::CutShort) || self.is_overload(outcome) => {}
            (Answer::Given(answer), _) => self.exploration.note_answer(input, outcome.measure, answer),
            (Answer::NoReference, _)
                if jury.reference.is_none() && matches!(outcome.solution, SolutionRun::Passed) =>
            {
                self.exploration.note_answer(input, outcome.measure, &[]);
            }
            (Answer::NoReference, _) => {}
        }
        Next::Continue
    }

    fn is_overload(&self, outcome: &CaseOutcome) -> bool {
        matches!(&outcome.solution, SolutionRun::Failed(judgement) if judgement.broke_a_limit())
    }

    fn note_failure(&mut self, input: &ValidInput, failure: Failure) -> Next {
        let suspect = Suspect { number: self.tally.cases, failure };
        let judgement = &suspect.failure.judgement;
        if !judgement.broke_a_limit() || !self.searches_past(&suspect.failure) {
            self.suspects.push_back(suspect);
            return Next::Pause;
        }
        self.lost += judgement.run.cpu;
        if self.deferred.iter().all(|known| known.failure.judgement.verdict != judgement.verdict) {
            self.deferred.push(suspect);
        }
        let mut programs = self.trial.programs();
        (programs.solution, programs.is_solution_overloaded) =
            (self.tested.executable().shortened(self.allowance), true);
        self.exploration.keep_below_ceiling();
        self.exploration.note_overload(input, Overload::Limit);
        Next::DropPlans
    }
}

impl Objective for FailureObjective<'_> {
    type Outcome = CaseOutcome;

    fn next_round(&mut self) -> Vec<InputRequest> {
        self.exploration.next_round()
    }

    fn timed_exploration(&mut self) -> Option<&mut Exploration> {
        self.exploration.if_timed()
    }

    fn observe(&mut self, request: &InputRequest, attempt: Attempt<CaseOutcome>) -> Next {
        self.exploration.note(request, &attempt);
        let Attempt::Ran(input, outcome) = attempt else { return Next::Continue };
        self.tally.add(&input, &outcome);
        let had_failed = self.reference_failures.has_any();
        let next = match self.note_reference(&input, &outcome) {
            // A reference that fails on the smallest input too should not have to fail for the whole search.
            Next::Continue if !had_failed && self.reference_failures.has_any() => Next::Pause,
            next => next,
        };
        match outcome.solution {
            SolutionRun::Failed(judgement) => self.note_failure(
                &input,
                Failure { input: input.text.to_vec(), answer: outcome.answer.given(), judgement: *judgement },
            ),
            SolutionRun::CutShort => {
                self.lost += self.trial.programs().solution.limits.cpu;
                if self.exploration.note_overload(&input, Overload::Limit) { Next::DropPlans } else { next }
            }
            SolutionRun::NotRun | SolutionRun::Passed | SolutionRun::FailedAgain => next,
        }
    }
}
