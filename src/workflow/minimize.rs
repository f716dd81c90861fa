//! Shrinks a failure by running the programs, and confirms the result cold.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::evidence::{Failure, counterexample, text};
use super::trial::Trial;
use super::{Counterexample, SetupError, Unshrunk};
use crate::exec::{self, Limits, Mode, Worker};
use crate::input;
use crate::judge::{Answer, Case, Executable, Heat, Judgement};
use crate::problem::Verdict;
use crate::shrink::{self, Oracle, Stop};

/// Below this, starting threads costs more than they save.
const WORTH_SHARING: Duration = Duration::from_micros(500);
/// How many of the last steps are tried, smallest first, for one that also fails cold.
const FALLBACKS: usize = 3;
/// Time-outs are shrunk under this part of the limit, which finds a small endless loop quickly.
const IMPATIENCE: u32 = 8;
const LEAST_PATIENCE: Duration = Duration::from_millis(100);

/// The smallest confirmed failure of the same kind, as a counterexample.
pub fn minimize(trial: &Trial, failure: &Failure) -> Result<Counterexample, SetupError> {
    let Some(time) = trial.arena.session.options.shrink_time else {
        return Ok(counterexample(trial, failure));
    };
    let verdict = failure.judgement.verdict;
    let impatient = (verdict == Verdict::TimeLimit).then(|| trial.with_executable(impatient(trial)));
    let mut questioner = Questioner::new(impatient.as_ref().unwrap_or(trial), failure, time);
    let finished = questioner.shrink(&failure.input)?;
    let Questioner { mut steps, error, .. } = questioner;
    error.filter(|error| !matches!(error, SetupError::Interrupted)).map_or(Ok(()), Err)?;

    let mut notes = Vec::new();
    if exec::interrupted() {
        notes.push("shrinking was interrupted; this is the smallest so far".to_owned());
    } else if !finished {
        notes.push(
            "shrinking ran out of time, so timing chose this input; --shrink-time gives it longer".to_owned(),
        );
    }
    steps.truncate(if verdict == Verdict::TimeLimit { 1 } else { FALLBACKS });
    // Ctrl-C ends every run at once, so the best so far could not otherwise be confirmed.
    let (smallest, found) = exec::despite_interrupt(|| {
        let smallest =
            steps.into_iter().find_map(|step| confirm(trial, failure, step).transpose()).transpose()?;
        let found = counterexample(trial, smallest.as_ref().unwrap_or(failure));
        Ok::<_, SetupError>((smallest, found))
    })?;
    let unshrunk = (smallest.is_some() && !trial.arena.knows_validity())
        .then(|| Unshrunk { input: text(&failure.input), expected: failure.answer.as_deref().map(text) });
    if unshrunk.is_some() {
        notes.push("shrunk with no validator, so check that it keeps to the problem's limits".to_owned());
    }
    let shrunk_from = smallest.map(|_| input::token_count(&failure.input));
    Ok(Counterexample { shrunk_from, unshrunk, notes, ..found })
}

fn impatient(trial: &Trial) -> Executable {
    let Executable { name, built, limits, .. } = trial.executable();
    let least = if trial.executable().mode().0 <= Mode::Fork { LEAST_PATIENCE } else { LEAST_PATIENCE * 3 };
    let cpu = (limits.cpu / IMPATIENCE).max(least).min(limits.cpu);
    Executable::new(name.clone(), Arc::clone(built), Limits { cpu, ..*limits }, &trial.arena.session.crew)
}

fn confirm(trial: &Trial, original: &Failure, input: Vec<u8>) -> Result<Option<Failure>, SetupError> {
    let (jury, worker) = (&trial.arena.jury, trial.arena.session.crew.first());
    let answer = match jury.answer(worker, &input, Heat::Cold)? {
        Answer::Given(text) => Some(text),
        Answer::Failed(_) | Answer::NoReference => None,
    };
    let judgement = jury.judge(
        worker,
        trial.executable(),
        Case { input: &input, answer: answer.as_deref() },
        Heat::Cold,
    )?;
    Ok((judgement.verdict == original.judgement.verdict).then_some(Failure { input, answer, judgement }))
}

