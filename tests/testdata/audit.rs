//! What `audit` finds in a stored set.

use serde_json::json;

use crate::support::sum::{HARNESS, INPUT, harness, pair, program};
use crate::{holes, outcome};

#[test]
fn invalid_inputs_wrong_answers_duplicates_and_missed_limits_are_named() {
    let folder = pair("");
    let cases = [("1", "1 2\n", "3"), ("2", "1 2\n", "3"), ("3", "0 2\n", "2"), ("4", "5 1000\n", "9")];
    for (name, input, answer) in cases {
        folder.write(&format!("theirs/{name}.in"), input);
        folder.write(&format!("theirs/{name}.ans"), answer);
    }
    let audit = outcome(&folder, &format!("audit --dir theirs --ref right.c {INPUT} --mutants 0"), 1);
    assert!(holes(&audit, "invalid_input")[0]["path"].as_str().unwrap().ends_with("3.in"));
    assert!(holes(&audit, "wrong_answer")[0]["path"].as_str().unwrap().ends_with("4.in"));
    assert_eq!(audit["duplicates"], json!([["1.in", "2.in"]]));
    let missed = audit["missed_limits"].as_array().unwrap().iter();
    let missed: Vec<_> =
        missed.map(|it| json!([it["name"], it["reached_least"], it["reached_greatest"]])).collect();
    assert_eq!(missed, [json!(["a", true, false]), json!(["b", false, true])]);
}

#[test]
fn a_wrong_solution_that_passes_is_proved_shrunk_and_fixed() {
    let folder = harness();
    folder.write("solutions/sum/wrong_answer/byte.c", program("a &= 255;"));
    let audit = outcome(&folder, "audit --mutants 0", 1);
    assert_eq!(holes(&audit, "wrong_solution_passes")[0]["counterexample"]["input"], "256 1\n");
    assert_eq!(folder.files("cases").len(), 2, "only --fix writes");
    folder.refute("audit --mutants 0 --fix").exits(0).says("regressions/");
    folder.refute("audit --mutants 0").exits(0).says("no hole found");
}

#[test]
fn an_accepted_solution_that_fails_is_a_hole() {
    let folder = harness();
    folder.write("solutions/sum/mine.c", program("a++;"));
    assert_eq!(holes(&outcome(&folder, "audit --mutants 0", 1), "accepted_solution_fails").len(), 1);
}

#[test]
fn the_margin_names_both_sides_and_suggests_a_limit() {
    let folder = harness();
    folder.write("harness.toml", format!("{HARNESS}time_limit = '200ms'"));
    folder.write("solutions/sum/time_limit_exceeded/spin.c", program("while (a) getpid();"));
    folder.write("cases/sum/samples/2.in", "9 9\n");
    let margin = &outcome(&folder, "audit --mutants 0", 0)["margin"];
    assert_eq!(margin["slowest_accepted"]["path"], "solutions/sum/reference.c");
    assert_eq!(margin["fastest_too_slow"]["at_least"], true);
    let suggested = margin["suggested_limit_ms"].as_f64().unwrap();
    assert!(margin["slowest_accepted"]["cpu_ms"].as_f64().unwrap() < suggested);
    assert!(suggested < margin["fastest_too_slow"]["cpu_ms"].as_f64().unwrap());
}

#[test]
fn a_folder_with_no_cases_is_an_error() {
    let folder = harness();
    std::fs::remove_dir_all(folder.path().join("cases")).unwrap();
    folder.refute("audit").exits(2).says("no cases to audit");
}
