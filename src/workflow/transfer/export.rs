//! Writes a problem as another tool's package.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Contents, ExportFormat, ExportedProblem, Omission, derive_time_limit};
use crate::exec;
use crate::judge::{Case, Startup};
use crate::package::{
    CaseFile, CaseOrigin, Export, ExportedCase, File, FoundCases, HarnessFile, Observed, StoredCase,
    check_destination, write_package,
};
use crate::problem::{
    Harness, Problem, ProblemError, Subtask, Verdict, clean_case, relative_to, shown, write_new,
};
use crate::toolchain::Flavour;
use crate::workflow::membership::Membership;
use crate::workflow::prepared_problem::PreparedProblem;
use crate::workflow::session::BuildOrder;
use crate::workflow::testdata::{Recipe, check_set, generate, stored_recipe};
use crate::workflow::{ReferenceError, Session, SetupError};

pub fn export(
    session: &Session,
    problem: &Problem,
    format: &ExportFormat,
    out: &Path,
) -> Result<ExportedProblem, SetupError> {
    check_destination(out)?;
    let FoundCases { cases: stored, unused } = PreparedProblem::cases_of(problem, None)?;
    // The cases go, with their answers, to a folder of their own, so that the harness stays as it is.
    let folder = tempfile::tempdir().map_err(ProblemError::io("write in", &std::env::temp_dir()))?;
    let copy = Problem { cases_dir: Some(folder.path().to_owned()), ..problem.clone() };
    let mut cases = answered(session, problem, &stored, &copy)?;
    refuse_stale_answers(session, problem, &copy, &cases)?;
    let is_seen = |case: &ExportedCase| case.is_sample() || case.name.starts_with("regressions/");
    let can_generate =
        problem.reference.is_some() && (problem.spec.is_some() || !problem.generators.is_empty());
    if format.contents != Contents::Cases && can_generate && cases.iter().all(is_seen) {
        cases.extend(generated(session, &copy)?);
    }
    if cases.is_empty() {
        return Err(SetupError::Configuration(format!(
            "problem {0} has no cases to export; add some under cases/{0}/",
            problem.id
        )));
    }
    let is_empty =
        |subtask: &Subtask| subtask.points.0 > 0.0 && !cases.iter().any(|case| subtask.counts(&case.groups));
    if let Some(subtask) =
        problem.subtasks().into_iter().find(is_empty).filter(|_| format.contents != Contents::Cases)
    {
        let (name, id) = (subtask.name, &problem.id);
        return Err(SetupError::Configuration(format!(
            "the subtask {name} of {id} has no cases; run `refute gen {id}`"
        )));
    }
    let observed =
        if format.contents == Contents::JudgedProblem { observe(session, &copy)? } else { BTreeMap::new() };
    let file = HarnessFile::open(&problem.root)?;
    let settings = &Harness::open(&problem.root)?.settings_of(&problem.id);
    let export = Export {
        problem,
        toolchains: session.toolchains,
        harness_text: file.text(),
        settings,
        cases,
        destination: out,
        observed,
    };
    let mut written = write_package(format, &export)?;
    let skipped = problem.skipped.iter().map(|skipped| (&skipped.path, &skipped.reason));
    for (path, reason) in unused.iter().map(|file| (&file.path, &file.reason)).chain(skipped) {
        written.omissions.push(Omission::new(problem.name_of(path), reason));
    }
    Ok(ExportedProblem {
        id: problem.id.clone(),
        format: format.name,
        path: shown(out),
        cases: export.cases.len(),
        generated_cases: export.cases.iter().filter(|case| case.origin == CaseOrigin::Generated).count(),
        solutions: written.solutions,
        omitted: written.omissions,
        command: written.usage,
    })
}

