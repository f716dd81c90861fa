//! Reads `problem.yaml`, and the validators that it calls for.

use std::collections::HashMap;

use serde_json::Value;

use super::data::{Arguments, add_cases};
use super::domjudge::{self, DOMJUDGE};
use super::scoring::{ScoreSource, read_groups};
use super::{Version, submissions};
use crate::compare::Comparison;
use crate::package::PackageError;
use crate::package::imported::{Format, Package, TimeRule};
use crate::package::source::PackageFiles;
use crate::package::statement_files::{ATTACHMENTS, STATEMENTS};
use crate::package::tree::{Tree, base_name, is_header, stem_and_extension};
use crate::package::yaml_values::{scalar, size, time, words, yaml};
use crate::problem::{Convention, Tool};

const PROBLEM: &str = "problem.yaml";

const TIME_LIMIT: &str = ".timelimit";
const WITH_CONSTANTS: [&str; 4] = ["input_validators/", "output_validator/", "include/", "submissions/"];

pub fn is_package(tree: &Tree) -> bool {
    tree.has(PROBLEM)
        || tree.has(DOMJUDGE)
        || tree.has_folder("data/secret") && tree.has_folder("submissions")
}

pub fn read(source: &PackageFiles) -> Result<Package, PackageError> {
    let problem = yaml(source.tree, PROBLEM)?;
    let version = match scalar(&problem["problem_format_version"]).as_deref() {
        None | Some("legacy" | "legacy-icpc") => Version::Legacy,
        Some("2025-09" | "2023-07" | "2023-07-draft" | "draft") => Version::Current,
        Some(other) => {
            let reason = format!("refute reads the format's versions legacy and 2025-09, not `{other}`");
            return Err(PackageError::at(PROBLEM, reason));
        }
    };
    let tree = &with_constants(source.tree, &problem["constants"])?;
    let mut package = Package::new(Format::Icpc, source.name);
    package.accounted_for.extend([PROBLEM, DOMJUDGE].map(str::to_owned));
    if let Some(title) = title(tree, &problem)? {
        package.settings.set("title", title);
    }
    let (special_traits, special_arguments) = domjudge::special_judging(tree)?;
    let traits = [words(&problem["type"]), words(&problem["validation"]), special_traits].concat();
    let has_trait = |word: &str| traits.iter().any(|own| own == word);
    read_limits(tree, &problem["limits"], version, has_trait("interactive"), &mut package)?;
    let scores = match (has_trait("score"), has_trait("scoring")) {
        (true, _) => ScoreSource::Validator,
        (_, true) => ScoreSource::Settings,
        _ => ScoreSource::None,
    };
    let groups = read_groups(tree, version, scores, &mut package)?;
    let total = groups.iter().filter_map(|it| it.group.points).sum();
    let mut arguments = add_cases(tree, version, groups, &mut package)?;
    arguments.output.splice(0..0, [words(&problem["validator_flags"]), special_arguments].concat());
    add_input_validators(tree, &arguments, &mut package);
    let is_custom = has_trait("custom") || version == Version::Current && tree.has_folder("output_validator");
    if is_custom || has_trait("interactive") {
        let tool = Tool { args: arguments.output, ..output_validator(tree, &mut package)? };
        package.settings.set_tools(if has_trait("interactive") { "interactor" } else { "checker" }, &[tool]);
    } else {
        let flags = arguments.output.join(" ").parse().map_err(|error| PackageError::at(PROBLEM, error))?;
        package.settings.set("checker", Comparison::Icpc(flags).to_string());
    }
    if problem["grading"]["objective"] == "min" {
        package.omit("`objective: min`", "to refute, more points are always better");
    }
    for (folder, area) in
        [("problem_statement", STATEMENTS), ("statement", STATEMENTS), ("attachments", ATTACHMENTS)]
    {
        package.add_documents(tree, folder, area);
    }
    // DOMjudge keeps the statement at the top.
    for name in ["problem.pdf", "problem.html", "problem.txt"] {
        tree.file(name)
            .into_iter()
            .for_each(|file| package.files.insert(format!("{STATEMENTS}/{name}"), file));
    }
    match ["multi-pass", "submit-answer"].into_iter().find(|word| has_trait(word)) {
        Some(kind) => package.omit("submissions", format!("refute cannot judge a {kind} problem")),
        None => submissions::add(tree, version, (scores, total), &mut package)?,
    }
    Ok(package)
}

fn with_constants(tree: &Tree, constants: &Value) -> Result<Tree, PackageError> {
    let mut sequences: HashMap<String, String> = HashMap::new();
    for (name, constant) in constants.as_object().into_iter().flatten() {
        let value = scalar(constant).or_else(|| scalar(&constant["value"]));
        let variants = constant
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, variant)| (format!("{name}.{key}"), scalar(variant)));
        let forms =
            [(name.clone(), value.clone()), (format!("{name}.value"), value)].into_iter().chain(variants);
        sequences.extend(forms.filter_map(|(name, value)| Some((name, value?))));
    }
    let mut changed = tree.clone();
    let takes_them = |name: &&str| {
        WITH_CONSTANTS.iter().any(|folder| name.starts_with(folder)) || name.ends_with("/test_group.yaml")
    };
    for name in tree.below("").filter(takes_them).filter(|_| !sequences.is_empty()) {
        let file = tree.required(name)?;
        if let Some(text) = String::from_utf8(file.bytes()?).ok().filter(|text| text.contains("{{")) {
            let too_large = || PackageError::at(name, "its constants make it too large");
            changed.insert(name, file.rewritten(substituted(&text, &sequences).ok_or_else(too_large)?));
        }
    }
    Ok(changed)
}

