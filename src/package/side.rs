//! The side folder of an exported package: what the format cannot hold, for `import` to restore.
//!
//! `refute/harness.toml` has the problem's settings, and `refute/manifest.json` says where in the package
//! each of its files is. Whatever has been added to the package since is imported as from any other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, PathBuf};

use serde::{Deserialize, Serialize};

use super::detect::{self, Reader, Source};
use super::export::{Export, Written, portable};
use super::folder::read_file;
use super::model::Package;
use super::program::{common_folder, files_of};
use super::settings::Settings;
use super::tree::{File, Tree, base_name, is_plain, resolved};
use super::{PackageError, id_from};
use crate::problem::{Checker, Comparison, files_under, relative_to, shown};

const FOLDER: &str = "refute";
const MANIFEST: &str = "refute/manifest.json";
const SETTINGS: &str = "refute/harness.toml";
const VERSION: u32 = 1;
/// What the formats state too. If one of these has been edited in the package, the edit stands.
const SHARED_KEYS: [&str; 5] = ["title", "time_limit", "memory_limit", "output_limit", "checker"];

#[derive(Serialize, Deserialize)]
struct Manifest {
    version: u32,
    id: String,
    /// From `cases/…`, `solutions/…` and `tools/…` to names in the package.
    files: BTreeMap<String, String>,
    /// What the export made out of those, such as the input validator.
    derived: BTreeSet<String>,
    /// The shared keys, as the package stated them when it was written.
    stated: BTreeMap<String, String>,
}

pub fn is_in(tree: &Tree) -> bool {
    tree.has(MANIFEST)
}

pub fn add(export: &Export, written: &mut Written) -> Result<(), PackageError> {
    let id = &export.problem.id;
    let as_written = detect::find(&Source { tree: &written.tree, name: id, location: None }, 0)?;
    let stated = as_written.first().map(|package| stated(&package.settings)).unwrap_or_default();
    let own: BTreeSet<&String> = written.places.values().chain(&written.additions).collect();
    let derived = written.tree.files.keys().filter(|name| !own.contains(name)).cloned().collect();
    let mut settings = Settings::from_harness(export.harness_text, id)
        .map_err(|error| PackageError::at("harness.toml", error))?;
    let files = [solution_files(export, written)?, tool_files(export, &mut settings)?].concat();
    for (name, file) in files {
        if !written.places.contains_key(&name) {
            let (folder, base) = name.rsplit_once('/').unwrap_or_default();
            let folder: Vec<String> = [FOLDER].into_iter().chain(folder.split('/')).map(portable).collect();
            let path = written.free_name(&folder.join("/"), base);
            written.tree.insert(&path, file);
            written.places.insert(name, path);
        }
    }
    let manifest =
        Manifest { version: VERSION, id: id.clone(), files: written.places.clone(), derived, stated };
    let json = serde_json::to_string_pretty(&manifest).map_err(|error| PackageError::at(MANIFEST, error))?;
    written.tree.insert(MANIFEST, File::of(json + "\n"));
    written.tree.insert(SETTINGS, File::of(settings.to_harness(id)));
    Ok(())
}

fn stated(settings: &Settings) -> BTreeMap<String, String> {
    SHARED_KEYS.into_iter().filter_map(|key| Some((key.to_owned(), settings.text(key)?.to_owned()))).collect()
}

fn solution_files(export: &Export, written: &mut Written) -> Result<Vec<(String, File)>, PackageError> {
    let (folder, mut files) = (export.solutions_dir(), BTreeSet::new());
    for solution in export.solutions() {
        for file in files_of(export, &solution.path, &solution.language)? {
            if file.starts_with(&folder) {
                files.insert(file);
            } else if !is_near_include_dirs(export, &file) {
                written.omit(shown(&file), "a solution includes it from outside solutions/ and `include_dirs`, so `import` cannot restore it");
            }
        }
    }
    files
        .iter()
        .map(|path| Ok((format!("solutions/{}", relative_to(path, &folder)), read_file(path)?)))
        .collect()
}

