//! Runs the reference and the solution on a batch of inputs, and compares them.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::exec::Worker;
use crate::input::generate::Measure;
use crate::input::{self, Coverage, LimitReach};
use crate::judge::{Answer, AnswerFault, Case, Executable, Judgement};
use crate::problem::Verdict;
use crate::workflow::error::SetupError;
use crate::workflow::results::Cost;
use crate::workflow::search::{RunControl, Trial};
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::source::{InputSource, ValidInput};

pub struct CaseOutcome {
    /// `NoReference` also where the input is beyond what the reference can manage.
    pub answer: Answer,
    /// Why the reference's output was set aside, which leaves no answer.
    pub fault: Option<AnswerFault>,
    pub solution: SolutionRun,
    pub tokens: usize,
    pub measure: Measure,
    pub cost: Option<Cost>,
}

pub enum SolutionRun {
    NotRun,
    Passed,
    Failed(Box<Judgement>),
    /// It failed in a way that is known already, and that the search goes on past.
    FailedAgain,
    /// It broke a shortened time limit, which is no verdict.
    CutShort,
}

/// What the objective changes as it learns.
#[derive(Clone)]
pub struct Programs {
    pub reference: Option<Executable>,
    pub solution: Executable,
    /// Whether the solution has broken a limit, so that it now runs only on inputs below the ceiling.
    pub is_solution_overloaded: bool,
    pub known_failures: Vec<Verdict>,
}

pub struct ComparisonTrial<'a> {
    tested: &'a SolutionUnderTest<'a>,
    source: &'a InputSource<'a>,
    programs: Mutex<Programs>,
    coverage: Mutex<Option<Coverage>>,
}

impl<'a> ComparisonTrial<'a> {
    pub fn new(tested: &'a SolutionUnderTest<'a>, source: &'a InputSource<'a>) -> Self {
        let programs = Programs {
            reference: tested.prepared.jury.reference.clone(),
            solution: tested.executable().clone(),
            is_solution_overloaded: false,
            known_failures: Vec::new(),
        };
        Self {
            tested,
            source,
            programs: Mutex::new(programs),
            coverage: Mutex::new(source.spec.as_ref().map(Coverage::new)),
        }
    }

    pub fn programs(&self) -> MutexGuard<'_, Programs> {
        self.programs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn limits_reached(&self) -> Vec<LimitReach> {
        let coverage = self.coverage.lock().unwrap_or_else(PoisonError::into_inner);
        coverage.as_ref().map(Coverage::limits).unwrap_or_default()
    }

    /// It works on a copy, so that no worker waits while another measures a large input.
    fn record_coverage(&self, inputs: &[ValidInput]) {
        let shared = || self.coverage.lock().unwrap_or_else(PoisonError::into_inner);
        let (Some(spec), Some(mut own)) = (&self.source.spec, shared().clone()) else { return };
        inputs.iter().filter_map(|input| input.values.as_ref()).for_each(|values| own.record(spec, values));
        shared().iter_mut().for_each(|all| all.merge(&own));
    }

    fn outcome(&self, input: &ValidInput, answer: Answer) -> CaseOutcome {
        let described = self.source.generator.as_ref().zip(input.values.as_ref());
        let measure = described.map(|(generator, values)| generator.measure(values)).unwrap_or_default();
        CaseOutcome {
            answer,
            fault: None,
            solution: SolutionRun::NotRun,
            tokens: input::token_count(&input.text),
            measure,
            cost: None,
        }
    }

    /// The reference's own search has one run for each input, and its failures are not verdicts.
    fn run_reference_alone(
        &self,
        worker: Worker,
        reference: &Executable,
        inputs: &[ValidInput],
    ) -> Result<Vec<CaseOutcome>, SetupError> {
        let jury = &self.tested.prepared.jury;
        let cases: Vec<Case> = inputs.iter().map(|input| Case { input: &input.text, answer: None }).collect();
        let judgements = jury.judge_some(worker, reference, &cases)?;
        let outcomes = inputs.iter().zip(judgements).map(|(input, judgement)| {
            if !judgement.passed() {
                return self.outcome(input, Answer::Failed(Box::new(judgement)));
            }
            let cost = Some(Cost::of(&input.text, &judgement.run));
            CaseOutcome {
                solution: SolutionRun::Passed,
                cost,
                ..self.outcome(input, jury.remember_answer(&input.text, judgement))
            }
        });
        Ok(outcomes.collect())
    }

