//! Importing ICPC packages.

use std::os::unix::fs::symlink;

use crate::support::{Folder, sum};
use crate::*;

fn package() -> Folder {
    let folder = Folder::new();
    add_icpc_package(&folder, "sum");
    folder
}

#[test]
fn a_legacy_package_brings_its_limits_cases_and_verdicts_and_lists_the_rest() {
    let folder = package();
    folder.write("sum/submissions/wrong_answer/off.c", sum::program(WRONG_WHEN_LARGE));
    folder.write("sum/submissions/run_time_error/crash.c", sum::program(CRASHES_WHEN_LARGE));
    folder.write("sum/submissions/accepted/lazy.ml", "let () = ()\n");
    folder.write("sum/input_validators/any.c", "int main(void) { return 42; }\n");
    folder.write("sum/input_validators/strict.ctd", "EOF\n");
    folder.write("sum/problem_statement/problem.en.tex", "\\problemname{Sum}\n");
    let problem = arrived(&folder, "import sum");
    assert_eq!((&problem["title"], &problem["checker"]), (&"A + B".into(), &"icpc".into()));
    assert_eq!((&problem["time_limit_ms"], &problem["memory_limit_kib"]), (&3000.0.into(), &307_200.into()));
    assert_eq!(problem["validators"][0], "tools/sum/input_validators/any.c");
    assert_eq!(problem["solutions"][0]["from"], "submissions/accepted/right.c");
    assert_omits(&problem, "strict.ctd", "interpreter");
    assert_omits(&problem, "lazy.ml", "not judged");
    assert_eq!(folder.files("statements/sum"), ["problem.en.tex"]);
    let cases = ["samples/1.in", "samples/1.out", "secret/large/1.in", "secret/large/1.out"];
    assert_eq!(folder.files("cases/sum"), cases);
    assert_verdicts(&folder, &[("reference.c", "AC"), ("off.c", "WA"), ("crash.c", "RE")]);
}

#[test]
fn domjudges_settings_and_python_2_are_recognised() {
    let folder = package();
    folder.write("sum/problem.yaml", "");
    folder.write("sum/domjudge-problem.ini", "Name = 'A; B'  # checked\r\nTIMELIMIT = 1.5 ; seconds\r\n");
    folder.write("sum/submissions/accepted/old.py", "print sum(map(int, raw_input().split()))\n");
    folder.write("sum/submissions/accepted/new.py", "\'\'\'\nprint the sum\n\'\'\'\nprint(3)\n");
    let problem = arrived(&folder, "import sum");
    assert_eq!((&problem["title"], &problem["time_limit_ms"]), (&"A; B".into(), &1500.0.into()));
    let settings = folder.read("harness.toml");
    assert!(
        settings.contains("old.py\"]\nlanguage = \"python2\"") && settings.matches("python2").count() == 1,
        "{settings}"
    );
}

#[test]
fn a_missing_time_limit_is_derived_from_the_accepted_solutions() {
    let folder = package();
    std::fs::remove_file(folder.path().join("sum/.timelimit")).unwrap();
    assert_eq!(arrived(&folder, "import sum")["time_limit_ms"], 1000.0);
    assert!(folder.read("harness.toml").contains("# the package states no time limit"));
    assert_omits(&arrived(&folder, "import sum --problem b --no-run"), "time limit", "set `time_limit`");
}

#[test]
fn the_current_version_brings_its_output_validator_constants_and_rules() {
    let folder = package();
    for (name, text) in [
        ("problem.yaml", "problem_format_version: 2025-09\nname: {en: Sum}\nconstants: {edge: 500}\n"),
        ("data/test_group.yaml", "output_validator_args: [either]\n"),
        ("data/invalid_input/1.in", "x\n"),
        ("output_validator/check.c", ICPC_CHECKER),
        ("submissions/accepted/negative.c", &sum::program(NEGATIVE)),
        ("submissions/other/off.c", &sum::program("if (a > {{edge}}) a++;")),
        ("submissions/submissions.yaml", "other/*:\n  required: [WA]\n  sample: {permitted: [AC]}\n"),
    ] {
        folder.write(&format!("sum/{name}"), text);
    }
    assert_eq!(arrived(&folder, "import sum")["stored_cases"], 2);
    assert!(folder.read("harness.toml").contains(".groups.samples]\nexpect = [\"AC\"]"));
    assert_verdicts(&folder, &[("reference.c", "AC"), ("right.c", "AC"), ("wrong_answer/off.c", "WA")]);
}

