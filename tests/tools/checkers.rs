use crate::support::{Folder, has, solution};
use crate::{fixture, found};

const SPLIT: &str = "--ref halves.c --input 'n: 2..1000' --seed 1 --cases 100";

#[test]
fn a_checker_program_accepts_another_answer_and_explains_a_wrong_one() {
    let folder = fixture("split");
    let icpc = has("python3").then_some("icpc=check_icpc.py");
    for checker in ["check.c"].into_iter().chain(icpc) {
        let report =
            folder.json(&format!("stress loses_the_odd.c one_and_rest.c {SPLIT} --checker {checker}"), 1);
        assert_eq!(solution(&report, "one_and_rest.c")["verdict"], "AC");
        assert_eq!(found(&report)["input"], "41\n");
        assert_eq!(found(&report)["message"], "20 + 20 is not 41");
    }
}

#[test]
fn a_checker_program_finds_an_unsound_output_with_no_reference() {
    let report = fixture("split").json("stress loses_the_odd.c --input 'n: 2..1000' --checker check.c", 1);
    assert_eq!(found(&report)["input"], "41\n");
    assert!(found(&report)["expected"].is_null());
}

#[test]
fn a_checker_runs_warm() {
    let outcome =
        fixture("split").refute(&format!("stress one_and_rest.c {SPLIT} --checker check.c --verbose"));
    outcome.exits(0).says("check.c ran in").never_says("check.c ran in cold");
}

#[test]
fn a_checker_that_fails_is_never_a_wrong_answer() {
    let folder = fixture("split");
    folder.write("raises.py", "import sys\nprint(1 // 0)\n");
    let python = has("python3").then_some(("raises.py", "ZeroDivisionError"));
    let native = [
        ("'check.c abort'", "SIGABRT"),
        ("'check.c fail'", "the answer is wrong"),
        ("icpc=check.c", "failed"),
    ];
    for (checker, words) in native.into_iter().chain(python) {
        let report = folder.json(&format!("stress one_and_rest.c {SPLIT} --checker {checker}"), 2);
        assert_eq!(report["error"]["kind"], "checker");
        assert!(report["error"]["message"].as_str().unwrap().contains(words), "{report}");
        assert!(found(&report).is_null());
    }
}

#[test]
fn a_checker_in_the_other_convention_is_pointed_out() {
    let folder = fixture("split");
    folder.write("accepts.c", "int main(void) { return 42; }\n");
    folder.refute(&format!("stress one_and_rest.c {SPLIT} --checker accepts.c")).exits(2).says("icpc=FILE");
}

#[test]
fn a_harness_names_a_checker_with_its_convention() {
    let folder = fixture("split");
    folder.write(
        "harness.toml",
        "[problems.split]\nchecker = { program = 'check_icpc.py', convention = 'icpc' }\n",
    );
    folder.write("cases/split/1.in", "41\n");
    folder.write("cases/split/1.out", "20 21\n");
    folder.refute("test one_and_rest.c --problem split").exits(0);
    folder.refute("test loses_the_odd.c --problem split").exits(1).says("20 + 20 is not 41");
}

#[test]
fn each_built_in_checker_can_be_named_in_the_flag() {
    let folder = Folder::with(&[
        ("echo.c", "#include <stdio.h>\nint main(void) { for (int c; (c = getchar()) >= 0;) putchar(c); }\n"),
        ("cases/1.out", "YES 0.5\n"),
    ]);
    for (checker, accepted, rejected) in [
        ("tokens", "YES\n0.5", "yes 0.5\n"),
        ("lines", "YES 0.5 \n\n", "YES\n0.5\n"),
        ("exact", "YES 0.5\n", "YES 0.5 \n"),
        ("caseless", "yes 0.5\n", "yes 0.50\n"),
        ("float:1e-3", "YES 0.5009\n", "YES 0.502\n"),
        ("'icpc:float_relative_tolerance 0.1'", "yes .54\n", "yes 0.56\n"),
    ] {
        for (output, status) in [(accepted, 0), (rejected, 1)] {
            folder.write("cases/1.in", output);
            folder.refute(&format!("test echo.c --dir cases --checker {checker}")).exits(status);
        }
    }
}
