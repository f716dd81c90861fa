//! Shrinks a failure by running the programs, and confirms the result cold.

mod pace;
mod questioner;
mod steps;

use std::time::Instant;

use super::evidence::{Failure, counterexample, text};
use super::trial::Trial;
use super::{Counterexample, SetupError, Unshrunk};
use crate::exec;
use crate::input;
use crate::judge::{Answer, Case, Executable, Heat};
use crate::problem::{Verdict, clean_case};
use crate::shrink;
use questioner::{Questioner, Reason};

/// The outline of a generator's inputs is guessed from so many of them, or from so many bytes.
const SAMPLES: u64 = 40;
const SAMPLE_BYTES: usize = 200_000;

/// The smallest confirmed failure of the same kind, as a counterexample.
pub fn minimize(trial: &Trial, failure: &Failure) -> Result<Counterexample, SetupError> {
    let Some(time) = trial.arena.session.options.shrink_time else {
        return Ok(counterexample(trial, failure));
    };
    let clock = (Instant::now(), time);
    let mut round = Round::play(trial, failure, clock)?;
    // Smaller inputs that fail only when run warm have led it astray.
    if round.was_misled && trial.executable().distrusted().is_none() {
        trial.executable().distrust(Executable::DIFFERS_WARM);
        let next = Round::play(trial, round.smallest.as_ref().unwrap_or(failure), clock)?;
        round = Round { smallest: next.smallest.or(round.smallest), ..next };
    }
    let Round { smallest, mut notes, .. } = round;
    let found = exec::despite_interrupt(|| counterexample(trial, smallest.as_ref().unwrap_or(failure)));
    let unshrunk = (smallest.is_some() && !trial.arena.knows_validity())
        .then(|| Unshrunk { input: text(&failure.input), expected: failure.answer.as_deref().map(text) });
    if unshrunk.is_some() {
        notes.push("shrunk with no validator, so check that it keeps to the problem's limits".to_owned());
    }
    let shrunk_from = smallest.map(|_| input::token_count(&failure.input));
    Ok(Counterexample { shrunk_from, unshrunk, notes, ..found })
}

struct Round {
    smallest: Option<Failure>,
    notes: Vec<String>,
    /// Whether the smallest input that it reached does not fail cold.
    was_misled: bool,
}

impl Round {
    fn play(trial: &Trial, failure: &Failure, clock: questioner::Clock) -> Result<Self, SetupError> {
        let mut questioner = Questioner::new(trial, failure, clock);
        match shrink_with(&mut questioner, trial, &failure.input) {
            Ok(()) | Err(SetupError::Interrupted) => {}
            Err(error) => return Err(error),
        }
        let notes = questioner.notes();
        let (steps, reason) = questioner.finish()?;
        let may_go_on = matches!(reason, None | Some(Reason::NoProgress))
            && failure.judgement.verdict != Verdict::TimeLimit;
        // Ctrl-C ends every run at once, so the best so far could not otherwise be confirmed.
        let mut refusals = 0;
        let smallest = exec::despite_interrupt(|| {
            let mut confirmed = steps.ladder().map(|step| confirm(trial, failure, step));
            confirmed.find_map(|outcome| {
                refusals += usize::from(matches!(outcome, Ok(None)));
                outcome.transpose()
            })
        });
        Ok(Self { smallest: smallest.transpose()?, notes, was_misled: may_go_on && refusals > 0 })
    }
}

fn shrink_with(questioner: &mut Questioner, trial: &Trial, text: &[u8]) -> Result<(), SetupError> {
    let mut specs = trial.search_spec()?.into_iter().chain(trial.spec.clone());
    match specs.find_map(|spec| Some((input::read(&spec, text).ok()?, spec))) {
        Some((values, spec)) => {
            shrink::shrink(&spec, trial.generator(spec.clone()).ok().as_ref(), values, questioner)
        }
        None => shrink::shrink_text(text, &samples(trial), questioner),
    };
    Ok(())
}

/// Inputs from the generator programs. They are only a guide, so a seed that fails is left out.
fn samples(trial: &Trial) -> Vec<Vec<u8>> {
    let (worker, mut bytes) = (trial.arena.session.crew.first(), 0);
    let outputs = (1..=SAMPLES)
        .zip(trial.arena.generators.iter().cycle())
        .filter_map(|(seed, generator)| generator.generate(worker, &[&seed.to_string()]).ok());
    outputs
        .map(clean_case)
        .take_while(|sample| {
            bytes += sample.len();
            bytes <= SAMPLE_BYTES
        })
        .collect()
}

fn confirm(trial: &Trial, original: &Failure, input: &[u8]) -> Result<Option<Failure>, SetupError> {
    let (jury, worker) = (&trial.arena.jury, trial.arena.session.crew.first());
    let answer = match jury.answer(worker, input, Heat::Cold)? {
        Answer::Given(text) => Some(text),
        Answer::Failed(_) | Answer::NoReference => None,
    };
    let case = Case { input, answer: answer.as_deref() };
    let judgement = match original.judgement.verdict {
        Verdict::TimeLimit => pace::judge_with_margin(trial, case)?,
        _ => jury.judge(worker, trial.executable(), case, Heat::Cold)?,
    };
    let is_alike = judgement.verdict == original.judgement.verdict;
    Ok(is_alike.then(|| Failure { input: input.to_vec(), answer, judgement }))
}