#[test]
fn an_interactive_package_is_judged_by_its_validator() {
    let folder = package();
    let interactor = r#"#include <stdio.h>
        int main(int count, char **names) {
            int a, b, sum;
            if (count < 4 || fscanf(fopen(names[1], "r"), "%d %d", &a, &b) != 2) return 1;
            printf("%d %d\n", a, b), fflush(stdout);
            return scanf("%d", &sum) == 1 && sum == a + b ? 42 : 43;
        }"#;
    folder.write("sum/problem.yaml", "validation: custom interactive\n");
    folder.write("sum/output_validators/talk/talk.c", interactor);
    folder.write("sum/submissions/wrong_answer/off.c", sum::program(WRONG_WHEN_LARGE));
    let talkative = r#"#include <stdio.h>
        int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%9000000d\n", a + b); }"#;
    folder.write("sum/submissions/accepted/talkative.c", talkative);
    assert_eq!(arrived(&folder, "import sum")["interactor"], "tools/sum/output_validators/talk");
    assert_verdicts(&folder, &[("reference.c", "AC"), ("off.c", "WA"), ("talkative.c", "AC")]);
}

#[test]
fn a_case_that_is_judged_by_other_rules_than_most_is_left_out_and_listed() {
    let folder = package();
    folder.write("sum/data/sample/2.in", "2 2\n");
    folder.write("sum/data/testdata.yaml", "output_validator_flags: float_tolerance 1e-6\n");
    folder.write("sum/data/secret/large/testdata.yaml", "output_validator_flags: case_sensitive\n");
    let problem = arrived(&folder, "import sum");
    assert_eq!(problem["checker"], "icpc:float_tolerance 1e-6");
    assert_omits(&problem, "data/secret/large/1.in", "other arguments");
    assert!(folder.files("cases/sum/secret").is_empty());
}

#[test]
fn the_harness_keeps_its_comments_and_line_ends_and_a_problem_is_never_replaced() {
    let folder = package();
    let before = "\u{feff}# mine\r\n[defaults]\r\ncases = 5  # few\r\n";
    folder.write("harness.toml", before);
    folder.refute("import sum").exits(0).says("A + B");
    let after = folder.read("harness.toml");
    assert!(after.starts_with(before) && after.contains("[problems.sum]\r\n"), "{after:?}");
    folder.refute("import sum").exits(2).says("--problem ID");
    folder.write("cases/other/samples/1.in", "mine\n");
    folder.refute("import sum --problem other").exits(2).says("does not overwrite");
    assert_eq!(folder.read("harness.toml"), after);
    assert_eq!(folder.files("cases/other"), ["samples/1.in"]);
    assert!(!folder.files("").iter().any(|name| name.starts_with(".refute")));
}

#[test]
fn a_contest_brings_all_of_its_problems() {
    let folder = Folder::new();
    ["contest/problems/a", "contest/problems/b"].iter().for_each(|name| add_icpc_package(&folder, name));
    folder.refute("import contest --problem x").exits(2).says("holds 2");
    let report = folder.json("import contest", 0);
    assert_eq!([&report["problems"][0]["id"], &report["problems"][1]["id"]], ["a", "b"]);
}

#[test]
fn links_are_followed_inside_the_package_and_to_its_repositorys_headers() {
    let folder = Folder::new();
    add_icpc_package(&folder, "contest/sum");
    for name in ["contest/.git/HEAD", "contest/shared.h", "contest/private.txt", "elsewhere.h"] {
        folder.write(name, "");
    }
    folder.write("contest/sum/input_validators/v/v.c", "int main(void) { return 42; }\n");
    for (link, target) in [
        ("data/secret/again", "large"),
        ("data/secret/loop", ".."),
        ("data/secret/private.in", "../../../private.txt"),
        ("input_validators/v/shared.h", "../../../shared.h"),
        ("input_validators/v/elsewhere.h", "../../../../elsewhere.h"),
    ] {
        symlink(target, folder.path().join("contest/sum").join(link)).unwrap();
    }
    let problem = arrived(&folder, "import contest/sum");
    assert_eq!(problem["stored_cases"], 3);
    assert_eq!(folder.files("tools/sum/input_validators/v"), ["shared.h", "v.c"]);
    assert_omits(&problem, "private.in", "leads outside");
}

#[test]
fn faulty_settings_are_named_and_change_nothing() {
    for (settings, complaint) in [
        ("limits: [\n", "problem.yaml"),
        ("limits: {memory: lots}\n", "is not a size"),
        ("problem_format_version: 3000-01\n", "not `3000-01`"),
        ("validation: custom\n", "has none"),
        ("validator_flags: loose\n", "`loose` is not a flag"),
    ] {
        let folder = package();
        folder.write("sum/problem.yaml", settings);
        folder.refute("import sum").exits(2).says("sum: problem.yaml").says(complaint);
        assert!(folder.files("").iter().all(|name| name.starts_with("sum/")));
    }
}
