//! Searches for undefined behaviour with the solution's checked build, which takes turns with the main search.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::exec::Worker;
use crate::input::generate::{Generator, Measure, Overload};
use crate::judge::{Case, CheckedBuild, Startup};
use crate::problem::Verdict;
use crate::workflow::error::SetupError;
use crate::workflow::results::Ending;
use crate::workflow::search::{
    Attempt, Exploration, ExplorationSettings, Next, Objective, RunControl, SearchClock, SearchLoop, Trial,
};
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::source::{InputRequest, InputSource, ValidInput};

/// Time-outs that the explorer cannot avoid end it, since the search is only a second opinion.
const MOST_TIMEOUTS: u32 = 8;

pub struct CheckedSearch<'a> {
    source: InputSource<'a>,
    search: SearchLoop<'a, FindingObjective>,
    objective: FindingObjective,
    trial: CheckedTrial<'a>,
    pub is_over: bool,
}

/// An input that the real jury should see.
pub struct CheckedFinding {
    pub input: Arc<[u8]>,
    /// `None` where the usual build crashed on it.
    pub finding: Option<String>,
}

enum CheckedRun {
    /// With the input's size and the output.
    Clean(Measure, Vec<u8>),
    Suspicious(Option<String>),
    TooSlow,
    NotRun,
}

struct FindingObjective {
    exploration: Exploration,
    lead: Option<CheckedFinding>,
    timeouts: u32,
}

struct CheckedTrial<'a> {
    tested: &'a SolutionUnderTest<'a>,
    generator: Option<Arc<Generator>>,
    checked: Mutex<CheckedBuild>,
}

impl<'a> CheckedSearch<'a> {
    pub fn new(
        tested: &'a SolutionUnderTest<'a>,
        checked: CheckedBuild,
        settings: ExplorationSettings,
    ) -> Result<Self, SetupError> {
        let source = tested.input_source(tested.spec.clone())?;
        let task = format!("{}, checked build", tested.short_name());
        Ok(Self {
            search: SearchLoop::new(tested.prepared.session, task, settings.budget.cases, settings.shard),
            objective: FindingObjective {
                exploration: Exploration::new(&source, settings),
                lead: None,
                timeouts: 0,
            },
            trial: CheckedTrial { tested, generator: source.generator.clone(), checked: Mutex::new(checked) },
            source,
            is_over: false,
        })
    }

    pub fn run_for(&mut self, time: Option<Duration>) -> Result<(), SetupError> {
        let clock = SearchClock::start(time);
        while !self.is_over {
            let ending =
                self.search.run((&self.source, &mut self.objective, &self.trial), clock, &|| false)?;
            self.is_over = self.objective.lead.is_some() || self.objective.timeouts > MOST_TIMEOUTS;
            match ending {
                Some(Ending::Time | Ending::Interrupted) => break,
                Some(_) => self.is_over = true,
                None => {}
            }
            if self.objective.timeouts > 0 {
                let mut checked = self.trial.checked.lock().unwrap_or_else(PoisonError::into_inner);
                checked.executable = checked.executable.shortened(Duration::ZERO);
            }
        }
        Ok(())
    }

    pub fn cases(&self) -> u64 {
        self.search.cases()
    }

    pub fn take_finding(&mut self) -> Option<CheckedFinding> {
        self.objective.lead.take()
    }
}

impl Objective for FindingObjective {
    type Outcome = CheckedRun;

    fn next_round(&mut self) -> Vec<InputRequest> {
        self.exploration.next_round()
    }

    fn timed_exploration(&mut self) -> Option<&mut Exploration> {
        self.exploration.if_timed()
    }

    fn observe(&mut self, request: &InputRequest, attempt: Attempt<CheckedRun>) -> Next {
        self.exploration.note(request, &attempt);
        match attempt {
            Attempt::Ran(input, CheckedRun::Clean(measure, output)) => {
                self.exploration.note_answer(&input, measure, &output)
            }
            Attempt::Ran(input, CheckedRun::Suspicious(finding)) => {
                self.lead.get_or_insert(CheckedFinding { input: input.text, finding });
                return Next::Pause;
            }
            Attempt::Ran(input, CheckedRun::TooSlow) => {
                self.timeouts += 1;
                self.exploration.keep_below_ceiling();
                self.exploration.note_overload(&input, Overload::Limit);
                return if self.timeouts > MOST_TIMEOUTS { Next::Pause } else { Next::DropPlans };
            }
            _ => {}
        }
        Next::Continue
    }
}

impl Trial for CheckedTrial<'_> {
    type Outcome = CheckedRun;

    fn run(
        &self,
        inputs: &[ValidInput],
        &RunControl { worker, .. }: &RunControl,
    ) -> Result<Vec<CheckedRun>, SetupError> {
        let (jury, usual, input) = (&self.tested.prepared.jury, self.tested.executable(), &inputs[0]);
        if !input.is_below_ceiling() {
            return Ok(vec![CheckedRun::NotRun]);
        }
        let checked = self.checked.lock().unwrap_or_else(PoisonError::into_inner).clone();
        // An interactor may need the answer, which the solution's own output cannot stand in for.
        let answer = if jury.interactor.is_some() {
            jury.answer(worker, &input.text, Startup::Warm)?.given()
        } else {
            None
        };
        let first =
            jury.run(worker, usual, Case { input: &input.text, answer: answer.as_deref() }, Startup::Warm)?;
        let case = Case { input: &input.text, answer: answer.as_deref().or(Some(&first.run.stdout)) };
        Ok(vec![match first.verdict {
            _ if first.broke_a_limit() => CheckedRun::TooSlow,
            Verdict::Accepted => {
                let second = jury.run(worker, &checked.executable, case, Startup::Warm)?;
                match jury.finding_in(worker, (usual, &checked), case, &second)? {
                    None if second.broke_a_limit() => CheckedRun::TooSlow,
                    None => {
                        let described = self.generator.as_ref().zip(input.values.as_ref());
                        CheckedRun::Clean(
                            described
                                .map(|(generator, values)| generator.measure(values))
                                .unwrap_or_default(),
                            first.run.stdout,
                        )
                    }
                    finding => CheckedRun::Suspicious(finding),
                }
            }
            _ => CheckedRun::Suspicious(None),
        }])
    }

    fn is_incident(&self, outcome: &CheckedRun) -> bool {
        matches!(outcome, CheckedRun::Suspicious(_) | CheckedRun::TooSlow)
    }

    fn take_overhead(&self, worker: Worker) -> Duration {
        self.checked.lock().unwrap_or_else(PoisonError::into_inner).executable.take_overhead(worker)
            + self.tested.executable().take_overhead(worker)
    }
}
