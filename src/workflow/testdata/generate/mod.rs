//! `gen`: chooses a test set from a large pool, confirms it and stores it.

mod choice;
mod commands;
mod group;
mod manifest;
mod naming;
mod staleness;
mod store;
mod subtasks;

use std::path::{Path, PathBuf};

use group::{Chooser, MutantStatus};
pub use manifest::Recipe;
use manifest::{Entry, FORMAT, MANIFEST, Manifest};
use naming::Chosen;
use serde::Serialize;
use store::Store;

use super::answer_outline::spread;
use super::judge_set::{SetCase, SolutionOnSet, build_all, built_solutions};
use super::mutants::build_mutants;
use super::{MutationScore, Outcome};
use crate::input::{self, LimitReach};
use crate::judge::{SeedFault, digest};
use crate::problem::fingerprint::sha256;
use crate::problem::{Group, Problem};
use crate::workflow::minimize::minimal_counterexample;
use crate::workflow::prepared_problem::PreparedProblem;
use crate::workflow::regression::StoringRules;
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::{AnswerCount, Counterexample, Event, ReferenceError, Session, SetupError};

/// A subtask alone has to tell right from wrong, so a new set has at least this many cases for each.
const CASES_FOR_A_SUBTASK: usize = 20;
const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SetState {
    #[default]
    NotWritten,
    Written,
    /// It is up to date, and was left as it is.
    Fresh,
    Stale,
}

#[derive(Default, Serialize)]
pub struct Generated {
    pub folder: String,
    pub state: SetState,
    /// How the set is out of date.
    pub stale: Vec<String>,
    pub cases: Vec<Entry>,
    /// How many inputs they were chosen from.
    pub pool: usize,
    pub missed_limits: Vec<LimitReach>,
    pub answers: Vec<AnswerCount>,
    /// Those that a group asks for, and no input was found to have.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing_answers: Vec<String>,
    pub solutions: Vec<SolutionOnSet>,
    pub mutants: MutationScore,
    pub timing: Vec<String>,
    /// The flags that the stored set was made with, if there is one.
    pub recipe: Option<Recipe>,
    /// The solutions that are expected to fail, and pass the set.
    pub not_stopped: Vec<String>,
    pub disagreement: Option<Disagreement>,
}

/// A solution that has to pass, and does not.
#[derive(Serialize)]
pub struct Disagreement {
    pub solution: String,
    pub counterexample: Counterexample,
}

impl Generated {
    pub fn is_ok(&self) -> bool {
        matches!(self.state, SetState::Written | SetState::Fresh)
            && self.missing_answers.is_empty()
            && !self.solutions.iter().any(SolutionOnSet::gets_through)
    }
}

/// Writes the problem's `generated` folder.
pub fn generate(session: &Session, problem: &Problem, recipe: Recipe) -> Outcome<Generated> {
    let samples =
        problem.cases_dir.as_ref().map(|cases| cases.join("samples")).filter(|folder| folder.is_dir());
    let samples =
        samples.map_or(Ok(Default::default()), |folder| PreparedProblem::cases_of(problem, Some(&folder)));
    build_all(session, problem);
    Outcome::of(session, problem, samples, |prepared| {
        let store = Store::open(&folder_of(problem)?)?;
        let old = Manifest::read(store.folder())?;
        let is_kept = |old: &&Manifest| {
            let is_same = old.recipe == recipe && old.refute == VERSION && old.not_stopped.is_empty();
            is_same && old.dependencies.is_some() && !old.timing.is_empty() && !session.options.fresh
        };
        match old
            .as_ref()
            .filter(is_kept)
            .map(|old| check_manifest(session, problem, store.folder(), old))
            .transpose()?
        {
            Some(kept) if kept.state == SetState::Fresh => Ok(kept),
            _ => make_set(prepared, recipe, &store),
        }
    })
}

