//! Importing from Polygon, testcase.ac, Library Checker, CPH and plain folders.

use crate::support::{Folder, sum};
use crate::*;

const PROBLEM_XML: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="a-plus-b">
  <names><name language="russian" value="Сумма"/><name language="english" value="A &amp; B"/></names>
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>1500</time-limit>
      <memory-limit>134217728</memory-limit>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests><test method="manual" sample="true"/><test method="generated" cmd="gen -n 599"/></tests>
    </testset>
  </judging>
  <files><executables><executable><source path="files/gen.c" type="c.gcc"/></executable></executables></files>
  <assets>
    <checker type="testlib"><source path="files/check.c" type="c.gcc"/></checker>
    <solutions>
      <solution tag="accepted"><source path="solutions/negative.c" type="c.gcc"/></solution>
      <solution tag="main"><source path="solutions/right.c" type="c.gcc"/></solution>
      <solution tag="wrong-answer"><source path="solutions/off.c" type="c.gcc"/></solution>
      <solution tag="do-not-run"><source path="solutions/old.c" type="c.gcc"/></solution>
    </solutions>
  </assets>
</problem>"#;

#[test]
fn a_standard_polygon_archive_has_its_missing_tests_generated() {
    let folder = Folder::new();
    let files = [
        ("problem.xml", PROBLEM_XML),
        ("tests/01", "1 2\r\n"),
        ("files/gen.c", GENERATOR),
        ("files/check.c", TESTLIB_CHECKER),
        ("solutions/negative.c", &sum::program(NEGATIVE)),
        ("solutions/right.c", &sum::program("")),
        ("solutions/off.c", &sum::program(WRONG_WHEN_LARGE)),
        ("solutions/old.c", ""),
    ];
    folder.write("a-plus-b-3$linux.zip", zipped(&files));
    let problem = arrived(&folder, "import 'a-plus-b-3$linux.zip'");
    assert_eq!([&problem["id"], &problem["title"]], ["a-plus-b", "A & B"]);
    assert_eq!((&problem["time_limit_ms"], &problem["memory_limit_kib"]), (&1500.0.into(), &131_072.into()));
    assert_eq!(problem["solutions"][0]["from"], "solutions/right.c");
    assert_eq!(problem["generators"][0], "tools/a-plus-b/gen.c");
    assert_omits(&problem, "old.c", "do-not-run");
    assert_eq!(folder.read("cases/a-plus-b/secret/02.in"), "600 7\n");
    assert_verdicts(&folder, &[("reference.c", "AC"), ("negative.c", "AC"), ("off.c", "WA")]);
    let without = arrived(&folder, "import 'a-plus-b-3$linux.zip' --no-run --problem b");
    assert_eq!(without["stored_cases"], 1);
    assert_omits(&without, "generated case", "--no-run");
}

#[test]
fn a_testcase_ac_problem_is_searched_with_its_generators() {
    let folder = Folder::with(&[
        ("boj/1000/metadata.yaml", "title: \"덧셈\"\ntimeLimitMs: 500\nmemoryLimitMb: 128\n"),
        ("boj/1000/correct_a.c", &sum::program("")),
        ("boj/1000/rejected_off.c", &sum::program("if (a > 9 && b == 7) a++;")),
        ("boj/1000/generator_any.c", GENERATOR),
        ("boj/1000/singlegen_large.c", "int puts(const char *);\nint main(void) { puts(\"900 900\"); }\n"),
        ("boj/1000/singlegen_large.c.out", "1800\n"),
        ("boj/1000/sample_1.in", "1 2\n"),
        ("boj/1000/sample_1.out", "3\n"),
        ("boj/1000/testcase_extra.txt", "5 5\n"),
    ]);
    let problem = arrived(&folder, "import boj/1000");
    assert_eq!([&problem["id"], &problem["title"], &problem["format"]], ["1000", "덧셈", "testcase-ac"]);
    assert_eq!((&problem["stored_cases"], &problem["time_limit_ms"]), (&3.into(), &500.0.into()));
    assert_eq!(folder.read("cases/1000/singlegen_large_c.out"), "1800\n");
    let report = folder.json("check --no-shrink --cases 30", 0);
    assert_eq!(solution(&report, "rejected/rejected_off.c")["verdict"], "WA");
}

