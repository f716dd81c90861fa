use serde_json::Value;

use crate::support::{Folder, has};
use crate::{fixture, found, with_fault};

const GAME: &str = "--input 'secret: 1..1000' --seed 1 --cases 40";
const INTERACTORS: [&str; 2] = ["--interactor interactor.c", "--interactor 'icpc=interactor.c icpc'"];

fn guesser(fault: &str) -> Folder {
    with_fault(fixture("guess"), "guesser.c", fault)
}

/// The failure of `mine.c` when the secret is 7.
fn failure(fault: &str, flags: &str) -> Value {
    let folder = guesser(fault);
    folder.write("cases/1.in", "7\n");
    found(&folder.json(&format!("test mine.c --dir cases {flags}"), 1)).clone()
}

#[test]
fn right_solutions_pass_in_either_convention_with_no_reference() {
    let python = if has("python3") { "halving.py" } else { "" };
    for interactor in INTERACTORS {
        let outcome = fixture("guess").refute(&format!("stress guesser.c {python} {GAME} {interactor}"));
        outcome.exits(0).never_says("no reference");
    }
}

#[test]
fn the_secret_is_shrunk_and_the_dialogue_is_shown() {
    for interactor in INTERACTORS {
        // It also crashes once the interactor has gone, which is only a consequence.
        let report = guesser("guess = low").json(&format!("stress mine.c {GAME} {interactor}"), 1);
        let found = found(&report);
        assert_eq!(
            [&found["verdict"], &found["input"], &found["message"]],
            ["WA", "11\n", "more than ten guesses"]
        );
        let turns = &found["dialogue"];
        assert_eq!([&turns[0]["from"], &turns[0]["text"], &turns[1]["text"]], ["solution", "1\n", ">\n"]);
    }
    let outcome = guesser("guess = low").refute(&format!("stress mine.c {GAME} {}", INTERACTORS[0]));
    outcome.exits(1).says("dialogue").says("interactor >");
}

#[test]
fn a_missing_flush_is_named() {
    let found = failure("flushes = 0", INTERACTORS[0]);
    assert_eq!(found["verdict"], "TLE");
    assert!(found["message"].as_str().unwrap().contains("is a flush missing?"), "{found}");
}

#[test]
fn the_failures_of_a_solution_are_its_own_in_either_convention() {
    for interactor in INTERACTORS {
        for (fault, limit, verdict) in [
            ("if (high < 100) abort()", "", "RE"),
            ("if (high < 100) return 0", "", "WA"),
            ("for (volatile int on = 1; on;)", "--time-limit 100ms", "TLE"),
            ("for (;;) putchar(' ')", "--output-limit 1MB", "OLE"),
        ] {
            assert_eq!(failure(fault, &format!("{interactor} {limit}"))["verdict"], verdict, "{fault}");
        }
    }
}

#[test]
fn an_interactor_that_crashes_is_a_set_up_failure() {
    let report =
        fixture("guess").json(&format!("stress guesser.c {GAME} --interactor 'interactor.c abort'"), 2);
    assert_eq!(report["error"]["kind"], "interactor");
}

#[test]
fn a_checker_reads_the_result_of_the_interactor_even_with_no_answer() {
    if has("python3") {
        let found = failure("", &format!("{} --checker few_guesses.py", INTERACTORS[0]));
        assert_eq!(found["message"], "7 guesses are too many");
    }
}
