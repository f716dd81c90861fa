use serde_json::Value;

use crate::support::{Folder, has, solution};
use crate::{edit, groups, sum_with_cases};

const ECHO: &str = "print(input())\n";

/// A new harness with the package that `files` make, whose cases are answered by their own text.
fn imported(files: &[(&str, &str)]) -> (Folder, Value) {
    let folder = package(files);
    let added = folder.json("import p --time-limit 2s", 0);
    (folder, added)
}

fn package(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    for (name, text) in files {
        folder.write(&format!("p/{name}"), text);
        name.strip_suffix(".in").into_iter().for_each(|case| folder.write(&format!("p/{case}.ans"), text));
    }
    folder
}

fn wrong_on(input: &str) -> String {
    format!("line = input()\nprint(line * (line != '{input}'))\n")
}

#[test]
fn groups_points_graders_and_documents_come_back_from_the_formats_own_files() {
    let folder = sum_with_cases();
    edit(&folder, "harness.toml", "cases = 150", "graders = ['grader.py']");
    folder.write("grader.py", "import total\ninput()\nprint(total.of(list(map(int, input().split()))))\n");
    for (name, sum) in [
        ("reference", "a"),
        ("partially_accepted/three", "a[:3]"),
        ("partially_accepted/magnitude", "map(abs, a)"),
    ] {
        folder.write(&format!("solutions/p/{name}.py"), format!("def of(a): return sum({sum})\n"));
    }
    folder.write("cases/p/full/2.in", "1\n7\n");
    folder.write("statements/p/problem.en.tex", "\\problemname{Sum}\n");
    folder.write("attachments/p/sample.py", "# yours\n");
    for format in ["icpc", "polygon"] {
        folder.refute(&format!("export p --to {format} --out {format}")).exits(0).says("the expected scores");
        std::fs::remove_dir_all(folder.path().join(format).join("refute")).unwrap();
        let other = Folder::new();
        other.refute(&format!("import {} --problem p", folder.path().join(format).display())).exits(0);
        let report = other.json("check --cases 0", 0);
        let solutions = report["problems"][0]["solutions"].as_array().unwrap();
        let mut all: Vec<String> =
            solutions.iter().map(|it| groups(&report, it["path"].as_str().unwrap())).collect();
        all.sort();
        let expected = [
            "short AC 20, positive AC 30, full AC 50",
            "short AC 20, positive WA 0, full WA 0",
            "short WA 0, positive AC 30, full WA 0",
        ];
        assert_eq!(all, expected, "{format}");
        assert!(other.read("harness.toml").contains("score = 30"));
        assert_eq!(other.read("statements/p/problem.en.tex"), "\\problemname{Sum}\n");
        assert_eq!(other.read("attachments/p/sample.py"), "# yours\n");
    }
    folder.refute("export p --to oj --out oj").exits(0).says("the points").says("the graders");
}

#[test]
fn a_task_for_cms_has_the_subtasks_and_a_checker_in_its_convention() {
    let folder = sum_with_cases();
    edit(&folder, "harness.toml", "cases = 150", "checker = 'caseless'");
    folder.refute("export p --to cms --out cms").exits(0).says("check/checker");
    let expected = r#"score_type_parameters: [[20,"(002)$"],[30,"(001)$"],[50,"(000|001|002)$"]]"#;
    assert!(folder.read("cms/task.yaml").contains(expected), "{}", folder.read("cms/task.yaml"));
    let run = |program: &str, args: &[&str]| {
        let done = std::process::Command::new(program)
            .args(args)
            .current_dir(folder.path().join("cms"))
            .output()
            .unwrap();
        assert!(done.status.success());
        String::from_utf8(done.stdout).unwrap()
    };
    run("g++", &["-o", "checker", "check/checker.cpp"]);
    let checker = folder.path().join("cms/checker");
    let share = |output| run(checker.to_str().unwrap(), &["input/input0.txt", "output/output0.txt", output]);
    assert_eq!([share("output/output0.txt"), share("output/output1.txt")], ["1.000000\n", "0.000000\n"]);
    let other = Folder::new();
    other.refute(&format!("import {}", folder.path().join("cms").display())).exits(0);
    assert_eq!(solution(&other.json("check --cases 0", 0), "magnitude.py")["score"], 30);
}

