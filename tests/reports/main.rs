//! What a team relies on: reports, baselines, remembered results, shards and the action.
//! `browser.mjs` and `slurm.py` need more than cargo, and `.ci/steps` runs them.

#[path = "../support/mod.rs"]
mod support;

mod action;
mod baseline;
mod formats;
mod json;
mod remembered;
mod shards;

use serde_json::Value;
use support::{Folder, sum};

/// Wrong on the stored case `7` alone.
const WRONG_ON_SEVEN: &str = "if (a == 7 && b == 70) a++;";
/// Right on every stored case.
const WRONG_WHEN_LARGE: &str = "if (a > 500) a++;";

/// The sum's harness with ten more stored cases, and a solution for each name, which does the given thing first.
fn team(solutions: &[(&str, &str)]) -> Folder {
    let folder = sum::harness();
    folder.write("harness.toml", sum::HARNESS.replace("300", "60"));
    for a in 1..=10 {
        folder.write(&format!("cases/sum/{a}.in"), format!("{a} {}\n", 10 * a));
    }
    solutions.iter().for_each(|(name, first)| write_solution(&folder, name, first));
    folder
}

fn write_solution(folder: &Folder, name: &str, first: &str) {
    folder.write(&format!("solutions/sum/{name}"), sum::program(first));
}

fn solutions(report: &Value) -> impl Iterator<Item = &Value> {
    let problems = report["problems"].as_array().unwrap().iter();
    problems.flat_map(|problem| problem["solutions"].as_array().unwrap())
}