/// In one pass, so that a value that looks like a constant does not grow again.
fn substituted(text: &str, sequences: &HashMap<String, String>) -> Option<String> {
    const MOST_GROWTH: usize = 1 << 20;
    let mut result = String::new();
    for piece in text.split_inclusive("}}") {
        let known = piece
            .strip_suffix("}}")
            .and_then(|piece| piece.rsplit_once("{{"))
            .and_then(|(before, name)| sequences.get(name).map(|value| [before, value]));
        result.extend(known.unwrap_or([piece, ""]));
        if result.len() > text.len() + MOST_GROWTH {
            return None;
        }
    }
    Some(result)
}

fn title(tree: &Tree, problem: &Value) -> Result<Option<String>, PackageError> {
    let name = &problem["name"];
    let any_language = || name.as_object()?.values().find_map(scalar);
    if let Some(title) = scalar(name).or_else(|| scalar(&name["en"])).or_else(any_language) {
        return Ok(Some(title));
    }
    let statement = ["problem.en.tex", "problem.tex"]
        .iter()
        .find_map(|name| tree.file(&format!("problem_statement/{name}")));
    let text = statement.map(|file| file.text()).transpose()?.unwrap_or_default();
    let in_statement =
        text.split_once("\\problemname{").and_then(|(_, rest)| rest.lines().next()?.rsplit_once('}'));
    Ok(domjudge::setting(tree, "name")?.or(in_statement.map(|(title, _)| title.to_owned())))
}

fn read_limits(
    tree: &Tree,
    limits: &Value,
    version: Version,
    is_interactive: bool,
    package: &mut Package,
) -> Result<(), PackageError> {
    let stated = [
        (PROBLEM, scalar(&limits["time_limit"])),
        (DOMJUDGE, domjudge::setting(tree, "timelimit")?),
        (TIME_LIMIT, tree.file(TIME_LIMIT).map(|file| file.text()).transpose()?),
    ];
    if let Some((place, seconds)) = stated.into_iter().find_map(|(place, seconds)| Some((place, seconds?))) {
        package.settings.set_time("time_limit", time(place, &seconds, "s")?);
    } else {
        let factor = |value: &Value, usual| {
            value.as_f64().filter(|factor| (0.001..=1000.0).contains(factor)).unwrap_or(usual)
        };
        let multiplier = match version {
            Version::Legacy => factor(&limits["time_multiplier"], 5.0),
            Version::Current => factor(&limits["time_multipliers"]["ac_to_time_limit"], 2.0),
        };
        package.time_rule =
            Some(TimeRule { multiplier, resolution_seconds: factor(&limits["time_resolution"], 1.0) });
    }
    // The format's usual 8 MB is a limit on the output file, and a dialogue has none.
    let output = if is_interactive { "1024" } else { "8" };
    for (key, theirs, usual) in [("memory_limit", "memory", "2048"), ("output_limit", "output", output)] {
        let megabytes = scalar(&limits[theirs]).unwrap_or_else(|| usual.to_owned());
        package.settings.set_size(key, size(PROBLEM, &megabytes, "MB")?);
    }
    Ok(())
}

fn add_input_validators(tree: &Tree, arguments: &Arguments, package: &mut Package) {
    let mut validators = Vec::new();
    for path in
        ["input_validators", "input_format_validators"].into_iter().flat_map(|folder| tree.children(folder))
    {
        match stem_and_extension(path) {
            (_, "ctd" | "viva") => package.omit(path, "it needs an interpreter of its own"),
            (_, "md" | "txt") => {}
            _ if is_header(path) => drop(package.add_tool(tree, path)),
            (stem, _) => {
                let own = [base_name(path), stem].into_iter().find_map(|name| arguments.input.get(name));
                let args = words(own.unwrap_or(&arguments.input));
                validators.push(Tool { convention: Convention::Icpc, args, ..package.add_tool(tree, path) });
            }
        }
    }
    package.settings.set_tools("validator", &validators);
}

fn output_validator(tree: &Tree, package: &mut Package) -> Result<Tool, PackageError> {
    let mut programs = tree.children("output_validators");
    programs.iter().filter(|path| is_header(path)).for_each(|path| drop(package.add_tool(tree, path)));
    programs.retain(|path| !is_header(path));
    let path = match (&tree.children("output_validator")[..], &programs[..]) {
        // The drafts kept the program inside the folder, as the legacy version does.
        (&[only], _) if !matches!(base_name(only), "build" | "run") => only,
        ([_, ..], _) => "output_validator",
        ([], [first, others @ ..]) => {
            others
                .iter()
                .for_each(|other| package.omit(*other, "refute runs one output validator, the first"));
            first
        }
        ([], []) => {
            return Err(PackageError::at(
                PROBLEM,
                "it calls for an output validator, and the package has none",
            ));
        }
    };
    Ok(Tool { convention: Convention::Icpc, ..package.add_tool(tree, path) })
}