#[test]
fn a_legacy_package_keeps_its_points_and_its_validator_flags_in_and_out() {
    let group = |points: u8, most: u8| {
        format!("grader_flags: min\naccept_score: {points}\ninput_validator_flags: {most}\n")
    };
    let validator =
        "import sys\nsys.exit(42 if int(input()) <= int(sys.argv[1]) + int(open('slack').read()) else 43)\n";
    let (folder, _) = imported(&[
        ("problem.yaml", "type: scoring\n"),
        ("data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample\n"),
        ("data/secret/g1/testdata.yaml", &group(30, 1)),
        ("data/secret/g1/1.in", "1\n"),
        ("data/secret/g2/testdata.yaml", &group(70, 2)),
        ("data/secret/g2/1.in", "1\n"),
        ("data/secret/g2/2.in", "2\n"),
        ("input_validators/v/main.py", validator),
        ("input_validators/v/slack", "0"),
        ("submissions/accepted/a.py", ECHO),
        ("submissions/partially_accepted/b.py", &wrong_on("2")),
    ]);
    assert_eq!(folder.files("cases/p/secret"), ["g1/1.in", "g1/1.out", "g2/2.in", "g2/2.out"]);
    let report = folder.json("check", 0);
    assert_eq!(groups(&report, "partially_accepted/b.py"), "g1 AC 30, g2 WA 0");
    assert_eq!(solution(&report, "b.py")["expected_score"], 30);
    folder.refute("validate").exits(0);
    folder.refute("export p --to icpc --out again").exits(0);
    assert!(folder.read("again/data/secret/g1/testdata.yaml").contains("input_validator_flags: \"1\""));
    assert_eq!(folder.files("again/submissions"), ["accepted/reference.py", "partially_accepted/b.py"]);
    folder.write("cases/p/secret/g1/1.in", "2\n");
    folder.refute("validate").exits(1);
}

#[test]
fn a_current_package_keeps_its_sums_dependencies_scores_and_entry_points() {
    let rules = "rejected/b.py: {score: 25}\naccepted/two: {entrypoint: start.py}\n";
    let (folder, _) = imported(&[
        ("problem.yaml", "problem_format_version: 2025-09\ntype: scoring\n"),
        ("data/sample/1.in", "0\n"),
        ("data/secret/g1/test_group.yaml", "max_score: 50\nscore_aggregation: sum\nrequire_pass: sample\n"),
        ("data/secret/g1/1.in", "1\n"),
        ("data/secret/g1/2.in", "2\n"),
        ("data/secret/g2/test_group.yaml", "max_score: 10\n"),
        ("data/secret/g2/1.in", "2\n"),
        ("data/secret/g3/test_group.yaml", "max_score: 40\nrequire_pass: [secret/g2]\n"),
        ("data/secret/g3/1.in", "3\n"),
        ("submissions/submissions.yaml", rules),
        ("submissions/accepted/two/main.py", "print('not this')\n"),
        ("submissions/accepted/two/start.py", ECHO),
        ("submissions/rejected/b.py", &wrong_on("2")),
    ]);
    assert_eq!(groups(&folder.json("check", 0), "b.py"), "samples AC 0, g1 WA 25, g2 WA 0, g3 WA 0");
    assert!(folder.read("harness.toml").contains("score = 25"));
}

#[test]
fn an_entry_point_under_include_starts_each_submission() {
    let (folder, _) = imported(&[
        ("problem.yaml", "name: Echo\n"),
        ("data/secret/1.in", "1\n"),
        ("include/python3/main.py", "from echo import echo\nprint(echo(input()))\n"),
        (
            "include/cpp/driver.cpp",
            "#include <cstdio>\nint echo(int);\nint main() { printf(\"%d\\n\", echo(1)); }\n",
        ),
        ("submissions/accepted/echo.py", "def echo(line): return line\n"),
        ("submissions/accepted/a.cpp", "int echo(int n) { return n; }\n"),
    ]);
    folder.refute("check").exits(0);
    folder.write("mine.py", "def echo(line): return 2\n");
    folder.refute("test mine.py").exits(1).says("wrong answer");
}

