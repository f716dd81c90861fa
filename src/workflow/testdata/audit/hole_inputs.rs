//! Finds, confirms and shrinks the inputs that prove holes.

use std::sync::Arc;

use super::results::{Audit, Hole, HoleKind};
use crate::exec;
use crate::input::token_count;
use crate::judge::{Case, Startup};
use crate::problem::{Expectation, Verdict};
use crate::workflow::counterexample::{Failure, counterexample};
use crate::workflow::minimize::minimal_counterexample;
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::testdata::MutationScore;
use crate::workflow::testdata::answer_outline::AnswerOutline;
use crate::workflow::testdata::judge_set::is_about_time;
use crate::workflow::testdata::mutants::BuiltMutant;
use crate::workflow::testdata::pool::Pool;
use crate::workflow::testdata::pool_run::{PoolRunner, TimeAllowed};
use crate::workflow::testdata::weighed_case::{WeighedCase, within};
use crate::workflow::{Counterexample, SetupError, lossy};

/// A mutant that nothing in the pool tells apart is run on heavy stored cases up to this weight.
const WEIGHT_FOR_A_LIKELY_EQUAL: u64 = 3_000_000;

/// A smallest candidate with another answer than `only`, which all the stored cases have.
pub fn other_answer(pool: &Pool, only: &[u8]) -> Option<Counterexample> {
    let key = AnswerOutline::of(only).key;
    let others = pool.candidates.iter().filter(|candidate| candidate.outline.key != key);
    let WeighedCase { input, answer, .. } = &others.min_by_key(|candidate| candidate.weighed.weight)?.weighed;
    Some(Counterexample {
        input: lossy(input),
        expected: answer.as_deref().map(lossy),
        actual: lossy(only),
        verdict: Verdict::WrongAnswer,
        tokens: token_count(input),
        ..Counterexample::default()
    })
}

/// An input on which a solution that passes the set fails as it is expected to.
pub fn stopper(
    pool: &mut Pool,
    tested: &SolutionUnderTest,
    expectation: &Expectation,
) -> Result<Option<Counterexample>, SetupError> {
    let mut places = Vec::new();
    if !is_about_time(expectation) {
        places =
            pool.stoppers(tested.prepared.session.workers.first(), tested, expectation, |_| true)?.places;
        if places.is_empty() {
            places = pool.search_for_failure(tested, expectation)?.places;
        }
    }
    if places.is_empty() && expectation.expects(Verdict::TimeLimit) {
        places = pool.search_for_timeouts(tested, 1)?.places;
    }
    let Some(place) = places.into_iter().min_by_key(|&place| pool.weighed(place).weight) else {
        return Ok(None);
    };
    let Some(failure) = failure_on(tested, pool.weighed(place).case())? else { return Ok(None) };
    let is_slow = failure.judgement.verdict == Verdict::TimeLimit;
    Ok(Some(if is_slow {
        counterexample(tested, &failure)
    } else {
        minimal_counterexample(tested, &failure)?
    }))
}

/// It runs cold and under the real limits, so a mutant that is only somewhat slower passes.
fn failure_on(tested: &SolutionUnderTest, case: Case) -> Result<Option<Failure>, SetupError> {
    let judgement = tested.prepared.jury.judge(
        tested.prepared.session.workers.first(),
        tested.executable(),
        case,
        Startup::Cold,
    )?;
    Ok((!judgement.passed()).then(|| Failure {
        input: case.input.to_vec(),
        answer: case.answer.map(Arc::from),
        judgement,
    }))
}

