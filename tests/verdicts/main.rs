//! Verdicts that a judge would agree with, in every language, and safely.

#[path = "../support/mod.rs"]
mod support;

mod cache;
mod clean_up;
mod corpus;
mod dependencies;
mod explanations;
mod folders;
mod languages;
mod measurements;
mod sandbox;
mod sources;
mod steadiness;

use std::process::{Command, Stdio};

use support::Folder;

/// A folder with these files, and the case `1 2` with its answer in `t/`.
fn with_a_case(files: &[(&str, &str)]) -> Folder {
    Folder::with(&[files, &[("t/1.in", "1 2\n"), ("t/1.out", "3\n")]].concat())
}

/// refute with the words of `line`, started by the command `wrapper`.
fn wrapped(folder: &Folder, wrapper: &[&str], line: &str) -> Command {
    let mut command = Command::new(wrapper[0]);
    command.args(&wrapper[1..]).arg(env!("CARGO_BIN_EXE_refute")).args(shlex::split(line).unwrap());
    command.current_dir(folder.path()).stdin(Stdio::null()).env("REFUTE_CACHE_DIR", folder.cache());
    command
}

/// The verdict of `file` on the case in `t/`.
#[track_caller]
fn verdict_of(folder: &Folder, file: &str, flags: &str) -> String {
    let report = folder.refute(&format!("test {file} --dir t --format json {flags}")).json();
    let verdict = report["problems"][0]["solutions"][0]["verdict"].as_str();
    verdict.unwrap_or_else(|| panic!("no verdict in {report:#}")).to_owned()
}
