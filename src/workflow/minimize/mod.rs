//! Shrinks a failure by running the programs, and confirms the result cold.

mod oracle;
mod pace;
mod steps;

use std::time::Instant;

use super::counterexample::{Failure, counterexample, text};
use super::solution_under_test::SolutionUnderTest;
use super::{Counterexample, SetupError, Unshrunk};
use crate::exec;
use crate::input;
use crate::judge::{Answer, Case, Executable, Startup};
use crate::problem::{Verdict, clean_case};
use crate::shrink;
use oracle::{ProgramOracle, Reason};

/// The outline of a generator's inputs is guessed from so many of them, or from so many bytes.
const SAMPLES: u64 = 40;
const SAMPLE_BYTES: usize = 200_000;

/// The smallest confirmed failure of the same kind, as a counterexample.
pub fn minimize(tested: &SolutionUnderTest, failure: &Failure) -> Result<Counterexample, SetupError> {
    let Some(time) = tested.prepared.session.options.shrink_time else {
        return Ok(counterexample(tested, failure));
    };
    let clock = (Instant::now(), time);
    let mut round = Round::play(tested, failure, clock)?;
    // Smaller inputs that fail only when run warm have led it astray.
    if round.was_misled && tested.executable().distrusted().is_none() {
        tested.executable().distrust(Executable::DIFFERS_WARM);
        let next = Round::play(tested, round.smallest.as_ref().unwrap_or(failure), clock)?;
        round = Round { smallest: next.smallest.or(round.smallest), ..next };
    }
    let Round { smallest, mut notes, .. } = round;
    let found = exec::despite_interrupt(|| counterexample(tested, smallest.as_ref().unwrap_or(failure)));
    let unshrunk = (smallest.is_some() && !tested.prepared.knows_validity())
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
    fn play(tested: &SolutionUnderTest, failure: &Failure, clock: oracle::Clock) -> Result<Self, SetupError> {
        let mut oracle = ProgramOracle::new(tested, failure, clock);
        match shrink_with(&mut oracle, tested, &failure.input) {
            Ok(()) | Err(SetupError::Interrupted) => {}
            Err(error) => return Err(error),
        }
        let notes = oracle.notes();
        let (steps, reason) = oracle.finish()?;
        let may_go_on = matches!(reason, None | Some(Reason::NoProgress))
            && failure.judgement.verdict != Verdict::TimeLimit;
        // Ctrl-C ends every run at once, so the best so far could not otherwise be confirmed.
        let mut refusals = 0;
        let smallest = exec::despite_interrupt(|| {
            let mut confirmed = steps.ladder().map(|step| confirm(tested, failure, step));
            confirmed.find_map(|outcome| {
                refusals += usize::from(matches!(outcome, Ok(None)));
                outcome.transpose()
            })
        });
        Ok(Self { smallest: smallest.transpose()?, notes, was_misled: may_go_on && refusals > 0 })
    }
}

fn shrink_with(
    oracle: &mut ProgramOracle,
    tested: &SolutionUnderTest,
    text: &[u8],
) -> Result<(), SetupError> {
    let mut specs = tested.search_spec()?.into_iter().chain(tested.spec.clone());
    match specs.find_map(|spec| Some((input::read(&spec, text).ok()?, spec))) {
        Some((values, spec)) => {
            shrink::shrink(&spec, tested.generator(spec.clone()).ok().as_ref(), values, oracle)
        }
        None => shrink::shrink_text(text, &samples(tested), oracle),
    };
    Ok(())
}

/// Inputs from the generator programs. They are only a guide, so a seed that fails is left out.
fn samples(tested: &SolutionUnderTest) -> Vec<Vec<u8>> {
    let (worker, mut bytes) = (tested.prepared.session.workers.first(), 0);
    let outputs = (1..=SAMPLES)
        .zip(tested.prepared.generators.iter().cycle())
        .filter_map(|(seed, generator)| generator.generate(worker, &[&seed.to_string()]).ok());
    outputs
        .map(clean_case)
        .take_while(|sample| {
            bytes += sample.len();
            bytes <= SAMPLE_BYTES
        })
        .collect()
}

fn confirm(
    tested: &SolutionUnderTest,
    original: &Failure,
    input: &[u8],
) -> Result<Option<Failure>, SetupError> {
    let (jury, worker) = (&tested.prepared.jury, tested.prepared.session.workers.first());
    let answer = match jury.answer(worker, input, Startup::Cold)? {
        Answer::Given(text) => Some(text),
        Answer::Failed(_) | Answer::NoReference => None,
    };
    let case = Case { input, answer: answer.as_deref() };
    let judgement = match original.judgement.verdict {
        Verdict::TimeLimit => pace::judge_with_margin(tested, case)?,
        _ => jury.judge(worker, tested.executable(), case, Startup::Cold)?,
    };
    let is_alike = judgement.verdict == original.judgement.verdict;
    Ok(is_alike.then(|| Failure { input: input.to_vec(), answer, judgement }))
}
