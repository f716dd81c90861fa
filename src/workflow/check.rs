//! The main job: holds every solution to its expected verdict.

use std::time::Duration;

use super::baseline::Baselines;
use super::fingerprint::shard_fingerprint;
use super::prepared_problem::{PreparedProblem, heading};
use super::refutation::refute;
use super::regression::save_regression;
use super::result_cache::ResultCache;
use super::session::BuildOrder;
use super::solution_under_test::SolutionUnderTest;
use super::solutions::{Counterexamples, Finish, judge_each, timed};
use super::stored::TimeoutAfterTle;
use super::subtask_search::{open_subtasks, search_subtasks};
use super::{
    Budget, Counterexample, Ending, ProblemResult, Report, Searched, Session, SetupError, Shard,
    SolutionResult,
};
use crate::exec;
use crate::judge::digest;
use crate::problem::{Group, Problem, Verdict};
use crate::toolchain::Flavour;

const DEFAULT_CASES: u64 = 2000;
/// Keeps the default count from taking an hour on a solution that needs a second for each case.
const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// With this many problems for each shard, shards take whole problems, which spares them the others' builds.
const PROBLEMS_PER_SHARD: u64 = 4;

pub fn check(session: &Session, problems: &[Problem], baselines: &Baselines) -> Report {
    let problems = &Vec::from_iter(problems.iter().map(without_idle_validators))[..];
    let shard = session.options.shard.unwrap_or(Shard::WHOLE);
    let (of_problems, within_problem) = if problems.len() as u64 >= shard.count * PROBLEMS_PER_SHARD {
        (shard, Shard::WHOLE)
    } else {
        (Shard::WHOLE, shard)
    };
    let own = (0..).zip(problems).filter(|(number, _)| of_problems.owns(*number));
    let orders: Vec<BuildOrder> = own.flat_map(|(_, problem)| builds_of(problem)).collect();
    session.build_ahead(&orders);
    let results = (0..).zip(problems).take_while(|_| !exec::interrupted()).map(|(number, problem)| {
        let cases = PreparedProblem::cases_of(problem, None);
        if !of_problems.owns(number) {
            let fingerprint = shard_fingerprint(session, problem, &cases.unwrap_or_default().cases);
            return ProblemResult { fingerprint, ..heading(problem) };
        }
        PreparedProblem::hold(session, problem, cases, |prepared, hand_in| {
            check_problem(prepared, within_problem, &mut |place, mut result| {
                if session.options.save && !result.is_ok() {
                    save_regression(prepared, &mut result);
                }
                let measured = baselines.compare_and_record(prepared, &mut result);
                hand_in(place, result);
                measured
            })
        })
    });
    session.report("check", results.collect())
}

/// They see only generated inputs, so with none they are not worth a build, which might even fail.
fn without_idle_validators(problem: &Problem) -> Problem {
    let can_generate = problem.spec.is_some() || !problem.generators.is_empty();
    Problem {
        validators: if can_generate { problem.validators.clone() } else { Vec::new() },
        ..problem.clone()
    }
}

fn builds_of(problem: &Problem) -> impl Iterator<Item = BuildOrder> {
    let solutions = problem.reference.iter().chain(&problem.solutions);
    solutions
        .map(|solution| BuildOrder::for_solution(problem, solution, Flavour::Normal))
        .chain(BuildOrder::for_tools(problem))
}

fn check_problem(prepared: &PreparedProblem, shard: Shard, finish: Finish) -> Result<(), SetupError> {
    let (problem, id) = (prepared.problem, &prepared.problem.id);
    refuse_nothing_to_check(prepared)?;
    prepared.refuse_impossible_search()?;
    prepared.warn_of_empty_subtasks();
    match SolutionUnderTest::of_reference(prepared)? {
        Some(tested) => finish(0, timed(|| check_solution(&tested, shard))?)?,
        None if prepared.can_search()
            && problem.check_cases != Some(0)
            && prepared.jury.interactor.is_none() =>
        {
            prepared.warn(format!(
                "there is no solutions/{id}/reference.*, so generated inputs can show only crashes and limits"
            ));
        }
        None => {}
    }
    let judge = |tested: &SolutionUnderTest| check_solution(tested, shard);
    judge_each(prepared, (&problem.solutions, &problem.skipped), Counterexamples::Shared, judge, finish)
}

