//! Puts back what a side folder holds.

use std::collections::BTreeSet;

use super::{FOLDER, MANIFEST, Manifest, SETTINGS, VERSION, stated};
use crate::compare::Comparison;
use crate::package::PackageError;
use crate::package::imported::Package;
use crate::package::settings_table::SettingsTable;
use crate::package::source::{PackageFiles, Reader};
use crate::package::statement_files::{ATTACHMENTS, STATEMENTS};
use crate::package::tree::{Tree, base_name, is_plain, resolved};
use crate::problem::is_problem_id;

/// Reads the package with `reader`, and puts back what its side folder holds, if it has one.
pub fn restore(source: &PackageFiles, reader: Reader) -> Result<Package, PackageError> {
    let Some(manifest) = read_manifest(source.tree)? else { return reader(source) };
    let mut tree = source.tree.clone();
    tree.files.retain(|name, _| !name.starts_with(&format!("{FOLDER}/")));
    let found = reader(&PackageFiles { tree: &tree, ..*source })?;
    let text = source.tree.required(SETTINGS)?.text()?;
    let mut package = Package::new(found.format, &manifest.id);
    if is_problem_id(&manifest.id) {
        package.id.clone_from(&manifest.id);
    }
    package.settings = SettingsTable::from_harness(&text, &manifest.id, &Default::default())
        .map_err(|error| PackageError::at(SETTINGS, error))?;
    let mut stray = None;
    package.settings.change_paths(|path| {
        resolved("", path).unwrap_or_else(|| {
            stray = Some(PackageError::at(SETTINGS, format!("the path `{path}` leads outside the package")));
            String::new()
        })
    });
    stray.map_or(Ok(()), Err)?;
    for (name, path) in &manifest.files {
        if !is_plain(name)
            || !matches!(
                name.split_once('/'),
                Some(("cases" | "solutions" | "tools" | STATEMENTS | ATTACHMENTS, _))
            )
        {
            return Err(PackageError::at(MANIFEST, format!("`{name}` is no place for a file of a problem")));
        }
        source.tree.file(path).into_iter().for_each(|file| package.files.insert(name, file));
    }
    add_changes(found, &manifest, &mut package);
    let keys: BTreeSet<String> = package.solution_keys().into_iter().map(str::to_owned).collect();
    package.settings.retain_solutions(|key| keys.contains(key));
    package.accounted_for.extend(manifest.derived.into_iter().chain([FOLDER.to_owned()]));
    Ok(package)
}

fn read_manifest(tree: &Tree) -> Result<Option<Manifest>, PackageError> {
    let Some(file) = tree.file(MANIFEST) else { return Ok(None) };
    let json: serde_json::Value =
        serde_json::from_str(&file.text()?).map_err(|error| PackageError::at(MANIFEST, error))?;
    if json["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
        return Err(PackageError::at(
            MANIFEST,
            "a later refute wrote it; upgrade, or remove the folder to import the rest",
        ));
    }
    serde_json::from_value(json).map(Some).map_err(|error| PackageError::at(MANIFEST, error))
}

/// Takes over what has been added to the package, or edited in it, since the export.
fn add_changes(mut found: Package, manifest: &Manifest, package: &mut Package) {
    for (key, value) in stated(&found.settings) {
        if manifest.stated.get(&key) != Some(&value) && (key != "checker" || Comparison::is_named_by(&value))
        {
            package.settings.set(&key, value);
        }
    }
    let known: BTreeSet<&String> = manifest.files.values().chain(&manifest.derived).collect();
    found.files.files.retain(|_, file| file.origin.as_ref().is_some_and(|origin| !known.contains(origin)));
    for key in found.solution_keys() {
        let name = format!("solutions/{key}");
        let is_reference = key.starts_with("reference");
        let own = found
            .origin_of(&name)
            .filter(|_| is_reference)
            .map_or(name.clone(), |origin| format!("solutions/accepted/{}", base_name(origin)));
        if !package.files.has(&own) && !package.files.has_folder(&own) {
            package.settings.adopt_solution(&found.settings, key);
            for inner in found.files.below(&name).chain(found.files.has(&name).then_some(&*name)) {
                package
                    .files
                    .insert(format!("{own}{}", &inner[name.len()..]), found.files.files[inner].clone());
            }
        }
    }
    for input in found.files.below("cases") {
        if let Some(case) = input["cases/".len()..].strip_suffix(".in") {
            let answer = found.files.files.get(&format!("cases/{case}.out")).cloned();
            package.add_case(case, found.files.files[input].clone(), answer);
        }
    }
    for name in found.files.below(STATEMENTS).chain(found.files.below(ATTACHMENTS)) {
        package.files.insert(name, found.files.files[name].clone());
    }
    package.accounted_for = found.accounted_for;
    package.omissions = found.omissions;
}
