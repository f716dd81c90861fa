//! The main job: holds every solution to its expected verdict.

use std::time::Duration;

use super::arena::Arena;
use super::regression::save_regression;
use super::remembered::Remembered;
use super::search::{Searched, search};
use super::session::BuildOrder;
use super::trial::Trial;
use super::{Budget, Ending, Report, Session, SetupError, Shard, SolutionResult};
use crate::exec;
use crate::judge::digest;
use crate::problem::{Problem, Verdict};
use crate::toolchain::Flavour;

/// The seed of `check` and `gen` unless another is given, so that CI is steady.
pub const CHECK_SEED: u64 = 1;
const DEFAULT_CASES: u64 = 2000;
/// Keeps the default count from taking an hour on a solution that needs a second for each case.
const DEFAULT_TIME: Duration = Duration::from_secs(60);

pub fn check(session: &Session, problems: &[Problem]) -> Report {
    let orders: Vec<BuildOrder> = problems.iter().flat_map(builds_of).collect();
    session.build_ahead(&orders, &[]);
    let unfinished = problems.iter().take_while(|_| !exec::interrupted());
    let results =
        unfinished.map(|problem| Arena::hold(session, problem, Arena::cases_of(problem), check_problem));
    session.report("check", results.collect())
}

fn builds_of(problem: &Problem) -> impl Iterator<Item = BuildOrder> {
    let solutions = problem.reference.iter().chain(&problem.solutions);
    solutions
        .map(|solution| BuildOrder::for_solution(problem, solution, Flavour::Normal))
        .chain(BuildOrder::for_tools(problem))
}

fn check_problem(arena: &Arena, hand_in: &mut dyn FnMut(SolutionResult)) -> Result<(), SetupError> {
    let (problem, id) = (arena.problem, &arena.problem.id);
    if problem.reference.is_none() && problem.solutions.is_empty() {
        return Err(SetupError::Configuration(format!(
            "problem {id} has no solutions; put them in solutions/{id}/"
        )));
    }
    if arena.stored.is_empty() && !arena.can_search() {
        let advice = format!("add cases under cases/{id}/, or describe the input in harness.toml");
        return Err(SetupError::Configuration(format!("problem {id} has no cases to run; {advice}")));
    }
    arena.refuse_impossible_search()?;
    match Trial::of_reference(arena)? {
        Some(trial) => hand_in(check_solution(&trial)?),
        None if arena.can_search() && arena.jury.interactor.is_none() => {
            arena.warn(format!(
                "there is no solutions/{id}/reference.*, so generated inputs can show only crashes and limits"
            ));
        }
        None => {}
    }
    for solution in problem.solutions.iter().take_while(|_| !exec::interrupted()) {
        hand_in(match Trial::begin(arena, solution)? {
            Ok(trial) => check_solution(&trial)?,
            Err(unbuilt) => *unbuilt,
        });
    }
    Ok(())
}

fn check_solution(trial: &Trial) -> Result<SolutionResult, SetupError> {
    let options = &trial.arena.session.options;
    let remembered = Remembered::open(trial);
    let mut result = trial.blank_result();
    let cases = trial.stored_cases();
    result.reused = cases.iter().all(|case| remembered.has(case));
    let records = trial.run_stored(&cases, |case| remembered.case(case), &mut result)?;
    if trial.is_reference() {
        trial.vouch_for_reference(&mut result)?;
    }

    let cases_wanted =
        trial.solution.check_cases.or(trial.arena.problem.check_cases).unwrap_or(DEFAULT_CASES);
    let default = Budget { cases: (!options.exhaustive).then_some(cases_wanted), time: Some(DEFAULT_TIME) };
    let budget = options.budget.or(default);
    let mut searched = None;
    if is_searched_here(trial) && budget.cases != Some(0) && !result.is_decided_by_stored_cases() {
        searched = remembered.search(budget);
        result.reused &= searched.is_some();
        if searched.is_none() {
            searched = Some(search(trial, &trial.solution.expectation, budget, Shard::WHOLE)?);
        }
    }
    result.reused &= !cases.is_empty() || searched.is_some();
    result.absorb(searched.clone(), options.extent());
    if let Some(search) =
        result.search.as_mut().filter(|search| search.ending == Ending::Time && budget == default)
    {
        search
            .warnings
            .push("the search ran out of time, so timing chose its end; set `cases` or --cases".to_owned());
    }
    if !result.reused && is_worth_remembering(&result) {
        let is_repeatable = |searched: &Searched| searched.summary.ending != Ending::Time;
        remembered.save(&cases, records, searched.filter(is_repeatable).map(|searched| (budget, searched)));
    }
    if options.save && !result.ok {
        save_regression(trial, &mut result);
    }
    Ok(result)
}

/// A shard gets whole searches, so that shards together find just what one machine would.
fn is_searched_here(trial: &Trial) -> bool {
    let problem = trial.arena.problem;
    let place = problem
        .solutions
        .iter()
        .position(|solution| solution.path == trial.solution.path)
        .map_or(0, |at| at + 1);
    let number = u64::from(digest(problem.id.as_bytes()) as u32) + place as u64;
    trial.arena.can_search() && trial.arena.session.options.shard.is_none_or(|shard| shard.owns(number))
}

/// An unexpected time-out may be the machine's doing, and must not stick.
fn is_worth_remembering(result: &SolutionResult) -> bool {
    !exec::interrupted()
        && (result.ok || result.failures().all(|failure| failure.verdict != Verdict::TimeLimit))
}
