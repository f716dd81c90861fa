//! Starts a problem from its samples, which the user names or the browser sends.

use std::path::{Path, PathBuf};

use super::import::{checked_id, install, summary};
use super::{AddedProblem, Format, Overrides};
use crate::input;
use crate::package::{self, File, HarnessFile, Package};
use crate::problem::{Harness, ProblemError, StoredCase, find_cases, read_case};
use crate::spec::{Source, Spec};
use crate::workflow::prepared_problem::PreparedProblem;
use crate::workflow::{Session, SetupError};

/// Enough to see an input's shape, even where the problem has hundreds of large cases.
const MOST_SAMPLES: usize = 20;
const LARGEST_SAMPLE: u64 = 1 << 20;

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
    overrides.description.iter().try_for_each(|text| Spec::parse(Source::new("--input", text)).map(drop))?;
    let is_new = !HarnessFile::open(root)?.has_table(id)?;
    overrides.apply_to(&mut package.settings);
    if !is_new && !package.settings.is_empty() {
        return Err(SetupError::Usage(format!(
            "there is a problem `{id}` already; change its settings in harness.toml"
        )));
    }
    let folder = root.join("cases").join(id);
    let stored = if folder.exists() { find_cases(&folder)? } else { Vec::new() };
    let mut known = stored.iter().map(|case| read_case(&case.input)).collect::<Result<Vec<_>, _>>()?;
    let is_free = |number: &usize| {
        ["in", "out", "ans"].iter().all(|ending| !folder.join(format!("samples/{number}.{ending}")).exists())
    };
    let mut numbers = (1..).filter(is_free);
    for case in named_cases(samples)? {
        let input = read_case(&case.input)?;
        if !known.contains(&input) {
            let answer = case.answer.as_deref().map(read_case).transpose()?.map(File::of);
            package.add_case(
                &format!("samples/{}", numbers.next().unwrap_or_default()),
                File::of(&input),
                answer,
            );
            known.push(input);
        }
    }
    let arrival = install(session, root, package, overrides)?;
    Ok(AddedProblem { format: None, ..describe(session, root, arrival)? })
}

/// Takes what Competitive Companion sent. The same problem again changes nothing.
pub fn receive(session: &Session, root: &Path, body: &[u8]) -> Result<AddedProblem, SetupError> {
    let mut package = package::read_request(body)?;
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
    describe(session, root, install(session, root, package, &Overrides::default())?)
}

/// Folders of cases, and files: inputs, each with the answer that lies beside it.
fn named_cases(paths: &[PathBuf]) -> Result<Vec<StoredCase>, SetupError> {
    let mut cases: Vec<StoredCase> = Vec::new();
    for path in paths {
        if path.is_dir() {
            let found = find_cases(path)?;
            if found.is_empty() {
                return Err(ProblemError::file(
                    path,
                    "the folder holds no cases; name them like 1.in and 1.out",
                )
                .into());
            }
            cases.extend(found);
            continue;
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let answers = [
            path.with_extension("ans"),
            path.with_extension("out"),
            path.with_file_name(format!("{name}.a")),
        ];
        let by_word = [("input", "output"), ("in", "out")]
            .map(|(word, other)| path.with_file_name(name.replacen(word, other, 1)));
        let answer = answers.into_iter().chain(by_word).find(|answer| answer != path && answer.is_file());
        cases.push(StoredCase { name: name.into_owned(), input: path.clone(), answer });
    }
    // `samples/*` names the answers too.
    let answers: Vec<PathBuf> = cases.iter().filter_map(|case| case.answer.clone()).collect();
    cases.retain(|case| !answers.contains(&case.input));
    Ok(cases)
}

/// Makes the problem's folders, and drafts its description if it has none.
fn describe(session: &Session, root: &Path, arrival: AddedProblem) -> Result<AddedProblem, SetupError> {
    let problem = Harness::open(root)?.problem(&arrival.id, session.toolchains)?;
    for folder in
        [root.join("solutions").join(&problem.id), root.join("cases").join(&problem.id).join("samples")]
    {
        std::fs::create_dir_all(&folder).map_err(ProblemError::io("create", &folder))?;
    }
    if problem.spec.is_some() {
        return Ok(arrival);
    }
    let is_small = |case: &StoredCase| case.input.metadata().is_ok_and(|file| file.len() <= LARGEST_SAMPLE);
    let cases = PreparedProblem::cases_of(&problem)?.into_iter().filter(is_small).take(MOST_SAMPLES);
    let samples = cases.map(|case| read_case(&case.input)).collect::<Result<Vec<_>, _>>()?;
    let Some(description) = input::draft(&samples.iter().map(Vec::as_slice).collect::<Vec<_>>()) else {
        return Ok(arrival);
    };
    let mut file = HarnessFile::open(root)?;
    file.describe(&problem.id, &description)?;
    file.save()?;
    Ok(AddedProblem { description: Some(description), drafted: true, ..arrival })
}
