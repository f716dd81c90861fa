//! Opens a path, and finds the problems in it and their formats.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::imported::{Omission, Package};
use super::source::{PackageFiles, Reader};
use super::tree::{Tree, folder_of, is_hidden, joined, stem_and_extension};
use super::{
    PackageError, archive, case_folder, companion, folder, icpc, library_checker, polygon, side_folder,
    testcase_ac,
};
use crate::problem::{ProblemError, shown};

/// How far down a contest's problems are looked for, as in `contest/problems/a/`.
const DEEPEST_PROBLEM: usize = 3;

/// The problems in a folder, a zip archive or a CPH file.
pub fn open(path: &Path) -> Result<Vec<Package>, PackageError> {
    let real = path.canonicalize().map_err(ProblemError::io("read", path))?;
    let file_name = real.file_name().unwrap_or_default().to_string_lossy();
    let found = if real.is_dir() {
        find(&PackageFiles { tree: &folder::read(&real)?, name: &file_name, location: Some(&real) }, 0)
    } else if file_name.ends_with(".prob") {
        companion::read_cph(&Tree::default(), &folder::read_file(path)?).map(|package| vec![package])
    } else {
        folder::read_file(path)?;
        // Polygon names its archives `short-name-7$linux.zip`.
        let name = stem_and_extension(&file_name).0.split('$').next().unwrap_or_default();
        find(&PackageFiles { tree: &archive::read(path)?, name, location: None }, 0)
    };
    match found.map_err(|error| PackageError::at(shown(path), error))? {
        packages if packages.is_empty() => Err(PackageError::at(
            shown(path),
            "no problem was found; refute reads ICPC, Polygon, testcase.ac and Library Checker problems, \
             CPH's .prob files, and cases named like 1.in and 1.out",
        )),
        packages => Ok(packages),
    }
}

pub(super) fn find(source: &PackageFiles, depth: usize) -> Result<Vec<Package>, PackageError> {
    let packaged = find_packaged(source, depth)?;
    if !packaged.is_empty() {
        return Ok(packaged);
    }
    let tree = source.tree;
    match tree.children("")[..] {
        // An archive often holds one folder, which is the problem.
        [only]
            if source.location.is_none()
                && tree.has_folder(only)
                && !case_folder::is_folder_of_cases(only)
                && depth == 0 =>
        {
            find(&PackageFiles { tree: &tree.part(only), name: only, location: None }, 1)
        }
        _ => Ok(Some(read_with(case_folder::read, source)?)
            .into_iter()
            .filter(case_folder::has_cases)
            .collect()),
    }
}

fn find_packaged(source: &PackageFiles, depth: usize) -> Result<Vec<Package>, PackageError> {
    let tree = source.tree;
    if let Some(reader) = reader_for(tree) {
        return Ok(vec![read_with(reader, source)?]);
    }
    let cph_files =
        tree.below(".cph").filter(|name| name.ends_with(".prob")).filter_map(|name| tree.file(name));
    let mut packages =
        cph_files.map(|file| companion::read_cph(tree, &file)).collect::<Result<Vec<_>, _>>()?;
    for child in
        tree.children("").into_iter().filter(|child| depth < DEEPEST_PROBLEM && tree.has_folder(child))
    {
        let location = source.location.map(|location| location.join(child));
        let inner = PackageFiles { tree: &tree.part(child), name: child, location: location.as_deref() };
        packages.extend(find_packaged(&inner, depth + 1).map_err(|error| PackageError::at(child, error))?);
    }
    Ok(packages)
}

fn reader_for(tree: &Tree) -> Option<Reader> {
    let readers: [(bool, Reader); 5] = [
        (tree.has("problem.xml"), polygon::read),
        (icpc::is_package(tree), icpc::read),
        (tree.has("info.toml") && tree.has_folder("sol"), library_checker::read),
        (testcase_ac::is_problem(tree), testcase_ac::read),
        (side_folder::is_in(tree), case_folder::read),
    ];
    readers.into_iter().find_map(|(fits, reader)| fits.then_some(reader))
}

fn read_with(reader: Reader, source: &PackageFiles) -> Result<Package, PackageError> {
    let mut package = side_folder::restore(source, reader)?;
    let tree = source.tree;
    package.statement = super::statement_files::statement_text(tree);
    package.omissions.extend(tree.refused.iter().map(|(name, reason)| Omission::new(name, *reason)));
    let unused = unused(tree, &package);
    package.omissions.extend(unused.into_iter().map(|what| Omission::new(what, "refute has no use for it")));
    Ok(package)
}

/// The files that went nowhere, as whole folders and `*.ext` where that is shorter.
fn unused(tree: &Tree, package: &Package) -> Vec<String> {
    let answers = package.generated_cases.iter().filter_map(|recipe| recipe.answer.as_ref());
    let copied = package.files.files.values().chain(answers).filter_map(|file| file.origin.as_deref());
    let used: HashSet<&str> = copied.chain(package.accounted_for.iter().map(String::as_str)).collect();
    fn folders_above(name: &str) -> impl Iterator<Item = &str> {
        name.match_indices('/').map(|(end, _)| &name[..end])
    }
    let partly_used: HashSet<&str> = used.iter().flat_map(|name| folders_above(name)).collect();
    let mut groups: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for name in tree.below("").filter(|name| !is_hidden(name)) {
        if used.contains(name) || folders_above(name).any(|folder| used.contains(folder)) {
            continue;
        }
        let group = match (
            folders_above(name).find(|folder| !partly_used.contains(folder)),
            stem_and_extension(name).1,
        ) {
            (Some(folder), _) => format!("{folder}/"),
            (None, "") => name.to_owned(),
            (None, extension) => joined(folder_of(name), &format!("*.{extension}")),
        };
        groups.entry(group).or_default().push(name);
    }
    let listed = |(group, names): (String, Vec<&str>)| match names.len() {
        ..=3 if !group.ends_with('/') => names.into_iter().map(str::to_owned).collect(),
        _ => vec![group],
    };
    groups.into_iter().flat_map(listed).collect()
}