/// Compares the manifest with the harness and the files.
pub fn check_set(session: &Session, problem: &Problem) -> Outcome<Generated> {
    let mut unrecorded = Vec::new();
    let checked = folder_of(problem).and_then(|folder| match Manifest::read(&folder)? {
        Some(manifest) => {
            if manifest.dependencies.is_none() {
                unrecorded = staleness::unrecorded_users(session, problem);
            }
            check_manifest(session, problem, &folder, &manifest)
        }
        None => Ok(Generated {
            folder: problem.name_of(&folder),
            state: SetState::Stale,
            stale: vec![format!("{} is missing", problem.name_of(&folder.join(MANIFEST)))],
            ..Generated::default()
        }),
    });
    let warning =
        |program| format!("the set has no record of the files that {program} uses; `refute gen` adds one");
    let warnings: Vec<String> = unrecorded.iter().map(warning).collect();
    warnings.iter().for_each(|warning| session.events.emit(Event::Warning(warning)));
    Outcome { warnings, ..Outcome::new(problem, checked) }
}

/// That of the stored set, or else the default one.
pub fn stored_recipe(problem: &Problem) -> Recipe {
    let manifest = folder_of(problem).and_then(|folder| Manifest::read(&folder));
    let cases = Recipe::DEFAULT.cases.max(CASES_FOR_A_SUBTASK * problem.subtasks().len());
    manifest.ok().flatten().map_or(Recipe { cases, ..Recipe::DEFAULT }, |manifest| manifest.recipe)
}

fn folder_of(problem: &Problem) -> Result<PathBuf, SetupError> {
    let folder = problem.cases_dir.as_ref().map(|cases| cases.join("generated"));
    folder.ok_or_else(|| SetupError::Usage("gen needs a problem of a harness".to_owned()))
}

fn check_manifest(
    session: &Session,
    problem: &Problem,
    folder: &Path,
    manifest: &Manifest,
) -> Result<Generated, SetupError> {
    let stale = staleness::staleness(session, problem, manifest, folder)?;
    Ok(Generated {
        folder: problem.name_of(folder),
        state: if stale.is_empty() { SetState::Fresh } else { SetState::Stale },
        stale,
        cases: manifest.cases.clone(),
        timing: manifest.timing.clone(),
        recipe: Some(manifest.recipe),
        not_stopped: manifest.not_stopped.clone(),
        ..Generated::default()
    })
}

fn make_set(prepared: &PreparedProblem, recipe: Recipe, store: &Store) -> Result<Generated, SetupError> {
    let problem = prepared.problem;
    let sources = staleness::sources(problem)?;
    let dependencies = Some(staleness::dependencies(prepared.session, problem)?);
    let reference = checked_reference(prepared)?;
    let built_solutions = built_solutions(prepared)?;
    let (mut cases, mut made) = choose_cases(&reference, &built_solutions, recipe)?;
    if has_unsound_answer(prepared, &cases)? {
        prepared.jury.vet_every_answer();
        (cases, made) = choose_cases(&reference, &built_solutions, recipe)?;
    }
    naming::number(&mut cases);
    made.folder = problem.name_of(store.folder());
    confirm(&reference, &built_solutions, &cases, &mut made)?;
    if made.disagreement.is_some() {
        return Ok(made);
    }
    let rules = StoringRules::of(prepared.session, problem.without_flags.as_deref())?;
    for case in &cases {
        if let Some(objection) = rules.objection(&case.weighed.input, Some(answer_of(case)))? {
            let advice = "make the change in the harness, and not with a flag";
            return Err(SetupError::Usage(format!(
                "{} cannot be stored, since {objection}; {advice}",
                case.name
            )));
        }
    }
    made.answers = spread(cases.iter().map(answer_of));
    made.cases = cases.iter().map(entry_of).collect();
    made.not_stopped =
        made.solutions.iter().filter(|it| it.gets_through()).map(|it| it.path.clone()).collect();
    let (refute, timing, not_stopped) = (VERSION.to_owned(), made.timing.clone(), made.not_stopped.clone());
    let manifest = Manifest {
        format: FORMAT,
        refute,
        recipe,
        sources,
        dependencies,
        timing,
        not_stopped,
        cases: made.cases.clone(),
    };
    let (manifest, mut files) = (manifest.to_bytes(), Vec::new());
    for case in &cases {
        files.extend([
            (format!("{}.in", case.name), &*case.weighed.input),
            (format!("{}.out", case.name), answer_of(case)),
        ]);
    }
    files.push((MANIFEST.to_owned(), &manifest));
    store.replace(prepared, &files)?;
    Ok(Generated { state: SetState::Written, recipe: Some(recipe), ..made })
}

