//! A folder is one program, and is refused if it could be either of two.

use std::os::unix::fs::symlink;

use crate::support::sum;
use crate::{verdict_of, with_a_case};

const ADD: &str = "print(sum(map(int, input().split())))";

#[test]
fn a_folder_with_two_programs_is_refused_with_both_names() {
    let c = sum::program("");
    for files in [
        [("hw3.py", ADD), ("hw3_final.py", "print(0)")],
        [("a.c", &c), ("b.c", &c)],
        [("a.c", &c), ("b.py", ADD)],
    ] {
        let folder = sum::harness();
        files.iter().for_each(|(name, text)| folder.write(&format!("solutions/sum/hw3/{name}"), text));
        for line in ["test solutions/sum/hw3", "check --cases 1"] {
            folder.refute(line).exits(2).says(files[0].0).says(files[1].0);
        }
    }
}

#[test]
fn a_module_a_test_or_a_file_beside_main_is_no_second_program() {
    let folder = with_a_case(&[
        ("imports/solve.py", "import sys, helper\nprint(helper.THREE)"),
        ("imports/helper.py", "THREE = 3"),
        ("imports/test_solve.py", "assert False"),
        ("named/main.py", ADD),
        ("named/brute.c", &sum::program("a++;")),
    ]);
    assert_eq!([verdict_of(&folder, "imports", ""), verdict_of(&folder, "named", "")], ["AC", "AC"]);
}

#[test]
fn run_may_be_a_link_to_what_build_makes() {
    let checker = "#include <stdio.h>\nint main(int count, char **words) {\
                   int x = 0, y; scanf(\"%d\", &x); fscanf(fopen(words[2], \"r\"), \"%d\", &y); return x == y ? 42 : 43; }";
    let folder = with_a_case(&[
        ("mine/sum.c", &sum::program("")),
        ("mine/build", "cc sum.c -o sum"),
        ("package/problem.yaml", "name: Sum\nvalidation: custom\n"),
        ("package/data/secret/1.in", "1 2\n"),
        ("package/data/secret/1.ans", "3\n"),
        ("package/submissions/accepted/right.c", &sum::program("")),
        ("package/submissions/wrong_answer/wrong.c", &sum::program("a++;")),
        ("package/output_validators/v/verdict.c", checker),
        ("package/output_validators/v/build", "#!/bin/sh\ncc verdict.c -o verdict\n"),
    ]);
    symlink("sum", folder.path().join("mine/run")).unwrap();
    assert_eq!(verdict_of(&folder, "mine", ""), "AC");
    symlink("verdict", folder.path().join("package/output_validators/v/run")).unwrap();
    folder.refute("import package --time-limit 1s").exits(0);
    folder.refute("check").exits(0);
}
