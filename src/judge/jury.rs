//! All that judges one problem: its reference, checker, interactor and validators.

use std::sync::Arc;

use super::interactor::interact;
use super::{
    AnswerMemo, BuiltTool, Case, Executable, JudgeError, Judgement, OutputChecker, Startup, digest, objection,
};
use crate::exec::{Mode, Request, Worker};
use crate::problem::Verdict;

pub struct Jury {
    pub reference: Option<Executable>,
    pub checker: OutputChecker,
    pub interactor: Option<BuiltTool>,
    pub validators: Vec<BuiltTool>,
    /// The names of the input and output files, where they are not the standard streams.
    pub reads: Option<String>,
    pub writes: Option<String>,
    pub memo: AnswerMemo,
}

#[derive(Clone, Debug)]
pub enum Answer {
    Given(Arc<[u8]>),
    /// The reference broke a limit or crashed.
    Failed(Box<Judgement>),
    NoReference,
}

impl Answer {
    pub fn text(&self) -> Option<&[u8]> {
        match self {
            Self::Given(text) => Some(text),
            Self::Failed(_) | Self::NoReference => None,
        }
    }
}

impl Jury {
    pub fn judge(
        &self,
        worker: Worker,
        solution: &Executable,
        case: Case,
        startup: Startup,
    ) -> Result<Judgement, JudgeError> {
        let mut judgement = match &self.interactor {
            Some(interactor) => interact(interactor, worker, solution, case, startup)?,
            None => self.run(worker, solution, case.input, startup)?,
        };
        self.check(worker, case, &mut judgement, startup)?;
        judgement.blame_memory_if_exhausted(solution);
        Ok(judgement)
    }

    /// Judges the first of `cases` warm, and as many more as can be had quickly.
    pub fn judge_some(
        &self,
        worker: Worker,
        solution: &Executable,
        cases: &[Case],
    ) -> Result<Vec<Judgement>, JudgeError> {
        if self.interactor.is_some() || self.reads.is_some() || self.writes.is_some() {
            return Ok(vec![self.judge(worker, solution, cases[0], Startup::Warm)?]);
        }
        let inputs: Vec<&[u8]> = cases.iter().map(|case| case.input).collect();
        let runs = solution.run_some(worker, &inputs)?;
        let mut judgements = Vec::with_capacity(runs.len());
        for (run, &case) in runs.into_iter().zip(cases) {
            let mut judgement = Judgement::of_run(run, &solution.limits);
            self.check(worker, case, &mut judgement, Startup::Warm)?;
            judgement.blame_memory_if_exhausted(solution);
            judgements.push(judgement);
        }
        Ok(judgements)
    }

    /// The verdict to give for a failure. Call it while nothing else runs: the run is cold, and alone.
    ///
    /// A failure that only warm running causes makes the solution run cold from then on.
    pub fn confirm(
        &self,
        worker: Worker,
        solution: &Executable,
        case: Case,
        seen: Judgement,
    ) -> Result<Judgement, JudgeError> {
        let depends_on_load = seen.verdict == Verdict::TimeLimit;
        if seen.run.mode == Mode::Cold && !depends_on_load && self.checker.program().is_none() {
            return Ok(seen);
        }
        let confirmed = self.judge(worker, solution, case, Startup::Cold)?;
        if !confirmed.passed() || depends_on_load {
            return Ok(confirmed);
        }
        match self.checker.program() {
            Some(checker)
                if seen.run.stdout == confirmed.run.stdout && seen.verdict == Verdict::WrongAnswer =>
            {
                checker.executable.distrust(Executable::DIFFERS_WARM);
            }
            // It failed in a process of its own, so the failure is real even though it does not repeat.
            _ if seen.run.mode == Mode::Cold => return Ok(seen),
            _ => solution.distrust(Executable::DIFFERS_WARM),
        }
        Ok(confirmed)
    }

    pub fn answer(&self, worker: Worker, input: &[u8], startup: Startup) -> Result<Answer, JudgeError> {
        let Some(reference) = &self.reference else { return Ok(Answer::NoReference) };
        if startup == Startup::Warm {
            return Ok(self.answer_some(worker, &[input])?.swap_remove(0));
        }
        Ok(answer_of(self.judge(worker, reference, Case { input, answer: None }, Startup::Cold)?))
    }

