//! Fingerprints that are the same on every machine, whatever its paths and compilers.

use std::fs;
use std::path::Path;

use crate::judge::digest;
use crate::problem::{Checker, Problem, Solution, StoredCase, Tool, files_under, relative_to};
use crate::spec::Source;
use crate::workflow::Session;
use crate::workflow::prepared_problem::fingerprint;

/// Of a file, or of all the files in a folder. One that cannot be read fails later, by name.
pub fn source_fingerprint(path: &Path) -> String {
    let files = if path.is_dir() { files_under(path).unwrap_or_default() } else { vec![path.to_owned()] };
    let contents: Vec<_> = files
        .iter()
        .map(|file| (relative_to(file, path), fs::read(file).ok().map(|it| digest(&it))))
        .collect();
    fingerprint(&format!("{contents:?}"))
}

/// Of all that the shards of one run have in common for a problem. Empty outside a shard.
pub fn shard_fingerprint(session: &Session, problem: &Problem, cases: &[StoredCase]) -> String {
    let options = &session.options;
    if options.shard.is_none() {
        return String::new();
    }
    let text = |condition: &Option<Source>| condition.as_ref().map(|source| source.text.clone());
    let tool =
        |tool: &Tool| format!("{} {:?} {:?}", source_fingerprint(&tool.program), tool.convention, tool.args);
    let solution = |solution: &Solution| {
        let Solution { path, expectation, group_expectations, condition, check_cases, .. } = solution;
        let settings = (expectation, group_expectations, text(condition), check_cases);
        format!("{} {settings:?}", source_fingerprint(path))
    };
    let checker = match &problem.checker {
        Checker::BuiltIn(rule) => rule.to_string(),
        Checker::Program(program) => tool(program),
    };
    let tools = problem.interactor.iter().chain(&problem.generators).chain(&problem.validators);
    let solutions = problem.reference.iter().chain(&problem.solutions);
    let programs: Vec<String> = tools.map(tool).chain(solutions.map(solution)).collect();
    let cases = session.workers.map(cases, |_, case| {
        (case.name.clone(), source_fingerprint(&case.input), case.answer.as_deref().map(source_fingerprint))
    });
    let description = problem.spec.as_ref().map(|spec| spec.text());
    let rules = (problem.limits, problem.input_limit, problem.bonus, &problem.reads, &problem.writes);
    let search = (options.budget, problem.check_cases, options.exhaustive, options.sanitize);
    fingerprint(&format!(
        "{} {description:?} {checker} {rules:?} {programs:?} {cases:?} {search:?} {:?}",
        env!("CARGO_PKG_VERSION"),
        text(&options.condition)
    ))
}
