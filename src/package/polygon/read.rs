//! Reads a Polygon package, standard or full.

use std::collections::HashMap;

use super::xml::Element;
use super::{DESCRIPTOR, tags};
use crate::package::PackageError;
use crate::package::detect::Source;
use crate::package::limits::{check_test_count, within_limit};
use crate::package::metadata::{size, time};
use crate::package::model::{Format, Package, Recipe, Submission};
use crate::package::tree::{Tree, base_name, resolved, stem_and_extension};
use crate::problem::Tool;

/// The standard checkers that a built-in one equals. The others are built from the package's source.
const STANDARD_CHECKERS: [(&str, &str); 4] = [
    ("std::wcmp.cpp", "tokens"),
    ("std::rcmp4.cpp", "float:1e-4"),
    ("std::rcmp6.cpp", "float:1e-6"),
    ("std::rcmp9.cpp", "float:1e-9"),
];

pub fn read(source: &Source) -> Result<Package, PackageError> {
    let tree = source.tree;
    let problem = Element::parse(&tree.required(DESCRIPTOR)?.text()?)
        .map_err(|error| PackageError::at(DESCRIPTOR, error))?;
    let mut package = Package::new(Format::Polygon, problem.attribute("short-name").unwrap_or(source.name));
    package.accounted_for.insert(DESCRIPTOR.to_owned());
    let names = problem.all("names/name");
    let english = names.iter().find(|name| name.attribute("language") == Some("english"));
    if let Some(title) = english.or(names.first()).and_then(|name| name.attribute("value")) {
        package.settings.set("title", title);
    }
    let testsets = problem.all("judging/testset");
    let testset =
        testsets.iter().find(|testset| testset.attribute("name") == Some("tests")).or(testsets.first());
    let testset =
        testset.ok_or_else(|| PackageError::at(DESCRIPTOR, "it has no <testset> under <judging>"))?;
    for other in testsets.iter().filter(|other| !std::ptr::eq(**other, *testset)) {
        package.omit(
            format!("the test set {}", other.attribute("name").unwrap_or_default()),
            "only `tests` is read",
        );
    }
    read_limits(&problem, testset, &mut package)?;
    add_jury(tree, &problem, &mut package)?;
    add_tests(tree, &problem, testset, &mut package)?;
    add_solutions(tree, &within_limit(DESCRIPTOR, problem.all("assets/solutions/solution"))?, &mut package);
    Ok(package)
}

fn read_limits(problem: &Element, testset: &Element, package: &mut Package) -> Result<(), PackageError> {
    if let Some(millis) = testset.first("time-limit") {
        package.settings.set_time("time_limit", time(DESCRIPTOR, &millis.text, "ms")?);
    }
    if let Some(bytes) = testset.first("memory-limit") {
        package.settings.set_size("memory_limit", size(DESCRIPTOR, &bytes.text, "B")?);
    }
    for (key, attribute) in [("reads", "input-file"), ("writes", "output-file")] {
        let name = problem.first("judging").and_then(|judging| judging.attribute(attribute));
        if let Some(name) = name.filter(|name| !matches!(*name, "stdin" | "stdout")) {
            package.settings.set(key, name);
        }
    }
    Ok(())
}

fn add_jury(tree: &Tree, problem: &Element, package: &mut Package) -> Result<(), PackageError> {
    let standard = problem.first("assets/checker").and_then(|checker| checker.attribute("name"));
    let built_in = STANDARD_CHECKERS.iter().find(|(name, _)| Some(*name) == standard);
    let is_interactive = problem.first("assets/interactor").is_some();
    for (key, path) in
        [("checker", "checker"), ("interactor", "interactor"), ("validator", "validators/validator")]
    {
        let owners = problem.all(&format!("assets/{path}"));
        let copies = owners
            .iter()
            .flat_map(|owner| ["copy", "binary", "source"].map(|name| owner.first(name)))
            .flatten();
        package.accounted_for.extend(copies.filter_map(path_of));
        // Beside an interactor only a checker program is run, on the interactor's result.
        if let Some((_, rule)) = built_in.filter(|_| key == "checker" && !is_interactive) {
            package.settings.set(key, *rule);
            continue;
        }
        let sources = owners.iter().filter_map(|owner| owner.first("source"));
        let tools = sources.map(|source| tool(tree, source, package)).collect::<Result<Vec<_>, _>>()?;
        package.settings.set_tools(key, &tools);
    }
    let resources = problem.all("files/resources/file").into_iter().filter_map(path_of);
    let headers: Vec<String> =
        resources.filter(|path| matches!(stem_and_extension(path).1, "h" | "hpp" | "py")).collect();
    for (path, file) in headers.iter().filter_map(|path| Some((path, tree.file(path)?))) {
        package.files.insert(format!("tools/{}", base_name(path)), file);
        package.settings.set_list("include_dirs", &[""]);
    }
    if problem.all("files/resources/file").iter().any(|file| file.attribute("for-types").is_some()) {
        package.omit("the graders", "refute does not compile resource files into solutions");
    }
    Ok(())
}

