use std::fs;

use crate::first;
use crate::support::{Folder, has, solution};

/// The shipped harness with its samples alone, so that only the search can stop a wrong solution.
fn without_generated_cases() -> Folder {
    let folder = Folder::shipped();
    for id in ["11871", "16886", "2600"] {
        let _ = fs::remove_dir_all(folder.path().join(format!("cases/{id}/generated")));
    }
    folder
}

#[test]
#[ignore = ".ci/steps/verdicts.sh runs it"]
fn the_search_gives_every_solution_its_expected_verdict_and_writes_nothing() {
    let folder = without_generated_cases();
    let before = folder.files(".");
    let report = folder.json("check", 0);
    assert_eq!(folder.files("."), before);
    assert_eq!(solution(&report, "2600/reference.rs")["cases"], 2000);
    assert_eq!(solution(&report, "16886/accepted/brute.rs")["search"]["ending"], "exhausted");
    if has("g++") {
        let overflow = &solution(&report, "overflow.cpp")["counterexample"];
        assert_eq!(overflow["tokens"], 3);
        assert!(overflow["case"].is_null());
    }
}

#[test]
fn a_wrong_candidate_fails_the_check_with_its_diff() {
    let folder = without_generated_cases();
    let wrong = folder.read("solutions/11871/reference.rs").replace("pile / 2 + 1", "(pile / 2 + 1) % 1000");
    folder.write("solutions/11871/mine.rs", wrong);
    folder
        .refute("check 11871")
        .exits(1)
        .says("✗ mine.rs  wrong answer")
        .says("expected `koosaga`, got `cubelover`");
}

#[test]
fn the_reference_of_the_splitting_game_gives_the_known_answers() {
    let folder = Folder::shipped();
    for (n, answer) in [(1, -1), (2, -1), (3, 2), (6, -1), (100, 8), (98346, 443), (99999, 82), (100_000, -1)]
    {
        folder.write(&format!("known/{n}.in"), format!("{n}\n"));
        folder.write(&format!("known/{n}.out"), format!("{answer}\n"));
    }
    assert_eq!(first(&folder.json("test solutions/16886/reference.rs --dir known", 0))["stored_cases"], 8);
}

#[test]
fn the_rare_answer_of_odd_even_nim_makes_up_a_fifth_of_a_search() {
    let folder = without_generated_cases();
    folder.write("solutions/11871/mine.rs", folder.read("solutions/11871/reference.rs"));
    for seed in 1..=3 {
        let report = folder.json(&format!("stress solutions/11871/mine.rs --cases 5000 --seed {seed}"), 0);
        let answers = first(&report)["search"]["answers"].as_array().unwrap();
        assert_eq!(answers.len(), 2);
        assert!(answers.iter().all(|answer| answer["count"].as_u64().unwrap() >= 1000), "{answers:?}");
    }
}

#[test]
fn exhaustive_runs_each_valid_input_once_and_says_that_it_finished() {
    let folder = without_generated_cases();
    folder.write("solutions/16886/mine.rs", folder.read("solutions/16886/reference.rs"));
    let line = "stress solutions/16886/mine.rs --exhaustive --where 'n <= 3000'";
    folder.refute(line).exits(0).says("all 3,000 valid inputs agreed");
    let cut_short = folder.json(&format!("{line} --cases 100"), 0);
    assert_eq!(first(&cut_short)["search"]["ending"], "cases");
}
