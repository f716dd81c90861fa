//! Reads the cases under `data/`, and the arguments that their groups give the validators.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Version;
use crate::package::PackageError;
use crate::package::imported::Package;
use crate::package::tree::{Tree, is_hidden};
use crate::package::yaml_values::{words, yaml};

/// Each case gets a copy.
const LONGEST_ARGUMENTS: usize = 2048;

/// A problem has one set of arguments for all of its cases.
#[derive(Clone, Default, PartialEq)]
pub struct Arguments {
    /// Words, or a map from a validator's name to words.
    pub input: Value,
    pub output: Vec<String>,
}

pub fn add_cases(tree: &Tree, version: Version, package: &mut Package) -> Result<Arguments, PackageError> {
    let mut groups = BTreeMap::new();
    let mut cases: Vec<(&str, Arguments)> = Vec::new();
    let is_ignored = |name: &str| is_hidden(name) || name.contains("/-");
    for input in tree.below("data").filter(|name| !is_ignored(name)) {
        let Some(case) = input.strip_suffix(".in") else { continue };
        let name = match case["data/".len()..].split_once('/') {
            Some(("sample", rest)) => format!("samples/{rest}"),
            Some(("secret", rest)) if !rest.contains(".files/") => format!("secret/{rest}"),
            _ => continue,
        };
        let mut arguments = Arguments::default();
        let folders = case.match_indices('/').map(|(end, _)| &case[..end]);
        let settings =
            folders.flat_map(|folder| ["testdata", "test_group"].map(|name| format!("{folder}/{name}.yaml")));
        let mut needs_more = tree.has_folder(&format!("{case}.files"));
        for path in settings
            .chain((version == Version::Current).then(|| format!("{case}.yaml")))
            .filter(|path| tree.has(path))
        {
            if !groups.contains_key(&path) {
                groups.insert(path.clone(), Overrides::read(tree, &path)?);
            }
            let Overrides { input, output, gives_arguments } = &groups[&path];
            arguments.input = input.clone().unwrap_or(arguments.input);
            arguments.output = output.clone().unwrap_or(arguments.output);
            needs_more |= gives_arguments;
        }
        if needs_more {
            package.omit(input, "it gives the solution arguments or files, which refute cannot");
        } else {
            package.add_case(&name, tree.required(input)?, tree.file(&format!("{case}.ans")));
            cases.push((input, arguments));
        }
    }
    package.accounted_for.extend(groups.into_keys());
    Ok(common_arguments(&cases, package))
}

/// What the settings of a group, or of one case, change.
struct Overrides {
    input: Option<Value>,
    output: Option<Vec<String>>,
    /// To the solution.
    gives_arguments: bool,
}

impl Overrides {
    fn read(tree: &Tree, path: &str) -> Result<Self, PackageError> {
        let settings = yaml(tree, path)?;
        let [input, output] = ["input", "output"].map(|side| {
            ["args", "flags"].iter().find_map(|ending| settings.get(format!("{side}_validator_{ending}")))
        });
        if input.iter().chain(&output).any(|arguments| arguments.to_string().len() > LONGEST_ARGUMENTS) {
            return Err(PackageError::at(
                path,
                format!("arguments may have at most {LONGEST_ARGUMENTS} bytes"),
            ));
        }
        Ok(Self {
            input: input.cloned(),
            output: output.map(words),
            gives_arguments: !words(&settings["args"]).is_empty(),
        })
    }
}

/// Cases that are to be judged otherwise than most are taken out again, as they could get false verdicts.
fn common_arguments(cases: &[(&str, Arguments)], package: &mut Package) -> Arguments {
    let mut counts: BTreeMap<&[String], usize> = BTreeMap::new();
    cases.iter().for_each(|(_, arguments)| *counts.entry(&arguments.output).or_default() += 1);
    let output = counts
        .into_iter()
        .max_by_key(|(_, count)| *count)
        .map(|(words, _)| words.to_vec())
        .unwrap_or_default();
    let mut strays = std::collections::HashSet::new();
    for (input, _) in cases.iter().filter(|(_, arguments)| arguments.output != output) {
        let answer = format!("{}ans", &input[..input.len() - "in".len()]);
        package.omit(*input, "its output validator gets other arguments than most cases' does");
        package.accounted_for.insert(answer.clone());
        strays.extend([answer, (*input).to_owned()]);
    }
    package.files.files.retain(|_, file| !file.origin.as_ref().is_some_and(|origin| strays.contains(origin)));
    let mut input = cases.first().map(|(_, arguments)| arguments.input.clone()).unwrap_or_default();
    if cases.iter().any(|(_, arguments)| arguments.input != input) {
        package.omit("the input validators' arguments", "they differ between groups, so none are given");
        input = Value::Null;
    }
    Arguments { input, output }
}
