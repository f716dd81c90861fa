//! Holds the order of the folders in `src`, and what only some of them may do.

mod cycles;

use std::path::{Path, PathBuf};

/// From the top down.
const LAYERS: [&str; 14] = [
    "cli",
    "report",
    "workflow",
    "package",
    "judge",
    "problem",
    "toolchain",
    "exec",
    "files",
    "compare",
    "statement",
    "shrink",
    "input",
    "spec",
];

/// The Rust files under `folder`, without those that hold only tests.
fn source_files(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let files = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    let is_test = |path: &Path| {
        path.to_string_lossy().ends_with("tests.rs") || path.parent().unwrap().ends_with("tests")
    };
    files.filter(move |path| path.extension().is_some_and(|ending| ending == "rs") && !is_test(path))
}

/// The path and the code, without its tests and comments, of each file in a layer.
fn sources(layer: &str) -> Vec<(String, String)> {
    let sources: Vec<_> = source_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer))
        .map(|path| {
            let text = std::fs::read_to_string(&path).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            (
                path.display().to_string(),
                code.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"),
            )
        })
        .collect();
    assert!(!sources.is_empty(), "src/{layer} has no sources");
    sources
}

fn assert_absent(layers: &[&str], words: &[&str]) {
    for (path, code) in layers.iter().flat_map(|layer| sources(layer)) {
        for word in words {
            assert!(!code.contains(word), "{path} must not use `{word}`");
        }
    }
}

#[test]
fn every_folder_is_a_layer() {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").read_dir().unwrap().map(Result::unwrap);
    for folder in entries.filter(|entry| entry.path().is_dir()) {
        assert!(
            LAYERS.iter().any(|layer| folder.file_name() == *layer),
            "{folder:?} has no place in the order"
        );
    }
}

#[test]
fn a_folder_imports_only_from_those_below_it() {
    for (depth, layer) in LAYERS.iter().enumerate() {
        for (path, code) in sources(layer) {
            for after in code.split("crate::").skip(1) {
                let named = if after.starts_with('{') {
                    after.split(';').next()
                } else {
                    after.split([':', ';', ' ', '(']).next()
                };
                let mut words =
                    named.unwrap().split(|letter: char| !letter.is_alphanumeric() && letter != '_');
                assert_eq!(
                    words.find(|word| LAYERS[..depth].contains(word)),
                    None,
                    "{path} imports from above"
                );
            }
        }
    }
}

#[test]
fn only_cli_and_report_print() {
    assert_absent(&LAYERS[2..], &["println!(", "print!(", "dbg!(", "anstream"]);
}

#[test]
fn the_language_and_the_shrinker_do_no_io() {
    assert_absent(
        &["compare", "statement", "shrink", "input", "spec"],
        &["std::fs", "std::process", "std::env", "std::net", "Instant"],
    );
}

/// The cache and the scratch folders are refute's own. A package is written only to a staged path.
#[test]
fn users_files_are_written_in_one_place() {
    let own = ["problem/output_file/", "package/folder.rs", "package/archive.rs"];
    let ways = [
        "fs::write",
        "fs::copy",
        "fs::rename",
        "fs::remove_",
        "File::create",
        "File::options",
        "OpenOptions",
    ];
    let above_the_cache = LAYERS.iter().take_while(|layer| **layer != "toolchain");
    for (path, code) in above_the_cache.flat_map(|layer| sources(layer)) {
        let way = ways.iter().find(|way| code.contains(*way));
        assert!(way.is_none() || own.iter().any(|file| path.contains(file)), "{path} must not use {way:?}");
    }
}

#[test]
fn each_large_dependency_has_one_owner() {
    for (name, owner) in
        [("clap::", "cli"), ("imara_diff::", "report"), ("indicatif::", "report"), ("zip::", "package")]
    {
        assert_absent(&LAYERS.into_iter().filter(|layer| *layer != owner).collect::<Vec<_>>(), &[name]);
    }
}