/// In one of them, or beside one, where `#include "../x.h"` leads.
fn is_near_include_dirs(export: &Export, file: &std::path::Path) -> bool {
    let mut folders = export.problem.include_dirs.iter().map(|folder| without_dots(folder));
    folders.any(|folder| file.starts_with(&folder) || file.parent() == folder.parent())
}

/// The files that the settings name, and all that these include. Their paths in `settings` change to match.
fn tool_files(export: &Export, settings: &mut Settings) -> Result<Vec<(String, File)>, PackageError> {
    let problem = export.problem;
    let checker = if let Checker::Program(tool) = &problem.checker { Some(tool) } else { None };
    let mut files: BTreeSet<PathBuf> = problem.input_file.iter().map(|path| without_dots(path)).collect();
    // A folder is named by way of a file that would lie in it.
    let mut marks: Vec<PathBuf> =
        problem.include_dirs.iter().map(|folder| without_dots(folder).join(".gitkeep")).collect();
    let mut named = marks.clone();
    for tool in
        checker.into_iter().chain(&problem.interactor).chain(&problem.validators).chain(&problem.generators)
    {
        named.push(without_dots(&tool.program));
        files.extend(files_of(export, &tool.program, &tool.language)?);
        files.extend(if tool.program.is_dir() {
            files_under(&without_dots(&tool.program))?
        } else {
            Vec::new()
        });
    }
    for solution in export.solutions() {
        let included = files_of(export, &solution.path, &solution.language)?.into_iter();
        files.extend(
            included.filter(|file| {
                !file.starts_with(export.solutions_dir()) && is_near_include_dirs(export, file)
            }),
        );
    }
    let base = common_folder(files.iter().chain(&named));
    let name_of =
        |path: &std::path::Path| path.strip_prefix(&base).unwrap_or(path).to_string_lossy().into_owned();
    settings.change_paths(|path| name_of(&without_dots(&problem.root.join(path))));
    marks.retain(|mark| {
        !files.iter().any(|file| mark.parent().is_some_and(|folder| file.starts_with(folder)))
    });
    let marks = marks.iter().map(|mark| Ok((mark, File::of(""))));
    let all = files.iter().map(|path| Ok((path, read_file(path)?))).chain(marks);
    all.map(|found: Result<_, PackageError>| {
        found.map(|(path, file)| (format!("tools/{}", name_of(path)), file))
    })
    .collect()
}

fn without_dots(path: &std::path::Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut plain, part| {
        match part {
            Component::ParentDir => drop(plain.pop()),
            part => plain.push(part),
        }
        plain
    })
}

/// Reads the package with `reader`, and puts back what its side folder holds, if it has one.
pub fn restore(source: &Source, reader: Reader) -> Result<Package, PackageError> {
    let Some(manifest) = read_manifest(source.tree)? else { return reader(source) };
    let mut tree = source.tree.clone();
    tree.files.retain(|name, _| !name.starts_with(&format!("{FOLDER}/")));
    let found = reader(&Source { tree: &tree, ..*source })?;
    let text = source.tree.required(SETTINGS)?.text()?;
    let mut package = Package::new(found.format, &manifest.id);
    if is_plain(&manifest.id) && id_from(&manifest.id).len() == manifest.id.len() {
        package.id.clone_from(&manifest.id);
    }
    package.settings =
        Settings::from_harness(&text, &manifest.id).map_err(|error| PackageError::at(SETTINGS, error))?;
    let mut stray = None;
    package.settings.change_paths(|path| {
        resolved("", path).unwrap_or_else(|| {
            stray = Some(PackageError::at(SETTINGS, format!("the path `{path}` leads outside the package")));
            String::new()
        })
    });
    stray.map_or(Ok(()), Err)?;
    for (name, path) in &manifest.files {
        if !is_plain(name) || !matches!(name.split_once('/'), Some(("cases" | "solutions" | "tools", _))) {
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
    package.accounted_for = found.accounted_for;
    package.omissions = found.omissions;
}
