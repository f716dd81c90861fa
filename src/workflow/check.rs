//! The main job: holds every solution to its expected verdict.

use std::time::Duration;

use super::arena::{Arena, heading};
use super::regression::save_regression;
use super::remembered::Remembered;
use super::search::{Searched, search};
use super::session::BuildOrder;
use super::stored::Leash;
use super::team::shard_fingerprint;
use super::trial::Trial;
use super::{
    Budget, Counterexample, Ending, ProblemResult, Report, Session, SetupError, Shard, SolutionResult,
};
use crate::exec;
use crate::judge::digest;
use crate::problem::{Problem, Verdict};
use crate::toolchain::Flavour;

/// The seed of `check` and `gen` unless another is given, so that CI is steady.
pub const CHECK_SEED: u64 = 1;
const DEFAULT_CASES: u64 = 2000;
/// Keeps the default count from taking an hour on a solution that needs a second for each case.
const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// With this many problems for each shard, shards take whole problems, which spares them the others' builds.
const PROBLEMS_PER_SHARD: u64 = 4;

pub fn check(session: &Session, problems: &[Problem]) -> Report {
    let shard = session.options.shard.unwrap_or(Shard::WHOLE);
    let (of_problems, within_problem) = if problems.len() as u64 >= shard.count * PROBLEMS_PER_SHARD {
        (shard, Shard::WHOLE)
    } else {
        (Shard::WHOLE, shard)
    };
    let own = (0..).zip(problems).filter(|(number, _)| of_problems.owns(*number));
    let orders: Vec<BuildOrder> = own.flat_map(|(_, problem)| builds_of(problem)).collect();
    session.build_ahead(&orders, &[]);
    let results = (0..).zip(problems).take_while(|_| !exec::interrupted()).map(|(number, problem)| {
        let cases = Arena::cases_of(problem);
        if !of_problems.owns(number) {
            let fingerprint = shard_fingerprint(session, problem, &cases.unwrap_or_default());
            return ProblemResult { fingerprint, ..heading(problem) };
        }
        Arena::hold(session, problem, cases, |arena, hand_in| check_problem(arena, within_problem, hand_in))
    });
    session.report("check", results.collect())
}

fn builds_of(problem: &Problem) -> impl Iterator<Item = BuildOrder> {
    let solutions = problem.reference.iter().chain(&problem.solutions);
    solutions
        .map(|solution| BuildOrder::for_solution(problem, solution, Flavour::Normal))
        .chain(BuildOrder::for_tools(problem))
}

fn check_problem(
    arena: &Arena,
    shard: Shard,
    hand_in: &mut dyn FnMut(SolutionResult),
) -> Result<(), SetupError> {
    let (problem, id) = (arena.problem, &arena.problem.id);
    refuse_nothing_to_check(arena)?;
    arena.refuse_impossible_search()?;
    match Trial::of_reference(arena)? {
        Some(trial) => hand_in(check_solution(&trial, shard)?),
        None if arena.can_search() && arena.jury.interactor.is_none() => {
            arena.warn(format!(
                "there is no solutions/{id}/reference.*, so generated inputs can show only crashes and limits"
            ));
        }
        None => {}
    }
    for solution in problem.solutions.iter().take_while(|_| !exec::interrupted()) {
        hand_in(match Trial::begin(arena, solution)? {
            Ok(trial) => check_solution(&trial, shard)?,
            Err(unbuilt) => *unbuilt,
        });
    }
    Ok(())
}

fn refuse_nothing_to_check(arena: &Arena) -> Result<(), SetupError> {
    let (problem, id) = (arena.problem, &arena.problem.id);
    let lack = if problem.reference.is_none() && problem.solutions.is_empty() {
        format!("no solutions; put them in solutions/{id}/")
    } else if arena.stored.is_empty() && !arena.can_search() {
        format!("no cases to run; add cases under cases/{id}/, or describe the input in harness.toml")
    } else if arena.stored.is_empty() && arena.session.options.budget.cases == Some(0) {
        format!("no cases to run: none is stored under cases/{id}/, and --cases 0 generates none")
    } else {
        return Ok(());
    };
    Err(SetupError::Configuration(format!("problem {id} has {lack}")))
}

fn check_solution(trial: &Trial, shard: Shard) -> Result<SolutionResult, SetupError> {
    let options = &trial.arena.session.options;
    let mut remembered = Remembered::open(trial, shard);
    let mut result = trial.blank_result();
    let cases = trial.stored_cases_in(shard);
    let records =
        trial.run_stored_on(Leash::of(&result), &cases, |case| remembered.case(case), &mut result)?;
    let mut is_news = result.reused_cases < cases.len() as u64;
    remembered.note_cases(&cases, records);
    if trial.is_reference() {
        trial.vouch_for_reference(&mut result)?;
    }

    let budget = options.budget.or(default_budget(trial));
    let is_open = !result.is_decided_by_stored_cases() && !result.unfinished;
    let mut searched = None;
    if is_open && budget.cases != Some(0) && is_searched_in(shard, trial) {
        searched = remembered.search(budget);
        if searched.is_none() {
            let fresh = search_whole(trial, budget)?;
            remembered.note_search(budget, &fresh);
            (searched, is_news) = (Some(fresh), true);
        }
    }
    result.reused = !is_news && (!cases.is_empty() || searched.is_some());
    result.absorb(searched, options.extent());
    if is_news && is_worth_remembering(&result) {
        remembered.save();
    }
    if options.save && !result.ok {
        save_regression(trial, &mut result);
    }
    Ok(result)
}

fn default_budget(trial: &Trial) -> Budget {
    let cases = trial.solution.check_cases.or(trial.arena.problem.check_cases).unwrap_or(DEFAULT_CASES);
    Budget { cases: (!trial.arena.session.options.exhaustive).then_some(cases), time: Some(DEFAULT_TIME) }
}

fn search_whole(trial: &Trial, budget: Budget) -> Result<Searched, SetupError> {
    let mut searched = search(trial, &trial.solution.expectation, budget, Shard::WHOLE)?;
    if searched.summary.ending == Ending::Time && trial.arena.session.options.budget == Budget::default() {
        let warning = "the search ran out of time, so timing chose its end; set `cases` or --cases";
        searched.summary.warnings.push(warning.to_owned());
    }
    Ok(searched)
}

/// A shard gets whole searches, so that shards together find just what one machine would.
fn is_searched_in(shard: Shard, trial: &Trial) -> bool {
    let problem = trial.arena.problem;
    let place = problem.solutions.iter().position(|solution| solution.path == trial.solution.path);
    let number = u64::from(digest(problem.id.as_bytes()) as u32) + place.map_or(0, |at| at as u64 + 1);
    trial.arena.can_search() && shard.owns(number)
}

/// An unexpected time-out may be the machine's doing, and must not stick.
fn is_worth_remembering(result: &SolutionResult) -> bool {
    let is_doubtful =
        |failure: &Counterexample| !result.permits(failure) && failure.verdict == Verdict::TimeLimit;
    !exec::interrupted() && !result.failures().any(is_doubtful)
}
