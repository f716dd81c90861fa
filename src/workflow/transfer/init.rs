//! Starts a problem from its samples, which the user names or the browser sends.

use std::path::{Path, PathBuf};

use super::import::{checked_id, stage, summary};
use super::{AddedProblem, Format, Overrides};
use crate::compare::{Comparison, has_real_numbers};
use crate::input;
use crate::package::{self, CaseFile, File, HarnessFile, Package, StoredCase, find_cases, named_cases};
use crate::problem::{Checker, FolderLock, Harness, ProblemError, shown};
use crate::spec::{Source, Spec};
use crate::workflow::prepared_problem::PreparedProblem;
use crate::workflow::{Session, SetupError};

/// Enough to see an input's shape, even where the problem has hundreds of large cases.
const MOST_SAMPLES: usize = 20;
const LARGEST_SAMPLE: u64 = 1 << 20;
const USUAL_TOLERANCE: &str = "float:1e-6";

/// A problem that is there already gains the samples, and a description if it has none.
pub fn init(
    session: &Session,
    root: &Path,
    id: &str,
    samples: &[PathBuf],
    overrides: &Overrides,
) -> Result<AddedProblem, SetupError> {
    let mut package = Package::new(Format::Cases, "");
    package.id = checked_id(id)?;
    let description = overrides.settings.input.iter().map(|text| Source::new("--input", &text.value));
    description.into_iter().try_for_each(|source| Spec::parse(source).map(drop))?;
    let mut named = named_cases(samples)?;
    named.cases.extend(overrides.settings.statement.iter().flat_map(|it| package::samples_of(it)));
    let lock = FolderLock::of(root)?;
    let is_new = !HarnessFile::open(root)?.has_table(id)?;
    package.settings.overlay(&overrides.settings);
    if !is_new && !package.settings.is_empty() {
        return Err(SetupError::Usage(format!(
            "there is a problem `{id}` already; change its settings in harness.toml"
        )));
    }
    let folder = root.join("cases").join(id);
    let stored = if folder.exists() { find_cases(&folder)?.cases } else { Vec::new() };
    let read = |case: &StoredCase| -> Result<_, ProblemError> {
        Ok((case.input.read()?, case.answer.as_ref().map(CaseFile::read).transpose()?))
    };
    let mut known = stored.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    let is_free = |number: &usize| {
        ["in", "out", "ans"].iter().all(|ending| !folder.join(format!("samples/{number}.{ending}")).exists())
    };
    let mut numbers = (1..).filter(is_free);
    named.unused.into_iter().for_each(|unused| package.omit(shown(&unused.path), unused.reason));
    for case in &named.cases {
        let (input, answer) = read(case)?;
        match known.iter().find(|(known, _)| *known == input) {
            Some((_, known)) if answer.is_some() && *known != answer => package
                .omit(shown(&case.input.path), "the problem has this input already, without this answer"),
            Some(_) => {}
            None => {
                let name = format!("samples/{}", numbers.next().unwrap_or_default());
                package.add_case(&name, File::of(&input), answer.as_ref().map(File::of));
                known.push((input, answer));
            }
        }
    }
    let added = stage(session, root, package, overrides)?.install(session, root, &lock)?;
    Ok(AddedProblem { format: None, ..describe(session, root, added)? })
}

/// Takes what Competitive Companion sent. The same problem again changes nothing.
pub fn add_from_browser(session: &Session, root: &Path, body: &[u8]) -> Result<AddedProblem, SetupError> {
    let mut package = package::read_request(body)?;
    let lock = FolderLock::of(root)?;
    let (file, stem) = (HarnessFile::open(root)?, package.id.clone());
    for number in 2.. {
        if file.settings(&package.id)?.is_none_or(|known| known.has_title_of(&package.settings)) {
            break;
        }
        package.id = format!("{stem}-{number}");
    }
    if file.has_table(&package.id)? {
        let known = summary(&Harness::open(root)?.problem(&package.id, session.toolchains)?)?;
        return Ok(AddedProblem {
            format: Some(package.format),
            notes: vec!["it is in the harness already".to_owned()],
            ..known
        });
    }
    describe(
        session,
        root,
        stage(session, root, package, &Overrides::default())?.install(session, root, &lock)?,
    )
}

/// Makes the problem's folders, and takes from the samples the description and the checker that it lacks.
fn describe(session: &Session, root: &Path, mut added: AddedProblem) -> Result<AddedProblem, SetupError> {
    let problem = Harness::open(root)?.problem(&added.id, session.toolchains)?;
    for folder in
        [root.join("solutions").join(&problem.id), root.join("cases").join(&problem.id).join("samples")]
    {
        std::fs::create_dir_all(&folder).map_err(ProblemError::io("create", &folder))?;
    }
    let is_small = |case: &StoredCase| case.input.size() <= LARGEST_SAMPLE;
    let mut cases = PreparedProblem::cases_of(&problem, None)?.cases;
    cases.retain(is_small);
    cases.truncate(MOST_SAMPLES);
    let samples = cases.iter().map(|case| case.input.read()).collect::<Result<Vec<_>, _>>()?;
    let answers =
        cases.iter().flat_map(|case| &case.answer).map(CaseFile::read).collect::<Result<Vec<_>, _>>()?;
    let mut file = HarnessFile::open(root)?;
    let is_open =
        file.settings(&problem.id)?.is_some_and(|own| !own.has("checker")) && problem.interactor.is_none();
    let is_by_tokens = is_open && matches!(problem.checker, Checker::BuiltIn(Comparison::Tokens));
    let needs_tolerance = is_by_tokens && answers.iter().any(|answer| has_real_numbers(answer));
    if needs_tolerance {
        added.checker = USUAL_TOLERANCE.to_owned();
        file.set(&problem.id, "checker", USUAL_TOLERANCE.into())?;
        added.notes.push(format!("the answers have real numbers, so the checker is {USUAL_TOLERANCE}; take the tolerance from the statement"));
    }
    if let Some(description) = problem
        .spec
        .is_none()
        .then(|| input::draft(&Vec::from_iter(samples.iter().map(Vec::as_slice))))
        .flatten()
    {
        file.describe(&problem.id, &description)?;
        (added.description, added.drafted) = (Some(description), true);
    }
    if needs_tolerance || added.drafted {
        file.save()?;
    }
    Ok(added)
}
