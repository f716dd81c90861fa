//! Points, graders, and the packages that hold them.

mod graders;
mod packages;
mod scores;
mod sets;
#[path = "../support/mod.rs"]
mod support;

use serde_json::Value;
use support::{Folder, solution};

const READ: &str = "input()\na = list(map(int, input().split()))\n";
const HARNESS: &str = r#"[problems.p]
input = "n: 1..50; a[n]: -99..99"
cases = 150
[problems.p.groups.short]
where = "n <= 3"
points = 20
[problems.p.groups.positive]
where = "a >= 1"
points = 30
[problems.p.groups.full]
points = 50
includes = ["short", "positive"]
[problems.p.solutions."partially_accepted/three.py"]
score = 20
[problems.p.solutions."partially_accepted/magnitude.py"]
score = 30
"#;

/// The sum of a list, with a solution for each of two subtasks, and no cases.
fn sum() -> Folder {
    Folder::with(&[
        ("harness.toml", HARNESS),
        ("solutions/p/reference.py", &format!("{READ}print(sum(a))\n")),
        ("solutions/p/partially_accepted/three.py", &format!("{READ}print(sum(a[:3]))\n")),
        ("solutions/p/partially_accepted/magnitude.py", &format!("{READ}print(sum(map(abs, a)))\n")),
    ])
}

/// The same, with a case in each subtask that tells the solutions apart.
fn sum_with_cases() -> Folder {
    let folder = sum();
    for (name, input, answer) in [
        ("short/1", "2\n-1 5\n", "4\n"),
        ("positive/1", "4\n1 2 3 4\n", "10\n"),
        ("full/1", "4\n1 -2 3 4\n", "6\n"),
    ] {
        folder.write(&format!("cases/p/{name}.in"), input);
        folder.write(&format!("cases/p/{name}.out"), answer);
    }
    folder
}

/// As in `short AC 20, full WA 0`.
fn groups(report: &Value, name: &str) -> String {
    let text = |group: &Value| {
        format!("{} {} {}", group["name"], group["verdict"], group["points"]).replace('"', "")
    };
    solution(report, name)["groups"].as_array().unwrap().iter().map(text).collect::<Vec<_>>().join(", ")
}

fn edit(folder: &Folder, name: &str, old: &str, new: &str) {
    let text = folder.read(name);
    assert!(text.contains(old), "{old} is not in {name}");
    folder.write(name, text.replace(old, new));
}
