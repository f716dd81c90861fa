//! Brings packages into the harness. Each is laid out and tried apart first, so a failure changes nothing.

use std::collections::HashSet;
use std::path::Path;

use super::{AddedProblem, AddedSolution, Format, Overrides, derive_time_limit, generate_tests};
use crate::exec;
use crate::package::{self, HarnessFile, Package, Staging};
use crate::problem::{Checker, FolderLock, HARNESS_FILE, Harness, Problem, Tool, is_problem_id};
use crate::workflow::prepared_problem::PreparedProblem;
use crate::workflow::{Session, SetupError, milliseconds};

/// Hands each problem to `on_added` once it is in the harness at `root`.
pub fn import(
    session: &Session,
    root: &Path,
    path: &Path,
    overrides: &Overrides,
    on_added: &mut dyn FnMut(AddedProblem),
) -> Result<(), SetupError> {
    session.progress("reading", 0.0, &path.to_string_lossy());
    let mut packages = package::open(path)?;
    match (&overrides.id, &mut packages[..]) {
        (Some(id), [only]) => only.id = checked_id(id)?,
        (Some(_), all) => {
            return Err(SetupError::Usage(format!(
                "--problem names one problem, and {} holds {}",
                path.display(),
                all.len()
            )));
        }
        (None, _) => {}
    }
    let (file, mut ids) = (HarnessFile::open(root)?, HashSet::new());
    for package in &mut packages {
        package.settings.overlay(&overrides.settings);
        // Plain cases have no settings, so they can join a problem that is there.
        if file.has_table(&package.id)? && !package.settings.is_empty() || !ids.insert(package.id.clone()) {
            return Err(id_is_taken(&package.id));
        }
    }
    for package in packages {
        let staged = stage(session, root, package, overrides)?;
        on_added(staged.install(session, root, &FolderLock::of(root)?)?);
    }
    Ok(())
}

fn id_is_taken(id: &str) -> SetupError {
    SetupError::Configuration(format!(
        "there is a problem `{id}` already; import this one alone, under another id, with --problem ID"
    ))
}

pub fn checked_id(id: &str) -> Result<String, SetupError> {
    if !is_problem_id(id) {
        return Err(SetupError::Usage(format!(
            "`{id}` cannot be a problem's id, which is also the name of its folders"
        )));
    }
    Ok(id.to_owned())
}

/// A package that has been tried, and has only to be moved in.
pub struct StagedPackage {
    package: Package,
    staging: Staging,
    notes: Vec<String>,
}

pub fn stage(
    session: &Session,
    root: &Path,
    mut package: Package,
    overrides: &Overrides,
) -> Result<StagedPackage, SetupError> {
    let scratch =
        session.toolchains.cache().scratch().map_err(|error| SetupError::System(error.to_string()))?;
    let mut staging = Staging::new(&package, root, scratch)?;
    staging.check_room()?;
    let notes = complete(session, &mut staging, &mut package, overrides).map_err(|error| match error {
        SetupError::Interrupted => error,
        _ => SetupError::Package(format!("{}: {}", package.id, staging.as_installed(&error.to_string()))),
    })?;
    for omission in &mut package.omissions {
        omission.reason = staging.as_installed(&omission.reason);
    }
    Ok(StagedPackage { package, staging, notes })
}

impl StagedPackage {
    /// The lock is that of `root`, which keeps other commands from writing over this change to the harness.
    pub fn install(self, session: &Session, root: &Path, _: &FolderLock) -> Result<AddedProblem, SetupError> {
        let Self { package, staging, notes } = self;
        let mut file = HarnessFile::open(root)?;
        let is_new = !file.has_table(&package.id)?;
        if exec::interrupted() {
            return Err(SetupError::Interrupted);
        }
        if !is_new && !package.settings.is_empty() {
            return Err(id_is_taken(&package.id));
        }
        if is_new {
            file.append(&package.harness_text())?;
        }
        staging.install()?;
        if is_new {
            file.save()?;
        }
        let problem = Harness::open(root)?.problem(&package.id, session.toolchains)?;
        let mut added = AddedProblem { format: Some(package.format), notes, ..summary(&problem)? };
        for solution in &mut added.solutions {
            let name = solution.path.replacen(&format!("solutions/{}/", package.id), "solutions/", 1);
            solution.from = package.origin_of(&name).map(str::to_owned);
        }
        Ok(AddedProblem { omitted: package.omissions, ..added })
    }
}

