//! Exporting, and importing again.

use std::process::{Command, Stdio};

use crate::support::{Folder, Outcome, has, sum};
use crate::*;

const SETTINGS: &str = r#"[defaults]
time_limit = "1500ms"

[problems.sum]
title = 'A & "B" <$>'
memory_limit = 100  # as on the judge
input = "a b: 1..1000"
commands = ["mine/gen.c 5"]

[problems.sum.solutions."accepted/brute.c"]
where = "a <= 9"

[problems.sum.solutions."wrong_answer/off.c"]
allow = ["TLE"]
"#;

fn harness(more_settings: &str) -> Folder {
    let folder = sum::harness();
    folder.write("harness.toml", SETTINGS.replace("input =", &format!("{more_settings}\ninput =")));
    folder.write("mine/gen.c", GENERATOR);
    folder.write("solutions/sum/accepted/brute.c", sum::program(WRONG_WHEN_LARGE));
    folder.write("solutions/sum/accepted/lazy.ml", "let () = ()\n");
    folder.write("solutions/sum/wrong_answer/off.c", sum::program(WRONG_WHEN_LARGE));
    folder.write("cases/sum/큰 수/1.in", "600 2\n");
    folder.write("cases/sum/큰 수/1.ans", "602\n");
    folder
}

/// The status of `program` in the folder, given the file `input`.
fn status_of(folder: &Folder, program: &str, args: &[&str], input: &str) -> Option<i32> {
    let mut command = Command::new(folder.path().join(program));
    command.args(args).current_dir(folder.path()).stderr(Stdio::null());
    command.stdin(std::fs::File::open(folder.path().join(input)).unwrap()).status().unwrap().code()
}

/// The package as the other tool sees it: imported without its side folder.
fn as_others_see(exporter: &Folder, package: &str) -> Folder {
    let folder = Folder::new();
    folder.copy(&exporter.path().join(package), "sum");
    std::fs::remove_dir_all(folder.path().join("sum/refute")).unwrap();
    folder.refute("import sum").exits(0);
    folder
}

#[test]
fn export_then_import_loses_nothing_in_any_format() {
    let source = harness("");
    for (format, out) in [("icpc", "sum"), ("polygon", "sum.zip"), ("oj", "oj")] {
        source.refute(&format!("export sum --to {format} --out {out}")).exits(0);
        let back = Folder::with(&[("harness.toml", "[defaults]\noutput_limit = 1\nchecker = 'exact'\n")]);
        let problem = arrived(&back, &format!("import {}", source.path().join(out).display()));
        assert_eq!(problem["title"], "A & \"B\" <$>", "{format}");
        assert_eq!((&problem["time_limit_ms"], &problem["checker"]), (&1500.0.into(), &"tokens".into()));
        for area in ["cases", "solutions"] {
            assert_eq!(back.files(area), source.files(area), "{format}");
            for name in source.files(area).iter().map(|name| format!("{area}/{name}")) {
                assert_eq!(back.read(&name), source.read(&name), "{format}");
            }
        }
        let settings = back.read("harness.toml");
        for line in [
            "memory_limit = \"100MB\"  # as on the judge",
            "output_limit = \"64MB\"",
            "input = \"a b: 1..1000\"",
            "commands = [\"tools/sum/gen.c 5\"]",
            "brute.c\"]\nwhere = \"a <= 9\"",
            "off.c\"]\nallow = [\"TLE\"]",
        ] {
            assert!(settings.contains(line), "{format}: {line} is not in\n{settings}");
        }
        assert_eq!(back.read("tools/sum/gen.c"), GENERATOR);
    }
}

