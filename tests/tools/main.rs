//! Shrinking, and the programs that users bring: checkers, generators, validators and interactors.

mod checkers;
mod generators;
mod interactive;
mod limits;
mod shrinking;
#[path = "../support/mod.rs"]
mod support;

use std::path::Path;

use serde_json::Value;
use support::{Folder, REPOSITORY};

/// A copy of one folder of programs.
fn fixture(name: &str) -> Folder {
    let folder = Folder::new();
    folder.copy(&Path::new(REPOSITORY).join("tests/fixtures/tools").join(name), ".");
    folder
}

/// Adds `mine.c`, which is `source` with a fault.
fn with_fault(folder: Folder, source: &str, fault: &str) -> Folder {
    folder.write("mine.c", format!("#define FAULT {fault}\n{}", folder.read(source)));
    folder
}

/// The largest of `n` numbers: `largest.c` is right, and `mine.c` does `fault` at each `value`.
fn array(fault: &str) -> Folder {
    with_fault(fixture("array"), "largest.c", fault)
}

/// The counterexample of the first solution.
fn found(report: &Value) -> &Value {
    &report["problems"][0]["solutions"][0]["counterexample"]
}

fn notes(report: &Value) -> String {
    found(report)["notes"].to_string()
}
