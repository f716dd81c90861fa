//! `check` runs only what has changed.

use serde_json::Value;

use crate::support::{Folder, solution, sum};
use crate::{WRONG_ON_SEVEN, WRONG_WHEN_LARGE, solutions, team, write_solution};

/// The solutions for which anything was run, each with how many of its stored cases were.
fn ran(folder: &Folder, flags: &str) -> Vec<String> {
    let report = folder.refute(&format!("check --format json {flags}")).json();
    let described = |it: &Value| {
        let stored = it["stored_cases"].as_u64().unwrap() - it["reused_cases"].as_u64().unwrap();
        format!("{} {stored}", it["path"].as_str().unwrap().rsplit('/').next().unwrap())
    };
    solutions(&report).filter(|it| it["reused"] == false).map(described).collect()
}

#[test]
fn each_change_runs_just_what_it_touches() {
    let folder = team(&[("right.c", ""), ("wrong_answer/large.c", WRONG_WHEN_LARGE)]).with_own_cache();
    let each = |stored: u64| ["right.c", "large.c", "reference.c"].map(|name| format!("{name} {stored}"));
    assert_eq!(ran(&folder, ""), each(11));
    assert_eq!(ran(&folder, ""), [""; 0]);
    folder.refute("check").exits(0).says("3 reused").says("501 1");

    write_solution(&folder, "right.c", "/* edited */");
    assert_eq!(ran(&folder, ""), ["right.c 11"]);
    folder.write("cases/sum/3.in", "4 4\n");
    assert_eq!(ran(&folder, ""), each(1));
    folder.write("cases/sum/3.out", "8\n");
    assert_eq!(ran(&folder, ""), each(1));
    assert_eq!(ran(&folder, "--time 50ms").len(), 3);
    assert_eq!(ran(&folder, "--time 50ms"), [""; 0]);
    assert_eq!(ran(&folder, "--seed 2"), each(0));
    folder.write("harness.toml", sum::HARNESS.replace("1000", "999").replace("300", "60"));
    assert_eq!(ran(&folder, "--seed 2"), each(0));
    for flags in ["--checker lines", "--time-limit 3s", "--memory-limit 99MB", "--fresh"] {
        assert_eq!(ran(&folder, &format!("--cases 0 {flags}")), each(11), "{flags}");
    }
    write_solution(&folder, "reference.c", "/* edited */");
    assert_eq!(ran(&folder, "--cases 0"), ["right.c 9", "large.c 9", "reference.c 11"]);
}

#[test]
fn a_remembered_failure_fails_again_and_a_broken_memory_is_run_again() {
    let folder = team(&[("seven.c", WRONG_ON_SEVEN)]).with_own_cache();
    let (first, second) = (folder.json("check", 1), folder.json("check", 1));
    let (first, second) = (solution(&first, "seven.c"), solution(&second, "seven.c"));
    assert!(second["reused"] == true && second["counterexample"] == first["counterexample"], "{second:#}");

    for entry in folder.cache().join("entries").read_dir().unwrap() {
        std::fs::write(entry.unwrap().path().join("manifest.json"), "{\"files\":").unwrap();
    }
    assert_eq!(ran(&folder, ""), ["seven.c 11", "reference.c 11"]);
}

#[test]
fn an_unexpected_time_out_is_not_remembered() {
    let folder = team(&[("stuck.c", "if (a == 7) for (;;);")]);
    for _ in 0..2 {
        let report = folder.json("check --cases 0 --time-limit 100ms", 1);
        assert_eq!(solution(&report, "stuck.c")["reused_cases"], 0);
    }
}

/// As on GitLab, which caches only folders of the checkout and starts each job in a new one.
#[test]
fn results_outlive_the_checkout_that_holds_their_cache() {
    let [first, second] = [(); 2].map(|()| team(&[("right.c", "")]));
    let check = |folder: &Folder| {
        let mut command = folder.command(&["check", "--format", "json"]);
        crate::support::Outcome::of(command.env("REFUTE_CACHE_DIR", ".refute/cache")).exits(0).json()
    };
    check(&first);
    std::fs::rename(first.path().join(".refute"), second.path().join(".refute")).unwrap();
    assert!(solutions(&check(&second)).all(|it| it["reused"] == true));
}
