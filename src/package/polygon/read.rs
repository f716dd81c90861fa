//! Reads a Polygon package, standard or full.

use std::collections::HashMap;

use super::descriptor::{DESCRIPTOR, Descriptor, FileEntry, ProgramEntry, Testset};
use super::{documents, points, tags};
use crate::compare::Comparison;
use crate::package::PackageError;
use crate::package::imported::{Format, GeneratedCase, Package};
use crate::package::limits::{check_test_count, within_limit};
use crate::package::source::PackageFiles;
use crate::package::submission::Submission;
use crate::package::tree::{Tree, base_name, is_plain, resolved, stem_and_extension};
use crate::package::yaml_values::{size, time};
use crate::problem::{Expectation, Tool};

/// The standard checkers that a built-in one equals. The others are built from the package's source.
const STANDARD_CHECKERS: [(&str, &str); 4] = [
    ("std::wcmp.cpp", "tokens"),
    ("std::rcmp4.cpp", "float:1e-4"),
    ("std::rcmp6.cpp", "float:1e-6"),
    ("std::rcmp9.cpp", "float:1e-9"),
];

pub fn read(source: &PackageFiles) -> Result<Package, PackageError> {
    let tree = source.tree;
    let problem = Descriptor::parse(&tree.required(DESCRIPTOR)?.text()?)?;
    if !matches!(problem.judging.run_count.as_str(), "" | "1") {
        let reason = "this is a run-twice problem, and refute runs a solution once for each case";
        return Err(PackageError::at(DESCRIPTOR, reason));
    }
    let name = if problem.short_name.is_empty() { source.name } else { &problem.short_name };
    let mut package = Package::new(Format::Polygon, name);
    package.accounted_for.insert(DESCRIPTOR.to_owned());
    let names = &problem.names.name;
    let title = names.iter().find(|name| name.language == "english").or(names.first());
    if let Some(title) = title.filter(|title| !title.value.is_empty()) {
        package.settings.set("title", &title.value);
    }
    let testsets = &problem.judging.testset;
    let testset = testsets.iter().find(|testset| testset.name == "tests").or(testsets.first());
    let testset =
        testset.ok_or_else(|| PackageError::at(DESCRIPTOR, "it has no <testset> under <judging>"))?;
    for other in testsets.iter().filter(|other| !std::ptr::eq(*other, testset)) {
        package.omit(format!("the test set {}", other.name), "only `tests` is read");
    }
    read_limits(&problem, testset, &mut package)?;
    add_jury(tree, &problem, &mut package)?;
    add_tests(tree, &problem, testset, &mut package)?;
    documents::read(tree, &problem, &mut package);
    let has_judge = package.settings.has("interactor")
        || !package.settings.text("checker").is_some_and(Comparison::is_named_by);
    if package.settings.has("groups") && has_judge {
        package.settings.set(
            "checker_points",
            if problem.judging.gives_percent == "true" { "percent" } else { "points" },
        );
    }
    let solutions = within_limit(DESCRIPTOR, problem.assets.solutions.solution)?;
    add_solutions(tree, &solutions, &mut package);
    Ok(package)
}

fn read_limits(problem: &Descriptor, testset: &Testset, package: &mut Package) -> Result<(), PackageError> {
    if let Some(millis) = &testset.time_limit {
        package.settings.set_time("time_limit", time(DESCRIPTOR, millis, "ms")?);
    }
    if let Some(bytes) = &testset.memory_limit {
        package.settings.set_size("memory_limit", size(DESCRIPTOR, bytes, "B")?);
    }
    for (key, name) in [("reads", &problem.judging.input_file), ("writes", &problem.judging.output_file)] {
        if !matches!(name.as_str(), "" | "stdin" | "stdout") {
            package.settings.set(key, name);
        }
    }
    Ok(())
}