    /// Answers the first of `inputs`, and as many more as can be had quickly. Only the last can be a failure.
    pub fn answer_some(&self, worker: Worker, inputs: &[&[u8]]) -> Result<Vec<Answer>, JudgeError> {
        let Some(reference) = &self.reference else { return Ok(vec![Answer::NoReference; inputs.len()]) };
        let digests: Vec<u128> = inputs.iter().map(|input| digest(input)).collect();
        let known = self.memo.recall(&digests);
        let unknown = inputs.iter().zip(&known).filter(|(_, known)| known.is_none());
        let cases: Vec<Case> = unknown.map(|(&input, _)| Case { input, answer: None }).collect();
        let mut fresh =
            if cases.is_empty() { Vec::new() } else { self.judge_some(worker, reference, &cases)? }
                .into_iter();
        let mut answers = Vec::with_capacity(inputs.len());
        let mut learnt = Vec::new();
        for ((&input, known), digest) in inputs.iter().zip(known).zip(digests) {
            if let Some(text) = known {
                answers.push(Answer::Given(text));
                continue;
            }
            let Some(mut judgement) = fresh.next() else { break };
            if !judgement.passed() && judgement.verdict != Verdict::TimeLimit {
                judgement = self.confirm(worker, reference, Case { input, answer: None }, judgement)?;
            }
            let answer = answer_of(judgement);
            answers.push(answer.clone());
            let Answer::Given(text) = answer else { break };
            learnt.push((digest, text));
        }
        self.memo.remember(learnt.iter().map(|(digest, text)| (*digest, text)));
        Ok(answers)
    }

    /// Keeps what the reference printed when it was run as a solution.
    pub fn remember_answer(&self, input: &[u8], output: Vec<u8>) -> Arc<[u8]> {
        let answer = Arc::from(output);
        self.memo.remember([(digest(input), &answer)]);
        answer
    }

    pub fn objection(&self, worker: Worker, input: &[u8]) -> Result<Option<String>, JudgeError> {
        objection(&self.validators, worker, input)
    }

    /// The programs whose runs decide a solution's verdict, beside its own.
    pub fn members(&self) -> impl Iterator<Item = &Executable> {
        let tools = self.checker.program().into_iter().chain(&self.interactor).chain(&self.validators);
        self.reference.iter().chain(tools.map(|tool| &tool.executable))
    }

    /// One run, with the input and output where the problem has them.
    fn run(
        &self,
        worker: Worker,
        solution: &Executable,
        input: &[u8],
        startup: Startup,
    ) -> Result<Judgement, JudgeError> {
        let files = self.reads.as_deref().map(|name| (name, input));
        let collect = self.writes.as_deref();
        let stdin = if files.is_some() { &[] } else { input };
        let request = Request { stdin, args: &[], files: files.as_slice(), collect: collect.as_slice() };
        let mut judgement = Judgement::of_run(solution.run(worker, &request, startup)?, &solution.limits);
        if let Some(name) = collect {
            let written = judgement.run.collected.pop().flatten();
            if written.is_none() && judgement.passed() {
                judgement.reject(format!("it did not write the file {name}"));
            }
            judgement.run.stdout = written.unwrap_or_default();
        }
        Ok(judgement)
    }

    fn check(
        &self,
        worker: Worker,
        case: Case,
        judgement: &mut Judgement,
        startup: Startup,
    ) -> Result<(), JudgeError> {
        // An interactor has the last word, unless a checker program is there to read its result.
        let is_decided = self.interactor.is_some() && self.checker.program().is_none();
        // With no reference, a checker program can still tell whether the output is sound in itself.
        let stands_alone = case.answer.is_none() && self.reference.is_none();
        let own = self.checker.program().filter(|_| stands_alone).map(|_| judgement.run.stdout.clone());
        match case.answer.or(own.as_deref()) {
            Some(answer) if judgement.passed() && !is_decided => {
                self.checker.check(worker, (case.input, answer), judgement, startup)
            }
            _ => Ok(()),
        }
    }
}

fn answer_of(judgement: Judgement) -> Answer {
    if judgement.passed() {
        Answer::Given(judgement.run.stdout.into())
    } else {
        Answer::Failed(Box::new(judgement))
    }
}
