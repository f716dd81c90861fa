//! Shrinks a failure by running the programs, and confirms the result cold.

mod finding;
mod oracle;
mod steps;
mod time_limits;

use std::time::Instant;

use super::counterexample::{Failure, counterexample};
use super::solution_under_test::SolutionUnderTest;
use super::source::{InputRequest, InputSource};
use super::{Counterexample, SetupError, Unshrunk, lossy};
use crate::exec;
use crate::input;
use crate::judge::{Case, Distrust, Startup};
use crate::problem::Verdict;
use crate::shrink::{self, Oracle};
pub use finding::minimize_finding;
use oracle::{ProgramOracle, StopReason};

/// The outline of a generator's inputs is guessed from so many of them, or from so many bytes.
const SAMPLES: u64 = 40;
const SAMPLE_BYTES: usize = 200_000;

#[derive(Default)]
pub struct Shrunk {
    /// The smallest confirmed failure of the same kind. `None` if no smaller one was found.
    pub failure: Option<Failure>,
    notes: Vec<String>,
    is_shaped_by_timing: bool,
    /// Whether the smallest input that it reached does not fail cold.
    was_misled: bool,
}

pub fn minimize(tested: &SolutionUnderTest, failure: &Failure) -> Result<Shrunk, SetupError> {
    let Some(time) = tested.prepared.session.options.shrink_time else { return Ok(Shrunk::default()) };
    let clock = (Instant::now(), time);
    let first = shrink_once(tested, failure, clock)?;
    if !first.was_misled || tested.executable().distrusted().is_some() {
        return Ok(first);
    }
    // It has followed smaller inputs that fail only when they are run warm.
    tested.executable().distrust(Distrust::DiffersWarm);
    let second = shrink_once(tested, first.failure.as_ref().unwrap_or(failure), clock)?;
    Ok(Shrunk { failure: second.failure.or(first.failure), ..second })
}

/// For a failure against an answer that is beyond doubt.
pub fn minimal_counterexample(
    tested: &SolutionUnderTest,
    failure: &Failure,
) -> Result<Counterexample, SetupError> {
    let shrunk = minimize(tested, failure)?;
    let found =
        exec::despite_interrupt(|| counterexample(tested, shrunk.failure.as_ref().unwrap_or(failure)));
    Ok(shrunk.annotate(tested, failure, found))
}

impl Shrunk {
    /// Adds to the smallest failure's counterexample how it came from `original`.
    pub fn annotate(
        &self,
        tested: &SolutionUnderTest,
        original: &Failure,
        found: Counterexample,
    ) -> Counterexample {
        let unshrunk = (self.failure.is_some() && !tested.prepared.knows_validity()).then(|| Unshrunk {
            input: lossy(&original.input),
            expected: original.answer.as_deref().map(lossy),
        });
        let mut notes = self.notes.clone();
        notes.extend(
            unshrunk.as_ref().map(|_| {
                "shrunk with no validator, so check that it keeps to the problem's limits".to_owned()
            }),
        );
        let shrunk_from = self.failure.as_ref().map(|_| input::token_count(&original.input));
        Counterexample {
            shrunk_from,
            unshrunk,
            notes,
            is_shaped_by_timing: self.is_shaped_by_timing,
            ..found
        }
    }
}

fn shrink_once(
    tested: &SolutionUnderTest,
    failure: &Failure,
    clock: oracle::Clock,
) -> Result<Shrunk, SetupError> {
    let mut oracle = ProgramOracle::new(tested, failure, clock);
    shrink_with(&mut oracle, tested, &failure.input)?;
    let notes = oracle.notes();
    let (steps, reason) = oracle.finish()?;
    let may_go_on = matches!(reason, None | Some(StopReason::NoProgress | StopReason::ShrunkBefore))
        && failure.judgement.verdict != Verdict::TimeLimit;
    // Ctrl-C ends every run at once, so the best so far could not otherwise be confirmed.
    let mut refusals = 0;
    let smallest = exec::despite_interrupt(|| {
        let mut confirmed = steps.fallbacks().map(|step| confirm(tested, failure, step));
        confirmed.find_map(|outcome| {
            refusals += usize::from(matches!(outcome, Ok(None)));
            outcome.transpose()
        })
    });
    let is_shaped_by_timing = matches!(reason, Some(StopReason::OutOfTime | StopReason::MerelySlow));
    Ok(Shrunk {
        failure: smallest.transpose()?,
        notes,
        is_shaped_by_timing,
        was_misled: may_go_on && refusals > 0,
    })
}

fn shrink_with(oracle: &mut dyn Oracle, tested: &SolutionUnderTest, text: &[u8]) -> Result<(), SetupError> {
    let mut specs = tested.search_spec()?.into_iter().chain(tested.spec.clone());
    match specs.find_map(|spec| Some((input::read(&spec, text).ok()?, spec))) {
        Some((values, spec)) => {
            let generator = tested.input_source(Some(spec.clone())).ok().and_then(|source| source.generator);
            shrink::shrink(&spec, generator.as_deref(), values, oracle)
        }
        None => shrink::shrink_text(text, &samples(tested, &tested.input_source(None)?), oracle),
    };
    Ok(())
}

/// Inputs from the generator programs. They are only a guide, so a seed that fails is left out.
fn samples(tested: &SolutionUnderTest, source: &InputSource) -> Vec<Vec<u8>> {
    let (worker, mut bytes) = (tested.prepared.session.workers.first(), 0);
    let seeds = (1..=SAMPLES).map(InputRequest::Seed).filter(|_| !source.programs.is_empty());
    let inputs = seeds.filter_map(|seed| source.make_unvalidated(worker, &seed).ok()?);
    let fits = |sample: &Vec<u8>| {
        bytes += sample.len();
        bytes <= SAMPLE_BYTES
    };
    inputs.map(|input| input.text.to_vec()).take_while(fits).collect()
}

fn confirm(
    tested: &SolutionUnderTest,
    original: &Failure,
    input: &[u8],
) -> Result<Option<Failure>, SetupError> {
    let (jury, worker) = (&tested.prepared.jury, tested.prepared.session.workers.first());
    let answer = jury.answer(worker, input, Startup::Cold)?.given();
    let case = Case { input, answer: answer.as_deref() };
    let judgement = match original.judgement.verdict {
        Verdict::TimeLimit => time_limits::judge_with_margin(tested, case)?,
        _ => jury.judge(worker, tested.executable(), case, Startup::Cold)?,
    };
    let is_alike = judgement.verdict == original.judgement.verdict;
    Ok(is_alike.then(|| Failure { input: input.to_vec(), answer, judgement }))
}