/// The stored cases as a judge would hold them, each with an answer. They are also written to `copy`'s folder.
fn answered(
    session: &Session,
    problem: &Problem,
    stored: &[StoredCase],
    copy: &Problem,
) -> Result<Vec<ExportedCase>, SetupError> {
    let lean = Problem { generators: Vec::new(), validators: Vec::new(), ..problem.clone() };
    let needs_reference = stored.iter().any(|case| case.answer.is_none());
    let lean = Problem { reference: lean.reference.filter(|_| needs_reference), ..lean };
    let prepared = PreparedProblem::open(session, &lean, stored)?;
    let pairs: Vec<_> = prepared.stored.iter().zip(stored).collect();
    session.workers.try_map(&pairs, |worker, (case, found)| {
        let name = problem.name_of(&case.file.path);
        if let Some(flaw) = &case.flaw {
            return Err(SetupError::Description(format!(
                "{name} breaks the description, so the package's validator would refuse it: {flaw}"
            )));
        }
        let mut answer = match prepared.answer_to(case, worker)? {
            Some(answer) => clean_case(answer.to_vec()),
            None if problem.interactor.is_some() => Vec::new(),
            None => {
                return Err(SetupError::from(ReferenceError::Export(format!(
                    "{name} has no answer, and a package needs one; add it, or remove the case"
                ))));
            }
        };
        if answer.last().is_some_and(|&last| last != b'\n') {
            answer.push(b'\n');
        }
        let stem = format!("{}/{}", copy.cases_dir.clone().unwrap_or_default().display(), case.name);
        write_new(Path::new(&format!("{stem}.in")), &case.input)?;
        write_new(Path::new(&format!("{stem}.ans")), &answer)?;
        // A packed file travels as it is, in the side folder.
        let answer_file = found.answer.as_ref().filter(|file| file.is_plain());
        let answer_name = answer_file
            .zip(problem.cases_dir.as_deref())
            .map(|(file, folder)| relative_to(&file.path, folder));
        Ok(ExportedCase {
            name: case.name.clone(),
            answer_name,
            origin: if found.input.is_plain() { CaseOrigin::Stored } else { CaseOrigin::Packed },
            groups: groups_of(problem, &case.name, case.subtasks.clone()),
            input: File::of(&case.input),
            answer: File::of(answer),
        })
    })
}

/// Without points, a case lies only in the group of its folder.
fn groups_of(problem: &Problem, case: &str, subtasks: Vec<String>) -> Vec<String> {
    if problem.has_points() {
        subtasks
    } else {
        Vec::from_iter(problem.group_of(case).map(|group| group.name.clone()))
    }
}

/// The package must not hold an answer that its own reference does not give.
fn refuse_stale_answers(
    session: &Session,
    problem: &Problem,
    copy: &Problem,
    cases: &[ExportedCase],
) -> Result<(), SetupError> {
    let Some(reference) = copy.reference.as_ref().filter(|_| !cases.is_empty()) else { return Ok(()) };
    // Without its toolchain, only the manifest can tell.
    if session.build(&BuildOrder::for_solution(copy, reference, Flavour::Normal))?.is_err() {
        let stale = check_set(session, problem).result.map(|set| set.stale).unwrap_or_default();
        let name = problem.name_of(&reference.path);
        return stale.iter().find(|fault| fault.starts_with(&name)).map_or(Ok(()), |fault| {
            Err(SetupError::from(ReferenceError::Export(format!(
                "{fault} since `refute gen`, and does not build here"
            ))))
        });
    }
    let lean = Problem { generators: Vec::new(), validators: Vec::new(), ..copy.clone() };
    let stored = PreparedProblem::cases_of(copy, None)?.cases;
    let prepared = PreparedProblem::open(session, &lean, &stored)?;
    let (Some(executable), spec) = (&prepared.jury.reference, copy.spec_where(&reference.condition)?) else {
        return Ok(());
    };
    let answered = Vec::from_iter(prepared.stored.iter().filter(|case| case.fits(spec.as_ref())));
    let verdicts = session.workers.try_map(&answered, |worker, case| {
        let case = Case { input: &case.input, answer: case.stored_answer.as_deref() };
        prepared.jury.judge(worker, executable, case, Startup::Cold).map(|judgement| judgement.verdict)
    })?;
    let stale = answered.iter().zip(verdicts).find(|(_, verdict)| *verdict == Verdict::WrongAnswer);
    let Some((case, _)) = stale else { return Ok(()) };
    let name = case.name.strip_suffix(".in").unwrap_or(&case.name);
    let cure = match name.starts_with("generated/") {
        true => format!("run `refute gen {}`", copy.id),
        false => format!("mend or remove the case, as `refute check {}` shows it", copy.id),
    };
    Err(SetupError::from(ReferenceError::Export(format!(
        "the reference {} no longer gives the stored answer to {name}; if the reference is right, {cure}",
        executable.name
    ))))
}