#[test]
fn an_icpc_package_has_a_validator_made_from_the_description() {
    let folder = harness("");
    let report =
        folder.refute("export --to icpc --out sum --format json").exits(0).never_says("warning").json();
    assert_omits(&report, "brute.c", "no `where`");
    assert_eq!(folder.files("sum/submissions"), ["accepted/reference.c", "wrong_answer/off.c"]);
    assert_eq!(folder.files("sum/data"), ["sample/1.ans", "sample/1.in", "secret/1.ans", "secret/1.in"]);
    if has("g++") {
        let mut build = Command::new("g++");
        Outcome::of(
            build.args(["sum/input_validators/description.cpp", "-o", "v"]).current_dir(folder.path()),
        )
        .exits(0);
        for (input, status) in [("1000 1\n", 42), ("1001 1\n", 43), ("1  1\n", 43), ("1 1", 43)] {
            folder.write("input", input);
            assert_eq!(status_of(&folder, "v", &[], "input"), Some(status), "{input:?}");
        }
    }
}

#[test]
fn a_testlib_checker_is_wrapped_for_icpc() {
    let folder = harness("checker = 'mine/check.c'");
    folder.write("mine/check.c", TESTLIB_CHECKER);
    folder.refute("export sum --to icpc --out sum").exits(0);
    let validator = "sum/output_validators/validator";
    assert_eq!(status_of(&folder, &format!("{validator}/build"), &[], "harness.toml"), Some(0));
    for (output, status) in [("-3\n", 42), ("4\n", 43), ("", 43)] {
        folder.write("output", output);
        let args = ["sum/data/sample/1.in", "sum/data/sample/1.ans", "mine/"];
        assert_eq!(
            status_of(&folder, &format!("{validator}/run"), &args, "output"),
            Some(status),
            "{output}"
        );
    }
}

#[test]
fn an_icpc_checker_is_adapted_for_polygon() {
    let folder = harness("checker = { program = 'mine/check.c', convention = 'icpc', args = ['either'] }");
    folder.write("mine/check.c", ICPC_CHECKER);
    folder.write("solutions/sum/negative.c", sum::program(NEGATIVE));
    folder.write("harness.toml", folder.read("harness.toml").split("input =").next().unwrap());
    std::fs::remove_dir_all(folder.path().join("solutions/sum/accepted")).unwrap();
    folder.refute("export sum --to polygon --out sum").exits(0);
    assert_verdicts(&as_others_see(&folder, "sum"), &[("negative.c", "AC"), ("off.c", "WA")]);
}

#[test]
fn a_problem_with_only_samples_is_given_secret_cases_that_stop_its_wrong_solutions() {
    let folder = sum::harness();
    folder.write("solutions/sum/wrong_answer/off.c", sum::program(WRONG_WHEN_LARGE));
    let report = folder.json("export sum --to icpc --out sum", 0);
    assert!(report["generated_cases"].as_u64().unwrap() >= 10, "{report}");
    assert_eq!(folder.files("sum/submissions/wrong_answer"), ["off.c"]);
    assert_eq!(folder.files("cases"), ["sum/samples/1.in", "sum/samples/1.out"]);
}

#[test]
fn what_is_changed_in_the_package_since_comes_back_too() {
    let folder = harness("");
    folder.refute("export sum --to icpc --out sum").exits(0);
    folder.write("sum/.timelimit", "4\n");
    folder.write("sum/data/secret/new.in", "5 5\n");
    folder.write("sum/data/secret/new.ans", "10\n");
    folder.write("sum/submissions/run_time_error/crash.c", sum::program(CRASHES_WHEN_LARGE));
    let problem = arrived(&folder, "import sum --problem back");
    assert_eq!((&problem["time_limit_ms"], &problem["stored_cases"]), (&4000.0.into(), &3.into()));
    assert_eq!(folder.files("solutions/back/run_time_error"), ["crash.c"]);
}

#[test]
fn an_export_overwrites_nothing_and_refuses_a_case_that_its_validator_would() {
    let folder = harness("");
    folder.write("taken/mine.txt", "mine");
    folder.refute("export sum --to oj --out taken").exits(2).says("does not overwrite");
    folder.write("cases/sum/bad.in", "0 0\n");
    folder.refute("export sum --to oj --out fresh").exits(2).says("bad.in breaks the description");
    assert!(!folder.path().join("fresh").exists());
}
