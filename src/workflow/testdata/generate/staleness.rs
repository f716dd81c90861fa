//! What a generated set was made from, and whether any of that has changed since.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::commands::tool_of;
use super::manifest::Manifest;
use crate::problem::fingerprint::{Effect, Part, identify_by_text, parts, sha256, tool_part};
use crate::problem::{Problem, Tool};
use crate::workflow::session::BuildOrder;
use crate::workflow::{Session, SetupError};

/// Files outside the harness have no name that holds on every machine, so they share one hash for each program.
const OUTSIDE: &str = "a file outside the harness that is used by ";

pub type Hashes = BTreeMap<String, String>;

/// The hashes are of text alone, so that another machine or compiler finds the same ones.
pub fn sources(problem: &Problem) -> Result<Hashes, SetupError> {
    let mut all = parts(problem, &[Effect::Verdicts, Effect::Inputs, Effect::TestSet], &identify_by_text);
    all.extend(commanded(problem)?.iter().map(|tool| tool_part(problem, tool, &identify_by_text)));
    Ok(hashes(all))
}

/// How the programs are built, and the other files that their builds used.
pub fn dependencies(session: &Session, problem: &Problem) -> Result<Hashes, SetupError> {
    let mut all = hashes(parts(problem, &[Effect::Builds], &identify_by_text));
    for (path, language) in programs(problem)? {
        let used =
            session.dependencies(&BuildOrder::new(problem, &path, language.as_ref())).unwrap_or_default();
        let (inside, outside): (Vec<_>, Vec<_>) =
            used.into_iter().partition(|file| file.starts_with(&problem.root));
        all.extend(inside.iter().map(|file| (problem.name_of(file), hash_of(std::slice::from_ref(file)))));
        if !outside.is_empty() {
            all.insert(format!("{OUTSIDE}{}", problem.name_of(&path)), hash_of(&outside));
        }
    }
    Ok(all)
}

/// How the set in `folder` is out of date. It builds only a program that used files outside the harness.
pub fn staleness(
    session: &Session,
    problem: &Problem,
    manifest: &Manifest,
    folder: &Path,
) -> Result<Vec<String>, SetupError> {
    let now = sources(problem)?;
    let mut faults: Vec<String> = (now.iter())
        .filter_map(|(name, hash)| match manifest.sources.get(name) {
            None => Some(format!("{name} is new")),
            Some(old) => (old != hash).then(|| format!("{name} has changed")),
        })
        .collect();
    let gone = manifest.sources.keys().filter(|name| !now.contains_key(*name));
    faults.extend(gone.map(|name| format!("{name} is gone")));
    let (settings, programs) =
        (hashes(parts(problem, &[Effect::Builds], &identify_by_text)), programs(problem)?);
    for (name, old) in manifest.dependencies.iter().flatten() {
        let hash = match name.strip_prefix(OUTSIDE) {
            Some(user) => (programs.iter().find(|(path, _)| problem.name_of(path) == user))
                .and_then(|(path, language)| {
                    session.dependencies(&BuildOrder::new(problem, path, language.as_ref()))
                })
                .map(|used| {
                    hash_of(&Vec::from_iter(used.into_iter().filter(|it| !it.starts_with(&problem.root))))
                }),
            None => Some(settings.get(name).cloned().unwrap_or_else(|| hash_of(&[problem.root.join(name)]))),
        };
        match hash {
            Some(hash) if hash == *old => {}
            Some(_) => faults.push(format!("{name} has changed")),
            None => faults.push(format!("{name} cannot be compared, since that program does not build here")),
        }
    }
    for path in manifest.altered_files(folder)? {
        let how = if path.exists() { "has changed" } else { "is missing" };
        faults.push(format!("{} {how}", problem.name_of(&path)));
    }
    Ok(faults)
}

/// The programs that use other files, of which a manifest without `dependencies` can tell nothing.
pub fn unrecorded_users(session: &Session, problem: &Problem) -> Vec<String> {
    let uses_more = |(path, language): &(PathBuf, Option<String>)| {
        let request = BuildOrder::new(problem, path, language.as_ref()).request();
        path.is_file() && session.toolchains.files_of(&request).is_ok_and(|files| files.len() > 1)
    };
    let programs = programs(problem).unwrap_or_default();
    programs.iter().filter(|program| uses_more(program)).map(|(path, _)| problem.name_of(path)).collect()
}

fn commanded(problem: &Problem) -> Result<Vec<Tool>, SetupError> {
    problem.commands.iter().map(|line| tool_of(problem, line)).collect()
}

fn programs(problem: &Problem) -> Result<Vec<(PathBuf, Option<String>)>, SetupError> {
    let solutions = problem.reference.iter().chain(&problem.solutions).cloned();
    let tools = problem.tools().cloned().chain(commanded(problem)?);
    Ok(solutions.map(|it| (it.path, it.language)).chain(tools.map(|it| (it.program, it.language))).collect())
}

fn hash_of(files: &[PathBuf]) -> String {
    let mut texts: Vec<String> = files.iter().map(|file| identify_by_text(file, None)).collect();
    texts.sort();
    sha256(texts.concat().as_bytes())
}

/// One program may have several roles, and so several parts.
fn hashes(parts: Vec<Part>) -> Hashes {
    let mut texts = Hashes::new();
    for Part { name, text } in parts {
        *texts.entry(name).or_default() += &(text + "\n");
    }
    texts.into_iter().map(|(name, text)| (name, sha256(text.as_bytes()))).collect()
}
