//! The problems to measure on. The known counterexamples beside the solutions are never read.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Result;

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");
/// The shipped problem that has a solution which is too slow.
const SHIPPED: &str = "16886";

pub struct Problem {
    pub name: String,
    /// Its table of `harness.toml`.
    pub settings: toml::Table,
    pub reference: PathBuf,
    pub wrong: Vec<PathBuf>,
    pub slow: Vec<PathBuf>,
}

pub fn problems() -> Result<Vec<Problem>> {
    let folders = entries(&Path::new(REPOSITORY).join("benches/problems"))?;
    let folders = folders.iter().filter(|folder| folder.join("input.spec").is_file());
    folders.map(|folder| of_corpus(folder)).chain([shipped()]).collect()
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

fn of_corpus(folder: &Path) -> Result<Problem> {
    let description = fs::read_to_string(folder.join("input.spec"))?;
    Ok(Problem {
        name: name_of(folder),
        settings: toml::Table::from_iter([("input".to_owned(), description.into())]),
        reference: folder.join("reference.cpp"),
        wrong: programs(&folder.join("wrong"))?,
        slow: programs(&folder.join("slow"))?,
    })
}

fn shipped() -> Result<Problem> {
    let harness: toml::Table = fs::read_to_string(Path::new(REPOSITORY).join("harness.toml"))?.parse()?;
    let mut settings = harness["problems"][SHIPPED].as_table().ok_or("a problem is a table")?.clone();
    settings.remove("solutions");
    let folder = Path::new(REPOSITORY).join("solutions").join(SHIPPED);
    Ok(Problem {
        name: SHIPPED.to_owned(),
        settings,
        reference: folder.join("reference.rs"),
        wrong: Vec::new(),
        slow: programs(&folder.join("time_limit_exceeded"))?,
    })
}

fn programs(folder: &Path) -> Result<Vec<PathBuf>> {
    let files = if folder.is_dir() { entries(folder)? } else { Vec::new() };
    let is_counterexample = |file: &PathBuf| name_of(file).split('.').any(|part| part == "in");
    Ok(files.into_iter().filter(|file| !is_counterexample(file)).collect())
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