#[test]
fn a_library_checker_problem_gets_its_parameters_and_the_common_headers() {
    let info = "title = 'Sum'\ntimelimit = 2.5\n[[tests]]\nname = 'example.in'\nnumber = 1\n\
        [[tests]]\nname = 'large.cpp'\nnumber = 2\n[[solutions]]\nname = 'off.cpp'\nexpect = 'WA'\n\
        [params]\nMOST = 1000\n";
    let generator = "#include <stdio.h>\n#include <stdlib.h>\n#include \"../params.h\"\n#include \"seven.h\"\n\
        int main(int, char **words) { printf(\"%lld %d\\n\", MOST - atoi(words[1]) % 999, SEVEN); }\n";
    let folder = Folder::with(&[
        ("common/testlib.h", ""),
        ("common/seven.h", "#define SEVEN 7\n"),
        ("math/sum/info.toml", info),
        ("math/sum/hash.json", "{\"large_01.in\": \"00\"}"),
        ("math/sum/checker.cpp", TESTLIB_CHECKER),
        ("math/sum/verifier.cpp", "int main() {}\n"),
        ("math/sum/gen/example_00.in", "1 2\n"),
        ("math/sum/gen/large.cpp", generator),
        ("math/sum/sol/correct.cpp", &sum::program("")),
        ("math/sum/sol/off.cpp", &sum::program(WRONG_WHEN_LARGE)),
    ]);
    let problem = arrived(&folder, "import math/sum");
    assert_eq!(folder.read("cases/sum/secret/large_01.in"), "999 7\n");
    assert_omits(&problem, "large_01", "another hash");
    assert_verdicts(&folder, &[("reference.cpp", "AC"), ("off.cpp", "WA")]);
}

#[test]
fn plain_folders_are_recognised_in_each_tools_naming() {
    for (path, input, answer, stored) in [
        ("abc", "abc/test/sample-1.in", "abc/test/sample-1.out", "samples/sample-1"),
        ("abc/test", "abc/test/random-000.in", "abc/test/random-000.out", "random-000"),
        ("abc", "abc/in/01_small.txt", "abc/out/01_small.txt", "01_small"),
        ("abc", "abc/in/example0", "abc/out/example0", "samples/example0"),
    ] {
        let folder = Folder::with(&[(input, "1 2\n"), (answer, "3\n")]);
        assert_eq!(arrived(&folder, &format!("import {path}"))["id"], "abc");
        assert_eq!(folder.read(&format!("cases/abc/{stored}.in")), "1 2\n");
        assert_eq!(folder.read(&format!("cases/abc/{stored}.out")), "3\n");
    }
}

#[test]
fn plain_cases_can_join_a_problem_that_is_there() {
    let folder = sum::harness();
    folder.write("more.zip", zipped(&[("more/7.in", "3 4\n"), ("more/7.ans", "7\n")]));
    assert_eq!(arrived(&folder, "import more.zip --problem sum")["stored_cases"], 2);
    assert_eq!(folder.read("harness.toml"), sum::HARNESS);
}

#[test]
fn a_cph_problem_comes_with_its_solution() {
    let saved = r#"{"name": "A. Sum", "timeLimit": 1000, "memoryLimit": 64, "srcPath": "C:\\work\\A_Sum.c",
        "tests": [{"id": 1, "input": "1 2", "output": "3"}]}"#;
    let folder = Folder::with(&[("w/.cph/.A_Sum.c_0f.prob", saved), ("w/A_Sum.c", &sum::program(""))]);
    assert_eq!(arrived(&folder, "import w")["id"], "A_Sum");
    assert_eq!(folder.read("cases/A_Sum/samples/1.in"), "1 2\n");
    assert_verdicts(&folder, &[("A_Sum.c", "AC")]);
}

#[test]
fn what_is_no_package_is_refused_and_no_harness_is_made() {
    let folder = Folder::with(&[("notes/a.txt", "x"), ("lone/1.out", "3\n"), ("p.tar.gz", "not a zip")]);
    folder.refute("import notes").exits(2).says("no problem was found");
    folder.refute("import lone").exits(2).says("has no input");
    folder.refute("import p.tar.gz").exits(2).says("unpack other archives first");
    assert_eq!(folder.json("import nowhere", 2)["error"]["kind"], "configuration");
    assert_eq!(folder.files("").len(), 3);
}
