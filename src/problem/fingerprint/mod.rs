//! What a result depends on. Remembered results, shards, baselines and manifests all take it from here.
//!
//! Each struct is taken apart whole, so that a new setting does not compile until it has a place. Users store
//! hashes of these texts: they hold no name of a type, and must stay as they are.

use std::path::Path;

use serde::Serialize;
use sha2::{Digest, Sha256};

use super::model::{Checker, Group, Problem, Solution, Tool};
use super::path_text::relative_to;
use super::paths::files_under;
use super::{ProblemError, clean_case, read_raw};
use crate::exec::Limits;
use crate::spec::Source;
use crate::toolchain::BonusPreset;

/// What a setting has a say in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Builds,
    Verdicts,
    /// Generated inputs, and their answers.
    Inputs,
    /// How many inputs `check` generates.
    Budget,
    /// Which cases `gen` chooses.
    TestSet,
}

impl Effect {
    pub const ALL: &[Self] = &[Self::Builds, Self::Verdicts, Self::Inputs, Self::Budget, Self::TestSet];
}

/// A setting or a program, under the name that users know it by.
pub struct Part {
    pub name: String,
    pub text: String,
}

/// Tells the programs at a path, in a language if one is given, apart from all others.
pub type Identify<'a> = &'a dyn Fn(&Path, Option<&String>) -> String;

/// All of the problem that has one of the `effects`.
pub fn parts(problem: &Problem, effects: &[Effect], identify: Identify) -> Vec<Part> {
    let Problem {
        limits: Limits { cpu, memory, output },
        input_limit,
        bonus,
        spec,
        checker,
        generators,
        validators,
        interactor,
        reads,
        writes,
        check_cases,
        commands,
        include_dirs,
        language_settings,
        groups,
        checker_points,
        graders,
        first_failure_decides,
        reference,
        solutions,
        // These only name or locate things.
        id: _,
        title: _,
        root: _,
        cases_dir: _,
        input_file: _,
        skipped: _,
        names: _,
        without_flags: _,
        // Its settings are among those above, and its samples among the cases.
        statement: _,
    } = problem;
    let bonus = match bonus {
        BonusPreset::None => "None",
        BonusPreset::Baekjoon => "Baekjoon",
    };
    let (rule, checker) = match checker {
        Checker::BuiltIn(rule) => (Some(rule.to_string()), None),
        Checker::Program(tool) => (None, Some(tool)),
    };
    let (groups, subtasks): (Vec<_>, Vec<_>) = (groups.iter())
        .map(|Group { name, condition, cases, points, scoring, includes, answers, validator_args }| {
            let is_plain =
                points.is_none() && includes.is_empty() && answers.is_empty() && validator_args.is_none();
            let subtask = (!is_plain).then_some((name, points, scoring, includes, answers, validator_args));
            ((name, text_of(condition), cases), subtask)
        })
        .unzip();
    // A setting that is not used has no part, so that stored hashes from before it still match.
    let optional = [
        ("subtasks", subtasks.iter().any(Option::is_some).then(|| json(&subtasks))),
        ("checker_points", (*checker_points != Default::default()).then(|| json(checker_points))),
        ("first_failure_decides", first_failure_decides.then(|| json(true))),
    ];
    let graders = graders.iter().map(|file| (problem.name_of(file), identify_by_text(file, None)));
    let optional =
        optional.into_iter().filter_map(|(name, text)| Some((name.to_owned(), text?))).chain(graders);
    let budgets = reference.iter().chain(solutions).map(|solution| solution.check_cases);
    let settings = [
        (Effect::Inputs, "description", spec.as_ref().map_or("", |spec| spec.text()).trim().to_owned()),
        (
            Effect::Verdicts,
            "limits",
            json((cpu.as_millis() as u64, [memory.0, output.0, input_limit.0], bonus)),
        ),
        (Effect::Verdicts, "judging", json((rule, reads, writes))),
        (Effect::Verdicts, "groups", json(groups)),
        (Effect::TestSet, "commands", json(commands)),
        (Effect::Budget, "cases", json((check_cases, Vec::from_iter(budgets)))),
        (Effect::Builds, "[languages]", language_settings.clone()),
        (
            Effect::Builds,
            "include_dirs",
            json(Vec::from_iter(include_dirs.iter().map(|it| problem.name_of(it)))),
        ),
    ];
    let wanted = |effect| effects.contains(&effect);
    let settings = settings.into_iter().filter(|(effect, ..)| wanted(*effect));
    let solutions = (reference.iter().filter(|_| wanted(Effect::Inputs)))
        .chain(solutions.iter().filter(|_| wanted(Effect::TestSet)));
    let tools = (checker.into_iter().chain(interactor).filter(|_| wanted(Effect::Verdicts)))
        .chain(validators.iter().chain(generators).filter(|_| wanted(Effect::Inputs)));
    (settings.map(|(_, name, text)| Part { name: name.to_owned(), text }))
        .chain(optional.filter(|_| wanted(Effect::Verdicts)).map(|(name, text)| Part { name, text }))
        .chain(solutions.map(|solution| solution_part(problem, solution, identify)))
        .chain(tools.map(|tool| tool_part(problem, tool, identify)))
        .collect()
}

pub fn solution_part(problem: &Problem, solution: &Solution, identify: Identify) -> Part {
    // `parts` has the count, under `Effect::Budget`, and what is closed shows in the build.
    let Solution {
        path,
        expectation,
        group_expectations,
        condition,
        language,
        entrypoint,
        score,
        check_cases: _,
        closed: _,
    } = solution;
    let settings = (expectation, group_expectations, text_of(condition), language);
    let optional =
        if entrypoint.is_some() || score.is_some() { json((entrypoint, score)) } else { String::new() };
    Part {
        name: problem.name_of(path),
        text: json((identify(path, language.as_ref()), settings)) + &optional,
    }
}

pub fn tool_part(problem: &Problem, tool: &Tool, identify: Identify) -> Part {
    let Tool { program, convention, args, language } = tool;
    let text = json((identify(program, language.as_ref()), convention, args, language));
    Part { name: problem.name_of(program), text }
}

/// One short hash of the texts of `parts`, and of `more`.
pub fn fingerprint(parts: &[Part], more: impl Serialize) -> String {
    short_hash(&json((Vec::from_iter(parts.iter().map(|part| &part.text)), more)))
}

pub fn short_hash(text: &str) -> String {
    sha256(text.as_bytes())[..32].to_owned()
}

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The name and a hash of each file of a program. Line ends do not count, since a checkout may change them.
pub fn file_hashes<T>(path: &Path, hash: impl Fn(&[u8]) -> T) -> Vec<(String, Option<T>)> {
    let files: Result<_, ProblemError> =
        if path.is_dir() { files_under(path) } else { Ok(vec![path.to_owned()]) };
    let hashed =
        |file: &Path| (relative_to(file, path), read_raw(file).ok().map(|raw| hash(&clean_case(raw))));
    // What cannot be read fails later, by name.
    files.unwrap_or_default().iter().map(|file| hashed(file)).collect()
}

/// By its own text alone, so the same on every machine.
pub fn identify_by_text(path: &Path, _language: Option<&String>) -> String {
    json(file_hashes(path, sha256))
}

fn text_of(condition: &Option<Source>) -> Option<&str> {
    condition.as_ref().map(|source| source.text.as_str())
}

fn json(value: impl Serialize) -> String {
    serde_json::to_string(&value).expect("the settings have only text keys")
}

#[cfg(test)]
mod tests;
