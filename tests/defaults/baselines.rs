//! A baseline loses no record, and says what a run lacks.

use std::fs;

use serde_json::Value;

use crate::support::Folder;
use crate::support::sum::{harness, program};
use crate::warnings;

const SAVE: &str = "check --cases 0 --save-baseline base.json";

fn two_problems() -> Folder {
    let folder = harness();
    for name in ["sum/mine.c", "sum/other.c", "twin/mine.c"] {
        folder.write(&format!("solutions/{name}"), program(""));
    }
    folder.copy(&folder.path().join("cases/sum"), "cases/twin");
    folder
}

fn recorded(folder: &Folder, id: &str) -> Value {
    serde_json::from_str::<Value>(&folder.read("base.json")).unwrap()["problems"][id]["solutions"].take()
}

#[test]
fn saving_one_solution_keeps_the_others() {
    let folder = two_problems();
    for name in ["sum/mine.c", "twin/mine.c", "sum/other.c"] {
        folder.refute(&format!("test solutions/{name} --save-baseline base.json")).exits(0);
    }
    assert_eq!(["sum", "twin"].map(|id| recorded(&folder, id).as_object().unwrap().len()), [2, 1]);
}

#[test]
fn saving_during_a_compile_error_keeps_the_timings_and_the_repair_passes() {
    let folder = two_problems();
    folder.refute(SAVE).exits(0);
    let before = recorded(&folder, "sum")["solutions/sum/mine.c"]["runs"].take();
    folder.write("solutions/sum/mine.c", "int main(");
    folder.refute(SAVE).exits(1).says("keeps what it had");
    assert_eq!(recorded(&folder, "sum")["solutions/sum/mine.c"]["runs"], before);
    folder.write("solutions/sum/mine.c", program(";"));
    folder.refute("check --cases 0 --baseline base.json").exits(0);
}

#[test]
fn a_case_a_solution_and_a_problem_that_are_gone_are_named_until_it_is_saved_again() {
    let folder = two_problems();
    folder.write("cases/sum/largest.in", "1000 1000\n");
    folder.refute(SAVE).exits(0);
    fs::remove_file(folder.path().join("cases/sum/largest.in")).unwrap();
    fs::remove_file(folder.path().join("solutions/sum/other.c")).unwrap();
    let compare = || warnings(&folder.json("check sum --cases 0 --baseline base.json", 0));
    assert!(!compare().contains("twin"));
    fs::remove_dir_all(folder.path().join("solutions/twin")).unwrap();
    let said = compare();
    assert!(["largest.in", "other.c", "the problem twin"].iter().all(|name| said.contains(name)), "{said}");
    folder.refute(SAVE).exits(0);
    assert_eq!(compare(), "[]");
}