fn add_tests(
    tree: &Tree,
    problem: &Element,
    testset: &Element,
    package: &mut Package,
) -> Result<(), PackageError> {
    let tests = testset.all("tests/test");
    check_test_count(DESCRIPTOR, tests.len())?;
    let pattern = |name: &str, usual: &'static str| {
        testset.first(name).map_or(usual, |pattern| pattern.text.trim()).to_owned()
    };
    let patterns =
        [pattern("input-path-pattern", "tests/%02d"), pattern("answer-path-pattern", "tests/%02d.a")];
    let by_stem = |source| Some((stem_and_extension(&path_of(source)?).0.to_owned(), source));
    let sources = within_limit(DESCRIPTOR, problem.all("files/executables/executable/source"))?;
    let sources: HashMap<String, &Element> = sources.into_iter().filter_map(by_stem).collect();
    let width = tests.len().to_string().len().max(2);
    for (number, test) in (1..).zip(&tests) {
        let [input, answer] =
            patterns.each_ref().map(|pattern| tree.file(&resolved("", &numbered(pattern, number)?)?));
        let group =
            test.attribute("group").map(|group| crate::package::id_from(group) + "/").unwrap_or_default();
        let case = match test.attribute("sample") {
            Some("true") => format!("samples/{number:0width$}"),
            _ => format!("secret/{group}{number:0width$}"),
        };
        let generator = test.attribute("cmd").and_then(|command| generator(tree, &sources, command, package));
        let is_new =
            |new: &&Tool| !package.doubtful_generators.iter().any(|known| known.program == new.program);
        let writes_files = test.attribute("from-file").is_some();
        if let Some(generator) = generator.as_ref().filter(is_new).filter(|_| !writes_files) {
            package.doubtful_generators.push(generator.clone());
        }
        match (input, generator) {
            (Some(input), _) => package.add_case(&case, input, answer),
            (None, Some(generator)) if !writes_files => {
                package.recipes.push(Recipe { case, generator, answer, hash: None })
            }
            (None, _) => package
                .omit(format!("test {number}"), "the package does not hold it; download a full package"),
        }
    }
    if tests.iter().any(|test| test.attribute("points").is_some()) {
        package.omit("the points", "refute gives verdicts, not points");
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

/// The first word of a command is the stem of one of the package's sources.
fn generator(
    tree: &Tree,
    sources: &HashMap<String, &Element>,
    command: &str,
    package: &mut Package,
) -> Option<Tool> {
    let mut words = shlex::split(command)?.into_iter();
    let name = words.next()?;
    let source = sources.get(&name)?;
    Some(Tool { args: words.collect(), ..tool(tree, source, package).ok()? })
}

fn add_solutions(tree: &Tree, solutions: &[&Element], package: &mut Package) {
    let mut submissions = Vec::new();
    for solution in solutions {
        let Some((source, path)) =
            solution.first("source").and_then(|source| Some((source, path_of(source)?)))
        else {
            continue;
        };
        package.accounted_for.insert(format!("{path}.desc"));
        package.accounted_for.extend(solution.first("binary").and_then(path_of));
        let tag = solution.attribute("tag").unwrap_or_default();
        match tags().into_iter().find(|(known, _)| *known == tag) {
            _ if !tree.has(&path) => package.omit(path, "the package has no such file"),
            Some((_, expectation)) => submissions.push(Submission {
                language: language(source),
                is_main: tag == "main",
                ..Submission::new(tree, &path, expectation)
            }),
            None => package.omit(path, format!("its tag, `{tag}`, names no verdict")),
        }
    }
    package.add_solutions(submissions);
}

/// Polygon compiles all of the jury's files in one folder.
fn tool(tree: &Tree, source: &Element, package: &mut Package) -> Result<Tool, PackageError> {
    let path = path_of(source)
        .ok_or_else(|| PackageError::at(DESCRIPTOR, "a <source> has no path inside the package"))?;
    package.files.insert(format!("tools/{}", base_name(&path)), tree.required(&path)?);
    Ok(Tool { language: language(source).map(str::to_owned), ..Tool::new(base_name(&path).into()) })
}

fn path_of(element: &Element) -> Option<String> {
    resolved("", element.attribute("path")?)
}

/// Where the extension does not tell.
fn language(source: &Element) -> Option<&'static str> {
    match source.attribute("type")? {
        "python.2" | "python.pypy2" => Some("python2"),
        kind => kind.starts_with("python.pypy3").then_some("pypy"),
    }
}
