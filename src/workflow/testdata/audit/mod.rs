//! `audit`: says how strong a stored test set is, and proves the holes in it.

mod files;
mod hole_inputs;
mod results;
mod subtasks;
mod time_margin;

use std::path::{Path, PathBuf};

use files::Inspected;
pub use results::{Audit, Hole, HoleKind, Margin};
use time_margin::Times;

use super::Outcome;
use super::answer_outline::spread;
use super::judge_set::{SetCase, build_all, built_solutions};
use super::mutants::build_mutants;
use super::pool::Pool;

use super::weighed_case::WeighedCase;
use crate::judge::{Answer, Case, Startup, digest};
use crate::problem::{Problem, shown, write_new};
use crate::workflow::prepared_problem::PreparedProblem;
use crate::workflow::regression::StoringRules;
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::{Counterexample, Session, SetupError};

const ANSWERS_REPORTED: usize = 8;
/// The checker is tried on damaged copies of so many answers.
const CHECKER_PROBES: usize = 16;
/// A set of at least so many cases is skewed when this many in 100 have one answer.
const LEAST_SKEWED_CASES: u64 = 4;
const SKEWED_SHARE: u64 = 80;

pub struct AuditSettings {
    /// A folder of cases, in place of the problem's.
    pub folder: Option<PathBuf>,
    pub mutants: usize,
    /// Whether to store the inputs that close holes.
    pub fix: bool,
}

pub fn audit(session: &Session, problem: &Problem, settings: &AuditSettings) -> Outcome<Audit> {
    let cases = PreparedProblem::cases_of(problem, settings.folder.as_deref());
    build_all(session, problem);
    Outcome::of(session, problem, cases, |prepared| {
        if let Some(archive) = settings.folder.as_ref().filter(|place| settings.fix && place.is_file()) {
            return Err(SetupError::Usage(format!(
                "--fix cannot add to the archive {}; unpack it",
                shown(archive)
            )));
        }
        let mut audit = grade(prepared, settings)?;
        let regressions = problem.cases_dir.as_ref().map(|cases| cases.join("regressions"));
        if let Some(folder) = settings.folder.clone().or(regressions).filter(|_| settings.fix) {
            fix(prepared, &folder, &mut audit.holes)?;
        }
        Ok(audit)
    })
}

fn grade(prepared: &PreparedProblem, settings: &AuditSettings) -> Result<Audit, SetupError> {
    let problem = prepared.problem;
    prepared.refuse_impossible_search()?;
    let reference = SolutionUnderTest::of_reference(prepared)?;
    let mut cases = files::inspect(prepared, reference.as_ref())?;
    if cases.is_empty() {
        let folder =
            settings.folder.as_deref().or(problem.cases_dir.as_deref()).map(shown).unwrap_or_default();
        return Err(SetupError::Usage(format!(
            "there are no cases to audit in {folder}; `refute gen` makes some"
        )));
    }
    let mut audit = Audit {
        cases: cases.len(),
        holes: cases.iter_mut().flat_map(|case| case.holes.drain(..)).collect(),
        duplicates: files::duplicates(&cases),
        ..Audit::default()
    };
    let mut pool = match &reference {
        Some(reference) => Some(Pool::empty(reference, None)?),
        None => None,
    };
    match &mut pool {
        Some(pool) if prepared.can_search() => pool.gather(0)?,
        Some(_) => prepared
            .warn("no inputs can be generated, so no surviving mutant can be proved a hole".to_owned()),
        None => prepared.warn(
            "there is no reference, so the answers are not checked and there are no mutants".to_owned(),
        ),
    }
    grade_limits(prepared, &cases, pool.as_ref(), &mut audit)?;
    grade_answers(prepared, &cases, pool.as_ref(), &mut audit);
    grade_checker(prepared, &cases, &mut audit)?;
    grade_solutions(prepared, reference.as_ref(), &cases, pool.as_mut(), &mut audit)?;
    if let Some((reference, pool)) = reference.as_ref().zip(pool.as_ref()) {
        let confirmed: Vec<&WeighedCase> =
            cases.iter().filter(|case| case.is_confirmed).flat_map(|case| &case.weighed).collect();
        hole_inputs::try_mutants(
            reference,
            &build_mutants(prepared, settings.mutants)?,
            &confirmed,
            pool,
            &mut audit,
        )?;
    }
    if crate::exec::interrupted() { Err(SetupError::Interrupted) } else { Ok(audit) }
}

