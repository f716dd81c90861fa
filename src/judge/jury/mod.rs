//! All that judges one problem: its reference, checker, interactor and validators.

mod checked_build;
mod confirm;
mod tests_alone;
mod vetting;
mod vote;

pub use checked_build::CheckedBuild;
pub use tests_alone::TestsAlone;
pub use vetting::{AnswerFault, Vetting};

use super::interactor::interact;
use super::{
    Answer, AnswerMemo, BuiltTool, Case, Executable, FatalCase, JudgeError, Judgement, OutputChecker,
    Startup, TimedAnswer, digest, objection,
};
use crate::exec::{Request, Worker};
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
    pub vetting: Vetting,
    /// The programs that `--compare` holds against each other.
    pub voters: std::sync::OnceLock<Vec<Executable>>,
    pub tests_alone: Option<TestsAlone>,
}

impl Jury {
    pub fn judge(
        &self,
        worker: Worker,
        solution: &Executable,
        case: Case,
        startup: Startup,
    ) -> Result<Judgement, JudgeError> {
        let mut judgement = self.run(worker, solution, case, startup)?;
        self.check(worker, solution, case, &mut judgement, startup)?;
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
            self.check(worker, solution, case, &mut judgement, Startup::Warm)?;
            judgements.push(judgement);
        }
        Ok(judgements)
    }

    pub fn answer(&self, worker: Worker, input: &[u8], startup: Startup) -> Result<Answer, JudgeError> {
        let Some(reference) = &self.reference else { return Ok(Answer::NoReference) };
        if startup == Startup::Warm {
            return Ok(self.answer_some(worker, reference, &[input])?.swap_remove(0).answer);
        }
        Ok(answer_of(self.judge(worker, reference, Case { input, answer: None }, Startup::Cold)?))
    }

    /// Answers the first of `inputs`, and as many more as can be had quickly. Only the last can be a failure.
    /// `reference` is the jury's, under any time limit.
    pub fn answer_some(
        &self,
        worker: Worker,
        reference: &Executable,
        inputs: &[&[u8]],
    ) -> Result<Vec<TimedAnswer>, JudgeError> {
        let digests: Vec<u128> = inputs.iter().map(|input| digest(input)).collect();
        let known = self.memo.recall(&digests, reference.limits.cpu);
        let unknown = inputs.iter().zip(&known).filter(|(_, known)| known.is_none());
        let cases: Vec<Case> = unknown.map(|(&input, _)| Case { input, answer: None }).collect();
        let mut fresh =
            if cases.is_empty() { Vec::new() } else { self.run_reference(worker, reference, &cases)? }
                .into_iter();
        let (mut answers, mut learnt) = (Vec::with_capacity(inputs.len()), Vec::new());
        for (known, digest) in known.into_iter().zip(digests) {
            let timed = match known {
                Some(timed) => timed,
                None => {
                    let Some(judgement) = fresh.next() else { break };
                    let cpu = if judgement.verdict == Verdict::TimeLimit {
                        reference.limits.cpu
                    } else {
                        judgement.run.cpu
                    };
                    let timed = TimedAnswer { answer: answer_of(judgement), cpu };
                    learnt.push((digest, timed.clone()));
                    timed
                }
            };
            answers.push(timed);
            if answers.last().is_some_and(|last| last.answer.text().is_none()) {
                break;
            }
        }
        self.memo.remember(learnt);
        Ok(answers)
    }

    /// Like [`Self::judge_some`], but a crash that only warm running causes costs no answer.
    pub fn run_reference(
        &self,
        worker: Worker,
        reference: &Executable,
        cases: &[Case],
    ) -> Result<Vec<Judgement>, JudgeError> {
        let confirmed = |(judgement, &case): (Judgement, &Case)| {
            let is_doubted = judgement.verdict == Verdict::RunTimeError && self.vetting.doubts_crash();
            if is_doubted { self.confirm(worker, reference, case, judgement) } else { Ok(judgement) }
        };
        self.judge_some(worker, reference, cases)?.into_iter().zip(cases).map(confirmed).collect()
    }

    /// Keeps what the reference did when it was run as a solution.
    pub fn remember_answer(&self, input: &[u8], judgement: Judgement) -> Answer {
        let (cpu, answer) = (judgement.run.cpu, answer_of(judgement));
        self.memo.remember([(digest(input), TimedAnswer { answer: answer.clone(), cpu })]);
        answer
    }

    /// Whether a run can be judged with no answer to compare it with.
    pub fn needs_no_answer(&self) -> bool {
        self.reference.is_none() && (self.interactor.is_some() || self.checker.program().is_some())
    }

    pub fn objection(&self, worker: Worker, input: &[u8]) -> Result<Option<String>, JudgeError> {
        objection(&self.validators, worker, input)
    }

    /// The programs whose runs decide a solution's verdict, beside its own.
    pub fn members(&self) -> impl Iterator<Item = &Executable> {
        let tools = self.checker.program().into_iter().chain(&self.interactor).chain(&self.validators);
        self.reference.iter().chain(tools.map(|tool| &tool.executable))
    }

    /// One run, with the input and output where the problem has them. No checker has seen it yet.
    pub fn run(
        &self,
        worker: Worker,
        solution: &Executable,
        case @ Case { input, .. }: Case,
        startup: Startup,
    ) -> Result<Judgement, JudgeError> {
        if let Some(interactor) = &self.interactor {
            return interact(interactor, worker, solution, case, startup);
        }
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
        solution: &Executable,
        case: Case,
        judgement: &mut Judgement,
        startup: Startup,
    ) -> Result<(), JudgeError> {
        if judgement.passed() && self.reference.as_ref().is_some_and(|reference| reference.is(solution)) {
            self.vet_reference_run(worker, solution, case.input, judgement)?;
        }
        // An interactor has the last word, unless a checker program is there to read its result.
        let is_decided = self.interactor.is_some() && self.checker.program().is_none();
        // With no reference, a checker program can still tell whether the output is sound in itself.
        let stands_alone = case.answer.is_none() && self.reference.is_none();
        let own = self.checker.program().filter(|_| stands_alone).map(|_| judgement.run.stdout.clone());
        if let Some(answer) = case.answer.or(own.as_deref()).filter(|_| judgement.passed() && !is_decided) {
            self.checker.check(worker, (case.input, answer), judgement, startup).map_err(|error| {
                error.on(|| FatalCase {
                    solution: solution.name.clone(),
                    input: case.input.to_vec(),
                    output: Some(judgement.run.stdout.clone()),
                    dialogue: judgement.dialogue.clone(),
                })
            })?;
            if judgement.passed() {
                self.learn_answer_format(worker, case.input, answer)?;
            }
        }
        if stands_alone && judgement.passed() && self.interactor.is_none() {
            if self.voters.get().is_some() {
                self.vote(worker, (solution, startup), case.input, judgement)?;
            } else if !solution.is_randomised || self.checker.program().is_some() {
                // Random numbers go on from one test to the next, and may rightly pick another answer.
                self.check_tests_alone(worker, (solution, startup), case.input, judgement)?;
            }
        }
        judgement.blame_memory_if_exhausted(solution);
        Ok(())
    }
}

fn answer_of(judgement: Judgement) -> Answer {
    if judgement.passed() {
        Answer::Given(judgement.run.stdout.into())
    } else {
        Answer::Failed(Box::new(judgement))
    }
}