fn refuse_nothing_to_check(prepared: &PreparedProblem) -> Result<(), SetupError> {
    let (problem, id) = (prepared.problem, &prepared.problem.id);
    let lack = if problem.reference.is_none() && problem.solutions.is_empty() && problem.skipped.is_empty() {
        format!("no solutions; put them in solutions/{id}/")
    } else if prepared.stored.is_empty() && !prepared.can_search() {
        format!("no cases to run; add cases under cases/{id}/, or describe the input in harness.toml")
    } else if prepared.stored.is_empty() && prepared.session.options.budget.cases == Some(0) {
        format!("no cases to run: none is stored under cases/{id}/, and --cases 0 generates none")
    } else {
        return Ok(());
    };
    Err(SetupError::Configuration(format!("problem {id} has {lack}")))
}

fn check_solution(tested: &SolutionUnderTest, shard: Shard) -> Result<SolutionResult, SetupError> {
    let options = &tested.prepared.session.options;
    let mut remembered = ResultCache::open(tested, shard);
    let mut result = tested.blank_result();
    let cases = tested.stored_cases_in(shard);
    let records = tested.run_stored_on(
        TimeoutAfterTle::of(&result),
        &cases,
        |case| remembered.case(case),
        &mut result,
    )?;
    let mut is_news = result.reused_cases < cases.len() as u64;
    remembered.note_cases(&cases, records);
    if tested.is_reference() {
        tested.check_reference(&mut result)?;
    }

    let budget = options.budget.or(default_budget(tested));
    let subtasks = if result.has_claim() { open_subtasks(tested, &result) } else { Vec::new() };
    let is_undecided = if result.has_claim() {
        // A score that the whole set gives is what a judge would give, and no search makes up for it.
        let is_whole = result.groups().iter().all(|group| group.stored_cases > 0);
        let is_refuted = is_whole && result.missed_score().is_some();
        !subtasks.is_empty() && !is_refuted
    } else {
        !result.is_decided_by_stored_cases()
    };
    let is_open = is_undecided && !result.is_unfinished();
    let mut searched = None;
    if is_open && budget.cases != Some(0) && is_searched_in(shard, tested) {
        searched = remembered.search(budget, &subtasks);
        if searched.is_none() {
            let fresh = search_whole(tested, &subtasks, budget)?;
            remembered.note_search(budget, &subtasks, &fresh);
            (searched, is_news) = (Some(fresh), true);
        }
    }
    result.reused = !is_news && (!cases.is_empty() || searched.is_some());
    searched.into_iter().for_each(|searched| result.add_search(searched));
    if is_news && is_worth_remembering(&result) {
        remembered.save();
    }
    Ok(result)
}

fn default_budget(tested: &SolutionUnderTest) -> Budget {
    let cases = tested.solution.check_cases.or(tested.prepared.problem.check_cases).unwrap_or(DEFAULT_CASES);
    Budget { cases: (!tested.prepared.session.options.exhaustive).then_some(cases), time: Some(DEFAULT_TIME) }
}

/// In each of `subtasks`, or with none in the whole problem.
fn search_whole<'a>(
    tested: &SolutionUnderTest<'a>,
    subtasks: &[&'a Group],
    budget: Budget,
) -> Result<Searched, SetupError> {
    let mut searched = match subtasks {
        [] => refute(tested, &tested.solution.expectation, budget, Shard::WHOLE)?,
        _ => search_subtasks(tested, subtasks, budget, Shard::WHOLE)?,
    };
    if searched.summary.ending == Ending::Time && tested.prepared.session.options.budget == Budget::default()
    {
        let warning = "the search ran out of time, so timing chose its end; set `cases` or --cases";
        searched.summary.warnings.push(warning.to_owned());
    }
    Ok(searched)
}

/// A shard gets whole searches, so that shards together find just what one machine would.
fn is_searched_in(shard: Shard, tested: &SolutionUnderTest) -> bool {
    let problem = tested.prepared.problem;
    let place = problem.solutions.iter().position(|solution| solution.path == tested.solution.path);
    let number = u64::from(digest(problem.id.as_bytes()) as u32) + place.map_or(0, |at| at as u64 + 1);
    tested.prepared.can_search() && shard.owns(number)
}

/// An unexpected time-out may be the machine's doing, and must not stick.
fn is_worth_remembering(result: &SolutionResult) -> bool {
    let is_doubtful = |failure: &Counterexample| {
        (!result.permits(failure) || result.missed_score().is_some()) && failure.verdict == Verdict::TimeLimit
    };
    !exec::interrupted() && !result.failures().any(is_doubtful)
}