fn grade_limits(
    prepared: &PreparedProblem,
    cases: &[Inspected],
    pool: Option<&Pool>,
    audit: &mut Audit,
) -> Result<(), SetupError> {
    let mut reached = cases.iter().flat_map(|case| &case.coverage);
    let Some(mut all) = reached.next().cloned() else { return Ok(()) };
    reached.for_each(|one| all.merge(one));
    // A pool that the reference has kept small is no witness to the limits.
    let whole = pool.filter(|pool| {
        pool.timing.is_none() && prepared.problem.reference.iter().all(|it| it.condition.is_none())
    });
    audit.missed_limits = match whole.and_then(|pool| pool.coverage(0..pool.candidates.len())) {
        Some(witnesses) => all.proven_limits(&witnesses),
        None => all.limits(),
    };
    audit.missed_limits.retain(|limit| !limit.is_reached());
    Ok(())
}

fn grade_answers(prepared: &PreparedProblem, cases: &[Inspected], pool: Option<&Pool>, audit: &mut Audit) {
    let answers: Vec<&[u8]> =
        cases.iter().filter_map(|case| case.weighed.as_ref()?.answer.as_deref()).collect();
    if answers.is_empty() || prepared.jury.interactor.is_some() {
        return;
    }
    (audit.answers, audit.answered_cases) = (spread(answers.iter().copied()), answers.len() as u64);
    let commonest = &audit.answers[0];
    audit.skewed = audit.answered_cases >= LEAST_SKEWED_CASES
        && 100 * commonest.count >= SKEWED_SHARE * audit.answered_cases;
    // A checker program may accept the one answer on the other input too.
    let is_one = audit.answers.len() == 1 && prepared.jury.checker.program().is_none();
    if let Some(found) = pool.filter(|_| is_one).and_then(|pool| hole_inputs::other_answer(pool, answers[0]))
    {
        let message =
            format!("every answer is `{}`, so a program that prints only that passes", commonest.answer);
        audit.holes.push(Hole {
            counterexample: Some(found),
            ..Hole::new(HoleKind::OneAnswer, String::new(), message)
        });
    }
    audit.answers.truncate(ANSWERS_REPORTED);
}

fn grade_checker(
    prepared: &PreparedProblem,
    cases: &[Inspected],
    audit: &mut Audit,
) -> Result<(), SetupError> {
    let light = cases.iter().flat_map(|case| &case.weighed).filter(|case| case.is_light());
    let answered = light.filter_map(|case| Some((case.input.clone(), case.answer.clone()?)));
    match prepared.checker_leniency(&answered.take(CHECKER_PROBES).collect::<Vec<_>>())? {
        Some((true, message)) => {
            audit.holes.push(Hole::new(HoleKind::LenientChecker, String::new(), message))
        }
        Some((false, message)) => prepared.warn(message),
        None => {}
    }
    Ok(())
}

