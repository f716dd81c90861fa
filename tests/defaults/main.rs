//! Under its defaults, refute loses no file, passes over nothing, and trusts nothing stale.

#[path = "../support/mod.rs"]
mod support;

mod baselines;
mod discovery;
mod flags;
mod outputs;
mod staleness;

use serde_json::Value;

/// All warnings of a result's problems, as one text.
fn warnings(report: &Value) -> String {
    report["problems"].as_array().unwrap().iter().map(|problem| problem["warnings"].to_string()).collect()
}

/// Each flag in a command's help, with the name of its value, or `""`.
fn flags_of(command: &str) -> Vec<(String, String)> {
    let help = support::Folder::new().refute(&format!("{command} --help")).exits(0).stdout;
    let lines = help.lines().map(str::trim_start).filter(|line| line.starts_with('-'));
    let flag = |line: &str| {
        let words: Vec<&str> = line.split("  ").next().unwrap().split([' ', ',']).collect();
        let name = words.iter().rfind(|word| word.starts_with('-')).unwrap();
        let value = words.iter().find(|word| word.starts_with('<')).unwrap_or(&"");
        (name.to_string(), value.trim_matches(['<', '>']).to_owned())
    };
    lines.map(flag).collect()
}
