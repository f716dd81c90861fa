//! Checkers, generators and interactors that are wrong.

use crate::support::{Folder, sum};
use crate::{c, doubts, python, stress};

const PRINTS_ITS_VERDICT: &str =
    "import sys\nprint('AC' if open(sys.argv[2]).read() == open(sys.argv[3]).read() else 'WA')\n";
const STOPS_AT_THE_SHORTER: &str = "import sys\nsys.exit(any(a != b for a, b in zip(*(open(name).read().split() for name in sys.argv[2:4]))))\n";
/// Any two numbers from 1 on that add up to `n` are right, and a pair further apart than the answer's is not.
const SPLIT_CHECKER: &str = "import sys\n(n,), out, ans = ([int(x) for x in open(name).read().split()] for name in sys.argv[1:4])\n\
    sys.exit(len(out) != 2 or min(out) < 1 or sum(out) != n or abs(out[0] - out[1]) != abs(ans[0] - ans[1]))\n";

#[test]
fn a_checker_that_accepts_damaged_output_earns_no_pass_and_is_a_hole() {
    for (checker, fault) in
        [(PRINTS_ITS_VERDICT, "rejects nothing"), (STOPS_AT_THE_SHORTER, "accepts an empty output")]
    {
        let folder = sum::harness();
        folder.write("check.py", checker);
        folder.write("solutions/sum/mine.c", sum::program(""));
        let found = stress(&folder, "solutions/sum/mine.c --checker check.py --cases 120", 0);
        assert_eq!(doubts(&found), ["lenient_checker"]);
        folder.refute("audit --checker check.py --mutants 0").exits(1).says(fault);
    }
}

#[test]
fn an_answer_that_the_checker_rejects_blames_the_reference_or_the_stored_file() {
    let right = "n = int(input())\nprint(n // 2, n - n // 2)";
    let folder = python(
        right,
        &right.replace("print(", "print(*((0, n) if n == 9 else (").replace("- n // 2)", "- n // 2)))"),
    );
    folder.write("check.py", SPLIT_CHECKER);
    let found = stress(&folder, "mine.py --ref ref.py --checker check.py --input 'n: 2..30'", 0);
    assert!(found["search"]["warnings"].to_string().contains("the checker rejects its answer"), "{found:#}");

    folder.write("t/1.in", "9\n");
    folder.write("t/1.out", "0 9\n");
    folder
        .refute("test mine.py --dir t --checker check.py")
        .exits(2)
        .says("rejects the stored answer of t/1.in");
}

#[test]
fn a_checker_or_interactor_that_crashes_shows_what_it_crashed_on() {
    let folder = python("print(input(), flush=True)", "print(input())");
    folder.write("check.py", "import sys\nassert 1 // (int(open(sys.argv[2]).read()) - 7) < 2\n");
    let error =
        folder.json("stress mine.py --ref ref.py --input 'n: 1..9' --checker check.py", 2)["error"].take();
    assert_eq!(
        (&error["input"], &error["output"], &error["solution"]),
        (&"7\n".into(), &"7\n".into(), &"mine.py".into())
    );

    folder.write(
        "judge.py",
        "import sys\nprint(open(sys.argv[1]).read(), end='', flush=True)\n1 // (int(input()) - 7)\n",
    );
    let line = "stress mine.py --input 'n: 1..9' --interactor judge.py";
    let error = folder.json(line, 2)["error"].take();
    assert_eq!((&error["input"], &error["dialogue"][1]["text"]), (&"7\n".into(), &"7\n".into()));
    folder.refute(line).exits(2).says("it was judging mine.py").says("solution   7");
}

fn with_generator(body: &str) -> Folder {
    let folder = sum::pair("");
    folder.write("harness.toml", "[problems.p]\ngenerator = 'draw.c'\n");
    folder.write("solutions/p/reference.c", sum::program(""));
    folder.write(
        "draw.c",
        c(
            "#include <time.h>\n#include <sys/random.h>",
            &format!(r#"{body}; printf("%d %d\n", rand() % 9999 + 1, rand() % 9999 + 1);"#),
        ),
    );
    folder
}

#[test]
fn a_generator_that_does_not_follow_its_seed_is_named_with_the_cause() {
    let by_clock = with_generator("srand(time(0))");
    by_clock
        .refute("stress mine.c --problem p --time 2s")
        .exits(0)
        .says("draw.c seeds itself from the clock")
        .never_says("✓");
    by_clock.refute("gen --cases 4 --mutants 0").exits(2).says("draw.c");

    let by_chance = with_generator("unsigned seed; getrandom(&seed, 4, 0); srand(seed)");
    by_chance
        .refute("gen --cases 4 --mutants 0")
        .exits(2)
        .says("draw.c gives another input each time for the same seed");
}

#[test]
fn a_generator_that_writes_a_file_has_no_empty_test_stored() {
    let folder = with_generator(r#"srand(atoi(argv[argc - 1])); freopen("1", "w", stdout)"#);
    folder.refute("gen --cases 4 --mutants 0").exits(2).says("draw.c printed nothing");
    assert!(folder.files("cases").is_empty());
}

#[test]
#[ignore = ".ci/steps/verdicts.sh runs it"]
fn endless_queries_to_a_slow_interactor_are_a_timeout() {
    let folder = Folder::with(&[
        (
            "judge.py",
            "import sys, time\nfor line in sys.stdin:\n    time.sleep(0.01)\n    print(0, flush=True)\nsys.exit('no answer')\n",
        ),
        ("mine.c", &c("", r#"for (;;) puts("? 1"), fflush(stdout);"#)),
        ("t/1.in", "5\n"),
        ("t/1.out", ""),
    ]);
    let report = folder.json("test mine.c --dir t --interactor judge.py --time-limit 0.2s", 1);
    assert_eq!(report["problems"][0]["solutions"][0]["verdict"], "TLE");
}

#[test]
fn a_checkers_run_may_be_a_link_to_what_its_build_makes() {
    let verdict = c(
        "",
        r#"int x = 0, y; scanf("%d", &x); fscanf(fopen(argv[2], "r"), "%d", &y); return x == y ? 42 : 43;"#,
    );
    let folder = Folder::with(&[
        ("pkg/problem.yaml", "name: Sum\nvalidation: custom\n"),
        ("pkg/data/secret/1.in", "1 2\n"),
        ("pkg/data/secret/1.ans", "3\n"),
        ("pkg/submissions/accepted/right.c", &sum::program("")),
        ("pkg/submissions/wrong_answer/zero.py", "print(0)\n"),
        ("pkg/output_validators/v/verdict.c", &verdict),
        ("pkg/output_validators/v/build", "#!/bin/sh\ngcc -o verdict verdict.c\n"),
    ]);
    let tool = folder.path().join("pkg/output_validators/v");
    std::fs::set_permissions(tool.join("build"), std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .unwrap();
    std::os::unix::fs::symlink("verdict", tool.join("run")).unwrap();
    folder.refute("import pkg --time-limit 1s").exits(0);
    folder.refute("check").exits(0).says("wrong answer on");
}
