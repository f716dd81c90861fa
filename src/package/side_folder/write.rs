//! Adds the side folder to a package that has been written.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{FOLDER, MANIFEST, Manifest, SETTINGS, VERSION, stated};
use crate::package::PackageError;
use crate::package::detect;
use crate::package::export::Export;
use crate::package::folder::read_file;
use crate::package::program::{common_folder, files_of};
use crate::package::settings_table::{SettingsTable, defines_languages};
use crate::package::source::PackageFiles;
use crate::package::statement_files::{ATTACHMENTS, STATEMENTS};
use crate::package::tree::File;
use crate::package::written::{WrittenPackage, portable};
use crate::problem::{HARNESS_FILE, Problem, files_under, is_compiled, relative_to, shown};
use crate::toolchain::without_dots;

type Files = Result<Vec<(String, File)>, PackageError>;

pub fn add(export: &Export, written: &mut WrittenPackage) -> Result<(), PackageError> {
    let (problem, id) = (export.problem, &export.problem.id);
    let as_written = detect::find(&PackageFiles { tree: &written.tree, name: id, location: None }, 0)?;
    let stated = as_written.first().map(|package| stated(&package.settings)).unwrap_or_default();
    let own: BTreeSet<&String> = written.places.values().chain(&written.additions).collect();
    let derived = written.tree.files.keys().filter(|name| !own.contains(name)).cloned().collect();
    let mut settings = whole_settings(export)?;
    if defines_languages(export.harness_text) {
        written.omit("[languages]", "a package may not bring commands to run; copy the table by hand");
    }
    let files = [
        files_in("solutions", &export.solutions_dir())?,
        files_in("cases", &problem.root.join("cases").join(id))?,
        files_in(STATEMENTS, &problem.root.join(STATEMENTS).join(id))?,
        files_in(ATTACHMENTS, &problem.root.join(ATTACHMENTS).join(id))?,
        tool_files(export, &mut settings, written)?,
    ];
    for (name, file) in files.concat() {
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

/// With the limits spelled out, since the harness that imports it may have other defaults.
fn whole_settings(export: &Export) -> Result<SettingsTable, PackageError> {
    let problem = export.problem;
    let mut settings = SettingsTable::from_harness(export.harness_text, &problem.id, export.settings)
        .map_err(|error| PackageError::at(HARNESS_FILE, error))?;
    settings.set_time("time_limit", problem.limits.cpu);
    settings.set_size("memory_limit", problem.limits.memory);
    settings.set_size("output_limit", problem.limits.output);
    if !settings.has("checker") {
        settings.set("checker", "tokens");
    }
    Ok(settings)
}

/// All of them, so that notes and sources in unknown languages travel too.
fn files_in(area: &str, folder: &Path) -> Files {
    let paths = if folder.is_dir() { files_under(folder)? } else { Vec::new() };
    let kept = paths.iter().filter(|path| path.is_file() && !is_compiled(path));
    kept.map(|path| Ok((format!("{area}/{}", relative_to(path, folder)), read_file(path)?))).collect()
}

/// The files that the settings name, and all that these include. Their paths in `settings` change to match.
fn tool_files(export: &Export, settings: &mut SettingsTable, written: &mut WrittenPackage) -> Files {
    let problem = export.problem;
    let mut files = shared_headers(export, written)?;
    files.extend(problem.input_file.iter().chain(&problem.graders).map(|path| without_dots(path)));
    // A header among the graders is no program.
    files.extend(problem.graders.iter().flat_map(|path| files_of(export, path, &None).unwrap_or_default()));
    let mut programs: Vec<_> =
        problem.tools().map(|tool| (tool.program.clone(), tool.language.clone())).collect();
    settings.change_commands(|word| match problem.root.join(word) {
        path if path.exists() => {
            programs.push((path, None));
            format!("./{word}")
        }
        _ => word.to_owned(),
    });
    for (path, language) in &programs {
        files.extend(files_of(export, path, language)?);
        if path.is_dir() {
            files.extend(files_under(&without_dots(path))?);
        }
    }
    // A folder is kept by way of a file in it.
    let mut marks: Vec<PathBuf> =
        problem.include_dirs.iter().map(|folder| without_dots(folder).join(".gitkeep")).collect();
    let named: Vec<PathBuf> = programs.iter().map(|(path, _)| without_dots(path)).collect();
    let base = common_folder(files.iter().chain(&marks).chain(&named));
    let name_of = |path: &Path| path.strip_prefix(&base).unwrap_or(path).to_string_lossy().into_owned();
    settings.change_paths(|path| name_of(&without_dots(&problem.root.join(path))));
    marks.retain(|mark| {
        !files.iter().any(|file| mark.parent().is_some_and(|folder| file.starts_with(folder)))
    });
    let place = |path: &Path| format!("tools/{}", name_of(path));
    let marks = marks.iter().map(|mark| Ok((place(mark), File::of(""))));
    files.iter().map(|path| Ok((place(path), read_file(path)?))).chain(marks).collect()
}

/// What the solutions include from outside their own folder.
fn shared_headers(export: &Export, written: &mut WrittenPackage) -> Result<BTreeSet<PathBuf>, PackageError> {
    let mut headers = BTreeSet::new();
    for solution in export.solutions() {
        let files = files_of(export, &solution.path, &solution.language)?;
        headers.extend(files.into_iter().filter(|file| !file.starts_with(export.solutions_dir())));
    }
    let (headers, strays): (BTreeSet<_>, _) =
        headers.into_iter().partition(|file| is_near_include_dirs(export.problem, file));
    for stray in strays {
        written.omit(
            shown(&stray),
            "it lies outside solutions/ and `include_dirs`, so `import` cannot restore it",
        );
    }
    Ok(headers)
}

/// In one of them, or beside one, where `#include "../x.h"` leads.
fn is_near_include_dirs(problem: &Problem, file: &Path) -> bool {
    let mut folders = problem.include_dirs.iter().map(|folder| without_dots(folder));
    folders.any(|folder| file.starts_with(&folder) || file.parent() == folder.parent())
}