/// Does what needs the toolchains, and gives notes on it.
fn complete(
    session: &Session,
    staging: &mut Staging,
    package: &mut Package,
    overrides: &Overrides,
) -> Result<Vec<String>, SetupError> {
    choose_python(session, package);
    leave_out_unknown_languages(session, staging, package);
    let mut problem = staging.harness(package)?.problem(&package.id, session.toolchains)?;
    let (known, unknown): (Vec<Tool>, Vec<Tool>) = problem
        .validators
        .iter()
        .cloned()
        .partition(|tool| tool.language.is_some() || session.toolchains.recognises(&tool.program));
    if !unknown.is_empty() {
        let tools_dir = staging.path(&package.place("tools"));
        let as_written = |tool: &Tool| Tool {
            program: tool.program.strip_prefix(&tools_dir).unwrap_or(&tool.program).into(),
            ..tool.clone()
        };
        package.settings.set_tools("validator", &known.iter().map(as_written).collect::<Vec<_>>());
        unknown.iter().for_each(|tool| {
            package.omit(problem.name_of(&tool.program), "it is copied but not used: its language is unknown")
        });
        problem.validators = known;
    }
    let mut notes = Vec::new();
    if overrides.no_run {
        generate_tests::leave_out(package);
    } else {
        notes.extend(generate_tests::generate_cases(session, &problem, staging, package)?);
        generate_tests::adopt_generators(session, &problem, package)?;
    }
    if let Some(description) =
        super::package_statement::description_of(session, &problem, package, !overrides.no_run)?
    {
        package.settings.set_description(&description);
        notes.push("the description was read from the statement, and accepts every case".to_owned());
    } else if problem.spec.is_none() && !problem.validators.is_empty() {
        let id = &package.id;
        notes.push(format!(
            "`refute describe {id}` learns a description from the validator; put it under `input`"
        ));
    }
    if let Some(rule) = package.time_rule.filter(|_| overrides.settings.time_limit.is_none()) {
        match if overrides.no_run { None } else { derive_time_limit::time_limit(session, &problem, rule)? } {
            Some((limit, reason)) => {
                package.settings.set_time("time_limit", limit);
                package.settings.explain("time_limit", &reason);
                notes.push(reason);
            }
            None => package.omit(
                "the time limit",
                "the package states none, and no accepted solution could be timed; set `time_limit`",
            ),
        }
    }
    if package.format != Format::Cases && !package.settings.is_empty() {
        let problem = staging.harness(package)?.problem(&package.id, session.toolchains)?;
        PreparedProblem::cases_of(&problem, None)?;
        if !overrides.no_run {
            notes.extend(super::measure_scores::measure_scores(session, &problem, package)?);
        }
    }
    Ok(notes)
}

/// Under CPython such a solution could be too slow, or stretch a time limit that is derived from it.
fn choose_python(session: &Session, package: &mut Package) {
    let keys = std::mem::take(&mut package.meant_for_pypy);
    if !keys.is_empty() && session.toolchains.has_toolchain("pypy") {
        keys.iter().for_each(|key| package.settings.set_language(key, "pypy"));
    } else if !keys.is_empty() {
        package.omit(
            "PyPy for the Python solutions",
            "judges of this format use it, and it is not installed; under CPython they may be too slow",
        );
    }
}

/// A harness passes over such files, and would refuse settings for them.
fn leave_out_unknown_languages(session: &Session, staging: &Staging, package: &mut Package) {
    let place = |key: &str| package.place(&format!("solutions/{key}"));
    let keys = package
        .solution_keys()
        .into_iter()
        .filter(|key| !session.toolchains.recognises(&staging.path(&place(key))));
    let unknown: Vec<(String, String)> = keys.map(|key| (key.to_owned(), place(key))).collect();
    package.settings.retain_solutions(|key| !unknown.iter().any(|(own, _)| own == key));
    for (_, path) in unknown.into_iter().filter(|(key, _)| !key.ends_with(".h") && !key.ends_with(".hpp")) {
        package.omit(
            path,
            format!("copied, but not judged until [languages] in {HARNESS_FILE} has the language"),
        );
    }
}

/// The problem as it stands in the harness.
pub fn summary(problem: &Problem) -> Result<AddedProblem, SetupError> {
    let name = |tool: &Tool| problem.name_of(&tool.program);
    let solutions = problem
        .reference
        .iter()
        .map(|solution| (solution, true))
        .chain(problem.solutions.iter().map(|solution| (solution, false)));
    let solutions = solutions.map(|(solution, reference)| AddedSolution {
        path: problem.name_of(&solution.path),
        from: None,
        expected: solution.expectation.label(),
        reference,
    });
    Ok(AddedProblem {
        id: problem.id.clone(),
        title: problem.title.clone(),
        format: None,
        time_limit_ms: milliseconds(problem.limits.cpu),
        memory_limit_kib: problem.limits.memory.0 >> 10,
        checker: match &problem.checker {
            Checker::BuiltIn(rule) => rule.to_string(),
            Checker::Program(tool) => name(tool),
        },
        interactor: problem.interactor.as_ref().map(name),
        validators: problem.validators.iter().map(name).collect(),
        generators: problem.generators.iter().map(name).collect(),
        description: problem.spec.as_ref().map(|spec| spec.text().to_owned()),
        drafted: false,
        subtasks: problem.subtasks(),
        stored_cases: PreparedProblem::cases_of(problem, None)?.cases.len(),
        solutions: solutions.collect(),
        notes: Vec::new(),
        omitted: Vec::new(),
    })
}
