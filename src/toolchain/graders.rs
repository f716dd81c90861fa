//! Joins a solution that is only functions with the setter's grader, which holds `main`.

use std::path::{Path, PathBuf};

use super::error::BuildError;
use super::language::Language;
use super::settings::Family;
use super::sources::{SourceFile, read_source};

/// Those of `files` that are compiled in this language. Any other is found beside them, as a header is.
pub fn graders_for(language: &Language, files: &[PathBuf]) -> Vec<PathBuf> {
    let is_own = |file: &&PathBuf| {
        let extension = file.extension().unwrap_or_default();
        language.extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
            || (language.family == Family::Python && extension == "py")
    };
    files.iter().filter(is_own).cloned().collect()
}

/// The units of the whole program. `solution` has its main file first, and `graders` is not empty.
pub fn with_graders(
    family: Family,
    mut solution: Vec<SourceFile>,
    graders: &[PathBuf],
    is_library: &dyn Fn(&str) -> bool,
) -> Result<Vec<SourceFile>, BuildError> {
    let mut units = SourceFile::all(graders)?;
    // A contestant's folder may hold the sample grader, which the judge's replaces.
    let first = solution.remove(0);
    solution.retain(|unit| graders.iter().all(|grader| grader.file_name() != unit.path().file_name()));
    solution.insert(0, first);
    match family {
        Family::C => return Ok(solution.into_iter().chain(units).collect()),
        Family::Python | Family::Rust => {
            let grader = read_source(&graders[0])?;
            let text = encoding_rs::UTF_8.decode(&grader).0;
            let is_named = |unit: &SourceFile, module: &str| unit.path().file_stem() == Some(module.as_ref());
            let own = modules_of(&text)
                .filter(|module| !is_library(module))
                .find_map(|module| Some((solution.iter().position(|unit| is_named(unit, module))?, module)));
            let mut unit = solution.swap_remove(own.map_or(0, |(at, _)| at));
            match own.map(|(_, module)| module).or_else(|| solution_module(graders, &text, is_library)) {
                Some(module) => units.push(unit.placed_at(&module_file(&graders[0], module))),
                // The grader calls the functions as if they stood above it.
                None => {
                    let text = unit.text.take().map_or_else(|| read_source(unit.path()), Ok)?;
                    unit.text =
                        Some([&text, &b"\n"[..], super::encoding::without_bom(&grader).as_ref()].concat());
                    units = vec![unit];
                }
            }
        }
        _ => units.extend(solution),
    }
    Ok(units)
}

/// Of the modules that the first grader's `text` imports, the one that is likeliest to stand for the solution.
pub fn solution_module<'a>(
    graders: &[PathBuf],
    text: &'a str,
    is_library: &dyn Fn(&str) -> bool,
) -> Option<&'a str> {
    let file = |module| module_file(&graders[0], module);
    let modules = modules_of(text).filter(|module| !is_library(module) && !graders.contains(&file(module)));
    modules.min_by_key(|module| (*module != "solution", file(module).exists()))
}

fn module_file(grader: &Path, module: &str) -> PathBuf {
    grader.with_file_name(module).with_extension(grader.extension().unwrap_or_default())
}

/// The top-level names in `import a, b`, `from a import f` and `mod a;`.
fn modules_of(text: &str) -> impl Iterator<Item = &str> {
    let lists = text.lines().filter_map(|line| match line.trim().split_once(' ')? {
        ("import", list) => Some(list),
        ("from", rest) => Some(rest.split_once(" import")?.0),
        ("mod", rest) => rest.strip_suffix(';'),
        _ => None,
    });
    let names = lists.flat_map(|list| list.split(['#', ';']).next().unwrap_or_default().split(','));
    names.filter_map(|name| name.split(['.', ' ']).find(|part| !part.is_empty()))
}