fn add_jury(tree: &Tree, problem: &Descriptor, package: &mut Package) -> Result<(), PackageError> {
    let assets = &problem.assets;
    let standard = assets.checker.first().map(|checker| checker.name.as_str());
    let built_in = STANDARD_CHECKERS.iter().find(|(name, _)| Some(*name) == standard);
    let is_interactive = !assets.interactor.is_empty();
    for (key, owners) in [
        ("checker", &assets.checker),
        ("interactor", &assets.interactor),
        ("validator", &assets.validators.validator),
    ] {
        let copies =
            owners.iter().flat_map(|owner| owner.copy.iter().chain(&owner.binary).chain(&owner.source));
        package.accounted_for.extend(copies.filter_map(path_of));
        // Beside an interactor only a checker program is run, on the interactor's result.
        if let Some((_, rule)) = built_in.filter(|_| key == "checker" && !is_interactive) {
            package.settings.set(key, *rule);
            continue;
        }
        let sources = owners.iter().filter_map(|owner| owner.source.as_ref());
        let tools = sources.map(|source| tool(tree, source, package)).collect::<Result<Vec<_>, _>>()?;
        package.settings.set_tools(key, &tools);
    }
    let resources = problem.files.resources.file.iter().filter_map(path_of);
    let headers: Vec<String> =
        resources.filter(|path| matches!(stem_and_extension(path).1, "h" | "hpp" | "py")).collect();
    for (path, file) in headers.iter().filter_map(|path| Some((path, tree.file(path)?))) {
        package.files.insert(format!("tools/{}", base_name(path)), file);
        package.settings.set_list("include_dirs", &[""]);
    }
    let is_grader = |file: &&FileEntry| match &file.assets.asset[..] {
        [] => !file.for_types.is_empty(),
        assets => assets.iter().any(|asset| asset.name == "solution"),
    };
    let mut graders = Vec::new();
    for file in problem.files.resources.file.iter().filter(is_grader) {
        graders.push(tool(tree, file, package)?.program.display().to_string());
    }
    graders.sort_by_key(|name| !["grader", "main"].iter().any(|usual| name.to_lowercase().contains(usual)));
    if !graders.is_empty() {
        package.settings.set_list("graders", &graders);
    }
    Ok(())
}

fn add_tests(
    tree: &Tree,
    problem: &Descriptor,
    testset: &Testset,
    package: &mut Package,
) -> Result<(), PackageError> {
    let tests = &testset.tests.test;
    check_test_count(DESCRIPTOR, tests.len())?;
    let patterns =
        [(&testset.input_path_pattern, "tests/%02d"), (&testset.answer_path_pattern, "tests/%02d.a")]
            .map(|(pattern, usual)| pattern.as_deref().map_or(usual, str::trim));
    let by_stem = |source| Some((stem_and_extension(&path_of(source)?).0.to_owned(), source));
    let sources = problem.files.executables.executable.iter().filter_map(|program| program.source.as_ref());
    let sources = within_limit(DESCRIPTOR, sources.collect())?.into_iter().filter_map(by_stem).collect();
    let width = tests.len().to_string().len().max(2);
    for ((number, test), group) in (1..).zip(tests).zip(points::add_groups(testset, package)?) {
        let [input, answer] = patterns.map(|pattern| tree.file(&resolved("", &numbered(pattern, number)?)?));
        let folder = if test.sample == "true" { "samples" } else { "secret" };
        let case = format!("{folder}/{}{number:0width$}", group.map(|group| group + "/").unwrap_or_default());
        let mut filters = pipeline(tree, &sources, &test.command, package).unwrap_or_default();
        let generator = (!filters.is_empty()).then(|| filters.remove(0));
        let file = Some(test.from_file.clone()).filter(|name| !name.is_empty());
        let is_new =
            |new: &&Tool| !package.untried_generators.iter().any(|known| known.program == new.program);
        if let Some(generator) =
            generator.as_ref().filter(is_new).filter(|_| file.is_none() && filters.is_empty())
        {
            package.untried_generators.push(generator.clone());
        }
        match (input, generator) {
            (Some(input), _) => package.add_case(&case, input, answer),
            (None, Some(generator)) if file.as_deref().is_none_or(is_plain) => package
                .generated_cases
                .push(GeneratedCase { case, generator, filters, file, answer, hash: None }),
            (None, _) => package
                .omit(format!("test {number}"), "the package does not hold it; download a full package"),
        }
    }
    Ok(())
}

