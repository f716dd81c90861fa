//! A problem folder of testcase.ac.

use super::PackageError;
use super::case_folder::case_name;
use super::imported::{Format, GeneratedCase, Package};
use super::source::PackageFiles;
use super::submission::Submission;
use super::tree::{File, Tree, stem_and_extension};
use super::yaml_values::{scalar, size, time, yaml};
use crate::problem::{Expectation, Tool};

const METADATA: &str = "metadata.yaml";
/// The site verifies each generator with this many seeds.
const VERIFIED_SEEDS: i64 = 100;

pub fn is_problem(tree: &Tree) -> bool {
    let has = |prefix: &str| tree.children("").iter().any(|name| name.starts_with(prefix) && tree.has(name));
    has("correct") && ([METADATA, "validator.cpp", "generator", "singlegen", "testcase"].into_iter().any(has))
        || tree.has(METADATA) && tree.has("validator.cpp")
        || yaml(tree, METADATA).is_ok_and(|metadata| metadata.get("timeLimitMs").is_some())
}

pub fn read(source: &PackageFiles) -> Result<Package, PackageError> {
    let tree = source.tree;
    let mut package = Package::new(Format::TestcaseAc, source.name);
    let metadata = yaml(tree, METADATA)?;
    read_metadata(&metadata, &mut package)?;
    let (mut submissions, mut generators) = (Vec::new(), Vec::new());
    for name in tree.children("").into_iter().filter(|name| tree.has(name)) {
        let (stem, extension) = stem_and_extension(name);
        let language = (metadata["codes"][name] == "pypy3").then_some("pypy");
        let mut tool = || Tool { language: language.map(str::to_owned), ..package.add_tool(tree, name) };
        let submission = |expectation| Submission { language, ..Submission::new(tree, name, expectation) };
        if extension == "out" || name.contains(".out.") {
            continue;
        } else if name.starts_with("correct") {
            submissions.push(submission(Expectation::default()));
        } else if stem == "rejected" || name.starts_with("rejected_") {
            submissions.push(submission(Expectation::rejected()));
        } else if name.starts_with("generator") {
            generators.push(tool());
        } else if name.starts_with("singlegen") {
            let (generator, answer) = (tool(), tree.file(&format!("{name}.out")));
            package.generated_cases.push(GeneratedCase {
                filters: Vec::new(),
                file: None,
                case: name.replace('.', "_"),
                generator,
                answer,
                hash: None,
            });
        } else if name.starts_with("testcase") || name.contains(".in") {
            let answer = tree.file(&name.replacen(".in", ".out", 1)).filter(|_| name.contains(".in"));
            package.add_case(&case_name(name), tree.required(name)?, answer);
        } else if let "validator.cpp" | "checker.cpp" = name {
            let tool = tool();
            package.settings.set_tools(stem, &[tool]);
        }
    }
    if !package.settings.has("checker") {
        package.settings.set("checker", "tokens");
        if metadata["isSpecialJudge"] == true {
            package.omit(
                "the special judge",
                "the folder has no checker.cpp, so outputs are compared as tokens",
            );
        }
    }
    if metadata["outputOnly"] == true {
        package.add_case("empty", File::of(""), None);
    }
    package.settings.set_tools("generator", &generators);
    if !generators.is_empty() {
        package.settings.set("cases", VERIFIED_SEEDS);
    }
    add_testlib(source, &mut package)?;
    package.add_solutions(submissions);
    Ok(package)
}

fn read_metadata(metadata: &serde_json::Value, package: &mut Package) -> Result<(), PackageError> {
    package.accounted_for.insert(METADATA.to_owned());
    let settings = &mut package.settings;
    let link = scalar(&metadata["externalLink"]).unwrap_or_default();
    if let Some(title) = scalar(&metadata["title"]) {
        settings.set("title", title);
        if !link.is_empty() {
            settings.explain("title", &link);
        }
    }
    let stated = |key: &str| scalar(&metadata[key]).filter(|number| number != "0");
    if let Some(millis) = stated("timeLimitMs") {
        settings.set_time("time_limit", time(METADATA, &millis, "ms")?);
    }
    if let Some(megabytes) = stated("memoryLimitMb") {
        settings.set_size("memory_limit", size(METADATA, &megabytes, "MB")?);
    }
    // The site gives slower languages Baekjoon's extra time and memory.
    settings.set("bonus", "baekjoon");
    Ok(())
}

fn add_testlib(source: &PackageFiles, package: &mut Package) -> Result<(), PackageError> {
    let mut is_needed = false;
    for name in package.files.below("tools") {
        is_needed |= package.files.required(name)?.text()?.contains("testlib.h");
    }
    if !is_needed {
        return Ok(());
    }
    package.settings.set_list("include_dirs", &[""]);
    match source.tree.file("testlib.h") {
        Some(own) => package.files.insert("tools/testlib.h", own),
        None => match source.shared_headers("third_party/testlib")?.files.remove("testlib.h") {
            Some(shared) => package.files.insert("tools/testlib.h", shared),
            None => package
                .omit("testlib.h", "no third_party/testlib/ lies above the folder; copy it beside the tools"),
        },
    }
    Ok(())
}
