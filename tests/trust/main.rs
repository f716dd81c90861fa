//! A pass has to be earned, and blame has to land on the right program.

mod advice;
mod jury;
mod passes;
mod reference;
#[path = "../support/mod.rs"]
mod support;
mod undefined_behaviour;

use serde_json::Value;
use support::Folder;

const READ: &str = "n = int(input())\na = list(map(int, input().split()))\n";
const LIST: &str = "--input 'n: 1..200; a[n]: 1..1e9'";

fn sum_py() -> String {
    format!("{READ}print(sum(a))\n")
}

fn c(above: &str, body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n{above}\nint main(int argc, char **argv) {{\n{body}\n}}\n"
    )
}

fn python(mine: &str, reference: &str) -> Folder {
    Folder::with(&[("mine.py", mine), ("ref.py", reference)])
}

/// The result of the first solution of a search that must end with `status`.
#[track_caller]
fn stress(folder: &Folder, arguments: &str, status: i32) -> Value {
    let mut report = folder.json(&format!("stress {arguments} --seed 1"), status);
    report["problems"][0]["solutions"][0].take()
}

fn doubts(solution: &Value) -> Vec<&str> {
    let doubts = solution["search"]["doubts"].as_array().unwrap().iter();
    doubts.map(|doubt| doubt["kind"].as_str().unwrap()).collect()
}