struct Questioner<'a> {
    trial: &'a Trial<'a>,
    verdict: Verdict,
    /// Whether the reference runs too: for the answer, or as the only sign that an input is valid.
    asks_reference: bool,
    started: Instant,
    time: Duration,
    cost_of_a_question: Duration,
    /// The latest improvements, the smallest first.
    steps: VecDeque<Vec<u8>>,
    error: Option<SetupError>,
}

impl<'a> Questioner<'a> {
    fn new(trial: &'a Trial<'a>, failure: &Failure, time: Duration) -> Self {
        let Judgement { verdict, ref run, .. } = failure.judgement;
        Self {
            trial,
            verdict,
            asks_reference: failure.answer.is_some()
                && (verdict == Verdict::WrongAnswer || !trial.arena.knows_validity()),
            started: Instant::now(),
            time,
            cost_of_a_question: run.wall,
            steps: VecDeque::new(),
            error: None,
        }
    }

    /// Whether shrinking came to its own end.
    fn shrink(&mut self, text: &[u8]) -> Result<bool, SetupError> {
        let specs = self.trial.search_spec()?.into_iter().chain(self.trial.spec.clone());
        let described = specs.into_iter().find_map(|spec| Some((input::read(&spec, text).ok()?, spec)));
        let shrunk = match described {
            Some((values, spec)) => {
                shrink::shrink(&spec, self.trial.generator(spec.clone()).ok().as_ref(), values, self)
            }
            None => shrink::shrink_text(text, self),
        };
        if shrunk.text != text && self.steps.front() != Some(&shrunk.text) {
            self.steps.push_front(shrunk.text);
        }
        Ok(shrunk.finished)
    }

    fn still_fails(&self, worker: Worker, input: &[u8]) -> Result<bool, SetupError> {
        let jury = &self.trial.arena.jury;
        if self.started.elapsed() > self.time {
            return Err(SetupError::Interrupted);
        }
        if jury.objection(worker, input)?.is_some() {
            return Ok(false);
        }
        let answer =
            if self.asks_reference { jury.answer(worker, input, Heat::Warm)? } else { Answer::NoReference };
        if matches!(answer, Answer::Failed(_)) {
            return Ok(false);
        }
        match jury.judge(worker, self.trial.executable(), Case { input, answer: answer.text() }, Heat::Warm) {
            Ok(judgement) => Ok(judgement.verdict == self.verdict),
            // A checker may well refuse an input that nothing has validated.
            Err(crate::judge::JudgeError::Tool { .. }) if !self.trial.arena.knows_validity() => Ok(false),
            Err(error) => Err(error.into()),
        }
    }
}

impl Oracle for Questioner<'_> {
    fn first_failing(&mut self, candidates: &[&[u8]]) -> Result<Option<usize>, Stop> {
        let (crew, started) = (self.trial.arena.session.crew, Instant::now());
        let is_last = |answer: &Result<bool, SetupError>| !matches!(answer, Ok(false));
        let mut answers = Vec::new();
        if self.cost_of_a_question >= WORTH_SHARING {
            answers = crew.map_until(candidates, |worker, input| self.still_fails(worker, input), is_last);
        }
        while answers.len() < candidates.len() && !answers.last().is_some_and(is_last) {
            answers.push(self.still_fails(crew.first(), candidates[answers.len()]));
        }
        self.cost_of_a_question = started.elapsed() / answers.len().max(1) as u32;
        match answers.pop() {
            Some(Ok(true)) => Ok(Some(answers.len())),
            Some(Ok(false)) | None => Ok(None),
            Some(Err(error)) => {
                self.error = Some(error);
                Err(Stop)
            }
        }
    }

    fn effort(&self) -> u32 {
        3000
    }

    fn improved(&mut self, pass: &'static str, text: &[u8]) {
        self.steps.truncate(FALLBACKS - 1);
        self.steps.push_front(text.to_vec());
        let detail = format!("shrinking: {} bytes ({pass})", text.len());
        let fraction = self.started.elapsed().div_duration_f64(self.time);
        self.trial.arena.session.progress(&self.trial.short_name(), fraction, &detail);
    }
}
