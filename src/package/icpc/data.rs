//! Reads the cases under `data/`, and the arguments that their groups give the validators.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use xxhash_rust::xxh3::xxh3_128;

use super::Version;
use super::scoring::{DataGroup, SAMPLE, SECRET};
use crate::package::PackageError;
use crate::package::groups::nested;
use crate::package::imported::Package;
use crate::package::tree::{Tree, is_hidden};
use crate::package::yaml_values::{words, yaml};
use crate::problem::Aggregation;

/// Each case gets a copy.
const LONGEST_ARGUMENTS: usize = 2048;

/// Those of the problem as a whole. A group may give the input validators others.
#[derive(Clone, Default, PartialEq)]
pub struct Arguments {
    /// Words, or a map from a validator's name to words.
    pub input: Value,
    pub output: Vec<String>,
}

struct DataCase<'a> {
    /// Its path, without `.in`.
    stem: &'a str,
    /// Its place among the groups.
    group: Option<usize>,
    arguments: Arguments,
}

pub fn add_cases(
    tree: &Tree,
    version: Version,
    mut groups: Vec<DataGroup>,
    package: &mut Package,
) -> Result<Arguments, PackageError> {
    let mut cases = find_cases(tree, version, &groups, package)?;
    let output = keep_usual_output_arguments(&mut cases, package);
    let input = share_out_input_arguments(&cases, &mut groups, package);
    if groups.iter().all(|it| it.group.points.is_none() && it.group.validator_args.is_none()) {
        groups.clear();
    }
    drop_included_copies(tree, &mut cases, &mut groups, package)?;
    for DataCase { stem, group, .. } in cases {
        let name = match (group.and_then(|place| groups.get(place)), stem.strip_prefix(SAMPLE)) {
            (_, Some(rest)) => format!("samples{rest}"),
            (Some(DataGroup { folder, group }), _) if folder != SECRET => {
                format!("secret/{}/{}", group.name, stem[folder.len() + 1..].replace('/', "-"))
            }
            _ => stem["data/".len()..].to_owned(),
        };
        package.add_case(&name, tree.required(&format!("{stem}.in"))?, tree.file(&format!("{stem}.ans")));
    }
    groups.iter().for_each(|it| package.settings.add_group(&it.group));
    Ok(Arguments { input, output })
}

fn find_cases<'a>(
    tree: &'a Tree,
    version: Version,
    groups: &[DataGroup],
    package: &mut Package,
) -> Result<Vec<DataCase<'a>>, PackageError> {
    let (mut known, mut cases) = (BTreeMap::new(), Vec::new());
    let is_ignored = |name: &str| is_hidden(name) || name.contains("/-");
    let secret = tree.below(SECRET).filter(|name| !name.contains(".files/"));
    for input in tree.below(SAMPLE).chain(secret).filter(|name| !is_ignored(name)) {
        let Some(stem) = input.strip_suffix(".in") else { continue };
        let mut arguments = Arguments::default();
        let folders = || stem.match_indices('/').map(|(end, _)| &stem[..end]);
        let settings = folders()
            .flat_map(|folder| ["testdata", "test_group"].map(|name| format!("{folder}/{name}.yaml")));
        let mut needs_more = tree.has_folder(&format!("{stem}.files"));
        for path in settings
            .chain((version == Version::Current).then(|| format!("{stem}.yaml")))
            .filter(|path| tree.has(path))
        {
            if !known.contains_key(&path) {
                known.insert(path.clone(), Overrides::read(tree, &path)?);
            }
            let Overrides { input, output, gives_arguments } = &known[&path];
            arguments.input = input.clone().unwrap_or(arguments.input);
            arguments.output = output.clone().unwrap_or(arguments.output);
            needs_more |= gives_arguments;
        }
        if needs_more {
            package.omit(input, "it gives the solution arguments or files, which refute cannot");
        } else {
            let group =
                folders().rev().find_map(|folder| groups.iter().position(|group| group.folder == folder));
            cases.push(DataCase { stem, group, arguments });
        }
    }
    package.accounted_for.extend(known.into_keys());
    Ok(cases)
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