/// The reference, once it has agreed with the samples.
fn checked_reference<'a>(prepared: &'a PreparedProblem<'a>) -> Result<SolutionUnderTest<'a>, SetupError> {
    let id = &prepared.problem.id;
    let reference = SolutionUnderTest::of_reference(prepared)?.ok_or_else(|| {
        SetupError::Configuration(format!(
            "{id} has no reference to give the answers; add solutions/{id}/reference.*"
        ))
    })?;
    reference.verify_reference()?;
    Ok(reference)
}

/// Vetting only the chosen answers is much quicker than vetting the pool's, and most references are sound.
fn has_unsound_answer(prepared: &PreparedProblem, cases: &[Chosen]) -> Result<bool, SetupError> {
    prepared.session.progress(&prepared.problem.id, 1.0, "checking the reference for undefined behaviour");
    prepared.make_checked_builds(&Vec::from_iter(&prepared.problem.reference))?;
    let faults = prepared.session.workers.try_map(cases, |worker, case| {
        prepared.jury.undefined_behaviour_of_reference(worker, case.weighed.case())
    })?;
    Ok(faults.iter().any(Option::is_some))
}

/// The same seed has to give the same set.
fn refuse_unrepeatable_generators(prepared: &PreparedProblem) -> Result<(), SetupError> {
    for program in &prepared.generators {
        match program.seed_fault(prepared.session.workers.first())? {
            Some(fault @ SeedFault::Ignored) => prepared.warn(program.error(fault.in_words()).to_string()),
            Some(fault) => return Err(program.error(fault.in_words()).into()),
            None => {}
        }
    }
    Ok(())
}

fn choose_cases(
    reference: &SolutionUnderTest,
    built_solutions: &[SolutionUnderTest],
    recipe: Recipe,
) -> Result<(Vec<Chosen>, Generated), SetupError> {
    let (prepared, problem) = (reference.prepared, reference.prepared.problem);
    // The groups with a `where` come first, since they have the fewest inputs to choose from.
    let mut groups: Vec<&Group> = problem.groups.iter().collect();
    groups.sort_by_cached_key(|group| (group.condition.is_none(), breadth(problem, group)));
    let is_unknown = |group: &Group| problem.has_points() && !problem.knows_inputs_of(group);
    for group in groups.extract_if(.., |group| is_unknown(group)).filter(|group| group.includes.is_empty()) {
        prepared.warn(format!(
            "no case is made for the group {}: no `where` says which inputs it allows",
            group.name
        ));
    }
    let chosen = commands::run_commands(prepared, &groups)?;
    let mut shares: Vec<(Option<&Group>, usize)> = groups
        .iter()
        .map(|&group| (Some(group), group.cases.unwrap_or(recipe.cases.div_ceil(groups.len()))))
        .collect();
    shares.extend(groups.is_empty().then_some((None, recipe.cases)));
    shares.retain(|&(_, count)| count > 0 && (prepared.can_search() || chosen.is_empty()));

    let mutants = if shares.is_empty() || !prepared.can_search() {
        Vec::new()
    } else {
        refuse_unrepeatable_generators(prepared)?;
        build_mutants(prepared, recipe.mutants)?
    };
    let mut chooser = Chooser {
        reference,
        built_solutions,
        mutants: &mutants,
        samples: prepared.stored.iter().map(|sample| digest(&sample.input)).collect(),
        chosen,
        statuses: vec![MutantStatus::NotToldApart; mutants.len()],
        stops: vec![0; built_solutions.len()],
        timing: Vec::new(),
        missed_limits: Vec::new(),
        pool_size: 0,
        passes: vec![vec![None; problem.groups.len()]; built_solutions.len()],
        earlier_groups: Vec::new(),
        missing_answers: Vec::new(),
    };
    for (index, &(group, count)) in shares.iter().enumerate() {
        let detail = group
            .map_or("choosing the cases".to_owned(), |group| format!("choosing the cases of {}", group.name));
        prepared.session.events.emit(Event::Status { task: &problem.id, fraction: 0.0, detail: &detail });
        chooser.add_group(group, count, index + 1 == shares.len())?;
    }
    let Chooser { chosen, statuses, mut timing, missed_limits, missing_answers, pool_size: pool, .. } =
        chooser;
    if chosen.iter().any(|case| case.by_the_clock) && timing.is_empty() {
        timing.push("a case was chosen for a mutant that runs out of time".to_owned());
    }
    timing.sort();
    timing.dedup();
    let count = |status| statuses.iter().filter(|&&met| met == status).count();
    let mutants = MutationScore::new(
        count(MutantStatus::Stopped),
        count(MutantStatus::Survives),
        count(MutantStatus::NotToldApart),
    );
    Ok((chosen, Generated { pool, missed_limits, missing_answers, mutants, timing, ..Generated::default() }))
}

