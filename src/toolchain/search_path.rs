//! The folders in which a program's libraries are looked for, beyond those of the settings.

use std::path::{Path, PathBuf};

use super::settings::Family;

/// A line such as `sys.path.append(str(Path(__file__).parents[2]))` climbs no higher than this.
const MOST_LEVELS_UP: usize = 4;

/// The existing folders in a variable such as `PYTHONPATH`.
pub fn folders_in(variable: &str) -> Vec<PathBuf> {
    let list = std::env::var_os(variable).filter(|list| !list.is_empty());
    let all = list.iter().flat_map(std::env::split_paths);
    all.filter_map(|folder| Path::new(".").join(folder).canonicalize().ok())
        .filter(|it| it.is_dir())
        .collect()
}

/// Those that the language's own tools would take from the user's environment.
pub fn from_environment(family: Family, is_cpp: bool) -> Vec<PathBuf> {
    let variables: &[&str] = match family {
        Family::C if is_cpp => &["CPATH", "CPLUS_INCLUDE_PATH"],
        Family::C => &["CPATH", "C_INCLUDE_PATH"],
        Family::Python => &["PYTHONPATH"],
        _ => &[],
    };
    variables.iter().flat_map(|variable| folders_in(variable)).collect()
}

/// Where the edits of `sys.path` in a Python program may lead. Nothing is run, so it takes every likely folder.
pub fn from_python_source(main: &Path, text: &str) -> Vec<PathBuf> {
    let is_edit = |line: &&str| ["sys.path", "addsitedir"].iter().any(|word| line.contains(word));
    if !text.lines().any(|line| is_edit(&line)) {
        return Vec::new();
    }
    let is_about_paths = |line: &&str| is_edit(line) || line.contains("__file__");
    let literals = |line: &str| -> PathBuf { line.split(['"', '\'']).skip(1).step_by(2).collect() };
    let own = main.canonicalize().unwrap_or_default();
    let above = || own.ancestors().skip(1).take(MOST_LEVELS_UP).map(Path::to_owned);
    let mut folders = Vec::new();
    for named in text.lines().filter(is_about_paths).map(literals) {
        let named = with_home(&named);
        let inside = named.strip_prefix("/").unwrap_or(&named);
        folders.extend([own.with_file_name("").join(&named), Path::new(".").join(&named)]);
        folders.extend(above().map(|folder| folder.join(inside)));
    }
    folders
        .into_iter()
        .filter_map(|folder| folder.canonicalize().ok())
        .filter(|folder| folder.is_dir())
        .collect()
}

/// With the home folder for a leading `~`.
pub fn with_home(path: &Path) -> PathBuf {
    std::env::home_dir()
        .zip(path.strip_prefix("~").ok())
        .map_or_else(|| path.to_owned(), |(home, rest)| home.join(rest))
}