/// A test set as `gen` chooses it, but without its mutants, which would take minutes to build.
fn generated(session: &Session, copy: &Problem) -> Result<Vec<ExportedCase>, SetupError> {
    let outcome =
        generate(session, copy, Recipe { seed: session.options.seed, mutants: 0, ..stored_recipe(copy) });
    let failure = match (outcome.error, outcome.result) {
        _ if exec::interrupted() => return Err(SetupError::Interrupted),
        (Some(error), _) => Some(error.message),
        (_, made) => made.and_then(|made| made.disagreement).map(|disagreement| {
            format!(
                "{} disagrees with the reference; `refute gen {}` shows where",
                disagreement.solution, copy.id
            )
        }),
    };
    if let Some(reason) = failure {
        let message = format!("{} has only samples, and no more cases could be generated: {reason}", copy.id);
        return Err(SetupError::Package(message));
    }
    let cases = PreparedProblem::cases_of(copy, None)?
        .cases
        .into_iter()
        .filter(|case| case.name.starts_with("generated/"));
    let membership = Membership::of(copy);
    let exported = |case: StoredCase| {
        let answer = case.answer.as_ref().map(CaseFile::read).transpose()?.unwrap_or_default();
        let input = case.input.read()?;
        let subtasks =
            membership.of_input(copy.group_of(&case.name).map(|group| group.name.as_str()), &input);
        Ok(ExportedCase {
            groups: groups_of(copy, &case.name, subtasks),
            name: case.name,
            answer_name: None,
            origin: CaseOrigin::Generated,
            input: File::of(input),
            answer: File::of(answer),
        })
    };
    cases.map(exported).collect()
}

/// A solution whose toolchain is missing is left out.
fn observe(session: &Session, copy: &Problem) -> Result<BTreeMap<PathBuf, Observed>, SetupError> {
    let solutions: Vec<_> = copy
        .reference
        .iter()
        .chain(&copy.solutions)
        .filter(|solution| solution.condition.is_none())
        .cloned()
        .collect();
    if solutions.is_empty() {
        return Ok(BTreeMap::new());
    }
    let result = derive_time_limit::on_stored_cases(session, copy, solutions)?;
    if let Some(error) = result.error {
        return Err(SetupError::Package(error.message));
    }
    let judged = result.solutions.into_iter().filter(|solution| !solution.is_skipped());
    let observed = judged.map(|solution| {
        let first_failure = solution.runs.iter().find_map(|run| run.outcome.failure());
        // A judge takes the subtasks one after another.
        let groups = solution.groups();
        let in_subtask = groups.iter().map(|group| group.verdict).find(|verdict| verdict.is_failure());
        let observed = Observed {
            verdict: in_subtask.or(first_failure).unwrap_or(solution.verdict()),
            is_as_expected: solution.is_ok(),
            seconds: solution.max_cpu_ms() / 1000.0,
            passes_a_subtask: groups
                .iter()
                .any(|group| group.verdict == Verdict::Accepted || group.points.0 > 0.0),
            got_credit: solution.runs.iter().any(|run| run.credit.is_some()),
        };
        (copy.root.join(&solution.path), observed)
    });
    Ok(observed.collect())
}
