//! `--shard` and `merge`.

use serde_json::{Value, json};

use crate::support::{Folder, solution, sum};
use crate::{WRONG_ON_SEVEN, WRONG_WHEN_LARGE, solutions, team, write_solution};

/// Leaves each shard's JSON in `shards/`.
fn run_shards(folder: &Folder, line: &str, count: u64) -> Vec<Value> {
    let run = |index| {
        let outcome = folder.refute(&format!("{line} --shard {index}/{count} --format json"));
        folder.write(&format!("shards/{index}.json"), &outcome.stdout);
        outcome.json()
    };
    (1..=count).map(run).collect()
}

fn verdicts(report: &Value) -> Vec<Value> {
    let fields = ["path", "verdict", "expected", "ok", "cases", "stored_cases", "message"];
    let verdict = |it: &Value| {
        let found = ["case", "input", "expected", "actual"].map(|field| &it["counterexample"][field]);
        json!([fields.map(|field| &it[field]), found])
    };
    solutions(report).map(verdict).collect()
}

fn runs<'a>(reports: impl IntoIterator<Item = &'a Value>) -> Vec<String> {
    let of = |solution: &'a Value| {
        let runs = solution["runs"].as_array().unwrap().iter();
        runs.map(|run| format!("{} {} {}", solution["path"], run["case"], run["verdict"]))
    };
    let mut runs: Vec<String> = reports.into_iter().flat_map(solutions).flat_map(of).collect();
    runs.sort();
    runs
}

#[test]
fn four_shards_give_the_verdicts_of_one_run_and_run_each_stored_case_once() {
    let folder = team(&[
        ("right.c", ""),
        ("seven.c", WRONG_ON_SEVEN),
        ("wrong_answer/large.c", WRONG_WHEN_LARGE),
        ("wrong_answer/seven.c", WRONG_ON_SEVEN),
        ("wrong_answer/right.c", ""),
        ("compile_error/broken.c", "not C"),
    ]);
    let (whole, shards) = (folder.json("check --fresh", 1), run_shards(&folder, "check --fresh", 4));
    assert_eq!(verdicts(&folder.json("merge shards", 1)), verdicts(&whole));
    assert_eq!((runs(&shards), runs([&whole]).len()), (runs([&whole]), 6 * 11));
    assert!(shards.iter().all(|shard| solution(shard, "wrong_answer/right.c")["ok"] == true));

    let merged = folder.refute("merge shards --junit j.xml --html r.html").exits(1);
    merged.says("2 of 7 solutions not as expected").says("merged from 4 shards");
    assert!(folder.read("j.xml").contains(r#"failures="2""#) && folder.read("r.html").contains("seven.c"));
}

#[test]
fn cases_after_an_expected_time_out_are_cut_short_as_on_one_machine() {
    let folder = team(&[("time_limit_exceeded/stuck.c", "if (a == 3 || a == 4) for (;;);")]);
    let line = "check --cases 0 --time-limit 300ms";
    let whole = folder.json(line, 0);
    run_shards(&folder, line, 2);
    assert_eq!(runs([&folder.json("merge shards", 0)]), runs([&whole]));
    assert_eq!(solution(&whole, "stuck.c")["runs"][4]["verdict"], "SKIPPED");
}

#[test]
fn with_many_problems_each_shard_takes_whole_ones() {
    let folder = Folder::new();
    folder.write("harness.toml", (0..9).map(|id| format!("[problems.p{id}]\n")).collect::<String>());
    for id in 0..9 {
        let first = if id == 5 { WRONG_ON_SEVEN } else { "" };
        folder.write(&format!("solutions/p{id}/right.c"), sum::program(first));
        for (name, text) in [("1.in", "7 70\n"), ("1.out", "77\n"), ("2.in", "1 2\n"), ("2.out", "3\n")] {
            folder.write(&format!("cases/p{id}/{name}"), text);
        }
    }
    let (whole, shards) = (folder.json("check", 1), run_shards(&folder, "check", 2));
    assert_eq!(Vec::from_iter(shards.iter().map(|shard| solutions(shard).count())), [5, 4]);
    assert_eq!(runs(&shards), runs([&whole]));
    assert_eq!(verdicts(&folder.json("merge shards/2.json shards/1.json", 1)), verdicts(&whole));
}

#[test]
fn shards_of_a_search_share_its_cases_and_merge_saves_what_they_found() {
    let folder = team(&[("right.c", ""), ("large.c", WRONG_WHEN_LARGE)]);
    run_shards(&folder, "stress solutions/sum/right.c --cases 91", 3);
    assert_eq!(solution(&folder.json("merge shards", 0), "right.c")["cases"], 91);

    run_shards(&folder, "stress solutions/sum/large.c --cases 300", 3);
    assert!(folder.files("cases/sum/regressions").is_empty());
    let merged = folder.json("merge shards --save", 1);
    assert_eq!(solution(&merged, "large.c")["counterexample"]["input"], "501 1\n");
    assert_eq!(folder.files("cases/sum/regressions").len(), 2);
}

#[test]
fn a_missing_repeated_or_foreign_shard_is_an_error() {
    let folder = team(&[("right.c", "")]);
    run_shards(&folder, "check --cases 0", 3);
    let refusal = |files: &str, words: &str| {
        let error = &folder.json(&format!("merge shards/1.json {files}"), 2)["error"];
        assert!(error["kind"] == "merge" && error["message"].as_str().unwrap().contains(words), "{error}");
    };
    refusal("shards/3.json", "shard 2/3 is missing");
    refusal("shards", "shard 1/3 is repeated");

    let foreign = |flags: &str, words: &str| {
        folder.write("other.json", folder.refute(&format!("check --format json {flags}")).stdout);
        refusal("shards/2.json other.json", words);
    };
    foreign("--cases 0", "made without --shard");
    foreign("--cases 0 --shard 3/4", "one of 4 shards");
    foreign("--cases 0 --shard 3/3 --seed 5", "its seed is 5");
    foreign("--cases 0 --shard 3/3 --time-limit 3s", "other sources, cases, settings or flags");
    foreign("--shard 3/3 --no-such-flag", "a run that failed");
    folder.write("cases/sum/11.in", "1 1\n");
    foreign("--cases 0 --shard 3/3", "other sources, cases, settings or flags");
    std::fs::remove_file(folder.path().join("cases/sum/11.in")).unwrap();
    write_solution(&folder, "right.c", WRONG_ON_SEVEN);
    foreign("--cases 0 --shard 3/3", "other sources, cases, settings or flags");

    let third = folder.read("shards/3.json");
    let interrupted = third.replace(r#""interrupted": false"#, r#""interrupted": true"#);
    for (text, words) in [("", "is empty"), (&third[..99], "not the output"), (&interrupted, "interrupted")] {
        folder.write("other.json", text);
        refusal("shards/2.json other.json", words);
    }
}

#[test]
fn a_set_up_failure_in_one_shard_fails_the_whole() {
    let folder = team(&[("right.c", "")]);
    folder.write("cases/sum/7.out", "0\n");
    run_shards(&folder, "check --cases 0", 2);
    assert_eq!(folder.json("merge shards", 2)["error"]["kind"], "reference");
}
