//! Which problems verify each file of a harness's library.

use std::collections::{BTreeMap, BTreeSet};

use super::{LibraryFile, Report, SolutionResult};
use crate::problem::{Problem, Verdict, files_under};
use crate::toolchain::is_source;

/// The library is the code in the harness's `include_dirs`. A problem verifies what its accepted solutions use.
pub fn library_of(report: &Report, problems: &[Problem]) -> Vec<LibraryFile> {
    let mut verified_by: BTreeMap<String, BTreeSet<&String>> = BTreeMap::new();
    let mut seen = BTreeSet::new();
    for problem in problems {
        let is_apart = |path: &std::path::Path| {
            ["tools", "solutions", "cases"].iter().any(|top| path.starts_with(problem.root.join(top)))
        };
        let folders = problem
            .include_dirs
            .iter()
            .filter(|folder| folder.starts_with(&problem.root) && seen.insert(*folder));
        let files = folders.flat_map(|folder| files_under(folder).unwrap_or_default());
        verified_by.extend(
            files
                .filter(|file| is_source(file) && !is_apart(file))
                .map(|file| (problem.name_of(&file), BTreeSet::new())),
        );
    }
    for problem in &report.problems {
        let accepted =
            problem.solutions.iter().filter(|it| it.verdict() == Verdict::Accepted && it.has_timings());
        for file in accepted.filter_map(SolutionResult::program).flat_map(|program| &program.uses) {
            verified_by.get_mut(file).into_iter().for_each(|ids| _ = ids.insert(&problem.id));
        }
    }
    verified_by
        .into_iter()
        .map(|(path, ids)| LibraryFile { path, verified_by: ids.into_iter().cloned().collect() })
        .collect()
}
