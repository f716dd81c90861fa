//! Other tools' packages, in and out, and starting a problem from its samples.

#[path = "../support/mod.rs"]
mod support;

mod archives;
mod export;
mod icpc;
mod listen;
mod others;
mod start;

use std::io::{Cursor, Write};

use serde_json::Value;
use support::{Folder, solution, sum};

/// Ways of getting the sum wrong, for `sum::program`.
const WRONG_WHEN_LARGE: &str = "if (a > 500) a++;";
const CRASHES_WHEN_LARGE: &str = "if (a > 500) abort();";

/// A checker in testlib's convention that accepts the sum or its negative.
const TESTLIB_CHECKER: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int count, char **names) {
    long got, wanted;
    if (count < 4 || fscanf(fopen(names[3], "r"), "%ld", &wanted) != 1) return 3;
    if (fscanf(fopen(names[2], "r"), "%ld", &got) != 1) return 2;
    return labs(got) != labs(wanted);
}
"#;

/// The same in the ICPC convention, if it is given the argument `either`.
const ICPC_CHECKER: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(int count, char **names) {
    long got, wanted;
    if (count != 5 || strcmp(names[4], "either") || fscanf(fopen(names[2], "r"), "%ld", &wanted) != 1) return 1;
    return scanf("%ld", &got) == 1 && labs(got) == labs(wanted) ? 42 : 43;
}
"#;
const NEGATIVE: &str = "a = -a, b = -b;";

/// Prints two numbers that follow from its last argument.
const GENERATOR: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) {
    printf("%lld 7\n", strtoull(words[count - 1], 0, 10) % 991 + 1);
}
"#;

/// A legacy ICPC package in `folder`, with a sample, a secret case and an accepted solution.
fn add_icpc_package(to: &Folder, folder: &str) {
    for (name, text) in [
        ("problem.yaml", "name: A + B\nlimits:\n  memory: 300\n"),
        (".timelimit", "3\n"),
        ("data/sample/1.in", "1 2\n"),
        ("data/sample/1.ans", "3\n"),
        ("data/secret/large/1.in", "600 2\n"),
        ("data/secret/large/1.ans", "602\n"),
        ("submissions/accepted/right.c", &sum::program("")),
    ] {
        to.write(&format!("{folder}/{name}"), text);
    }
}

fn zipped<T: AsRef<[u8]>>(files: &[(&str, T)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(contents.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// The one problem that a command brought in.
#[track_caller]
fn arrived(folder: &Folder, line: &str) -> Value {
    let report = folder.json(line, 0);
    assert_eq!(report["problems"].as_array().unwrap().len(), 1, "{report:#}");
    report["problems"][0].clone()
}

#[track_caller]
fn assert_omits(report: &Value, what: &str, reason: &str) {
    let has = |value: &Value, text| value.as_str().unwrap().contains(text);
    let mut omissions = report["omitted"].as_array().unwrap().iter();
    assert!(omissions.any(|one| has(&one["what"], what) && has(&one["reason"], reason)), "{report:#}");
}

/// `check` passes, and gives the solutions these verdicts.
#[track_caller]
fn assert_verdicts(folder: &Folder, verdicts: &[(&str, &str)]) {
    let report = folder.json("check --cases 0 --no-shrink", 0);
    for (name, verdict) in verdicts {
        assert_eq!(solution(&report, name)["verdict"], *verdict, "{name}");
    }
}
