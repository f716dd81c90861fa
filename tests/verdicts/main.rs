//! Verdicts that a judge would agree with, in every language, and safely.

#[path = "../support/mod.rs"]
mod support;

mod cache;
mod clean_up;
mod corpus;
mod explanations;
mod languages;
mod measurements;
mod sandbox;
mod sources;

use support::Folder;

/// A folder with these files, and the case `1 2` with its answer in `t/`.
fn with_a_case(files: &[(&str, &str)]) -> Folder {
    Folder::with(&[files, &[("t/1.in", "1 2\n"), ("t/1.out", "3\n")]].concat())
}

/// The verdict of `file` on the case in `t/`.
#[track_caller]
fn verdict_of(folder: &Folder, file: &str, flags: &str) -> String {
    let report = folder.refute(&format!("test {file} --dir t --format json {flags}")).json();
    let verdict = report["problems"][0]["solutions"][0]["verdict"].as_str();
    verdict.unwrap_or_else(|| panic!("no verdict in {report:#}")).to_owned()
}