/// Adds the mutation score, a hole for each mutant that survives, and the mutants that nothing tells apart.
pub fn try_mutants(
    reference: &SolutionUnderTest,
    mutants: &[BuiltMutant],
    stored: &[&WeighedCase],
    pool: &Pool,
    audit: &mut Audit,
) -> Result<(), SetupError> {
    let prepared = reference.prepared;
    let mut sequence: Vec<(usize, &WeighedCase)> = stored.iter().copied().enumerate().collect();
    sequence.sort_by_key(|(_, weighed)| weighed.weight);
    let (light, heavy) = sequence.split_at(sequence.partition_point(|(_, weighed)| weighed.is_light()));
    let passes = |worker, mutant: &BuiltMutant, sequence: &[(usize, &WeighedCase)]| {
        prepared.session.progress(&prepared.problem.id, 0.0, "running mutants on the stored cases");
        let runner = PoolRunner { prepared, worker, built: &mutant.built, time_allowed: TimeAllowed::Short };
        runner.run(sequence, |failures| !failures.is_empty()).map(|pool_run| pool_run.first_stop().is_none())
    };
    let passed = prepared.session.workers.try_map(mutants, |worker, mutant| passes(worker, mutant, light))?;
    let suspects: Vec<&BuiltMutant> =
        mutants.iter().zip(passed).filter(|(_, passed)| *passed).map(|(it, _)| it).collect();
    let pool_runs = pool.run_mutants(&suspects, Some(1))?;
    let suspects: Vec<_> =
        suspects.into_iter().zip(pool_runs.iter().map(|pool_run| pool_run.first_stop())).collect();
    let some_heavy = within(heavy.iter().copied(), WEIGHT_FOR_A_LIKELY_EQUAL, |(_, weighed)| weighed.weight);
    let passed = prepared.session.workers.try_map(&suspects, |worker, (mutant, stop)| {
        passes(
            worker,
            mutant,
            if stop.is_some() || mutant.change.kind.depends_on_size() { heavy } else { &some_heavy },
        )
    })?;

    let mut holes: Vec<Hole> = Vec::new();
    for ((mutant, stop), _) in suspects.into_iter().zip(passed).filter(|(_, passed)| *passed) {
        let program = prepared.session.executable(
            prepared.problem,
            &reference.solution.path,
            Arc::clone(&mutant.built),
        );
        let found = stop
            .map(|place| smallest_stopper(&reference.with_executable(program), pool.weighed(place), &holes));
        match found.transpose()?.flatten() {
            Some(found) => {
                let message = format!("a mutant of line {} passes every case", mutant.change.line);
                let hole = Hole::new(HoleKind::MutantSurvives, reference.executable().name.clone(), message);
                holes.push(Hole { mutant: Some(mutant.change.clone()), counterexample: Some(found), ..hole });
            }
            None => audit.not_told_apart.push(mutant.change.clone()),
        }
    }
    let (surviving, equal) = (holes.len(), audit.not_told_apart.len());
    audit.mutants = MutationScore::new(mutants.len() - surviving - equal, surviving, equal);
    audit.holes.extend(holes);
    Ok(())
}

/// It tries the inputs of the `earlier` holes first, so that few cases close many holes.
fn smallest_stopper(
    mutant: &SolutionUnderTest,
    weighed: &WeighedCase,
    earlier: &[Hole],
) -> Result<Option<Counterexample>, SetupError> {
    let mut known: Vec<&Counterexample> = earlier.iter().flat_map(|hole| &hole.counterexample).collect();
    known.retain(|found| {
        found.unshrunk.is_none() && found.expected.is_some() && found.input.len() <= weighed.input.len()
    });
    known.sort_by_key(|found| (found.input.len(), &found.input));
    known.dedup_by_key(|found| &found.input);
    for found in known {
        let case =
            Case { input: found.input.as_bytes(), answer: found.expected.as_deref().map(str::as_bytes) };
        if let Some(failure) = failure_on(mutant, case)? {
            return Ok(Some(counterexample(mutant, &failure)));
        }
    }
    let found = failure_on(mutant, weighed.case())?
        .map(|failure| minimal_counterexample(mutant, &failure))
        .transpose()?;
    if exec::interrupted() { Err(SetupError::Interrupted) } else { Ok(found) }
}