/// Grows with the limits that a group leaves.
fn breadth(problem: &Problem, group: &Group) -> usize {
    let spec = problem.spec_where(&group.condition).ok().flatten();
    let limits = spec.map(|spec| input::Coverage::new(&spec).limits()).unwrap_or_default();
    limits.iter().filter_map(|limit| limit.greatest.parse::<u128>().ok()?.checked_ilog2()).sum::<u32>()
        as usize
}

/// Validates each input strictly, and runs the reference again and every other solution, all cold.
fn confirm(
    reference: &SolutionUnderTest,
    built_solutions: &[SolutionUnderTest],
    cases: &[Chosen],
    made: &mut Generated,
) -> Result<(), SetupError> {
    let (prepared, problem) = (reference.prepared, reference.prepared.problem);
    prepared.session.workers.try_map(cases, |_, case| {
        let flaw = problem.spec.as_ref().and_then(|spec| input::validate(spec, &case.weighed.input).err());
        flaw.map_or(Ok(()), |flaw| {
            Err(SetupError::System(format!("the generated case {} is invalid: {flaw}", case.name)))
        })
    })?;
    let subtasks = prepared
        .session
        .workers
        .map(cases, |_, case| prepared.membership.of_input(case.group.as_deref(), &case.weighed.input));
    let set: Vec<SetCase> = (cases.iter().zip(&subtasks))
        .map(|(case, subtasks)| SetCase {
            name: case.name.clone(),
            group: case.group.as_deref(),
            subtasks,
            weighed: &case.weighed,
        })
        .collect();
    if let Some((place, failure)) = reference.judge_on_set(&set)?.unexpected_failure {
        let (name, case, how) = (
            prepared.reference_name(),
            set[place].name.clone(),
            prepared.reference_summary(&failure.judgement),
        );
        return Err(ReferenceError::Unrepeatable { name, case, how }.into());
    }
    for tested in built_solutions {
        if let Some(claim) = tested.claim() {
            made.solutions.push(tested.score_on_set(claim, &set)?);
            continue;
        }
        let found = tested.judge_on_set(&set)?;
        let on_set = tested.on_set(&set, &found);
        match found.unexpected_failure {
            Some((place, failure)) if tested.expectation_in(set[place].group).must_pass() => {
                let again = tested.command_line("stress", &[]);
                let counterexample = Counterexample { again, ..minimal_counterexample(tested, &failure)? };
                made.disagreement = Some(Disagreement { solution: on_set.path, counterexample });
                return Ok(());
            }
            _ => made.solutions.push(on_set),
        }
    }
    Ok(())
}

fn answer_of(case: &Chosen) -> &[u8] {
    case.weighed.answer.as_deref().unwrap_or_default()
}

fn entry_of(case: &Chosen) -> Entry {
    Entry {
        name: case.name.clone(),
        purpose: case.purpose.clone(),
        reasons: case.reasons.clone(),
        timing: case.by_the_clock,
        input_sha256: sha256(&case.weighed.input),
        answer_sha256: sha256(answer_of(case)),
    }
}
