//! `gen`, `audit` and `slow`, through the real binary.

#[path = "../support/mod.rs"]
mod support;

mod audit;
mod choice;
mod mutants;
mod slow;
mod store;

use serde_json::Value;
use support::Folder;

const SET: &str = "cases/sum/generated";

/// The result of the first problem.
#[track_caller]
fn outcome(folder: &Folder, line: &str, status: i32) -> Value {
    folder.json(line, status)["problems"][0].take()
}

/// The name and the text of each file in a set that ends with `ending`.
fn contents(folder: &Folder, set: &str, ending: &str) -> Vec<(String, String)> {
    let names = folder.files(set).into_iter().filter(|name| name.ends_with(ending));
    names.map(|name| (name.clone(), folder.read(&format!("{set}/{name}")))).collect()
}

fn numbers(text: &str) -> Vec<i64> {
    text.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

/// The holes of one kind in an audit.
fn holes<'a>(audit: &'a Value, kind: &str) -> Vec<&'a Value> {
    audit["holes"].as_array().unwrap().iter().filter(|hole| hole["kind"] == kind).collect()
}