#[test]
fn in_a_legacy_package_the_first_failing_case_gives_the_verdict() {
    let wrong_then_crash = "assert input() == '1'\n";
    let (folder, added) = imported(&[
        ("problem.yaml", "name: Echo\n"),
        ("data/secret/1.in", "1\n"),
        ("data/secret/2.in", "2\n"),
        ("submissions/accepted/a.py", ECHO),
        ("submissions/wrong_answer/b.py", wrong_then_crash),
        ("submissions/run_time_error/c.py", wrong_then_crash),
    ]);
    let report = folder.json("check", 1);
    assert_eq!([&solution(&report, "b.py")["ok"], &solution(&report, "c.py")["ok"]], [true, false]);
    assert_eq!(solution(&report, "c.py")["verdict"], "WA");
    let is_pypy = solution(&report, "b.py")["language"] == "pypy";
    assert_eq!(is_pypy, which::which("pypy3").is_ok());
    assert_eq!(added.to_string().contains("PyPy for the Python solutions"), !is_pypy);
}

#[test]
fn domjudge_s_special_compare_is_followed_or_refused_by_name() {
    let with = |setting: &str| {
        package(&[
            ("domjudge-problem.ini", setting),
            ("data/secret/1.in", "0.5\n"),
            ("submissions/accepted/a.py", "print(0.50000001)\n"),
        ])
    };
    for setting in ["special_compare = 'float'", "special_compare_args = float_tolerance 1e-3"] {
        let folder = with(setting);
        folder.refute("import p --time-limit 2s").exits(0);
        folder.refute("check").exits(0);
    }
    with("special_compare = boolfind_cmp").refute("import p").exits(2).says("`boolfind_cmp`");
}

fn polygon(judging: &str, testset: &str) -> String {
    let source = |name: &str| format!("<source path='{name}' type='python.3'/>");
    let programs = ["print", "double", "files"]
        .map(|name| format!("<executable>{}</executable>", source(&format!("files/{name}.py"))));
    format!(
        "<problem short-name='p'><judging {judging}><testset name='tests'>{testset}</testset></judging>\
         <files><executables>{}</executables></files><assets><solutions>\
         <solution tag='main'>{}</solution><solution tag='rejected'>{}</solution></solutions></assets></problem>",
        programs.concat(),
        source("a.py"),
        source("b.py")
    )
}

#[test]
fn polygon_s_points_pipes_and_files_come_in_and_a_run_twice_problem_is_refused() {
    let testset = "<tests><test cmd='print 1' group='a' points='5'/><test cmd='print 1 | double' group='a' points='5'/>\
        <test cmd='files' from-file='3' group='a' points='20'/><test cmd='print 4' group='b'/><test cmd='print 5' group='c' points='30'/></tests>\
        <groups><group name='a' points-policy='each-test'/><group name='c' points-policy='complete-group'/>\
        <group name='b' points='40' points-policy='complete-group'><dependencies><dependency group='a'/></dependencies></group></groups>";
    let (folder, _) = imported(&[
        ("problem.xml", &polygon("run-count='1'", testset)),
        ("files/print.py", "import sys\nprint(sys.argv[1])\n"),
        ("files/double.py", "print(2 * int(input()))\n"),
        ("files/files.py", "open('3', 'w').write('3\\n')\n"),
        ("a.py", ECHO),
        ("b.py", &wrong_on("2")),
    ]);
    assert_eq!(
        [folder.read("cases/p/secret/a-5/02.in"), folder.read("cases/p/secret/a-20/03.in")],
        ["2\n", "3\n"]
    );
    assert_eq!(groups(&folder.json("check --cases 0", 0), "b.py"), "a-5 WA 5, a-20 AC 20, b WA 0, c AC 30");
    assert!(folder.read("harness.toml").contains("score = 55"));
    folder.write("p/problem.xml", polygon("run-count='2'", testset));
    folder.refute("import p --problem twice").exits(2).says("run-twice");
}

#[test]
fn a_java_grader_goes_out_to_icpc_under_the_name_that_judges_start() {
    let folder = Folder::with(&[
        ("harness.toml", "[problems.p]\ngraders = ['Grader.java']\n"),
        (
            "Grader.java",
            "class Grader { public static void main(String[] a) { System.out.println(One.get()); } }",
        ),
        ("solutions/p/One.java", "class One { static int get() { return 1; } }"),
        ("cases/p/1.in", "1\n"),
        ("cases/p/1.out", "1\n"),
    ]);
    if has("javac") {
        folder.refute("export p --to icpc --out out").exits(0);
        assert_eq!(folder.files("out/include/java"), ["Grader.java", "Main.java"]);
    }
}
