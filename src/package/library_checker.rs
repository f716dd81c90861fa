//! A problem of Library Checker.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::PackageError;
use super::imported::{Format, GeneratedCase, Package};
use super::limits::{check_test_count, within_limit};
use super::source::PackageFiles;
use super::submission::Submission;
use super::tree::{File, Tree, is_hidden, resolved, stem_and_extension};
use super::yaml_values::time;
use crate::exec::ByteSize;
use crate::problem::{Expectation, Tool, Verdict};

const INFO: &str = "info.toml";
const HASHES: &str = "hash.json";
const CORRECT: &str = "sol/correct.cpp";
/// The judge's own limit; the problems state none.
const MEMORY: ByteSize = ByteSize::mib(1024);
const CODE_EXTENSIONS: [&str; 7] = ["cpp", "h", "hpp", "cc", "c", "inc", "py"];

#[derive(Deserialize)]
struct Info {
    title: Option<String>,
    timelimit: f64,
    checker: Option<String>,
    verifier: Option<String>,
    #[serde(default)]
    tests: Vec<Tests>,
    #[serde(default)]
    solutions: Vec<Solution>,
    #[serde(default)]
    params: toml::Table,
}

#[derive(Deserialize)]
struct Tests {
    name: String,
    number: usize,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Solution {
    name: String,
    expect: Option<Verdict>,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
    function: bool,
}

pub fn read(source: &PackageFiles) -> Result<Package, PackageError> {
    let tree = source.tree;
    let info: Info =
        toml::from_str(&tree.required(INFO)?.text()?).map_err(|error| PackageError::at(INFO, error))?;
    within_limit(INFO, info.solutions.iter().collect())?;
    within_limit("grader/", tree.below("grader").collect())?;
    let mut package = Package::new(Format::LibraryChecker, source.name);
    package.accounted_for.extend([INFO, HASHES].map(str::to_owned));
    if let Some(title) = &info.title {
        package.settings.set("title", title);
    }
    package.settings.set_time("time_limit", time(INFO, &info.timelimit.to_string(), "s")?);
    package.settings.set_size("memory_limit", MEMORY);
    for (key, named, usual) in
        [("checker", &info.checker, "checker.cpp"), ("validator", &info.verifier, "verifier.cpp")]
    {
        match resolved("", named.as_deref().unwrap_or(usual)).filter(|path| tree.has(path)) {
            Some(path) => {
                let tool = package.add_tool(tree, &path);
                package.settings.set_tools(key, &[tool]);
            }
            None => package.omit(named.as_deref().unwrap_or(usual), "the package has no such file"),
        }
    }
    add_code(source, &info, &mut package)?;
    add_tests(tree, &info, &mut package)?;
    let mut submissions =
        vec![Submission { is_main: true, ..Submission::new(tree, CORRECT, Expectation::default()) }];
    submissions.extend(info.solutions.iter().filter_map(|solution| submission(tree, solution, &mut package)));
    submissions.retain(|submission| !submission.files.is_empty());
    package.add_solutions(submissions);
    Ok(package)
}

/// Everything keeps its place, since sources include one another by relative paths.
fn add_code(source: &PackageFiles, info: &Info, package: &mut Package) -> Result<(), PackageError> {
    let tree = source.tree;
    let is_code = |name: &&str| CODE_EXTENSIONS.contains(&stem_and_extension(name).1) && !is_hidden(name);
    let code: Vec<&str> =
        tree.below("").filter(is_code).filter(|name| !name.starts_with("grader/")).collect();
    let code = within_limit("the folder", code)?;
    let mut includes = String::new();
    for name in &code {
        includes.extend(tree.required(name)?.text()?.lines().filter(|line| line.contains("include")));
    }
    for name in code {
        let is_program = name.starts_with("sol/") && matches!(stem_and_extension(name).1, "cpp" | "py");
        if !is_program || includes.contains(&format!("{}\"", &name["sol/".len()..])) {
            package.add_tool(tree, name);
        }
    }
    package.files.insert("tools/params.h", File::of(params_header(&info.params)?));
    let common = source.shared_headers("common")?;
    if common.files.is_empty() {
        package.omit(
            "common/",
            "it does not lie above the folder; copy its headers to common/ beside the tools",
        );
        package.files.insert("tools/common/.gitkeep", File::of(""));
    }
    common
        .files
        .into_iter()
        .for_each(|(name, file)| package.files.insert(format!("tools/common/{name}"), file));
    // Either folder also lets a solution find `../params.h`.
    let folders = if package.files.has_folder("tools/sol") { &["sol", "common"][..] } else { &["common"] };
    package.settings.set_list("include_dirs", folders);
    Ok(())
}

fn params_header(params: &toml::Table) -> Result<String, PackageError> {
    let define = |(name, value): (&String, &toml::Value)| match value {
        toml::Value::Integer(number) => Ok(format!("#define {name} (long long){number}\n")),
        toml::Value::Float(number) => Ok(format!("#define {name} {number:?}\n")),
        toml::Value::String(text) => Ok(format!("#define {name} \"{text}\"\n")),
        _ => Err(PackageError::at(INFO, format!("the parameter `{name}` is neither a number nor a string"))),
    };
    params.iter().map(define).collect()
}

fn add_tests(tree: &Tree, info: &Info, package: &mut Package) -> Result<(), PackageError> {
    check_test_count(INFO, info.tests.iter().fold(0, |sum: usize, tests| sum.saturating_add(tests.number)))?;
    let hashes = tree.file(HASHES).map(|file| file.text()).transpose()?;
    let hashes: BTreeMap<String, String> =
        hashes.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
    for tests in &info.tests {
        let (stem, extension) = stem_and_extension(&tests.name);
        let generator =
            resolved("gen", &tests.name).filter(|path| package.files.has(&format!("tools/{path}")));
        let generator = generator.map(|path| Tool::new(path.into()));
        package.untried_generators.extend(generator.clone().filter(|_| extension == "cpp"));
        for seed in 0..tests.number {
            let name = format!("{stem}_{seed:02}");
            let case = format!("{}/{name}", if stem == "example" { "samples" } else { "secret" });
            let answer = tree.file(&format!("out/{name}.out"));
            package.accounted_for.insert(format!("in/{name}.in"));
            match (
                tree.file(&format!("gen/{name}.in")).or_else(|| tree.file(&format!("in/{name}.in"))),
                &generator,
            ) {
                (Some(input), _) => package.add_case(&case, input, answer),
                (None, Some(generator)) => package.generated_cases.push(GeneratedCase {
                    filters: Vec::new(),
                    file: None,
                    case,
                    generator: Tool { args: vec![seed.to_string()], ..generator.clone() },
                    answer,
                    hash: hashes.get(&format!("{name}.in")).cloned(),
                }),
                (None, None) => package.omit(name, "the package has neither the input nor its generator"),
            }
        }
    }
    Ok(())
}

fn submission(tree: &Tree, solution: &Solution, package: &mut Package) -> Option<Submission> {
    let Some(path) = resolved("sol", &solution.name).filter(|path| tree.has(path)) else {
        package.omit(format!("sol/{}", solution.name), "the package has no such file");
        return None;
    };
    // The format's own runner has no memory limit, so running out of memory is a crash at worst.
    let allowed = [
        (solution.allow_wa, Verdict::WrongAnswer),
        (solution.allow_tle, Verdict::TimeLimit),
        (solution.allow_re, Verdict::RunTimeError),
        (solution.allow_re || solution.expect == Some(Verdict::RunTimeError), Verdict::MemoryLimit),
    ];
    let expectation = Expectation {
        expect: vec![solution.expect.unwrap_or_default()],
        allow: allowed
            .into_iter()
            .filter_map(|(is_allowed, verdict)| is_allowed.then_some(verdict))
            .collect(),
    };
    let mut submission = Submission::new(tree, &path, expectation);
    if solution.function {
        let grader = tree.program("grader").into_iter();
        submission.add_files(
            grader
                .filter_map(|(name, file)| Some((name.strip_prefix("grader/")?.to_owned(), file)))
                .collect(),
        );
    }
    (path != CORRECT).then_some(submission)
}