/// Cases that are to be judged otherwise than most are taken out, as they could get false verdicts.
fn keep_usual_output_arguments(cases: &mut Vec<DataCase>, package: &mut Package) -> Vec<String> {
    let mut counts: BTreeMap<&[String], usize> = BTreeMap::new();
    cases.iter().for_each(|case| *counts.entry(&case.arguments.output).or_default() += 1);
    let usual = counts
        .into_iter()
        .max_by_key(|(_, count)| *count)
        .map(|(words, _)| words.to_vec())
        .unwrap_or_default();
    for DataCase { stem, .. } in cases.extract_if(.., |case| case.arguments.output != usual) {
        package.omit(format!("{stem}.in"), "its output validator gets other arguments than most cases' does");
        package.accounted_for.insert(format!("{stem}.ans"));
    }
    usual
}

/// Gives those of the problem as a whole: the samples', or else the last group's.
fn share_out_input_arguments(cases: &[DataCase], groups: &mut [DataGroup], package: &mut Package) -> Value {
    let first_in = |group| cases.iter().find(|case| case.group == group).map(|case| &case.arguments.input);
    let usual =
        first_in(None).or(cases.last().map(|case| &case.arguments.input)).cloned().unwrap_or_default();
    if cases.iter().all(|case| case.arguments.input == usual) {
        return usual;
    }
    // A group has one list of arguments, for all validators alike.
    let is_one_list = |input: &Value| input.as_object().is_none_or(|by_validator| by_validator.len() == 1);
    if cases.iter().any(|case| {
        Some(&case.arguments.input) != first_in(case.group) || !is_one_list(&case.arguments.input)
    }) {
        package.omit("the input validators' arguments", "they differ within a group, so none are given");
        return Value::Null;
    }
    for (place, DataGroup { group, .. }) in groups.iter_mut().enumerate() {
        let only = |input| Value::as_object(input).and_then(|all| all.values().next()).unwrap_or(input);
        group.validator_args = first_in(Some(place)).map(only).map(words);
    }
    usual
}

/// The legacy version has no dependencies, so a group repeats the cases of those that it includes.
fn drop_included_copies(
    tree: &Tree,
    cases: &mut Vec<DataCase>,
    groups: &mut [DataGroup],
    package: &mut Package,
) -> Result<(), PackageError> {
    let can_nest = |it: &DataGroup| {
        it.group.points.is_some() && it.group.scoring == Aggregation::Min && it.folder != SAMPLE
    };
    let mut sets: Vec<Option<BTreeSet<u128>>> =
        groups.iter().map(|it| (can_nest(it) && it.group.includes.is_empty()).then(BTreeSet::new)).collect();
    let mut hashes = BTreeMap::new();
    for DataCase { stem, group, .. } in cases.iter() {
        let Some(set) = group.and_then(|place| sets.get_mut(place)?.as_mut()) else { continue };
        let mut bytes = Vec::new();
        for file in ["in", "ans"].iter().filter_map(|ending| tree.file(&format!("{stem}.{ending}"))) {
            file.copy_to(&mut bytes).map_err(|error| PackageError::at(*stem, error))?;
            bytes.push(0);
        }
        set.insert(*hashes.entry(*stem).or_insert(xxh3_128(&bytes)));
    }
    for (place, (inner, own)) in nested(&sets).into_iter().enumerate().filter_map(|(at, it)| Some((at, it?)))
    {
        groups[place].group.includes = inner.iter().map(|&at| groups[at].group.name.clone()).collect();
        for copy in
            cases.extract_if(.., |case| case.group == Some(place) && !own.contains(&hashes[case.stem]))
        {
            package.accounted_for.extend(["in", "ans"].map(|ending| format!("{}.{ending}", copy.stem)));
        }
    }
    Ok(())
}
