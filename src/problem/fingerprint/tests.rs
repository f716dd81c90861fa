use super::*;
use crate::exec::Sandbox;
use crate::problem::{Harness, ProblemSettings, write_new};
use crate::toolchain::Toolchains;

/// A statement acts only through the other settings that it gives, and through its samples among the cases.
const CANNOT_CHANGE_A_RESULT: [&str; 2] = ["title", "statement"];

/// Each line changes one key of a problem that has only `input`.
const CHANGES: &str = r#"input = "n: 1..8"
input_file = "other.spec"
generator = "tool.py"
generator = { program = "tool.py", args = ["1"] }
generator = { program = "tool.py", convention = "icpc" }
generator = { program = "tool.py", language = "pypy" }
validator = "other.py"
input_limit = "1MB"
time_limit = "3s"
memory_limit = "1GB"
output_limit = "1MB"
bonus = "baekjoon"
checker = "exact"
checker = "check.py"
interactor = "talk.py"
reads = "in.txt"
writes = "out.txt"
cases = 5
commands = ["tool.py 1"]
include_dirs = ["lib"]
solutions."a.py".where = "n < 3"
solutions."a.py".expect = "WA"
solutions."a.py".allow = "TLE"
solutions."a.py".language = "pypy"
solutions."a.py".cases = 5
solutions."a.py".entrypoint = "a"
graders = ["tool.py"]
checker_points = "percent"
first_failure_decides = true
groups.g = { points = 1 }
groups.g = { points = 2 }
groups.g = { points = 2, scoring = "sum" }
groups = { g = { points = 2 }, h = {} }
groups = { g = { points = 2 }, h = { includes = ["g"] } }
groups.g = { answers = ["1"] }
groups.g = { validator_args = ["1"] }
groups.g = {}
groups.g = { where = "n < 3" }
groups.g = { cases = 3 }"#;

fn fingerprint_with(line: &str, flags: &[(&str, &str)]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let harness = format!("[defaults]\ninput = 'n: 1..9'\n[problems.p]\n{line}\n");
    write_new(&root.join("harness.toml"), harness.as_bytes()).unwrap();
    write_new(&root.join("other.spec"), b"n: 1..7").unwrap();
    for name in ["tool.py", "other.py", "check.py", "talk.py", "solutions/p/a.py"] {
        write_new(&root.join(name), format!("# {name}").as_bytes()).unwrap();
    }

    let paths: Vec<_> = flags.iter().map(|(flag, name)| (*flag, root.join(name))).collect();
    let value_of =
        |wanted: &str| paths.iter().filter(|(flag, _)| *flag == wanted).map(|it| it.1.as_os_str()).collect();
    let flags = ProblemSettings::from_flags(value_of).unwrap();
    let toolchains = Toolchains::new(&[], &Default::default(), root.join("cache"), Sandbox::On).unwrap();
    let problem = Harness::open(root).unwrap().problem_under("p", &flags, &toolchains).unwrap();
    fingerprint(&parts(&problem, Effect::ALL, &identify_by_text), ())
}

#[test]
fn every_setting_changes_the_fingerprint_or_cannot_change_a_result() {
    for key in ProblemSettings::KEYS {
        let is_tried =
            *key == "reference" || CHANGES.lines().any(|line| line.split([' ', '.']).next() == Some(key));
        assert!(is_tried != CANNOT_CHANGE_A_RESULT.contains(key), "`{key}` belongs in one of the two lists");
    }
    let mut seen = vec![fingerprint_with("", &[]), fingerprint_with("", &[("ref", "other.py")])];
    assert!(seen[0] != seen[1]);
    for line in CHANGES
        .lines()
        .chain(["[languages.python]\nrun_flags = '-O'", "groups.g.points = 1\nsolutions.'a.py'.score = 1"])
    {
        let changed = fingerprint_with(line, &[]);
        assert!(!seen.contains(&changed), "`{line}` does not change the fingerprint");
        seen.push(changed);
    }
}

#[test]
fn a_title_and_the_harness_s_own_path_do_not_change_it() {
    let settings = "checker = 'check.py'\ninclude_dirs = ['lib']";
    assert_eq!(fingerprint_with(settings, &[]), fingerprint_with(&format!("title = 'T'\n{settings}"), &[]));
}
