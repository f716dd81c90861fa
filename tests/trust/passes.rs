//! Which searches that find nothing are conclusive.

use crate::support::{Folder, Outcome, sum};
use crate::{LIST, READ, doubts, python, stress, sum_py};

#[test]
fn a_fair_search_is_conclusive() {
    let found = stress(&python(&sum_py(), &sum_py()), &format!("mine.py --ref ref.py {LIST} --cases 300"), 0);
    assert_eq!((&found["search"]["conclusive"], &found["search"]["compared"]), (&true.into(), &300.into()));
}

#[test]
fn a_small_space_that_was_finished_is_conclusive() {
    let found =
        stress(&python("print(input())", "print(int(input()))"), "mine.py --ref ref.py --input 'n: 1..5'", 0);
    assert_eq!((&found["search"]["conclusive"], &found["search"]["compared"]), (&true.into(), &5.into()));
}

#[test]
fn every_report_tells_a_few_cases_from_a_fair_search() {
    let folder = sum::pair("");
    for (cases, is_conclusive) in [(7, false), (300, true)] {
        let line =
            format!("stress mine.c --ref right.c {} --cases {cases} --junit j.xml --html p.html", sum::INPUT);
        let mut command = folder.command(&shlex::split(&line).unwrap());
        let Outcome { stdout, .. } = Outcome::of(command.env("GITHUB_ACTIONS", "true")).exits(0);
        assert_eq!(stdout.contains('✓'), is_conclusive, "{stdout}");
        for (text, mark) in [
            (&stdout, "? mine.c  inconclusive"),
            (&stdout, "::warning file=mine.c,line=1,title=mine.c%3A inconclusive::"),
            (&folder.read("j.xml"), "<skipped message=\"inconclusive"),
            (&folder.read("p.html"), "aria-label=\"inconclusive\""),
            (&folder.read("p.html"), "only 7 inputs were compared"),
        ] {
            assert_eq!(text.contains(mark), !is_conclusive, "{mark} in {text}");
        }
    }
}

#[test]
fn a_condition_that_keeps_inputs_degenerate_is_named() {
    let folder = python(&sum_py(), &sum_py());
    for (condition, is_finished) in [("n * n < 2", false), ("sum(a) < 2", true)] {
        let description = format!("n: 1..200; a[n]: 1..1e9; require {condition}");
        let found = stress(&folder, &format!("mine.py --ref ref.py --input '{description}' --cases 150"), 0);
        let said = found["search"]["warnings"].to_string();
        assert_eq!(doubts(&found).contains(&"degenerate_inputs"), !is_finished);
        assert!(said.contains("require"), "{description}: {found:#}");
    }
}

#[test]
fn two_programs_that_print_nothing_are_an_error() {
    let class =
        |function| format!("class Solution:\n    def solve(self, a):\n        return {function}(a)\n");
    let folder = python(&class("min"), &class("max"));
    folder
        .refute(&format!("stress mine.py --ref ref.py {LIST} --cases 50"))
        .exits(2)
        .says("printed nothing")
        .says("main");

    let files = "import os\nif os.path.exists('input.txt'):\n    print(1)\n";
    let report = python(files, files).json(&format!("stress mine.py --ref ref.py {LIST} --cases 50"), 2);
    assert_eq!(report["error"]["kind"], "reference");
    assert!(report["error"]["message"].as_str().unwrap().contains("--reads"));
}

#[test]
fn a_tolerance_that_passes_everything_is_refused_with_the_one_that_was_meant() {
    let folder = python("print(0)", "print(input())");
    for checker in ["float:1e6", "float:abs:1e6", "'icpc float_tolerance 1e6'"] {
        folder
            .refute(&format!("stress mine.py --ref ref.py --input 'n: 1..100' --checker {checker}"))
            .exits(2)
            .says("1e-6");
    }
}

#[test]
fn a_wrong_answer_that_does_not_repeat_is_reported() {
    let mine = "import os\nn = int(input())\nprint(n + (int.from_bytes(os.urandom(4), 'big') % 200 == 0))\n";
    let found =
        stress(&python(mine, "print(input())"), "mine.py --ref ref.py --input 'n: 1..1e9' --cases 9000", 1);
    assert_eq!(
        (&found["verdict"], &found["counterexample"]["non_deterministic"]),
        (&"WA".into(), &true.into())
    );
}

#[test]
fn a_program_is_not_its_own_reference() {
    let found = stress(&python(&sum_py(), ""), &format!("mine.py --ref ./mine.py {LIST} --cases 150"), 0);
    assert_eq!(doubts(&found), ["own_reference"]);
}

#[test]
fn init_compares_real_numbers_with_a_tolerance_and_a_pass_recalls_that_its_limits_are_guesses() {
    let folder = Folder::with(&[("s/1.in", "3\n1 2 4\n"), ("s/1.out", "2.333333333\n")]);
    assert_eq!(folder.json("init p s", 0)["problems"][0]["checker"], "float:1e-6");
    folder.write("solutions/p/reference.py", format!("{READ}print('%.9f' % (sum(a) / n))\n"));
    folder.write("solutions/p/mine.py", format!("{READ}print(sum(a) / n)\n"));
    assert!(doubts(&stress(&folder, "solutions/p/mine.py --cases 150", 0)).contains(&"guessed_limits"));
}

#[test]
fn an_answer_that_depends_on_the_order_of_a_set_fails_in_the_same_way_each_time() {
    let program = |items| format!("input()\ns = input().split()\nprint(max({items}, key=s.count))\n");
    let folder = python(&program("set(s)"), &program("sorted(set(s))"));
    let arguments = r#"mine.py --ref ref.py --input 'n: 1..50; a[n]: "a" | "b"' --cases 2000 --fresh"#;
    let [first, second] = [1, 2].map(|jobs| stress(&folder, &format!("{arguments} --jobs {jobs}"), 1));
    assert_eq!(first["counterexample"]["input"], second["counterexample"]["input"]);
}

#[test]
fn an_import_that_is_never_reached_hides_no_crash() {
    let mine = "import sys\nn = int(input())\nif n == 50:\n    sys.modules['fractions']\nprint(n)\nif n < 0:\n    import fractions\n";
    let found = stress(&python(mine, "print(input())"), "mine.py --ref ref.py --input 'n: 1..60'", 1);
    assert_eq!((&found["verdict"], &found["counterexample"]["input"]), (&"RE".into(), &"50\n".into()));
}