fn grade_solutions<'a>(
    prepared: &'a PreparedProblem<'a>,
    reference: Option<&'a SolutionUnderTest<'a>>,
    cases: &[Inspected],
    mut pool: Option<&mut Pool>,
    audit: &mut Audit,
) -> Result<(), SetupError> {
    let set: Vec<SetCase> = (cases.iter())
        .filter_map(|Inspected { case, weighed, .. }| {
            let group = prepared.problem.group_of(&case.name).map(|group| group.name.as_str());
            Some(SetCase {
                name: case.name.clone(),
                group,
                subtasks: &case.subtasks,
                weighed: weighed.as_ref()?,
            })
        })
        .collect();
    let mut times = Times::default();
    if let Some((reference, cpu)) = reference.zip(set.iter().map(|case| case.weighed.cpu).max()) {
        times.add_accepted(reference, cpu);
    }
    let mut subtask_pools = subtasks::SubtaskPools::new(reference);
    for tested in built_solutions(prepared)? {
        if let Some(claim) = tested.claim() {
            let on_set = tested.score_on_set(claim, &set)?;
            audit.holes.extend(subtask_pools.holes(&tested, &on_set)?);
            audit.solutions.push(on_set);
            continue;
        }
        let found = tested.judge_on_set(&set)?;
        let on_set = tested.on_set(&set, &found);
        times.add(&tested, &set, &found)?;
        if let Some((place, failure)) = &found.unexpected_failure
            && tested.expectation_in(set[*place].group).must_pass()
        {
            let message =
                format!("it has to pass {}, and gets {}", set[*place].name, failure.judgement.summary());
            audit.holes.push(Hole::new(HoleKind::AcceptedSolutionFails, on_set.path.clone(), message));
        }
        let mut hole = |message, counterexample| {
            audit.holes.push(Hole {
                counterexample,
                ..Hole::new(HoleKind::WrongSolutionPasses, on_set.path.clone(), message)
            });
        };
        if on_set.must_fail && !on_set.stopped {
            let pool = pool.as_deref_mut().filter(|_| prepared.can_search());
            let found = pool
                .map(|pool| hole_inputs::stopper(pool, &tested, &tested.solution.expectation))
                .transpose()?;
            let how = if on_set.unexpected.is_some() { "gets that on no case" } else { "passes every case" };
            hole(format!("it is expected to get {}, and {how}", on_set.expected), found.flatten());
        }
        for group in &on_set.passes_groups {
            hole(format!("it is expected to fail in the group {group}, and passes it"), None);
        }
        audit.solutions.push(on_set);
    }
    audit.margin = times.margin(prepared.problem.limits.cpu);
    Ok(())
}

/// Stores each hole's input, once every accepted solution has confirmed its answer.
fn fix(prepared: &PreparedProblem, folder: &Path, holes: &mut [Hole]) -> Result<(), SetupError> {
    let (jury, worker) = (&prepared.jury, prepared.session.workers.first());
    let mut accepted = built_solutions(prepared)?;
    accepted.retain(|tested| tested.solution.expectation.must_pass());
    prepared.make_checked_builds(&Vec::from_iter(&prepared.problem.reference))?;
    jury.vet_every_answer();
    let rules = StoringRules::of(prepared.session, prepared.problem.without_flags.as_deref())?;
    'holes: for hole in holes {
        let Some(found) = &mut hole.counterexample else { continue };
        let input = found.valid_case().0.to_owned();
        let (input, Counterexample { notes, saved, group, .. }) = (input.as_bytes(), found);
        let Answer::Given(answer) = jury.answer(worker, input, Startup::Cold)? else {
            notes.push("it is not added, since the reference fails on it".to_owned());
            continue;
        };
        for tested in accepted.iter().filter(|tested| tested.may_run_on(input)) {
            let judgement = jury.judge(
                worker,
                tested.executable(),
                Case { input, answer: Some(&answer) },
                Startup::Cold,
            )?;
            if !judgement.passed() {
                notes.push(format!(
                    "it is not added, since {} gets {} on it",
                    tested.executable().name,
                    judgement.verdict
                ));
                continue 'holes;
            }
        }
        if let Some(objection) = rules.objection(input, Some(&answer))? {
            notes.push(format!("it is not added, since {objection}"));
            continue;
        }
        let path = folder
            .join(group.as_deref().unwrap_or_default())
            .join(format!("audit-{:010x}.in", digest(input) >> 88));
        // The input goes first: an answer without one is an error for every later run.
        write_new(&path, input)?;
        write_new(&path.with_extension("out"), &answer)?;
        (*saved, hole.fixed) = (Some(shown(&path)), true);
    }
    Ok(())
}