    fn run_solution(
        &self,
        programs: &Programs,
        inputs: &[ValidInput],
        answers: Vec<Answer>,
        control: &RunControl,
    ) -> Result<Vec<CaseOutcome>, SetupError> {
        let (jury, mut outcomes) = (&self.tested.prepared.jury, Vec::with_capacity(answers.len()));
        let cases: Vec<Case> = inputs
            .iter()
            .zip(&answers)
            .map(|(input, answer)| Case { input: &input.text, answer: answer.text() })
            .collect();
        while outcomes.len() < cases.len() {
            let rest = &cases[outcomes.len()..];
            for judgement in
                control.grace.enforce(|| jury.judge_some(control.worker, &programs.solution, rest))?
            {
                let at = outcomes.len();
                let mut outcome = self.outcome(&inputs[at], answers[at].clone());
                outcome.cost = Some(Cost::of(cases[at].input, &judgement.run));
                outcome.solution = match judgement.verdict {
                    Verdict::Accepted => {
                        outcome.answer = judgement.implied_answer.map_or(outcome.answer, Answer::Given);
                        SolutionRun::Passed
                    }
                    Verdict::TimeLimit if programs.is_solution_overloaded => SolutionRun::CutShort,
                    verdict if programs.known_failures.contains(&verdict) => SolutionRun::FailedAgain,
                    _ => {
                        outcome.fault = jury.fault_in_answer(control.worker, cases[at], &judgement)?;
                        if outcome.fault.is_some() {
                            SolutionRun::Passed
                        } else {
                            SolutionRun::Failed(Box::new(judgement))
                        }
                    }
                };
                if outcome.fault.is_some() {
                    outcome.answer = Answer::NoReference;
                }
                let is_incident = self.is_incident(&outcome);
                outcomes.push(outcome);
                if is_incident {
                    return Ok(outcomes);
                }
            }
        }
        Ok(outcomes)
    }
}

impl Trial for ComparisonTrial<'_> {
    type Outcome = CaseOutcome;

    fn run(&self, inputs: &[ValidInput], control: &RunControl) -> Result<Vec<CaseOutcome>, SetupError> {
        let (programs, jury) = (self.programs().clone(), &self.tested.prepared.jury);
        let answerable = &inputs[..inputs.iter().take_while(|input| input.is_below_ceiling()).count()];
        let outcomes = match &programs.reference {
            _ if answerable.is_empty() && (self.tested.is_reference() || programs.is_solution_overloaded) => {
                return Ok(vec![self.outcome(&inputs[0], Answer::NoReference)]);
            }
            _ if answerable.is_empty() => {
                self.run_solution(&programs, inputs, vec![Answer::NoReference], control)?
            }
            Some(reference) if self.tested.is_reference() => {
                self.run_reference_alone(control.worker, reference, answerable)?
            }
            Some(reference) => {
                let texts: Vec<&[u8]> = answerable.iter().map(|input| &*input.text).collect();
                let answers = jury
                    .answer_some(control.worker, reference, &texts)?
                    .into_iter()
                    .map(|timed| timed.answer);
                self.run_solution(&programs, inputs, answers.collect(), control)?
            }
            None => {
                self.run_solution(&programs, inputs, vec![Answer::NoReference; answerable.len()], control)?
            }
        };
        self.record_coverage(&inputs[..outcomes.len()]);
        Ok(outcomes)
    }

    fn is_incident(&self, outcome: &CaseOutcome) -> bool {
        matches!(outcome.solution, SolutionRun::Failed(_) | SolutionRun::CutShort)
            || matches!(&outcome.answer, Answer::Failed(failure) if failure.broke_a_limit())
    }

    fn take_overhead(&self, worker: Worker) -> Duration {
        self.tested.programs().map(|program| program.take_overhead(worker)).sum()
    }
}