/// Fills in a pattern such as `tests/%02d`.
fn numbered(pattern: &str, number: usize) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    let width = if width.is_empty() { 0 } else { usize::from(width.parse::<u8>().ok()?) };
    Some(format!("{before}{number:0width$}{after}"))
}

/// The programs between the bars of a command. The first word of each is the stem of one of the package's sources.
fn pipeline(
    tree: &Tree,
    sources: &HashMap<String, &FileEntry>,
    command: &str,
    package: &mut Package,
) -> Option<Vec<Tool>> {
    let mut is_quoted = false;
    let is_bar = |letter: char| {
        is_quoted ^= letter == '"';
        letter == '|' && !is_quoted
    };
    let program = |part: &str| {
        let mut words = shlex::split(part)?.into_iter();
        let source = sources.get(&words.next()?)?;
        Some(Tool { args: words.collect(), ..tool(tree, source, package).ok()? })
    };
    command.split(is_bar).map(program).collect()
}

fn add_solutions(tree: &Tree, solutions: &[ProgramEntry], package: &mut Package) {
    let mut submissions = Vec::new();
    for solution in solutions {
        let Some((source, path)) =
            solution.source.as_ref().and_then(|source| Some((source, path_of(source)?)))
        else {
            continue;
        };
        package.accounted_for.insert(format!("{path}.desc"));
        package.accounted_for.extend(solution.binary.iter().filter_map(path_of));
        let tag = solution.tag.as_str();
        match tags().into_iter().find(|(known, _)| *known == tag) {
            _ if !tree.has(&path) => package.omit(path, "the package has no such file"),
            Some((_, expectation)) => {
                // With points, a tag names one way of failing, and the subtasks may show others.
                let is_partial = package.settings.has("groups") && tag == "rejected";
                let expectation = match package.settings.has("groups") && expectation.must_fail() {
                    _ if is_partial => Expectation::partial(),
                    true => {
                        let others =
                            Expectation::partial().allow.into_iter().filter(|it| !expectation.expects(*it));
                        Expectation { allow: others.collect(), ..expectation }
                    }
                    false => expectation,
                };
                let submission = Submission::new(tree, &path, expectation);
                submissions.push(Submission {
                    language: language(source),
                    is_main: tag == "main",
                    ..submission
                });
            }
            None => package.omit(path, format!("its tag, `{tag}`, names no verdict")),
        }
    }
    package.add_solutions(submissions);
}

/// Polygon compiles all of the jury's files in one folder.
fn tool(tree: &Tree, source: &FileEntry, package: &mut Package) -> Result<Tool, PackageError> {
    let path = path_of(source)
        .ok_or_else(|| PackageError::at(DESCRIPTOR, "a <source> has no path inside the package"))?;
    package.files.insert(format!("tools/{}", base_name(&path)), tree.required(&path)?);
    Ok(Tool { language: language(source).map(str::to_owned), ..Tool::new(base_name(&path).into()) })
}

fn path_of(file: &FileEntry) -> Option<String> {
    resolved("", &file.path).filter(|path| !path.is_empty())
}

/// Where the extension does not tell.
fn language(source: &FileEntry) -> Option<&'static str> {
    match source.kind.as_str() {
        "python.2" | "python.pypy2" => Some("python2"),
        kind => kind.starts_with("python.pypy3").then_some("pypy"),
    }
}
